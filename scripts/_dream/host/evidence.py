"""The facts about a host, from its own commands or from their saved output."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from _dream.cli import HostOptions
from _dream.errors import DreamError, Finding, Json
from _dream.workspace import read_file

from .releases import Version, release_of
from .replies import Command, Reply, ask, dig

PLUGIN_ID = "signal-dreaming"
LIST_AGENTS = ("agents", "list", "--json")
LIST_JOBS = ("cron", "list", "--all", "--json")
_DREAMING = "plugins.entries.{}.config.dreaming.enabled"
_MAX_PAGES = 25
_NUMBER = r"(\d{1,9})\.(\d{1,9})\.(\d{1,9})(?:-(\d{1,9}))?"
_JOB_FIELDS = {"id": str, "name": str, "enabled": bool, "payload": dict}
_DRIFT = "Use the command's output unchanged. If it is unchanged, this OpenClaw release is not supported yet."


class Agent(NamedTuple):
    id: str
    workspace: str
    is_default: bool


class HostFacts:
    """What is known. A fact that could not be had stays None, and `faults` says why."""

    def __init__(self, options: HostOptions) -> None:
        """Gather the facts. Raises if a named file, or `openclaw` itself, is missing."""
        self.live = not options.saved_outputs  # whether further questions can be put to the host
        self.faults: list[Finding] = []
        self.version: Version | None = None
        self.jobs: list[Json] | None = None
        self.dreams: bool | None = None  # whether the host's own Dreaming is on
        self.dreaming_key = _DREAMING.format("memory-core")
        self.plugins: Json | None = None
        self.agent_settings: Json | None = None
        if options.saved_outputs:
            version, dreaming, cron = map(_saved, options.saved_outputs)
        else:
            sections = map(setting, (self.dreaming_key, "plugins", "agents"))
            version, cron, dreaming, *groups = ask(("--version",), LIST_JOBS, *sections)
            self.plugins, self.agent_settings = ({} if group.is_unset() else group.object() or None for group in groups)
        with self._noting_faults():
            self.version = parse_version(version)
        self.release = release_of(self.version)
        with self._noting_faults():
            self.dreams = self._dreams(dreaming)
        with self._noting_faults():
            self.jobs = all_jobs(cron, self.live)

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
            raise DreamError("CLI_SCHEMA", f"{reply.source} is neither true nor false.", _DRIFT)
        return self.release.dreams_by_default if switch is None else switch


def setting(key: str) -> Command:
    return ("config", "get", key, "--json")


def agents(reply: Reply) -> list[Agent]:
    """Return the agents in an answer to LIST_AGENTS, or none."""
    with suppress(DreamError, KeyError, TypeError):
        rows = reply.value()
        return [Agent(row["id"], os.path.expanduser(row["workspace"]), row.get("isDefault") is True) for row in rows]
    return []


def agent_setting(settings: Json | None, agent: str | None, *keys: str) -> Any:
    """Return an agent's own value, else the default. 2026.7 keeps agents in a list, later releases in a map."""
    own = [entry for entry in dig(settings, "list") or [] if dig(entry, "id") == agent]
    layers = [*own, dig(settings, "entries", agent or ""), dig(settings, "defaults")]
    return next((value for layer in layers if (value := dig(layer, *keys)) is not None), None)


def installed_version() -> Version | None:
    """Return the version, or None if no `openclaw` answers."""
    with suppress(DreamError):
        return parse_version(*ask(("--version",)))
    return None


def parse_version(reply: Reply) -> Version:
    found = re.search(f"(?m)^(?:OpenClaw )?v?{_NUMBER}", reply.output)
    if reply.failed or not found:
        raise reply.fault("VERSION_INVALID")
    return Version(*map(int, found.groups("0")))


def all_jobs(reply: Reply, live: bool) -> list[Json]:
    """Return every job. 2026.7 lists 200 at most, and gives the rest only through the gateway's paging call."""
    jobs: list[Json] = []
    page = reply.value()
    for _ in range(_MAX_PAGES):
        batch = dig(page, "jobs")
        if not isinstance(batch, list) or not all(map(_is_job, batch)):
            raise DreamError("CLI_SCHEMA", f"{reply.source} has no list of jobs with {', '.join(_JOB_FIELDS)}.", _DRIFT)
        if page.get("offset", 0) != len(jobs):
            break
        jobs += batch
        if not page.get("hasMore") and not (isinstance(page.get("total"), int) and page["total"] > len(jobs)):
            return jobs
        query = json.dumps({"includeDisabled": True, "offset": len(jobs), "limit": 200}, separators=(",", ":"))
        if not live or not (page := ask(("gateway", "call", "cron.list", "--params", query, "--json"))[0].object()):
            break
    message = f"{reply.source} holds only part of the job list, and another writer may be in the rest."
    remedy = "Run this without evidence files, or remove jobs until at most 200 are left."
    raise DreamError("CRON_LIST_TRUNCATED", message, remedy)


def _is_job(job: object) -> bool:
    return all(isinstance(dig(job, field), kind) for field, kind in _JOB_FIELDS.items())


def _saved(path: str) -> Reply:
    try:
        return Reply(path, read_file(path).decode("utf-8-sig", "replace").lstrip())
    except DreamError as error:
        raise DreamError("EVIDENCE_MISSING", error.message, "Save the command's output there again.") from None
