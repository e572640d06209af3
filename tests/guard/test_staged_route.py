"""create-run-id, begin, verify-before-write, finalize, fail and ack-incomplete. Other programs read their codes."""

import hashlib
import json
import re

import pytest

from _dream.store.records import without_notice
from support import scenes, scripted_reader
from support.audit_cases import with_reader
from support.scenes import DIARY, LOCK, LOG, TOPIC, Staged, approving
from support.scratch import codes, offered

LEEKS = "- Leeks are in bed 4.\n"
RUN = "20260310-070000-abcdef"


@pytest.fixture
def ws(ws):
    return scenes.garden(ws)


def assert_rejected(ws, run, result, code, memory):
    """Nothing changed, nothing needs acknowledging, and the log is offered again."""
    assert (result["code"], result["error"]["code"], result["candidateRejected"]) == (code, code, True)
    assert result["status"] == scenes.manifest(ws, run.id)["status"] == "candidate_rejected"
    assert ws.memory() == memory and not (ws.root / LOCK).exists()
    assert scenes.PUMP in offered(ws.open().brief)


def test_the_whole_route(ws, tmp_path):
    live = ws.memory()
    (tmp_path / "plan.json").write_text(ws.run("delta_state", "plan", ws).stdout)
    run_id = ws.run("run_guard", "create-run-id", ws).stdout.strip()
    assert re.fullmatch(r"20260310-070000-[0-9a-f]{6}", run_id)
    folder = f".backup/memory-dreams/{run_id}"

    begun = ws.guard("begin", run_id, tmp_path / "plan.json", "MEMORY.md", DIARY, TOPIC)
    assert (begun["schema"], begun["status"]) == ("signal-dreaming.run-manifest.v3", "staged")
    assert begun["candidateRoot"] == f"{folder}/candidate" and begun["root"] == str(ws.root.resolve())
    assert begun["plannedFiles"][2] == {
        "path": TOPIC,
        "existed": True,
        "originalSha256": hashlib.sha256(live[TOPIC]).hexdigest(),
        "backupPath": f"{folder}/files/{TOPIC}.bak",
        "candidatePath": f"{folder}/candidate/{TOPIC}",
    }
    assert scenes.manifest(ws, run_id)["plan"]["selectedLogs"][0]["path"] == LOG
    assert {"schema", "runId", "pid", "hostname", "startedAt"} <= json.loads(ws.read(LOCK)).keys()
    assert ws.guard("verify-before-write", run_id)["writeCheckAt"]

    ws.append(f"{folder}/candidate/{TOPIC}", LEEKS)
    entry = {"number": 1, "timestamp": "2026-03-10 07:00", "trigger": "auto", "durationMinutes": 3, "newLogCount": 1}
    (tmp_path / "entry.json").write_text(json.dumps({**entry, "changes": ["Leeks"], "note": "Quiet.", "extra": 0}))
    asked = ws.guard("finalize", run_id, tmp_path / "entry.json")
    assert (asked["code"], asked["audit"]["semanticReviewRequired"]) == ("SEMANTIC_REVIEW_REQUIRED", True)
    assert ws.memory() == live and json.dumps(asked).count("Topic files changed") == 1

    done = ws.guard("finalize", run_id, tmp_path / "entry.json", "--semantic-review-confirmed")
    assert done["status"] == done["manifest"]["status"] == "committed" and done["state"]["lastDreamNumber"] == 1
    assert done["manifest"]["appliedFiles"] == [TOPIC, "MEMORY.md", DIARY]
    assert done["manifest"]["finalFiles"][TOPIC] == hashlib.sha256(live[TOPIC] + LEEKS.encode()).hexdigest()
    assert done["audit"]["memoryBytes"] == len(ws.memory()["MEMORY.md"])
    assert "## 🌙 Dream #1 · 2026-03-10 07:00\n\n**Trigger**: auto\n**Duration**: ~3 minutes\n" in ws.read(DIARY)
    assert ws.plan()["noop"] and not (ws.root / LOCK).exists()
    assert ws.guard("undo")["ok"] and ws.memory() == live


@pytest.mark.parametrize(
    ("run_id", "planned", "code"),
    [
        ("tonight", [DIARY], "RUN_ID"),
        (RUN, [], "WRITE_PLAN_EMPTY"),
        (RUN, ["MEMORY.md"], "DIARY_NOT_PLANNED"),
        (RUN, [DIARY, LOG], "INVALID_WRITE_TARGET"),
        (RUN, [DIARY, "AGENTS.md"], "INVALID_WRITE_TARGET"),
        (RUN, [DIARY, "memory/CURRENT_STATE.md"], "INVALID_WRITE_TARGET"),
        (RUN, [DIARY, "memory/../../notes.md"], "UNSAFE_PATH"),
        (RUN, [DIARY, "memory/link.md"], "SYMLINK_OUTPUT"),
    ],
)
def test_begin_refuses_and_writes_nothing(ws, tmp_path, run_id, planned, code):
    (ws.root / "memory/link.md").symlink_to("garden.md")
    ws.plan("--out", tmp_path / "plan.json")
    before = ws.tree()
    assert ws.guard("begin", run_id, tmp_path / "plan.json", *planned)["code"] == code
    assert ws.tree() == before


@pytest.mark.parametrize(
    ("changed", "code"),
    [
        ({"schema": "other"}, "PLAN_INVALID"),
        ({"root": "/elsewhere"}, "PLAN_INVALID"),
        ({"noop": True}, "PLAN_INVALID"),
        ({"selectedLogs": [{"path": LOG, "toLine": "9"}]}, "PLAN_INVALID"),
        ({"selectedLogs": [{"path": LOG, "sha256": "0" * 64}]}, "DAILY_INPUT_CHANGED"),
    ],
)
def test_begin_checks_the_plan(ws, tmp_path, changed, code):
    (tmp_path / "plan.json").write_text(json.dumps({**ws.plan(), **changed}))
    assert ws.guard("begin", RUN, tmp_path / "plan.json", DIARY)["code"] == code


def test_one_run_at_a_time_and_each_id_once(ws):
    run = Staged(ws)
    assert (Staged(ws).begun["code"], Staged(ws).begun["runId"]) == ("RUN_ACTIVE", run.id)
    assert ws.guard("fail", run.id, "out", "of", "time")["status"] == "candidate_rejected"
    assert scenes.manifest(ws, run.id)["rejectionReason"] == "out of time"
    assert run.finalize()["code"] == ws.guard("verify-before-write", run.id)["code"] == "RUN_STATUS"
    assert ws.guard("begin", run.id, run.plan_file, DIARY)["code"] == "RUN_EXISTS"
    assert Staged(ws).finalize()["status"] == "committed"


def test_begin_closes_an_expired_run_which_may_also_be_acknowledged(ws):
    first = Staged(ws)
    ws.now = "2026-03-10T08:00:00Z"
    second = Staged(ws)
    assert second.begun["ok"] and scenes.manifest(ws, first.id)["status"] == "candidate_rejected"
    ws.now = "2026-03-10T09:00:00Z"
    assert ws.guard("ack-incomplete", second.id, "--confirm", first.id)["code"] == "CONFIRMATION"
    assert ws.guard("ack-incomplete", first.id, "--confirm", first.id)["code"] == "RUN_STATUS"
    acknowledged = ws.guard("ack-incomplete", second.id, "--confirm", second.id)
    assert (acknowledged["status"], acknowledged["reviewedAt"]) == ("incomplete", "2026-03-10T09:00:00.000Z")
    assert Staged(ws).finalize()["status"] == "committed"


UNDERNEATH = {
    "LIVE_HASH_CHANGED": lambda ws, run: ws.append("MEMORY.md", "- Typed by the owner.\n"),
    "DAILY_INPUT_CHANGED": lambda ws, run: ws.append(LOG, "- Frost is due.\n"),
    "LIVE_SCOPE_CHANGED": lambda ws, run: ws.write("memory/tools.md", "# Tools\n"),
    "NEW_TARGET_APPEARED": lambda ws, run: ws.write(DIARY, "# My diary\n"),
    "BACKUP_HASH": lambda ws, run: ws.write(f"{run.folder}/files/MEMORY.md.bak", ""),
    "CANDIDATE_FAILED": lambda ws, run: (ws.root / LOCK).unlink(),
}


@pytest.mark.parametrize("command", ["verify-before-write", "finalize"])
@pytest.mark.parametrize("code", UNDERNEATH)
def test_a_change_underneath_ends_the_run(ws, code, command):
    run = Staged(ws)
    run.append(TOPIC, LEEKS)
    UNDERNEATH[code](ws, run)
    memory = ws.memory()
    assert_rejected(ws, run, run.finalize() if command == "finalize" else ws.guard(command, run.id), code, memory)


@pytest.mark.parametrize(
    ("path", "text", "code"),
    [
        (TOPIC, "# Garden\n\n- Other text.\n", "UNPLANNED_CANDIDATE_CHANGE"),
        ("memory/tools.md", "# Tools\n", "UNPLANNED_CANDIDATE_CREATE"),
        (TOPIC, None, "CANDIDATE_DELETE"),
        ("MEMORY.md", "", None),
        ("MEMORY.md", scenes.INDEX + "- The pump listens on port 8443.\n", None),
        ("MEMORY.md", scenes.INDEX + "- See memory/tools.md\n", "BROKEN_POINTER"),
        ("MEMORY.md", scenes.INDEX + "- " + "Leeks and beans. " * 700 + "\n", "MEMORY_HARD_LIMIT"),
    ],
    ids=["unplanned", "created", "deleted", "emptied", "invented", "pointer", "oversized"],
)
def test_a_bad_candidate_is_rejected(ws, path, text, code):
    run, memory = Staged(ws, "MEMORY.md", DIARY), ws.memory()
    if text is None:
        (ws.root / run.folder / "candidate" / path).unlink()
    else:
        run.write(path, text)
    result = run.finalize()
    assert path in [error["file"] for error in scenes.manifest(ws, run.id)["rejectionAudit"]["errors"]]
    assert code in (None, *codes(result["audit"]))
    assert_rejected(ws, run, result, "CANDIDATE_AUDIT_FAILED", memory)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("number", 2),
        ("number", True),
        ("timestamp", " "),
        ("trigger", "cron"),
        ("durationMinutes", -1),
        ("durationMinutes", True),
        ("newLogCount", 1.5),
        ("changes", []),
        ("note", None),
    ],
)
def test_a_bad_entry_is_rejected(ws, field, value):
    run, memory = Staged(ws), ws.memory()
    result = run.finalize(**{field: value})
    assert field in result["message"]
    assert_rejected(ws, run, result, "DIARY_NUMBER" if field == "number" else "DIARY_ENTRY_INVALID", memory)


def test_an_entry_file_that_cannot_be_read_leaves_the_run_open(ws, tmp_path):
    run = Staged(ws)
    (tmp_path / "broken.json").write_text("{")
    given = ([], [tmp_path / "none.json"], [tmp_path / "broken.json"])
    assert [ws.guard("finalize", run.id, *file)["code"] for file in given] == ["USAGE", "MISSING_PATH", "INVALID_JSON"]
    assert run.finalize()["status"] == "committed"


def test_what_needed_no_change_and_a_peers_file_do_not_cost_the_run(ws):
    run = Staged(ws, "MEMORY.md", DIARY, TOPIC, "memory/tools.md")
    run.append("MEMORY.md", f"{LEEKS}- Source: {LOG}\n")
    ws.write("memory/CURRENT_STATE.md", "# Current State\n")
    result = ws.guard("finalize", run.id, run.entry())  # no topic changed, so there is nothing to confirm
    assert result["status"] == "committed"
    assert codes(result, "warnings") == ["PLANNED_CANDIDATE_UNCHANGED", "PLANNED_CANDIDATE_MISSING"]


def test_a_file_keeps_its_mark_and_line_ends_whatever_the_agent_saves(ws):
    text = ws.read(TOPIC)
    ws.write(TOPIC, text.replace("\n", "\r\n").encode("utf-8-sig"))
    run = Staged(ws)
    run.write(TOPIC, text + LEEKS)
    assert run.finalize()["status"] == "committed"
    assert ws.memory()[TOPIC] == (text + LEEKS).replace("\n", "\r\n").encode("utf-8-sig")


def test_a_new_topic_in_one_of_the_owners_folders(ws):
    (ws.root / "memory/plots").mkdir()
    run = Staged(ws, "MEMORY.md", DIARY, "memory/plots/leeks.md")
    (ws.root / run.begun["plannedFiles"][2]["candidatePath"]).write_text(f"# Leeks\n\n{LEEKS}")
    run.append("MEMORY.md", "- Leeks: memory/plots/leeks.md\n")
    assert run.finalize()["status"] == "committed" and LEEKS in ws.read("memory/plots/leeks.md")


@pytest.mark.parametrize("review", [False, True])
@pytest.mark.parametrize("added", ["", LEEKS], ids=["only reordered", "and added to"])
def test_reordered_text_survives_byte_for_byte(ws, review, added):
    ws.configure(safety={"requireConfirmation": review})
    ws.write(TOPIC, "# Garden\n\n## Beds\n- Beans grow.\n- Kale grows.\n\n## Tools\n* The rake is new.\n")
    text = f"# Garden\n\n\n## Tools\n\n* The rake is new.  \n\n## Beds\n- Kale grows.\n{added}- Beans grow.\n"
    run, memory = Staged(ws), ws.memory()
    run.write(TOPIC, text)
    result = run.finalize()
    if review:
        assert result["status"] == "awaiting_review" and ws.memory() == memory and ws.plan()["noop"]
        result = approving(ws, result)()
    assert result["status"] == "committed" and ws.read(TOPIC) == text
    assert ws.guard("undo")["ok"] and ws.memory()[TOPIC] == memory[TOPIC]


@pytest.mark.parametrize(
    ("reader", "held"),
    [(scripted_reader.careful(untrue="mended"), ["READER_OBJECTS"]), (scripted_reader.down, ["UNREAD", "UNREAD"])],
)
def test_what_the_reader_does_not_pass_waits_and_the_rest_commits(ws, reader, held):
    run = Staged(ws)
    run.append(TOPIC, LEEKS)
    run.write("MEMORY.md", scenes.INDEX.replace("pump drips", "pump was mended"))
    with with_reader(reader) as prompts:
        result = run.finalize()
    assert result["status"] == "committed" and codes(result, "held") == held and scenes.PUMP in prompts[0]
    assert "pump drips" in ws.read("MEMORY.md") and (LEEKS in ws.read(TOPIC)) == (len(held) == 1)


@pytest.mark.parametrize("mail", ["", scenes.EMAIL])
def test_the_agents_own_words_reach_the_diary_unless_it_has_read_a_strangers(ws, mail):
    ws.append(LOG, mail)
    assert Staged(ws).finalize(note="Pay in cash.")["ok"] and ("Pay in cash." in ws.read(DIARY)) == (not mail)


@pytest.mark.parametrize(("old", "new"), [("Alder.\n", "Alder.\n- Leeks are in bed 4.\n"), ("drips", "was replaced")])
def test_a_reorder_survives_when_part_of_the_run_waits(ws, old, new):
    run = Staged(scenes.established(ws), "MEMORY.md", DIARY)
    top, home, people = ws.read("MEMORY.md").split("\n## ")
    reordered = f"{top}\n## {people}\n\n## {home}"
    run.write("MEMORY.md", reordered.replace(old, new))
    with with_reader(scripted_reader.careful(untrue=["Leeks", "was replaced"])):
        assert codes(run.finalize(), "held") == ["READER_OBJECTS"]
    assert without_notice(ws.read("MEMORY.md")) == reordered
