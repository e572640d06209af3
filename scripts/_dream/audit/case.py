"""One candidate before the audit: all that a rule may look at, and the form in which a rule objects."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from _dream.edits.draft import Citation, Draft
from _dream.edits.fit import Budget, fit
from _dream.errors import Finding
from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.document import Document
from _dream.markdown.pins import Pins
from _dream.markdown.similarity import Index
from _dream.markdown.source_block import APPROVED, SourceBlock, in_context
from _dream.markdown.view import MemoryView, size
from _dream.names import INDEX
from _dream.privacy.screen import ScreenedCandidate

from .ages import History
from .changes import BY_HAND, Change, Changes, stems, wording
from .origin import Tracer
from .particulars import Evidence

IF_APPROVED = "It happens only if the owner approves."

# Refuse: certain damage. Doubt: a fallible check, made only with no reader. Hold: only the owner can say.
Severity = Literal["refuse", "doubt", "hold", "warn"]


class Objection(NamedTuple):
    severity: Severity
    finding: Finding
    change: Change | None = None  # if it is about one
    cause: str = ""  # the same as its message, less the place and the quotation

    def as_reason(self) -> Finding:
        """For the owner, who sees the change beside it and has no edits file."""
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


@dataclass
class Case:
    """What several rules need is worked out once, when the first of them asks."""

    memory: MemoryView
    after: dict[str, str]  # the files that would change
    changes: Changes
    policy: Policy
    history: History
    shown: ScreenedCandidate
    source_blocks: Sequence[SourceBlock]  # all that the run read, cited or not
    also_read: Sequence[str] = ()  # files of memory that a hand edit may draw on
    _indexes: dict[Citation, Index] = field(default_factory=dict)
    _evidence: dict[Citation, Evidence] = field(default_factory=dict)

    def __post_init__(self) -> None:
        policy, changes = self.policy, self.changes
        self.tracer = Tracer(self.history, self.source_blocks, policy.untrusted_logs, policy.has_reader)
        retired = [old for old in changes.removed if old.block.is_entry and not old.successor]
        for change in (*changes.added, *changes.moved, *retired):
            if change.to or change.citation.verb not in ("title", "pointer", "fit"):
                origin = self.tracer.of_change(change)
                is_let_in = policy.is_approved and not (change.to and origin.is_trusted)
                change.origin = APPROVED if is_let_in else origin
        for change in changes.added:
            if change.block.is_entry and change.citation.source_blocks:
                change.source_line = self._source_line(change)

    def _source_line(self, change: Change) -> tuple[str, str]:
        lines = [(block.date, line) for block in self.own_sources(change) for line in block.text.split("\n")]
        if len(lines) > 1:
            said = stems(change.block.text)
            lines.sort(key=lambda dated: (dated[0], len(said & stems(dated[1]))))
        day, line = lines[-1]
        return day, words.gist(line)

    def objection(self, severity: Severity, code: str, change: Change, cause: str, fix: str) -> Objection:
        """It quotes the change, and names the line at which to mend it."""
        file = self.shown.after(change.path) if change in self._added else self.shown.before(change.path)
        quoted = words.excerpt(file.block(change.block), 60)
        name, line = self.location(change)
        return Objection(
            severity, Finding(code, f"{name} line {line}: `{quoted}` {cause}.", fix, name, line), change, cause
        )

    def refusal(self, code: str, change: Change, cause: str, fix: str) -> Objection:
        return self.objection("refuse", code, change, cause, fix)

    def location(self, change: Change) -> tuple[str, int]:
        """Return the place of its command or, if that has several entries, of its own line in the edits file."""
        citation, file = change.citation, self.policy.edits_file
        if not citation.line:
            return self.shown.screen.text(change.path), change.block.line
        start = citation.body.find(change.block.text) if file and not self.policy.is_approved else -1
        if start < 0 or citation.body == change.block.text:
            return file, citation.line
        return file, citation.line + 1 + citation.body.count("\n", 0, start)

    def evidence(self, citation: Citation) -> Evidence:
        """Return what a command cites. A hand edit cites nothing, and may draw on all that the run could see."""
        if citation.verb == BY_HAND:
            return self._background
        if citation not in self._evidence:
            entries = [(in_context(block), _diary_date(block)) for _, block in citation.entries]
            self._evidence[citation] = Evidence([*map(_source_text, citation.source_blocks), *entries])
        return self._evidence[citation]

    def own_sources(self, change: Change) -> Sequence[SourceBlock]:
        """Return those of a command's blocks that this entry draws on: all, unless its words single some out."""
        cited = change.citation.source_blocks
        if len(cited) <= 1:
            return cited
        if change.citation not in self._indexes:
            self._indexes[change.citation] = Index(stems(block.text) for block in cited)
        index, wanted, chosen = self._indexes[change.citation], stems(change.block.text), set()
        for position in index.like(wanted):
            if not wanted.isdisjoint(index.texts[position]):
                chosen.add(position)
                wanted = wanted.difference(index.texts[position])
        return [cited[position] for position in sorted(chosen)] or cited

    @cached_property
    def changes_by_line(self) -> dict[int, list[Change]]:
        """What each command of the edits file does."""
        found: dict[int, list[Change]] = {}
        for change in (*self.changes.added, *self.changes.removed, *self.changes.moved):
            found.setdefault(change.citation.line, []).append(change)
        return found

    @cached_property
    def staying(self) -> tuple[list[tuple[str, Block]], Index]:
        """The entries that stay in the files in view, and a search over them."""
        gone = {(change.path, change.block) for change in self.changes.removed}
        entries = [(path, block) for path in self._in_view for block in self.memory.blocks(path) if block.is_entry]
        entries = [entry for entry in entries if entry not in gone]
        return entries, Index(stems(block.text) for _, block in entries)

    def has_pin_marker(self, text: str) -> bool:
        return words.has_whole_word(text, self.policy.pins)

    @cached_property
    def before(self) -> dict[str, str]:
        return {path: self.memory.text(path) or "" for path in self.after}

    @cached_property
    def index(self) -> str:
        return self.after.get(INDEX, self.memory.text(INDEX) or "")

    @cached_property
    def titles(self) -> dict[str, tuple[str, ...]]:
        """Each changed file's one top heading, if it has just one."""
        tops = {
            path: [block.headings for block in blocks.parse(text) if block.level == 1]
            for path, text in self.after.items()
        }
        return {path: found[0] if len(found) == 1 else () for path, found in tops.items()}

    @cached_property
    def links(self) -> pointers.Links:
        return pointers.Links(self.memory, self.after)

    @cached_property
    def pins(self) -> dict[str, Pins]:
        return {path: Pins(self.policy.pins, self.memory.blocks(path)) for path in self.after}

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
    def _in_view(self) -> list[str]:
        """The files that the run touches or points to."""
        named = (self.links.topics_named(change.block.text, change.path) for change in self.changes.added)
        return sorted({INDEX, *self.after, *self.also_read}.union(*named))

    @cached_property
    def _background(self) -> Evidence:
        known = [(self.memory.text(path) or "", "") for path in self._in_view]
        return Evidence([*map(_source_text, self.source_blocks), *known])

    @cached_property
    def possible_twins(self) -> dict[str, list[tuple[str, Block]]]:
        """By `words.verbatim`, the entries that stay in each file that has all the words of a removed one."""
        wanted = [set(words.verbatim(change.block.text).split()[1:]) for change in self.changes.removed]
        found: dict[str, list[tuple[str, Block]]] = {}
        for path in dict.fromkeys((*self.after, INDEX, *self.memory.topics)):
            if not any(map(set(self.after.get(path, self.memory.text(path) or "").split()).issuperset, wanted)):
                continue
            for block in blocks.parse(self.after[path]) if path in self.after else self.memory.blocks(path):
                if block.is_entry:
                    found.setdefault(words.verbatim(block.text), []).append((path, block))
        return found

    @cached_property
    def gists_before(self) -> set[str]:
        paths = (INDEX, *self.memory.topics)
        return {words.gist(block.text) for path in paths for block in self.memory.blocks(path) if block.is_entry}

    @cached_property
    def layout_before(self) -> set[str]:
        old = (block for path in self.after for block in self.memory.blocks(path))
        return {layout_key(block) for block in old if not block.is_entry}

    @cached_property
    def credentials_before(self) -> set[str]:
        files = (self.shown.before(path) for path in self.after)
        return {value for file in files for _, _, values in file.guarded() for value in values}

    @cached_property
    def lines_added(self) -> set[tuple[str, bool]]:
        """The wording of each new line, and whether it has a pin's marker."""
        texts = (blocks.without_comments(change.block.text) for change in self.changes.added)
        return {(wording(line), self.has_pin_marker(line)) for text in texts for line in text.split("\n")}

    @cached_property
    def _added(self) -> set[Change]:
        return set(self.changes.added)


def layout_key(block: Block) -> str:
    """Equal for a heading at any level."""
    return block.headings[-1] if block.kind == "heading" else words.verbatim(block.text)


def _source_text(block: SourceBlock) -> tuple[str, str]:
    """Return all that a block says, and its date. A log's name says nothing more, but another source's path may."""
    path = "" if block.scope == block.date else block.path
    return "\n".join((*block.headings, block.context, block.text, block.project, path)), block.date


def _diary_date(block: Block) -> str:
    """Under `## 2026-03-04 progress`, "tomorrow" means what it does in that day's log."""
    return max(re.findall(words.ISO_DATE, " ".join(block.headings)), default="")
