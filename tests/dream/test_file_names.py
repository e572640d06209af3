"""Logs under other names, copies, links and dates ahead: each is used for what it is, or named and left alone."""

import json
import os

import pytest

from _dream import names
from _dream.edits.overflow import slug
from _dream.markdown import words
from _dream.workspace import Workspace
from support.scratch import TODAY, Scratch, codes, offered

GATE = "- The gate sticks."
INDEX = "# Memory\n\n## Van\n- The van is in bay 2.\n"
CORRECTION = "replace {M:bay 2}  from {L:bay 5}\n  - The van is in bay 5.\ndone\n"
SPELLINGS = [
    *("2026_03_09", "20260309", "2026-3-9", "2026/03/09", "daily-2026-03-09", "2026.03.09", "2026 03 09", "2026-03/09"),
    *("2026/03-09", "old/2026/3/9", "2026年3月9日", "Daily Note 2026-03-09", "log_20260309", "20260309-roof"),
]
COPIES = [
    "garden.sync-conflict-20260309-101500-ABCDEFG.md",
    "dream-log (conflicted copy 2026-03-09).md",
    "garden (Ana's conflicted copy).md",
    "garden (In Konflikt stehende Kopie von Ana 2026-03-09).md",
    "garden (SFConflict ana 2026-03-09-10-15-00).md",
    "garden_conflict-20260309-101500.md",
    "garden_laptop_Mar-09-101500-2026_Conflict.md",
    *("garden.md.conflict1", "garden (Case Conflict).md", "garden_REMOTE_4711.md", "garden-DESKTOP-4F2K9.md"),
    *("garden 2.md", "garden (1).md", "garden copy.md", "garden - Copy (2).md", "Copy of garden.md"),
]
TOPICS = [
    *("report-2026-03-04", "2026.9.6", "20269999", "202603091015", "2026-03", "2026/03/budget", "catalog-2026-03-04"),
    *("phase 2", "garden-2", "ad copy", "merge-conflict-2026-03-04", "team (conflict resolution)", "imports"),
    *("garden", "about 2026-03-01", "node.md/setup", "old/sessions/list"),
]


def named(result):
    return {each["file"]: each["code"] for each in result["warnings"] if "file" in each}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_another_spelling_is_a_log_of_that_day(tmp_path, spelling):
    ws, path = Scratch(tmp_path), f"memory/{spelling}.md"
    ws.write(path, GATE)
    assert names.log_date(path) == "2026-03-09" and Workspace(str(ws)).listing.topics == []
    night = ws.open()
    assert offered(night.brief) == [GATE]
    assert night.finalize(f"add MEMORY.md  from L1\n  {GATE}\ndone\n")["status"] == "committed"
    assert ws.start()["warnings"] == []
    assert ws.forget("gate sticks")["logs"] == [path] and ws.read(path) == GATE


def test_a_log_keeps_its_place_and_identity_in_any_spelling(ws):
    ws.write("memory/2026-03-09-evening.md", "- Last.\n")
    ws.write("memory/2026_03_09.md", "- Second.\n")
    ws.write("memory/daily-2026-03-08.md", "- First.\n")
    ws.write("memory/20250101.md", "- Long ago.\n")
    night = ws.open()
    assert offered(night.brief) == ["- First.", "- Second.", "- Last."]
    night.finalize("done\n")
    (ws.root / "memory/2026_03_09.md").rename(ws.root / "memory/2026-03-09.md")
    idle = ws.start()
    assert (idle["noop"], idle["olderLogs"], idle["warnings"]) == (True, 1, [])


def test_the_listing_tells_logs_topics_and_folders_apart(ws):
    logs = ["2026-03-02-roof.MD", "2026-03-03 a\nb.md", "old/2026-01-01.md", "2026-02-01/2026-02-01.md"]
    topics = sorted(f"memory/{name}.md" for name in TOPICS)
    others = ["2026-03-04.md.bak", "2026-03-05.txt", ".hidden/a.md", "Dreaming/2026-03-06.md", "dream-log.md"]
    for path in (*topics, *(f"memory/{name}" for name in (*logs, *others, "unconfirmed.md"))):
        ws.write(path, GATE)
    os.symlink("old", ws.root / "memory/link")
    assert Workspace(str(ws)).listing == ({f"memory/{name}": name.rpartition("/")[2] for name in logs}, topics, {})
    assert names.is_topic(f"memory/{slug('Daily 2026 03 09 notes')}.md")


@pytest.mark.parametrize("name", COPIES)
def test_a_copy_is_named_and_never_used_or_changed(tmp_path, name):
    ws, path = Scratch(tmp_path), f"memory/{name}"
    ws.write("memory/garden.md", GATE)
    ws.write(path, f"{GATE}\n- Only here.\n")
    ws.log("- The hose burst.\n")
    assert named(ws.json("dream_audit", ws))[path] == "SYNC_COPY"
    night = ws.open()
    assert "Only here" not in night.brief
    assert night.finalize(f"add {path}  from L1\n  - The hose burst.\ndone\n")["status"] == "needs_changes"
    night.finalize("done\n")
    assert ws.forget("gate sticks")["logs"] == [path] and ws.read(path) == f"{GATE}\n- Only here.\n"


@pytest.mark.parametrize("name", ["2026-03-09 2", "2026-03-09.sync-conflict-20260310-1-A", "Copy of 2026-03-09"])
def test_a_copy_of_a_log_loses_no_note_and_repeats_none(ws, name):
    ws.log(GATE)
    copy = ws.write(f"memory/{name}.md", f"{GATE}\n- Only here.\n")
    night = ws.open()
    assert offered(night.brief) == [GATE, "- Only here."]
    assert named(night.finalize("done\n")) == {f"memory/{name}.md": "SYNC_COPY"}
    copy.unlink()
    assert ws.start()["warnings"] == []


def test_what_is_not_read_is_named(ws, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    expected = {
        "MEMORY.sync-conflict-20260309-101500-ABCDEFG.md": "SYNC_COPY",
        "MEMORY 2.md": "SYNC_COPY",
        "memory.md": "MISNAMED_FILE",
        "memory/09-03-2026.md": "MISNAMED_FILE",
    }
    for path in (*expected, "memory-notes.md"):
        ws.write(path, GATE)
    if (ws.root / "MEMORY.md").exists():  # a disk that ignores case
        del expected["memory.md"]
    for name, target in (("daily", "elsewhere"), ("away", "unmounted")):
        os.symlink(tmp_path / target, ws.root / "memory" / name)
        expected[f"memory/{name}"] = "FOLDER_NOT_READ"
    assert named(ws.start()) == expected
    assert ws.json("dream_audit", ws)["health"]["strayFiles"] == sorted(expected)


def test_many_copies_make_few_warnings(ws):
    for number in range(40):
        ws.write(f"memory/{number} (conflicted copy).md", GATE)
    warnings = ws.start()["warnings"]
    assert len(warnings) == 5 and "35 more" in warnings[-1]["message"]


def test_imported_memory_is_left_alone(ws):
    paths = ["memory/imports/codex/2026-03-09.md", "memory/imports/codex/MEMORY.md"]
    for path in paths:
        ws.write(path, GATE)
    assert Workspace(str(ws)).listing == ({}, [], {})
    ws.log("- The hose burst.\n")
    night = ws.open()
    assert codes(night.finalize(f"add {paths[1]}  from L1\n  - The hose burst.\ndone\n")) == ["INVALID_WRITE_TARGET"]
    night.finalize("done\n")
    assert ws.forget("gate sticks")["logs"] == paths and ws.read(paths[1]) == GATE


@pytest.mark.parametrize("exists", [True, False])
def test_a_topic_has_one_home_in_either_unicode_form(ws, exists):
    decomposed, typed = "memory/cafe\u0301.md", "memory/café.md"
    ws.write("MEMORY.md", f"- See {typed}\n")
    if exists:
        ws.write(decomposed, "- Opens early.\n")
    ws.log(f"{GATE}\n- The hose burst.\n")
    ws.dream(f"add {typed}  from L1\n  {GATE}\nadd {decomposed}  from L2\n  - The hose burst.\ndone\n")
    (topic,) = Workspace(str(ws)).listing.topics
    assert ws.read(topic).endswith(f"{GATE}\n- The hose burst.\n") and ws.json("dream_audit", ws)["warnings"] == []


def written_on(ws):
    shards = ws.tree("logs/signal-dreaming/cursor/").values()
    return sorted(day for shard in shards for day in json.loads(shard).get("written", ()))


def test_a_log_named_ahead_waits_for_its_day(ws):
    ws.log(GATE, "2027-03-09")
    ws.log("- The hose burst.\n", "2026-03-05")
    assert "logs dated ahead (1)" in ws.dream()["summary"]
    idle = ws.start()
    assert idle["noop"] and codes(idle, "warnings") == ["LOG_AHEAD", "LOG_GAP"]
    assert GATE not in ws.start("--look")["brief"]
    ws.now = "2027-03-09T07:00:00Z"
    assert offered(ws.open().brief) == [GATE]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("memory/2026-03-11.md", GATE),
        (f"memory/{TODAY}.md", "user: [Tue 2027-03-09 10:00] The gate sticks.\n"),
        (".learnings/LEARNINGS.md", "## [LRN-20270309-001] gate\n**Logged**: 2027-03-09\n\nThe gate sticks.\n"),
    ],
    ids=["a-zone-ahead", "turn", "learning"],
)
def test_no_entry_is_dated_after_today(ws, path, text):
    ws.write(path, text)
    ws.dream(f"add MEMORY.md  from L1\n  {GATE}\ndone\n")
    assert written_on(ws) == [TODAY]


@pytest.mark.parametrize("table", ["written", "gone"])
def test_a_stored_date_in_the_future_blocks_no_correction(ws, table):
    ws.write("MEMORY.md", INDEX)
    gist = words.gist(f"- The van is in bay {2 if table == 'written' else 5}.")
    shard = {"schema": "signal-dreaming.cursor.v1", table: {"2027-03-09": gist}}
    ws.write("logs/signal-dreaming/cursor/2027-03.json", json.dumps(shard))
    ws.log("- Moved the van to bay 5.\n")
    ws.dream(CORRECTION)
    assert "bay 5" in ws.read("MEMORY.md")
