"""A run's folder and manifest, and the lease that reserves the workspace between its commands.

The runs of signal-dreaming V2 and V3 lie among ours. They are listed and acknowledged, never finished.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import timezone
from typing import Literal, NamedTuple

from _dream import clock, files
from _dream.errors import BadFileError, DreamError, Json
from _dream.workspace import BACKUPS, STATE_DIR, Workspace

from .formats import RECEIPTS
from .journal import Step

MANIFEST_SCHEMA = "signal-dreaming.run-manifest.v3"
LOCK, LOCK_SCHEMA = f"{STATE_DIR}/run.lock", "signal-dreaming.run-lock.v3"
V2_LOCK = f"{BACKUPS}/.curation-lock"
LEASE_MINUTES = 30
OPEN = "staged"

_FINISHED = ("committed", "candidate_rejected", "aborted", "rolled_back", "commit_failed_rolled_back")
_NOT_RUNS = ("records", "state-recovery", "ledger", "held")
_BULKY = ("offered", "plan", "scopeSnapshot", "candidateBaseSnapshot")

Route = Literal["short", "staged", "rules", "held", "undo", "forget"]


class Lease(NamedTuple):
    path: str  # LOCK or V2_LOCK
    run_id: str
    taken_at: str
    renewed_at: str  # V2 and V3 never renewed theirs
    is_for_recovery: bool  # V2 locked for a rollback too

    @property
    def is_live(self) -> bool:
        """Tell by time alone: the process that took it exited at once, so its pid says nothing."""
        return clock.hours_since(self.renewed_at or self.taken_at) * 60 < LEASE_MINUTES


class Run:
    """A run's manifest has the keys of signal-dreaming V3. Its states, and every change between them:

    staged -> committed | candidate_rejected | awaiting_review | incomplete
    awaiting_review -> committed | candidate_rejected
    """

    def __init__(self, workspace: Workspace, run_id: str, manifest: Json) -> None:
        self.workspace, self.id, self.manifest = workspace, run_id, manifest
        self.folder = f"{BACKUPS}/{run_id}"
        self.is_v2 = manifest.get("version") == 2
        self.attachments: list[Step] = []  # to be written with its commit

    @classmethod
    def new(cls, workspace: Workspace, run_id: str, route: Route, fields: Json | None = None) -> Run:
        """Return an open run, of which nothing is written yet."""
        manifest: Json = {"schema": MANIFEST_SCHEMA, "runId": run_id, "route": route, "status": OPEN}
        manifest.update(fields or {}, startedAt=clock.stamp(), root=workspace.root, plannedFiles=[])
        return cls(workspace, run_id, manifest)

    @classmethod
    def find(cls, workspace: Workspace, run_id: str) -> Run | None:
        """Return a run, also one of V2, whose ids are freer."""
        if not re.fullmatch(r"[A-Za-z0-9_-][A-Za-z0-9._-]{0,99}", run_id):
            raise DreamError("RUN_ID", f"{run_id[:40]!r} is not a run id.", "Use the id that `start` printed.")
        manifest = workspace.json(f"{BACKUPS}/{run_id}/manifest.json")
        return None if manifest is None else cls(workspace, run_id, manifest)

    @classmethod
    def load(cls, workspace: Workspace, run_id: str) -> Run:
        if run := cls.find(workspace, run_id):
            return run
        raise DreamError("RUN_ID", f"There is no run {run_id} in {BACKUPS}.", "transaction_list.py lists the runs.")

    @property
    def status(self) -> str:
        return str(self.manifest.get("status"))

    @property
    def is_unfinished(self) -> bool:
        return self.status not in _FINISHED and not self.manifest.get("reviewedAt")

    @property
    def holds_lease(self) -> bool:
        return any(lease.run_id == self.id for lease in leases(self.workspace) if lease.path == LOCK)

    def targets(self) -> dict[str, str | None]:
        """Return the files that it planned, each with the hash that it had before."""
        key, hash_key = ("entries", "beforeSha256") if self.is_v2 else ("plannedFiles", "originalSha256")
        listed = self.manifest[key] if isinstance(self.manifest.get(key), list) else []
        return {str(file["path"]): file.get(hash_key) for file in listed if isinstance(file, dict) and "path" in file}

    def copies(self) -> tuple[str, str]:
        """Return the folders in which it keeps the files as they were, and as they were to be."""
        old, new = ("backup", "staging") if self.is_v2 else ("files", "candidate")
        return f"{self.folder}/{old}", f"{self.folder}/{new}"

    def require(self, status: str, route: Route | None = None) -> None:
        if self.status != status or route not in (None, self.manifest.get("route")):
            why = self.manifest.get("rejectionReason") or self.manifest.get("summary") or ""
            message = f"Run {self.id} is {self.status}, on the {self.manifest.get('route', 'V3')} route. {why}".strip()
            advice = "This command does not apply to it. Report that and stop; the next run takes up what is pending."
            raise DreamError("RUN_STATUS", message, advice, runId=self.id, status=self.status)

    def ended(self, status: str, **fields: object) -> Step:
        """Give the run its outcome, and return the step that stores that."""
        self.manifest.pop("offered", None)
        self.manifest.update(fields, status=status)
        return Step(f"{self.folder}/manifest.json", files.json_bytes(self.manifest))

    def rejected(self, reason: str) -> Step:
        status = "aborted" if self.is_v2 else "candidate_rejected"
        return self.ended(status, rejectedAt=clock.stamp(), rejectionReason=reason)

    def attach(self, name: str, data: bytes) -> None:
        self.attachments.append(Step(f"{self.folder}/{name}", data))

    def save(self, fields: Json | None = None) -> None:
        self.manifest.update(fields or {})
        self.write("manifest.json", files.json_bytes(self.manifest))

    def write(self, name: str, data: bytes, durable: bool = True) -> None:
        files.write(self.workspace.writable_path(f"{self.folder}/{name}"), data, private=True, durable=durable)

    def renew_lease(self) -> None:
        lock = {"schema": LOCK_SCHEMA, "runId": self.id, "pid": os.getpid(), "hostname": os.uname().nodename}
        lock.update(startedAt=self.manifest["startedAt"], renewedAt=clock.stamp())
        # If a power cut takes a renewal, the run only ends sooner.
        path = self.workspace.writable_path(LOCK)
        files.write(path, files.json_bytes(lock), private=True, durable=not os.path.exists(path))

    def release(self) -> list[Step]:
        """Return the step that gives up the lease, if this run holds it."""
        return [Step(LOCK, None)] if self.holds_lease else []

    def scratch(self, *also: str) -> list[str]:
        """Return the files that only an open run needs."""
        return [f"{self.folder}/{name}" for name in ("work.json", "reader.json", *also)]

    def outline(self) -> Json:
        """Return the manifest, without what grows with the workspace and would not fit the output."""
        return {key: value for key, value in self.manifest.items() if key not in _BULKY}


def new_id() -> str:
    """Return the time and a random number, which leaves room above it for `next_id`."""
    number = int.from_bytes(os.urandom(3), "big") // 2
    return f"{clock.now().astimezone(timezone.utc):%Y%m%d-%H%M%S}-{number:06x}"


def next_id(workspace: Workspace) -> str:
    """Return an id that sorts after every run of this second, failed and undone ones too."""
    second, _, number = new_id().rpartition("-")
    names = [*folders(workspace), *workspace.names(f"{RECEIPTS}/{second[:4]}")]
    if taken := [int(name[16:22], 16) for name in names if name.startswith(second) and is_id(name[:22])]:
        number = f"{(max(taken) + 1 + int(number, 16) % 4096) % 16**6:06x}"
    return f"{second}-{number}"


def is_id(text: str) -> bool:
    return bool(re.fullmatch(r"[0-9]{8}-[0-9]{6}-[0-9a-f]{6}", text))


def leases(workspace: Workspace) -> list[Lease]:
    """Return the locks that are there: V2's, then ours or V3's. One that is damaged names no run, and has expired."""
    found = []
    for path, file, time_key in ((V2_LOCK, f"{V2_LOCK}/owner.json", "acquiredAt"), (LOCK, LOCK, "startedAt")):
        if workspace.exists(path):
            lock: Json = {}
            with suppress(BadFileError):
                lock = workspace.json(file) or {}
            run_id, taken_at, renewed_at = (str(lock.get(key, "")) for key in ("runId", time_key, "renewedAt"))
            found.append(Lease(path, run_id, taken_at, renewed_at, lock.get("recovery") is True))
    return found


def folders(workspace: Workspace) -> list[str]:
    """Return the names of the runs' folders, oldest first."""
    return [name for name in workspace.names(BACKUPS) if name[0] != "." and name not in _NOT_RUNS]


def readable(workspace: Workspace) -> Iterator[Run]:
    for name in folders(workspace):
        with suppress(DreamError):
            yield Run.load(workspace, name)


def prune(workspace: Workspace, keep: int, first: str, latest: str) -> None:
    """Remove the folders of finished runs from `first` on, but for the newest `keep` that committed."""
    names = [name for name in folders(workspace) if name >= first and is_id(name) and name != latest]
    if len(names) < keep:
        return
    kept = 1  # the latest, wherever a wrong clock has sorted it
    for name in reversed(names):
        with suppress(BadFileError):
            run = Run.find(workspace, name)
            if kept < keep:
                kept += bool(run and run.status == "committed")  # failed nights must not push the backups out
            elif run is None or not run.is_unfinished:
                files.remove_tree(workspace.path(f"{BACKUPS}/{name}"))
