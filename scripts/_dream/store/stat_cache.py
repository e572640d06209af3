"""What the last look at each source found, so that an unchanged file is never opened. Only a cache."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from contextlib import suppress

from _dream import files
from _dream.errors import BadFileError
from _dream.names import log_date
from _dream.workspace import STATE_DIR, Workspace

from .journal import Step

PATH = f"{STATE_DIR}/seen.json"
SCHEMA = "signal-dreaming.seen.v1"

DONE = "d"
SKIMMED = "s"  # nothing is left but what the rules passed over
OLDER = "o"  # before the bootstrap cutoff, and no recalled block is left
PENDING = "p"


def signature(status: os.stat_result) -> str:
    """Return what changes with a file. The change time is in it, since sync tools put the modification time back."""
    return hex(status.st_ctime_ns ^ status.st_mtime_ns << 1 ^ status.st_size << 64)


def is_racy(status: os.stat_result) -> bool:
    """Return whether the file changed so lately that it could change again, and keep its signature."""
    tick = 2 * 10**9 if status.st_ctime_ns % 10**9 == 0 else 2 * 10**7
    return abs(time.time_ns() - status.st_ctime_ns) < tick


class StatCache:
    def __init__(self, workspace: Workspace, filters: str) -> None:
        """`filters` identifies what is withheld; when that changes, so may every verdict."""
        self.workspace, self.filters = workspace, filters
        # Each is "verdict signature content-hash", as one string because that loads fastest.
        self.entries: dict[str, str] = {}
        self._next_lapse = ""  # "basis day"
        self._changed = False
        with suppress(BadFileError, KeyError, TypeError, AttributeError):
            data = workspace.json(PATH) or {}
            if data["schema"] == SCHEMA and set(map(type, data["files"].values())) <= {str}:
                self.entries, self._next_lapse = data["files"], str(data.get("nextLapse"))
                if data["filters"] != filters:
                    self._reopen(list(self.entries))

    def verdict(self, path: str, signature: str) -> str:
        """Return the last verdict on a file, or nothing if it may have changed."""
        entry = self.entries.get(path, "")
        return entry[0] if entry.startswith(signature + " ", 2) else ""

    def verdict_by_content(self, path: str, content: str) -> str:
        """Return the last verdict on a file that was only touched, or copied with its workspace."""
        entry = self.entries.get(path, "")
        return entry[0] if entry.endswith(" " + content) else ""

    def record(self, path: str, verdict: str, signature: str, content: str) -> None:
        entry = f"{verdict} {signature or '-'} {content or '-'}"
        self._changed |= self.entries.get(path) != entry
        self.entries[path] = entry

    def next_lapse(self, basis: str, find: Callable[[], str]) -> str:
        """Return the first day after which a line of the index is lapsed. `find` is called only for a new `basis`."""
        key = f"{files.sha256((basis + self.filters).encode())} "
        if not self._next_lapse.startswith(key):
            self._next_lapse, self._changed = key + find(), True
        return self._next_lapse.removeprefix(key)

    def reopen_scopes(self, scopes: set[str]) -> None:
        """Have the logs of these dates looked at again, and every other source."""
        if scopes:
            self._reopen([path for path in self.entries if log_date(path) in (None, *scopes)])

    def _reopen(self, paths: list[str]) -> None:
        for path in paths:
            self.record(path, PENDING, "", self.entries[path].rpartition(" ")[2])

    def step(self) -> Step:
        data = {"schema": SCHEMA, "filters": self.filters, "files": self.entries, "nextLapse": self._next_lapse}
        return Step(PATH, files.json_bytes(data, indent=None))

    def save(self) -> None:
        """Store it if it can be: a cache must not cost the night."""
        if self._changed:
            with suppress(OSError):
                files.write(self.workspace.writable_path(PATH), self.step().data or b"", private=True, durable=False)
            self._changed = False
