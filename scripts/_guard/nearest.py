"""Which entries of memory tonight's news is likeliest to change, in the order in which they deserve room.

Shared rare words are the main sign. The others are an entry's age, and what kind of section it stands in.
tests/bench/brief.py measures the weights.
"""

from __future__ import annotations

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from _dream import clock
from _dream.markdown import blocks, similarity, words
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import SourceBlock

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
        self.path = path
        self.entries = entries
        self.titles = entries[0].subjects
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


Pick = tuple[Section, list[Block]]  # entries that are shown together or not at all
_Query = tuple[set[str], set[str]]


def picks(news: Sequence[SourceBlock], sections: Sequence[Section], room: int, fills: bool) -> Iterator[Pick]:
    """Yield the open lists and the ends of series, within a quarter of `room`; then each entry, the likeliest first.

    Entries that nothing speaks for come last, and only with `fills`.
    """
    queries = _queries(news)
    ranked = _ranked(queries, sections)
    figures = {stem for own, _ in queries for stem in own if stem.isdigit() and len(stem) > 2}
    spare, since = room // 4, clock.today(14)
    likeliest = dict.fromkeys(section for _, section, _ in ranked)
    for section in sorted(likeliest, key=lambda section: not section.is_series):  # their ends cost next to nothing
        if section.is_open(since):
            wanted = section.entries
        elif section.is_series and any(query & section.stems[-1] for query, _ in queries):
            latest = sorted(range(len(section.days)), key=section.days.__getitem__)[-_LAST_ROWS:]
            # A block that gives an old row's very figure may be correcting it.
            named = [at for at, stems in enumerate(section.stems) if stems & figures][-_LAST_ROWS:]
            wanted = [section.entries[at] for at in sorted({*latest, *named})]
        else:
            continue
        if (price := sum(len(entry.raw) for entry in wanted)) <= spare:
            spare -= price
            yield section, wanted
    for worth, section, entry in ranked:
        if worth or fills:
            yield section, [entry]


def likely_files(news: Sequence[SourceBlock], texts: Mapping[str, str], limit: int) -> list[str]:
    """Return the files worth ranking entry by entry, up to `limit` characters: parsing is what takes the time."""
    if sum(map(len, texts.values())) <= limit:
        return list(texts)
    stems = (words.stems(f"{path} {text}") for path, text in texts.items())
    since, odds = clock.today(14), []
    for text in texts.values():
        is_live = "[ ]" in text or max(_DATE.findall(text), default="") >= since
        odds.append((2 if is_live else 1) / math.sqrt(math.log(len(text) + 2)))
    worth, paths = _matches(_queries(news), stems, odds), list(texts)
    found = []
    for position in sorted(range(len(paths)), key=lambda at: (worth.get(at, 0), odds[at]), reverse=True):
        if limit > 0:
            found.append(paths[position])
            limit -= len(texts[paths[position]])
    return found


def closest(news: Sequence[SourceBlock], texts: Mapping[int, str]) -> list[int]:
    """Return the keys of the texts that the news bears on, the likeliest first."""
    keys = list(texts)
    worth = _matches(_queries(news), map(words.stems, texts.values()), [_brevity(text) for text in texts.values()])
    return [keys[position] for position in sorted(worth, key=worth.__getitem__, reverse=True)]


def _queries(news: Sequence[SourceBlock]) -> list[_Query]:
    """Return each block's stems, and those that only the first and the last block before it under its heading add."""
    queries: list[_Query] = []
    first: dict[object, set[str]] = {}
    for block in news:
        # The figures in a log's headings are its date and the time of day.
        own = words.stems(re.sub(r"\d+", " ", " ".join(block.headings)) + "\n" + block.text)
        opening = first.setdefault((block.path, block.headings), own)
        queries.append((own, set() if opening is own else (opening | queries[-1][0]) - own))
    return queries


def _brevity(text: str) -> float:
    """A long entry shares more words by chance, and takes more room."""
    return math.pow(len(text) + 40, -0.8)


def _matches(queries: list[_Query], texts: Iterable[set[str]], odds: list[float]) -> dict[int, float]:
    """Return the worth of each text that is among some block's best matches, by its position."""
    asked = Counter(stem for own, _ in queries for stem in own)
    wanted = set(asked)  # a block's context is among these, since it comes from other blocks
    index = similarity.Index(stems & wanted for stems in texts)
    weights = {stem: count**-0.15 for stem, count in asked.items()}  # what tonight's talk is full of says less
    worth: defaultdict[int, float] = defaultdict(float)
    for own, context in queries:
        scores = index.scores(own, weights)
        for position, score in index.scores(context, weights).items():
            scores[position] = scores.get(position, 0) + _CONTEXT * score
        best = heapq.nlargest(_MATCHES, ((score * odds[position], position) for position, score in scores.items()))
        for place, (score, position) in enumerate(best):
            # Each block has a claim, so one with strong matches does not take all the room.
            share = score * _NEXT_BEST**place / (len(own) + 5) ** 0.4 / best[0][0] ** 0.25
            worth[position] = max(worth[position], share)
    return worth


def _ranked(queries: list[_Query], sections: Sequence[Section]) -> list[tuple[float, Section, Block]]:
    """Return every entry with its worth, the highest first."""
    texts: list[set[str]] = []
    odds, spans = [], []
    for section in sections:
        setting = words.stems(" ".join((section.path.removeprefix("memory/")[:-3], *section.titles)))
        spans.append(range(len(texts), len(texts) + len(section.stems)))
        texts += [stems | setting for stems in section.stems]
        odds += [_brevity(entry.raw) * (_OLD_ROW if section.is_series else 1) for entry in section.entries]
    matches = _matches(queries, texts, odds)
    best_in: defaultdict[str, float] = defaultdict(float)  # a file with one good match is likely to hold more
    for section, span in zip(sections, spans):
        best_in[section.path] = max(best_in[section.path], *(matches.get(position, 0) for position in span))
    recent = (clock.today(3), clock.today(7), clock.today(14))
    ranked = []
    for section, span in zip(sections, spans):
        own = [matches.get(position, 0) for position in span]
        shared = _shared_worth(section, own, queries) if any(own) and not section.is_series else 0
        for worth, day, entry in zip(own, section.days, section.entries):
            lately = 1 + sum(day >= since for since in recent) / 4  # what changed lately changes again
            ranked.append(((worth * lately + shared) * math.sqrt(best_in[section.path]), section, entry))
    return sorted(ranked, key=lambda item: item[0], reverse=True)


def _shared_worth(section: Section, matches: list[float], queries: list[_Query]) -> float:
    """Return what each entry gains from its neighbours' matches: most in a short section that a block names."""
    title = words.stems(" ".join(section.titles[-1:]))
    named = max(len(title & own) for own, _ in queries) / (len(title) + 1)
    best = sum(heapq.nlargest(3, matches)) / 3
    return best * (_SPREAD + named**3) * math.sqrt(min(1, _SHORT_BYTES / section.bytes))
