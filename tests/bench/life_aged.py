"""A night's CPU time in year 1 and in year 10, without living the years between.

Two simulated lives get the same days. Each is given a made-up past, of half a year and of nine and a half: old logs,
cursor months, run folders, ledger pages, superseded lines and topics. Their nights then run in turn, as processes.
Exits 1 if the older one costs more than 1.5 times the younger.
"""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from random import Random

REPO = Path(__file__).resolve().parents[2]
sys.path += [str(REPO / "tests"), str(REPO / "scripts")]

from life_costs import compare_ages  # noqa: E402
from life_language import KINDS, fill, shifted, spelled  # noqa: E402
from life_nights import AgentLife  # noqa: E402
from life_world import FIRST_DAY  # noqa: E402

from _dream.store import cursor, stat_cache, superseded  # noqa: E402
from _dream.workspace import BACKUPS  # noqa: E402

AGES = (182, 3467)  # nights
WARM_UP = 4  # nights, which leave the files that the past is added to
ENTRIES_A_NIGHT, ENTRIES_A_TOPIC = 2, 450
MARKS_A_NIGHT = {cursor.READ: 30, cursor.SETTLED: 4, cursor.WRITTEN: 4, cursor.GONE: 2}


def add_past(life, nights):
    root, rng = life.root, Random(1)
    days = [shifted(FIRST_DAY, -4 - age) for age in range(nights)]  # the life's own month is left alone
    _add_logs(root, days, rng)
    _add_books(root, days, rng)
    _add_topics(life, days, rng)


def _hashes(rng, count=1):
    return " ".join(f"{rng.getrandbits(64):016x}" for _ in range(count))


def _add_logs(root, days, rng):
    """Three for every two days. A night opens none of them, so they can be short."""
    seen = json.loads((root / stat_cache.PATH).read_text())
    (root / "memory/archive").mkdir(exist_ok=True)
    for name in (*days, *(f"{day}-desk" for day in days[::2])):
        path = f"memory/archive/{name}.md"
        (root / path).write_text("- An ordinary day.\n")
        seen["files"][path] = f"{stat_cache.DONE} {stat_cache.signature((root / path).stat())} {_hashes(rng)}"
    (root / stat_cache.PATH).write_text(json.dumps(seen))


def _add_books(root, days, rng):
    page = max((root / BACKUPS).glob("ledger/*/*.txt")).read_bytes()
    months = defaultdict(lambda: {"schema": cursor.SCHEMA})
    for day in days:
        run_id = f"{day.replace('-', '')}-030000-000000"
        (root / BACKUPS / run_id).mkdir()
        (root / BACKUPS / "ledger" / run_id[:6]).mkdir(exist_ok=True)
        (root / BACKUPS / "ledger" / run_id[:6] / f"{run_id}.txt").write_bytes(page)
        for table, count in MARKS_A_NIGHT.items():
            months[day[:7]].setdefault(table, {})[day] = _hashes(rng, count)
    for month, tables in months.items():
        (root / cursor.FOLDER / f"{month}.json").write_text(json.dumps(tables))
    kept = json.loads((root / superseded.PATH).read_text())
    for day in days[: superseded.MAX_ROWS]:
        line, was, now = _hashes(rng, 3).split()
        row = {"log": f"memory/{day}.md", "line": line, "was": [was], "now": [now], "file": "MEMORY.md", "day": day}
        kept["rows"].insert(0, row)
    (root / superseded.PATH).write_text(json.dumps(kept))


def _add_topics(life, days, rng):
    """As in a life, a topic holds one kind of fact, and is shelved when it has grown large."""
    kinds = [kind for name, kind in KINDS.items() if name != "deadline"]
    lines = defaultdict(list)
    for name, day in zip(life.world.spare_names(), reversed(days * ENTRIES_A_NIGHT)):
        kind = rng.choice(kinds)
        stamp = f" (since {spelled(day, rng)})" * (rng.random() < 0.6)
        lines[kind.topic].append(f"- {fill(rng.choice(kind.in_memory), name, kind.draw(rng))}{stamp}\n")
    for topic, entries in lines.items():
        for shelf, start in zip("abcdefghijklmnop", range(0, len(entries), ENTRIES_A_TOPIC)):
            text = "".join([f"# {topic.title()}\n\n", *entries[start : start + ENTRIES_A_TOPIC]])
            (life.root / f"memory/{topic}-old{shelf}.md").write_text(text, encoding="utf-8")


def aged_life(folder, seed, nights):
    life = AgentLife(REPO / "scripts", folder, seed)
    life.owner.move_in()
    for _ in range(WARM_UP):
        life.timed_night()
    add_past(life, nights)
    return life


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--nights", type=int, default=12, metavar="N")
    parser.add_argument("--seed", type=int, default=1, metavar="S")
    args = parser.parse_args()
    if args.nights < 1:
        parser.error("ask for at least one night")
    with tempfile.TemporaryDirectory(prefix="life-") as scratch:
        young, old = (aged_life(Path(scratch).resolve() / str(age), args.seed, age) for age in AGES)
        return int(not compare_ages(young, old, args.nights))


if __name__ == "__main__":
    sys.exit(main())
