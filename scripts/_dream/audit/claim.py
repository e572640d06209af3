"""A new entry beside the words that it rests on, as the checks of the words compare them."""

from __future__ import annotations

import re
from functools import cached_property

from _dream.language import cues
from _dream.language.foreign import is_foreign
from _dream.markdown import blocks, pointers, words

from .case import Case
from .changes import Change, stems
from .cited import CitedText, sentences

_MAX_CHARS = 2000  # of an entry; the checks compare its parts with one another


class Claim:
    def __init__(self, case: Case, change: Change) -> None:
        self.case, self.change, self.citation = case, change, change.citation
        self.cited: CitedText = case.cited(change)
        block = change.block
        self.raw = case.shown.after(change.path).masked(block.text, block.line, block.last_line)[:_MAX_CHARS]
        self.text = _prose(pointers.blanked(self.raw))
        self.stems = stems(self.text)

    @cached_property
    def old(self) -> str:
        """The one entry whose place it takes, as it may be shown. A merge or a split has none."""
        if self.citation.verb == "add" or len(self.citation.entries) != 1 or self.cited.entry_count != 1:
            return ""
        path, block = self.citation.entries[0]
        return _prose(self.case.shown.before(path).block(block))[:_MAX_CHARS]

    @cached_property
    def passage(self) -> str:
        """The sentences of the cited logs that have most in common with it."""
        return self.cited.passage(self.stems)

    @cached_property
    def language(self) -> str:
        return cues.language(self.text)

    @cached_property
    def is_translation(self) -> bool:
        """Notes that are too terse to tell are taken for English."""
        if words.share(self.stems, self.cited.all_stems) >= 0.5:
            return False
        return (self.language or "en") != (self.cited.language or "en") or self.cited.is_foreign != is_foreign(
            self.text
        )


def clauses(text: str) -> list[str]:
    parts = (
        part for sentence in sentences(text) for part in re.split(r"[;，；、()（）]|[,:](?!\d)| (?:and|und) ", sentence)
    )
    return [part.strip(" .。") for part in parts if part.strip(" .。")]


def _prose(text: str) -> str:
    return "\n".join(blocks.without_marker(line) for line in blocks.without_comments(text).split("\n")).strip()
