"""What to suggest when the owner's words match no entry, without giving away a private one."""

from __future__ import annotations

from _dream.errors import Json
from _dream.markdown import words
from _dream.markdown.similarity import Index
from _dream.names import INDEX

from .folding import folded
from .screen import PRIVATE, ScreenedCandidate

_NEAREST = 5


def nearest_entries(shown: ScreenedCandidate, text: str) -> list[Json]:
    """The entries that share the rarest words with the text."""
    found: list[Json] = []
    for path in (INDEX, *shown.memory.topics):
        for block in shown.memory.blocks(path):
            if block.is_entry and (entry := shown.before(path).block(block)) != PRIVATE:
                found.append({"file": path, "line": block.line, "text": words.excerpt(entry, 200)})
    index = Index(words.stems(folded(entry["text"])) for entry in found)
    return [found[position] for position in index.like(words.stems(folded(text)), _NEAREST, near=0)]
