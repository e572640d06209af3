"""The versions of a file that git merged with conflicts."""

from __future__ import annotations

import re

_MARKER = re.compile(r"(<{7}|\|{7}|>{7})(?: .*)?\s*|(={7})\s*")
_MAX_DEPTH = 6  # a conflict that was committed unsettled may be merged again, and so stand inside the next


def sides(text: str, depth: int = _MAX_DEPTH) -> list[str]:
    """Ours first, each with all that merged cleanly. A text without whole conflicts is its only side."""
    if "<<<<<<<" not in text or not depth:
        return [text]
    kept: dict[str, list[str]] = {"<": [], "|": [], "=": []}  # ours, the common ancestor, theirs
    side, open_conflicts = "", 0
    for line in text.splitlines(keepends=True):
        marker = line[0] if _MARKER.fullmatch(line) else ""
        open_conflicts += marker == "<"
        if marker and open_conflicts == 1:
            side = marker.strip(">")
        else:
            for each in side or "<=":
                kept[each].append(line)
        open_conflicts -= marker == ">" and open_conflicts > 0
    ours, theirs = "".join(kept["<"]), "".join(kept["="])
    return [text] if open_conflicts or ours == text else [*sides(ours, depth - 1), *sides(theirs, depth - 1)]
