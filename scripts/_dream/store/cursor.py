"""Which blocks have been read, and when entries were written and taken out: sets of hashes, by date.

It is a cache of the receipts, in one file a month, so that a night loads only the months that it touches.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import cached_property

from _dream import files
from _dream.names import log_date
from _dream.workspace import STATE_DIR, Workspace

from .formats import Marks as Marks
from .formats import Receipt
from .journal import Step

FOLDER = f"{STATE_DIR}/cursor"
SCHEMA = "signal-dreaming.cursor.v1"

READ = "read"  # blocks that a committed run consumed
SKIMMED = "skimmed"  # blocks that the rules passed over; a model is still offered them
SETTLED = "settled"  # blocks that no recall brings back: they were cited, or offered once as recalled
WRITTEN = "written"  # entries, by the date of their source
GONE = "gone"  # entries, by the date of the newest evidence when they were taken out
DRAWN = "drawn"  # "line:entry", for each entry and the line of a source that it was drawn from
ORIGIN = "origin"  # entries, by their kind of origin in place of a date
LAPSED = "lapsed"  # entries that a brief has marked so
LOST = "lost"  # entries that left on no log's word, each with its file, by the day of the run
REFUSED = "refused"  # changes that the owner turned down
OF_READING = (READ, SKIMMED, SETTLED, LAPSED)  # the tables that hold although a run's changes still wait
_UNDATED = "sources"

_Shard = dict[str, dict[str, str]]  # table, then scope, then its keys joined by spaces


def mark(marks: Marks, table: str, scope: str, key: str) -> None:
    marks.setdefault(table, {}).setdefault(scope, []).append(key)


def mark_all(marks: Marks, more: Marks) -> None:
    for table, scopes in more.items():
        for scope, keys in scopes.items():
            marks.setdefault(table, {}).setdefault(scope, []).extend(keys)


class Cursor:
    def __init__(self, workspace: Workspace, all_receipts: Callable[[], list[Receipt]]) -> None:
        self.workspace, self._all_receipts = workspace, all_receipts
        self.hashes: dict[str, str] = {}  # of each month's file. One that no longer has its hash is made anew
        self._shards: dict[str, _Shard] = {}
        self._changed: set[str] = set()

    def keys(self, table: str, scope: str) -> set[str]:
        return set(self._shard(_shard_name(scope)).get(table, {}).get(scope, "").split())

    def has_visited(self, day: str) -> bool:
        """Return whether any run has worked on the logs of that date."""
        return any(day in self._shard(day[:7]).get(table, ()) for table in (READ, SKIMMED))

    def written(self, gist: str, since: str) -> str:
        return self._latest(WRITTEN, gist, since)

    def gone(self, gist: str, since: str) -> str:
        return self._latest(GONE, gist, since)

    def enter(self, receipt: Receipt) -> Marks:
        """Take in a receipt, and return those of its marks that were new."""
        for table, scopes in receipt.unmarks.items():
            for scope, keys in scopes.items():
                self._set(table, scope, self.keys(table, scope) - set(keys))
        return self.add(receipt.marks)

    def add(self, marks: Marks) -> Marks:
        """Add the marks and return those that were new, which are what an undo must remove."""
        added: Marks = {}
        for table, scopes in marks.items():
            for scope, keys in scopes.items():
                known = self.keys(table, scope)
                if new := set(keys) - known:
                    added.setdefault(table, {})[scope] = sorted(new)
                    self._set(table, scope, known | new)
        return added

    def take_steps(self) -> list[Step]:
        """Return what has changed since the last call, for the journal."""
        steps = []
        for name in sorted(self._changed):
            data = files.json_bytes({"schema": SCHEMA, **self._shards[name]})
            self.hashes[name] = _hash(data)
            steps.append(Step(f"{FOLDER}/{name}.json", data))
        self._changed.clear()
        return steps

    def _shard(self, name: str) -> _Shard:
        if name not in self._shards:
            self._shards[name] = self._load(name) if name in self.hashes else {}
        return self._shards[name]

    def _load(self, name: str) -> _Shard:
        data = self.workspace.read(f"{FOLDER}/{name}.json") or b""
        if _hash(data) == self.hashes[name]:
            return {table: scopes for table, scopes in json.loads(data).items() if table != "schema"}
        self._changed.add(name)
        return self._rebuilt._shard(name)

    @cached_property
    def _rebuilt(self) -> Cursor:
        cursor = Cursor(self.workspace, list)
        for receipt in self._all_receipts():
            cursor.enter(receipt)
        return cursor

    def _set(self, table: str, scope: str, keys: set[str]) -> None:
        name = _shard_name(scope)
        scopes = self._shard(name).setdefault(table, {})
        self.hashes.setdefault(name, "")
        self._changed.add(name)
        if keys:
            scopes[scope] = " ".join(sorted(keys))
        else:
            scopes.pop(scope, None)

    def _latest(self, table: str, gist: str, since: str) -> str:
        """Return the last day on which a table has the entry, looking back as far as the month of `since`."""
        for name in sorted((name for name in self.hashes if since[:7] <= name != _UNDATED), reverse=True):
            if days := [day for day, gists in self._shard(name).get(table, {}).items() if gist in gists]:
                return max(days)
        return ""


def _shard_name(scope: str) -> str:
    return scope[:7] if log_date(scope) == scope else _UNDATED


def _hash(data: bytes) -> str:
    return (files.sha256(data) or "")[:12]
