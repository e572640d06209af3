"""Topic files named for headings, for what moves out of the index without a model choosing the place."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Sequence

from _dream.errors import BadFileError
from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.document import DATE, Document
from _dream.markdown.view import size
from _dream.names import INDEX, log_name, topic_key
from _dream.privacy import secrets

from .worksheet import POINTERS_HEADING, Worksheet

VOLUME_CHARS = 32_000  # a topic that grew for ever would make every later night slower
GIST_BYTES = 56  # what a pointer may spend on saying what lies behind it


def slug(heading: str) -> str:
    """Return a file's name for a heading: without the date, or the topic would pass for a daily log."""
    name = "-".join(re.findall(r"[^\W_]+", _title(heading).lower())).lstrip("0123456789-")[:40].strip("-") or "history"
    return re.split(r"-?[0-9]", name)[0] if log_name(f"memory/{name}.md") else name


def has_room(document: Document) -> bool:
    return sum(len(slot.block.raw) for slot in document.slots) < VOLUME_CHARS


def _title(heading: str) -> str:
    """Return a heading in its owner's spelling, without its date, markup and anything that would read as a pointer."""
    plain = re.sub(DATE, " ", _public(heading[:200]))
    plain = re.sub(r"<!--.*|[*`\[\]<>]|[(（][\s,–-]{0,9}[)）]", " ", words.printable(plain))
    return " ".join(plain.split()).strip(" :：,·|–—-")[:60].rstrip() or "History"


def _label(heading: str, behind: Sequence[Block]) -> str:
    """Return a pointer's label: its title, then the subheadings and the words that recur in the entries behind it."""
    subjects = [_title(block.subjects[-1]) for block in behind if heading in block.subjects[:-1]]
    counts: Counter[str] = Counter()
    for block in behind:
        terms = words.terms(_public(blocks.without_comments(block.text)))
        counts.update(sorted(term for term in terms if term.isalpha() and size(term) > 3))
    title = _title(heading)
    gist, said = "", words.stems(title)
    for name in (*subjects, *(term for term, count in counts.most_common() if count > 1)):
        if not words.stems(name) <= said and size(f" ({gist}{name}, …)") <= GIST_BYTES:
            gist += f"{name}, "
            said |= words.stems(name)
    return f"{title} ({gist}…)" if gist else title


def _public(text: str) -> str:
    """Return a text without its credentials and pointers."""
    return pointers.blanked(secrets.mask(text)).replace("[secret]", " ")


class OverflowTopics:
    """A full topic goes on in numbered volumes, which the first one lists, so the index needs only one pointer."""

    def __init__(self, draft: Worksheet) -> None:
        self.draft = draft
        self._volumes: dict[str, list[str]] = {}
        self._linked: set[str] = set()

    def topic(self, heading: str) -> Document:
        volumes = self._volumes.get(heading) or self._volumes.setdefault(heading, self._existing(slug(heading)))
        while True:
            if self.is_writable(volumes[-1]) or len(volumes) > 1000:
                document = self.draft.document(volumes[-1], _title(heading))
                if has_room(document):
                    return document
            volumes.append(f"{volumes[0][:-3]}-{len(volumes) + 1}.md")

    def link(self, heading: str, titles: Sequence[str], behind: Sequence[Block] = ()) -> None:
        """Make the volume in use reachable, by a pointer that describes the entries `behind` it.

        It goes under `titles`, if the index had that section before tonight.
        """
        first, last = self._volumes[heading][0], self._volumes[heading][-1]
        if last in self._linked or self.draft.memory.text(INDEX) is None:
            return
        self._linked.add(last)
        is_there = titles and any(slot.block.line for slot in self.draft.document(INDEX).tree(titles))
        self.draft.point_to(first, titles if is_there else POINTERS_HEADING, label=_label(heading, behind))
        if last != first:
            self.draft.point_to(last, ("Continued in",), origin=first)

    def is_writable(self, path: str) -> bool:
        """Whether entries may go there. A file that was renamed or emptied tonight is not made again."""
        try:
            document = self.draft.documents.get(self.draft.memory.target(path))
        except BadFileError:
            return False
        return document is None or any(document.live())

    def _existing(self, name: str) -> list[str]:
        """Return the volumes of the owner's own topic of that name, wherever they keep it; else a new one."""
        memory = self.draft.memory
        own = (path for path in memory.topics if topic_key(posixpath.basename(path)) == topic_key(f"{name}.md"))
        names = (*own, f"memory/{name}.md", f"memory/{name}-notes.md")
        volumes = [memory.target(next(filter(self.is_writable, names), "memory/index-overflow.md"))]
        while memory.exists(following := f"{volumes[0][:-3]}-{len(volumes) + 1}.md"):
            volumes.append(following)
        return volumes
