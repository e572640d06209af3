"""Two names or two figures that have changed places between a source and an entry."""

from __future__ import annotations

import re
from itertools import combinations

from _dream.language import quantities

from .changes import stems

_CLAUSE_END = r"[;!?\n，；。、]|[.,](?!\d)|\b(?:and|but|while|und|aber|et|y|e|и)\b"
_PASSIVE = r"\b(?:by|from|of|de|von|vom|durch|par|por)\b|被|由"
_FIGURE = r"(?<![\w.:-])\d+(?:[.,:]\d+)*(?![\d-])|(?<=[^\x00-\x7f])\d+(?:[.,:]\d+)*"
_MAX_ANCHORS = 6  # in a longer list, the same words go with many of them
_MAX_GAP = 40


def swapped(source: str, entry: str, names: set[str]) -> tuple[str, str] | None:
    """`names` stand in both. Only what each text says once can be told from its partner."""
    figures = set(re.findall(_FIGURE, source)) & set(re.findall(_FIGURE, entry))
    for kind in (names, figures):
        if not 2 <= len(kind) <= _MAX_ANCHORS:
            continue
        places = {each: (_place(each, source), _place(each, entry)) for each in sorted(kind)}
        single = {each: (was, now) for each, (was, now) in places.items() if was and now}
        for one, other in combinations(single, 2):
            was, now = zip(single[one], single[other])
            if _trade_company(was, now, stems(" ".join(kind))) or (kind is names and _trade_roles(was, now)):
                return one, other
    return None


def _place(anchor: str, text: str) -> re.Match[str] | None:
    found = list(re.finditer(rf"(?<![A-Za-z\d])(?<!\d[.,:]){re.escape(anchor)}(?![a-z\d]|[.,:]\d)", text))
    return found[0] if len(found) == 1 else None


def _trade_company(was: tuple[re.Match[str], ...], now: tuple[re.Match[str], ...], anchors: set[str]) -> bool:
    """Each has a clause of its own, and now stands with the words that the other had."""
    (one, other), (new_one, new_other) = ([_company(each) - anchors for each in side] for side in (was, now))
    one, other, new_one, new_other = one - other, other - one, new_one - new_other, new_other - new_one
    return bool(one & new_other and other & new_one) and not (one & new_one or other & new_other)


def _company(place: re.Match[str]) -> set[str]:
    before = re.split(_CLAUSE_END, place.string[: place.start()])[-1]
    after = re.split(_CLAUSE_END, place.string[place.end() :])[0]
    return stems(quantities.as_digits(f"{before} ; {after}".lower()))


def _trade_roles(was: tuple[re.Match[str], ...], now: tuple[re.Match[str], ...]) -> bool:
    """They stand on the other sides of the same verb, and no passive accounts for it."""
    if (was[0].start() < was[1].start()) == (now[0].start() < now[1].start()):
        return False
    gaps = [
        pair[0].string[min(each.end() for each in pair) : max(each.start() for each in pair)] for pair in (was, now)
    ]
    gaps = [re.sub(r"\b(?:Mr|Mr?s|Dr|Prof)\.", "", gap) for gap in gaps]
    if any(re.search(rf"{_CLAUSE_END}|[:()]", gap) or len(gap) > _MAX_GAP for gap in gaps) or not stems(
        gaps[0]
    ) & stems(gaps[1]) - {"s"}:
        return False
    return bool(re.search(_PASSIVE, gaps[0])) == bool(re.search(_PASSIVE, gaps[1]))
