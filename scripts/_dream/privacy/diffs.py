"""Unified diffs for people to read. A line is judged in its file, never by itself."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher, unified_diff

from _dream.markdown import blocks, words

from .screen import Screen


def unified(path: str, old: list[str], new: list[str]) -> list[str]:
    """Return the diff of lines that have been screened already."""
    return list(unified_diff(old, new, f"a/{path}", f"b/{path}", n=1, lineterm=""))


def diff(before: Mapping[str, str], after: Mapping[str, str], screen: Screen) -> str:
    lines = (line for path in sorted(after) for line in _of_file(path, before[path], after[path], screen))
    return "".join(words.printable(line) + "\n" for line in lines)


def _of_file(path: str, old: str, new: str, screen: Screen) -> Iterator[str]:
    """Yield the lines of one file's diff. The exact lines are compared, and the screened ones are printed."""
    shown_old, shown_new = (screen.file(path, text).lines for text in (old, new))
    for number, group in enumerate(SequenceMatcher(None, _lines(old), _lines(new)).get_grouped_opcodes(1)):
        if not number:
            yield from (f"--- a/{screen.text(path)}", f"+++ b/{screen.text(path)}")
        yield f"@@ -{_span(group[0][1], group[-1][2])} +{_span(group[0][3], group[-1][4])} @@"
        for tag, start, end, new_start, new_end in group:
            yield from ((" " if tag == "equal" else "-") + line for line in shown_old[start:end])
            yield from ("+" + line for line in shown_new[new_start:new_end] if tag != "equal")


def _span(start: int, end: int) -> str:
    return f"{start + 1}" if end - start == 1 else f"{start + (end > start)},{end - start}"


def _lines(text: str) -> list[str]:
    return blocks.unix(text).removesuffix("\n").split("\n") if text else []
