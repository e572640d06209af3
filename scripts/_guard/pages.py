"""Pages that the host will not cut."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from _dream.errors import DreamError
from _dream.markdown.source_block import SourceBlock
from _dream.markdown.view import size

PAGE_UNITS = 10_400  # UTF-16 units once escaped as JSON; the rest of the output limit is for the frame
LAPSED = "lapsed "  # before an entry's key, as the id of its part

Asked = dict[str, list[str]]  # by a question's id: its file, its entry and its words


class Part(NamedTuple):
    """Lines that stay on one page where they can."""

    text: str
    block_id: str = ""
    is_frame: bool = False  # not worth a page of its own


def paginate(parts: Iterable[Part]) -> tuple[list[str], dict[str, list[int]]]:
    """The pages, and those on which each block stands, counted from 1."""
    pages: list[list[Part]] = [[]]
    room = PAGE_UNITS
    for piece, units in _pieces(parts):
        if units > room:
            pages.append(_taken_along(pages[-1], PAGE_UNITS - units) if piece.is_frame else [])
            room = PAGE_UNITS - sum(_units(each.text) for each in pages[-1])
        pages[-1].append(piece)
        room -= units
    placed: dict[str, list[int]] = {}
    for number, page in enumerate(pages, 1):
        for block_id in dict.fromkeys(piece.block_id for piece in page if piece.block_id):
            placed.setdefault(block_id, []).append(number)
    return ["\n".join(piece.text for piece in page) for page in pages], placed


def _pieces(parts: Iterable[Part]) -> Iterator[tuple[Part, int]]:
    for part in parts:
        if (units := _units(part.text)) <= PAGE_UNITS:
            yield part, units
        else:
            yield from ((part._replace(text=line), _units(line)) for line in part.text.split("\n"))


def _taken_along(page: list[Part], room: int) -> list[Part]:
    """Takes the page's end off it, from its last entry or block on, if that fits in `room`."""
    start = max((at for at, piece in enumerate(page) if not piece.is_frame), default=0)
    end = page[start:]
    if not start or sum(_units(piece.text) for piece in end) > room:
        return []
    del page[start:]
    return end


class Brief(NamedTuple):
    pages: list[str]
    placed: dict[str, list[int]]
    source_blocks: dict[str, SourceBlock]
    left_out: str  # what the owner should know was kept from the model
    asked: Asked | None = None


def cost(parts: Iterable[Part]) -> int:
    return sum(size(part.text) + 1 for part in parts)


def page_of(pages: list[str], number: int) -> str:
    if not 1 <= number <= len(pages):
        raise DreamError("USAGE", f"There is no page {number}.", f"Ask for a page from 1 to {len(pages)}.")
    return pages[number - 1]


def _units(text: str) -> int:
    return len(json.dumps(text, ensure_ascii=False).encode("utf-16-le", "replace")) // 2
