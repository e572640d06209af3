"""A source's block cut into parts that fit a page, each with its key. The keys are a stored format."""

from __future__ import annotations

from collections.abc import Iterator

from _dream.markdown import blocks, words
from _dream.markdown.source_block import MAX_NOTE_CHARS, Note
from _dream.privacy import secrets


def identified(note: Note) -> Note:
    """With its key, which must be taken before masking, so that better masking does not make it new."""
    bare = " ".join(map(blocks.without_marker, note.text.split("\n")))  # a formatter may change every bullet
    return note._replace(key=words.digest("\n".join((*note.headings, " ".join(bare.split()))))[:12])


def pieces(note: Note) -> Iterator[Note]:
    """A note in parts that fit a page, each with its key. Appending to it changes only the last part."""
    if len(note.text) > MAX_NOTE_CHARS:
        note = note._replace(text=secrets.mask(note.text))  # a cut must not split a secret into harmless halves
    text, line, start = note.text, note.line, 0
    speaker = text[: text.find(":") + 1] + " " if note.kind == "turn" else ""
    while start < len(text):
        end = start + MAX_NOTE_CHARS
        if end < len(text):
            half = start + MAX_NOTE_CHARS // 2
            end = text.rfind("\n", half, end) + 1 or text.rfind(" ", half, end) + 1 or end
        part = text[start:end].rstrip()
        if part:
            part = speaker + part if start else part
            yield identified(note._replace(text=part, line=line, last_line=line + part.count("\n")))
        line += text.count("\n", start, end)
        start = end
