"""A result as the text that is printed: one bounded JSON object, or the same for a person."""

from __future__ import annotations

import errno
import json
import os
import sys
from collections.abc import Iterator
from typing import NamedTuple

from .errors import DreamError, Json

MAX_OUTPUT = 15_800  # the host cuts a tool result at 16,000 characters or more, and says so only in some versions
_CUT = "\n[cut to fit]"
_MAX_CUTS = 100
_SHORT = 200  # an id, a path or a command is of no use in part
_RECORD_KEYS = 40  # an object with more is a table
_VERDICT = ("ok", "code", "status", "runId", "message", "next", "summary", "noop", "more")


class Result(NamedTuple):
    data: Json
    text: str | None = None  # the form for a person; derived from `data` if missing
    bounded: bool = True  # False for text that is going to a person's terminal


def width(text: str) -> int:
    """Length as the host counts it, in UTF-16 units."""
    return len(text.encode("utf-16-le", "replace")) // 2


def failure(error: BaseException) -> Json:
    """Any exception as a result with a code, a cause and a next step."""
    if isinstance(error, OSError):
        code = errno.errorcode.get(error.errno or 0, "ERROR")
        remedy = "Free some disk space" if code in ("ENOSPC", "EDQUOT") else "Check that path and its permissions"
        message = f"{error.filename or 'A file'}: {error.strerror or error}."
        error = DreamError(code, message, f"{remedy}, then run the command again. Nothing was lost.")
    elif isinstance(error, KeyboardInterrupt):
        error = DreamError("INTERRUPTED", "Interrupted.", "What was committed stays. Run it again to go on.")
    elif not isinstance(error, DreamError):
        if os.environ.get("SIGNAL_DREAMING_DEBUG"):
            raise error
        message = f"Unexpected {type(error).__name__}: {str(error)[:200]}"
        error = DreamError("ERROR", message, "Report this. SIGNAL_DREAMING_DEBUG=1 shows where it happened.")
    return {"ok": False, "code": error.code, "message": error.message, "next": error.next_step, **error.details}


def render(result: Result, form: str) -> str:
    """A result in the form "json" or "text", cut to MAX_OUTPUT."""
    if form != "text":
        return _bounded_json(json.loads(json.dumps(result.data)))
    text = "\n".join(_outline(result.data)) if result.text is None else result.text
    if result.bounded and width(text) > MAX_OUTPUT:
        return text.encode("utf-16-le", "replace")[: 2 * (MAX_OUTPUT - 30)].decode("utf-16-le", "ignore") + _CUT
    return text


def _bounded_json(data: Json) -> str:
    """`data` as JSON, once its largest parts are shortened in place. `truncated` gives their true lengths."""
    # A night with nothing to do is one line, whichever form is asked for.
    is_idle = data.get("noop") and "schema" not in data
    fits = width(json.dumps(data, ensure_ascii=False, indent=2)) <= MAX_OUTPUT  # indentation goes before any content
    indent = 2 if fits and not is_idle else None
    cut: dict[str, int] = {}

    def printed(kept: Json) -> str:
        return json.dumps({**kept, "truncated": cut} if cut else kept, ensure_ascii=False, indent=indent)

    for _ in range(_MAX_CUTS):
        if (excess := width(text := printed(data)) - MAX_OUTPUT) <= 0:
            return text
        size, holder, key = max(_cuttable(data), key=lambda found: found[0], default=(0, data, ""))
        if size < _SHORT:
            break
        value = holder[key]
        cut.setdefault(key[:_SHORT], len(value))
        keep = int(len(value) * max(0.25, min(0.9, 1 - excess / size)))
        holder[key] = dict(list(value.items())[:keep]) if isinstance(value, dict) else value[:keep]
    # No part is large, but there are too many. The verdict is what must arrive.
    cut = {"keys": len(data)}
    verdict = {key: data[key] for key in _VERDICT if key in data}
    return printed({key: said if isinstance(said, bool) else str(said)[:_SHORT] for key, said in verdict.items()})


def _cuttable(holder: Json) -> Iterator[tuple[int, Json, str]]:
    """Every list, string and table that could be shortened, with its printed size. A record keeps its keys."""
    for key, value in holder.items():
        only_child = value[0] if isinstance(value, list) and len(value) == 1 else value
        if isinstance(only_child, dict) and len(only_child) <= _RECORD_KEYS:
            yield from _cuttable(only_child)
        elif isinstance(value, (list, str, dict)):
            yield width(json.dumps(value, ensure_ascii=False)), holder, key


def _outline(data: Json, indent: str = "") -> Iterator[str]:
    """Any result as indented `key: value` lines."""
    for key, value in data.items():
        if key == "schema" or value in (None, "", [], {}):
            continue
        if isinstance(value, dict):
            yield f"{indent}{key}:"
            yield from _outline(value, indent + "  ")
        elif isinstance(value, list):
            yield f"{indent}{key}:"
            for item in value:
                lines = list(_outline(item)) if isinstance(item, dict) else [str(item)]
                yield f"{indent}  - " + "\n".join(lines).replace("\n", f"\n{indent}    ")
        else:
            shown = {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value)
            yield f"{indent}{key}: " + shown.replace("\n", f"\n{indent}  ")


def emit(text: str) -> None:
    try:
        sys.stdout.buffer.write(text.encode("utf-8", "replace") + b"\n")
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
