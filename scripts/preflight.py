#!/usr/bin/env python3
"""Check that a dream may write this workspace: a supported OpenClaw, its own Dreaming off, one writer, safe paths.

Only `--setup --apply` changes the host, and only once the owner has confirmed it on a terminal.
"""

from __future__ import annotations

import argparse
import os
import shlex
import subprocess
import sys
import textwrap

from _dream import cli, clock, config, files
from _dream.errors import DreamError, Finding, Json, as_json
from _dream.host import jobs, releases
from _dream.host.questions import Questions
from _dream.host.replies import ask
from _dream.host.verdict import HostVerdict
from _dream.markdown.source_block import SourceBlock
from _dream.names import CONFIG
from _dream.output import Result
from _dream.workspace import Workspace, parse_json
from _guard.reader import ModelReader
from _preflight.job import DIRECT, GATED, KINDS, SKILL, save_trigger
from _preflight.steps import SetupStep, Survey

COMPATIBILITY = {
    "minimumOpenClaw": str(releases.MINIMUM),
    "testedOpenClaw": str(releases.NEWEST_TESTED),
    "minimumNode": "22.23.1",
    "testedNode": "24",
    "minimumPython": "3.9",
}


def preflight(args: argparse.Namespace) -> Result:
    options = cli.host_options(args)
    if args.apply:
        args.form = args.form or "text"
    if (args.no_host and args.setup) or (not args.setup and (args.apply or args.workspace is None)):
        raise DreamError("USAGE", "Only --setup takes --apply or goes without WS, and it needs a host.", "See --help.")
    workspace = Workspace(_find_workspace() if args.workspace is None else args.workspace)
    if args.save_trigger:
        return Result({"ok": True, "trigger": save_trigger(workspace)})
    if args.apply:
        return _apply(workspace, options, args.allowlist)
    if args.setup:
        return _report(Survey(workspace, options, args.allowlist))
    verdict = HostVerdict(workspace, options, args.read_only)
    failure = verdict.errors[0].json() if verdict.errors else {}
    data = {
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
    return Result(data)


def _find_workspace() -> str:
    """Return the workspace that this skill is installed in, or else that of the host's only agent."""
    known = jobs.agents(*ask(jobs.LIST_AGENTS))
    if agent := jobs.agent_of(f"{SKILL}/../..", known):
        return agent.workspace
    if len(known) == 1:
        return known[0].workspace
    raise DreamError("USAGE", "The workspace is not clear from here.", "Give it as WS; see `openclaw agents list`.")


def _report(survey: Survey, is_preview: bool = False) -> Result:
    """Return what is left to do. Unless this is the preview of --apply, the model is tried."""
    root, steps = survey.workspace.root, [step.json() for step in survey.steps()]
    trouble = [] if is_preview else _try_reader(survey)
    data: Json = {
        "schema": "signal-dreaming.setup.v1",
        "ok": True,
        "root": root,
        "openclawVersion": str(survey.facts.version) if survey.facts.version else None,
        "done": not steps and not trouble,
        "steps": steps,
        "offers": [step.json() for step in survey.offers()],
        "alternatives": [step.json() for step in survey.alternatives()],
        "warnings": as_json([*trouble, *survey.warnings()]),
    }
    lines = [f"Warning: {warning['message']} {warning.get('next', '')}\n" for warning in data["warnings"]]
    if steps:
        lines.append(f"Left to do for {root}, in this order:")
    else:
        done = 'Set-up is complete. Wait for the night, or ask the agent to "dream" now.'
        lines.append("No night can commit until the model answers." if trouble else done)
    for number, step in enumerate(steps, 1):
        lines += [f"\n{number}. {step['why']}", *(f"    {line}" for line in step["commands"])]
    lines += ["\nOptions:", *(f"  {step['id']}: {step['why']}" for step in data["offers"] + data["alternatives"])]
    if not is_preview:
        command = cli.command("preflight.py", root, "--setup", "--apply")
        lines.append(f"\nTo {'run these' if steps else 'add an option later'}, on a terminal: {command}")
    return Result(data, "\n".join(lines))


def _try_reader(survey: Survey) -> list[Finding]:
    """Put one harmless block and the controls to the reader, if the job needs a model. Returns what went wrong."""
    settings = survey.settings
    if not survey.facts.live or not (survey.kind == DIRECT or (survey.kind == GATED and settings.second_reader)):
        return []
    host = Questions(survey.workspace)
    host.agents = survey.agents
    blocks = [SourceBlock("", clock.today(), "", "- It rained at noon.", ("Notes",))]
    try:
        ModelReader(host, settings.reader_model or settings.model, {}).read(blocks, [], blocks)
    except DreamError as error:
        return [Finding(error.code, f"The reader's trial failed. {error.message}", error.next_step)]
    return []


def _apply(workspace: Workspace, options: cli.HostOptions, allowlist: bool) -> Result:
    """Show the steps, ask once, run them, and report on the host as it then is."""
    # An agent can ask exec for a terminal, so the host's mark of that tool counts too.
    if not (sys.stdin.isatty() and sys.stdout.isatty()) or os.environ.get("OPENCLAW_SHELL") == "exec":
        message = "--apply changes OpenClaw's configuration, so only the owner may run it. Nothing was changed."
        raise DreamError("NEEDS_TERMINAL", message, "The owner can run the same command on a terminal.")
    print("Looking at OpenClaw. This can take a minute.", flush=True)
    survey = Survey(workspace, options, allowlist)
    for obstacle in filter(None, [releases.dream_refusal(survey.facts.version), *survey.facts.faults]):
        raise DreamError(obstacle.code, f"{obstacle.message} Nothing was changed.", obstacle.next)
    shown = _report(survey, is_preview=True)
    names = [step["id"] for step in shown.data["offers"] + shown.data["alternatives"]]
    print(f'{shown.text}\n\nGo ahead? Type "yes" and any options, such as "yes {names[0]}": ', end="", flush=True)
    word, *chosen = sys.stdin.readline().lower().replace(",", " ").split() or ["no"]
    kinds = [name for name in chosen if name in KINDS]
    if word not in ("y", "yes") or not set(chosen) <= set(names) or len(kinds) > 1:
        remedy = f'Run this again, and answer "yes" with any of these, and one job at most: {", ".join(names)}.'
        raise DreamError("NOT_CONFIRMED", "Nothing was changed.", remedy)
    if "chat" in chosen:
        _save_settings(workspace, "sources", {"chat": True})
    if "delivery" in chosen and (address := survey.owners_address()):
        _save_settings(workspace, "delivery", {"mode": "announce", "channel": address[0], "to": address[1]})
    survey.job = survey.job._replace(settings=config.load(workspace))
    print("This can take a few minutes.", flush=True)
    for step in list(survey.steps(*kinds)):
        _run(step)
    survey = Survey(workspace, options, allowlist)
    for step in survey.offers():
        if step.id == "alert" and step.id in chosen:  # only now does the job have an id
            _run(step)
            survey.current = {**(survey.current or {}), "failureAlert": True}
    return _report(survey)


def _run(step: SetupStep) -> None:
    for words in step.commands:
        print(f"Running: {textwrap.shorten(shlex.join(words), 100, placeholder=' ...')}", flush=True)
        done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if done.returncode:
            said = (done.stdout + done.stderr).decode(errors="replace").strip()[-600:]
            message = f"The step {step.id} failed: {said}"
            raise DreamError("SETUP_FAILED", message, "Mend that and run this again: it goes on where it stopped.")


def _save_settings(workspace: Workspace, group: str, values: Json) -> None:
    settings = parse_json(workspace.read(CONFIG) or b"{}", CONFIG)
    settings[group] = {**(settings.get(group) or {}), **values}
    files.write(workspace.writable_path(CONFIG), files.json_bytes(settings))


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
