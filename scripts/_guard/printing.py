"""Memory and the new blocks as a model reads them, on pages that the host will not cut.

Every line of the users' text stands behind a `|`, so none of it can pass for an id or an instruction.
A *part* is some lines that stay on one page where they can.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from _dream.clock import weekday
from _dream.errors import DreamError
from _dream.markdown import blocks, words
from _dream.markdown.source_block import SourceBlock
from _dream.markdown.view import size
from _dream.names import INDEX
from _dream.output import MAX_OUTPUT, width
from _dream.privacy import secrets

from .entry_ids import EntryIds
from .nearest import Ranking

PAGE_UNITS = MAX_OUTPUT - 1200  # the rest is for the page's title and its next command

_LINE_CHARS = 1500
_OUTLINE_BYTES = 300  # of one topic
_IN_PART = "Not shown whole: the topics. Left out is what shares least with the new blocks."


class Brief(NamedTuple):
    pages: list[str]
    lapsed: dict[str, str]  # the keys of the entries whose date has passed, by id; not all may have found room
    left_out: str  # what the owner should know was kept from the model


def paginate(parts: Iterable[str]) -> list[str]:
    pages: list[list[str]] = [[]]
    room = PAGE_UNITS
    for part in parts:
        for piece in [part] if units(part) <= PAGE_UNITS else part.split("\n"):
            if units(piece) > room:
                pages.append([])
                room = PAGE_UNITS
            pages[-1].append(piece)
            room -= units(piece)
    return ["\n".join(page) for page in pages]


def page_of(pages: list[str], number: int) -> str:
    if not 1 <= number <= len(pages):
        raise DreamError("USAGE", f"There is no page {number}.", f"Ask for a page from 1 to {len(pages)}.")
    return pages[number - 1]


def pages_by_id(pages: list[str]) -> dict[str, list[int]]:
    """Return the pages, counted from 1, on which each new block and each entry with a passed date stands."""
    placed: dict[str, list[int]] = {}
    latest: list[int] = []
    for number, page in enumerate(pages, 1):
        if page.startswith("  |"):  # a text that is longer than a page goes on here
            latest.append(number)
        for name in re.findall(r"(?m)^\[(L\d+|M\d+(?=\] \())", page):
            latest = placed[name] = [number]
    return placed


def cost(parts: Iterable[str]) -> int:
    return sum(size(part) + 1 for part in parts)


def units(text: str) -> int:
    """Return a text's length as the host counts it, once it is escaped as JSON."""
    return width(json.dumps(text, ensure_ascii=False))


def block_parts(news: Iterable[SourceBlock]) -> list[str]:
    """Return each block with its id and its marks. Its file, heading and context are said when they change."""
    parts = []
    source, titles, context = ("", ""), [""], ""
    for number, block in enumerate(news, 1):
        lead = ""
        if (block.path, block.date) != source:
            source, titles, context = (block.path, block.date), [], ""
            lead = f"== {_one_line(block.path)}, {weekday(block.date)} {block.date}\n"
        if (own := [title for title in block.headings if title != block.date]) != titles:
            titles, context = own, ""
            lead += f"# | {_heading(titles)}\n"
        if block.context and block.context != context:
            lead += _context(block.context)
        context = block.context
        marks = [block.mark, block.project and f"project: {block.project}"]
        if not block.origin.is_trusted:
            marks.append(str(block.origin).replace("untrusted", "suspect", 1))
        label = "".join(f" ({_one_line(mark).replace('|', ' ')})" for mark in marks if mark)
        parts.append(lead + quoted(f"[L{number}]{label}", block.text))
    return parts


def file_parts(ids: EntryIds, path: str, lines: set[int] | None = None) -> list[str]:
    """Return a file's entries with their ids: all, or those on `lines`, and then how much of each section that is."""
    entries, file = ids.numbered(path), ids.shown.before(path)
    wanted = {block.line for _, block in entries if lines is None or block.line in lines}
    is_whole = len(wanted) == len(entries)
    parts = [f"== {_one_line(path)}" if is_whole else f"== {_one_line(path)} (in part)"]
    above: tuple[str, ...] = ()
    for titles, run in groupby(entries, lambda entry: entry[1].headings if is_whole else entry[1].subjects):
        section = list(run)
        shown = [(name, block) for name, block in section if block.line in wanted]
        if not shown:
            continue
        lead = f"# | {_heading(titles)}\n" if titles != above else ""
        if not is_whole:
            lead += "(whole)\n" if shown == section else f"({len(shown)} of {len(section)})\n"
        head, above = "", titles
        for name, block in shown:
            if block.table_head and block.table_head != head:
                lead += _context(block.table_head)
            text = file.block(block) if block.kind == "fence" else blocks.without_comments(file.block(block))
            parts.append(lead + quoted(f"[{name}]", text.strip("\n").rstrip()))
            lead, head = "", block.table_head
    return parts


def excerpts(ids: EntryIds, paths: list[str], ranking: Ranking, room: int, fills: bool) -> list[str]:
    """Return what fits in `room` of these files: the entries that the news is likeliest to change, and a map."""
    for_map = room // 2 if INDEX in paths else room // 16
    chosen = ranking.choose(ids.memory, paths, room - for_map - len(_IN_PART), fills)
    parts = []
    for path in sorted(chosen, key=lambda path: path != INDEX):
        outline = _outline(ids, path, chosen[path], for_map if path == INDEX else min(for_map // 2, _OUTLINE_BYTES))
        for_map -= cost(outline)
        parts += file_parts(ids, path, chosen[path]) + outline
    index, others = ids.memory.text(INDEX) or "", ""
    for path in paths:
        if path not in chosen and path not in index and size(others + path) < for_map:
            others += f" {_one_line(path)};"
    return [*parts, f"{_IN_PART} More files |{others}" if others else _IN_PART]


def search(ids: EntryIds, text: str) -> list[str]:
    """Return the entries that hold all the words of `text`, in themselves or their headings."""
    wanted = words.tokens(text)
    parts = []
    for path in (INDEX, *ids.topics()):
        content = (ids.memory.text(path) or "").lower()
        if not wanted or not all(word in content for word in wanted):
            continue
        lines = set()
        for _, block in ids.numbered(path):
            shown = secrets.mask(" ".join((*block.subjects[1:], ids.shown.before(path).block(block)))).lower()
            if all(word in shown for word in wanted):
                lines.add(block.line)
        if lines:
            parts += file_parts(ids, path, lines)
    return parts


def _outline(ids: EntryIds, path: str, lines: set[int], room: int) -> list[str]:
    """Return the headings of a file's other sections with their ids, to add to or to move, while they fit."""
    parts = []
    for titles, run in groupby(ids.numbered(path), lambda entry: entry[1].headings):
        section = list(run)
        if room < len("also M1-M1 | x") or (path != INDEX and any(block.line in lines for _, block in section)):
            continue
        part = f"also {section[0][0]}-{section[-1][0]} | {_heading(titles[-1:])}"
        if cost([part]) <= room:
            parts.append(part)
            room -= cost([part])
    return parts


def quoted(label: str, text: str) -> str:
    wrapped = []
    for line in map(words.printable, text.split("\n")):
        wrapped += [line[at : at + _LINE_CHARS] for at in range(0, len(line) or 1, _LINE_CHARS)]
    return f"{label} | " + "\n  | ".join(wrapped)


def _context(text: str) -> str:
    return f"context | {words.excerpt(secrets.mask(text).splitlines()[0], 400)}\n"


def _heading(titles: Sequence[str]) -> str:
    return _one_line(" > ".join(titles)) or "(no heading)"


def _one_line(text: str) -> str:
    return words.excerpt(secrets.mask(text), 300)
