"""The entries of memory that look ahead: what is coming up, and whose date has passed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from _dream import clock
from _dream.errors import Json
from _dream.language import outlook
from _dream.markdown import words
from _dream.markdown.blocks import Block, without_comments, without_marker
from _dream.names import INDEX
from _dream.privacy.screen import Screen, ScreenedCandidate
from _dream.store import cursor
from _dream.store.cursor import Marks

from .context import Context
from .history import EntryHistory

IN_A_PLAN = 10  # the staged route has no brief, so its plan lists so many
_SCOPE = "entries"


class Dated(NamedTuple):
    path: str
    block: Block
    text: str  # as it may be shown
    last_day: str  # after which it is lapsed; empty if it never is
    next_day: str  # that it names, from today on

    @property
    def is_lapsed(self) -> bool:
        return "" < self.last_day < clock.today()

    def json(self, screen: Screen, day: str) -> Json:
        text = words.excerpt(without_marker(without_comments(self.text).strip()), 160)
        return {"date": day, "file": screen.text(self.path), "line": self.block.line, "entry": text}

    @property
    def key(self) -> str:
        """What a brief's mark is filed under. It outlasts a move, and a new date makes a new key."""
        return words.digest(words.gist(self.block.text) + self.last_day)


def dated(context: Context, paths: Iterable[str], since: str = "") -> Iterator[Dated]:
    """Yield the entries that look ahead, except private ones and those whose dates all lie before `since`."""
    history = EntryHistory(context.memory, context.state, context.cursor)
    shown, today = ScreenedCandidate(context.screen, context.memory, {}), clock.today()
    for path in paths:
        for block in context.memory.blocks(path):
            days = outlook.of(block, history.written, today, since)
            if any(days) and not shown.before(path).hides(block.line):
                yield Dated(path, block, shown.before(path).block(block), *days)


def unmarked(context: Context, paths: Iterable[str], since: str = "") -> list[Dated]:
    """Return the entries whose date has passed or will, and that no brief has marked; the earliest first."""
    found = [entry for entry in dated(context, paths, since) if entry.last_day]
    marked = context.cursor.keys(cursor.LAPSED, _SCOPE) if found else set()
    return sorted((entry for entry in found if entry.key not in marked), key=lambda entry: entry.last_day)


def lapsed_in_index(context: Context) -> list[Dated]:
    return [entry for entry in unmarked(context, [INDEX]) if entry.is_lapsed]


def mark(marks: Marks, keys: Iterable[str]) -> None:
    for key in keys:
        cursor.mark(marks, cursor.LAPSED, _SCOPE, key)
