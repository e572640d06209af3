"""A working night's second half: from the edits file, through the audit, to the commit."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from _dream import cli
from _dream.edits.draft import Draft
from _dream.edits.fit import Budget, fit
from _dream.edits.syntax import Command
from _dream.errors import Finding, Json, as_json
from _dream.host.questions import Questions
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import SourceBlock
from _dream.names import INDEX
from _dream.run import commit, deadlines, held, recovery
from _dream.run.candidate import Verdict, examine, index_room
from _dream.run.context import Context
from _dream.run.plan import has_more
from _dream.run.records import quote_of
from _dream.sources.recalls import Recalls
from _dream.store.ledger import Record
from _dream.store.runs import Run

from . import judging
from .open_run import OpenRun
from .pages import Asked

MAX_ATTEMPTS = 3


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
            has_reader=judging.has_reader(context, run),
        )  # fmt: skip

    verdict = examined(commands, False)
    answers, answer_errors = _answers(context, commands, work.asked, source_blocks, work.edits_file)
    verdict.errors.extend(syntax_errors + answer_errors)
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


def _answers(
    context: Context, commands: Sequence[Command], asked: Asked, source_blocks: Mapping[str, SourceBlock], file: str
) -> tuple[list[Record], list[Finding]]:
    """The ledger's records of the `answer` commands, and what is wrong with them."""
    records: dict[str, Record] = {}
    errors = []
    for command in (each for each in commands if each.verb == "answer"):
        where = f"{file} line {command.line}"
        unknown = [each for each in command.ids if each not in asked]
        cited = [source_blocks[each] for each in command.sources if each in source_blocks]  # the draft names the rest
        if unknown:
            message = f"{where}: {unknown[0]} is not a question of this run."
            errors.append(Finding("UNKNOWN_ID", message, "Use an id that the brief shows.", file, command.line))
        elif cited and all(each.origin.is_outside for each in cited):
            message = f"{where}: outside words cannot answer for the owner."
            errors.append(Finding("OUTSIDE_WORDS", message, "Leave the question open.", file, command.line))
        else:
            quotes = [quote_of(each, context.screen) for each in cited]
            for each in command.ids:
                path, entry, question = asked[each]
                record = Record("answer", path, reason=question, old=entry, sources=quotes)
                records[each] = record.screened(context.screen)
    return list(records.values()), errors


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
