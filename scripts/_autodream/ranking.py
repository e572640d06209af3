"""Which entries have the best claim to a place in the index.

What a run added competes by importance and recency, and gives way before the owner's own sections do. Only a new
standing rule, or a correction of one of the owner's entries, may push such a section out.
"""

from __future__ import annotations

import math

from _dream.markdown import words
from _dream.markdown.blocks import Block
from _dream.markdown.document import Document, is_passing
from _dream.markdown.view import size
from _dream.names import INDEX

from . import compare, judge, phrases
from .compare import Known, Relation
from .scene import Scene, days_since

_HALF_LIFE_DAYS = 90
_RULES_SHARE = 4  # new standing rules may hold one part in this many of the index against the owner's entries
# What a heading adds to its entries' importance: an agent needs these every day, and can look the others up.
_BY_HEADING = {"open": 4, "preferences": 3, "people": 3, "projects": 2, "lessons": 1, "decisions": 1}


def worths(scene: Scene, index: Document) -> dict[Block, float]:
    """The worth of each entry of a drafted index. A correction never leaves before the entry that it corrects."""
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
    """Importance times recency. Recency never falls under a quarter, or a lasting fact would lose to any news."""
    importance = judge.importance(block.text, scene.settings.pins)
    if not scene.is_dreamt(block):
        importance += max((_BY_HEADING.get(phrases.title(title).kind, 0) for title in block.headings), default=0)
    recency = 0.25 + 0.75 * math.pow(0.5, days_since(scene.day_of(block)) / _HALF_LIFE_DAYS)
    return importance * recency + scene.recalls.strength(INDEX, block.line, block.last_line).weight
