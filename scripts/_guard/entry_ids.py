"""The ids of memory's entries for one run, and finding an entry again after its file has changed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from _dream.edits.syntax import Command
from _dream.errors import DreamError, Json
from _dream.markdown import words
from _dream.markdown.blocks import Block
from _dream.markdown.view import MemoryView
from _dream.privacy.screen import Screen, ScreenedCandidate

_OF_TEXT, _WHOLE = 16, 22  # characters of a key: a hash of the entry's text, and then one of its headings


class EntryIds:
    """A file is numbered when it is first shown, and again if it is shown after a change."""

    def __init__(self, memory: MemoryView, screen: Screen, stored: list[Json]) -> None:
        """Each of `stored` is one version of a file: its `path`, its `first` number and its entries' `keys`."""
        self.memory, self.stored = memory, stored
        self.shown = ScreenedCandidate(screen, memory, {})
        self._keys: dict[str, dict[int, str]] = {}
        self._positions: dict[int, dict[int, int]] = {}

    def topics(self) -> list[str]:
        """Return the topics that have text and may be named."""
        return [path for path in self.memory.topics if not self.shown.screen.excludes(path) and self.memory.text(path)]

    def numbered(self, path: str) -> Iterator[tuple[str, Block]]:
        """Yield a file's entries with their ids. A private entry is left out, and its id with it."""
        keys, first = list(self._keys_now(path).values()), 1
        for version in self.stored:
            if (version["path"], version["keys"]) == (path, keys):
                break
            first += len(version["keys"])
        else:
            self.stored.append({"path": path, "first": first, "keys": keys})
        parsed, file = self.memory.blocks(path), self.shown.before(path)
        for number, position in enumerate(self._keys_now(path), first):
            if not file.hides(parsed[position].line):
                yield f"M{number}", parsed[position]

    def count_private(self) -> int:
        """Return how many entries of the numbered files were left out."""
        return sum(len(version["keys"]) - len(list(self.numbered(version["path"]))) for version in self.stored)

    def locate(self, entry_id: str) -> tuple[str, int]:
        """Return an entry's file, and its position among that file's blocks as they are now."""
        if self._is_private(entry_id):
            raise _unknown(entry_id)
        return self._find(entry_id)

    def skipping_private(self, command: Command) -> Command:
        """Return the command without the private entries that lie within its ranges."""

        def visible(ids: tuple[str, ...]) -> tuple[str, ...]:
            numbers = {int(name[1:]) for name in ids if name[0] == "M"}
            inner = {f"M{number}" for number in numbers if {number - 1, number + 1} <= numbers}
            return tuple(name for name in ids if not (name in inner and self._is_private(name)))

        return command._replace(ids=visible(command.ids), sources=visible(command.sources))

    def _is_private(self, entry_id: str) -> bool:
        with suppress(DreamError):
            path, position = self._find(entry_id)
            return self.shown.before(path).hides(self.memory.blocks(path)[position].line)
        return False

    def _find(self, entry_id: str) -> tuple[str, int]:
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
        raise _unknown(entry_id)

    def _keys_now(self, path: str) -> dict[int, str]:
        """Return the key of each entry, by its position among the file's blocks."""
        if path not in self._keys:
            parsed = self.memory.blocks(path)
            sections = {titles: words.digest("\n".join(titles))[:6] for titles in {block.headings for block in parsed}}
            self._keys[path] = {
                position: words.digest(" ".join(block.raw.split())) + sections[block.headings]
                for position, block in enumerate(parsed)
                if block.is_entry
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


def _unknown(entry_id: str) -> DreamError:
    return DreamError("UNKNOWN_ID", f"{entry_id} is no entry of this run.", "Use an id that the brief shows.")
