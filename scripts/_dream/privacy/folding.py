"""The one normal form in which text is compared with what the owner keeps out, or has had forgotten."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterator
from html import unescape

from _dream.markdown import words

# Soft hyphen, zero-width and direction marks, variation selectors: a reader sees none of them.
_INVISIBLE = "\xad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufe00-\ufe0f\ufeff"
_ACCENTS = "\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u3099\u309a\uff9e\uff9f"
_PUNCTUATION = {**dict.fromkeys("‘’‚ʼ′", "'"), **dict.fromkeys("“”„", '"'), **dict.fromkeys("‐‑–—−", "-")}
_UNSEEN = re.compile(f"[{_INVISIBLE}]")
_INLINE = re.compile(  # each branch starts with one fixed character, so that a search can skip to those
    r"\*|_|~|`|\\|==|\]\([^()\s]{0,500}\)|\[\[[^\[\]|\n]{1,200}\||\[|\]"
    r"|</?[a-zA-Z]{1,10}(?: [^<>\n]{0,200})?>|<!--[^<>]{0,200}-->"
)
_MARKUP = re.compile(rf"(?m)^[ \t>]{{1,40}}|{_INLINE.pattern}")
_FILLER = "\u200b"


def tidied(text: str) -> str:
    """One Unicode form, with plain quotes and dashes and without what cannot be seen. Case is kept."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", _UNSEEN.sub("", text))
    for mark, plain in _PUNCTUATION.items():
        text = text.replace(mark, plain)
    return text


def folded(text: str) -> str:
    """As `tidied`, in no case, and with single spaces. `İ` folds to `i` and a dot, which is dropped."""
    return " ".join(_caseless(text).split())


def _caseless(text: str) -> str:
    return tidied(text).casefold().replace("i\u0307", "i")


def readings(text: str, markup: re.Pattern[str] = _MARKUP) -> list[str]:
    """The text as it is typed and, if that differs, as it is rendered: `**Ben** Carter` also reads `Ben Carter`."""
    rendered = markup.sub("", text)
    if "&" in rendered:
        rendered = unescape(rendered)
    return [text] if rendered == text else [text, rendered]


def folded_words(text: str) -> list[str]:
    return words.tokens(folded(text))


def has_letters(text: str, wanted: Collection[str]) -> bool:
    """Whether any of these folded words is in either reading, if only as part of another. It is quick."""
    return any(word in reading for reading in map(_caseless, readings(text, _INLINE)) for word in wanted)


def occurrences(text: str, wanted: list[str]) -> list[tuple[int, int]]:
    """Where the folded words `wanted` stand in a row, in either reading. In order, and without overlap."""
    longest = max(wanted, key=len, default="")
    if not longest or not has_letters(text, [longest]):
        return []
    # The filler keeps every position, and folds to nothing.
    rendered = _MARKUP.sub(lambda markup: _FILLER * len(markup[0]), text)
    spans: list[tuple[int, int]] = []
    for start, end in sorted({*_runs(text, wanted), *_runs(rendered, wanted)}):
        if spans and start < spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return spans


def _runs(text: str, wanted: list[str]) -> Iterator[tuple[int, int]]:
    caseless = _caseless(text)
    if not all(token in caseless for token in wanted if token.isascii()):  # others may join the mark that follows
        return
    letter = f"[^\\W_{words.UNSPACED}]"
    word = f"[{words.UNSPACED}][{_ACCENTS}]*|{letter}(?:[{_INVISIBLE}]*(?:{letter}|[{_ACCENTS}]))*"
    found = [(token, match.span()) for match in re.finditer(word, text) for token in folded_words(match[0])]
    tokens = [token for token, _ in found]
    for at, token in enumerate(tokens):
        if token == wanted[0] and tokens[at : at + len(wanted)] == wanted:
            yield found[at][1][0], found[at + len(wanted) - 1][1][1]


def fingerprint(text: str) -> str:
    """Return all that is kept of a forgotten text: its number of words and their hash. It is a stored format."""
    tokens = folded_words(text)
    return f"{len(tokens)}:{words.digest(' '.join(tokens))}"


def matching(text: str, fingerprints: Collection[str]) -> Iterator[tuple[str, str]]:
    """Yield each of these fingerprints that some words in `text` have, with those words."""
    spellings = {tuple(folded_words(reading)) for reading in readings(text)}
    # Release 1.0.0 hashed the words in whichever Unicode form they were typed.
    spellings |= {tuple(words.tokens(form)) for form in {text, unicodedata.normalize("NFC", text)}}
    for length in {int(fingerprint.partition(":")[0]) for fingerprint in fingerprints}:
        for window in {" ".join(tokens[at : at + length]) for tokens in spellings for at in range(len(tokens))}:
            if (hashed := f"{length}:{words.digest(window)}") in fingerprints:
                yield hashed, window
