"""A working night's second half: from the edits file, through the audit and the reader, to the commit."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from _dream import cli
from _dream.edits.draft import Draft
from _dream.edits.syntax import Command
from _dream.errors import Finding, Json, as_json
from _dream.host.questions import Questions
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import SourceBlock
from _dream.names import INDEX
from _dream.replay.recording import drawn_on
from _dream.run import commit, deadlines, holding, recovery, telling
from _dream.run.candidate import Candidate, Verdict, examine, fit_index, policy_of
from _dream.run.context import Context
from _dream.run.plan import has_more
from _dream.run.queue import Queue
from _dream.sources.recalls import Recalls
from _dream.store.records import Item
from _dream.store.runs import Run

from . import judging
from .judging import Judgement, judge
from .open_run import OpenRun

MAX_ATTEMPTS = 3

_Answers = dict[str, tuple[Item, list[SourceBlock]]]  # by a question's id


def finalize(context: Context, run: Run, review: bool, may_send_back: bool = True) -> Json:
    """Apply the edits file to memory as it is now, judge the result, and commit it or say what to change."""
    work = OpenRun.resume(context, run)
    review = review or work.review or context.settings.review
    source_blocks, host, queue = work.shown_blocks(), Questions(context.workspace), Queue(context)
    read = list(source_blocks.values())
    commands, errors = work.commands()

    draft = Draft(context.memory)
    draft.apply(commands, source_blocks, work.ids.locate, work.edits_file)
    if draft.wants_fit:
        _fit_index(context, draft, work.recalls())
    policy = policy_of(context)._replace(
        must_shrink=work.is_maintenance,
        owner_decides=review,
        edits_file=work.edits_file,
        has_reader=judging.has_reader(context, run),
    )
    verdict = examine(context, draft, draft.texts(), read, policy, None if run.manifest.get("noHost") else host)
    answers = _answers(queue, commands, source_blocks, work.edits_file, errors)
    verdict.errors.extend(errors)
    asked = {question_id: (item.edit.reason, cited) for question_id, (item, cited) in answers.items()}
    judgement = judge(context, run, verdict, host, may_send_back=may_send_back, answers=asked)
    if judgement.errors or judgement.doubts:
        return _send_back(context, run, judgement)

    candidate = judged(context, verdict, judgement, review, read)
    for question_id in sorted(judgement.answered):
        item, cited = answers[question_id]
        queue.close([item])
        candidate.edits.append(item.edit._replace(kind="answer", sources=drawn_on(item.edit.reason, cited)))
    deadlines.mark(candidate.marks, work.shown_lapsed())
    if review:
        result = commit.propose(context, run, queue, candidate, work.left_out)
    else:
        # The writer's note may speak of a change that did not pass.
        note = "" if judgement.holds else " ".join(command.body for command in commands if command.verb == "note")
        has_news = read or candidate.after or candidate.edits or candidate.held or candidate.flags
        dream = telling.diary_entry(context.screen, candidate, read, work.left_out, note) if has_news else None
        result = commit.commit(context, run, queue, candidate, dream, work.left_out)
    warnings = judgement.warnings + work.unread_pages() + context.memory.findings()
    return {
        **result,
        "read": judgement.read,
        "questions": candidate.questions(context.screen),
        "errors": [],
        "warnings": as_json(warnings),
        "more": not judgement.reader_failed and has_more(context, work.full_history),
    }


def judged(
    context: Context, verdict: Verdict, judgement: Judgement, review: bool, read: Sequence[SourceBlock]
) -> Candidate:
    """Return what follows from a judgement: the candidate that commits, what waits, and which blocks count as read."""
    if review:
        candidate = holding.for_review(context, verdict, judgement.holds)
    else:
        candidate = holding.apart(context, verdict, judgement.holds, judgement.facts)
    candidate = candidate._replace(has_outside_words=not all(block.origin.is_trusted for block in read))
    if judgement.reader_failed:  # nobody has checked whether a request was passed over
        cited = {(block.scope, block.key) for edit, _ in verdict.traced for block in edit.sources}
        cited.update((block.scope, block.key) for item in candidate.held for block in item.edit.sources)
        read = [block for block in read if (block.scope, block.key) in cited]
    remarks = list(judgement.remarks)
    if any(reason.code == holding.NOT_KEPT for reason in judgement.holds.values()):
        remarks.append("What the reader took for private or for a credential was left out.")
    candidate = candidate._replace(remarks=remarks, reader_failed=judgement.reader_failed)
    return commit.marking_as_read(candidate, read)


def _answers(
    queue: Queue,
    commands: Sequence[Command],
    source_blocks: Mapping[str, SourceBlock],
    file: str,
    errors: list[Finding],
) -> _Answers:
    """Return the questions that `answer` commands name, each with the blocks cited. Their faults go to `errors`."""
    open_questions = {item.edit.id: item for item in queue.questions}
    answers: _Answers = {}
    for command in commands:
        if command.verb != "answer":
            continue
        where = f"{file} line {command.line}"
        unknown = [question_id for question_id in command.ids if question_id not in open_questions]
        cited = [source_blocks[source] for source in command.sources if source in source_blocks]
        if unknown:
            message = f"{where}: {unknown[0]} is no open question."
            errors.append(Finding("UNKNOWN_ID", message, "Use an id that the brief shows.", file, command.line))
        elif cited and all(block.origin.is_outside for block in cited):
            message = f"{where}: outside words cannot answer for the owner."
            errors.append(Finding("OUTSIDE_WORDS", message, "Leave the question open.", file, command.line))
        else:
            answers.update({question_id: (open_questions[question_id], cited) for question_id in command.ids})
    return answers


def _send_back(context: Context, run: Run, judgement: Judgement) -> Json:
    """Report every fault at once. The third refusal ends the run, so that a confused model cannot loop."""
    attempts = run.manifest.get("attempts", 0) + bool(judgement.errors)  # a doubt uses up no try
    errors = [*sorted(judgement.errors, key=lambda error: error.line or math.inf), *judgement.doubts]
    if attempts < MAX_ATTEMPTS:
        run.save({"attempts": attempts})
        status = "needs_changes"
        again = cli.command("run_guard.py", "finalize", context.workspace.root, run.id)
        todo = errors[0].next if len(errors) == 1 else "Do what the `next` of each error says."
        advice = f"{todo} Then run (tries left: {MAX_ATTEMPTS - attempts}): {again}"
    else:
        reason = f"Its edits were refused {attempts} times ({errors[0].code})."
        recovery.close(context, run, reason, failed=True, code=errors[0].code)
        status = "candidate_rejected"
        advice = "Stop, and report this. Memory is unchanged, and the next run offers these blocks in a smaller batch."
    return {
        "ok": False,
        "status": status,
        "code": errors[0].code if len({error.code for error in errors}) == 1 else "CANDIDATE_AUDIT_FAILED",
        "message": f"{len(errors)} to fix, first: {errors[0].message}",
        "next": advice,
        "runId": run.id,
        "summary": "Nothing was committed.",
        "errors": as_json(errors),
        "warnings": as_json(judgement.warnings),
        "more": True,
    }


def _fit_index(context: Context, draft: Draft, recalls: Recalls) -> None:
    """What searches recall stays longer, and what the model wrote tonight stays longest."""

    def worth(block: Block) -> float:
        return recalls.strength(INDEX, block.line, block.last_line).weight if block.line else math.inf

    fit_index(context, draft, worth)
