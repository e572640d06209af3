"""The runs that signal-dreaming V2 and V3 did not finish. They are listed and acknowledged, never finished."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from _dream import files
from _dream.errors import BadFileError, Json
from _dream.workspace import BACKUPS, Workspace

from . import runs
from .runs import Lease, Run

V2_LOCK = f"{BACKUPS}/.curation-lock"

_NOTHING_WRITTEN = ("planned", "started", "staged")


def v2_lease(workspace: Workspace) -> Lease | None:
    if not workspace.exists(V2_LOCK):
        return None
    with suppress(BadFileError):
        owner = workspace.json(f"{V2_LOCK}/owner.json") or {}
        return Lease(str(owner.get("runId", "")), str(owner.get("acquiredAt", "")), "", owner.get("recovery") is True)
    return Lease("", "")


def unfinished(workspace: Workspace) -> Iterator[Run]:
    """Yield those of V2 and V3; ours name a route."""
    return (run for run in runs.readable(workspace) if "route" not in run.manifest and run.is_unfinished)


def targets(manifest: Json) -> list[Json]:
    """Return the files that a run of any release planned."""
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
