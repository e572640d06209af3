"""The staged route: the agent edits copies of the files by hand. What differs in them takes the ordinary path."""

from __future__ import annotations

import argparse
import os
import shutil
from collections.abc import Iterable

from _dream import clock, files
from _dream.edits.draft import Draft
from _dream.encoding import decode
from _dream.errors import BadFileError, DreamError, Finding, Json, as_json
from _dream.host.questions import Questions
from _dream.markdown.source_block import SourceBlock
from _dream.names import INDEX
from _dream.output import Result
from _dream.replay.recording import places
from _dream.run import commit, deadlines, recovery, telling
from _dream.run.backlog import Backlog, offered
from _dream.run.candidate import examine, policy_of
from _dream.run.context import Context
from _dream.run.plan import PLAN_SCHEMA, has_more, index_status
from _dream.run.queue import REVIEW, Queue
from _dream.sources.recalls import Recalls
from _dream.store import runs
from _dream.store.diary import Diary
from _dream.store.memory import Memory
from _dream.store.records import Edit, Item
from _dream.store.runs import Run
from _dream.workspace import DIARY, Workspace, parse_json, read_file

from . import judging

SCHEMA = "signal-dreaming.staged-work.v1"


def create_run_id(args: argparse.Namespace) -> Result:
    run_id = runs.next_id(Workspace(args.workspace))
    return Result({"ok": True, "runId": run_id}, run_id)


def begin(args: argparse.Namespace) -> Result:
    """Back up the planned files, and copy all of curated memory into the run's candidate folder."""
    with recovery.writing(args.workspace) as context:
        workspace, memory = context.workspace, context.memory
        if not runs.is_id(args.run):
            raise DreamError("RUN_ID", f"{args.run[:40]!r} is not a run id.", "Get one from `create-run-id`.")
        plan = _read_plan(args.plan, workspace)
        recovery.clear_the_way(context)
        memory.require(INDEX)
        planned = dict.fromkeys(path if path == DIARY else memory.target(path) for path in args.files)
        if DIARY not in planned:
            code = "DIARY_NOT_PLANNED" if planned else "WRITE_PLAN_EMPTY"
            raise DreamError(code, f"{DIARY} is not planned.", "Name it, and each file that you will edit.")
        # Without `openclaw`, preflight lets a run begin only on the owner's word that there is no host.
        run = Run.new(workspace, args.run, "staged", {"noHost": args.no_host or not shutil.which("openclaw")})
        if workspace.exists(run.folder):
            raise DreamError("RUN_EXISTS", f"Run {run.id} exists already.", "Get a new id from `create-run-id`.")
        logs, scope = plan["selectedLogs"], _scope(memory)
        _check_logs(workspace, logs)
        selected = _selected_blocks(context, logs)

        context.establish()
        run.renew_lease()
        for path in (*scope, DIARY):
            if (data := memory.data(path)) is not None:
                run.write(f"candidate/{path}", data, durable=False)
        kept = {"schema": SCHEMA, "scope": scope, "logs": logs, "blocks": [block.stored() for block in selected]}
        run.write("work.json", files.json_bytes(kept, indent=None))
        run.manifest.update(plan=plan, scopeSnapshot=scope, candidateBaseSnapshot=scope, offered=offered(selected))
        run.manifest["plannedFiles"] = [_backed_up(run, path, memory.data(path)) for path in planned]
        run.save({"backedUpAt": clock.stamp(), "stagedAt": clock.stamp(), "candidateRoot": f"{run.folder}/candidate"})
        return Result({"ok": True, **run.outline()})


def verify(args: argparse.Namespace) -> Result:
    with recovery.writing(args.workspace) as context:
        run = Run.load(context.workspace, args.run)
        _resume(context, run)
        run.save({"writeCheckAt": clock.stamp()})
        return Result({"ok": True, **run.outline()})


def fail(args: argparse.Namespace) -> Result:
    """Give up an open run of either route. Live memory was not touched, so nothing needs acknowledging."""
    with recovery.writing(args.workspace) as context:
        run = Run.load(context.workspace, args.run)
        run.require(runs.OPEN)
        recovery.close(context, run, context.screen.text(" ".join(args.reason))[:500] or "Given up.", failed=True)
        return Result({"ok": True, "runId": run.id, "status": run.status})


def acknowledge(args: argparse.Namespace) -> Result:
    if args.confirm != args.run:
        raise DreamError("CONFIRMATION", "--confirm does not repeat the run's id.", f"Add --confirm {args.run}")
    workspace = Workspace(args.workspace)
    with files.exclusive(workspace.root):
        return Result({"ok": True, **recovery.acknowledge(workspace, args.run)})


def finalize(context: Context, run: Run, entry_file: str | None, confirmed: bool, review: bool) -> Json:
    if entry_file is None:
        raise DreamError("USAGE", "A run opened by `begin` needs ENTRY_JSON.", "Name the diary entry's file.")
    kept = _resume(context, run)
    entry = parse_json(read_file(entry_file), entry_file)
    review = review or context.settings.review
    read = list(map(SourceBlock.from_stored, kept["blocks"]))
    planned = [file["path"] for file in run.manifest["plannedFiles"]]
    after, errors, warnings = _candidates(context, run, kept["scope"], planned)
    is_maintenance = not kept["logs"] and index_status(context).needs_work
    host, has_reader = Questions(context.workspace), judging.has_reader(context, run)
    policy = policy_of(context)._replace(must_shrink=is_maintenance, owner_decides=review, has_reader=has_reader)
    to_ask = None if run.manifest.get("noHost") else host
    verdict = examine(context, Draft(context.memory), after, read, policy, to_ask, also_read=planned)
    errors += verdict.errors
    if is_maintenance and not after and not verdict.candidate.irreducible:
        errors.append(Finding("NO_COMPACTION_PROGRESS", f"{INDEX} did not shrink.", "Move detail to topics.", INDEX))
    audit: Json = {
        "ok": not errors,
        "errors": as_json(errors),
        "warnings": as_json(warnings + verdict.warnings),
        "memoryBytes": verdict.candidate.index_size(context),
        "semanticReviewRequired": any(path != INDEX for path in after),
    }
    if errors:
        run.manifest["rejectionAudit"] = {**audit, "errors": _places(errors), "warnings": _places(verdict.warnings)}
        raise _rejection(context, run, errors[0]._replace(code="CANDIDATE_AUDIT_FAILED"), audit)
    number = max(context.state.last_dream, Diary(context.memory.text(DIARY) or "").last_number) + 1
    if fault := _entry_fault(entry, entry_file, number):
        raise _rejection(context, run, fault)
    if audit["semanticReviewRequired"] and not confirmed:
        message = "Topic files changed, and only a reader can judge whether they still say what is true."
        fault = Finding("SEMANTIC_REVIEW_REQUIRED", message, "Reread them, and add --semantic-review-confirmed.")
        details = {**_refusal(run, fault), "status": "needs_changes", "audit": audit}
        raise DreamError(
            fault.code, "1 to fix: see `errors`.", "Do what its `next` says, and finalize again.", **details
        )

    judgement = judging.judge(context, run, verdict, host, may_send_back=False)
    candidate = judging.judged(context, verdict, judgement, review, read)
    deadlines.mark(candidate.marks, (dated.key for dated in deadlines.lapsed_in_index(context)[: deadlines.IN_A_PLAN]))
    hashes = {path: files.sha256(context.memory.encode(path, text)) for path, text in candidate.after.items()}
    run.manifest.update(audit={**audit, "warnings": _places(verdict.warnings)}, candidateFiles=hashes)
    if review:
        if not verdict.traced:
            candidate = candidate._replace(held=_rearrangements(context.memory, candidate.after))
        result = commit.propose(context, run, Queue(context), candidate)
    else:
        screened = context.screen.text
        about = [f"**Trigger**: {entry['trigger']}", f"**Duration**: ~{entry['durationMinutes']:g} minutes"]
        dream = telling.diary_entry(context.screen, candidate, read)
        dream = dream._replace(time=screened(entry["timestamp"]), about=about)
        # Otherwise the agent's own words might tell of what did not commit, or repeat a stranger.
        if not (judgement.holds or candidate.has_outside_words):
            points = [*map(screened, entry["changes"][:40]), *candidate.remarks]
            dream = dream._replace(points=points, note=screened(entry["note"]))
        result = commit.commit(context, run, Queue(context), candidate, dream)
    audit.update(memoryBytes=context.memory.size(INDEX), warnings=as_json(warnings + judgement.warnings))
    result.update(read=judgement.read, errors=[], warnings=audit["warnings"], audit=audit, state=context.state.json())
    result.update(manifest={"ok": True, **run.outline()}, more=not judgement.reader_failed and has_more(context))
    return result


def _rearrangements(memory: Memory, paths: Iterable[str]) -> list[Item]:
    """Return an item for each file in which only order or spacing differs, so that the owner has one to approve."""
    items = []
    for path in paths:
        if first := tuple(places(path, memory.blocks(path)).values())[:1]:
            cause = "Only the order or the spacing of this file changes. See the diff."
            items.append(Item(Edit("layout", first, first, id=path), REVIEW, cause))
    return items


def _read_plan(path: str, workspace: Workspace) -> Json:
    plan = parse_json(read_file(path), path)
    logs = plan.get("selectedLogs")
    is_ours = plan.get("schema") == PLAN_SCHEMA and plan.get("root") == workspace.root
    if not is_ours or plan.get("noop") or not isinstance(logs, list) or not all(map(_is_log, logs)):
        message = f"{path} is no plan of this workspace, or says that there is nothing to do."
        raise DreamError("PLAN_INVALID", message, "Make one with `delta_state.py plan WS --out FILE`.")
    return plan


def _is_log(log: object) -> bool:
    if not isinstance(log, dict) or not isinstance(log.get("path"), str):
        return False
    return all(isinstance(log.get(key, 0), int) for key in ("fromLine", "toLine"))


def _backed_up(run: Run, path: str, data: bytes | None) -> Json:
    """Back up a planned file, make the folder of its copy, and return its part of the manifest."""
    copy = f"{run.folder}/candidate/{path}"
    files.make_folder(os.path.dirname(run.workspace.path(copy)), private=True)
    planned = {"path": path, "existed": False, "originalSha256": None, "backupPath": None, "candidatePath": copy}
    if data is not None:
        run.write(f"files/{path}.bak", data)
        planned.update(existed=True, originalSha256=files.sha256(data), backupPath=f"{run.folder}/files/{path}.bak")
    return planned


def _scope(memory: Memory) -> dict[str, str | None]:
    return {path: files.sha256(memory.data(path)) for path in (INDEX, *memory.topics)}


def _selected_blocks(context: Context, logs: list[Json]) -> list[SourceBlock]:
    """Return the unread blocks of the plan's files. One too large for a run is taken in ranges of lines."""
    backlog = Backlog(context, Recalls(context.workspace), "")
    wanted = {log["path"]: log for log in logs}
    selected = []
    for queued in backlog.queue:
        if log := wanted.get(queued.source.path):
            for block in backlog.unread(queued):
                if log.get("fromLine", 0) <= block.line <= log.get("toLine", block.line):
                    selected.append(block)
    return selected


def _check_logs(workspace: Workspace, logs: list[Json]) -> None:
    for log in logs:
        if log.get("sha256") and files.sha256(workspace.read(log["path"])) != log["sha256"]:
            raise DreamError("DAILY_INPUT_CHANGED", f"{log['path']} changed after the plan was made.", "Plan again.")


def _resume(context: Context, run: Run) -> Json:
    """Return the run's work.json. A copy cannot be laid over newer text, so any change underneath ends the run."""
    run.require(runs.OPEN, "staged")
    workspace = context.workspace
    try:
        kept = workspace.json(f"{run.folder}/work.json") or {}
        if kept.get("schema") != SCHEMA or not run.holds_lease:
            raise DreamError("CANDIDATE_FAILED", f"Run {run.id} has lost its work.json or its lease.", "")
        for file in run.manifest["plannedFiles"]:
            path, expected = file["path"], file["originalSha256"]
            if files.sha256(context.memory.data(path)) != expected:
                code = "LIVE_HASH_CHANGED" if file["existed"] else "NEW_TARGET_APPEARED"
                raise DreamError(code, f"{path} changed after the run began; that edit is kept.", "")
            if file["existed"] and files.sha256(workspace.read(file["backupPath"] or "")) != expected:
                raise DreamError("BACKUP_HASH", f"The backup of {path} is damaged.", "")
        _check_logs(workspace, kept["logs"])
        if changed := sorted(path for path, _ in _scope(context.memory).items() ^ kept["scope"].items()):
            raise DreamError("LIVE_SCOPE_CHANGED", f"{changed[0]} changed after the run began; that edit is kept.", "")
    except DreamError as error:
        raise _rejection(context, run, error.finding(), failed=False) from None
    run.renew_lease()
    return kept


def _candidates(
    context: Context, run: Run, scope: Json, planned: list[str]
) -> tuple[dict[str, str], list[Finding], list[Finding]]:
    """Return the planned files that were edited; then errors and warnings about the candidate folder."""
    folder = f"{run.folder}/candidate"
    copies = (path.removeprefix(folder) for path in context.workspace.files_under(folder))
    present = [path[1:] for path in copies if "/." not in path]
    after, errors, warnings = {}, [], []
    for path in sorted({*present, *planned, *scope} - {DIARY}):
        old = context.memory.data(path) if path in scope else None
        try:
            new = context.workspace.read(f"{folder}/{path}")
            if new == old:
                if path in planned:
                    code = "PLANNED_CANDIDATE_MISSING" if new is None else "PLANNED_CANDIDATE_UNCHANGED"
                    warnings.append(Finding(code, f"{path} was planned and not written.", file=path))
            elif new is None:
                raise BadFileError("CANDIDATE_DELETE", f"{folder}/{path} was deleted.", "Files are never deleted.")
            elif path not in planned:
                code = "UNPLANNED_CANDIDATE_CREATE" if old is None else "UNPLANNED_CANDIDATE_CHANGE"
                raise BadFileError(code, f"{folder}/{path} was edited, but is not planned.", "Name it to `begin`.")
            else:
                before = context.memory.text(path) or ""
                if (text := _with_line_ends_of(before, decode(new, f"{folder}/{path}").text)) != before:
                    after[path] = text
        except BadFileError as error:
            errors.append(error.finding(path))
    return after, errors, warnings


def _with_line_ends_of(old: str, new: str) -> str:
    """Return the text with CRLF if the old one had only that: an agent's tools write LF."""
    return new.replace("\r\n", "\n").replace("\n", "\r\n") if old.count("\r\n") == old.count("\n") > 0 else new


def _entry_fault(entry: Json, file: str, number: int) -> Finding | None:
    def is_text(value: object) -> bool:
        return isinstance(value, str) and bool(value.strip())

    minutes, count, changes = entry.get("durationMinutes", -1), entry.get("newLogCount"), entry.get("changes")
    checks = {
        "timestamp must be a text": is_text(entry.get("timestamp")),
        "trigger must be auto or manual": entry.get("trigger") in ("auto", "manual"),
        "durationMinutes must be a number, 0 or more": type(minutes) in (int, float) and 0 <= minutes < 1e9,
        "newLogCount must be a whole number, 0 or more": type(count) is int and count >= 0,
        "changes must be a list of texts": isinstance(changes, list) and bool(changes) and all(map(is_text, changes)),
        "note must be a text": is_text(entry.get("note")),
    }
    if faults := [rule for rule, holds in checks.items() if not holds]:
        return Finding("DIARY_ENTRY_INVALID", f"{file}: {'; '.join(faults)}.")
    if entry.get("number") != number or entry["number"] is True:
        return Finding("DIARY_NUMBER", f"{file}: number must be {number}.")
    return None


def _places(findings: list[Finding]) -> list[Json]:
    """Return findings for the manifest, without messages: those may quote memory, out of `forget`'s reach."""
    return [{"code": finding.code, "file": finding.file} for finding in findings[:20]]


def _rejection(
    context: Context, run: Run, fault: Finding, audit: Json | None = None, failed: bool = True
) -> DreamError:
    """Close the run, and return the error that says so."""
    recovery.close(context, run, fault.code, failed, fault.code)
    advice = f"{fault.next} Live memory is unchanged and the run is closed: plan again and begin a new one.".strip()
    details = _refusal(run, fault._replace(next=advice))
    if audit:
        details.update(audit=audit, errors=audit["errors"])
    return DreamError(fault.code, fault.message, advice, status=run.status, candidateRejected=True, **details)


def _refusal(run: Run, fault: Finding) -> Json:
    """Return the keys that a refusal has on either route."""
    about = {"runId": run.id, "error": {"code": fault.code}, "errors": [fault.json()], "warnings": []}
    return {**about, "summary": "Nothing was committed.", "more": True}
