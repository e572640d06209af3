"""Recorded edits, made on memory as it is now: what the owner approves, the rest of a night, or an undo."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from _dream.edits import rename
from _dream.edits.draft import POINTERS_HEADING, Citation, Draft
from _dream.errors import DreamError, Finding
from _dream.markdown import pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.document import Document, Slot, body_blocks, is_passing
from _dream.names import INDEX
from _dream.store.memory import Memory
from _dream.store.records import Edit, Placed

from .recording import places
from .trail import Trail

_POINTER_WORDS = 9  # beside its path, as `fit` describes what lies behind one
_VERBS: dict[str, Literal["add", "replace", "move"]] = {"add": "add", "replace": "replace", "move": "move"}


class _Arrival(NamedTuple):
    placed: Placed
    citation: Citation


def redraft(
    memory: Memory, edits: Sequence[tuple[Edit, Trail]], drops_dead_pointers: bool = False
) -> tuple[Draft, dict[int, Finding]]:
    """Return the draft, and by their positions the edits that no longer apply. A citation's line is that plus 1."""
    maker = _Maker(memory)
    failed = {}
    for position, (edit, trail) in enumerate(edits):
        try:
            maker.take(edit, trail, position + 1)
        except DreamError as error:
            failed[position] = error.finding()
    return maker.finish(drops_dead_pointers), failed


class _Maker:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.draft = Draft(memory, needs_sources=False)
        self._arrivals: list[_Arrival] = []
        self._anchors: dict[str, dict[str, Slot]] = {}  # by file and `Placed.key`
        self._left_index: dict[str, tuple[str, ...]] = {}  # by topic: the section from which entries went there

    def take(self, edit: Edit, trail: Trail, line: int) -> None:
        """Take out what the edit takes out, and note what it puts in. It changes nothing if it raises."""
        found: list[tuple[Document, Slot]] = []
        for old in edit.old:
            found += self._find(old, trail, found)
        new = [trail.repointed(trail.destination(placed)) for placed in edit.new]
        for placed in new:
            self._document(placed)
        entries = tuple((document.path, slot.block) for document, slot in found)
        citation = Citation(_verb(edit), line, edit.reason, edit.sources, entries, edit.new_text)
        if edit.kind == "move":
            citation = Citation("move", line, edit.reason, entries=entries)
            for (document, _), old, placed in zip(found, edit.old, new):
                self.draft.heirs.setdefault(document.path, set()).add(placed.file)
                if document.path == INDEX != placed.file:
                    self._left_index[placed.file] = old.headings
        elif found and new and (edit.old[0].file, edit.old[0].headings) == (edit.new[0].file, edit.new[0].headings):
            new = self._replace(*found[0], new, citation)
        for document, slot in found:
            slot.removed = True
            self.draft.departures[document.path, words.verbatim(slot.block.text)] = citation
        self._arrivals += [_Arrival(placed, citation) for placed in new]

    def finish(self, drops_dead_pointers: bool) -> Draft:
        draft = self.draft
        for placed, citation in sorted(self._arrivals, key=lambda arrival: (arrival.placed.file, arrival.placed.line)):
            document = self._document(placed)
            made = len(document.new_headings)
            self._put(document, placed)
            for text in (placed.text, *(heading.text for heading in document.new_headings[made:])):
                draft.arrivals.setdefault((document.path, words.verbatim(text)), citation)
        if drops_dead_pointers:
            self._drop_dead_pointers()
        for document in list(draft.documents.values()):
            document.drop_emptied_headings()
            rename.drop_if_emptied(draft, document, Citation("rename", reason="its file was left empty"))
        for path, headings in self._left_index.items():
            draft.point_to(path, POINTERS_HEADING if is_passing(headings[:1]) else headings[:1])
        texts = draft.texts()
        was_lost = pointers.Links(self.memory).unreachable(self.memory.topics)
        topics = [path for path in {*self.memory.topics, *texts} - {INDEX, *was_lost} if texts.get(path) != ""]
        for path in sorted(pointers.Links(self.memory, texts).unreachable(topics)):
            draft.point_to(path, POINTERS_HEADING)
        return draft

    def _drop_dead_pointers(self) -> None:
        """Take out again each bare pointer that has arrived, and whose file is no longer there."""
        links = pointers.Links(self.memory, self.draft.texts())
        for document in self.draft.documents.values():
            for slot in document.live():
                text = slot.block.text
                has_arrived = (document.path, words.verbatim(text)) in self.draft.arrivals
                if has_arrived and links.broken(text, document.path) and pointers.is_bare(text, _POINTER_WORDS):
                    slot.removed = True

    def _find(self, old: Placed, trail: Trail, taken: list[tuple[Document, Slot]]) -> list[tuple[Document, Slot]]:
        """Return the block's slot. A heading or a table head has none: it goes with its last entry."""
        block = _block(old)
        if block.level or block.kind == "table-head":
            return []
        for position, placed in trail.entry(old):
            document = self._document(placed)
            slot = document.original[position]
            if not slot.removed and (document, slot) not in taken:
                return [(document, slot)]
        if not block.is_entry:
            return []
        raise DreamError("ENTRY_CHANGED", f"Its entry in {old.file} has been changed or removed since.", "")

    def _replace(self, document: Document, slot: Slot, new: list[Placed], citation: Citation) -> list[Placed]:
        """Put the new text where the old entry stands today, and return what belongs in other sections."""
        here = [placed for placed in new if (placed.file, placed.headings) == (new[0].file, new[0].headings)]
        document.replace(slot, [_block(placed) for placed in here])
        last = document.slots[document.slots.index(slot) - 1]
        for placed in here:
            self.draft.arrivals[document.path, words.verbatim(placed.text)] = citation
            self._anchors[document.path][placed.key] = last
        return new[len(here) :]

    def _put(self, document: Document, placed: Placed) -> None:
        """Put a block behind the one that it followed or, if that has gone, at the end of its section."""
        anchors, block = self._anchors[document.path], _block(placed)
        above = anchors.get(placed.above)
        if not block.is_entry and (placed.key in anchors or (block.level and not placed.headings)):
            return
        if (above and not (above.removed and above.block.level)) or (not placed.above and not block.is_entry):
            raw = placed.text.replace("\n", document.newline) + document.newline
            headings = (*filter(None, [placed.title]), *placed.headings)
            slot = document.restore(block._replace(raw=raw, headings=headings), above, placed.has_gap)
        elif block.level:
            slot = document.slots[document.section(placed.headings)]
        elif block.kind == "table-head" or document.holds(placed.headings, block):
            return
        else:
            # Without the line that led its list, it would pass for a fact about whatever comes before.
            document.append((*placed.headings, *filter(None, [placed.label])), [block])
            return
        anchors[placed.key] = slot

    def _document(self, placed: Placed) -> Document:
        document = self.draft.document(placed.file, placed.title)
        if document.path not in self._anchors:
            known = places(document.path, self.memory.blocks(document.path))
            anchors = self._anchors[document.path] = {
                block.key: document.original[position] for position, block in known.items()
            }
            if placed.title and not self.memory.text(document.path):
                anchors[Placed(placed.file, (), document.slots[0].block.text).key] = document.slots[0]
        return document


def _verb(edit: Edit) -> Literal["add", "replace", "move", "retire", "pointer"]:
    if edit.kind == "layout" and not edit.old and pointers.is_bare(edit.new_text, _POINTER_WORDS):
        return "pointer"
    if not edit.new:
        return "retire"
    return _VERBS.get(edit.kind) or ("replace" if edit.old else "add")


def _block(placed: Placed) -> Block:
    parsed = body_blocks(placed.table_head + placed.text)
    return parsed[-1] if parsed else Block("paragraph", placed.text + "\n")
