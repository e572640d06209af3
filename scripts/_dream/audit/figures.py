"""The figures of a text as values that can be compared and reckoned with."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from _dream.language import dates, quantities
from _dream.markdown import words

CLOCK = "clock"
MINUTE = 60_000  # in the smallest unit of time
DAY = 24 * 60 * MINUTE
_CLAUSE_END = r"[.;,] |[。\n]"


class Figure(NamedTuple):
    """One reading of a number. `1,200` and `7:30` have two each."""

    digits: str
    number: Decimal  # as written, with its scale
    measure: str  # empty if no table has its unit
    amount: Decimal  # in the measure's smallest unit
    before: str  # the words beside it
    after: str

    @property
    def clause(self) -> str:
        return f"{re.split(_CLAUSE_END, self.before)[-1]} {re.split(_CLAUSE_END, self.after)[0]}"

    @property
    def neighbours(self) -> set[str]:
        """The word before it and the word after it, within its clause, each marked with its side."""
        left = words.tokens(re.split(_CLAUSE_END, self.before)[-1])[-1:]
        right = words.tokens(re.split(_CLAUSE_END, self.after)[0])[:1]
        return {f"{each} _" for each in left} | {f"_ {each}" for each in right}

    def is_among(self, others: Iterable[Figure]) -> bool:
        return any(self._equals(other) for other in others)

    def _equals(self, other: Figure) -> bool:
        if self.measure and other.measure:
            return (self.measure, self.amount) == (other.measure, other.amount)
        return self.number == other.number


def read(text: str) -> list[Figure]:
    """Of a lower-case text, in digits or in words. Dates are not figures."""
    text = re.sub(r"(?<=\d)\.a\b", "", text)  # of `2.ª`, which is no article
    text = quantities.as_digits(dates.without(text, dates.written(text)))
    return [*_times(text), *_numbers(re.sub(quantities.TIME, " ; ", text))]


def digits_of(literal: str) -> str:
    """`45` of `45-minute`. Empty for an id, a version, a date or an address."""
    match = re.fullmatch(
        rf"\D{{0,2}}?(?<![a-z])(?<![a-z][-_/.])({quantities.NUMBER}(?::\d\d)?)[^\d@_]{{0,20}}", literal
    )
    return match[1] if match else ""


def _times(text: str) -> Iterator[Figure]:
    for match in re.finditer(quantities.TIME, text):
        for minutes in quantities.minutes(match):
            hour = Decimal(minutes // 60 % 12 or 12)
            yield Figure(digits_of(match[0]), hour, CLOCK, Decimal(minutes * MINUTE), "", "")


def _numbers(text: str) -> Iterator[Figure]:
    for each in quantities.find(text):
        before, after = text[max(0, each.start - 30) : each.start], text[each.end : each.end + 30]
        if re.search(r"[a-z][-_]$", before):
            continue
        measured = [(measure, amount) for measure, amount in each.amounts if measure != quantities.COUNT]
        scaled = {amount for measure, amount in each.amounts if measure == quantities.COUNT}
        for number in scaled or quantities.amounts(each.digits):
            for measure, amount in measured or [("", number)]:
                yield Figure(each.digits, number, measure, amount, before, after)
