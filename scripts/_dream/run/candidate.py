"""From a candidate to what a commit needs: the audit's verdict, the ledger's records and the cursor's marks."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from _dream import clock
from _dream.audit.case import Case, Objection, Policy, Severity
from _dream.audit.changes import Change, Changes, compare
from _dream.audit.conservation import remains
from _dream.audit.origin import attributed
from _dream.audit.rules import audit
from _dream.edits.draft import Draft
from _dream.errors import Finding
from _dream.host.questions import Questions
from _dream.markdown import blocks, words
from _dream.markdown.document import Document
from _dream.markdown.source_block import SourceBlock
from _dream.markdown.view import size
from _dream.names import INDEX, log_date
from _dream.privacy.screen import ScreenedCandidate
from _dream.store import held
from _dream.store.cursor import Marks
from _dream.store.held import HeldChange, HeldRun
from _dream.store.ledger import ChangeKind, Record

from .context import Context
from .history import EntryHistory
from .records import Recorder

_STANDING_BYTES = len(blocks.STANDING_LINE) + 2


class Candidate(NamedTuple):
    before: dict[str, str]
    after: dict[str, str]
    records: list[Record]
    marks: Marks
    irreducible: bool = False
    changed_pins: Sequence[str] = ()  # in words, old and new
    held: Sequence[HeldChange] = ()  # what was set apart from it or, in a proposal, all of it

    @property
    def has_standing_line(self) -> bool:
        return blocks.STANDING_LINE in self.after.get(INDEX, "")

    def index_size(self, context: Context) -> int:
        return size(self.after[INDEX]) if INDEX in self.after else context.memory.size(INDEX)

    def tally(self, path: str = "") -> str:
        """Such as "2 added, 1 moved", for one file or for all."""
        done: dict[ChangeKind, str] = {
            "add": "added",
            "replace": "replaced",
            "move": "moved",
            "retire": "retired",
            "remove": "removed",
            "answer": "answered",
        }
        counts = Counter(
            each.change
            for each in self.records
            if path in ("", each.file, each.to) and (each.old or each.change in ("add", "answer"))
        )
        return ", ".join(f"{counts[change]} {word}" for change, word in done.items() if counts[change])

    @property
    def flags(self) -> list[Record]:
        return [each for each in self.records if each.change == "flag"]

    def questions(self) -> list[str]:
        return [each.reason + (f" (about: {words.excerpt(each.old, 120)})" if each.old else "") for each in self.flags]


class Verdict(NamedTuple):
    candidate: Candidate
    errors: list[Finding]
    warnings: list[Finding]
    case: Case
    raised: list[Objection]

    def objections(self, severity: Severity) -> list[Objection]:
        return [each for each in self.raised if each.severity == severity]

    def holds(self) -> dict[Change, Finding]:
        """Each change that only the owner can decide, with the reason."""
        return {each.change: each.as_reason() for each in self.objections("hold") if each.change}


def examine(
    context: Context,
    draft: Draft,
    after: dict[str, str],
    source_blocks: Sequence[SourceBlock],
    *,
    must_shrink: bool = False,
    review: bool = False,
    approved: bool = False,
    edits_file: str = "",
    also_read: Sequence[str] = (),
    host: Questions | None = None,
    has_reader: bool = False,
) -> Verdict:
    """Every writer's candidate comes through here. `source_blocks` are those that the run was shown."""
    memory, settings = context.memory, context.settings
    changes = compare(draft, after, source_blocks)
    host = host if settings.asks_host_origin else None
    untrusted = host.untrusted_logs(_logs_behind_index(context, changes, source_blocks)) if host else ()
    policy = Policy(
        settings.soft_bytes, settings.hard_bytes, settings.pins, clock.today(), context.state.cutoff,
        must_shrink, review, edits_file, approved, untrusted, has_reader,
    )  # fmt: skip
    history, shown = EntryHistory(context, untrusted), ScreenedCandidate(context.screen, memory, after)
    case = Case(memory, after, changes, policy, history, shown, source_blocks, also_read)
    raised = audit(case)
    after = _with_attributions(case, {each.change for each in raised if each.severity == "hold"})
    shown = shown if after == case.after else ScreenedCandidate(context.screen, memory, after)
    records, marks = Recorder(changes, shown).records(draft.questions), history.marks(changes, source_blocks)
    candidate = Candidate(case.before, after, records, marks, case.is_irreducible, list(_changed_pins(case)))
    errors = [each.finding for each in raised if each.severity == "refuse"]
    warnings = [each.finding for each in raised if each.severity == "warn"]
    return Verdict(candidate, draft.errors + errors, draft.warnings + warnings, case, raised)


def _logs_behind_index(context: Context, changes: Changes, source_blocks: Sequence[SourceBlock]) -> set[str]:
    """The logs whose class matters: none, unless the index gains text."""
    gained = [each for each in changes.added if each.path == INDEX and each.citation.verb not in ("pointer", "title")]
    entering = [each.block for each in changes.moved if each.to == INDEX != each.path]
    entering += [block for each in gained for path, block in each.citation.entries if path != INDEX]
    if not gained and not entering:
        return set()
    days = {context.cursor.written(words.gist(block.text), "") for block in entering}
    logs = context.workspace.listing.logs
    earlier = {path for path in logs if log_date(path) in days} if days else set()
    return earlier | {each.path for each in source_blocks if each.path in logs}


def _with_attributions(case: Case, waiting: Collection[Change | None]) -> dict[str, str]:
    """A report of outside words says whose they were. No line is added, so every block keeps its number."""
    lines: dict[str, list[str]] = {}
    for change in case.changes.added:
        if change.block.is_entry and change.origin.is_outside and change.path != INDEX and change not in waiting:
            change.block = attributed(change.block, change.origin.speaker)
            own, first = blocks.split_lines(change.block.raw), change.block.line - 1
            lines.setdefault(change.path, blocks.split_lines(case.after[change.path]))[first : first + len(own)] = own
    return {**case.after, **{path: "".join(each) for path, each in lines.items()}}


def _changed_pins(case: Case) -> Iterator[str]:
    for change in case.changes.removed:
        if change.block.is_entry and case.pins[change.path].hold(change.block) and not remains(case, change):
            heir = change.successor
            old = case.shown.before(change.path).block(change.block)
            new = (
                case.shown.after(heir.path).block(heir.block) if heir else case.shown.screen.text(change.citation.body)
            )
            was, now = (words.excerpt(blocks.without_marker(text), 200) for text in (old, new))
            yield f'the pin "{was}" ' + (f'is now "{now}"' if now else "is gone")


def index_room(context: Context, max_lines: int = 10**9) -> tuple[int, int]:
    """The bytes and lines of a healthy index, less the standing line if that is yet to come."""
    reserve = needs_standing_line(context)
    return context.settings.soft_bytes - reserve * _STANDING_BYTES, max_lines - reserve * 2


def needs_standing_line(context: Context) -> bool:
    index = context.memory.text(INDEX)
    return not context.state.has_standing_line and index is not None and blocks.STANDING_LINE not in index


def with_standing_line(context: Context, candidate: Candidate) -> Candidate:
    """The first commit adds it, unless that alone would break the hard limit."""
    before = context.memory.text(INDEX) or ""
    index = candidate.after.get(INDEX, before) or "# Memory\n"
    crosses_limit = 0 <= context.settings.hard_bytes - size(index) < _STANDING_BYTES or candidate.irreducible
    if not needs_standing_line(context) or blocks.STANDING_LINE in index or crosses_limit:
        return candidate
    after = with_notice(index, blocks.STANDING_LINE)
    return candidate._replace(before={**candidate.before, INDEX: before}, after={**candidate.after, INDEX: after})


def with_notice(index: str, line: str) -> str:
    document = Document(INDEX, blocks.parse(index))
    document.add_notice(line)
    return document.text()


def with_held_line(context: Context, candidate: Candidate, changed: HeldRun | None) -> Candidate:
    """The index says whether changes wait, since the nightly job tells nobody. `changed` is not yet on disk."""
    waiting = {each.run_id: each for each in (*held.load(context.workspace), *filter(None, [changed]))}
    is_due = any(each.changes for each in waiting.values())
    before = context.memory.text(INDEX)
    index = candidate.after.get(INDEX, before or "")
    if before is None or is_due == (blocks.HELD_LINE in index):
        return candidate
    if is_due:
        after = with_notice(index or "# Memory\n", blocks.HELD_LINE)
    else:
        after = re.sub(rf"{re.escape(blocks.HELD_LINE)}[ \t]*(?:\r?\n|\r){{0,2}}", "", index)
    if size(index) <= context.settings.hard_bytes < size(after):
        return candidate
    return candidate._replace(before={**candidate.before, INDEX: before}, after={**candidate.after, INDEX: after})
