"""The commands that write. Only `mark_surfaced` removes a result, and a copy is kept of work that is put aside."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable

from _dream import clock, files
from _dream.errors import DreamError, Finding, Json, as_json
from _dream.privacy.secrets import mask
from _dream.workspace import STATE_DIR, Workspace, parse_json, read_file

from . import locked_write, report
from .document import MAX_VALUE, SINGLE, STATE, TITLES, Checkpoint, field_named, is_nothing, result_id

COPIES = f"{STATE_DIR}/checkpoints"
MAX_COPIES = 20
MAX_DECISIONS = 12
Fields = dict[str, list[str]]

_COPY = re.compile(r"\d{8}T\d{9}Z-[a-z]+-[0-9a-f]{8}\.md")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\ud800-\udfff]")


def collect(flags: Fields, file: str | None) -> Fields:
    """Return the fields that were named. A flag overrides the file's single values, and adds to its lists."""
    fields = _from_file(file) if file is not None else {}
    for field, values in flags.items():
        fields[field] = values[-1:] if field in SINGLE else fields.get(field, []) + values
    if not fields:
        advice = "Give at least one of --objective, --step, --decision, --next, --blocker and --result."
        raise DreamError("NOTHING_TO_SAVE", f"{file} names no field." if file else "No field was given.", advice)
    return {field: [_one_line(field, value) for value in values] for field, values in fields.items()}


def _from_file(file: str) -> Fields:
    data = read_file(file)
    document = Checkpoint(data, file)
    if not document.original.text.lstrip().startswith(("{", "[")):
        return {field: document.values(field) for field in TITLES if field not in document.missing}
    fields: Fields = {}
    for key, value in parse_json(data, file).items():
        if value is None or key == "updatedAt":  # the save sets the time itself
            continue
        field = key if key in TITLES else field_named(key)
        values = value if isinstance(value, list) else [value]
        if not field or not all(isinstance(item, str) for item in values):
            message = f"{file}: {mask(key)[:60]!r} is not a field, or does not hold text. Nothing was saved."
            raise DreamError("INVALID_FIELD", message, f"Use strings or lists of them, under {', '.join(TITLES)}.")
        fields[field] = [" ".join(values)] if field in SINGLE else fields.get(field, []) + values
    return fields


def _one_line(field: str, value: str) -> str:
    # Some secrets are known by their lines, and some only once the lines are joined.
    line = mask(" ".join(mask(_CONTROLS.sub("", value)).split()))
    if len(line) > MAX_VALUE:
        message = f"{TITLES[field]}: {len(line)} characters, and a value holds at most {MAX_VALUE}. Nothing was saved."
        advice = "Put the detail in today's log or another file, and save one sentence that names that file."
        raise DreamError("VALUE_TOO_LONG", message, advice)
    return line


def save(workspace: Workspace, fields: Fields) -> Json:
    given = {field: [value for value in values if not is_nothing(value)] for field, values in fields.items()}

    def change(document: Checkpoint) -> Json:
        old = document.values("objective")
        result: Json = {"objectiveChanged": bool(old) and _gist(given.get("objective", old)) != _gist(old)}
        if result["objectiveChanged"]:
            document.put_work_aside()
        for field, values in given.items():
            says_none = not values or values != fields[field]
            if field == "results" or (field == "decisions" and not says_none):
                document.add(field, values)
            else:
                document.replace(field, values)
        decisions = document.values("decisions") if "decisions" in given else []
        older = [value for value in decisions if value not in given["decisions"]]
        if dropped := older[: max(0, len(decisions) - MAX_DECISIONS)]:
            document.remove("decisions", dropped)
            result["droppedDecisions"] = dropped
        document.set_stamp(clock.stamp())
        return result

    result = _apply(workspace, change, "save")
    if dropped := len(result.get("droppedDecisions", ())):
        message = f"{STATE} keeps {MAX_DECISIONS} decisions. The {dropped} oldest are only in {result['copy']}."
        advice = "Write those that still matter to today's log."
        result["warnings"].insert(0, Finding("DECISIONS_DROPPED", message, advice).json())
    return result


def _gist(objective: list[str]) -> str:
    return " ".join(objective).casefold().rstrip(".。")


def clear(workspace: Workspace) -> Json:
    def change(document: Checkpoint) -> Json:
        document.put_work_aside()
        document.set_stamp(clock.stamp())
        return {}

    if not workspace.exists(STATE):
        return {"ok": True, "file": STATE, "status": "missing", "unsurfaced": [], "warnings": []}
    return _apply(workspace, change, "clear")


def mark_surfaced(workspace: Workspace, ids: list[str]) -> Json:
    """Remove results by id, never all of them: one that arrived since the caller looked must stay."""

    def change(document: Checkpoint) -> Json:
        results = {result_id(value): value for value in document.values("results")}
        if unknown := [wanted for wanted in ids if wanted not in results]:
            message = f"{STATE} has no unsurfaced result with the id {unknown[0][:20]!r}. Nothing was changed."
            raise DreamError("UNKNOWN_RESULT", message, f"See the ids with: {report.command(workspace, 'show')}")
        surfaced = [results[wanted] for wanted in dict.fromkeys(ids)]
        document.remove("results", surfaced)
        return {"surfaced": surfaced}

    return _apply(workspace, change, "surfaced")


def _apply(workspace: Workspace, change: Callable[[Checkpoint], Json], command: str) -> Json:
    """Have `change` edit the file, and return the command's result with the keys that `change` gave."""
    result: Json = {}

    def attempt(data: bytes | None) -> bytes:
        nonlocal result
        document = Checkpoint(data)
        result = {"ok": True, "file": STATE, **change(document)}
        if document.needs_copy and data:
            result["copy"] = _keep_copy(workspace, data, command)
        result.update(status=report.status(document), unsurfaced=report.unsurfaced(document))
        result["warnings"] = as_json(report.waiting(workspace, document))
        return document.encoded()

    locked_write.update(workspace, STATE, attempt)
    return result


def _keep_copy(workspace: Workspace, data: bytes, command: str) -> str:
    """Save `data` among the last copies, named as the plugin names its own, and return the path."""
    for name in list(filter(_COPY.fullmatch, workspace.names(COPIES)))[: 1 - MAX_COPIES]:
        files.remove(f"{workspace.path(COPIES)}/{name}")
    if not workspace.exists(f"{COPIES}/.gitignore"):
        files.write(workspace.writable_path(f"{COPIES}/.gitignore"), b"*\n", private=True)
    path = f"{COPIES}/{re.sub('[-:.]', '', clock.stamp())}-{command}-{hashlib.sha256(data).hexdigest()[:8]}.md"
    files.write(workspace.writable_path(path), data, private=True)
    return path
