"""The further pages of an open run's brief, and look-ups in memory."""

from __future__ import annotations

import argparse

from _dream import cli
from _dream.errors import DreamError
from _dream.names import INDEX
from _dream.output import Result
from _dream.run import recovery
from _dream.store.runs import Run

from . import printing
from .open_run import OpenRun
from .pages import Part, page_of, paginate


def page(args: argparse.Namespace) -> Result:
    """A further page of the brief, or more of memory. A block counts as read only if its page was shown."""
    with recovery.writing(args.workspace) as context:
        work = OpenRun.resume(context, Run.load(context.workspace, args.run))
        if args.file is None and args.find is None:
            return work.show(args.number)
        pages = look_up(work, args.file, args.find)
    brief = page_of(pages, args.number)
    if args.number < len(pages):
        rest = (args.run, str(args.number + 1), f"--file={args.file}" if args.file else f"--find={args.find}")
        brief += f"\n\nMore: {cli.command('run_guard.py', 'page', context.workspace.root, *rest)}"
    return Result({"ok": True, "runId": work.run.id, "page": args.number, "pages": len(pages), "brief": brief}, brief)


def look_up(work: OpenRun, file: str | None, text: str | None) -> list[str]:
    """Return the pages of a whole file, or of the entries with all the words of `text`. The run keeps their ids."""
    context = work.context
    if file is None:
        parts = printing.search(work.ids, text or "") or [Part("No entry holds all those words.")]
    else:
        path = context.memory.target(file.removeprefix(context.workspace.root + "/").removeprefix("./"))
        if path != INDEX and (path not in context.memory.topics or context.screen.excludes(path)):
            raise DreamError("MISSING_PATH", f"There is no topic {context.screen.text(path)}.", "Search for a word.")
        parts = printing.whole_file(work.ids, path)
    work.save()
    return paginate(parts)[0]
