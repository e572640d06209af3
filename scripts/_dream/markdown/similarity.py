"""Which of many texts are most like another, by the rare words that they share."""

from __future__ import annotations

import heapq
import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

VISITS = 500  # texts scored for one query; the bound keeps time linear in both texts and queries


class Index:
    """Texts as sets of `words.stems`, known by their positions in the order of adding."""

    def __init__(self, texts: Iterable[Collection[str]] = ()) -> None:
        self.texts: list[Collection[str]] = []
        self.holders: dict[str, list[int]] = defaultdict(list)  # by stem: the positions of its texts, ascending
        for stems in texts:
            self.add(stems)

    def add(self, stems: Collection[str]) -> None:
        position = len(self.texts)
        self.texts.append(stems)
        for stem in stems:
            self.holders[stem].append(position)

    def scores(
        self, stems: Iterable[str], weights: Mapping[str, float] | None = None, near: int | None = None
    ) -> dict[int, float]:
        """For the texts that share the rarest of `stems`: the sum of each shared stem's rarity times its weight.

        Of a stem that too many texts hold, those around position `near` are taken, or else the last.
        """
        known = sorted((len(self.holders[stem]), stem) for stem in stems if stem in self.holders)
        found: dict[int, float] = {}
        room = VISITS
        for count, stem in known:
            if count > room and found:
                break
            holders = self.holders[stem]
            middle = count if near is None else bisect_left(holders, near)
            start = max(0, min(middle - room // 2, count - room))
            rarity = math.pow(math.log(1 + len(self.texts) / count), 1.5)
            worth = rarity * (weights.get(stem, 1.0) if weights else 1.0)
            for position in holders[start : start + room]:
                found[position] = found.get(position, 0.0) + worth
            room -= count
        return found

    def like(self, stems: Iterable[str], limit: int = 16, near: int | None = None) -> list[int]:
        """The positions of the likeliest texts, best first. A long text counts less: it shares more by chance."""
        scores = self.scores(stems, near=near)
        tie = len(self.texts) if near is None else near

        def rank(position: int) -> tuple[float, int]:
            return scores[position] / math.sqrt(len(self.texts[position]) + 5), -abs(position - tie)

        return heapq.nlargest(limit, scores, key=rank)
