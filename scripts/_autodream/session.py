"""One invocation of the rules: whether they are due, then batch after batch."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from contextlib import suppress

from _dream import cli, clock, files
from _dream.edits.draft import Draft
from _dream.errors import BadFileError, Finding, Json
from _dream.host.questions import Questions
from _dream.host.verdict import require_write
from _dream.markdown.source_block import UNTRUSTED, SourceBlock
from _dream.names import INDEX
from _dream.run import commit, holding, telling
from _dream.run.backlog import MAX_LOGS, Backlog, Limits
from _dream.run.candidate import Candidate, Verdict, examine, policy_of, with_standing_line
from _dream.run.context import Context
from _dream.run.plan import index_status
from _dream.run.queue import Queue
from _dream.sources.discovery import SourceFile
from _dream.sources.marks import marked_logs
from _dream.sources.recalls import Recalls
from _dream.store import cursor, runs

from . import engine, judge
from .gather import Gatherer
from .report import SCHEMA, Report
from .scene import Scene

BATCH = Limits(1024 * 1024, files=100)
_PASSED_ON = ("MEMORY_HARD_LIMIT", "TOPIC_UNREACHABLE")


class Session:
    def __init__(self, context: Context, args: argparse.Namespace) -> None:
        context.memory.require(INDEX)
        self.context, self.args = context, args
        self.review = bool(args.review or context.settings.review)
        self.recalls = Recalls(context.workspace, args.recall_file)
        self.report = Report(context)
        self.results: list[Json] = []
        days = args.lookback or context.settings.lookback_days
        takes_all = (args.force and not args.lookback) or days >= clock.now().toordinal()  # before the year 1
        self.backlog = Backlog(context, self.recalls, "" if takes_all else clock.today(days), for_rules=True)

    def new_files(self, enough: int = sys.maxsize) -> int:
        """Return how many files hold blocks that the rules have not read, counting no further than `enough`."""
        count = 0
        for queued in self.backlog.queue:
            if count < enough and any(self.backlog.unread(queued)):
                count += 1
        self.backlog.left_out.clear()  # the batches will count them
        return count

    def trigger(self) -> tuple[bool, str]:
        """Return whether a run is due, and why. `--stats`, `--dry-run` and a real run all ask here, so they agree."""
        settings, state = self.context.settings, self.context.state
        hours, needed = clock.hours_since(state.last_autodream_at), max(1, settings.trigger_files)
        if self.args.force:
            return True, "--force"
        if self.args.scheduled and clock.hours_since(state.last_run_at) < settings.gate_hours:
            return False, f"the last dream was under {settings.gate_hours:g} hours ago"
        if self._is_over_hard_limit():
            return True, "the index is over its hard limit"
        if hours < settings.trigger_hours:
            return False, f"the last run was {hours:.1f} hours ago, and it takes {settings.trigger_hours:g}"
        found = self.new_files(needed)
        return found >= needed, f"new files: {found}, and it takes {needed}"

    def run(self) -> None:
        """Settle batch after batch. Each is a commit of its own, so an interruption costs only the one in hand."""
        again = list(self._recalled_since())
        gatherer = Gatherer(self._scene(), self._instructions())
        while True:
            batch = self.backlog.take(BATCH)
            read, again = [*again, *batch.source_blocks], []
            self.backlog.count_masked(read)
            candidate, outcome = self._draft(gatherer, read)
            # An index that cannot shrink is put on record as such, or it would be due for ever.
            if not (batch.source_blocks or candidate.after or (candidate.irreducible and self._is_over_hard_limit())):
                break
            self._settle(read, candidate, outcome)
            self.backlog.advance()
            if not batch.more or (self.review and candidate.after):
                break
        if self.results:
            self.context.stat_cache.save()

    def _is_over_hard_limit(self) -> bool:
        index = index_status(self.context)
        return index.band == "hard" and index.needs_work

    def _draft(self, gatherer: Gatherer, read: list[SourceBlock]) -> tuple[Candidate, engine.Outcome]:
        """Return the audited edits of one batch, with all its blocks marked: as read if kept, and else as skimmed."""
        context, workspace = self.context, self.context.workspace
        policy, verdicts = policy_of(context)._replace(owner_decides=self.review), list[Verdict]()
        if context.settings.asks_host_origin and not (self.args.no_host or self.args.dry_run):
            logs = {source.path for source in read} & workspace.listing.logs.keys() - marked_logs(workspace)
            untrusted = Questions(workspace).untrusted_logs(logs)
            read = [source._replace(origin=UNTRUSTED) if source.path in untrusted else source for source in read]

        def audit(draft: Draft) -> list[Finding]:
            verdicts[:] = [examine(context, draft, draft.texts(), read, policy)]
            held = [why._replace(line=change.citation.line, file="") for change, why in verdicts[0].holds().items()]
            return verdicts[0].errors + held

        outcome = engine.consolidate(self._scene(), gatherer, read, audit)
        self.report.warnings += outcome.warnings + [found for found in verdicts[0].warnings if found.code in _PASSED_ON]
        candidate = holding.for_review(context, verdicts[0], {}) if self.review else verdicts[0].candidate
        kept = {pick.sources[0] for pick in outcome.picks}
        skimmed = [source._replace(recalled=False) for source in read if source not in kept]
        candidate = commit.marking_as_read(commit.marking_as_read(candidate, list(kept)), skimmed, cursor.SKIMMED)
        return with_standing_line(context, candidate) if candidate.after else candidate, outcome

    def _settle(self, read: list[SourceBlock], candidate: Candidate, outcome: engine.Outcome) -> None:
        """Commit a batch; or in a dry run, go on as if it had been."""
        context, workspace, own = self.context, self.context.workspace, Report(self.context)
        outcome.counts.update(batches=1, files=len({source.path for source in read}), blocks=len(read))
        if self.args.dry_run:
            context.cursor.add(candidate.marks)
            for path, text in candidate.after.items():
                context.memory.assume(path, text)
        else:
            if not self.results:
                require_write(workspace, cli.host_options(self.args), context.keep_host_zone)
            context.establish()
            run = runs.Run.new(workspace, runs.next_id(workspace), "rules", {"scheduled": self.args.scheduled})
            own.add(candidate, outcome.counts)
            run.attach("report.json", files.json_bytes({"schema": SCHEMA, "timestamp": clock.stamp(), **own.phases()}))
            left_out, note = self.backlog.withheld(), "Consolidated by rules, with no model."
            if self.review:
                result = commit.propose(context, run, Queue(context), candidate, left_out)
            else:
                told = telling.diary_entry(context.screen, candidate, read, left_out, note) if candidate.after else None
                result = commit.commit(context, run, Queue(context), candidate, told, left_out)
            self.results.append({**result, "reportFile": f"{workspace.root}/{run.folder}/report.json"})
        self.report.add(candidate, outcome.counts)
        self.report.add_diff(candidate)

    def _scene(self) -> Scene:
        return Scene(self.context, self.recalls, self.args.max_lines or self.context.settings.max_lines, self.review)

    def _instructions(self) -> Iterator[str]:
        """Yield what the host loads into every session beside the index. To repeat it there would only cost tokens."""
        for name in ("AGENTS.md", "SOUL.md", "USER.md", "TOOLS.md"):
            with suppress(BadFileError):  # at worst a rule stands twice
                yield self.context.workspace.text(name)

    def _recalled_since(self) -> Iterator[SourceBlock]:
        """Yield blocks that the rules passed over and searches keep finding. They get another look, and no more."""
        workspace, reader = self.context.workspace, self.backlog.reader
        paths = [path for path in self.recalls.spans if path in workspace.listing.logs]
        paths.sort(key=lambda path: -self.recalls.strength(path).weight)
        for path in sorted(paths[:MAX_LOGS]):
            with suppress(BadFileError):
                # Without its neighbours, a block does not show that it is off the record.
                if not judge.asks_for_secrecy(workspace.text(path)):
                    recalled = reader.unread(SourceFile("log", path), workspace.read(path) or b"", only_recalled=True)
                    yield from (source for source in recalled if reader.is_in(cursor.SKIMMED, source))
        self.backlog.left_out.clear()
