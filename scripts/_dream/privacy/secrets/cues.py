"""The words that speak of a credential, and the lines that hold them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .languages import OTHER_LABELS, compiled, words

_COLUMNS = "password pin token pass key code login enter"
ROLES = {word: role for role in _COLUMNS.split() for word in words(role)} | dict.fromkeys(OTHER_LABELS, "foreign")
NOT_SECRET = ("public", "page", "cache", "idempotency", "doc", "folder", "gpio")  # As in "public key", "page token".
MUTED_MASK = "[------]"  # A mask is no cue, or each round of masking could start another.
AFTER_A_USER = r"{{user}}[*:=：\s]{0,5}[^\s/,;]+ ?(?:[/,;|，]| {{also}})[\s*]*$"

_CUE = "(?<![a-z])(?:" + "|".join(OTHER_LABELS) + ")(?![a-z]{3})|{{" + _COLUMNS + "}}"
_BEFORE_PASS = AFTER_A_USER + r"|^[-\s*>]*$|\b{{guarded}}[ _]$"
_LOCK_CODE = r"\b{{lock}}[ -]?code|(?:(?<![a-z] )\b|\b{{again}} )code {{about}} (?:\w+ ){0,3}{{lock}}"
# Whoever finds no "pass" need not look for "password".
_STEMS = ("pass", "key", "code", "pin", "secret", "log", "sign", "schlüssel", "zug", "kennw", "unlock", "decrypt")
_TRIGGERS = (*_STEMS, *(word for word in (*ROLES, *words("title")) if not any(stem in word for stem in _STEMS)))
_RAREST_LETTERS = {trigger: max(trigger) for trigger in _TRIGGERS}  # One letter is far quicker to seek than a word.


class Cue(NamedTuple):
    start: int
    end: int
    role: str  # "password", "pass", "pin", "token", "key", "login", "enter" or "foreign"
    may_be_verb: bool  # "Pin 2024 first", "Pass --force"


def cue_words(text: str) -> list[str]:
    """Return parts of words that `text` holds in some case. A text that holds none has no cue."""
    lower = text.lower()
    return [trigger for trigger, letter in _RAREST_LETTERS.items() if letter in lower and trigger in lower]


def lines_with(text: str, wanted: Iterable[str]) -> list[tuple[int, int]]:
    """Return the start and end of each line that holds any of `wanted`, in order."""
    lines = set()
    for word in wanted:
        end = 0
        while (at := text.find(word, end)) >= 0:
            end = line_end(text, at)
            lines.add((text.rfind("\n", 0, at) + 1, end))
    return sorted(lines)


def line_end(text: str, at: int) -> int:
    end = text.find("\n", at)
    return end if end >= 0 else len(text)


def in_line(line: str, lower: str) -> Iterator[Cue]:
    """Yield the cues of a line. Long words form compounds ("Routerpasswort"); short ones hide in others ("bypass")."""
    for match in compiled(_CUE).finditer(lower):
        word, role, (start, end) = match[0], ROLES[match[0]], match.span()
        before, written = lower[max(0, start - 80) : start], line[start:end]
        if len(word) < 5 and word.isascii() and "a" <= before[-1:] <= "z" and not written.istitle():
            continue
        if role not in ("password", "foreign") and before.rstrip(" _-").endswith(NOT_SECRET):
            continue
        if role == "pass" and compiled(_BEFORE_PASS).search(before):
            yield Cue(start, end, "password", may_be_verb=True)
        elif role == "pass" and (before.endswith(("_", '"')) or lower.startswith("=", end)):  # It may count tests.
            yield Cue(start, end, "pass", may_be_verb=True)
        elif role == "code" and compiled(_LOCK_CODE).search(before[-20:] + lower[start : end + 40]):
            yield Cue(start, end, "pin", may_be_verb=False)
        elif role not in ("pass", "code"):
            yield Cue(start, end, role, may_be_verb=written in ("pin", "Pin"))
