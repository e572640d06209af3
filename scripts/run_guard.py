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


def _later(name: str) -> Handler:
    """Return the command "module.function" of `_guard`. It is loaded when it runs, so that an idle night is quick."""
    module, function = name.split(".")
    return lambda args: getattr(import_module(f"_guard.{module}"), function)(args)


def start(args: Namespace) -> Result:
    return _later("brief.look")(args) if args.look else starting.start(args)


def night(args: Namespace) -> Result:
    started = starting.start(args, starting.DIRECT_BRIEF_BYTES)
    if not started.data["noop"]:
        args.run = started.data["runId"]
        return _later("direct.dream")(args)
    args.success_form = "text"
    is_quiet = args.scheduled and "summary" not in started.data  # which it has if the reader caught up
    return started._replace(text="NO_REPLY") if is_quiet else started


def forget(args: Namespace) -> Result:
    from _guard import forget
    from _vault.folder import notes_holding

    return forget.forget(args, notes_holding)


def _add_night_options(options: Parser) -> None:
    options.add_host_options()
    options.add_argument("--full-history", action="store_true", help="also logs from before the first run's week")
    options.add_argument("--tidy", action="store_true", help="open a run although no block is new")
    options.add_argument("--review", action="store_true", help="put the result to the owner instead of committing")
    options.add_argument("--second-reader", action="store_true", help="ask the reader, even if it is switched off")
    options.add_argument("--recall-file", metavar="F", help="short-term-recall.json, or saved `memory promote --json`")


def parser() -> Parser:
    root = Parser(prog="run_guard.py", description=__doc__)
    commands = root.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, handler: Handler | str, about: str, output: str = "json") -> Parser:
        options = commands.add_parser(name, help=about, description=about).add_workspace()
        return options.handle(_later(handler) if isinstance(handler, str) else handler, output)

    def on_run(name: str, handler: str, about: str, output: str = "json") -> Parser:
        options = command(name, handler, about, output)
        options.add_argument("run", metavar="RUN", help="the run's id")
        return options

    def on_changes(name: str, handler: str, about: str) -> Parser:
        options = command(name, handler, about)
        options.add_argument("run", metavar="RUN", nargs="?")
        options.add_argument("--only", nargs="+", metavar="ID", help="only the changes with these ids")
        return options

    options = command("start", start, "open a run and print page 1 of its brief", "text")
    _add_night_options(options)
    options.add_argument("--look", action="store_true", help="only show the recent days; open and change nothing")
    options.add_argument("--days", type=cli.whole_number(1), default=7, metavar="N", help="the days of --look (7)")
    options.add_argument("--page", type=int, default=1, metavar="N", help="which page of --look")

    _add_night_options(command("night", night, "a whole night through the host's model, with no agent"))

    options = on_run("page", "open_run.page", "print a page of the brief, or more of memory", "text")
    options.add_argument("number", metavar="N", type=int, nargs="?", default=1)
    query = options.add_mutually_exclusive_group()
    query.add_argument("--file", metavar="F", help="a whole memory file, with ids")
    query.add_argument("--find", metavar="TEXT", help="the entries that hold all these words")

    options = on_run("finalize", "night.finalize", "audit the run's edits and commit them")
    options.add_argument("entry", metavar="ENTRY_JSON", nargs="?", help="after `begin`: the diary entry")
    options.add_argument("--semantic-review-confirmed", action="store_true", help="after `begin`: topics were reread")
    options.add_argument("--review", action="store_true", help="put the result to the owner instead of committing")

    command("create-run-id", "staged.create_run_id", "print a new run id", "text")
    options = on_run("begin", "staged.begin", "stage copies of memory to edit by hand")
    options.add_argument("plan", metavar="PLAN_FILE", help="from `delta_state.py plan`")
    options.add_argument("files", metavar="FILE", nargs="*", help="the diary, and each file to be edited")
    options.add_argument("--no-host", action="store_true", help="the owner's word that no OpenClaw manages WS")
    on_run("verify-before-write", "staged.verify", "check that nothing changed since `begin`")
    on_run("fail", "staged.fail", "give up an open run").add_argument("reason", nargs="*")
    options = on_run("ack-incomplete", "staged.acknowledge", "record that a half-finished commit was reviewed")
    options.add_argument("--confirm", metavar="RUN")

    command("waiting", "review.waiting", "list what waits for the owner, with the commands that settle it")
    options = on_changes("approve", "review.approve", "commit the changes that wait: all, or those of one run")
    options.add_argument("--confirm", metavar="DIFF_SHA256", help="the hash of the changes that were shown")
    options.add_argument("--no-host", action="store_true", help="the owner's word that no OpenClaw manages WS")
    on_changes("reject", "review.reject", "turn down the changes that wait, or a question by its id")
    on_changes("undo", "undo.undo", "take back the last run, or an earlier one; transaction_list.py gives the ids")
    options = command("forget", forget, "erase a text from everything we keep; previews first")
    options.add_argument("words", metavar="TEXT", nargs="?")
    options.add_argument("--from-file", metavar="F", help="take TEXT from this file")
    options.add_argument("--confirm", metavar="TOKEN", help="from the preview")
    return root


if __name__ == "__main__":
    cli.main(parser())
