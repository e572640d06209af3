"""How old is this entry, and has the day that it looked ahead to passed?"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Protocol

from _dream.language import dates
from _dream.language.outlook import Outlook, is_deadline
from _dream.markdown import words
from _dream.markdown.blocks import Block


class History(Protocol):
    """The dates of earlier changes, by `words.gist`. Each is empty if there was none in or after `since`'s month."""

    def written(self, gist: str, since: str) -> str: ...

    def gone(self, gist: str, since: str) -> str: ...

    def drawn_from(self, day: str, line: str) -> list[str]:
        """The entries that earlier runs drew from a line of that day, under whatever heading it stood."""

    def lost_lately(self, path: str) -> int:
        """How many entries left a file in the last weeks, with neither a log nor the owner behind it."""

    @property
    def origins(self) -> Mapping[str, str]:
        """The kind of origin of each entry that came from outside words or an untrusted log, or was approved."""


def stated_on(text: str, today: str) -> str:
    """The latest full date in a text. A deadline, or a day still to come, says nothing of when it was written."""
    text = text.lower()
    written = (named for named in dates.written(text) if named.year and named.day and not is_deadline(text, named))
    days = (f"{named.year:04}-{named.month:02}-{named.day:02}" for named in written)
    return max((day for day in days if day <= today), default="")


def dates_from(text: str, history: History, today: str, since: str = "") -> str:
    """An entry is as old as its source or, if no run wrote it, as the date in it. Empty if neither is known."""
    return history.written(words.gist(text), since) or stated_on(text, today)


def written_near(block: Block, outlook: Outlook, history: History, today: str) -> str:
    """When a run wrote an entry, if that was within about two years of the date in it. Older months stay unread."""
    year = int(min(outlook.latest_named() or today, today)[:4])
    return history.written(words.gist(block.text), f"{year - 2:04}")


def lapsed_on(block: Block, history: History, today: str) -> str:
    """The day, now past, to which an entry looked ahead. Empty if there is none."""
    outlook = Outlook(block)
    day = outlook.last_day(written_near(block, outlook, history, today)) if outlook.has_dates else ""
    return day if day < today else ""
