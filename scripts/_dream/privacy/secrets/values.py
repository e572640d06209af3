"""Judge a value by its own characters."""

from __future__ import annotations

from typing import NamedTuple

from .languages import among, compiled, words

PLACEHOLDER = (
    r"^[<\[{(].*[>\]})]$|^(?:<|\$[{(]|\{[{a-z]|%\w+%)|^\$[a-z_]+$|^\$\w+_\w+$|xxxx|\*\*\*|\.\.\.|•|…|\[secret"
    r"|^(?:your|dein)[_ -]|[_-]here$|redacted|placeholder|^(?:my|your)?[_-]?(?:pass|password|token|pw)$"
)
QUOTES = {"`": "`", '"': '"', "'": "'", "“": "”", "„": "“", "‘": "’", "「": "」", "«": "»", "»": "«"}
KINDS = {"pin": "pin", "token": "token", "key": "token"}  # by the role of the cue; any other finds a "password"
# How much a value looks like a password: "swordfish", "web01" or "red-fox-den", "otter314", "Otter#31" or "x7KqP2vRt9".
UNLIKE, WORD, NAME, LIKELY, ODD = range(5)

# Where a credential is kept, or when it was changed: a path, URL, address, file, variable, call, date or measure.
_REFERENCE = (
    r"(?:~|\.\.?|\$\w+)?/[\w.-]+(?:/|$)|[a-z]+://|\.[a-z]+$|[A-Z]:\\|[\w.+-]+@[\w.-]+\.[a-z]{2,}$|[a-zA-Z_.]+[(\[]"
    r"|[\w./-]+\.[a-z]{2,5}$|[a-z]+(?:\.[A-Za-z_]+)+$|[A-Z][A-Z\d]*(?:_[A-Z]+)+$|\d{4}-\d\d-\d\d|v?\d+(?:[.:/,-]\d+)+$"
    r"|\d+\+?-[a-z-]+$|0x[\da-fA-F]{40}$|#\d+$|[A-Z]{2,6}-\d{1,4}$|&#|--[a-z]|[a-z_]{4,}=[^=]"
)
# What notes are full of: a hash, a ticket, a quantity, a handle, "repo#12", "user@host", "pkg@1.2", "Ctrl+F5".
_IDENTIFIER = (
    r"(?=.*[a-f].*\d.*[a-f])[\da-f]+$|0x|[A-Z]+[-#]?\d+[A-Z]?$|\d+[A-Za-z%]{1,4}$|[@#]|\$[\dA-Z]+$|[a-z-]+#\d+$|\w+#\d{5}"
    r"|[a-z-]+@(?:[a-z]|\d+\.|\d\d?$)|(?:Ctrl|Cmd|Alt|Strg)\+|.*(?:[/=:,;()\[\]<>\\]|\.\d+\.|_[a-z])"
)
# Slashes and dashes make a path or a slug, unless rarer signs and a digit come with them.
_GENERATED = r"[A-Za-z\d!#$%&*+@^]+|(?=.*[!#$%&@^])(?=.*\d)[!-~]+"


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


def is_slug(value: str) -> bool:
    """Tell words and short numbers, joined by punctuation or capitals, from random characters."""
    parts = compiled(r"[-_./:]|(?<=[a-z]{3})(?=[A-Z][a-z]{2})").split(value)
    return all(compiled(r"\w{0,4}|[A-Za-z][a-z]{0,14}\d{0,5}|[A-Z]{1,15}").fullmatch(part) for part in parts)


def is_excluded(value: str) -> bool:
    """Say whether `value` is talk about a credential, a stand-in for one, or where one is kept."""
    word = value.lower().rstrip("!?")
    return word in among("talk") or bool(compiled(_REFERENCE).match(value) or compiled(PLACEHOLDER).search(word))


def is_prose(value: str) -> bool:
    word = value.lower().rstrip("!?")
    return word.replace("-", "", 1).isalpha() and word.endswith(words("endings"))


def is_token(value: str, role: str, shortest: int) -> bool:
    if role == "key" and compiled(r"[\dA-F]{40}").fullmatch(value):  # A PGP fingerprint, which is public.
        return False
    return len(value) >= shortest and " " not in value and not value.isdigit() and not is_slug(value)


def likeness(value: str) -> int:
    """Grade a value without spaces as a password."""
    if not 6 <= len(value) <= 64 or is_excluded(value):
        return UNLIKE
    if is_scrambled(value):
        return ODD
    if value.isdigit():
        return NAME
    if compiled(_IDENTIFIER).match(value) or compiled(r"{{things}}(?:-|\d(?!\d{4}))").match(value.lower()):
        return UNLIKE
    if not compiled(r"\d").search(value):
        if compiled(r"[a-z][!#$%&*@^][a-z]").search(value.lower()) and not value.isupper():
            return LIKELY
        if compiled(r"[a-z]{3,}(?:-[a-z]{3,}){2,}").fullmatch(value):
            return NAME if among("grammar about joins").isdisjoint(value.split("-")) else UNLIKE
        return WORD if value.rstrip("!").isalpha() and value.islower() and not is_prose(value) else UNLIKE
    if compiled(r"[a-z]*(?:\d+[a-z]+){3,}\d*").fullmatch(value):
        return LIKELY
    if not compiled(r"[A-Za-z]{2}").search(value):
        return UNLIKE
    if compiled(r"[!#$%&*@^]").search(value):
        return ODD
    return LIKELY if compiled(r"[^\d._-]{3,}\d{3,}[a-z]*|\d{3,}[A-Za-z]{5,}").fullmatch(value) else NAME


def is_scrambled(value: str) -> bool:
    """Random characters change between small, capital and digit far more often than any name does."""
    if (
        not 10 <= len(value) <= 64
        or value in (value.lower(), value.upper())
        or not compiled(_GENERATED).fullmatch(value)
    ):
        return False
    runs: list[str] = compiled(r"[A-Z]?[a-z]+|[A-Z]+?(?=[A-Z][a-z])|[A-Z]+|\d+|.").findall(value)
    in_words = sum(len(run) for run in runs if compiled(r"(?=.*[aeiouy])[A-Z]?[a-z]{3,}").fullmatch(run))
    return len(runs) >= 4 and in_words * 2 < len(value) + (len(runs) > 4) * 2
