"""What to suggest when the owner's words match no entry, without giving away a private one."""

from __future__ import annotations

from _dream.errors import Json
from _dream.markdown import words
from _dream.names import INDEX

from .folding import folded
from .screen import PRIVATE, ScreenedCandidate

_NEAREST = 5


def nearest_entries(shown: ScreenedCandidate, text: str) -> list[Json]:
    """Those that share the most words with the text."""
    wanted, memory = words.terms(folded(text)), shown.memory
    entries = ((path, block) for path in (INDEX, *memory.topics) for block in memory.blocks(path) if block.is_entry)
    said = [(path, block.line, shown.before(path).block(block)) for path, block in entries]
    shared = [len(wanted & words.terms(folded(entry))) * (entry != PRIVATE) for _, _, entry in said]
    best = (said[at] for at in sorted(range(len(said)), key=lambda at: -shared[at])[:_NEAREST] if shared[at])
    return [{"file": path, "line": line, "text": words.excerpt(entry, 200)} for path, line, entry in best]
