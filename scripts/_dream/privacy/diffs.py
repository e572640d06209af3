"""Unified diffs for people to read. A line is judged in its file, never by itself."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from difflib import unified_diff
from typing import NamedTuple

from _dream.markdown import blocks, words

from .screen import PRIVATE, Screen

_HUNK = re.compile(r"@@ -(\d{1,9})(?:,(\d{1,9}))? \+\d{1,9}(?:,(\d{1,9}))? @@")
_MAX_GAP = 100_000  # lines that a stored diff may skip where its file is not there to fill them


class _Hunk(NamedTuple):
    header: str
    start: int  # the index of its first old line
    lines: list[str]


def unified(path: str, old: list[str], new: list[str]) -> list[str]:
    return list(unified_diff(old, new, f"a/{path}", f"b/{path}", n=1, lineterm=""))


def diff(before: Mapping[str, str], after: Mapping[str, str], screen: Screen) -> str:
    lines = (line for path in sorted(after) for line in unified(path, _lines(before[path]), _lines(after[path])))
    return screened("\n".join(lines), before.__getitem__, screen)


def screened(stored: str, original: Callable[[str], str], screen: Screen) -> str:
    """A diff as it may be shown today, whatever `exclude` held when it was made."""
    return rewritten(stored, original, lambda path, text: screen.file(path, text).lines, screen.text)


def rewritten(
    stored: str,
    original: Callable[[str], str],
    rewrite: Callable[[str, str], list[str]],
    rename: Callable[[str], str],
) -> str:
    """Both versions of each file are put together again, from the diff and the `original`, which may be empty.

    `rewrite` takes a path and a text, and gives as many lines as the text has. The diff is made of those.
    """
    result = []
    for path, hunks in _files(stored):
        known = _lines(original(path)) if path != PRIVATE else []
        old: list[str] = []
        new: list[str] = []
        places: list[tuple[str, int]] = []  # each line of the result: a header, or a sign and an index
        for hunk in hunks:
            gap = min(hunk.start - len(old), len(known) + _MAX_GAP)
            skipped = [known[at] if at < len(known) else "" for at in range(len(old), len(old) + gap)]
            old += skipped
            new += skipped
            places.append((hunk.header, -1))
            for line in hunk.lines:
                sign = line[:1] or " "
                places.append((sign, len(new) if sign == "+" else len(old)))
                if sign != "+":
                    # The original has what an earlier screening took out, and that may be what marks the next line.
                    old.append(known[len(old)] if len(old) < len(known) else line[1:])
                if sign != "-":
                    new.append(line[1:] if sign == "+" else old[-1])
        rest = known[len(old) :]
        shown = {sign: rewrite(path, "\n".join(side + rest)) for sign, side in (("-", old), ("+", new))}
        result += [f"--- a/{rename(path)}", f"+++ b/{rename(path)}"]
        result += [lead if at < 0 else lead + shown["+" if lead == "+" else "-"][at] for lead, at in places]
    return "".join(words.printable(line) + "\n" for line in result)


def applied(stored: str, originals: Mapping[str, str]) -> dict[str, str]:
    """Each of these files that the diff names, after it. The new lines are as screened; the others are exact."""
    result = {}
    for path, hunks in (each for each in _files(stored) if each[0] in originals):
        old, new, at = _lines(originals[path]), [], 0
        for hunk in hunks:
            new += old[at : hunk.start]
            at = hunk.start
            for line in hunk.lines:
                if not line.startswith("-"):
                    new += [line[1:]] if line.startswith("+") else old[at : at + 1]
                at += not line.startswith("+")
        result[path] = "".join(f"{line}\n" for line in (*new, *old[at:]))
    return result


def _lines(text: str) -> list[str]:
    return blocks.unix(text).removesuffix("\n").split("\n") if text else []


def _files(stored: str) -> Iterator[tuple[str, list[_Hunk]]]:
    """A hunk's counts say where it ends, since a removed line may look like a header."""
    path, old_left, new_left = "", 0, 0
    hunks: list[_Hunk] = []
    for line in _lines(stored):
        if old_left > 0 or new_left > 0:
            hunks[-1].lines.append(line)
            old_left -= not line.startswith("+")
            new_left -= not line.startswith("-")
        elif header := _HUNK.match(line):
            old_left, new_left = int(header[2] or 1), int(header[3] or 1)
            hunks.append(_Hunk(header[0], int(header[1]) - bool(old_left), []))
        elif line.startswith("--- a/"):
            if hunks:
                yield path, hunks
            path, hunks = line.removeprefix("--- a/"), []
    if hunks:
        yield path, hunks
