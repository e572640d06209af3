"""Recorded edits, made on memory as it is now: what the owner approves, the rest of a night, or an undo."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from _dream.edits import rename
from _dream.edits.draft import POINTERS_HEADING, Citation, Draft
from _dream.errors import DreamError, Finding
from _dream.markdown import pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.document import Document, Slot, body_blocks
from _dream.store.memory import Memory
from _dream.store.records import Edit, Placed

from .recording import is_frame, places
from .trail import is_beside


class Redraft(Draft):
    """A draft of recorded edits. A citation's line is its edit's position plus 1."""

    def __init__(self, memory: Memory, edits: Sequence[Edit]) -> None:
        super().__init__(memory)
        self.failed: dict[int, Finding] = {}  # by position: the edits that no longer apply
        self._coming: list[tuple[Placed, Citation]] = []
        self._slots: dict[str, dict[str, list[Slot]]] = {}  # by file and `Placed.key`
        for position, edit in enumerate(edits):
            try:
                self._take(edit, position + 1)
            except DreamError as error:
                self.failed[position] = error.finding()
        for placed, citation in sorted(self._coming, key=lambda pair: (pair[0].file, pair[0].line)):
            document = self._opened(placed)
            made = len(document.new_headings)
            self._put(document, placed)
            self.claim(document.path, [_block(placed), *document.new_headings[made:]], citation)
        rename.drop_emptied(self)
        links = pointers.Links(memory, self.texts())
        was_lost = pointers.Links(memory).unreachable(memory.topics)
        for path in links.unreachable(links.topics.difference(was_lost)):
            self.point_to(path, POINTERS_HEADING)

    def _take(self, edit: Edit, line: int) -> None:
        """Take out what the edit takes out, and note what it puts in. It changes nothing if it raises."""
        found = self._find(edit.old)
        new = list(edit.new)
        for placed in new:
            self._opened(placed)
        entries = tuple((document.path, slot.block) for slot, document in found.items())
        citation = Citation(_verb(edit), line, edit.reason, edit.sources, entries, edit.new_text)
        if edit.kind == "move":
            citation = Citation("move", line, edit.reason, entries=entries)
            for old, placed in zip(edit.old, new):
                self.heirs.setdefault(old.file, set()).add(placed.file)
        elif found and new and is_beside(edit.old[0], new[0]):
            self._put_over(next(iter(found)), [placed for placed in new if is_beside(placed, new[0])], citation)
            new = [placed for placed in new if not is_beside(placed, new[0])]
        for slot, document in found.items():
            slot.removed = True
            self.departures[document.path, words.verbatim(slot.block.text)] = citation
        self._coming += [(placed, citation) for placed in new]

    def _find(self, wanted: Sequence[Placed]) -> dict[Slot, Document]:
        """Return where these blocks stand. A heading or a table head is passed over: it goes with its last entry."""
        found = {}
        for old in wanted:
            block = _block(old)
            if is_frame(block):
                continue
            same = self._slots[self._opened(old).path].get(old.key, []) if self.memory.text(old.file) else []
            free = [slot for slot in same if slot.block.line and not slot.removed and slot not in found]
            if free:
                found[free[0]] = self._opened(old)
            elif block.is_entry:
                raise DreamError("ENTRY_CHANGED", f"Its entry in {old.file} has been changed or removed since.", "")
        return found

    def _put_over(self, slot: Slot, new: list[Placed], citation: Citation) -> None:
        document, blocks = self._opened(new[0]), list(map(_block, new))
        document.replace(slot, blocks)
        self.claim(document.path, blocks, citation)
        last = document.slots[document.slots.index(slot) - 1]
        for placed in new:
            self._slots[document.path].setdefault(placed.key, []).append(last)

    def _put(self, document: Document, placed: Placed) -> None:
        """Put a block behind the one that it followed or, if that has gone, at the end of its section."""
        slots, block = self._slots[document.path], _block(placed)
        above = slots[placed.above][-1] if placed.above in slots else None
        if not block.is_entry and (placed.key in slots or (block.level and not placed.headings)):
            return
        if (above and not (above.removed and above.block.level)) or (not placed.above and not block.is_entry):
            raw = placed.text.replace("\n", document.newline) + document.newline
            headings = (*filter(None, [placed.title]), *placed.headings)
            slot = document.restore(block._replace(raw=raw, headings=headings), above, placed.has_gap)
            slots.setdefault(placed.key, []).append(slot)
        elif block.level:
            slots[placed.key] = [document.slots[document.section(placed.headings)]]
        elif block.kind != "table-head" and not document.holds(placed.headings, block):
            # Without the line that led its list, it would pass for a fact about whatever comes before.
            document.append((*placed.headings, *filter(None, [placed.label])), [block])

    def _opened(self, placed: Placed) -> Document:
        document = self.document(placed.file, placed.title)
        if document.path not in self._slots:
            slots = self._slots[document.path] = {}
            for position, known in places(document.path, self.memory.blocks(document.path)).items():
                slots.setdefault(known.key, []).append(document.original[position])
            if placed.title and not self.memory.text(document.path):
                slots[Placed(placed.file, (), document.slots[0].block.text).key] = document.slots[:1]
        return document


def is_pointer(text: str) -> bool:
    """Whether a text is a pointer, with at most the few words in which `fit` says what lies behind it."""
    return pointers.is_bare(text, spare_words=9)


def _verb(edit: Edit) -> Literal["add", "replace", "retire", "pointer"]:
    if edit.kind == "layout" and not edit.old and is_pointer(edit.new_text):
        return "pointer"
    if not edit.new:
        return "retire"
    return "replace" if edit.old else "add"


def _block(placed: Placed) -> Block:
    parsed = body_blocks(placed.table_head + placed.text)
    return parsed[-1] if parsed else Block("paragraph", placed.text + "\n")
