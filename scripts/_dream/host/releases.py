"""What each range of OpenClaw releases does. No other module compares versions."""

from __future__ import annotations

from typing import NamedTuple

from _dream.errors import Finding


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
    dreams_by_default: bool = False
    triggers_by_default: bool = False
    plugins_need_consent: bool = False  # `--accept-capabilities`, and conversation access for the prompt hook
    trigger_has_exec: bool = False  # otherwise a trigger script says `tools.call("exec", ...)`
    exec_waits: bool = False  # otherwise a slow command is backgrounded, and only the `process` tool reaches it
    infer_takes_agent: bool = False  # otherwise `infer model run` has no --agent, and uses the default one


# A row holds until the next begins.
RELEASES = (
    Release(MINIMUM, NEVER),
    # Only betas bear these numbers. They lead to 2026.8, and none was run, so the row assumes the worse of each.
    Release(Version(2026, 7, 2), AT_TOOL_WRITE, dreams_by_default=True),
    # The extended-stable line.
    Release(Version(2026, 7, 33), AT_LOAD),
    Release(
        Version(2026, 8, 1),
        AT_TOOL_WRITE,
        dreams_by_default=True,
        triggers_by_default=True,
        plugins_need_consent=True,
        trigger_has_exec=True,
        exec_waits=True,
        infer_takes_agent=True,
    ),
)


def release_of(version: Version | None) -> Release:
    """An unknown version counts as the newest, and one that is too old as the oldest."""
    return next((row for row in reversed(RELEASES) if row.since <= (version or NEWEST_TESTED)), RELEASES[0])


def dream_refusal(version: Version | None) -> Finding | None:
    """Why no dream may write on this release, if that is so."""
    if version is None or release_of(version).checks_index != AT_LOAD:
        return None
    safe = next(row.since for row in RELEASES if row.since > version and row.checks_index != AT_LOAD)
    return Finding(
        "OPENCLAW_DROPS_INDEX",
        f"No dream runs on OpenClaw {version}: once the agent has written MEMORY.md, this release leaves the file out "
        "of every prompt as soon as anything else changes it.",
        f"The owner can upgrade OpenClaw to {safe} or later ({NEWEST_TESTED} is the newest tested). "
        "The logs wait until then; `undo` and `forget` still work.",
    )
