"""Many files changed as one. The journal alone writes live memory, and it knows no Markdown.

The intent, with every byte to be written, goes to disk first. Before that nothing has happened. After it
the commit can only finish: `play` is safe to repeat, and serves commit, undo and recovery alike.
"""

from __future__ import annotations

import base64
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from _dream import files
from _dream.errors import BadFileError, DreamError
from _dream.names import INDEX, is_topic
from _dream.workspace import BACKUPS, DIARY, STATE_DIR, UNCONFIRMED, Workspace

from . import formats

PATH = f"{STATE_DIR}/journal.json"
SCHEMA = "signal-dreaming.journal.v1"


class Step(NamedTuple):
    path: str
    data: bytes | None  # None removes the file
    old: str | None = None  # for live memory: the hash that it must have, or None if it must not be there

    @property
    def is_live(self) -> bool:
        """Whether it is memory, which people edit, and so is checked before it is replaced."""
        return not self.path.startswith((f"{STATE_DIR}/", f"{BACKUPS}/"))


class Intent(NamedTuple):
    run_id: str
    steps: Sequence[Step]
    scratch: Sequence[str] = ()  # files and folders among the backups that are of no use afterwards

    def data(self, path: str) -> bytes | None:
        return next((step.data for step in self.steps if step.path == path), None)


def commit(workspace: Workspace, run_id: str, steps: Sequence[Step], scratch: Sequence[str] = ()) -> None:
    """Write all the steps. Raises LIVE_HASH_CHANGED, having written nothing, if memory is not as they expect."""
    frozen = []
    for step in steps:
        _target(workspace, step)
        if step.is_live and _current(workspace, step) != step.old:
            message = f"{step.path} changed a moment ago. Nothing was written."
            raise DreamError("LIVE_HASH_CHANGED", message, "Run the same command again.", file=step.path)
        encoded = None if step.data is None else base64.b64encode(step.data).decode()
        frozen.append({"path": step.path, "old": step.old, "new": files.sha256(step.data), "data": encoded})
    record = files.json_bytes({"schema": SCHEMA, "runId": run_id, "steps": frozen, "scratch": scratch}, indent=None)
    files.write(workspace.writable_path(PATH), record, private=True)
    play(workspace, Intent(run_id, steps, scratch))


def play(workspace: Workspace, intent: Intent) -> None:
    """Bring every file to its new state, in order, unless one has been edited in the meantime."""
    going = [step.path for step in intent.steps if step.is_live and step.data is None]
    is_private = any(files.is_private(workspace.path(path)) for path in going)
    for step in intent.steps:
        if edited(workspace, [step]):
            message = f"Run {intent.run_id} was cut off while committing, and {step.path} has been edited since."
            advice = "Run `start`; it says what to do."
            raise DreamError("INCOMPLETE_RUN", message, advice, runId=intent.run_id, status="incomplete")
        apply(workspace, step, is_private)
    for path in intent.scratch:
        with suppress(OSError, BadFileError):  # the commit stands, whatever becomes of the tidying
            files.remove_tree(workspace.path(path))
    try:
        files.remove(workspace.path(PATH))
    except OSError:
        # Once it is gone the commit is whole. To report a failure would have the command, perhaps an undo, repeated.
        if workspace.exists(PATH):
            raise


def apply(workspace: Workspace, step: Step, is_private: bool = False) -> None:
    """Write or remove one file. A new topic is private if the index is, or `is_private`: its text comes from there."""
    path = _target(workspace, step)
    if step.data is None:
        files.remove(path)
    else:
        files.write(path, step.data, private=is_private or not step.is_live or files.is_private(workspace.path(INDEX)))


def pending(workspace: Workspace) -> Intent | None:
    """Return the commit that was begun and not finished."""
    if not workspace.exists(PATH):
        return None
    try:
        # Not `workspace.json`: with every file of a commit in it, this one may pass the limit for a user's file.
        with open(workspace.writable_path(PATH), "rb") as file:
            record = json.load(file)
        formats.refuse_if_later(workspace, PATH, record, SCHEMA)
        steps = [Step(str(step["path"]), _decoded(step["data"]), step["old"]) for step in record["steps"]]
        is_whole = [files.sha256(step.data) for step in steps] == [step["new"] for step in record["steps"]]
        if is_whole and all(path.startswith(f"{BACKUPS}/{record['runId']}/") for path in record["scratch"]):
            return Intent(str(record["runId"]), steps, record["scratch"])
    except FileNotFoundError:
        return None  # a reader holds no lock, and the commit has just ended
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        pass
    raise DreamError("STATE_INVALID", f"{PATH} is damaged.", f"The owner runs: {formats.inspect_command(workspace)}")


def abandon(workspace: Workspace, intent: Intent) -> None:
    """Drop the intent, and leave every file as it is now."""
    for step in intent.steps:
        with suppress(BadFileError):
            files.remove_tree(files.temporary_name(workspace.path(step.path)))
    files.remove(workspace.path(PATH))


def edited(workspace: Workspace, steps: Sequence[Step]) -> list[str]:
    """Return the live files that match neither their old nor their new hash."""
    live = (step for step in steps if step.is_live)
    return [step.path for step in live if _current(workspace, step) not in (step.old, files.sha256(step.data))]


def _current(workspace: Workspace, step: Step) -> str | None:
    try:
        return files.sha256(workspace.read(step.path))
    except BadFileError as error:
        if error.code in ("PATH_TYPE", "SYMLINK_ESCAPE", "LOG_TOO_LARGE"):
            return error.code  # something else has taken its place, which is an edit like any other
        raise


def _target(workspace: Workspace, step: Step) -> str:
    """Return the path to write. This guards the daily logs, whatever a caller or a stored intent asks for."""
    if step.is_live and not (step.path in (INDEX, DIARY, UNCONFIRMED) or is_topic(step.path)):
        raise DreamError("INVALID_WRITE_TARGET", f"{step.path} is not curated memory.", "Nothing was written.")
    path = workspace.writable_path(step.path)
    folder = os.path.dirname(path)
    if os.path.isdir(folder) and not os.access(folder, os.W_OK):
        raise DreamError("EACCES", f"The folder of {step.path} is not writable.", "Give it write permission.")
    return path


def _decoded(text: str | None) -> bytes | None:
    return None if text is None else base64.b64decode(text)
