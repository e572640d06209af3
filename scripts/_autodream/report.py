"""What a run of the rules did: the figures of its four phases, and the same for a person."""

from __future__ import annotations

import os
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence

from _dream.errors import Finding, Json
from _dream.markdown import blocks, words
from _dream.markdown.view import size
from _dream.names import INDEX
from _dream.privacy import diffs
from _dream.run.candidate import Candidate
from _dream.run.context import Context
from _dream.run.plan import band
from _dream.store.records import ShownEdit

from . import weights
from .gather import Pick

SCHEMA = "signal-dreaming.autodream-report.v1"
WIDTH = 118
KEPT_DIFF_CHARS = 100_000  # each run's own folder has all of its diff
KEPT_RECORDS = 200  # of each kind

_COLOURS = {"+++": "1", "---": "1", "@@": "36", "+": "32", "-": "31"}
_KINDS = {
    "index": f"Added to {INDEX}",
    "topics": "Added to topics",
    "replace": "Tidied",
    "retire": "Retired to the ledger",
}


class Report:
    """The batches of one invocation, added up."""

    def __init__(self, context: Context) -> None:
        self.screen = context.screen
        self.had_index = context.memory.exists(INDEX)
        self.index = context.memory.text(INDEX) or ""
        self.bytes_before = size(self.index)
        self.batches = 0
        self.counts: Counter[str] = Counter()
        self.totals: Counter[str] = Counter()
        self.records: dict[str, list[ShownEdit]] = {kind: [] for kind in (*_KINDS, "flag")}
        self.moves: Counter[tuple[str, str]] = Counter()
        self.warnings: list[Finding] = []
        self.diff = ""
        self._facts: dict[str, str] = {}  # by entry, the words that were weighed

    def add(self, candidate: Candidate, counts: Counter[str], picks: Sequence[Pick]) -> None:
        self.batches += 1
        self._facts.update((pick.entry, pick.fact.text) for pick in picks)
        self.counts += counts
        self.index = candidate.after.get(INDEX, self.index)
        if len(self.diff) < KEPT_DIFF_CHARS:
            self.diff += diffs.diff(candidate.before, candidate.after, self.screen)
        for record in (edit.shown(self.screen) for edit in (*candidate.edits, *candidate.flags)):
            kind: str = record.change
            if kind == "add":
                kind = "index" if record.file == INDEX else "topics"
            self.totals[kind] += 1
            if kind == "move":
                self.moves[record.to, record.reason] += 1
            elif kind in self.records and self.totals[kind] <= KEPT_RECORDS:
                self.records[kind].append(record)

    def summary(self, context: Context, left_out: str) -> str:
        """One line for a chat message."""
        totals, now = self.totals, size(self.index)
        done = {"added": totals["index"] + totals["topics"], "tidied": totals["replace"]}
        done.update(moved=totals["move"], retired=totals["retire"])
        change = f"{self.bytes_before:,} → " if self.bytes_before != now else ""
        parts = (
            ", ".join(f"{count:,} {verb}" for verb, count in done.items() if count) or "nothing changed",
            f"index {change}{now:,} bytes ({band(context, now)})",
            words.counted(totals["flag"], "question") if totals["flag"] else "",
            f"left out: {left_out}" if left_out else "",
        )
        return "; ".join(filter(None, parts))

    def questions(self, at_most: int) -> Iterator[str]:
        for record in self.records["flag"][:at_most]:
            yield from textwrap.wrap(record.reason, WIDTH, initial_indent="? ", subsequent_indent="  ")
        if self.totals["flag"] > at_most:
            yield f"? and {self.totals['flag'] - at_most:,} more"

    def index_excerpt(self, at_most: int) -> list[str]:
        """The hunks that show where new facts landed in the index, the shortest first."""
        own = self.diff.partition("\n--- a/")[0] if self.diff.startswith(f"--- a/{INDEX}\n") else ""
        head, *hunks = own.replace("\n@@", "\n\0@@").split("\0")
        showing = (hunk for hunk in hunks if any(f"\n+{record.new}" in hunk for record in self.records["index"]))
        lines = [line for part in (head, *sorted(showing, key=len)) for line in part.splitlines() if line.strip()]
        return [line if len(line) <= WIDTH else line[: WIDTH - 1] + "…" for line in lines[:at_most]]

    def reasons(self, at_most: int) -> Iterator[str]:
        """What changed and why. Where not all of a kind can be shown, each reason is shown once."""
        for kind, title in _KINDS.items():
            shown, total = self.records[kind], self.totals[kind]
            if total > at_most:
                shown = list({record.reason.partition(",")[0]: record for record in shown}.values())[:at_most]
            if total:
                yield f"{title} ({total:,}{f', of which {len(shown)} are shown' if len(shown) < total else ''})"
            for record in shown:
                grounds = weights.grounds(self._facts.get(record.new, ""))
                why = record.reason + (f" ({', '.join(grounds)})" if grounds else "")
                why += "".join(f"; from {source.path}" for source in record.sources[:1])
                yield "  " + words.excerpt(blocks.without_marker(record.new or record.old), WIDTH - 2)
                yield f"      why: {why}; in {record.file}" if kind == "topics" else f"      why: {why}"
        if self.moves:
            yield f"Moved out of {INDEX}, word for word ({self.totals['move']:,})"
            yield from (f"  {count:2} to {to}: {why}" for (to, why), count in list(self.moves.items())[:KEPT_RECORDS])


def phases(context: Context, counts: Counter[str], had_index: bool, index: str) -> Json:
    return {
        "phase1": {
            "existingMemory": had_index,
            "dailyFileCount": len(context.workspace.listing.logs),
            "newFileCount": counts["files"],
        },
        "phase2": {
            "blocksRead": counts["blocks"],
            "totalEntries": counts["found"],
            "entriesByCategory": {name: counts[name] for name in context.settings.categories if counts[name]},
        },
        "phase3": {
            "exactDuplicatesRemoved": counts["exact"],
            "fuzzyDuplicatesRemoved": counts["fuzzy"],
            "staleEntriesPruned": counts["stale"],
            "datesNormalized": counts["dates"],
            "conflictsFlagged": counts["conflicts"],
        },
        "phase4": {
            "entriesPromoted": counts["promoted"],
            "entriesTrimmed": counts["moved"],
            "finalEntryCount": len(blocks.entries(index)),
            "finalLineCount": len(blocks.split_lines(index)),
        },
    }


def phase_lines(report: Json) -> list[str]:
    one, two, three, four = (report[f"phase{number}"] for number in range(1, 5))
    read = words.counted(two["blocksRead"], "block")
    return [
        f"Orient       {one['newFileCount']} of {words.counted(one['dailyFileCount'], 'log')} new",
        f"Gather       {words.counted(two['totalEntries'], 'fact')} in {read}",
        f"Consolidate  duplicates: {three['exactDuplicatesRemoved']} exact, {three['fuzzyDuplicatesRemoved']} reworded;"
        f" stale: {three['staleEntriesPruned']}; dates fixed: {three['datesNormalized']}; "
        f"conflicts: {three['conflictsFlagged']}",
        f"Prune        {four['entriesPromoted']} promoted, {four['entriesTrimmed']} moved to topics; "
        f"{INDEX} has {words.counted(four['finalLineCount'], 'line')}",
    ]


def coloured(diff: str) -> str:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return diff
    lines = (
        (line, next((code for mark, code in _COLOURS.items() if line.startswith(mark)), ""))
        for line in diff.split("\n")
    )
    return "\n".join(f"\x1b[{code}m{line}\x1b[0m" if code else line for line, code in lines)
