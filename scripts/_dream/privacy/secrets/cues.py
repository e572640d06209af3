"""Find the words that speak of a credential. String methods do it, so that notes without one compile no pattern."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .languages import ROLES, STEMS
from .scan import lines_with

NOT_SECRET = ("public", "page", "cache", "idempotency", "doc", "folder", "gpio")  # As in "public key", "page token".


class Cue(NamedTuple):
    start: int
    end: int
    word: str
    role: str


def by_line(text: str, lower: str) -> Iterator[tuple[int, int, list[Cue]]]:
    """Return the start, end and cues of each line that has any."""
    lines = {line for stem in STEMS if stem in lower for line in lines_with(lower, stem)}
    suspect = "\n".join(lower[start:end] for start, end in lines)
    present = [word for word in ROLES if word in suspect] if lines else []
    for start, end in lines if present else ():
        if cues := list(_in_line(text, lower, start, end, present)):
            yield start, end, cues


def _in_line(text: str, lower: str, start: int, end: int, words: list[str]) -> Iterator[Cue]:
    longest: dict[int, str] = {}
    for word in words:
        at = start - 1
        while (at := lower.find(word, at + 1, end)) >= 0:
            goes_on = "a" <= word[-1] <= "z" and "a" <= lower[at + len(word) : at + len(word) + 1] <= "z"
            if not goes_on and len(word) > len(longest.get(at, "")):
                longest[at] = word
    done = start
    for at, word in sorted(longest.items()):
        if at >= done:
            done = at + len(word)
            if _stands_alone(word, text[at:done], lower[max(start, at - 16) : at]):
                yield Cue(at, done, word, ROLES[word])


def _stands_alone(word: str, as_written: str, before: str) -> bool:
    """Long words form compounds ("Routerpasswort"); short ones hide in other words ("bypass", "spin")."""
    if len(word) < 5 and word.isascii() and "a" <= before[-1:] <= "z" and not as_written.istitle():
        return False
    return ROLES[word] == "password" or not before.rstrip(" _-").endswith(NOT_SECRET)
