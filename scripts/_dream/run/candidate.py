"""From a candidate to what a commit needs: the audit's verdict, the ledger's records and the cursor's marks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from _dream import clock
from _dream.audit.case import Case, Policy
from _dream.audit.changes import compare
from _dream.audit.rules import audit
from _dream.edits.draft import Draft
from _dream.errors import Finding
from _dream.markdown import blocks, words
from _dream.markdown.document import Document
from _dream.markdown.source_block import SourceBlock
from _dream.markdown.view import size
from _dream.names import INDEX
from _dream.privacy.screen import ScreenedCandidate
from _dream.store.cursor import Marks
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
        }
        counts = Counter(
            each.change
            for each in self.records
            if path in ("", each.file, each.to) and (each.old or each.change == "add")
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


def examine(
    context: Context,
    draft: Draft,
    after: dict[str, str],
    source_blocks: Sequence[SourceBlock],
    *,
    must_shrink: bool = False,
    review: bool = False,
    edits_file: str = "",
    also_read: Sequence[str] = (),
) -> Verdict:
    """Every writer's candidate comes through here. `source_blocks` are those that the run was shown."""
    memory, settings = context.memory, context.settings
    changes = compare(draft, after, source_blocks)
    policy = Policy(
        settings.soft_bytes, settings.hard_bytes, settings.pins, clock.today(), context.state.cutoff,
        must_shrink, review, edits_file,
    )  # fmt: skip
    history, shown = EntryHistory(context), ScreenedCandidate(context.screen, memory, after)
    case = Case(memory, after, changes, policy, history, shown, source_blocks, also_read)
    objections = audit(case)
    records = Recorder(changes, shown).records(draft.questions)
    candidate = Candidate(case.before, after, records, history.marks(changes, source_blocks), case.is_irreducible)
    errors = [each.finding for each in objections if each.severity == "refuse"]
    warnings = [each.finding for each in objections if each.severity == "warn"]
    return Verdict(candidate, draft.errors + errors, draft.warnings + warnings)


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
    document = Document(INDEX, blocks.parse(index))
    document.add_notice(blocks.STANDING_LINE)
    return candidate._replace(
        before={**candidate.before, INDEX: before}, after={**candidate.after, INDEX: document.text()}
    )
