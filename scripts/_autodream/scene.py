"""What the rules know of a workspace. The session gives it to them, so that they need no store."""

from __future__ import annotations

from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from _dream import clock
from _dream.config import Settings
from _dream.edits.fit import Budget
from _dream.markdown.blocks import Block
from _dream.privacy.screen import Screen
from _dream.sources.recalls import Recalls
from _dream.store.memory import Memory


class Scene(NamedTuple):
    memory: Memory
    settings: Settings
    screen: Screen
    recalls: Recalls
    budget: Budget  # of the index
    owner_decides: bool  # in review mode
    cutoff: str  # an entry of unknown age counts as of this day
    dates_from: Callable[[str], str]  # the day of an entry's source, or of the date in it; else ""
    is_dreamt: Callable[[Block], bool]  # whether a run wrote an entry

    def day_of(self, block: Block) -> str:
        return self.dates_from(block.text) or self.dates_from(" ".join(block.headings)) or self.cutoff


def days_since(day: str) -> int:
    return (clock.now().date() - date.fromisoformat(day)).days
