"""`start`: is there work tonight? Most nights there is none, so the rest of a night is imported only if there is."""

from __future__ import annotations

import argparse

from _dream import cli
from _dream.errors import DreamError, Json, as_json
from _dream.names import INDEX
from _dream.output import Result
from _dream.run import recovery
from _dream.run.plan import Plan

DIRECT_BRIEF_BYTES = 80 * 1024  # with the protocol and what there is to mend, it must fit one argument


def start(args: argparse.Namespace, most_bytes: int | None = None) -> Result:
    """Clear what an earlier run left, find the new blocks, and print page 1 of the brief."""
    cli.host_options(args)  # wrong flags are refused on an idle night too
    with recovery.writing(args.workspace) as context:
        recovery.clear_the_way(context)
        context.establish()
        if most_bytes and most_bytes < context.settings.brief_bytes:
            context.settings = context.settings._replace(brief_bytes=most_bytes)
        try:
            context.memory.require(INDEX)  # or the news would be judged against an empty memory
            plan = Plan(context, args.full_history, args.scheduled, args.recall_file)
            context.stat_cache.save()
            if (plan.noop and not args.tidy) or (plan.held_by and not context.unerased):
                return _nothing_to_do(plan, {})

            from . import night

            return night.begin(plan, args, _nothing_to_do)
        except DreamError as error:
            if args.scheduled:
                recovery.note_failure(context, error.code)
            raise


def _nothing_to_do(plan: Plan, caught_up: Json) -> Result:
    """Say so in one line. `caught_up` is the result of putting an earlier night's changes to the reader."""
    context, older = plan.context, plan.backlog.older
    warnings = plan.warnings()
    remarks = ["Nothing to do."]
    if caught_up:
        remarks.append(f"The reader caught up on what waited. {caught_up['summary']}.")
    if plan.held_by:
        remarks.append(f"The last dream was under {context.settings.gate_hours:g} hours ago.")
    remarks += [warning.message for warning in warnings[:5]]
    if older:
        remarks.append(f"{older} older logs were never consolidated; `start --full-history` takes them.")
    if left_out := plan.backlog.withheld():
        remarks.append(f"Left out: {left_out}.")
    if context.codes_waiting_here and not plan.scheduled:
        listing = cli.command("run_guard.py", "waiting", context.workspace.root)
        remarks.append(f"See what waits for the owner: {listing}")
    line = " ".join(remarks).replace("\n", " ")
    about = {"olderLogs": older, "warnings": as_json(warnings[:20]), "heldBy": plan.held_by or None, "message": line}
    return Result({**caught_up, "ok": True, "noop": True, **about}, line)
