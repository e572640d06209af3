"""Topic files named for headings, for what moves out of the index without a model choosing the place."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence

from _dream.errors import BadFileError
from _dream.markdown import pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.document import DATE, Document, Slot
from _dream.markdown.pointers import title_of
from _dream.names import INDEX, log_name, topic_key
from _dream.privacy import secrets

from .draft import POINTERS_HEADING, Draft

VOLUME_CHARS = 32_000  # a topic that grew for ever would make every later night slower


def slug(heading: str) -> str:
    """Without the date, or the topic would pass for a daily log."""
    name = "-".join(re.findall(r"[^\W_]+", _title(heading).lower())).lstrip("0123456789-")[:40].strip("-") or "history"
    return re.split(r"-?[0-9]", name)[0] if log_name(f"memory/{name}.md") else name


def has_room(document: Document) -> bool:
    return sum(len(slot.block.raw) for slot in document.slots) < VOLUME_CHARS


def _title(heading: str) -> str:
    """A heading in its owner's spelling, less its date, markup and anything that would read as a pointer."""
    plain = re.sub(DATE, " ", pointers.blanked(secrets.mask(heading[:200])).replace("[secret]", " "))
    plain = re.sub(r"<!--.*|[*`\[\]<>]|[(（][\s,–-]{0,9}[)）]", " ", words.printable(plain))
    return " ".join(plain.split()).strip(" :：,·|–—-")[:60].rstrip() or "History"


class OverflowTopics:
    """A full topic goes on in numbered volumes, which the first one lists, so the index needs only one pointer."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self._volumes: dict[str, list[str]] = {}
        self._linked: set[str] = set()

    def topic(self, heading: str) -> Document:
        volumes = self._volumes.get(heading) or self._volumes.setdefault(heading, self._existing(slug(heading)))
        while True:
            try:
                is_open = volumes[-1] in self.draft.documents
                document = self.draft.document(volumes[-1])
                if not is_open and not self.draft.memory.text(document.path):
                    self._reword(document, document.slots[-1], f"# {_title(heading)}", (_title(heading),))
                if has_room(document):
                    return document
            except BadFileError:
                if len(volumes) > 1000:
                    raise
            volumes.append(f"{volumes[0][:-3]}-{len(volumes) + 1}.md")

    def link(self, heading: str, titles: Sequence[str]) -> None:
        """Make the volume in use reachable. The pointer goes under `titles` if the index has that section."""
        first, last = self._volumes[heading][0], self._volumes[heading][-1]
        if last in self._linked or self.draft.memory.text(INDEX) is None:
            return
        self._linked.add(last)
        index = self.draft.document(INDEX)
        wanted = [words.tokens(title) for title in titles]
        paths = (slot.block.headings[-len(titles) :] for slot in index.live() if slot.block.level)
        is_there = bool(titles) and any(list(map(words.tokens, path)) == wanted for path in paths)
        before = set(index.slots)
        self.draft.point_to(first, titles if is_there else POINTERS_HEADING)
        for at, slot in enumerate(index.slots):
            if slot not in before and slot.block.is_entry:
                self._reword(index, slot, slot.block.text.replace(title_of(first), _title(heading), 1))
                below = index.slots[at + 1 : at + 2]
                if index.slots[at - 1].block.level and below and below[0].block.kind == "blank" and is_there:
                    index.slots[at : at + 2] = below[0], slot  # the owner's blank line stays under their heading
                break
        if last != first:
            self.draft.point_to(last, ("Continued in",), origin=first)

    def _reword(self, document: Document, slot: Slot, text: str, headings: tuple[str, ...] = ()) -> None:
        """A draft words titles and pointers after the file's name, which has lost the heading's capitals and signs."""
        arrivals, old = self.draft.arrivals, slot.block
        arrivals[document.path, words.verbatim(text)] = arrivals[document.path, words.verbatim(old.text)]
        slot.block = Block(old.kind, text + document.newline, 0, headings or old.headings, old.level)

    def is_writable(self, path: str) -> bool:
        try:
            return bool(self.draft.memory.target(path))
        except BadFileError:
            return False

    def _existing(self, name: str) -> list[str]:
        """The owner's own topic of that name, wherever they keep it; else a new one."""
        memory = self.draft.memory
        own = (path for path in memory.topics if topic_key(posixpath.basename(path)) == topic_key(f"{name}.md"))
        names = (*own, f"memory/{name}.md", f"memory/{name}-notes.md")
        volumes = [memory.target(next(filter(self.is_writable, names), "memory/index-overflow.md"))]
        while memory.exists(following := f"{volumes[0][:-3]}-{len(volumes) + 1}.md"):
            volumes.append(following)
        return volumes
