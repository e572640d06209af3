"""Any source as notes, and which of them are still to be offered."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator

from _dream import clock
from _dream.encoding import decode
from _dream.errors import BadFileError
from _dream.markdown.source_block import Note
from _dream.privacy.screen import ScreenedFile
from _dream.sources import logs
from _dream.sources.discovery import Source
from _dream.sources.recalls import Signal
from _dream.store.cursor import READ, SETTLED, SKIMMED
from _dream.workspace import is_date, log_date

from .context import Books

PRIVATE = "private blocks"
FORGOTTEN = "forgotten blocks"


def _dated(found: Iterator[Note], file_day: str) -> Iterator[Note]:
    """A stamp in the future is a slip, so the file's own day stands in for it. The note's identity stays."""
    last_day = clock.latest_day()
    return (note._replace(date=file_day) if note.date > last_day else note for note in found)


class Reader:
    def __init__(self, books: Books, signal: Signal, left_out: Counter[str]) -> None:
        self.books, self.signal, self.left_out = books, signal, left_out
        self._known: tuple[str, dict[str, set[str]]] = ("", {})

    def shown(self, source: Source, data: bytes) -> Iterator[Note]:
        """Its blocks, read or not, as they may be shown."""
        found, file = self._notes(source, data)
        return filter(None, (self._screened(note, file) for note in found))

    def _notes(self, source: Source, data: bytes) -> tuple[Iterator[Note], ScreenedFile | None]:
        """With a log comes the whole of it behind the screen. A transcript is streamed from disk instead of `data`."""
        kind, path = source
        if kind == "log":
            day = log_date(path) or ""
            if not is_date(day):
                raise BadFileError("UNSAFE_DAILY_LOG", f"{path} is named for no real date.", "Rename it.")
            text = decode(data, path).text
            whole = self.books.screen.file(path, logs.prepared(text, Counter()))
            return _dated(logs.from_log(path, day, text, self.left_out), day), whole
        from _dream.sources import learnings, plans, transcripts

        full = os.path.join(self.books.workspace.root, path)
        changed = clock.day_of(os.path.getmtime(full)) if os.path.exists(full) else ""
        day = min(changed or clock.today(), clock.today())
        if kind == "transcript":
            return _dated(transcripts.read(path, full, day, self.left_out, self._may_show), day), None
        read = learnings.read if kind == "learning" else plans.read
        return _dated(read(path, decode(data, path).text, day, self.left_out, self._may_show), day), None

    def unread(self, source: Source, data: bytes, only_recalled: bool) -> Iterator[Note]:
        found, file = self._notes(source, data)
        for note in found:
            level = 0
            if source.path in self.signal.spans:
                strength = self.signal.strength(source.path, note.line, note.last_line)
                note, level = note._replace(weight=strength.weight, mark=strength.mark), strength.level
            is_read = self.is_in(SETTLED, note) or (self.is_in(READ, note) and level < 2)
            if not is_read and (level or not only_recalled) and (shown := self._screened(note, file)):
                yield shown._replace(recalled=level == 2 or only_recalled)

    def _screened(self, note: Note, file: ScreenedFile | None) -> Note | None:
        """The other sources were asked about whole, before they were cut into parts."""
        screen = self.books.screen
        if file and not self._passes(note, file.hides(note.line, note.last_line), file.forgotten_on(note.line)):
            return None
        text = file.masked(note.text, note.line, note.last_line) if file else screen.text(note.text, note.context)
        return note._replace(
            text=text, headings=tuple(map(screen.text, note.headings)), context=screen.text(note.context)
        )

    def _may_show(self, note: Note) -> bool:
        screen, texts = self.books.screen, (*note.headings, note.context, note.text)
        return self._passes(note, screen.excludes(note.path, *texts), screen.forgotten_on(*texts))

    def _passes(self, note: Note, is_excluded: bool, forgotten_on: str) -> bool:
        if is_excluded:
            self.left_out[PRIVATE] += 1
        elif note.date <= forgotten_on:
            self.left_out[FORGOTTEN] += 1
        else:
            return True
        return False

    def reset(self) -> None:
        """The cursor has moved."""
        self._known = "", {}

    def is_in(self, table: str, note: Note) -> bool:
        if self._known[0] != note.scope:
            self._known = (
                note.scope,
                {each: self.books.cursor.keys(each, note.scope) for each in (READ, SETTLED, SKIMMED)},
            )
        return note.key in self._known[1][table]
