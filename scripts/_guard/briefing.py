"""A working night's first half: open a run, and show its brief page by page."""

from __future__ import annotations

import argparse
from collections import Counter

from _dream import cli
from _dream.cli import HostOptions
from _dream.errors import DreamError
from _dream.host.verdict import require_write
from _dream.names import INDEX
from _dream.output import Result
from _dream.run import recovery
from _dream.run.plan import Plan
from _dream.store import runs
from _dream.store.manifest import Manifest
from _dream.store.runs import Run

from .brief import for_night
from .entry_ids import EntryIds
from .open_run import OpenRun
from .pages import Part, page_of, paginate
from .printing import MemoryPrinter


def begin(plan: Plan, options: HostOptions, tidy: bool, review: bool, second_reader: bool) -> Result:
    """Ask the host whether we may write, open a run, and show page 1 of its brief."""
    context = plan.context
    warnings = require_write(context.workspace, options, context.keep_host_zone)
    asked: Manifest = {"scheduled": options.scheduled, "noHost": options.no_host, "secondReader": second_reader}
    run = Run.new(context.workspace, runs.next_id(context.workspace), "short", asked)
    ids = EntryIds(context.memory, context.screen)
    brief = for_night(plan, ids, warnings, f"{context.workspace.root}/{run.folder}/edits.txt", tidy)
    work = OpenRun.begin(plan, run, ids, brief, tidy=tidy, review=review)
    # The lease goes first. A lease without a manifest is known to be a dead start; the reverse would linger unseen.
    run.renew_lease()
    first_page = work.show(1)
    run.save()
    return first_page


def page(args: argparse.Namespace) -> Result:
    """A further page of the brief, or more of memory. A block counts as read only if its page was shown."""
    with recovery.writing(args.workspace) as context:
        work = OpenRun.resume(context, Run.load(context.workspace, args.run))
        if args.file is None and args.find is None:
            return work.show(args.number)
        return _look_up(work, args.file, args.find, args.number)


def _look_up(work: OpenRun, file: str | None, text: str | None, number: int) -> Result:
    memory = work.context.memory
    printer = MemoryPrinter(work.ids, Counter())
    if file is None:
        parts = printer.search(text or "") or [Part("No entry holds all those words.")]
    else:
        path = memory.target(file.removeprefix(work.context.workspace.root + "/").removeprefix("./"))
        if path != INDEX and (path not in memory.topics or work.context.screen.excludes(path)):
            raise DreamError(
                "MISSING_PATH",
                f"There is no topic {work.context.screen.text(path)}.",
                "Try `page --find` with a word.",
            )
        parts = printer.file(path)
    pages, _ = paginate(parts)
    brief = page_of(pages, number)
    work.note_looked_up(brief)
    if number < len(pages):
        rest = (work.run.id, str(number + 1), f"--file={file}" if file else f"--find={text}")
        brief += f"\n\nMore: {cli.command('run_guard.py', 'page', work.context.workspace.root, *rest)}"
    return Result({"ok": True, "runId": work.run.id, "page": number, "pages": len(pages), "brief": brief}, brief)
