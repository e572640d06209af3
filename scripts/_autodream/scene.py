"""What the rules know of a workspace while they draft one batch."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date
from functools import cache

from _dream import clock
from _dream.audit import ages
from _dream.config import CATEGORIES
from _dream.edits.fit import Budget
from _dream.markdown import words
from _dream.markdown.blocks import Block
from _dream.run.candidate import index_room
from _dream.run.context import Context
from _dream.run.history import EntryHistory
from _dream.sources.recalls import Recalls
from _dream.store import cursor

from . import phrases, weights


class Scene:
    def __init__(self, context: Context, recalls: Recalls, max_lines: int, owner_decides: bool) -> None:
        self.memory, self.settings, self.screen = context.memory, context.settings, context.screen
        self.recalls, self.owner_decides = recalls, owner_decides
        self.budget = Budget(*index_room(context, max_lines))
        self.categories = _category_names(context.settings.categories)
        history, today = EntryHistory(context.memory, context.state, context.cursor), clock.today()
        self.dates_from = cache(lambda text: ages.dates_from(text, history, today))
        self._context = context

    def day_of(self, block: Block) -> str:
        """Return the day of an entry's source, else a date in it or its headings, else the day that memory began."""
        return self.dates_from(block.text) or self.dates_from(" ".join(block.headings)) or self._context.state.cutoff

    def is_dreamt(self, block: Block) -> bool:
        """Return whether a run wrote an entry. One that is only drafted has no line yet."""
        written = (self._context.cursor.keys(cursor.WRITTEN, day) for day in re.findall(words.ISO_DATE, block.raw))
        return not block.line or any(words.gist(block.text) in gists for gists in written)


def days_since(day: str) -> int:
    return (clock.now().date() - date.fromisoformat(day)).days


def _category_names(chosen: Sequence[str]) -> list[str]:
    """Return the owner's name for each of the six: the one that means it, else that in its place, else a catch-all."""
    meant = {phrases.CATEGORIES.get(phrases.title(name).kind): name for name in reversed(chosen)}
    in_place = chosen or CATEGORIES
    if len(in_place) != len(CATEGORIES):
        in_place = [meant.get(weights.PROJECTS) or meant.get(None) or chosen[0]] * len(CATEGORIES)
    return [name if name in chosen else meant.get(number, in_place[number]) for number, name in enumerate(CATEGORIES)]
