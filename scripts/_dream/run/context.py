"""Everything that is kept about one workspace, opened together. Opening writes nothing."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from _dream import clock, config, files
from _dream.encoding import decode
from _dream.errors import BadFileError
from _dream.store import cursor, journal, legacy, runs
from _dream.store.books import RECORDS, Books
from _dream.store.journal import Step
from _dream.store.memory import Memory
from _dream.store.stat_cache import StatCache
from _dream.store.state import BOOTSTRAP_DAYS, Marks, Receipt
from _dream.workspace import BACKUPS, STATE_DIR, Workspace, is_date, log_date

if TYPE_CHECKING:
    from _dream.privacy.screen import Screen

_ONLY_RECEIPTS = b"# The receipts in runs/ hold hashes and no text. The rest is private, or a cache.\n/*\n!/runs/\n"
_NOTHING = b"# These are copies of memory. Set backups.inGit in dreaming-config.json to let git take them.\n*\n"


class Context(Books):
    def __init__(self, workspace: Workspace) -> None:
        workspace.check_layout()
        self.settings = config.load(workspace)
        clock.use_zone(self.settings.timezone)
        self.upgrade: list[Step] = []  # what a command that writes must commit first
        if not workspace.exists(RECORDS):
            from . import migration  # this is work, and happens once

            if steps := migration.steps(workspace):
                self.upgrade, workspace = steps, migration.AsIfDone(workspace.root, steps)
        super().__init__(workspace)
        clock.use_zone(self.settings.timezone, self.state.host_timezone)
        self.just_finished = ""  # the run whose commit had to be finished before these could be opened
        self.memory = Memory(workspace)
        self._taken_over: Marks = self._take_over() if self.is_new else {}
        if self.state.cutoff > clock.today():  # a wrong clock fixed it, and every new log would count as too old
            self.state = self.state._replace(cutoff=clock.today(BOOTSTRAP_DAYS - 1))

    @cached_property
    def stat_cache(self) -> StatCache:
        filters = repr((self.settings.exclude, sorted(self.forgotten.items())))
        cache = StatCache(self.workspace, files.sha256(filters.encode()) or "")
        cache.reopen_scopes(self.reopened)
        return cache

    @cached_property
    def screen(self) -> Screen:
        from _dream.privacy.screen import Screen  # an idle night shows nothing

        return Screen(self.settings.exclude, self.forgotten)

    def establish(self) -> None:
        """Store what opening had to work out: the first state, or a rebuilt one; and what git is to leave alone."""
        ignored = {
            f"{STATE_DIR}/.gitignore": _ONLY_RECEIPTS,
            f"{BACKUPS}/.gitignore": None if self.settings.backups_in_git else _NOTHING,
        }
        steps = [Step(path, data) for path, data in ignored.items() if self.workspace.read(path) != data]
        if self.is_new:
            from _dream.store.records import Record

            self.cursor.remove(self._taken_over)  # so that the receipt counts them as its own
            receipt = Receipt(runs.next_id(self.workspace), state=self.state, marks=self._taken_over)
            steps += [self.enter(receipt), Record(receipt, "first").step()]
        if self.is_stale:
            steps += self.steps()
        if steps:
            journal.commit(self.workspace, "", steps)

    def steps(self) -> list[Step]:
        if not self.reopened:
            return super().steps()
        self.stat_cache.reopen_scopes(self.reopened)
        self.reopened = set()
        return [self.stat_cache.step(), *super().steps()]

    def keep_host_zone(self, name: str) -> None:
        """Idle nights and the owner's commands do not ask the host, so its time zone is kept for them."""
        zone = name if clock.zone_named(name) else ""
        if zone != self.state.host_timezone:
            self.state = self.state._replace(host_timezone=zone)
            clock.use_zone(self.settings.timezone, zone)
            if not self.is_new:
                journal.commit(self.workspace, "", self.steps())

    def _take_over(self) -> Marks:
        """Begin where an earlier tool left off, and return the marks of what it had consolidated."""
        self.state, read_parts = legacy.progress(self.workspace)
        marks: Marks = {}
        for path, read_part in read_parts.items():
            from _dream.sources import logs

            day = log_date(path) or ""
            with suppress(BadFileError):
                text = decode(read_part(self.workspace.read(path) or b""), path).text
                keys = [block.key for block in logs.from_log(path, day, text, Counter())] if is_date(day) else []
                # A log that was rewritten since has no known block, but its date still counts as visited.
                for key in keys or ["-"]:
                    cursor.mark(marks, cursor.READ, day, key)
        return self.cursor.add(marks)
