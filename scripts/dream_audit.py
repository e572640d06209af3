#!/usr/bin/env python3
"""Check memory as it stands (size, pointers, diary, credentials) and show its health. It changes nothing."""

from __future__ import annotations

import argparse

from _dream import cli
from _dream.cli import Parser
from _dream.host.trust import index_trust
from _dream.host.verdict import job_failures
from _dream.output import Result
from _dream.run.context import Context
from _dream.workspace import Workspace
from _health import page
from _health.checks import Checkup


def audit(args: argparse.Namespace) -> Result:
    context = Context(Workspace(args.workspace))
    asked = (index_trust(context.workspace), job_failures(context.workspace)) if args.host else ({}, [])
    checkup = Checkup(context, *asked)
    report, text = checkup.report(), checkup.in_words()
    if args.html is not None:
        report["html"] = page.save(checkup, args.html)
        text += f"\nThe page: {report['html']}"
    return Result(report, text)


def parser() -> Parser:
    root = Parser(prog="dream_audit.py", description=__doc__).add_workspace().handle(audit)
    root.add_argument(
        "--host", action="store_true", help="also ask OpenClaw whether it still loads the index, and runs the job"
    )
    root.add_argument("--html", metavar="FILE", help="also write a page to look at, which only you can read")
    return root


if __name__ == "__main__":
    cli.main(parser())
