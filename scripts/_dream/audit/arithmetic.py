"""Figures that one step of arithmetic leads to: a total, a share, a duration, or an old value after a change."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import permutations

from _dream.language import quantities
from _dream.language.tables import (
    EITHER_WAY,
    FALLS,
    NEW_VALUE,
    OUTCOMES,
    PERIODS,
    RISES,
    SCALES,
    TIMES_A_YEAR,
    positions,
)

from .figures import CLOCK, DAY, Figure

_MAX_OPERANDS = 8  # among more, some pair gives almost any small number


def follows(result: Figure, given: Sequence[Figure], beside: Sequence[Figure]) -> bool:
    """`given` are the figures of the sources, and `beside` those of the entry that holds the result."""
    if len({each.digits for each in given}) > _MAX_OPERANDS:
        return False
    given = list(dict.fromkeys(given))[: 4 * _MAX_OPERANDS]
    for one, other in permutations(given, 2):
        if _is_step(result, one, other) or _is_duration(result, one, other) or _shares_scale(result, one, other):
            return True
        if _combines(result, one, other, beside):
            return True
    kept = [each for each in given if each.is_among(beside)]
    return _is_balance(result, kept) or any(_is_yearly(result, each) for each in given)


def _combines(result: Figure, one: Figure, other: Figure, beside: Sequence[Figure]) -> bool:
    """Unless it may be a slip for an operand that the entry lacks, as 50 mg would be for "5 mg for 10 days"."""
    lacking = [each for each in (one, other) if _are_alike(result, each) and not each.is_among(beside)]
    if _is_remainder(result, one, other) and len(lacking) < 2:
        return True
    if re.search(OUTCOMES, result.clause):
        lacking = []
    if _is_sum(result, one, other) and not any(_supplants(result, each) for each in lacking):
        return True
    return not lacking and (_is_multiple(result, one, other) or _is_end(result, one, other))


def _are_alike(one: Figure, other: Figure) -> bool:
    """A number with no unit may be of any kind."""
    return one.measure == other.measure or not one.measure


def _is_step(result: Figure, old: Figure, step: Figure) -> bool:
    """As in "$5 more", "ten minutes earlier" and "up 10%"."""
    for sign in _directions(step) if _may_move(step, old) else ():
        if old.measure == CLOCK:
            moved = (old.amount + sign * step.amount + DAY) % DAY
            if (result.measure, step.measure, result.amount) == (CLOCK, "time", moved):
                return True
        elif step.measure == "percent" != old.measure:
            if _are_alike(result, old) and result.number == old.number * (100 + sign * step.number) / 100:
                return True
        elif _adds_up(result, old, step, sign):
            return True
    return False


def _may_move(step: Figure, old: Figure) -> bool:
    """Not if it is a mere article, or counts things while the old figure is an amount, a port or a year."""
    if step.measure or not re.match(r" (?!degree|grad|more|less|fewer)[a-z]", step.after):
        return True
    return step.number != 1 and not old.measure and (old.number < 1000 or old.number < 50 * step.number)


def _directions(step: Figure) -> list[int]:
    if re.search(NEW_VALUE, step.before):
        return []
    told = [sign for sign, cue in ((1, RISES), (-1, FALLS)) if re.search(cue, step.clause)]
    return [1, -1] if not told and re.search(EITHER_WAY, step.before) else told


def _is_duration(result: Figure, start: Figure, end: Figure) -> bool:
    are_times = (result.measure, start.measure, end.measure) == ("time", CLOCK, CLOCK)
    return are_times and result.amount == (end.amount - start.amount + DAY) % DAY < DAY // 2


def _is_end(result: Figure, start: Figure, length: Figure) -> bool:
    are_times = (result.measure, start.measure, length.measure) == (CLOCK, CLOCK, "time")
    return are_times and result.amount == (start.amount + length.amount) % DAY


def _is_remainder(result: Figure, whole: Figure, part: Figure) -> bool:
    """What is left of a debt after a payment, which rightly takes the debt's place."""
    are_amounts = "" != result.measure == whole.measure == part.measure
    return are_amounts and _adds_up(result, whole, part, -1)


def _shares_scale(result: Figure, bare: Figure, scaled: Figure) -> bool:
    """As 8 does in "8 or 9 thousand"."""
    scales = {scaled.number / each for each in quantities.amounts(scaled.digits) if each} & set(SCALES.values())
    is_bare = bare.number > 1 and bare.number in quantities.amounts(bare.digits)
    return is_bare and _are_alike(bare, result) and any(result.number == bare.number * each for each in scales)


def _is_balance(result: Figure, kept: Sequence[Figure]) -> bool:
    """The total of several parts that stand beside it, or what they leave of the largest."""
    parts = [each.number for each in {each.digits: each for each in kept if each.measure == result.measure}.values()]
    return len(parts) > 2 and result.measure != CLOCK and result.number in (sum(parts), 2 * max(parts) - sum(parts))


def _supplants(result: Figure, operand: Figure) -> bool:
    """It stands among the operand's words, or was added to what a source gives as the new value."""
    is_added_to_new = result.number > operand.number and re.search(NEW_VALUE, operand.before)
    return bool(result.neighbours & operand.neighbours or is_added_to_new)


def _adds_up(result: Figure, one: Figure, other: Figure, sign: int) -> bool:
    measures = {result.measure, one.measure, other.measure}
    if CLOCK in measures or len(measures - {""}) > 1:
        return False
    if "" in measures:
        return result.number == one.number + sign * other.number
    return result.amount == one.amount + sign * other.amount


def _are_operands(result: Figure, one: Figure, other: Figure) -> bool:
    """Not 1: every article reads as that, and would excuse any figure that is one off."""
    return CLOCK not in (result.measure, one.measure, other.measure) and not {one.number, other.number} & {0, 1}


def _is_sum(result: Figure, one: Figure, other: Figure) -> bool:
    """Or a difference."""
    return _are_operands(result, one, other) and any(_adds_up(result, one, other, sign) for sign in (1, -1))


def _is_multiple(result: Figure, one: Figure, other: Figure) -> bool:
    return _are_operands(result, one, other) and result.number in set(_multiples(result, one, other))


def _multiples(result: Figure, one: Figure, other: Figure) -> Iterator[Decimal]:
    if result.measure == "percent" != one.measure and one.measure == other.measure:
        share = 100 * one.number / other.number
        yield from (share, share.to_integral_value(), abs(share - 100).to_integral_value())
    elif _are_alike(result, one) and other.measure == "percent":
        yield one.number * other.number / 100
    elif one.measure and one.measure == other.measure:
        yield from () if result.measure else (one.amount / other.amount,)
    elif _are_alike(result, one):
        yield from (one.number * other.number, one.number / other.number)


def _is_yearly(result: Figure, rate: Figure) -> bool:
    """`24` from "two a month", unless the entry still says "a month"."""

    def periods(figure: Figure) -> set[int]:
        return quantities.rates("0" + re.sub(r"(?<=\s)1 ", "a ", figure.after)).get("0", set())

    factors = (
        times for name, times in TIMES_A_YEAR.items() if positions(PERIODS)[name] in periods(rate) - periods(result)
    )
    return _are_alike(result, rate) and any(result.number == rate.number * times for times in factors)
