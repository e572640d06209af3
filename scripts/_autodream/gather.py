"""From notes to the facts that are news: neither in memory already, nor stale before they get there."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from _dream.errors import Finding
from _dream.markdown import blocks, words
from _dream.markdown.source_block import SourceBlock
from _dream.names import INDEX
from _dream.run.context import Context

from . import judge, rewrite, stale, talk, tidy
from .compare import DuplicateIndex
from .instructions import Instructions
from .judge import Fact
from .languages import reading


class Pick(NamedTuple):
    source_blocks: tuple[SourceBlock, ...]  # the block that states it, then any that says whom it is about
    fact: Fact
    entry: str
    conflict: str  # the entry that it seems to contradict
    conflict_shown: str  # the same, as it may be quoted
    is_rule: bool  # the owner's, and beyond doubt

    @property
    def source_block(self) -> SourceBlock:
        return self.source_blocks[0]


class Gatherer:
    def __init__(self, context: Context, categories: Sequence[str]) -> None:
        """Learn what memory holds. It is kept up to date from batch to batch."""
        self.pins, self.categories = context.settings.pins, categories
        self.instructions = Instructions(context.workspace)
        self.known = DuplicateIndex()
        self._entries: list[tuple[str, str]] = []  # by key: text and subject
        self._shown: dict[str, str] = {}  # the entries that the screen withholds or masks
        for path in (INDEX, *context.memory.topics):
            text = context.memory.text(path) or ""
            parsed = blocks.parse(text)
            for block in (each for each in parsed if each.is_entry):
                self._learn(block.text, tidy.subject_of(block))
            file = context.screen.file(path, text, parsed)
            self._shown.update((block.text, file.block(block)) for block, _, _ in file.guarded())

    def picks(self, source_blocks: Sequence[SourceBlock], counts: Counter[str]) -> Iterator[Pick]:
        overheard = talk.conversations(source_blocks)
        for sources, found in facts_in(source_blocks, self.pins, overheard):
            day = sources[0].date
            counts.update(("found", self.categories[found.category]))
            fact, rewritten = rewrite.with_real_dates(found, day)
            entry = rewrite.entry(fact, day)
            twin, conflict = self._relate(fact, day)
            if twin:
                counts["exact" if words.gist(twin) == words.gist(entry) else "fuzzy"] += 1
            elif self.instructions.hold(found.text):
                counts["fuzzy"] += 1
            elif stale.reason(entry, tidy.days_since(day), self.pins):
                counts["stale"] += 1
            else:
                counts["dates"] += rewritten
                self._learn(entry, "")
                is_owners = sources[0].path not in overheard
                is_rule = is_owners and (fact.importance == 10 or judge.is_standing_rule(fact.text))
                yield Pick(sources, fact, entry, conflict, self._shown.get(conflict, conflict), is_rule)

    def _relate(self, fact: Fact, day: str) -> tuple[str, str]:
        """The entry that says the same, or else the one that it contradicts."""
        match = self.known.match(fact.text, fact.subject)
        if match is None:
            return "", ""
        text, subject = self._entries[match.key]
        if match.relation == "conflict":
            return "", text
        # Saying it again is news if something else was said in between: the fact has changed back.
        self.known.discard(match.key)
        other = self.known.match(fact.text, fact.subject)
        between = self._entries[other.key][0] if other and other.relation == "conflict" else ""
        if between and tidy.stated_on(text) < tidy.stated_on(between) <= day:
            return "", between
        self.known.add(match.key, text, subject)
        return text, ""

    def _learn(self, text: str, subject: str) -> None:
        self.known.add(len(self._entries), text, subject)
        self._entries.append((text, subject))


def facts_in(
    source_blocks: Sequence[SourceBlock], pins: tuple[str, ...], overheard: set[str]
) -> Iterator[tuple[tuple[SourceBlock, ...], Fact]]:
    before: SourceBlock | None = None
    is_quoted = False
    for source_block, after in zip_longest(source_blocks, source_blocks[1:]):
        # A lead governs the block below it, and a list to its end.
        if before is None or not _is_right_below(before, source_block) or source_block.kind in ("turn", "heading"):
            is_quoted = False
        elif before.kind == "item":
            is_quoted = is_quoted and source_block.kind == "item"
        else:
            is_quoted = judge.opens_quotation(before) and all(
                title in before.headings or title in before.text.replace("**", "") for title in source_block.headings
            )
        is_acknowledged = after is not None and _is_right_below(source_block, after) and talk.acknowledges(after)
        found = [] if is_quoted else judge.facts(source_block, pins, source_block.path in overheard, is_acknowledged)
        for fact in found:
            if before and fact is found[0] and _are_neighbours(before, source_block):
                whole = judge.with_antecedent(fact, before)
                yield (source_block,) if whole is fact else (source_block, before), whole
            else:
                yield (source_block,), fact
        before = source_block


def unreadable(source_blocks: Sequence[SourceBlock]) -> list[Finding]:
    """One warning for all that is in a language with no table, or the silence would pass for "nothing to keep"."""
    prose = (each for each in source_blocks if each.kind in ("item", "paragraph", "turn") and each.origin.is_trusted)
    foreign = [
        each for each in prose if reading.is_foreign(blocks.without_comments(each.text).removeprefix("user:")[:400])
    ]
    if not foreign:
        return []
    path, line = foreign[0].path, foreign[0].line
    message = (
        f"The rules have no table for the language of {words.counted(len(foreign), 'block')}, as in {path} line {line}."
        " They read English, German and Chinese."
    )
    return [Finding("NO_LANGUAGE_TABLE", message, "A dream with a model reads any: run_guard.py start.", path, line)]


def _are_neighbours(above: SourceBlock, below: SourceBlock) -> bool:
    return above.headings == below.headings and _is_right_below(above, below)


def _is_right_below(above: SourceBlock, below: SourceBlock) -> bool:
    return above.path == below.path and 0 < below.line - above.last_line <= 2
