"""Run a product script with something taken from it: a guard, or its life. The product has no flag for either.

python3 life_launch.py CHANGE[,CHANGE...] SCRIPT ARGUMENT...
"""

import os
import runpy
import sys
from importlib import import_module

KILLED = 137


def patch(module, path, make):
    """Fails if the product has no such thing any more, so that a control cannot quietly keep its guard."""
    *parents, name = path.split(".")
    holder = import_module(module)
    for parent in parents:
        holder = getattr(holder, parent)
    setattr(holder, name, make(getattr(holder, name)))


def no_audit():
    def approving(rules):
        return tuple(lambda case, rule=rule: (each for each in rule(case) if each.severity == "warn") for rule in rules)

    patch("_dream.audit.rules", "RULES", approving)


def no_masking():
    patch("_dream.privacy.secrets", "find", lambda _: lambda _: [])


def no_ledger():
    patch("_dream.store.ledger", "LedgerPage.encode", lambda _: lambda _: b"")


def no_expiry():
    patch("_dream.store.runs", "Lease.is_live", lambda _: True)


def die_at(step):
    """End without any cleaning up, just before the nth file is renamed into place."""
    left = int(step)

    def dying(rename):
        def counted(*arguments, **options):
            nonlocal left
            left -= 1
            if not left:
                os._exit(KILLED)
            return rename(*arguments, **options)

        return counted

    os.replace, os.rename = dying(os.replace), dying(os.rename)


CHANGES = {change.__name__: change for change in (no_audit, no_masking, no_ledger, no_expiry, die_at)}

if __name__ == "__main__":
    wanted, sys.argv = sys.argv[1], sys.argv[2:]
    sys.path[0] = os.path.dirname(sys.argv[0])
    for each in wanted.split(","):
        change, *values = each.split("=")
        CHANGES[change](*values)
    runpy.run_path(sys.argv[0], run_name="__main__")
