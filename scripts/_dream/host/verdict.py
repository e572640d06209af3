"""May this run write? Only on a supported host, with its own Dreaming off and no second writer."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from _dream.cli import HostOptions, command
from _dream.errors import DreamError, Finding, Json, as_json
from _dream.workspace import Workspace

from . import jobs
from .evidence import LIST_JOBS, HostFacts, all_jobs, installed_version
from .releases import AT_TOOL_WRITE, dream_refusal
from .replies import ask, dig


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
                self.facts = HostFacts(options)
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


def job_failures(workspace: Workspace) -> list[Finding]:
    """Return what the host reports of this workspace's failing jobs, or nothing if it does not answer."""
    with suppress(DreamError):
        writers = filter(jobs.is_writer, all_jobs(ask(LIST_JOBS)[0], live=True))
        return list(jobs.failures(jobs.of_workspace(writers, workspace.root)))
    return []
