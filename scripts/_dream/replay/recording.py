"""From the audit's comparison of two texts to edits: what a record keeps, and what can wait or be undone."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from _dream import clock
from _dream.audit.case import Case
from _dream.audit.changes import BY_HAND, Change
from _dream.edits.draft import Question
from _dream.markdown import blocks, words
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import SourceBlock
from _dream.privacy.screen import ScreenedFile
from _dream.store.records import RENAMED, Edit, Kind, Placed

QUOTE_CHARS = 1200
_FILLERS = ("blank", "rule", "notice")


class Traced(NamedTuple):
    """An edit, with the changes that it is made of."""

    edit: Edit
    changes: list[Change]


def places(path: str, parsed: Sequence[Block]) -> dict[int, Placed]:
    """Return each block of a file that has content, by its position."""
    tops = [block.headings for block in parsed if block.level == 1]
    title = tops[0] if len(tops) == 1 else ()
    found: dict[int, Placed] = {}
    above = ""
    for position, block in enumerate(parsed):
        if block.kind in _FILLERS:
            continue
        headings = block.headings[len(title) :] if block.headings[:1] == title else block.headings
        has_gap = parsed[position - 1].kind == "blank"
        setting = "".join(title), block.label, block.table_head
        found[position] = Placed(path, headings, block.text, "", *setting, block.line, above, has_gap)
        above = found[position].key
    return found


def is_frame(block: Block) -> bool:
    """Whether a block comes and goes with the entries below it."""
    return bool(block.level) or block.kind == "table-head"


def sections_over(change: Change) -> list[tuple[str, tuple[str, ...]]]:
    """Return the section in which a changed block ends up and those around it, each as its file and headings."""
    headings = (change.arrived or change.block).headings
    return [(change.to or change.path, headings[:depth]) for depth in range(len(headings) + 1)]


def drawn_on(text: str, cited: Iterable[SourceBlock]) -> tuple[SourceBlock, ...]:
    """Return the blocks, each cut down to the lines that `text` draws on: one block may hold a whole chat."""
    wanted = words.stems(text)
    kept = []
    for block in cited:
        lines = block.text.split("\n")
        shared = [words.stems(line) & wanted for line in lines]
        chosen: list[int] = []
        covered: set[str] = set()
        for number in sorted(range(len(lines)), key=lambda number: -len(shared[number])):
            if len(shared[number] - covered) > (1 if chosen else 0) or len(lines) == 1:
                chosen.append(number)
                covered |= shared[number]
        kept.append(block._replace(text="\n".join(lines[number] for number in sorted(chosen))[:QUOTE_CHARS]))
    return tuple(kept)


class Recorder:
    def __init__(self, case: Case, after: dict[str, str]) -> None:
        """`after` may differ from the case's own texts within a line."""
        self.case, self.after = case, after
        self._files: dict[tuple[str, bool], tuple[dict[int, Placed], ScreenedFile]] = {}

    def traced(self) -> list[Traced]:
        """Return every edit: those that take something out, then additions, then moves."""
        changes = self.case.changes
        groups: dict[object, tuple[list[Change], list[Change]]] = {}
        for change in changes.removed:
            groups.setdefault(_cause(change), ([], []))[0].append(change)
        arrivals = [change for change in (*changes.added, *changes.moved) if not is_frame(change.block)]
        filled = {section for change in arrivals for section in sections_over(change)}
        for change in changes.added:
            cause = change if change in groups or change.citation.verb != "replace" else change.citation
            comes_with_entries = is_frame(change.block) and (change.path, change.block.headings) in filled
            if cause in groups or not comes_with_entries:
                groups.setdefault(cause, ([], []))[1].append(change)
        found = [Traced(self._edit(old, new), old + new) for old, new in groups.values()]
        return found + [Traced(self._move(change), [change]) for change in changes.moved]

    def question(self, question: Question) -> Edit:
        """Return a flag. It is tied to its entry, unless this very run changes that."""
        text = words.excerpt(self.case.shown.screen.text(question.text), QUOTE_CHARS)
        about = [self._placed(path, block, is_new=False) for path, block in question.citation.entries[:1]]
        leaving = {(change.path, change.block) for change in self.case.changes.removed}
        if leaving.intersection(question.citation.entries[:1]):
            text += f" (about: {words.excerpt(about[0].masked or about[0].text, 120)})"
            about = []
        return Edit("flag", tuple(about), reason=text, sources=drawn_on(text, question.citation.source_blocks[:3]))

    def _edit(self, old: list[Change], new: list[Change]) -> Edit:
        first = (new or old)[0]
        citation = first.citation
        was = tuple(self._placed(change.path, change.block, is_new=False) for change in old)
        now = tuple(self._placed(change.path, change.block, is_new=True) for change in new)
        cited = dict.fromkeys(block for change in new or old for block in self.case.own_sources(change))
        text = "\n".join(placed.text for placed in now or was)
        sources = drawn_on(text, cited)
        if citation.verb == "add":
            sources += tuple(self._as_source(path, block) for path, block in citation.entries[:20])
        reason = citation.reason
        if citation.verb == BY_HAND and first.block.is_entry:
            reason = reason or "edited by hand in the candidate"
        reason = words.excerpt(self.case.shown.screen.text(reason), 400)
        return Edit(_kind(old, new), was, now, reason, sources, str(first.origin))

    def _move(self, change: Change) -> Edit:
        was = self._placed(change.path, change.block, is_new=False)
        now = self._placed(change.to, change.arrived or change.block, is_new=True)
        reason = RENAMED if change.citation.verb == "rename" else change.citation.reason
        return Edit("move", (was,), (now,), reason, origin=str(change.origin))

    def _as_source(self, path: str, block: Block) -> SourceBlock:
        return SourceBlock(path, clock.today(), path, self.case.shown.before(path).block(block)[:QUOTE_CHARS])

    def _placed(self, path: str, block: Block, is_new: bool) -> Placed:
        if (path, is_new) not in self._files:
            shown = self.case.shown
            parsed = blocks.parse(self.after[path]) if is_new else self.case.memory.blocks(path)
            file = shown.screen.file(path, self.after[path], parsed) if is_new else shown.before(path)
            self._files[path, is_new] = {placed.line: placed for placed in places(path, parsed).values()}, file
        by_line, file = self._files[path, is_new]
        placed, masked = by_line[block.line], file.block(block)
        return placed if masked.rstrip() == placed.text else placed._replace(masked=masked)


def _cause(removed: Change) -> object:
    """Return what a removal shares with the rest of its edit: its command, or the entry that takes its place."""
    if removed.citation.verb == "replace":
        return removed.citation
    if removed.citation.verb in (BY_HAND, "rename"):
        return removed.successor or removed
    return removed


def _kind(old: list[Change], new: list[Change]) -> Kind:
    verb = (old or new)[0].citation.verb
    if verb == "pointer" or not any(change.block.is_entry for change in (*old, *new)):
        return "layout"
    if not old:
        return "add"
    if new or verb == "replace":
        return "replace"
    return "retire" if verb == "retire" else "remove"
