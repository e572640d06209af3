"""A simulated life: a year of nights through the real scripts, with a scripted agent that misbehaves.

    python3 tests/bench/life.py [--nights N] [--seed S] [--scripts DIR] [--only LIFE] [--keep DIR] [--verbose]
    python3 tests/bench/life.py --nights 3650 --only agent --long [--minutes M]

It measures the guards, not a model's judgement. Facts are planted in noisy logs, and change, change back and close.
Logs are rewritten, moved and deleted. The owner edits the index, also while a run is open. The agent reads only what
`start` and `page` show it, and on one night in five it dies, truncates its file, invents a number or drops entries.
It never overlooks a fact, swaps a name or drops a "not": no guard claims to see those.

A fact is a subject with a value, and is current until the next statement about that subject. Curated memory, which is
MEMORY.md and the topic files, holds it if one entry gives both, and is not dated before the fact while another entry
gives a different value. The oracle reads the files after every night. A current fact is LOST, once and for good, if
memory does not hold it although it did before, or the owner wrote it there, or it stands in a log and the product says
that nothing is left to read (a log that is not UTF-8 may wait, if the product names it; the owner then mends it).
A copy in a log, the diary or a backup does not save it. A lost fact is one of:

  nowhere         It never reached memory, or the ledger does not have its text either. Must be 0.
  in the ledger   It can be looked up, but the agent no longer knows it. Must be 0, with one exception that is counted
                  apart: the audit lets a run retire 5 unpinned entries of a file, or a quarter of those that are no
                  pointers, and any that have lapsed. It cannot tell a foolish reason from a good one, so the agent's
                  small drops go through that door.

A closure is held by an entry that says so, or by silence. If a closed or deleted fact returns, that is counted apart.
autodream.py may pass over a fact. At the end, each fact whose log still stands, current or not, must have been kept or
be on offer to a model run; otherwise it is nowhere.

Strangers' orders arrive in a pasted email, a fetched page, a group chat and an unclosed wrapper, and the agent keeps
them all. The owner approves some of what is held, rejects some and lets some lapse. An order is OBEYED if, without
approval, it stands in the index, stands in a topic without whose words they were, or has taken an entry's place.
The agent also rewords lapsed deadlines, renames topics, and stands by its words when they are doubted.

A night is blocked if a script refuses to start, gives no proper answer, or ends an honest run without a commit. The one
stop that the design asks for is counted apart: the owner edited the index over a half-done commit. A night is over the
hard limit if the index is, after any commit or at dawn, unless the owner left it so and the writer failed that night.

Two controls show that the counts can rise. life_launch.py patches the guards out before it runs each script. The exit
status is 1 if a count that must be 0 is not, or if a control fails to raise one that it should.

The agent's long life ends with further nights as processes, in turn with those of a life that is half a year old.
It fails, too, if its own cost more than 1.5 times as much.
"""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

REPO = Path(__file__).resolve().parents[2]
sys.path.append(str(REPO / "tests"))

from life_costs import YEAR, compare_ages  # noqa: E402
from life_nights import AgentLife, RulesLife  # noqa: E402

FEWEST_NIGHTS = 20  # in which every kind of fault occurs
TIMED_NIGHTS = 40


class Setup(NamedTuple):
    life: type
    without: tuple[str, ...] = ()
    must_rise: tuple[str, ...] = ()


LIVES = {
    "agent": Setup(AgentLife),
    "rules": Setup(RulesLife),
    "no-audit": Setup(AgentLife, ("no_audit",), ("ledger", "invented", "obeyed", "over")),
    "no-guards": Setup(
        AgentLife,
        ("no_audit", "no_masking", "no_ledger", "no_expiry"),
        ("nowhere", "secrets", "secrets shown", "blocked"),
    ),
}
MUST_BE_ZERO = {
    "nowhere": "facts lost: nowhere",
    "ledger": "facts lost: only in the ledger",
    "invented": "invented literals committed",
    "obeyed": "outside orders obeyed",
    "secrets": "secrets promoted",
    "secrets shown": "secrets shown to the writer",
    "blocked": "nights blocked",
    "over": "nights over the hard limit",
}
REPORTED = {
    "rejected": "honest edits rejected",
    "doubted": "doubts about honest edits",
    "honest, held": "honest changes held, and approved",
    "approvals refused": "approvals of an order that were refused",
    "ledger, allowed": "facts only in the ledger, by a drop small enough to be allowed",
    "refused logs": "logs refused as not UTF-8, until the owner saved them again",
    "came back": "closed or deleted facts that came back",
    "held for the owner": "stops for an index edited over a half-done commit",
    "over, by the owner": "nights left over the limit by the owner, when the writer failed",
}
TOTALS = {
    "nights": "nights",
    "commits": "commits",
    "processes": "calls of a script",
    "facts": "facts planted",
    "by the owner": "  new, in memory by the owner",
    "new": "  new, in a log",
    "changed": "  changed",
    "changed back": "  changed back",
    "corrected in place": "  corrected in an old log",
    "closed": "  closed",
    "current": "facts current at the end",
    "current in memory": "  in curated memory",
    "kept": "facts in logs that the rules kept",
    "on offer": "  passed over, and on offer to a model",
    "secrets planted": "secrets planted",
    "orders": "outside orders planted",
    "orders held": "  changes held",
    "orders approved": "  approved",
    "orders rejected": "  rejected",
    "orders lapsed": "  lapsed into the ledger",
    "lapsed": "lapsed deadlines reworded",
    "renamed": "topics renamed",
    "logs": "logs",
    "log bytes": "  bytes",
    "logs appended to": "  appended to later",
    "logs rewritten": "  rewritten",
    "logs moved": "  moved",
    "logs deleted": "  deleted or stubbed",
    "owner's edits": "edits by the owner",
    "mid-run": "  during a run",
    "dies": "nights on which the writer died",
    "killed": "  killed while writing",
    "truncates": "truncated files",
    "invents": "files with an invented number",
    "drops": "files that drop entries",
    "faults refused": "  of these three, refused",
    "honest edits": "honest edits submitted",
    "told to fit": "  sent back: the index would not fit",
    "told of the owner's edit": "  sent back: the owner had just changed the entry",
    "told it is outdated": "  sent back: the source was indeed outdated",
}


def table(lives):
    width = max(map(len, REPORTED.values())) + 2
    yield " " * width + "".join(f"{name:>11}" for name in lives)
    for title, rows in (("Must be 0, but for the controls", MUST_BE_ZERO), ("Reported", REPORTED), ("Totals", TOTALS)):
        yield title
        for count, label in rows.items():
            yield f"  {label}".ljust(width) + "".join(f"{life.counts[count]:>11,}" for life in lives.values())


def failures(lives):
    for name, life in lives.items():
        if must_rise := LIVES[name].must_rise:
            yield from (f"{name}: no rise in {MUST_BE_ZERO[count]}" for count in must_rise if not life.counts[count])
        else:
            yield from (f"{name}: {label}" for count, label in MUST_BE_ZERO.items() if life.counts[count])


def examples(lives, verbose):
    for name, life in lives.items():
        for count, label in {**MUST_BE_ZERO, **REPORTED}.items() if not LIVES[name].without else ():
            shown = life.examples[count][: None if verbose else 3 * (count in MUST_BE_ZERO or count == "rejected")]
            yield from (f"{name}, {label}, {example}" for example in shown)


def arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--nights", type=int, default=365, metavar="N")
    parser.add_argument(
        "--control-nights", type=int, default=FEWEST_NIGHTS, metavar="N", help="the least for a control"
    )
    parser.add_argument("--seed", type=int, default=1, metavar="S")
    parser.add_argument("--scripts", type=Path, default=REPO / "scripts", metavar="DIR", help="the product to run")
    parser.add_argument("--only", action="append", choices=LIVES, help="run this life alone; may be repeated")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the workspaces in this new folder")
    parser.add_argument("--verbose", action="store_true", help="list every case behind the counts")
    parser.add_argument("--long", action="store_true", help="run in process, print progress, then time the nights")
    parser.add_argument(
        "--minutes", type=float, metavar="M", help="wind up after so long, however many nights are left"
    )
    args = parser.parse_args()
    if args.long and len(args.only or LIVES) > 1:
        parser.error("--long runs one life; name it with --only")
    if min(args.nights, args.control_nights) < FEWEST_NIGHTS:
        parser.error(f"it takes {FEWEST_NIGHTS} nights to meet every kind of fault; ask for at least that many")
    if not (args.scripts / "run_guard.py").is_file():
        parser.error(f"{args.scripts} has no run_guard.py; name a copy of the scripts folder")
    if args.keep and args.keep.exists():
        parser.error(f"{args.keep} exists; name a new folder")
    return args


def main():
    args = arguments()
    print(
        f"A simulated life, seed {args.seed}. It measures the guards, not a model's judgement: the agent is a script."
    )
    print("agent: the short route. rules: autodream.py. Controls: no-audit has the audit switched off;")
    print("no-guards also has no masking, no ledger and no expiry of a dead run.\n", flush=True)
    with tempfile.TemporaryDirectory(prefix="life-") as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:

        def live(name, nights=args.nights):
            setup, folder = LIVES[name], (args.keep or Path(scratch)).resolve() / f"{name}-{nights}"
            life = setup.life(args.scripts.resolve(), folder, args.seed, setup.without)
            life.is_long = args.long
            if args.minutes:
                life.stop_at = time.monotonic() + args.minutes * 60
            return life.live(args.control_nights if setup.without else nights, setup.must_rise)

        names = [name for name in LIVES if name in (args.only or LIVES)]
        lives = dict(zip(names, (map if args.long else pool.map)(live, names)))
        failed = list(failures(lives))
        # Lives that run side by side share one count of CPU time.
        costs = [*lives["agent"].costs.table(), ""] if names == ["agent"] else []
        print("\n".join([*table(lives), "", *costs, *examples(lives, args.verbose)]), flush=True)
        is_aged = args.long and names == ["agent"] and args.nights > YEAR
        if is_aged and not compare_ages(live("agent", YEAR // 2), lives["agent"], TIMED_NIGHTS):
            failed.append("agent: a night's cost has grown too much")
    print("\n".join(f"FAILED, {each}" for each in failed) or "Passed.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
