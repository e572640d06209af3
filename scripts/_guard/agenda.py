"""What a brief brings up beside the news: dates that have passed, the queue, lines of USER.md, outgrown topics."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import accumulate

from _dream import clock
from _dream.errors import BadFileError
from _dream.markdown import blocks, words
from _dream.markdown.source_block import SourceBlock
from _dream.names import INDEX
from _dream.run import deadlines
from _dream.run.context import Context
from _dream.run.queue import Queue
from _dream.store import records

from .entry_ids import EntryIds
from .nearest import closest
from .pages import LAPSED, Part, cost

BYTES = 1000  # of an ordinary brief

_PROFILE = "USER.md"
_LAPSED_BYTES, _QUESTION_BYTES, _WAITING_BYTES, _PROFILE_BYTES = 400, 2400, 1200, 200
_QUIET_NIGHT = 6  # times the room for lapsed entries, when there are no blocks to read
_TOPIC_DAYS = 60  # a topic is history too, so only what lapsed lately is brought up
_RECENT_RUNS = 14


class Agenda:
    def __init__(self, context: Context, ids: EntryIds, news: Sequence[SourceBlock]) -> None:
        """Made after memory is printed: of the topics, it looks into those that the brief has numbered."""
        self._context, self._ids, self._news = context, ids, news
        self._queue = Queue(context)
        self.parts = [*self._lapsed(), *self._questions(), *self._waiting(), *self._profile(), *self._large_topics()]

    def _lapsed(self) -> list[Part]:
        topics = dict.fromkeys(entry["path"] for entry in self._ids.stored if entry["path"] != INDEX)
        # No more of them than a brief could show whole, so that the search does not grow with the years.
        spent = accumulate(map(self._context.memory.size, topics), initial=0)
        first = [path for path, before in zip(topics, spent) if before < self._context.settings.brief_bytes]
        in_topics = deadlines.unmarked(self._context, first, since=clock.today(_TOPIC_DAYS))
        found = [*deadlines.lapsed_in_index(self._context), *(dated for dated in in_topics if dated.is_lapsed)]
        paths = dict.fromkeys(dated.path for dated in found)
        ids = {(path, block.line): entry_id for path in paths for entry_id, block in self._ids.numbered(path)}
        parts = (
            Part(f"[{ids[dated.path, dated.block.line]}] (date passed) | {_lines(dated.text)}", LAPSED + dated.key)
            for dated in found
        )
        return _section("Dates that have passed", parts, _LAPSED_BYTES * (1 if self._news else _QUIET_NIGHT))

    def _questions(self) -> list[Part]:
        """Return those that the news may answer, then the latest."""
        parts = {}
        for asked in self._queue.listed_questions():
            about = f" (about: {words.excerpt(blocks.without_marker(asked['entry']), 80)})" if asked["entry"] else ""
            parts[f"{asked['question']} {asked['entry']}"] = Part(f"[{asked['id']}] | {asked['question']}{about}")
        title = "Open questions (if a block settles one: `answer Q1 from L5`)"
        return _section(title, self._nearest_first(parts), _QUESTION_BYTES)

    def _waiting(self) -> list[Part]:
        """Return what waits for the owner, and what they lately turned down or undid, lest it be written again."""
        workspace, screen = self._context.workspace, self._context.screen
        edits = [("waits", item.edit.shown(screen, item.day)) for item in self._queue.changes]
        recent = list(records.load_all(workspace, self._context.run_ids[-_RECENT_RUNS:]))
        undone = records.undone(recent)
        for record in (record for record in recent if record.run_id not in undone):
            for edit in record.edits:
                if record.undoes and edit.kind != "layout":
                    shown = edit.shown(screen, record.day)
                    edits.insert(0, ("undone", shown._replace(old=shown.new, new=shown.old)))
                elif edit.kind == "reject" and record.route == "held":
                    edits.insert(0, ("turned down", edit.shown(screen, record.day)))
        parts = {}
        for fate, shown in edits:
            said = shown.new or f"{'moving' if shown.change == 'move' else 'taking out'} {shown.old}"
            if shown.old or shown.new:
                parts[said] = Part(f"  ({fate}) | {words.excerpt(said, 200)}")
        title = "Not in memory, and the owner's to decide (write none of it again, unless a block brings news of it)"
        return _section(title, self._nearest_first(parts) if self._news else (), _WAITING_BYTES)

    def _nearest_first(self, parts: dict[str, Part]) -> list[Part]:
        """Return the parts, which are given oldest first by what they say: those near the news, then the latest."""
        said = list(parts)
        near = [said[position] for position in closest(self._news, dict(enumerate(said)))]
        return [parts[text] for text in dict.fromkeys((*near, *reversed(said)))]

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
