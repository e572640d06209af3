"""The facts about a host, from its own commands or from their saved output."""

from __future__ import annotations

import json
import os
import re
from contextlib import suppress
from typing import Any, NamedTuple

from _dream.cli import HostOptions
from _dream.errors import DreamError, Finding, Json
from _dream.workspace import read_file

from .releases import MINIMUM, Release, Version, release_of
from .replies import Reply, ask, dig

PLUGIN_ID = "signal-dreaming"
MEMORY_CORE = "memory-core"
LIST_AGENTS = ("agents", "list", "--json")
AGENT_SETTINGS = ("config", "get", "agents", "--json")
_PAGE = 200
_MAX_PAGES = 25
_NUMBER = r"(\d{1,9})\.(\d{1,9})\.(\d{1,9})(?:-(\d{1,9}))?"
_JOB_FIELDS = {"id": str, "name": str, "enabled": bool, "payload": dict}


MINIMUM_NODE = Version(22, 23, 1)


class Agent(NamedTuple):
    id: str
    workspace: str
    is_default: bool


class HostFacts:
    """What is known. A fact that could not be had stays None, and `faults` says why."""

    def __init__(self, live: bool = False) -> None:
        self.live = live  # whether further questions can be put to the host
        self.version: Version | None = None
        self.dreaming: str | None = None  # "on", "off" or "unset"
        self.memory_plugin = MEMORY_CORE
        self.jobs: list[Json] | None = None
        self.plugins: Json | None = None
        self.agent_settings: Json | None = None
        self.faults: list[Finding] = []

    @property
    def release(self) -> Release:
        return release_of(self.version)

    @property
    def dreaming_is_off(self) -> bool:
        return self.dreaming == "off" or (self.dreaming == "unset" and not self.release.dreams_by_default)

    @property
    def timezone(self) -> str | None:
        """The host's `userTimezone`: empty if it has none, and None if the host did not say."""
        name = dig(self.agent_settings, "defaults", "userTimezone")
        if self.agent_settings is None:
            return None
        return name if isinstance(name, str) else ""

    @property
    def has_plugin(self) -> bool:
        """Whether our plugin is installed and nothing in the configuration keeps it from loading."""
        allow, deny = (dig(self.plugins, key) for key in ("allow", "deny"))
        return (
            dig(self.plugins, "entries", PLUGIN_ID, "enabled") is True
            and dig(self.plugins, "enabled") is not False
            and not (isinstance(allow, list) and allow and PLUGIN_ID not in allow)
            and not (isinstance(deny, list) and PLUGIN_ID in deny)
        )


def dreaming_key(plugin: str = MEMORY_CORE) -> str:
    return f"plugins.entries.{plugin}.config.dreaming.enabled"


def gather(options: HostOptions) -> HostFacts:
    """Raises if a named file, or `openclaw` itself, is missing."""
    if options.saved_outputs:
        return _read(HostFacts(), *map(saved, options.saved_outputs))
    version, dreaming, cron, plugins, agent_settings = ask(
        ("--version",),
        ("config", "get", dreaming_key(), "--json"),
        ("cron", "list", "--all", "--json"),
        ("config", "get", "plugins", "--json"),
        AGENT_SETTINGS,
    )
    evidence = _read(HostFacts(live=True), version, dreaming, cron)
    evidence.plugins = plugins.object() or ({} if plugins.is_unset() else None)
    evidence.agent_settings = agent_settings.object() or ({} if agent_settings.is_unset() else None)
    owner = dig(evidence.plugins, "slots", "memory")
    if isinstance(owner, str) and owner not in ("", "none", MEMORY_CORE):
        # The switch that counts belongs to whichever plugin holds the memory slot.
        switch = dig(evidence.plugins, "entries", owner, "config", "dreaming", "enabled")
        evidence.memory_plugin = owner
        evidence.dreaming = "off" if switch is False else "on"
        if switch is None:
            evidence.dreaming = "unset"
    return evidence


def agents(reply: Reply) -> list[Agent]:
    """The answer to LIST_AGENTS; empty if there was none."""
    with suppress(DreamError, KeyError, TypeError):
        return [
            Agent(str(agent["id"]), os.path.expanduser(agent["workspace"]), agent.get("isDefault") is True)
            for agent in reply.value()
        ]
    return []


def agent_setting(settings: Json | None, agent: str | None, *keys: str) -> Any:
    """An agent's own value, else the default. 2026.7 keeps agents in a list, later releases in a map."""
    listed = dig(settings, "list")
    own = [entry for entry in listed if dig(entry, "id") == agent] if isinstance(listed, list) else []
    layers = [*own, dig(settings, "entries", agent or ""), dig(settings, "defaults")]
    return next((value for layer in layers if (value := dig(layer, *keys)) is not None), None)


def installed_version() -> Version | None:
    """For a command that also works with no host: None if no `openclaw` answers."""
    with suppress(DreamError):
        return parse_version(*ask(("--version",)))
    return None


def parse_version(reply: Reply) -> Version:
    found = re.search(f"OpenClaw v?{_NUMBER}", reply.output)
    if not found and "node" not in reply.output.lower():  # a complaint about Node.js is full of versions too
        found = re.search(_NUMBER, reply.output)
    if reply.failed or not found:
        raise reply.fault("VERSION_INVALID")
    return Version(*map(int, found.groups("0")))


def saved(path: str) -> Reply:
    try:
        return Reply(path, read_file(path).decode("utf-8-sig", "replace").lstrip())
    except DreamError as error:
        raise DreamError("EVIDENCE_MISSING", error.message, "Save the command's output there again.") from None


def _read(evidence: HostFacts, version: Reply, dreaming: Reply, cron: Reply) -> HostFacts:
    """Each fact on its own, so that one report names every fault."""
    try:
        evidence.version = parse_version(version)
        if evidence.version < MINIMUM:
            message = f"OpenClaw {evidence.version} is older than {MINIMUM}, the oldest supported release."
            raise DreamError("OPENCLAW_TOO_OLD", message, "Upgrade OpenClaw.")
    except DreamError as error:
        evidence.faults.append(error.finding())
    try:
        evidence.dreaming = _switch(dreaming, evidence.live)
    except DreamError as error:
        evidence.faults.append(error.finding())
    try:
        evidence.jobs = _all_jobs(cron, evidence.live)
    except DreamError as error:
        evidence.faults.append(error.finding())
    return evidence


def _switch(reply: Reply, live: bool) -> str:
    # 2026.7 leaves an empty file for an unset key and for a broken configuration alike.
    # A broken one fails the job list too, so it is still refused.
    if reply.is_unset() or not (live or reply.output):
        return "unset"
    value = reply.value()
    if not isinstance(value, bool):
        raise _drift(reply, "is neither true nor false")
    return "on" if value else "off"


def _all_jobs(reply: Reply, live: bool) -> list[Json]:
    """2026.7 lists 200 jobs at most, and gives the rest only through the gateway's paging call."""
    jobs: list[Json] = []
    first, page = reply, reply.value()
    for _ in range(_MAX_PAGES):
        batch = _checked_jobs(reply, page)
        if page.get("offset", 0) != len(jobs):
            break
        jobs += batch
        total = page.get("total")
        if not page.get("hasMore") and not (isinstance(total, int) and total > len(jobs)):
            return jobs
        if not live or not batch:
            break
        query = json.dumps({"includeDisabled": True, "offset": len(jobs), "limit": _PAGE}, separators=(",", ":"))
        [reply] = ask(("gateway", "call", "cron.list", "--params", query, "--json"))
        if "jobs" not in (page := reply.object()):
            break
    raise DreamError(
        "CRON_LIST_TRUNCATED",
        f"{first.source} holds only part of the job list, and another writer may be in the rest.",
        "Check `openclaw gateway call cron.list --json`, or remove jobs until at most 200 are left."
        if live
        else "Run this without evidence files: it then fetches the rest of the list itself.",
    )


def _checked_jobs(reply: Reply, page: Any) -> list[Json]:
    """Required fields must be there, with their types. Further fields are the host's own business."""
    jobs = dig(page, "jobs")
    if not isinstance(jobs, list):
        raise _drift(reply, "has no list of jobs")
    for number, job in enumerate(jobs, 1):
        for field, kind in _JOB_FIELDS.items():
            if not isinstance(dig(job, field), kind):
                raise _drift(reply, f"has no valid `{field}` in job {number}")
    return jobs


def _drift(reply: Reply, cause: str) -> DreamError:
    remedy = "Use the command's output unchanged. If it is unchanged, this OpenClaw release is not supported yet."
    return DreamError("CLI_SCHEMA", f"{reply.source} {cause}.", remedy)
