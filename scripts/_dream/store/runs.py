"""A run's folder and manifest, and the lease that reserves the workspace between its commands."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import timezone
from typing import Final, Literal, NamedTuple

from _dream import clock, files
from _dream.errors import BadFileError, DreamError, Json
from _dream.workspace import BACKUPS, STATE_DIR, Workspace

from .journal import Step
from .state import RECEIPTS

MANIFEST_SCHEMA = "signal-dreaming.run-manifest.v3"
LOCK = f"{STATE_DIR}/run.lock"
LOCK_SCHEMA = "signal-dreaming.run-lock.v3"
LEASE_MINUTES = 30
OPEN: Final = "staged"
FINISHED = ("committed", "candidate_rejected", "aborted", "rolled_back", "commit_failed_rolled_back")
NOT_RUNS = ("records", "state-recovery", "ledger", "held")

_ID = r"[0-9]{8}-[0-9]{6}-[0-9a-f]{6}"
_SCRATCH = ("work.json", "reader.json")
_BULKY = ("offered", "plan", "scopeSnapshot", "candidateBaseSnapshot")

Route = Literal["short", "staged", "rules", "held", "undo", "forget"]


class Lease(NamedTuple):
    run_id: str
    taken_at: str
    renewed_at: str = ""  # earlier releases never renewed theirs
    is_for_recovery: bool = False  # V2 locked for a rollback too

    @property
    def is_live(self) -> bool:
        """By time alone: the process that took it exited at once, so its pid says nothing."""
        return clock.hours_since(self.renewed_at or self.taken_at) * 60 < LEASE_MINUTES


class Run:
    """A run's manifest has the keys of signal-dreaming V3. Its states, and every change between them:

    staged -> committed | candidate_rejected | awaiting_review | incomplete
    awaiting_review -> committed | candidate_rejected
    """

    def __init__(self, workspace: Workspace, run_id: str, manifest: Json) -> None:
        self.workspace, self.id, self.manifest = workspace, run_id, manifest
        self.folder = f"{BACKUPS}/{run_id}"
        self.attachments: list[Step] = []

    @classmethod
    def new(cls, workspace: Workspace, run_id: str, route: Route, fields: Json | None = None) -> Run:
        """Nothing is written yet."""
        manifest: Json = {"schema": MANIFEST_SCHEMA, "runId": run_id, "route": route, "status": OPEN}
        manifest.update({"startedAt": clock.stamp(), "root": workspace.root, "plannedFiles": []})
        manifest.update(fields or {})
        return cls(workspace, run_id, manifest)

    @classmethod
    def find(cls, workspace: Workspace, run_id: str) -> Run | None:
        """Also a run of an earlier release, whose ids are freer."""
        if not re.fullmatch(r"[A-Za-z0-9_-][A-Za-z0-9._-]{0,99}", run_id):
            raise DreamError("RUN_ID", f"{run_id[:40]!r} is not a run id.", "Use the id that `start` printed.")
        manifest = workspace.json(f"{BACKUPS}/{run_id}/manifest.json")
        return None if manifest is None else cls(workspace, run_id, manifest)

    @classmethod
    def load(cls, workspace: Workspace, run_id: str) -> Run:
        run = cls.find(workspace, run_id)
        if run is None:
            raise DreamError("RUN_ID", f"There is no run {run_id} in {BACKUPS}.", "transaction_list.py lists the runs.")
        return run

    @property
    def status(self) -> str:
        return str(self.manifest.get("status"))

    @property
    def is_unfinished(self) -> bool:
        return self.status not in FINISHED and not self.manifest.get("reviewedAt")

    def require(self, status: str, route: Route | None = None) -> None:
        if self.status != status or route not in (None, self.manifest.get("route")):
            why = self.manifest.get("rejectionReason") or self.manifest.get("summary") or ""
            message = f"Run {self.id} is {self.status}, on the {self.manifest.get('route', 'V3')} route. {why}".strip()
            advice = "This command does not apply to it. Report that and stop; the next run takes up what is pending."
            raise DreamError("RUN_STATUS", message, advice, runId=self.id, status=self.status)

    def ended(self, status: str, **fields: object) -> Step:
        """Return the step that gives the run its outcome."""
        self.manifest.pop("offered", None)
        return self.step({"status": status, **fields})

    def rejected(self, reason: str) -> Step:
        status = "aborted" if self.manifest.get("version") == 2 else "candidate_rejected"
        return self.ended(status, rejectedAt=clock.stamp(), rejectionReason=reason)

    def save_incomplete(self) -> None:
        for intended in ("committedAt", "appliedFiles", "stateSha256"):
            self.manifest.pop(intended, None)
        reason = "Files were edited mid-commit."
        self.save({"status": "incomplete", "incompleteAt": clock.stamp(), "incompleteReason": reason})

    def save_acknowledged(self) -> None:
        self.write("manifest.json", self.ended("incomplete", reviewedAt=clock.stamp()).data or b"")

    def step(self, fields: Json) -> Step:
        """Update the manifest, for the journal to write."""
        self.manifest.update(fields)
        return Step(f"{self.folder}/manifest.json", files.json_bytes(dict(self.manifest)))

    def attach(self, name: str, data: bytes) -> None:
        """A file for the run's folder, to be written with its commit."""
        self.attachments.append(Step(f"{self.folder}/{name}", data))

    def save(self, fields: Json | None = None) -> None:
        self.write("manifest.json", self.step(fields or {}).data or b"")

    def write(self, name: str, data: bytes, durable: bool = True) -> None:
        files.write(self.workspace.writable_path(f"{self.folder}/{name}"), data, private=True, durable=durable)

    def renew_lease(self) -> None:
        lock = {"schema": LOCK_SCHEMA, "runId": self.id, "pid": os.getpid(), "hostname": os.uname().nodename}
        lock.update(startedAt=self.manifest["startedAt"], renewedAt=clock.stamp())
        # If a power cut takes a renewal, the run only ends sooner.
        path = self.workspace.writable_path(LOCK)
        files.write(path, files.json_bytes(lock), private=True, durable=not os.path.exists(path))

    @property
    def holds_lease(self) -> bool:
        held = lease(self.workspace)
        return held is not None and held.run_id == self.id

    def release(self) -> list[Step]:
        """Return the step that gives up the lease, if this run holds it."""
        return [Step(LOCK, None)] if self.holds_lease else []

    def scratch(self, *also: str) -> list[str]:
        """What only an open run needs."""
        return [f"{self.folder}/{name}" for name in (*_SCRATCH, *also)]

    def outline(self) -> Json:
        """The manifest, less what grows with the workspace and would not fit the output."""
        return {key: value for key, value in self.manifest.items() if key not in _BULKY}


def new_id(previous: str | None = None) -> str:
    """Ids sort by time, also within one second."""
    second = clock.now().astimezone(timezone.utc).strftime("%Y%m%d-%H%M%S")
    suffix = int.from_bytes(os.urandom(3), "big") // 2
    if previous and is_id(previous) and previous.startswith(second):
        suffix = (int(previous[-6:], 16) + 1 + suffix % 4096) % 16**6
    return f"{second}-{suffix:06x}"


def next_id(workspace: Workspace) -> str:
    """One that sorts after every run of this second, failed and undone ones too."""
    second = new_id()[:15]
    names = (*folders(workspace), *(name[:-5] for name in workspace.names(f"{RECEIPTS}/{second[:4]}")))
    return new_id(max((name for name in names if name[:15] == second and is_id(name)), default=None))


def is_id(text: str) -> bool:
    return bool(re.fullmatch(_ID, text))


def lease(workspace: Workspace) -> Lease | None:
    """A lock that cannot be read names no run, and has expired."""
    try:
        lock = workspace.json(LOCK)
    except BadFileError:
        return Lease("", "")
    if lock is None:
        return None
    return Lease(str(lock.get("runId", "")), str(lock.get("startedAt", "")), str(lock.get("renewedAt", "")))


def folders(workspace: Workspace) -> list[str]:
    """Oldest first."""
    return [name for name in workspace.names(BACKUPS) if name[0] != "." and name not in NOT_RUNS]


def readable(workspace: Workspace) -> Iterator[Run]:
    for name in folders(workspace):
        with suppress(DreamError):
            if run := Run.find(workspace, name):
                yield run


def prune(workspace: Workspace, keep: int, first: str, latest: str) -> None:
    """Remove the folders of finished runs from `first` on, but for the newest `keep` that committed."""
    names = [name for name in folders(workspace) if name >= first and is_id(name) and name != latest]
    if len(names) < keep:
        return
    kept = 1  # the latest, wherever a wrong clock has sorted it
    for name in reversed(names):
        try:
            run = Run.find(workspace, name)
        except BadFileError:
            continue
        if kept < keep:
            kept += bool(run and run.status == "committed")  # failed nights must not push the backups out
        elif run is None or not run.is_unfinished:
            files.remove_tree(workspace.path(f"{BACKUPS}/{name}"))
