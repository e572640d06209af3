#!/usr/bin/env python3
"""Keep a short record of the work in progress, so that it survives a reset, a compaction or a handoff."""

from __future__ import annotations

import argparse

from _checkpoint import changes, report
from _dream import cli
from _dream.output import Result
from _dream.workspace import Workspace

FLAGS = (
    ("--objective", "objective", "what the work is for; a new one resets all but the results"),
    ("--step", "step", "the latest confirmed step"),
    ("--decision", "decisions", "add a decision or fact; 'none' withdraws the earlier ones"),
    ("--next", "next", "the next concrete action"),
    ("--blocker", "blockers", "what is in the way, in place of the earlier list; 'none' empties it"),
    ("--result", "results", "add a result that the user has not seen"),
)


def save(args: argparse.Namespace) -> Result:
    flags = {field: vars(args)[field] for _, field, _ in FLAGS if vars(args)[field]}
    return Result(changes.save(Workspace(args.workspace), changes.collect(flags, args.from_file)))


def surfaced(args: argparse.Namespace) -> Result:
    return Result(changes.mark_surfaced(Workspace(args.workspace), args.ids))


def parser() -> cli.Parser:
    root = cli.Parser(prog="checkpoint.py", description=__doc__)
    commands = root.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, handler: cli.Handler, summary: str, form: str = "json") -> cli.Parser:
        return commands.add_parser(name, help=summary, description=summary).add_workspace().handle(handler, form, form)

    saving = add("save", save, "record the fields given and keep the others")
    for flag, field, summary in FLAGS:
        saving.add_argument(flag, dest=field, action="append", metavar="T", help=summary)
    saving.add_argument("--from-file", metavar="F", help="take fields from a JSON object or checkpoint-style Markdown")
    add("show", lambda args: report.show(Workspace(args.workspace)), "print the state and its age", "text")
    marking = add("surfaced", surfaced, "remove results that the user has now been told")
    marking.add_argument("ids", nargs="+", metavar="ID", help="as `show` prints it")
    add("clear", lambda args: Result(changes.clear(Workspace(args.workspace))), "end the work; unsurfaced results stay")
    add("doctor", lambda args: Result(report.doctor(Workspace(args.workspace))), "check that it is fit for recovery")
    return root


if __name__ == "__main__":
    cli.main(parser())
