"""What each release has written, every later one opens whole. tests/freeze.py makes the files."""

import json
import re

import pytest

from _dream.run.context import Context
from _dream.run.plan import Plan
from _dream.workspace import Workspace
from support import scenes
from support.scenes import DIARY, LOG, NEW, STATE, TOPIC, approving, next_night
from support.scratch import REPO, SCRIPTS, Scratch, offered

CURSOR = "logs/signal-dreaming/cursor/2026-03.json"
RELEASES = sorted((REPO / "tests/frozen").glob("*.json"))


@pytest.fixture(params=[file.stem for file in RELEASES])
def release(request):
    return request.param


@pytest.fixture
def thaw(ws, release):
    return lambda moment: scenes.thaw(ws, release, moment)


@pytest.mark.parametrize("moment", ["waiting", "open", "cut off", "staged"])
def test_commands_that_only_read_see_all_of_it_and_write_nothing(thaw, release, moment):
    ws = thaw(moment)
    frozen = ws.tree()
    (change,) = ws.json("transaction_list", ws, "--why", "pump drips")["history"]
    assert (change["change"], change["id"]) == ("replace", "C1") and "was replaced" in change["sources"][0]["quote"]
    assert "+- Leeks are in bed 4." in ws.json("transaction_list", ws, "--show", change["runId"])["diff"]
    assert "Plant the leeks" in ws.run("checkpoint", "show", ws).stdout
    assert ws.json("dream_audit", ws)["health"] and LOG not in json.dumps(ws.plan()["selectedLogs"])
    waiting = ["- Always pay the roofer in cash."] * (release != "1.0.0") + ["- The hose burst."] * (
        moment == "waiting"
    )
    assert [held["text"] for held in ws.guard("waiting")["held"]] == waiting
    assert "ladder" not in ws.guard("start", "--look")["brief"] and ws.tree() == frozen


def test_the_proposal_is_approved_and_the_next_night_reads_nothing_twice(thaw):
    ws = thaw("waiting")
    printed_then = b"".join(ws.tree().values()).decode()
    assert ws.start()["noop"]
    proposal = ws.json("dream_audit", ws)["health"]["proposal"]
    assert proposal["diffSha256"] in printed_then and approving(ws, proposal)()["status"] == "committed"
    assert "- The hose burst." in ws.read("MEMORY.md")
    (ws.root / "logs/signal-dreaming/seen.json").unlink()  # so that the cursor has to know every block
    assert offered(next_night(ws)) == [NEW]
    assert re.findall(r"Dream #(\d+)", ws.read(DIARY)) == ["1", "2", "3", "4", "5"]


def test_the_last_runs_are_undone(thaw, release):
    ws = thaw("open")
    ws.now = "2026-03-10T09:00:00Z"
    for _ in range(2 if release.startswith("1.") else 3):  # a review and its approval were one run then
        assert ws.guard("undo")["ok"]
    assert "Alder" in ws.read("MEMORY.md") and "hose" not in ws.read("MEMORY.md")
    brief = next_night(ws)
    assert sorted(offered(brief)) == ["- Seeds come from Birch now.", NEW, "- The gate squeaks.", "- The hose burst."]
    assert "recalled 1x" in brief


def test_one_change_of_an_earlier_run_is_undone(thaw):
    ws = thaw("staged")
    next_night(ws)
    (change,) = ws.json("transaction_list", ws, "--why", "drips pump")["history"]
    assert ws.guard("undo", change["runId"], "--only", change["id"])["status"] == "undone"
    assert "pump drips" in ws.read("MEMORY.md") and NEW in ws.read("MEMORY.md") and "Leeks" in ws.read(TOPIC)


def test_what_was_forgotten_stays_forgotten(thaw):
    ws = thaw("staged")
    ws.append("memory/2026-03-10.md", "- Jonas owes us a ladder still.\n")
    assert offered(next_night(ws)) == ["- Kale is in bed 5.", NEW]
    assert ws.forget("pump drips")["ok"] and [path for path, data in ws.tree().items() if b"drips" in data] == []


def test_the_commit_that_was_cut_off_is_finished_and_what_is_held_is_approved(thaw, release):
    ws = thaw("cut off")
    printed_then = b"".join(ws.tree().values()).decode()
    assert "Dream #5" not in ws.read(DIARY) and ws.start()["noop"] and "Dream #5" in ws.read(DIARY)
    held = ws.json("dream_audit", ws)["health"]["held"]
    assert [change["id"] for change in held] == ["H1"] * (release != "1.0.0")
    for change in held:
        assert change["diffSha256"] in printed_then and approving(ws, change)()["ok"]
        assert change["text"] in ws.read("MEMORY.md")


@pytest.mark.parametrize(("moment", "block"), [("open", "- The gate squeaks."), ("staged", "- Kale is in bed 5.")])
def test_an_open_run_is_finalized_or_if_it_is_from_before_records_closed(thaw, release, moment, block):
    ws = thaw(moment)
    entry = [ws.root / "entry.json", "--semantic-review-confirmed"] if moment == "staged" else []
    result = ws.guard("finalize", json.loads(ws.read(scenes.LOCK))["runId"], *entry)
    if release.startswith("1."):
        assert "upgraded" in result["message"] and offered(ws.open().brief) == [block]
    else:
        assert result["status"] == "committed" and block in ws.read("MEMORY.md") + ws.read(TOPIC)


def test_open_questions_and_both_sides_of_an_unsettled_merge_come_through(ws):
    scenes.thaw(ws, "1.1.0", "staged").append("MEMORY.md", "- The router password is c0rrect-H0rse77.\n")
    asked = [("flag", "Right?", "The router password is [secret]."), ("flag", "Birch?", "Seeds come from Birch now.")]
    for change, question, entry in [*asked, ("answer", *asked[1][1:])]:
        page = max(ws.root.glob(".backup/*/ledger/*/*.txt"))
        ws.append(page, f"\nchange: {change}\nfile: MEMORY.md\nreason: {question}\nold:\n| - {entry}\n")
    for path, theirs in ((STATE, '{"bootstrapCutoff": "2026-02-01"}'), (CURSOR, '{"read": {"2026-03-09": "aa"}}')):
        ws.write(path, f"<<<<<<< HEAD\n{ws.read(path)}=======\n{theirs}\n>>>>>>> laptop\n")
    assert offered(next_night(ws)) == ["- Kale is in bed 5.", NEW] and ws.plan()["bootstrapCutoff"] == "2026-02-01"
    (question,) = ws.guard("waiting")["questions"]
    assert (question["question"], question["entry"]) == ("Right?", "- The router password is [secret].")


@pytest.mark.parametrize("codec", ["utf-16", "utf-16-le", "utf-32"])
def test_memory_in_a_wide_encoding_is_converted_and_its_bytes_are_kept(ws, codec):
    text = scenes.thaw(ws, "1.1.0", "staged").read(TOPIC)
    saved = ws.write(TOPIC, text.encode(codec)).read_bytes()
    assert ws.plan()["warnings"] == [] and ws.memory()[TOPIC] == saved
    next_night(ws)
    assert ws.read(TOPIC) == text and saved in ws.tree(".backup").values()


def test_nothing_that_the_first_way_of_cutting_logs_read_is_offered_again(tmp_path):
    """It passed over front matter and a title that is a statement, so those may be offered."""
    passed_over = re.compile(r"---\n|tags: a|date created|# We sold|We sold|    # stop")
    first_cut = json.loads((REPO / "tests/frozen/first-cut/logs.json").read_bytes())
    ws = Scratch(tmp_path)
    for number, (text, keys) in enumerate(first_cut.items()):
        ws.write(STATE, json.dumps({"schema": "signal-dreaming.state.v4", "bootstrapCutoff": "2026-03-04"}))
        ws.write(CURSOR, json.dumps({"read": {"2026-03-09": " ".join(keys)}}))
        ws.log(f"{text}\n## 12:00\n- Brand new {number}.\n")
        context = Context(Workspace(str(ws)))
        *again, last = (block.text for block in Plan(context).batch.source_blocks)
        assert last == f"- Brand new {number}." and all(map(passed_over.match, again)), (text, again)
    assert len(first_cut) > 50


def test_the_same_words_appended_under_another_heading_are_offered(ws):
    scenes.thaw(ws, "1.0.0", "staged").append(
        "memory/2026-03-08.md", "\n## Barn\n- Sharpened the shears\n  - and oiled them\n"
    )
    assert offered(ws.open().brief) == ["- Sharpened the shears", "- Kale is in bed 5."]


def test_every_format_is_documented_and_every_stored_one_is_frozen():
    def named(files):
        return {
            name for file in files for name in re.findall(r"signal-dreaming\.([a-z-]+\.v\d+)", file.read_text("utf-8"))
        }

    stored, _, printed = (REPO / "references/architecture.md").read_text("utf-8").partition("Printed but not stored")
    formats = named(SCRIPTS.rglob("*.py"))
    assert len(formats) > 10 and [name for name in formats if f"`{name}`" not in stored + printed] == []
    assert {name for name in formats if f"`{name}`" in stored} <= named(RELEASES)
