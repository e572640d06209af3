"""The signal: which lines `memory_search` has returned, for which queries and on which days."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from _dream.errors import BadFileError, Json
from _dream.workspace import STATE_DIR, Workspace, parse_json, read_file

PATH = f"{STATE_DIR}/recalls.jsonl"


class Strength(NamedTuple):
    hits: int = 0
    queries: int = 0
    days: int = 0

    @property
    def weight(self) -> float:
        """One query asked over and over says less than several that find the same lines."""
        return self.queries + self.days + min(self.hits, 10) / 10

    @property
    def mark(self) -> str:
        return f"recalled {self.hits}x; queries: {self.queries}; days: {self.days}" if self.hits else ""

    @property
    def level(self) -> int:
        """1 brings in a block from before the bootstrap; 2 also brings back one that was read and not kept."""
        if self.queries < 2:
            return 0
        return 1 if self.days < 2 else 2


class _Span(NamedTuple):
    hits: list[int]
    queries: set[str]
    days: set[str]


class Recalls:
    def __init__(self, workspace: Workspace, export: str | None = None) -> None:
        """The plugin's record, which may be missing or torn, and an export that the owner named."""
        self.spans: dict[str, dict[tuple[int, int], _Span]] = {}
        with suppress(BadFileError):
            for hit in _hits(workspace.read(PATH) or b""):
                self._add(hit, 1, [hit.get("query")], [hit.get("day")])
        for number, entry in enumerate(_exported(export) if export else ()):
            with suppress(TypeError, ValueError):
                unique = (f"{number}/{each}" for each in range(min(int(entry.get("uniqueQueries") or 0), 99)))
                queries = list(entry.get("queryHashes") or unique)
                self._add(entry, int(entry.get("recallCount") or 0), queries, list(entry.get("recallDays") or ()))

    def strength(self, path: str, first_line: int = 0, last_line: int = 10**9) -> Strength:
        spans = [
            span for (start, end), span in self.spans.get(path, {}).items() if start <= last_line and first_line <= end
        ]
        queries, days = set().union(*(span.queries for span in spans)), set().union(*(span.days for span in spans))
        return Strength(sum(sum(span.hits) for span in spans), len(queries), len(days))

    def levels(self, path: str) -> str:
        """Changes whenever another part of the file may have become worth offering."""
        levels = (
            (start, end, self.strength(path, start, end).level) for start, end in sorted(self.spans.get(path, ()))
        )
        return "".join(f"+{start}-{end}:{level}" for start, end, level in levels if level)

    def _add(self, entry: Json, hits: int, queries: list[object], days: list[object]) -> None:
        path, start, end = entry.get("path"), entry.get("startLine", 1), entry.get("endLine", 10**9)
        if isinstance(path, str) and isinstance(start, int) and isinstance(end, int) and hits > 0:
            span = self.spans.setdefault(path.removeprefix("./"), {}).setdefault((start, end), _Span([], set(), set()))
            span.hits.append(hits)
            span.queries.update(map(str, queries))
            span.days.update(map(str, days))


def _hits(data: bytes) -> Iterator[Json]:
    lines = data.splitlines()
    try:
        parsed = json.loads(b"[" + b",".join(lines) + b"]")  # one call is several times faster than one a line
    except ValueError:
        parsed = []
        for line in lines:
            with suppress(ValueError):
                parsed.append(json.loads(line))
    return (hit for hit in parsed if isinstance(hit, dict) and hit.get("v") == 1)


def _exported(path: str) -> list[Json]:
    data = parse_json(read_file(path), path)
    entries = data.get("candidates", data.get("entries"))
    if not isinstance(entries, (list, dict)):
        advice = "Give a short-term-recall.json, or the saved output of `openclaw memory promote --json`."
        raise BadFileError("RECALL_FILE_INVALID", f"{path} has neither `entries` nor `candidates`.", advice)
    return [entry for entry in (entries.values() if isinstance(entries, dict) else entries) if isinstance(entry, dict)]
