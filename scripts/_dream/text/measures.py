"""Clock times, and numbers with a unit, in lower-case text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from ..hints import NamedTuple
from . import numerals
from .wordlists import CURRENCY_SIGNS, LANGUAGES, SHORT_UNITS, TEMPERATURES, UNITS, spelled

NUMBER = r"\d+(?:[.,]\d+)*"
TIME = (
    r"(?:(?:(?P<morning>[上早凌][午上晨])|(?P<evening>下午|[今明昨傍]晚|晚上)) ?)?"
    r"(?<!\d)(?<!\d[:.])(?P<hour>[01]?\d|2[0-4])"
    r"(?:(?:[:h]|\.(?=\d\d ?(?:[ap]\.?m|uhr)))(?P<minute>[0-5]\d)(?::\d\d)?(?!\d)"
    r"|(?= ?(?:[ap]\.?m|uhr|o'clock)(?![a-z])| ?点))"
    r"(?: ?(?P<half>[ap])\.?m(?![a-z])| ?(?:uhr|o'clock)(?![a-z])| ?点(?P<past>半|[0-5]?\d(?!\d))?)?"
)
HALF_A_DAY = 12 * 60
COUNT = "count"  # the measure of a number that has only a scale, such as 8k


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
            for hour in re.findall(rf"{phrase}(\d\d?)(?!\d)", text) if phrase in text else ():
                on_dial = (int(hour) * 60 + offset) % HALF_A_DAY
                yield from (on_dial, on_dial + HALF_A_DAY)


def quantities(text: str) -> Iterator[Quantity]:
    """Every number that stands by itself, with or without a unit."""
    for match in _quantity_pattern().finditer(text):
        following = text[match.end() : match.end() + 12]
        scaled = set() if match["unit"] else numerals.scaled(match["digits"], following)
        found = {(COUNT, Decimal(each)) for each in scaled}
        names = [match["sign"] or match["unit"], *SHORT_UNITS.get(match["unit"], ())]
        if scaled and not match["sign"]:
            names += SHORT_UNITS.get(re.split("[^a-z]", following.lstrip())[0], ())
        for measure, size in filter(None, map(_units().get, names)):
            lead = text[max(0, match.start() - 8) : match.start()]
            if measure in TEMPERATURES and re.search(r"(?:(?<![a-z\d°])[-−]|minus |零下 ?)$", lead):
                size = -size
            values = map(Decimal, scaled) if scaled and match["sign"] else numerals.amounts(match["digits"])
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
