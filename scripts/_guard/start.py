"""`start`: is there work tonight? Most nights there is none, so the rest of a night is imported only if there is."""

from __future__ import annotations

import argparse

from _dream import cli
from _dream.errors import DreamError, Json, as_json
from _dream.output import Result
from _dream.run import recovery
from _dream.run.plan import Plan

DIRECT_BRIEF_BYTES = 80 * 1024  # with the protocol and what there is to mend, it must fit one argument


def start(args: argparse.Namespace, most_bytes: int | None = None) -> Result:
    """Clear what an earlier run left, find the new blocks, and print page 1 of the brief."""
    options = cli.host_options(args)
    with recovery.writing(args.workspace) as context:
        recovery.clear_the_way(context)
        context.establish()
        if most_bytes and most_bytes < context.settings.brief_bytes:
            context.settings = context.settings._replace(brief_bytes=most_bytes)
        plan = Plan(context, args.full_history, args.scheduled, args.recall_file)
        context.stat_cache.save()
        if plan.held_by or (plan.noop and not args.tidy):
            return _nothing_to_do(plan, args)

        from . import briefing

        return briefing.begin(plan, options, tidy=args.tidy, review=args.review, second_reader=args.second_reader)


def _nothing_to_do(plan: Plan, args: argparse.Namespace) -> Result:
    context, older = plan.context, plan.backlog.older
    warnings = plan.warnings()
    remarks = [warning.message for warning in warnings[:5]]
    data: Json = {"ok": True, "noop": True, "olderLogs": older, "warnings": as_json(warnings[:20])}
    if older:
        remarks.append(f"{older} older logs were never consolidated; `start --full-history` takes them.")
    if left_out := plan.backlog.withheld():
        remarks.append(f"Left out: {left_out}.")
    if plan.held_by == "gate":
        remarks.insert(0, f"The last dream was under {context.settings.gate_hours:g} hours ago.")
    if plan.held_by == "review":
        waiting = recovery.waiting_proposal(context)
        if args.tidy:
            raise DreamError(
                "PROPOSAL_WAITING", waiting["message"], "The owner approves or rejects it first.", **waiting["proposal"]
            )
        if not args.scheduled:  # it was announced once
            remarks.insert(0, f"{waiting['message']} Diff: {waiting['proposal']['diffFile']}")
            remarks.append(
                f"On their word run `{waiting['proposal']['approve']}` or `{waiting['proposal']['reject']}`."
            )
        data["proposal"] = waiting["proposal"]
    line = " ".join(" ".join(["Nothing to do.", *remarks]).split("\n"))
    return Result({**data, "heldBy": plan.held_by or None, "message": line}, line)
