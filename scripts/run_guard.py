#!/usr/bin/env python3
"""Run one night's dream, and give the owner control over what it did.

A night:  start, read every page, write the edits file that the brief names, finalize.
Direct:   night, which does all that with one request to the host's model.
By hand:  create-run-id, begin, verify-before-write, edit the candidates, finalize with an entry file.
"""

from __future__ import annotations

from argparse import Namespace

from _dream import cli
from _dream.cli import Handler, Parser
from _dream.output import Result

# Each command imports its own module, so that an idle night does not load them all.


def start(args: Namespace) -> Result:
    if args.look:
        from _guard import brief

        return brief.look(args)
    from _guard import start

    return start.start(args)


def night(args: Namespace) -> Result:
    from _guard import start

    started = start.start(args, start.DIRECT_BRIEF_BYTES)
    if started.data["noop"]:
        args.success_form = "text"
        is_quiet = args.scheduled and "summary" not in started.data  # which it has if the reader caught up
        return started._replace(text="NO_REPLY") if is_quiet else started
    from _guard import direct

    return direct.dream(args, started.data["runId"])


def page(args: Namespace) -> Result:
    from _guard import briefing

    return briefing.page(args)


def finalize(args: Namespace) -> Result:
    from _guard import closing

    return closing.finalize(args)


def fail(args: Namespace) -> Result:
    from _guard import closing

    return closing.fail(args)


def acknowledge(args: Namespace) -> Result:
    from _guard import closing

    return closing.acknowledge(args)


def create_run_id(args: Namespace) -> Result:
    from _guard import staged

    return staged.create_run_id(args)


def begin(args: Namespace) -> Result:
    from _guard import staged

    return staged.begin(args)


def verify(args: Namespace) -> Result:
    from _guard import staged

    return staged.verify(args)


def waiting(args: Namespace) -> Result:
    from _guard import review

    return review.waiting(args)


def approve(args: Namespace) -> Result:
    from _guard import review

    return review.approve(args)


def reject(args: Namespace) -> Result:
    from _guard import review

    return review.reject(args)


def undo(args: Namespace) -> Result:
    from _guard import undo

    return undo.undo(args)


def forget(args: Namespace) -> Result:
    from _guard import forget
    from _vault.folder import notes_holding

    return forget.forget(args, notes_holding)


def _add_night_options(sub: Parser) -> None:
    sub.add_host_options()
    sub.add_argument("--full-history", action="store_true", help="also logs from before the first run's week")
    sub.add_argument("--tidy", action="store_true", help="open a run although no block is new")
    sub.add_argument("--review", action="store_true", help="put the result to the owner instead of committing")
    sub.add_argument("--second-reader", action="store_true", help="ask the reader, even if the settings switch it off")
    sub.add_argument("--recall-file", metavar="F", help="short-term-recall.json, or saved `memory promote --json`")


def parser() -> Parser:
    root = Parser(prog="run_guard.py", description=__doc__)
    commands = root.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, about: str, handler: Handler, output: str = "json", run: bool = True) -> Parser:
        sub = commands.add_parser(name, help=about, description=about).add_workspace().handle(handler, output)
        if run:
            sub.add_argument("run", metavar="RUN", help="the run's id")
        return sub

    sub = command("start", "open a run and print page 1 of its brief", start, "text", run=False)
    _add_night_options(sub)
    sub.add_argument("--look", action="store_true", help="only show the recent days; open and change nothing")
    sub.add_argument("--days", type=cli.whole_number(1), default=7, metavar="N", help="how far --look goes back (7)")
    sub.add_argument("--page", type=int, default=1, metavar="N", help="which page of --look")

    _add_night_options(command("night", "a whole night through the host's model, with no agent", night, run=False))

    sub = command("page", "print a page of the brief, or more of memory", page, "text")
    sub.add_argument("number", metavar="N", type=int, nargs="?", default=1)
    query = sub.add_mutually_exclusive_group()
    query.add_argument("--file", metavar="F", help="a whole memory file, with ids")
    query.add_argument("--find", metavar="TEXT", help="the entries that hold all these words")

    sub = command("finalize", "audit the run's edits and commit them", finalize)
    sub.add_argument("entry", metavar="ENTRY_JSON", nargs="?", help="after `begin`: the diary entry")
    sub.add_argument("--semantic-review-confirmed", action="store_true", help="after `begin`: topics were reread")
    sub.add_argument("--review", action="store_true", help="put the result to the owner instead of committing")

    command("create-run-id", "print a new run id", create_run_id, "text", run=False)
    sub = command("begin", "stage copies of memory to edit by hand", begin)
    sub.add_argument("plan", metavar="PLAN_FILE", help="from `delta_state.py plan`")
    sub.add_argument("files", metavar="FILE", nargs="*", help="the diary, and each file to be edited")
    sub.add_argument("--no-host", action="store_true", help="the owner's word that no OpenClaw manages WS")
    command("verify-before-write", "check that nothing changed since `begin`", verify)
    command("fail", "give up an open run", fail).add_argument("reason", nargs="*")
    command("ack-incomplete", "record that a half-finished commit was reviewed", acknowledge).add_argument(
        "--confirm", metavar="RUN"
    )

    command("waiting", "list what waits for the owner, with the commands that settle it", waiting, run=False)
    sub = command("approve", "commit the changes that wait: all, or those of one run", approve, run=False)
    sub.add_argument("run", metavar="RUN", nargs="?")
    sub.add_argument("--only", nargs="+", metavar="ID", help="these of them")
    sub.add_argument("--confirm", metavar="DIFF_SHA256", help="the hash of the changes that were shown")
    sub.add_argument("--no-host", action="store_true", help="the owner's word that no OpenClaw manages WS")
    sub = command("reject", "turn down the changes that wait, or a question by its id", reject, run=False)
    sub.add_argument("run", metavar="RUN", nargs="?")
    sub.add_argument("--only", nargs="+", metavar="ID", help="these of them")
    sub = command("undo", "take back the last run, or an earlier one and leave later work", undo, run=False)
    sub.add_argument("run", metavar="RUN", nargs="?")
    sub.add_argument("--only", nargs="+", metavar="ID", help="these of its changes, as transaction_list.py names them")
    sub = command("forget", "erase a text from everything we keep; previews first", forget, run=False)
    sub.add_argument("words", metavar="TEXT", nargs="?")
    sub.add_argument("--from-file", metavar="F", help="take TEXT from this file")
    sub.add_argument("--confirm", metavar="TOKEN", help="from the preview")
    return root


if __name__ == "__main__":
    cli.main(parser())
