"""An entry as the terms that carry its meaning, without markup, fillers or inflections."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import NamedTuple

from _dream.markdown import blocks, words

from . import LANGUAGES, reading

_LEAD = re.compile(r"\*\*([^*\n]{1,200}?)(?:[:：]\*\*|\*\* ?[:：—–-])\s*|([^:：\n*]{1,30})(?:: |：)")
_DATE_TAGS = re.compile(rf"(?m)(?: ?[(（]{words.ISO_DATE}[)）]){{1,40}}[.。]?[ \t]{{0,9}}$")
_LIST_MARKER = re.compile(r"(?m)^[ \t]{0,40}(?:[-*+•]|\d{1,9}[.)])[ \t]+")
_LETTER_AS_NAME = re.compile(r"\w [A-HJ-Z]\b")  # in "plan A", the A is no article
_SHORT_FORM = 4  # letters: up to here, a word may be a unit or an acronym
_SYNONYMS = {word: other.split() for language in LANGUAGES for word, other in language.synonyms.items()}


def _listed(field: str) -> frozenset[str]:
    return frozenset(word for language in LANGUAGES for word in getattr(language, field).split())


PREPOSITIONS, CONJUNCTIONS, AUXILIARIES = map(_listed, ("prepositions", "conjunctions", "auxiliaries"))
_NEGATIONS, _NUMBERS, _TIMES, _OPPOSITES = map(_listed, ("negations", "numbers", "times", "opposites"))
CONTRASTS = frozenset(frozenset(pair.split("/")) for pair in _listed("contrasts"))
_FILLERS = [frozenset(language.fillers.split()) for language in LANGUAGES]


class Term(NamedTuple):
    stem: str
    word: str  # as written, in lower case
    role: str  # negation, number, time, opposite, or "" for a plain word
    is_name: bool  # or at least written like one
    after: tuple[str, ...]  # the fillers before it


class Statement(NamedTuple):
    terms: list[Term]
    subject: frozenset[str]  # from its bold lead, else from its heading
    heading: frozenset[str]
    text: str
    language: int | None  # an index into LANGUAGES, if the text gives a clue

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
    spoken = reading.spoken_in(" ".join(words.tokens(text)))
    language = spoken[0] if len(spoken) < len(LANGUAGES) and spoken else None
    return Statement(terms_of(text, language), frozenset(leads) or above, above, text, language)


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


def terms_of(text: str, language: int | None) -> list[Term]:
    """A text that gives no clue to its language is read as the first."""
    names = {word.lower() for word in _word_pattern().findall(text) if word[0].isupper()}
    fillers = _FILLERS[language or 0]
    if _LETTER_AS_NAME.search(text):
        fillers = frozenset(word for word in fillers if len(word) > 1 or not word.isascii())
    terms = []
    skipped: tuple[str, ...] = ()
    for written in _word_pattern().findall(reading.respelled(text)):
        if written in fillers:
            skipped = (*skipped[-2:], written)
            continue
        for word in _SYNONYMS.get(written, (written,)):
            stem, role = _stem(word, language or 0)
            terms.append(Term(stem, written, role, written in names and role != "time", skipped))
            skipped = ()
    return terms


def differ_in_case(one: str, other: str) -> bool:
    """Whether they write some word in two ways that may mean two things: MB and Mb, -d and -D."""
    ours, theirs = _casings(one), _casings(other)
    return any(ours[word] != theirs[word] for word in ours.keys() & theirs.keys())


def _casings(text: str) -> dict[str, list[str]]:
    """How each word is written. Outside code and units, a capital that opens a plain word or shouts it is ignored."""
    found: dict[str, list[str]] = {}
    for index, part in enumerate(text.split("`")):
        written = _word_pattern().findall(part)
        for before, word in zip(["", *written], written):
            is_unit = before[-1:].isdigit() and len(word) <= _SHORT_FORM
            is_shouted = word.isupper() and (len(word) > _SHORT_FORM or word.lower() in _NEGATIONS)
            is_plain = word.isalpha() and not (index % 2 or is_unit) and (word[1:] == word[1:].lower() or is_shouted)
            ways = found.setdefault(word.lower(), [])
            if (way := word.lower() if is_plain else word) not in ways:
                ways.append(way)
    return found


@lru_cache(maxsize=16384)
def _stem(word: str, language: int) -> tuple[str, str]:
    """A word's stem and its role."""
    suffixes = LANGUAGES[language].suffixes.split()
    suffix = next((end for end in suffixes if word.endswith(end) and len(word) - len(end) >= 3), "")
    stem = word[: len(word) - len(suffix)]
    stem = stem[:-1] if len(stem) > 3 and stem[-1] == stem[-2] else stem
    forms = {word, stem, stem + "e"}
    if word in _NEGATIONS or word == "~~":
        return word, "negation"
    if word in _NUMBERS or not word.isalpha():
        return word, "number"
    return stem, "time" if forms & _TIMES else "opposite" if forms & _OPPOSITES else ""
