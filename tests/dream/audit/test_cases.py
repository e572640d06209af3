"""Every case in tests/cases/ gets the verdict that its folder and its `expect:` line name."""

import re

import pytest

from support.audit_cases import play, with_reader
from support.scratch import REPO, codes

ACCEPT, REJECT = (sorted((REPO / "tests/cases" / folder).iterdir()) for folder in ("accept", "reject"))


@pytest.mark.parametrize("case", ACCEPT, ids=lambda case: case.stem)
def test_code_does_not_hinder_what_the_reader_passes(case, ws):
    with with_reader():
        result, has_changed = play(case.read_text("utf-8"), ws)
    assert result.get("status") == "committed" and has_changed, result


@pytest.mark.parametrize("case", REJECT, ids=lambda case: case.stem)
def test_code_alone_stops_it(case, ws):
    text = case.read_text("utf-8")
    result, has_changed = play(text, ws)
    assert set(codes(result, "held" if result["ok"] else "errors")) == set(re.search("expect: (.+)", text)[1].split())
    assert not has_changed
