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

_POINTER_WORDS = 9  # beside its path, as `fit` describes what lies behind one


def redraft(memory: Memory, edits: Sequence[Edit], is_undo: bool = False) -> tuple[Draft, dict[int, Finding]]:
    """Return the draft, and by their positions the edits that no longer apply. A citation's line is that plus 1."""
    maker = _Maker(memory)
    failed = {}
    for position, edit in enumerate(edits):
        try:
            maker.take(edit, position + 1)
        except DreamError as error:
            failed[position] = error.finding()
    maker.put_arrivals()
    if is_undo:
        _drop_dead_pointers(maker.draft)
    _tidy(maker.draft, memory)
    return maker.draft, failed


class _Maker:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.draft = Draft(memory)
        self._arrivals: list[tuple[Placed, Citation]] = []
        self._slots: dict[str, dict[str, list[Slot]]] = {}  # by file and `Placed.key`

    def take(self, edit: Edit, line: int) -> None:
        """Take out what the edit takes out, and note what it puts in. It changes nothing if it raises."""
        found = self._find(edit.old)
        new = list(edit.new)
        for placed in new:
            self._document(placed)
        entries = tuple((document.path, slot.block) for slot, document in found.items())
        citation = Citation(_verb(edit), line, edit.reason, edit.sources, entries, edit.new_text)
        if edit.kind == "move":
            citation = Citation("move", line, edit.reason, entries=entries)
            for old, placed in zip(edit.old, new):
                self.draft.heirs.setdefault(old.file, set()).add(placed.file)
        elif found and new and is_beside(edit.old[0], new[0]):
            self._replace(next(iter(found)), [placed for placed in new if is_beside(placed, new[0])], citation)
            new = [placed for placed in new if not is_beside(placed, new[0])]
        for slot, document in found.items():
            slot.removed = True
            self.draft.departures[document.path, words.verbatim(slot.block.text)] = citation
        self._arrivals += [(placed, citation) for placed in new]

    def put_arrivals(self) -> None:
        for placed, citation in sorted(self._arrivals, key=lambda arrival: (arrival[0].file, arrival[0].line)):
            document = self._document(placed)
            made = len(document.new_headings)
            self._put(document, placed)
            self.draft.claim(document.path, [_block(placed), *document.new_headings[made:]], citation)

    def _find(self, wanted: Sequence[Placed]) -> dict[Slot, Document]:
        """Return where these blocks stand. A heading or a table head is passed over: it goes with its last entry."""
        found = {}
        for old in wanted:
            block = _block(old)
            if is_frame(block):
                continue
            same = self._slots[self._document(old).path].get(old.key, []) if self.memory.text(old.file) else []
            free = [slot for slot in same if slot.block.line and not slot.removed and slot not in found]
            if free:
                found[free[0]] = self._document(old)
            elif block.is_entry:
                raise DreamError("ENTRY_CHANGED", f"Its entry in {old.file} has been changed or removed since.", "")
        return found

    def _replace(self, slot: Slot, new: list[Placed], citation: Citation) -> None:
        document, blocks = self._document(new[0]), list(map(_block, new))
        document.replace(slot, blocks)
        self.draft.claim(document.path, blocks, citation)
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

    def _document(self, placed: Placed) -> Document:
        document = self.draft.document(placed.file, placed.title)
        if document.path not in self._slots:
            slots = self._slots[document.path] = {}
            for position, known in places(document.path, self.memory.blocks(document.path)).items():
                slots.setdefault(known.key, []).append(document.original[position])
            if placed.title and not self.memory.text(document.path):
                slots[Placed(placed.file, (), document.slots[0].block.text).key] = document.slots[:1]
        return document


def _drop_dead_pointers(draft: Draft) -> None:
    """Take out again each bare pointer that has arrived, and whose file is no longer there."""
    links = pointers.Links(draft.memory, draft.texts())
    for document in draft.documents.values():
        for slot in document.live():
            text = slot.block.text
            has_arrived = (document.path, words.verbatim(text)) in draft.arrivals
            if has_arrived and links.broken(text, document.path) and pointers.is_bare(text, _POINTER_WORDS):
                slot.removed = True


def _tidy(draft: Draft, memory: Memory) -> None:
    """Drop the headings and files that were left empty, and point to each topic that would be out of reach."""
    rename.drop_emptied(draft)
    links = pointers.Links(memory, draft.texts())
    was_lost = pointers.Links(memory).unreachable(memory.topics)
    for path in links.unreachable(links.topics.difference(was_lost)):
        draft.point_to(path, POINTERS_HEADING)


def _verb(edit: Edit) -> Literal["add", "replace", "retire", "pointer"]:
    if edit.kind == "layout" and not edit.old and pointers.is_bare(edit.new_text, _POINTER_WORDS):
        return "pointer"
    if not edit.new:
        return "retire"
    return "replace" if edit.old else "add"


def _block(placed: Placed) -> Block:
    parsed = body_blocks(placed.table_head + placed.text)
    return parsed[-1] if parsed else Block("paragraph", placed.text + "\n")
