"""Which entries have the best claim to a place in the index.

What an earlier run added competes by importance and recency, and gives way before the owner's own sections do.
Only a new standing rule, or a correction of one of the owner's entries, may push such a section out.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from _dream.markdown import words
from _dream.markdown.blocks import Block
from _dream.markdown.document import is_passing
from _dream.markdown.view import size
from _dream.names import INDEX
from _dream.run.context import Context
from _dream.sources.recalls import Recalls
from _dream.store import cursor

from . import judge, tidy
from .compare import Rivals
from .languages import reading
from .languages.weights import DECISIONS, LESSONS, PEOPLE, PREFERENCES, PROJECTS

HALF_LIFE_DAYS = 90
RULES_SHARE = 4  # new standing rules may hold one part in this many of the index against the owner's entries

# What a heading adds to its entries' importance: an agent needs these every day, and can look the others up.
_BY_HEADING: dict[int | None, int] = {PREFERENCES: 3, PEOPLE: 3, PROJECTS: 2, LESSONS: 1, DECISIONS: 1}
_CURRENT = 4  # the same for open tasks, and for a section that has just been corrected


def score(importance: float, age_days: int) -> float:
    """Importance times recency. Recency never falls under a quarter, or a lasting fact would lose to any news."""
    return importance * (0.25 + 0.75 * math.pow(0.5, age_days / HALF_LIFE_DAYS))


def is_dreamt(context: Context, block: Block) -> bool:
    """Whether a run wrote it, on the evidence of a day that it names."""
    gist = words.gist(block.text)
    return not block.line or any(gist in context.cursor.keys(cursor.WRITTEN, day) for day in tidy.dates_in(block.raw))


def _by_heading(title: str) -> int:
    return _CURRENT if "open" in reading.title(title).kinds else _BY_HEADING.get(judge.category_of(title), 0)


class Ranking:
    def __init__(
        self, context: Context, entries: Sequence[Block], ages: tidy.Ages, recalls: Recalls, max_lines: int
    ) -> None:
        """`entries` are those of the drafted index, in its order."""
        self.context, self.ages, self.recalls = context, ages, recalls
        self._loose = {block for block in entries if is_dreamt(context, block)}
        self._overruled: set[Block] = set()
        self._staying = self._corrections(entries)
        self._corrected = {block.headings for block in self._staying}
        self._staying |= self._newest_rules([block for block in entries if block in self._loose], max_lines)

    def is_loose(self, block: Block) -> bool:
        return block in self._loose

    def worth(self, block: Block) -> float:
        if block in self._staying or block in self._overruled:
            return math.inf if block in self._staying else 0
        importance = judge.importance(block.text, self.context.settings.pins)
        if block not in self._loose:
            importance += max(map(_by_heading, block.headings), default=0)
            importance += _CURRENT * (block.headings in self._corrected)
        recalled = self.recalls.strength(INDEX, block.line, block.last_line).weight
        return score(importance, self.ages.of(block)) + recalled

    def _corrections(self, entries: Sequence[Block]) -> set[Block]:
        """The owner's entries that were overruled, each with the latest word. Apart, the old would look current."""
        rivals = Rivals()
        origins: dict[Block, Block] = {}
        latest: dict[Block, Block] = {}
        for key, block in sorted(
            enumerate(entries), key=lambda each: (each[1] in self._loose, tidy.stated_on(each[1].raw))
        ):
            found = rivals.find(block.text, tidy.subject_of(block)) if block in self._loose else None
            if found is not None and tidy.stated_on(entries[found].raw) <= tidy.stated_on(block.raw):
                origin = origins[block] = origins.get(entries[found], entries[found])
                self._overruled.add(latest.get(origin, origin))
                latest[origin] = block
            rivals.add(key, block.text, tidy.subject_of(block))
        self._overruled &= self._loose
        pairs = (pair for pair in latest.items() if pair[0] not in self._loose)
        return {block for pair in pairs for block in pair if not is_passing(block.headings)}

    def _newest_rules(self, dreamt: Sequence[Block], max_lines: int) -> set[Block]:
        room, lines = self.context.settings.soft_bytes // RULES_SHARE, max_lines // RULES_SHARE
        rules = [block for block in dreamt if judge.is_standing_rule(block.text)]
        kept: set[Block] = set()
        for block in sorted(rules, key=lambda block: tidy.stated_on(block.raw))[::-1]:
            room, lines = room - size(block.raw), lines - block.raw.count("\n")
            if min(room, lines) < 0 and kept:
                break
            kept.add(block)
        return kept
