"""A block of a log or of another source, as it is offered, cited and marked as read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from . import words
from .blocks import Block, Kind

MAX_BLOCK_CHARS = 3000  # so that any one of them fits a page


class Origin(NamedTuple):
    """Whose words a text holds.

    "outside" is known by structure, and "suspect" by a hint. "untrusted" is one such hint, the host's class for a
    whole log. "approved" is the owner's yes.
    """

    kind: Literal["owner", "agent", "outside", "suspect", "untrusted", "approved"]
    speaker: str = ""  # of outside or suspect words

    @property
    def is_outside(self) -> bool:
        return self.kind == "outside"

    @property
    def is_suspect(self) -> bool:
        return self.kind in ("suspect", "untrusted")

    @property
    def is_trusted(self) -> bool:
        return not (self.is_outside or self.is_suspect)

    def __str__(self) -> str:
        return f"{self.kind}: {self.speaker}" if self.speaker else self.kind


OWNER, AGENT, UNTRUSTED, APPROVED = Origin("owner"), Origin("agent"), Origin("untrusted"), Origin("approved")


class SourceBlock(NamedTuple):
    """The order of the fields is a stored format. A new one goes at the end, and needs a default."""

    path: str
    date: str  # when it was written, as YYYY-MM-DD
    scope: str  # within one scope the same words are the same block: a log's date, or another source's path
    text: str
    headings: tuple[str, ...] = ()
    kind: Kind | Literal["learning", "plan"] = "paragraph"
    line: int = 0
    last_line: int = 0
    context: str = ""  # what it cannot be read without: a row's table head, the line before a transcript's turn
    weight: float = 0  # above 0, it goes first when the batch is full
    mark: str = ""  # why it has that weight, in a few words for the brief
    key: str = ""  # its identity within the scope; see `identified`
    recalled: bool = False  # searches are what brought it in, which they may do only once
    origin: Origin = AGENT
    project: str = ""  # the host's key for the repository to which it applies

    @property
    def project_tag(self) -> str:
        return f"<!-- project: {self.project} -->" if self.project else ""

    def stored(self) -> list[Any]:
        """As an open run keeps it."""
        return list(self)

    @classmethod
    def from_stored(cls, stored: list[Any]) -> SourceBlock:
        fields = dict(zip(cls._fields, stored))
        fields.update(headings=tuple(fields["headings"]), origin=Origin(*fields.get("origin", AGENT)))
        return cls(**fields)


def in_context(block: Block) -> str:
    """An entry of memory below its headings, its label and its table head."""
    return "".join(f"{title}\n" for title in block.subjects) + block.table_head + block.text


def is_statement(block: Block, following: list[Block]) -> bool:
    """A heading with nothing under it is a statement itself, if it says enough."""
    if block.kind != "heading":
        return False
    if following and (following[0].kind != "heading" or following[0].level > block.level):
        return False
    return sum(not token.isdigit() for token in words.tokens(block.headings[-1])) >= 4


def newest(source_blocks: Sequence[SourceBlock]) -> str:
    return max((source_block.date for source_block in source_blocks), default="")
