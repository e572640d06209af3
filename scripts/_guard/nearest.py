"""Which files and entries a new block is likeliest to bear on, by the rare words that they share."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from _dream.markdown import words
from _dream.markdown.source_block import SourceBlock

if TYPE_CHECKING:
    from typing import TypeVar

    Key = TypeVar("Key", bound=Hashable)

_TERMS_PER_BLOCK = 8
_MATCHES_PER_BLOCK = 3
_COMMON = 50


class Nearest:
    def __init__(self, source_blocks: Sequence[SourceBlock]) -> None:
        self.queries = [
            words.terms("\n".join((*source_block.headings, source_block.text))) for source_block in source_blocks
        ]
        self.wanted: set[str] = set().union(*self.queries)
        self.beyond_ascii = {term for term in self.wanted if not term.isascii()}

    def ranked(self, texts: Mapping[Key, str]) -> list[Key]:
        """Each block's best matches. Every block's best comes before any block's second best."""
        held = [self._wanted_in(text) for text in texts.values()] if self.wanted else []
        counts = Counter(chain.from_iterable(held))
        queries = [_telling(query, counts) for query in self.queries]
        holders: dict[str, list[int]] = {term: [] for query in queries for term in query}
        asked = set(holders)
        for position, terms in enumerate(held):
            for term in terms & asked:
                holders[term].append(position)
        best: dict[int, tuple[int, float]] = {}
        for query in queries:
            scores: defaultdict[int, float] = defaultdict(float)
            for term in query:
                weight = math.log(1 + len(texts) / counts[term])
                for holder in holders[term]:
                    scores[holder] += weight
            for place, holder in enumerate(sorted(scores, key=scores.__getitem__, reverse=True)[:_MATCHES_PER_BLOCK]):
                best[holder] = min(best.get(holder, (_MATCHES_PER_BLOCK, 0.0)), (place, -scores[holder]))
        keys = list(texts)
        return [keys[holder] for holder in sorted(best, key=best.__getitem__)]

    def _wanted_in(self, text: str) -> set[str]:
        """This runs over all of memory, so it cuts a text properly only if the quick way could miss something."""
        found = self.wanted.intersection(words.ascii_tokens(text))
        return found | (self.beyond_ascii & words.terms(text)) if self.beyond_ascii and not text.isascii() else found


def _telling(query: set[str], counts: Counter[str]) -> list[str]:
    """Its rarest terms. A common word decides little and costs much, so it counts only if there is no other."""
    rarest = sorted((counts[term], term) for term in query if term in counts)[:_TERMS_PER_BLOCK]
    return [term for place, (count, term) in enumerate(rarest) if count <= _COMMON or place == 0]
