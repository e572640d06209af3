"""The plugin's marks: who was speaking, and what the turn had read, when a line was written. They only lower trust."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from _dream.errors import BadFileError, Json
from _dream.markdown import blocks, words
from _dream.markdown.source_block import AGENT, Origin, SourceBlock
from _dream.names import log_date
from _dream.workspace import STATE_DIR, Workspace

from . import rows

PATH = f"{STATE_DIR}/origins/marks.jsonl"
_EVERY_LINE = "*"  # stands for the hashes of a very large write
# The host's tools that bring in nobody else's words. Any other tool may.
_OWN_TOOLS = {
    *("read", "ls", "write", "edit", "apply_patch", "exec", "process", "memory_search", "memory_get"),
    *("tool_call", "tool_search", "tool_describe", "session_status", "cron", "automations", "tts"),
    *("sessions_spawn", "message:send", "message:react", "get_goal", "update_goal", "progress_card"),
}


def load(workspace: Workspace) -> list[Json]:
    """Return the marks. If they cannot be read there are none, and the host's class for each log applies."""
    with suppress(BadFileError):
        shape = {"path": str, "lines": list, "read": list}
        found = rows.of_plugin(workspace.read(PATH) or b"")
        return [mark for mark in found if all(isinstance(mark.get(key), kind) for key, kind in shape.items())]
    return []


def marked_logs(workspace: Workspace) -> set[str]:
    """Return the files whose marks take the place of the host's class for the whole file."""
    return {mark["path"] for mark in load(workspace)}


def of_sender(row: Json, owners: Sequence[str]) -> Origin:
    """Return what the sender of a mark's turn, or of a turn of chat, does to its trust."""
    if row.get("sender") not in ("guest", "unnamed") or row.get("senderId") in owners:
        return AGENT
    if row["sender"] == "guest":
        return Origin("outside", "a guest")
    return Origin("suspect", "a direct chat, and OpenClaw has no commands.ownerAllowFrom to say if it is the owner's")


def lowest(origins: Iterable[Origin]) -> Origin:
    """Return the first of the least trusted."""
    return min(origins, key=lambda origin: (not origin.is_outside, origin.is_trusted))


def doubted_lines(marks: list[Json], path: str, owners: Sequence[str]) -> dict[str, Origin]:
    """Return by hash the lines of a file that a mark lowers. A log keeps its marks when it is moved or renamed."""
    origins: dict[str, Origin] = {}
    for mark in marks:
        if (log_date(mark["path"]) or mark["path"]) != (log_date(path) or path):
            continue
        origin = of_sender(mark, owners)
        if origin.is_trusted and not _OWN_TOOLS.issuperset(map(str, mark["read"])):
            origin = Origin("suspect", "written after outside content was read")
        for key in () if origin.is_trusted else map(str, mark["lines"]):
            origins[key] = lowest((origins.get(key, AGENT), origin))
    return origins


def lowered(
    found: Iterable[SourceBlock], text: str, doubted: dict[str, Origin], mend: Callable[[str], str] = str
) -> Iterator[SourceBlock]:
    """Yield the blocks of `mend(text)`, each trusted no more than its least trusted line."""
    by_text: dict[str, Origin] = {}
    for line in blocks.unix(text).split("\n"):
        origin = doubted.get(words.digest(line.strip(" \t"))) or doubted.get(_EVERY_LINE, AGENT)
        for part in mend(line).split("\n"):  # mending a shell's slips may split a line
            by_text[part] = lowest((by_text.get(part, AGENT), origin))
    lines = blocks.unix(mend(text)).split("\n")
    worst = lowest(doubted.values())  # for a line that mending has changed in some other way
    for block in found:
        own = [by_text.get(line, worst) for line in lines[block.line - 1 : block.last_line] if line.strip()]
        yield block._replace(origin=lowest((block.origin, *own)))
