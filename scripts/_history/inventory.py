"""The runs of every release, and the diff of one."""

from __future__ import annotations

import os

from _dream import cli
from _dream.errors import BadFileError, DreamError, Finding, Json, as_json
from _dream.output import Result
from _dream.privacy import diffs
from _dream.privacy.screen import Screen
from _dream.store import journal, legacy, runs
from _dream.store.runs import Run
from _dream.workspace import BACKUPS, Workspace

MAX_SNAPSHOTS = 40
PAGE_RUNS = 12  # with these three, a page fits the output
MAX_UNFINISHED = 4
MAX_TARGETS = 6
DIFF_CHARS = 9000

_COUNTERPARTS = (("version", "schema"), ("workspace", "root"), ("entries", "plannedFiles"))
_V2_RECOVERY = {"planned": "abort", "committing": "rollback", "committed": "rollback-available"}


def inventory(workspace: Workspace, screen: Screen, page: int) -> Result:
    """Unfinished runs first, then the newest. One bad manifest fails the listing, but hides no other run."""
    locks = _locks(workspace)
    errors, intent = [], None
    if len(locks) > 1:
        message = f"Both {legacy.V2_LOCK} and {runs.LOCK} are there, so two releases have been writing."
        advice = f"Stop the older release. `start` clears a lock after {runs.LEASE_MINUTES} minutes."
        errors.append(Finding("LOCK_CONFLICT", message, advice))
    try:
        intent = journal.pending(workspace)
    except DreamError as error:
        errors.append(error.finding(journal.PATH))
    interrupted = intent.run_id if intent else None
    items, snapshots = [], []
    for name in reversed(runs.folders(workspace)):
        try:
            if run := Run.find(workspace, name):
                items.append(_item(run, screen, any(lock["runId"] == name for lock in locks), name == interrupted))
            elif os.path.isdir(workspace.path(f"{BACKUPS}/{name}")) and name != interrupted:
                snapshots.append(name)
        except BadFileError as error:
            errors.append(error.finding(f"{BACKUPS}/{name}/manifest.json"))
        except DreamError:
            snapshots.append(name)  # not named like a run of any release
    items.sort(key=lambda item: str(item["createdAt"]), reverse=True)  # V2's ids need not sort by time
    items.sort(key=lambda item: not item["unfinished"])
    warnings = [
        Finding("STALE_LOCK", f"The {lock['format']} lock names no unfinished run.", "`start` clears it in time.")
        for lock in locks
        if not any(item["unfinished"] and item["runId"] == lock["runId"] for item in items)
    ]
    data: Json = {"ok": not errors}
    if errors:
        data.update(errors[0].json(), mode="audit-only", error=errors[0].json(), errors=as_json(errors[:5]))
    data.update(
        workspace=workspace.root,
        activeLock=locks[-1] if locks else None,
        interruptedCommit=interrupted,
        unfinished=[item for item in items if item["unfinished"]][:MAX_UNFINISHED],
        total=len(items),
        pages=-(-len(items) // PAGE_RUNS),
        transactions=items[(page - 1) * PAGE_RUNS : page * PAGE_RUNS],
        legacySnapshots=snapshots[:MAX_SNAPSHOTS],
        warnings=as_json(warnings),
    )
    return Result(data)


def _locks(workspace: Workspace) -> list[Json]:
    return [
        {
            "format": name,
            "runId": lease.run_id,
            "acquiredAt": lease.taken_at,
            "recovery": lease.is_for_recovery,
            "expired": not lease.is_live,
        }
        for name, lease in (("v2", legacy.v2_lease(workspace)), ("v3", runs.lease(workspace)))
        if lease
    ]


def _is_v2(run: Run) -> bool:
    """Raises unless its manifest is clearly of one format."""
    manifest: Json = dict(run.manifest)
    is_v2 = manifest.get("version") == 2 and "workspace" in manifest and "entries" in manifest
    is_v3 = manifest.get("schema") == runs.MANIFEST_SCHEMA and "root" in manifest and "plannedFiles" in manifest
    is_mixed = any(v2 in manifest and v3 in manifest for v2, v3 in _COUNTERPARTS)
    if is_v2 == is_v3 or is_mixed or manifest.get("runId") != run.id:
        message = f"{run.folder}/manifest.json is neither V2 nor V3, mixes the two, or names another run."
        raise BadFileError("MANIFEST_SCHEMA", message, "Inspect that folder, and move it out of the backups.")
    return is_v2


def _remedy(run: Run, is_v2: bool) -> str:
    if is_v2:
        return _V2_RECOVERY.get(run.status, "none")
    if run.is_unfinished and run.status != "awaiting_review":
        return "manual-reconciliation" if run.status == "incomplete" else "manual-inspection"
    return "none"


def _item(run: Run, screen: Screen, is_locked: bool, is_interrupted: bool) -> Json:
    manifest: Json = dict(run.manifest)  # of any release
    is_v2 = _is_v2(run)
    targets = legacy.targets(run.manifest)
    item = {
        "runId": run.id,
        "format": "v2" if is_v2 else "v3",
        "status": "ready_to_commit" if is_interrupted and run.status == runs.OPEN else run.status,
        "createdAt": manifest.get("createdAt" if is_v2 else "startedAt"),
        "reviewedAt": manifest.get("reviewedAt"),
        "locked": is_locked,
        "unfinished": run.is_unfinished,
        "targets": [screen.text(str(target["path"])) for target in targets[:MAX_TARGETS]],
        "recovery": _remedy(run, is_v2),
    }
    if len(targets) > MAX_TARGETS:
        item["moreTargets"] = len(targets) - MAX_TARGETS
    if is_v2:  # V2's own script is not ours to name; `start` closes or finishes its run by the hashes
        item["command"] = cli.command("run_guard.py", "start", run.workspace.root) if run.is_unfinished else None
    return {**item, **{key: manifest[key] for key in ("route", "undoneBy", "reverts") if key in manifest}}


def show(run: Run, screen: Screen, page: int) -> Result:
    stored = run.workspace.text(f"{run.folder}/changes.diff")
    diff = diffs.screened(stored, run.text_before, screen) if stored else _diff_from_copies(run, screen)
    pages = max(1, -(-len(diff) // DIFF_CHARS))
    if page > pages:
        raise DreamError("USAGE", f"There is no page {page}.", f"Ask for a page from 1 to {pages}.")
    part = diff[(page - 1) * DIFF_CHARS : page * DIFF_CHARS]
    summary = run.manifest.get("summary") or run.manifest.get("rejectionReason") or ""
    summary = "; ".join(map(screen.text, str(summary).split("; ")))
    data = {
        "ok": True,
        "runId": run.id,
        "status": run.status,
        "summary": summary,
        "page": page,
        "pages": pages,
        "diff": part,
    }
    return Result(data, f"Run {run.id} ({run.status}), page {page} of {pages}. {summary}\n{part}".rstrip())


def _diff_from_copies(run: Run, screen: Screen) -> str:
    """Earlier releases kept the files before and after, but no diff."""
    old, new = legacy.copies(run.manifest)
    paths = [
        each["path"]
        for each in legacy.targets(run.manifest)
        if run.workspace.exists(f"{run.folder}/{new}/{each['path']}")
    ]
    before = {path: run.workspace.text(f"{run.folder}/{old}/{path}.bak") for path in paths}
    return diffs.diff(before, {path: run.workspace.text(f"{run.folder}/{new}/{path}") for path in paths}, screen)
