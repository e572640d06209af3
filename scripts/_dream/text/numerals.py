"""The values that a text's numbers stand for, in digits or in words."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from . import words
from .wordlists import LANGUAGES, positions, spelled

_SCALES = {"k": 1000, "千": 1000, "万": 10**4, "m": 10**6, "million": 10**6, "mio": 10**6, "亿": 10**8}


def readings(digits: str) -> set[str]:
    """`1,200` and `1.200` may both be 1200; `1,5` is 1.5; `07` is 7. A version stays as it is."""
    found = {digits}
    if re.fullmatch(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?", digits):
        digits = digits.replace(",", "")
    elif re.fullmatch(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?", digits):
        digits = digits.replace(".", "")
    whole, point, fraction = digits.replace(",", ".").partition(".")
    # Only `.00` is dropped: 3.10 is not 3.1 when it is a version.
    found.add((whole.lstrip("0") or "0") + (point + fraction if fraction.strip("0") or "." in fraction else ""))
    return found


def scaled(digits: str, suffix: str) -> set[str]:
    """What `10k` or `1.2万` comes to."""
    if suffix not in _SCALES or not re.fullmatch(r"\d{1,9}(?:\.\d{1,6})?", digits):
        return set()
    return {str(round(float(digits) * _SCALES[suffix]))}


def in_words(text: str) -> Iterator[int]:
    """Every number word, and every run of them: `twenty-five` gives 20, 5 and 25."""
    run: list[int] = []
    for token in [*words.tokens(text), ""]:
        values = _values(token)
        if values and len(run) < 12:
            run += values
            yield from values if len(values) == 1 and token not in ("a", "an") else ()
        elif run and token != "and":
            if len(run) > 1:
                yield _total(run)
            run = []


def value(count: str) -> int | None:
    """Of one numeral or number word."""
    if count.isdecimal():
        return int(count)
    run = [number for token in words.tokens(count) for number in _values(token)]
    return _total(run) if run else None


@cache
def _number_words() -> dict[str, int]:
    table: dict[str, int] = {}
    for language in LANGUAGES:
        table.update(positions(language.numbers), **spelled(language.more_numbers))
    return table


def _values(token: str) -> list[int]:
    table = _number_words()
    if token in table:
        return [table[token]]
    parts = [part for part in re.split("(hundert|tausend)|und", token) if part]  # German writes a run as one word
    return [table[part] for part in parts] if all(part in table for part in parts) else []


def _total(run: list[int]) -> int:
    total = group = current = 0
    for number in run:
        if number >= 1000:
            scale = (group + current or 1) * number
            total, group, current = (total * number + scale if total < number else total + scale), 0, 0
        elif number == 100 or (number == 10 and current < 10):
            group, current = group + (current or 1) * number, 0
        else:
            current += number
    return total + group + current
