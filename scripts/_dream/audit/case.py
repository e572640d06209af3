"""One candidate before the audit: all that a rule may look at, and the form in which a rule objects."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Protocol

from _dream.edits.draft import Citation, Draft
from _dream.edits.fit import Budget, fit
from _dream.errors import Finding
from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.document import Document
from _dream.markdown.pins import Pins
from _dream.markdown.similarity import Index
from _dream.markdown.source_block import SourceBlock
from _dream.markdown.view import MemoryView, size
from _dream.names import INDEX
from _dream.privacy.screen import ScreenedCandidate

from .changes import Change, Changes, stems

IF_APPROVED = "It happens only if the owner approves."

# Refuse: certain damage. Doubt: a fallible check, made only with no reader. Hold: only the owner can say.
Severity = Literal["refuse", "doubt", "hold", "warn"]


class Objection(NamedTuple):
    severity: Severity
    finding: Finding
    change: Change | None = None  # if it is about one
    cause: str = ""  # the same as its message, less the place and the quotation

    def as_reason(self) -> Finding:
        """Return it for the owner, who sees the change beside it and has no edits file."""
        return Finding(self.finding.code, f"It {self.cause}." if self.cause else self.finding.message)


class Policy(NamedTuple):
    soft_bytes: int
    hard_bytes: int
    pins: Sequence[str]
    today: str
    cutoff: str  # the age of an entry that gives no other sign of one
    must_shrink: bool = False  # the run has no other purpose
    owner_decides: bool = False  # a large clean-up is put to the owner instead of being rejected
    edits_file: str = ""
    is_approved: bool = False  # the owner has said yes to these very changes
    untrusted_logs: Collection[str] = ()  # by the host's word
    has_reader: bool = False  # a model will judge what the changes mean


class History(Protocol):
    """The dates of earlier changes, by `words.gist`. Each is empty if there was none in or after `since`'s month."""

    def written(self, gist: str, since: str) -> str: ...

    def gone(self, gist: str, since: str) -> str: ...

    def drawn_from(self, day: str, line: str) -> list[str]:
        """Return the entries that earlier runs drew from a line of that day, under whatever heading it stood."""

    def lost_lately(self, path: str) -> int:
        """Return how many entries left a file in the last weeks, with neither a log nor the owner behind it."""

    @property
    def origins(self) -> Mapping[str, str]:
        """The kind of origin of each entry that came from outside words or an untrusted log, or was approved."""


@dataclass
class Case:
    memory: MemoryView
    after: dict[str, str]  # the files that would change
    changes: Changes
    policy: Policy
    history: History
    shown: ScreenedCandidate
    source_blocks: Sequence[SourceBlock]  # all that the run read, cited or not
    also_read: Sequence[str] = ()  # files of memory that a hand edit may draw on

    def __post_init__(self) -> None:
        self.before = {path: self.memory.text(path) or "" for path in self.after}
        self.parsed = {path: blocks.parse(text) for path, text in self.after.items()}
        self.index = self.after.get(INDEX, self.memory.text(INDEX) or "")
        self.links = pointers.Links(self.memory, self.after)
        self.pins = {path: Pins(self.policy.pins, self.memory.blocks(path)) for path in self.after}
        self.titles = {path: _title(parsed) for path, parsed in self.parsed.items()}
        self._indexes: dict[Citation, Index] = {}

    def objection(self, severity: Severity, code: str, change: Change, cause: str, fix: str) -> Objection:
        """Return an objection that quotes the change, and names the line at which to mend it."""
        name, line = self.location(change)
        message = f"{name} line {line}: `{words.excerpt(self.shown_text(change), 60)}` {cause}."
        return Objection(severity, Finding(code, message, fix, name, line), change, cause)

    def shown_text(self, change: Change) -> str:
        file = self.shown.after(change.path) if change.is_new else self.shown.before(change.path)
        return file.block(change.block)

    def location(self, change: Change) -> tuple[str, int]:
        """Return the place of its command or, if that has several entries, of its own line in the edits file."""
        citation, file = change.citation, self.policy.edits_file
        if not citation.line:
            return self.shown.screen.text(change.path), change.block.line
        start = citation.body.find(change.block.text)
        if start < 0 or citation.body == change.block.text or self.policy.is_approved or not file:
            return file, citation.line
        return file, citation.line + 1 + citation.body.count("\n", 0, start)

    def own_sources(self, change: Change) -> Sequence[SourceBlock]:
        """Return those of a command's blocks that this entry draws on: all, unless its words single some out."""
        cited = change.citation.source_blocks
        if len(cited) <= 1:
            return cited
        if change.citation not in self._indexes:
            self._indexes[change.citation] = Index(stems(block.text) for block in cited)
        index, wanted, chosen = self._indexes[change.citation], stems(change.block.text), []
        for position in index.like(wanted):
            if not wanted.isdisjoint(index.texts[position]):
                chosen.append(position)
                wanted = wanted.difference(index.texts[position])
        return [cited[position] for position in sorted(chosen)] or cited

    def has_pin_marker(self, text: str) -> bool:
        return words.has_whole_word(text, self.policy.pins)

    def is_old_layout(self, block: Block) -> bool:
        """Whether a changed file had this heading, table head or comment before."""
        return not block.is_entry and _layout_key(block) in self._layout_before

    @cached_property
    def is_irreducible(self) -> bool:
        """Whether pins and pointers alone put the index over its hard limit."""
        if size(self.index) <= self.policy.hard_bytes:
            return False
        trial = Draft(self.memory)
        texts = {**self.after, INDEX: self.index}
        trial.documents = {path: Document(path, blocks.parse(text)) for path, text in texts.items()}
        fit(trial, Budget(self.policy.hard_bytes), self.policy.pins)
        return size(trial.documents[INDEX].text()) > self.policy.hard_bytes

    @cached_property
    def in_view(self) -> list[str]:
        """The files that the run touches or points to."""
        named = (self.links.topics_named(change.block.text, change.path) for change in self.changes.added)
        return sorted({INDEX, *self.after, *self.also_read}.union(*named))

    @cached_property
    def staying(self) -> tuple[list[tuple[str, Block]], Index]:
        """The entries that stay in the files in view, and a search over them."""
        gone = {(change.path, change.block) for change in self.changes.removed}
        entries = [(path, block) for path in self.in_view for block in self.memory.blocks(path) if block.is_entry]
        entries = [entry for entry in entries if entry not in gone]
        return entries, Index(stems(block.text) for _, block in entries)

    @cached_property
    def possible_twins(self) -> dict[str, list[tuple[str, Block]]]:
        """By `words.verbatim`, the entries that stay in each file that has all the words of a removed one."""
        wanted = [set(words.verbatim(change.block.text).split()[1:]) for change in self.changes.removed]
        found: dict[str, list[tuple[str, Block]]] = {}
        for path in dict.fromkeys((*self.after, INDEX, *self.memory.topics)):
            held = set(self.after.get(path, self.memory.text(path) or "").split())
            if any(map(held.issuperset, wanted)):
                for block in self.parsed[path] if path in self.parsed else self.memory.blocks(path):
                    if block.is_entry:
                        found.setdefault(words.verbatim(block.text), []).append((path, block))
        return found

    @cached_property
    def _layout_before(self) -> set[str]:
        return {_layout_key(block) for path in self.after for block in self.memory.blocks(path) if not block.is_entry}


def _layout_key(block: Block) -> str:
    """Return a text that is equal for a heading at any level."""
    return block.headings[-1] if block.level else words.verbatim(block.text)


def _title(parsed: list[Block]) -> str:
    """Return a file's top heading, if it has just one."""
    tops = [block.headings[0] for block in parsed if block.level == 1]
    return tops[0] if len(tops) == 1 else ""
