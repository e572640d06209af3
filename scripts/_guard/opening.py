"""A working night's first half: settle what is left from earlier ones, open a run, and show page 1 of its brief."""

from __future__ import annotations

import argparse
from collections.abc import Callable

from _dream.cli import HostOptions
from _dream.errors import Json
from _dream.host.verdict import require_write
from _dream.output import Result
from _dream.run.plan import Plan
from _dream.store import runs
from _dream.store.runs import Run

from . import forget, review
from .brief import for_night
from .entry_ids import EntryIds
from .open_run import OpenRun


def begin(
    plan: Plan, args: argparse.Namespace, options: HostOptions, if_idle: Callable[[Plan, Json], Result]
) -> Result:
    """Ask the host whether we may write, and open the run. `if_idle` answers if catching up was all the work."""
    context = plan.context
    warnings = require_write(context.workspace, options, context.keep_host_zone)
    caught_up: Json = {}
    is_behind = bool(context.unerased) or (plan.has_unread and not options.no_host)
    if context.unerased:
        forget.catch_up(context)
    if plan.has_unread and not options.no_host:
        caught_up = review.catch_up(context, plan.batch.source_blocks, options.scheduled)
    if is_behind:
        plan = Plan(context, args.full_history, args.scheduled, args.recall_file)
    if plan.held_by or not (plan.has_work or args.tidy):
        return if_idle(plan, caught_up)

    asked = {"scheduled": options.scheduled, "noHost": options.no_host, "secondReader": args.second_reader}
    run = Run.new(context.workspace, runs.next_id(context.workspace), "short", asked)
    ids = EntryIds(context.memory, context.screen)
    brief = for_night(plan, ids, warnings, f"{context.workspace.root}/{run.folder}/edits.txt", args.tidy)
    work = OpenRun.begin(plan, run, ids, brief, tidy=args.tidy, review=args.review)
    # The lease goes first. A lease without a manifest is known to be a dead start; the reverse would linger unseen.
    run.renew_lease()
    first_page = work.show(1)
    run.save()
    return first_page
