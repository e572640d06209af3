"""Reads sentences and headings by the tables, so that no other code knows a word of any language."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import NamedTuple

from _dream.markdown import words

from . import LANGUAGES
from .phrases import Hit, Phrases, spaced, without

_SPELLINGS = {old: new for language in LANGUAGES for old, new in language.spellings.items()}
_SPELLING = re.compile("|".join(map(re.escape, sorted(_SPELLINGS, key=len, reverse=True))))
_COMMON = [frozenset(words.tokens(language.common)) for language in LANGUAGES]
_FOREIGN = [frozenset(words.tokens(language.foreign)) for language in LANGUAGES]
_GRAMMAR = frozenset(words.tokens(" ".join(f"{each.common} {each.fillers}" for each in LANGUAGES))) - {"a", "no", "do"}
_PROSE = 6  # words: a clause of this length has some grammar in it
_ABBREVIATIONS = frozenset(word for language in LANGUAGES for word in language.abbreviations.split())
_SENTENCE_END = re.compile(r"[.!?][\"'”’)*]{0,3}\s+|[。！？][”’）」*]{0,3}\s*")
_QUOTED = re.compile(r'`[^`\n]{1,300}`|"[^"\n]{1,600}"|[„“][^„“”\n]{1,600}[“”]|「[^「」\n]{1,600}」|«[^«»\n]{1,600}»')
_MONTH = "|".join(month for language in LANGUAGES for month in language.months.split())
_DATE = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?(?:T[\d:]{5,8}Z?)?|\d\d?\.\d\d?\.\d{4}|(?:\d{4} ?年 ?)?\d\d? ?月 ?\d\d? ?日"
    rf"|(?i:\d\d?(?:\.|st|nd|rd|th)? (?:{_MONTH})|(?:{_MONTH}) \d\d?(?:st|nd|rd|th)?)\b(?:,? \d{{4}})?"
)
_CLOCK = (
    r"(?:\d\d?[:：]\d\d(?::\d\d)?|\d\d?(?= ?[ap]m\b))(?: ?(?i:[ap]m|uhr)\b)?"
    r"(?: (?:UTC|GMT|C?[ECMPBIJ]E?[SD]?T)\b(?:[+-]\d\d?)?)?"
)
_WHEN = re.compile(rf"(?<![A-Za-z0-9.:])(?:{_DATE}|{_CLOCK})(?![0-9])(?: ?[^\d\s]{{1,3}} ?(?:{_DATE}|{_CLOCK}))?")


class Title(NamedTuple):
    """A heading or a label."""

    kinds: frozenset[str]
    heads: frozenset[str]  # the kinds that it is about: "House rules" is about rules, "Rules engine" is not
    subject: str  # without markup, clock times and dates; "" if it is about nothing in particular
    naming: str  # the words that make it particular


def respelled(text: str) -> str:
    """In lower case, and in the spelling that the tables use."""
    return _SPELLING.sub(lambda found: _SPELLINGS[found[0]], text.lower().replace("’", "'"))


def spoken_in(sentence: str) -> list[int]:
    """Which of LANGUAGES a `spaced` sentence may be in. Terse notes give no clue, and may be in any."""
    present = set(sentence.split())
    votes = [len(present & common) for common in _COMMON]
    doubts = [len(present & foreign) for foreign in _FOREIGN]
    best = max(votes)
    if max(doubts) > best:
        return []
    return [index for index, count in enumerate(votes) if count == best and doubts[index] < 2]


def has_table(text: str) -> bool:
    sentence = spaced(respelled(text))
    present = set(sentence.split())
    return any(text.isascii() or not present.isdisjoint(_COMMON[index]) for index in spoken_in(sentence))


def is_foreign(text: str) -> bool:
    """Whether it is surely in a language with no table. A terse note may be in any, and is not."""
    own = unquoted(text)
    letters = [letter for letter in own if letter.isalpha()]
    in_other_script = sum(letter >= "\u0370" and not "\u4e00" <= letter <= "\u9fff" for letter in letters)
    if in_other_script > max(4, len(letters) / 4):
        return True
    sentence = spaced(respelled(own))
    if length(own) >= 3 and not spoken_in(sentence):
        return True
    clauses = ([word for word in clause.split() if word.isalpha()] for clause in sentence.split(" , "))
    is_prose = any(sum(map(str.isascii, clause)) >= _PROSE for clause in clauses)
    return is_prose and _GRAMMAR.isdisjoint(sentence.split()) and all(hit.kind == "generic" for hit in read(own))


@lru_cache(maxsize=64)
def read(text: str, section: str = "cues") -> tuple[Hit, ...]:
    """The phrases of that section of the tables that `text` holds, from the left."""
    sentence = spaced(respelled(text))
    hits = []
    for index in spoken_in(sentence):
        phrases = _phrases(index, section)
        found = phrases.find(sentence)
        if idioms := [hit for hit in found if hit.kind == "idiom"]:
            found = phrases.find(without(sentence, idioms))
        hits += found
    return tuple(sorted(hits))


@cache
def _phrases(index: int, section: str) -> Phrases:
    listed = getattr(LANGUAGES[index], section)
    return Phrases(listed if section == "titles" else {**listed, "idiom": LANGUAGES[index].idioms})


@lru_cache(maxsize=4096)
def title(text: str) -> Title:
    bare = re.sub(r"\*\*|`|^[*_]+|[*_]{1,3}$|[(\[（【][\s,–-]{0,9}[)\]）】]", "", _WHEN.sub(" ", text[:200]))
    bare = re.sub(r"^[^\w(（\"“„.~/$£€]*(?:\d\d?[.)、](?!\d) ?)?", "", " ".join(bare.split()))
    bare = bare.rstrip(" :：-–—|,，·@")
    sentence = spaced(respelled(bare))
    hits = sorted(hit for index in range(len(LANGUAGES)) for hit in _phrases(index, "titles").find(sentence))
    naming = [word for word in without(sentence, hits).split() if word.strip("_,")]
    # Of two overlapping phrases the longer one counts: a "decision tree" is no decision.
    whole = [
        hit
        for hit in hits
        if not any(other[:2] != hit[:2] and other.start <= hit.start and hit.end <= other.end for other in hits)
    ]
    starts = {hit.start for hit in hits}
    heads = (hit for hit in whole if hit.end in starts or sentence[hit.end : hit.end + 1] in ("", ","))
    is_particular = any(map(str.isalpha, "".join(naming)))
    return Title(
        frozenset(hit.kind for hit in whole),
        frozenset(hit.kind for hit in heads),
        bare if is_particular else "",
        " ".join(naming) if is_particular else "",
    )


def sentences(line: str) -> list[str]:
    """Joined, they are the line. Quotations and code are not split."""
    masked = _QUOTED.sub(lambda found: "x" * len(found[0]), line)
    found, start = [], 0
    for end in _SENTENCE_END.finditer(masked):
        last = masked[max(start, end.start() - 12) : end.start()].rpartition(" ")[2].lstrip("(").lower()
        is_short_form = last in _ABBREVIATIONS or len(last.rpartition(".")[2]) < 2 or (last.isdigit() and len(last) < 3)
        if not (end[0][0] == "." and is_short_form):
            found.append(line[start : end.end()])
            start = end.end()
    return [*found, line[start:]] if line[start:] else found


def unquoted(text: str) -> str:
    """With a placeholder for code and for quotations, which are not the writer's own words. A quoted term stays."""
    return _QUOTED.sub(lambda found: found[0] if found[0][0] != "`" and length(found[0]) < 3 else " x ", text)


def length(text: str) -> float:
    """In words. A character of an unspaced script is a little over half of one."""
    tokens = words.tokens(text)
    return len(tokens) if text.isascii() else sum(0.55 if "\u3040" <= token <= "\ufaff" else 1 for token in tokens)
