"""Which places in memory a new text is likeliest to bear on, by the rare words that they share.

This runs over all of memory, so it works on lines and parses nothing. tests/bench/brief.py measures the weights.
"""

from __future__ import annotations

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, count
from typing import NamedTuple

from _dream.markdown import blocks, words
from _dream.markdown.source_block import SourceBlock

_MATCHES = 16  # kept for each text
_VISITS = 500  # lines scored for each text, by its rarest words first; so time is linear in both sides
_CONTEXT = 0.4  # the weight of a word that is only in the blocks before
_NEXT_BEST = 0.9  # what is left of a match's worth for each better match of the same block
_LAST_CHARACTER = "\U0010ffff"
_ENDING = re.compile(r"(?<=...)(?:ie[sd]|ing|e[sd]|[esy])$")


class Spot(NamedTuple):
    path: str
    line: int


def stem(term: str) -> str:
    """The same for most forms of a word. Cutting it short serves the languages whose endings are not listed."""
    return _ENDING.sub("", term[:10])[:6] if term.isalpha() else term


@cache
def _brevity(length: int) -> float:
    """A long line shares more words by chance, and takes more room."""
    return math.pow(length + 40, -0.8)


class _Lines:
    """The lines of many files in one row. Each holds its own words, its file's name and the heading above it."""

    def __init__(self, files: Mapping[str, str], only_ascii: bool) -> None:
        """With `only_ascii`, no other word will be asked for, so every text can be cut the quick way."""
        self.holders: defaultdict[str, list[int]] = defaultdict(list)
        self.brevity: list[float] = []
        self.count = 0  # less headings and empty lines
        self._paths = list(files)
        self._starts: list[int] = []
        for path, text in files.items():
            self._read(path.removeprefix("memory/").removesuffix(".md"), blocks.unix(text), only_ascii)

    def holding(self, stems: Iterable[str]) -> dict[str, list[int]]:
        """The lines that hold each stem, in order, if any does."""
        known, found = sorted(self.holders), {}
        for each in stems:
            alike = known[bisect_left(known, each) : bisect_left(known, each + _LAST_CHARACTER)]
            if lines := set[int]().union(*(self.holders[word] for word in alike if stem(word) == each)):
                found[each] = sorted(lines)
        return found

    def spot(self, position: int) -> Spot:
        file = bisect_right(self._starts, position) - 1
        return Spot(self._paths[file], position - self._starts[file] + 1)

    def _read(self, name: str, text: str, only_ascii: bool) -> None:
        lines, holders, start = text.split("\n"), self.holders, len(self.brevity)
        self._starts.append(start)
        self.brevity += map(_brevity, map(len, lines))
        cut = words.ascii_tokens_by_line(text) if only_ascii or text.isascii() else map(words.terms, lines)
        named = [*(words.ascii_tokens(name) if only_ascii else words.terms(name))]
        below: list[int] = []
        sections = [(named, below)]
        for position, line, terms in zip(count(start), lines, cut):
            if not line:
                continue
            if line[0] == "#" and line.lstrip("#")[:1] in (" ", "\t"):
                below = []
                sections.append(([*named, *terms], below))
            else:
                below.append(position)
                for term in terms:
                    holders[term].append(position)
        for title, below in sections:
            self.count += len(below)
            for term in title:
                holders[term] += below


class Nearest:
    def __init__(self, texts: Sequence[str], files: Mapping[str, str]) -> None:
        self._queries = [set(map(stem, words.terms(text))) for text in texts]
        self._asked = Counter(chain.from_iterable(self._queries))
        self._lines = _Lines(files if self._asked else {}, only_ascii=all(map(str.isascii, self._asked)))
        self._holders = self._lines.holding(self._asked)

    def matches(self, number: int, before: Sequence[int] = ()) -> list[tuple[Spot, float]]:
        """For one of the texts, best first. Those `before` it say what it is about, where it does not."""
        query = self._queries[number]
        context = {term for each in before for term in self._queries[each]} - query
        scores: dict[int, float] = {}
        brevity = self._lines.brevity
        for terms, weight in ((query, 1.0), (context, _CONTEXT)):
            for holders, worth in self._telling(terms, weight):
                for holder in holders:
                    scores[holder] = scores.get(holder, 0) + worth * brevity[holder]
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:_MATCHES]
        return [(self._lines.spot(each), scores[each] / (len(query) + 5) ** 0.4) for each in best]

    def _telling(self, terms: set[str], weight: float) -> Iterator[tuple[list[int], float]]:
        """The lines that hold each term, and what it is worth: less if memory, or tonight's talk, is full of it."""
        visits = _VISITS
        for lines, term in sorted((len(self._holders[term]), term) for term in terms if term in self._holders):
            if lines > visits and visits < _VISITS:
                return
            rarity = math.log(1 + self._lines.count / lines)
            yield self._holders[term][-_VISITS:], weight * (rarity**1.5 / self._asked[term] ** 0.15)
            visits -= lines


def ranked(source_blocks: Sequence[SourceBlock], files: Mapping[str, str]) -> list[Spot]:
    """What the blocks bear on, likeliest first. A file with one good match is likely to hold more."""
    # The figures in a log's headings are its date and the time of day.
    nearest = Nearest(
        [re.sub(r"\d+", " ", " ".join(each.headings)) + "\n" + each.text for each in source_blocks], files
    )
    worth: defaultdict[Spot, float] = defaultdict(float)
    best_in: defaultdict[str, float] = defaultdict(float)
    first = 0  # of the blocks under this heading
    for number, source_block in enumerate(source_blocks):
        if (source_block.path, source_block.headings) != (source_blocks[first].path, source_blocks[first].headings):
            first = number
        for place, (spot, score) in enumerate(nearest.matches(number, [first, number - 1] if number > first else [])):
            worth[spot] = max(worth[spot], score * _NEXT_BEST**place)
            best_in[spot.path] = max(best_in[spot.path], worth[spot])
    return sorted(worth, key=lambda spot: worth[spot] * math.sqrt(best_in[spot.path]), reverse=True)


def closest(source_blocks: Sequence[SourceBlock], texts: Mapping[int, str]) -> list[int]:
    """The keys of the texts that the blocks bear on, likeliest first."""
    keys = list(texts)
    listed = "\n".join("- " + " ".join(text.split()) for text in texts.values())
    return [keys[spot.line - 1] for spot in ranked(source_blocks, {"": listed})] if texts else []
