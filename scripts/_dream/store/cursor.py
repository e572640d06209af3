"""Which blocks have been read, and when entries were written and taken out: sets of hashes, by date.

One file a month, so that a night loads only the months that it touches.
"""

from __future__ import annotations

from functools import cached_property

from _dream import files
from _dream.workspace import STATE_DIR, Workspace, log_date

from . import formats
from .journal import Step

FOLDER = f"{STATE_DIR}/cursor"
SCHEMA = "signal-dreaming.cursor.v1"

READ = "read"  # blocks that a committed run consumed
SKIMMED = "skimmed"  # blocks that the rules passed over; a model is still offered them
SETTLED = "settled"  # blocks that no recall brings back: they were cited, or offered once as recalled
WRITTEN = "written"  # entries, by the date of their source
GONE = "gone"  # entries, by the date of the newest evidence when they were taken out
ORIGIN = "origin"  # entries, by their kind of origin in place of a date
LAPSED = "lapsed"  # entries that a brief has marked so
_TABLES = (READ, SKIMMED, SETTLED, WRITTEN, GONE, ORIGIN, LAPSED)
_UNDATED = "sources"

Marks = dict[str, dict[str, list[str]]]  # table, then scope, then keys


def mark(marks: Marks, table: str, scope: str, key: str) -> None:
    marks.setdefault(table, {}).setdefault(scope, []).append(key)


class Cursor:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._shards: dict[str, dict[str, dict[str, str]]] = {}  # a scope's keys are one string, joined by spaces
        self._changed: set[str] = set()

    def keys(self, table: str, scope: str) -> set[str]:
        return set(self.shard(_shard_name(scope))[table].get(scope, "").split())

    def has_visited(self, day: str) -> bool:
        """Whether any run has worked on the logs of that date."""
        return day[:7] in self.names and any(day in self.shard(day[:7])[table] for table in (READ, SKIMMED))

    def written(self, gist: str, since: str) -> str:
        return self._latest(WRITTEN, gist, since)

    def gone(self, gist: str, since: str) -> str:
        return self._latest(GONE, gist, since)

    def add(self, marks: Marks) -> Marks:
        """Returns those that were new, which is what `remove` needs to undo it."""
        added: Marks = {}
        for table, scopes in marks.items():
            for scope, keys in scopes.items():
                known = self.keys(table, scope)
                if new := set(keys) - known:
                    added.setdefault(table, {})[scope] = sorted(new)
                    self._set(table, scope, known | new)
        return added

    def remove(self, marks: Marks) -> None:
        for table, scopes in marks.items():
            for scope, keys in scopes.items():
                self._set(table, scope, self.keys(table, scope) - set(keys))

    def take_steps(self) -> list[Step]:
        """What has changed since the last call, for the journal."""
        changed, self._changed = sorted(self._changed), set()
        return [
            Step(
                f"{FOLDER}/{name}.json", files.json_bytes({"schema": SCHEMA, **shard}) if any(shard.values()) else None
            )
            for name, shard in ((name, self._shards[name]) for name in changed)
        ]

    @cached_property
    def names(self) -> set[str]:
        return {name[:-5] for name in self.workspace.names(FOLDER) if name.endswith(".json") and name[0] != "."}

    def shard(self, name: str) -> dict[str, dict[str, str]]:
        if name not in self._shards:
            path = f"{FOLDER}/{name}.json"
            data = formats.load(self.workspace, path, SCHEMA, dict.fromkeys(_TABLES, dict), formats.all_words) or {}
            shard = {table: data.get(table) or {} for table in _TABLES}
            if not all(isinstance(keys, str) for table in shard.values() for keys in table.values()):
                raise formats.corrupt(self.workspace, f"{path} is damaged.")
            self._shards[name] = shard
        return self._shards[name]

    def _set(self, table: str, scope: str, keys: set[str]) -> None:
        name = _shard_name(scope)
        self.names.add(name)
        self._changed.add(name)
        if keys:
            self.shard(name)[table][scope] = " ".join(sorted(keys))
        else:
            self.shard(name)[table].pop(scope, None)

    def _latest(self, table: str, gist: str, since: str) -> str:
        for name in sorted((name for name in self.names if since[:7] <= name != _UNDATED), reverse=True):
            if days := [day for day, gists in self.shard(name)[table].items() if gist in gists]:
                return max(days)
        return ""


def _shard_name(scope: str) -> str:
    return scope[:7] if log_date(scope) == scope else _UNDATED
