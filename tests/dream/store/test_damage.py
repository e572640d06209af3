"""State and cursor are caches, which heal. Only a damaged journal, or a later release's file, needs the owner."""

import json
import shutil

import pytest

from support import scenes
from support.faults import KILL, before, interrupted
from support.scenes import JOURNAL, LEEKS, NEW, PUMP, STATE, next_night
from support.scratch import offered


@pytest.mark.parametrize(
    ("pattern", "content"),
    [
        (STATE, None),
        (STATE, b"\xff\x00\x81"),
        (STATE, '{"schema": "signal-dreaming.state.v5", "bootstrapCutoff": "2026-03-10"}'),
        ("logs/*/cursor/*.json", '{"schema": "signal-dreaming.cursor.v1", "read": {"2026-03-09": 1}}'),
        ("logs/*/cursor", None),
        ("logs/*/runs/*/*.json", None),
        ("logs/**/*.json", "{"),
        ("logs", None),
        (".backup/*/*/manifest.json", "{"),
        (".backup/*/records/*/*.json", "[]"),
        (".backup", None),
    ],
)
def test_after_damage_nothing_is_read_twice_and_nothing_forgotten_returns(ws, pattern, content):
    assert scenes.established(ws).forget("Leeks are in bed 4")["ok"]
    receipts, damaged = ws.tree(scenes.RECEIPTS), list(ws.root.glob(pattern))
    for path in damaged:
        if content is not None:
            ws.write(path, content)
        else:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    left = ws.tree()
    assert damaged and ws.plan()["stateBefore"]["bootstrapCutoff"] == "2026-03-04" and ws.tree() == left
    assert offered(next_night(ws)) == [PUMP, NEW] and "Dream #2" in ws.read(scenes.DIARY)
    assert receipts.items() < ws.tree(scenes.RECEIPTS).items()


@pytest.mark.parametrize(
    ("path", "content", "code"),
    [
        (STATE, "{ cut off", None),
        (STATE, '{"schema": "signal-dreaming.state.v6"}', "STATE_SCHEMA_UNSUPPORTED"),
        (JOURNAL, '{"schema": "signal-dreaming.journal.v1"}', "STATE_INVALID"),
        (JOURNAL, '{"schema": "signal-dreaming.journal.v2"}', "STATE_SCHEMA_UNSUPPORTED"),
    ],
)
def test_the_printed_commands_quarantine_the_very_bytes_that_were_inspected(ws, path, content, code):
    memory = scenes.established(ws).memory()
    ws.write(path, content)
    inspection = ws.json("delta_state", "inspect-state", ws)
    assert (inspection["path"], inspection["valid"], inspection["bytes"]) == (path, False, len(content))
    if code:
        refusal = ws.start()
        assert refusal["code"] == code and path in refusal["message"]
        assert json.loads(ws.shell(refusal["next"].partition("runs: ")[2]).stdout) == inspection
    for wrong in ([], ["--confirm", "0" * 64]):
        assert ws.json("delta_state", "quarantine-state", ws, *wrong)["code"] == "CONFIRMATION"
    done = json.loads(ws.shell(inspection["next"]).stdout)
    assert (done["schema"], done["original"]) == ("signal-dreaming.state-quarantine.v3", path)
    assert f"/20260310-070000-000-{inspection['sha256'][:8]}/" in done["backup"]
    assert ws.read(done["backup"]) == content and ws.memory() == memory
    assert offered(next_night(ws)) == [PUMP, LEEKS, NEW]


def test_an_intent_with_a_flipped_byte_is_never_played(ws):
    interrupted(scenes.short_commit(ws), KILL, before("replace", "/memory/garden.md"))
    intent, memory = json.loads(ws.read(JOURNAL)), ws.memory()
    index = next(step for step in intent["steps"] if step["path"] == "MEMORY.md")
    index["data"] = "A" + index["data"][1:]
    ws.write(JOURNAL, json.dumps(intent))
    assert ws.start()["code"] == ws.json("transaction_list", ws)["code"] == "STATE_INVALID"
    assert ws.memory() == memory


def test_an_intent_may_be_larger_than_any_file_of_the_owners(ws, monkeypatch):
    interrupted(scenes.short_commit(ws), KILL, before("replace", "/MEMORY.md"))
    monkeypatch.setattr("_dream.workspace.MAX_DATA_BYTES", len(ws.read(JOURNAL)) - 1)
    assert ws.start()["noop"] and PUMP in ws.read("MEMORY.md")
