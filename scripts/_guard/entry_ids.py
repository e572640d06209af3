"""The ids of memory's entries for one run, and finding an entry again after its file has changed."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TypedDict

from _dream.edits.syntax import Command
from _dream.errors import DreamError
from _dream.markdown import words
from _dream.markdown.blocks import Block
from _dream.markdown.view import MemoryView
from _dream.privacy.screen import Screen, ScreenedCandidate

_Places = tuple[dict[str, list[int]], dict[str, list[int]]]  # by the whole key, and by the hash of the text alone


class Numbering(TypedDict):
    """One version of one file, as an open run keeps it."""

    path: str
    first: int  # the number of its first entry
    keys: list[str]


class EntryIds:
    """A file is numbered when it is first shown, and again if it is shown after a change."""

    def __init__(self, memory: MemoryView, screen: Screen, stored: list[Numbering] | None = None) -> None:
        self.memory, self.shown = memory, ScreenedCandidate(screen, memory, {})
        self.stored = stored if stored is not None else []
        self._live: dict[str, list[tuple[str, int]]] = {}
        self._looked_up: dict[int, tuple[_Places, _Places]] = {}

    def topic_texts(self) -> dict[str, str]:
        """Return the text of each topic that may be named."""
        paths = (path for path in self.memory.topics if not self.shown.screen.excludes(path))
        return {path: text for path in paths if (text := self.memory.text(path))}

    def numbered(self, path: str) -> Iterator[tuple[str, Block]]:
        """Yield a file's entries with their ids. A private entry is left out, and its id with it."""
        keys = [key for key, _ in self._keys(path)]
        known = next((old for old in self.stored if (old["path"], old["keys"]) == (path, keys)), None)
        if known is None:
            first = self.stored[-1]["first"] + len(self.stored[-1]["keys"]) if self.stored else 1
            known = {"path": path, "first": first, "keys": keys}
            self.stored.append(known)
        entries = enumerate((block for block in self.memory.blocks(path) if block.is_entry), known["first"])
        return ((f"M{number}", block) for number, block in entries if not self.shown.before(path).hides(block.line))

    def count_private(self) -> int:
        """Return how many entries of the numbered files were left out."""
        return sum(len(known["keys"]) - len(list(self.numbered(known["path"]))) for known in list(self.stored))

    def locate(self, entry_id: str) -> tuple[str, int]:
        """Return an entry's file, and its position among that file's blocks as they are now."""
        if self._is_private(entry_id):
            raise _unknown(entry_id)
        return self._find(entry_id)

    def skipping_private(self, command: Command) -> Command:
        """Return the command without the private entries that lie within its ranges."""

        def visible(ids: tuple[str, ...]) -> tuple[str, ...]:
            named = set(ids)
            inner = {name for name in ids if {f"M{int(name[1:]) + step}" for step in (-1, 0, 1)} <= named}
            return tuple(name for name in ids if not (name in inner and self._is_private(name)))

        return command._replace(ids=visible(command.ids), sources=visible(command.sources))

    def _is_private(self, entry_id: str) -> bool:
        with suppress(DreamError):
            if self.shown.screen.excludes_anything and entry_id[0] == "M":
                path, position = self._find(entry_id)
                return self.shown.before(path).hides(self.memory.blocks(path)[position].line)
        return False

    def _find(self, entry_id: str) -> tuple[str, int]:
        number = int(entry_id[1:])
        known = next((old for old in self.stored if 0 <= number - old["first"] < len(old["keys"])), None)
        if known is None:
            raise _unknown(entry_id)
        path, offset = known["path"], number - known["first"]
        key = known["keys"][offset]
        (then, then_by_text), (now, now_by_text) = self._places(known)
        same, renamed = now.get(key, []), now_by_text.get(key[:16], [])
        # Of equal lines the nth is still the nth, as long as there are as many.
        if len(same) == len(then[key]):
            return path, same[bisect_left(then[key], offset)]
        if len(then_by_text[key[:16]]) == 1 and (same or len(renamed) == 1):
            return path, (same or renamed)[0]
        message = f"{entry_id} was changed or removed in {path} after this run began."
        raise DreamError("ENTRY_CHANGED", message, f"Drop this command, or get new ids with `page --file {path}`.")

    def _places(self, known: Numbering) -> tuple[_Places, _Places]:
        """Where the keys of one numbering stood, and where they stand now."""
        if known["first"] not in self._looked_up:
            then = _by_key((key, offset) for offset, key in enumerate(known["keys"]))
            self._looked_up[known["first"]] = then, _by_key(self._keys(known["path"]))
        return self._looked_up[known["first"]]

    def _keys(self, path: str) -> list[tuple[str, int]]:
        """Of each entry: a hash of its text, then of its headings; and its position among the blocks."""
        if path not in self._live:
            parsed = self.memory.blocks(path)
            sections = {titles: words.digest("\n".join(titles))[:6] for titles in {block.headings for block in parsed}}
            self._live[path] = [
                (words.digest(" ".join(block.raw.split())) + sections[block.headings], position)
                for position, block in enumerate(parsed)
                if block.is_entry
            ]
        return self._live[path]


def _by_key(keys: Iterable[tuple[str, int]]) -> _Places:
    places: _Places = {}, {}
    for key, place in keys:
        places[0].setdefault(key, []).append(place)
        places[1].setdefault(key[:16], []).append(place)
    return places


def _unknown(entry_id: str) -> DreamError:
    return DreamError("UNKNOWN_ID", f"{entry_id} is no entry of this run.", "Use an id that the brief shows.")
