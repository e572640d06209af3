"""What a run of the rules did: the figures of its four phases, and the same for a person."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence

from _dream.books import Books
from _dream.errors import Json
from _dream.store.ledger import Record
from _dream.text import blocks, words
from _dream.workspace import INDEX

SCHEMA = "signal-dreaming.autodream-report.v1"

_COLOURS = {"+++": "1", "---": "1", "@@": "36", "+": "32", "-": "31"}


def phases(books: Books, counts: Counter[str], categories: Sequence[str], index: str) -> Json:
    return {
        "phase1": {
            "existingMemory": bool(counts["existing"]),
            "dailyFileCount": len(books.workspace.listing.logs),
            "newFileCount": counts["files"],
        },
        "phase2": {
            "blocksRead": counts["blocks"],
            "totalEntries": counts["found"],
            "entriesByCategory": {name: counts[name] for name in categories if counts[name]},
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
    return [
        f"Orient       {one['newFileCount']} of {words.counted(one['dailyFileCount'], 'log')} new",
        f"Gather       {words.counted(two['totalEntries'], 'fact')} in {words.counted(two['blocksRead'], 'block')}",
        f"Consolidate  duplicates: {three['exactDuplicatesRemoved']} exact, {three['fuzzyDuplicatesRemoved']} reworded; "
        f"stale: {three['staleEntriesPruned']}; dates fixed: {three['datesNormalized']}; "
        f"conflicts: {three['conflictsFlagged']}",
        f"Prune        {four['entriesPromoted']} promoted, {four['entriesTrimmed']} moved to topics; "
        f"{INDEX} has {words.counted(four['finalLineCount'], 'line')}",
    ]


def reasons(records: Sequence[Record], each_kind: int) -> Iterator[str]:
    """What changed and why, the rarer kinds of change first."""
    for kind in ("flag", "retire", "add", "move"):
        chosen = [record for record in records if record.change == kind]
        if kind == "move":
            moves = Counter((record.to, record.reason) for record in chosen)
            yield from (f"move    {count} to {to}: {why}" for (to, why), count in moves.items())
            continue
        for record in chosen[:each_kind]:
            origin = "".join(f", from {source.path}" for source in record.sources[:1])
            text = words.excerpt(blocks.without_marker(record.new or record.old), 110)
            yield f"{kind:7} {text}\n        why: {record.reason}{origin}" if text else f"{kind:7} {record.reason}"
        if len(chosen) > each_kind:
            yield f"{kind:7} and {len(chosen) - each_kind} more"


def coloured(diff: str) -> str:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return diff
    lines = (
        (line, next((code for mark, code in _COLOURS.items() if line.startswith(mark)), ""))
        for line in diff.split("\n")
    )
    return "\n".join(f"\x1b[{code}m{line}\x1b[0m" if code else line for line, code in lines)
