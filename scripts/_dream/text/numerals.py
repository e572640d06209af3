"""The values that a text's numbers stand for, in digits or in words."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from . import words
from .wordlists import LANGUAGES, SCALES, positions, spelled

_LONGEST_RUN = 16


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


def amounts(digits: str) -> set[Decimal]:
    """The readings that can be reckoned with."""
    return {Decimal(each) for each in readings(digits) if re.fullmatch(r"[0-9]{1,15}(?:\.[0-9]{1,9})?", each)}


def scaled(digits: str, following: str) -> set[str]:
    """What `10k`, `1,5 Mio` or `1万2` comes to, given the text after its first digits."""
    match = re.match(r" ?(?:([千万亿])([0-9]{0,4})|([a-z]+)(?![a-z0-9]))", following)
    scale = _scales().get(match[1] or match[3]) if match else None
    if not match or not scale:
        return set()
    rest = int(match[2] or 0) * (scale // 10 if len(match[2] or "") == 1 else 1)
    return {f"{(amount * scale + rest).normalize():f}" for amount in amounts(digits)}


def as_digits(text: str) -> str:
    """A lower-case text with its number words as numerals: `twenty-five` is 25, and neither 20 nor 5."""
    pieces, position = [], 0
    for start, end, run in _runs(text):
        pieces += [text[position:start], " ".join(map(str, _totals(run, is_chinese=text[start] >= "\u3000")))]
        position = end
    text = "".join(pieces) + text[position:]
    for language in LANGUAGES:
        for pattern, replacement in language.idioms.items():
            text = re.sub(pattern, replacement, text)
    return text


def value(count: str) -> int | None:
    """Of one numeral or number word."""
    digits = as_digits(count)
    return int(digits) if digits.isdecimal() else None


@cache
def _scales() -> dict[str, int]:
    return spelled(SCALES)


@cache
def _number_words() -> dict[str, int]:
    table: dict[str, int] = {}
    for language in LANGUAGES:
        table.update(positions(language.numbers), **spelled(language.more_numbers))
    return table


def _runs(text: str) -> Iterator[tuple[int, int, list[int]]]:
    """Number words that follow one another, with no punctuation between them."""
    start = end = 0
    run: list[int] = []
    for match in words.token_pattern().finditer(text):
        values = _values(match[0])
        # After digits, as in `2 million` and `1.5万`, it is a scale.
        if not values or (values[0] >= 100 and text[max(0, match.start() - 2) : match.start()].strip()[-1:].isdigit()):
            continue
        gap = text[end : match.start()] if match.start() - end <= len(" and ") else "."
        if run and not (len(run) < _LONGEST_RUN and (gap in ("", " ", "-") or (gap == " and " and run[-1] >= 100))):
            yield start, end, run
            run = []
        start, end = start if run else match.start(), match.end()
        run += [-12] if match[0] in ("dozen", "dutzend") else values
    if run:
        yield start, end, run


def _values(token: str) -> list[int]:
    table = _number_words()
    if token in table:
        return [table[token]]
    if len(token) > 60 or not ("und" in token or "tausend" in token):
        return []
    found = []
    for part in filter(None, re.split("(hundert|tausend)", token)):  # German writes a run as one word, units first
        tens_first = [part] if part in table else part.split("und")[::-1]
        found += [table.get(each, -1) for each in tens_first]
    return [] if -1 in found else found


def _totals(run: list[int], is_chinese: bool) -> Iterator[int]:
    """`Two three` is two numbers and `twenty three` is one. A dozen stands in the run as -12."""
    if is_chinese and len(run) > 2 and max(run) < 10:
        yield int("".join(map(str, run)))  # read out digit by digit, as years are
        return
    if is_chinese and len(run) > 2 and run[-1] < 10 and run[-2] >= 100:
        run = [*run, run[-2] // 10]  # 三百五 is 350
    total = group = current = 0
    for position, number in enumerate(run):
        if number >= 1000 and not (is_chinese and number == 1000):
            part = group + current
            total = ((total + part) or 1) * number if total < number else total + (part or 1) * number
            group = current = 0
        elif number >= 100 or number < 0 or (is_chinese and number == 10):
            group, current = group + (current or 1) * abs(number), 0
        elif position and current and not (current >= 20 and current % 10 == 0 and number < 10):
            yield total + group + current
            total, group, current = 0, 0, number
        else:
            current += number
    yield total + group + current
