"""Everything that is kept about one workspace, opened together. Opening writes nothing."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from _dream import clock, config, files
from _dream.encoding import decode
from _dream.errors import BadFileError
from _dream.store import journal, legacy, runs, state
from _dream.store.cursor import READ, Cursor
from _dream.store.journal import Step
from _dream.store.memory import Memory
from _dream.store.stat_cache import StatCache
from _dream.store.state import State
from _dream.workspace import BACKUPS, Workspace, is_date, log_date

if TYPE_CHECKING:
    from _dream.privacy.screen import Screen


class Context:
    def __init__(self, workspace: Workspace) -> None:
        workspace.check_layout()
        self.workspace = workspace
        self.settings = config.load(workspace)
        self.just_finished: str | None = None  # the run whose commit had to be finished before these could be opened
        self.memory = Memory(workspace)
        self.cursor = Cursor(workspace)
        self.forgotten = state.load_forgotten(workspace)
        known = state.load(workspace)
        clock.use_zone(self.settings.timezone, known.host_timezone if known else None)
        self.is_new = known is None
        has_past = bool(known or self.cursor.names)
        self.state = known or self._take_over()
        if self.state.first_cut_until is None:
            self.state = self.state._replace(first_cut_until=clock.latest_day() if has_past else "")
        if self.state.cutoff > clock.today():  # a wrong clock fixed it, and every new log would count as too old
            self.state = self.state._replace(cutoff=clock.today(state.BOOTSTRAP_DAYS - 1))

    @cached_property
    def stat_cache(self) -> StatCache:
        filters = repr((self.settings.exclude, sorted(self.forgotten.items())))
        return StatCache(self.workspace, files.sha256(filters.encode()) or "")

    @cached_property
    def screen(self) -> Screen:
        from _dream.privacy.screen import Screen  # an idle night shows nothing

        return Screen(self.settings.exclude, self.forgotten)

    def establish(self) -> None:
        """Write the first state, which fixes the bootstrap cutoff. An earlier release's file is kept."""
        if self.is_new:
            old = self.workspace.read(state.PATH)
            backup = [Step(f"{BACKUPS}/state-recovery/{runs.new_id()}/state.json.bak", old)] if old else []
            journal.commit(self.workspace, "", [*backup, *self.cursor.take_steps(), self.state.step()])
            self.is_new = False

    def keep_host_zone(self, name: str) -> None:
        """Idle nights and the owner's commands do not ask the host, so its time zone is kept for them."""
        zone = name if clock.zone_named(name) else None
        if zone != self.state.host_timezone:
            self.state = self.state._replace(host_timezone=zone)
            clock.use_zone(self.settings.timezone, zone)
            if not self.is_new:
                journal.commit(self.workspace, "", [self.state.step()])

    def _take_over(self) -> State:
        """Mark as read whatever an earlier tool had consolidated."""
        progress = legacy.progress(self.workspace)
        for path, read in progress.logs.items():
            from _dream.sources import logs  # this is work, and happens once

            day = log_date(path) or ""
            with suppress(BadFileError):
                text = decode(read(self.workspace.read(path) or b""), path).text
                keys = [each.key for each in logs.from_log(path, day, text, Counter())] if is_date(day) else []
                # A log that was rewritten since has no known block, but its date still counts as visited.
                self.cursor.add({READ: {day: keys or ["-"]}})
        return progress.state
