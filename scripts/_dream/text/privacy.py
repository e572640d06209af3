"""What the owner keeps out: an `exclude` list of patterns, and forgotten texts, known only by their hash."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from . import words


class Excluded:
    """A pattern matches in any case from the start of a word, as plain text and, if it is one, as a regex."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._expressions = []
        for pattern in map(_folded, patterns):
            boundary = "(?<![a-z0-9])" if pattern[0].isascii() and pattern[0].isalnum() else ""
            self._expressions.append(re.compile(boundary + r"\s+".join(map(re.escape, pattern.split())), re.IGNORECASE))
            with suppress(re.error, RecursionError, OverflowError):
                if not re.fullmatch(r"[\w ]+", pattern) and not re.search(pattern, ""):
                    self._expressions.append(
                        re.compile(f"{boundary}(?:{pattern})" if boundary else pattern, re.IGNORECASE)
                    )

    def __call__(self, *texts: str) -> bool:
        return any(expression.search(text) for expression in self._expressions for text in map(_folded, texts))


def _folded(text: str) -> str:
    """Full-width letters and decomposed accents must not slip past a pattern."""
    return unicodedata.normalize("NFKC", text)


def fingerprint(text: str) -> str:
    """Its number of words and their hash: enough to know the text again, in any case, spacing or markup."""
    tokens = words.tokens(text)
    return f"{len(tokens)}:{words.digest(' '.join(tokens))}"


def forgotten_on(text: str, forgotten: Mapping[str, str]) -> str:
    """The latest day on which any part of `text` was forgotten, or nothing. `forgotten` maps fingerprints to days."""
    if not forgotten:
        return ""
    tokens = words.tokens(text)
    lengths = {int(key.partition(":")[0]) for key in forgotten}
    windows = (tokens[start : start + length] for length in lengths for start in range(len(tokens) - length + 1))
    return max((forgotten.get(f"{len(each)}:{words.digest(' '.join(each))}", "") for each in windows), default="")


def occurrences(text: str, wanted: list[str]) -> Iterator[tuple[int, int]]:
    """Where the words `wanted` stand in a row."""
    if not all(token in text.lower() for token in wanted[:3]):
        return
    found = list(words.token_pattern().finditer(text))
    tokens = [match[0].lower() for match in found]
    at = 0
    while at < len(tokens):
        if tokens[at] == wanted[0] and tokens[at : at + len(wanted)] == wanted:
            yield found[at].start(), found[at + len(wanted) - 1].end()
            at += len(wanted) - 1
        at += 1
