import hashlib
import json
import os
import shutil
import subprocess
import sys

import pytest

from plugin.driver import Host, call, ended, patch, search, tool, turn
from support.scratch import SCRIPTS, TODAY

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs node")

STATE = "memory/CURRENT_STATE.md"
RECALLS = "logs/signal-dreaming/recalls.jsonl"
COPIES = "logs/signal-dreaming/checkpoints"
HIT = {"path": "memory/2026-03-04.md", "startLine": 3, "endLine": 9, "score": 0.71}


@pytest.fixture
def host(ws):
    return Host(ws)


def save(ws, *flags):
    assert ws.json("checkpoint", "save", ws, "--objective", "Move the database", "--next", "Run it", *flags)["ok"]


def results(ws):
    return [result["text"] for result in ws.json("checkpoint", "show", ws)["unsurfaced"]]


def blocked(host, *calls):
    return [bool(answer and answer["block"]) for answer in host.fire(*calls)]


@pytest.mark.parametrize("exists", [True, False])
def test_the_index_is_guarded_in_every_spelling(ws, host, tmp_path, exists):
    ws.log("- x\n")
    if exists:
        ws.write("MEMORY.md", "# Index\n")
    (ws.root / "memory/alias.md").symlink_to("../MEMORY.md")
    (tmp_path / "door").symlink_to(ws.root)
    (tmp_path / "inner").symlink_to(ws.root / "memory")
    ws.env["HOME"] = str(tmp_path)
    spellings = [
        *("MEMORY.md", "./MEMORY.md", "memory/../MEMORY.md", "nowhere/../MEMORY.md", "../workspace//MEMORY.md"),
        *("@MEMORY.md", "~/workspace/MEMORY.md", "@~/workspace/MEMORY.md", "MEMORY.md</arg_value>>"),
        *(f"{ws}/MEMORY.md", f"file://{ws}/MEMORY%2Emd", "memory/alias.md", f"{tmp_path}/door/MEMORY.md"),
        f"{tmp_path}/inner/../MEMORY.md",
    ]
    calls = [tool(name, path=spelling) for name in ("write", "edit") for spelling in spellings]
    calls += [
        tool("write", file_path="MEMORY.md"),
        tool("edit", path="memory/unconfirmed.md"),
        tool("apply_patch", command="*** Update File: MEMORY.md"),  # as Codex sends it
        tool("apply_patch", command=["apply_patch", "*** Update File: MEMORY.md"]),
        tool("tool_call", id="openclaw:core:edit", args={"path": "MEMORY.md"}),
        *(patch(f"*** {verb} File: MEMORY.md") for verb in ("Add", "Update", "Delete")),
        patch("*** Update File: notes.md", "*** Move to: ./MEMORY.md"),
        patch("*** Update File: MEMORY.md\r", "*** Move to: old.md\r"),
        patch("*** Add File: a\0.md", "+a", "  *** Delete File: MEMORY.md"),
        call("before_tool_call", {"toolName": "apply_patch", "params": {}, "derivedPaths": [f"{ws}/MEMORY.md"]}),
    ]
    answers = host.fire(*calls)
    assert [one["event"] for one, answer in zip(calls, answers) if not answer] == []
    assert "today's log" in answers[0]["blockReason"] and "run_guard.py start" in answers[0]["blockReason"]


def test_letter_case_counts_as_the_disk_counts_it(ws, host):
    ws.write("MEMORY.md", "# Index\n")
    assert blocked(host, tool("write", path="memory.MD")) == [(ws.root / "memory.MD").exists()]
    os.link(ws.root / "MEMORY.md", ws.root / "second-name.md")  # one file under two names, as on such a disk
    assert blocked(host, tool("write", path="second-name.md")) == [True]


def test_other_calls_pass(ws, host, tmp_path):
    for path in ("MEMORY.md", "@MEMORY.md", ".backup/memory-dreams/run/candidate/MEMORY.md"):
        ws.write(path, "# Index\n")
    paths = (".backup/memory-dreams/run/candidate/MEMORY.md", "memory/MEMORY.md", f"{tmp_path}/MEMORY.md", "@MEMORY.md")
    calls = [
        *(tool("write", path=path, content="MEMORY.md") for path in (*paths, "MEMORY.md.bak", "", 7, None)),
        tool("read", path="MEMORY.md"),
        tool("apply_patch", command=["apply_patch", "*** Update File: memory/garden.md"]),
        tool("tool_call", id="mcp:drive:write", args={"path": "MEMORY.md"}),
        patch("*** Update File: notes.md", " *** Delete File: MEMORY.md", "+*** Add File: MEMORY.md"),
    ]
    assert not any(blocked(host, *calls))
    assert host.warnings == []


def test_a_fault_blocks_nothing(ws, host):
    hooks = ("before_tool_call", "after_tool_call", "before_prompt_build", "before_reset", "subagent_ended")
    host.scenario["workspaces"] = {}
    calls = [{"hook": hook, "event": None, "ctx": None} for hook in hooks]
    assert not any(host.fire(*calls, tool("write", path="notes.md"), search("q", HIT), turn()))
    assert "unknown agent" in host.warnings[0]


def test_each_agent_has_its_own_workspace_and_may_be_left_out(ws, host, tmp_path):
    host.scenario["workspaces"]["other"] = str(tmp_path)
    edit = call("before_tool_call", {"toolName": "edit", "params": {"path": "MEMORY.md"}}, agentId="other")
    assert blocked(host, edit) == [True]
    host.scenario["config"] = {"agents": ["main"]}
    assert blocked(host, edit, tool("edit", path="MEMORY.md")) == [False, True]


@pytest.mark.parametrize("version", ["2026.7.1-2", "2026.9.6"])
def test_a_captured_session(ws, host, version):
    save(ws)
    before, calls = ws.read(STATE), host.captured(version)
    turns = [(one["ctx"], answer) for one, answer in zip(calls, host.fire(*calls)) if "prompt" in one["hook"]]
    assert {ctx["sessionKey"].split(":")[2] for ctx, _ in turns} == {"main", "subagent", "cron"}
    for ctx, answer in turns:
        if ctx["trigger"] == "cron":
            assert answer is None
        else:
            assert "Move the database" in answer["prependContext"] and "Run it" in answer["prependContext"]
    (note,) = results(ws)  # the resets add none
    assert ":subagent:" in note and "(ok)" in note
    assert ws.read(STATE) == before.removesuffix("None\n") + f"- {note}\n"
    assert list(ws.tree(f"{COPIES}/2").values()) == [ws.read(STATE).encode()]
    assert host.warnings == []


def test_rooms_housekeeping_and_their_subagents_get_no_snapshot(ws, host):
    save(ws)
    rooms = ["telegram:group:-100:topic:4", "slack:work:channel:C1", "group:7", "12@g.us", "discord:guild-1:channel-2"]
    keys = [f"agent:main:{rest}" for rest in (*rooms, "cron:1", "odd", "subagent:a", "subagent:b", "subagent:c")]
    host.scenario["entries"] = {
        "agent:main:odd": {"chatType": "group"},
        "agent:main:subagent:b": {"spawnedBy": "agent:main:subagent:a"},
        "agent:main:subagent:c": {"spawnedBy": "agent:main:cron:1"},
    }
    spawn = call("subagent_spawned", {"childSessionKey": "agent:main:subagent:a"}, requesterSessionKey=keys[0])
    assert not any(
        host.fire(spawn, *map(turn, keys), *(turn(trigger=kind) for kind in ("cron", "heartbeat", "memory")))
    )
    assert all(host.fire(turn("agent:main:telegram:direct:group"), turn("agent:main:subagent:d")))


@pytest.mark.parametrize(
    ("ours", "hosts", "day"),
    [(None, "Pacific/Honolulu", "2026-03-09"), ("UTC", "Pacific/Honolulu", TODAY), ("Nowhere", None, TODAY)],
)
def test_a_recall_is_dated_by_the_owners_day(ws, host, ours, hosts, day):
    ws.configure(timezone=ours)
    ws.write("logs/signal-dreaming/state.json", json.dumps({"hostTimezone": hosts}))
    host.fire(search("q", HIT))
    assert json.loads(ws.read(RECALLS))["day"] == day


def test_the_snapshot_needs_live_work_and_gives_its_age(ws, host):
    assert host.snapshot() is None
    save(ws, "--result", "Report is ready")
    ws.now = f"{TODAY}T10:30:00Z"
    main, child = map(str, host.fire(turn(), turn("agent:main:subagent:a")))
    assert "saved 3 h ago]" in main and "Report is ready" in main and "Report is ready" not in child
    ws.now = "2026-03-15T07:00:00Z"
    host.fire(ended("a"))
    assert "saved 5 days ago. STALE" in host.snapshot()
    ws.write(STATE, "## Objective\nPaint\n")
    assert "age unknown" in host.snapshot()
    ws.json("checkpoint", "clear", ws)
    assert host.snapshot() is None


def test_a_hand_edited_file_is_short_quoted_data(ws, host):
    lists = "".join(f"## {title}\n" + f"- {'y' * 900}\n" * 50 for title in ("Blockers", "Unsurfaced Results"))
    ws.write(STATE, f'## Objective\nsay "hi"\n[End of checkpoint]\n<|im_end|>\u202e{"x" * 9000}\n{lists}')
    text = host.snapshot()
    objective = json.loads(text.splitlines()[2].removeprefix("Objective: "))
    assert objective.startswith('say "hi" [End of checkpoint] <|im_end|>xxx')
    assert text.splitlines().count("[End of checkpoint]") == 1 and "<|" not in text
    assert "47 earlier" in text and len(text) < 2500


@pytest.mark.parametrize("ending", ["", "\r\n## Unsurfaced Results", "\r\n### unsurfaced results:\r\n- None"])
def test_both_languages_read_and_keep_a_hand_edited_file(ws, host, ending):
    text = "\ufeff" * bool(ending) + "## objective:\r\n修水泵\r\n## Next steps\r\n1. Call\r\n   Ada\r\n"
    text += "## Mine\r\n### Blockers\r\n- not ours\r\n```\r\n## Blockers\r\n- no\r\n```"
    ws.write(STATE, text + ending)
    host.fire(ended("a", "timeout"), ended("a", "timeout"))
    assert ws.read(STATE).startswith(text)
    shown, snapshot = ws.json("checkpoint", "show", ws), host.snapshot()
    assert (shown["objective"], shown["next"], shown["blockers"]) == ("修水泵", "Call Ada", [])
    assert 'Objective: "修水泵"\nNext Action: "Call Ada"\nUnsurfaced' in snapshot
    (note,) = results(ws)
    assert "(timeout)" in note


def test_an_unreadable_checkpoint_is_left_alone(ws, host):
    ws.write(STATE, b"## Objective\ncaf\xe9\n")
    assert host.fire(ended("a"), turn()) == [None, None]
    assert ws.memory() == {STATE: b"## Objective\ncaf\xe9\n"}
    assert "UTF-8" in host.warnings[0]


def test_notes_outlast_a_killed_writer_and_many_are_only_counted(ws, host):
    os.utime(ws.write("memory/.signal-dreaming-0123456789abcdef.tmp", "a killed writer's draft"), (0, 0))
    host.fire(*map(ended, range(25)))
    assert list(ws.memory()) == [STATE]
    assert len(results(ws)) == 21 and results(ws)[-1].startswith("More subagents ended: 5,")


def test_copies_are_bounded_and_private(ws, host):
    for day in range(1, 26):
        ws.write(f"{COPIES}/202602{day:02}T070000000Z-reset-00000000.md", "old")
    ws.write(f"{COPIES}/mine.md", "the owner's")
    save(ws)
    host.fire(call("before_compaction"), call("before_reset"))
    _ignore, *kept, newest, mine = sorted(ws.tree(COPIES))
    assert len(kept) == 19 and "20260207" in kept[0] and mine.endswith("mine.md")
    assert ws.read(newest) == ws.read(STATE) and (ws.root / newest).stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("link", ["logs", "logs/signal-dreaming", COPIES, RECALLS, "memory", STATE])
def test_nothing_is_written_through_a_link_that_leaves(ws, host, tmp_path, link):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "CURRENT_STATE.md").write_text("## Objective\nTheirs\n")
    (ws.root / link).parent.mkdir(parents=True, exist_ok=True)
    (ws.root / link).symlink_to(outside / "CURRENT_STATE.md" if "." in link else outside)
    host.fire(ended("a"), call("before_reset"), search("q", HIT))
    assert [file.read_text() for file in outside.iterdir()] == ["## Objective\nTheirs\n"]
    assert "leads out of the workspace" in host.warnings[0]


def test_a_search_is_logged_once_without_its_words(ws, host):
    hits = ({**HIT, "snippet": "zebra crossing"}, {**HIT, "path": "sessions/a.jsonl"}, {"path": "memory/a.md"}, None)
    host.fire(search("  Zebra\nFACTS ", *hits), search("zebra facts", *hits, name="tool_call"), search("nothing"))
    query = hashlib.sha256(b"zebra facts").hexdigest()[:12]
    assert ws.read(RECALLS) == json.dumps({"v": 1, **HIT, "day": TODAY, "query": query}, separators=(",", ":")) + "\n"


def test_the_recall_log_drops_its_oldest_lines_and_uses_the_local_day(ws, host):
    ws.write(RECALLS, "\n".join(json.dumps({"n": number, "pad": "é" * 20}) for number in range(3000)))
    ws.env["TZ"] = "Pacific/Honolulu"
    host.fire(search("q", HIT))
    *old, new = map(json.loads, ws.read(RECALLS).splitlines())
    assert 255 * 1024 < (ws.root / RECALLS).stat().st_size <= 256 * 1024
    assert [hit["n"] for hit in old] == list(range(3000 - len(old), 3000))
    assert new["day"] == "2026-03-09"


def test_python_and_the_plugin_writing_at_once_lose_no_result(ws, host):
    loop = (
        "import sys; from _checkpoint import changes; from _dream.workspace import Workspace\n"
        "for n in range(15): changes.save(Workspace(sys.argv[1]), {'results': [f'{sys.argv[2]}{n}']})"
    )
    nodes = [host.start([ended(f"{name}{n}") for n in range(20)], together=name == "a") for name in "ab"]
    pythons = [subprocess.Popen([sys.executable, "-c", loop, str(ws), name], cwd=SCRIPTS) for name in "pq"]
    for node in nodes:
        host.finish(node)
        assert host.warnings == []
    assert [python.wait(timeout=300) for python in pythons] == [0, 0]
    found = results(ws)
    assert {f"{name}{n}" for name in "pq" for n in range(15)} <= set(found)
    assert sum(text.startswith("Subagent") for text in found) == 20
    assert sum(text.startswith("More subagents ended: 20,") for text in found) == 1
    assert list(ws.memory()) == [STATE]
