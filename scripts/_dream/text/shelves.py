"""Topic files named for headings, for what moves out of the index without a model choosing the place."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence

from ..errors import BadFileError
from . import secrets
from .document import Document
from .draft import Draft
from .view import INDEX

DATE = r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?"
VOLUME_CHARS = 32_000  # a topic that grew for ever would make every later night slower


def slug(heading: str) -> str:
    """Without the date, or the topic would pass for a daily log."""
    plain = re.sub(DATE, " ", secrets.mask(heading[:200])).lower()
    return "-".join(re.findall(r"[^\W_]+", plain)).lstrip("0123456789-")[:40].strip("-") or "history"


class Shelves:
    """A full topic goes on in numbered volumes, which the first one lists, so the index needs only one pointer."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self._volumes: dict[str, list[str]] = {}
        self._linked: set[str] = set()

    def topic(self, heading: str) -> Document:
        volumes = self._volumes.get(heading) or self._volumes.setdefault(heading, self._existing(slug(heading)))
        while True:
            try:
                document = self.draft.document(volumes[-1])
                if sum(len(slot.block.raw) for slot in document.slots) < VOLUME_CHARS:
                    return document
            except BadFileError:
                if len(volumes) > 1000:
                    raise
            volumes.append(f"{volumes[0][:-3]}-{len(volumes) + 1}.md")

    def link(self, heading: str, titles: Sequence[str]) -> None:
        """Make the volume in use reachable from the index, where its pointer goes under `titles`."""
        first, last = self._volumes[heading][0], self._volumes[heading][-1]
        if last not in self._linked and self.draft.memory.readable(INDEX) is not None:
            self._linked.add(last)
            self.draft.point_to(first, titles)
            if last != first:
                self.draft.point_to(last, ("Continued in",), origin=first)

    def _existing(self, name: str) -> list[str]:
        """The owner's own topic of that name, wherever they keep it; else a new one."""
        memory = self.draft.memory
        own = (path for path in memory.topics if posixpath.basename(path).lower() == f"{name}.md")
        for path in (*own, f"memory/{name}.md", f"memory/{name}-notes.md", "memory/index-overflow.md"):
            try:
                volumes = [memory.target(path)]
                break
            except BadFileError as error:
                refusal = error
        else:
            raise refusal
        while memory.exists(following := f"{volumes[0][:-3]}-{len(volumes) + 1}.md"):
            volumes.append(following)
        return volumes
