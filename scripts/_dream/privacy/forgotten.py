"""Texts that the owner had forgotten. They are known only by a hash of their words, which is a stored format."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping, Sequence

from _dream.markdown import words

from . import folding


def fingerprint(text: str) -> str:
    """Its number of words and their hash: enough to know the text again, in any case, spacing or markup."""
    return _hashed(folding.folded_words(text))


def forgotten_on(text: str, forgotten: Mapping[str, str]) -> str:
    """The latest day on which any part of `text` was forgotten, or nothing. `forgotten` maps fingerprints to days."""
    if not forgotten:
        return ""
    spellings = {tuple(folding.folded_words(reading)) for reading in folding.readings(text)}
    # Release 1.0.0 hashed the words in whichever Unicode form they were typed.
    spellings |= {tuple(words.tokens(form)) for form in {text, unicodedata.normalize("NFC", text)}}
    lengths = {int(key.partition(":")[0]) for key in forgotten}
    windows = (
        tokens[start : start + length]
        for tokens in spellings
        for length in lengths
        for start in range(len(tokens) - length + 1)
    )
    return max((forgotten.get(_hashed(window), "") for window in windows), default="")


def _hashed(tokens: Sequence[str]) -> str:
    return f"{len(tokens)}:{words.digest(' '.join(tokens))}"
