"""What the nights of each year cost: the brief's size, the product's CPU time, and the disk."""

from __future__ import annotations

import os
from collections import defaultdict
from statistics import median

YEAR = 365
MAX_GROWTH = 1.5
ROWS = {
    "brief": "brief, bytes",
    "time": "a night, CPU ms",
    "memory": "index and topics, KB",
    "logs": "logs, KB",
    "ours": "state, ledger, backups and diary, KB",
    "blocks": "  in whole blocks of the disk",
}


class Costs:
    def __init__(self):
        self._nights = defaultdict(lambda: defaultdict(list))
        self.years = {}

    def add(self, night, brief, seconds):
        """An ordinary night: one run that commits, with no fault."""
        year = self._nights[(night - 1) // YEAR + 1]
        year["brief"].append(brief)
        year["time"].append(seconds * 1000)

    def close_year(self, night, root, curated, logs):
        """Medians of its nights, and the disk at its end."""
        year = (night - 1) // YEAR + 1
        figures = {name: median(values) for name, values in self._nights[year].items()}
        figures.update(dict.fromkeys(("memory", "logs", "ours", "blocks"), 0))
        for folder, _, names in os.walk(root):
            for path in (os.path.join(folder, name) for name in names):
                name, stat = os.path.relpath(path, root), os.stat(path)
                part = "memory" if name in curated else "logs" if name in logs else "ours"
                figures[part] += stat.st_size / 1000
                figures["blocks"] += stat.st_blocks * 0.512 * (part == "ours")
        self.years[year] = figures

    def table(self):
        width = max(map(len, ROWS.values())) + 2
        yield "Year".ljust(width) + "".join(f"{year:>8}" for year in self.years)
        for row, label in ROWS.items():
            if any(row in figures for figures in self.years.values()):
                cells = (f"{each[row]:,.0f}" if row in each else "" for each in self.years.values())
                yield label.ljust(width) + "".join(cell.rjust(8) for cell in cells)


def compare_ages(young, old, nights):
    """Time two lives' nights in turn, so that both meet the same machine. Returns whether the older is cheap enough."""
    for life in (young, old):
        (life.root / "dreaming-config.json").unlink(missing_ok=True)  # the life's small brief would flatter the result
        life.timed_night()  # compiles the bytecode
    seconds = [(young.timed_night(), old.timed_night()) for _ in range(nights)]
    first, last = (sum(each) / nights for each in zip(*seconds))
    print(
        f"A night as processes, mean of {nights}: {first * 1000:,.0f} ms of CPU when young, {last * 1000:,.0f} when old"
    )
    print(f"{last / first:.2f} times (at most {MAX_GROWTH})")
    return last / first <= MAX_GROWTH
