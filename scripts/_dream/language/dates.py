"""Dates in prose: written out in any usual form, or relative to the day of writing."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from . import quantities
from .tables import LANGUAGES, Language, positions, spelled

_NUMERIC = (
    r"(?P<y>\d{4})(?P<mark>[-/.])(?P<m>\d\d?)(?P=mark)(?P<d>\d\d?)(?!\d|\.\d)",
    r"(?P<d>\d\d?)\.(?P<m>\d\d?)\.(?P<y>\d{4})(?!\d|\.\d)",
    r"(?P<y>20\d\d)-(?P<m>0\d|1[0-2])(?![\d-])",
)
_CHINESE = (
    r"(?:(?P<y>\d{4}) ?[年년] ?)?(?P<m>\d\d?) ?[月월] ?(?P<d>\d\d?)(?!\d)(?: ?[日号일])?",
    r"(?P<y>\d{4}) ?年 ?(?P<m>\d\d?) ?月",
)
_NAMED = (
    r"(?P<d>\d\d?)(?:st|nd|rd|th|\.)? (?:of |de )?(?P<name>{})(?![a-zä])(?!(?<=may) (?:be|have|not|need)\b)"
    r"(?:\.?,? (?:de )?(?P<y>20\d\d)(?!\d))?",
    r"(?<![a-z])(?P<name>{})\.? (?:the )?(?P<d>\d\d?)(?:st|nd|rd|th)?(?![a-z\d]|[.,:]\d)"
    r"(?:,? (?P<y>20\d\d)(?!\d))?",
    r"(?<![a-z])(?P<name>{})\.? (?P<y>20\d\d)(?![\d-])",
)
# Day and month in either order. It may as well be a version or a fraction, so it never has to be a date.
SHORT = re.compile(r"(?<![\d./-])(?<!\d:)(\d\d?)([./-])(\d\d?)(?:\2(\d{4}|\d\d))?(?![\d/]|[.:-]\d)")
_TO = r" ?(?:[-–~&至到]|to|and|or|until|bis|und) ?"
_BEFORE_ORDINAL = (
    r"(?:\b(?:am|zum|vom|de[mnr]|jeden|ab|bis|seit|und|oder) |(?:tag|woch),? |\. ?[-–] ?)$"  # as in "am 14."
)
_MAX_ANCHORS = 12


class Written(NamedTuple):
    """A date that a text spells out. 0 stands for a part that it leaves out."""

    start: int
    end: int
    year: int
    month: int
    day: int


class Relative(NamedTuple):
    start: int
    end: int
    candidates: list[date]
    absolute: str = ""  # what can take its place, if it can mean only one thing


Day = tuple[int, int, int]  # year, month and day, with 0 for a part that is not known
if TYPE_CHECKING:
    from typing import TypeVar

    _Span = TypeVar("_Span", Written, Relative)


def written(text: str) -> list[Written]:
    """`text` is lower case."""
    months = _month_names()
    names = "|".join(sorted((name for name in months if name in text), key=len, reverse=True))
    patterns = [
        *_NUMERIC,
        *(_CHINESE if "月" in text or "월" in text else ()),
        *(each.format(names) for each in _NAMED if names),
    ]
    found = []
    for pattern in patterns:
        for match in re.finditer(r"(?<!\d)(?<!\d[.:])" + pattern, text):
            parts = match.groupdict()
            month = months[parts["name"]] if "name" in parts else int(parts["m"])
            day = int(parts.get("d") or 0)
            if 1 <= month <= 12 and day <= 31:
                found.append(Written(match.start(), match.end(), int(parts["y"] or 0), month, day))
    return _without_overlaps(found)


def short_readings(match: re.Match[str]) -> list[Written]:
    first, second, year = int(match[1]), int(match[3]), int(match[4] or 0)
    year += 2000 if 0 < year < 100 else 0
    orders = ((first, second), (second, first))
    return [Written(*match.span(), year, month, day) for month, day in orders if 1 <= month <= 12 and 1 <= day <= 31]


def range_ends(text: str, spans: list[Written]) -> Iterator[Written]:
    """The day that borrows its month, as in `March 3-5` and `3. bis 5. März`."""
    for each in spans:
        lead = max(0, each.start - 14)
        if before := re.search(rf"(?<![\d:./-])(\d\d?)(?:st|nd|rd|th|\.)?{_TO}$", text[lead : each.start]):
            yield each._replace(start=lead + before.start(), end=each.start, day=int(before[1]))
        if after := re.match(rf"{_TO}(\d\d?)(?:st|nd|rd|th)?(?![\d:]|[./-]\d)", text[each.end : each.end + 16]):
            yield each._replace(start=each.end, end=each.end + after.end(), day=int(after[1]))


def without(text: str, spans: list[_Span]) -> str:
    spans = _without_overlaps(spans)
    starts = [0, *(each.end for each in spans)]
    return " ; ".join(text[start:end] for start, end in zip(starts, [*(each.start for each in spans), len(text)]))


def derivable(text: str, written_on: date | None) -> set[Day]:
    """Every year, month and day that a lower-case source could mean. Where it is ambiguous, each reading counts."""
    in_digits = quantities.as_digits(text)
    parts = _spelled_out(text, in_digits, written_on)
    if written_on is None:
        return parts
    years = {written_on.year + shift for language in LANGUAGES for shift in _values(text, language.years)}
    parts |= {(year, month, day) for year in years for known, month, day in parts if not known}
    relatives = relative(text, written_on)
    days = _named_days(text, written_on, relatives) | set(_real([each for each in parts if each[2]], written_on))
    months = set(_real([(year, month, 1) for year, month, day in parts if not day], written_on, either_side=True))
    anchors = sorted(filter(_is_ordinary, days), key=lambda day: (abs(day - written_on), day))[:_MAX_ANCHORS]
    days |= {*_spans(in_digits, anchors), *_working_days(in_digits, anchors), *_ends(text, written_on, months)}
    days.update(_beside(text, written_on, relatives))
    whole = {(day.year, day.month, day.day) for day in days}
    whole |= {each for each in parts if not each[0]}  # February 29 is a date in any year
    return whole | {(day.year, day.month, 0) for day in months} | {(year, 0, 0) for year in years}


def drops_a_day(source: str, text: str, written_on: date) -> bool:
    """Whether the tables find a day or a month in a source that a new text lacks. Both are lower case."""
    kept = {(month, day) for _, month, day in _spelled_out(text, text, None)}
    named = [[each[3:]] for each in written(source)]
    named += [[(month, 0)] for _, _, month in _phrases(source, _month_names())]
    relatives = (each.candidates for each in relative(source, written_on) if set(each.candidates) - {written_on})
    named += [[(day.month, day.day) for day in candidates] for candidates in relatives]
    return any(kept.isdisjoint(readings) for readings in named)


def moved(days: list[Written], text: str, near: date) -> Iterator[date]:
    """Each of the days, moved either way by each span of a text whose numbers are digits."""
    anchors = _real(((each.year, each.month, each.day or 1) for each in days[:_MAX_ANCHORS]), near)
    return _spans(text, list(filter(_is_ordinary, anchors)))


def distances(text: str, near: date) -> set[int]:
    """In days, between any two dates that a lower-case text spells out."""
    spans = written(text)[:_MAX_ANCHORS]
    days = set(_real((each[2:] for each in (*spans, *range_ends(text, spans))), near))
    return {(last - first).days for first in days for last in days if first < last}


def _spelled_out(text: str, in_digits: str, written_on: date | None) -> set[Day]:
    """The dates that stand in a text, whole or in part."""
    parts: set[Day] = set()
    for form in {text, in_digits}:
        spans = written(form)
        spans += list(range_ends(form, spans))
        rest = without(form, spans)
        parts.update(each[2:] for each in spans)
        parts.update(each[2:] for match in SHORT.finditer(rest) for each in short_readings(match))
        if written_on:
            parts.update(_days_of_month(rest, written_on))
    parts.update((0, month, 0) for _, _, month in _phrases(text, _month_names()))
    feasts = (each for language in LANGUAGES for each in _values(text, language.feasts))
    parts.update((0, *divmod(each, 100)) for each in feasts)
    parts.update((0, int(month), 0) for month in re.findall(r"(?<!\d)(\d\d?) ?月", in_digits))
    compact = re.findall(r"(?<!\d)(20\d\d)([01]\d)([0-3]\d)(?:\d{4}|\d{6})?(?!\d)", text)
    return parts | {(int(year), int(month), int(day)) for year, month, day in compact}


def _named_days(text: str, today: date, relatives: list[Relative]) -> set[date]:
    """The day of writing, and those that a text names by their distance from it."""
    loose = (today + timedelta(shift) for language in LANGUAGES for shift in _values(text, language.loose_days))
    return {today, *loose, *(day for each in relatives for day in each.candidates)}


def _beside(text: str, today: date, relatives: list[Relative]) -> Iterator[date]:
    """`The day before` and a bare weekday count from another day that the text names."""
    rest = without(text, relatives)  # "the day before yesterday" is read already
    shifts = {shift for language in LANGUAGES for shift in _values(rest, language.beside)}
    sure = set(_real((each[2:] for each in written(text)), today))
    sure.update(each.candidates[0] for each in relatives if len(each.candidates) == 1)
    named = sure | {day for each in relatives for day in each.candidates}
    yield from (day + timedelta(shift) for day in filter(_is_ordinary, named or {today}) for shift in shifts)
    for weekday in weekdays(text):
        yield from (day + timedelta((weekday - day.weekday()) % 7) for day in filter(_is_ordinary, sure))


def _values(text: str, table: dict[str, int]) -> set[int]:
    return {value for _, _, value in _phrases(text, spelled(table))}


def _working_days(text: str, anchors: list[date]) -> Iterator[date]:
    """Where `three business days` end, with no regard for holidays."""
    names = "|".join(language.working_days for language in LANGUAGES if language.working_days)
    for count in set(re.findall(rf"(?<![\d.,])(\d\d?) ?(?:{names})", text)):
        for anchor in anchors:
            following = (anchor + timedelta(days) for days in range(1, 2 * int(count) + 3))
            yield from [day for day in following if day.weekday() < 5][int(count) - 1 : int(count)]


@cache
def calendar_words() -> frozenset[str]:
    return frozenset((*_month_names(), *_weekday_names(), *(f"{name}s" for name in _weekday_names())))


def weekdays(text: str) -> set[int]:
    """Those that a lower-case text names, also as in `Tuesdays` and `dienstags`. Monday is 0."""
    text = re.sub("(?<=[一二三四五六])[、和至到](?=[一二三四五六日])", "、周", text)  # 周一、四 names two days
    names = {name: day for name, day in _weekday_names().items() if name in text and name not in ("sat", "sun")}
    return {day for _, _, day in _phrases(text, {**names, **{f"{name}s": day for name, day in names.items()}})}


def weekdays_meant(text: str, written_on: str) -> set[int]:
    """Those that a lower-case source names or could mean. Its own day counts only if it names no weekday."""
    if re.search(r"weekday|weekend|werktag|wochenende|工作日|周末|平日", text):
        return set(range(7))
    named = weekdays(text) | {_weekday_names()[name] for name in re.findall(r"\b(?:sat|sun)\b", text)}
    for first, last in re.findall(rf"\b([a-z]{{2,10}}){_TO}(?=([a-z]{{2,10}})\b)", text) if named else ():
        start, end = _weekday_names().get(first), _weekday_names().get(last)
        if start is not None and end is not None:
            named.update((start + step) % 7 for step in range((end - start) % 7))
    with suppress(ValueError, OverflowError):
        today = date.fromisoformat(written_on) if written_on else None
        days = {date(*each) for each in derivable(text, today) if all(each)}
        return named | {day.weekday() for day in days if day != today or not named}
    return named


def has_wrong_weekday(text: str, near: date) -> bool:
    """Whether a weekday's name stands right before a date that falls on another."""
    for each in (each for each in written(text) if each.day):
        lead = re.search(r"([^\W\d]+),? (?:the |den |der )?$", text[max(0, each.start - 20) : each.start])
        named = _weekday_names().get(lead[1]) if lead else None
        if named is not None and all(day.weekday() != named for day in _real([each[2:]], near)):
            return True
    return False


@cache
def _weekday_names() -> dict[str, int]:
    return {name: day for language in LANGUAGES for name, day in positions(language.weekdays).items()}


def relative(text: str, written_on: date) -> list[Relative]:
    """`text` is lower case."""
    return _without_overlaps([each for language in LANGUAGES for each in _relative(text, written_on, language)])


def _without_overlaps(found: list[_Span]) -> list[_Span]:
    """The first and longest wins."""
    kept: list[_Span] = []
    for each in sorted(found, key=lambda each: (each.start, -each.end)):
        if not kept or each.start >= kept[-1].end:
            kept.append(each)
    return kept


def _days_of_month(text: str, today: date) -> Iterator[Day]:
    """`The 15th` is in this month or one beside it, unless "next month" or the like stands by it."""
    months = {phrase: shift for language in LANGUAGES for phrase, shift in spelled(language.months).items()}
    for match in re.finditer(r"(?<!\d)(\d\d?)(?:st|nd|rd|th|[号日]|\.(?!\d))", text):
        around = text[max(0, match.start() - 5) : match.end() + 16]
        if match[0][-1] == "." and not re.search(_BEFORE_ORDINAL, text[max(0, match.start() - 8) : match.start()]):
            continue  # a number at the end of a sentence
        for shift in [shift for phrase, shift in months.items() if phrase in around] or (-1, 0, 1):
            yield 0, (today.month + shift - 1) % 12 + 1, int(match[1])


def _spans(text: str, anchors: list[date]) -> Iterator[date]:
    """Where `a 30-day trial` or `a week from Friday` may begin or end."""
    for language in LANGUAGES:
        if not any(unit in text for unit in (*language.units, *language.month_units)):
            continue
        undirected = re.sub(language.ahead, " ", re.sub(language.ago, " ", text))
        for count, unit in set(re.findall(language.lasting, undirected)):
            if count == "1" and language.units.get(unit) == 1:
                continue  # "5 mg a day" must not excuse a date that is a day off
            for anchor in anchors:
                for signed in (int(count), -int(count)):
                    if unit in language.month_units:
                        yield _months_on(anchor, signed * language.month_units[unit])
                    else:
                        yield anchor + timedelta(signed * language.units[unit.lstrip("个")])


def _ends(text: str, today: date, months: set[date]) -> Iterator[date]:
    """The last day of the year, of this month, or of a month that is named."""
    for language in LANGUAGES:
        if language.year_end and any(_phrases(text, spelled({language.year_end: 0}))):
            yield date(today.year, 12, 31)
        if language.month_end and any(_phrases(text, spelled({language.month_end: 0}))):
            shifted = (_months_on(today, shift) for _, _, shift in _phrases(text, spelled(language.months)))
            yield from (
                _months_on(day.replace(day=1), 1) - timedelta(1)
                for day in {today, *filter(_is_ordinary, months), *shifted}
            )


def _is_ordinary(day: date) -> bool:
    """Far enough from the calendar's ends for any span to be counted from it."""
    return 1000 < day.year < 8000


def _months_on(day: date, count: int) -> date:
    """The same day of the month, or the last if that month is shorter."""
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    last = date(year + month // 11, (month + 1) % 12 + 1, 1) - timedelta(1)
    return last.replace(day=min(day.day, last.day))


def _real(parts: Iterable[Day], near: date, either_side: bool = False) -> Iterator[date]:
    """A missing year is the one that puts the day nearest, or that of writing. Or else, any within a year."""
    for year, month, day in parts:
        days = []
        for each in (year,) if year else (near.year - 1, near.year, near.year + 1):
            try:
                days.append(date(each, month, day))
            except ValueError:
                continue
        nearest = min(days, key=lambda each: abs(each - near), default=None)
        reach = timedelta(365 * either_side)
        yield from (each for each in days if each == nearest or each.year == near.year or abs(each - near) < reach)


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
    starts = [match.start() for match in misleading]
    for each in found:
        earlier = bisect_left(starts, each.end)
        if earlier and each.start < misleading[earlier - 1].end():
            each = each._replace(absolute="", candidates=each.candidates if len(each.candidates) > 1 else [])
        yield each


def _days(text: str, today: date, language: Language) -> Iterator[Relative]:
    for start, end, offset in _phrases(text, spelled(language.days)):
        day = today + timedelta(offset)
        yield Relative(start, end, [day], day.isoformat())
    if not language.ago or not any(unit in text for unit in language.units):
        return
    for pattern, sign in ((language.ago, -1), (language.ahead, 1)):
        for match in re.finditer(pattern, text):
            count = quantities.value(match["count"])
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
        first = _months_on(today.replace(day=1), shift)
        yield Relative(start, end, [first], f"{first:%Y-%m}")
