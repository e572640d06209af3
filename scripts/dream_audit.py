#!/usr/bin/env python3
"""Check memory as it stands (size, pointers, diary, credentials) and show its health. It changes nothing."""

from __future__ import annotations

import argparse

from _dream import cli
from _dream.cli import Parser
from _dream.host.trust import index_trust
from _dream.output import Result
from _dream.run.context import Context
from _dream.workspace import Workspace
from _health import page
from _health.checks import Checkup


def audit(args: argparse.Namespace) -> Result:
    context = Context(Workspace(args.workspace))
    checkup = Checkup(context, index_trust(context.workspace) if args.host else {})
    report = checkup.report()
    return Result(report if args.html is None else {**report, "html": page.save(checkup, args.html)})


def parser() -> Parser:
    root = Parser(prog="dream_audit.py", description=__doc__).add_workspace().handle(audit)
    root.add_argument("--host", action="store_true", help="also ask OpenClaw whether it still loads the index")
    root.add_argument("--html", metavar="FILE", help="also write a page to look at, which only you can read")
    return root


if __name__ == "__main__":
    cli.main(parser())
