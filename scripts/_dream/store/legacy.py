"""What earlier tools left behind: how far they had read, and runs that they did not finish."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from _dream import clock, files
from _dream.config import AUTODREAM_CONFIG
from _dream.errors import BadFileError, Json
from _dream.workspace import BACKUPS, DIARY, Workspace, is_date, log_date

from . import runs, state
from .diary import Diary
from .runs import Lease, Run
from .state import State

V2_LOCK = f"{BACKUPS}/.curation-lock"

_NOTHING_WRITTEN = ("planned", "started", "staged")


Consolidated = Callable[[bytes], bytes]  # of a log's bytes, the part that was consolidated


class Progress(NamedTuple):
    state: State
    logs: dict[str, Consolidated]


def progress(workspace: Workspace) -> Progress:
    """Where to begin in a workspace that has no state of ours. One tool leaves another's marks, so all count."""
    found = Progress(State(clock.today(state.BOOTSTRAP_DAYS - 1)), {})
    for take_over in (_from_v3, _from_watermark, _from_autodream):
        if more := take_over(workspace, found.state):
            found = Progress(more.state, {**found.logs, **more.logs})
    return found


def _from_v3(workspace: Workspace, so_far: State) -> Progress | None:
    old: Json = {}
    with suppress(BadFileError):
        old = workspace.json(state.PATH) or {}
    if old.get("schemaVersion") != 3 or not isinstance(old.get("dailyLogs"), dict):
        return None
    tracked = {path.rpartition("/")[2]: known for path, known in old["dailyLogs"].items() if isinstance(known, dict)}
    cutoff, number = str(old.get("bootstrapCutoff")), old.get("lastDreamNumber")
    carried = so_far._replace(
        cutoff=cutoff if is_date(cutoff) else so_far.cutoff,
        last_run_at=old["lastSuccessfulRun"] if clock.parse(old.get("lastSuccessfulRun")) else "",
        last_dream=number if type(number) is int else 0,
    )
    names = workspace.listing.logs.items()
    return Progress(carried, {path: partial(_hashed_part, tracked[name]) for path, name in names if name in tracked})


def _hashed_part(known: Json, data: bytes) -> bytes:
    before = data[: known["size"]] if isinstance(known.get("size"), int) else data  # it may have grown since
    return next((part for part in (data, before) if files.sha256(part) == known.get("sha256")), b"")


def _from_watermark(workspace: Workspace, so_far: State) -> Progress | None:
    try:
        day, time = Diary(workspace.text(DIARY)).watermark() or ("", "")
    except BadFileError:
        return None
    if not is_date(day):
        return None
    # Earlier tools knew only the usual spelling of a log's name.
    days = {path: name[:10] for path, name in workspace.listing.logs.items() if path.endswith(f"/{name}")}
    # A mark cannot vouch for logs that are later than its own run, or than any log.
    day = min(day, max(days.values(), default=day), time[:10] if is_date(time[:10]) else day)
    return _through(workspace, so_far, day, time, [path for path in days if days[path] <= day])


def _from_autodream(workspace: Workspace, so_far: State) -> Progress | None:
    old = workspace.json(AUTODREAM_CONFIG) or {}
    moment, names = clock.parse(old.get("lastRun")), old.get("filesProcessedAtLastRun")
    if not moment or not isinstance(names, list):
        return None
    day, time = moment.date().isoformat(), clock.stamp(moment)
    listed = [path for path in map("memory/{}".format, names) if path in workspace.listing.logs]
    return _through(workspace, so_far._replace(last_autodream_at=time), day, time, listed)


def _through(workspace: Workspace, so_far: State, day: str, time: str, logs: list[str]) -> Progress:
    """For a tool that kept no hashes. A log of its last day may have grown after its run."""
    covered = [path for path in logs if (log_date(path) or "") < day or _unchanged_since(workspace, path, time)]
    cutoff = min(day, so_far.cutoff) if is_date(day) else so_far.cutoff
    return Progress(so_far._replace(cutoff=cutoff), dict.fromkeys(covered, bytes))


def _unchanged_since(workspace: Workspace, path: str, time: str) -> bool:
    moment = clock.parse(time)
    with suppress(OSError):
        return moment is not None and os.path.getmtime(f"{workspace.root}/{path}") <= moment.timestamp()
    return False


def v2_lease(workspace: Workspace) -> Lease | None:
    if not workspace.exists(V2_LOCK):
        return None
    with suppress(BadFileError):
        owner = workspace.json(f"{V2_LOCK}/owner.json") or {}
        return Lease(str(owner.get("runId", "")), str(owner.get("acquiredAt", "")), "", owner.get("recovery") is True)
    return Lease("", "")


def unfinished(workspace: Workspace) -> Iterator[Run]:
    """Those of V2 and V3; ours name a route."""
    return (run for run in runs.readable(workspace) if "route" not in run.manifest and run.is_unfinished)


def targets(manifest: Json) -> list[Json]:
    """The files that a run of any release planned."""
    listed: object = manifest.get("entries") if manifest.get("version") == 2 else manifest.get("plannedFiles")
    return [file for file in listed if isinstance(file, dict) and "path" in file] if isinstance(listed, list) else []


def copies(manifest: Json) -> tuple[str, str]:
    """Return the folders in which a run keeps the files as they were, and as they were to be."""
    return ("backup", "staging") if manifest.get("version") == 2 else ("files", "candidate")


def has_written_nothing(run: Run) -> bool:
    """Whether an unfinished run of V2 or V3 certainly left live memory as it found it."""
    if run.status in _NOTHING_WRITTEN:
        return True
    key = "beforeSha256" if run.manifest.get("version") == 2 else "originalSha256"
    with suppress(BadFileError):
        planned = targets(run.manifest)
        return all(files.sha256(run.workspace.read(str(file["path"]))) == file.get(key) for file in planned)
    return False
