"""The `exclude` setting: patterns for the matters that the owner keeps from the model."""

from __future__ import annotations

import re
import signal
import warnings
from collections.abc import Sequence
from typing import NoReturn

from _dream.errors import DreamError
from _dream.markdown import words
from _dream.names import CONFIG

from . import folding

SECONDS = 1.0  # of processor time, for one expression on one text
SECONDS_PER_CHARACTER = 1e-5  # more for a long text, so that only backtracking can reach the limit


class Exclusion:
    """A pattern matches in any case from the start of a word: as plain text, and as a regular expression or a glob."""

    def __init__(self, patterns: Sequence[str]) -> None:
        phrases = {folding.folded(reading) for pattern in patterns for reading in folding.readings(pattern)} - {""}
        self._phrases = {phrase: re.compile(_word_start(phrase) + re.escape(phrase)) for phrase in phrases}
        self._expressions = {pattern: found for pattern in patterns if (found := _expression(folding.tidied(pattern)))}
        if self._expressions:
            signal.signal(signal.SIGVTALRM, _time_out)

    def matches(self, text: str) -> bool:
        """Whether any pattern matches. Raises CONFIG_INVALID if one runs away, so that the text is shown nowhere."""
        readings = folding.readings(text)
        for folded in map(folding.folded, readings):
            if any(phrase in folded and pattern.search(folded) for phrase, pattern in self._phrases.items()):
                return True
        if not self._expressions:
            return False
        return any(map(self._search, {folding.tidied(text), " ".join(folding.tidied(readings[-1]).split())}))

    def _search(self, text: str) -> bool:
        for pattern, expression in self._expressions.items():
            try:
                signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS + len(text) * SECONDS_PER_CHARACTER)
                if expression.search(text):
                    return True
            except TimeoutError:
                message = f"{CONFIG}: the exclude pattern `{words.excerpt(pattern, 60)}` takes too long to match."
                advice = "Write it as plain words, or without a repeat inside a repeat as in (a+)+. Nothing was shown."
                raise DreamError("CONFIG_INVALID", message, advice, file=CONFIG, key="exclude") from None
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        return False


def _time_out(*_: object) -> NoReturn:
    raise TimeoutError


def _word_start(pattern: str) -> str:
    return "(?<![a-z0-9])" if pattern[0].isascii() and pattern[0].isalnum() else ""


def _expression(pattern: str) -> re.Pattern[str] | None:
    """The pattern as a regular expression, or else as a glob. None if it is plain text, or would hide everything."""
    if not set(pattern) & set(r".^$*+?{[(|\\"):
        return None
    # A search tries every start anyway, and a leading `.*` would make that quadratic.
    source = re.sub(r"^\.\*\??(?![+*?{])", "", pattern) or pattern
    if _word_start(pattern):
        source = f"{_word_start(pattern)}(?:{source})"
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # `re` warns of sets that may change their meaning one day
            expression = re.compile(source, re.IGNORECASE)
    except (re.error, OverflowError, RecursionError):
        expression = re.compile(".*".join(re.escape(part) for part in pattern.split("*") if part), re.IGNORECASE)
    return None if expression.search("") else expression
