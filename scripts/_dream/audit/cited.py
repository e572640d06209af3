"""What the sources cited for a change hold, worked out once for all the entries that share them."""

from __future__ import annotations

import re
from functools import cached_property

from _dream.edits.draft import Citation
from _dream.language import cues, dates, quantities, voices
from _dream.language.foreign import is_foreign
from _dream.markdown import blocks, words
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import SourceBlock, in_context, newest

from . import content
from .changes import Finder, stems
from .literals import Evidence

_MAX_PASSAGE = 2000


class CitedText:
    def __init__(self, citation: Citation) -> None:
        self.citation = citation
        self.date = newest(citation.source_blocks)

    def only_adds_to(self, old: str) -> bool:
        """Whether the new text has `old` word for word. Reworded, it may be left only as history: "4 seats (was 8)"."""
        return bool(self.citation.body) and stems(old) <= self.body_stems and wording(old) in self.wording

    @cached_property
    def sources(self) -> list[tuple[str, str]]:
        entries = ((in_context(block), _diary_date(block)) for _, block in self.citation.entries)
        return [*map(source_text, self.citation.source_blocks), *entries]

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.sources)

    @cached_property
    def source_stems(self) -> set[str]:
        return stems("\n".join(source_text(source_block)[0] for source_block in self.citation.source_blocks))

    @cached_property
    def log_text(self) -> str:
        return "\n".join(f"{each.context}\n{each.text}" for each in self.citation.source_blocks)

    @cached_property
    def text(self) -> str:
        """Of its blocks and its entries, with their headings."""
        logs = (source_text(each)[0] for each in self.citation.source_blocks)
        return "\n".join((*logs, *(in_context(block) for _, block in self.citation.entries)))

    @cached_property
    def all_stems(self) -> set[str]:
        return stems(self.text)

    @cached_property
    def entry_count(self) -> int:
        """Of its new text."""
        return len(list(blocks.entries(self.citation.body)))

    @cached_property
    def lays_down_rule(self) -> bool:
        return voices.reads_as_rule(self.text) or cues.has(cues.INSISTS, self.text)

    @cached_property
    def is_settled(self) -> bool:
        return cues.has(cues.SETTLES, self.log_text)

    @cached_property
    def counted(self) -> set[str]:
        """The words that follow a figure."""
        return stems(" ".join(re.findall(r"\d[ -]([^\W\d]+)", quantities.as_digits(self.text.lower()))))

    @cached_property
    def language(self) -> str:
        return cues.language(self.text)

    @cached_property
    def is_foreign(self) -> bool:
        return is_foreign(self.log_text or self.text)

    @cached_property
    def weekdays(self) -> set[int]:
        """Those that it names or could mean."""
        return {day for text, written_on in self.sources for day in dates.weekdays_meant(text.lower(), written_on)}

    @cached_property
    def rates(self) -> dict[str, set[int]]:
        return quantities.rates(self.text.lower())

    def passage(self, terms: set[str]) -> str:
        """The sentence of its blocks that has most of the terms, with any that adds two more, in their order."""
        said, finder = self._sentences
        chosen: list[int] = []
        for at in sorted(finder.like(terms, 0), key=lambda at: (-len(terms & finder.texts[at]), -at)):
            if len(terms & finder.texts[at]) >= (2 if chosen else 1):
                chosen.append(at)
                terms = terms - finder.texts[at]
        return "\n".join(said[at] for at in sorted(chosen))[:_MAX_PASSAGE]

    @cached_property
    def _sentences(self) -> tuple[list[str], Finder]:
        said = [sentence for block in self.citation.source_blocks for sentence in sentences(block.text)]
        return said, Finder([stems(sentence) for sentence in said])

    @cached_property
    def body_stems(self) -> set[str]:
        return stems(self.citation.body)

    @cached_property
    def wording(self) -> str:
        return wording(self.citation.body)

    @cached_property
    def old_faults(self) -> set[content.ContentFault]:
        """Those of the entries that are replaced. An entry that is only cited stays, so copying from it adds one."""
        replaced = () if self.citation.verb == "add" else self.citation.entries
        return {fault for _, block in replaced for fault in content.faults(block)}

    @cached_property
    def source_faults(self) -> set[content.ContentFault]:
        return {
            fault
            for source_block in self.citation.source_blocks
            for fault in content.faults(Block("paragraph", source_block.text))
        }


def sentences(text: str) -> list[str]:
    """The full stop of a title, such as `Dr.`, ends none."""
    parts = re.split(r"(?<=[.!?])(?<!\b[A-Z][a-z]\.)(?<!Mrs\.)(?<!Prof\.)(?<!\d\.)\s|(?<=[。！？])|\n", text)
    return [blocks.without_marker(part.strip()) for part in parts if part.strip()]


def source_text(block: SourceBlock) -> tuple[str, str]:
    """All that a block says, and its date. A log's name says nothing more, but another source's path may."""
    path = "" if block.scope == block.date else block.path
    return "\n".join((*block.headings, block.context, block.text, block.project, path)), block.date


def wording(text: str) -> str:
    """The words that a reader takes as standing, in order and each between spaces, so that `in` finds a run of them."""
    standing = re.sub(r"~~[^~\n]*~~", " ", blocks.without_comments(text))
    return f" {' '.join(word for line in standing.splitlines() for word in words.tokens(blocks.without_marker(line)))} "


def _diary_date(block: Block) -> str:
    """Under `## 2026-03-04 progress`, "tomorrow" means what it does in that day's log."""
    found: list[str] = re.findall(words.ISO_DATE, " ".join(block.headings))
    return found[-1] if found else ""
