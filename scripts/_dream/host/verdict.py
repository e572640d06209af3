"""May this run write? Only on a supported host, with its own Dreaming off and no second writer."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from _dream.cli import HostOptions, command
from _dream.errors import DreamError, Finding, Json, as_json
from _dream.workspace import Workspace, read_file

from . import jobs
from .releases import AT_TOOL_WRITE, Version, dream_refusal, installed_version, parse_version, release_of
from .replies import DRIFT, PLUGIN_ID, Reply, ask, dig, setting

_DREAMING = "plugins.entries.{}.config.dreaming.enabled"


class HostFacts:
    """What the host's commands, or their saved outputs, say. A fact that is missing stays None; `faults` says why."""

    def __init__(self, saved_outputs: tuple[str, str, str] | None = None) -> None:
        """Gather the facts. Raises if a named file, or `openclaw` itself, is missing."""
        self.live = not saved_outputs  # whether further questions can be put to the host
        self.faults: list[Finding] = []
        self.version: Version | None = None
        self.jobs: list[Json] | None = None
        self.dreams: bool | None = None  # whether the host's own Dreaming is on
        self.dreaming_key = _DREAMING.format("memory-core")
        self.plugins: Json = {}
        self.agent_settings: Json | None = None
        if saved_outputs:
            version, dreaming, cron = map(_saved, saved_outputs)
        else:
            sections = map(setting, (self.dreaming_key, "plugins", "agents"))
            version, cron, dreaming, plugins, agents = ask(("--version",), jobs.LIST_JOBS, *sections)
            self.plugins = plugins.object()
            self.agent_settings = {} if agents.is_unset() else agents.object() or None
        with self._noting_faults():
            self.version = parse_version(version)
        self.release = release_of(self.version)
        with self._noting_faults():
            self.dreams = self._dreams(dreaming)
        with self._noting_faults():
            self.jobs = jobs.all_jobs(cron, self.live)

    @property
    def has_plugin(self) -> bool:
        """Whether our plugin is installed and nothing in the configuration keeps it from loading."""
        is_on = dig(self.plugins, "entries", PLUGIN_ID, "enabled") is True and dig(self.plugins, "enabled") is not False
        allowed, denied = dig(self.plugins, "allow") or [PLUGIN_ID], dig(self.plugins, "deny") or []
        return is_on and PLUGIN_ID in allowed and PLUGIN_ID not in denied

    @contextmanager
    def _noting_faults(self) -> Iterator[None]:
        """Keep going, so that one report names every fault."""
        try:
            yield
        except DreamError as error:
            self.faults.append(error.finding())

    def _dreams(self, reply: Reply) -> bool:
        # 2026.7 saves an empty file for a broken configuration too, but then the job list fails.
        is_unset = reply.is_unset() or not (self.live or reply.output)
        switch = None if is_unset else reply.value()
        owner = dig(self.plugins, "slots", "memory")
        if owner not in (None, "", "none", "memory-core"):  # whoever holds the memory slot holds the switch
            self.dreaming_key = _DREAMING.format(owner)
            switch = dig(self.plugins, "entries", owner, "config", "dreaming", "enabled")
        if not isinstance(switch, (bool, type(None))):
            raise DreamError("CLI_SCHEMA", f"{reply.source} is neither true nor false.", DRIFT)
        return self.release.dreams_by_default if switch is None else switch


class HostVerdict:
    """The errors that forbid a write, and the warnings. With `read_only`, what only forbids a write is a warning."""

    def __init__(self, workspace: Workspace, options: HostOptions, read_only: bool = False) -> None:
        self.errors: list[Finding] = []
        self.warnings: list[Finding] = []
        self.writers: list[Json] = []
        self.facts: HostFacts | None = None
        try:
            workspace.check_layout()
            if not options.no_host:
                self.facts = HostFacts(options.saved_outputs)
                self._judge(self.facts, workspace.root, options.scheduled, read_only)
        except DreamError as error:
            self.errors.append(error.finding())

    def _judge(self, facts: HostFacts, root: str, scheduled: bool, read_only: bool) -> None:
        set_up = f"The owner can run, on a terminal: {command('preflight.py', root, '--setup', '--apply')}"
        obstacles = self.warnings if read_only else self.errors
        if refusal := dream_refusal(facts.version):
            obstacles.append(refusal)
        self.errors += facts.faults
        if facts.dreams or any(job["enabled"] and jobs.is_built_in(job) for job in facts.jobs or []):
            cause = f"is on ({facts.dreaming_key})" if facts.dreams else "is off, but its job is still enabled"
            message = f"OpenClaw's built-in Dreaming {cause}. It writes MEMORY.md too, so no run may write."
            obstacles.append(Finding("READ_ONLY_ONLY" if read_only else "NATIVE_DREAMING_ENABLED", message, set_up))

        found = list(jobs.of_workspace(filter(jobs.is_writer, facts.jobs or []), root, None if facts.live else []))
        self.writers = [{"id": job["id"][:80], "name": job["name"][:80]} for job in found if job["enabled"]]
        if len(self.writers) > 1:
            named = ", ".join(f"{writer['name']!r} ({writer['id']})" for writer in self.writers[:5])
            message = f"{len(self.writers)} enabled cron jobs may consolidate this workspace: {named}."
            remedy = f"A job for another workspace needs `Workspace root: /its/path` in its message. {set_up}"
            self.errors.append(Finding("MULTIPLE_WRITERS", message, remedy))
        elif not self.writers and facts.jobs is not None:
            finding = Finding("NO_SCHEDULED_WRITER", "No enabled cron job consolidates this workspace.", set_up)
            (obstacles if scheduled else self.warnings).append(finding)
        if not scheduled:
            self.warnings += jobs.failures(found)
        if facts.version and facts.release.checks_index == AT_TOOL_WRITE and not facts.has_plugin:
            message = "The plugin was not seen. Without it, the agent's own edit of MEMORY.md can drop it from prompts."
            self.warnings.append(Finding("INDEX_UNGUARDED", message, set_up))


def require_write(
    workspace: Workspace, options: HostOptions, keep_zone: Callable[[str], None] | None = None
) -> list[Finding]:
    """Return the warnings, or raise the first error. `keep_zone` is told the host's time zone, if the host said."""
    verdict = HostVerdict(workspace, options)
    if verdict.errors:
        first = verdict.errors[0]
        raise DreamError(first.code, first.message, first.next, errors=as_json(verdict.errors))
    if keep_zone and verdict.facts and verdict.facts.agent_settings is not None:
        keep_zone(str(dig(verdict.facts.agent_settings, "defaults", "userTimezone") or ""))
    return verdict.warnings


def require_safe_release() -> None:
    """Raise if the host has become a release on which no dream may write. With no host to ask, it passes."""
    if refusal := dream_refusal(installed_version()):
        raise DreamError(refusal.code, refusal.message, f"{refusal.next} If it does not manage WS, add --no-host.")


def _saved(path: str) -> Reply:
    try:
        return Reply(path, read_file(path).decode("utf-8-sig", "replace").lstrip())
    except DreamError as error:
        raise DreamError("EVIDENCE_MISSING", error.message, "Save the command's output there again.") from None
