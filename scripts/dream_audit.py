#!/usr/bin/env python3
"""Check memory as it stands (size, pointers, diary, credentials) and show its health. It changes nothing."""

from __future__ import annotations

import argparse

from _dream import cli
from _dream.output import Result
from _dream.run.context import Context
from _dream.workspace import Workspace
from _reports import health, page


def audit(args: argparse.Namespace) -> Result:
    checkup = health.Checkup(Context(Workspace(args.workspace)), args.host)
    report, text = checkup.report(), checkup.in_words()
    if args.html is not None:
        report["html"] = page.save(checkup, args.html)
        text += f"\nThe page: {report['html']}"
    return Result(report, text)


def parser() -> cli.Parser:
    root = cli.Parser(prog="dream_audit.py", description=__doc__).add_workspace().handle(audit)
    root.add_argument("--host", action="store_true", help="also ask whether OpenClaw loads the index and runs the job")
    root.add_argument("--html", metavar="FILE", help="also write a page to look at, which only you can read")
    return root


if __name__ == "__main__":
    cli.main(parser())
