"""One invocation of the rules: whether they are due, then batch after batch, each committed on its own."""

from __future__ import annotations

import argparse
import signal
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from _dream import clock, commit, recovery
from _dream.backlog import Backlog, Limits
from _dream.books import Books
from _dream.errors import DreamError, Json, as_json
from _dream.plan import index_status
from _dream.proposal import with_standing_line
from _dream.sources.recall import Signal
from _dream.store import cursor, files, runs
from _dream.store.ledger import Record
from _dream.store.runs import Run
from _dream.text import changes, notes
from _dream.text.notes import Note
from _dream.workspace import INDEX

from . import report
from .engine import Engine, Outcome

BATCH = Limits(1024 * 1024, files=100)
KEPT_DIFF_CHARS = 100_000  # each run's own folder has all of its diff
KEPT_RECORDS = 2000


class Trigger(NamedTuple):
    is_due: bool
    why: str
    new_files: int
    hours: float


class Session:
    def __init__(self, books: Books, args: argparse.Namespace) -> None:
        self.books, self.args = books, args
        days = args.lookback or books.settings.lookback_days
        self.since = "" if args.force and not args.lookback else clock.today(days)
        self.review: bool = args.review or books.settings.review
        self.recalls = Signal(books.workspace, args.recall_file)
        self.backlog = Backlog(books, self.recalls, self.since, for_rules=True)
        self.engine: Engine | None = None
        self.counts: Counter[str] = Counter(existing=books.memory.exists(INDEX))
        self.records: list[Record] = []
        self.results: list[Json] = []
        self.diff = ""
        self.was_interrupted = False

    def trigger(self, count_all: bool = False) -> Trigger:
        """`--stats`, `--dry-run` and a real run all ask here, so they agree."""
        books, settings = self.books, self.books.settings
        new_files = 0
        for candidate in self.backlog.candidates:
            if new_files >= settings.trigger_files and not count_all:
                break
            new_files += bool(list(self.backlog.unread(candidate)))
        hours, index = clock.hours_since(books.state.last_autodream_at), index_status(books)
        if books.state.proposal and not recovery.has_lapsed(books):
            is_due, why = False, f"run {books.state.proposal} waits for the owner's review"
        elif self.args.force:
            is_due, why = True, "--force"
        elif self.args.scheduled and clock.hours_since(books.state.last_run_at) < settings.gate_hours:
            is_due, why = False, f"the last dream was under {settings.gate_hours:g} hours ago"
        elif index.band == "hard" and index.needs_work:
            is_due, why = True, "the index is over its hard limit"
        elif hours < settings.trigger_hours:
            is_due, why = False, f"the last run was {hours:.1f} hours ago, and it takes {settings.trigger_hours:g}"
        else:
            is_due = new_files >= max(1, settings.trigger_files)
            why = f"new files: {new_files}, and it takes {settings.trigger_files}"
        return Trigger(is_due, why, new_files, hours)

    def batches(self) -> Iterator[tuple[list[Note], Outcome]]:
        """Each is drafted only after the one before has been settled."""
        books, total = self.books, len(self.backlog.candidates)
        self.engine = Engine(books, self.args.max_lines or books.settings.max_lines, self.review)
        while not self.was_interrupted:
            batch = self.backlog.take(BATCH)
            read = notes.all_masked(batch.notes, self.backlog.left_out)
            outcome = self.engine.run(read)
            if errors := outcome.verdict.errors:
                raise DreamError(errors[0].code, errors[0].message, errors[0].next, errors=as_json(errors))
            if not read and not outcome.verdict.proposal.after:
                return
            yield read, outcome
            if not batch.more or books.state.proposal or (self.review and outcome.verdict.proposal.after):
                return
            self.backlog.advance()
            if sys.stderr.isatty():
                print(f"{total - len(self.backlog.candidates):,} of {total:,} logs", end="\r", file=sys.stderr)

    def settle(self, read: list[Note], outcome: Outcome) -> None:
        """Commit a batch; or in a dry run, go on as if it had been."""
        books, kept = self.books, set(outcome.kept)
        proposal = commit.consuming(outcome.verdict.proposal, list(kept))
        proposal = commit.consuming(
            proposal, [note._replace(recalled=False) for note in read if note not in kept], cursor.SKIMMED
        )
        proposal = with_standing_line(books, proposal) if proposal.after else proposal
        counts = outcome.counts + Counter(
            existing=books.memory.exists(INDEX),
            files=len({note.path for note in read}),
            blocks=len(read),
            moved=sum(record.change == "move" for record in proposal.records),
        )
        self.counts += counts - Counter(existing=1)
        self.records += proposal.records[: KEPT_RECORDS - len(self.records)]
        if len(self.diff) < KEPT_DIFF_CHARS:
            self.diff += changes.diff(proposal.before, proposal.after)
        if self.args.dry_run:
            books.cursor.add(proposal.marks)
            for path, text in proposal.after.items():
                books.memory.assume(path, text)
            return
        run = Run.new(books.workspace, runs.new_id(books.state.last_run_id), "rules", scheduled=self.args.scheduled)
        figures = report.phases(
            books, counts, books.settings.categories, proposal.after.get(INDEX, books.memory.readable(INDEX) or "")
        )
        run.attach("report.json", files.json_bytes({"schema": report.SCHEMA, "timestamp": clock.stamp(), **figures}))
        left_out, size = self.backlog.withheld(), sum(len(note.text.encode()) for note in read)
        dream = (
            commit.dream_of(run, proposal, read, size, left_out, "Consolidated by rules, with no model.")
            if proposal.after
            else None
        )
        result = commit.conclude(books, run, proposal, dream, left_out, self.review)
        self.results.append({**result, "reportFile": f"{books.workspace.root}/{run.folder}/report.json"})

    @contextmanager
    def stopping_between_batches(self) -> Iterator[None]:
        """Ctrl-C lets the batch in hand finish. A second one is not needed: a batch takes seconds."""
        previous = signal.signal(signal.SIGINT, lambda *_: setattr(self, "was_interrupted", True))
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, previous)
