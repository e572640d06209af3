#!/usr/bin/env python3
"""Consolidate memory by fixed rules, with no model. The edits pass the same audit and journal as a dream's.

A run is due 24 hours after the last, with 5 new logs; or when the index is over its hard limit.
"""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from _autodream.session import Session
from _dream import VERSION, cli, clock
from _dream.cli import Parser
from _dream.errors import DreamError, Json, as_json
from _dream.markdown import blocks, words
from _dream.names import INDEX
from _dream.output import Result
from _dream.run import recovery
from _dream.run.context import Context
from _dream.run.plan import band
from _dream.workspace import Workspace
from _reports import health, page

SAMPLE = os.path.join(cli.SCRIPTS, "sample-workspace")
SAMPLE_TIME = "2026-12-21T03:00:00+00:00"  # the night after its last log


def autodream(args: argparse.Namespace) -> Result:
    if args.demo == (args.workspace is not None):
        raise DreamError("USAGE", "Give a workspace, or --demo, and not both.", "See --help.")
    cli.host_options(args)
    if args.demo:
        return demo(args)
    if args.stats or args.dry_run:
        session = Session(Context(Workspace(args.workspace)), args)
        return stats(session) if args.stats else consolidate(session)
    with recovery.writing(args.workspace) as context:
        recovery.clear_the_way(context)
        return consolidate(Session(context, args))


def stats(session: Session) -> Result:
    context, new_files, (is_due, why) = session.context, session.new_files(), session.trigger()
    last_run, logs = context.state.last_autodream_at, len(context.workspace.listing.logs)
    size, lines = context.memory.size(INDEX), len(blocks.split_lines(session.report.index))
    data: Json = {"ok": True, "wouldTrigger": is_due, "reason": why, "dailyFileCount": logs, "newFileCount": new_files}
    data.update(lastRun=last_run, hoursSinceLastRun=round(clock.hours_since(last_run), 1) if last_run else None)
    data.update(memoryLines=lines, memoryBytes=size, warnings=_warnings(session))
    text = [
        f"Daily logs: {logs} ({new_files} new)",
        f"{INDEX}: {lines} lines, {size:,} bytes ({band(context.settings, size)})",
        f"Last run: {last_run or 'never'}",
        f"Would trigger: {'✅ yes' if is_due else '❌ no'} ({why})",
    ]
    return Result(data, "\n".join(text + _remarks(session)))


def consolidate(session: Session) -> Result:
    is_due, why = session.trigger()
    if is_due:
        session.run()
    if session.report.counts["batches"]:
        return _outcome(session)
    why = "no new block, and nothing to tidy" if is_due else f"{why}; --force runs anyway"
    line = " ".join([f"Nothing to do: {why}.", *_remarks(session)])
    data = {"ok": True, "noop": True, "dryRun": session.args.dry_run, "skipped": True, "skipReason": why}
    return Result({**data, "warnings": _warnings(session)}, "NO_REPLY" if session.args.scheduled else line)


def _outcome(session: Session) -> Result:
    args, report, results = session.args, session.report, session.results
    last: Json = results[-1] if results else {"status": "dry_run"}
    summary = report.summary(session.backlog.withheld())
    if args.dry_run:
        summary = f"Dry run, nothing written: {summary}"
    elif last["status"] == "awaiting_review":
        summary = f"Proposed: {summary}"
    elif report.diff:
        summary = f"Dream #{session.context.state.last_dream}: {summary}"
    data = {"ok": True, "noop": False, "dryRun": args.dry_run, "skipped": False, "diff": report.diff, **last}
    data.update(report.phases(), summary=summary, runs=[run["runId"] for run in results], warnings=_warnings(session))

    is_message = args.scheduled and last["status"] != "awaiting_review"  # a job's output goes to a chat
    examples = 200 if sys.stdout.isatty() else 15
    paragraphs: list[Iterable[str]] = [
        [summary],
        [] if is_message else report.phase_lines(),
        report.questions(examples if args.verbose else 3),
        _remarks(session),
        [f"{key}: {last[key]}" for key in ("diffFile", "approve", "reject", "vaultSync") if key in last],
        report.reasons(3 if args.demo else examples) if args.verbose else [],
        [] if is_message or args.demo else report.diff.splitlines(),
    ]
    return Result(data, "\n\n".join(filter(None, map("\n".join, paragraphs))), bounded=not sys.stdout.isatty())


def demo(args: argparse.Namespace) -> Result:
    os.environ["SIGNAL_DREAMING_NOW"] = SAMPLE_TIME
    with tempfile.TemporaryDirectory(prefix="signal-dreaming-demo-") as folder:
        # By content, since the skill's own folder may be read-only and a plain copy would be too.
        for file in Path(SAMPLE).rglob("*.md"):
            copy = folder / file.relative_to(SAMPLE)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(file.read_bytes())
        vars(args).update(workspace=folder, force=True, verbose=True, no_host=True, scheduled=False, review=False)
        with recovery.writing(folder) as context:
            result = consolidate(Session(context, args))
        # The page outlasts the copy, so by the time it is opened there is no run to undo.
        html = page.save(health.Checkup(Context(Workspace(folder))), f"{folder}.html", offers_undo=False)
    logs = words.counted(result.data["phase1"]["dailyFileCount"], "daily log")
    opening = f"A temporary copy of the sample: a tea shop's {logs}, and a hand-written {INDEX} that is too long."
    closing = "To see what it would do to yours: " + cli.command("autodream.py", "WORKSPACE", "--dry-run", "--force")
    return Result({**result.data, "html": html}, f"{opening}\n{result.text}\n\nAs a page: {html}\n{closing}")


def _warnings(session: Session) -> list[Json]:
    context, refused = session.context, session.backlog.refused.values()
    found = (*context.settings.warnings, *refused, *context.memory.findings(), *session.report.warnings)
    return as_json(list(dict.fromkeys(found)))


def _remarks(session: Session) -> list[str]:
    remarks = [f"Warning: {warning['message']} {warning['next']}" for warning in _warnings(session)[:10]]
    if older := session.backlog.older:
        remarks.append(f"{words.counted(older, 'log')} before the lookback: --force takes them.")
    return remarks


def parser() -> Parser:
    root = Parser(prog="autodream.py", description=__doc__).add_host_options().handle(autodream, "text", "text")
    root.add_argument("workspace", metavar="WS", nargs="?", help="the workspace root")
    root.add_argument("--demo", action="store_true", help="consolidate a temporary copy of the sample workspace")
    root.add_argument("--stats", action="store_true", help="say whether a run is due; write nothing")
    root.add_argument("--dry-run", action="store_true", help="show what a run would do; write nothing")
    root.add_argument("--force", action="store_true", help="run although none is due, over logs of any age")
    root.add_argument("--verbose", action="store_true", help="give the reason for each change")
    root.add_argument("--review", action="store_true", help="put the result to the owner instead of committing")
    root.add_argument("--max-lines", type=cli.whole_number(20), metavar="N", help="of MEMORY.md (200)")
    root.add_argument("--lookback", type=cli.whole_number(1), metavar="N", help="days of logs to read (30)")
    root.add_argument("--recall-file", metavar="F", help="short-term-recall.json, or saved `memory promote --json`")
    root.add_argument("--version", "-v", action="version", version=VERSION)
    return root


if __name__ == "__main__":
    cli.main(parser())
