"""Whether a text is in a language whose numbers and days the tables read only in part, or not at all."""

from __future__ import annotations

from . import cues

# Of languages that write few accents, and that `cues.language` does not know. None is an English or German word.
_COMMON = "de la en un que het een van niet voor op di che della non è och att på og yang dan untuk ve bir się"
_MAX_CHARS = 1000


def is_foreign(text: str) -> bool:
    """Other than English, German and Chinese. A word with a capital shows nothing, since it may be a name."""
    text = text[:_MAX_CHARS]
    if (script := cues.language(text)) in ("zh", "ja", "ko"):
        return script != "zh"
    own = {word.strip(".,;:!?") for word in text.split()}
    native = {word for word in own if _language(word) in ("en", "de")}
    marked = set(filter(_is_marked, own - native))
    # "Do" and "pour" are English too, so it takes two of their kind.
    likely = marked | {word for word in own if word == word.lower() and _language(word) in ("es", "fr", "pt")}
    return bool(marked and not native) or len(likely) > max(1, len(native))


def _language(word: str) -> str:
    """Not of `example.com`, whose pieces would pass for words."""
    return cues.language(word) if word.isalpha() else ""


def _is_marked(word: str) -> bool:
    letters = (each for each in word if each.isalpha() and "\x7f" < each < "\u3040" and each not in "äöüßµμ")
    return word == word.lower() and (any(letters) or word in _COMMON.split())
