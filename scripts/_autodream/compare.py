"""Whether memory already holds a text, or something that contradicts it.

A wrong "same" loses a fact and a wrong "conflict" costs a glance, so "same" needs the same terms, in an order
that cannot mean anything else.
"""

from __future__ import annotations

import struct
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from zlib import crc32

from .languages import LANGUAGES, reading
from .languages.terms import (
    AUXILIARIES,
    CONJUNCTIONS,
    CONTRASTS,
    PREPOSITIONS,
    Statement,
    Term,
    differ_in_case,
    statement_of,
    terms_of,
)

_BUCKETS = 1 << 14
_PER_SIGNATURE = 8  # the newest entries that one signature leads to
_MAX_READ = 4  # the candidates that one call compares in full
_MAX_REORDERED = 60  # terms: a longer text is the same only in the same order
_REVISED = 0.7  # the share of an entry's words that a text with another value must repeat
_GRAMMAR = PREPOSITIONS | CONJUNCTIONS | AUXILIARIES
_POSTING = struct.Struct("<Iq")  # a signature and a key
_SKETCH_BYTES = 16


class Match(NamedTuple):
    key: int
    relation: str  # "same" or "conflict"


class DuplicateIndex:
    """An index of what memory holds. Entries and postings are packed as bytes, which take a fifth of the room."""

    def __init__(self) -> None:
        self._entries: dict[int, bytes] = {}
        self._buckets: dict[int, bytearray] = defaultdict(bytearray)

    def add(self, key: int, text: str, subject: str) -> None:
        self.discard(key)
        statement = statement_of(text, subject)
        source = f"{' '.join(subject.split())}\n{text}".encode("utf-8", "replace")
        self._entries[key] = _sketch(statement).to_bytes(_SKETCH_BYTES, "little") + source
        for signature in _signatures(statement):
            bucket = self._buckets[signature % _BUCKETS]
            places = _places(bucket, signature)
            if len(places) >= _PER_SIGNATURE:
                del bucket[places[0] : places[0] + _POSTING.size]
            bucket += _POSTING.pack(signature, key)

    def discard(self, key: int) -> None:
        if key not in self._entries:
            return
        for signature in _signatures(self._read(key)):
            bucket = self._buckets[signature % _BUCKETS]
            for place in reversed(_places(bucket, signature)):
                if _POSTING.unpack_from(bucket, place)[1] == key:
                    del bucket[place : place + _POSTING.size]
        del self._entries[key]

    def match(self, text: str, subject: str) -> Match | None:
        """An entry that says the same, else the nearest one that differs in something that matters."""
        new = statement_of(text, subject)
        conflict = None
        for key in self._candidates(new):
            relation = _relation(new, self._read(key))
            if relation == "same":
                return Match(key, relation)
            if relation and not conflict:
                conflict = Match(key, relation)
        return conflict

    def _candidates(self, new: Statement) -> list[int]:
        """Nearest first, and among equals those that the stricter signature found."""
        sketch = _sketch(new)
        distances: dict[int, tuple[int, int]] = {}  # the terms that only the new text has, and only the old
        for signature in _signatures(new):
            bucket = self._buckets.get(signature % _BUCKETS, bytearray())
            for place in reversed(_places(bucket, signature)):
                key = _POSTING.unpack_from(bucket, place)[1]
                if key not in distances:
                    other = int.from_bytes(self._entries[key][:_SKETCH_BYTES], "little")
                    distances[key] = bin(sketch & ~other).count("1"), bin(other & ~sketch).count("1")
        near = (key for key, (unknown, _) in distances.items() if unknown <= 3 + len(new.terms) // 3)
        return sorted(near, key=distances.__getitem__)[:_MAX_READ]

    def _read(self, key: int) -> Statement:
        subject, _, text = self._entries[key][_SKETCH_BYTES:].decode().partition("\n")
        return statement_of(text, subject)


class Rivals:
    """A small set of entries, searched more widely: also for one whose value a much longer sentence changes."""

    def __init__(self) -> None:
        self._known = DuplicateIndex()
        self._valued: dict[int, tuple[set[str], set[str], Statement]] = {}

    def add(self, key: int, text: str, subject: str) -> None:
        self._known.add(key, text, subject)
        statement = statement_of(text, subject)
        plain, values = _words_and_values(statement)
        if values:
            self._valued[key] = plain, values, statement

    def find(self, text: str, subject: str) -> int | None:
        """The entry that the text seems to overrule."""
        if match := self._known.match(text, subject):
            return match.key if match.relation == "conflict" else None
        new = statement_of(text, subject)
        plain, values = _words_and_values(new)
        shares = (
            (len(shared) / len(old_plain), key)
            for key, (old_plain, old_values, old) in self._valued.items()
            if len(shared := plain & old_plain) > 1 and values - old_values and reading.length(" ".join(shared)) >= 2
            if len(shared) >= _REVISED * len(old_plain) and not _are_about_others(new, old)
        )
        return max(shares, default=(0.0, None))[1]


def _words_and_values(statement: Statement) -> tuple[set[str], set[str]]:
    plain = {term.stem for term in statement.terms if not term.role and term.word not in _GRAMMAR}
    return plain, {term.stem for term in statement.terms if term.role == "number" and term.word[-1].isalnum()}


def _places(bucket: bytearray, signature: int) -> list[int]:
    wanted, places = signature.to_bytes(4, "little"), []
    place = bucket.find(wanted)
    while place >= 0:
        if place % _POSTING.size == 0:
            places.append(place)
        place = bucket.find(wanted, place + 1)
    return places


def _signatures(statement: Statement) -> list[int]:
    """Strictest first. Twins share one of these even if every word in them is a common one."""
    stems = statement.stems
    if not stems:
        return [_hash([statement.text])]
    plain = {term.stem[:5] for term in statement.terms if not term.role}
    width = 2 if len(stems) < 8 else 3
    views = (
        [*sorted(statement.subject), "|", *stems],
        sorted(statement.subject.union(stems)),
        sorted(set(stems)),
        sorted(plain),
        ["<", *stems[:width]],
        [">", *stems[-width:]],
    )
    return list(dict.fromkeys(map(_hash, views)))


def _hash(stems: Iterable[str]) -> int:
    return crc32(" ".join(stems).encode("utf-8", "replace"))


def _sketch(statement: Statement) -> int:
    """One bit for each term, so that candidates can be ranked without reading them."""
    return sum({1 << _hash([stem]) % (8 * _SKETCH_BYTES) for stem in statement.subject.union(statement.stems)})


# Comparing two statements.


def _relation(new: Statement, old: Statement) -> str | None:
    if not new.terms or not old.terms:
        return "same" if new.text == old.text else None
    language = old.language if new.language is None else new.language
    new, old = (
        each if each.language == language else each._replace(terms=terms_of(each.text, language)) for each in (new, old)
    )
    ours, theirs = _without_subject(new, old), _without_subject(old, new)
    is_reworded = _is_rewording(ours, theirs, language) or _is_opening(ours, old, language)
    if not is_reworded and not _are_twins(ours, theirs):
        return None
    if not _share_subject(new, old):
        return None if new.subject and old.subject else "conflict"  # what holds for Ana says nothing of Bob
    return "same" if is_reworded and not differ_in_case(new.text, old.text) else "conflict"


def _are_about_others(new: Statement, old: Statement) -> bool:
    """Each leaves its subject to a title, and neither mentions the other's."""
    opens_alike = new.stems[:1] == old.stems[:1]
    return (opens_alike or _lacks_subject(new) or _lacks_subject(old)) and all(
        one.subject and one.subject.isdisjoint({term.word for term in other.terms} | other.subject | other.heading)
        for one, other in ((new, old), (old, new))
    )


def _lacks_subject(statement: Statement) -> bool:
    return any(hit.kind in ("pronoun", "headless") for hit in reading.read(statement.text))


def _without_subject(statement: Statement, other: Statement) -> list[Term]:
    """`Ana likes tea` is `likes tea` under the heading Ana."""
    elsewhere = other.subject.difference(term.word for term in other.terms[: len(other.subject)])
    count = 0
    while count < len(statement.terms) - 1 and statement.terms[count].word in elsewhere:
        count += 1
    return statement.terms[count:] if count >= len(elsewhere) else statement.terms


def _share_subject(new: Statement, old: Statement) -> bool:
    new_words, old_words = ({term.word for term in each.terms} | each.subject | each.heading for each in (new, old))
    if not new.subject:
        return True
    if new.subject | new.heading <= old_words:
        return old.subject <= new_words
    # A sentence that names its own subject may be repeated under any heading.
    return not _lacks_subject(new) and not old.heading - new_words and old.subject <= {term.word for term in new.terms}


def _is_opening(new: list[Term], old: Statement, language: int | None) -> bool:
    """The old entry says as much in its first sentence, and goes on without taking it back."""
    if len(new) >= len(old.terms):
        return False
    first = terms_of(reading.sentences(old.text.partition("\n")[0])[0], language)
    return _is_rewording(new, first, language) and all(term.role != "negation" for term in old.terms[len(first) :])


def _is_rewording(new: list[Term], old: list[Term], language: int | None) -> bool:
    ours, theirs = _stems(new), _stems(old)
    if sorted(ours) != sorted(theirs) or any(map(_clash, *(sorted(terms, key=_stem) for terms in (new, old)))):
        return False
    if ours == theirs:
        # "Ana is owed" is not "Ana owes".
        return all(a.word == b.word or _is_passive(a) == _is_passive(b) for a, b in zip(new, old))
    if len(new) > _MAX_REORDERED:
        return False
    if _is_turned(new, old) or _is_list_reordered(ours, theirs):
        return True
    verb_second = LANGUAGES[language or 0].verb_second
    rests = list(_without_one_adjunct(old, verb_second))
    return any(
        adjunct == other_adjunct and (_stems(rest) == _stems(other) or _is_turned(rest, other))
        for adjunct, rest in _without_one_adjunct(new, verb_second)
        for other_adjunct, other in rests
    )


def _clash(one: Term, other: Term) -> bool:
    """Equal stems that are still different: Jan and Jane, `is a nurse` and `has a nurse`, `at 5` and `in 5`."""
    if one.word != other.word and one.is_name and other.is_name:
        return True
    ours, theirs = set(one.after) - set(other.after), set(other.after) - set(one.after)
    if one.role == "number" and ours & PREPOSITIONS and theirs & PREPOSITIONS:
        return True
    return any(frozenset((left, right)) in CONTRASTS for left in ours for right in theirs)


def _is_passive(term: Term) -> bool:
    return not AUXILIARIES.isdisjoint(term.after)


def _stem(term: Term) -> str:
    return term.stem


def _stems(terms: list[Term]) -> list[str]:
    return [term.stem for term in terms]


def _is_turned(new: list[Term], old: list[Term]) -> bool:
    """The front has moved to the back. Two parties cannot trade places that way, since the verb stays between."""
    ours, theirs = _stems(new), _stems(old)
    is_anchor = [term.role in ("time", "number") for term in new]
    if sum(now and not before for before, now in zip([False, *is_anchor], is_anchor)) > 1:
        return False  # two values might pair up differently
    for cut in range(1, len(ours)):
        if ours[cut:] + ours[:cut] != theirs:
            continue
        if any(term.role in ("negation", "opposite") for term in (new[cut - 1], new[-1])):
            return False  # it would govern other words
        is_passive = any(map(_is_passive, (*new, *old)))
        names = {term.stem for term in new if term.is_name} & {term.stem for term in old if term.is_name}
        return is_passive or not (names.issuperset(ours[:cut]) or names.issuperset(ours[cut:]))  # Bo paid; paid Bo
    return False


def _is_list_reordered(ours: list[str], theirs: list[str]) -> bool:
    differing = [index for index, (one, other) in enumerate(zip(ours, theirs)) if one != other]
    ours, theirs = (stems[differing[0] : differing[-1] + 1] for stems in (ours, theirs))
    return not any(map(str.isdigit, ours)) and any(
        stem in CONJUNCTIONS and [*ours[index + 1 :], stem, *ours[:index]] == theirs for index, stem in enumerate(ours)
    )


def _without_one_adjunct(terms: list[Term], verb_second: bool) -> Iterator[tuple[tuple[str, ...], list[Term]]]:
    """Each run of terms that may say when or where, and what is left without it."""
    for start, first in enumerate(terms):
        is_phrase = first.word in PREPOSITIONS or not PREPOSITIONS.isdisjoint(first.after)
        if start and terms[start - 1].role == "negation":
            continue
        for end in range(start + 1, min(start + 7, len(terms)) + 1):
            run = terms[start:end]
            is_time = all(term.role in ("time", "number") for term in run) and any(term.role == "time" for term in run)
            if is_time or (is_phrase and len(run) <= 4 and run[-1].word not in PREPOSITIONS):
                rest = terms[:start] + terms[end:]
                yield tuple(_stems(run)), rest
                if verb_second and not start:
                    yield tuple(_stems(run)), rest[1::-1] + rest[2:]


def _are_twins(new: list[Term], old: list[Term]) -> bool:
    """Alike enough to be about one thing, and yet they cannot both be taken as said."""
    ours, theirs = Counter(_stems(new)), Counter(_stems(old))
    added, dropped = (
        [t for t in new if ours[t.stem] > theirs[t.stem]],
        [t for t in old if theirs[t.stem] > ours[t.stem]],
    )
    if not added and not dropped:
        return True
    shared = sum((ours & theirs).values())
    plain = max(sum(not term.role for term in terms) for terms in (added, dropped))
    if any(term.role == "negation" for term in added + dropped) or (_has_value(added) and _has_value(dropped)):
        return shared >= max(1, 2 * plain)
    return bool(added and dropped) and shared >= max(3, 2.5 * plain)


def _has_value(terms: list[Term]) -> bool:
    return any(term.role or term.is_name for term in terms)
