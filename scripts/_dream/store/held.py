"""Changes that wait for the owner: one file for each run that has some. It goes when the last is settled."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple, TypedDict

from _dream import clock, files
from _dream.errors import BadFileError, Json
from _dream.workspace import BACKUPS, Workspace

from . import runs
from .journal import Step

FOLDER = f"{BACKUPS}/held"
SCHEMA = "signal-dreaming.held.v1"
DAYS = 30


class HeldEntry(TypedDict):
    """An entry of memory, by which it is found again."""

    file: str
    headings: list[str]
    digest: str  # of its words as they stand
    text: str  # as it may be shown


class HeldChange(TypedDict):
    """All that it takes to make the change later, on memory as it is then."""

    id: str
    code: str
    reason: str  # why it waits
    verb: Literal["add", "replace", "retire", "move"]
    file: str  # where its text would stand
    headings: list[str]
    body: str
    why: str  # the writer's reason
    entries: list[HeldEntry]  # those that it changes or, for an `add`, cites
    blocks: list[list[object]]  # the stored source blocks that it cites
    needs: list[str]  # the ids of the changes without which it makes no sense


class HeldRun(NamedTuple):
    run_id: str
    since: str
    digest: str  # of the changes as the owner was first shown them
    changes: list[HeldChange]

    @property
    def has_lapsed(self) -> bool:
        return clock.hours_since(self.since) >= DAYS * 24

    def step(self) -> Step:
        data: Json = {"schema": SCHEMA, "since": self.since, "diffSha256": self.digest, "changes": self.changes}
        return Step(f"{FOLDER}/{self.run_id}.json", files.json_bytes(data) if self.changes else None)


def load(workspace: Workspace) -> Iterator[HeldRun]:
    """Oldest first. A file that cannot be read is passed over, and so is one whose run was undone."""
    for run_id in (name.removesuffix(".json") for name in workspace.names(FOLDER)):
        with suppress(BadFileError, KeyError, TypeError):
            data = workspace.json(f"{FOLDER}/{run_id}.json") if runs.is_id(run_id) else None
            if data and data["schema"] == SCHEMA and all(map(_is_whole, data["changes"])):
                run = runs.Run.find(workspace, run_id)
                if not (run and run.manifest.get("undoneBy")):
                    yield HeldRun(run_id, data["since"], data["diffSha256"], data["changes"])


def _is_whole(change: Json) -> bool:
    return set(HeldChange.__annotations__) <= set(change)
