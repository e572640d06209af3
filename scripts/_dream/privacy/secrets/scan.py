"""What all the ways of finding a credential share."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from .languages import words

MASK = "[secret]"
MUTED_MASK = "[------]"  # Stands for it where cues are sought, or each round of masking could start another.
PLACEHOLDER = (
    r"^[<\[{(].*[>\]})]$|^(?:<|\$[{(]|\{[{a-z]|%\w+%)|^\$[a-z_]+$|^\$\w+_\w+$|xxxx|\*\*\*|\.\.\.|•|…|\[secret"
    r"|^(?:your|dein)[_ -]|[_-]here$|redacted|placeholder|^(?:my|your)?[_-]?(?:pass|password|token|pw)$"
)


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Compile `pattern`, in which `{{column}}` stands for any word of that column of the language table."""
    for columns in (part.partition("}}")[0] for part in pattern.split("{{")[1:]):
        pattern = pattern.replace("{{" + columns + "}}", f"(?:{'|'.join(words(columns))})(?:(?<![a-z])|(?![a-z]))")
    return re.compile(pattern, re.ASCII)  # Otherwise `\w` would count the Chinese text around a key as part of it.


def lines_with(text: str, trigger: str) -> Iterator[tuple[int, int]]:
    end = 0
    while (at := text.find(trigger, end)) >= 0:
        end = line_end(text, at)
        yield text.rfind("\n", 0, at) + 1, end


def line_end(text: str, at: int) -> int:
    return end if (end := text.find("\n", at)) >= 0 else len(text)


def is_slug(value: str) -> bool:
    """Tell words and short numbers, joined by punctuation or capitals, from random characters."""
    parts = compiled(r"[-_./:]|(?<=[a-z]{3})(?=[A-Z][a-z]{2})").split(value)
    return all(compiled(r"\w{0,4}|[A-Za-z][a-z]{0,14}\d{0,5}|[A-Z]{1,15}").fullmatch(part) for part in parts)
