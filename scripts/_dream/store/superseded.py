"""superseded.json: which lines of the logs hold a fact that was since replaced or retired. The plugin reads it.

It holds hashes and paths, and no text. The plugin quotes a line of memory only if its hash is here, and that is the
hash of the line as it passed the screen.
"""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TypedDict

from _dream import files
from _dream.errors import BadFileError
from _dream.markdown import blocks, words
from _dream.workspace import STATE_DIR, Workspace

from .journal import Step

PATH = f"{STATE_DIR}/superseded.json"
SCHEMA = "signal-dreaming.superseded.v1"
MAX_ROWS = 2000  # the newest


class Row(TypedDict):
    log: str
    line: str  # the key of that log's line
    was: list[str]  # the keys of the lines of the entry that rested on it
    now: list[str]  # those of the entry that stands today; none if it was retired
    file: str
    day: str


def line_key(line: str) -> str:
    """A hash of its letters and digits. The plugin computes the same."""
    return words.digest(re.sub(r"[\W_]+", "", re.sub(r"<!--.*?-->", "", blocks.without_marker(line.strip())).lower()))


def line_keys(text: str) -> list[str]:
    return [line_key(line) for line in text.split("\n")[:6] if words.tokens(line)]


def load(workspace: Workspace, exclusions: str) -> list[Row] | None:
    """None if it has to be made from the ledger: it is missing or damaged, or `exclude` has changed."""
    with suppress(BadFileError):
        kept = workspace.json(PATH) or {}
        rows = kept.get("rows")
        is_current = (kept.get("schema"), kept.get("exclusions")) == (SCHEMA, exclusions) and isinstance(rows, list)
        if rows is not None and is_current and all(_is_row(each) for each in rows):
            return list(rows)
    return None


def step(rows: list[Row], exclusions: str) -> Step:
    kept = {"schema": SCHEMA, "exclusions": exclusions, "rows": rows[-MAX_ROWS:]}
    return Step(PATH, files.json_bytes(kept, indent=None))


def _is_row(value: object) -> bool:
    kinds = {"log": str, "line": str, "was": list, "now": list, "file": str, "day": str}
    return isinstance(value, dict) and all(isinstance(value.get(key), kind) for key, kind in kinds.items())
