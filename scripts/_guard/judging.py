"""What follows from the audit's objections: the edits go back to the writer, or commit with some changes held."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from _dream.audit.case import Objection
from _dream.audit.changes import Change
from _dream.edits.syntax import Command
from _dream.errors import DreamError, Finding
from _dream.host.questions import Questions
from _dream.markdown import words
from _dream.run import held
from _dream.run.candidate import Verdict
from _dream.run.context import Context
from _dream.store.held import HeldChange
from _dream.store.runs import Run

from . import second_reader
from .second_reader import Reading

Examine = Callable[[Sequence[Command], bool], Verdict]  # the commands, and whether they are what a hold left over

_STAND_BY = "If it is right as it stands, leave it, and finalize again."
_NEEDS_HELD = Finding("NEEDS_HELD", "It makes sense only with another change that waits.")
_MAX_ROUNDS = 10  # of holding what needs a held change


class Judgement(NamedTuple):
    errors: list[Finding]  # they use up a try
    doubts: list[Finding]  # they do not
    warnings: list[Finding]
    holds: dict[Change, Finding]


class Judge:
    """For one `finalize`. The run's manifest remembers which rounds are used up."""

    def __init__(self, context: Context, run: Run, questions: Questions, may_send_back: bool) -> None:
        self.context, self.manifest, self.questions, self.may_send_back = (
            context,
            run.manifest,
            questions,
            may_send_back,
        )
        self.has_reader = self.manifest.get("secondReader", False) or context.settings.second_reader

    def judge(self, verdict: Verdict) -> Judgement:
        holds = verdict.holds()
        doubts = [each for each in verdict.objections("doubt") if each.change not in holds]
        arguable = [each for each in verdict.objections("refuse") if each.is_arguable and self.has_reader]
        is_refused = len(verdict.errors) > len(arguable)
        if doubts and self.may_send_back and not self.manifest.get("doubted"):
            self.manifest["doubted"] = True
            errors = verdict.errors if is_refused else []
            sent = [*doubts, *([] if is_refused else arguable)]
            return Judgement(errors, [_with_source(verdict, each) for each in sent], verdict.warnings, holds)
        if is_refused:
            return Judgement(verdict.errors, [], verdict.warnings, holds)
        return self._after_reading(verdict, doubts, arguable, holds)

    def _after_reading(
        self, verdict: Verdict, doubts: list[Objection], arguable: list[Objection], holds: dict[Change, Finding]
    ) -> Judgement:
        warnings = list(verdict.warnings)
        questioned = {each.change for each in (*doubts, *arguable) if each.change}
        readings = (
            second_reader.readings(verdict.case, questioned, holds.keys() - questioned) if self.has_reader else []
        )
        answers = self._read(readings, warnings)
        if errors := [each.finding for each in arguable if each.change not in answers]:
            return Judgement(errors, [], warnings, holds)
        fix = "Mend it, or leave it out. If the reader still objects, it is held for the owner."
        objected = [
            verdict.case.objection(
                "doubt", "READER_OBJECTS", change, f"was not accepted by the second reader: {why}", fix
            )
            for change, why in answers.items()
            if why
        ]
        if objected and self.may_send_back and self.manifest.get("readerRequests", 0) < second_reader.MAX_REQUESTS:
            return Judgement([], [_with_source(verdict, each) for each in objected], warnings, holds)
        standing = [each for each in doubts if each.change not in answers or each.finding.code == "UNSEEN_ENTRY"]
        for each in (*objected, *standing):
            if each.change and (each in objected or _is_grave(verdict, each)):
                holds[each.change] = each.as_reason()
            else:
                warnings.append(each.finding._replace(next="It was committed. `undo` takes it back."))
        return Judgement([], [], warnings, holds)

    def _read(self, readings: list[Reading], warnings: list[Finding]) -> dict[Change, str]:
        """What the reader says of each. It is not asked twice about what it accepted."""
        if not readings:
            return {}
        known = self.manifest.setdefault("readerAccepts", {})
        reasons: dict[str, str] = {}
        unread = [each for each in readings if not known.get(each.key)]
        if unread and self.manifest.get("readerRequests", 0) < second_reader.MAX_REQUESTS:
            self.manifest["readerRequests"] = self.manifest.get("readerRequests", 0) + 1
            try:
                reasons = second_reader.read(self.questions, self.context.settings.model, unread)
            except DreamError as error:
                message = f"No second reader tonight. {error.message}"
                warnings.append(Finding("SECOND_READER_FAILED", message, error.next_step))
            known.update({key: not reason for key, reason in reasons.items()})
        return {
            each.change: "" if known[each.key] else self.context.screen.text(reasons.get(each.key, "as before"))
            for each in readings
            if each.key in known
        }


def less_held(
    context: Context, verdict: Verdict, holds: dict[Change, Finding], commands: Sequence[Command], examine: Examine
) -> tuple[Verdict, list[HeldChange]]:
    """The verdict on the rest of the night, and what waits. What cannot stand without a held change waits with it."""
    waiting: list[HeldChange] = []
    for _ in range(_MAX_ROUNDS):
        if not holds:
            break
        holds = _with_dependants(verdict, holds)
        waiting += held.set_apart(verdict.case, holds, len(waiting) + 1)
        commands = held.less_held(commands, holds)
        verdict = examine(commands, True)
        failing = (each for each in verdict.objections("refuse") if not each.is_arguable)
        holds = {each.change: _NEEDS_HELD for each in failing if each.change and each.change.citation.line}
    return verdict, held.with_needs(context, waiting)


def certain_errors(verdict: Verdict) -> list[Finding]:
    """Less those that the second reader may lift, which have been dealt with by now."""
    lifted = {each.finding for each in verdict.objections("refuse") if each.is_arguable}
    return [each for each in verdict.errors if each not in lifted]


def _with_dependants(verdict: Verdict, holds: dict[Change, Finding]) -> dict[Change, Finding]:
    """The rest of each command that goes whole, and the retiring of an entry that a held text was made from."""
    changes = verdict.case.changes
    whole = {each.citation.line: why for each, why in holds.items() if each.citation.verb != "add" or each.block.level}
    drawn_on = {entry for each in holds if each.citation.verb == "add" for entry in each.citation.entries}
    for each in changes.removed:
        if (each.path, each.block) in drawn_on and each.citation.verb == "retire":
            whole.setdefault(each.citation.line, _NEEDS_HELD)
    lines = ((each, each.citation.line) for each in (*changes.added, *changes.removed, *changes.moved))
    return {**{each: whole[line] for each, line in lines if line and line in whole}, **holds}


def _is_grave(verdict: Verdict, doubt: Objection) -> bool:
    """With nobody to settle it, a doubt may not make a pin, nor put unrelated text in an entry's place."""
    if doubt.change is None or doubt.finding.code == "UNSEEN_ENTRY":
        return False
    case, citation = verdict.case, doubt.change.citation
    replaced = [old.text for _, old in citation.entries] if citation.verb == "replace" else []
    makes_pin = case.has_pin_marker(citation.body) and not any(map(case.has_pin_marker, replaced))
    return makes_pin or (bool(replaced) and doubt.finding.code == "UNRELATED_TEXT")


def _with_source(verdict: Verdict, doubt: Objection) -> Finding:
    finding, citation = doubt.finding, doubt.change.citation if doubt.change else None
    cited = [each.text for each in citation.source_blocks] if citation else []
    cited += [verdict.case.shown.before(path).block(old) for path, old in citation.entries] if citation else []
    quoted = " ".join(f"`{words.excerpt(text, 300)}`" for text in cited[:3])
    message = f"{finding.message} Its source: {quoted}" if quoted else finding.message
    return finding._replace(message=message, next=f"{finding.next} {_STAND_BY}")
