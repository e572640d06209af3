"""Whose words a change rests on, by what it cites. What it draws on without citing is the reader's to find."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from functools import cached_property

from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import AGENT, OWNER, UNTRUSTED, Origin, SourceBlock
from _dream.names import INDEX

from .ages import History
from .changes import Change, wording

_ATTRIBUTION = re.compile(r" ?\(outside words: ([^()\n]{1,80})\)")
_WORDS_OF_A_COPY = 4  # fewer may be the same by chance


def of_entry(history: History, path: str, block: Block) -> Origin:
    """Return the origin that an entry keeps from the night that wrote it, if that is one to beware of."""
    named = _ATTRIBUTION.search(block.text)
    stored = history.origins.get(words.gist(block.text))
    if stored == "approved" or path == INDEX:
        return AGENT
    if named or stored == "outside":
        return Origin("outside", named[1] if named else "an outside source")
    if stored == "suspect":
        return Origin("suspect", "an outside source")
    return UNTRUSTED if stored == "untrusted" else AGENT


def attributed(block: Block, speaker: str) -> Block:
    """Return the entry with whose words it holds, on a line that it has already."""
    if _ATTRIBUTION.search(block.raw):
        return block
    lines, label = blocks.split_lines(block.raw), f" (outside words: {speaker})"
    at = 0 if block.kind == "fence" or "```" in block.raw else len(blocks.split_lines(block.raw.rstrip())) - 1
    end = len(lines[at].rstrip().removesuffix("|").rstrip())
    lines[at] = lines[at][:end] + label + lines[at][end:]
    return block._replace(raw="".join(lines))


class Tracer:
    """For the changes of one run."""

    def __init__(
        self, history: History, read: Sequence[SourceBlock], untrusted_logs: Collection[str], has_reader: bool
    ) -> None:
        self._history, self._read = history, read
        self._untrusted_logs, self._has_reader = untrusted_logs, has_reader

    def of_block(self, block: SourceBlock) -> Origin:
        return UNTRUSTED if block.origin.is_trusted and block.path in self._untrusted_logs else block.origin

    def of_change(self, change: Change) -> Origin:
        """Return "outside" if it cites only outside words, and "suspect" if it cites those among others, or a hint."""
        found = self._by_citation(change)
        if found.kind == "suspect" and not self._has_reader:
            return found._replace(kind="outside")
        return found

    def copied_from(self, text: str) -> Origin:
        """Return the origin of the outside or suspect block in which a text stands word for word, and nowhere else."""
        said = wording(pointers.blanked(text))
        if self._doubtful and len(said.split()) >= _WORDS_OF_A_COPY and said not in self._trusted_words:
            return next((origin for origin, block in self._doubtful.items() if said in block), AGENT)
        return AGENT

    def _by_citation(self, change: Change) -> Origin:
        if change.to:
            return of_entry(self._history, change.path, change.block)
        citation = change.citation
        if not (copied := self.copied_from(change.block.text)).is_trusted and citation.verb != "retire":
            is_accepted = any(self.of_block(block).is_trusted for block in citation.source_blocks)
            return copied._replace(kind="suspect") if copied.is_outside and is_accepted else copied
        logs = [self.of_block(block) for block in citation.source_blocks]
        entries = [] if citation.verb == "retire" else [of_entry(self._history, *old) for old in citation.entries]
        doubtful = sorted((origin for origin in logs + entries if not origin.is_trusted), key=UNTRUSTED.__eq__)
        if not doubtful:
            return OWNER if set(logs) == {OWNER} else AGENT
        if all(origin.is_outside for origin in logs or entries) or doubtful[0] == UNTRUSTED:
            return doubtful[0]
        said = wording(change.block.text)
        is_mere_title = change.block.level and len(said.split()) < _WORDS_OF_A_COPY and (AGENT in logs or OWNER in logs)
        return AGENT if is_mere_title or said in self._trusted_words else doubtful[0]._replace(kind="suspect")

    @cached_property
    def _doubtful(self) -> dict[Origin, str]:
        texts: dict[Origin, list[str]] = {}
        for block in self._read:
            if not (origin := self.of_block(block)).is_trusted:
                texts.setdefault(origin, []).append(wording(block.text))
        return {origin: "".join(found) for origin, found in texts.items()}

    @cached_property
    def _trusted_words(self) -> str:
        return "".join(wording(block.text) for block in self._read if self.of_block(block).is_trusted)
