"""One night on the short route, top to bottom: `start`, `page`, `finalize`.

Most nights have nothing to do, so what only a working night needs is imported where the work begins.
"""

from __future__ import annotations

import argparse
import math

from _dream import cli, host
from _dream.cli import Result
from _dream.errors import DreamError, Finding, Json, as_json
from _dream.run import recovery
from _dream.run.context import Context
from _dream.run.plan import Plan, has_more
from _dream.store import runs
from _dream.store.runs import Run

MAX_ATTEMPTS = 3


def start(args: argparse.Namespace) -> Result:
    """Clear what an earlier run left, find the new blocks, and print page 1 of the brief."""
    host.check_options(args)
    with recovery.writing(args.workspace) as context:
        recovery.clear_the_way(context)
        context.establish()
        plan = Plan(context, args.full_history, args.scheduled, args.recall_file)
        context.stat_cache.save()
        if plan.held_by or (plan.noop and not args.tidy):
            return _nothing_to_do(plan, args)
        warnings = host.require_write(context.workspace, args, context.keep_host_zone)

        from .open_run import OpenRun

        run = Run.new(context.workspace, runs.next_id(context.workspace), "short", scheduled=args.scheduled)
        work = OpenRun.begin(plan, run, warnings, tidy=args.tidy, review=args.review)
        # The lease first: one with no manifest is known for a dead start, while the reverse would linger unseen.
        run.renew_lease()
        first_page = work.show(1)
        run.save()
        return first_page


def page(args: argparse.Namespace) -> Result:
    """A further page of the brief, or more of memory. A block counts as read only if its page was shown."""
    from .open_run import OpenRun

    with recovery.writing(args.workspace) as context:
        work = OpenRun.resume(context, Run.load(context.workspace, args.run))
        if args.file is None and args.find is None:
            return work.show(args.number)
        return work.look_up(args.file, args.find, args.number)


def finalize(context: Context, run: Run, review: bool) -> Json:
    """Apply the edits file to memory as it is now, audit the result, and commit it or say what to change."""
    from _dream.edits.draft import Draft
    from _dream.run import commit
    from _dream.run.candidate import examine

    from .open_run import OpenRun

    work = OpenRun.resume(context, run)
    review = review or work.review or context.settings.review
    source_blocks = work.shown_blocks()
    commands, syntax_errors = work.commands()

    draft = Draft(context.memory)
    draft.apply(commands, source_blocks, work.ids.locate, work.edits_file)
    if draft.wants_fit:
        from .fitting import fit_index

        fit_index(context, draft, work.recalls())
    read = list(source_blocks.values())
    verdict = examine(
        context, draft, draft.texts(), read, must_shrink=work.is_maintenance, review=review, edits_file=work.edits_file
    )
    if errors := sorted(syntax_errors + verdict.errors, key=lambda error: error.line or math.inf):
        return _refuse(context, run, errors, verdict.warnings)

    proposal = commit.marking_as_read(verdict.proposal, read)
    has_news = bool(read or proposal.after or proposal.records)
    told = (read, work.bytes_shown(), work.left_out, draft.remark)
    dream = commit.diary_entry(context.screen, run, proposal, *told) if has_news else None
    result = commit.commit_or_propose(context, run, proposal, dream, work.left_out, review)
    more = result["status"] == "committed" and has_more(context, work.full_history)
    warnings = as_json(verdict.warnings + work.unread_pages() + context.memory.findings())
    return {**result, "questions": proposal.questions(), "errors": [], "warnings": warnings, "more": more}


def _refuse(context: Context, run: Run, errors: list[Finding], warnings: list[Finding]) -> Json:
    """Every error at once. The third refusal ends the run, so that a confused model cannot loop."""
    attempts = run.manifest.get("attempts", 0) + 1
    summary = f"{len(errors)} to fix, first: {errors[0].message}"
    if attempts < MAX_ATTEMPTS:
        run.save(attempts=attempts)
        status = "needs_changes"
        again = cli.command("run_guard.py", "finalize", context.workspace.root, run.id)
        advice = f"Write the whole edits file again, mended (tries left: {MAX_ATTEMPTS - attempts}), then run: {again}"
    else:
        recovery.close(context, run, f"Its edits were refused {attempts} times ({errors[0].code}).", failed=True)
        status = "candidate_rejected"
        advice = "Stop, and report this. Memory is unchanged, and the next run offers these blocks in a smaller batch."
    code = errors[0].code if len({error.code for error in errors}) == 1 else "CANDIDATE_AUDIT_FAILED"
    failure = {"ok": False, "status": status, "code": code, "message": summary, "next": advice, "runId": run.id}
    return {
        **failure,
        "summary": "Nothing was committed.",
        "errors": as_json(errors),
        "warnings": as_json(warnings),
        "more": True,
    }


def _nothing_to_do(plan: Plan, args: argparse.Namespace) -> Result:
    context, older = plan.context, plan.backlog.older
    warnings = plan.warnings()
    remarks = [warning.message for warning in warnings[:5]]
    data: Json = {"ok": True, "noop": True, "olderLogs": older, "warnings": as_json(warnings[:20])}
    if older:
        remarks.append(f"{older} older logs were never consolidated; `start --full-history` takes them.")
    if left_out := plan.backlog.withheld():
        remarks.append(f"Left out: {left_out}.")
    if plan.held_by == "gate":
        remarks.insert(0, f"The last dream was under {context.settings.gate_hours:g} hours ago.")
    if plan.held_by == "review":
        waiting = recovery.waiting_proposal(context)
        if args.tidy:
            raise DreamError(
                "PROPOSAL_WAITING", waiting["message"], "The owner approves or rejects it first.", **waiting["proposal"]
            )
        if not args.scheduled:  # it was announced once
            remarks.insert(0, f"{waiting['message']} Diff: {waiting['proposal']['diffFile']}")
            remarks.append(
                f"On their word run `{waiting['proposal']['approve']}` or `{waiting['proposal']['reject']}`."
            )
        data["proposal"] = waiting["proposal"]
    line = " ".join(" ".join(["Nothing to do.", *remarks]).split("\n"))
    return Result({**data, "heldBy": plan.held_by or None, "message": line}, line)
