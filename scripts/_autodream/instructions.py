"""What the host loads into every session beside the index. To repeat it there would only cost tokens."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property

from _dream.errors import BadFileError
from _dream.markdown import blocks
from _dream.workspace import Workspace

from .languages import reading
from .languages.evidence import labelled
from .languages.terms import terms_of

FILES = ("AGENTS.md", "SOUL.md", "USER.md", "TOOLS.md")
_MIN_TERMS = 3
_MAX_LEAD = 6  # terms, as in "Ana said that from now on"


class Instructions:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def hold(self, text: str) -> bool:
        """Whether each of its sentences stands there already, give or take a lead-in."""
        sentences = (part for line in text.splitlines() for part in reading.sentences(line))
        return bool(self._sentences) and all(map(self._holds, sentences))

    def _holds(self, sentence: str) -> bool:
        terms = terms_of(sentence, None)
        for start, term in enumerate(terms[: _MAX_LEAD + 1]):
            if tuple(each.stem for each in terms[start:]) in self._sentences:
                return True
            if term.role:  # a negation, a figure or a time changes what follows
                break
        return False

    @cached_property
    def _sentences(self) -> set[tuple[str, ...]]:
        lines: list[str] = []
        for name in FILES:
            with suppress(BadFileError):  # at worst a rule stands twice
                entries = blocks.entries(self.workspace.text(name))
                lines += (" ".join(blocks.without_marker(each.text).split()) for each in entries)
        parts = (part for line in lines for said in {line, labelled(line)[1]} for part in reading.sentences(said))
        stems = (tuple(term.stem for term in terms_of(part, None)) for part in parts)
        return {each for each in stems if len(each) >= _MIN_TERMS}
