"""What has no more business in the index: duplicates, finished work, and pointers to files that are gone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from _dream import clock
from _dream.books import Books
from _dream.text import blocks, pointers, secrets, words
from _dream.text.blocks import Block
from _dream.text.document import Document
from _dream.workspace import INDEX, is_date, is_topic

from . import stale
from .compare import Known

# The original autodream adds its date to every bullet on every run. The first is the true one.
_PILED_TAGS = re.compile(rf"( \({words.ISO_DATE}\))(?: \({words.ISO_DATE}\)){{1,400}}(?=\s{{0,9}}$)")
_POINTER_TERMS = 10  # an entry with more words than this says something of its own


class Removal(NamedTuple):
    position: int  # among the index's blocks
    kind: str  # exact, fuzzy, stale or retagged
    reason: str
    successor: str = ""  # the entry that takes its place


class Ages:
    """How many days old entries are. Searching the cursor costs more as history grows, so each is sought once."""

    def __init__(self, books: Books) -> None:
        self.books = books
        self._written: dict[str, str] = {}

    def of(self, block: Block) -> int:
        """By the latest date in it or over it, else by its source in the ledger, else since the bootstrap."""
        if named := dates_in(block.raw) or dates_in(" ".join(block.headings)):
            return days_since(max(named))
        gist = words.gist(block.text)
        if gist not in self._written:
            self._written[gist] = self.books.cursor.written(gist, "")
        return days_since(self._written[gist] or self.books.state.cutoff)


def removals(books: Books, ages: Ages) -> Iterator[Removal]:
    """Only plain bullets: a step, a row or a paragraph belongs to something larger."""
    document = Document(INDEX, books.memory.blocks(INDEX))
    foreign, links = document.in_marked_regions(), pointers.Links(books.memory)
    earlier = Known()
    bullets: dict[int, Block] = {}
    for position, slot in enumerate(document.original):
        block = slot.block._replace(raw=_PILED_TAGS.sub(r"\1", slot.block.raw))
        if block.kind != "item" or slot in foreign or block.raw.lstrip()[:1].isdigit():
            continue
        bullets[position] = block
        subject = block.headings[-1] if block.headings else ""
        match = earlier.match(block.text, subject)
        twin = bullets[match.key] if match and match.relation == "same" else None
        if twin and words.verbatim(twin.text) == words.verbatim(block.text):
            yield Removal(position, "exact", "an exact duplicate")
        elif words.has_whole_word("\n".join((*block.headings, block.raw)), books.settings.pins):
            earlier.add(position, block.text, subject)
        elif twin and dates_in(block.raw) <= dates_in(twin.raw):
            yield Removal(position, "fuzzy", f"it repeats: {words.excerpt(secrets.mask(twin.text), 100)}")
        elif reason := _dead_pointer(block, links) or stale.reason(block.text, ages.of(block), books.settings.pins):
            yield Removal(position, "stale", reason)
        else:
            earlier.add(position, block.text, subject)
            if block.raw != slot.block.raw:
                yield Removal(position, "retagged", "another tool had piled up its dates", block.text)


def days_since(day: str) -> int:
    return max(0, (clock.now().date() - date.fromisoformat(day)).days)


def dates_in(text: str) -> set[str]:
    return set(filter(is_date, re.findall(words.ISO_DATE, text)))


def stated_on(text: str) -> str:
    """The latest date in it that has come. A later one is a plan, and says nothing of when it was written."""
    return max((day for day in dates_in(text) if day <= clock.today()), default="")


def _dead_pointer(block: Block, links: pointers.Links) -> str | None:
    """A wikilink may name a note that is yet to be written, and a fact outlives the log that it cites."""
    if not words.tokens(re.sub(words.ISO_DATE, "", blocks.without_comments(block.text))) and "<!--" in block.raw:
        return "it holds nothing but a comment"
    named = [pointer for pointer in pointers.find(block.text) if pointer.firm]
    is_only_a_pointer = "\n" not in block.text and len(words.terms(pointers.blanked(block.text))) <= _POINTER_TERMS
    if named and is_only_a_pointer and all(is_topic(each.target) and not links.resolve(each, INDEX) for each in named):
        return f"it points to {named[0].target}, which is gone"
    return None
