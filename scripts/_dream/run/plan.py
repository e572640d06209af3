"""Whether there is anything to do. `plan`, `start` and the cron job's trigger all ask here."""

from __future__ import annotations

from typing import NamedTuple

from _dream import clock, files
from _dream.config import Settings
from _dream.errors import DreamError, Finding, Json
from _dream.names import INDEX
from _dream.sources.recalls import Recalls

from . import recovery
from .backlog import MAX_STRIKES, Backlog, Batch, Limits
from .context import Context

PLAN_SCHEMA = "signal-dreaming.delta-plan.v3"
REVIEW_DAYS = 7
QUIET_DAYS = 3  # without a log, before it is worth a mention


class IndexStatus(NamedTuple):
    size: int
    band: str  # healthy, soft or hard
    sha256: str | None
    needs_work: bool

    def json(self) -> Json:
        return {"size": self.size, "band": self.band, "sha256": self.sha256, "maintenanceRequired": self.needs_work}


def band(settings: Settings, size: int) -> str:
    if size <= settings.soft_bytes:
        return "healthy"
    return "soft" if size <= settings.hard_bytes else "hard"


def index_status(context: Context) -> IndexStatus:
    state, size, digest = context.state, context.memory.size(INDEX), files.sha256(context.memory.data(INDEX))
    is_reviewed, its_band = digest == state.reviewed_index, band(context.settings, size)
    needs_work = {
        "healthy": False,
        "soft": not is_reviewed or clock.hours_since(state.last_run_at) >= REVIEW_DAYS * 24,
        "hard": not (is_reviewed and state.index_irreducible),
    }
    return IndexStatus(size, its_band, digest, needs_work[its_band])


def has_lapsed_line(context: Context) -> bool:
    """Return whether the index has a passed date that no brief has marked. An idle night finds the day cached."""

    def first_day() -> str:
        from . import deadlines

        return next((entry.last_day for entry in deadlines.unmarked(context, [INDEX])), "")

    basis = f"{files.sha256(context.memory.data(INDEX))} {context.state.last_run_id} {context.state.last_run_at}"
    return "" < context.stat_cache.next_lapse(basis, first_day) < clock.today()


def has_more(context: Context, full_history: bool = False) -> bool:
    """Return whether a commit has left work, and note which logs are done with, so that an idle night opens none.

    The run began by checking every log, so of the finished ones it checks only this week's again.
    """
    since = "" if full_history else context.state.cutoff
    backlog = Backlog(context, Recalls(context.workspace), since, recheck_from=clock.today(7))
    has_blocks, has_lapsed = bool(backlog.take(Limits(0)).source_blocks), has_lapsed_line(context)
    context.stat_cache.save()  # both have noted their findings in it
    return has_blocks or has_lapsed or index_status(context).needs_work


class Plan:
    def __init__(
        self,
        context: Context,
        full_history: bool = False,
        scheduled: bool = False,
        recall_file: str | None = None,
        peek: bool = False,
    ) -> None:
        """With `peek`, the batch is one block at most: enough to tell whether there is work."""
        if full_history and scheduled:
            raise DreamError("USAGE", "--full-history is for manual runs only.", "Drop it, or drop --scheduled.")
        self.context, self.full_history, self.recall_file = context, full_history, recall_file
        self.scheduled = scheduled
        self.index = index_status(context)
        self.recalls = Recalls(context.workspace, recall_file)
        self.backlog = Backlog(context, self.recalls, "" if full_history else context.state.cutoff)
        self.has_lapsed_line = has_lapsed_line(context)
        self.needs_recovery = recovery.is_needed(context)
        self.has_unread = context.settings.second_reader and "UNREAD" in context.codes_waiting_here
        is_too_soon = scheduled and clock.hours_since(context.state.last_run_at) < context.settings.gate_hours
        self.held_by = "gate" if is_too_soon else ""
        self.batch = Batch([], False) if self.held_by else self.backlog.take(Limits(0) if peek else self._limits())

    @property
    def has_work(self) -> bool:
        """Whether a writer would have something to do."""
        return bool(self.batch.source_blocks) or self.index.needs_work or self.has_lapsed_line

    @property
    def noop(self) -> bool:
        return not self.needs_recovery and (bool(self.held_by) or not (self.has_work or self.has_unread))

    @property
    def mode(self) -> str:
        return "compact-first" if self.index.band == "hard" and self.index.needs_work else "consolidate"

    def warnings(self) -> list[Finding]:
        """Return what the owner should hear of, whether or not there is work."""
        context = self.context
        found = [*context.settings.warnings, *self.backlog.refused.values()]
        found += context.memory.findings()
        if missing := self.backlog.missing():
            message = f"Logs that were here before are gone ({len(missing)}), from {missing[0]} on."
            found.append(Finding("DAILY_LOG_MISSING", message, "Memory is unaffected. dream_audit.py lists them."))
        if struck := self.backlog.set_back:
            message = f"Blocks from {MAX_STRIKES} failed runs are at the back of the queue ({struck})."
            found.append(Finding("BLOCKS_SET_BACK", message, "They get a run of their own once the others are done."))
        newest = max(self.backlog.logs.values(), default="")[:10]
        if newest and newest < clock.today(QUIET_DAYS):
            message = f"There is no log after {newest}."
            found.append(Finding("LOG_GAP", message, "What was never written down cannot be consolidated."))
        return found

    def _limits(self) -> Limits:
        """Return the limits of a batch: most of the brief, unless the index has to be shown and shrunk first."""
        total = self.context.settings.brief_bytes - 2000  # the frame
        room = total * 3 // 5
        if self.mode == "compact-first":
            room = max(total // 8, min(room, total - self.index.size * 5 // 4))
        return Limits(room, blocks=self.context.setbacks.batch_blocks)
