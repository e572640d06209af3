"""What an open run keeps between its commands: the brief's pages, its blocks and ids, and what has been shown."""

from __future__ import annotations

import argparse
import os
import time
from contextlib import suppress

from _dream import cli, files
from _dream.edits import syntax
from _dream.errors import BadFileError, DreamError, Finding, Json
from _dream.markdown.source_block import SourceBlock
from _dream.names import INDEX
from _dream.output import Result
from _dream.run import recovery
from _dream.run.backlog import offered
from _dream.run.context import Context
from _dream.run.plan import Plan
from _dream.sources.recalls import Recalls
from _dream.store import runs
from _dream.store.runs import Run

from . import printing
from .entry_ids import EntryIds

SCHEMA = "signal-dreaming.work.v1"
WAIT_SECONDS = 1


class OpenRun:
    def __init__(self, context: Context, run: Run, kept: Json) -> None:
        """`kept` is the run's work.json, which `begin` describes."""
        self.context, self.run, self.kept = context, run, kept
        self.ids = EntryIds(context.memory, context.screen, kept["entries"])
        self.edits_file = f"{run.folder}/edits.txt"

    @classmethod
    def begin(cls, plan: Plan, run: Run, ids: EntryIds, made: printing.Brief, tidy: bool, review: bool) -> OpenRun:
        """Return a new run with its brief. Nothing is written yet."""
        context, news = plan.context, plan.batch.source_blocks
        placed = printing.pages_by_id(made.pages)
        run.manifest["offered"] = offered(news)
        kept = {
            "schema": SCHEMA,
            "pages": made.pages,
            "shown": [],  # the numbers of pages
            # A block, and an entry whose date has passed, each have the pages on which they stand.
            "blocks": {f"L{at}": [placed[f"L{at}"], *block.stored()] for at, block in enumerate(news, 1)},
            "lapsed": {key: placed[name] for name, key in made.lapsed.items() if name in placed},
            "entries": ids.stored,
            "review": review,
            "isMaintenance": plan.index.needs_work and not (news or tidy),
            "fullHistory": plan.full_history,
            "recallFile": plan.recall_file and os.path.abspath(plan.recall_file),
            "leftOut": made.left_out,
            "editsRead": 0,  # when the edits file that was last read had been written
        }
        return cls(context, run, kept)

    @classmethod
    def resume(cls, context: Context, run_id: str) -> OpenRun:
        """Load a run and renew its lease. A late agent may go on, as long as no other run has closed this one."""
        run = Run.load(context.workspace, run_id)
        run.require(runs.OPEN, "short")
        kept: Json = {}
        with suppress(BadFileError):
            kept = context.workspace.json(f"{run.folder}/work.json") or {}
        if kept.get("schema") != SCHEMA or not run.holds_lease:
            recovery.close(context, run, "Its work file or its lease was lost.", failed=False)
            run.require(runs.OPEN)
        run.renew_lease()
        return cls(context, run, kept)

    def show(self, number: int) -> Result:
        """Return a page of the brief with the next command, and note that it was shown."""
        root, count = self.context.workspace.root, len(self.kept["pages"])
        text = f"Run {self.run.id}, page {number} of {count}\n{printing.page_of(self.kept['pages'], number)}\n\n"
        if number == 1 and count > 2:
            text += f"Ask for pages 2 to {count} together, in one turn: this command with each number.\n"
        if number < count:
            text += f"Next: {cli.command('run_guard.py', 'page', root, self.run.id, str(number + 1))}"
        else:
            finalize = cli.command("run_guard.py", "finalize", root, self.run.id)
            text += f"In one turn, write the edits file and then run: {finalize}"
        self.kept["shown"].append(number)
        self.save()
        about = {"ok": True, "noop": False, "runId": self.run.id, "editsFile": f"{root}/{self.edits_file}"}
        return Result({**about, "page": number, "pages": count, "brief": text}, text)

    def look_up(self, file: str | None, text: str) -> list[str]:
        """Return the pages of a whole file, or else of the entries with all the words of `text`. Their ids are kept."""
        memory, screen = self.context.memory, self.context.screen
        if file is None:
            parts = printing.search(self.ids, text) or ["No entry holds all those words."]
        else:
            path = memory.target(file.removeprefix(self.context.workspace.root + "/").removeprefix("./"))
            if path != INDEX and (path not in memory.topics or screen.excludes(path)):
                raise DreamError("MISSING_PATH", f"There is no topic {screen.text(path)}.", "Search for a word.")
            parts = printing.file_parts(self.ids, path)
        self.save()
        return printing.paginate(parts)

    def shown_blocks(self) -> dict[str, SourceBlock]:
        shown, stored = set(self.kept["shown"]), self.kept["blocks"].items()
        return {name: SourceBlock.from_stored(block) for name, (pages, *block) in stored if shown.issuperset(pages)}

    def shown_lapsed(self) -> list[str]:
        return [key for key, pages in self.kept.get("lapsed", {}).items() if set(pages) <= set(self.kept["shown"])]

    def commands(self) -> tuple[list[syntax.Command], list[Finding]]:
        """Return the edits file's commands, and what is wrong with its syntax."""
        workspace, file = self.context.workspace, self.edits_file
        self._await_edits()
        try:
            if not workspace.exists(file):
                raise BadFileError("EDITS_MISSING", f"{file} is not there.", "Write your edits to that file.")
            return syntax.parse(workspace.text(file), file)
        except BadFileError as error:
            return [], [error.finding(file)]

    def _await_edits(self) -> None:
        """Wait a moment for edits that we have not read yet: the host runs a turn's calls at once."""
        deadline = time.monotonic() + WAIT_SECONDS
        while time.monotonic() < deadline:
            with suppress(OSError):
                edits = os.stat(os.path.join(self.context.workspace.root, self.edits_file))
                if edits.st_size and edits.st_mtime_ns != self.kept.get("editsRead"):
                    self.kept["editsRead"] = edits.st_mtime_ns
                    self.save()
                    return
            time.sleep(0.02)

    def recalls(self) -> Recalls:
        with suppress(BadFileError):  # an export that has gone since `start` is not worth the night
            return Recalls(self.context.workspace, self.kept.get("recallFile"))
        return Recalls(self.context.workspace)

    def save(self) -> None:
        # Not durable: if a power cut takes it, the run is closed and its blocks are offered again.
        self.run.write("work.json", files.json_bytes(self.kept, indent=None), durable=False)


def page(args: argparse.Namespace) -> Result:
    """Show a further page of the brief, or more of memory. A block counts as read only if its page was shown."""
    with recovery.writing(args.workspace) as context:
        work = OpenRun.resume(context, args.run)
        if args.file is None and args.find is None:
            return work.show(args.number)
        pages = work.look_up(args.file, args.find or "")
    text = printing.page_of(pages, args.number)
    if args.number < len(pages):
        query = f"--file={args.file}" if args.file else f"--find={args.find}"
        more = cli.command("run_guard.py", "page", context.workspace.root, args.run, str(args.number + 1), query)
        text += f"\n\nMore: {more}"
    return Result({"ok": True, "runId": args.run, "page": args.number, "pages": len(pages), "brief": text}, text)
