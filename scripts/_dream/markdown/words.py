"""Words, in any script, and the identities of texts that are built on them."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import filterfalse

from .blocks import without_comments, without_marker

UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"  # scripts written without spaces: kana and Han
TOKEN = f"[{UNSPACED}]|[^\\W_{UNSPACED}]+"  # one word, or one character of an unspaced script
ISO_DATE = r"[0-9](?<![0-9]{2})[0-9]{3}-[0-9]{2}-[0-9]{2}(?![0-9])"  # a digit first, so that a search can skip to one

_TOKEN = re.compile(TOKEN)
_ASCII = bytes(range(128))
_FOLDED = bytes(byte if chr(byte).isalnum() else 32 for byte in range(256)).lower()
_FUNCTION_WORDS = frozenset(
    "a an and are as at be but by for from has have in is it its of on or that the this to was were will with "
    "am auf das dem den der des die ein eine für im ist mit und von zu".split()
)
_ENDING = re.compile(r"(?<=...)(?:ie[sd]?|(?<![aeou])y(?:ing)?|ings?|e[sd]|[es])$")
_STEM_LETTERS = 6
# Code and quotations are matched only to be stepped over.
_SENTENCE_END = (
    r'`[^`\n]{1,300}`|"[^"\n]{0,600}[^"\n.!?]"|[„“][^„“”\n]{0,600}[^„“”\n.!?。！？][“”]'
    r"""|(?P<end>[.!?]["'”’“)*]{0,3}[ \t]+|[。！？][”’）」*]{0,3}[ \t]*|\n)"""
)
# What ends in a full stop and goes on: an initial, "e.g.", "Dr.", a list number; an ordinal as in "am 3. Mai".
_SHORT_FORM = (
    r"(?:(?<![^\s(.])(?:[^\W\d]|[A-Z][bcdfghj-np-tv-z]{1,2}|Prof|vs|ca)|^\s*\d+"
    r"|(?i:\b(?:am|vom|zum|bis|ab|de[mnr]|im) \d\d?))\.$"
)


def tokens(text: str) -> list[str]:
    """Lower-case words in order."""
    if not text.isascii() and _TOKEN.search(text.encode(errors="ignore").translate(None, _ASCII).decode()):
        return _TOKEN.findall(text.lower())
    # Several times faster than the pattern. Dashes, quotes and emoji only part words.
    return text.encode("ascii", "replace").translate(_FOLDED).decode().split()


def terms(text: str) -> set[str]:
    """What a text is about: its content words, with unspaced scripts as pairs of characters."""
    return set(_content_words(text))


def _content_words(text: str) -> Iterator[str]:
    words = tokens(text)
    if not (text.isascii() or "".join(words).isascii() or max(words) < "\u3040"):
        pairs = [left + right for left, right in zip(words, words[1:]) if _is_unspaced(left) and _is_unspaced(right)]
        words = pairs + [word for word in words if not (pairs and _is_unspaced(word))]
    return filterfalse(_FUNCTION_WORDS.__contains__, words)


def uninflected(word: str) -> str:
    """A lower-case word less its ending: "stop" for stops, stopped and stopping. It is always a prefix of the word."""
    if not word.isalpha():
        return word
    ending = _ENDING.search(word, len(word) - 4)
    root = word[: ending.start()] if ending else word
    return root[:-1] if len(root) > 3 and root[-1] == root[-2] else root


@cache
def stem(word: str) -> str:
    """The same for most forms of a lower-case word. Cutting it short serves languages with other endings."""
    return uninflected(word)[:_STEM_LETTERS] if word.isalpha() else word


def stems(text: str) -> set[str]:
    """What a text is about, whatever the endings of its words."""
    return set(map(stem, _content_words(text)))


def sentences(text: str) -> list[str]:
    """The sentences of a text, without the space between them. A line end ends one too."""
    found = []
    start = 0
    for match in re.finditer(_SENTENCE_END, text):
        before = text[max(start, match.start() - 12) : match.start() + 1]
        if match["end"] and not (before[-1] == "." and re.search(_SHORT_FORM, before)):
            found.append(text[start : match.end()].strip())
            start = match.end()
    found.append(text[start:].strip())
    return [sentence for sentence in found if sentence]


def _is_unspaced(token: str) -> bool:
    return len(token) == 1 and "\u3040" <= token <= "\ufaff"


def share(part: set[str], whole: set[str]) -> float:
    """How much of `part` is found in `whole`, from 0 to 1."""
    return len(part & whole) / len(part) if part else 0.0


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:16]


def verbatim(text: str) -> str:
    """A text that is equal for two entries that differ only in spacing, bullet or list number."""
    return " ".join(without_marker(text).split())


def gist(text: str) -> str:
    """A hash that is equal for two entries with the same words, whatever their markup and dates."""
    return digest(" ".join(gist_tokens(text)))


def gist_tokens(text: str) -> list[str]:
    return tokens(re.sub(ISO_DATE, "", without_comments(without_marker(text))))


def has_whole_word(text: str, words: Iterable[str]) -> bool:
    """Whether `text` has any of `words` whole. Case matters. An emoji needs no variation selector."""
    for word in (word.replace("\ufe0f", "") for word in words):
        start = text.find(word)
        while word and start >= 0:
            end = start + len(word)
            if not _joined(text[start - 1 : start], word[0]) and not _joined(word[-1], text[end : end + 1]):
                return True
            start = text.find(word, end)
    return False


def _joined(left: str, right: str) -> bool:
    return all(letter.isalnum() and not _is_unspaced(letter) for letter in (left, right))


def excerpt(text: str, limit: int = 80) -> str:
    """One printable line of at most `limit` characters, cut between words where it can be."""
    line = " ".join(printable(text[: limit * 8]).split())
    if len(line) <= limit:
        return line
    space = line.rfind(" ", limit // 2, limit)
    return line[: space if space > 0 else limit - 1] + "…"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def printable(line: str) -> str:
    """The line with a space for each character that could move the cursor, end the line or hide text."""
    if line.isprintable():
        return line
    kept = "\t\u200c\u200d"  # the joiners are part of emoji and of Persian words
    return "".join(letter if letter.isprintable() or letter in kept else " " for letter in line)
