"""What a brief brings up beside the news: lapsed entries, open questions, lines of USER.md, outgrown topics."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import accumulate

from _dream import clock
from _dream.errors import BadFileError
from _dream.markdown import blocks, words
from _dream.markdown.source_block import SourceBlock
from _dream.names import INDEX
from _dream.run import deadlines, questions
from _dream.run.context import Context

from .entry_ids import EntryIds
from .nearest import closest
from .pages import LAPSED, Asked, Part, cost

BYTES = 1000  # of an ordinary brief

_PROFILE = "USER.md"
_LAPSED_BYTES, _QUESTION_BYTES, _PROFILE_BYTES = 400, 330, 200
_QUIET_NIGHT = 6  # times the room for lapsed entries, when there are no blocks to read
_TOPIC_DAYS = 60  # a topic is history too, so only what lapsed lately is brought up
_LEDGER_PAGES = 90


class Agenda:
    def __init__(self, context: Context, ids: EntryIds, news: Sequence[SourceBlock]) -> None:
        """Made after memory is printed: of the topics, it looks into those that the brief has numbered."""
        self._context, self._ids, self._news = context, ids, news
        self.asked: Asked = {}
        self.parts = [*self._lapsed(), *self._questions(), *self._profile(), *self._large_topics()]

    def _lapsed(self) -> list[Part]:
        topics = dict.fromkeys(each["path"] for each in self._ids.stored if each["path"] != INDEX)
        # No more of them than a brief could show whole, so that the search does not grow with the years.
        spent = accumulate(map(self._context.memory.size, topics), initial=0)
        first = [path for path, before in zip(topics, spent) if before < self._context.settings.brief_bytes]
        in_topics = deadlines.unmarked(self._context, first, since=clock.today(_TOPIC_DAYS))
        found = [*deadlines.lapsed_in_index(self._context), *(each for each in in_topics if each.is_lapsed)]
        paths = dict.fromkeys(each.path for each in found)
        ids = {(path, block.line): entry_id for path in paths for entry_id, block in self._ids.numbered(path)}
        parts = (
            Part(f"[{ids[each.path, each.block.line]}] (lapsed) | {_lines(each.text)}", LAPSED + each.key)
            for each in found
        )
        return _section("Dates that have passed", parts, _LAPSED_BYTES * (1 if self._news else _QUIET_NIGHT))

    def _questions(self) -> list[Part]:
        """Those that the news may answer, then the latest."""
        waiting = dict(enumerate(questions.still_open(self._context, _LEDGER_PAGES), 1))
        near = closest(self._news, {at: f"{flag.reason} {flag.old}" for at, (_, flag) in waiting.items()})
        parts = []
        for number in dict.fromkeys((*near, *reversed(waiting))):
            flag = waiting[number].flag
            about = f" (about: {words.excerpt(blocks.without_marker(flag.old), 50)})" if flag.old else ""
            parts.append(Part(f"[Q{number}] | {words.excerpt(flag.reason, 140)}{about}", f"Q{number}"))
        section = _section("Open questions (if a block settles one: `answer Q1 from L5`)", parts, _QUESTION_BYTES)
        for part in section[1:]:
            flag = waiting[int(part.block_id[1:])].flag
            self.asked[part.block_id] = [flag.file, flag.old, flag.reason]
        return section

    def _profile(self) -> list[Part]:
        text = ""
        with suppress(BadFileError):  # it is the host's file, and no night depends on it
            text = self._context.workspace.text(_PROFILE) if self._news else ""
        parsed = blocks.parse(text)
        file = self._context.screen.file(_PROFILE, text, parsed)
        lines = {
            block.line: blocks.without_comments(file.block(block))
            for block in parsed
            if block.is_entry and not file.hides(block.line) and not file.forgotten_on(block.line)
        }
        parts = (Part(f"  | {words.excerpt(lines[line], 130)}") for line in closest(self._news, lines))
        return _section(f"{_PROFILE} (never written: `flag` a line that is out of date)", parts, _PROFILE_BYTES)

    def _large_topics(self) -> list[Part]:
        screen = self._context.screen
        large = [path for path in self._context.memory.large_topics() if not screen.excludes(path)]
        named = "; ".join(words.excerpt(screen.text(path), 60) for path in large[:2])
        more = f"; and {len(large) - 2} more" if large[2:] else ""
        return [Part(f"\nOver 32 KB, so worth splitting with `move` | {named}{more}")] if large else []


def _section(title: str, parts: Iterable[Part], room: int) -> list[Part]:
    """As many as fit, and the first in any case. Nothing if there are none."""
    section = [Part(f"\n## {title}")]
    for part in parts:
        if section[1:] and cost([*section, part]) > room:
            break
        section.append(part)
    return section if section[1:] else []


def _lines(text: str) -> str:
    lines = blocks.without_comments(text).strip().split("\n")
    return "\n  | ".join(words.printable(line[at : at + 1500]) for line in lines for at in range(0, len(line), 1500))
