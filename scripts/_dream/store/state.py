"""The few facts that one night hands to the next, and the receipt in which a run leaves them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from _dream.errors import Json
from _dream.workspace import STATE_DIR, is_date

PATH = f"{STATE_DIR}/state.json"
SCHEMA = "signal-dreaming.state.v5"
RECEIPTS = f"{STATE_DIR}/runs"
RECEIPT_SCHEMA = "signal-dreaming.receipt.v1"
BOOTSTRAP_DAYS = 7

Marks = dict[str, dict[str, list[str]]]  # table, then scope, then keys


class State(NamedTuple):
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
        return {key: getattr(self, name) for key, name in _KEYS.items()}

    @classmethod
    def from_json(cls, data: Json) -> State:
        """Raises TypeError if a value is not what it should be."""
        if not is_date(data["bootstrapCutoff"]):
            raise TypeError("bootstrapCutoff")
        values: dict[str, Any] = {name: data[key] for key, name in _KEYS.items() if data.get(key) is not None}
        for name, value in values.items():
            if type(value) is not type(cls._field_defaults.get(name, "")):
                raise TypeError(name)
        return cls(**values)


_KEYS = {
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


@dataclass
class Receipt:
    """The part of a run's record that holds no text of memory, and so may travel through git."""

    run_id: str
    sequence: int = 0  # above that of every receipt that the run knew; unlike a clock, it cannot be wrong
    state: State | None = None
    marks: Marks = field(default_factory=dict)  # what it added to the cursor
    unmarks: Marks = field(default_factory=dict)
    opens: dict[str, str] = field(default_factory=dict)  # items of the queue as RUN/ID, each with its code
    closes: dict[str, str] = field(default_factory=dict)
    forgotten: dict[str, str] = field(default_factory=dict)  # fingerprints, each with the day

    def json(self) -> Json:
        data = {"schema": RECEIPT_SCHEMA, "runId": self.run_id, "sequence": self.sequence}
        parts = {name: getattr(self, name) for name in ("marks", "unmarks", "opens", "closes", "forgotten")}
        parts["state"] = self.state and self.state.json()
        return {**data, **{name: part for name, part in parts.items() if part}}

    @classmethod
    def from_json(cls, data: Json) -> Receipt:
        """Raises one of DAMAGE if the data is no receipt."""
        state = State.from_json(data["state"]) if "state" in data else None
        marks = [_marks(data.get(name, {})) for name in ("marks", "unmarks")]
        opens, closes, forgotten = (texts(data.get(name, {})) for name in ("opens", "closes", "forgotten"))
        for fingerprint in forgotten:
            int(fingerprint.partition(":")[0])
        return cls(str(data["runId"]), int(data["sequence"]), state, marks[0], marks[1], opens, closes, forgotten)


DAMAGE = (AttributeError, KeyError, IndexError, TypeError, ValueError)  # what decoding raises on a damaged file


def texts(table: Json) -> dict[str, str]:
    return {key: str(value) for key, value in table.items()}


def _marks(stored: Json) -> Marks:
    return {table: {scope: list(map(str, keys)) for scope, keys in scopes.items()} for table, scopes in stored.items()}
