"""The `exclude` setting: patterns for the matters that the owner keeps from the model."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from _dream.errors import DreamError
from _dream.markdown import words

from . import folding
from .expressions import Expression

_WORD_START = "(?<![a-z0-9])"


class Exclusion:
    """A pattern matches in any case from the start of a word: as plain text, and as a regular expression or a glob."""

    def __init__(self, patterns: Sequence[str]) -> None:
        spellings = (folding.folded(each) for pattern in patterns for each in folding.readings(pattern))
        self._phrases = [(each, re.compile(_start(each) + re.escape(each))) for each in set(spellings) if each]
        self._searches = [search for pattern in patterns if (search := _search(folding.tidied(pattern)))]

    def matches(self, text: str) -> bool:
        readings = folding.readings(text) if self._phrases else []
        for folded in map(folding.folded, readings):
            if any(phrase in folded and pattern.search(folded) for phrase, pattern in self._phrases):
                return True
        if not self._searches:
            return False
        forms = {folding.tidied(text), " ".join(folding.tidied(readings[-1]).split())}
        return any(search(form) for search in self._searches for form in forms)


def _start(pattern: str) -> str:
    return _WORD_START if pattern[0].isascii() and pattern[0].isalnum() else ""


def _search(pattern: str) -> Callable[[str], bool] | None:
    if not set(pattern) & set(r".^$*+?{[(|\\"):
        return None
    try:
        try:
            expression = Expression(f"{_start(pattern)}(?:{pattern})" if _start(pattern) else pattern)
        except (re.error, OverflowError):
            expression = Expression(".*".join(re.escape(part) for part in pattern.split("*") if part))
    except (ValueError, RecursionError) as error:
        cause = "is nested too deeply" if isinstance(error, RecursionError) else error
        message = f"dreaming-config.json: the exclude pattern `{words.excerpt(pattern, 60)}` {cause}."
        advice = "Write it as plain words, or as a simpler expression. Nothing was changed."
        raise DreamError("CONFIG_INVALID", message, advice, file="dreaming-config.json", key="exclude") from None
    return None if expression.search("") else expression.search  # it would hide everything
