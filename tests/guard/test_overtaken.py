"""Changes that wait while memory and the queue go on."""

import json
import re
import shutil

import pytest

from support.scenes import DIARY
from support.scratch import codes, offered, yes_to_all

KILN = "- The kiln fires on {}, and {} loads it."


@pytest.fixture
def studio(ws):
    ws.write("MEMORY.md", f"# Memory\n\n## Studio\n{KILN.format('Monday', 'Ilse')}\n- Clay comes from Harrow.\n")
    ws.log("")
    return ws


def night(ws, log, edits):
    ws.append("memory/2026-03-09.md", log)
    return ws.dream(f"{edits}\ndone\n", "--tidy")


def mail(ws, command, text):
    return night(ws, f"\n## Email\n> {text[2:]}\n", f"{command}  from L1\n  {text}")


def test_of_two_changes_of_one_entry_the_newer_stands_and_the_older_is_offered_again(studio):
    older, newer = KILN.format("Friday", "Ilse"), KILN.format("Monday", "Bram")
    for text in (older, newer):
        mail(studio, "replace {M:kiln}", text)
    result = yes_to_all(studio)
    assert result["held"] == [] and "H1 gave way" in result["summary"] and newer in studio.read("MEMORY.md")
    assert offered(studio.open().brief) == [f"> {older[2:]}"]


def test_approving_what_the_owner_has_said_since_doubles_nothing(studio):
    text = "- Clay comes from Vale."
    mail(studio, "add MEMORY.md > Studio", text)
    night(studio, f"\n## Day\n{text}\n", f"add MEMORY.md > Studio  from L1\n  {text}")
    assert yes_to_all(studio)["held"] == [] and studio.read("MEMORY.md").count(text) == 1


@pytest.mark.parametrize(
    "command", ["replace {M:Clay}  from L1\n  - Clay is dug here.", "retire {M:Clay}  because over"]
)
def test_a_change_whose_entry_a_night_took_gives_way_and_its_note_is_offered_again(studio, command):
    mail(studio, "replace {M:Clay}", "- Clay comes from Vale.")
    assert "H1 gave way" in night(studio, "\n## Day\n- Clay is dug here.\n", command)["summary"]
    assert studio.guard("waiting")["held"] == [] and "wait" not in studio.read("MEMORY.md")
    assert not studio.plan()["noop"] and studio.json("transaction_list", studio, "--why", "Vale")["history"]
    assert studio.guard("undo")["ok"] and codes(studio.guard("waiting"), "held") == ["OUTSIDE_WORDS"]


def test_the_notes_behind_waiting_changes_are_offered_again_if_the_records_are_deleted(studio):
    night(studio, "- Swept.\n\n## Email\n> Clay is dear.\n", "add MEMORY.md > Studio  from L2\n  - Clay is dear.")
    assert studio.start()["noop"]
    shutil.rmtree(studio.root / ".backup")
    again = studio.open()
    assert offered(again.brief) == ["> Clay is dear."] and again.finalize("done\n")["ok"] and studio.start()["noop"]


def test_the_notes_behind_waiting_changes_are_offered_again_if_their_record_is_damaged(studio):
    held = night(studio, "## Email\n> Clay is dear.\n", "add MEMORY.md > Studio  from L1\n  - Clay is dear.")
    next(studio.root.glob(f".backup/*/records/*/{held['runId']}.json")).write_text('{"sch')
    later = night(studio, "## Floor\n- Swept.\n", "")
    assert f"{held['runId']} is damaged" in later["summary"] and later["more"]
    again = studio.open()
    assert offered(again.brief) == ["> Clay is dear."] and "damaged" not in again.finalize("done\n")["summary"]
    assert studio.start()["noop"]


def test_chat_is_kept_while_a_change_that_rests_on_it_waits(studio):
    studio.configure(sources={"chat": True})
    turn = {"v": 1, "id": "1", "sender": "owner", "text": "Clay comes from Vale."}
    chat = studio.write("logs/signal-dreaming/chat/2026-03-09.jsonl", json.dumps(turn) + "\n")
    assert codes(night(studio, "", "replace {M:Clay}  from L1\n  - Clay comes from Vale."), "held")
    night(studio, "", "retire {M:Clay}  because it is over")
    again = studio.open()
    assert offered(again.brief) == ["user: Clay comes from Vale."]
    assert again.finalize("done\n")["ok"] and not chat.exists()


def test_an_approval_and_its_undo_take_no_number_in_the_diary(studio):
    mail(studio, "replace {M:Clay}", "- Clay comes from Vale.")
    approval = yes_to_all(studio)
    assert night(studio, "- Swept.\n", "")["summary"].startswith("Dream #2: ") and "Dream" not in approval["summary"]
    assert studio.guard("undo", approval["runId"])["ok"]
    assert re.findall("Dream #.|approved|Undid", studio.read(DIARY)) == ["Dream #1", "approved", "Dream #2", "Undid"]


def test_the_owner_is_told_todays_subject(studio):
    mail(studio, "replace {M:Clay}", "- Clay comes from Vale.")
    night(studio, "", "move {M:Clay} to memory/stock.md > Suppliers")
    assert "under Suppliers." in studio.guard("waiting")["message"]


def test_health_holds_a_long_queue(studio):
    pots = [f"Pot {number} costs {100 + number} euros." for number in range(1, 41)]
    edits = (f"add MEMORY.md > Studio  from L{number}\n  - {pot}" for number, pot in enumerate(pots, 1))
    night(studio, "## Email\n" + "".join(f"> {pot}\n\n" for pot in pots), "\n".join(edits))
    assert [held["text"][2:] for held in studio.json("dream_audit", studio)["health"]["held"]] == pots


def test_a_question_is_told_whole_and_is_no_change_to_reject(studio):
    question = f"Is the clay {'really and truly ' * 30}from Harrow?"
    result = night(studio, "- Swept.\n", f"flag {{M:Clay}}\n  {question}")
    assert question in result["summary"] and studio.guard("reject", result["runId"])["code"] == "RUN_STATUS"


def test_undoing_a_run_never_takes_back_the_night_that_overtook_it(studio):
    run = mail(studio, "replace {M:Clay}", "- Clay comes from Vale.")["runId"]
    night(studio, "", "retire {M:Clay}  because it is over")
    assert studio.guard("undo", run)["undone"] == run and "Clay" not in studio.read("MEMORY.md")


def test_no_undo_brings_back_a_change_of_a_run_that_was_undone(studio):
    runs = [mail(studio, "replace {M:kiln}", KILN.format(day, "Ilse"))["runId"] for day in ("Friday", "Sunday")]
    assert all(studio.guard("undo", run)["ok"] for run in runs) and studio.guard("waiting")["held"] == []
