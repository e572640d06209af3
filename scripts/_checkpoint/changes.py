"""The commands that write. Only `mark_surfaced` removes a result, and a copy is kept of work that is put aside."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable

from _dream import clock, files
from _dream.encoding import decode
from _dream.errors import DreamError, Finding, Json, as_json
from _dream.workspace import STATE_DIR, Workspace

from . import locked_write, report
from .arguments import Fields
from .document import TITLES, Checkpoint, is_nothing, result_id
from .report import STATE

COPIES = f"{STATE_DIR}/checkpoints"
MAX_COPIES = 20
MAX_DECISIONS = 12
_COPY = re.compile(r"\d{8}T\d{9}Z-[a-z]+-[0-9a-f]{8}\.md")

# It edits the document, adds keys to the result, and returns why the old file needs a copy, if it does.
_Change = Callable[[Checkpoint, Json], str]


def save(workspace: Workspace, fields: Fields) -> Json:
    def change(document: Checkpoint, result: Json) -> str:
        given = {field: [value for value in values if not is_nothing(value)] for field, values in fields.items()}
        old = document.values("objective")
        result["objectiveChanged"] = bool(old) and _gist(given.get("objective", old)) != _gist(old)
        reason = _put_work_aside(document, "objective") if result["objectiveChanged"] else ""
        for field, values in given.items():
            withdrawn = not values or len(values) < len(fields[field])  # "none" was among them
            if field == "results" or (field == "decisions" and not withdrawn):
                document.add(field, values)
                continue
            if document.is_elaborate(field):
                reason = reason or "replaced"
            document.replace(field, list(dict.fromkeys(values)))
        decisions = document.values("decisions") if "decisions" in given else []
        older = [value for value in decisions if value not in given["decisions"]]
        if dropped := older[: max(0, len(decisions) - MAX_DECISIONS)]:
            document.remove("decisions", dropped)
            result["droppedDecisions"], reason = dropped, reason or "decisions"
        document.set_stamp(clock.stamp())
        return reason

    return _apply(workspace, change)


def clear(workspace: Workspace) -> Json:
    def change(document: Checkpoint, _: Json) -> str:
        document.set_stamp(clock.stamp())
        return _put_work_aside(document, "clear")

    if not workspace.exists(STATE):
        return {"ok": True, "file": STATE, "status": "missing", "unsurfaced": [], "warnings": []}
    return _apply(workspace, change)


def mark_surfaced(workspace: Workspace, ids: list[str]) -> Json:
    """Remove results by id, never all of them: one that arrived since the caller looked must stay."""

    def change(document: Checkpoint, result: Json) -> str:
        results = {result_id(value): value for value in document.values("results")}
        if unknown := [wanted for wanted in ids if wanted not in results]:
            message = f"{STATE} has no unsurfaced result with the id {unknown[0][:20]!r}. Nothing was changed."
            raise DreamError("UNKNOWN_RESULT", message, f"See the ids with: {report.command(workspace, 'show')}")
        result["surfaced"] = [results[wanted] for wanted in dict.fromkeys(ids)]
        document.remove("results", result["surfaced"])
        return "surfaced"

    return _apply(workspace, change)


def _put_work_aside(document: Checkpoint, reason: str) -> str:
    """Empty all but the results. Return `reason` if there was any work."""
    work = [field for field in TITLES if field != "results"]
    had_work = any(map(document.values, work))
    for field in work:
        document.replace(field, [])
    return reason if had_work else ""


def _apply(workspace: Workspace, change: _Change) -> Json:
    result: Json = {}

    def attempt(data: bytes | None) -> bytes:
        decoded = decode(data or b"", STATE)
        document = Checkpoint(decoded.text)
        result.clear()
        if (reason := change(document, result)) and data:
            result["copy"] = _keep_copy(workspace, data, reason)
        warnings = report.waiting(workspace, document)
        if dropped := len(result.get("droppedDecisions", ())):
            message = f"{STATE} keeps {MAX_DECISIONS} decisions. The {dropped} oldest are only in {result['copy']}."
            warnings.insert(0, Finding("DECISIONS_DROPPED", message, "Write those that still matter to today's log."))
        text = document.text()
        result.update(status=report.status(document), unsurfaced=report.unsurfaced(document))
        result["warnings"] = as_json(warnings)
        return decoded.encode(text)

    locked_write.update(workspace, STATE, attempt)
    return {"ok": True, "file": STATE, **result}


def _gist(objective: list[str]) -> str:
    return " ".join(objective).casefold().rstrip(".。")


def _keep_copy(workspace: Workspace, data: bytes, reason: str) -> str:
    """Save `data` among the last copies, named as the plugin names its own, and return the path."""
    earlier = list(filter(_COPY.fullmatch, workspace.names(COPIES)))
    ending = f"-{hashlib.sha256(data).hexdigest()[:8]}.md"
    if earlier and earlier[-1].endswith(ending):
        return f"{COPIES}/{earlier[-1]}"
    if not workspace.exists(f"{COPIES}/.gitignore"):
        locked_write.update(workspace, f"{COPIES}/.gitignore", lambda _: b"*\n", private=True)
    name = f"{re.sub('[-:.]', '', clock.stamp())}-{reason}{ending}"
    locked_write.update(workspace, f"{COPIES}/{name}", lambda _: data, private=True)
    for old in [other for other in earlier if other != name][: 1 - MAX_COPIES]:
        files.remove(f"{workspace.path(COPIES)}/{old}")
    return f"{COPIES}/{name}"
