"""Clock times, and numbers with a unit, in lower-case text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from . import numerals
from .wordlists import CURRENCY_SIGNS, LANGUAGES, UNITS, spelled

NUMBER = r"\d+(?:[.,]\d+)*"
TIME = re.compile(
    r"(?:(?:(?P<morning>[上早凌][午上晨])|(?P<evening>下午|[今明昨傍]晚|晚上)) ?)?"
    r"(?<!\d)(?<!\d[:.])(?P<hour>[01]?\d|2[0-4])"
    r"(?:(?:[:h]|\.(?=\d\d ?(?:[ap]\.?m|uhr)))(?P<minute>[0-5]\d)(?::\d\d)?(?!\d)"
    r"|(?= ?(?:[ap]\.?m|uhr|o'clock)(?![a-z])| ?点))"
    r"(?: ?(?P<half>[ap])\.?m(?![a-z])| ?(?:uhr|o'clock)(?![a-z])| ?点(?P<past>半|[0-5]?\d(?!\d))?)?"
)
HALF_A_DAY = 12 * 60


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


def spoken_minutes(text: str) -> Iterator[int]:
    """Both readings of each `half past 8` or `halb 9`."""
    for language in LANGUAGES:
        for phrase, offset in language.before_hour.items():
            for hour in re.findall(rf"{phrase}(\d\d?)(?!\d)", text):
                on_dial = (int(hour) * 60 + offset) % HALF_A_DAY
                yield from (on_dial, on_dial + HALF_A_DAY)


def quantities(text: str) -> Iterator[Quantity]:
    """Every number that stands by itself, with or without a unit."""
    for match in _quantity_pattern().finditer(text):
        unit = _units().get(match["sign"] or match["unit"])
        is_scaled = not match["unit"] and numerals.scaled(match["digits"], text[match.end() : match.end() + 12])
        values = numerals.amounts(match["digits"]) if unit and not is_scaled else set()
        yield Quantity(*match.span(), match["digits"], {(unit[0], each * unit[1]) for each in values if unit})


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
