"""What all the ways of finding a credential share."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from .languages import ROLES, words

MASK = "[secret]"
MUTED_MASK = "[------]"  # Stands for it where cues are sought, or each round of masking could start another.
PLACEHOLDER = (
    r"^[<\[{(].*[>\]})]$|^(?:<|\$[{(]|\{[{a-z]|%\w+%)|^\$[a-z_]+$|^\$\w+_\w+$|xxxx|\*\*\*|\.\.\.|•|…|\[secret"
    r"|^(?:your|dein)[_ -]|[_-]here$|redacted|placeholder|^(?:my|your)?[_-]?(?:pass|password|token|pw)$"
)
NOT_SECRET = ("public", "page", "cache", "idempotency", "doc", "folder", "gpio")  # As in "public key", "page token".


class Cue(NamedTuple):
    """A word that speaks of a credential."""

    start: int
    end: int
    word: str
    role: str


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


def cues_by_line(text: str, lower: str) -> dict[tuple[int, int], list[Cue]]:
    """The cues of each line that has any, under the line's start and end."""
    longest: dict[int, str] = {}
    for word in filter(lower.__contains__, ROLES):
        for match in compiled(re.escape(word) + "(?:(?<![a-z])|(?![a-z]))").finditer(lower):
            longest[match.start()] = max(word, longest.get(match.start(), ""), key=len)
    found: dict[tuple[int, int], list[Cue]] = {}
    line, done = (0, 0), 0
    for at, word in sorted(longest.items()):
        if at >= line[1]:
            line = lower.rfind("\n", 0, at) + 1, line_end(lower, at)
        if at >= done:
            done = at + len(word)
            if _stands_alone(word, text[at:done], lower[max(line[0], at - 16) : at]):
                found.setdefault(line, []).append(Cue(at, done, word, ROLES[word]))
    return found


def _stands_alone(word: str, as_written: str, before: str) -> bool:
    """Whether it is a cue here. Long words form compounds ("Routerpasswort"); short ones hide in others ("bypass")."""
    if len(word) < 5 and word.isascii() and "a" <= before[-1:] <= "z" and not as_written.istitle():
        return False
    return ROLES[word] == "password" or not before.rstrip(" _-").endswith(NOT_SECRET)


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
