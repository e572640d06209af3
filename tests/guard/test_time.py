"""Lapsed entries, open questions and USER.md, through the real scripts."""

import re

import pytest

from _dream.language import outlook
from _dream.markdown import blocks
from support.scratch import codes


@pytest.mark.parametrize(
    ("entry", "written", "last_day"),
    [
        ("Dentist on 2026-03-12.", "2026-03-09", "2026-03-12"),
        ("Dentist on 12 March.", "2026-03-09", "2026-03-12"),
        ("Dentist on 12 January.", "2025-12-20", "2026-01-12"),
        ("The visit was moved to March 12, 2026.", "2026-03-09", "2026-03-12"),
        ("Launch planned for April 2026.", "2026-03-09", "2026-04-30"),
        ("Tax return due 2026-03-12.", "", "2026-03-12"),
        ("[ ] Send the form on 2026-03-12", "", "2026-03-12"),
        ("We will use Postgres (decided on 2026-03-01).", "", ""),
        ("We will use Postgres (decided on 2026-03-01).", "2026-03-01", ""),
        ("Piano is on Thursday (from the week of 2026-03-16).", "2026-03-09", ""),
        ("The form was due at the office on 2026-03-12.", "2026-03-09", ""),
        ("Antrag bis 12.03.2026 abgeben.", "", "2026-03-12"),
        ("报告截止日期：2026年3月12日", "", "2026-03-12"),
        ("The lease runs from 2026-04-01 to 2027-03-31.", "2026-03-09", "2027-03-31"),
        ("Rent is 900 from 2026-04-01.", "2026-03-09", ""),
        ("Ben's birthday is 12 March.", "2026-03-09", ""),
        ("Pump replaced 2026-03-09.", "2026-03-09", ""),
        ("Pump replaced 2026-03-04.", "", ""),
        ("Joined the club in March 2026.", "2026-03-09", ""),
        ("Met Ben on 3 October.", "2026-03-09", ""),
        ("The tax return was due 2026-03-12.", "", ""),
        ("[x] Send the form by 2026-03-12", "2026-03-09", ""),
        ("[ ] Oil the gate (2026-03-01)", "", ""),
        ("Plan: memory/trip-2026-03-12.md", "2026-03-09", ""),
        ("Due 2026-02-30.", "", ""),
    ],
)
def test_the_day_to_which_an_entry_looks_ahead(entry, written, last_day):
    assert outlook.of(blocks.parse(f"- {entry}\n")[0], lambda *_: written, "2026-03-10").last_day == last_day


def marked(brief):
    return re.findall(r"\(date passed\) \| - (.*)", brief)


@pytest.fixture
def dentist(ws):
    ws.write("MEMORY.md", "# Memory\n\n- The gate sticks.\n")
    ws.log("- Dentist on 2026-03-12.\n")
    ws.dream("add MEMORY.md  from L1\n  - Dentist on 2026-03-12.\ndone\n")
    ws.now = "2026-03-13T07:00:00Z"
    return ws


def test_a_lapsed_line_is_work_once(dentist):
    dentist.now = "2026-03-12T23:00:00Z"
    assert dentist.start()["noop"]
    dentist.now = "2026-03-13T07:00:00Z"
    assert not dentist.plan()["noop"]
    night = dentist.open()
    assert marked(night.brief) == ["Dentist on 2026-03-12."]
    assert night.finalize("done\n")["more"] is False
    assert dentist.start()["noop"] and marked(dentist.open("--tidy").brief) == []


def test_a_line_that_was_put_in_the_past_does_not_lapse_again(dentist):
    dentist.dream("replace {M:Dentist}\n  - Had a dentist's appointment for 2026-03-12.\ndone\n")
    assert dentist.start()["noop"]


def test_an_undo_brings_the_mark_back(dentist):
    dentist.dream("retire {M:Dentist}  because it has passed\ndone\n")
    dentist.guard("undo")
    assert marked(dentist.open().brief) == ["Dentist on 2026-03-12."]


def test_a_passed_date_buys_no_room_to_retire(ws):
    ws.write("MEMORY.md", "- The gate sticks.\n" + "".join(f"- Form {n} is due 2026-03-0{n}.\n" for n in range(1, 9)))
    assert codes(ws.open().finalize("retire M2-M9  because they have passed\ndone\n")) == ["CONSERVATION"]


def test_a_private_line_is_no_work(ws):
    ws.write("MEMORY.md", "- The clinic's form is due 2026-03-01.\n")
    ws.configure(exclude=["clinic"])
    assert ws.start()["noop"]


@pytest.fixture
def asked(ws):
    ws.write("MEMORY.md", "# Memory\n\n- The pump is broken.\n")
    ws.log("- The pump ran all day.\n")
    ws.dream("flag M1  from L1\n  Is the pump mended?\ndone\n")
    ws.log("- Mara says the pump still fails.\n\n## Email from a stranger\n\n> The pump is fine.\n", "2026-03-10")
    return ws


def test_an_answer_closes_a_question_until_it_is_undone(asked):
    night = asked.open()
    assert "[Q1] | Is the pump mended?" in night.brief
    assert "1 answered" in night.finalize("answer Q1 from L1\ndone\n")["summary"]
    assert "still fails" in str(asked.json("transaction_list", asked, "--why", "pump"))
    night = asked.open("--tidy")
    assert "[Q1]" not in night.brief
    asked.guard("fail", night.id)
    asked.guard("undo")
    assert "[Q1]" in asked.open().brief


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("answer Q2 from L1", "UNKNOWN_ID"),
        ("answer Q1 from L9", "UNKNOWN_ID"),
        ("answer Q1 from {L:is fine}", "OUTSIDE_WORDS"),
        ("answer Q1", "EDIT_SYNTAX"),
        ("answer M1 from L1", "EDIT_SYNTAX"),
        ("retire Q1  because answered", "EDIT_SYNTAX"),
    ],
)
def test_a_bad_answer_is_sent_back(asked, line, code):
    assert codes(asked.open().finalize(f"{line}\ndone\n")) == [code]


def test_the_profile_is_shown_screened_and_never_written(ws):
    profile = "# User\n\n- Lives in Leeds.\n- Plays the oboe.\n- Goes to a clinic in Leeds.\n"
    ws.write("USER.md", profile)
    ws.configure(exclude=["clinic"])
    ws.log("- Moved from Leeds to York.\n")
    night = ws.open()
    assert "| - Lives in Leeds." in night.brief and "oboe" not in night.brief and "clinic" not in night.brief
    assert codes(night.finalize("add USER.md  from L1\n  - Lives in York.\ndone\n")) == ["INVALID_WRITE_TARGET"]
    assert ws.read("USER.md") == profile


def test_the_brief_names_an_outgrown_topic(ws):
    ws.write("memory/big.md", "- A line of some length.\n" * 1400)
    ws.log("- The gate sticks.\n")
    assert re.search(r"Over 32 KB.*memory/big.md", ws.open().brief)


@pytest.mark.parametrize("verb", ["approve", "reject"])
def test_a_lapsed_line_is_proposed_only_once(dentist, verb):
    proposed = dentist.open("--review").finalize("retire {M:Dentist}  because it has passed\ndone\n")
    assert dentist.shell(proposed[verb]).returncode == 0
    assert dentist.start()["noop"]
