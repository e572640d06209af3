"""Where the other sources are. This runs on every idle night, so it lists a few folders and opens no file."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from _dream.config import Settings
from _dream.workspace import Workspace

MAX_DEPTH = 4
MAX_FOLDERS = 400
LEARNINGS = ".learnings"
PLAN = "task_plan.md"
BUNDLE = "session-branch.json"  # the one transcript among the files of an export

_OURS = ("memory", "logs", ".backup")
_FOREIGN = {"node_modules", "skills", "__pycache__", "venv"}


class SourceFile(NamedTuple):
    kind: str  # learning, plan or transcript
    path: str  # relative to the workspace; absolute for a transcript outside it


def find(workspace: Workspace, settings: Settings) -> Iterator[SourceFile]:
    root = workspace.root
    if not os.path.islink(f"{root}/{LEARNINGS}"):
        for entry in _entries(f"{root}/{LEARNINGS}"):
            if entry.name.lower().endswith(".md") and entry.name[0] != ".":
                yield SourceFile("learning", f"{LEARNINGS}/{entry.name}")
    yield from (SourceFile("plan", path) for path in plans(workspace))
    transcripts = (path for named in settings.transcripts for path in _transcripts(root, named))
    yield from (SourceFile("transcript", path.removeprefix(root + "/")) for path in dict.fromkeys(transcripts))


def plans(workspace: Workspace) -> Iterator[str]:
    root = workspace.root
    for folder, entries in _walk(root, root, lambda name: name[0] != "." or name == ".planning"):
        if any(entry.name == PLAN for entry in entries):
            yield f"{folder}/{PLAN}"[len(root) + 1 :]


def _entries(folder: str) -> list[os.DirEntry[str]]:
    """Sorted, so that a search that reaches its bound ends at the same place every night."""
    try:
        with os.scandir(folder) as entries:
            return sorted(entries, key=lambda entry: entry.name)
    except OSError:
        return []


def _subfolders(root: str, entries: list[os.DirEntry[str]]) -> list[os.DirEntry[str]]:
    folders = (entry for entry in entries if entry.is_dir(follow_symlinks=False))
    return [entry for entry in folders if entry.name not in _OURS or entry.path != f"{root}/{entry.name}"]


def _walk(root: str, top: str, enters: Callable[[str], bool]) -> Iterator[tuple[str, list[os.DirEntry[str]]]]:
    """Breadth first, so that one deep tree cannot use up the bound before its neighbours are seen."""
    queue = [(top, 0)]
    for folder, depth in queue:
        entries = _entries(folder)
        yield folder, entries
        if depth < MAX_DEPTH:
            inner = [entry for entry in _subfolders(root, entries) if entry.name not in _FOREIGN and enters(entry.name)]
            queue += [(entry.path, depth + 1) for entry in inner[: MAX_FOLDERS - len(queue)]]


def _may_hold_transcripts(folder_name: str) -> bool:
    return folder_name[0] != "." or folder_name == ".openclaw"  # where an export lands


def _transcripts(root: str, named: str) -> Iterator[str]:
    """What one item of `sources.transcripts` stands for, as absolute paths."""
    full = os.path.join(root, os.path.expanduser(named.replace("\0", "\ufffd")))
    is_glob = _has_wildcard(named) and not os.path.lexists(full)
    for path in _matches(root, os.path.expanduser(named)) if is_glob else [os.path.realpath(full)]:
        folder, name = os.path.split(path)
        if os.path.isdir(path):
            yield from _in_folder(root, path)
        elif name.endswith(".trajectory.jsonl") or (name != BUNDLE and os.path.exists(f"{folder}/{BUNDLE}")):
            continue
        elif not (is_glob and named.endswith("*")) or _is_transcript(name):  # `*` also matches indexes and locks
            yield path


def _in_folder(root: str, top: str) -> Iterator[str]:
    if not os.access(top, os.R_OK | os.X_OK):
        yield top  # reading it says why
    for folder, entries in _walk(root, top, _may_hold_transcripts):
        names = [entry.name for entry in entries if _is_transcript(entry.name) and entry.is_file(follow_symlinks=False)]
        yield from (f"{folder}/{name}" for name in ([BUNDLE] if BUNDLE in names else names))


def _is_transcript(name: str) -> bool:
    """A reset renames `x.jsonl` to `x.jsonl.reset.<time>`."""
    live = name.partition(".reset.")[0]
    is_other = name[0] == "." or live.endswith(".trajectory.jsonl") or name.endswith((".zst", ".gz", ".lock"))
    return name == BUNDLE or (live.endswith(".jsonl") and not is_other)


def _has_wildcard(text: str) -> bool:
    return "*" in text or "?" in text or "[" in text


def _matches(root: str, pattern: str) -> list[str]:
    """Unlike `glob`, it keeps to the bounds of `_walk`, and no wildcard matches a link."""
    paths = ["/" if pattern.startswith("/") else root]
    for part in filter(None, pattern.replace("\0", "\ufffd").split("/")):
        tops = paths[:MAX_FOLDERS]
        if part == "**":
            paths = [folder for top in tops for folder, _ in _walk(root, top, _may_hold_transcripts)]
        elif _has_wildcard(part):
            listed = [entry for top in tops for entry in _entries(top) if fnmatchcase(entry.name, part)]
            visible = [entry for entry in listed if entry.name[0] != "." or part[0] == "."]
            files = [entry for entry in visible if entry.is_file(follow_symlinks=False)]
            paths = [entry.path for entry in (*_subfolders(root, visible), *files)]
        else:
            paths = [os.path.realpath(f"{top}/{part}") for top in tops if os.path.exists(f"{top}/{part}")]
    return paths
