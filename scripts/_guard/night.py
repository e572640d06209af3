"""A working night, in order: `begin` prints the brief, and `finalize` judges the edits and commits.

start.py has found that there is work. The writer, a model, comes between these commands, and may ask for more
with open_run.py's `page`.
"""

from __future__ import annotations

import argparse
import math
from collections.abc import Callable, Mapping, Sequence

from _dream import cli
from _dream.edits.draft import Draft
from _dream.edits.syntax import Command
from _dream.errors import Finding, Json, as_json
from _dream.host.questions import Questions
from _dream.host.verdict import require_write
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import SourceBlock
from _dream.names import INDEX
from _dream.output import Result
from _dream.replay.recording import drawn_on
from _dream.run import commit, deadlines, recovery, telling
from _dream.run.candidate import examine, fit_index, policy_of
from _dream.run.context import Context
from _dream.run.plan import Plan, has_more
from _dream.run.queue import Queue
from _dream.store import runs
from _dream.store.runs import Run

from . import brief, forget, judging, review, staged
from .entry_ids import EntryIds
from .open_run import OpenRun

MAX_ATTEMPTS = 3


def begin(plan: Plan, args: argparse.Namespace, if_idle: Callable[[Plan, Json], Result]) -> Result:
    """Ask the host whether we may write, catch up on earlier nights, and open a run if there is still work."""
    context, options = plan.context, cli.host_options(args)
    warnings = require_write(context.workspace, options, context.keep_host_zone)
    caught_up: Json = {}
    must_read = plan.has_unread and not options.no_host
    if context.unerased or must_read:
        if context.unerased:
            forget.catch_up(context)
        if must_read:
            caught_up = review.catch_up(context, plan.batch.source_blocks, options.scheduled)
        plan = Plan(context, args.full_history, args.scheduled, args.recall_file)
    if plan.held_by or not (plan.has_work or args.tidy):
        return if_idle(plan, caught_up)

    asked = {"scheduled": options.scheduled, "noHost": options.no_host, "secondReader": args.second_reader}
    run = Run.new(context.workspace, runs.next_id(context.workspace), "short", asked)
    ids = EntryIds(context.memory, context.screen, [])
    made = brief.for_night(plan, ids, warnings, f"{context.workspace.root}/{run.folder}/edits.txt", args.tidy)
    work = OpenRun.begin(plan, run, ids, made, args.tidy, args.review)
    # The lease goes first. A lease without a manifest is known to be a dead start; the reverse would linger unseen.
    run.renew_lease()
    first_page = work.show(1)
    run.save()
    return first_page


def finalize(args: argparse.Namespace) -> Result:
    with recovery.writing(args.workspace) as context:
        if answer := recovery.answer_to_retry(context, args.run):
            return Result(answer)
        run = Run.load(context.workspace, args.run)
        if run.manifest.get("route") == "staged":
            return Result(staged.finalize(context, run, args.entry, args.semantic_review_confirmed, args.review))
        return Result(apply_edits(OpenRun.resume(context, args.run), args.review))


def apply_edits(work: OpenRun, in_review: bool = False, may_send_back: bool = True) -> Json:
    """Apply the edits file to memory as it is now, judge the result, and commit it or say what to change."""
    context, run, kept = work.context, work.run, work.kept
    in_review = in_review or kept["review"] or context.settings.review
    source_blocks, host, queue = work.shown_blocks(), Questions(context.workspace), Queue(context)
    read = list(source_blocks.values())
    commands, errors = work.commands()
    draft = Draft(context.memory)
    draft.apply(commands, source_blocks, work.ids.locate, work.edits_file)
    if draft.wants_fit:
        _fit_index(work, draft)

    policy = policy_of(context)._replace(
        must_shrink=kept["isMaintenance"],
        owner_decides=in_review,
        edits_file=work.edits_file,
        has_reader=judging.has_reader(context, run),
    )
    verdict = examine(context, draft, draft.texts(), read, policy, None if run.manifest.get("noHost") else host)
    answers, wrong_answers = _answers(queue, commands, source_blocks, work.edits_file)
    verdict.errors.extend(errors + wrong_answers)
    judgement = judging.judge(context, run, verdict, host, may_send_back=may_send_back, answers=answers)
    if judgement.errors or judgement.doubts:
        return _send_back(context, run, judgement)

    candidate = judging.judged(context, verdict, judgement, in_review, read)
    for question, cited in judgement.answered:
        queue.close([question])
        candidate.edits.append(question.edit._replace(kind="answer", sources=drawn_on(question.edit.reason, cited)))
    deadlines.mark(candidate.marks, work.shown_lapsed())
    if in_review:
        result = commit.propose(context, run, queue, candidate, kept["leftOut"])
    else:
        note, dream = "", None
        if not judgement.holds:  # or the writer's note may speak of a change that did not pass
            note = " ".join(command.body for command in commands if command.verb == "note")
        if read or candidate.after or candidate.edits or candidate.held or candidate.flags:
            dream = telling.diary_entry(context.screen, candidate, read, kept["leftOut"], note)
        result = commit.commit(context, run, queue, candidate, dream, kept["leftOut"])

    warnings = judgement.warnings + context.memory.findings()
    if unread := len(kept["blocks"]) - len(read):
        warnings.append(Finding("PAGES_UNREAD", f"Blocks on pages that were not shown stay pending ({unread})."))
    return {
        **result,
        "read": judgement.read,
        "questions": candidate.questions(context.screen),
        "errors": [],
        "warnings": as_json(warnings),
        "more": not judgement.reader_failed and has_more(context, kept["fullHistory"]),
    }


def _fit_index(work: OpenRun, draft: Draft) -> None:
    """Shrink the index. What searches recall stays longer, and what the model wrote tonight stays longest."""
    recalls = work.recalls()

    def worth(block: Block) -> float:
        return recalls.strength(INDEX, block.line, block.last_line).weight if block.line else math.inf

    fit_index(work.context, draft, worth)


def _answers(
    queue: Queue, commands: Sequence[Command], source_blocks: Mapping[str, SourceBlock], file: str
) -> tuple[list[judging.Answer], list[Finding]]:
    """Return the questions that `answer` commands settle, and the faults of those commands."""
    answers, errors = {}, []
    for command in commands:
        if command.verb != "answer":
            continue
        questions = {item.edit.id: item for item in queue.questions}
        cited = [source_blocks[source] for source in command.sources if source in source_blocks]
        if unknown := [name for name in command.ids if name not in questions]:
            message = f"{file} line {command.line}: {unknown[0]} is no open question."
            errors.append(Finding("UNKNOWN_ID", message, "Use an id that the brief shows.", file, command.line))
        elif cited and all(block.origin.is_outside for block in cited):
            message = f"{file} line {command.line}: outside words cannot answer for the owner."
            errors.append(Finding("OUTSIDE_WORDS", message, "Leave the question open.", file, command.line))
        else:
            answers.update({name: (questions[name], cited) for name in command.ids})
    return list(answers.values()), errors


def _send_back(context: Context, run: Run, judgement: judging.Judgement) -> Json:
    """Report every fault at once. The third refusal ends the run, so that a confused model cannot loop."""
    errors = sorted(judgement.errors, key=lambda error: error.line or math.inf) + judgement.doubts
    attempts = run.manifest.get("attempts", 0)
    if judgement.errors:  # a doubt uses up no try
        attempts += 1
    if attempts < MAX_ATTEMPTS:
        run.save({"attempts": attempts})
        status = "needs_changes"
        again = cli.command("run_guard.py", "finalize", context.workspace.root, run.id)
        advice = f"Do what the `next` of each error says. Then run (tries left: {MAX_ATTEMPTS - attempts}): {again}"
    else:
        reason = f"Its edits were refused {attempts} times ({errors[0].code})."
        recovery.close(context, run, reason, failed=True, code=errors[0].code)
        status = "candidate_rejected"
        advice = "Stop, and report this. Memory is unchanged, and the next run offers these blocks in a smaller batch."
    return {
        "ok": False,
        "status": status,
        "code": errors[0].code if len({error.code for error in errors}) == 1 else "CANDIDATE_AUDIT_FAILED",
        "message": f"{len(errors)} to fix: see `errors`." if attempts < MAX_ATTEMPTS else errors[0].message,
        "next": advice,
        "runId": run.id,
        "summary": "Nothing was committed.",
        "errors": as_json(errors),
        "warnings": as_json(judgement.warnings),
        "more": True,
    }
