"""From a draft to what a commit needs: the audit's verdict, the record's edits and the cursor's marks."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from _dream import clock
from _dream.audit.case import Case, Objection, Policy, Severity
from _dream.audit.changes import Change, Changes, compare
from _dream.audit.conservation import remains
from _dream.audit.origin import attributed
from _dream.audit.rules import audit
from _dream.edits.draft import Draft
from _dream.edits.fit import Budget, fit
from _dream.errors import Finding
from _dream.host.questions import Questions
from _dream.markdown import blocks, words
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import SourceBlock
from _dream.markdown.view import size
from _dream.names import INDEX, log_date
from _dream.privacy.screen import Screen, ScreenedCandidate
from _dream.replay.recording import Recorder, Traced
from _dream.sources.marks import marked_logs
from _dream.store.cursor import Marks
from _dream.store.records import Edit, Item

from .context import Context
from .history import EntryHistory
from .notice import with_line

_STANDING_BYTES = len(blocks.STANDING_LINE) + 2


class Candidate(NamedTuple):
    before: dict[str, str]
    after: dict[str, str]
    edits: list[Edit]
    marks: Marks
    flags: Sequence[Edit] = ()  # questions for the owner
    irreducible: bool = False
    changed_pins: Sequence[str] = ()  # in words, old and new
    held: Sequence[Item] = ()  # what was set apart from it or, in review mode, all of it
    remarks: Sequence[str] = ()  # on the reading, for the summary and the diary
    reader_failed: bool = False
    has_outside_words: bool = False  # its writer was shown words that are, or may be, a stranger's

    @property
    def has_standing_line(self) -> bool:
        return blocks.STANDING_LINE in self.after.get(INDEX, "")

    def index_size(self, context: Context) -> int:
        return size(self.after[INDEX]) if INDEX in self.after else context.memory.size(INDEX)

    def questions(self, screen: Screen) -> list[str]:
        shown = [flag.shown(screen) for flag in self.flags]
        return [flag.reason + (f" (about: {words.excerpt(flag.old, 120)})" if flag.old else "") for flag in shown]


class Verdict(NamedTuple):
    candidate: Candidate
    errors: list[Finding]
    warnings: list[Finding]
    case: Case
    raised: list[Objection]
    traced: list[Traced]

    def objections(self, severity: Severity) -> list[Objection]:
        return [objection for objection in self.raised if objection.severity == severity]

    def holds(self) -> dict[Change, Finding]:
        """Return each change that only the owner can decide, with the reason."""
        return {hold.change: hold.as_reason() for hold in self.objections("hold") if hold.change}


def policy_of(context: Context) -> Policy:
    settings = context.settings
    return Policy(settings.soft_bytes, settings.hard_bytes, settings.pins, clock.today(), context.state.cutoff)


def examine(
    context: Context,
    draft: Draft,
    after: dict[str, str],
    source_blocks: Sequence[SourceBlock],
    policy: Policy,
    host: Questions | None = None,
    also_read: Sequence[str] = (),
) -> Verdict:
    """Audit the texts `after`. Every writer's work comes through here, with the blocks that it was shown."""
    memory = context.memory
    changes = compare(draft, after, source_blocks)
    if host and context.settings.asks_host_origin and (logs := _logs_behind_index(context, changes, source_blocks)):
        policy = policy._replace(untrusted_logs=host.untrusted_logs(logs - marked_logs(context.workspace)))
    history = EntryHistory(memory, context.state, context.cursor, policy.untrusted_logs)
    shown = ScreenedCandidate(context.screen, memory, after)
    case = Case(memory, after, changes, policy, history, shown, source_blocks, also_read)
    raised = audit(case)
    after = _with_attributions(case, {objection.change for objection in raised if objection.severity == "hold"})
    recorder = Recorder(case, after)
    traced = recorder.traced()
    candidate = Candidate(
        case.before,
        after,
        [edit for edit, _ in traced],
        history.marks(changes, source_blocks),
        list(map(recorder.question, draft.questions)),
        case.is_irreducible,
        list(_changed_pins(case)),
    )
    errors = [objection.finding for objection in raised if objection.severity == "refuse"]
    warnings = [objection.finding for objection in raised if objection.severity == "warn"]
    return Verdict(candidate, draft.errors + errors, draft.warnings + warnings, case, raised, traced)


def _logs_behind_index(context: Context, changes: Changes, source_blocks: Sequence[SourceBlock]) -> set[str]:
    """Return the logs whose class matters: none, unless the index gains text."""
    gained = [new for new in changes.added if new.path == INDEX and new.citation.verb not in ("pointer", "title")]
    entering = [move.block for move in changes.moved if move.to == INDEX != move.path]
    entering += [block for new in gained for path, block in new.citation.entries if path != INDEX]
    if not gained and not entering:
        return set()
    days = {context.cursor.written(words.gist(block.text), "") for block in entering}
    logs = context.workspace.listing.logs
    earlier = {path for path in logs if log_date(path) in days} if days else set()
    return earlier | {block.path for block in source_blocks if block.path in logs}


def _with_attributions(case: Case, waiting: Collection[Change | None]) -> dict[str, str]:
    """Return the texts with each report of outside words saying whose they were. Every block keeps its line."""
    lines: dict[str, list[str]] = {}
    for change in case.changes.added:
        if change.block.is_entry and change.origin.is_outside and change.path != INDEX and change not in waiting:
            change.block = attributed(change.block, change.origin.speaker)
            own, first = blocks.split_lines(change.block.raw), change.block.line - 1
            if change.path not in lines:
                lines[change.path] = blocks.split_lines(case.after[change.path])
            lines[change.path][first : first + len(own)] = own
    return {**case.after, **{path: "".join(own) for path, own in lines.items()}}


def _changed_pins(case: Case) -> Iterator[str]:
    for change in case.changes.removed:
        if change.block.is_entry and case.pins[change.path].is_pinned(change.block) and not remains(case, change):
            old, new = case.shown.before(change.path).block(change.block), case.shown.screen.text(change.citation.body)
            if heir := change.successor:
                new = case.shown.after(heir.path).block(heir.block)
            was, now = (words.excerpt(blocks.without_marker(text), 200) for text in (old, new))
            yield f'the pin "{was}" ' + (f'is now "{now}"' if now else "is gone")


def index_room(context: Context, max_lines: int = 10**9) -> tuple[int, int]:
    """Return the bytes and lines of a healthy index, without those of the standing line if that is yet to come."""
    if needs_standing_line(context):
        return context.settings.soft_bytes - _STANDING_BYTES, max_lines - 2
    return context.settings.soft_bytes, max_lines


def fit_index(context: Context, draft: Draft, worth: Callable[[Block], float]) -> None:
    """Move entries out until the index is healthy. A new pointer quotes nothing that is private."""
    file = context.screen.file(INDEX, context.memory.text(INDEX) or "", context.memory.blocks(INDEX))
    budget = Budget(*index_room(context))

    def may_quote(block: Block) -> bool:
        headings = " ".join(block.headings)
        return not file.hides(block.line) and context.screen.text(headings) == headings

    fit(draft, budget, context.settings.pins, worth, may_quote=may_quote)


def needs_standing_line(context: Context) -> bool:
    index = context.memory.text(INDEX)
    if context.state.has_standing_line or index is None or blocks.STANDING_LINE in index:
        return False
    return not context.memory.is_read_only(INDEX)


def with_standing_line(context: Context, candidate: Candidate) -> Candidate:
    """Return the candidate with the line that the first commit adds, unless that alone would break the hard limit."""
    before = context.memory.text(INDEX) or ""
    index = candidate.after.get(INDEX, before) or "# Memory\n"
    crosses_limit = 0 <= context.settings.hard_bytes - size(index) < _STANDING_BYTES or candidate.irreducible
    if not needs_standing_line(context) or blocks.STANDING_LINE in index or crosses_limit:
        return candidate
    after = with_line(index, blocks.STANDING_LINE)
    return candidate._replace(before={**candidate.before, INDEX: before}, after={**candidate.after, INDEX: after})
