"""The signal: which lines `memory_search` has returned, for which queries and on which days."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from _dream.errors import BadFileError, Json
from _dream.workspace import STATE_DIR, Workspace, parse_json, read_file

from . import rows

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


class _Recall(NamedTuple):
    hits: int
    queries: list[str]
    days: list[str]


class Recalls:
    def __init__(self, workspace: Workspace, export: str | None = None) -> None:
        """Reads the plugin's record, which may be missing or torn, and an export that the owner named."""
        self.spans: dict[str, dict[tuple[int, int], list[_Recall]]] = {}
        with suppress(BadFileError):
            for hit in rows.of_plugin(workspace.read(PATH) or b""):
                self._add(hit, _Recall(1, [str(hit.get("query"))], [str(hit.get("day"))]))
        for number, entry in enumerate(_exported(export) if export else ()):
            with suppress(TypeError, ValueError):
                unnamed = [f"{number}/{query}" for query in range(min(int(entry.get("uniqueQueries") or 0), 99))]
                queries, days = map(str, entry.get("queryHashes") or unnamed), map(str, entry.get("recallDays") or ())
                self._add(entry, _Recall(int(entry.get("recallCount") or 0), list(queries), list(days)))

    def strength(self, path: str, first_line: int = 0, last_line: int = 10**9) -> Strength:
        found: list[_Recall] = []
        for (start, end), recalls in self.spans.get(path, {}).items():
            if start <= last_line and first_line <= end:
                found += recalls
        queries = {query for recall in found for query in recall.queries}
        days = {day for recall in found for day in recall.days}
        return Strength(sum(recall.hits for recall in found), len(queries), len(days))

    def levels(self, path: str) -> str:
        """Returns a text that changes whenever another part of the file may have become worth offering."""
        levels = {span: self.strength(path, *span).level for span in sorted(self.spans.get(path, ()))}
        return "".join(f"+{start}-{end}:{level}" for (start, end), level in levels.items() if level)

    def _add(self, entry: Json, recall: _Recall) -> None:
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
