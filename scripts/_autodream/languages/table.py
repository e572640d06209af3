"""What a language's table holds. To add a language, fill one in and list it in `LANGUAGES`.

`cues`, `titles` and `endings` hold phrases, separated by `;` or a line break, in this notation:

    going with      these words, in this order, in any case
    go/went with    either word; `_` joins the words of one choice, as in `stay/carry_on`
    we? chose       the word may be missing
    decid* *ed ge*t any ending, any beginning, any middle
    .  ..  #        any one word; up to eight words; a number
    ^  $  ,  ^^     the start of a clause; its end; a comma or the like; the start of the sentence

Most kinds of cue are grammar, and want a closed class of words: weights.py gives examples. `story` is the past tense,
and `present` cancels it where the two overlap. `joint` ends a clause, `deed` is "I" with a past verb, `instance` is the
thing in hand ("this one"), `ongoing` is the progressive, `duty` is "must" or an imperative, and `noted` is how an
assistant takes note of a turn.

A script without spaces is written as usual, and each of its characters counts as a word. Code and
quotations are read as the one word `x`.
"""

from __future__ import annotations

from typing import NamedTuple


def pairs(listed: str) -> dict[str, str]:
    """`a=b c=d` as a mapping. `_` stands for a space."""
    return {
        old.replace("_", " "): new.replace("_", " ") for old, _, new in (pair.partition("=") for pair in listed.split())
    }


class CueTable(NamedTuple):
    common: str  # frequent words that tell this language from the others
    foreign: str  # frequent words of languages that look like it and have no table
    spellings: dict[str, str]  # replaced in lower-case text before anything is read

    # Judging. The kinds are listed where they are weighed, in weights.py and stale.py.
    idioms: str  # phrases that hold a cue and do not mean it, such as "as always"
    cues: dict[str, str]  # by kind, for a sentence
    titles: dict[str, str]  # by kind, for a heading or a label
    endings: dict[str, str]  # by kind, for an entry that may have had its day
    months: str  # next to a number, these are a date
    abbreviations: str  # their full stop ends no sentence

    # Comparing. These are plain words, separated by spaces.
    fillers: str  # leaving one out changes nothing
    prepositions: str  # each opens a phrase that may stand anywhere in its sentence
    conjunctions: str  # the two sides may change places
    contrasts: str  # pairs of fillers, as `is/has`, of which one cannot stand for the other
    verb_second: bool  # whether the verb comes before its subject when something else opens the sentence
    auxiliaries: str  # before a verb, these make it passive
    negations: str
    numbers: str
    times: str
    opposites: str  # words that have one, and words of degree or obligation
    suffixes: str  # inflections, longest first
    synonyms: dict[str, str]  # a word, and the words that it is read as
