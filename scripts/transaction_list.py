#!/usr/bin/env python3
"""List the runs, show one run's diff, or tell what changed and why. It changes nothing."""

from __future__ import annotations

import argparse
import math
import os

from _dream import cli
from _dream.errors import BadFileError, DreamError, Finding, Json, as_json
from _dream.output import Result
from _dream.privacy.screen import Screen
from _dream.run.context import Context
from _dream.store import journal, runs
from _dream.store.runs import Run
from _dream.workspace import BACKUPS, Workspace, is_date
from _reports import history

PAGE_RUNS = 12  # with the next three, a page fits the output
MAX_UNFINISHED = 4
MAX_TARGETS = 6
MAX_SNAPSHOTS = 40
_COUNTERPARTS = (("version", "schema"), ("workspace", "root"), ("entries", "plannedFiles"))  # in V2 and V3
_V2_RECOVERY = {"planned": "abort", "committing": "rollback", "committed": "rollback-available"}


def answer(args: argparse.Namespace) -> Result:
    context = Context(Workspace(args.workspace))
    if args.show is not None:
        return history.show(context.workspace, context.screen, args.show, args.page)
    if args.since is not None:
        return history.since(context.workspace, context.screen, args.since, args.page)
    if args.why is not None:
        return history.why(context, args.why)
    return inventory(context.workspace, context.screen, args.page)


def inventory(workspace: Workspace, screen: Screen, page: int) -> Result:
    """List the runs of every release: unfinished ones, then the newest. A bad manifest fails, but hides no other."""
    locks = [_lock(lease) for lease in runs.leases(workspace)]
    errors, interrupted = [], None
    if len(locks) > 1:
        message = f"Both {runs.V2_LOCK} and {runs.LOCK} are there, so two releases have been writing."
        advice = f"Stop the older release. `start` clears a lock after {runs.LEASE_MINUTES} minutes."
        errors.append(Finding("LOCK_CONFLICT", message, advice))
    try:
        if intent := journal.pending(workspace):
            interrupted = intent.run_id
    except DreamError as error:
        errors.append(error.finding(journal.PATH))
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
    items.sort(key=lambda item: (item["unfinished"], str(item["createdAt"])), reverse=True)  # V2's ids have no time
    unfinished = [item for item in items if item["unfinished"]]
    warnings = []
    for lock in locks:
        if not any(item["runId"] == lock["runId"] for item in unfinished):
            message = f"The {lock['format']} lock names no unfinished run."
            warnings.append(Finding("STALE_LOCK", message, "`start` clears it in time."))
    data: Json = {"ok": not errors}
    if errors:
        data.update(errors[0].json(), mode="audit-only", error=errors[0].json(), errors=as_json(errors[:5]))
    data.update(
        workspace=workspace.root,
        activeLock=locks[-1] if locks else None,
        interruptedCommit=interrupted,
        unfinished=unfinished[:MAX_UNFINISHED],
        total=len(items),
        pages=math.ceil(len(items) / PAGE_RUNS),
        transactions=items[(page - 1) * PAGE_RUNS : page * PAGE_RUNS],
        legacySnapshots=snapshots[:MAX_SNAPSHOTS],
        warnings=as_json(warnings),
    )
    return Result(data)


def _lock(lease: runs.Lease) -> Json:
    return {
        "format": "v2" if lease.path == runs.V2_LOCK else "v3",
        "runId": lease.run_id,
        "acquiredAt": lease.taken_at,
        "recovery": lease.is_for_recovery,
        "expired": not lease.is_live,
    }


def _item(run: Run, screen: Screen, is_locked: bool, is_interrupted: bool) -> Json:
    """Return a run as it is listed. Raises unless its manifest is clearly of one format."""
    manifest, targets = run.manifest, list(run.targets())
    is_v2 = manifest.get("version") == 2 and "workspace" in manifest and "entries" in manifest
    is_v3 = manifest.get("schema") == runs.MANIFEST_SCHEMA and "root" in manifest and "plannedFiles" in manifest
    is_mixed = any(v2 in manifest and v3 in manifest for v2, v3 in _COUNTERPARTS)
    if is_v2 == is_v3 or is_mixed or manifest.get("runId") != run.id:
        message = f"{run.folder}/manifest.json is neither V2 nor V3, mixes the two, or names another run."
        raise BadFileError("MANIFEST_SCHEMA", message, "Inspect that folder, and move it out of the backups.")
    item = {
        "runId": run.id,
        "format": "v2" if is_v2 else "v3",
        "status": "ready_to_commit" if is_interrupted and run.status == runs.OPEN else run.status,
        "createdAt": manifest.get("createdAt" if is_v2 else "startedAt"),
        "reviewedAt": manifest.get("reviewedAt"),
        "locked": is_locked,
        "unfinished": run.is_unfinished,
        "targets": [screen.text(target) for target in targets[:MAX_TARGETS]],
        "recovery": "none",
    }
    if len(targets) > MAX_TARGETS:
        item["moreTargets"] = len(targets) - MAX_TARGETS
    if is_v2:  # V2's own script is not ours to name; `start` closes its run, or says what to do
        item["recovery"] = _V2_RECOVERY.get(run.status, "none")
        item["command"] = cli.command("run_guard.py", "start", run.workspace.root) if run.is_unfinished else None
    elif run.is_unfinished and run.status != "awaiting_review":
        item["recovery"] = "manual-reconciliation" if run.status == "incomplete" else "manual-inspection"
    return {**item, **{key: manifest[key] for key in ("route", "undoes", "reverts") if key in manifest}}


def day(text: str) -> str:
    if not is_date(text):
        raise argparse.ArgumentTypeError("must be a day, written like 2026-03-04")
    return text


def parser() -> cli.Parser:
    root = cli.Parser(prog="transaction_list.py", description=__doc__).add_workspace().handle(answer)
    question = root.add_mutually_exclusive_group()
    question.add_argument("--show", metavar="RUN", help="print that run's diff")
    question.add_argument("--why", metavar="TEXT", help="the story of the entry with these words")
    question.add_argument("--since", type=day, metavar="DATE", help="what changed on that day and after it")
    root.add_argument("--page", type=cli.whole_number(1), default=1, metavar="N", help="of a long list or diff")
    return root


if __name__ == "__main__":
    cli.main(parser())
