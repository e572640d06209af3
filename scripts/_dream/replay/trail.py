"""Where an entry or a section of an earlier run is today, by the moves that later runs have recorded."""

from __future__ import annotations

from functools import cached_property

from _dream.markdown import words
from _dream.names import INDEX
from _dream.store import records
from _dream.store.memory import Memory
from _dream.store.records import Edit, Placed

from .recording import places

_NAMES_ITS_SUBJECT = 5  # content words, from which an entry is known by them wherever it stands


class Whereabouts:
    """Memory as it is now. A file is parsed only when it is asked for."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self._files: dict[str, dict[str, list[tuple[int, Placed]]]] = {}

    def in_file(self, path: str) -> dict[str, list[tuple[int, Placed]]]:
        """Return a file's blocks with their positions, by `words.verbatim`."""
        if path not in self._files:
            self._files[path] = {}
            for position, placed in places(path, self.memory.blocks(path)).items():
                self._files[path].setdefault(words.verbatim(placed.text), []).append((position, placed))
        return self._files[path]

    def at_its_place(self, wanted: Placed) -> list[tuple[int, Placed]]:
        same = self.in_file(wanted.file).get(words.verbatim(wanted.text), [])
        return [(position, placed) for position, placed in same if placed.key == wanted.key]

    def anywhere(self, wanted: Placed) -> list[tuple[int, Placed]]:
        text = words.verbatim(wanted.text)
        longest = max(text.split(), key=len, default="")
        found = []
        for path in (INDEX, *self.memory.topics):
            if longest in (self.memory.text(path) or ""):
                found += self.in_file(path).get(text, [])
        return found

    def has_section(self, placed: Placed) -> bool:
        """Whether the file is there, and has those headings."""
        if not placed.headings:
            return self.memory.exists(placed.file)
        depth = len(placed.headings)
        return any(block.headings[-depth:] == placed.headings for block in self.memory.blocks(placed.file))


class Trail:
    def __init__(self, now: Whereabouts, run_id: str = "") -> None:
        """With no `run_id`, the edits are tonight's, and no run lies between."""
        self.now, self.run_id = now, run_id

    def entry(self, wanted: Placed) -> list[tuple[int, Placed]]:
        """Return the blocks that are this one today, with their positions. There is none if it has changed."""
        if found := self.now.at_its_place(wanted):
            return found
        is_taken_out = False
        for edit in self._later:
            for number, old in enumerate(edit.old):
                if (old.file, old.key) == (wanted.file, wanted.key):
                    is_taken_out = edit.kind != "move"
                    wanted = wanted if is_taken_out else edit.new[number]
        if (found := self.now.at_its_place(wanted)) or is_taken_out:
            return found
        # The owner may have moved it by hand. But "Port is 8080" under another heading is another fact.
        found = self.now.anywhere(wanted)
        is_the_same = len(words.terms(wanted.text)) >= _NAMES_ITS_SUBJECT or not self.now.has_section(wanted)
        return found if len(found) == 1 and is_the_same else []

    def destination(self, wanted: Placed) -> Placed:
        """Return where a block belongs today, if its file or its heading has been renamed."""
        if self.now.has_section(wanted):
            return wanted
        moves = [pair for edit in self._later if edit.kind == "move" for pair in zip(edit.old, edit.new)]
        while moves and not self.now.has_section(wanted):
            leaving = [number for number, (old, _) in enumerate(moves) if old.file == wanted.file]
            of_section = [number for number in leaving if moves[number][0].headings == wanted.headings]
            if of_section and (wanted.file != INDEX or moves[of_section[-1]][1].file == INDEX):
                last = of_section[-1]
                headings = moves[last][1].headings
            elif leaving and not self.now.memory.exists(wanted.file):
                last = leaving[-1]
                old, new = moves[last]
                headings = (*new.headings[: max(0, len(new.headings) - len(old.headings))], *wanted.headings)
            else:
                break
            wanted = wanted._replace(file=moves[last][1].file, title=moves[last][1].title, headings=headings)
            moves = moves[last + 1 :]
        return wanted

    @cached_property
    def _later(self) -> list[Edit]:
        later = records.after(self.now.memory.workspace, self.run_id) if self.run_id else []
        return [edit for record in later for edit in record.edits if edit.kind in records.OF_MEMORY]
