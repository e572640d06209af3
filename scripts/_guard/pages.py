"""Pages that the host will not cut."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import NamedTuple

from _dream.errors import DreamError
from _dream.markdown.source_block import SourceBlock
from _dream.markdown.view import size
from _dream.output import MAX_OUTPUT, width

PAGE_UNITS = MAX_OUTPUT - 1200  # the rest is for the page's title and its next command
LAPSED = "lapsed "  # before an entry's key, as the id of its part


class Part(NamedTuple):
    """Lines that stay on one page where they can."""

    text: str
    block_id: str = ""


class Brief(NamedTuple):
    pages: list[str]
    placed: dict[str, list[int]]
    source_blocks: dict[str, SourceBlock]
    left_out: str  # what the owner should know was kept from the model


def paginate(parts: Iterable[Part]) -> tuple[list[str], dict[str, list[int]]]:
    """Return the pages, and those on which each block stands, counted from 1."""
    pages: list[list[str]] = [[]]
    placed: dict[str, list[int]] = {}
    room = PAGE_UNITS
    for part in parts:
        for piece in [part.text] if units(part.text) <= PAGE_UNITS else part.text.split("\n"):
            if units(piece) > room:
                pages.append([])
                room = PAGE_UNITS
            pages[-1].append(piece)
            room -= units(piece)
            if part.block_id and len(pages) not in placed.setdefault(part.block_id, []):
                placed[part.block_id].append(len(pages))
    return ["\n".join(page) for page in pages], placed


def page_of(pages: list[str], number: int) -> str:
    if not 1 <= number <= len(pages):
        raise DreamError("USAGE", f"There is no page {number}.", f"Ask for a page from 1 to {len(pages)}.")
    return pages[number - 1]


def cost(parts: Iterable[Part]) -> int:
    return sum(size(part.text) + 1 for part in parts)


def units(text: str) -> int:
    """Return a text's length as the host counts it, once it is escaped as JSON."""
    return width(json.dumps(text, ensure_ascii=False))
