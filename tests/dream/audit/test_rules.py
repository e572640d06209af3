"""What the case folders cannot say: warnings, review, and the words of an error."""

import pytest

from support.scratch import codes


def test_a_large_clean_up_can_be_put_to_the_owner(ws):
    ws.write("MEMORY.md", "".join(f"- Tray {number}\n" for number in range(12)))
    night, edits = ws.open("--tidy"), "retire M1-M8  because empty\ndone\n"
    assert "8 of the 12 entries" in night.finalize(edits)["errors"][0]["message"]
    result = night.finalize(edits, "--review")
    assert (result["status"], codes(result, "warnings")) == ("awaiting_review", ["CONSERVATION"])


@pytest.mark.parametrize(
    ("entry", "why", "status"),
    [
        ("- Mara works at Birch.", "has no date", "awaiting_review"),
        ("- Mara works at Birch (2026-02-01).", "dates from 2026-02-01", "needs_changes"),
    ],
)
def test_only_an_assumed_age_can_be_put_to_the_owner(ws, entry, why, status):
    ws.write("MEMORY.md", f"{entry}\n")
    ws.log("- Mara works at Alder.\n", "2026-01-12")
    night, edits = ws.open("--full-history"), "replace M1  from L1\n  - Mara works at Alder.\ndone\n"
    assert why in night.finalize(edits)["errors"][0]["message"]
    assert night.finalize(edits, "--review")["status"] == status


def test_old_damage_and_a_topic_left_behind_only_warn(ws):
    ws.write("MEMORY.md", "- Boat: memory/boat.md\n- Bees: memory/bees.md\n")
    ws.write("memory/bees.md", "- Four hives.\n")
    result = ws.dream("retire M2  because sold\ndone\n", "--tidy")
    assert codes(result, "warnings") == ["BROKEN_POINTER", "TOPIC_UNREACHABLE"]


def test_every_error_comes_at_once_with_its_line(ws):
    ws.write("MEMORY.md", "- NEVER shout.\n- Mara likes oolong.\n")
    ws.log("- Set up the wiki.\n")
    result = ws.open().finalize("retire M1  because old\nadd MEMORY.md  from L1\n  - Wiki: 8081\ndone\n")
    assert [(error["code"], error["line"]) for error in result["errors"]] == [("PINNED", 1), ("UNSUPPORTED_LITERAL", 2)]
