"""What OpenClaw's public output says about writing this workspace. Nothing here changes the host.

`replies` runs and reads commands, `evidence` gathers the facts, `releases` says what each release does, `jobs` finds
the writers and `verdict` judges.
They are imported on use, so that a night without a host or without work pays for none of them.
"""

from __future__ import annotations

import argparse
from collections.abc import Callable

from _dream.errors import DreamError, Finding, Json, as_json
from _dream.workspace import Workspace


def check_options(args: argparse.Namespace) -> None:
    """Raise USAGE if the host options contradict each other. Collects nothing."""
    files = [path is not None for path in (args.version_file, args.dreaming_file, args.cron_file)]
    sources = [args.no_host, any(files), getattr(args, "evidence", None) is not None]
    if args.no_host and args.scheduled:
        message = "--no-host cannot go with --scheduled: a cron job runs under a host, and must check it."
        raise DreamError("USAGE", message, "Drop --no-host.")
    if sum(sources) > 1:
        message = "--no-host, --evidence and the three evidence files exclude each other."
        raise DreamError("USAGE", message, "Give one of them, or none to have the host asked directly.")
    if any(files) and not all(files):
        message = "--version-file, --dreaming-file and --cron-file go together."
        raise DreamError("USAGE", message, "Give all three, or none to have the host asked directly.")


def require_write(
    workspace: Workspace, args: argparse.Namespace, keep_zone: Callable[[str], None] | None = None
) -> list[Finding]:
    """The warnings, if this run may write. Otherwise raises the first error, with all of them as `errors`.

    If the host said what its time zone is, `keep_zone` is told.
    """
    from .verdict import judge

    check_options(args)
    verdict = judge(workspace, args)
    if verdict.errors:
        first = verdict.errors[0]
        raise DreamError(first.code, first.message, first.next, errors=as_json(verdict.errors))
    if keep_zone and verdict.timezone is not None:
        keep_zone(verdict.timezone)
    return verdict.warnings


def require_safe_release() -> None:
    """For a change that was drafted earlier, perhaps before an upgrade. With no host to ask, it passes."""
    from .evidence import installed_version
    from .releases import dream_refusal

    if refusal := dream_refusal(installed_version()):
        raise DreamError(refusal.code, refusal.message, f"{refusal.next} If it does not manage WS, add --no-host.")


def index_trust(workspace: Workspace) -> Json:
    """Whether the host still puts MEMORY.md in the prompt, and its size limits. A host fault gives "unknown"."""
    from .trust import report

    return report(workspace)
