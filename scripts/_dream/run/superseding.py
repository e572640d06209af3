"""From the ledger's records to the map by which the plugin marks a search hit whose fact no longer holds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from _dream import clock
from _dream.audit.changes import stems
from _dream.errors import BadFileError
from _dream.markdown import blocks, words
from _dream.store import ledger, superseded
from _dream.store.journal import Step
from _dream.store.ledger import Quote, Record
from _dream.store.superseded import Row, line_key, line_keys

from .context import Context

_REWORDINGS = 5  # how far back an entry's earlier versions are followed
_MAX_TRACED = 200  # of one run's records; a run with more is a clean-up, not news


def steps(context: Context, records: Sequence[Record]) -> list[Step]:
    """For the commit that writes these records. A fault here may cost the marks, never the night."""
    exclusions = words.digest(repr(context.settings.exclude))
    try:
        context.workspace.writable_path(superseded.PATH)
    except BadFileError:
        return []
    known = superseded.load(context.workspace, exclusions)
    marks = _Marks(context, known or [])
    for page in ledger.pages(context.workspace) if known is None else ():
        marks.take([each.screened(context.screen) for each in page.records], clock.day_of(page.time))
    marks.take(records, clock.today())
    return [] if marks.rows == known else [superseded.step(marks.rows, exclusions)]


class _Marks:
    def __init__(self, context: Context, rows: list[Row]) -> None:
        self.context, self.rows = context, rows
        self._texts: dict[str, str] = {}
        self._pages: dict[str, dict[str, Record]] = {}

    def take(self, records: Sequence[Record], day: str) -> None:
        changes = [each for each in records if each.change in ("add", "replace", "retire", "remove", "move")]
        by_old = {key: each for each in changes for key in line_keys(each.old)} if self.rows else {}
        written = {key for each in changes for key in line_keys(each.new)} if self.rows else set()
        # A fact that has come back, by an undo or by a later log, is no longer superseded.
        followed = (_followed(row, by_old, day) for row in self.rows if not written.issuperset(row["was"]))
        self.rows = [row for row in followed if row]
        ended = [each for each in changes if each.change != "move" and each.old and not _is_undo(each)]
        for record in ended[:_MAX_TRACED]:
            was, now = line_keys(record.old), line_keys(record.new)
            for log, line in dict.fromkeys(self._dead_lines(record)):
                self.rows.append({"log": log, "line": line, "was": was, "now": now, "file": record.file, "day": day})

    def _dead_lines(self, record: Record) -> Iterator[tuple[str, str]]:
        """The lines that the old entry rested on, and that say what the new one no longer does."""
        old = stems(record.old)
        lost = old - stems(record.new)
        if not record.sources and record.change != "retire":  # a rewording overrules nothing
            return
        for source in self._sources(record.old, _REWORDINGS) if lost else ():
            line = max(source.quote.split("\n"), key=lambda each: len(stems(each) & old))
            shared = stems(line) & old
            if shared & lost and len(shared) >= min(2, len(old)) and source.path in self.context.workspace.listing.logs:
                yield source.path, line_key(line)

    def _sources(self, entry: str, depth: int) -> Iterator[Quote]:
        """Of the record that wrote it, which is in no run before the day of its source."""
        gist = words.gist(entry)
        since = self.context.cursor.written(gist, "").replace("-", "")
        later = (path for path in self._paths if path.rpartition("/")[2][:6] >= since[:6]) if since and depth else ()
        wanted = words.gist_tokens(entry)
        likely = (path for path in later if self._holds(path, wanted))
        if record := next((found for path in likely if (found := self._written_on(path).get(gist))), None):
            record = record.screened(self.context.screen)
            yield from record.sources
            if record.old:
                yield from self._sources(record.old, depth - 1)

    def _written_on(self, path: str) -> dict[str, Record]:
        if path not in self._pages:
            self._pages[path] = {}
            page = ledger.decode(self._text(path))
            for record in page.records if page else ():
                entries = blocks.parse(record.new + "\n") if record.change in ("add", "replace") else ()
                self._pages[path].update((words.gist(each.text), record) for each in entries)
        return self._pages[path]

    def _holds(self, path: str, wanted: list[str]) -> bool:
        """A page that lacks one of an entry's words need not be decoded."""
        text = self._text(path).lower()
        return all(word in text for word in wanted)

    def _text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = ""
            with suppress(BadFileError):
                self._texts[path] = self.context.workspace.text(path)
        return self._texts[path]

    @cached_property
    def _paths(self) -> list[str]:
        return sorted(path for path in self.context.workspace.files_under(ledger.FOLDER) if path.endswith(".txt"))


def _followed(row: Row, by_old: dict[str, Record], day: str) -> Row | None:
    """After its current entry has moved or changed in turn."""
    record = next((by_old[key] for key in row["now"] if key in by_old), None)
    if record is None:
        return row
    if record.change == "move":
        return {**row, "file": record.to}
    if _is_undo(record) and not record.new:
        return None
    return {**row, "now": line_keys(record.new), "file": record.file, "day": day}


def _is_undo(record: Record) -> bool:
    return record.reason.startswith("undo of ")
