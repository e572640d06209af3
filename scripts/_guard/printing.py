"""Memory and the new blocks as a model reads them.

Every line of the users' text stands behind a `|`, so none of it can pass for an id or an instruction.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import groupby

from _dream.clock import weekday
from _dream.markdown import blocks, words
from _dream.markdown.source_block import SourceBlock
from _dream.markdown.view import size
from _dream.names import INDEX
from _dream.privacy import secrets

from . import nearest
from .entry_ids import EntryIds
from .pages import Part, cost

_LINE_CHARS = 1500
_RANKED_CHARS = 400_000
_OUTLINE_BYTES = 300  # of one topic
_IN_PART = "Not shown whole: the topics. Left out is what shares least with the new blocks."


def whole_file(ids: EntryIds, path: str) -> list[Part]:
    return [Part(f"== {_one_line(path)}"), *_entries(ids, path)]


def excerpts(ids: EntryIds, paths: list[str], news: Sequence[SourceBlock], room: int, fills: bool) -> list[Part]:
    """Return what fits in `room` of these files: the entries that the news is likeliest to change, and a map."""
    sections = []
    texts = {path: ids.memory.text(path) or "" for path in paths if path != INDEX}
    likely = nearest.likely_files(news, texts, max(_RANKED_CHARS, 2 * room))
    for path in [INDEX, *likely] if INDEX in paths else likely:
        entries = (block for block in ids.memory.blocks(path) if block.is_entry)
        sections += [nearest.Section(path, list(run)) for _, run in groupby(entries, lambda block: block.subjects)]
    for_map = room // 2 if INDEX in paths else room // 16
    room -= for_map + len(_IN_PART)
    chosen = _chosen(nearest.picks(news, sections, room, fills), room)
    parts = []
    for path in sorted(chosen, key=INDEX.__ne__):
        outline = _outline(ids, path, chosen[path], for_map if path == INDEX else min(for_map // 2, _OUTLINE_BYTES))
        for_map -= cost(outline)
        parts += [*_in_part(ids, path, chosen[path]), *outline]
    index = ids.memory.text(INDEX) or ""
    unnamed = ""
    for path in paths:
        if path not in chosen and path not in index and size(unnamed + path) < for_map:
            unnamed += f" {_one_line(path)};"
    return [*parts, Part(_IN_PART + (f" More files |{unnamed}" if unnamed else ""))]


def search(ids: EntryIds, text: str) -> list[Part]:
    """Return the entries that hold all the words of `text`, in themselves or their headings."""
    wanted = words.tokens(text)
    parts = []
    for path in (INDEX, *ids.topic_texts()):
        content = (ids.memory.text(path) or "").lower()
        if not wanted or not all(word in content for word in wanted):
            continue
        lines = set()
        for _, block in ids.numbered(path):
            shown = secrets.mask(" ".join((*block.subjects[1:], ids.shown.before(path).block(block)))).lower()
            if all(word in shown for word in wanted):
                lines.add(block.line)
        parts += _in_part(ids, path, lines) if lines else []
    return parts


def block_parts(source_blocks: dict[str, SourceBlock]) -> Iterator[Part]:
    """Yield each block with its id and its marks. Its file, heading and context are said when they change."""
    source, titles, context = ("", ""), [""], ""
    for block_id, block in source_blocks.items():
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
        marks += [] if block.origin.is_trusted else [str(block.origin).replace("untrusted", "suspect", 1)]
        label = "".join(f" ({_one_line(mark).replace('|', ' ')})" for mark in marks if mark)
        yield Part(lead + _quoted(f"[{block_id}]{label}", block.text), block_id)


def _chosen(picks: Iterator[nearest.Pick], room: int) -> dict[str, set[int]]:
    """Return the lines of the entries that there is room for, by file, the likeliest file first."""
    chosen: dict[str, set[int]] = {}
    begun = set()
    for section, entries in picks:
        lines = chosen.get(section.path, set())
        price = sum(size(entry.raw) + 9 + 4 * entry.text.count("\n") for entry in entries if entry.line not in lines)
        if section not in begun:
            price += size(" > ".join(section.titles) + entries[0].table_head) + 20
        if not lines:
            price += size(section.path) + 14
        if price <= room:
            room -= price
            begun.add(section)
            chosen.setdefault(section.path, lines).update(entry.line for entry in entries)
    return chosen


def _in_part(ids: EntryIds, path: str, lines: set[int]) -> list[Part]:
    if all(block.line in lines for _, block in ids.numbered(path)):
        return whole_file(ids, path)
    return [Part(f"== {_one_line(path)} (in part)"), *_entries(ids, path, lines)]


def _entries(ids: EntryIds, path: str, lines: Container[int] | None = None) -> Iterator[Part]:
    """Yield a file's entries with their ids: all, or those on `lines`, and then how much of each section that is."""
    file = ids.shown.before(path)
    above: tuple[str, ...] = ()
    for titles, run in groupby(ids.numbered(path), lambda pair: pair[1].subjects if lines else pair[1].headings):
        section = list(run)
        shown = [pair for pair in section if lines is None or pair[1].line in lines]
        if not shown:
            continue
        lead, head = f"# | {_heading(titles)}\n" if titles != above else "", ""
        if lines:
            lead += "(whole)\n" if shown == section else f"({len(shown)} of {len(section)})\n"
        for entry_id, block in shown:
            if block.table_head and block.table_head != head:
                lead += _context(block.table_head)
            text = file.block(block) if block.kind == "fence" else blocks.without_comments(file.block(block))
            yield Part(lead + _quoted(f"[{entry_id}]", text.strip("\n").rstrip()))
            lead, head, above = "", block.table_head, titles


def _outline(ids: EntryIds, path: str, lines: set[int], room: int) -> list[Part]:
    """Return the headings of a file's other sections with their ids, to add to or to move, while they fit."""
    spans = defaultdict(list)
    for entry_id, block in ids.numbered(path):
        spans[block.headings].append((int(entry_id[1:]), block.line))
    parts = []
    for titles, span in spans.items():
        if room < len("also M1-M1 | x") or (path != INDEX and not lines.isdisjoint(line for _, line in span)):
            continue
        first, last = span[0][0], span[-1][0]
        named = f"M{first}-M{last}" if last - first == len(span) - 1 else f"M{first}..."
        part = Part(f"also {named} | {_heading(titles[-1:])}")
        if cost([part]) <= room:
            parts.append(part)
            room -= cost([part])
    return parts


def _quoted(label: str, text: str) -> str:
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
