"""The ids of memory's entries for one run, and finding an entry again after its file has changed."""

from __future__ import annotations

from collections import defaultdict

from _dream.errors import DreamError, Json
from _dream.markdown import words
from _dream.markdown.blocks import Block
from _dream.markdown.view import MemoryView
from _dream.privacy.screen import Screen, ScreenedCandidate

_OF_TEXT, _WHOLE = 16, 22  # characters of a key: a hash of the entry's text, and then one of its headings


class EntryIds:
    """A file is numbered when it is first shown, and again if it is shown after a change. A private entry has no id."""

    def __init__(self, memory: MemoryView, screen: Screen, stored: list[Json]) -> None:
        """Each of `stored` is one version of a file: its `path`, its `first` number and its entries' `keys`."""
        self.memory, self.stored = memory, stored
        self.shown = ScreenedCandidate(screen, memory, {})
        self._keys: dict[str, dict[int, str]] = {}
        self._positions: dict[int, dict[int, int]] = {}

    def topics(self) -> list[str]:
        """Return the topics that have text and may be named."""
        return [path for path in self.memory.topics if not self.shown.screen.excludes(path) and self.memory.text(path)]

    def numbered(self, path: str) -> list[tuple[str, Block]]:
        """Return a file's entries with their ids."""
        keys, first = list(self._keys_now(path).values()), 1
        for version in self.stored:
            if (version["path"], version["keys"]) == (path, keys):
                break
            first += len(version["keys"])
        else:
            self.stored.append({"path": path, "first": first, "keys": keys})
        parsed = self.memory.blocks(path)
        return [(f"M{number}", parsed[position]) for number, position in enumerate(self._keys_now(path), first)]

    def count_private(self) -> int:
        """Return how many entries of the numbered files were left out."""
        entries = sum(block.is_entry for path in self._keys for block in self.memory.blocks(path))
        return entries - sum(map(len, self._keys.values()))

    def locate(self, entry_id: str) -> tuple[str, int]:
        """Return an entry's file, and its position among that file's blocks as they are now."""
        number = int(entry_id[1:])
        for version in self.stored:
            path, first, keys = version["path"], version["first"], version["keys"]
            if not first <= number < first + len(keys):
                continue
            if first not in self._positions:
                self._positions[first] = _followed(dict(enumerate(keys, first)), self._keys_now(path))
            if number in self._positions[first]:
                return path, self._positions[first][number]
            message = f"{entry_id} was changed or removed in {path} after this run began."
            raise DreamError("ENTRY_CHANGED", message, f"Drop this command, or get new ids with `page --file {path}`.")
        raise DreamError("UNKNOWN_ID", f"{entry_id} is no entry of this run.", "Use an id that the brief shows.")

    def _keys_now(self, path: str) -> dict[int, str]:
        """Return the key of each entry, by its position among the file's blocks."""
        if path not in self._keys:
            parsed, file = self.memory.blocks(path), self.shown.before(path)
            sections = {titles: words.digest("\n".join(titles))[:6] for titles in {block.headings for block in parsed}}
            self._keys[path] = {
                position: words.digest(" ".join(block.raw.split())) + sections[block.headings]
                for position, block in enumerate(parsed)
                if block.is_entry and not file.hides(block.line)
            }
        return self._keys[path]


def _followed(then: dict[int, str], now: dict[int, str]) -> dict[int, int]:
    """Return where each key of `then` stands in `now`, as far as that is certain.

    Of equal entries the nth is still the nth, as long as there are as many. A unique text may change its heading.
    """
    found: dict[int, int] = {}
    for length in (_OF_TEXT, _WHOLE):
        places: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, keys in enumerate((then, now)):
            for place, key in keys.items():
                places[key[:length]][side].append(place)
        for old, new in places.values():
            if len(old) == len(new) and (length == _WHOLE or len(old) == 1):
                found.update(zip(old, new))
    return found
