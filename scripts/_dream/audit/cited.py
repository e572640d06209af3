"""What the grounds given for a change hold, worked out once for all the entries that share them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

from _dream.edits.draft import Grounds
from _dream.language.tables import NEGATIONS
from _dream.markdown import blocks, words
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import Note, in_context

from . import content
from .changes import stems
from .literals import Evidence


class Grounding:
    def __init__(self, grounds: Grounds) -> None:
        self.grounds = grounds
        self.date = newest(grounds.notes)

    def only_adds_to(self, old: str) -> bool:
        """Whether the new text keeps all that `old` says, and does not turn it round."""
        if not self.grounds.body or not stems(old) <= self.body_stems:
            return False
        return wording(old) in self.wording or self._negations <= set(words.tokens(old))

    @cached_property
    def _negations(self) -> frozenset[str]:
        return NEGATIONS.intersection(words.tokens(self.grounds.body))

    @cached_property
    def evidence(self) -> Evidence:
        entries = ((in_context(block), _diary_date(block)) for _, block in self.grounds.entries)
        return Evidence([*map(source_text, self.grounds.notes), *entries])

    @cached_property
    def source_stems(self) -> set[str]:
        return stems("\n".join(source_text(note)[0] for note in self.grounds.notes))

    @cached_property
    def body_stems(self) -> set[str]:
        return stems(self.grounds.body)

    @cached_property
    def wording(self) -> str:
        return wording(self.grounds.body)

    @cached_property
    def old_faults(self) -> set[content.Fault]:
        """Those of the entries that are replaced. An entry that is only cited stays, so copying from it adds one."""
        replaced = () if self.grounds.verb == "add" else self.grounds.entries
        return {fault for _, block in replaced for fault in content.faults(block)}

    @cached_property
    def source_faults(self) -> set[content.Fault]:
        return {fault for note in self.grounds.notes for fault in content.faults(Block("paragraph", note.text))}


def newest(notes: Sequence[Note]) -> str:
    return max((note.date for note in notes), default="")


def source_text(note: Note) -> tuple[str, str]:
    return "\n".join((*note.headings, note.context, note.text, "" if note.scope == note.date else note.path)), note.date


def wording(text: str) -> str:
    """The words that a reader takes as standing, in order and each between spaces, so that `in` finds a run of them."""
    standing = re.sub(r"~~[^~\n]*~~", " ", blocks.without_comments(text))
    return f" {' '.join(word for line in standing.splitlines() for word in words.tokens(blocks.without_marker(line)))} "


def _diary_date(block: Block) -> str:
    """Under `## 2026-03-04 progress`, "tomorrow" means what it does in that day's log."""
    found: list[str] = re.findall(words.ISO_DATE, " ".join(block.headings))
    return found[-1] if found else ""
