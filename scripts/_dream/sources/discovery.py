"""Where the other sources are. This runs on every idle night, so it lists a few folders and opens no file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from glob import escape, glob
from typing import NamedTuple

from _dream.config import Settings
from _dream.workspace import STATE_DIR, Workspace, is_date

MAX_DEPTH = 4
MAX_FOLDERS = 400
LEARNINGS = ".learnings"
PLAN = "task_plan.md"
CHAT = f"{STATE_DIR}/chat"
_BRANCH, _EVENTS = "session-branch.json", "events.jsonl"  # of an export; only the second has every turn
_OURS = ("memory", "logs", ".backup")
_FOREIGN = {"node_modules", "skills", "__pycache__", "venv"}


class SourceFile(NamedTuple):
    kind: str  # log, learning, plan, chat or transcript
    path: str  # relative to the workspace; absolute for a transcript outside it


def find(workspace: Workspace, settings: Settings) -> Iterator[SourceFile]:
    root = workspace.root
    for entry in [] if os.path.islink(f"{root}/{LEARNINGS}") else _entries(f"{root}/{LEARNINGS}"):
        if entry.name.lower().endswith(".md") and entry.name[0] != ".":
            yield SourceFile("learning", f"{LEARNINGS}/{entry.name}")
    yield from (SourceFile("plan", path) for path in plans(workspace))
    if settings.chat:
        yield from (SourceFile("chat", path) for path in chat_days(workspace))
    transcripts = (path for named in settings.transcripts for path in _transcripts(root, named))
    yield from (SourceFile("transcript", path.removeprefix(root + "/")) for path in dict.fromkeys(transcripts))


def plans(workspace: Workspace) -> Iterator[str]:
    for folder, entries in _walk(workspace.root, workspace.root, ".planning"):
        if any(entry.name == PLAN for entry in entries):
            yield f"{folder}/{PLAN}".removeprefix(workspace.root + "/")


def chat_days(workspace: Workspace) -> dict[str, str]:
    """Return the plugin's files of chat, each with its day."""
    names = (entry.name for entry in _entries(f"{workspace.root}/{CHAT}"))
    return {f"{CHAT}/{name}": name[:10] for name in names if is_date(name[:10]) and name[10:] == ".jsonl"}


def _entries(folder: str) -> list[os.DirEntry[str]]:
    """Sorted, so that a search that reaches its bound ends at the same place every night."""
    try:
        with os.scandir(folder) as entries:
            return sorted(entries, key=lambda entry: entry.name)
    except OSError:
        return []


def _walk(root: str, top: str, dot_folder: str = ".openclaw") -> Iterator[tuple[str, list[os.DirEntry[str]]]]:
    """Breadth first, so that one deep tree cannot use up the bound. Of dot-folders it enters only the one named."""
    ours = [f"{root}/{name}" for name in _OURS]
    queue = [(top, 0)]
    for folder, depth in queue:
        entries = _entries(folder)
        yield folder, entries
        for entry in entries if depth < MAX_DEPTH else ():
            is_foreign = entry.name in _FOREIGN or (entry.name[0] == "." and entry.name != dot_folder)
            if entry.is_dir(follow_symlinks=False) and not (is_foreign or entry.path in ours):
                queue.append((entry.path, depth + 1))
        del queue[MAX_FOLDERS:]


def _transcripts(root: str, named: str) -> Iterator[str]:
    """Yield what one item of `sources.transcripts` stands for, as absolute paths."""
    named = os.path.expanduser(named.replace("\0", "\ufffd"))
    paths = [os.path.join(root, named)]
    if escape(named) != named and not os.path.lexists(paths[0]):
        top = os.path.realpath(os.path.join(root, os.path.dirname(re.split(r"[*?[]", named)[0])))
        matches = _matches(root, os.path.join(escape(root), named))
        paths = [path for path in matches if os.path.realpath(path).startswith(os.path.join(top, ""))]  # no links out
    for path in map(os.path.realpath, paths):
        if not (os.path.isdir(path) and os.access(path, os.R_OK | os.X_OK)):
            yield _best_of_export(path)  # if it is missing or locked, reading it says so
            continue
        for _, entries in _walk(root, path):
            files = (entry for entry in entries if entry.is_file(follow_symlinks=False))
            yield from (_best_of_export(file.path) for file in files if _is_transcript(file.name))


def _matches(root: str, pattern: str) -> Iterator[str]:
    """Yield as `glob` does, but `**` keeps to the bounds of `_walk`, and our own folders never match."""
    head, deep, tail = pattern.partition("**")
    patterns = [pattern]
    if deep:
        patterns = [escape(folder) + tail for top in glob(head) for folder, _ in _walk(root, os.path.realpath(top))]
    for path in sorted(path for flat in patterns for path in glob(flat)):
        name = os.path.basename(path)
        is_index = name.endswith(".trajectory.jsonl") or (pattern.endswith("*") and not _is_transcript(name))
        if path.removeprefix(root + "/").split("/")[0] not in _OURS and (os.path.isdir(path) or not is_index):
            yield path


def _best_of_export(path: str) -> str:
    folder = os.path.dirname(path)
    is_export = os.path.exists(f"{folder}/{_BRANCH}") and os.path.exists(f"{folder}/{_EVENTS}")
    return f"{folder}/{_EVENTS}" if is_export else path


def _is_transcript(name: str) -> bool:
    """A reset renames `x.jsonl` to `x.jsonl.reset.<time>`."""
    live = name.partition(".reset.")[0]
    is_other = name[0] == "." or live.endswith(".trajectory.jsonl") or name.endswith((".zst", ".gz", ".lock"))
    return name == _BRANCH or (live.endswith(".jsonl") and not is_other)
