"""Which places in memory a new text is likeliest to bear on, by the rare words that they share.

This runs over all of memory, so it works on lines and parses nothing. tests/bench/brief.py measures the weights.
"""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import nlargest
from itertools import chain
from typing import NamedTuple

from _dream.markdown import blocks, words
from _dream.markdown.source_block import SourceBlock

_MATCHES = 16  # kept for each text
_VISITS = 500  # lines scored for each text, by its rarest words first; so time is linear in both sides
_CONTEXT = 0.4  # the weight of a word that is only in the blocks before
_NEXT_BEST = 0.9  # what is left of a match's worth for each better match of the same block
_ENDING = re.compile(r"(?<=...)(?:ie[sd]|ing|e[sd]|[esy])$")


class Spot(NamedTuple):
    path: str
    line: int


class _Stems(dict[str, str]):
    """A stem keeps a word's first three letters, so a word that starts like no wanted one is spared the pattern."""

    def __init__(self, wanted: Iterable[str]) -> None:
        self._starts = {term[:3] for term in wanted}

    def __missing__(self, term: str) -> str:
        self[term] = found = stem(term) if term[:3] in self._starts else term
        return found


def stem(term: str) -> str:
    """The same for most forms of a word. Cutting it short serves the languages whose endings are not listed."""
    return _ENDING.sub("", term[:10])[:6] if term.isalpha() else term


class Nearest:
    def __init__(self, texts: Sequence[str], files: Mapping[str, str]) -> None:
        self._queries = [set(map(stem, words.terms(text))) for text in texts]
        self._asked = Counter(chain.from_iterable(self._queries))
        self._wanted = set(self._asked)
        self._stem = _Stems(self._wanted).__getitem__
        self._is_ascii = all(map(str.isascii, self._wanted))
        self._lines: list[tuple[str, int]] = []
        self._brevity: list[float] = []  # a long line shares more words by chance, and takes more room
        self._holders: defaultdict[str, list[int]] = defaultdict(list)
        for path, text in files.items() if self._wanted else ():
            self._read(path, text)

    def matches(self, number: int, before: Sequence[int] = ()) -> list[tuple[Spot, float]]:
        """For one of the texts, best first. Those `before` it say what it is about, where it does not."""
        query = self._queries[number]
        context = {term for each in before for term in self._queries[each]} - query
        scores: defaultdict[int, float] = defaultdict(float)
        for terms, weight in ((query, 1.0), (context, _CONTEXT)):
            for holders, worth in self._telling(terms):
                for holder in holders:
                    scores[holder] += weight * worth * self._brevity[holder]
        best = nlargest(_MATCHES, scores, key=scores.__getitem__)
        return [(Spot(*self._lines[each]), scores[each] / (len(query) + 5) ** 0.4) for each in best]

    def _telling(self, terms: set[str]) -> Iterator[tuple[list[int], float]]:
        """The lines that hold each term, and what it is worth: less if memory, or tonight's talk, is full of it."""
        visits = _VISITS
        for count, term in sorted((len(self._holders[term]), term) for term in terms if term in self._holders):
            if count > visits and visits < _VISITS:
                return
            rarity = math.log(1 + len(self._lines) / count)
            yield self._holders[term][-_VISITS:], rarity**1.5 / self._asked[term] ** 0.15
            visits -= count

    def _read(self, path: str, text: str) -> None:
        """A line counts as holding the words of its file's name and of the heading above it."""
        name = above = self._wanted_in(path.removeprefix("memory/").removesuffix(".md"))
        for number, line in enumerate(blocks.unix(text).split("\n"), 1):
            if line[:1] == "#" and line.lstrip("#")[:1] in (" ", "\t"):
                above = name | self._wanted_in(line)
            elif line:
                position = len(self._lines)
                self._lines.append((path, number))
                self._brevity.append((len(line) + 40) ** -0.8)
                for term in self._wanted_in(line) | above:
                    self._holders[term].append(position)

    def _wanted_in(self, text: str) -> set[str]:
        """It cuts a text properly only if the quick way could miss something."""
        terms = words.ascii_tokens(text) if self._is_ascii or text.isascii() else words.terms(text)
        return self._wanted.intersection(map(self._stem, terms))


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
