"""Unified diffs for people to read. A line is judged in its file, never by itself."""

from __future__ import annotations

from collections.abc import Mapping
from difflib import unified_diff

from _dream.markdown import blocks, words

from .screen import Screen


def unified(path: str, old: list[str], new: list[str]) -> list[str]:
    """Return the diff of lines that have been screened already."""
    return list(unified_diff(old, new, f"a/{path}", f"b/{path}", n=1, lineterm=""))


def diff(before: Mapping[str, str], after: Mapping[str, str], screen: Screen) -> str:
    printed = []
    for path in sorted(after):
        lines = unified(screen.text(path), _lines(path, before[path], screen), _lines(path, after[path], screen))
        printed += [words.printable(line.partition("\0")[0]) + "\n" for line in lines]
    return "".join(printed)


def _lines(path: str, text: str, screen: Screen) -> list[str]:
    """Return each line as it may be shown and, behind a NUL, as it is: a change of private text is still a change."""
    exact = blocks.unix(text).removesuffix("\n").split("\n") if text else []
    return [f"{shown}\0{line}" for shown, line in zip(screen.file(path, text).lines, exact)]
