"""One invocation of the rules: whether they are due, then batch after batch. Only this module uses the store."""

from __future__ import annotations

import argparse
import re
import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import NamedTuple

from _dream import clock, files
from _dream.audit import ages
from _dream.edits.draft import Draft
from _dream.edits.fit import Budget
from _dream.errors import BadFileError, DreamError, Finding, Json
from _dream.host.questions import Questions
from _dream.markdown import words
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import UNTRUSTED, SourceBlock
from _dream.names import INDEX
from _dream.run import commit, holding, telling
from _dream.run.backlog import MAX_LOGS, Backlog, Limits
from _dream.run.candidate import Candidate, Verdict, examine, index_room, policy_of, with_standing_line
from _dream.run.context import Context
from _dream.run.history import EntryHistory
from _dream.run.plan import index_status
from _dream.run.queue import Queue
from _dream.sources.discovery import SourceFile
from _dream.sources.recalls import Recalls
from _dream.store import cursor, runs
from _dream.store.runs import Run
from _dream.workspace import Workspace

from . import engine, report, sifting
from .gather import Gatherer
from .report import Report
from .scene import Scene

BATCH = Limits(1024 * 1024, files=100)
MAX_RESTARTS = 3  # in a row, after someone else has written to memory
_PASSED_ON = ("MEMORY_HARD_LIMIT", "TOPIC_UNREACHABLE")


class Trigger(NamedTuple):
    is_due: bool
    why: str
    new_files: int
    hours: float


class Session:
    def __init__(self, context: Context, args: argparse.Namespace) -> None:
        self.args = args
        self.review: bool = args.review or context.settings.review
        self.recalls = Recalls(context.workspace, args.recall_file)
        self.story = Report(context)
        self.results: list[Json] = []
        self.was_interrupted = False
        self._open(context)

    def trigger(self, count_all: bool = False) -> Trigger:
        """`--stats`, `--dry-run` and a real run all ask here, so they agree."""
        context, settings = self.context, self.context.settings
        new_files = 0
        for candidate in self.backlog.queue:
            if new_files >= max(1, settings.trigger_files) and not count_all:
                break
            new_files += any(self.backlog.unread(candidate))
        self.backlog.left_out.clear()  # the batches will count them
        hours = clock.hours_since(context.state.last_autodream_at)
        if self.args.force:
            is_due, why = True, "--force"
        elif self.args.scheduled and clock.hours_since(context.state.last_run_at) < settings.gate_hours:
            is_due, why = False, f"the last dream was under {settings.gate_hours:g} hours ago"
        elif self._is_over_hard_limit():
            is_due, why = True, "the index is over its hard limit"
        elif hours < settings.trigger_hours:
            is_due, why = False, f"the last run was {hours:.1f} hours ago, and it takes {settings.trigger_hours:g}"
        else:
            is_due = new_files >= max(1, settings.trigger_files)
            why = f"new files: {new_files}, and it takes {max(1, settings.trigger_files)}"
        return Trigger(is_due, why, new_files, hours)

    def run(self, before_writing: Callable[[], object]) -> None:
        """If the owner edits memory under a batch, nothing of it is written, and it is drafted again on their text."""
        restarts = 0
        with self._stopping_between_batches():
            while True:
                settled = self.story.batches
                try:
                    for batch in self._batches():
                        if not self.args.dry_run and not (self.story.batches or restarts):
                            before_writing()
                        self._settle(*batch)
                    break
                except DreamError as error:
                    restarts = restarts + 1 if settled == self.story.batches else 1
                    if error.code != "LIVE_HASH_CHANGED" or restarts > MAX_RESTARTS:
                        raise
                    self._open(Context(Workspace(self.context.workspace.root)))
        if self.results:
            self.backlog.advance()
            self.context.stat_cache.save()

    def _open(self, context: Context) -> None:
        args = self.args
        days = args.lookback or context.settings.lookback_days
        takes_all = (args.force and not args.lookback) or days >= clock.now().toordinal()  # before the year 1
        since = "" if takes_all else clock.today(days)
        self.context, self.backlog = context, Backlog(context, self.recalls, since, for_rules=True)

    def _is_over_hard_limit(self) -> bool:
        index = index_status(self.context)
        return index.band == "hard" and index.needs_work

    def _batches(self) -> Iterator[tuple[list[SourceBlock], Candidate, engine.Outcome]]:
        """Each is drafted only after the one before has been settled."""
        total, again = len(self.backlog.queue), self._recalled_since()
        gatherer = Gatherer(self._scene(), self._instructions())
        while not self.was_interrupted:
            batch = self.backlog.take(BATCH)
            read = [*again, *batch.source_blocks]
            self.backlog.count_masked(read)
            candidate, outcome = self._consolidate(gatherer, self._with_host_classes(read))
            # An index that cannot shrink is put on record as such, or it would be due for ever.
            is_stuck = candidate.irreducible and self._is_over_hard_limit()
            if not (batch.source_blocks or candidate.after or is_stuck):
                return
            yield read, candidate, outcome
            if not batch.more or (self.review and candidate.after):
                return
            self.backlog.advance()
            again = []
            if sys.stderr.isatty():
                print(f"{total - len(self.backlog.queue):,} of {total:,} logs", end="\r", file=sys.stderr)

    def _consolidate(self, gatherer: Gatherer, read: list[SourceBlock]) -> tuple[Candidate, engine.Outcome]:
        verdicts: list[Verdict] = []
        policy = policy_of(self.context)._replace(owner_decides=self.review)

        def audit(draft: Draft) -> list[Finding]:
            verdicts[:] = [examine(self.context, draft, draft.texts(), read, policy)]
            return verdicts[0].errors or [
                why._replace(line=change.citation.line, file="") for change, why in verdicts[0].holds().items()
            ]

        outcome = engine.consolidate(self._scene(), gatherer, read, audit, self.review)
        (verdict,) = verdicts
        self.story.warnings += outcome.warnings + [found for found in verdict.warnings if found.code in _PASSED_ON]
        return holding.for_review(self.context, verdict, {}) if self.review else verdict.candidate, outcome

    def _scene(self) -> Scene:
        context, history, today = self.context, EntryHistory(self.context), clock.today()
        budget = Budget(*index_room(context, self.args.max_lines or context.settings.max_lines))
        dates_from = cache(lambda text: ages.dates_from(text, history, today))

        @cache
        def is_dreamt(block: Block) -> bool:
            days = re.findall(words.ISO_DATE, block.raw)
            return not block.line or any(
                words.gist(block.text) in context.cursor.keys(cursor.WRITTEN, day) for day in days
            )

        cutoff = context.state.cutoff
        return Scene(
            context.memory, context.settings, context.screen, self.recalls, budget, cutoff, dates_from, is_dreamt
        )

    def _instructions(self) -> Iterator[str]:
        """What the host loads into every session beside the index. To repeat it there would only cost tokens."""
        for name in ("AGENTS.md", "SOUL.md", "USER.md", "TOOLS.md"):
            with suppress(BadFileError):  # at worst a rule stands twice
                yield self.context.workspace.text(name)

    def _with_host_classes(self, read: list[SourceBlock]) -> list[SourceBlock]:
        """The blocks of a log that the host calls untrusted are suspect."""
        workspace = self.context.workspace
        if read and self.context.settings.asks_host_origin and not (self.args.no_host or self.args.dry_run):
            untrusted = Questions(workspace).untrusted_logs(
                {source.path for source in read} & set(workspace.listing.logs)
            )
            return [source._replace(origin=UNTRUSTED) if source.path in untrusted else source for source in read]
        return read

    def _recalled_since(self) -> list[SourceBlock]:
        """Blocks that the rules passed over, and that searches keep finding. They get another look, and no more."""
        workspace = self.context.workspace
        paths = [path for path in self.recalls.spans if path in workspace.listing.logs]
        paths.sort(key=lambda path: -self.recalls.strength(path).weight)
        found: list[SourceBlock] = []
        for path in sorted(paths[:MAX_LOGS]):
            with suppress(BadFileError):
                reader = self.backlog.reader
                if sifting.asks_for_secrecy(workspace.text(path)):
                    continue  # without its neighbours, a block does not show that it is off the record
                recalled = reader.unread(SourceFile("log", path), workspace.read(path) or b"", only_recalled=True)
                found += (source_block for source_block in recalled if reader.is_in(cursor.SKIMMED, source_block))
        self.backlog.left_out.clear()
        return found

    def _settle(self, read: list[SourceBlock], candidate: Candidate, outcome: engine.Outcome) -> None:
        """Commit a batch; or in a dry run, go on as if it had been."""
        context, kept = self.context, {pick.sources[0] for pick in outcome.picks}
        candidate = commit.marking_as_read(candidate, list(kept))
        skimmed = [source._replace(recalled=False) for source in read if source not in kept]
        candidate = commit.marking_as_read(candidate, skimmed, cursor.SKIMMED)
        candidate = with_standing_line(context, candidate) if candidate.after else candidate
        counts = outcome.counts + Counter(files=len({source.path for source in read}), blocks=len(read))
        counts["moved"] = sum(edit.kind == "move" for edit in candidate.edits)
        if self.args.dry_run:
            context.cursor.add(candidate.marks)
            for path, text in candidate.after.items():
                context.memory.assume(path, text)
        else:
            context.establish()
            run = Run.new(
                context.workspace, runs.next_id(context.workspace), "rules", {"scheduled": self.args.scheduled}
            )
            index = candidate.after.get(INDEX, context.memory.text(INDEX) or "")
            figures = report.phases(context, counts, context.memory.exists(INDEX), index)
            run.attach(
                "report.json", files.json_bytes({"schema": report.SCHEMA, "timestamp": clock.stamp(), **figures})
            )
            left_out, note = self.backlog.withheld(), "Consolidated by rules, with no model."
            if self.review:
                result = commit.propose(context, run, Queue(context), candidate, left_out)
            else:
                dream = (
                    telling.diary_entry(context.screen, candidate, read, left_out, note) if candidate.after else None
                )
                result = commit.commit(context, run, Queue(context), candidate, dream, left_out)
            self.results.append({**result, "reportFile": f"{context.workspace.root}/{run.folder}/report.json"})
        self.story.add(candidate, counts, outcome.picks)

    @contextmanager
    def _stopping_between_batches(self) -> Iterator[None]:
        """Ctrl-C lets the batch in hand finish. A second one is not needed: a batch takes seconds."""
        previous = signal.signal(signal.SIGINT, lambda *_: setattr(self, "was_interrupted", True))
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, previous)
