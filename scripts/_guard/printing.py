"""The brief: memory and the new blocks as a model reads them.

Every line of the users' text stands behind a `|`, so none of it can pass for an id or an instruction.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache

from _dream.markdown import blocks, words
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import SourceBlock
from _dream.markdown.view import size
from _dream.names import INDEX
from _dream.privacy import secrets

from .entry_ids import EntryIds
from .nearest import Nearest
from .pages import Part, cost

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_LINE_CHARS = 1500
_LAYOUT_BYTES = 1800
_OUTLINE_BYTES = 300
_EXCERPTED_FILES = 9


class MemoryPrinter:
    def __init__(self, ids: EntryIds, left_out: Counter[str]) -> None:
        self.ids, self.memory, self.screen, self.left_out = ids, ids.memory, ids.shown.screen, left_out
        self._counted: set[str] = set()  # a file may be tried whole, and then printed in part

    def overview(self, source_blocks: Sequence[SourceBlock], budget: int) -> list[Part]:
        """The layout; then whole files, nearest the notes first, while they fit; then excerpts of the next nearest."""
        texts = {
            path: text
            for path in self.memory.topics
            if not self.screen.excludes(path) and (text := self.memory.text(path))
        }
        sizes = {path: size(text) for path, text in texts.items()}
        index_size = size(self.memory.text(INDEX) or "")
        is_small = (index_size + sum(sizes.values())) * 1.15 + 80 * len(sizes) < budget
        nearest = Nearest(() if is_small else source_blocks)
        near = nearest.ranked(texts)
        paths = list(dict.fromkeys((*near, *texts)))
        parts = [Part(_layout(paths, sizes, min(_LAYOUT_BYTES, budget // 8)))] if texts else []
        room = budget - cost(parts)
        reserve = 0 if is_small or not near else budget // 4
        rest = []
        for path in (INDEX, *paths) if index_size else paths:
            limit = room if path == INDEX else room - reserve
            # A file's ids and quoting add to its size; the first test spares parsing those that cannot fit.
            whole = self.file(path) if sizes.get(path, index_size) * 1.1 + 40 < limit else []
            if whole and cost(whole) <= limit:
                parts += whole
                room -= cost(whole)
            else:
                rest.append(path)
        excerpted = [path for path in rest if path == INDEX or path in near][:_EXCERPTED_FILES]
        parts += self._excerpts(excerpted, nearest, room)
        if rest:
            parts.append(Part(f"Not shown whole: {words.counted(len(rest), 'file')}."))
        return parts

    def file(self, path: str, only: set[int] | None = None) -> list[Part]:
        """Its entries with their ids: all, or those on the given lines."""
        parts = [Part(f"== {_one_line(path)}" + (" (in part)" if only is not None else ""))]
        file = self.ids.shown.before(path)
        if path not in self._counted:
            self._counted.add(path)
            withheld = sum(block.is_entry and file.hides(block.line) for block in self.memory.blocks(path))
            self.left_out += Counter({"private entries": withheld})
        shown = _Place()
        for entry_id, block in self.ids.numbered(path):
            if only is not None and block.line not in only:
                continue
            masked = file.block(block) if block.kind == "fence" else blocks.without_comments(file.block(block))
            lead = shown.move_to(block.headings if only is None else block.subjects, block.table_head)
            parts.append(Part(lead + _quoted(f"[{entry_id}]", masked.strip("\n").rstrip())))
        return parts

    def search(self, text: str) -> list[Part]:
        """The entries that hold all of its words, in themselves or their headings."""
        wanted = words.tokens(text)
        parts = []
        for path in (INDEX, *self.memory.topics):
            content = (self.memory.text(path) or "").lower()
            if wanted and all(word in content for word in wanted) and not self.screen.excludes(path):
                file = self.ids.shown.before(path)
                entries = (block for _, block in self.ids.numbered(path))
                lines = {block.line for block in entries if _holds(block, file.block(block), wanted)}
                parts += self.file(path, lines) if lines else []
        return parts

    def _excerpts(self, paths: list[str], nearest: Nearest, room: int) -> list[Part]:
        """Each file's outline, and as many of the nearest entries as there is room for."""
        outlines = {}
        for path in paths:
            outline = self._outline(path, room // 2 if path == INDEX else min(_OUTLINE_BYTES, room // 4))
            if size(outline) + size(path) + 20 < room:
                outlines[path] = outline
                room -= size(outline) + size(path) + 20
        entries = {(path, block.line): block for path in outlines for _, block in self.ids.numbered(path)}
        texts = {key: " ".join((*block.subjects[-1:], block.raw)) for key, block in entries.items()}
        chosen: dict[str, set[int]] = {path: set() for path in outlines}
        for path, line in nearest.ranked(texts):
            block = entries[path, line]
            price = size(block.raw + block.table_head + " > ".join(block.subjects)) + 4 * block.raw.count("\n") + 20
            if price <= room:
                chosen[path].add(line)
                room -= price
        parts = []
        for path, outline in outlines.items():
            title, *shown = self.file(path, chosen[path])
            parts += [Part(f"{title.text}\n{outline}".rstrip()), *shown]
        return parts

    def _outline(self, path: str, limit: int) -> str:
        spans: dict[tuple[str, ...], list[str]] = {}
        for entry_id, block in self.ids.numbered(path):
            spans.setdefault(block.headings, []).append(entry_id)
        text = ""
        for titles, ids in spans.items():
            is_run = int(ids[-1][1:]) - int(ids[0][1:]) == len(ids) - 1
            line = f"{f'{ids[0]}-{ids[-1]}' if is_run else ids[0] + '...'} | {_heading(titles[-2:])}\n"
            if size(text + line) > limit:
                break
            text += line
        return text


class _Place:
    """Says a heading path or a table head once, when it changes."""

    def __init__(self) -> None:
        self.headings: tuple[str, ...] = ()
        self.context = ""

    def move_to(self, headings: tuple[str, ...], context: str) -> str:
        lead = f"# | {_heading(headings)}\n" if headings != self.headings else ""
        if context and (lead or context != self.context):
            lead += f"context | {words.excerpt(secrets.mask(context).splitlines()[0], 400)}\n"
        self.headings, self.context = headings, context
        return lead


def block_parts(source_blocks: dict[str, SourceBlock]) -> Iterator[Part]:
    source, shown = ("", ""), _Place()
    for block_id, source_block in source_blocks.items():
        lead = ""
        if (source_block.path, source_block.date) != source:
            source, shown = (source_block.path, source_block.date), _Place()
            lead = f"== {_one_line(source_block.path)}, {weekday(source_block.date)} {source_block.date}\n"
        label = f"[{block_id}]" + (f" ({source_block.mark})" if source_block.mark else "")
        label += f" (project: {_one_line(source_block.project).replace('|', ' ')})" if source_block.project else ""
        label += f" ({source_block.origin})" if source_block.origin.is_outside else ""
        yield Part(
            lead + shown.move_to(source_block.headings, source_block.context) + _quoted(label, source_block.text),
            block_id,
        )


def weekday(day: str) -> str:
    try:
        return _WEEKDAYS[date.fromisoformat(day).weekday()]
    except ValueError:
        return "on"


def _quoted(label: str, text: str) -> str:
    lines = [words.printable(line) for line in text.split("\n")]
    wrapped = (line[at : at + _LINE_CHARS] for line in lines for at in range(0, len(line) or 1, _LINE_CHARS))
    return f"{label} | " + "\n  | ".join(wrapped)


def _layout(paths: list[str], sizes: dict[str, int], limit: int) -> str:
    listed: list[str] = []
    for path in paths:
        item = f"{_one_line(path)} {sizes[path]:,}"
        limit -= size(item) + 2
        if limit < 0:
            break
        listed.append(item)
    more = f"; and {len(paths) - len(listed)} more" if len(listed) < len(paths) else ""
    return f"Topics, with bytes | {'; '.join(sorted(listed))}{more}"


def _holds(block: Block, shown: str, wanted: list[str]) -> bool:
    text = secrets.mask(" ".join((*block.subjects[1:], shown))).lower()
    return all(word in text for word in wanted)


def _heading(titles: Sequence[str]) -> str:
    return _one_line(" > ".join(titles)) or "(no heading)"


@cache  # a heading or a path is printed many times
def _one_line(text: str) -> str:
    return words.excerpt(secrets.mask(text), 300)
