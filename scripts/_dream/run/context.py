"""Everything that is kept about one workspace, opened together. Opening writes nothing."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from _dream import clock, config, files
from _dream.store import journal, runs
from _dream.store.books import Books
from _dream.store.formats import BOOTSTRAP_DAYS, RECORDS, Receipt
from _dream.store.journal import Step
from _dream.store.memory import Memory
from _dream.store.stat_cache import DONE, StatCache
from _dream.workspace import BACKUPS, STATE_DIR, Workspace

if TYPE_CHECKING:
    from _dream.privacy.screen import Screen

_ONLY_RECEIPTS = b"# The receipts in runs/ hold hashes and no text. The rest is private, or a cache.\n/*\n!/runs/\n"
_NOTHING = b"# These are copies of memory. Set backups.inGit in dreaming-config.json to let git take them.\n*\n"
# Git goes on tracking what it took before it was told to ignore it.
_NO_CONFLICTS = b"# Whatever a merge makes of these files, the next run rebuilds them.\n* merge=union\n"


class Context(Books):
    def __init__(self, workspace: Workspace) -> None:
        workspace.check_layout()
        self.settings = config.load(workspace)
        clock.use_zone(self.settings.timezone)
        self.upgrade: list[Step] = []  # what a command that writes must commit first
        if not workspace.exists(RECORDS):
            from . import migration  # it needs the parser, and happens once

            if steps := migration.steps(workspace):
                self.upgrade, workspace = steps, migration.AsIfDone(workspace.root, steps)
        super().__init__(workspace)
        clock.use_zone(self.settings.timezone, self.state.host_timezone)
        self.just_finished = ""  # the run whose commit had to be finished before these could be opened
        self.memory = Memory(workspace)
        if self.is_new:
            self._take_over()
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
        for_git = {
            f"{STATE_DIR}/.gitattributes": _NO_CONFLICTS,
            f"{STATE_DIR}/.gitignore": _ONLY_RECEIPTS,
            f"{BACKUPS}/.gitignore": None if self.settings.backups_in_git else _NOTHING,
        }
        steps = [Step(path, data) for path, data in for_git.items() if self.workspace.read(path) != data]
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

    def _take_over(self) -> None:
        """Enter the first receipt, which says how far any other tool had come. `establish` stores it."""
        from _dream.store.records import Record  # these need the parser, and only before the first run

        from .switching import Progress

        progress = Progress(self.workspace)
        receipt = Receipt(runs.next_id(self.workspace), state=progress.state, marks=progress.marks)
        self._repairs += [self.enter(receipt), Record(receipt, "first").step()]
        self.is_stale = True
        for path, digest in progress.finished.items():  # or each would be parsed again, only to find it read
            self.stat_cache.record(path, DONE, "", digest[:16])
