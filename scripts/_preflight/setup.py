"""Compare the host with what a nightly dream needs, and word the difference as commands. None is run."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from _dream import clock, config
from _dream.cli import SCRIPTS, command, host_options, quote
from _dream.errors import BadFileError, DreamError, Finding, Json, as_json
from _dream.files import sha256
from _dream.host import jobs
from _dream.host.evidence import LIST_AGENTS, PLUGIN_ID, Agent, HostFacts, agent_setting, agents, dreaming_key, gather
from _dream.host.releases import dream_refusal
from _dream.host.replies import ask, dig
from _dream.output import Result
from _dream.workspace import Workspace, read_file

from .job import SHIPPED_TRIGGER, Job, Kind, kind_of

_PLUGIN = os.path.join(SCRIPTS, "openclaw-plugin")
_AGENTS_LINE = "The signal-dreaming skill keeps MEMORY.md. Write to today's log, and schedule no review of your own."
# What an agent runs, in a night or at the owner's request.
_AGENT_SCRIPTS = (
    *("run_guard.py", "delta_state.py", "checkpoint.py", "vault_sync.py"),
    *("transaction_list.py", "dream_audit.py", "preflight.py", "autodream.py"),
)
_JOBS: dict[Kind, str] = {
    "gated-job": "An agent's turn, which can search memory. It costs about five model requests and one for the second "
    "reader, and makes no model call on a night with nothing new.",
    "direct-job": "One request to a model without tools, and one for the second reader. It costs about an eighth of "
    "an agent's turn, and nothing on a night with nothing new.",
    "model-free-job": "Fixed rules, with no model at all. It costs nothing, and keeps only what is clearly worded.",
}


class SetupStep(NamedTuple):
    id: str
    why: str
    commands: list[str]


class Host(NamedTuple):
    evidence: HostFacts
    agents: list[Agent]
    triggers: object = None  # cron.triggers.enabled, as authored
    allowlist: bool = False
    plugin_is_outdated: bool = False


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
    zone = next((name for name in (settings.timezone, evidence.timezone) if clock.zone_named(name)), None)
    job = Job(workspace.root, settings, key, agent, evidence.release, zone, host.allowlist or args.allowlist)

    is_sandboxed = agent_setting(evidence.agent_settings, agent, "sandbox", "mode") in ("non-main", "all")
    steps = _plan(host, job, writers, is_sandboxed)
    alternatives = list(_alternatives(host, job, writers[0] if writers else None, is_sandboxed))
    warnings = [*settings.warnings, *_doubts(host, agent), *_other_upkeep(host, workspace)]
    if is_sandboxed:
        message = "This agent's cron turns run in a sandbox, which has neither `openclaw` nor this machine's paths."
        remedy = "Only the direct and the model-free job can work: the gateway runs them, outside the sandbox."
        warnings.append(Finding("AGENT_SANDBOXED", message, remedy))
    if refusal := dream_refusal(evidence.version):
        warnings.insert(0, refusal)
        steps.insert(0, SetupStep("upgrade", "Upgrade OpenClaw, then run this again: the other steps will differ.", []))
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
        evidence = gather(host_options(args))
    except DreamError as error:
        if error.code != "OPENCLAW_NOT_FOUND":
            raise
        evidence = HostFacts()
        evidence.faults.append(Finding(error.code, "`openclaw` cannot be run.", "Install it or put it on PATH."))
    if not evidence.live:
        return Host(evidence, [])
    inspect = [("plugins", "inspect", PLUGIN_ID, "--json")] if evidence.has_plugin else []
    listed, cron, tools, *plugin = ask(
        LIST_AGENTS, ("config", "get", "cron", "--json"), ("config", "get", "tools", "--json"), *inspect
    )
    outdated = any(_is_outdated(dig(reply.object(), "plugin", "rootDir")) for reply in plugin)
    allowlist = "allowlist" in (dig(tools.object(), "exec", key) for key in ("mode", "security"))
    return Host(evidence, agents(listed), dig(cron.object(), "triggers", "enabled"), allowlist, outdated)


def _is_outdated(installed: object) -> bool:
    """The host runs its own copy of the plugin, which an update of the skill leaves as it was."""
    if not isinstance(installed, str) or not os.path.isdir(installed):
        return False
    code = [name for name in os.listdir(_PLUGIN) if name.endswith(".js")]
    try:
        return any(read_file(f"{installed}/{name}") != read_file(f"{_PLUGIN}/{name}") for name in code)
    except DreamError:
        return True


def _plan(host: Host, job: Job, writers: list[Json], is_sandboxed: bool) -> list[SetupStep]:
    """What is left to do, in order."""
    current = writers[0] if writers else None
    kind = _wanted(current, is_sandboxed)
    is_new = current is None or kind != kind_of(current)
    is_due = current is None or is_new or (_is_ours(current) and job.differs_from(current))
    adds_turn = is_due and kind == "gated-job"
    keeps_trigger = not is_due and "trigger" in (current or {})
    steps = [*_configuration(host, adds_turn or keeps_trigger), *_one_writer(host.evidence, writers)]
    if not is_sandboxed and (permits := _permits(job, adds_turn)):
        steps.append(SetupStep("allowlist", "Let the agent run the skill's scripts in allowlist mode.", permits))
    if is_new:
        commands = [*_make_way(current), *_add(job, kind), *_revive(host.evidence, job)]
        steps.append(SetupStep("job", f"Add the nightly job. {_JOBS[kind]}", commands))
    elif is_due:
        why = "Bring the job in line with the settings, the release and the skill's folder."
        steps.append(SetupStep("job", why, _add(job, kind)))
    return steps


def _wanted(current: Json | None, is_sandboxed: bool) -> Kind:
    """The owner's choice stands, unless it cannot work: every mode of the sandbox covers an isolated cron turn."""
    kind = kind_of(current) if current else "gated-job"
    return "model-free-job" if is_sandboxed and kind == "gated-job" else kind


def _alternatives(host: Host, job: Job, current: Json | None, is_sandboxed: bool) -> Iterator[SetupStep]:
    """What the owner might choose instead."""
    wanted = _wanted(current, is_sandboxed)
    adds_turn = wanted == "gated-job" and (current is None or (_is_ours(current) and job.differs_from(current)))
    is_ungated = wanted == "gated-job" and not adds_turn and "trigger" not in (current or {})
    for kind, about in _JOBS.items():
        commands = [*_make_way(current), *_add(job, kind), *_revive(host.evidence, job)]
        if kind != "gated-job" and kind != wanted:
            yield SetupStep(kind, f"In place of the nightly job: {about}", commands)
        elif kind == "gated-job" and not is_sandboxed and (kind != wanted or is_ungated):
            lead = (
                "Your job wakes the model even when nothing is new." if is_ungated else "In place of the nightly job:"
            )
            switch_on = [] if _triggers_work(host) else [_TRIGGERS_ON]
            yield SetupStep(kind, f"{lead} {about}", [*switch_on, *_permits(job, approve=True), *commands])
    if adds_turn and not job.allowlist:
        again = command("preflight.py", job.root, "--setup", "--allowlist", "--text")
        yield SetupStep("allowlist", "If exec may only run approved programs, print the steps for that mode.", [again])


def _configuration(host: Host, needs_triggers: bool) -> Iterator[SetupStep]:
    evidence = host.evidence
    steps = []
    if not evidence.dreaming_is_off:
        why = "Turn OpenClaw's built-in Dreaming off: it writes MEMORY.md too."
        switch_off = _openclaw("config", "set", dreaming_key(evidence.memory_plugin), "false")
        steps.append(SetupStep("dreaming-off", why, [switch_off]))
    if needs_triggers and not _triggers_work(host):
        why = "Allow trigger scripts. Any job's trigger then runs unattended, with its agent's tools."
        steps.append(SetupStep("triggers", why, [_TRIGGERS_ON]))
    if commands := list(_plugin(host)):
        why = "Install the plugin (optional). It guards the index, marks outdated hits and restores the checkpoint."
        if host.plugin_is_outdated:
            why = "Install the plugin again: the host's copy differs from the one in this skill."
        steps.append(SetupStep("plugin", why, commands))
    yield from steps
    if steps:
        yield SetupStep("restart", "Restart the gateway, so that the changes apply.", [_openclaw("gateway", "restart")])


def _plugin(host: Host) -> Iterator[str]:
    evidence, needs_consent = host.evidence, host.evidence.release.plugins_need_consent
    entry = dig(evidence.plugins, "entries", PLUGIN_ID)
    if dig(entry, "enabled") is None or host.plugin_is_outdated:
        force = ["--force"] if needs_consent or host.plugin_is_outdated else []
        yield _openclaw("plugins", "install", _PLUGIN, *force, *(["--accept-capabilities"] if needs_consent else []))
    elif not evidence.has_plugin:
        yield _openclaw("plugins", "enable", PLUGIN_ID)
    # Without this, later releases drop the prompt hook and say so only in the gateway's log.
    if needs_consent and dig(entry, "hooks", "allowConversationAccess") is not True:
        yield _openclaw("config", "set", f"plugins.entries.{PLUGIN_ID}.hooks.allowConversationAccess", "true")


def _triggers_work(host: Host) -> bool:
    return host.triggers is True or (host.triggers is None and host.evidence.release.triggers_by_default)


def _make_way(current: Json | None) -> list[str]:
    """Adding a job under the same key replaces it. Any other has to make way."""
    return [_openclaw("cron", "disable", current["id"])] if current and not _is_ours(current) else []


def _one_writer(evidence: HostFacts, writers: list[Json]) -> Iterator[SetupStep]:
    """The built-in job goes by itself when its switch is turned off. One that outlived that is listed."""
    listed = (evidence.jobs or []) if evidence.dreaming_is_off else []
    if rivals := [*(job for job in listed if job["enabled"] and jobs.is_built_in(job)), *writers[1:]]:
        why = "Disable the other jobs that write this workspace's memory."
        yield SetupStep("one-writer", why, [_openclaw("cron", "disable", rival["id"]) for rival in rivals])


def _permits(job: Job, approve: bool) -> list[str]:
    """Approvals persist, so they are printed with a new job only. The executable bit can be lost by any reinstall."""
    paths = [os.path.join(SCRIPTS, script) for script in _AGENT_SCRIPTS] if job.allowlist else []
    lost = [quote(path) for path in paths if not os.access(path, os.X_OK)]
    allow = [_openclaw("approvals", "allowlist", "add", "--agent", job.agent or "main", path) for path in paths]
    return [*([f"chmod +x {' '.join(lost)}"] if lost else []), *(allow if approve else [])]


def _add(job: Job, kind: Kind) -> list[str]:
    if kind != "gated-job":
        return [_openclaw(*(job.direct() if kind == "direct-job" else job.model_free()))]
    save = [] if job.trigger == SHIPPED_TRIGGER else [command("preflight.py", job.root, "--save-trigger")]
    return [*save, _openclaw(*job.with_model())]


def _revive(evidence: HostFacts, job: Job) -> list[str]:
    """Adding over a disabled job with the same key leaves it disabled."""
    asleep = [old for old in evidence.jobs or [] if old.get("declarationKey") == job.key and not old["enabled"]]
    return [_openclaw("cron", "enable", old["id"]) for old in asleep]


def _doubts(host: Host, agent: str | None) -> Iterator[Finding]:
    for fault in host.evidence.faults:
        yield fault._replace(message=f"{fault.message} A step below may be done already.")
    if host.agents and agent is None:
        message = "No agent of this OpenClaw has this folder as its workspace, so none will load this memory."
        yield Finding("WORKSPACE_UNKNOWN", message, "Compare the path with `openclaw agents list`.")


def _other_upkeep(host: Host, workspace: Workspace) -> Iterator[Finding]:
    """The host's stock AGENTS.md tells the agent to edit the index, and to schedule a review of it."""
    with suppress(BadFileError):
        orders = workspace.text("AGENTS.md")
        if jobs.asks_for_upkeep(orders) and PLUGIN_ID not in orders:
            message = "AGENTS.md seems to tell the agent to keep MEMORY.md up itself, which is now the dream's work."
            yield Finding("AGENTS_MD_CONFLICT", message, f"Replace those lines with: {_AGENTS_LINE}", "AGENTS.md")
    for job in jobs.writers(host.evidence, workspace.root, host.agents, jobs.may_be_writer):
        message = f"The cron job {job['name'][:80]!r} seems to edit MEMORY.md too."
        yield Finding("POSSIBLE_WRITER", message, f"If it does, run: {_openclaw('cron', 'disable', job['id'][:80])}")


def _is_ours(job: Json) -> bool:
    return str(job.get("declarationKey")).startswith(jobs.KEY_PREFIX)


def _openclaw(*words: str) -> str:
    return " ".join(map(quote, ("openclaw", *words)))


_TRIGGERS_ON = _openclaw("config", "set", "cron.triggers.enabled", "true")


def _as_text(steps: list[SetupStep], alternatives: list[SetupStep], warnings: list[Finding]) -> Iterator[str]:
    for warning in warnings:
        yield f"Warning: {warning.message} {warning.next}\n"
    yield "Left to do, in this order. Nothing has been run." if steps else "Set-up is complete."
    titled = [(f"{number}. ", step) for number, step in enumerate(steps, 1)]
    for label, step in [*titled, *(("Option: ", step) for step in alternatives)]:
        yield f"\n{label}{step.why}\n"
        yield from (f"    {line}" for line in step.commands)
