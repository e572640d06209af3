"""The host's agents and cron jobs: which belong to a workspace, which write its memory, and which are failing."""

from __future__ import annotations

import json
import os
import re
import shlex
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from _dream.errors import DreamError, Finding, Json

from .replies import DRIFT, Reply, ask, dig

LIST_AGENTS = ("agents", "list", "--json")
LIST_JOBS = ("cron", "list", "--all", "--json")
KEY_PREFIX = "signal-dreaming:"
_MAX_PAGES = 25
_JOB_FIELDS = {"id": str, "name": str, "enabled": bool, "payload": dict}
_PHRASES = ("signal-dreaming", "dream-protocol.md", "memory dream consolidation", "run a dream consolidation")
_WRITING_COMMAND = re.compile(r"(?:autodream|run_guard)\.py|signal-dreaming (?:autodream|run[_-]guard)")
_ONLY_LOOKS = re.compile(r"--(?:dry-run|stats|demo|look)\b")
# A label or one of our commands, and the rest of the line, which starts with a path.
_WORKSPACE = re.compile(
    r"(?i)(?:workspace(?:[ _]root)?[ \t]?[:=]|workspace root"
    r"|autodream(?:\.py)?['\"]?|run_guard\.py['\"]? (?:start|night))"
    r"(?: --scheduled)?[ \t]{0,4}`?(?=(['\"]?[/~].{0,1024}))"
)


class Agent(NamedTuple):
    id: str
    workspace: str
    is_default: bool


def agents(reply: Reply) -> list[Agent]:
    """Return the agents in an answer to LIST_AGENTS, or none."""
    with suppress(DreamError, KeyError, TypeError):
        rows = reply.value()
        return [Agent(row["id"], os.path.expanduser(row["workspace"]), row.get("isDefault") is True) for row in rows]
    return []


def agent_of(root: str, known: list[Agent]) -> Agent | None:
    return next((agent for agent in known if same_folder(agent.workspace, root)), None)


def agent_setting(settings: Json | None, agent: Agent | None, *keys: str) -> Any:
    """Return an agent's own value, else the default. 2026.7 keeps agents in a list, later releases in a map."""
    name = agent.id if agent else None
    listed = [entry for entry in dig(settings, "list") or [] if dig(entry, "id") == name]
    for layer in (*listed, dig(settings, "entries", name or ""), dig(settings, "defaults")):
        if (value := dig(layer, *keys)) is not None:
            return value
    return None


def all_jobs(reply: Reply, live: bool) -> list[Json]:
    """Return every job. 2026.7 lists 200 at most, and gives the rest only through the gateway's paging call."""
    jobs: list[Json] = []
    page = reply.value()
    for _ in range(_MAX_PAGES):
        batch = dig(page, "jobs")
        if not isinstance(batch, list) or not all(map(_is_job, batch)):
            raise DreamError("CLI_SCHEMA", f"{reply.source} has no list of jobs with {', '.join(_JOB_FIELDS)}.", DRIFT)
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


def is_built_in(job: Json) -> bool:
    """Tell the job of OpenClaw's own Dreaming. Each release marks it in some of these ways."""
    return (
        job.get("declarationKey") == "memory-core:memory-dreaming-promotion"
        or "[managed-by=memory-core.short-term-promotion]" in str(job.get("description"))
        or prompt_of(job).strip() == "__openclaw_memory_core_short_term_promotion_dream__"
    )


def is_ours(job: Json) -> bool:
    return str(job.get("declarationKey")).startswith(KEY_PREFIX)


def is_writer(job: Json) -> bool:
    # A command is judged by the script that it runs: the path of any of ours holds the skill's name.
    runs_writer = _WRITING_COMMAND.search(_text(job)) and not _ONLY_LOOKS.search(_command(job))
    is_named = any(phrase in f"{job['name']}\n{prompt_of(job)}".lower() for phrase in _PHRASES)
    return is_ours(job) or bool(runs_writer) or is_named


def of_workspace(jobs: Iterable[Json], root: str, known: list[Agent] | None = None) -> Iterator[Json]:
    """Yield the jobs that cannot be placed in another workspace. Without `known`, the host is asked if need be."""
    for job in jobs:
        folders = list(_named_workspaces(job))
        if not folders:
            known = agents(*ask(LIST_AGENTS)) if known is None else known
            name = job.get("effectiveAgentId") or job.get("agentId")
            folders = [agent.workspace for agent in known if name == agent.id or (not name and agent.is_default)]
        if not folders or any(same_folder(folder, root) for folder in folders):
            yield job


def failures(writers: Iterable[Json]) -> Iterator[Finding]:
    """Yield a finding for each job that is failing, or that the host switched off for it."""
    for job in writers:
        name, job_id, count = job["name"][:80], shlex.quote(job["id"][:80]), dig(job, "state", "consecutiveErrors")
        remedy = f"See why with `openclaw cron runs --id {job_id}`."
        if not job["enabled"] and dig(job, "state", "autoDisabled"):
            message = f"OpenClaw switched the job {name!r} off, because it kept failing. No night runs."
            yield Finding("JOB_DISABLED", message, f"{remedy} Then run `openclaw cron enable {job_id}`.")
        elif job["enabled"] and count:
            yield Finding("JOB_FAILING", f"Failures in a row of the job {name!r}: {count}. Ten switch it off.", remedy)


def same_folder(one: str, other: str) -> bool:
    """Compare by identity, so that links and macOS's indifference to case make no difference."""
    with suppress(OSError, ValueError):
        return os.path.samefile(one, other)
    return False


def prompt_of(job: Json) -> str:
    return str(job["payload"].get("message") or job["payload"].get("text") or "")


def _command(job: Json) -> str:
    argv = job["payload"].get("argv")
    words = [str(word) for word in argv] if isinstance(argv, list) else []
    if len(words) == 3 and words[1] in ("-c", "-lc"):
        return words[2]
    return shlex.join(words) or str(job["payload"].get("script", ""))


def _text(job: Json) -> str:
    return f"{_command(job)}\n{prompt_of(job)}".replace("\0", "")


def _named_workspaces(job: Json) -> Iterator[str]:
    """Yield the absolute paths that the job gives as its workspace, by label or as a script's argument."""
    for label in islice(_WORKSPACE.finditer(_text(job)), 20):
        text = label[1]
        if quoted := re.match(r"""(?:'[^']*'|"[^"\\]*")+""", text):
            [text] = shlex.split(quoted[0])
        # Prose does not mark where a path with spaces ends, so take the longest reading that is a folder.
        readings = []
        for gap in re.finditer(r"[\s`。，；]|$", text):
            reading = os.path.expanduser(text[: gap.start()])
            readings += [reading.rstrip(".,;:)`"), reading]
        path = next(filter(os.path.isdir, reversed(readings)), readings[0])
        if os.path.isabs(path) and (os.path.isdir(path) or not re.search(r"[$<{]", path)):
            yield path
