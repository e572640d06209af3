#!/usr/bin/env python3
"""List the runs, show one run's diff, or tell what changed and why. It changes nothing."""

from __future__ import annotations

import argparse

from _dream import cli
from _dream.cli import Parser
from _dream.output import Result
from _dream.run.context import Context
from _dream.workspace import Workspace, is_date
from _history import inventory, story


def answer(args: argparse.Namespace) -> Result:
    context = Context(Workspace(args.workspace))
    workspace, screen = context.workspace, context.screen
    if args.show is not None:
        return inventory.show(workspace, args.show, screen, args.page)
    if args.since is not None:
        return story.since(workspace, screen, args.since, args.page)
    if args.why is not None:
        return story.why(context, args.why)
    return inventory.inventory(workspace, screen, args.page)


def day(text: str) -> str:
    if not is_date(text):
        raise argparse.ArgumentTypeError("must be a day, written like 2026-03-04")
    return text


def parser() -> Parser:
    root = Parser(prog="transaction_list.py", description=__doc__).add_workspace().handle(answer)
    question = root.add_mutually_exclusive_group()
    question.add_argument("--show", metavar="RUN", help="print that run's diff")
    question.add_argument("--why", metavar="TEXT", help="the story of the entry with these words")
    question.add_argument("--since", type=day, metavar="DATE", help="what changed on that day and after it")
    root.add_argument("--page", type=cli.whole_number(1), default=1, metavar="N", help="of a long list or diff")
    return root


if __name__ == "__main__":
    cli.main(parser())
