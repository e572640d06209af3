"""What an open run keeps between its commands: the brief's pages, its blocks and ids, and what has been shown."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from typing import Any, TypedDict, cast

from _dream import cli, files
from _dream.edits import syntax
from _dream.errors import BadFileError, Finding
from _dream.markdown import words
from _dream.markdown.source_block import SourceBlock
from _dream.output import Result
from _dream.run import recovery
from _dream.run.backlog import offered
from _dream.run.context import Context
from _dream.run.plan import Plan
from _dream.sources.recalls import Recalls
from _dream.store import runs
from _dream.store.runs import Run

from .entry_ids import EntryIds, Numbering
from .pages import LAPSED, Brief, page_of

SCHEMA = "signal-dreaming.work.v1"
WAIT_SECONDS = 1


class _Work(TypedDict):
    """The run's work.json."""

    schema: str
    pages: list[str]
    shown: list[int]
    blocks: dict[str, list[Any]]  # by id: the pages that it stands on, then the stored block
    entries: list[Numbering]
    review: bool
    isMaintenance: bool
    fullHistory: bool
    recallFile: str | None
    leftOut: str
    lapsed: dict[str, list[int]]  # by an entry's key: the pages on which it is marked
    editsRead: int  # when the edits file that was last read had been written


class OpenRun:
    def __init__(self, context: Context, run: Run, kept: _Work) -> None:
        self.context, self.run, self._kept = context, run, kept
        self.ids = EntryIds(context.memory, context.screen, kept["entries"])
        self.pages: list[str] = kept["pages"]
        self.shown: list[int] = kept["shown"]
        self.review: bool = kept["review"]
        self.is_maintenance: bool = kept["isMaintenance"]
        self.full_history: bool = kept["fullHistory"]
        self.left_out: str = kept["leftOut"]
        self.edits_file = f"{run.folder}/edits.txt"

    @classmethod
    def begin(cls, plan: Plan, run: Run, ids: EntryIds, brief: Brief, tidy: bool, review: bool) -> OpenRun:
        run.manifest["offered"] = offered(plan.batch.source_blocks)
        kept: _Work = {
            "schema": SCHEMA,
            "pages": brief.pages,
            "shown": [],
            "blocks": {
                block_id: [brief.placed[block_id], *source_block.stored()]
                for block_id, source_block in brief.source_blocks.items()
            },
            "entries": ids.stored,
            "review": review,
            "isMaintenance": plan.index.needs_work and not (brief.source_blocks or tidy),
            "fullHistory": plan.full_history,
            "recallFile": plan.recall_file and os.path.abspath(plan.recall_file),
            "leftOut": brief.left_out,
            "lapsed": {
                key.removeprefix(LAPSED): pages for key, pages in brief.placed.items() if key.startswith(LAPSED)
            },
            "editsRead": 0,
        }
        return cls(plan.context, run, kept)

    @classmethod
    def resume(cls, context: Context, run: Run) -> OpenRun:
        """Renew the lease. A late agent may go on, as long as no other run has closed this one."""
        run.require(runs.OPEN, "short")
        try:
            kept = context.workspace.json(f"{run.folder}/work.json") or {}
        except BadFileError:
            kept = {}
        if kept.get("schema") != SCHEMA or not run.holds_lease:
            recovery.close(context, run, "Its work file or its lease was lost.", failed=False)
            run.require(runs.OPEN)
        run.renew_lease()
        return cls(context, run, cast(_Work, kept))

    def show(self, number: int) -> Result:
        text = page_of(self.pages, number)
        if number not in self.shown:
            self.shown.append(number)
        root, count = self.context.workspace.root, len(self.pages)
        if number < count:
            advice = f"Next: {cli.command('run_guard.py', 'page', root, self.run.id, str(number + 1))}"
            if number == 1 and count > 2:
                advice = f"Ask for pages 2 to {count} together, in one turn: this command with each number.\n{advice}"
        else:
            finalize = cli.command("run_guard.py", "finalize", root, self.run.id)
            advice = f"In one turn, write the edits file and then run: {finalize}"
        brief = f"Run {self.run.id}, page {number} of {count}\n{text}\n\n{advice}"
        about = {"ok": True, "noop": False, "runId": self.run.id, "editsFile": f"{root}/{self.edits_file}"}
        self.save()
        return Result({**about, "page": number, "pages": count, "brief": brief}, brief)

    def shown_blocks(self) -> dict[str, SourceBlock]:
        stored = self._kept["blocks"].items()
        return {key: SourceBlock.from_stored(block) for key, (pages, *block) in stored if set(pages) <= set(self.shown)}

    def shown_lapsed(self) -> list[str]:
        return [key for key, pages in self._kept.get("lapsed", {}).items() if set(pages) <= set(self.shown)]

    def unread_pages(self) -> list[Finding]:
        if unread := len(self._kept["blocks"]) - len(self.shown_blocks()):
            message = f"{words.counted(unread, 'block')} on pages that were not shown stay pending."
            return [Finding("PAGES_UNREAD", message)]
        return []

    def commands(self) -> tuple[list[syntax.Command], list[Finding]]:
        """Return the edits file's commands, and what is wrong with its syntax."""
        workspace = self.context.workspace
        self._await_edits()
        try:
            if not workspace.exists(self.edits_file):
                fix = "Write your edits to that file."
                raise BadFileError("EDITS_MISSING", f"{self.edits_file} is not there.", fix)
            commands, errors = syntax.parse(workspace.text(self.edits_file), self.edits_file)
            return list(map(self.ids.skipping_private, commands)), errors
        except BadFileError as error:
            return [], [error.finding(self.edits_file)]

    def _await_edits(self) -> None:
        """Wait a moment for edits that we have not read yet: the host runs a turn's calls at once."""
        deadline = time.monotonic() + WAIT_SECONDS
        while time.monotonic() < deadline:
            with suppress(OSError):
                edits = os.stat(os.path.join(self.context.workspace.root, self.edits_file))
                if edits.st_size and edits.st_mtime_ns != self._kept.get("editsRead"):
                    self._kept["editsRead"] = edits.st_mtime_ns
                    self.save()
                    return
            time.sleep(0.02)

    def recalls(self) -> Recalls:
        with suppress(BadFileError):  # an export that has gone since `start` is not worth the night
            return Recalls(self.context.workspace, self._kept.get("recallFile"))
        return Recalls(self.context.workspace)

    def save(self) -> None:
        # Not durable: if a power cut takes it, the run is closed and its blocks are offered again.
        self.run.write("work.json", files.json_bytes(dict(self._kept), indent=None), durable=False)
