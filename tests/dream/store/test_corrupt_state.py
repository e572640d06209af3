"""A damaged file of ours stops the runs until the owner has set it aside, by the commands that the errors print."""

import json

import pytest

from support import scenes
from support.faults import KILL, before, interrupted
from support.scratch import Scratch, offered

STATE = "logs/signal-dreaming/state.json"
CURSOR = "logs/signal-dreaming/cursor/2026-03.json"
JOURNAL = "logs/signal-dreaming/journal.json"
FORGOTTEN = ".backup/memory-dreams/ledger/forgotten.json"
OURS = '{"schema": "signal-dreaming.state.v4", "bootstrapCutoff": "2026-03-04", '


@pytest.fixture
def ws(tmp_path):
    return scenes.established(Scratch(tmp_path / "workspace"))


def test_the_printed_commands_lead_from_the_error_to_a_working_night(ws):
    owner, memory = Scratch(ws.root), ws.memory()
    ws.write(STATE, "{ cut off")
    refusal = owner.start()
    assert refusal["code"] == "STATE_INVALID" and f"{STATE} line 1" in refusal["message"]
    inspection = json.loads(owner.shell(refusal["next"].partition("runs: ")[2]).stdout)
    assert (inspection["schema"], inspection["bytes"]) == ("signal-dreaming.state-inspection.v3", 9)
    done = json.loads(owner.shell(inspection["next"]).stdout)
    assert (done["schema"], done["original"]) == ("signal-dreaming.state-quarantine.v3", STATE)
    assert done["backup"].endswith(f"/20260310-070000-000-{inspection['sha256'][:8]}/state.json.bak")
    assert ws.read(done["backup"]) == "{ cut off" and ws.memory() == memory
    assert "- Swept the shed." not in offered(scenes.next_night(ws))  # the cursor is another file
    assert "Dream #2" in ws.read(scenes.DIARY)


@pytest.mark.parametrize(
    ("path", "content", "code"),
    [
        (STATE, "", "STATE_INVALID"),
        (STATE, "[]", "STATE_INVALID"),
        (STATE, b"\xff\x00\x81", "STATE_INVALID"),
        (STATE, OURS + '"lastDreamNumber": "one"}', "STATE_INVALID"),
        (STATE, OURS + '"strikes": {"a": null}}', "STATE_INVALID"),
        (STATE, OURS + '"proposalRunId": "../.."}', "STATE_INVALID"),
        (STATE, '{"schemaVersion": 3}', "STATE_INVALID"),
        (STATE, '{"schemaVersion": 99, "dailyLogs": {}}', "STATE_SCHEMA_UNSUPPORTED"),
        (STATE, '{"schema": "signal-dreaming.state.v5"}', "STATE_SCHEMA_UNSUPPORTED"),
        (CURSOR, "{", "STATE_INVALID"),
        (CURSOR, '{"schema": "signal-dreaming.cursor.v1", "read": {"2026-03-09": 1}}', "STATE_INVALID"),
        (FORGOTTEN, '{"schema": "signal-dreaming.forgotten.v1", "texts": {"x": 1}}', "STATE_INVALID"),
        (JOURNAL, "[]", "STATE_INVALID"),
        (JOURNAL, '{"schema": "signal-dreaming.journal.v1"}', "STATE_INVALID"),
        (JOURNAL, '{"schema": "signal-dreaming.journal.v2"}', "STATE_SCHEMA_UNSUPPORTED"),
    ],
)
def test_each_stored_file_can_be_quarantined(ws, path, content, code):
    ws.write(path, content)
    memory, refusal = ws.memory(), ws.start()
    assert refusal["code"] == code and path in refusal["message"] and "inspect-state" in refusal["next"]
    inspection = ws.json("delta_state", "inspect-state", ws)
    assert (inspection["path"], inspection["valid"]) == (path, False)
    assert ws.json("delta_state", "quarantine-state", ws, "--confirm", inspection["sha256"])["ok"]
    assert ws.memory() == memory
    assert "- Leeks are in bed 4." in offered(scenes.next_night(ws))


def test_only_the_bytes_that_were_inspected_are_quarantined(ws):
    ws.write(STATE, "{")
    inspected = ws.json("delta_state", "inspect-state", ws)["sha256"]
    ws.write(STATE, "{{")
    left = ws.tree()
    for confirmation in ([], ["--confirm", inspected]):
        assert ws.json("delta_state", "quarantine-state", ws, *confirmation)["code"] == "CONFIRMATION"
    assert ws.tree() == left


def test_a_second_damaged_file_is_named(ws):
    ws.write(STATE, "{")
    ws.write(CURSOR, "{")
    inspected = ws.json("delta_state", "inspect-state", ws)["sha256"]
    assert "inspect-state" in ws.json("delta_state", "quarantine-state", ws, "--confirm", inspected)["next"]
    assert ws.json("delta_state", "inspect-state", ws)["path"] == CURSOR


def test_an_intent_with_a_flipped_byte_is_never_played(tmp_path):
    ws = Scratch(tmp_path / "workspace")
    interrupted(scenes.short_commit(ws), KILL, before("replace", "/memory/garden.md"))
    intent, memory = json.loads(ws.read(JOURNAL)), ws.memory()
    index = next(step for step in intent["steps"] if step["path"] == "MEMORY.md")
    index["data"] = "A" + index["data"][1:]
    ws.write(JOURNAL, json.dumps(intent))
    assert ws.start()["code"] == ws.json("transaction_list", ws)["code"] == "STATE_INVALID"
    assert ws.memory() == memory


def test_an_intent_may_be_larger_than_any_file_of_the_owners(tmp_path):
    ws = Scratch(tmp_path / "workspace")
    interrupted(scenes.short_commit(ws), KILL, before("replace", "/MEMORY.md"))
    ws.append(JOURNAL, " " * 33 * 1024 * 1024)
    assert ws.start()["noop"] and "was replaced" in ws.read("MEMORY.md")


@pytest.mark.parametrize("path", ["logs/signal-dreaming/seen.json", ".backup/memory-dreams/{run}/manifest.json"])
def test_a_damaged_cache_or_manifest_needs_nobody(ws, path):
    ws.write(path.format(run=ws.open().id), "{")
    assert "- Leeks are in bed 4." in offered(scenes.next_night(ws))
