"""An entry as the terms that carry its meaning, without markup, fillers or inflections."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import NamedTuple

from _dream.text import blocks, words

from . import LANGUAGES, reading

_LEAD = re.compile(r"\*\*([^*\n]{1,200}?)(?:[:：]\*\*|\*\* ?[:：—–-])\s*|([^:：\n*]{1,30})(?:: |：)")
_DATE_TAGS = re.compile(rf"(?m)(?: ?[(（]{words.ISO_DATE}[)）]){{1,40}}[.。]?[ \t]{{0,9}}$")
_LIST_MARKER = re.compile(r"(?m)^[ \t]{0,40}(?:[-*+•]|\d{1,9}[.)])[ \t]+")
_SYNONYMS = {word: other.split() for language in LANGUAGES for word, other in language.synonyms.items()}


def _listed(field: str) -> frozenset[str]:
    return frozenset(word for language in LANGUAGES for word in getattr(language, field).split())


PREPOSITIONS, CONJUNCTIONS, AUXILIARIES = map(_listed, ("prepositions", "conjunctions", "auxiliaries"))
_NEGATIONS, _NUMBERS, _TIMES, _OPPOSITES = map(_listed, ("negations", "numbers", "times", "opposites"))
_FILLERS = [frozenset(language.fillers.split()) for language in LANGUAGES]


class Term(NamedTuple):
    stem: str
    word: str
    role: str  # negation, number, time, opposite, or "" for a plain word
    is_name: bool  # or at least written like one
    after: str  # the word before it, which may have been a filler


class Statement(NamedTuple):
    terms: list[Term]
    subject: frozenset[str]  # from its bold lead, else from its heading
    heading: frozenset[str]
    text: str

    @property
    def stems(self) -> list[str]:
        return [term.stem for term in self.terms]


@lru_cache(maxsize=256)
def statement_of(text: str, heading: str) -> Statement:
    text = _LIST_MARKER.sub("", _DATE_TAGS.sub("", blocks.without_comments(text))).strip()
    leads: set[str] = set()
    while (lead := _LEAD.match(text)) and lead.end() < len(text):
        title = reading.title(lead[1] or lead[2])
        is_decoration = not title.subject and "open" not in title.kinds and not re.search(r"\d", lead[0])
        if not is_decoration and not (lead[1] and title.subject):
            break
        leads |= _naming(lead[1] or lead[2])
        text = text[lead.end() :]
    above = _naming(heading)
    return Statement(terms_of(text), frozenset(leads) or above, above, text)


@lru_cache(maxsize=1024)
def _naming(title: str) -> frozenset[str]:
    return frozenset(reading.title(title).naming.split())


@cache
def _word_pattern() -> re.Pattern[str]:
    """Unlike `words.tokens`, it keeps `1.5`, `-3`, `a/b`, `C++` and signs such as `£` and `<`."""
    letters = f"[^\\W_{words.UNSPACED}]+"
    return re.compile(
        rf"[{words.UNSPACED}]|(?:(?<!\w)[-−./~]{{1,2}})?{letters}(?:(?:[./:@_]|(?<=\d)[,-](?=\d)){letters})*[+#]{{0,2}}"
        r"|~~|!=|[^\w\s*`'\"“”„‘’.,;:!()\[\]|/，。；：！、（）「」—–\ufe0f-]"
    )


def terms_of(text: str) -> list[Term]:
    names = {word.lower() for word in _word_pattern().findall(text) if not word.islower() and word[0].isupper()}
    found = _word_pattern().findall(reading.respelled(text))
    spoken = tuple(reading.spoken_in(" ".join(found)))[:1]
    fillers = _FILLERS[spoken[0]] if spoken else frozenset()
    terms = []
    for before, written in zip(["", *found], found):
        for word in _SYNONYMS.get(written, (written,)):
            # "Plan A" and "vitamin A" are not "plan" and "vitamin".
            if word not in fillers or (word == "a" and " A" in text):
                terms.append(Term(*_stem(word, spoken), word in names, before))
    return terms


@lru_cache(maxsize=16384)
def _stem(word: str, spoken: tuple[int, ...]) -> tuple[str, str, str]:
    """A word's stem, the word itself and its role."""
    stem = word
    if word.isalpha() and word not in _NEGATIONS:
        suffixes = (suffix for index in spoken for suffix in LANGUAGES[index].suffixes.split())
        suffix = next((end for end in suffixes if word.endswith(end) and len(word) - len(end) >= 3), "")
        stem = word[: len(word) - len(suffix)]
        stem = stem[:-1] if len(stem) > 3 and stem[-1] == stem[-2] else stem
    forms = {word, stem, stem + "e"}
    if word in _NEGATIONS or word == "~~":
        return word, word, "negation"
    if word in _NUMBERS or not word.isalpha():
        return word, word, "number"
    return stem, word, "time" if forms & _TIMES else "opposite" if forms & _OPPOSITES else ""
