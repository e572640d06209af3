"""The signal: which lines `memory_search` has returned, for which queries and on which days."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from _dream.errors import BadFileError, Json
from _dream.workspace import STATE_DIR, Workspace, parse_json, read_file

from . import rows

PATH = f"{STATE_DIR}/recalls.jsonl"


class Strength(NamedTuple):
    hits: int
    queries: set[str]
    days: set[str]

    @property
    def weight(self) -> float:
        """One query asked over and over says less than several that find the same lines."""
        return len(self.queries) + len(self.days) + min(self.hits, 10) / 10

    @property
    def mark(self) -> str:
        return f"recalled {self.hits}x; queries: {len(self.queries)}; days: {len(self.days)}" if self.hits else ""

    @property
    def level(self) -> int:
        """1 brings in a block from before the bootstrap; 2 also brings back one that was read and not kept."""
        if len(self.queries) < 2:
            return 0
        return 1 if len(self.days) < 2 else 2


class Recalls:
    def __init__(self, workspace: Workspace, export: str | None = None) -> None:
        """Read the plugin's record, which may be missing or torn, and an export that the owner named."""
        self.spans: dict[str, dict[tuple[int, int], list[Strength]]] = {}
        with suppress(BadFileError):
            for hit in rows.of_plugin(workspace.read(PATH) or b""):
                self._add(hit, Strength(1, {str(hit.get("query"))}, {str(hit.get("day"))}))
        for number, entry in enumerate(_exported(export) if export else ()):
            with suppress(TypeError, ValueError):
                unnamed = [f"{number}/{query}" for query in range(min(int(entry.get("uniqueQueries") or 0), 99))]
                queries, days = map(str, entry.get("queryHashes") or unnamed), map(str, entry.get("recallDays") or ())
                self._add(entry, Strength(int(entry.get("recallCount") or 0), set(queries), set(days)))

    def strength(self, path: str, first_line: int = 0, last_line: int = 10**9) -> Strength:
        hits, queries, days = 0, set(), set()
        for (start, end), recalls in self.spans.get(path, {}).items():
            for recall in recalls if start <= last_line and first_line <= end else ():
                hits += recall.hits
                queries |= recall.queries
                days |= recall.days
        return Strength(hits, queries, days)

    def levels(self, path: str) -> str:
        """Return a text that changes whenever another part of the file may have become worth offering."""
        levels = {span: self.strength(path, *span).level for span in sorted(self.spans.get(path, ()))}
        return "".join(f"+{start}-{end}:{level}" for (start, end), level in levels.items() if level)

    def _add(self, entry: Json, recall: Strength) -> None:
        path, start, end = entry.get("path"), entry.get("startLine", 1), entry.get("endLine", 10**9)
        if isinstance(path, str) and isinstance(start, int) and isinstance(end, int) and recall.hits > 0:
            self.spans.setdefault(path.removeprefix("./"), {}).setdefault((start, end), []).append(recall)


def _exported(path: str) -> list[Json]:
    data = parse_json(read_file(path), path)
    entries = data.get("candidates", data.get("entries"))
    if not isinstance(entries, (list, dict)):
        advice = "Give a short-term-recall.json, or the saved output of `openclaw memory promote --json`."
        raise BadFileError("RECALL_FILE_INVALID", f"{path} has neither `entries` nor `candidates`.", advice)
    return [entry for entry in (entries.values() if isinstance(entries, dict) else entries) if isinstance(entry, dict)]
