"""Where the entries and sections of an earlier run are today, by the moves that later runs have recorded."""

from __future__ import annotations

from collections.abc import Iterator

from _dream.markdown import pointers, words
from _dream.names import INDEX
from _dream.store import records
from _dream.store.memory import Memory
from _dream.store.records import RENAMED, Edit, Placed, Record

from .recording import places

_NAMES_ITS_SUBJECT = 5  # content words, from which an entry is known by them wherever it stands


class Trail:
    """Memory as it is now. A file is parsed, and a record loaded, only when it is needed."""

    def __init__(self, memory: Memory) -> None:
        self.memory, self._links = memory, pointers.Links(memory)
        self._files: dict[str, dict[str, list[Placed]]] = {}
        self._sections: dict[str, set[tuple[str, ...]]] = {}
        self._later: dict[str, list[Record]] = {}

    def followed(self, edit: Edit, run_id: str) -> Edit:
        """Return an edit of that run with today's places. An entry that has changed since keeps its last place."""
        old = tuple(self._entry(placed, run_id) for placed in edit.old)
        new = []
        for placed in edit.new:
            if old and edit.kind != "move" and is_beside(placed, edit.old[0]):
                placed = _in_section_of(placed, old[0])
            else:
                placed = self._destination(placed, run_id)
            for target in self._links.broken(placed.text, placed.file):
                heir = self._destination(Placed(target, (), ""), run_id).file
                placed = placed._replace(text=placed.text.replace(target, heir))
            new.append(placed)
        return edit._replace(old=old, new=tuple(new))

    def in_file(self, path: str) -> dict[str, list[Placed]]:
        """Return a file's blocks by `words.verbatim`."""
        if path not in self._files:
            self._files[path] = {}
            for placed in places(path, self.memory.blocks(path)).values():
                self._files[path].setdefault(words.verbatim(placed.text), []).append(placed)
        return self._files[path]

    def has_section(self, path: str, headings: tuple[str, ...]) -> bool:
        """Whether the file is there, and has those headings at any depth."""
        if path not in self._sections:
            whole = {block.headings for block in self.memory.blocks(path)}
            self._sections[path] = {titles[depth:] for titles in whole for depth in range(len(titles))}
        return headings in self._sections[path] if headings else self.memory.exists(path)

    def is_at_its_place(self, wanted: Placed) -> bool:
        same = self.in_file(wanted.file).get(words.verbatim(wanted.text), [])
        return any(placed.key == wanted.key for placed in same)

    def anywhere(self, wanted: Placed) -> Iterator[Placed]:
        """Yield the blocks of memory that have the same words."""
        text = words.verbatim(wanted.text)
        for path in (INDEX, *self.memory.topics):
            whole = self.memory.text(path) or ""
            if all(word in whole for word in text.split()):
                yield from self.in_file(path).get(text, [])

    def file_with(self, wanted: Placed) -> str:
        """Return a file that has the same words, or nothing. It is asked every night, and seldom has to parse."""
        for path in (wanted.file, INDEX, *self.memory.topics):
            if f"\n{wanted.text}\n" in (self.memory.text(path) or ""):
                return path
        return next((placed.file for placed in self.anywhere(wanted)), "")

    def _entry(self, wanted: Placed, run_id: str) -> Placed:
        if self.is_at_its_place(wanted):
            return wanted
        is_taken_out = False
        for record in self._records_after(run_id):
            for edit in record.edits:
                for number, old in enumerate(edit.old):
                    if edit.kind in records.OF_MEMORY and old.file == wanted.file and old.key == wanted.key:
                        is_taken_out = edit.kind != "move"
                        wanted = wanted if is_taken_out else edit.new[number]
        if is_taken_out or self.is_at_its_place(wanted):
            return wanted
        # The owner may have moved it by hand. But "Port is 8080" under another heading is another fact.
        found = list(self.anywhere(wanted))
        is_short = len(words.terms(wanted.text)) < _NAMES_ITS_SUBJECT
        if len(found) != 1 or (is_short and self.has_section(wanted.file, wanted.headings)):
            return wanted
        return found[0]

    def _destination(self, wanted: Placed, run_id: str) -> Placed:
        """Return where a block belongs today, if its file or its heading has been renamed."""
        if self.has_section(wanted.file, wanted.headings):
            return wanted
        for record in self._records_after(run_id):
            moves = [edit for edit in record.edits if edit.kind == "move" and edit.old and edit.new]
            moves = [move for move in moves if move.old[0].file == wanted.file]
            renamed = [move for move in moves if move.reason == RENAMED and is_beside(move.old[0], wanted)]
            if renamed:
                wanted = _in_section_of(wanted, renamed[0].new[0])
            elif moves and record.texts.get(wanted.file) == records.text_hash(""):  # the whole file went
                old, new = moves[0].old[0], moves[0].new[0]
                above = new.headings[: max(0, len(new.headings) - len(old.headings))]
                wanted = _in_section_of(wanted, new._replace(headings=(*above, *wanted.headings)))
        return wanted

    def _records_after(self, run_id: str) -> list[Record]:
        """Return those of the later runs, less each run that was undone whole and its undo."""
        if run_id not in self._later:
            later = records.after(self.memory.workspace, run_id)
            gone = {undone for undone in undone_whole(later) if undone > run_id}
            self._later[run_id] = [record for record in later if gone.isdisjoint((record.run_id, record.undoes))]
        return self._later[run_id]


def undone_whole(later: list[Record]) -> set[str]:
    """Return the runs that an undo among `later` has taken back whole."""
    return {run_id for run_id, undos in records.undone(later).items() if not all(undo.undone_ids for undo in undos)}


def is_beside(one: Placed, other: Placed) -> bool:
    """Whether two blocks are in the same section."""
    return one.file == other.file and one.headings == other.headings


def _in_section_of(placed: Placed, other: Placed) -> Placed:
    return placed._replace(file=other.file, title=other.title, headings=other.headings)
