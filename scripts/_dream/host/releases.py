"""What each range of OpenClaw releases does. No other module compares versions."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import NamedTuple

from _dream.errors import DreamError, Finding

from .replies import Reply, ask


class Version(NamedTuple):
    year: int
    month: int
    patch: int
    build: int = 0

    def __str__(self) -> str:
        return f"{self.year}.{self.month}.{self.patch}" + (f"-{self.build}" if self.build else "")


MINIMUM = Version(2026, 7, 1, 2)
NEWEST_TESTED = Version(2026, 9, 6)
# When the host compares MEMORY.md with the hash that it stored at the agent's last write.
NEVER, AT_LOAD, AT_TOOL_WRITE = "never", "at load", "at tool write"


class Release(NamedTuple):
    since: Version
    checks_index: str
    dreams_by_default: bool = True
    triggers_by_default: bool = True
    plugins_need_consent: bool = True  # `--accept-capabilities`
    trigger_has_exec: bool = True  # otherwise a trigger script says `tools.call("exec", ...)`
    exec_waits: bool = True  # otherwise a slow command is backgrounded, and only the `process` tool reaches it
    infer_takes_agent: bool = True  # otherwise `infer model run` has no --agent, and uses the default one
    needs_restart: bool = True  # before a new plugin or setting applies


_JULY = Release(MINIMUM, NEVER, False, False, False, False, False, False)
# A row holds until the next begins.
RELEASES = (
    _JULY,
    # Only betas bear these numbers. None was run, so the row assumes the worse of its neighbours.
    _JULY._replace(since=Version(2026, 7, 2), checks_index=AT_TOOL_WRITE, dreams_by_default=True),
    _JULY._replace(since=Version(2026, 7, 33), checks_index=AT_LOAD),  # the extended-stable line
    Release(Version(2026, 8, 1), AT_TOOL_WRITE),
    Release(Version(2026, 9, 6), AT_TOOL_WRITE, needs_restart=False),
)


def parse_version(reply: Reply) -> Version:
    found = re.search(r"(?m)^(?:OpenClaw )?v?(\d{1,9})\.(\d{1,9})\.(\d{1,9})(?:-(\d{1,9}))?", reply.output)
    if reply.failed or not found:
        raise reply.fault("VERSION_INVALID")
    return Version(*map(int, found.groups("0")))


def installed_version() -> Version | None:
    """Return the version, or None if no `openclaw` answers."""
    with suppress(DreamError):
        return parse_version(*ask(("--version",)))
    return None


def release_of(version: Version | None) -> Release:
    """Return the version's row. An unknown one counts as the newest, and one that is too old as the oldest."""
    return next((row for row in reversed(RELEASES) if row.since <= (version or NEWEST_TESTED)), RELEASES[0])


def dream_refusal(version: Version | None) -> Finding | None:
    """Return why no dream may write on this release, if that is so."""
    if version and version < MINIMUM:
        message = f"OpenClaw {version} is older than {MINIMUM}, the oldest supported release."
        return Finding("OPENCLAW_TOO_OLD", message, "Upgrade OpenClaw.")
    if version is None or release_of(version).checks_index != AT_LOAD:
        return None
    safe = next(row.since for row in RELEASES if row.since > version and row.checks_index != AT_LOAD)
    message = f"No dream runs on OpenClaw {version}: it drops MEMORY.md from every prompt once a script changes it."
    remedy = f"The owner can upgrade to {safe} or later. The logs wait until then; `undo` and `forget` still work."
    return Finding("OPENCLAW_DROPS_INDEX", message, remedy)
