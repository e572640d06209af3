"""Finds a table's phrases in a sentence, at a cost that hardly depends on how many there are."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from _dream.text import words

_KEY_LENGTH = 4
_SIGNS = {
    ".": r"[^ ,]+ ",
    "..": r"(?:[^ ]+ ){0,8}?",
    "#": r"\d[^ ]* ",
    "^": r"(?:(?<=^ )|(?<=, ))",
    "^^": r"(?<=^ )",
    "$": r"(?=,|$)",
    ",": ", ",
}


class Hit(NamedTuple):
    start: int
    end: int
    kind: str


@cache
def _token() -> re.Pattern[str]:
    return re.compile(rf"\d+(?:[.,:]\d+)+|{words.token_pattern().pattern}|[,✅✔☑❌→]")


_PAUSE = re.compile(r"[;:,.!?](?!\w)|[，。；：！？、—–()（）|\n]| -{1,2} ")


def spaced(text: str) -> str:
    """The form that phrases are found in: lower-case words with a space on each side, and `,` for every pause."""
    return " " + " ".join(_token().findall(_PAUSE.sub(" , ", text.lower()))).strip(", ") + " "


def keys_of(sentence: str) -> set[str]:
    return {word[:_KEY_LENGTH] for word in sentence.split()}


class _Phrase:
    def __init__(self, kind: str, source: str) -> None:
        self.kind = kind
        self.slots = source.split()
        # A sentence must hold one key of each set. The first set is the likeliest to be rare.
        needs = sorted(filter(None, map(_needs, self.slots)), key=lambda keys: (-min(map(len, keys)), len(keys)))
        self.trigger = needs[0] if needs else frozenset({""})
        self.also = needs[1:]
        self._pattern: re.Pattern[str] | None = None

    @property
    def pattern(self) -> re.Pattern[str]:
        """Compiled on first use, since most phrases never come up."""
        if self._pattern is None:
            self._pattern = re.compile(" (?=(" + "".join(map(_expression, self.slots)) + "))")
        return self._pattern


def _needs(slot: str) -> frozenset[str]:
    choices = slot.split("/")
    if slot.endswith("?") or any(choice in _SIGNS or "*" in choice[:_KEY_LENGTH] for choice in choices):
        return frozenset()
    return frozenset(spaced(choice).split()[0][:_KEY_LENGTH] for choice in choices)


def _expression(slot: str) -> str:
    choices = [
        _SIGNS.get(choice)
        or r"[^ ]{2,30}" * choice.startswith("*") + spaced(choice).strip() + "[^ ]{0,30}" * choice.endswith("*") + " "
        for choice in sorted(slot.rstrip("?").split("/"), key=len, reverse=True)
    ]
    return f"(?:{'|'.join(choices)})" + "?" * slot.endswith("?")


class Phrases:
    def __init__(self, by_kind: dict[str, str]) -> None:
        self._by_key: dict[str, list[_Phrase]] = defaultdict(list)
        for kind, listed in by_kind.items():
            for source in filter(str.strip, re.split("[;\n]", listed)):
                phrase = _Phrase(kind, source)
                for key in phrase.trigger:
                    self._by_key[key].append(phrase)

    def find(self, sentence: str) -> list[Hit]:
        """Every hit in a `spaced` sentence, from the left."""
        keys = keys_of(sentence) | {""}
        hits = set()
        for phrase in {phrase for key in keys for phrase in self._by_key.get(key, ())}:
            if not any(map(keys.isdisjoint, phrase.also)):
                for found in phrase.pattern.finditer(sentence):
                    hits.add(Hit(*found.span(1), phrase.kind))
        return sorted(hits)


def without(sentence: str, hits: list[Hit]) -> str:
    """The `spaced` sentence with `_` in the place of each hit."""
    kept, position = [], 0
    for start, end, _ in hits:
        if start >= position:
            kept.append(sentence[position:start] + "_ ")
        position = max(position, end)
    return "".join(kept) + sentence[position:]
