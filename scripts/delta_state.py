#!/usr/bin/env python3
"""Say what the next run would do, without changing anything; and set aside state that is corrupt."""

from __future__ import annotations

import argparse
import os

from _dream import cli, clock, files
from _dream.cli import Parser
from _dream.errors import DreamError, Json, as_json
from _dream.names import INDEX
from _dream.output import Result
from _dream.run.backlog import MAX_LOGS, Limits, fitting
from _dream.run.context import Context
from _dream.run.plan import PLAN_SCHEMA, Plan
from _dream.store import books, formats, journal, runs
from _dream.store.diary import Diary
from _dream.workspace import BACKUPS, DIARY, Workspace

MAX_BYTES = 512 * 1024
MAX_LISTED = 50


def plan(args: argparse.Namespace) -> Result:
    if args.now is not None:
        if clock.parse(args.now) is None:
            raise DreamError("INVALID_TIME", "--now is not an ISO time.", "Write it like 2026-03-04T07:00:00Z.")
        os.environ["SIGNAL_DREAMING_NOW"] = args.now
    context = Context(Workspace(args.workspace))
    night = Plan(context, args.full_history, args.scheduled, peek=True)
    selected, deferred = _selection(night) if night.batch.source_blocks else ([], [])
    diary = Diary(context.memory.text(DIARY) or "")
    last_dream = max(diary.last_number, context.state.last_dream)
    data = {
        "schema": PLAN_SCHEMA,
        "ok": True,
        "noop": night.noop,
        "createdAt": clock.stamp(),
        "root": context.workspace.root,
        "mode": "incremental" if context.state.last_run_at else "bootstrap",
        "runMode": night.mode,
        "fullHistory": args.full_history,
        "heldBy": night.held_by or None,
        "recoveryPending": night.needs_recovery,
        "limits": {"bootstrapDays": formats.BOOTSTRAP_DAYS, "maxLogs": MAX_LOGS, "maxBytes": MAX_BYTES},
        "bootstrapCutoff": context.state.cutoff,
        "discoveredLogs": len(context.workspace.listing.logs),
        "olderLogs": night.backlog.older,
        "selectedLogs": selected,
        "selectedBytes": sum(log["selectedBytes"] for log in selected),
        "deferredLogs": deferred,
        "deferredCount": len(deferred),
        "batchCapped": bool(deferred),
        "missingLogs": night.backlog.missing()[:20],
        "index": {**night.index.json(), "runMode": night.mode},
        "lapsed": _lapsed(context) if night.has_lapsed_line else [],
        "diary": {
            "entryCount": len(diary.entries),
            "lastDreamNumber": last_dream,
            "nextDreamNumber": last_dream + 1,
            "gaps": diary.gaps(),
        },
        "stateBefore": None if context.is_new else context.state.json(),
        "warnings": as_json(night.warnings()[:20]),
    }
    if night.backlog.older:
        data["next"] = f"{night.backlog.older} older logs were left; --full-history takes them, a batch at a time."
    if args.out:
        _save(context.workspace, args.out, data)
    return Result({**data, "deferredLogs": deferred[:MAX_LISTED]})


def _lapsed(context: Context) -> list[Json]:
    from _dream.run import deadlines  # an idle night parses nothing

    lapsed = deadlines.lapsed_in_index(context)[: deadlines.IN_A_PLAN]
    return [dated.json(context.screen, dated.last_day) for dated in lapsed]


def _selection(night: Plan) -> tuple[list[Json], list[str]]:
    """Return the files for an agent that reads them itself, and those that wait. A huge one goes last, and in part."""
    backlog, workspace = night.backlog, night.context.workspace
    batch = backlog.take(Limits(4 * MAX_BYTES, blocks=night.context.setbacks.batch_blocks)).source_blocks
    paths = dict.fromkeys(block.path for block in batch)
    statuses = {path: os.stat(os.path.join(workspace.root, path)) for path in paths}
    selected: list[Json] = []
    room = MAX_BYTES
    for path in sorted(statuses, key=lambda path: statuses[path].st_size > MAX_BYTES):
        source_blocks, size = [block for block in batch if block.path == path], statuses[path].st_size
        is_streamed = source_blocks[0].scope != path and path not in workspace.listing.logs
        log: Json = {
            "path": path,
            "sha256": None if is_streamed else files.sha256(workspace.read(path)),
            "size": size,
            "mtimeMs": statuses[path].st_mtime_ns // 10**6,
            "selectedBytes": size,
        }
        if size > MAX_BYTES or is_streamed:  # a transcript has no hash, and may grow before `begin`
            part = fitting(source_blocks, Limits(room)).source_blocks
            taken = sum(len(source_block.text.encode()) for source_block in part)
            log.update(fromLine=part[0].line, toLine=part[-1].last_line, selectedBytes=taken)
        if log["selectedBytes"] > room:
            break
        selected.append(log)
        room -= log["selectedBytes"]
    done = backlog.spent | {log["path"] for log in selected if "toLine" not in log}
    return selected, [queued.source.path for queued in backlog.queue if queued.source.path not in done]


def _save(workspace: Workspace, out: str, data: Json) -> None:
    target = os.path.realpath(out)
    if target == f"{workspace.root}/{INDEX}" or target.startswith(os.path.realpath(f"{workspace.root}/memory") + "/"):
        raise DreamError("INVALID_WRITE_TARGET", f"--out {out} is inside memory.", "Write the plan somewhere else.")
    files.write(target, files.json_bytes(data), private=True, durable=False)


def inspect(args: argparse.Namespace) -> Result:
    workspace = Workspace(args.workspace)
    path, problem = _first_fault(workspace)
    data = workspace.read(path)
    if data is None:
        raise DreamError("MISSING_PATH", f"There is no {path}.", "Nothing to inspect: the first run makes it.")
    digest = files.sha256(data) or ""
    result = {
        "schema": "signal-dreaming.state-inspection.v3",
        "ok": True,
        "path": path,
        "sha256": digest,
        "bytes": len(data),
        "valid": not problem,
    }
    if problem:
        command = cli.command("delta_state.py", "quarantine-state", workspace.root, "--confirm", digest)
        result.update(problem=problem, next=command)
    return Result(result)


def quarantine(args: argparse.Namespace) -> Result:
    """Move the faulty file to the backups, if it still has the bytes that were inspected. Memory is not touched."""
    workspace = Workspace(args.workspace)
    with files.exclusive(workspace.root):
        path, _ = _first_fault(workspace)
        data = workspace.read(path)
        if data is None or args.confirm != files.sha256(data):
            raise DreamError("CONFIRMATION", f"--confirm is not the hash of {path}.", "Get it from `inspect-state`.")
        name = f"{runs.new_id()[:15]}-{clock.stamp()[-4:-1]}-{args.confirm[:8]}"
        backup = f"{BACKUPS}/state-recovery/{name}/{os.path.basename(path)}.bak"
        files.write(workspace.writable_path(backup), data, private=True)
        files.remove(workspace.path(path))
    result = {"schema": "signal-dreaming.state-quarantine.v3", "ok": True, "original": path, "backup": backup}
    advice = "Run a dream as usual. The state is rebuilt from the records of the runs."
    if path == journal.PATH:
        advice += f" A commit may be half done: the newest run in {BACKUPS} has the files as they were, in files/."
    return Result({**result, "sha256": args.confirm, "next": advice})


def _first_fault(workspace: Workspace) -> tuple[str, str]:
    """Return the first of our files that cannot be loaded, and why; state.json if all can."""
    try:
        journal.pending(workspace)
    except DreamError as error:
        return journal.PATH, error.message
    try:
        version = workspace.json(formats.STATE) or {}
        is_whole = books.cached(workspace) or (version and version.get("schema") != formats.STATE_SCHEMA)
    except DreamError as error:
        return formats.STATE, error.message
    return formats.STATE, "" if is_whole else f"{formats.STATE} is damaged. The next run rebuilds it."


def parser() -> Parser:
    root = Parser(prog="delta_state.py", description=__doc__)
    commands = root.add_subparsers(required=True, metavar="COMMAND")
    sub = commands.add_parser("plan", help="what the next run would take up").add_workspace().handle(plan)
    sub.add_argument("--full-history", action="store_true", help="also logs from before the first run's week")
    sub.add_argument("--scheduled", action="store_true", help="as the cron job sees it: gate.minHours applies")
    sub.add_argument("--out", metavar="F", help="also write the plan to this file, for `run_guard.py begin`")
    sub.add_argument("--now", metavar="ISO", help="plan as of this time")
    sub = commands.add_parser("inspect-state", help="the hash of the state file that is at fault")
    sub.add_workspace().handle(inspect)
    sub = commands.add_parser("quarantine-state", help="move that file to the backups")
    sub.add_workspace().handle(quarantine)
    sub.add_argument("--confirm", metavar="STATE_SHA256", help="from inspect-state")
    return root


if __name__ == "__main__":
    cli.main(parser())
