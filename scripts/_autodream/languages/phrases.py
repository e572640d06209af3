"""Finds a table's phrases in a sentence, at a cost that hardly depends on how many there are."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cache, lru_cache
from typing import NamedTuple

from _dream.markdown import words

_STEM = 4  # letters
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
    return re.compile(rf"\d+(?:[.,:]\d+)+|{words.TOKEN}|[,✅✔☑❌→]")


_PAUSE = re.compile(r"[;:,.!?](?!\w)|[，。；：！？、—–()（）|\n]| -{1,2} ")


def spaced(text: str) -> str:
    """The form that phrases are found in: lower-case words with a space on each side, and `,` for every pause."""
    return " " + " ".join(_token().findall(_PAUSE.sub(" , ", text.lower()))).strip(", ") + " "


@lru_cache(maxsize=1)
def _keys_in(sentence: str) -> set[str]:
    """Its words, their two ends and, in a script without spaces, its pairs of characters."""
    tokens = sentence.split()
    keys = {"", *tokens}
    for token in tokens:
        if len(token) >= _STEM:
            keys.add(token[:_STEM] + "*")
            keys.add("*" + token[-2:])
        if token[0].isdigit():
            keys.add("#")
    if not sentence.isascii():
        keys.update(map(str.__add__, tokens, tokens[1:]))
    return keys


def _key(choice: str) -> str:
    """One of `_keys_in` any sentence that holds this choice, and a rare one if possible."""
    if choice == "#":
        return choice
    if "*" in choice[:-2] and "*" not in choice[-2:]:
        return "*" + choice[-2:]
    if choice in _SIGNS or "*" in choice[:_STEM]:
        return ""
    tokens = spaced(choice).split()
    if choice.endswith("*"):
        return tokens[0][:_STEM] + "*"
    return tokens[0] + tokens[1] if len(tokens) > 1 and tokens[0] >= "\u3040" else max(tokens, key=len)


class _Phrase:
    def __init__(self, kind: str, slots: list[str]) -> None:
        self.kind = kind
        self.slots = slots
        keys = (frozenset(map(_key, slot.split("/"))) for slot in slots if not slot.endswith("?"))
        # A sentence must hold one key of each set. Long keys tend to be rare, so the phrase is filed under those.
        self.needs = sorted((each for each in keys if "" not in each), key=lambda each: -min(map(len, each)))
        self._pattern: re.Pattern[str] | None = None

    @property
    def pattern(self) -> re.Pattern[str]:
        """Compiled on first use, since most phrases never come up."""
        if self._pattern is None:
            start = "^ " if self.slots[0] == "^^" else " "
            self._pattern = re.compile(start + "(?=(" + "".join(map(_expression, self.slots)) + "))")
        return self._pattern


def _expression(slot: str) -> str:
    choices = (_SIGNS.get(each) or _word(each) for each in sorted(slot.rstrip("?").split("/"), key=len, reverse=True))
    return f"(?:{'|'.join(choices)})" + "?" * slot.endswith("?")


def _word(choice: str) -> str:
    pieces = (spaced(piece).strip() for piece in choice.removeprefix("*").split("*"))
    return "[^ ]{3,30}" * choice.startswith("*") + "[^ ]{0,30}".join(pieces) + " "


class Phrases:
    def __init__(self, by_kind: dict[str, str]) -> None:
        # Most phrases are fixed words, which need no regular expression.
        self._fixed: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._patterned: dict[str, list[_Phrase]] = defaultdict(list)
        for kind, listed in by_kind.items():
            for source in filter(str.strip, re.split("[;\n]", listed)):
                slots = source.split()
                if len(slots) == 1 and not re.search(r"[*#$^.]", source):
                    for choice in slots[0].split("/"):
                        self._fixed[_key(choice)].append((kind, spaced(choice)))
                    continue
                phrase = _Phrase(kind, slots)
                for key in phrase.needs.pop(0) if phrase.needs else ("",):
                    self._patterned[key].append(phrase)

    def find(self, sentence: str) -> list[Hit]:
        """Every hit in a `spaced` sentence, from the left."""
        keys = _keys_in(sentence)
        hits = set()
        for key in self._fixed.keys() & keys:
            for kind, wanted in self._fixed[key]:
                start = -1
                while (start := sentence.find(wanted, start + 1)) >= 0:
                    hits.add(Hit(start + 1, start + len(wanted), kind))
        for phrase in {phrase for key in self._patterned.keys() & keys for phrase in self._patterned[key]}:
            if not any(map(keys.isdisjoint, phrase.needs)):
                for found in phrase.pattern.finditer(sentence):
                    hits.add(Hit(*found.span(1), phrase.kind))
        return sorted(hits)


def without(sentence: str, hits: list[Hit]) -> str:
    """The `spaced` sentence with underscores in the place of each hit, so that the other words stay where they are."""
    kept, position = [], 0
    for start, end, _ in hits:
        if start >= position:
            kept.append(sentence[position:start])
        if end > position:
            kept.append("_" * (end - max(start, position) - 1) + " ")
        position = max(position, end)
    return "".join(kept) + sentence[position:]
