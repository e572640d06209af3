"""Which files and entries a new block is likeliest to bear on, by the rare words that they share."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)

_TERMS_PER_QUERY = 8


def ranked(queries: Sequence[set[str]], texts: Iterable[tuple[Key, set[str]]], per_query: int) -> list[Key]:
    """Each query's best matches. Every query's best comes before any query's second best."""
    holders: defaultdict[str, list[int]] = defaultdict(list)
    keys: list[Key] = []
    for key, terms in texts:
        for term in terms:
            holders[term].append(len(keys))
        keys.append(key)
    best: dict[int, tuple[int, float]] = {}
    for query in queries:
        scores: defaultdict[int, float] = defaultdict(float)
        rarest = sorted((len(holders[term]), term) for term in query if term in holders)[:_TERMS_PER_QUERY]
        for count, term in rarest:
            if count <= 50 or not scores:  # a common word decides little and costs much
                weight = math.log(1 + len(keys) / count)
                for holder in holders[term]:
                    scores[holder] += weight
        for place, holder in enumerate(sorted(scores, key=scores.__getitem__, reverse=True)[:per_query]):
            best[holder] = min(best.get(holder, (per_query, 0.0)), (place, -scores[holder]))
    return [keys[holder] for holder in sorted(best, key=best.__getitem__)]
