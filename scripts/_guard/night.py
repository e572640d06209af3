"""A working night on the short route, top to bottom: `begin`, `page`, `finalize`."""

from __future__ import annotations

import argparse
import math
from collections.abc import Sequence

from _dream import cli
from _dream.cli import HostOptions
from _dream.edits.draft import Draft
from _dream.edits.fit import Budget, fit
from _dream.edits.syntax import Command
from _dream.errors import Finding, Json, as_json
from _dream.host.questions import Questions
from _dream.host.verdict import require_write
from _dream.markdown.blocks import Block
from _dream.names import INDEX
from _dream.output import Result
from _dream.run import commit, deadlines, held, recovery
from _dream.run.candidate import Verdict, examine, index_room
from _dream.run.context import Context
from _dream.run.plan import Plan, has_more
from _dream.sources.recalls import Recalls
from _dream.store import runs
from _dream.store.manifest import Manifest
from _dream.store.runs import Run

from . import agenda, judging
from .open_run import OpenRun

MAX_ATTEMPTS = 3


def begin(plan: Plan, options: HostOptions, tidy: bool, review: bool, second_reader: bool) -> Result:
    """Ask the host whether we may write, open a run, and show page 1 of its brief."""
    context = plan.context
    warnings = require_write(context.workspace, options, context.keep_host_zone)
    asked: Manifest = {"scheduled": options.scheduled, "noHost": options.no_host, "secondReader": second_reader}
    run = Run.new(context.workspace, runs.next_id(context.workspace), "short", asked)
    work = OpenRun.begin(plan, run, warnings, tidy=tidy, review=review)
    # The lease goes first. A lease without a manifest is known to be a dead start; the reverse would linger unseen.
    run.renew_lease()
    first_page = work.show(1)
    run.save()
    return first_page


def page(args: argparse.Namespace) -> Result:
    """A further page of the brief, or more of memory. A block counts as read only if its page was shown."""
    with recovery.writing(args.workspace) as context:
        work = OpenRun.resume(context, Run.load(context.workspace, args.run))
        if args.file is None and args.find is None:
            return work.show(args.number)
        return work.look_up(args.file, args.find, args.number)


def finalize(context: Context, run: Run, review: bool, may_send_back: bool = True) -> Json:
    """Apply the edits file to memory as it is now, audit the result, and commit it or say what to change."""
    work = OpenRun.resume(context, run)
    review = review or work.review or context.settings.review
    source_blocks, host = work.shown_blocks(), Questions(context.workspace)
    read = list(source_blocks.values())
    commands, syntax_errors = work.commands()

    def examined(commands: Sequence[Command], is_rest: bool) -> Verdict:
        draft = Draft(context.memory)
        draft.apply(commands, source_blocks, work.ids.locate, work.edits_file)
        if is_rest:
            draft.point_to_new_topics()
        if draft.wants_fit or (is_rest and context.memory.size(INDEX) > context.settings.hard_bytes):
            fit_index(context, draft, work.recalls())
        return examine(
            context, draft, draft.texts(), read, must_shrink=work.is_maintenance and not is_rest, review=review,
            edits_file=work.edits_file, host=None if run.manifest.get("noHost") else host,
        )  # fmt: skip

    verdict = examined(commands, False)
    answers, answer_errors = agenda.answers(context, commands, work.asked, source_blocks, work.edits_file)
    verdict.errors.extend(syntax_errors + answer_errors)
    verdict.raised.extend(work.unseen_entries(verdict.case))
    errors, doubts, warnings, holds = judging.Judge(context, run, host, may_send_back).judge(verdict)
    if errors or doubts:
        return _send_back(context, run, errors, doubts, warnings)
    if review:
        waiting = held.in_review(context, verdict.case, holds)
    else:
        verdict, waiting = judging.less_held(context, verdict, holds, commands, examined)
        if errors := judging.certain_errors(verdict):
            return _send_back(context, run, errors, [], warnings)

    candidate = commit.marking_as_read(verdict.candidate._replace(held=waiting), read)
    candidate.records.extend(answers)
    deadlines.mark(candidate.marks, work.shown_lapsed())
    has_news = bool(read or candidate.after or candidate.records or waiting)
    remark = " ".join(each.body for each in commands if each.verb == "note")
    told = (read, work.bytes_shown(), work.left_out, remark)
    dream = commit.diary_entry(context.screen, run, candidate, *told) if has_news else None
    result = commit.commit_or_propose(context, run, candidate, dream, work.left_out, review)
    more = result["status"] == "committed" and has_more(context, work.full_history)
    warnings += work.unread_pages() + context.memory.findings()
    return {**result, "questions": candidate.questions(), "errors": [], "warnings": as_json(warnings), "more": more}


def _send_back(
    context: Context, run: Run, errors: list[Finding], doubts: list[Finding], warnings: list[Finding]
) -> Json:
    """Every error at once. The third refusal ends the run, so that a confused model cannot loop."""
    attempts = run.manifest.get("attempts", 0) + bool(errors)  # a doubt uses up no try
    errors = [*sorted(errors, key=lambda error: error.line or math.inf), *doubts]
    summary = f"{len(errors)} to fix, first: {errors[0].message}"
    if attempts < MAX_ATTEMPTS:
        run.save({"attempts": attempts})
        status = "needs_changes"
        again = cli.command("run_guard.py", "finalize", context.workspace.root, run.id)
        advice = f"Edit just those lines of the edits file (tries left: {MAX_ATTEMPTS - attempts}), then run: {again}"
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


def fit_index(context: Context, draft: Draft, recalls: Recalls) -> None:
    """What searches recall stays longer, and what the model wrote tonight stays longest."""

    def worth(block: Block) -> float:
        return recalls.strength(INDEX, block.line, block.last_line).weight if block.line else math.inf

    if context.memory.text(INDEX) is not None:
        fit(draft, Budget(*index_room(context)), context.settings.pins, worth)
