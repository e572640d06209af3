"""Compare the host with what a nightly dream needs, and word the difference as commands. None is run."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator

from _dream import config
from _dream.cli import SCRIPTS, Result, command, quote
from _dream.errors import DreamError, Finding, Json, as_json
from _dream.hints import NamedTuple
from _dream.host import jobs
from _dream.host.evidence import LIST_AGENTS, NEWEST_TESTED, PLUGIN_ID, Agent, Evidence, agents, dreaming_key, gather
from _dream.host.replies import ask, dig
from _dream.store.files import sha256
from _dream.workspace import Workspace

from .job import SHIPPED_TRIGGER, Job, has_model

# What an agent runs, in a night or at the owner's request.
_AGENT_SCRIPTS = (
    *("run_guard.py", "delta_state.py", "checkpoint.py", "vault_sync.py"),
    *("transaction_list.py", "dream_audit.py", "preflight.py", "autodream.py"),
)


class Step(NamedTuple):
    id: str
    why: str
    commands: list[str]


class Host(NamedTuple):
    evidence: Evidence
    agents: list[Agent]
    triggers: object = None  # cron.triggers.enabled, as authored
    allowlist: bool = False


def report(workspace: Workspace, args: argparse.Namespace) -> Result:
    workspace.check_layout()
    settings = config.load(workspace)
    host = _look(args)
    evidence = host.evidence
    agent = next((agent.id for agent in host.agents if jobs.same_folder(agent.workspace, workspace.root)), None)
    # The best job first: one that we declared, then one with a trigger.
    writers = sorted(
        jobs.writers(evidence, workspace.root, host.agents), key=lambda job: (not _is_ours(job), "trigger" not in job)
    )
    key = jobs.KEY_PREFIX + (agent or str(sha256(os.fsencode(workspace.root)))[:8])
    if writers and _is_ours(writers[0]):
        key = writers[0]["declarationKey"]
    job = Job(workspace.root, settings, key, agent, evidence.is_oldest, host.allowlist or args.allowlist)

    steps, alternatives = _plan(host, job, writers)
    warnings = [*settings.warnings, *_doubts(host, agent)]
    data = {
        "schema": "signal-dreaming.setup.v1",
        "ok": True,
        "root": workspace.root,
        "openclawVersion": str(evidence.version) if evidence.version else None,
        "done": not steps,
        "steps": [step._asdict() for step in steps],
        "alternatives": [step._asdict() for step in alternatives],
        "warnings": as_json(warnings),
    }
    return Result(data, "\n".join(_as_text(steps, alternatives, warnings)))


def _look(args: argparse.Namespace) -> Host:
    try:
        evidence = gather(args)
    except DreamError as error:
        if error.code != "OPENCLAW_NOT_FOUND":
            raise
        evidence = Evidence()
        evidence.faults.append(Finding(error.code, "`openclaw` cannot be run.", "Install it or put it on PATH."))
    if not evidence.live:
        return Host(evidence, [])
    listed, cron, tools = ask(LIST_AGENTS, ("config", "get", "cron", "--json"), ("config", "get", "tools", "--json"))
    allowlist = "allowlist" in (dig(tools.object(), "exec", key) for key in ("mode", "security"))
    return Host(evidence, agents(listed), dig(cron.object(), "triggers", "enabled"), allowlist)


def _plan(host: Host, job: Job, writers: list[Json]) -> tuple[list[Step], list[Step]]:
    """What is left to do, in order, and what the owner might choose instead."""
    current = writers[0] if writers else None
    outdated = current is not None and _is_ours(current) and job.differs_from(current)
    adds_turn = current is None or (outdated and has_model(current))
    has_trigger = current is not None and "trigger" in current
    revive = _revive(host.evidence, job)

    steps = list(_configuration(host, job.oldest_host, adds_turn or has_trigger))
    if rivals := _rivals(host.evidence, writers):
        why = "Disable the other jobs that write this workspace's memory."
        steps.append(Step("one-writer", why, [_openclaw("cron", "disable", rival["id"]) for rival in rivals]))
    if permits := _permits(job, adds_turn):
        steps.append(Step("allowlist", "Let the agent run the skill's scripts in allowlist mode.", permits))
    if current is None:
        why = "Add the nightly job. On a night with nothing new it makes no model call."
        steps.append(Step("job", why, [*_add_turn(job), *revive]))
    elif outdated:
        commands = _add_turn(job) if adds_turn else [_openclaw(*job.model_free())]
        steps.append(Step("job", "Bring the job in line with the settings and the skill's folder.", commands))

    # Adding a job under the same key replaces it. Any other has to make way.
    make_way = [_openclaw("cron", "disable", current["id"])] if current and not _is_ours(current) else []
    alternatives = []
    if current and not adds_turn and not (has_model(current) and has_trigger):
        why = (
            "Your job wakes the model even when nothing is new. Replace it with one that does not."
            if has_model(current)
            else "In place of the model-free job: let the model consolidate, on nights with something new."
        )
        switch_on = [] if _triggers_work(host) else [_TRIGGERS_ON]
        commands = [*switch_on, *_permits(job, approve=True), *make_way, *_add_turn(job), *revive]
        alternatives.append(Step("gated-job", why, commands))
    if current is None or has_model(current):
        why = "In place of the nightly job: consolidate by fixed rules, with no model at all."
        commands = [*make_way, _openclaw(*job.model_free()), *revive]
        alternatives.append(Step("model-free-job", why, commands))
    if adds_turn and not job.allowlist:
        why = "If exec may only run approved programs, print the steps for that mode."
        again = command("preflight.py", job.root, "--setup", "--allowlist", "--text")
        alternatives.append(Step("allowlist", why, [again]))
    return steps, alternatives


def _configuration(host: Host, oldest: bool, needs_triggers: bool) -> Iterator[Step]:
    evidence = host.evidence
    steps = []
    if not evidence.dreaming_is_off:
        why = "Turn OpenClaw's built-in Dreaming off: it writes MEMORY.md too."
        switch_off = _openclaw("config", "set", dreaming_key(evidence.memory_plugin), "false")
        steps.append(Step("dreaming-off", why, [switch_off]))
    if needs_triggers and not _triggers_work(host):
        why = "Allow trigger scripts. Any job's trigger then runs unattended, with its agent's tools."
        steps.append(Step("triggers", why, [_TRIGGERS_ON]))
    if commands := list(_plugin(evidence, oldest)):
        why = "Install the plugin (optional). It guards the index, restores the checkpoint and records recalls."
        steps.append(Step("plugin", why, commands))
    yield from steps
    if steps:
        yield Step("restart", "Restart the gateway, so that the changes apply.", [_openclaw("gateway", "restart")])


def _plugin(evidence: Evidence, oldest: bool) -> Iterator[str]:
    entry = dig(evidence.plugins, "entries", PLUGIN_ID)
    if dig(entry, "enabled") is None:
        consent = () if oldest else ("--force", "--accept-capabilities")
        yield _openclaw("plugins", "install", os.path.join(SCRIPTS, "openclaw-plugin"), *consent)
    elif not evidence.has_plugin:
        yield _openclaw("plugins", "enable", PLUGIN_ID)
    # Without this, later releases drop the prompt hook and say so only in the gateway's log.
    if not oldest and dig(entry, "hooks", "allowConversationAccess") is not True:
        yield _openclaw("config", "set", f"plugins.entries.{PLUGIN_ID}.hooks.allowConversationAccess", "true")


def _triggers_work(host: Host) -> bool:
    on_by_default = (host.evidence.version or NEWEST_TESTED) >= NEWEST_TESTED
    return host.triggers is True or (host.triggers is None and on_by_default)


def _rivals(evidence: Evidence, writers: list[Json]) -> list[Json]:
    """The built-in job goes by itself when its switch is turned off. One that outlived that is listed."""
    listed = (evidence.jobs or []) if evidence.dreaming_is_off else []
    return [*(job for job in listed if job["enabled"] and jobs.is_built_in(job)), *writers[1:]]


def _permits(job: Job, approve: bool) -> list[str]:
    """Approvals persist, so they are printed with a new job only. The executable bit can be lost by any reinstall."""
    paths = [os.path.join(SCRIPTS, script) for script in _AGENT_SCRIPTS] if job.allowlist else []
    lost = [quote(path) for path in paths if not os.access(path, os.X_OK)]
    allow = [_openclaw("approvals", "allowlist", "add", "--agent", job.agent or "main", path) for path in paths]
    return [*([f"chmod +x {' '.join(lost)}"] if lost else []), *(allow if approve else [])]


def _add_turn(job: Job) -> list[str]:
    save = [] if job.trigger == SHIPPED_TRIGGER else [command("preflight.py", job.root, "--save-trigger")]
    return [*save, _openclaw(*job.with_model())]


def _revive(evidence: Evidence, job: Job) -> list[str]:
    """Adding over a disabled job with the same key leaves it disabled."""
    asleep = [old for old in evidence.jobs or [] if old.get("declarationKey") == job.key and not old["enabled"]]
    return [_openclaw("cron", "enable", old["id"]) for old in asleep]


def _doubts(host: Host, agent: str | None) -> Iterator[Finding]:
    for fault in host.evidence.faults:
        yield fault._replace(message=f"{fault.message} A step below may be done already.")
    if host.agents and agent is None:
        message = "No agent of this OpenClaw has this folder as its workspace, so none will load this memory."
        yield Finding("WORKSPACE_UNKNOWN", message, "Compare the path with `openclaw agents list`.")


def _is_ours(job: Json) -> bool:
    return str(job.get("declarationKey")).startswith(jobs.KEY_PREFIX)


def _openclaw(*words: str) -> str:
    return " ".join(map(quote, ("openclaw", *words)))


_TRIGGERS_ON = _openclaw("config", "set", "cron.triggers.enabled", "true")


def _as_text(steps: list[Step], alternatives: list[Step], warnings: list[Finding]) -> Iterator[str]:
    for warning in warnings:
        yield f"Warning: {warning.message} {warning.next}\n"
    yield "Left to do, in this order. Nothing has been run." if steps else "Set-up is complete."
    titled = [(f"{number}. ", step) for number, step in enumerate(steps, 1)]
    for label, step in [*titled, *(("Option: ", step) for step in alternatives)]:
        yield f"\n{label}{step.why}\n"
        yield from (f"    {line}" for line in step.commands)
