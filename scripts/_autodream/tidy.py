"""What has no more business in the index: duplicates, finished work, and pointers to files that are gone."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from _dream import clock
from _dream.audit import ages
from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.document import Document
from _dream.markdown.pins import Pins
from _dream.names import INDEX
from _dream.run.context import Context
from _dream.workspace import is_date, is_topic

from . import judge, stale
from .compare import DuplicateIndex
from .languages import reading
from .languages.phrases import spaced, without

# The original autodream adds its date to every bullet on every run. The first is the true one.
_PILED_TAGS = re.compile(rf"( \({words.ISO_DATE}\))(?: \({words.ISO_DATE}\)){{1,400}}(?=\s{{0,9}}$)")


class Removal(NamedTuple):
    position: int  # among the index's blocks
    kind: str  # exact, fuzzy, stale or retagged
    reason: str
    successor: str = ""  # the entry that takes its place


class Ages:
    """How many days old entries are. Searching the cursor costs more as history grows, so each is sought once."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self._written: dict[str, str] = {}

    def of(self, block: Block) -> int:
        """By the latest date in it or over it, else by its source in the ledger, else since the bootstrap."""
        if named := dates_in(block.raw) or dates_in(" ".join(block.headings)):
            return days_since(max(named))
        gist = words.gist(block.text)
        if gist not in self._written:
            self._written[gist] = self.context.cursor.written(gist, "")
        return days_since(self._written[gist] or self.context.state.cutoff)


def removals(context: Context, days_old: Ages) -> Iterator[Removal]:
    """Only plain bullets: a step, a row or a paragraph belongs to something larger."""
    document = Document(INDEX, context.memory.blocks(INDEX))
    foreign, links = document.in_marked_regions(), pointers.Links(context.memory)
    pins = Pins(context.settings.pins, context.memory.blocks(INDEX))
    by_label: dict[str, DuplicateIndex] = defaultdict(DuplicateIndex)
    shown = context.screen.file(INDEX, context.memory.text(INDEX) or "", context.memory.blocks(INDEX))
    bullets: dict[int, Block] = {}
    for position, slot in enumerate(document.original):
        block = slot.block._replace(raw=_PILED_TAGS.sub(r"\1", slot.block.raw))
        if block.kind != "item" or slot in foreign or block.raw.lstrip()[:1].isdigit():
            continue
        if shown.hides(block.line):
            continue  # the ledger could not say what went
        bullets[position] = block
        earlier, subject = by_label[block.label], subject_of(block)
        match = earlier.match(block.text, subject)
        twin = bullets[match.key] if match and match.relation == "same" else None
        if twin and not _is_about_the_same(block, twin):
            twin = None
        if twin and words.verbatim(twin.text) == words.verbatim(block.text):
            yield Removal(position, "exact", "an exact duplicate")
        elif pins.hold(block):
            earlier.add(position, block.text, subject)
        elif twin and dates_in(block.raw) <= dates_in(twin.raw):
            yield Removal(position, "fuzzy", f"it repeats: {words.excerpt(shown.block(twin), 100)}")
        elif reason := _dead_pointer(block, links) or stale.reason(
            block.text, days_old.of(block), context.settings.pins
        ):
            yield Removal(position, "stale", reason)
        else:
            earlier.add(position, block.text, subject)
            if block.raw != slot.block.raw:
                yield Removal(position, "retagged", "another tool had piled up its dates", block.text)


def subject_of(block: Block) -> str:
    """Its label if that names something, else its heading."""
    if block.label and reading.title(block.label).subject:
        return block.label
    return block.headings[-1] if block.headings else ""


def _is_about_the_same(block: Block, twin: Block) -> bool:
    """ "Coriander" under Likes does not repeat the one under Dislikes, nor Ben > Health what Anna > Health says."""
    if block.headings == twin.headings:
        return True
    said = set(words.tokens(block.text))
    ours, theirs = (
        {word for title in one.headings if title not in other.headings for word in reading.title(title).naming.split()}
        for one, other in ((block, twin), (twin, block))
    )
    # The twin that stays may not be narrower, and the text must mention what the other's headings name.
    is_covered = theirs <= said | ours and (ours <= theirs or not ours.isdisjoint(said))
    return is_covered and judge.names_its_subject(block.text)


def days_since(day: str) -> int:
    return max(0, (clock.now().date() - date.fromisoformat(day)).days)


def dates_in(text: str) -> set[str]:
    return set(filter(is_date, re.findall(words.ISO_DATE, text)))


def stated_on(text: str) -> str:
    return ages.stated_on(text, clock.today())


def _dead_pointer(block: Block, links: pointers.Links) -> str | None:
    """A wikilink may name a note that is yet to be written, and a fact outlives the log that it cites."""
    if not words.tokens(re.sub(words.ISO_DATE, "", blocks.without_comments(block.text))) and "<!--" in block.raw:
        return "it holds nothing but a comment"
    named = [pointer for pointer in pointers.find(block.text) if pointer.firm]
    if named and all(_is_gone(each, links) for each in named) and _is_bare(block.text, named):
        return f"it points to {named[0].target}, which is gone"
    return None


def _is_gone(pointer: pointers.Pointer, links: pointers.Links) -> bool:
    """A file of that name in another folder has probably only been moved."""
    by_name = pointer._replace(target=posixpath.basename(pointer.target))
    return is_topic(pointer.target) and not links.resolve(pointer, INDEX) and not links.resolve(by_name, INDEX)


def _is_bare(text: str, named: list[pointers.Pointer]) -> bool:
    """Whether it says no more than the files' names do, give or take one word in a title such as "Old boat"."""
    rest = pointers.blanked(blocks.without_marker(blocks.without_comments(text)))
    pointing = [hit for hit in reading.read(rest) if hit.kind == "pointing"]
    clauses = without(spaced(reading.respelled(rest)), pointing).split(",")
    titles = [said for clause in clauses if (said := words.tokens(reading.title(clause).naming))]
    in_names = set(words.tokens(reading.respelled(" ".join(each.target for each in named))))
    own = [word for said in titles for word in said if word not in in_names]
    if "\n" in text or len(own) > 1:
        return False
    return not own or (len(titles) == 1 and titles[0][-1] in in_names and own[0].isalpha())
