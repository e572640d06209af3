"""Reading our own JSON files, each of which names its format and version; and the formats of state and receipt."""

from __future__ import annotations

from typing import Any, NamedTuple

from _dream import cli
from _dream.errors import BadFileError, DreamError, Json
from _dream.workspace import BACKUPS, STATE_DIR, Workspace, is_date

STATE, STATE_SCHEMA = f"{STATE_DIR}/state.json", "signal-dreaming.state.v5"
RECEIPTS, RECEIPT_SCHEMA = f"{STATE_DIR}/runs", "signal-dreaming.receipt.v1"
RECORDS, RECORD_SCHEMA = f"{BACKUPS}/records", "signal-dreaming.record.v1"
NOTICE, NOTICE_SCHEMA = f"{STATE_DIR}/notice.json", "signal-dreaming.notice.v1"
BOOTSTRAP_DAYS = 7
DAMAGE = (AttributeError, KeyError, IndexError, TypeError, ValueError)  # what decoding raises on a damaged file

Marks = dict[str, dict[str, list[str]]]  # table, then scope, then keys

_STATE_KEYS = {
    "bootstrapCutoff": "cutoff",
    "lastSuccessfulRun": "last_run_at",
    "lastRunId": "last_run_id",
    "lastDreamNumber": "last_dream",
    "lastAutodreamRun": "last_autodream_at",
    "standingLineAdded": "has_standing_line",
    "reviewedIndexSha256": "reviewed_index",
    "indexIrreducible": "index_irreducible",
    "hostTimezone": "host_timezone",
    "lastHeldNumber": "last_held",
    "lastQuestionNumber": "last_question",
}


class State(NamedTuple):
    """The few facts that one night hands to the next."""

    cutoff: str  # older logs wait for --full-history
    last_run_at: str = ""
    last_run_id: str = ""  # the one that a bare `undo` takes back
    last_dream: int = 0
    last_autodream_at: str = ""
    has_standing_line: bool = False  # it was added once; the owner may have removed it since
    reviewed_index: str = ""  # the hash of the index as the last commit left it
    index_irreducible: bool = False
    host_timezone: str = ""  # the host's `userTimezone`, as the last working night saw it
    last_held: int = 0  # the numbers in the newest ids of the queue
    last_question: int = 0

    def json(self) -> Json:
        return {key: getattr(self, name) for key, name in _STATE_KEYS.items()}

    @classmethod
    def from_json(cls, data: Json) -> State:
        """Return the state, or raise one of DAMAGE."""
        values: dict[str, Any] = {name: data[key] for key, name in _STATE_KEYS.items() if data.get(key) is not None}
        for name, value in values.items():
            if type(value) is not type(cls._field_defaults.get(name, "")) or not is_date(values["cutoff"]):
                raise TypeError(name)
        return cls(**values)


class Receipt:
    """The part of a run's record that holds no text of memory, and so may travel through git."""

    def __init__(self, run_id: str, state: State | None = None, marks: Marks | None = None) -> None:
        self.run_id, self.state = run_id, state
        self.sequence = 0  # above that of every receipt that the run knew; unlike a clock, it cannot be wrong
        self.marks = marks or {}  # what it added to the cursor
        self.unmarks: Marks = {}
        self.opens: dict[str, str] = {}  # items of the queue as RUN/ID, each with its code
        self.closes: dict[str, str] = {}
        self.forgotten: dict[str, str] = {}  # fingerprints, each with the day

    def json(self) -> Json:
        parts = {name: getattr(self, name) for name in ("marks", "unmarks", "opens", "closes", "forgotten")}
        parts["state"] = self.state and self.state.json()
        return {"schema": RECEIPT_SCHEMA, "runId": self.run_id, "sequence": self.sequence, **filled(parts)}

    @classmethod
    def from_json(cls, data: Json) -> Receipt:
        """Return the receipt, or raise one of DAMAGE."""
        receipt = cls(str(data["runId"]), State.from_json(data["state"]) if "state" in data else None)
        receipt.sequence = int(data["sequence"])
        receipt.marks, receipt.unmarks = marks_from(data.get("marks", {})), marks_from(data.get("unmarks", {}))
        for name in ("opens", "closes", "forgotten"):
            setattr(receipt, name, {key: str(value) for key, value in data.get(name, {}).items()})
        for fingerprint in receipt.forgotten:
            int(fingerprint.partition(":")[0])
        return receipt


def marks_from(stored: Json) -> Marks:
    """Return stored marks, or raise one of DAMAGE."""
    marks: Marks = {}
    for table, scopes in stored.items():
        marks[table] = {scope: list(map(str, keys)) for scope, keys in scopes.items()}
    return marks


def filled(data: Json) -> Json:
    """Return the object without its empty values, which are not stored."""
    return {key: value for key, value in data.items() if value}


def load(workspace: Workspace, path: str, schema: str) -> Json | None:
    """Return the file's object, or None if it is missing, damaged or of an earlier version."""
    try:
        data = workspace.json(path) or {}
    except BadFileError as error:
        if error.code in ("INVALID_JSON", "ENCODING_AMBIGUOUS"):
            return None
        raise
    refuse_if_later(workspace, path, data, schema)
    return data if data.get("schema") == schema else None


def refuse_if_later(workspace: Workspace, path: str, data: Json, schema: str) -> None:
    """Raise if a later release wrote the file: to pass it over would lose what it holds."""
    name, _, known = schema.rpartition(".v")
    version = str(data.get("schema")).removeprefix(f"{name}.v")
    if version.isdecimal() and int(version) > int(known):
        message = f"{path} is in a format that this release does not know."
        advice = f"Upgrade the skill, or the owner runs: {inspect_command(workspace)}"
        raise DreamError("STATE_SCHEMA_UNSUPPORTED", message, advice)


def inspect_command(workspace: Workspace) -> str:
    return cli.command("delta_state.py", "inspect-state", workspace.root)


def path_of_run(folder: str, run_id: str) -> str:
    return f"{folder}/{run_id[:4]}/{run_id}.json"


def runs_in(workspace: Workspace, folder: str) -> list[str]:
    """Return the ids of the runs that have a file under `folder`, oldest first."""
    found = []
    for year in filter(str.isdecimal, workspace.names(folder)):
        found += [name[:-5] for name in workspace.names(f"{folder}/{year}") if name.endswith(".json")]
    return found
