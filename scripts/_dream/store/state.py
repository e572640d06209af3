"""state.json: the few facts that one night hands to the next."""

from __future__ import annotations

from typing import Any, NamedTuple

from _dream import files
from _dream.errors import Json
from _dream.workspace import BACKUPS, STATE_DIR, Workspace, is_date

from . import formats, runs
from .journal import Step

PATH = f"{STATE_DIR}/state.json"
SCHEMA = "signal-dreaming.state.v4"
BOOTSTRAP_DAYS = 7
# Beside the ledger, so that it outlives a reset of the state.
FORGOTTEN_PATH = f"{BACKUPS}/ledger/forgotten.json"
FORGOTTEN_SCHEMA = "signal-dreaming.forgotten.v1"


class State(NamedTuple):
    cutoff: str  # older logs wait for --full-history
    last_run_at: str | None = None
    last_run_id: str | None = None
    last_dream: int = 0
    last_autodream_at: str | None = None
    has_standing_line: bool = False  # it was added once; the owner may have removed it since
    reviewed_index: str | None = None  # the hash of the index as the last commit left it
    index_irreducible: bool = False
    batch_blocks: int | None = None  # after a failed run: how many blocks the next may take
    strikes: dict[str, int] | None = None  # for each block, the failed runs that it was in
    proposal: str | None = None  # the run that waits for the owner
    proposed_at: str | None = None
    host_timezone: str | None = None  # the host's `userTimezone`, as the last working night saw it
    first_cut_until: str | None = None  # logs up to this day may have been read as release 1.0.0 cut them

    def json(self) -> Json:
        data = {"schema": SCHEMA, **{key: getattr(self, field) for key, (field, _) in _STORED.items()}}
        return {key: value for key, value in data.items() if value or key != "hostTimezone"}

    def outline(self) -> Json:
        """For output: less the strikes, which grow with the logs."""
        return self._replace(strikes=None).json()

    def step(self) -> Step:
        return Step(PATH, files.json_bytes(self.json()))


# Each key of the file, with its field and its type.
_STORED: dict[str, tuple[str, type]] = {
    "bootstrapCutoff": ("cutoff", str),
    "lastSuccessfulRun": ("last_run_at", str),
    "lastRunId": ("last_run_id", str),
    "lastDreamNumber": ("last_dream", int),
    "lastAutodreamRun": ("last_autodream_at", str),
    "standingLineAdded": ("has_standing_line", bool),
    "reviewedIndexSha256": ("reviewed_index", str),
    "indexIrreducible": ("index_irreducible", bool),
    "batchBlocks": ("batch_blocks", int),
    "strikes": ("strikes", dict),
    "proposalRunId": ("proposal", str),
    "proposedAt": ("proposed_at", str),
    "hostTimezone": ("host_timezone", str),
    "firstCutUntil": ("first_cut_until", str),
}


def load(workspace: Workspace) -> State | None:
    """None if there is no state of ours: no file, or one that signal-dreaming V2 or V3 left."""
    data = formats.read(workspace, PATH, _of_both)
    if data is None or data.get("version") == 2:
        return None
    if data.get("schemaVersion") == 3:
        if not isinstance(data.get("dailyLogs"), dict):
            raise formats.corrupt(workspace, f"{PATH}: dailyLogs is not an object.")
        return None
    if "schemaVersion" in data:
        raise formats.unsupported(workspace, PATH)
    return from_json(workspace, data)


def _of_both(key: str, ours: Any, theirs: Any) -> Any:
    """After a merge. No log that either machine was to read may become too old."""
    return min(ours, theirs) if key == "bootstrapCutoff" else formats.later(key, ours, theirs)


def from_json(workspace: Workspace, data: Json) -> State:
    formats.checked(workspace, PATH, data, SCHEMA, {key: kind for key, (_, kind) in _STORED.items()})
    counts = (data.get("strikes") or {}).values()
    if not is_date(data.get("bootstrapCutoff") or "") or not all(isinstance(count, int) for count in counts):
        raise formats.corrupt(workspace, f"{PATH}: bootstrapCutoff or strikes is damaged.")
    if data.get("proposalRunId") and not runs.is_id(data["proposalRunId"]):
        raise formats.corrupt(workspace, f"{PATH}: proposalRunId is not a run id.")
    return State(**{field: data[key] for key, (field, _) in _STORED.items() if data.get(key) is not None})


def load_forgotten(workspace: Workspace) -> dict[str, str]:
    """The fingerprint of each forgotten text, with the day."""
    texts = (formats.load(workspace, FORGOTTEN_PATH, FORGOTTEN_SCHEMA, {"texts": dict}) or {}).get("texts") or {}
    if not all(key.partition(":")[0].isdecimal() and isinstance(day, str) for key, day in texts.items()):
        raise formats.corrupt(workspace, f"{FORGOTTEN_PATH}: texts is damaged.")
    return texts


def forgotten_step(texts: dict[str, str]) -> Step:
    return Step(FORGOTTEN_PATH, files.json_bytes({"schema": FORGOTTEN_SCHEMA, "texts": texts}))
