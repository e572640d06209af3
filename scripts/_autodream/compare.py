"""Whether memory already holds a text, or something that it overrules.

A wrong "same" loses a fact and a wrong "conflict" costs a glance, so "same" needs the same words in the same order.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from _dream.markdown import blocks, similarity, words
from _dream.markdown.blocks import Block
from _dream.names import INDEX

from . import phrases
from .judge import LABEL, length

DATE_TAGS = re.compile(rf"(?m)(?: ?\({words.ISO_DATE}\)){{1,400}}\.?[ \t]{{0,9}}$")

# Unlike `words.tokens`, it keeps code, `1.5`, `-3`, `a/b` and signs such as `£` and `+`.
_TERM = re.compile(
    rf"`[^`\n]+`|[{words.UNSPACED}]|(?:(?<!\w)[-./~]{{1,2}})?[^\W{words.UNSPACED}]+(?:[-./:,@'’][a-zA-Z0-9]+)*"
    r"|[^\w\s*\"'“”„.,;:!()，。；：！、—–\ufe0f-]"
)
_FILLERS = frozenset("a an the we our also just please very 的 了".split())
_OPENERS = frozenset("on in at during".split())  # "On Fridays, X" is "X on Fridays"
_TIME = r"\d\d?(?::\d\d(?: ?[ap]m\b)?| ?[ap]m\b|点| uhr\b)"
_NUMBER = re.compile(rf"(?<![a-z\d])(?:(?P<date>{words.ISO_DATE})|(?P<time>{_TIME})|\d(?:[\d.,]*\d)?)")
_HEADLESS = re.compile(r"(?:[a-z]*s|she|he|they|it|her|not|can|allergic|born)\b|[对她他]")
_SAYING = words.stems("decided decision agreed always immer s we our beschlossen entscheidung wir 决定")
_REPORTING = re.compile(r"(?i)^(?:\w+ )?(?:said|decided|agreed):? (?:that )?")
_CANDIDATES = 6


class Relation(IntEnum):
    NONE = 0
    TWIN = 1  # nearly the same words, which may or may not both be true
    REVISES = 2  # the same matter, it seems, with another value
    OVERRULES = 3  # beyond doubt
    SAME = 4


class Statement(NamedTuple):
    terms: tuple[str, ...]  # all that carries meaning, in order
    matter: frozenset[str]  # the stems of what it is about, without its values
    subject: frozenset[str]  # the stems of its bold lead and its headings
    opening: frozenset[str]  # those of its first words, which mostly name the thing
    values: frozenset[tuple[str, str]]  # each with its kind
    is_negated: bool
    tells_of_change: bool
    is_headless: bool  # as "Prefers tea" is: only a heading says who does
    changes: tuple[Statement, ...]  # those of several sentences that tell of a change, which the others could hide

    @property
    def stems(self) -> frozenset[str]:
        return self.matter | self.subject


@lru_cache(maxsize=1024)
def statement(text: str, titles: tuple[str, ...]) -> Statement:
    """Read an entry or a fact that stands under these headings."""
    text = DATE_TAGS.sub("", blocks.without_marker(blocks.without_comments(text))).strip()
    while (lead := LABEL.match(text)) and lead.end() < len(text):
        title = phrases.title(lead[1] or lead[2])
        if title.kind == "open" or (not lead[1] and not title.vouches):
            break
        titles, text = (*titles, lead[1] or lead[2]), text[lead.end() :]
    lower = text.lower()
    values = {("day", day[0].rstrip("s")) for day in phrases.WEEKDAY.finditer(lower)}
    values.update(("month", month[0]) for month in phrases.MONTH.finditer(lower))
    values.update((number.lastgroup or "number", number[0]) for number in _NUMBER.finditer(lower))
    rest, news = phrases.CHANGE.subn(" ", phrases.WEEKDAY.sub(" ", _NUMBER.sub(" ", lower)))
    rest, negations = phrases.NEGATION.subn(" ", phrases.MONTH.sub(" ", rest))
    subject = frozenset().union(*(phrases.title(title).naming for title in titles))
    matter = frozenset(words.stems(rest) - _SAYING) or subject
    opening = _opening(text) & matter or matter
    is_negated = negations > 0 or "no longer" in lower
    is_headless = length(text) < 3 or bool(_HEADLESS.match(lower))
    sentences = words.sentences(text) if news else []
    parts = tuple(statement(part, titles) for part in sentences if part != text and phrases.CHANGE.search(part.lower()))
    return Statement(
        _terms(text), matter, subject, opening, frozenset(values), is_negated, news > 0, is_headless, parts
    )


def _opening(text: str) -> frozenset[str]:
    """Return the stems of the first two content words, or of fewer before a colon or a figure."""
    lead = re.split(r"[:：\d]", _REPORTING.sub("", text[:80]))[0]
    return frozenset().union(*islice(filter(None, map(_content, lead.split())), 2))


@lru_cache(maxsize=1 << 14)
def _content(word: str) -> set[str]:
    return set() if phrases.CHANGE.match(word.lower()) else words.stems(word) - _SAYING


def entries(path: str, parsed: Iterable[Block]) -> Iterator[tuple[Block, Statement]]:
    """Read the entries of a file. A topic's title is their subject, and the index's is not."""
    title = None if path == INDEX else ""
    for block in parsed:
        if title is None and block.level:
            title = block.headings[0] if block.level == 1 else ""
        if block.is_entry:
            yield block, statement(block.text, tuple(subject for subject in block.subjects if subject != title))


def _terms(text: str) -> tuple[str, ...]:
    """Return the words that carry meaning. Case counts in units, flags and code; endings in names and the past."""
    terms: list[str] = []
    for word in _TERM.findall(text):
        is_plain = word.isalpha() and (word.islower() or word.istitle() or len(word) > 4)
        folded = word.lower() if is_plain and (len(word) > 2 or not terms) else word
        if folded not in _FILLERS:
            terms.append(words.uninflected(folded) if word.islower() and word.endswith(("s", "y")) else folded)
    if len(terms) > 3 and terms[0] in _OPENERS:
        return (*terms[2:], *terms[:2])
    return tuple(terms)


def relation(new: Statement, old: Statement) -> Relation:
    """Return what the new statement is to the old."""
    new_words, old_words = new.stems, old.stems
    is_elsewhere = not (new.subject <= old_words or old.subject <= new_words)
    needs_subject = new.is_headless or old.is_headless
    if is_elsewhere and (needs_subject or (new.terms[:1] == old.terms[:1] and not new.tells_of_change)):
        return Relation.NONE  # what holds for Ana says nothing of Bob
    if new.terms == old.terms:
        is_about_the_same = not new.subject or (new.subject <= old_words and old.subject <= new_words)
        return Relation.SAME if is_about_the_same or not needs_subject else Relation.TWIN
    shared = len(new.matter & old_words | old.matter & new_words)
    covered, focused = words.share(set(old.matter), set(new_words)), words.share(set(new.matter), set(old_words))
    kinds = {kind for kind, _ in new.values - old.values}
    has_other_value = any(kind in kinds for kind, _ in old.values)
    is_named = old.opening <= new_words
    if has_other_value or (new.is_negated != old.is_negated and min(covered, focused) >= 0.6):
        if max(covered, focused) == 1 and min(covered, focused) > 0.6 and not is_elsewhere:
            return Relation.OVERRULES
        if (shared > 1 and covered >= 0.7) or (new.opening & old.opening and is_named and focused >= 0.5):
            return Relation.REVISES
    if new.tells_of_change and not (new.values and new.values <= old.values):
        is_about_it = focused >= 0.5 if has_other_value else is_named and len(new.matter - old_words) <= 3
        least_shared, least_covered = (1, 0.5) if has_other_value else (2, 0.7)
        if shared >= least_shared and (is_about_it or covered >= least_covered):
            return Relation.REVISES
    ours, theirs = set(map(str.lower, new.terms)), set(map(str.lower, old.terms))
    common, differing = len(ours & theirs), max(len(ours - theirs), len(theirs - ours))
    if ours < theirs or theirs < ours or common < 5 * differing - 3:
        return Relation.NONE
    return Relation.TWIN if common > 2 else Relation.REVISES


class Known:
    """Entries of memory, searched by what they say."""

    def __init__(self) -> None:
        self._entries: list[tuple[Block, Statement]] = []
        self._by_terms: dict[tuple[str, ...], list[int]] = {}
        self._index = similarity.Index()
        self._opened_by: dict[str, int] = {}  # for a stem, the size of the shortest opening that holds it

    def add(self, block: Block, said: Statement) -> None:
        self._by_terms.setdefault(said.terms, []).append(len(self._entries))
        self._entries.append((block, said))
        self._index.add(said.stems)
        for stem in said.opening:
            self._opened_by[stem] = min(len(said.opening), self._opened_by.get(stem, 9))

    def may_name(self, sentence: str, anywhere: bool) -> bool:
        """Test quickly whether some entry holds the opening of a sentence, or two of its words from `anywhere`."""
        opening, holders = _opening(sentence), self._index.holders
        if any(self._opened_by.get(stem, 9) <= (2 if anywhere else 1) for stem in opening):
            return True
        stems = words.stems(sentence) if anywhere else opening
        held = list(chain.from_iterable(holders.get(stem, [])[-similarity.VISITS :] for stem in stems))
        return len(set(held)) < len(held)

    def related(self, new: Statement) -> dict[Block, Relation]:
        """Return those of the likeliest entries that the statement repeats or contradicts, in the order of adding."""
        equal = self._by_terms.get(new.terms, [])[-_CANDIDATES:]
        found = {}
        for position in sorted({*equal, *self._index.like(new.stems, _CANDIDATES)}):
            block, old = self._entries[position]
            if how := relation(new, old):
                found[block] = how
            elif any(relation(part, old) in (Relation.REVISES, Relation.OVERRULES) for part in new.changes):
                found[block] = Relation.REVISES
        return found
