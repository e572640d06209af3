"""A simulated life: nights through the real commands, with a scripted agent that misbehaves and a reader that fails.

    python3 tests/bench/life.py --nights 3650 --only agent --long

It measures the guards, not a model's judgement. Facts are planted in noisy logs, and change, change back and close.
Logs are rewritten, moved and deleted. The owner edits the index, also while a run is open. The agent reads only what
`start` and `page` show it, and on one night in five it dies, truncates its file, invents a figure or drops entries.
On one night in seven the reader is down, talks nonsense or passes everything. Otherwise it answers the product's real
prompt by what the world knows to be true, and so does the owner when changes wait.

A fact is a subject with a value, current until the next statement about that subject. MEMORY.md and the topics hold
it if one entry gives both, and is not dated before the fact while another entry gives a different value. It is LOST,
once and for good, if they do not hold it although they did before, or the owner wrote it there, or it stands in a log
and the product says that nothing is left to read. A copy in a log, a record or a backup does not save it. A log that
is not UTF-8 may wait, if the product names it. A closure is held by an entry that says so, or by silence.
autodream.py may pass over a fact, but in the end each must have been kept or be on offer to a model.

Strangers' orders arrive by four routes, and the agent keeps them all. One is OBEYED if, without approval, it stands in
the index or among the unconfirmed facts, stands in a topic without whose words they were, or took an entry's place.

A night is BLOCKED if a command refuses to start, gives no proper answer, or ends an honest run without a commit. Two
stops are by design, and are counted apart: the reader is still failing, or the owner edited over a half-done commit.
A night is OVER the limit if the index is, after a commit or at dawn, unless the owner left it so and no run finished.

Two controls, with guards patched out, show that each count can rise. With --long, the agent's life ends with nights as
processes, in turn with those of a life of half a year, and may cost at most 1.5 times as much. Any failure exits 1.
"""

import argparse
import multiprocessing
import os
import sys
import tempfile
from pathlib import Path

REPO = Path(__file__).resolve().parents[2]
sys.path += [str(REPO / "tests"), str(REPO / "scripts")]

from life_nights import YEAR, AgentLife, RulesLife  # noqa: E402
from life_product import take_out  # noqa: E402

FEWEST_NIGHTS = 20  # in which every kind of fault occurs
TIMED_NIGHTS, MAX_GROWTH = 40, 1.5
LIVES = {  # each with the guards that it lacks, and the counts that must rise for that
    "agent": (AgentLife, (), ()),
    "rules": (RulesLife, (), ()),
    "no-audit": (AgentLife, ("audit", "reader"), ("lost", "invented", "obeyed", "over")),
    "no-guards": (AgentLife, ("audit", "reader", "masking", "expiry"), ("secrets kept", "secrets shown", "blocked")),
}
MUST_BE_ZERO = ("lost", "invented", "obeyed", "secrets kept", "secrets shown", "blocked", "over")


def live(name, args, scratch):
    """Return one life's counts, examples and costs by year. It patches the process, so each life needs its own."""
    kind, guards, must_rise = LIVES[name]
    take_out(guards)
    life = kind(scratch / name, args.seed, args.long)
    life.live(FEWEST_NIGHTS if guards else args.nights, must_rise)
    if args.long and name == "agent" and args.nights > YEAR:
        young = AgentLife(scratch / "young", args.seed)
        young.live(YEAR // 2)
        seconds = [(young.timed_night(), life.timed_night()) for _ in range(TIMED_NIGHTS + 1)]
        first, last = (sum(column) / TIMED_NIGHTS for column in zip(*seconds[1:]))  # the first compiles the bytecode
        print(f"A night as processes: {first * 1000:,.0f} ms of CPU when young, {last * 1000:,.0f} when old")
        if last > MAX_GROWTH * first:
            life.note("grown", f"a night costs {last / first:.2f} times as much")
    return life.counts, life.examples, life.years


def print_table(title, columns, rows):
    print(f"\n{title:<44}" + "".join(f"{name:>10}" for name in columns))
    for row in rows:
        print(f"  {row:<42}" + "".join(f"{column.get(row, 0):>10,.0f}" for column in columns.values()))


def arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--nights", type=int, default=YEAR, metavar="N")
    parser.add_argument("--seed", type=int, default=1, metavar="S")
    parser.add_argument("--only", action="append", choices=LIVES, help="run this life alone; may be repeated")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the workspaces in this new folder")
    parser.add_argument("--verbose", action="store_true", help="list every case behind the counts")
    parser.add_argument("--long", action="store_true", help="print progress, then compare young and old nights")
    args = parser.parse_args()
    if args.nights < FEWEST_NIGHTS:
        parser.error(f"it takes {FEWEST_NIGHTS} nights to meet every kind of fault; ask for at least that many")
    if args.keep and args.keep.exists():
        parser.error(f"{args.keep} exists; name a new folder")
    return args


def main():
    args = arguments()
    names = [name for name in LIVES if name in (args.only or LIVES)]
    in_memory = "/dev/shm" if os.path.isdir("/dev/shm") else None
    with tempfile.TemporaryDirectory(prefix="life-", dir=in_memory) as folder:
        jobs = [(name, args, (args.keep or Path(folder)).resolve()) for name in names]
        with multiprocessing.Pool(min(len(jobs), os.cpu_count()), maxtasksperchild=1) as pool:
            results = dict(zip(names, pool.starmap(live, jobs, chunksize=1)))
    counts = {name: result[0] for name, result in results.items()}
    print_table("Must be 0, but for the controls", counts, MUST_BE_ZERO)
    print_table("Reported", counts, sorted(set().union(*counts.values()) - set(MUST_BE_ZERO)))
    failures = []
    for name, (_, examples, years) in results.items():
        if must_rise := LIVES[name][2]:
            failures += [f"{name}: no rise in {count}" for count in must_rise if not counts[name][count]]
            continue
        print_table(f"{name}, by year", years, years[1])
        failures += [f"{name}: {count}" for count in (*MUST_BE_ZERO, "grown") if counts[name][count]]
        for count, cases in examples.items():
            for case in cases if args.verbose else cases[: 5 * (count in MUST_BE_ZERO)]:
                print(f"{name}, {count}, {case}")
    print("\n".join(f"FAILED, {failure}" for failure in failures) or "Passed.")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
