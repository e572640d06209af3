"""Find and mask credentials in notes.

A value is a credential by its shape (`ghp_...`), by its place (`user:...@host`) or by a cue: a word that announces it
("the password is ...") or stands in its sentence. Entropy alone never counts: notes are full of hashes and slugs.

A pattern runs only where its trigger substring stands. A repeat that can fail is bounded or can start only once per
word, which keeps the work linear.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from . import assignments, sentences, shapes
from .languages import OTHER_LABELS, ROLES, words
from .scan import MASK, MUTED_MASK, Secret, compiled, cues_by_line

__all__ = ["MASK", "Secret", "cue_words", "find", "mask"]


def find(text: str) -> list[Secret]:
    """Return the credentials in `text`, in order and without overlap."""
    lower = text.replace("İ", "I").lower()  # The one letter whose lower case is longer, and would shift the spans.
    found = [*shapes.by_shape(text), *shapes.by_place(text, lower), *_by_cue(text, lower)]
    found += [*shapes.card_numbers(text), *assignments.under_titles(text, lower)]
    merged: list[Secret] = []
    for secret in sorted(found, key=lambda secret: secret.start):
        if not merged or secret.start >= merged[-1].end:
            merged.append(secret)
        elif secret.end > merged[-1].end and secret.kind != "token":  # A shape knows its end; a "token" guesses.
            merged[-1] = merged[-1]._replace(end=secret.end)
    return merged


@lru_cache(maxsize=512)  # every block brings its headings again
def mask(text: str) -> str:
    """Replace each credential with "[secret]", once on each line that it covers."""
    while found := find(text):  # Masking shortens a line, which can bring another value within reach of its cue.
        parts: list[str] = []
        done = 0
        for _, start, end in found:
            # Later lines of a block keep their indent and quote marks, so that the Markdown keeps its shape.
            parts += text[done:start], compiled(r"(?:\A|[^\s>])[^\r\n]*").sub(MASK, text[start:end])
            done = end
        text = "".join(parts) + text[done:]
    return text


def cue_words(text: str) -> list[str]:
    """The words in `text` that could mark a value near them as a credential."""
    return list(filter(text.lower().__contains__, (*ROLES, *OTHER_LABELS, *words("title"))))


def _by_cue(text: str, lower: str) -> Iterator[Secret]:
    lower = lower.replace(MASK, MUTED_MASK)
    yield from assignments.in_other_languages(text, lower)
    for (start, end), in_line in cues_by_line(text, lower).items():
        found = list(assignments.in_line(text, lower, start, end, in_line))
        yield from found
        yield from sentences.in_line(text, lower, start, end, in_line, found)
