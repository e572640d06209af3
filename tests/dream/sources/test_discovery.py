import os

import pytest

from _dream.config import Settings
from _dream.sources import discovery
from _dream.workspace import Workspace
from support.scratch import Scratch


def found(ws, kind, *transcripts):
    sources = discovery.find(Workspace(str(ws)), Settings(transcripts=transcripts))
    return [source.path for source in sources if source.kind == kind]


def make(ws, *paths):
    for path in paths:
        ws.write(path, "")


def test_learnings_are_the_markdown_files_of_their_folder(ws):
    make(ws, ".learnings/LEARNINGS.md", ".learnings/ERRORS.md", ".learnings/x.txt", ".learnings/._ERRORS.md")
    assert found(ws, "learning") == [".learnings/ERRORS.md", ".learnings/LEARNINGS.md"]


def test_plans_are_found_nearest_first_and_not_in_foreign_folders(ws):
    wanted = ["task_plan.md", "zoo/task_plan.md", ".planning/roof/task_plan.md", "app/logs/task_plan.md"]
    skipped = ["node_modules/a", "app/node_modules", "skills/a", ".git", "memory", "logs", ".backup", "a/b/c/d/e"]
    make(ws, *wanted, *(f"{folder}/task_plan.md" for folder in skipped))
    assert found(ws, "plan") == wanted


def test_linked_folders_are_not_followed(ws, tmp_path):
    make(Scratch(tmp_path / "outside"), "task_plan.md", "LEARNINGS.md", "a.jsonl")
    make(ws, "chats/b.jsonl")
    for link in ("linked", ".learnings", "chats/linked"):
        (ws.root / link).symlink_to(tmp_path / "outside")
    assert found(ws, "plan") == found(ws, "learning") == []
    assert found(ws, "transcript", "chats", "chats/**/*.jsonl", "chats/*/*.jsonl") == ["chats/b.jsonl"]


def test_the_search_is_bounded_and_never_lists_our_own_folders(ws, monkeypatch):
    for number in range(discovery.MAX_FOLDERS + 50):
        (ws.root / "big" / str(number)).mkdir(parents=True)
    make(ws, "memory/a.md", "logs/a.jsonl", ".backup/a.jsonl", "zoo/task_plan.md")
    listed, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: listed.append(os.path.basename(path)) or scandir(path))
    assert found(ws, "plan") == ["zoo/task_plan.md"]
    assert len(listed) <= discovery.MAX_FOLDERS + 1
    assert found(ws, "transcript", ".", "**/*.jsonl") == []
    assert not {"memory", "logs", ".backup"} & set(listed)
    assert found(ws, "transcript", "*/*.jsonl") == []


@pytest.mark.parametrize("named", ["chats", "chats/", "chats/*", "ch?ts/*.jsonl*", "**/*.jsonl*"])
def test_a_folder_or_a_glob_gives_only_transcripts(ws, named):
    wanted = ["chats/a.jsonl", "chats/b.jsonl.reset.2026-03-01T10-00-00"]
    make(ws, *wanted, "chats/a.trajectory.jsonl", "chats/sessions.json", "chats/c.jsonl.deleted.1.zst")
    assert found(ws, "transcript", named) == wanted


@pytest.mark.parametrize("named", ["out", "out/.openclaw/trajectory-exports/main", "out/.openclaw/*/*/*"])
def test_an_export_is_read_from_the_file_that_has_every_turn(ws, named):
    bundle = "out/.openclaw/trajectory-exports/main"
    make(ws, f"{bundle}/session-branch.json", f"{bundle}/events.jsonl", f"{bundle}/prompts.json")
    assert found(ws, "transcript", named) == [f"{bundle}/events.jsonl"]


def test_named_paths(ws, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    outside = os.path.realpath(Scratch(tmp_path).write("away/a.jsonl", ""))
    make(ws, "chat [old].jsonl")
    named = ("~/away/a.jsonl", outside, "../away/*.jsonl", "chat [old].jsonl", "gone.jsonl", "none/*.jsonl")
    assert found(ws, "transcript", *named) == [outside, "chat [old].jsonl", "gone.jsonl"]
    assert found(ws, "transcript") == []
