"""How old each entry is, so that later audits can tell old evidence from new."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from _dream import clock, files
from _dream.audit.ages import lapsed_on
from _dream.markdown import words
from _dream.markdown.source_block import SourceBlock, newest
from _dream.names import INDEX, log_date
from _dream.store import cursor, ledger
from _dream.store.cursor import Marks

from .context import Context

if TYPE_CHECKING:
    from _dream.audit.changes import Changes
    from _dream.edits.draft import Citation


def _believed(day: str) -> str:
    """No entry is dated after today. A mark from a misnamed log or a wrong clock says nothing about its age."""
    return "" if day > clock.latest_day() else min(day, clock.today())


class EntryHistory:
    """The audit's `History`: the cursor's record, and what the owner has typed into the index since the last run."""

    def __init__(self, context: Context, untrusted_logs: Collection[str] = ()) -> None:
        self._untrusted_days = {log_date(path) or "" for path in untrusted_logs}
        self._workspace = context.workspace
        state, self._cursor = context.state, context.cursor
        # What the first run finds counts as of the cutoff. Whatever turns up later is no older than the run before.
        self._typed_on = max(state.cutoff, clock.day_of(state.last_run_at) if state.last_run_id else "")
        self._typed_on = _believed(self._typed_on) or state.cutoff
        is_edited = files.sha256(context.memory.data(INDEX)) != state.reviewed_index
        entries = (block for block in context.memory.blocks(INDEX) if block.is_entry) if is_edited else ()
        undated = {words.gist(block.text) for block in entries if not re.search(r"20\d\d", block.text)}
        self._typed = {gist for gist in undated if not self._cursor.written(gist, "")}

    def written(self, gist: str, since: str) -> str:
        return self._typed_on if gist in self._typed else _believed(self._cursor.written(gist, since))

    def gone(self, gist: str, since: str) -> str:
        return _believed(self._cursor.gone(gist, since))

    def lost_lately(self, path: str) -> int:
        pages = (page for page in ledger.pages(self._workspace, 30) if clock.day_of(page.time) >= clock.today(30))
        gone = (record for page in pages for record in page.records if record.change in ("retire", "remove"))
        return sum(record.file == path and not record.sources and record.origin != "approved" for record in gone)

    @cached_property
    def origins(self) -> dict[str, str]:
        # The host is not asked on a night that writes only to topics, so a log's class may be learnt later.
        found = {gist: "untrusted" for day in self._untrusted_days for gist in self._cursor.keys(cursor.WRITTEN, day)}
        for kind in ("untrusted", "suspect", "outside", "approved"):
            found.update(dict.fromkeys(self._cursor.keys(cursor.ORIGIN, kind), kind))
        return found

    def marks(self, changes: Changes, source_blocks: Sequence[SourceBlock]) -> Marks:
        """What the cursor should record if these changes are committed."""
        marks: Marks = {cursor.WRITTEN: {self._typed_on: sorted(self._typed)}}
        days: dict[Citation, str] = {}
        for block, citation in ((change.block, change.citation) for change in changes.added if change.block.is_entry):
            if citation not in days:
                # A rewording is as old as what it rewords. That of a lapsed entry no longer looks ahead.
                reworded = (
                    lapsed_on(old, self, clock.today()) or self.written(words.gist(old.text), "")
                    for _, old in citation.entries
                )
                days[citation] = _believed(newest(citation.source_blocks)) or max(reworded, default="")
                for source_block in citation.source_blocks:
                    cursor.mark(marks, cursor.SETTLED, source_block.scope, source_block.key)
            if days[citation]:
                cursor.mark(marks, cursor.WRITTEN, days[citation], words.gist(block.text))
        for change in (*changes.added, *changes.moved):
            if change.block.is_entry and change.origin.kind not in ("owner", "agent"):
                cursor.mark(marks, cursor.ORIGIN, change.origin.kind, words.gist(change.block.text))
        horizon = _believed(newest(source_blocks)) or clock.today()
        for change in changes.removed:
            if change.block.is_entry:
                day = _believed(newest(change.citation.source_blocks)) or horizon
                cursor.mark(marks, cursor.GONE, day, words.gist(change.block.text))
        return marks
