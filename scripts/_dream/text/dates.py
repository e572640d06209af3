"""Dates in prose: written out in any usual form, or relative to the day of writing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from . import numerals
from .wordlists import LANGUAGES, Language, positions, spelled

_NUMERIC = (
    r"(?P<y>\d{4})(?P<mark>[-/.])(?P<m>\d\d?)(?P=mark)(?P<d>\d\d?)(?!\d|\.\d)",
    r"(?P<d>\d\d?)\.(?P<m>\d\d?)\.(?P<y>\d{4})(?!\d|\.\d)",
    r"(?P<y>20\d\d)-(?P<m>0\d|1[0-2])(?![\d-])",
)
_CHINESE = (
    r"(?:(?P<y>\d{4}) ?年 ?)?(?P<m>\d\d?) ?月 ?(?P<d>\d\d?)(?!\d) ?[日号]?",
    r"(?P<y>\d{4}) ?年 ?(?P<m>\d\d?) ?月",
)
_NAMED = (
    r"(?P<d>\d\d?)(?:st|nd|rd|th|\.)? (?:of )?(?P<name>{})(?![a-zä])(?:\.?,? (?P<y>20\d\d)(?!\d))?",
    r"(?<![a-z])(?P<name>{})\.? (?P<d>\d\d?)(?:st|nd|rd|th)?(?![\w:]|[.,]\d)(?:,? (?P<y>20\d\d)(?!\d))?",
)


class Written(NamedTuple):
    """A date that a text spells out. 0 stands for a part that it leaves out."""

    start: int
    end: int
    year: int
    month: int
    day: int

    def allows(self, known: date) -> bool:
        return self.year in (0, known.year) and self.month == known.month and self.day in (0, known.day)


class Relative(NamedTuple):
    start: int
    end: int
    candidates: list[date]
    absolute: str = ""  # what can take its place, if it can mean only one thing


def written(text: str) -> list[Written]:
    """`text` is lower case."""
    months = _month_names()
    names = "|".join(sorted((name for name in months if name in text), key=len, reverse=True))
    patterns = [*_NUMERIC, *(_CHINESE if "月" in text else ()), *(each.format(names) for each in _NAMED if names)]
    found = []
    for pattern in patterns:
        for match in re.finditer(r"(?<!\d)(?<!\d[.:])" + pattern, text):
            parts = match.groupdict()
            month = months[parts["name"]] if "name" in parts else int(parts["m"])
            day = int(parts.get("d") or 0)
            if 1 <= month <= 12 and day <= 31:
                found.append(Written(match.start(), match.end(), int(parts["y"] or 0), month, day))
    kept: list[Written] = []
    for each in sorted(found, key=lambda each: (each.start, -each.end)):
        if not kept or each.start >= kept[-1].end:
            kept.append(each)
    return kept


def derivable(text: str, written_on: date | None) -> set[date]:
    """Every day that a lower-case source could be speaking of. Where it is ambiguous, each reading counts."""
    parts = [(each.year, each.month, each.day) for each in written(text) if each.day]
    for match in re.finditer(r"(?<![\d./-])(\d\d?)[./-](\d\d?)(?:[./-](\d{4}|\d\d))?(?![\d/-]|\.\d)", text):
        first, second, year = int(match[1]), int(match[2]), int(match[3] or 0)
        year += 2000 if 0 < year < 100 else 0
        parts += [(year, first, second), (year, second, first)]
    if written_on is None:
        return set(_real(parts, date(2000, 1, 1)))
    for match in re.finditer(r"(?<![\d月])(\d\d?)(?:st|nd|rd|th|[号日]|\. )", text):
        parts += [(0, (written_on.month + shift - 1) % 12 + 1, int(match[1])) for shift in (-1, 0, 1)]
    relatives = (day for each in relative(text, written_on) for day in each.candidates)
    return {written_on, *_real(parts, written_on), *relatives}


def relative(text: str, written_on: date) -> list[Relative]:
    """`text` is lower case. Of phrases that overlap, the first and longest wins."""
    found = [each for language in LANGUAGES for each in _relative(text, written_on, language)]
    kept: list[Relative] = []
    for each in sorted(found, key=lambda each: (each.start, -each.end)):
        if not kept or each.start >= kept[-1].end:
            kept.append(each)
    return kept


def _real(parts: Iterable[tuple[int, int, int]], near: date) -> Iterator[date]:
    """A missing year is the one that puts the day nearest, or the one of writing."""
    for year, month, day in parts:
        days = []
        for each in (year,) if year else (near.year - 1, near.year, near.year + 1):
            try:
                days.append(date(each, month, day))
            except ValueError:
                continue
        nearest = min(days, key=lambda each: abs(each - near), default=None)
        yield from (each for each in days if each == nearest or each.year == near.year)


@cache
def _month_names() -> dict[str, int]:
    return {name: month for language in LANGUAGES for name, month in positions(language.month_names, 1).items()}


def _phrases(text: str, table: dict[str, int]) -> Iterator[tuple[int, int, int]]:
    """Where a table's phrases stand as whole words, with their values."""
    for phrase, value in table.items():
        start = text.find(phrase)
        while start >= 0:
            end = start + len(phrase)
            around = text[start - 1 : start] + text[end : end + 1]
            if phrase[0] >= "\u3040" or not any(letter.isalnum() and letter < "\u3040" for letter in around):
                yield start, end, value
            start = text.find(phrase, end)


def _relative(text: str, today: date, language: Language) -> Iterator[Relative]:
    found = [*_days(text, today, language), *_weekdays(text, today, language), *_periods(text, today, language)]
    misleading = list(re.finditer(language.false_friends, text)) if found and language.false_friends else []
    for each in found:
        if any(match.start() < each.end and each.start < match.end() for match in misleading):
            each = each._replace(absolute="", candidates=each.candidates if len(each.candidates) > 1 else [])
        yield each


def _days(text: str, today: date, language: Language) -> Iterator[Relative]:
    for start, end, offset in _phrases(text, spelled(language.days)):
        day = today + timedelta(offset)
        yield Relative(start, end, [day], day.isoformat())
    if not any(unit in text for unit in language.units):
        return
    for pattern, sign in ((language.ago, -1), (language.ahead, 1)):
        for match in re.finditer(pattern, text):
            count = numerals.value(match["count"])
            unit = next(days for name, days in language.units.items() if name in match["unit"])
            if count is not None and count < 1000:
                day = today + timedelta(sign * count * unit)
                # "Ships in 3 days" may be a duration, so it is never rewritten.
                yield Relative(match.start(), match.end(), [day], day.isoformat() if sign < 0 else "")


def _weekdays(text: str, today: date, language: Language) -> Iterator[Relative]:
    monday = today - timedelta(today.weekday())
    names = {name: day for name, day in positions(language.weekdays).items() if name in text}
    for start, end, weekday in _phrases(text, names):
        around = [monday + timedelta(weekday + 7 * week) for week in (-1, 0, 1)]
        yield Relative(start, end, [day for day in around if abs((day - today).days) <= 7])
    for prefix, shift in spelled(language.weekday_shifts).items():
        for start, end, weekday in _phrases(text, {prefix + name: day for name, day in names.items()}):
            in_that_week = monday + timedelta(weekday + 7 * shift)
            nearest = today + timedelta(shift * ((shift * (weekday - today.weekday()) - 1) % 7 + 1))
            # Said on a Monday, "next Friday" means two different days to different people; 下周五 does not.
            days = sorted({in_that_week, nearest if prefix.isascii() or " " in prefix else in_that_week})
            yield Relative(start, end, days, days[0].isoformat() if len(days) == 1 else "")
    for start, end, _ in _phrases(text, spelled({language.weekend: 0}) if language.weekend else {}):
        yield Relative(start, end, [monday + timedelta(day) for day in (-2, -1, 5, 6, 12, 13)])


def _periods(text: str, today: date, language: Language) -> Iterator[Relative]:
    for start, end, shift in _phrases(text, spelled(language.weeks)):
        monday = today + timedelta(7 * shift - today.weekday())
        yield Relative(start, end, [monday + timedelta(day) for day in range(7)], language.week_of.format(monday))
    for start, end, shift in _phrases(text, spelled(language.months)):
        year, month = divmod(today.year * 12 + today.month - 1 + shift, 12)
        yield Relative(start, end, [date(year, month + 1, 1)], f"{year}-{month + 1:02}")
