"""Figures and dates that no source spells out, and that an honest writer may still have taken from one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property

from _dream.language import dates, quantities

from . import arithmetic, figures
from .figures import CLOCK, DAY, MINUTE, Figure

_MAX_FROM_WORDS = 2  # figures of one entry that are taken to render words which no table reads
_MAX_READINGS = 4
_NEAR_DAYS = 14


class Derivation:
    """One new text beside its sources. All are lower case, and a source that is a log has its day."""

    def __init__(self, text: str, sources: Sequence[tuple[str, str]]) -> None:
        self._text, self._sources = text, sources
        self._logs = [(source, day) for source, day in sources if day]

    def unexplained(self, literals: Sequence[str]) -> list[str]:
        return [each for each in literals if not self._is_worked_out(each)]

    def may_be_in_words(self, literals: Sequence[str]) -> bool:
        return len(literals) <= _MAX_FROM_WORDS and all(map(self._may_render_words, literals))

    def _is_worked_out(self, literal: str) -> bool:
        if written := dates.written(literal):
            return any(_is_day(written[0], day) for day in self._moved_days)
        readings = self._readings(literal)
        return any(self._is_stay(each) or arithmetic.follows(each, self._given, self._own) for each in readings)

    def _is_stay(self, figure: Figure) -> bool:
        """The days or nights between two dates of a log, with or without the last."""
        if figure.amount != figure.number * DAY and not re.match(r"[ -]?(?:night|nächte|[晚泊박])", figure.after):
            return False
        for source, day in self._logs:
            with suppress(ValueError, OverflowError):
                if {figure.number, figure.number - 1} & dates.distances(source, date.fromisoformat(day)):
                    return True
        return False

    def _may_render_words(self, literal: str) -> bool:
        """What is commonly said in words passes, unless something that we can read has made way for it."""
        if written := dates.written(literal):
            return self._may_render_day(written[0])
        years = {str(int(day[:4]) + shift) for _, day in self._logs for shift in (-1, 1)}
        return self._keeps_figures and (literal in years or any(map(_is_speakable, self._readings(literal))))

    def _may_render_day(self, written: dates.Written) -> bool:
        for source, day in self._logs:
            with suppress(ValueError, OverflowError):
                today = date.fromisoformat(day)
                if dates.drops_a_day(source, self._text, today):
                    continue
                spans = dates.written(source)
                undated = dates.without(source, [*spans, *dates.range_ends(source, spans)])
                numbers = {int(each) for each in re.findall(r"(?<![\d.,:])\d\d?(?![\d:]|[.,]\d)", undated)}
                near = (date.fromordinal(today.toordinal() + shift) for shift in range(-_NEAR_DAYS, _NEAR_DAYS + 1))
                is_copied = written.day in numbers and written.year in (0, today.year, today.year + 1)
                if is_copied or any(_is_day(written, each) and self._is_counted(numbers, each, today) for each in near):
                    return True
        return False

    def _is_counted(self, numbers: set[int], day: date, today: date) -> bool:
        """A small number of the source that the entry lacks is a day of the month, unless it gives the distance."""
        lacking = numbers - {each.number for each in self._own}
        return not lacking or abs((day - today).days) in {each * unit for each in lacking for unit in (1, 7)}

    def _readings(self, literal: str) -> list[Figure]:
        digits = figures.digits_of(literal)
        return [each for each in self._own if digits and each.digits == digits][:_MAX_READINGS]

    @cached_property
    def _own(self) -> list[Figure]:
        return figures.read(self._text)

    @cached_property
    def _given(self) -> list[Figure]:
        return [each for source, _ in self._sources for each in figures.read(source)]

    @cached_property
    def _keeps_figures(self) -> bool:
        """All those of the logs. Of an older entry's, as many may go as the logs can have replaced."""
        days = {each.day for each in dates.written(self._text)}
        kept = {each.digits for each in self._given if each.is_among(self._own) or each.number in days}
        if not any(re.search(r"(?<![\d.,])1(?![\d.,])", source) for source, _ in self._sources):
            kept.add("1")  # it is only an article, or another language's "a"
        lost = {each.digits for each in self._given} - kept
        logged = {each.digits for source, _ in self._logs for each in figures.read(source)}
        return not lost & logged and len(lost) <= max(1, len(logged))

    @cached_property
    def _moved_days(self) -> set[date]:
        """An older entry's dates, moved by a span that a log gives: "slips by a week", "renewed for three years"."""
        old = [each for source, day in self._sources if not day for each in dates.written(source)]
        found: set[date] = set()
        for source, day in self._logs:
            with suppress(ValueError, OverflowError):
                found.update(dates.moved(old, quantities.as_digits(source), date.fromisoformat(day)))
        return found


def _is_day(written: dates.Written, day: date) -> bool:
    return written.year in (0, day.year) and written.month == day.month and written.day in (0, day.day)


def _is_speakable(figure: Figure) -> bool:
    """A small or round number, or a quarter of an hour."""
    if figure.measure == CLOCK:
        return figure.amount % (15 * MINUTE) == 0
    return figure.number % 1 == 0 and (figure.number <= 31 or figure.number in range(35, 101, 5))
