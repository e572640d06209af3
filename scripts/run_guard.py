#!/usr/bin/env python3
"""Run one night's dream, and give the owner control over what it did.

A night:  start, read every page, write the edits file that the brief names, finalize.
By hand:  create-run-id, begin, verify-before-write, edit the candidates, finalize with an entry file.
"""

from __future__ import annotations

import argparse
import sys
from importlib import import_module

from _dream import cli, files
from _dream.cli import Handler, Parser, Result
from _dream.errors import DreamError
from _dream.run import recovery
from _dream.store.runs import Run
from _dream.workspace import Workspace
from _guard import night


def start(args: argparse.Namespace) -> Result:
    return _late("brief", "look")(args) if args.look else night.start(args)


def finalize(args: argparse.Namespace) -> Result:
    with recovery.writing(args.workspace) as context:
        if answer := recovery.answer_to_retry(context, args.run):
            return Result(answer)
        run = Run.load(context.workspace, args.run)
        if run.manifest.get("route") != "staged":
            return Result(night.finalize(context, run, args.review))
        if args.entry is None:
            raise DreamError("USAGE", "A run opened by `begin` needs ENTRY_JSON.", "Name the diary entry's file.")
        from _guard import staged

        return Result(staged.finalize(context, run, args.entry, args.semantic_review_confirmed, args.review))


def acknowledge(args: argparse.Namespace) -> Result:
    if args.confirm != args.run:
        raise DreamError("CONFIRMATION", "--confirm does not repeat the run's id.", f"Add --confirm {args.run}")
    workspace = Workspace(args.workspace)
    with files.exclusive(workspace.root):
        return Result({"ok": True, **recovery.acknowledge(workspace, args.run)})


def _late(module: str, function: str) -> Handler:
    """Imported when it is called, so that an idle night does not load every command."""

    def handler(args: argparse.Namespace) -> Result:
        result: Result = getattr(import_module(f"_guard.{module}"), function)(args)
        return result

    return handler


def parser(wanted: str = "") -> Parser:
    """If the `wanted` command is one of a night's three, the others are left out: each takes time to build."""
    root = Parser(prog="run_guard.py", description=__doc__)
    commands = root.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, about: str, handler: Handler, output: str = "json", run: bool = True) -> Parser:
        each = commands.add_parser(name, help=about, description=about).add_workspace().handle(handler, output)
        if run:
            each.add_argument("run", metavar="RUN", help="the run's id")
        return each

    each = command("start", "open a run and print page 1 of its brief", start, "text", run=False).add_host_options()
    each.add_argument("--full-history", action="store_true", help="also logs from before the first run's week")
    each.add_argument("--tidy", action="store_true", help="open a run although no block is new")
    each.add_argument("--review", action="store_true", help="put the result to the owner instead of committing")
    each.add_argument("--recall-file", metavar="F", help="short-term-recall.json, or saved `memory promote --json`")
    each.add_argument("--look", action="store_true", help="only show the recent days; open and change nothing")
    each.add_argument("--days", type=cli.whole_number(1), default=7, metavar="N", help="how far --look goes back (7)")
    each.add_argument("--page", type=int, default=1, metavar="N", help="which page of --look")

    each = command("page", "print a page of the brief, or more of memory", night.page, "text")
    each.add_argument("number", metavar="N", type=int, nargs="?", default=1)
    query = each.add_mutually_exclusive_group()
    query.add_argument("--file", metavar="F", help="a whole memory file, with ids")
    query.add_argument("--find", metavar="TEXT", help="the entries that hold all these words")

    each = command("finalize", "audit the run's edits and commit them", finalize)
    each.add_argument("entry", metavar="ENTRY_JSON", nargs="?", help="after `begin`: the diary entry")
    each.add_argument("--semantic-review-confirmed", action="store_true", help="after `begin`: topics were reread")
    each.add_argument("--review", action="store_true", help="put the result to the owner instead of committing")
    if wanted in commands.choices:
        return root

    command("create-run-id", "print a new run id", _late("staged", "create_run_id"), "text", run=False)
    each = command("begin", "stage copies of memory to edit by hand", _late("staged", "begin"))
    each.add_argument("plan", metavar="PLAN_FILE", help="from `delta_state.py plan`")
    each.add_argument("files", metavar="FILE", nargs="*", help="the diary, and each file to be edited")
    command("verify-before-write", "check that nothing changed since `begin`", _late("staged", "verify"))
    command("fail", "give up an open run", _late("staged", "fail")).add_argument("reason", nargs="*")
    command("ack-incomplete", "record that a half-finished commit was reviewed", acknowledge).add_argument(
        "--confirm", metavar="RUN"
    )

    each = command("approve", "commit the proposal that is waiting", _late("review", "approve"))
    each.add_argument("--confirm", metavar="DIFF_SHA256", help="the hash of the diff that was shown")
    each.add_argument("--no-host", action="store_true", help="the owner's word that no OpenClaw manages WS")
    command("reject", "refuse the proposal that is waiting", _late("review", "reject"))
    command("undo", "take back the last run", _late("undo", "undo"), run=False).add_argument(
        "run", metavar="RUN", nargs="?"
    )
    each = command(
        "forget", "erase a text from everything we keep; previews first", _late("forget", "forget"), run=False
    )
    each.add_argument("words", metavar="TEXT", nargs="?")
    each.add_argument("--from-file", metavar="F", help="take TEXT from this file")
    each.add_argument("--confirm", metavar="TOKEN", help="from the preview")
    return root


if __name__ == "__main__":
    cli.main(parser(*sys.argv[1:2]))
