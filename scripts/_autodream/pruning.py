"""What leaves the index: duplicates, finished work and dead pointers, and then whatever is worth least."""

from __future__ import annotations

import math
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.document import Document, is_passing
from _dream.markdown.pins import Pins
from _dream.markdown.view import size
from _dream.names import INDEX, is_topic

from . import compare, judge, phrases
from .compare import Known, Relation, Statement
from .scene import Scene, days_since

# The original autodream adds its date to every bullet on every run. The first is the true one.
_PILED_TAGS = re.compile(rf"( \({words.ISO_DATE}\))(?: \({words.ISO_DATE}\)){{1,400}}(?=\s{{0,9}}$)")
_SHELF_LIVES = (
    (phrases.TEMPORARY, 30, "temporary fix"),
    (phrases.DEBUGGING, 14, "debugging note"),
    (phrases.FINISHED, 7, "finished task"),
)
_HALF_LIFE_DAYS = 90
_RULES_SHARE = 4  # new standing rules may hold one part in this many of the index against the owner's entries
# What a heading adds to its entries' importance: an agent needs these every day, and can look the others up.
_BY_HEADING = {"open": 4, "preferences": 3, "people": 3, "projects": 2, "lessons": 1, "decisions": 1}


class Removal(NamedTuple):
    position: int  # among the index's blocks
    kind: str  # exact, fuzzy, stale or retagged
    reason: str
    successor: str = ""  # the entry that takes its place


def removals(scene: Scene) -> Iterator[Removal]:
    """Yield what should go. Only plain bullets do: a step, a row or a paragraph belongs to something larger."""
    parsed, markers = scene.memory.blocks(INDEX), scene.settings.pins
    index, pins, earlier = Document(INDEX, parsed), Pins(markers, parsed), Known()
    foreign, links = index.in_marked_regions(), pointers.Links(scene.memory)
    shown = scene.screen.file(INDEX, scene.memory.text(INDEX) or "", parsed)
    tidied = [block._replace(raw=_PILED_TAGS.sub(r"\1", block.raw)) for block in parsed]
    said = dict(compare.entries(INDEX, tidied))
    for position, (slot, block) in enumerate(zip(index.original, tidied)):
        if not is_bullet(block) or slot in foreign or shown.hides(block.line):
            continue
        twin = _repeated(block, said, earlier)
        if twin and words.verbatim(twin.text) == words.verbatim(block.text):
            yield Removal(position, "exact", "an exact duplicate")
        elif pins.is_pinned(block):
            earlier.add(block, said[block])
        elif twin and all(day in twin.raw for day in re.findall(words.ISO_DATE, block.raw)):
            yield Removal(position, "fuzzy", f"it repeats: {words.excerpt(shown.block(twin), 100)}")
        elif why := _why_empty(block, links) or why_stale(block.text, days_since(scene.day_of(block)), markers):
            yield Removal(position, "stale", why)
        else:
            earlier.add(block, said[block])
            if block.raw != slot.block.raw:
                yield Removal(position, "retagged", "another tool had piled up its dates", block.text)


def is_bullet(block: Block) -> bool:
    return block.kind == "item" and not block.raw.lstrip()[:1].isdigit()


def why_stale(text: str, age_days: int, pins: tuple[str, ...]) -> str:
    """Return why an entry of that age has had its day, or "". When in doubt, it has not."""
    lower = compare.DATE_TAGS.sub("", blocks.without_comments(text)).lower()
    parts = [re.sub(r"^\*\*[^*]+\*\*:? ", "", blocks.without_marker(part)) for part in words.sentences(lower)]
    if not parts:
        return ""
    for pattern, days, name in _SHELF_LIVES:
        # A child or a second sentence may be what a finished task is kept for.
        if age_days > days and all(map(pattern.search, parts if pattern is phrases.FINISHED else parts[:1])):
            is_open = "?" in lower or phrases.UNFINISHED.search(lower) or phrases.NEGATION.search(lower)
            is_lasting = phrases.STATED.search(lower) or words.has_whole_word(text, pins)
            return "" if is_open or is_lasting else f"{name}, over {days} days old"
    return ""


def _repeated(block: Block, said: dict[Block, Statement], earlier: Known) -> Block | None:
    """Return the earlier entry that says the same. "Coriander" under Likes does not repeat the one under Dislikes."""
    for twin, how in earlier.related(said[block]).items():
        if how is Relation.SAME and twin.label == block.label:
            is_whole = not said[block].is_headless and judge.length(block.text) > 5
            if twin.headings == block.headings or (is_whole and said[twin].subject <= said[block].stems):
                return twin
    return None


def _why_empty(block: Block, links: pointers.Links) -> str:
    """Return why a bullet says nothing, or "". A note yet to be written, or a file that only moved, is not gone."""
    if "<!--" in block.raw and not words.gist_tokens(block.text):
        return "it holds nothing but a comment"
    named = list(pointers.find(block.text))
    for pointer in named:
        by_name = pointer._replace(target=posixpath.basename(pointer.target))
        is_there = links.resolve(pointer, INDEX) or links.resolve(by_name, INDEX)
        if is_there or not pointer.firm or not is_topic(pointer.target):
            return ""
    return f"it points to {named[0].target}, which is gone" if named and pointers.is_bare(block.text, 0) else ""


def worths(scene: Scene, index: Document) -> dict[Block, float]:
    """Return each entry's claim to stay in a drafted index. A correction never leaves before what it corrects.

    Only a new standing rule, or a correction of one of the owner's entries, may push out a section of the owner's.
    """
    entries = dict(compare.entries(INDEX, (slot.block for slot in index.live())))
    worth = {block: _score(scene, block) for block in entries}
    dreamt = sorted(filter(scene.is_dreamt, entries), key=scene.day_of)
    room, lines = scene.budget.bytes // _RULES_SHARE, scene.budget.lines // _RULES_SHARE
    for block in reversed(dreamt):
        if min(room, lines) > 0 and judge.is_standing_rule(block.text):
            room, lines = room - size(block.raw), lines - block.raw.count("\n")
            worth[block] = math.inf
    own, earlier = dict(worth), Known()
    for block in sorted(entries, key=lambda block: (scene.is_dreamt(block), scene.day_of(block))):
        said = entries[block]
        for old, how in earlier.related(said).items() if scene.is_dreamt(block) else ():
            is_fixed = not scene.is_dreamt(old) or words.has_whole_word(old.raw, scene.settings.pins)
            if is_fixed and not is_passing(old.headings):
                worth[old] = math.inf
            worth[block] = max(worth[block], worth[old])
            if not is_fixed:
                worth[old] = 0 if how is Relation.OVERRULES else own[old]
        earlier.add(block, said)
    return worth


def _score(scene: Scene, block: Block) -> float:
    """Return importance times recency, which never falls under a quarter, or a lasting fact would lose to any news."""
    importance = judge.importance(block.text, scene.settings.pins)
    if not scene.is_dreamt(block):
        importance += max((_BY_HEADING.get(phrases.title(title).kind, 0) for title in block.headings), default=0)
    recency = 0.25 + 0.75 * math.pow(0.5, days_since(scene.day_of(block)) / _HALF_LIFE_DAYS)
    return importance * recency + scene.recalls.strength(INDEX, block.line, block.last_line).weight
