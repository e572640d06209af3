"""Compare the host with what a nightly dream needs, and give the difference as commands. None is run here."""

from __future__ import annotations

import filecmp
import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from _dream import clock, config
from _dream.cli import SCRIPTS, HostOptions
from _dream.errors import BadFileError, Finding, Json
from _dream.files import sha256
from _dream.host import jobs
from _dream.host.releases import dream_refusal
from _dream.host.replies import PLUGIN_ID, Command, Reply, ask, dig, setting
from _dream.host.verdict import HostFacts
from _dream.workspace import Workspace

from .job import GATED, KINDS, MODEL_FREE, Job, kind_of

_PLUGIN = os.path.join(SCRIPTS, "openclaw-plugin")
_AGENTS_LINE = "The signal-dreaming skill keeps MEMORY.md. Write to today's log, and schedule no review of your own."
_AGENT_SCRIPTS = "run_guard delta_state checkpoint vault_sync transaction_list dream_audit preflight autodream".split()
_UPKEEP = re.compile(r"(?im)^(?=.*(?-i:MEMORY\.md)).*\b(?:updat|edit|fold|distil|curat|maint[ae]|consolidat|writ|prun)")


class SetupStep(NamedTuple):
    id: str
    why: str
    commands: list[Command]

    def json(self) -> Json:
        return {**self._asdict(), "commands": [shlex.join(words) for words in self.commands]}


class Survey:
    """One look at the host, and what follows from it."""

    def __init__(self, workspace: Workspace, options: HostOptions, allowlist: bool) -> None:
        workspace.check_layout()
        self.workspace, self.settings = workspace, config.load(workspace)
        self.facts = facts = HostFacts(options.saved_outputs)
        questions = [jobs.LIST_AGENTS, *map(setting, ("cron", "tools", "channels", "commands"))]
        listed, *groups = ask(*questions) if facts.live else [Reply("", "")] * len(questions)
        self._cron, tools, self._channels, self._commands = (group.object() for group in groups)
        facts.faults += [reply.fault().finding() for reply in (listed, *groups) if reply.timed_out]
        self.agents = jobs.agents(listed)
        agent = jobs.agent_of(workspace.root, self.agents)
        self._sandboxed = jobs.agent_setting(facts.agent_settings, agent, "sandbox", "mode") in ("non-main", "all")

        self._jobs = list(jobs.of_workspace(facts.jobs or [], workspace.root, self.agents))
        self._built_in = list(filter(jobs.is_built_in, facts.jobs or []))
        # The best job first: one that runs, then one that we declared, then one with a trigger.
        self._writers = [job for job in self._jobs if jobs.is_ours(job) or (job["enabled"] and jobs.is_writer(job))]
        self._writers.sort(key=lambda job: (not job["enabled"], not jobs.is_ours(job), "trigger" not in job))
        self.current = self._writers[0] if self._writers else None
        # The owner's choice stands, unless it cannot work: every mode of the sandbox covers an isolated cron turn.
        self.kind = kind_of(self.current) if self.current else GATED
        if self._sandboxed and self.kind == GATED:
            self.kind = MODEL_FREE

        key = jobs.KEY_PREFIX + (agent.id if agent else str(sha256(os.fsencode(workspace.root)))[:8])
        key = next((job["declarationKey"] for job in self._writers if jobs.is_ours(job)), key)
        zones = (self.settings.timezone, dig(facts.agent_settings, "defaults", "userTimezone"))
        allowlist = allowlist or "allowlist" in (dig(tools, "exec", "mode"), dig(tools, "exec", "security"))
        zone = next(filter(clock.zone_named, zones), None)
        self.job = Job(workspace.root, self.settings, key, agent.id if agent else None, facts.release, zone, allowlist)
        self._plugin_commands = list(self._plugin())

    def steps(self, chosen: str | None = None) -> Iterator[SetupStep]:
        """Yield what is left to do, in order: for the job that is there or, if a kind is chosen, for a new one."""
        current, kind = self.current, chosen or self.kind
        if dream_refusal(self.facts.version):
            yield SetupStep("upgrade", "Upgrade OpenClaw, then run this again: the other steps will differ.", [])
        adds_job = bool(chosen) or not current or kind != kind_of(current)
        if current and jobs.is_ours(current) and self.job.differs_from(current):
            adds_job = True
        switches = list(self._switches(kind == GATED and (adds_job or "trigger" in (current or {}))))
        yield from switches
        if switches and self.facts.release.needs_restart:
            yield SetupStep("restart", "Restart the gateway, to apply that.", [("openclaw", "gateway", "restart")])
        # A new job replaces one of ours by its key. Any other is a rival then.
        rivals = self._writers if adds_job and current and not jobs.is_ours(current) else self._writers[1:]
        if self.facts.dreams is False:
            rivals = self._built_in + rivals  # a job that outlived its switch
        if commands := [_cron("disable", job) for job in rivals if job["enabled"]]:
            yield SetupStep("one-writer", "Disable the other jobs that write this workspace's memory.", commands)
        if self.job.allowlist and not self._sandboxed and (commands := self._permits(adds_job and kind == GATED)):
            yield SetupStep("allowlist", "Let the agent run the skill's scripts in allowlist mode.", commands)
        commands = self.job.commands(kind) if adds_job else []
        if adds_job or not (current and current["enabled"]):  # adding over a disabled job leaves it disabled
            ours = [job for job in self._writers if job.get("declarationKey") == self.job.key]
            commands += [_cron("enable", job) for job in ours if not job["enabled"]]
            yield SetupStep("job", f"Set up the nightly job. {KINDS[kind]} An idle night is free.", commands)

    def alternatives(self) -> Iterator[SetupStep]:
        """Yield the other kinds of job, each with the commands that it needs beyond the steps."""
        planned = [command for step in self.steps() if step.id != "job" for command in step.commands]
        is_ungated = self.current and "trigger" not in self.current  # it wakes the model even on an idle night
        for kind, about in KINDS.items():
            if (kind != self.kind or (kind == GATED and is_ungated)) and not (kind == GATED and self._sandboxed):
                commands = [command for step in self.steps(kind) for command in step.commands if command not in planned]
                yield SetupStep(kind, f"In place of the nightly job: {about}", commands)

    def offers(self) -> Iterator[SetupStep]:
        """Yield what the owner may want as well. One without commands is a setting."""
        if not self.settings.chat:
            why = "Learn from your own chat messages too. The plugin keeps them in private until a night reads them"
            yield SetupStep("chat", f"{why} (the setting sources.chat).", [])
        address = self.owners_address()
        if not address or self.settings.delivery_mode or dig(self.current, "delivery", "mode") == "announce":
            return
        yield SetupStep("delivery", f"Send each night's summary to {' '.join(address)} (the setting delivery).", [])
        if not dig(self.current, "failureAlert"):
            flags = ("--failure-alert", "--failure-alert-channel", address[0], "--failure-alert-to", address[1])
            commands = [(*_cron("edit", self.current), *flags)] if self.current else []
            yield SetupStep("alert", f"Tell {' '.join(address)} when the job fails twice in a row.", commands)

    def owners_address(self) -> tuple[str, str] | None:
        """Return a channel that is on and the owner's id there: by the host's list of owners, or its only user."""
        for name, channel in self._open_channels().items():
            owners = [str(owner) for owner in self._commands.get("ownerAllowFrom") or []]
            users = [owner for owner in owners if owner.startswith(f"{name}:")] or channel.get("allowFrom") or []
            if len(users) == 1 and (user := str(users[0]).removeprefix(f"{name}:")) != "*":
                return name, f"user:{user}" if name in ("discord", "slack") and ":" not in user else user
        return None

    def warnings(self) -> Iterator[Finding]:
        yield from filter(None, [dream_refusal(self.facts.version), *self.settings.warnings])
        for fault in self.facts.faults:
            yield fault._replace(message=f"{fault.message} A step below may be done already.")
        yield from jobs.failures(self._writers)
        if self.agents and not self.job.agent:
            message = "No agent of this OpenClaw has this folder as its workspace, so none will load this memory."
            yield Finding("WORKSPACE_UNKNOWN", message, "Compare the path with `openclaw agents list`.")
        if (channels := list(self._open_channels())) and not self._commands.get("ownerAllowFrom"):
            message = "OpenClaw does not know who its owner is, so what you say in chat counts as a stranger's words."
            remedy = f"""Run, with your own id: openclaw config set commands.ownerAllowFrom '["{channels[0]}:ID"]'"""
            yield Finding("OWNER_UNKNOWN", message, remedy)
        if self._sandboxed:
            message = "This agent's cron turns run in a sandbox, which has neither `openclaw` nor this machine's paths."
            yield Finding("AGENT_SANDBOXED", message, "Only the direct and the model-free job can work.")
        # The host's stock AGENTS.md tells the agent to edit the index, and to schedule a review of it.
        with suppress(BadFileError):
            if _UPKEEP.search(orders := self.workspace.text("AGENTS.md")) and PLUGIN_ID not in orders:
                message = "AGENTS.md seems to tell the agent to keep MEMORY.md up, which is now the dream's work."
                yield Finding("AGENTS_MD_CONFLICT", message, f"Replace those lines with: {_AGENTS_LINE}", "AGENTS.md")
        for job in self._jobs:
            if job["enabled"] and not jobs.is_writer(job) and _UPKEEP.search(jobs.prompt_of(job)):
                message = f"The cron job {job['name'][:80]!r} seems to edit MEMORY.md too."
                yield Finding("POSSIBLE_WRITER", message, f"If so, run: {shlex.join(_cron('disable', job))}")

    def _switches(self, needs_trigger: bool) -> Iterator[SetupStep]:
        """Yield the steps that change the host's configuration."""
        release = self.facts.release
        if self.facts.dreams is not False:
            # Left to itself, a host that restarts may remove its job late, by saving an old list that lacks ours.
            # Or it may do so at once, and then our removal would fail: hence that comes before the switch.
            removals = [_cron("rm", job) for job in self._built_in if release.needs_restart]
            why = "Turn OpenClaw's built-in Dreaming off: it writes MEMORY.md too."
            yield SetupStep("dreaming-off", why, [*removals, _set(self.facts.dreaming_key, "false")])
        switch = dig(self._cron, "triggers", "enabled")
        if needs_trigger and not (release.triggers_by_default if switch is None else switch):
            why = "Allow trigger scripts. Any job's trigger then runs unattended, with its agent's tools."
            yield SetupStep("triggers", why, [_set("cron.triggers.enabled")])
        if self._plugin_commands:
            why = (
                "Install or update the plugin. It guards MEMORY.md, and passes the reader's prompt to your model. "
                "It sees each turn, to note who wrote a line, and keeps no chat without the option chat."
            )
            yield SetupStep("plugin", why, self._plugin_commands)

    def _open_channels(self) -> Json:
        groups = {name: group for name, group in self._channels.items() if name not in ("defaults", "modelByChannel")}
        return {name: group for name, group in groups.items() if group and dig(group, "enabled") is not False}

    def _plugin(self) -> Iterator[Command]:
        entry = dig(self.facts.plugins, "entries", PLUGIN_ID)
        if dig(entry, "enabled") is None or _is_outdated():
            consent = ["--accept-capabilities"] if self.facts.release.plugins_need_consent else []
            yield ("openclaw", "plugins", "install", _PLUGIN, "--force", *consent)
        if dig(entry, "enabled") is not None and not self.facts.has_plugin:
            yield ("openclaw", "plugins", "enable", PLUGIN_ID)
        permissions = {
            "hooks.allowConversationAccess": True,  # or the hooks that read a turn are dropped without a word
            "llm.allowModelOverride": self.settings.model or self.settings.reader_model,
            "llm.allowAgentIdOverride": len(self.agents) > 1,
        }
        for key, is_needed in permissions.items():
            if is_needed and dig(entry, *key.split(".")) is not True:
                yield _set(f"plugins.entries.{PLUGIN_ID}.{key}")

    def _permits(self, approve: bool) -> list[Command]:
        """Return what lets exec run our scripts. Approvals persist, but any reinstall can drop the executable bit."""
        paths = [f"{SCRIPTS}/{script}.py" for script in _AGENT_SCRIPTS]
        commands: list[Command] = [("chmod", "+x", path) for path in paths if not os.access(path, os.X_OK)]
        allow = ("openclaw", "approvals", "allowlist", "add", "--agent", self.job.agent or "main")
        return commands + [(*allow, path) for path in paths if approve]


def _is_outdated() -> bool:
    """Tell whether the host's copy of the plugin differs from ours. An update of the skill leaves it as it was."""
    installed = dig(ask(("plugins", "inspect", PLUGIN_ID, "--json"))[0].object(), "plugin", "rootDir")
    code = [name for name in os.listdir(_PLUGIN) if name.endswith((".js", ".plugin.json"))]
    return isinstance(installed, str) and filecmp.cmpfiles(_PLUGIN, installed, code, shallow=False)[0] != code


def _set(key: str, value: str = "true") -> Command:
    return ("openclaw", "config", "set", key, value)


def _cron(verb: str, job: Json) -> Command:
    return ("openclaw", "cron", verb, job["id"])
