"""One invocation of the rules: whether they are due, then batch after batch, each committed on its own."""

from __future__ import annotations

import argparse
import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from _dream import clock, files
from _dream.errors import BadFileError, DreamError, Json
from _dream.host.questions import Questions
from _dream.markdown.source_block import SourceBlock
from _dream.names import INDEX
from _dream.run import commit, recovery
from _dream.run.backlog import MAX_LOGS, Backlog, Limits
from _dream.run.candidate import with_standing_line
from _dream.run.context import Context
from _dream.run.plan import index_status
from _dream.sources.discovery import SourceFile
from _dream.sources.recalls import Recalls
from _dream.store import cursor, runs
from _dream.store.runs import Run
from _dream.workspace import Workspace

from . import report
from .engine import Engine, Outcome
from .report import Report

BATCH = Limits(1024 * 1024, files=100)
MAX_RESTARTS = 3  # in a row, after someone else has written to memory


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
        if context.state.proposal and not recovery.has_lapsed(context):
            is_due, why = False, f"run {context.state.proposal} waits for the owner's review"
        elif self.args.force:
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
                    for read, outcome in self._batches():
                        if not self.args.dry_run and not (self.story.batches or restarts):
                            before_writing()
                        self._settle(read, outcome)
                    break
                except DreamError as error:
                    restarts = restarts + 1 if settled == self.story.batches else 1
                    if error.code != "LIVE_HASH_CHANGED" or restarts > MAX_RESTARTS:
                        raise
                    self._open(Context(Workspace(self.context.workspace.root)))
        if self.results and not self.context.state.proposal:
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

    def _batches(self) -> Iterator[tuple[list[SourceBlock], Outcome]]:
        """Each is drafted only after the one before has been settled."""
        context, total = self.context, len(self.backlog.queue)
        host = None if self.args.no_host or self.args.dry_run else Questions(context.workspace)
        engine = Engine(context, self.recalls, self.args.max_lines or context.settings.max_lines, self.review, host)
        again = self._recalled_since()
        while not self.was_interrupted:
            batch = self.backlog.take(BATCH)
            read = [*again, *batch.source_blocks]
            self.backlog.count_masked(read)
            outcome = engine.run(read)
            self.story.warnings += outcome.warnings
            # An index that cannot shrink is put on record as such, or it would be due for ever.
            is_stuck = outcome.candidate.irreducible and self._is_over_hard_limit()
            if not (batch.source_blocks or outcome.candidate.after or is_stuck):
                return
            yield read, outcome
            if not batch.more or (self.review and outcome.candidate.after):
                return
            self.backlog.advance()
            again = []
            if sys.stderr.isatty():
                print(f"{total - len(self.backlog.queue):,} of {total:,} logs", end="\r", file=sys.stderr)

    def _recalled_since(self) -> list[SourceBlock]:
        """Blocks that the rules passed over, and that searches keep finding. They get another look, and no more."""
        workspace = self.context.workspace
        paths = [path for path in self.recalls.spans if path in workspace.listing.logs]
        paths.sort(key=lambda path: -self.recalls.strength(path).weight)
        found: list[SourceBlock] = []
        for path in sorted(paths[:MAX_LOGS]):
            with suppress(BadFileError):
                reader = self.backlog.reader
                recalled = reader.unread(SourceFile("log", path), workspace.read(path) or b"", only_recalled=True)
                found += (source_block for source_block in recalled if reader.is_in(cursor.SKIMMED, source_block))
        self.backlog.left_out.clear()
        return found

    def _settle(self, read: list[SourceBlock], outcome: Outcome) -> None:
        """Commit a batch; or in a dry run, go on as if it had been."""
        context, kept = self.context, set(outcome.kept)
        candidate = commit.marking_as_read(outcome.candidate, list(kept))
        candidate = commit.marking_as_read(
            candidate,
            [source_block._replace(recalled=False) for source_block in read if source_block not in kept],
            cursor.SKIMMED,
        )
        candidate = with_standing_line(context, candidate) if candidate.after else candidate
        counts = outcome.counts + Counter(
            files=len({source_block.path for source_block in read}),
            blocks=len(read),
            moved=sum(record.change == "move" for record in candidate.records),
        )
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
            left_out, size = (
                self.backlog.withheld(),
                sum(len(source_block.text.encode("utf-8", "replace")) for source_block in read),
            )
            remark = "Consolidated by rules, with no model."
            entry = commit.diary_entry(context.screen, run, candidate, read, size, left_out, remark)
            dream = entry if candidate.after or candidate.held else None
            result = commit.commit_or_propose(context, run, candidate, dream, left_out, self.review)
            self.results.append({**result, "reportFile": f"{context.workspace.root}/{run.folder}/report.json"})
        self.story.add(candidate, counts)

    @contextmanager
    def _stopping_between_batches(self) -> Iterator[None]:
        """Ctrl-C lets the batch in hand finish. A second one is not needed: a batch takes seconds."""
        previous = signal.signal(signal.SIGINT, lambda *_: setattr(self, "was_interrupted", True))
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, previous)
