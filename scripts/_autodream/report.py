"""What a run of the rules did: the figures of its four phases, and the same for a person."""

from __future__ import annotations

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator

from _dream.errors import Finding, Json
from _dream.markdown import blocks, words
from _dream.markdown.view import size
from _dream.names import INDEX
from _dream.privacy import diffs
from _dream.run.candidate import Candidate
from _dream.run.context import Context
from _dream.run.plan import band
from _dream.store.records import Edit

from . import weights

SCHEMA = "signal-dreaming.autodream-report.v1"
_WIDTH = 118
_KEPT_DIFF_CHARS = 100_000
_TITLES = {"index": f"Added to {INDEX}", "add": "Added to topics", "replace": "Tidied", "retire": "Retired"}


class Report:
    """Batches, added up."""

    def __init__(self, context: Context) -> None:
        self.context, self.had_index = context, context.memory.exists(INDEX)
        self.index = self.index_before = context.memory.text(INDEX) or ""
        self.counts: Counter[str] = Counter()
        self.edits: dict[str, list[Edit]] = defaultdict(list)  # by kind; "index" for what was added there
        self.warnings: list[Finding] = []
        self.diff = ""

    def add(self, candidate: Candidate, counts: Counter[str]) -> None:
        self.counts += counts
        self.index = candidate.after.get(INDEX, self.index)
        for edit in (*candidate.edits, *candidate.flags):
            self.edits["index" if edit.kind == "add" and edit.new[0].file == INDEX else edit.kind].append(edit)

    def add_diff(self, candidate: Candidate) -> None:
        if len(self.diff) < _KEPT_DIFF_CHARS:
            self.diff += diffs.diff(candidate.before, candidate.after, self.context.screen)

    def summary(self, left_out: str) -> str:
        """Return one line for a chat message."""
        edits, before, now = self.edits, size(self.index_before), size(self.index)
        done = {"added": edits["index"] + edits["add"], "tidied": edits["replace"], "moved": edits["move"]}
        tally = [f"{len(found):,} {verb}" for verb, found in {**done, "retired": edits["retire"]}.items() if found]
        sizes = f"{before:,} → {now:,}" if before != now else f"{now:,}"
        parts = [", ".join(tally) or "nothing changed", f"index {sizes} bytes ({band(self.context.settings, now)})"]
        if edits["flag"]:
            parts.append(words.counted(len(edits["flag"]), "question"))
        return "; ".join([*parts, f"left out: {left_out}"] if left_out else parts)

    def questions(self, at_most: int) -> Iterator[str]:
        for flag in self.edits["flag"][:at_most]:
            question = flag.shown(self.context.screen).reason
            yield textwrap.fill(question, _WIDTH, initial_indent="? ", subsequent_indent="  ")
        if len(self.edits["flag"]) > at_most:
            yield f"? and {len(self.edits['flag']) - at_most:,} more"

    def reasons(self, at_most: int) -> Iterator[str]:
        """Yield what changed and why. Where not all of a kind can be shown, the last of each reason is."""
        for kind, title in _TITLES.items():
            shown = edits = self.edits[kind]
            if len(edits) > at_most:
                shown = list({edit.reason.partition(",")[0]: edit for edit in edits}.values())[-at_most:]
                yield f"{title} ({len(edits):,}, of which {len(shown)} are shown)"
            elif edits:
                yield f"{title} ({len(edits):,})"
            for edit in (edit.shown(self.context.screen) for edit in shown):
                grounds = f" ({', '.join(weights.grounds(edit.new))})" if edit.change == "add" else ""
                place = "".join(f"; from {source.path}" for source in edit.sources[:1])
                yield "  " + words.excerpt(blocks.without_marker(edit.new or edit.old), _WIDTH - 2)
                yield f"      why: {edit.reason}{grounds}{place}" + (f"; in {edit.file}" if kind == "add" else "")
        if moves := Counter((edit.new[0].file, edit.reason) for edit in self.edits["move"]):
            yield f"Moved out of {INDEX}, word for word ({len(self.edits['move']):,})"
            yield from (f"  {count:2} to {self.context.screen.text(to)}: {why}" for (to, why), count in moves.items())

    def phases(self) -> Json:
        counts, logs = self.counts, len(self.context.workspace.listing.logs)
        kinds = {name: counts[name] for name in self.context.settings.categories if counts[name]}
        return {
            "phase1": {"existingMemory": self.had_index, "dailyFileCount": logs, "newFileCount": counts["files"]},
            "phase2": {"blocksRead": counts["blocks"], "totalEntries": counts["found"], "entriesByCategory": kinds},
            "phase3": {
                "exactDuplicatesRemoved": counts["exact"],
                "fuzzyDuplicatesRemoved": counts["fuzzy"],
                "staleEntriesPruned": counts["stale"],
                "datesNormalized": counts["dates"],
                "conflictsFlagged": counts["conflicts"],
            },
            "phase4": {
                "entriesPromoted": counts["promoted"],
                "entriesTrimmed": len(self.edits["move"]),
                "finalEntryCount": len(blocks.entries(self.index)),
                "finalLineCount": len(blocks.split_lines(self.index)),
            },
        }

    def phase_lines(self) -> Iterator[str]:
        counts, lines = self.counts, words.counted(len(blocks.split_lines(self.index)), "line")
        yield f"Orient       {counts['files']} of {words.counted(len(self.context.workspace.listing.logs), 'log')} new"
        yield f"Gather       {words.counted(counts['found'], 'fact')} in {words.counted(counts['blocks'], 'block')}"
        tidied = f"stale: {counts['stale']}; dates fixed: {counts['dates']}; conflicts: {counts['conflicts']}"
        yield f"Consolidate  duplicates: {counts['exact']} exact, {counts['fuzzy']} reworded; {tidied}"
        moved = f"{len(self.edits['move'])} moved to topics"
        yield f"Prune        {counts['promoted']} promoted, {moved}; {INDEX} has {lines}"
