"""Shrinking the index without judgement: entries move, word for word, to topics named for their headings."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.document import LAYOUT, PROMOTIONS, Document, Slot, is_passing, titles_below_title
from _dream.markdown.pins import Pins
from _dream.markdown.source_block import is_statement
from _dream.markdown.view import size
from _dream.names import INDEX

from .draft import Citation, Draft
from .overflow import OverflowTopics, slug

_REASON = "the index was over its budget"
_OVERFLOW = "Index overflow"
MAX_POINTER_BYTES = 200  # a longer entry is detail that happens to name a file

# The order in which entries go. The core is the opening words, sections of pins, and entries of infinite worth.
_PROMOTED, _DATED, _LOOSE, _OTHER, _CORE = range(5)
_KINDS = {_PROMOTED: "; the host's own promotions", _DATED: "; a dated section", _LOOSE: "; others rank higher"}
_MAX_DATED_TOPICS = 8  # more would fill the index with their pointers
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
) -> None:
    """Within a rank, more `worth` goes later. Loose entries go one by one, before any section is broken into.

    Pins, pointers and marked regions stay.
    """
    index, overflow = draft.document(INDEX), OverflowTopics(draft)
    over_bytes, over_lines = budget.excess(index.text())
    if max(over_bytes, over_lines) <= 0:
        return
    groups = list(_groups(draft, index, pins, worth, is_loose))
    shared = _shared_topics(groups, budget, over_bytes)
    waiting = _turns(groups)[::-1]
    while waiting:
        # Rendering after every move would be quadratic, so it waits until the sum says that it may be enough.
        if max(over_bytes, over_lines) <= 0:
            over_bytes, over_lines = budget.excess(index.text())
            if max(over_bytes, over_lines) <= 0:
                return
        turn = waiting.pop()
        keeps_heading = turn[0].rank >= _LOOSE and turn[0].rank not in shared
        if keeps_heading and _saves_nothing(turn, over_bytes > 0, over_lines > 0):
            continue
        going, staying = _split(turn, budget, over_bytes, over_lines)
        waiting += [staying] if staying else []
        for titles, run in groupby(going, lambda group: group.titles):
            group, *others = run
            slots = [slot for each in (group, *others) for slot in each.slots]
            topic = shared.get(group.rank, group.section)
            reason = _REASON + _KINDS.get(group.rank, "")
            draft.move(index, slots, overflow.topic(topic), titles, Citation("fit", reason=reason))
            freed = index.drop_bare_headings(slots[0], titles, keeps_heading)
            overflow.link(topic, () if group.rank in shared else titles[:1])
            over_bytes -= sum(size(heading.raw) + 2 for heading in freed)
            over_lines -= 3 * len(freed)
        over_bytes -= sum(group.bytes + 4 for group in going)
        over_lines -= sum(group.lines + 4 for group in going)
    if max(budget.excess(index.text())) > 0:
        bare = _drop_all_empty_headings(index, pins)
        if said := [slot for slot in bare if is_statement(slot.block, [])]:
            draft.move(index, said, overflow.topic(_OVERFLOW), (), Citation("fit", reason=_REASON))
            overflow.link(_OVERFLOW, ())


def _rank(titles: Sequence[str]) -> int:
    if any(title.startswith(PROMOTIONS) for title in titles):
        return _PROMOTED
    return _DATED if is_passing(titles) else _OTHER


def _runs(index: Document, is_loose: Callable[[Block], bool]) -> list[list[Slot]]:
    """The entries, with those that continue one another together. Another tool's region is left out."""
    foreign = index.in_marked_regions()
    runs: list[list[Slot]] = []
    for slot in index.live():
        if slot.block.is_entry and slot not in foreign:
            if runs and _continues(runs[-1][-1].block, slot.block) and not is_loose(slot.block):
                runs[-1].append(slot)
            else:
                runs.append([slot])
    return runs


def _much_pinned(entries: Iterable[Slot], pinned: Pins) -> set[tuple[str, ...]]:
    """The sections in which over a third of the entries from before tonight are pinned."""
    lead: Counter[tuple[str, ...]] = Counter()
    for slot in entries:
        if slot.position is not None:
            lead[slot.block.headings] += 2 if pinned.hold(slot.block) else -1
    return set(+lead)


def _movable(run: list[Slot], pinned: Pins, links: pointers.Links) -> list[Slot]:
    movable = [slot for slot in run if not _stays(slot.block, pinned, links)]
    if movable[:1] == run[:1] and len(movable) < len(run) and blocks.label_of(run[0].block):
        return movable[1:]  # what stays needs its label
    return movable


def _adjusted(rank: int, value: float, is_loose: bool, is_opening: bool, is_among_pins: bool) -> int:
    """What was written tonight, the opening paragraph and the neighbours of many pins are the last to go."""
    if value != math.inf and rank == _OTHER and is_loose:
        return _LOOSE
    return _CORE if value == math.inf or is_opening or (rank == _OTHER and is_among_pins) else rank


def _groups(
    draft: Draft,
    index: Document,
    pins: Sequence[str],
    worth: Callable[[Block], float],
    is_loose: Callable[[Block], bool],
) -> Iterator[_Group]:
    links = pointers.Links(draft.memory, dict.fromkeys(draft.documents, "drafted"))
    pinned = Pins(pins, (slot.block for slot in index.slots))
    runs = _runs(index, is_loose)
    much_pinned = _much_pinned((slot for run in runs for slot in run if not is_loose(slot.block)), pinned)
    title = next((slot.block.headings for slot in index.slots if slot.block.level == 1 and slot.position is None), ())
    for run in runs:
        first = run[0].block
        titles = titles_below_title(first.headings, index)
        titles = titles[1:] if title and titles[:1] == title else titles  # the title of an index that is new
        movable = _movable(run, pinned, links)
        if not movable:
            continue
        value = max(worth(slot.block) for slot in movable)
        is_opening = run is runs[0] and not titles and first.kind == "paragraph"
        rank = _adjusted(_rank(titles), value, is_loose(first), is_opening, first.headings in much_pinned)
        raw = "".join(slot.block.raw for slot in movable)
        yield _Group(movable, titles, rank, value, size(raw), raw.count("\n"))


def _continues(above: Block, below: Block) -> bool:
    if above.headings != below.headings:
        return False
    both_steps = all(block.kind == "item" and block.raw.lstrip()[:1].isdigit() for block in (above, below))
    introduces = bool(below.label) or (above.kind == "paragraph" and above.text.endswith((":", "：")))
    return both_steps or introduces or above.kind == below.kind == "row"


def _stays(block: Block, pins: Pins, links: pointers.Links) -> bool:
    if pins.hold(block):
        return True
    is_part = block.kind == "row" or block.raw.lstrip()[:1].isdigit()  # of a table or a procedure, and goes with it
    return not is_part and size(block.raw) <= MAX_POINTER_BYTES and bool(links.topics_named(block.raw, INDEX))


def _shared_topics(groups: list[_Group], budget: Budget, over_bytes: int) -> dict[int, str]:
    """By rank. Where a pointer for each section would itself break the budget, the sections share one file."""
    slugs = {section: slug(section) for section in {group.section for group in groups}}
    dated = {slugs[group.section] for group in groups if group.rank == _DATED}
    shared = {_DATED: "History"} if len(dated) > _MAX_DATED_TOPICS else {}
    names = {slugs[group.section] for group in groups if group.rank not in shared}
    is_crowded = len(names) > 3 and (
        sum(3 * size(name) + 24 for name in names) > sum(group.bytes for group in groups) - over_bytes
        or 4 * len(names) > budget.lines - 4
    )
    return dict.fromkeys(range(_CORE + 1), _OVERFLOW) if is_crowded else shared


def _turns(groups: list[_Group]) -> list[list[_Group]]:
    """The sections in the order in which they go: by rank, then by worth, then the largest. Loose entries are one."""
    sections: dict[tuple[int, bool, tuple[str, ...]], list[_Group]] = defaultdict(list)
    for group in groups:
        sections[group.rank, group.worth == math.inf, () if group.rank == _LOOSE else group.titles].append(group)

    def order(turn: list[_Group]) -> tuple[int, int, int]:
        # In whole points, so that among sections of like worth a few large ones go, and not many small ones.
        mean = math.ceil(min(sum(group.worth for group in turn) / len(turn), 1e9))
        return turn[0].rank, mean, -sum(group.bytes for group in turn) * (turn[0].rank >= _OTHER)

    return sorted(sections.values(), key=order)


def _pointer_bytes(group: _Group) -> int:
    return 2 * size(slug(group.section)) + 15


def _saves_nothing(turn: list[_Group], for_bytes: bool, for_lines: bool) -> bool:
    """Whether the pointer would be as long as the section. A subsection frees its heading too."""
    if turn[0].rank == _LOOSE or len(turn[0].titles) > 1:
        return False
    saves_bytes = sum(group.bytes for group in turn) > _pointer_bytes(turn[0])
    return not (for_bytes and saves_bytes) and not (for_lines and sum(group.lines for group in turn) > 1)


def _split(turn: list[_Group], budget: Budget, over_bytes: int, over_lines: int) -> tuple[list[_Group], list[_Group]]:
    """What goes and what stays, each in the order of the file."""
    over_bytes, over_lines = over_bytes + _pointer_bytes(turn[0]) * (turn[0].rank != _LOOSE), over_lines + 1
    by_worth = sorted(range(len(turn)), key=lambda at: turn[at].worth)
    count = 0
    while count < len(turn) and max(over_bytes, over_lines) > 0:
        over_bytes, over_lines = over_bytes - turn[by_worth[count]].bytes, over_lines - turn[by_worth[count]].lines
        count += 1
    going, staying = ([turn[at] for at in sorted(part)] for part in (by_worth[:count], by_worth[count:]))
    is_remnant = (
        sum(group.bytes for group in staying) <= budget.bytes // _REMAINDER
        and sum(group.lines for group in staying) <= budget.lines // _REMAINDER
        and turn[0].worth != math.inf
    )
    is_whole = turn[0].rank == _PROMOTED or (is_remnant and turn[0].rank != _LOOSE)
    return (turn, []) if is_whole else (going, staying)


def _drop_all_empty_headings(index: Document, pins: Sequence[str]) -> list[Slot]:
    """The last resort. They are left where every entry of a section was retired, or are notes themselves."""
    foreign = index.in_marked_regions()
    level_below = 1  # of the next heading that stays, if no entry comes before it
    slots = [slot for slot in index.live() if slot.block.kind not in LAYOUT]
    for slot in reversed(slots):
        is_free = slot not in foreign and not words.has_whole_word(slot.block.raw, pins)
        slot.removed = is_free and slot.block.level > 1 and 0 < level_below <= slot.block.level
        level_below = level_below if slot.removed else slot.block.level
    return [slot for slot in slots if slot.removed]
