"""How old each entry is, so that later audits can tell old evidence from new."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from functools import cached_property

from _dream import clock, files
from _dream.audit.ages import lapsed_on
from _dream.audit.changes import Changes
from _dream.edits.draft import Citation
from _dream.markdown import words
from _dream.markdown.source_block import SourceBlock, newest
from _dream.names import INDEX, log_date
from _dream.store import cursor
from _dream.store.cursor import Cursor, Marks
from _dream.store.formats import State
from _dream.store.memory import Memory

_LATELY_DAYS = 30
_YEAR = re.compile(r"20\d\d")


def _up_to_today(day: str) -> str:
    """Return the day, but today at the latest; and nothing for one so far ahead that a clock or a name was wrong."""
    return "" if day > clock.latest_day() else min(day, clock.today())


class EntryHistory:
    """The audit's `History`: the cursor's record, and what the owner has typed into the index since the last run."""

    def __init__(self, memory: Memory, state: State, known: Cursor, untrusted_logs: Collection[str] = ()) -> None:
        self._cursor = known
        self._untrusted_days = {log_date(path) or "" for path in untrusted_logs}
        # What the first run finds counts as of the cutoff. Whatever turns up later is no older than the run before.
        last_run = clock.day_of(state.last_run_at) if state.last_run_id else ""
        self._typed_on = _up_to_today(max(state.cutoff, last_run)) or state.cutoff
        self._typed: set[str] = set()
        if files.sha256(memory.data(INDEX)) != state.reviewed_index:
            undated = (block for block in memory.blocks(INDEX) if block.is_entry and not _YEAR.search(block.text))
            self._typed = {gist for block in undated if not known.written(gist := words.gist(block.text), "")}

    def written(self, gist: str, since: str) -> str:
        return self._typed_on if gist in self._typed else _up_to_today(self._cursor.written(gist, since))

    def gone(self, gist: str, since: str) -> str:
        return _up_to_today(self._cursor.gone(gist, since))

    def drawn_from(self, day: str, line: str) -> list[str]:
        pairs = (key.partition(":") for key in self._cursor.keys(cursor.DRAWN, day))
        return [entry for source, _, entry in pairs if source == line]

    def lost_lately(self, path: str) -> int:
        """Return how many entries have lately left a file on no log's word."""
        days = map(clock.today, range(_LATELY_DAYS))
        return sum(key.startswith(words.digest(path)) for day in days for key in self._cursor.keys(cursor.LOST, day))

    @cached_property
    def origins(self) -> dict[str, str]:
        # The host is not asked on a night that writes only to topics, so a log's class may be learnt later.
        found = {gist: "untrusted" for day in self._untrusted_days for gist in self._cursor.keys(cursor.WRITTEN, day)}
        for kind in ("untrusted", "suspect", "outside", "approved"):
            found.update(dict.fromkeys(self._cursor.keys(cursor.ORIGIN, kind), kind))
        return found

    def marks(self, changes: Changes, source_blocks: Sequence[SourceBlock]) -> Marks:
        """Return what the cursor should record if these changes are committed."""
        marks: Marks = {cursor.WRITTEN: {self._typed_on: sorted(self._typed)}}
        days: dict[Citation, str] = {}
        for change in changes.added:
            block, citation = change.block, change.citation
            if not block.is_entry:
                continue
            if citation not in days:
                # A rewording is as old as what it rewords. That of a lapsed entry no longer looks ahead.
                reworded = (
                    lapsed_on(old, self, clock.today()) or self.written(words.gist(old.text), "")
                    for _, old in citation.entries
                )
                days[citation] = _up_to_today(newest(citation.source_blocks)) or max(reworded, default="")
                for source_block in citation.source_blocks:
                    cursor.mark(marks, cursor.SETTLED, source_block.scope, source_block.key)
            if days[citation]:
                cursor.mark(marks, cursor.WRITTEN, days[citation], words.gist(block.text))
        for change in (*changes.added, *changes.moved):
            if change.source_line:
                day, line = change.source_line
                cursor.mark(marks, cursor.DRAWN, day, f"{line}:{words.gist(change.block.text)}")
            if change.block.is_entry and change.origin.kind not in ("owner", "agent"):
                cursor.mark(marks, cursor.ORIGIN, change.origin.kind, words.gist(change.block.text))
        horizon = _up_to_today(newest(source_blocks)) or clock.today()
        for change in changes.removed:
            if change.block.is_entry:
                day = _up_to_today(newest(change.citation.source_blocks)) or horizon
                gist = words.gist(change.block.text)
                cursor.mark(marks, cursor.GONE, day, gist)
                is_grounded = change.successor or change.citation.source_blocks or change.citation.verb == "replace"
                if not is_grounded and change.origin.kind != "approved":
                    cursor.mark(marks, cursor.LOST, clock.today(), f"{words.digest(change.path)}:{gist}")
        return marks
