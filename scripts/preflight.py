#!/usr/bin/env python3
"""Check that a dream may write this workspace: a supported OpenClaw, its own Dreaming off, one writer, safe paths.

Only `--setup --apply` changes the host, and only once the owner has confirmed it on a terminal.
"""

from __future__ import annotations

import argparse

from _dream import cli, clock, output
from _dream.errors import DreamError, Json, as_json
from _dream.host.questions import Questions
from _dream.host.releases import MINIMUM, NEWEST_TESTED
from _dream.host.verdict import HostVerdict
from _dream.markdown.source_block import SourceBlock
from _dream.workspace import Workspace
from _guard.reader import ModelReader
from _preflight import job, setup, steps

COMPATIBILITY = {
    "minimumOpenClaw": str(MINIMUM),
    "testedOpenClaw": str(NEWEST_TESTED),
    "minimumNode": "22.23.1",
    "testedNode": "24",
    "minimumPython": "3.9",
}


def preflight(args: argparse.Namespace) -> output.Result:
    options = cli.host_options(args)
    if args.apply:
        args.form = args.form or "text"
    if (args.no_host and args.setup) or (not args.setup and (args.apply or args.workspace is None)):
        raise DreamError("USAGE", "Only --setup takes --apply or goes without WS, and it needs a host.", "See --help.")
    workspace = Workspace(setup.find_workspace() if args.workspace is None else args.workspace)
    if args.save_trigger:
        return output.Result({"ok": True, "trigger": job.save_trigger(workspace)})
    if args.apply:
        return setup.apply(workspace, options, args.allowlist, trial)
    if args.setup:
        return setup.report(steps.Survey(workspace, options, args.allowlist), trial)
    verdict = HostVerdict(workspace, options, args.read_only)
    failure: Json = verdict.errors[0].json() if verdict.errors else {}
    return output.Result(
        {
            "schema": "signal-dreaming.preflight.v3",
            "ok": not failure,
            **failure,
            "readOnly": args.read_only,
            "scheduled": args.scheduled,
            "writeAllowed": not failure and not args.read_only,
            "root": workspace.root,
            "openclawVersion": str(verdict.facts.version) if verdict.facts and verdict.facts.version else None,
            "compatibility": COMPATIBILITY,
            "writers": verdict.writers,
            "errors": as_json(verdict.errors),
            "warnings": as_json(verdict.warnings),
        }
    )


def trial(host: Questions, model: str | None) -> None:
    """Put one harmless block and the controls to the reader. Raises if it gives no verdict that counts."""
    blocks = [SourceBlock("", clock.today(), "", "- It rained at noon.", ("Notes",))]
    ModelReader(host, model, {}).read(blocks, [], blocks)


def parser() -> cli.Parser:
    top = cli.Parser(prog="preflight.py", description=__doc__).add_host_options()
    top.add_argument("workspace", metavar="WS", nargs="?", help="the workspace root; --setup can find it")
    mode = top.add_mutually_exclusive_group()
    mode.add_argument("--read-only", action="store_true", help="diagnose only; a pass does not allow writing")
    mode.add_argument("--setup", action="store_true", help="show the set-up that is left, and try the model")
    mode.add_argument("--save-trigger", action="store_true", help="write the job's trigger script for these paths")
    top.add_argument("--apply", action="store_true", help="with --setup, on a terminal: ask once, and run the steps")
    top.add_argument("--allowlist", action="store_true", help="with --setup: exec may only run approved programs")
    return top.handle(preflight)


if __name__ == "__main__":
    cli.main(parser())
