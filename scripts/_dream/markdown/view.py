"""Curated memory as the pure modules see it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from .blocks import Block


class MemoryView(Protocol):
    @property
    def topics(self) -> list[str]: ...

    def exists(self, path: str) -> bool:
        """Whether anything in the workspace has this path."""

    def text(self, path: str) -> str | None:
        """The file's text: empty if it is not there, None if it cannot be read."""

    def blocks(self, path: str) -> list[Block]:
        """The file, parsed; nothing if it cannot be read."""

    def target(self, path: str) -> str:
        """The file that a write to `path` should go to. Raises BadFileError if there must be no such write."""


def size(text: str) -> int:
    """What the index bands measure: UTF-8 bytes with `\\n` line ends, however the file is saved."""
    return len(text.encode("utf-8", "replace")) - (text.count("\r\n") if "\r" in text else 0)
