#!/usr/bin/env python3
"""Kill, fill the disk and fail at every file operation of every command that commits. Non-zero if one loses.

Name scenes as arguments to take only those.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(TESTS), str(TESTS.parent / "scripts")]

from support.crash_proof import COMMITS, RECOVERIES, Proof, repeatable  # noqa: E402
from support.faults import FAULTS  # noqa: E402
from support.scratch import Scratch  # noqa: E402


def main():
    scenes, total = {**COMMITS, **RECOVERIES}, 0
    for name in sys.argv[1:] or scenes:
        with tempfile.TemporaryDirectory() as folder, repeatable():
            proof = Proof(Scratch(Path(folder).resolve() / "workspace"), scenes[name])
            points = range(len(proof.operations))
            endings = {fault: Counter(proof.crash(fault, point) for point in points) for fault in FAULTS}
        told = "; ".join(f"{fault} {count['old']} old, {count['new']} new" for fault, count in endings.items())
        print(f"{name:24}{len(points):4} points: {told}", flush=True)
        total += len(points)
    print(f"{total} crash points, {total * len(FAULTS)} crashes, each recovered to exactly the old or the new tree")


if __name__ == "__main__":
    main()
