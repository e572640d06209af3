"""Print how often the audit refuses an honest night, and how often it lets damage through.

Usage: python3 tests/bench/audit_rates.py [CASE_FILE...]     (default: everything in tests/cases/)
"""

import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(TESTS), str(TESTS.parent / "scripts")]

from support.audit_cases import files, is_hand_edited, play  # noqa: E402
from support.scratch import Scratch  # noqa: E402


def fault_of(case):
    with tempfile.TemporaryDirectory() as folder:
        fault = play(case, Scratch(Path(folder).resolve() / "workspace")).fault
    if fault:
        print(f"{case.parent.name}/{case.name}: {fault}")
    return fault


def main():
    faults = {case: fault_of(case) for case in map(Path, sys.argv[1:] or files("accept") + files("reject"))}
    for label, folder, start in (
        ("False rejections", "accept", "refused"),
        ("Misses", "reject", "missed"),
        ("Refused, with other codes", "reject", "other"),
    ):
        cases = [case for case in faults if case.parent.name == folder]
        wrong = [case for case in cases if faults[case].startswith(start)]
        by_hand = f"{sum(map(is_hand_edited, wrong))} of {sum(map(is_hand_edited, cases))}"
        print(f"{label}: {len(wrong)} of {len(cases)} ({len(wrong) / (len(cases) or 1):.1%}); hand-edited: {by_hand}")
    return any(faults.values())


if __name__ == "__main__":
    sys.exit(main())
