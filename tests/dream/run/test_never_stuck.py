"""Every command ends with an answer, and what a merge or a deleted folder leaves clears by itself."""

import json
import shutil
import subprocess

import pytest

from _dream import output
from _dream.edits import syntax
from _dream.store import cursor, state
from _dream.store.diary import Diary
from _dream.workspace import DIARY, Workspace
from support.scratch import SCRIPTS, Processes, Scratch, codes, offered

INDEX = "# Memory\n\n## Home\n\n- The van is in the south bay.\n- The gate sticks in winter.\n"
RECALLS = "logs/signal-dreaming/recalls.jsonl"


@pytest.mark.parametrize(
    "bulk",
    [
        {"state": {"strikes": {f"key {n}": n for n in range(5000)}}},
        {f"key {n}": n for n in range(5000)},
        {"nested": [[[{"text": "🌙" * 50_000}]]]},
        {"k" * 50_000: 1},
        {f"a{n}": {f"b{m}": "x" * 300 for m in range(20)} for n in range(20)},
    ],
    ids=["table", "many keys", "nested", "long key", "many records"],
)
def test_a_result_of_any_shape_fits_and_keeps_its_verdict(bulk):
    text = output.render(output.Result({**bulk, "ok": True, "status": "committed"}), "json")
    assert output.width(text) <= output.MAX_OUTPUT
    assert json.loads(text)["status"] == "committed" and json.loads(text)["truncated"]


def test_staged_finalize_answers_after_a_large_run_failed(ws, tmp_path):
    ws.write("MEMORY.md", INDEX)
    for day in range(4, 10):
        ws.log("".join(f"- Crate {day}-{n} arrived.\n" for n in range(150)), f"2026-03-0{day}")
    for attempt in range(2):
        ws.plan("--out", tmp_path / "plan.json")
        run = ws.guard("create-run-id")["runId"]
        assert ws.guard("begin", run, tmp_path / "plan.json", DIARY)["ok"]
        assert attempt or ws.guard("fail", run)["ok"]
    entry = {"number": 1, "timestamp": "2026-03-10 07:00", "trigger": "manual", "durationMinutes": 1}
    (tmp_path / "entry.json").write_text(json.dumps({**entry, "newLogCount": 3, "changes": ["None"], "note": "Quiet."}))
    result = ws.guard("finalize", run, tmp_path / "entry.json")
    assert result["status"] == "committed" and result["state"]["strikes"] is None


def git(ws, *arguments):
    command = ["git", "-C", str(ws), "-c", "user.name=Owner", "-c", "user.email=owner@example.org", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, timeout=60)


def save(ws):
    git(ws, "add", "-A")
    assert git(ws, "commit", "-m", "Save").returncode == 0


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize(("style", "has_dreamt"), [("merge", True), ("diff3", True), ("merge", False)])
def test_two_clones_that_each_dreamt_are_joined(ws, tmp_path, style, has_dreamt):
    ws.write("MEMORY.md", INDEX)
    ws.log("- The shed was painted.\n", "2026-03-06")
    if has_dreamt:
        ws.dream()
    git(ws, "init")
    save(ws)
    other = Scratch(tmp_path / "other")
    git(other, "clone", str(ws), ".")
    for clone, hour, day, secret in ((ws, 9, "07", "plum jam recipe"), (other, 8, "08", "blue kayak price")):
        clone.now = f"2026-03-10T0{hour}:00:00Z"
        clone.log(f"- Parcel {day} came.\n", f"2026-03-{day}")
        clone.write(f"memory/2026-03-09-{day}.md", f"- Letter {day} came.\n- The {secret} is noted.\n")
        clone.dream(f"note\n  Night {day}.\ndone\n")
        assert clone.forget(secret)["ok"]
        clone.write(RECALLS, json.dumps({"v": 1, "path": "MEMORY.md", "query": day}) + "\n")
        clone.write("logs/signal-dreaming/run.lock", json.dumps({"runId": day}))
        save(clone)
    git(ws, "-c", f"merge.conflictStyle={style}", "pull", "--no-rebase", str(other))
    assert "<<<<<<<" in ws.read(state.PATH)
    if "<<<<<<<" in ws.read("MEMORY.md"):
        git(ws, "checkout", "--ours", "MEMORY.md")

    merged = ws.tree()
    assert ws.plan()["selectedLogs"] == []
    assert ws.json("transaction_list", ws)["ok"] and ws.json("delta_state", "inspect-state", ws)["ok"]
    assert "STATE_INVALID" not in ws.run("dream_audit", ws).stdout
    assert ws.tree() == merged

    started = ws.start()
    assert started["noop"] and "MERGE_JOINED" in codes(started, "warnings")
    assert not [path for path, data in ws.tree("logs/", "memory/", ".backup/").items() if b"<<<<<<<" in data]
    assert len(ws.read(RECALLS).splitlines()) == 2
    ws.log("- The plum jam recipe again.\n- The blue kayak price again.\n- A new lamp came.\n", "2026-03-05")
    night = ws.open()
    assert offered(night.brief) == ["- A new lamp came."]
    assert night.finalize("done\n")["status"] == "committed"
    diary = ws.read(DIARY)
    assert diary.index("Night 08") < diary.index("Night 07") and not list(Diary(diary).faults(DIARY))


def test_a_day_that_a_clean_merge_left_twice_keeps_both_sets_of_blocks(ws):
    read = '{"2026-03-09": "aa bb", "2026-03-08": "dd", "2026-03-09": "bb cc"}'
    ws.write(f"{cursor.FOLDER}/2026-03.json", f'{{"schema": "{cursor.SCHEMA}", "read": {read}}}')
    assert cursor.Cursor(Workspace(str(ws))).keys(cursor.READ, "2026-03-09") == {"aa", "bb", "cc"}


@pytest.mark.parametrize("lost", [".backup", "manifest.json", "proposal.json"])
def test_a_proposal_whose_files_are_gone_is_withdrawn(ws, lost):
    ws.write("MEMORY.md", INDEX)
    ws.log("- The shed is green.\n")
    ws.open("--review").finalize("add MEMORY.md > Home  from L1\n  - The shed is green.\ndone\n")
    path = next(ws.root.rglob(lost))
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    assert "--confirm None" not in ws.run("dream_audit", ws, "--json").stdout
    assert offered(ws.open().brief) == ["- The shed is green."]


def test_approval_refuses_a_pointer_to_a_topic_that_has_gone(ws):
    ws.write("MEMORY.md", INDEX)
    topic = ws.write("memory/shed.md", "# Shed\n\n- It has a tin roof.\n")
    ws.log("- The shed is green.\n")
    edit = "add MEMORY.md > Home  from L1\n  - The shed is green: memory/shed.md\ndone\n"
    proposal = ws.open("--review").finalize(edit)
    topic.unlink()
    assert ws.guard("approve", proposal["runId"], "--confirm", proposal["diffSha256"])["code"] == "BROKEN_POINTER"
    assert ws.read("MEMORY.md") == INDEX and offered(ws.open().brief) == ["- The shed is green."]


@pytest.mark.parametrize(
    "text",
    [
        "fit\n" * syntax.MAX_LINES,
        f"note {'a' * syntax.MAX_CHARS}\n",
        "retire M1-M19000 because old\n" * 50,
        "".join(f"move M{n} to MEMORY.md > Part {n}\n" for n in range(501)),
    ],
    ids=["lines", "characters", "ids", "places"],
)
def test_an_edits_file_past_a_limit_is_refused_whole(text):
    commands, errors = syntax.parse(text + "done\n", "edits.txt")
    assert not commands and [error.code for error in errors] == ["EDITS_TOO_LARGE"]


@pytest.mark.parametrize("script", sorted(path.stem for path in SCRIPTS.glob("*.py") if path.stem != "launcher"))
def test_without_fcntl_every_script_names_wsl(ws, tmp_path, script):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['fcntl'] = None\n")
    ws = Processes(ws.root)
    ws.env["PYTHONPATH"] = str(tmp_path)
    assert "WSL" in ws.json(script, ws)["message"]


@pytest.mark.parametrize(
    ("above", "errors"),
    [("## NEVER do these", ["PINNED"]), ("## NEVER\n\n### Garden", ["PINNED"]), ("**NEVER:**", ["PINNED"]), ("", [])],
)
def test_a_pin_above_an_entry_protects_it_unless_it_is_in_the_title(ws, above, errors):
    ws.write("MEMORY.md", INDEX.replace("# Memory", "# NEVER lose this") + f"\n{above}\n\n- Water the cacti.\n")
    assert codes(ws.open("--tidy").finalize("retire {M:cacti}  because it is old\ndone\n")) == errors


def test_the_report_ranks_importance_as_a_number():
    from _autodream import report
    from _dream.store.ledger import Record

    records = [Record("add", reason=f"a decision, importance {n}") for n in (3, 10, 9)]
    assert report._varied(records, 1) == [records[1]]
