"""Where an entry or a section of an earlier run is today, by the moves that later runs have recorded."""

from __future__ import annotations

from functools import cached_property

from _dream.markdown import pointers, words
from _dream.names import INDEX
from _dream.store import records
from _dream.store.memory import Memory
from _dream.store.records import RENAMED, Edit, Placed

from .recording import places

_NAMES_ITS_SUBJECT = 5  # content words, from which an entry is known by them wherever it stands


class Whereabouts:
    """Memory as it is now. A file is parsed only when it is asked for."""

    def __init__(self, memory: Memory) -> None:
        self.memory, self.links = memory, pointers.Links(memory)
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
        for record in () if self.now.has_section(wanted) else self._records:
            pairs = ((edit, *pair) for edit in record.edits if edit.kind == "move" for pair in zip(edit.old, edit.new))
            leaving = [(edit, old, new) for edit, old, new in pairs if old.file == wanted.file]
            renamed = [new for edit, old, new in leaving if (edit.reason, old.headings) == (RENAMED, wanted.headings)]
            if renamed:
                wanted = wanted._replace(file=renamed[0].file, title=renamed[0].title, headings=renamed[0].headings)
            elif leaving and record.texts.get(wanted.file) == records.text_hash(""):  # the whole file went
                _, old, new = leaving[0]
                above = new.headings[: max(0, len(new.headings) - len(old.headings))]
                wanted = wanted._replace(file=new.file, title=new.title, headings=(*above, *wanted.headings))
        return wanted

    def repointed(self, placed: Placed) -> Placed:
        """Return a block with today's name for each file that it points to."""
        for target in self.now.links.broken(placed.text, placed.file):
            heir = self.destination(Placed(target, (), "")).file
            placed = placed._replace(text=placed.text.replace(target, heir))
        return placed

    @cached_property
    def _records(self) -> list[records.Record]:
        """Those of the later runs, less each run that was undone whole and its undo."""
        later = records.after(self.now.memory.workspace, self.run_id) if self.run_id else []
        undos = [undo for found in records.undone(later).values() for undo in found]
        whole = [undo for undo in undos if not undo.undone_ids and undo.undoes > self.run_id]
        cancelled = {run_id for undo in whole for run_id in (undo.run_id, undo.undoes)}
        return [record for record in later if record.run_id not in cancelled]

    @cached_property
    def _later(self) -> list[Edit]:
        return [edit for record in self._records for edit in record.edits if edit.kind in records.OF_MEMORY]
