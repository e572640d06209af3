"""What the receipts of all runs add up to: the state, the cursor, the queue's ids and the forgotten hashes.

state.json is only a cache of that sum. It is added up again if it is damaged or missing, or if git has
brought the receipts of another machine.
"""

from __future__ import annotations

from contextlib import suppress

from _dream import clock, files
from _dream.errors import Json
from _dream.workspace import BACKUPS, Workspace

from . import formats, runs
from .cursor import Cursor
from .formats import RECEIPTS, RECORDS, STATE, Marks, Receipt, State
from .journal import Step


class Setbacks:
    """What failed runs leave behind. No receipt holds it: losing it costs a night at most."""

    def __init__(self) -> None:
        self.nights = 0  # that failed in a row
        self.cause = ""  # the code of the last failure
        self.batch_blocks = 0  # how many blocks the next run may take, if there is a limit
        self.strikes: dict[str, int] = {}  # for each block, the failed runs that it was in
        self.last_day = ""

    def count(self, cause: str) -> None:
        """Note a failure. One night may see several, as its batch shrinks."""
        if self.last_day != clock.today():
            self.nights += 1
        self.cause, self.last_day = cause, clock.today()

    def strike(self, offered: dict[str, str]) -> None:
        """Count a failed run against its blocks, given as keys by scope, and halve the next batch."""
        blocks = [f"{scope} {key}" for scope, keys in offered.items() for key in keys.split()]
        self.batch_blocks = (len(blocks) + 1) // 2 or self.batch_blocks
        for block in blocks:
            self.strikes[block] = self.strikes.get(block, 0) + 1


class Books:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._receipts = set(formats.runs_in(workspace, RECEIPTS))
        self._records = set(formats.runs_in(workspace, RECORDS))  # those of this machine
        self._repairs: list[Step] = []
        self.state = State("")
        self.setbacks = Setbacks()
        self.cursor = Cursor(workspace, self._all_receipts)
        self.waiting: dict[str, str] = {}
        self.forgotten: dict[str, str] = {}
        self.unerased: list[str] = []  # forgotten, and not looked for here since another machine has worked
        self.first_run = ""  # what is older among the backups is an earlier release's, and is never pruned
        self.reopened: set[str] = set()  # scopes that have lost marks, of which the stat cache must hear
        self._sequence = 0
        self.is_stale = not self._load()
        if self.is_stale:
            self._rebuild()
        self.is_new = not self.first_run  # no state is on disk yet

    @property
    def run_ids(self) -> list[str]:
        """The runs that have a record here, oldest first. The first holds only marks, perhaps those of years."""
        return sorted(self._records - {self.first_run})

    @property
    def codes_waiting_here(self) -> set[str]:
        """Those of the queue's items whose records are on this machine. The others wait where they were made."""
        return {code for key, code in self.waiting.items() if key.partition("/")[0] in self._records}

    def sources_of_waiting(self) -> dict[str, Marks]:
        """Return, by run, the marks of the blocks behind its waiting changes. The notice keeps this second copy."""
        notice = formats.load(self.workspace, formats.NOTICE, formats.NOTICE_SCHEMA) or {}
        with suppress(*formats.DAMAGE):
            return {run_id: formats.marks_from(marks) for run_id, marks in notice["sources"].items()}
        return {}

    def enter(self, receipt: Receipt) -> Step:
        """Add a new run's receipt to the sum, and return the step that stores it. It keeps only its new marks."""
        receipt.sequence = self._sequence + 1
        receipt.marks = self._add(receipt)
        self._receipts.add(receipt.run_id)
        self._records.add(receipt.run_id)
        return _receipt_step(receipt)

    def steps(self) -> list[Step]:
        """Return the steps that bring the cache up to date."""
        steps = [*self._repairs, *self.cursor.take_steps()]
        self._repairs, self.is_stale, self.is_new = [], False, False
        totals = {
            "receipts": self._receipts_hash(),
            "sequence": self._sequence,
            "firstRunId": self.first_run,
            "cursor": self.cursor.hashes,
            "waiting": self.waiting,
            "forgotten": self.forgotten,
            "unerased": self.unerased,
            "setbacks": vars(self.setbacks),
        }
        data: Json = {"schema": formats.STATE_SCHEMA, **self.state.json(), **totals}
        return [*steps, Step(STATE, files.json_bytes({**data, "checksum": _checksum(data)}))]

    def _load(self) -> bool:
        data = cached(self.workspace)
        if data is None or data["receipts"] != self._receipts_hash():
            return False
        self.state = State.from_json(data)
        vars(self.setbacks).update(data["setbacks"])
        self.cursor.hashes.update(data["cursor"])
        self.waiting, self.forgotten, self.unerased = data["waiting"], data["forgotten"], data["unerased"]
        self.first_run, self._sequence = data["firstRunId"], data["sequence"]
        return True

    def _rebuild(self) -> None:
        workspace = self.workspace
        old = workspace.read(STATE)
        if old and not cached(workspace):
            self._repairs.append(Step(f"{BACKUPS}/state-recovery/{runs.new_id()}/state.json.bak", old))
        for receipt in self._all_receipts():
            self._add(receipt)
            if receipt.run_id in self._records and not _stored(workspace, RECEIPTS, receipt.run_id):
                self._repairs.append(_receipt_step(receipt))
                self._receipts.add(receipt.run_id)
        if self._receipts - self._records:  # another machine may have forgotten a text, or brought one back
            self.unerased = list(self.forgotten)
        # Git leaves the notice here. If a run that it names has no record, that was deleted with all that waited.
        for run_id, marks in self.sources_of_waiting().items():
            if run_id not in self._records:
                self._add(Receipt.from_json({"runId": run_id, "sequence": 0, "unmarks": marks}))

    def _add(self, receipt: Receipt) -> Marks:
        self._sequence = max(self._sequence, receipt.sequence)
        if receipt.state:
            self.first_run = self.first_run or receipt.run_id
            self.state = receipt.state._replace(
                # After a merge, no log that either machine was to read may be too old, and no id is given twice.
                cutoff=min(receipt.state.cutoff, self.state.cutoff or receipt.state.cutoff),
                last_held=max(receipt.state.last_held, self.state.last_held),
                last_question=max(receipt.state.last_question, self.state.last_question),
            )
        for key in receipt.closes:
            self.waiting.pop(key, None)
        self.waiting.update(receipt.opens)
        for fingerprint, day in receipt.forgotten.items():
            self.forgotten[fingerprint] = max(day, self.forgotten.get(fingerprint, ""))
        self.reopened.update(scope for scopes in receipt.unmarks.values() for scope in scopes)
        return self.cursor.enter(receipt)

    def _all_receipts(self) -> list[Receipt]:
        found = []
        for run_id in self._receipts | self._records:
            if receipt := _stored(self.workspace, RECEIPTS, run_id) or _stored(self.workspace, RECORDS, run_id):
                found.append(receipt)
        return sorted(found, key=lambda receipt: (receipt.sequence, receipt.run_id))

    def _receipts_hash(self) -> str | None:
        """Return a hash of the runs' ids. The records count too, so that no other machine's cache passes for ours."""
        return files.sha256(ascii((sorted(self._receipts), sorted(self._records))).encode())


def cached(workspace: Workspace) -> Json | None:
    """Return what state.json holds, if it is exactly what a run wrote."""
    data = formats.load(workspace, STATE, formats.STATE_SCHEMA) or {}
    return data if data.pop("checksum", "") == _checksum(data) else None


def _receipt_step(receipt: Receipt) -> Step:
    return Step(formats.path_of_run(RECEIPTS, receipt.run_id), files.json_bytes(receipt.json(), indent=None))


def _stored(workspace: Workspace, folder: str, run_id: str) -> Receipt | None:
    """Return a run's receipt from its own file, or from the copy in its record; None if that is damaged or missing."""
    schema = formats.RECORD_SCHEMA if folder == RECORDS else formats.RECEIPT_SCHEMA
    data = formats.load(workspace, formats.path_of_run(folder, run_id), schema) or {}
    with suppress(*formats.DAMAGE):
        return Receipt.from_json(data.get("receipt", data))
    return None


def _checksum(data: Json) -> str | None:
    return files.sha256(files.json_bytes(data, indent=None))
