#!/usr/bin/env python3
"""Consolidate memory by fixed rules, with no model. The edits pass the same audit and journal as a dream's.

A run is due 24 hours after the last, with 5 new logs; or when the index is over its hard limit.
"""

from __future__ import annotations

import argparse
import math
import os
import sys
import tempfile

from _autodream import report
from _autodream.session import Session
from _dream import VERSION, cli
from _dream.cli import Parser
from _dream.errors import DreamError, Json, as_json
from _dream.host.verdict import require_write
from _dream.markdown import blocks, words
from _dream.names import INDEX
from _dream.output import Result
from _dream.run import recovery
from _dream.run.context import Context
from _dream.run.plan import band
from _dream.workspace import Workspace

SAMPLE = os.path.join(cli.SCRIPTS, "sample-workspace")
SAMPLE_TIME = "2026-12-21T03:00:00+00:00"  # the night after its last log
DEMO_EXAMPLES = 3
DEMO_DIFF_LINES = 18


def autodream(args: argparse.Namespace) -> Result:
    if args.demo == (args.workspace is not None):
        raise DreamError("USAGE", "Give a workspace, or --demo, and not both.", "See --help.")
    cli.host_options(args)
    if args.demo:
        return demo(args)
    if args.stats:
        return stats(Session(Context(Workspace(args.workspace)), args))
    if args.dry_run:
        return consolidate(Session(Context(Workspace(args.workspace)), args))
    with recovery.writing(args.workspace) as context:
        recovery.clear_the_way(context)
        return consolidate(Session(context, args))


def stats(session: Session) -> Result:
    context, trigger = session.context, session.trigger(count_all=True)
    index, size = context.memory.text(INDEX) or "", context.memory.size(INDEX)
    data = {
        "ok": True,
        "wouldTrigger": trigger.is_due,
        "reason": trigger.why,
        "dailyFileCount": len(context.workspace.listing.logs),
        "newFileCount": trigger.new_files,
        "lastRun": context.state.last_autodream_at,
        "hoursSinceLastRun": None if math.isinf(trigger.hours) else round(trigger.hours, 1),
        "memoryLines": len(blocks.split_lines(index)),
        "memoryBytes": size,
        "warnings": _warnings(session),
    }
    lines = [
        f"Daily logs: {data['dailyFileCount']} ({trigger.new_files} new)",
        f"{INDEX}: {data['memoryLines']} lines, {size:,} bytes ({band(context, size)})",
        f"Last run: {context.state.last_autodream_at or 'never'}",
        f"Would trigger: {'✅ yes' if trigger.is_due else '❌ no'} ({trigger.why})",
    ]
    return Result(data, "\n".join([*lines, *_remarks(session)]))


def consolidate(session: Session) -> Result:
    args, trigger = session.args, session.trigger()
    if trigger.is_due:
        session.run(
            before_writing=lambda: require_write(
                session.context.workspace, cli.host_options(args), session.context.keep_host_zone
            )
        )
    if session.story.batches or session.was_interrupted:
        return _outcome(session)
    why = f"{trigger.why}; --force runs anyway"
    why = "no new block, and nothing to tidy" if trigger.is_due else why
    line = " ".join([f"Nothing to do: {why}.", *_remarks(session)])
    data = {"ok": True, "noop": True, "dryRun": args.dry_run, "skipped": True, "skipReason": why}
    return Result({**data, "warnings": _warnings(session)}, "NO_REPLY" if args.scheduled else line)


def _outcome(session: Session) -> Result:
    context, args, story = session.context, session.args, session.story
    last: Json = session.results[-1] if session.results else {"status": "dry_run" if args.dry_run else "interrupted"}
    summary = _lead(session, last["status"]) + story.summary(context, session.backlog.withheld())
    figures = report.phases(context, story.counts, story.had_index, story.index)
    data = {"ok": True, "noop": False, "dryRun": args.dry_run, "skipped": False, "diff": story.diff, **last, **figures}
    data.update(summary=summary, runs=[each["runId"] for each in session.results], warnings=_warnings(session))
    is_message = args.scheduled and last["status"] != "awaiting_review"  # a job's output goes to a chat
    each_kind = report.KEPT_RECORDS if sys.stdout.isatty() else 15
    each_kind = DEMO_EXAMPLES if args.demo else each_kind
    commands = [f"{key}: {last[key]}" for key in ("diffFile", "approve", "reject", "vaultSync") if key in last]
    parts = [[summary], [] if is_message else report.phase_lines(figures)]
    parts += [list(story.questions(each_kind if args.verbose else 3)), _remarks(session), commands]
    if session.was_interrupted:
        data.update(ok=False, code="INTERRUPTED", message="Interrupted.", next="Run it again to go on.")
        parts.append(["Interrupted. What was committed stays; run it again to go on."])
    else:
        diff = story.index_excerpt(DEMO_DIFF_LINES) if args.demo else story.diff.splitlines()
        parts.append(list(story.reasons(each_kind)) if args.verbose else [])
        parts.append([report.coloured("\n".join(diff))] if diff and not is_message else [])
    return Result(data, "\n\n".join("\n".join(part) for part in parts if part), bounded=not sys.stdout.isatty())


def _lead(session: Session, status: str) -> str:
    if status != "committed":
        return "Proposed: " if status == "awaiting_review" else "Dry run, nothing written: " * session.args.dry_run
    batches = f" ({len(session.results)} batches)" if len(session.results) > 1 else ""
    return f"Dream #{session.context.state.last_dream}{batches}: " if session.story.diff else ""


def demo(args: argparse.Namespace) -> Result:
    os.environ["SIGNAL_DREAMING_NOW"] = SAMPLE_TIME
    sample = Workspace(SAMPLE)
    with tempfile.TemporaryDirectory(prefix="signal-dreaming-demo-") as folder:
        # By content, since the skill's own folder may be read-only and a plain copy would be too.
        for path in (INDEX, *sample.files_under("memory")):
            os.makedirs(os.path.dirname(f"{folder}/{path}"), exist_ok=True)
            with open(f"{folder}/{path}", "wb") as file:
                file.write(sample.read(path) or b"")
        vars(args).update(workspace=folder, force=True, verbose=True, no_host=True, scheduled=False, review=False)
        with recovery.writing(folder) as context:
            logs = words.counted(len(context.workspace.listing.logs), "daily log")
            result = consolidate(Session(context, args))
        page_file = _demo_page(folder)
    opening = f"A temporary copy of the sample: a tea shop's {logs}, and a hand-written {INDEX} that is too long."
    closing = "To see what it would do to yours: " + cli.command("autodream.py", "WORKSPACE", "--dry-run", "--force")
    return Result(
        {**result.data, "html": page_file},
        f"{opening}\n{result.text}\n\nAs a page: {page_file}\n{closing}",
        result.bounded,
    )


def _demo_page(workspace: str) -> str:
    """It outlasts the copy, so that the owner can open it. By then there is no run to undo."""
    from _health import checks, page

    descriptor, path = tempfile.mkstemp(prefix="signal-dreaming-demo-", suffix=".html")
    os.close(descriptor)
    return page.save(checks.Checkup(Context(Workspace(workspace)), {}), path, offers_undo=False)


def _warnings(session: Session) -> list[Json]:
    context = session.context
    faults = context.memory.findings()
    found = (*context.settings.warnings, *session.backlog.refused.values(), *faults, *session.story.warnings)
    return as_json(list(dict.fromkeys(found)))


def _remarks(session: Session) -> list[str]:
    remarks = [f"Warning: {each['message']} {each['next']}" for each in _warnings(session)[:10]]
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
