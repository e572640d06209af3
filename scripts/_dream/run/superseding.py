"""superseded.json: which lines of the logs hold a fact that was since replaced or retired, for the plugin's marks.

It is a view of the records, with hashes and paths and no text. A mark must never be on a line that still
holds, so where that is in doubt there is none.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from _dream import files
from _dream.errors import BadFileError, Json
from _dream.markdown import blocks, words
from _dream.names import INDEX
from _dream.store import cursor, formats, records
from _dream.store.journal import Step
from _dream.store.memory import Memory
from _dream.store.records import Record, ShownEdit
from _dream.workspace import STATE_DIR, Workspace

from .context import Context

PATH = f"{STATE_DIR}/superseded.json"
SCHEMA = "signal-dreaming.superseded.v1"
MAX_ROWS = 2000  # the newest

_MAX_TRACED = 200  # of one run's edits; a run with more is a clean-up, not news
_ROW = {"log": str, "line": str, "was": list, "now": list, "file": str, "day": str}


def steps(context: Context, record: Record) -> list[Step]:
    """Return the step for the commit of this record, once memory is as that leaves it and before the cursor is."""
    if not record.edits:
        return []
    try:
        context.workspace.writable_path(PATH)
    except BadFileError:
        return []  # a fault here may cost the marks, never the night
    exclusions = words.digest(repr(context.settings.exclude))
    known = _load(context.workspace, exclusions)
    rows = known or []
    for earlier in records.load_all(context.workspace, context.run_ids if known is None else []):
        rows = _updated(context, rows, earlier)
    rows = _updated(context, rows, record)
    data = {"schema": SCHEMA, "exclusions": exclusions, "rows": rows[-MAX_ROWS:]}
    return [] if rows == known else [Step(PATH, files.json_bytes(data, indent=None))]


def _load(workspace: Workspace, exclusions: str) -> list[Json] | None:
    """Return the rows, or None if they have to be made anew: they are missing or damaged, or `exclude` has changed."""
    data = formats.load(workspace, PATH, SCHEMA) or {}
    with suppress(*formats.DAMAGE):
        rows: list[Json] = data["rows"]
        is_whole = all(isinstance(row[key], kind) for row in rows for key, kind in _ROW.items())
        return rows if is_whole and data["exclusions"] == exclusions else None
    return None


def _updated(context: Context, rows: list[Json], record: Record) -> list[Json]:
    """Return the rows as they are after a run."""
    edits = [edit.shown(context.screen) for edit in record.edits if edit.kind in records.OF_MEMORY]
    by_old = {key: edit for edit in edits for key in _keys(edit.old)}
    written = {key for edit in edits for key in _keys(edit.new)}
    updated = []
    for row in rows:
        edit = next((by_old[key] for key in row["now"] if key in by_old), None)
        if written.issuperset(row["was"]):
            continue  # the fact has come back, by an undo or by a later log
        if edit is None:
            updated.append(row)
        elif edit.change == "move":
            updated.append({**row, "file": edit.to})
        elif edit.new or not record.undoes:
            updated.append({**row, "now": _keys(edit.new), "file": edit.file, "day": record.day})
    # With no source, an entry went for being a twin, small or long ago. Its line in the log may still be true.
    ended = [edit for edit in edits if edit.change in ("retire", "replace") and edit.sources and not record.undoes]
    for edit in ended[:_MAX_TRACED]:
        about = {"was": _keys(edit.old), "now": _keys(edit.new), "file": edit.file, "day": record.day}
        updated += [{"log": log, "line": line, **about} for log, line in sorted(set(_dead_lines(context, edit)))]
    return updated


def _dead_lines(context: Context, edit: ShownEdit) -> Iterator[tuple[str, str]]:
    """Yield the log and the key of each line that an old entry rested on, and that says what memory no longer does."""
    for entry in blocks.entries(edit.old + "\n"):
        old = words.stems(entry.text)
        day = context.cursor.written(words.gist(entry.text), "")
        lines = _lines_of(context.workspace, day)
        drawn = {pair.partition(":")[0] for pair in context.cursor.keys(cursor.DRAWN, day)}
        cited = [(log, line) for log, line in lines if words.gist(line) in drawn]
        log, line = max(cited, key=lambda found: len(words.stems(found[1]) & old), default=("", ""))
        shared = words.stems(line) & old
        if len(shared) < min(2, len(old)) or shared <= words.stems(edit.new):
            continue
        # The plugin knows a line by its words, whatever its heading.
        is_unique = [_key(other) for path, other in lines if path == log].count(_key(line)) == 1
        # After a retirement, half of the words are enough: the entry may have had a twin.
        if is_unique and not _is_said(context.memory, shared, len(shared) * (1 if edit.new else 0.5)):
            yield log, _key(line)


def _lines_of(workspace: Workspace, day: str) -> list[tuple[str, str]]:
    """Return the lines of that day's logs, each with its path."""
    found = []
    for path, name in workspace.listing.logs.items():
        if name[:10] == day:
            with suppress(BadFileError):
                found += [(path, line) for line in workspace.text(path).split("\n")]
    return found


def _is_said(memory: Memory, stems: set[str], needed: float) -> bool:
    """Whether an entry of memory has so many of these stems."""

    def may_say_it(text: str) -> bool:
        """A stem begins its word, and looking for that is far quicker than parsing."""
        lower = text.lower()
        return sum(stem in lower for stem in stems) >= needed

    for path in (INDEX, *memory.topics):
        for block in memory.blocks(path) if may_say_it(memory.text(path) or "") else ():
            if block.is_entry and may_say_it(block.text) and len(stems & words.stems(block.text)) >= needed:
                return True
    return False


def _keys(text: str) -> list[str]:
    return [_key(line) for line in text.split("\n")[:6] if words.tokens(line)]


def _key(line: str) -> str:
    """Return a hash of a line's letters and digits. The plugin computes the same."""
    return words.digest(re.sub(r"[\W_]+", "", re.sub(r"<!--.*?-->", "", blocks.without_marker(line.strip())).lower()))
