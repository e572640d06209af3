"""Shrinking the index without judgement: entries move, word for word, to topics named for their headings."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from . import blocks, pointers, words
from .blocks import Block
from .document import Document, Slot, titles_below_title
from .draft import POINTERS_HEADING, Draft, Grounds
from .shelves import DATE, Shelves, slug
from .view import INDEX, size

MAX_POINTER_BYTES = 200  # a longer entry is detail that happens to name a file

_PROMOTIONS = ("Promoted From Short-Term Memory", "Consolidated Memory")
_PROMOTED, _DATED, _OTHER = range(3)  # the order in which sections go
_GROUNDS = Grounds("fit", reason="the index was over its budget")


class Budget(NamedTuple):
    bytes: int
    lines: int = 10**9

    def excess(self, text: str) -> tuple[int, int]:
        return size(text) - self.bytes, len(blocks.split_lines(text)) - self.lines


class _Group(NamedTuple):
    """Entries that move together, since half a table or half a procedure misleads."""

    slots: list[Slot]
    titles: tuple[str, ...]
    rank: int

    @property
    def section(self) -> str:
        return self.titles[0] if self.titles else "Notes"

    @property
    def size(self) -> int:
        return sum(size(slot.block.raw) for slot in self.slots)


def fit(draft: Draft, budget: Budget, pins: Sequence[str], worth: Callable[[Block], float] = lambda _: 0) -> None:
    """Within a rank, entries of more `worth` go later. Pins, pointers and marked regions stay."""
    index, shelves = draft.document(INDEX), Shelves(draft)
    over_bytes, over_lines = budget.excess(index.text())
    if max(over_bytes, over_lines) <= 0:
        return
    groups = list(_groups(draft, index, pins))
    totals: Counter[str] = Counter()
    for group in groups:
        totals[group.section] += group.size
    # Where a pointer and a heading for each section would themselves break the budget, the sections share one file.
    names = {slug(section) for section in totals}
    is_crowded = len(names) > 3 and (
        sum(3 * size(name) + 24 for name in names) > sum(totals.values()) - over_bytes
        or 3 * len(names) > budget.lines // 2
    )

    def turn(group: _Group) -> tuple[int, float, int]:
        value = max(worth(slot.block) for slot in group.slots)
        return (_OTHER if value == math.inf else group.rank), value, -totals[group.section] * (group.rank == _OTHER)

    for group in sorted(groups, key=turn):
        # Rendering after every move would be quadratic, so it waits until the sum says that it may be enough.
        if max(over_bytes, over_lines) <= 0:
            over_bytes, over_lines = budget.excess(index.text())
            if max(over_bytes, over_lines) <= 0:
                return
        keeps_heading = group.rank == _OTHER and not is_crowded
        if keeps_heading and over_lines <= 0 and totals[group.section] <= 2 * size(slug(group.section)) + 14:
            continue  # its pointer would be longer
        section = "Index overflow" if is_crowded else group.section
        draft.move(index, group.slots, shelves.topic(section), group.titles, _GROUNDS)
        shelves.link(section, group.titles[:1] if keeps_heading else POINTERS_HEADING)
        freed = _drop_empty_headings(index, group.slots[0], keep=int(keeps_heading))
        over_bytes -= group.size + freed + 4
        over_lines -= sum(slot.block.raw.count("\n") for slot in group.slots) + 4 + freed


def _groups(draft: Draft, index: Document, pins: Sequence[str]) -> Iterator[_Group]:
    links = pointers.Links(draft.memory, dict.fromkeys(draft.documents, ""))
    foreign = index.in_marked_regions()
    runs: list[list[Slot]] = []
    for slot in index.live():
        if slot.block.is_entry and slot not in foreign:
            if runs and _continues(runs[-1][-1].block, slot.block):
                runs[-1].append(slot)
            else:
                runs.append([slot])
    sections = {path: titles_below_title(path, index) for path in {run[0].block.headings for run in runs}}
    for run in runs:
        titles = sections[run[0].block.headings]
        movable = [slot for slot in run if not _stays(slot.block, titles, pins, links)]
        if movable:
            is_promotion = any(title.startswith(_PROMOTIONS) for title in titles)
            yield _Group(
                movable, titles, _PROMOTED if is_promotion else _DATED if re.search(DATE, " ".join(titles)) else _OTHER
            )


def _continues(above: Block, below: Block) -> bool:
    if above.headings != below.headings:
        return False
    both_steps = all(block.kind == "item" and block.raw.lstrip()[:1].isdigit() for block in (above, below))
    introduces = above.kind == "paragraph" and above.text.endswith((":", "："))
    return both_steps or introduces or above.kind == below.kind == "row"


def _stays(block: Block, titles: Sequence[str], pins: Sequence[str], links: pointers.Links) -> bool:
    if words.has_whole_word("\n".join((*titles, block.raw)), pins):
        return True
    return size(block.raw) <= MAX_POINTER_BYTES and bool(links.topics_named(block.raw, INDEX))


def _drop_empty_headings(index: Document, moved: Slot, keep: int) -> int:
    """Headings go with the last of their entries, except the outer `keep`. Returns the bytes freed."""
    at = index.slots.index(moved)
    freed = 0
    for _ in titles_below_title(moved.block.headings, index)[keep:]:
        kept = (
            slot for slot in reversed(index.slots[:at]) if not slot.removed and slot.block.kind not in ("blank", "rule")
        )
        above = next(kept, None)
        below = next(
            (slot for slot in index.slots[at:] if not slot.removed and slot.block.kind not in ("blank", "rule")), None
        )
        if not above or not above.block.level or (below and not 0 < below.block.level <= above.block.level):
            break
        above.removed = True
        freed += size(above.block.raw) + 2
    return freed
