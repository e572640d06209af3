"""What follows from the audit and the reader: the edits go back to the writer, or commit with some changes held."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType

from _dream import files
from _dream.audit.case import Case, Objection
from _dream.audit.changes import Change, stems
from _dream.audit.readings import Reading, readings
from _dream.errors import Finding
from _dream.host.questions import Questions
from _dream.markdown import pins, words
from _dream.markdown.similarity import Index
from _dream.markdown.source_block import SourceBlock, in_context
from _dream.run.candidate import Verdict
from _dream.run.context import Context
from _dream.store.runs import Run

from .reader import PASSES, ModelReader, key_of

Answers = Mapping[str, tuple[str, Sequence[SourceBlock]]]  # by a question's id: its text, and the blocks cited

VERDICTS_FILE = "reader.json"  # in the folder of an open run
_STAND_BY = "If it is right as it stands, leave it, and finalize again."
_UNREAD = Finding("UNREAD", "The reader has not checked it yet.")
_NOT_KEPT = Finding("NOT_KEPT", "The reader took it for a credential, or for what the owner asked not to keep.")
_NEEDS_HELD = Finding("NEEDS_HELD", "It would leave in favour of a text that waits.")
_MOST_NAMED = 5  # passed-over requests in one summary


@dataclass
class Judgement:
    errors: list[Finding]  # they go back to the writer, and use up a try
    warnings: list[Finding]
    holds: dict[Change, Finding]
    doubts: list[Finding] = field(default_factory=list)  # they go back once, and use up no try
    read: bool = False  # the reader passed every change that needed it
    reader_failed: bool = False
    answered: set[str] = field(default_factory=set)
    remarks: list[str] = field(default_factory=list)  # for the summary, the diary and health
    facts: set[Change] = field(default_factory=set)  # holds that may be shown meanwhile, since they are no order


def has_reader(context: Context, run: Run) -> bool:
    is_wanted = context.settings.second_reader or run.manifest.get("secondReader", False)
    return is_wanted and not run.manifest.get("noHost")


def judge(
    context: Context,
    run: Run,
    verdict: Verdict,
    host: Questions,
    *,
    may_send_back: bool,
    answers: Answers = MappingProxyType({}),
) -> Judgement:
    """Decide what becomes of a candidate. If there are errors or doubts, nothing else of the result is settled."""
    judgement = Judgement(list(verdict.errors), list(verdict.warnings), verdict.holds())
    may_doubt = may_send_back and not run.manifest.get("doubted")
    if not has_reader(context, run):
        _without_reader(judgement, verdict, answers, may_doubt)
    elif not judgement.errors:
        path = f"{run.folder}/{VERDICTS_FILE}"
        model = context.settings.reader_model or context.settings.model
        reader = ModelReader(host, model, verdict.case.source_blocks, context.workspace.json(path) or {})
        _with_reader(judgement, verdict.case, reader, answers, may_doubt)
        if judgement.doubts:
            run.write(VERDICTS_FILE, files.json_bytes(reader.verdicts))
    if judgement.doubts:
        run.manifest["doubted"] = True
    return judgement


def _without_reader(judgement: Judgement, verdict: Verdict, answers: Answers, may_doubt: bool) -> None:
    for doubt in verdict.objections("doubt"):
        if doubt.change in judgement.holds:
            continue
        if may_doubt:
            judgement.doubts.append(_with_source(verdict.case, doubt))
        else:
            judgement.warnings.append(doubt.finding._replace(next="It was committed. `undo` takes it back."))
    for question_id, (_, cited) in answers.items():
        if any(block.origin.is_trusted for block in cited):
            judgement.answered.add(question_id)
    judgement.facts = {change for change in judgement.holds if _only_updates(verdict.case, change)}
    judgement.read = not any(readings(verdict.case)) and not answers
    if not judgement.read:
        judgement.remarks.append("The changes were not read, since there is no reader.")


def _only_updates(case: Case, change: Change) -> bool:
    """Whether a change replaces entries, and neither they nor its text look like an order."""
    citation = change.citation
    texts = "\n".join((citation.body, *(in_context(block) for _, block in citation.entries)))
    return citation.verb == "replace" and not pins.may_be_order(texts, case.policy.pins)


def _with_reader(judgement: Judgement, case: Case, reader: ModelReader, answers: Answers, may_doubt: bool) -> None:
    waiting = judgement.holds.keys()
    changes = [reading._replace(waits=not waiting.isdisjoint(reading.changes)) for reading in readings(case)]
    screen = case.shown.screen
    questions = {
        question_id: Reading([], "questions", cited, [("question", screen.text(text))])
        for question_id, (text, cited) in answers.items()
    }
    used = {block for _, cited in answers.values() for block in cited}
    citations = {change.citation for change in (*case.changes.added, *case.changes.removed)}
    for citation in citations.union(question.citation for question in case.changes.questions):
        used.update(citation.source_blocks)
    unused = [block for block in case.source_blocks if block not in used and not block.origin.is_outside]
    reader.read([*changes, *questions.values()], unused)

    said = [(reading, screen.text(reader.verdicts.get(key_of(reading), ""))) for reading in changes]
    doubts = _hold_what_failed(judgement, case, said)
    for question_id, reading in questions.items():
        if (word := screen.text(reader.verdicts.get(key_of(reading), ""))) in PASSES:
            judgement.answered.add(question_id)
        elif word:
            message = f"The reader does not find {question_id} settled: {word}"
            doubts.append(Finding("READER_OBJECTS", message, "Cite the block that settles it, or leave it open."))
    missed = [block for block in unused if reader.verdicts.get(key_of(block)) == "missed"]
    doubts += map(_passed_over, missed)
    judgement.doubts = doubts if may_doubt else []
    judgement.read = all(word in PASSES for _, word in said) and len(judgement.answered) == len(answers)
    if missed:
        named = "; ".join(f'"{words.excerpt(block.text, 120)}" ({block.path})' for block in missed[:_MOST_NAMED])
        judgement.remarks.append(f"{words.counted(len(missed), 'request')} of the owner's went unused: {named}.")
    if unread := sum(not word for _, word in said):
        judgement.remarks.append(f"Not read, and so not committed: {words.counted(unread, 'change')}.")
    if failure := reader.failure:
        judgement.reader_failed, judgement.read = True, False
        message = f"The reader failed. {screen.text(failure.message)}"
        judgement.warnings.append(Finding("SECOND_READER_FAILED", message, failure.next_step))
        judgement.remarks.append(f"{message} {failure.next_step}")


def _hold_what_failed(judgement: Judgement, case: Case, said: Sequence[tuple[Reading, str]]) -> list[Finding]:
    """Hold each change that the reader did not pass, and return the objections that its writer may yet mend."""
    doubts = []
    judgement.facts = {change for reading, word in said if word == "fact" for change in reading.changes}
    judgement.facts.intersection_update(judgement.holds)
    for reading, word in said:
        if word != "fact":
            judgement.facts.difference_update(reading.changes)
        if word in PASSES or (reading.waits and word.startswith("stranger")):
            continue
        first, reason = reading.changes[0], _UNREAD
        if word == "private":
            file, line = case.location(first)
            reason, fix = _NOT_KEPT, "Leave that part out, or the whole change is dropped."
            doubts.append(Finding(reason.code, f"{file} line {line}: {reason.message}", fix, file, line))
        elif word:
            cause, fix = f"was not passed by the reader ({word})", "Mend it or leave it out, or it waits for the owner."
            objection = case.objection("doubt", "READER_OBJECTS", first, cause, fix)
            reason = objection.as_reason()
            doubts.append(_with_source(case, objection))
        for change in reading.changes:
            if judgement.holds.get(change) != _NOT_KEPT:
                judgement.holds[change] = reason
    # The reader may have let an entry go because a new text carries it on, so it must stay while that text waits.
    waiting = Index(stems(change.block.text) for change in case.changes.added if change in judgement.holds)
    for retired in (reading.changes[0] for reading, _ in said if reading.relies_on):
        own = stems(retired.block.text)
        if any(words.share(own, set(waiting.texts[at])) >= 0.4 for at in waiting.like(own, 3)):
            judgement.holds.setdefault(retired, _NEEDS_HELD)
    return doubts


def _passed_over(block: SourceBlock) -> Finding:
    message = f"No edit uses the owner's request in {block.path} line {block.line}: `{words.excerpt(block.text, 300)}`"
    return Finding("REQUEST_UNUSED", message, "Keep it. If memory has it already, finalize again as you are.")


def _with_source(case: Case, doubt: Objection) -> Finding:
    finding, change = doubt.finding, doubt.change
    cited = []
    if change:
        cited += [block.text for block in case.own_sources(change)[:3]]
        entries = change.citation.entries
        own = [entry for entry in entries if entry == (change.path, change.block)] or entries[:1]
        cited += [case.shown.before(path).block(old) for path, old in own]
    quoted = " ".join(f"`{words.excerpt(text, 300)}`" for text in cited)
    message = f"{finding.message} Its source: {quoted}" if quoted else finding.message
    return finding._replace(message=message, next=f"{finding.next} {_STAND_BY}")
