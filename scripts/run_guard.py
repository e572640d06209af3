#!/usr/bin/env python3
"""Run one night's dream, and give the owner control over what it did.

A night:  start, read every page, write the edits file that the brief names, finalize.
Direct:   night, which does all that with one request to the host's model.
By hand:  create-run-id, begin, verify-before-write, edit the candidates, finalize with an entry file.
"""

from __future__ import annotations

from argparse import Namespace
from importlib import import_module

from _dream import cli
from _dream.cli import Handler, Parser
from _dream.output import Result
from _guard import start as starting


def _in(module: str, function: str) -> Handler:
    """Return a command of `_guard` that is loaded when it runs, so that an idle night does not load them all."""

    def run(args: Namespace) -> Result:
        handler: Handler = getattr(import_module(f"_guard.{module}"), function)
        return handler(args)

    return run


def start(args: Namespace) -> Result:
    return _in("brief", "look")(args) if args.look else starting.start(args)


def night(args: Namespace) -> Result:
    started = starting.start(args, starting.DIRECT_BRIEF_BYTES)
    if started.data["noop"]:
        args.success_form = "text"
        is_quiet = args.scheduled and "summary" not in started.data  # which it has if the reader caught up
        return started._replace(text="NO_REPLY") if is_quiet else started
    from _guard import direct

    return direct.dream(args, started.data["runId"])


def forget(args: Namespace) -> Result:
    from _guard import forget
    from _vault.folder import notes_holding

    return forget.forget(args, notes_holding)


def _add_night_options(options: Parser) -> None:
    options.add_host_options()
    options.add_argument("--full-history", action="store_true", help="also logs from before the first run's week")
    options.add_argument("--tidy", action="store_true", help="open a run although no block is new")
    options.add_argument("--review", action="store_true", help="put the result to the owner instead of committing")
    options.add_argument(
        "--second-reader", action="store_true", help="ask the reader, even if the settings switch it off"
    )
    options.add_argument("--recall-file", metavar="F", help="short-term-recall.json, or saved `memory promote --json`")


def parser() -> Parser:
    root = Parser(prog="run_guard.py", description=__doc__)
    commands = root.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, about: str, handler: Handler, output: str = "json", run: bool = True) -> Parser:
        options = commands.add_parser(name, help=about, description=about).add_workspace().handle(handler, output)
        if run:
            options.add_argument("run", metavar="RUN", help="the run's id")
        return options

    options = command("start", "open a run and print page 1 of its brief", start, "text", run=False)
    _add_night_options(options)
    options.add_argument("--look", action="store_true", help="only show the recent days; open and change nothing")
    options.add_argument(
        "--days", type=cli.whole_number(1), default=7, metavar="N", help="how far --look goes back (7)"
    )
    options.add_argument("--page", type=int, default=1, metavar="N", help="which page of --look")

    _add_night_options(command("night", "a whole night through the host's model, with no agent", night, run=False))

    options = command("page", "print a page of the brief, or more of memory", _in("night", "page"), "text")
    options.add_argument("number", metavar="N", type=int, nargs="?", default=1)
    query = options.add_mutually_exclusive_group()
    query.add_argument("--file", metavar="F", help="a whole memory file, with ids")
    query.add_argument("--find", metavar="TEXT", help="the entries that hold all these words")

    options = command("finalize", "audit the run's edits and commit them", _in("night", "finalize"))
    options.add_argument("entry", metavar="ENTRY_JSON", nargs="?", help="after `begin`: the diary entry")
    options.add_argument("--semantic-review-confirmed", action="store_true", help="after `begin`: topics were reread")
    options.add_argument("--review", action="store_true", help="put the result to the owner instead of committing")

    command("create-run-id", "print a new run id", _in("staged", "create_run_id"), "text", run=False)
    options = command("begin", "stage copies of memory to edit by hand", _in("staged", "begin"))
    options.add_argument("plan", metavar="PLAN_FILE", help="from `delta_state.py plan`")
    options.add_argument("files", metavar="FILE", nargs="*", help="the diary, and each file to be edited")
    options.add_argument("--no-host", action="store_true", help="the owner's word that no OpenClaw manages WS")
    command("verify-before-write", "check that nothing changed since `begin`", _in("staged", "verify"))
    command("fail", "give up an open run", _in("staged", "fail")).add_argument("reason", nargs="*")
    command(
        "ack-incomplete", "record that a half-finished commit was reviewed", _in("staged", "acknowledge")
    ).add_argument("--confirm", metavar="RUN")

    command(
        "waiting",
        "list what waits for the owner, with the commands that settle it",
        _in("review", "waiting"),
        run=False,
    )
    options = command(
        "approve", "commit the changes that wait: all, or those of one run", _in("review", "approve"), run=False
    )
    options.add_argument("run", metavar="RUN", nargs="?")
    options.add_argument("--only", nargs="+", metavar="ID", help="these of them")
    options.add_argument("--confirm", metavar="DIFF_SHA256", help="the hash of the changes that were shown")
    options.add_argument("--no-host", action="store_true", help="the owner's word that no OpenClaw manages WS")
    options = command(
        "reject", "turn down the changes that wait, or a question by its id", _in("review", "reject"), run=False
    )
    options.add_argument("run", metavar="RUN", nargs="?")
    options.add_argument("--only", nargs="+", metavar="ID", help="these of them")
    options = command(
        "undo", "take back the last run, or an earlier one and leave later work", _in("undo", "undo"), run=False
    )
    options.add_argument("run", metavar="RUN", nargs="?")
    options.add_argument(
        "--only", nargs="+", metavar="ID", help="these of its changes, as transaction_list.py names them"
    )
    options = command("forget", "erase a text from everything we keep; previews first", forget, run=False)
    options.add_argument("words", metavar="TEXT", nargs="?")
    options.add_argument("--from-file", metavar="F", help="take TEXT from this file")
    options.add_argument("--confirm", metavar="TOKEN", help="from the preview")
    return root


if __name__ == "__main__":
    cli.main(parser())
