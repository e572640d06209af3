"""Pages that the host will not cut."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import NamedTuple

from _dream.errors import DreamError
from _dream.markdown.view import size

PAGE_UNITS = 10_400  # UTF-16 units once escaped as JSON; the rest of the output limit is for the frame


class Part(NamedTuple):
    """Lines that stay on one page where they can."""

    text: str
    block_id: str = ""


def paginate(parts: Iterable[Part]) -> tuple[list[str], dict[str, list[int]]]:
    """The pages, and those on which each block stands, counted from 1."""
    pages: list[list[str]] = [[]]
    placed: dict[str, list[int]] = {}
    room = PAGE_UNITS
    for part in parts:
        units = _units(part.text)
        for piece in part.text.split("\n") if units > PAGE_UNITS else [part.text]:
            units = units if piece is part.text else _units(piece)
            if units > room:
                pages.append([])
                room = PAGE_UNITS
            pages[-1].append(piece)
            room -= units
            if part.block_id and len(pages) not in placed.setdefault(part.block_id, []):
                placed[part.block_id].append(len(pages))
    return ["\n".join(page) for page in pages], placed


def cost(parts: Iterable[Part]) -> int:
    return sum(size(part.text) + 1 for part in parts)


def page_of(pages: list[str], number: int) -> str:
    if not 1 <= number <= len(pages):
        raise DreamError("USAGE", f"There is no page {number}.", f"Ask for a page from 1 to {len(pages)}.")
    return pages[number - 1]


def _units(text: str) -> int:
    return len(json.dumps(text, ensure_ascii=False).encode("utf-16-le", "replace")) // 2
