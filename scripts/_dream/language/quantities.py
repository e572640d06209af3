"""The values that a text's numbers stand for, in digits or in words."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from _dream.markdown import words

from .tables import CURRENCY_SIGNS, LANGUAGES, PERIODS, SCALES, SHORT_UNITS, TEMPERATURES, UNITS, positions, spelled

_LONGEST_RUN = 16
NUMBER = r"\d+(?:[.,]\d+)*"
TIME = (
    r"(?:(?:(?P<morning>[上早凌][午上晨])|(?P<evening>下午|[今明昨傍]晚|晚上)) ?)?"
    r"(?<!\d)(?<!\d[:.])(?P<hour>[01]?\d|2[0-4])"
    r"(?:(?:[:h]|\.(?=\d\d ?(?:[ap]\.?m|uhr)))(?P<minute>[0-5]\d)(?::\d\d)?(?!\d)"
    r"|(?= ?(?:[ap]\.?m|uhr|o'clock)(?![a-z])| ?[点時시](?![間간])))"
    r"(?: ?(?P<half>[ap])\.?m(?![a-z])| ?(?:uhr|o'clock)(?![a-z])| ?[点時시](?P<past>半|[0-5]?\d(?!\d))?)?"
)
HALF_A_DAY = 12 * 60
COUNT = "count"  # the measure of a number that has only a scale, such as 8k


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
    match = re.match(r" ?(?:([千万亿億천만억])([0-9]{0,4})|([a-zõа-я]+)(?![a-z0-9]))", following)
    scale = _scales().get(match[1] or match[3]) if match else None
    if not match or not scale:
        return set()
    rest = int(match[2] or 0) * (scale // 10 if len(match[2] or "") == 1 else 1)
    return {f"{(amount * scale + rest).normalize():f}" for amount in amounts(digits)}


def as_digits(text: str) -> str:
    """A lower-case text with its number words as numerals: `twenty-five` is 25, and neither 20 nor 5."""
    pieces, position = [], 0
    for start, end, run in _runs(text):
        gap = " " * text[start - 1 : start].isdecimal()  # or 200零花 would read as 2000
        pieces += [text[position:start], gap, " ".join(map(str, _totals(run, is_chinese=text[start] >= "\u3000")))]
        position = end
    text = "".join(pieces) + text[position:]
    for language in LANGUAGES:
        for pattern, replacement in language.idioms.items():
            if pattern.isascii() or not text.isascii():
                text = re.sub(pattern, replacement, text)
    return text


def in_words(text: str) -> Iterator[tuple[str, str]]:
    """The numbers that a lower-case text spells out, each with the next word. Not "a", "one", "both" or "second"."""
    for start, end, run in _runs(text):
        number, following = text[start:end], re.match(r"[ -]([^\W\d]+)", text[end : end + 30])
        if following and run[-1] not in (0, 1) and re.split("[ -]", number)[-1] in _cardinals():
            yield re.sub("^an? ", "", number), following[1]


def rates(text: str) -> dict[str, set[int]]:
    """Each figure of a lower-case text that is given per hour, per acre or the like, with those periods."""
    periods, found = positions(PERIODS), defaultdict(set)
    per = r"(?: ?/ ?| (?:per|an?|each|every|pro|im|am|je) | (?=[a-zäö]+(?:ly|lich)\b))"
    for figure, period in re.findall(
        rf"(?<![\d.,])({NUMBER})[a-z]{{0,4}}(?: [^\W\d]{{1,20}}){{0,3}}?{per}({'|'.join(periods)})\b", text
    ):
        found[figure].add(periods[period])
    return found


@cache
def _cardinals() -> set[str]:
    lists = (",".join((language.numbers, *language.more_numbers)) for language in LANGUAGES)
    return {word for each in lists for item in each.split(",") if (word := item.partition("|")[0]) < "\u3000"}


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
    for match in re.finditer(words.token_pattern(text), text):
        values = _values(match[0])
        # After digits, as in `2 million` and `1.5万`, it is a scale.
        if not values or (values[0] >= 100 and text[max(0, match.start() - 2) : match.start()].strip()[-1:].isdigit()):
            continue
        gap = text[end : match.start()] if match.start() - end <= len(" and ") else "."
        gap = "." if match[0] in ("a", "an") else gap  # a dozen a day is not thirteen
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
    if len(token) > 5 and token.endswith(("te", "ten", "ter", "tes")):  # a German ordinal
        return _values(re.sub("(?:(?<=ig|rt|nd)s)?te[nrs]?$", "", token)) if len(token) <= 60 else []
    if len(token) > 60 or not ("und" in token or "tausend" in token):
        return []
    found = []
    for part in filter(None, re.split("(hundert|tausend)", token)):  # German writes a run as one word, units first
        tens_first = [part] if part in table else part.split("und")[::-1]
        found += [table.get(each, -1) for each in tens_first]
    return [] if -1 in found else found


def _totals(run: list[int], is_chinese: bool) -> Iterator[int]:
    """`Two three` is two numbers and `twenty three` is one. A dozen stands in the run as -12."""
    if is_chinese and len(run) > 2:
        if max(run) < 10:
            return iter([int("".join(map(str, run)))])  # read out digit by digit, as years are
        if run[-1] < 10 and run[-2] >= 100:
            run = [*run, run[-2] // 10]  # 三百五 is 350
    # Chinese counts in groups of four digits, and multiplies by ten as it does by a hundred.
    return _summed(run, 10 if is_chinese else 100, 10**4 if is_chinese else 1000)


def _summed(run: list[int], least_multiplier: int, closes_from: int) -> Iterator[int]:
    total = group = current = 0
    for position, number in enumerate(run):
        if number >= closes_from:
            part = group + current
            total = ((total + part) or 1) * number if total < number else total + (part or 1) * number
            group = current = 0
        elif number >= 100 or number < 0 or number == least_multiplier:
            group, current = group + (current or 1) * abs(number), 0
        elif position and current and not (current >= 20 and current % 10 == 0 and number < 10):
            yield total + group + current
            total, group, current = 0, 0, number
        else:
            current += number
    yield total + group + current


class Quantity(NamedTuple):
    start: int
    end: int
    digits: str
    amounts: set[tuple[str, Decimal]]  # what is measured and how much of its smallest unit; none if it has no unit


def minutes(match: re.Match[str]) -> set[int]:
    """The minutes since midnight that a match of TIME may mean: `7:30` has two readings, `07:30` and `7pm` one."""
    hour = int(match["hour"])
    past = 30 if match["past"] == "半" else int(match["minute"] or match["past"] or 0)
    on_dial = hour % 12 * 60 + past
    if hour > 12 or match["half"] == "p":
        return {(hour % 24 * 60 + past) if hour > 12 else on_dial + HALF_A_DAY}
    if match["evening"] and hour != 12:
        return {on_dial + HALF_A_DAY}
    if match["half"] or match["morning"] or match["hour"][0] == "0":
        return {on_dial}
    return {on_dial, on_dial + HALF_A_DAY}


def implied_minutes(text: str) -> Iterator[int]:
    """Both readings of each `half past 8` or `halb 9`, and the time of each cron line."""
    for minute, hour in re.findall(r"(?<![\d/,-])(\d\d?) (\d\d?) (?:\*|\d\d? \*)", text) if "*" in text else ():
        yield int(hour) * 60 + int(minute)
    for language in LANGUAGES:
        for phrase, offset in language.before_hour.items():
            for hour in re.findall(rf"(?<!\d){phrase}(\d\d?)(?!\d)", text) if phrase in text else ():
                on_dial = (int(hour) * 60 + offset) % HALF_A_DAY
                yield from (on_dial, on_dial + HALF_A_DAY)


def find(text: str) -> Iterator[Quantity]:
    """Every number that stands by itself, with or without a unit."""
    for match in _quantity_pattern().finditer(text):
        following = text[match.end() : match.end() + 12]
        multiples = set() if match["unit"] else scaled(match["digits"], following)
        found = {(COUNT, Decimal(each)) for each in multiples}
        names = [match["sign"] or match["unit"], *SHORT_UNITS.get(match["unit"], ())]
        if multiples and not match["sign"]:
            names += SHORT_UNITS.get(re.split("[^a-z]", following.lstrip())[0], ())
        for measure, size in filter(None, map(_units().get, names)):
            lead = text[max(0, match.start() - 8) : match.start()]
            if measure in TEMPERATURES and re.search(r"(?:(?<![a-z\d°])[-−]|minus |零下 ?)$", lead):
                size = -size
            values = map(Decimal, multiples) if multiples and match["sign"] else amounts(match["digits"])
            found.update((measure, each * size) for each in values)
        yield Quantity(*match.span(), match["digits"], found)


@cache
def _units() -> dict[str, tuple[str, int]]:
    return {name: (measure, size) for measure, table in UNITS.items() for name, size in spelled(table).items()}


@cache
def _quantity_pattern() -> re.Pattern[str]:
    names = "|".join(map(re.escape, sorted(_units(), key=len, reverse=True)))
    return re.compile(
        rf"(?:(?P<sign>[{CURRENCY_SIGNS}]) ?|(?<![a-z\d])(?<!\d[.,]))(?P<digits>{NUMBER})"
        rf"(?(sign)|(?:[ -]?(?P<unit>{names})(?![a-zäöüß\d]))?)"
    )
