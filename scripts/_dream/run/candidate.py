"""From a candidate to what a commit needs: the audit's verdict, the ledger's records and the cursor's marks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from _dream import clock
from _dream.audit.changes import BY_HAND, Change, Changes, compare
from _dream.audit.cited import source_text
from _dream.audit.literals import Evidence
from _dream.audit.rules import Audit, Policy
from _dream.edits.draft import Citation, Draft
from _dream.errors import Finding, Json
from _dream.markdown import blocks, words
from _dream.markdown.document import Document
from _dream.markdown.source_block import SourceBlock
from _dream.markdown.view import size
from _dream.names import INDEX
from _dream.privacy.screen import ScreenedCandidate
from _dream.store.cursor import Marks
from _dream.store.ledger import Quote, Record

from .context import Context
from .history import EntryHistory

QUOTE_CHARS = 1200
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
        done = {"add": "added", "replace": "replaced", "move": "moved", "retire": "retired", "remove": "removed"}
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
    proposal: Candidate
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
    """Every writer's candidate comes through here. `notes` are the sources that the run was shown."""
    memory, settings = context.memory, context.settings
    changes = compare(draft, after, source_blocks)
    rules = Policy(
        settings.soft_bytes, settings.hard_bytes, settings.pins, clock.today(), context.state.cutoff,
        must_shrink, review, edits_file,
    )  # fmt: skip
    is_hand_edited = any(change.citation.verb == BY_HAND for change in changes.added)
    known = [(memory.text(path) or "", "") for path in {*after, *also_read}]
    background = Evidence([*map(source_text, source_blocks), *known] if is_hand_edited else [])
    history = EntryHistory(context)
    shown = ScreenedCandidate(context.screen, memory, after)
    audit = Audit(memory, after, changes, rules, history, background, shown)
    records = [
        *_records(changes, shown),
        *(_record("flag", each.citation, each.text, shown) for each in draft.questions),
    ]
    before = {path: memory.text(path) or "" for path in after}
    proposal = Candidate(before, after, records, history.marks(changes, source_blocks), audit.irreducible)
    return Verdict(proposal, draft.errors + audit.errors, draft.warnings + audit.warnings)


def index_room(context: Context, max_lines: int = 10**9) -> tuple[int, int]:
    """The bytes and lines of a healthy index, less the standing line if that is yet to come."""
    reserve = needs_standing_line(context)
    return context.settings.soft_bytes - reserve * _STANDING_BYTES, max_lines - reserve * 2


def needs_standing_line(context: Context) -> bool:
    index = context.memory.text(INDEX)
    return not context.state.has_standing_line and index is not None and blocks.STANDING_LINE not in index


def with_standing_line(context: Context, proposal: Candidate) -> Candidate:
    """The first commit adds it, unless that alone would break the hard limit."""
    before = context.memory.text(INDEX) or ""
    index = proposal.after.get(INDEX, before) or "# Memory\n"
    crosses_limit = 0 <= context.settings.hard_bytes - size(index) < _STANDING_BYTES or proposal.irreducible
    if not needs_standing_line(context) or blocks.STANDING_LINE in index or crosses_limit:
        return proposal
    document = Document(INDEX, blocks.parse(index))
    document.add_notice(blocks.STANDING_LINE)
    return proposal._replace(
        before={**proposal.before, INDEX: before}, after={**proposal.after, INDEX: document.text()}
    )


def _records(changes: Changes, shown: ScreenedCandidate) -> Iterator[Record]:
    # New entries that the record of an old one will show: by the command that replaced it, else by likeness.
    replacing = Counter(id(change.citation) for change in changes.removed if change.citation.verb == "replace")
    heirs = {(change.path, id(change.successor)) for change in changes.removed if change.citation.verb == BY_HAND}
    new_text = {id(change.block): shown.after(change.path).block(change.block) for change in changes.added}
    bodies: dict[int, list[str]] = {}
    for change in changes.added:
        bodies.setdefault(id(change.citation), []).append(new_text[id(change.block)])
    # One text may replace thousands of entries. Only the first of their records has all of it, and all its sources.
    firsts: dict[int, Record] = {}
    for change in changes.removed:
        verb, file = change.citation.verb, shown.before(change.path)
        kind = verb if verb in ("replace", "retire") else "replace" if change.successor else "remove"
        key = id(change.citation if verb in ("replace", "retire") else change.successor or change.citation)
        if first := firsts.get(key):
            record = first._replace(new=first.new[:QUOTE_CHARS], sources=first.sources[:3])
        elif verb == "replace":
            new = "\n".join(bodies.get(key, ())) or shown.screen.text(change.citation.body, *change.block.subjects)
            record = firsts[key] = _about(change, kind, shown)._replace(new=new)
        else:
            record = firsts[key] = _about(change, kind, shown)._replace(new=new_text.get(id(change.successor), ""))
        kind = kind if change.block.is_entry else "layout"
        yield record._replace(change=kind, old=file.block(change.block), **_place(change, shown))
    for change in changes.added:
        replacing[id(change.citation)] -= change.block.is_entry
        if (
            change.block.is_entry
            and replacing[id(change.citation)] < 0
            and (change.path, id(change.block)) not in heirs
        ):
            kind = "layout" if change.citation.verb == "pointer" else "add"
            yield _about(change, kind, shown)._replace(new=new_text[id(change.block)])
    for change in changes.moved:
        old = shown.before(change.path).block(change.block)
        yield _about(change, "move", shown)._replace(to=shown.screen.text(change.to), old=old)


def _about(change: Change, kind: str, shown: ScreenedCandidate) -> Record:
    default = "edited by hand in the candidate" if change.citation.verb == BY_HAND else ""
    record = _record(kind, change.citation, change.citation.reason or default, shown)
    return record._replace(old="", **_place(change, shown))


def _place(change: Change, shown: ScreenedCandidate) -> Json:
    heading = shown.screen.text(" > ".join(change.block.headings), change.path)
    return {"file": shown.screen.text(change.path), "heading": heading}


def _record(kind: str, citation: Citation, reason: str, shown: ScreenedCandidate) -> Record:
    screen = shown.screen
    quotes = [
        Quote(screen.text(source_block.path), source_block.date, _quote(source_block))
        for source_block in citation.source_blocks
    ]
    entries = [(screen.text(path), shown.before(path).block(block)) for path, block in citation.entries[:20]]
    if kind == "add":
        quotes += [Quote(path, clock.today(), text[:QUOTE_CHARS]) for path, text in entries]
    path, subject = entries[0] if entries else ("", "")
    return Record(kind, path, reason=words.excerpt(screen.text(reason), 400), old=subject, sources=quotes)


def _quote(source_block: SourceBlock) -> str:
    """Notes were masked when they were offered."""
    lines = [
        f"# {' > '.join(source_block.headings)}" if source_block.headings else "",
        source_block.context,
        source_block.text[:QUOTE_CHARS],
    ]
    return "\n".join(filter(None, lines))
