"""May this run write? Only on a supported host, with its own Dreaming off and no second writer."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from _dream.cli import HostOptions, command, quote
from _dream.errors import DreamError, Finding, Json, as_json
from _dream.workspace import Workspace

from . import jobs
from .evidence import HostFacts, dreaming_key, gather, installed_version
from .releases import AT_TOOL_WRITE, dream_refusal


class HostVerdict(NamedTuple):
    errors: list[Finding]
    warnings: list[Finding]
    writers: list[Json]
    version: str | None = None
    timezone: str | None = None  # as `HostFacts.timezone`


def judge(workspace: Workspace, options: HostOptions, read_only: bool = False) -> HostVerdict:
    errors: list[Finding] = []
    warnings: list[Finding] = []
    try:
        workspace.check_layout()
    except DreamError as error:
        errors.append(error.finding())
    if options.no_host:
        return HostVerdict(errors, warnings, [])

    try:
        evidence = gather(options)
    except DreamError as error:
        return HostVerdict([*errors, error.finding()], warnings, [])
    setup = command("preflight.py", workspace.root, "--setup", "--text")

    if refusal := dream_refusal(evidence.version):
        (warnings if read_only else errors).append(refusal)
    errors += evidence.faults

    if rival := next(_built_in_dreaming(evidence), None):
        if read_only:
            warnings.append(rival._replace(code="READ_ONLY_ONLY", message=f"{rival.message} No run may write."))
        else:
            errors.append(rival)

    writers = [{"id": job["id"][:80], "name": job["name"][:80]} for job in jobs.writers(evidence, workspace.root)]
    if len(writers) > 1:
        errors.append(_several_writers(writers))
    elif not writers and evidence.jobs is not None:
        message = "No enabled cron job consolidates this workspace."
        finding = Finding("NO_SCHEDULED_WRITER", message, f"The owner can add one; see: {setup}")
        (errors if options.scheduled and not read_only else warnings).append(finding)

    if evidence.version and evidence.release.checks_index == AT_TOOL_WRITE and not evidence.has_plugin:
        state = "is not enabled" if evidence.plugins is not None else "does not show in this evidence"
        message = (
            f"On OpenClaw {evidence.version}, a direct edit of MEMORY.md by the agent after a dream can drop the index "
            f"from every later prompt. The plugin that prevents this {state}."
        )
        warnings.append(Finding("INDEX_UNGUARDED", message, f"The owner can install it; see: {setup}"))
    return HostVerdict(
        errors, warnings, writers, str(evidence.version) if evidence.version else None, evidence.timezone
    )


def _built_in_dreaming(evidence: HostFacts) -> Iterator[Finding]:
    """Each sign that OpenClaw's own Dreaming writes MEMORY.md too, the switch first."""
    code = "NATIVE_DREAMING_ENABLED"
    if evidence.dreaming and not evidence.dreaming_is_off:
        why = "" if evidence.dreaming == "on" else " (its switch is unset, and the default is on)"
        switch_off = f"openclaw config set {quote(dreaming_key(evidence.memory_plugin))} false"
        remedy = f"The owner can run `{switch_off}` and restart the gateway."
        yield Finding(code, f"OpenClaw's built-in Dreaming is on{why}, and it writes MEMORY.md too.", remedy)
    for job in evidence.jobs or []:
        if job["enabled"] and jobs.is_built_in(job):
            disable = f"openclaw cron disable {quote(job['id'][:80])}"
            remedy = f"The owner can restart the gateway and, if the job stays, run `{disable}`."
            yield Finding(code, "The cron job of OpenClaw's built-in Dreaming is still enabled.", remedy)


def _several_writers(writers: list[Json]) -> Finding:
    named = ", ".join(f"{writer['name']!r} ({writer['id']})" for writer in writers[:5])
    return Finding(
        "MULTIPLE_WRITERS",
        f"{len(writers)} enabled cron jobs may consolidate this workspace: {named}.",
        "The owner can keep one and run `openclaw cron disable ID` for the rest. "
        "A job for another workspace stops counting once its message says `Workspace root: /its/path`.",
    )


def require_write(
    workspace: Workspace, options: HostOptions, keep_zone: Callable[[str], None] | None = None
) -> list[Finding]:
    """The warnings, if this run may write. Otherwise raises the first error, with all of them as `errors`.

    If the host said what its time zone is, `keep_zone` is told.
    """
    verdict = judge(workspace, options)
    if verdict.errors:
        first = verdict.errors[0]
        raise DreamError(first.code, first.message, first.next, errors=as_json(verdict.errors))
    if keep_zone and verdict.timezone is not None:
        keep_zone(verdict.timezone)
    return verdict.warnings


def require_safe_release() -> None:
    """For a change that was drafted earlier, perhaps before an upgrade. With no host to ask, it passes."""
    if refusal := dream_refusal(installed_version()):
        raise DreamError(refusal.code, refusal.message, f"{refusal.next} If it does not manage WS, add --no-host.")
