"""The commands that end a run of either route."""

from __future__ import annotations

import argparse

from _dream import files
from _dream.errors import DreamError
from _dream.output import Result
from _dream.run import recovery
from _dream.store import runs
from _dream.store.runs import Run
from _dream.workspace import Workspace

from . import staged
from .finalize import finalize as finalize_edits


def finalize(args: argparse.Namespace) -> Result:
    with recovery.writing(args.workspace) as context:
        if answer := recovery.answer_to_retry(context, args.run):
            return Result(answer)
        run = Run.load(context.workspace, args.run)
        if run.manifest.get("route") != "staged":
            return Result(finalize_edits(context, run, args.review))
        if args.entry is None:
            raise DreamError("USAGE", "A run opened by `begin` needs ENTRY_JSON.", "Name the diary entry's file.")
        return Result(staged.finalize(context, run, args.entry, args.semantic_review_confirmed, args.review))


def fail(args: argparse.Namespace) -> Result:
    """Give up an open run of either route. Live memory was not touched, so nothing needs acknowledging."""
    with recovery.writing(args.workspace) as context:
        run = Run.load(context.workspace, args.run)
        run.require(runs.OPEN)
        recovery.close(context, run, context.screen.text(" ".join(args.reason))[:500] or "Given up.", failed=True)
        return Result({"ok": True, "runId": run.id, "status": run.status})


def acknowledge(args: argparse.Namespace) -> Result:
    if args.confirm != args.run:
        raise DreamError("CONFIRMATION", "--confirm does not repeat the run's id.", f"Add --confirm {args.run}")
    workspace = Workspace(args.workspace)
    with files.exclusive(workspace.root):
        return Result({"ok": True, **recovery.acknowledge(workspace, args.run)})
