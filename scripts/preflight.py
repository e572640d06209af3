#!/usr/bin/env python3
"""Check that a dream may write this workspace: a supported OpenClaw, its own Dreaming off, one writer, safe paths.

With no evidence files, the read-only `openclaw` commands are run here. The host is never changed.
"""

from __future__ import annotations

import argparse

from _dream import cli, output
from _dream.errors import DreamError, Json, as_json
from _dream.host.evidence import MINIMUM_NODE, installed_version
from _dream.host.releases import MINIMUM, NEWEST_TESTED
from _dream.host.verdict import judge
from _dream.workspace import Workspace
from _preflight import job, setup

COMPATIBILITY = {
    "minimumOpenClaw": str(MINIMUM),
    "testedOpenClaw": str(NEWEST_TESTED),
    "minimumNode": str(MINIMUM_NODE),
    "testedNode": "24",
    "minimumPython": "3.9",
}


def preflight(args: argparse.Namespace) -> output.Result:
    options = cli.host_options(args)
    workspace = Workspace(args.workspace)
    if args.save_trigger:
        return output.Result({"ok": True, "trigger": job.save_trigger(workspace, installed_version())})
    if args.setup:
        if args.no_host:
            raise DreamError("USAGE", "--setup is for an OpenClaw host, and --no-host denies one.", "Drop --no-host.")
        return setup.report(workspace, args)
    verdict = judge(workspace, options, args.read_only)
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
            "openclawVersion": verdict.version,
            "compatibility": COMPATIBILITY,
            "writers": verdict.writers,
            "errors": as_json(verdict.errors),
            "warnings": as_json(verdict.warnings),
        }
    )


def parser() -> cli.Parser:
    top = cli.Parser(prog="preflight.py", description=__doc__).add_workspace().add_host_options()
    mode = top.add_mutually_exclusive_group()
    mode.add_argument("--read-only", action="store_true", help="diagnose only; a pass does not allow writing")
    mode.add_argument("--setup", action="store_true", help="print the set-up commands that are left; run none")
    mode.add_argument("--save-trigger", action="store_true", help="write the job's trigger script for these paths")
    top.add_argument("--allowlist", action="store_true", help="with --setup: exec may only run approved programs")
    return top.handle(preflight)


if __name__ == "__main__":
    cli.main(parser())
