"""Show the owner the set-up that is left and, on their word at a terminal, run it."""

from __future__ import annotations

import os
import subprocess
import sys
from typing import Callable, Optional

from _dream import config, files
from _dream.cli import HostOptions, command
from _dream.errors import DreamError, Finding, Json, as_json
from _dream.host.evidence import LIST_AGENTS, agents
from _dream.host.jobs import agent_of
from _dream.host.questions import Questions
from _dream.host.releases import dream_refusal
from _dream.host.replies import ask
from _dream.output import Result
from _dream.workspace import Workspace, parse_json

from .job import DIRECT, GATED, KINDS, SKILL
from .steps import SetupStep, Survey

Trial = Callable[[Questions, Optional[str]], None]  # given a model's name; raises if it is no fit reader


def find_workspace() -> str:
    """Return the workspace that this skill is installed in, or else that of the host's only agent."""
    known = agents(*ask(LIST_AGENTS))
    if agent := agent_of(f"{SKILL}/../..", known) or (known[0] if len(known) == 1 else None):
        return agent.workspace
    raise DreamError("USAGE", "The workspace is not clear from here.", "Give it as WS; see `openclaw agents list`.")


def report(survey: Survey, trial: Trial | None) -> Result:
    """Return what is left to do. With a `trial`, the model is asked once, if the job needs one."""
    steps, warnings = survey.steps(), list(survey.warnings())
    needs_model = survey.kind == DIRECT or (survey.kind == GATED and survey.settings.second_reader)
    trouble = []
    try:
        if trial and needs_model and survey.facts.live:
            host = Questions(survey.workspace)
            host.agents = survey.agents
            trial(host, survey.settings.reader_model or survey.settings.model)
    except DreamError as error:
        trouble.append(Finding(error.code, f"The reader's trial failed. {error.message}", error.next_step))
    data: Json = {
        "schema": "signal-dreaming.setup.v1",
        "ok": True,
        "root": survey.workspace.root,
        "openclawVersion": str(survey.facts.version) if survey.facts.version else None,
        "done": not steps and not trouble,
        "steps": [step.json() for step in steps],
        "offers": [step.json() for step in survey.offers()],
        "alternatives": [step.json() for step in survey.alternatives()],
        "warnings": as_json(trouble + warnings),
    }
    lines = [f"Warning: {warning.message} {warning.next}\n" for warning in trouble + warnings]
    if steps:
        lines.append(f"Left to do for {survey.workspace.root}, in this order:")
    else:
        lines.append("No night can commit until the model answers." if trouble else "Set-up is complete.")
    for number, step in enumerate(data["steps"], 1):
        lines += [f"\n{number}. {step['why']}", *(f"    {line}" for line in step["commands"])]
    lines += ["\nOptions:", *(f"  {step['id']}: {step['why']}" for step in data["offers"] + data["alternatives"])]
    if trial:
        apply = command("preflight.py", survey.workspace.root, "--setup", "--apply")
        lines.append(f"\nTo run any step or option, on a terminal: {apply}")
    return Result(data, "\n".join(lines))


def apply(workspace: Workspace, options: HostOptions, allowlist: bool, trial: Trial) -> Result:
    """Show the steps, ask once, run them, and report on the host as it then is."""
    # An agent can ask exec for a terminal, so the host's mark of that tool counts too.
    if not (sys.stdin.isatty() and sys.stdout.isatty()) or os.environ.get("OPENCLAW_SHELL") == "exec":
        message = "--apply changes OpenClaw's configuration, so only the owner may run it. Nothing was changed."
        raise DreamError("NEEDS_TERMINAL", message, "The owner can run the same command on a terminal.")
    print("Looking at OpenClaw. This can take a minute.", flush=True)
    survey = Survey(workspace, options, allowlist)
    for obstacle in filter(None, [dream_refusal(survey.facts.version), *survey.facts.faults]):
        raise DreamError(obstacle.code, f"{obstacle.message} Nothing was changed.", obstacle.next)
    shown = report(survey, None)
    names = [step["id"] for step in shown.data["offers"] + shown.data["alternatives"]]
    print(f'{shown.text}\n\nGo ahead? Type "yes" and any options, such as "yes {names[0]}": ', end="", flush=True)
    word, *chosen = sys.stdin.readline().lower().replace(",", " ").split() or ["no"]
    kinds = [name for name in chosen if name in KINDS]
    if word not in ("y", "yes") or not set(chosen) <= set(names) or len(kinds) > 1:
        remedy = f'Run this again, and answer "yes" with any of these, and one job at most: {", ".join(names)}.'
        raise DreamError("NOT_CONFIRMED", "Nothing was changed.", remedy)
    if "chat" in chosen:
        _save(workspace, "sources", {"chat": True})
    if "delivery" in chosen and (address := survey.owners_address()):
        _save(workspace, "delivery", {"mode": "announce", "channel": address[0], "to": address[1]})
    survey.job = survey.job._replace(settings=config.load(workspace))
    for step in survey.steps(kinds[0] if kinds else None):
        _run(step)
    survey = Survey(workspace, options, allowlist)
    for step in survey.offers():
        if step.id == "alert" and step.id in chosen:  # only now does the job have an id
            _run(step)
            survey.current = {**(survey.current or {}), "failureAlert": True}
    return report(survey, trial)


def _run(step: SetupStep) -> None:
    for words, line in zip(step.commands, step.json()["commands"]):
        print(f"Running: {line[:100]}", flush=True)
        done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if done.returncode:
            said = (done.stdout + done.stderr).decode(errors="replace").strip()[-600:]
            message = f"The step {step.id} failed: {said}"
            raise DreamError("SETUP_FAILED", message, "Mend that and run this again: it goes on where it stopped.")


def _save(workspace: Workspace, group: str, values: Json) -> None:
    settings = parse_json(workspace.read(config.CONFIG) or b"{}", config.CONFIG)
    settings[group] = {**(settings.get(group) or {}), **values}
    files.write(workspace.writable_path(config.CONFIG), files.json_bytes(settings))
