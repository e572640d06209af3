"""Every case in tests/cases/ gets the verdict that its folder and its `expect:` line name."""

import pytest

from support.audit_cases import files, is_hand_edited, play
from support.scratch import Scratch

CASES = files("accept") + files("reject")


def name(case):
    return f"{case.parent.name}/{case.stem}"


@pytest.mark.parametrize("folder", ["accept", "reject"])
def test_folder_has_cases_for_both_routes(folder):
    assert {is_hand_edited(case) for case in files(folder)} == {False, True}


@pytest.mark.parametrize("case", CASES, ids=name)
def test_case(case, tmp_path):
    assert play(case, Scratch(tmp_path / "workspace")).fault == ""
