"""One batch by rules, in four phases: orient, gather, consolidate, prune. What comes out is ordinary edits."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from _dream.books import Books
from _dream.config import CATEGORIES
from _dream.proposal import Verdict, examine, fit_index
from _dream.text import blocks, secrets, words
from _dream.text.audit import FREELY_TAKEN
from _dream.text.blocks import Block
from _dream.text.draft import POINTERS_HEADING, Draft
from _dream.text.edits import Command
from _dream.text.notes import Note
from _dream.text.shelves import Shelves
from _dream.text.view import size
from _dream.workspace import INDEX

from . import judge, rewrite, stale, tidy
from .compare import Known
from .judge import Fact

HALF_LIFE_DAYS = 90
SET_ASIDE = "Set aside"  # the topic for what should go, but is more than one night may retire

_MAX_REDRAFTS = 5


class Outcome(NamedTuple):
    verdict: Verdict
    kept: list[Note]  # those that memory now reflects; the rest were only skimmed
    counts: Counter[str]


class _Pick(NamedTuple):
    note: Note
    fact: Fact
    entry: str
    score: float
    conflict: str  # the entry that it seems to contradict


class Engine:
    def __init__(self, books: Books, max_lines: int, review: bool) -> None:
        """Orient: learn what memory holds. It is kept up to date from batch to batch."""
        self.books, self.max_lines, self.review = books, max_lines, review
        self.categories = _category_names(books.settings.categories)
        self.known = Known()
        self._entries: list[tuple[str, str]] = []  # by key: text and subject
        for path in (INDEX, *books.memory.topics):
            for block in blocks.entries(books.memory.readable(path) or ""):
                self._learn(block.text, block.headings[-1] if block.headings else "")

    def run(self, notes: Sequence[Note]) -> Outcome:
        counts: Counter[str] = Counter()
        picks = self._consolidate(notes, counts)
        removals = list(tidy.removals(self.books))
        refused: set[int] = set()
        # The rules can be wrong too. What the audit refuses is dropped, and left for a model.
        for _ in range(_MAX_REDRAFTS):
            draft = self._prune(picks, removals, refused)
            verdict = examine(self.books, draft, draft.texts(), notes, review=self.review)
            lines = {error.line for error in verdict.errors if error.line and not error.file}
            if not lines:
                break
            refused |= lines
        kept = [pick for line, pick in enumerate(picks, 1) if line not in refused]
        counts.update(each.kind for line, each in enumerate(removals, len(picks) + 1) if line not in refused)
        counts.update(promoted=len(kept), conflicts=sum(bool(pick.conflict) for pick in kept))
        return Outcome(verdict, [pick.note for pick in kept], counts)

    def _consolidate(self, notes: Sequence[Note], counts: Counter[str]) -> list[_Pick]:
        """Gather each note's facts, and keep those that are neither known nor already stale."""
        pins, picks = self.books.settings.pins, []
        for note in notes:
            for found in judge.facts(note, pins):
                counts.update(("found", self.categories[found.category]))
                fact, rewritten = rewrite.with_real_dates(found, note.date)
                entry, age = rewrite.entry(fact, note.date), tidy.days_since(note.date)
                twin, conflict = self._relate(fact, note.date)
                if twin:
                    counts["exact" if words.gist(twin) == words.gist(entry) else "fuzzy"] += 1
                elif stale.reason(entry, age, pins):
                    counts["stale"] += 1
                else:
                    counts["dates"] += rewritten
                    picks.append(_Pick(note, fact, entry, _score(fact.importance + note.weight, age), conflict))
                    self._learn(entry, "")
        return picks

    def _relate(self, fact: Fact, day: str) -> tuple[str, str]:
        """The entry that says the same, or else the one that it contradicts."""
        match = self.known.match(fact.text, fact.subject)
        if match is None:
            return "", ""
        text, subject = self._entries[match.key]
        if match.relation == "conflict":
            return "", text
        # Saying it again is news if something else was said in between: the fact has changed back.
        self.known.discard(match.key)
        other = self.known.match(fact.text, fact.subject)
        between = self._entries[other.key][0] if other and other.relation == "conflict" else ""
        if between and _date_of(text) < _date_of(between) <= day:
            return "", between
        self.known.add(match.key, text, subject)
        return text, ""

    def _prune(self, picks: list[_Pick], removals: list[tidy.Removal], refused: set[int]) -> Draft:
        """Draft the edits, each numbered like a line of an edits file, and fit the index by importance and recency."""
        books = self.books
        draft = Draft(books.memory)
        shelves = Shelves(draft)

        def apply(command: Command, note: Note | None = None) -> None:
            draft.apply([command], {"L1": note} if note else {}, lambda entry_id: (INDEX, int(entry_id[1:])), "")

        allowance = max(FREELY_TAKEN, sum(block.is_entry for block in books.memory.blocks(INDEX)) // 4)
        for line, each in enumerate(removals, len(picks) + 1):
            if line not in refused:
                allowance -= each.kind != "exact"
                if each.kind == "exact" or allowance >= 0 or self.review:
                    apply(Command("retire", line, (f"M{each.position}",), reason=each.reason))
                else:
                    path = shelves.topic(SET_ASIDE).path
                    shelves.link(SET_ASIDE, POINTERS_HEADING)
                    apply(Command("move", line, (f"M{each.position}",), path=path, reason=each.reason))

        in_index = self._contenders(picks)
        titles = (block.headings[-1] for block in books.memory.blocks(INDEX) if block.level > 1)
        own = {title: judge.category_of(title) for title in titles if not re.search(r"\d{4}", title)}
        for line, pick in sorted(enumerate(picks, 1), key=lambda numbered: numbered[1].fact.category):
            if line in refused:
                continue
            title = self._heading(pick.fact, own)
            path = INDEX if pick.entry in in_index else shelves.topic(title).path
            reason = f"{self.categories[pick.fact.category]}, importance {pick.fact.importance}"
            apply(Command("add", line, (), ("L1",), path, (title,), reason, pick.entry), pick.note)
            if path != INDEX:
                shelves.link(title, (title,))
            if pick.conflict:
                both = (
                    words.excerpt(secrets.mask(blocks.without_marker(text)), 150)
                    for text in (pick.entry, pick.conflict)
                )
                apply(
                    Command("flag", line, (), ("L1",), body='Likely conflict, both kept: "{}" and "{}"'.format(*both)),
                    pick.note,
                )

        scores = {words.verbatim(pick.entry): pick.score for pick in picks}
        fit_index(
            books, draft, self.max_lines, lambda block: scores.get(words.verbatim(block.text)) or self._worth(block)
        )
        return draft

    def _contenders(self, picks: list[_Pick]) -> set[str]:
        """The best entries, as many as an index could hold. The others go straight to topics."""
        settings, memory = self.books.settings, self.books.memory
        pinned = [block for block in memory.blocks(INDEX) if words.has_whole_word(block.raw, settings.pins)]
        # `fit` cannot move a pin out again, so new ones may fill only part of the index.
        pin_bytes, pin_lines = settings.soft_bytes // 2 - size(blocks.render(pinned)), self.max_lines // 3 - len(pinned)
        room = settings.soft_bytes if memory.readable(INDEX) is not None else 0
        chosen = set()
        for pick in sorted(picks, key=lambda pick: -pick.score):
            price = size(pick.entry) + 1
            is_pin = words.has_whole_word(pick.entry, settings.pins)
            if price <= room and (not is_pin or (price <= pin_bytes and pin_lines > 0)):
                chosen.add(pick.entry)
                room -= price
                pin_bytes, pin_lines = pin_bytes - price * is_pin, pin_lines - is_pin
        return chosen

    def _heading(self, fact: Fact, own: dict[str, int | None]) -> str:
        """The owner's heading for that subject or that category, if there is one."""
        named = (title for title in own if fact.subject and words.tokens(title) == words.tokens(fact.subject))
        alike = (title for title, category in own.items() if category == fact.category)
        name = self.categories[fact.category]
        return next(named, None) or (name if name in own else next(alike, name))

    def _worth(self, block: Block) -> float:
        return _score(judge.importance(block.text, self.books.settings.pins), tidy.age(self.books, block))

    def _learn(self, text: str, subject: str) -> None:
        self.known.add(len(self._entries), text, subject)
        self._entries.append((text, subject))


def _category_names(chosen: Sequence[str]) -> list[str]:
    """The owner's name for each of the six: the one that means it, else the one in its place, else the first unknown."""
    meanings = {name: judge.category_of(name) for name in chosen}
    catch_all = next((name for name, meaning in meanings.items() if meaning in (None, 1)), (chosen or CATEGORIES)[0])
    fallbacks = chosen if len(chosen) == len(CATEGORIES) else [catch_all] * len(CATEGORIES) if chosen else CATEGORIES
    return [
        default
        if default in chosen
        else next((name for name in chosen if meanings[name] == category), fallbacks[category])
        for category, default in enumerate(CATEGORIES)
    ]


def _score(importance: float, age_days: int) -> float:
    """Importance times recency. Recency never falls under a quarter, or a standing rule would lose to any news."""
    return importance * (0.25 + 0.75 * math.pow(0.5, age_days / HALF_LIFE_DAYS))


def _date_of(entry: str) -> str:
    return max(re.findall(words.ISO_DATE, entry), default="")
