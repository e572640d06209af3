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
_WORK = [field for field in TITLES if field != "results"]


class _Edit:
    """One attempt at a change, made on the file as it stands in this writer's turn."""

    def __init__(self, workspace: Workspace, data: bytes | None) -> None:
        self._workspace, self._data = workspace, data
        self._decoded = decode(data or b"", STATE)
        self.document = Checkpoint(self._decoded.text)
        self.details: Json = {}
        self.warnings: list[Finding] = []

    def keep_copy(self, reason: str) -> str:
        if self._data and "copy" not in self.details:
            self.details["copy"] = _keep_copy(self._workspace, self._data, reason)
        return str(self.details.get("copy", ""))

    def put_work_aside(self, reason: str) -> None:
        if any(map(self.document.values, _WORK)):
            self.keep_copy(reason)
        for field in _WORK:
            self.document.replace(field, [])

    def encoded(self) -> bytes:
        self.document.normalise()
        return self._decoded.encode(self.document.text())


def save(workspace: Workspace, fields: Fields) -> Json:
    def change(edit: _Edit) -> None:
        document = edit.document
        given = {field: [value for value in values if not is_nothing(value)] for field, values in fields.items()}
        old = document.values("objective")
        edit.details["objectiveChanged"] = bool(old) and _gist(given.get("objective", old)) != _gist(old)
        if edit.details["objectiveChanged"]:
            edit.put_work_aside("objective")
        for field, values in given.items():
            withdrawn = not values or len(values) < len(fields[field])  # "none" was among them
            if field == "results" or (field == "decisions" and not withdrawn):
                document.add(field, values)
            else:
                if document.is_elaborate(field):
                    edit.keep_copy("replaced")
                document.replace(field, list(dict.fromkeys(values)))
        if "decisions" in given:
            _shorten_decisions(edit, given["decisions"])
        document.set_stamp(clock.stamp())

    return _apply(workspace, change)


def clear(workspace: Workspace) -> Json:
    def change(edit: _Edit) -> None:
        edit.put_work_aside("clear")
        edit.document.set_stamp(clock.stamp())

    if not workspace.exists(STATE):
        return {"ok": True, "file": STATE, "status": "missing", "unsurfaced": [], "warnings": []}
    return _apply(workspace, change)


def mark_surfaced(workspace: Workspace, ids: list[str]) -> Json:
    """By id, and never "all": a result that arrived since the caller looked must stay. The time stays too."""

    def change(edit: _Edit) -> None:
        results = {result_id(value): value for value in edit.document.values("results")}
        if unknown := [wanted for wanted in ids if wanted not in results]:
            raise DreamError(
                "UNKNOWN_RESULT",
                f"{STATE} has no unsurfaced result with the id {unknown[0][:20]!r}. Nothing was changed.",
                f"See the ids with: {report.command(workspace, 'show')}",
            )
        edit.keep_copy("surfaced")
        edit.details["surfaced"] = [results[wanted] for wanted in dict.fromkeys(ids)]
        edit.document.remove("results", edit.details["surfaced"])

    return _apply(workspace, change)


def _apply(workspace: Workspace, change: Callable[[_Edit], None]) -> Json:
    attempts: list[_Edit] = []

    def attempt(data: bytes | None) -> bytes:
        attempts.append(_Edit(workspace, data))
        change(attempts[-1])
        return attempts[-1].encoded()

    locked_write.update(workspace, STATE, attempt)
    edit = attempts[-1]
    return {
        "ok": True,
        "file": STATE,
        "status": report.status(edit.document),
        **edit.details,
        "unsurfaced": report.unsurfaced(edit.document),
        "warnings": as_json(edit.warnings + report.waiting(workspace, edit.document)),
    }


def _gist(objective: list[str]) -> str:
    return " ".join(objective).casefold().rstrip(".。")


def _shorten_decisions(edit: _Edit, just_given: list[str]) -> None:
    decisions = edit.document.values("decisions")
    dropped = [value for value in decisions if value not in just_given][: max(0, len(decisions) - MAX_DECISIONS)]
    if dropped:
        copy = edit.keep_copy("decisions")
        edit.document.remove("decisions", dropped)
        edit.details["droppedDecisions"] = dropped
        message = f"{STATE} keeps {MAX_DECISIONS} decisions. The {len(dropped)} oldest are now only in {copy}."
        edit.warnings.append(Finding("DECISIONS_DROPPED", message, "Write those that still matter to today's log."))


def _keep_copy(workspace: Workspace, data: bytes, reason: str) -> str:
    """Named and bounded as the plugin's copies are."""
    earlier = list(filter(_COPY.fullmatch, workspace.names(COPIES)))
    ending = f"-{hashlib.sha256(data).hexdigest()[:8]}.md"
    if earlier and earlier[-1].endswith(ending):
        return f"{COPIES}/{earlier[-1]}"
    name = f"{re.sub('[-:.]', '', clock.stamp())}-{reason}{ending}"
    locked_write.update(workspace, f"{COPIES}/{name}", lambda _: data, private=True)
    for old in [other for other in earlier if other != name][: 1 - MAX_COPIES]:
        files.remove(f"{workspace.path(COPIES)}/{old}")
    return f"{COPIES}/{name}"
