"""Where to begin in a workspace that another tool kept: signal-dreaming V3 to V5, or autodream."""

from __future__ import annotations

import os
from contextlib import suppress

from _dream import clock, files
from _dream.config import AUTODREAM_CONFIG
from _dream.encoding import decode
from _dream.errors import BadFileError, Json
from _dream.names import log_date
from _dream.sources import logs
from _dream.store import cursor, formats
from _dream.store.diary import Diary
from _dream.store.formats import Marks, State
from _dream.workspace import DIARY, Workspace, is_date


class Progress:
    """The first state, and the marks of what was consolidated. One tool leaves another's traces, so all count."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.state = State(clock.today(formats.BOOTSTRAP_DAYS - 1))
        self.marks: Marks = {}
        self.finished: dict[str, str] = {}  # the hash of each log of which every block is marked
        for take_over in (self._from_v3, self._from_watermark, self._from_autodream):
            with suppress(BadFileError):
                take_over()

    def _from_v3(self) -> None:
        old = self.workspace.json(formats.STATE) or {}
        if old.get("schemaVersion") != 3 or not isinstance(old.get("dailyLogs"), dict):
            return
        with suppress(*formats.DAMAGE):  # our state kept its keys
            self.state = State.from_json({**self.state.json(), **formats.filled(old), "lastRunId": ""})
        tracked = {os.path.basename(path): known for path, known in old["dailyLogs"].items()}
        for path, name in self.workspace.listing.logs.items():
            if isinstance(tracked.get(name), dict):
                self._mark(path, tracked[name])

    def _from_watermark(self) -> None:
        day, time = Diary(self.workspace.text(DIARY)).watermark()
        if not is_date(day):
            return
        # Earlier tools knew only the usual spelling of a log's name.
        days = {path: name[:10] for path, name in self.workspace.listing.logs.items() if path.endswith(f"/{name}")}
        # A mark cannot vouch for logs that are later than its own run, or than any log.
        day = min(day, max(days.values(), default=day), time[:10] if is_date(time[:10]) else day)
        self._through(day, time, [path for path in days if days[path] <= day])

    def _from_autodream(self) -> None:
        old = self.workspace.json(AUTODREAM_CONFIG) or {}
        moment, names = clock.parse(old.get("lastRun")), old.get("filesProcessedAtLastRun")
        if moment and isinstance(names, list):
            self.state = self.state._replace(last_autodream_at=clock.stamp(moment))
            listed = [f"memory/{name}" for name in names if f"memory/{name}" in self.workspace.listing.logs]
            self._through(moment.date().isoformat(), clock.stamp(moment), listed)

    def _through(self, day: str, time: str, paths: list[str]) -> None:
        """Mark the logs of a tool that kept no hashes. One of its last day may have grown after its run."""
        if is_date(day):
            self.state = self.state._replace(cutoff=min(day, self.state.cutoff))
        moment = clock.parse(time)
        for path in paths:
            with suppress(OSError):
                is_unchanged = moment and os.path.getmtime(f"{self.workspace.root}/{path}") <= moment.timestamp()
                if (log_date(path) or "") < day or is_unchanged:
                    self._mark(path)

    def _mark(self, path: str, hashed: Json | None = None) -> None:
        """Mark the blocks of a log as read: all, or those of the part that was `hashed`."""
        day = log_date(path) or ""
        if path in self.finished or not is_date(day):
            return
        with suppress(BadFileError):
            whole = data = self.workspace.read(path) or b""
            if hashed is not None and files.sha256(whole) != hashed.get("sha256"):
                before = whole[: hashed["size"]] if isinstance(hashed.get("size"), int) else b""
                data = before if files.sha256(before) == hashed.get("sha256") else b""
            keys = logs.keys(day, decode(data, path).text)
            for key in keys or ["-"]:  # a log that was rewritten has no known block, but its date counts as visited
                cursor.mark(self.marks, cursor.READ, day, key)
            if data == whole:
                self.finished[path] = files.sha256(whole) or ""
