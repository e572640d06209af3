"""What the grammar and the shape of a line say about it, whatever its subject.

What lasts is said in the present tense, of every case or of none in particular. What passes is told in the past, or
tied to an hour, or to the thing in hand. So each clause is asked whether it is dated.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence, Set
from typing import NamedTuple

from . import reading
from .phrases import Hit, spaced

STATING = frozenset(("learned", "decided", "prefers"))
STRONG = STATING | {"person", "insight", "rule", "chosen", "event", "setup", "work"}
_ANCHORS = frozenset(("moment", "instance"))
_DATED = _ANCHORS | {"story", "status"}
_PASSING = _DATED | {"ongoing"}
_SETTLING = STATING | {"chosen", "event", "onward"}
_UNDATING = _SETTLING | {"present"}
_SCOPE = frozenset(("general", "limit", "condition", "onward"))
_CLAUSE = 3  # words: less is an interjection or a label
_ANECDOTE = 8  # words
_LENGTHS = (6, 8, 10, 12, 14)  # words: it takes some to say both what holds and when
_TIMELESS_LENGTHS = (5, 8, 11)
_EXCLAMATION = re.compile("[!！\U0001f600-\U0001f64f]")


class _Clause(NamedTuple):
    length: float
    hits: list[Hit]  # from the left
    kinds: set[str]


def signs_of(text: str) -> Counter[str]:
    """How often it has each kind of cue, and each sign of grammar. weights.py says what they mean."""
    hits = _in_force(reading.read(text))
    kinds = {hit.kind for hit in hits}
    if not kinds or (kinds.isdisjoint(STRONG) and reading.is_foreign(text)):
        return Counter()  # a clause is not timeless because its tense cannot be read
    length, clauses = reading.length(text), _clauses(text, hits)
    signs = Counter(kind for clause in clauses for kind in _cues(clause))
    signs.update(_tenses(clauses))
    signs.update(_scope(clauses, kinds))
    signs["plain"] = signs.keys().isdisjoint((*STRONG, *_SCOPE, "contrast", "duty"))
    signs["length"] = sum(length >= step for step in _LENGTHS)
    signs["clauses"] = sum(clause.length >= 2 for clause in clauses) - 1
    signs["exclaimed"] = bool(_EXCLAMATION.search(text))
    signs["anecdote"] = length <= _ANECDOTE and any(_follows(each, {"learned"}, {"story"}) for each in clauses)
    return +signs


def _cues(clause: _Clause) -> list[str]:
    """Phrases that end on one word count once. In a story, "only" and "every" lay down nothing."""
    is_story = "story" in clause.kinds and clause.kinds.isdisjoint(STRONG)
    return [kind for _, kind in {(hit.end, hit.kind) for hit in clause.hits} if not (is_story and kind in _SCOPE)]


def _tenses(clauses: Sequence[_Clause]) -> dict[str, int]:
    """A report stays in the past. A lesson may start there, but it ends in the present."""
    full = [clause for clause in clauses if clause.length >= _CLAUSE]
    timeless = sum(clause.length for clause in full if clause.kinds.isdisjoint(_DATED))
    return {
        "timeless": sum(timeless >= step for step in _TIMELESS_LENGTHS),
        "report": bool(full) and all("story" in each.kinds and not each.kinds & _SETTLING for each in full),
    }


def _scope(clauses: Sequence[_Clause], kinds: set[str]) -> dict[str, int]:
    """Whether what is chosen or ordered is for one occasion: "chose the early train for tomorrow"."""
    is_open_ended = not kinds.isdisjoint(("general", "onward", "learned", "insight"))
    return {
        "occasion": not is_open_ended and any(_follows(clause, STRONG, {"soon", "instance"}) for clause in clauses),
        "under way": "ongoing" in kinds and not is_open_ended,
        "errand": "command" in kinds and not is_open_ended and kinds.isdisjoint({"story", "generic", *STATING}),
        # In the past tense, "this morning" only says when it came about.
        "anchored": sum(bool(each.kinds & _ANCHORS) and each.kinds.isdisjoint({"story", *STATING}) for each in clauses),
    }


def _follows(clause: _Clause, first: Set[str], then: Set[str]) -> bool:
    """Whether a cue comes after another, and not at once: "decided today" only says when it was decided."""
    lead = next((hit for hit in clause.hits if hit.kind in first), None)
    return lead is not None and any(hit.kind in then and hit.start > lead.end for hit in clause.hits)


def _in_force(hits: Sequence[Hit]) -> list[Hit]:
    """A participle tells no story in "is kept", and "Decided to" reports no chore."""
    covered = {at for hit in hits if hit.kind in _UNDATING for at in range(hit.start, hit.end)}
    return [hit for hit in hits if hit.kind not in _PASSING or hit.end - 1 not in covered]


def _clauses(text: str, hits: Sequence[Hit]) -> list[_Clause]:
    """A clause ends at a pause, or with a word such as "because"."""
    sentence = spaced(reading.respelled(text))
    pauses = (pause.end() for pause in re.finditer(" , ", sentence))
    edges = sorted({0, len(sentence), *pauses, *(hit.end for hit in hits if hit.kind == "joint")})
    held: list[list[Hit]] = [[] for _ in edges[1:]]
    for hit in hits:
        held[bisect_left(edges, hit.end) - 1].append(hit)
    return [
        _Clause(reading.length(sentence[start:end]), own, {hit.kind for hit in own})
        for start, end, own in zip(edges, edges[1:], held)
    ]
