"""What a save was given, from flags or a file: checked, masked, and one line a value."""

from __future__ import annotations

import re

from _dream.encoding import decode
from _dream.errors import DreamError
from _dream.privacy.secrets import mask
from _dream.workspace import parse_json, read_file

from .document import SINGLE, TITLES, Checkpoint, field_named

MAX_VALUE = 600
Fields = dict[str, list[str]]

_SHORT_KEYS = {"step": "step", "next": "next", "result": "results", "results": "results"}
_TIME_KEYS = ("updatedat", "lastupdated")  # the save sets the time itself
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\ud800-\udfff]")


def collect(flags: Fields, file: str | None) -> Fields:
    """Only the fields that were named. A flag overrides the file's single values, and adds to its lists."""
    fields = _from_file(file) if file is not None else {}
    for field, values in flags.items():
        fields[field] = values if field in SINGLE else fields.get(field, []) + values
    if not fields:
        advice = "Give at least one of --objective, --step, --decision, --next, --blocker and --result."
        raise DreamError("NOTHING_TO_SAVE", f"{file} names no field." if file else "No field was given.", advice)
    return {field: [_cleaned(field, value) for value in values] for field, values in fields.items()}


def _cleaned(field: str, value: str) -> str:
    # Some secrets are known by their lines, and some only once the lines are joined.
    line = mask(" ".join(mask(_CONTROLS.sub("", value)).split()))
    if len(line) > MAX_VALUE:
        message = f"{TITLES[field]}: {len(line)} characters, and a value holds at most {MAX_VALUE}. Nothing was saved."
        advice = "Put the detail in today's log or another file, and save one sentence that names that file."
        raise DreamError("VALUE_TOO_LONG", message, advice)
    return line


def _from_file(file: str) -> Fields:
    data = read_file(file)
    text = decode(data, file).text
    if not text.lstrip().startswith(("{", "[")):
        document = Checkpoint(text)
        return {field: document.values(field) or [""] for field in TITLES if document.has(field)}
    fields: Fields = {}
    for key, value in parse_json(data, file).items():
        if value is None or re.sub("[^a-z]", "", key.lower()) in _TIME_KEYS:
            continue
        field, values = _SHORT_KEYS.get(key) or field_named(key), value if isinstance(value, list) else [value]
        if not field:
            raise _invalid(file, f"{mask(key)[:60]!r} is not a field")
        if not all(isinstance(item, str) for item in values):
            raise _invalid(file, f"{TITLES[field]} is neither a string nor a list of strings")
        fields[field] = [" ".join(values)] if field in SINGLE else fields.get(field, []) + values
    return fields


def _invalid(file: str, cause: str) -> DreamError:
    keys = ", ".join(TITLES)
    return DreamError("INVALID_FIELD", f"{file}: {cause}. Nothing was saved.", f"Use text under the keys {keys}.")
