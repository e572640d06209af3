"""Shrinking the index without judgement: entries move, word for word, to topics named for their headings."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from _dream.markdown import blocks, words
from _dream.markdown.blocks import Block
from _dream.markdown.document import LAYOUT, PROMOTIONS, Document, Slot, is_passing, titles_below_title
from _dream.markdown.pins import Pins, may_be_order
from _dream.markdown.source_block import is_statement
from _dream.markdown.view import size
from _dream.names import INDEX

from .draft import Citation, Draft
from .overflow import GIST_BYTES, OverflowTopics, slug

_REASON = "the index was over its budget"
_OVERFLOW = "Index overflow"
MAX_POINTER_BYTES = 200  # a longer entry is detail that happens to name a file

# The order in which entries go. The core is the opening words, what stands out, and entries of infinite worth.
_PROMOTED, _DATED, _LOOSE, _OTHER, _CORE, _RULE = range(6)
_KINDS = {_PROMOTED: "; the host's own promotions", _DATED: "; a dated section", _LOOSE: "; others rank higher"}
_MAX_DATED_TOPICS = 8  # more would fill the index with their pointers
_SHARED_POINTER_BYTES = 56  # with the heading above it
_REMAINDER = 8  # a section goes whole unless more than one part in this many of the budget could stay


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
    worth: float
    bytes: int
    lines: int

    @property
    def section(self) -> str:
        return self.titles[0] if self.titles else "Notes"


def fit(
    draft: Draft,
    budget: Budget,
    pins: Sequence[str],
    worth: Callable[[Block], float] = lambda _: 0,
    is_loose: Callable[[Block], bool] = lambda _: False,
    may_quote: Callable[[Block], bool] = lambda _: False,
) -> None:
    """Move entries out until the index is within its budget. Pins, pointers and marked regions stay.

    Within a rank, more `worth` goes later. Loose entries go one by one, before any section is broken into.
    A new pointer is described by those of the entries behind it that `may_quote` allows.
    """
    index, overflow = draft.document(INDEX), OverflowTopics(draft)
    over_bytes, over_lines = budget.excess(index.text())
    if max(over_bytes, over_lines) <= 0:
        return
    groups = list(_groups(draft, pins, worth, is_loose))
    shared, spare_bytes = _shared_topics(groups, budget, over_bytes)
    waiting = _in_order(groups)
    behind: dict[str, list[Block]] = {}  # for as many topics as there is room to describe
    while waiting and max(excess := budget.excess(index.text())) > 0:
        going = _take(waiting, shared, budget, *excess)
        for group in going:
            topic = shared.get(group.rank, group.section)
            if topic in behind or len(behind) < spare_bytes // GIST_BYTES:
                behind.setdefault(topic, []).extend(slot.block for slot in group.slots if may_quote(slot.block))
        for (rank, section, titles), run in groupby(going, lambda group: (group.rank, group.section, group.titles)):
            slots, topic = [slot for group in run for slot in group.slots], shared.get(rank, section)
            why = Citation("fit", reason=_REASON + _KINDS.get(rank, ""))
            draft.move(index, slots, overflow.topic(topic), titles, why)
            overflow.link(topic, () if rank in shared or is_passing(titles[:1]) else titles[:1], behind.get(topic, ()))
        index.drop_emptied_headings()
    if max(budget.excess(index.text())) > 0:
        bare = _drop_all_empty_headings(index, pins)
        if said := [slot for slot in bare if is_statement(slot.block, [])]:
            draft.move(index, said, overflow.topic(_OVERFLOW), (), Citation("fit", reason=_REASON))
            overflow.link(_OVERFLOW, ())


def _groups(
    draft: Draft, pins: Sequence[str], worth: Callable[[Block], float], is_loose: Callable[[Block], bool]
) -> Iterator[_Group]:
    """Yield all that may move, each group with its rank."""
    index, links = draft.document(INDEX), draft.links()
    pinned, runs = Pins(pins, (slot.block for slot in index.slots)), _runs(index, is_loose)
    outstanding = set(_outstanding([run[0] for run in runs if len(run) == 1 and not is_loose(run[0].block)], pinned))

    def stays(block: Block) -> bool:
        is_part = block.kind == "row" or _is_step(block)  # of a table or a procedure, and goes with it
        is_pointer = not is_part and size(block.raw) <= MAX_POINTER_BYTES and links.topics_named(block.raw, INDEX)
        return pinned.is_pinned(block) or bool(is_pointer)

    for run in runs:
        first, movable = run[0].block, [slot for slot in run if not stays(slot.block)]
        if movable[:1] == run[:1] and len(movable) < len(run) and blocks.label_of(first):
            del movable[0]  # what stays needs its label
        if not movable:
            continue
        titles = titles_below_title(first.headings, index)
        value, raw = max(worth(slot.block) for slot in movable), "".join(slot.block.raw for slot in movable)
        rank = _DATED if is_passing(titles) else _OTHER
        if any(heading.startswith(PROMOTIONS) for heading in titles):
            rank = _PROMOTED
        is_opening = run is runs[0] and not titles and first.kind == "paragraph"
        if value != math.inf and rank == _OTHER and is_loose(first):
            rank = _LOOSE
        elif (rank != _PROMOTED and may_be_order(raw, pins)) or any(slot.block in draft.kept for slot in movable):
            rank = _RULE
        elif value == math.inf or is_opening or (rank == _OTHER and run[0] in outstanding):
            rank = _CORE
        yield _Group(movable, titles, rank, value, size(raw), raw.count("\n"))


def _runs(index: Document, is_loose: Callable[[Block], bool]) -> list[list[Slot]]:
    """Return the entries, with those that continue one another together. Another tool's region is left out."""
    foreign = index.in_marked_regions()
    runs: list[list[Slot]] = []
    for slot in index.live():
        if slot.block.is_entry and slot not in foreign:
            if runs and _continues(runs[-1][-1].block, slot.block) and not is_loose(slot.block):
                runs[-1].append(slot)
            else:
                runs.append([slot])
    return runs


def _continues(above: Block, below: Block) -> bool:
    introduces = bool(below.label) or (above.kind == "paragraph" and above.text.endswith((":", "：")))
    is_part = (_is_step(above) and _is_step(below)) or above.kind == below.kind == "row"
    return above.headings == below.headings and (introduces or is_part)


def _is_step(block: Block) -> bool:
    return block.kind == "item" and block.raw.lstrip()[:1].isdigit()


def _outstanding(slots: list[Slot], pinned: Pins) -> Iterator[Slot]:
    """Yield the likely rules: the neighbours of many pins, and the few odd ones in a long list of like entries."""
    for _, run in groupby(slots, lambda slot: slot.block.headings):
        stems = {slot: words.stems(slot.block.raw) for slot in run if slot.position is not None}
        counts = Counter(stem for own in stems.values() for stem in own)
        odd = [slot for slot, own in stems.items() if all(counts[stem] < max(4, len(stems) / 10) for stem in own)]
        if 3 * sum(pinned.is_pinned(slot.block) for slot in stems) > len(stems):
            yield from stems
        elif 10 * len(odd) <= len(stems):
            yield from odd


def _shared_topics(groups: list[_Group], budget: Budget, over_bytes: int) -> tuple[dict[int, str], int]:
    """Return by rank the topic that sections share if their own pointers would not fit, and the bytes to spare."""
    slugs = {section: slug(section) for section in {group.section for group in groups}}
    dated = {slugs[group.section] for group in groups if group.rank == _DATED}
    shared = {_DATED: "History"} if len(dated) > _MAX_DATED_TOPICS else {}
    names = {slugs[group.section] for group in groups if group.rank not in shared}
    room = sum(group.bytes for group in groups) - over_bytes
    needed = sum(3 * size(name) + 24 for name in names)  # a heading and a pointer for each
    if len(names) > 3 and (needed > room or 4 * len(names) > budget.lines - 4):
        return dict.fromkeys(range(_RULE + 1), _OVERFLOW), room - _SHARED_POINTER_BYTES
    return shared, room - needed - _SHARED_POINTER_BYTES * len(shared)


def _in_order(groups: list[_Group]) -> list[list[_Group]]:
    """Return the sections as a stack: by rank, then worth, then the largest on top. Loose entries count as one."""
    sections: dict[tuple[int, bool, tuple[str, ...]], list[_Group]] = defaultdict(list)
    for group in groups:
        sections[group.rank, group.worth == math.inf, () if group.rank == _LOOSE else group.titles].append(group)

    def order(lot: list[_Group]) -> tuple[int, int, int]:
        # In whole points, so that among sections of like worth a few large ones go, and not many small ones.
        mean = math.ceil(min(sum(group.worth for group in lot) / len(lot), 1e9))
        return lot[0].rank, mean, -sum(group.bytes for group in lot) if lot[0].rank >= _OTHER else 0

    return sorted(sections.values(), key=order)[::-1]


def _take(
    waiting: list[list[_Group]], shared: Container[int], budget: Budget, over_bytes: int, over_lines: int
) -> list[_Group]:
    """Take from `waiting` what may be enough, by an estimate: rendering after each move would be quadratic."""
    taken: list[_Group] = []
    while waiting and max(over_bytes, over_lines) > 0:
        lot = waiting.pop()
        rank, titles = lot[0].rank, lot[0].titles
        pointer = 0 if rank == _LOOSE else 2 * size(slug(lot[0].section)) + 15
        saves_bytes = over_bytes > 0 and sum(group.bytes for group in lot) > pointer
        saves_lines = over_lines > 0 and sum(group.lines for group in lot) > 1
        needs_own_pointer = rank >= _OTHER and rank not in shared and len(titles) <= 1
        if saves_bytes or saves_lines or not needs_own_pointer:
            going, staying = _split(lot, budget, over_bytes + pointer, over_lines + 1)
            taken += going
            waiting += [staying] if staying else []
            over_bytes -= sum(group.bytes + 4 for group in going) + sum(size(title) + 8 for title in titles)
            over_lines -= sum(group.lines + 4 for group in going) + 3 * len(titles)
    return taken


def _split(lot: list[_Group], budget: Budget, over_bytes: int, over_lines: int) -> tuple[list[_Group], list[_Group]]:
    """Return what goes of a section and what stays, each in the order of the file."""
    leaving = set()
    for group in sorted(lot, key=lambda group: group.worth):
        if max(over_bytes, over_lines) > 0:
            leaving.add(group.slots[0])
            over_bytes, over_lines = over_bytes - group.bytes, over_lines - group.lines
    staying = [group for group in lot if group.slots[0] not in leaving]
    is_remnant = (
        sum(group.bytes for group in staying) <= budget.bytes // _REMAINDER
        and sum(group.lines for group in staying) <= budget.lines // _REMAINDER
        and lot[0].worth != math.inf
    )
    if lot[0].rank == _PROMOTED or (is_remnant and lot[0].rank not in (_LOOSE, _RULE)):
        return lot, []
    return [group for group in lot if group.slots[0] in leaving], staying


def _drop_all_empty_headings(index: Document, pins: Sequence[str]) -> list[Slot]:
    """Remove and return the headings with nothing under them: a last resort, since some are notes themselves."""
    foreign = index.in_marked_regions()
    level_below = 1  # of the next heading that stays, if no entry comes before it
    slots = [slot for slot in index.live() if slot.block.kind not in LAYOUT]
    for slot in reversed(slots):
        is_free = slot not in foreign and not words.has_whole_word(slot.block.raw, pins)
        slot.removed = is_free and slot.block.level > 1 and 0 < level_below <= slot.block.level
        if not slot.removed:
            level_below = slot.block.level
    return [slot for slot in slots if slot.removed]
