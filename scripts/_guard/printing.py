"""The brief: memory and the new blocks as a model reads them.

Every line of the users' text stands behind a `|`, so none of it can pass for an id or an instruction.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from _dream.clock import weekday
from _dream.markdown import blocks, words
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import SourceBlock
from _dream.markdown.view import size
from _dream.names import INDEX
from _dream.privacy import secrets

from . import nearest
from .entry_ids import EntryIds
from .pages import Part, cost

_LINE_CHARS = 1500
_LAYOUT_BYTES = 1800
_OUTLINE_BYTES = 300
_OUTLINED_FILES = 9
_BYTES_PER_FILE = 500  # of room, for each file that is excerpted: each costs a title, and the time to parse it
_MISFITS = 20  # entries that are too long for what room is left, before the search for a shorter one ends


class MemoryPrinter:
    def __init__(self, ids: EntryIds, left_out: Counter[str]) -> None:
        self.ids, self.memory, self.screen, self.left_out = ids, ids.memory, ids.shown.screen, left_out
        self._counted: set[str] = set()  # a file may be tried whole, and then printed in part

    def whole(self, budget: int) -> list[Part] | None:
        """All of memory, if it fits."""
        texts = self.ids.topic_texts()
        paths = [INDEX, *texts] if self.memory.text(INDEX) else list(texts)
        if sum(size(self.memory.text(path) or "") for path in paths) > budget:
            return None
        parts = [*_layout(list(texts), texts, budget), *(part for path in paths for part in self.file(path))]
        return parts if cost(parts) <= budget else None

    def overview(self, source_blocks: Sequence[SourceBlock], budget: int, for_topics: int | None = None) -> list[Part]:
        """The map of the topics; whole files, nearest the blocks first, while they fit; then the nearest entries.

        With `for_topics`, only the index is whole, and the topics' entries get at most so many bytes.
        """
        texts = self.ids.topic_texts()
        files = {INDEX: index, **texts} if (index := self.memory.text(INDEX)) else texts
        spots = nearest.ranked(source_blocks, files)
        near = dict.fromkeys(spot.path for spot in spots)
        paths = [path for path in {**near, **texts} if path != INDEX]
        parts = _layout(paths, texts, budget)
        room = budget - cost(parts) - 120  # the last line
        reserve = budget // 4 if near else 0
        rest = []
        for path in (INDEX, *paths) if index else paths:
            limit = room if path == INDEX else room - reserve
            # A file's ids and quoting add to its size; this test spares parsing those that cannot fit.
            may_fit = (path == INDEX or for_topics is None) and size(files[path]) * 1.1 + 40 < limit
            if may_fit and cost(whole := self.file(path)) <= limit:
                parts += whole
                room -= cost(whole)
            else:
                rest.append(path)
        if for_topics is not None and INDEX not in rest:
            room = min(room, for_topics)
        excerpted = [path for path in rest if path == INDEX or path in near]
        parts += self._excerpts(excerpted[: max(_OUTLINED_FILES, room // _BYTES_PER_FILE)], spots, room)
        if rest:
            count = words.counted(len(rest), "file")
            parts.append(Part(f"Not shown whole: {count}. `page --find` searches them.", is_frame=True))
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

    def _excerpts(self, paths: list[str], spots: list[nearest.Spot], room: int) -> list[Part]:
        """The outlines of the nearest files, and as many of the nearest entries as there is room for."""
        outlines = self._outlines(paths, room)
        room -= sum(size(path + outline) + 14 for path, outline in outlines.items())
        chosen: dict[str, set[int]] = {path: set() for path in paths}
        places: set[tuple[str, tuple[str, ...]]] = set()
        misfits = 0
        for path, line in spots:
            if path not in chosen or not (entry := self.ids.at(path, line)) or entry[1].line in chosen[path]:
                continue
            entry_id, block = entry
            price = size(_quoted(f"[{entry_id}]", block.text)) + 1 + (block.kind == "row") * size(block.table_head)
            price += 0 if (path, block.subjects) in places else size(_heading(block.subjects)) + 5
            price += 0 if chosen[path] or path in outlines else size(path) + 14
            if price <= room:
                chosen[path].add(block.line)
                places.add((path, block.subjects))
                room -= price
            elif (misfits := misfits + 1) == _MISFITS:
                break
        parts = []
        for path in (path for path in paths if chosen[path] or path in outlines):
            title, *shown = self.file(path, chosen[path])
            parts += [Part(f"{title.text}\n{outlines.get(path, '')}".rstrip()), *shown]
        return parts

    def _outlines(self, paths: list[str], room: int) -> dict[str, str]:
        outlines = {INDEX: self._outline(INDEX, room // 2)} if INDEX in paths else {}
        spare = room // 8
        for path in [path for path in paths if path != INDEX][:_OUTLINED_FILES]:
            if outline := self._outline(path, min(_OUTLINE_BYTES, spare)):
                outlines[path] = outline
                spare -= size(outline)
        return outlines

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


def _quoted(label: str, text: str) -> str:
    lines = [words.printable(line) for line in text.split("\n")]
    wrapped = (line[at : at + _LINE_CHARS] for line in lines for at in range(0, len(line) or 1, _LINE_CHARS))
    return f"{label} | " + "\n  | ".join(wrapped)


def _layout(paths: list[str], texts: dict[str, str], budget: int) -> list[Part]:
    """The map of the topics. If there are too many, it names the first of `paths`."""
    limit = min(_LAYOUT_BYTES, budget // 8)
    listed: list[str] = []
    for path in paths:
        item = f"{_one_line(path)} {size(texts[path]):,}"
        limit -= size(item) + 2
        if limit < 0:
            break
        listed.append(item)
    more = f"; and {len(paths) - len(listed)} more" if len(listed) < len(paths) else ""
    return [Part(f"Topics, with bytes | {'; '.join(sorted(listed))}{more}")] if paths else []


def _holds(block: Block, shown: str, wanted: list[str]) -> bool:
    text = secrets.mask(" ".join((*block.subjects[1:], shown))).lower()
    return all(word in text for word in wanted)


def _heading(titles: Sequence[str]) -> str:
    return _one_line(" > ".join(titles)) or "(no heading)"


@cache  # a heading or a path is printed many times
def _one_line(text: str) -> str:
    return words.excerpt(secrets.mask(text), 300)
