"""Find and mask credentials in notes.

A value is a credential by its shape (`ghp_...`), by its place (`user:...@host`) or by a cue: a word that announces it
("the password is ...") or stands in its sentence. Entropy alone never counts: notes are full of hashes and slugs.

A pattern runs only where its trigger substring stands. A repeat that can fail is bounded or can start only once per
word, which keeps the work linear.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from . import assignments, cues, sentences, shapes
from .cues import cue_words
from .languages import compiled
from .values import Secret

__all__ = ["MASK", "Secret", "cue_words", "find", "mask"]

MASK = "[secret]"


def find(text: str) -> list[Secret]:
    """Return the credentials in `text`, in order and without overlap."""
    lower = text.replace("İ", "I").lower()  # The one letter whose lower case is longer, and would shift the spans.
    found = [*shapes.by_shape(text), *shapes.by_place(text, lower), *_by_cue(text, lower), *shapes.card_numbers(text)]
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


def _by_cue(text: str, lower: str) -> Iterator[Secret]:
    lower = lower.replace(MASK, cues.MUTED_MASK)
    lines = cues.lines_with(lower, cue_words(lower))
    for start, end in lines:
        is_head = "|" in lower[start:end] and assignments.is_rule(text[end + 1 : cues.line_end(text, end + 1)])
        if is_head:
            yield from assignments.in_columns(text, lower[start:end], end)
        elif lower[start:end].rstrip("* \t\r").endswith((":", "：")):
            below = compiled(assignments.VALUE_BELOW).match(text, end)
            end = below.end() if below else end
        for kind, first, last in _in_line(text[start:end], lower[start:end], is_head):
            yield Secret(kind, start + first, start + last)
    yield from assignments.under_titles(text, lower, lines)


def _in_line(line: str, lower: str, is_table_head: bool) -> Iterator[Secret]:
    line_cues = list(cues.in_line(line, lower))
    candidates = sentences.candidates(line, lower) if line_cues else []
    done = 0
    for cue in line_cues:
        announced = assignments.announced(line, lower, cue) if cue.start >= done and not is_table_head else None
        if announced:
            done = announced.end
            yield announced
        if not cue.may_be_verb:
            yield from sentences.near(line, lower, cue, candidates, bool(announced))
