"""Whether an entry of memory is pinned. The audit, `fit` and the rules all ask here."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from . import words
from .blocks import Block


def may_be_order(text: str, markers: Iterable[str]) -> bool:
    """Whether a text holds a pin's marker, in capitals or not."""
    return words.has_whole_word(text.lower(), map(str.lower, markers))


class Pins:
    """The pins of one file."""

    def __init__(self, markers: Sequence[str], parsed: Iterable[Block]) -> None:
        self.markers = markers
        tops = [block.headings for block in parsed if block.level == 1]
        self._title = tops[0] if len(tops) == 1 else ()

    def is_pinned(self, block: Block) -> bool:
        """Whether its text, a heading or its label pins it. The file's title does not, or nothing could change."""
        subjects = block.subjects[1:] if self._title and block.headings[:1] == self._title else block.subjects
        return words.has_whole_word("\n".join((*subjects, block.raw)), self.markers)
