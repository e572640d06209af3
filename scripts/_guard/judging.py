"""What follows from the audit and the reader: the edits go back to the writer, or commit with some changes held."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from _dream import files
from _dream.audit.case import Case, Objection
from _dream.audit.changes import Change, stems
from _dream.audit.readings import Reading, readings
from _dream.errors import DreamError, Finding
from _dream.host.questions import Questions
from _dream.markdown import pins, words
from _dream.markdown.similarity import Index
from _dream.markdown.source_block import SourceBlock, in_context
from _dream.run import commit, holding
from _dream.run.candidate import Candidate, Verdict
from _dream.run.context import Context
from _dream.store.records import Item
from _dream.store.runs import Run

from .reader import PASSES, ModelReader

Answer = tuple[Item, list[SourceBlock]]  # an open question, and the blocks that are said to settle it

_VERDICTS = "reader.json"  # in the folder of an open run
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
    answered: list[Answer] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # for the summary, the diary and health
    facts: set[Change] = field(default_factory=set)  # holds that may be shown meanwhile, since they are no order


def has_reader(context: Context, run: Run) -> bool:
    is_wanted = context.settings.second_reader or run.manifest.get("secondReader", False)
    return is_wanted and not run.manifest.get("noHost")


def judge(
    context: Context, run: Run, verdict: Verdict, host: Questions, may_send_back: bool, answers: Sequence[Answer] = ()
) -> Judgement:
    """Decide what becomes of a candidate. If there are errors or doubts, nothing else of the result is settled."""
    judgement = Judgement(list(verdict.errors), list(verdict.warnings), verdict.holds())
    may_doubt = may_send_back and not run.manifest.get("doubted")
    if not has_reader(context, run):
        _without_reader(judgement, verdict, answers, may_doubt)
    elif not judgement.errors:
        model = context.settings.reader_model or context.settings.model
        known = context.workspace.json(f"{run.folder}/{_VERDICTS}") or {}
        doubts = _with_reader(judgement, verdict.case, ModelReader(host, model, known), answers)
        if doubts and may_doubt:
            judgement.doubts = doubts
            run.write(_VERDICTS, files.json_bytes(known))
    if judgement.doubts:
        run.manifest["doubted"] = True
    return judgement


def judged(
    context: Context, verdict: Verdict, judgement: Judgement, review: bool, read: Sequence[SourceBlock]
) -> Candidate:
    """Return what follows from a judgement: the candidate that commits, what waits, and which blocks count as read."""
    if review:
        candidate = holding.for_review(context, verdict, judgement.holds)
    else:
        candidate = holding.apart(context, verdict, judgement.holds, judgement.facts)
    if _NOT_KEPT in judgement.holds.values():
        judgement.remarks.append("What the reader took for private or for a credential was left out.")
    candidate = candidate._replace(
        has_outside_words=not all(block.origin.is_trusted for block in read),
        remarks=judgement.remarks,
        reader_failed=judgement.reader_failed,
    )
    if judgement.reader_failed:  # nobody has checked whether a request was passed over
        edits = [edit for edit, _ in verdict.traced] + [item.edit for item in candidate.held]
        cited = {(block.scope, block.key) for edit in edits for block in edit.sources}
        read = [block for block in read if (block.scope, block.key) in cited]
    return commit.marking_as_read(candidate, read)


def _without_reader(judgement: Judgement, verdict: Verdict, answers: Sequence[Answer], may_doubt: bool) -> None:
    for doubt in verdict.objections("doubt"):
        if doubt.change in judgement.holds:
            continue
        if may_doubt:
            judgement.doubts.append(_with_source(verdict.case, doubt))
        else:
            judgement.warnings.append(doubt.finding._replace(next="It was committed. `undo` takes it back."))
    judgement.answered = [(item, cited) for item, cited in answers if any(block.origin.is_trusted for block in cited)]
    judgement.facts = {change for change in judgement.holds if _only_updates(verdict.case, change)}
    judgement.read = not any(readings(verdict.case)) and not answers
    if not judgement.read:
        judgement.remarks.append("The changes were not read, since there is no reader.")


def _only_updates(case: Case, change: Change) -> bool:
    """Whether a change replaces entries, and neither they nor its text look like an order."""
    citation = change.citation
    texts = "\n".join((citation.body, *(in_context(block) for _, block in citation.entries)))
    return citation.verb == "replace" and not pins.may_be_order(texts, case.policy.pins)


def _with_reader(judgement: Judgement, case: Case, reader: ModelReader, answers: Sequence[Answer]) -> list[Finding]:
    """Put the night to the reader, hold what it does not pass, and return what the writer might yet mend."""
    screen, waiting = case.shown.screen, judgement.holds.keys()
    changes = [reading._replace(waits=not waiting.isdisjoint(reading.changes)) for reading in readings(case)]
    questions = [
        Reading([], "questions", cited, [("question", screen.text(item.edit.reason))]) for item, cited in answers
    ]
    used = {block for _, cited in answers for block in cited}
    citations = {change.citation for change in (*case.changes.added, *case.changes.removed)}
    for citation in citations.union(question.citation for question in case.changes.questions):
        used.update(citation.source_blocks)
    unused = [block for block in case.source_blocks if block not in used and not block.origin.is_outside]
    failure = None
    try:
        reader.read(case.source_blocks, changes + questions, unused)
    except DreamError as error:
        failure = Finding("SECOND_READER_FAILED", f"The reader failed. {screen.text(error.message)}", error.next_step)

    said = [(reading, screen.text(reader.verdict(reading))) for reading in changes]
    doubts = _hold_what_failed(judgement, case, said)
    for (item, cited), reading in zip(answers, questions):
        if (word := screen.text(reader.verdict(reading))) in PASSES:
            judgement.answered.append((item, cited))
        elif word:
            message = f"The reader does not find {item.edit.id} settled: {word}"
            doubts.append(Finding("READER_OBJECTS", message, "Cite the block that settles it, or leave it open."))
    if missed := [block for block in unused if reader.verdict(block) == "missed"]:
        doubts += map(_passed_over, missed)
        named = "; ".join(f'"{words.excerpt(block.text, 120)}" ({block.path})' for block in missed[:_MOST_NAMED])
        judgement.remarks.append(f"{words.counted(len(missed), 'request')} of the owner's went unused: {named}.")
    if unread := sum(not word for _, word in said):
        judgement.remarks.append(f"Not read, and so not committed: {words.counted(unread, 'change')}.")
    if failure:
        judgement.reader_failed = True
        judgement.warnings.append(failure)
        judgement.remarks.append(f"{failure.message} {failure.next}")
    else:
        judgement.read = all(word in PASSES for _, word in said) and len(judgement.answered) == len(answers)
    return doubts


def _hold_what_failed(judgement: Judgement, case: Case, said: Sequence[tuple[Reading, str]]) -> list[Finding]:
    """Hold each change that the reader did not pass, and return its objections."""
    doubts = []
    facts = {change for reading, word in said if word == "fact" for change in reading.changes}
    judgement.facts = facts & judgement.holds.keys()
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
