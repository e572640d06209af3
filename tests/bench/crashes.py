#!/usr/bin/env python3
"""Kill, fill the disk and fail at every file operation of every command that commits. Non-zero if one loses."""

import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(TESTS), str(TESTS.parent / "scripts")]

from support.crash_proof import everything  # noqa: E402
from support.scratch import Scratch  # noqa: E402


def main():
    total = crashes = 0
    with tempfile.TemporaryDirectory() as folder:
        for name, points, endings in everything(lambda: Scratch(Path(tempfile.mkdtemp(dir=folder)) / "workspace")):
            told = "; ".join(f"{fault} {count['old']} old, {count['new']} new" for fault, count in endings.items())
            print(f"{name:24}{points:4} points: {told}", flush=True)
            total += points
            crashes += sum(sum(count.values()) for count in endings.values())
    print(f"{total} crash points, {crashes} crashes, each recovered to exactly the old or the new tree")


if __name__ == "__main__":
    main()
