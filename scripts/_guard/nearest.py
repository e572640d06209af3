"""Which files and entries a new block is likeliest to bear on, by the rare words that they share."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence

from _dream.hints import TYPE_CHECKING
from _dream.text import words
from _dream.text.notes import Note

if TYPE_CHECKING:
    from typing import TypeVar

    Key = TypeVar("Key", bound=Hashable)

_TERMS_PER_BLOCK = 8
_MATCHES_PER_BLOCK = 3


class Nearest:
    def __init__(self, notes: Sequence[Note]) -> None:
        self.queries = [words.terms("\n".join((*note.headings, note.text))) for note in notes]
        self.wanted: set[str] = set().union(*self.queries)
        self.beyond_ascii = {term for term in self.wanted if not term.isascii()}

    def ranked(self, texts: Mapping[Key, str]) -> list[Key]:
        """Each block's best matches. Every block's best comes before any block's second best."""
        holders: defaultdict[str, list[int]] = defaultdict(list)
        for position, text in enumerate(texts.values() if self.wanted else ()):
            for term in self._wanted_in(text):
                holders[term].append(position)
        best: dict[int, tuple[int, float]] = {}
        for query in self.queries:
            scores: defaultdict[int, float] = defaultdict(float)
            rarest = sorted((len(holders[term]), term) for term in query if term in holders)[:_TERMS_PER_BLOCK]
            for count, term in rarest:
                if count <= 50 or not scores:  # a common word decides little and costs much
                    weight = math.log(1 + len(texts) / count)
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
