"""Memory's files while they are being edited, and the grounds given for each block that comes or goes."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from _dream.errors import DreamError
from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.document import Document, Slot, body_blocks, is_passing, titles_below_title
from _dream.markdown.pointers import title_of
from _dream.markdown.source_block import SourceBlock
from _dream.markdown.view import MemoryView
from _dream.names import INDEX, topic_key
from _dream.privacy import secrets

from .syntax import Verb

POINTERS_HEADING = ("Topics",)  # for a pointer that belongs under no other


@dataclass(frozen=True, eq=False)
class Citation:
    """Why one command added or removed something. Each command has its own, which equals no other."""

    verb: Verb | Literal["edit", "pointer", "title"]  # a hand edit, and what a draft adds by itself
    line: int = 0
    reason: str = ""
    source_blocks: tuple[SourceBlock, ...] = ()
    entries: tuple[tuple[str, Block], ...] = ()  # those that it cites or replaces, each with its file
    body: str = ""


class Worksheet:
    def __init__(self, memory: MemoryView) -> None:
        self.memory = memory
        self.documents: dict[str, Document] = {}
        # By file and verbatim text. What a hand-edited candidate changes is in neither.
        self.arrivals: dict[tuple[str, str], Citation] = {}
        self.departures: dict[tuple[str, str], Citation] = {}
        self.heirs: dict[str, set[str]] = {}  # by file: the files that its entries went to
        self.pointers_due: list[tuple[tuple[str, ...], str]] = []  # headings of the index, and a topic to point to

    def texts(self) -> dict[str, str]:
        """Return the files that would change. A topic whose text is empty is deleted."""
        drafted = {path: document.text() for path, document in self.documents.items()}
        return {path: text for path, text in drafted.items() if text != self.memory.text(path)}

    def links(self) -> pointers.Links:
        """Return a resolver to which every file of this worksheet exists."""
        return pointers.Links(self.memory, dict.fromkeys(self.documents, "drafted"))

    def document(self, path: str, title: str = "") -> Document:
        """Open a file for editing. A new one gets `title`, or else its name."""
        if path in self.documents:
            return self.documents[path]
        path = self.memory.target(path)
        if path not in self.memory.topics:  # a new file, perhaps under a second spelling
            path = next((known for known in self.documents if topic_key(known) == topic_key(path)), path)
        if path not in self.documents:
            self.documents[path] = Document(path, self.memory.blocks(path))
            if not self.memory.text(path):
                self.entitle(self.documents[path], title)
        return self.documents[path]

    def entitle(self, document: Document, title: str = "") -> None:
        title = title or ("Memory" if document.path == INDEX else title_of(document.path))
        heading = Block("heading", f"# {title}\n", 0, (title,), 1)
        document.insert(len(document.slots), [Slot(heading)])
        document.tops.append((title,))
        self.claim(document.path, [heading], Citation("title"))

    def addressed(self, path: str, titles: Sequence[str]) -> Document:
        """Open a file in which `titles` name at most one section."""
        document = self.document(path)
        if rivals := document.sections_named(titles):
            first, second = (secrets.mask(" > ".join(titles_below_title(rival, document))) for rival in rivals[:2])
            message = f"{document.path} has several such sections, among them `{first}` and `{second}`."
            raise DreamError("AMBIGUOUS_HEADING", message, "Name the heading above it too.")
        return document

    def claim(self, path: str, new: Iterable[Block], why: Citation) -> None:
        for block in new:
            self.arrivals.setdefault((path, words.verbatim(block.text)), why)

    def claim_headings(self, document: Document, titles: Sequence[str], why: Citation) -> None:
        self.claim(document.path, (block for block in document.new_headings if block.headings[-1] in titles), why)

    def note_move(self, block: Block, origin: str, to: str, why: Citation) -> None:
        key = words.verbatim(block.text)
        self.departures.setdefault((origin, key), why)  # a twin that was retired keeps its reason
        if (origin, key) in self.arrivals:
            self.arrivals[to, key] = self.arrivals[origin, key]
        self.heirs.setdefault(origin, set()).add(to)

    def move(self, origin: Document, slots: Sequence[Slot], to: Document, titles: Sequence[str], why: Citation) -> None:
        """Move entries word for word. A new heading rests on them, and on the entries that `why` cites."""
        carried = replace(why, entries=(*((origin.path, slot.block) for slot in slots), *why.entries))
        for slot in slots:
            slot.removed = True
            self.note_move(slot.block, origin.path, to.path, why)
        leads = ""
        for label, run in groupby(slots, lambda slot: slot.block.label):
            moving = [slot.block for slot in run]
            # Entries that leave their label behind take it along as a heading.
            own = [label] if label and label != leads else []
            path = [secrets.mask(title) for title in (*titles, *own)]
            to.append(path, moving)
            self.claim_headings(to, path, carried)
            leads = blocks.label_of(moving[-1])

    def point_to(
        self, path: str, titles: Sequence[str], origin: str = INDEX, even_again: bool = False, label: str = ""
    ) -> None:
        """Leave a pointer, unless `origin` has one."""
        document, links, name = self.document(origin), self.links(), posixpath.basename(path)[:-3]
        naming = (slot.block.raw for slot in document.live() if name in slot.block.raw)
        if even_again or not any(path in links.topics_named(text, origin) for text in naming):
            pointer = body_blocks(f"- {label or title_of(path)}: {pointers.written(path)}")
            document.append(titles, pointer)
            self.claim(origin, pointer, Citation("pointer", reason="points to what is kept there"))

    def note_leaving(self, leaving: Sequence[tuple[Document, Slot]], to: str) -> None:
        """Have `leave_pointers` point to where the index's entries went, and to a topic that they made."""
        due = [(slot.block.headings, to) for document, slot in leaving if document.path == INDEX]
        if to != INDEX and (due or not self.memory.exists(to)):
            self.pointers_due += due or [(POINTERS_HEADING, to)]

    def leave_pointers(self) -> None:
        """Point to each topic from the section that its entries left. One that is now empty always gets a pointer."""
        for headings, path in sorted(dict.fromkeys(self.pointers_due), key=lambda due: due[0] == POINTERS_HEADING):
            index = self.document(INDEX)
            titles = titles_below_title(headings, index)
            if is_passing(titles) or not any(slot.block.is_entry for slot in index.tree(titles)):
                titles = POINTERS_HEADING if is_passing(titles[:1]) else titles[:1]
            tree = index.tree(titles)
            self.point_to(path, titles, even_again=bool(tree) and not any(slot.block.is_entry for slot in tree))
        self.pointers_due = []


def subject_of(origin: Document, to: Document) -> tuple[str, ...]:
    """Return the heading under which one topic's entries still say what they are about in another file, if needed."""
    name = title_of(origin.path)
    title = origin.tops[0][0] if len(origin.tops) == 1 else name
    if not words.stems(name) & words.stems(title):
        title = f"{name}: {title}" if title != name else name
    known = (title_of(to.path), *(top[0] for top in to.tops))
    is_same = origin.path == INDEX or origin is to or words.stems(title) in map(words.stems, known)
    return () if is_same else (title,)
