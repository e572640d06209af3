"""The runs of every release, and the diff of one."""

from __future__ import annotations

import os

from _dream import cli
from _dream.errors import BadFileError, DreamError, Finding, Json, as_json
from _dream.markdown import words
from _dream.output import Result
from _dream.privacy import diffs
from _dream.privacy.screen import PRIVATE, Screen
from _dream.store import journal, records, runs
from _dream.store.records import Record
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
        message = f"Both {runs.V2_LOCK} and {runs.LOCK} are there, so two releases have been writing."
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
    undone = {item["undoes"]: {"undoneBy": item["runId"]} for item in items if "undoes" in item}
    items = [{**item, **undone.get(item["runId"], {})} for item in items]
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
            "format": "v2" if lease.path == runs.V2_LOCK else "v3",
            "runId": lease.run_id,
            "acquiredAt": lease.taken_at,
            "recovery": lease.is_for_recovery,
            "expired": not lease.is_live,
        }
        for lease in runs.leases(workspace)
    ]


def _is_v2(run: Run) -> bool:
    """Raises unless its manifest is clearly of one format."""
    manifest = run.manifest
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
    manifest = run.manifest
    is_v2 = _is_v2(run)
    targets = list(run.targets())
    item = {
        "runId": run.id,
        "format": "v2" if is_v2 else "v3",
        "status": "ready_to_commit" if is_interrupted and run.status == runs.OPEN else run.status,
        "createdAt": manifest.get("createdAt" if is_v2 else "startedAt"),
        "reviewedAt": manifest.get("reviewedAt"),
        "locked": is_locked,
        "unfinished": run.is_unfinished,
        "targets": [screen.text(target) for target in targets[:MAX_TARGETS]],
        "recovery": _remedy(run, is_v2),
    }
    if len(targets) > MAX_TARGETS:
        item["moreTargets"] = len(targets) - MAX_TARGETS
    if is_v2:  # V2's own script is not ours to name; `start` closes its run, or says what to do
        item["command"] = cli.command("run_guard.py", "start", run.workspace.root) if run.is_unfinished else None
    return {**item, **{key: manifest[key] for key in ("route", "undoes", "reverts") if key in manifest}}


def show(workspace: Workspace, run_id: str, screen: Screen, page: int) -> Result:
    """Print what a run changed or proposed."""
    run = Run.find(workspace, run_id)
    record = records.load(workspace, run_id)
    manifest = {} if record and not run else Run.load(workspace, run_id).manifest
    diff = _diff_of(record, screen) if record else _diff_from_copies(Run.load(workspace, run_id), screen)
    pages = max(1, -(-len(diff) // DIFF_CHARS))
    if page > pages:
        raise DreamError("USAGE", f"There is no page {page}.", f"Ask for a page from 1 to {pages}.")
    part, status = diff[(page - 1) * DIFF_CHARS : page * DIFF_CHARS], manifest.get("status", "committed")
    summary = str(manifest.get("summary") or manifest.get("rejectionReason") or "")
    summary = "; ".join(PRIVATE if screen.forgotten_on(said) else screen.text(said) for said in summary.split("; "))
    data = {"ok": True, "runId": run_id, "status": status, "summary": summary, "page": page, "pages": pages}
    return Result(
        {**data, "diff": part}, f"Run {run_id} ({status}), page {page} of {pages}. {summary}\n{part}".rstrip()
    )


def _diff_of(record: Record, screen: Screen) -> str:
    """Return a diff with a hunk for each change, headed by its id and its section."""
    proposed = [item.edit for item in record.items if item.code == "REVIEW"]
    hunks: dict[str, list[str]] = {}
    for edit in (*record.edits, *proposed):
        shown = edit.shown(screen, record.day)
        if edit.kind in records.OF_MEMORY:
            head = f"@@ {shown.id} {shown.heading} @@"
            removed = [f"-{line}" for line in shown.old.split("\n") if shown.old]
            added = [f"+{line}" for line in (shown.old if shown.to else shown.new).split("\n") if shown.new or shown.to]
            hunks.setdefault(shown.file or PRIVATE, []).extend([head, *removed])
            hunks.setdefault(shown.to or shown.file or PRIVATE, []).extend([head, *added] if shown.to else added)
    lines = [line for path, own in sorted(hunks.items()) for line in (f"--- a/{path}", f"+++ b/{path}", *own)]
    return "".join(words.printable(line) + "\n" for line in lines)


def _diff_from_copies(run: Run, screen: Screen) -> str:
    """Return the diff of a run that has no record, but kept the files before and after."""
    old, new = run.copies()
    paths = [path for path in run.targets() if run.workspace.exists(f"{new}/{path}")]
    before = {path: run.workspace.text(f"{old}/{path}.bak") for path in paths}
    return diffs.diff(before, {path: run.workspace.text(f"{new}/{path}") for path in paths}, screen)
