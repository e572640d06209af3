"""Which cron jobs consolidate memory, and whose."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import suppress

from _dream.errors import Json

from .evidence import LIST_AGENTS, Agent, HostFacts, agents
from .replies import ask

KEY_PREFIX = "signal-dreaming:"
_PHRASES = ("signal-dreaming", "dream-protocol.md", "memory dream consolidation", "run a dream consolidation")
_WRITING_COMMAND = re.compile(r"(?:autodream|run_guard)\.py|signal-dreaming (?:autodream|run[_-]guard)")
_ONLY_LOOKS = re.compile(r"--(?:dry-run|stats|demo|look)\b")
_BEFORE_WORKSPACE = re.compile(
    r"(?i)(?:workspace(?:[ _]root)?[ \t]?[:=]|workspace root"
    r"|autodream(?:\.py)?['\"]?|run_guard\.py['\"]? (?:start|night))"
    r"(?: --scheduled)?[ \t]{0,4}`?(?=['\"]?[/~])"
)
_UPKEEP = re.compile(r"(?i)\b(?:updat|edit|fold|distil|curat|maint[ae]|consolidat|rewrit|writ|prun)")
_LONGEST_PATH = 1024


def is_built_in(job: Json) -> bool:
    """The job of OpenClaw's own Dreaming. Each release marks it in some of these ways."""
    return (
        job.get("declarationKey") == "memory-core:memory-dreaming-promotion"
        or "[managed-by=memory-core.short-term-promotion]" in str(job.get("description"))
        or _prompt(job).strip() == "__openclaw_memory_core_short_term_promotion_dream__"
    )


def is_writer(job: Json) -> bool:
    if str(job.get("declarationKey")).startswith(KEY_PREFIX):
        return True
    # A command is judged by the script that it runs: the path of any of ours holds the skill's name.
    command = f"{_command(job)}\n{_prompt(job)}"
    if _WRITING_COMMAND.search(command) and not _ONLY_LOOKS.search(_command(job)):
        return True
    return any(phrase in f"{job['name']}\n{_prompt(job)}".lower() for phrase in _PHRASES)


def asks_for_upkeep(text: str) -> bool:
    """Whether a line names the index beside a word for changing it. A hint only: it never stops a night."""
    return any("MEMORY.md" in line and _UPKEEP.search(line) for line in text.splitlines())


def may_be_writer(job: Json) -> bool:
    """Such as the review that the host's stock AGENTS.md tells an agent to schedule for itself."""
    return not is_writer(job) and not is_built_in(job) and asks_for_upkeep(_prompt(job))


def writers(
    evidence: HostFacts, root: str, known: list[Agent] | None = None, writes: Callable[[Json], bool] = is_writer
) -> list[Json]:
    """The enabled writers of this workspace. One that cannot be placed elsewhere counts."""
    found = []
    for job in evidence.jobs or []:
        if not job["enabled"] or not writes(job):
            continue
        folders = list(_named_workspaces(job))
        if not folders and evidence.live:
            known = agents(*ask(LIST_AGENTS)) if known is None else known
            folders = [agent.workspace for agent in known if _runs_as(job, agent)]
        if not folders or any(same_folder(folder, root) for folder in folders):
            found.append(job)
    return found


def same_folder(one: str, other: str) -> bool:
    """By identity, so that links and macOS's indifference to case make no difference."""
    with suppress(OSError, ValueError):
        return os.path.samefile(one, other)
    return False


def _runs_as(job: Json, agent: Agent) -> bool:
    name = job.get("effectiveAgentId") or job.get("agentId")
    return bool(name == agent.id) if name else agent.is_default


def _prompt(job: Json) -> str:
    texts = (job["payload"].get(key) for key in ("message", "text"))
    return "\n".join(text for text in texts if isinstance(text, str))


def _command(job: Json) -> str:
    argv = job["payload"].get("argv")
    words = [str(word) for word in argv] if isinstance(argv, list) else []
    if len(words) == 3 and words[1] in ("-c", "-lc"):
        return words[2]
    return shlex.join(words) or str(job["payload"].get("script", ""))


def _named_workspaces(job: Json) -> Iterator[str]:
    """Absolute paths that the job gives as its workspace, by label or as a script's argument."""
    text = f"{_command(job)}\n{_prompt(job)}"
    for _, label in zip(range(20), _BEFORE_WORKSPACE.finditer(text)):
        path = _leading_path(text[label.end() : label.end() + _LONGEST_PATH].partition("\n")[0])
        if os.path.isabs(path) and not re.search(r"[$<{]", "" if os.path.isdir(path) else path):
            yield path


def _leading_path(text: str) -> str:
    """Prose does not mark where a path with spaces ends, so take the longest reading that is a folder."""
    if text[0] in "'\"":
        lexer = shlex.shlex(text, posix=True)
        lexer.whitespace_split, lexer.commenters = True, ""
        try:
            text = lexer.get_token() or ""
        except ValueError:
            return ""
    ends = [gap.start() for gap in re.finditer(r"[\s`。，；]|$", text)]
    readings = [
        os.path.expanduser(reading)
        for end in reversed(ends)
        for reading in (text[:end], text[:end].rstrip(".,;:)`"))
        if "\0" not in reading
    ]
    return next(filter(os.path.isdir, readings), readings[0] if readings else "")
