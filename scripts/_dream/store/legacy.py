"""What earlier releases and peers left behind: how far they had read, and runs that they did not finish."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from .. import clock
from ..config import AUTODREAM_CONFIG
from ..errors import BadFileError, DreamError, Json
from ..workspace import BACKUPS, DIARY, Workspace, is_date, log_date
from . import files, runs, state
from .journal import Step
from .runs import Lease, Run
from .state import State

V2_LOCK = f"{BACKUPS}/.curation-lock"

_NOTHING_WRITTEN = ("planned", "started", "staged")


class Progress(NamedTuple):
    state: State
    read: Callable[[str, bytes], bytes]  # of a log's bytes, the part that was consolidated
    logs: list[str]  # those worth asking about


def progress(workspace: Workspace) -> Progress:
    """Where to begin in a workspace that has no state of ours."""
    fresh = State(clock.today(state.BOOTSTRAP_DAYS - 1))
    return _from_v3(workspace, fresh) or _from_watermark(workspace, fresh) or _from_autodream(workspace, fresh)


def _from_v3(workspace: Workspace, fresh: State) -> Progress | None:
    old = workspace.json(state.PATH) or {}
    if old.get("schemaVersion") != 3:
        return None
    tracked = {path.rpartition("/")[2]: known for path, known in old["dailyLogs"].items() if isinstance(known, dict)}

    def read(path: str, data: bytes) -> bytes:
        known = tracked[path.rpartition("/")[2]]
        before = data[: known["size"]] if isinstance(known.get("size"), int) else data  # it may have grown since
        return next((part for part in (data, before) if files.sha256(part) == known.get("sha256")), b"")

    cutoff, number = str(old.get("bootstrapCutoff")), old.get("lastDreamNumber")
    carried = fresh._replace(
        cutoff=cutoff if is_date(cutoff) else fresh.cutoff,
        last_run_at=old["lastSuccessfulRun"] if clock.parse(old.get("lastSuccessfulRun")) else None,
        last_dream=number if isinstance(number, int) else 0,
    )
    return Progress(carried, read, [path for path in workspace.listing.logs if path.rpartition("/")[2] in tracked])


def _from_watermark(workspace: Workspace, fresh: State) -> Progress | None:
    from ..text.diary import Diary

    try:
        day, time = Diary(workspace.text(DIARY)).watermark() or ("", "")
    except BadFileError:
        return None
    if not is_date(day):
        return None
    logs = [path for path in workspace.listing.logs if (log_date(path) or "") <= day]
    # A log of the watermark's own day may have grown after that run.
    covered = [path for path in logs if log_date(path) != day or _unchanged_since(workspace, path, time)]
    return Progress(fresh._replace(cutoff=min(day, fresh.cutoff)), lambda _, data: data, covered)


def _from_autodream(workspace: Workspace, fresh: State) -> Progress:
    old = workspace.json(AUTODREAM_CONFIG) or {}
    moment, names = clock.parse(old.get("lastRun")), old.get("filesProcessedAtLastRun")
    if not moment or not isinstance(names, list):
        return Progress(fresh, lambda _, data: data, [])
    day, time = moment.date().isoformat(), clock.stamp(moment)
    listed = [path for path in map("memory/{}".format, names) if path in workspace.listing.logs]
    covered = [path for path in listed if (log_date(path) or "") < day or _unchanged_since(workspace, path, time)]
    carried = fresh._replace(cutoff=min(day, fresh.cutoff), last_autodream_at=time)
    return Progress(carried, lambda _, data: data, covered)


def _unchanged_since(workspace: Workspace, path: str, time: str) -> bool:
    moment = clock.parse(time)
    with suppress(OSError):
        return moment is not None and workspace.listing.logs[path].stat().st_mtime <= moment.timestamp()
    return False


def v2_lease(workspace: Workspace) -> Lease | None:
    if not workspace.exists(V2_LOCK):
        return None
    with suppress(BadFileError):
        owner = workspace.json(f"{V2_LOCK}/owner.json") or {}
        return Lease(str(owner.get("runId", "")), str(owner.get("acquiredAt")))
    return Lease("", "")


def unfinished(workspace: Workspace) -> Iterator[Run]:
    """Those of V2 and V3; ours name a route."""
    for name in runs.folders(workspace):
        with suppress(DreamError):
            run = Run.find(workspace, name)
            if run and "route" not in run.manifest and run.is_unfinished:
                yield run


def targets(manifest: Json) -> list[Json]:
    """The files that a run of any release planned."""
    listed = manifest.get("entries" if manifest.get("version") == 2 else "plannedFiles")
    return [each for each in listed if isinstance(each, dict) and "path" in each] if isinstance(listed, list) else []


def remaining_steps(run: Run) -> list[Step] | None:
    """What would finish its commit: nothing if it wrote nothing, None if hashes cannot tell."""
    if run.status in _NOTHING_WRITTEN:
        return []
    steps, begun = [], False
    for target in targets(run.manifest):
        path = str(target["path"])
        if run.manifest.get("version") == 2:
            old, new, folder = target.get("beforeSha256"), target.get("stagedSha256"), "staging"
        else:
            old, new, folder = (
                target.get("originalSha256"),
                (run.manifest.get("candidateFiles") or {}).get(path),
                "candidate",
            )
        live = files.sha256(run.workspace.read(path))
        if live != old and (live != new or not new):
            return None
        begun |= live != old
        if live != new:
            steps.append((Step(path, run.workspace.read(f"{run.folder}/{folder}/{path}"), old), new))
    if not begun:
        return []
    if not all(new and files.sha256(step.data) == new for step, new in steps):
        return None
    return [*(step for step, _ in steps), run.step(status="committed", committedAt=clock.stamp())]
