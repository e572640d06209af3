"""superseded.json: which lines of the logs hold a fact that was since replaced or retired, for the plugin's marks.

It is a view of the records, with hashes and paths and no text. A mark must never be on a line that still
holds, so where that is in doubt there is none.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from _dream import files
from _dream.errors import BadFileError, Json
from _dream.markdown import blocks, words
from _dream.markdown.source_block import SourceBlock
from _dream.names import INDEX
from _dream.store import formats, records
from _dream.store.journal import Step
from _dream.store.records import Record, ShownEdit
from _dream.workspace import STATE_DIR

from .context import Context

PATH = f"{STATE_DIR}/superseded.json"
SCHEMA = "signal-dreaming.superseded.v1"
MAX_ROWS = 2000  # the newest

_REWORDINGS = 5  # how far back an entry's earlier versions are followed
_MAX_TRACED = 200  # of one run's edits; a run with more is a clean-up, not news
_ROW = {"log": str, "line": str, "was": list, "now": list, "file": str, "day": str}


def line_key(line: str) -> str:
    """Return a hash of a line's letters and digits. The plugin computes the same."""
    return words.digest(re.sub(r"[\W_]+", "", re.sub(r"<!--.*?-->", "", blocks.without_marker(line.strip())).lower()))


def steps(context: Context, record: Record) -> list[Step]:
    """Return the step for the commit of this record, once memory is as that leaves it."""
    exclusions = words.digest(repr(context.settings.exclude))
    try:
        context.workspace.writable_path(PATH)
    except BadFileError:
        return []  # a fault here may cost the marks, never the night
    if not record.edits:
        return []
    known = _load(context, exclusions)
    marks = _Marks(context, known or [])
    for earlier in records.since(context.workspace) if known is None else ():
        marks.take(earlier)
    marks.take(record)
    data = {"schema": SCHEMA, "exclusions": exclusions, "rows": marks.rows[-MAX_ROWS:]}
    return [] if marks.rows == known else [Step(PATH, files.json_bytes(data, indent=None))]


def _load(context: Context, exclusions: str) -> list[Json] | None:
    """Return the rows, or None if they have to be made anew: they are missing or damaged, or `exclude` has changed."""
    data = formats.load(context.workspace, PATH, SCHEMA) or {}
    with suppress(*formats.DAMAGE):
        rows: list[Json] = data["rows"]
        is_whole = all(isinstance(row[key], kind) for row in rows for key, kind in _ROW.items())
        return rows if is_whole and data["exclusions"] == exclusions else None
    return None


def _keys(text: str) -> list[str]:
    return [line_key(line) for line in text.split("\n")[:6] if words.tokens(line)]


class _Marks:
    def __init__(self, context: Context, rows: list[Json]) -> None:
        self.context, self.rows = context, rows
        self._writers: dict[str, dict[str, records.Edit]] = {}  # by run, and by the gist of what an edit wrote

    def take(self, record: Record) -> None:
        edits = [edit.shown(self.context.screen) for edit in record.edits if edit.kind in records.OF_MEMORY]
        by_old = {key: edit for edit in edits for key in _keys(edit.old)}
        written = {key for edit in edits for key in _keys(edit.new)}
        # A fact that has come back, by an undo or by a later log, is no longer superseded.
        followed = (_followed(row, by_old, record) for row in self.rows if not written.issuperset(row["was"]))
        self.rows = [row for row in followed if row]
        # With no source, an entry went for being a twin, small or long ago. Its line in the log may still be true.
        ended = [edit for edit in edits if edit.change in ("retire", "replace") and edit.sources]
        for edit in [] if record.undoes else ended[:_MAX_TRACED]:
            about = {"was": _keys(edit.old), "now": _keys(edit.new), "file": edit.file, "day": record.day}
            self.rows += [{"log": log, "line": line, **about} for log, line in dict.fromkeys(self._dead_lines(edit))]

    def _dead_lines(self, edit: ShownEdit) -> Iterator[tuple[str, str]]:
        """Yield the lines that the old entry rested on, and that say what memory no longer does."""
        old = words.stems(edit.old)
        lost = old - words.stems(edit.new)
        for entry in blocks.entries(edit.old + "\n") if lost else ():
            for source in self._sources(entry.text, _REWORDINGS):
                line = max(source.text.split("\n"), key=lambda line: len(words.stems(line) & old))
                shared = words.stems(line) & old
                is_behind_it = shared & lost and len(shared) >= min(2, len(old))
                if is_behind_it and self._is_unique(source, line) and not self._still_holds(shared, edit):
                    yield source.path, line_key(line)

    def _is_unique(self, source: SourceBlock, line: str) -> bool:
        """Whether a log has the line once. The plugin knows it by its words, whatever its heading."""
        with suppress(BadFileError):
            lines = self.context.workspace.text(source.path).split("\n")
            is_log = source.path in self.context.workspace.listing.logs
            return is_log and list(map(line_key, lines)).count(line_key(line)) <= 1
        return False

    def _still_holds(self, said: set[str], edit: ShownEdit) -> bool:
        """Whether an entry that stays says the same. After a retirement, half of it is enough: it may be a twin."""
        memory, needed = self.context.memory, len(said) * (1 if edit.new else 0.5)

        def may_say_it(text: str) -> bool:
            """A stem begins its word, and looking for that is far quicker than parsing."""
            lower = text.lower()
            return sum(stem in lower for stem in said) >= needed

        for path in (INDEX, *memory.topics):
            for block in memory.blocks(path) if may_say_it(memory.text(path) or "") else ():
                if block.is_entry and may_say_it(block.text) and len(said & words.stems(block.text)) >= needed:
                    return True
        return False

    def _sources(self, entry: str, depth: int) -> Iterator[SourceBlock]:
        """Yield the sources of the edit that wrote an entry, which is in no run before the day of its source."""
        gist = words.gist(entry)
        since = self.context.cursor.written(gist, "").replace("-", "")
        for run_id in self._run_ids if since and depth else ():
            if run_id[:6] >= since[:6] and (edit := self._written_by(run_id).get(gist)):
                if edit.shown(self.context.screen).file:
                    yield from edit.sources
                    for old in edit.old[:3]:
                        yield from self._sources(old.text, depth - 1)
                return

    def _written_by(self, run_id: str) -> dict[str, records.Edit]:
        if run_id not in self._writers:
            record = records.load(self.context.workspace, run_id)
            edits = [edit for edit in (record.edits if record else ()) if edit.kind in ("add", "replace")]
            self._writers[run_id] = {words.gist(placed.text): edit for edit in edits for placed in edit.new}
        return self._writers[run_id]

    @cached_property
    def _run_ids(self) -> list[str]:
        return self.context.run_ids


def _followed(row: Json, by_old: dict[str, ShownEdit], record: Record) -> Json | None:
    """Return a row as it is after its current entry has moved or changed in turn."""
    edit = next((by_old[key] for key in row["now"] if key in by_old), None)
    if edit is None:
        return row
    if edit.change == "move":
        return {**row, "file": edit.to}
    if record.undoes and not edit.new:
        return None
    return {**row, "now": _keys(edit.new), "file": edit.file, "day": record.day}
