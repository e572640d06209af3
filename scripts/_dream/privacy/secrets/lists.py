"""Values in a list whose title is the only cue: "Passwords", then "- NAS: ..."."""

from __future__ import annotations

from collections.abc import Iterator

from . import values
from .languages import words
from .scan import Secret, compiled, line_end, lines_with

_LONGEST_TITLE = 40


def under_titles(text: str, lower: str) -> Iterator[Secret]:
    done = 0
    for start, end in sorted({line for word in words("title") if word in lower for line in lines_with(lower, word)}):
        is_title = end - start <= _LONGEST_TITLE and lower[start:end].rstrip("*:： \r").endswith(words("title"))
        if start < done or not is_title:
            continue
        is_heading = text[start] == "#"
        while end < len(text):
            start, end = end + 1, line_end(text, end + 1)
            if text.startswith("#", start) or not (is_heading or text[start:end].strip()):
                break
            yield from _last_value(text, start, end)
        done = start


def _last_value(text: str, start: int, end: int) -> Iterator[Secret]:
    """What ends the line, after a label and perhaps a user's name."""
    tail = max(start, end - 100)
    found = compiled(r"([:：|→=]| [/–—-] )[ *`]{0,4}([^\s`|：]{6,64}?)[ `|\r]{0,4}$").search(text, tail, end)
    if found and values.likeness(found[2]) >= (values.NAME if found[1] == " / " else values.LIKELY):
        yield Secret("password", *found.span(2))
