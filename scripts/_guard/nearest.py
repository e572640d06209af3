"""Which entries of memory tonight's news is likeliest to change.

Shared rare words are the main sign. The others are an entry's age, and what kind of section it stands in.
tests/bench/brief.py measures the weights.
"""

from __future__ import annotations

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice

from _dream import clock
from _dream.markdown import blocks, similarity, words
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import SourceBlock
from _dream.markdown.view import MemoryView, size
from _dream.names import INDEX

_RANKED_CHARS = 160_000  # of the likeliest files, whose entries are ranked one by one
_MATCHES = 16  # kept for each block
_CONTEXT = 0.4  # the weight of a word that is only in the blocks before
_NEXT_BEST = 0.9  # what is left of a match's worth for each better match of the same block
_SPREAD = 0.15  # the share of a section's best matches that passes to all its entries
_OLD_ROW = 0.1  # the weight of a match in a series
_SHORT_BYTES = 1500
_LAST_ROWS = 3
_DATE = re.compile(words.ISO_DATE)


class Section:
    """The entries under one heading or label."""

    def __init__(self, path: str, entries: list[Block]) -> None:
        self.path, self.entries, self.titles = path, entries, entries[0].subjects
        self.bytes = sum(len(entry.raw) for entry in entries)
        self.stems = [words.stems(_DATE.sub(" ", entry.raw)) for entry in entries]
        self.days = [max(_DATE.findall(entry.raw), default="") for entry in entries]
        # A series only grows: its rows are dated, and differ in little but their figures.
        wordings = (frozenset(filter(str.isalpha, stems)) for stems in self.stems)
        self.is_series = len(entries) >= 8 and all(self.days) and 2 * len(set(wordings)) <= len(entries)

    def is_open(self, since: str) -> bool:
        """Whether it is a short list of open things. What is settled leaves such a list, so its dates stay recent."""
        if self.bytes > _SHORT_BYTES or self.is_series:
            return False
        has_box = any(blocks.without_marker(entry.raw).startswith("[ ]") for entry in self.entries)
        return has_box or 2 * sum(day >= since for day in self.days) > len(self.days) > 1

    def last_rows(self, figures: set[str]) -> list[Block]:
        """Return the end of a series, and old rows with one of `figures`, which the news may be correcting."""
        latest = sorted(range(len(self.days)), key=lambda row: self.days[row])
        named = [row for row, stems in enumerate(self.stems) if stems & figures]
        return [self.entries[row] for row in {*latest[-_LAST_ROWS:], *named[-_LAST_ROWS:]}]


class Ranking:
    def __init__(self, news: Sequence[SourceBlock]) -> None:
        self._queries: list[set[str]] = []  # each block's stems
        self._contexts: list[set[str]] = []  # what the first block under its heading and the block before it add
        first: dict[object, set[str]] = {}
        for block in news:
            # The figures in a log's headings are its date and the time of day.
            own = words.stems(re.sub(r"\d+", " ", " ".join(block.headings)) + "\n" + block.text)
            opening = first.setdefault((block.path, block.headings), own)
            self._contexts.append(set() if opening is own else (opening | self._queries[-1]) - own)
            self._queries.append(own)
        asked = Counter(stem for own in self._queries for stem in own)
        self._weights = {stem: count**-0.15 for stem, count in asked.items()}  # what all talk is full of says less
        self._stems = set(asked)
        self._recent = clock.today(3), clock.today(7), clock.today(14)

    def closest(self, texts: Sequence[str]) -> list[str]:
        """Return the texts that the news bears on, the likeliest first."""
        worth = self._matches(map(words.stems, texts), [_brevity(text) for text in texts])
        return [texts[position] for position, _ in Counter(worth).most_common()]

    def choose(self, memory: MemoryView, paths: list[str], room: int, fills: bool) -> dict[str, set[int]]:
        """Return the lines of the entries that deserve `room`, by file, the likeliest file first.

        Entries that nothing speaks for get room only with `fills`.
        """
        sections = []
        for path in self._likely_files(memory, paths, max(_RANKED_CHARS, 2 * room)):
            entries = (block for block in memory.blocks(path) if block.is_entry)
            sections += [Section(path, list(run)) for _, run in groupby(entries, lambda block: block.subjects)]
        ranked = self._ranked(sections)
        picks = list(self._lists_and_series(dict.fromkeys(section for _, section, _ in ranked), room // 4))
        picks += [(section, [entry]) for worth, section, entry in ranked if worth or fills]
        chosen: dict[str, set[int]] = {}
        begun = set()
        for section, picked in picks:
            lines = chosen.get(section.path, set())
            price = sum(size(entry.raw) + 9 + 4 * entry.text.count("\n") for entry in picked if entry.line not in lines)
            if section not in begun:
                price += size(" > ".join(section.titles) + picked[0].table_head) + 20
            if not lines:
                price += size(section.path) + 14
            if price <= room:
                room -= price
                begun.add(section)
                chosen[section.path] = lines | {entry.line for entry in picked}
        return chosen

    def _likely_files(self, memory: MemoryView, paths: list[str], limit: int) -> list[str]:
        """Return the index if it is among them, and `limit` characters of topics: parsing is what takes the time."""
        texts = {path: memory.text(path) or "" for path in paths if path != INDEX}
        if sum(map(len, texts.values())) <= limit:
            return paths
        odds = []
        for text in texts.values():
            is_live = "[ ]" in text or max(_DATE.findall(text), default="") >= self._recent[-1]
            odds.append((2 if is_live else 1) / math.sqrt(math.log(len(text) + 2)))
        worth = self._matches((words.stems(f"{path} {text}") for path, text in texts.items()), odds)
        merit = {path: (worth[position], odds[position]) for position, path in enumerate(texts)}
        found = [INDEX] if INDEX in paths else []
        for path in sorted(texts, key=lambda path: merit[path], reverse=True):
            if limit > 0:
                found.append(path)
                limit -= len(texts[path])
        return found

    def _lists_and_series(self, sections: Iterable[Section], room: int) -> Iterator[tuple[Section, list[Block]]]:
        """Yield the ends of series that the news bears on, which cost next to nothing, and then whole open lists."""
        figures = {stem for stem in self._stems if stem.isdigit() and len(stem) > 2}
        for section in sorted(sections, key=lambda section: not section.is_series):
            if section.is_open(self._recent[-1]):
                picked = section.entries
            elif section.is_series and section.stems[-1] & self._stems:
                picked = section.last_rows(figures)
            else:
                continue
            if (price := sum(len(entry.raw) for entry in picked)) <= room:
                room -= price
                yield section, picked

    def _ranked(self, sections: Sequence[Section]) -> list[tuple[float, Section, Block]]:
        """Return every entry with its worth, the highest first."""
        texts, odds = [], []
        for section in sections:
            setting = words.stems(" ".join((section.path.removeprefix("memory/")[:-3], *section.titles)))
            texts += [stems | setting for stems in section.stems]
            odds += [_brevity(entry.raw) * (_OLD_ROW if section.is_series else 1) for entry in section.entries]
        found = self._matches(texts, odds)
        in_order = (found[position] for position in range(len(texts)))
        matches = {section: list(islice(in_order, len(section.entries))) for section in sections}
        best_in: dict[str, float] = defaultdict(float)  # a file with one good match is likely to hold more
        for section, own in matches.items():
            best_in[section.path] = max(best_in[section.path], *own)
        ranked = []
        for section, own in matches.items():
            shared = self._shared_worth(section, own) if any(own) and not section.is_series else 0
            for worth, day, entry in zip(own, section.days, section.entries):
                lately = 1 + sum(day >= since for since in self._recent) / 4  # what changed lately changes again
                ranked.append(((worth * lately + shared) * math.sqrt(best_in[section.path]), section, entry))
        return sorted(ranked, key=lambda item: item[0], reverse=True)

    def _shared_worth(self, section: Section, matches: list[float]) -> float:
        """Return what each entry gains from its neighbours' matches: most in a short section that a block names."""
        title = words.stems(" ".join(section.titles[-1:]))
        named = max(len(title & own) for own in self._queries) / (len(title) + 1)
        best = sum(heapq.nlargest(3, matches)) / 3
        return best * (_SPREAD + named**3) * math.sqrt(min(1, _SHORT_BYTES / section.bytes))

    def _matches(self, texts: Iterable[set[str]], odds: list[float]) -> dict[int, float]:
        """Return the worth of each text by its position: 0, unless it is among some block's best matches."""
        index = similarity.Index(stems & self._stems for stems in texts)
        worth: dict[int, float] = defaultdict(float)
        for own, context in zip(self._queries, self._contexts):
            scores = index.scores(own, self._weights)
            for position, score in index.scores(context, self._weights).items():
                scores[position] = scores.get(position, 0) + _CONTEXT * score
            best = heapq.nlargest(_MATCHES, ((score * odds[position], position) for position, score in scores.items()))
            for place, (score, position) in enumerate(best):
                # Each block has a claim, so one with strong matches does not take all the room.
                share = score * _NEXT_BEST**place / (len(own) + 5) ** 0.4 / best[0][0] ** 0.25
                worth[position] = max(worth[position], share)
        return worth


def _brevity(text: str) -> float:
    """Return a weight that falls with length: a long entry shares more words by chance, and takes more room."""
    return math.pow(len(text) + 40, -0.8)
