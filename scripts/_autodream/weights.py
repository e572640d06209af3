"""The learnt table: what the words of a line say for keeping it, and for each category.

tests/bench/train.py fits weights.json to model-labelled logs. Whoever changes `signs` must run it again.
"""

from __future__ import annotations

import json
import re
from functools import cache, lru_cache
from itertools import repeat
from pathlib import Path

from _dream.markdown import words

PEOPLE, PROJECTS, PREFERENCES, DECISIONS, EVENTS, LESSONS = range(6)  # the order of config.CATEGORIES
SCHEMA = "signal-dreaming.autodream-weights.v1"
PATH = Path(__file__).with_name("weights.json")
UNIT = 50  # the table holds whole numbers, of which so many make a point

_TOKEN = re.compile(words.TOKEN + "|[,:;!，：；！]")
_MARGIN = 0.6  # junk costs more than a miss, which a dream with a model can make good
_PROSE = 5  # words: fewer may all be names or jargon


@lru_cache(maxsize=64)
def signs(text: str, is_chat: bool = False) -> frozenset[str]:
    """Return what the table may know of a text: its words, their pairs, beginnings and endings, and its length."""
    tokens = ["#" if token[0].isdigit() else token for token in _TOKEN.findall(text.lower())]
    found = {"@line", f"@size{min(len(text.encode('utf-8', 'replace')) // 20, 7)}", *tokens}
    found.update(map("_".join, zip(["^", *tokens], [*tokens, "$"])))
    for token in tokens:
        if len(token) > 4:
            found.update((token[:5] + "-", "-" + token[-3:]))
    if tokens:
        found.add("^-" + tokens[0][-2:])  # "Sent" and "Fixed" open a report
    if is_chat:
        found.add("@chat")
    return frozenset(found)


def points(text: str, is_chat: bool = False) -> float:
    """Return the log odds that a text is worth keeping, less a margin: above 0, it is kept."""
    return _total("keep", signs(text, is_chat)) / UNIT - _MARGIN


def category(text: str) -> int:
    """Return the likeliest of the six categories."""
    return max(range(6), key=lambda number: _total(str(number), signs(text)))


def grounds(text: str) -> list[str]:
    """Return the words or pairs that count most for keeping a text."""
    table = _table()["keep"]
    plain = [sign for sign in signs(text) if table.get(sign, 0) > 0 and sign.replace("_", "").isalpha()]
    plain.sort(key=lambda sign: (-table[sign] * len(sign), sign))  # a long word tells a person more
    return [sign.replace("_", " ") for sign in plain[:2]]


def is_foreign(text: str) -> bool:
    """Whether a text is prose of which the table knows hardly a word."""
    own = [token for token in _TOKEN.findall(text) if token.isalpha() and token == token.lower()]
    return len(own) >= _PROSE and sum(map(_table()["known"].__contains__, own)) * 5 < len(own)


def _total(column: str, found: frozenset[str]) -> int:
    return sum(map(_table()[column].get, found, repeat(0)))


@cache
def _table() -> dict[str, dict[str, int]]:
    """Return, by column, the weight of each sign. The file lists the signs of one weight together."""
    table: dict[str, dict[str, int]] = {}
    for column, by_weight in json.loads(PATH.read_bytes())["columns"].items():
        table[column] = {}
        for weight, listed in by_weight.items():
            table[column].update(dict.fromkeys(listed.split(), int(weight)))
    return table
