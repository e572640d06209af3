"""One memory file being edited. Bytes that no edit names stay as they were."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby

from . import blocks, words
from .blocks import Block

DATE = r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?"
PROMOTIONS = ("Promoted From Short-Term Memory", "Consolidated Memory")  # the host's headings
LAYOUT = ("blank", "rule", "table-head")  # these do not keep a section from being empty

_TIGHT = {("item", "item"), ("row", "row"), ("table-head", "row")}
_MARKER = re.compile(r"(?i)(?<![a-z])(?:(start|begin)|(end))(?![a-z])|<!-- ?(/)")


class Slot:
    """A block's place in a document. Two equal lines are different slots."""

    __slots__ = ("block", "last_seen_at", "position", "removed")

    def __init__(self, block: Block, position: int | None = None) -> None:
        self.block = block
        self.position = position  # in the file as it was read; None for a place that is new
        self.last_seen_at = position or 0
        self.removed = False


class Document:
    def __init__(self, path: str, parsed: list[Block]) -> None:
        self.path = path
        self.slots = [Slot(block, position) for position, block in enumerate(parsed)]
        self.original = list(self.slots)
        self.newline = blocks.line_end(blocks.render(parsed))
        self.tops = [block.headings for block in parsed if block.level == 1]
        self.new_headings: list[Block] = []
        # So that thousands of additions do not each search the file: the heading that some titles were found to
        # name, and by heading, the last addition, the slot after it, and whether it went into a table.
        self._named: dict[tuple[str, ...], Slot | None] = {}
        self._ends: dict[Slot | None, tuple[list[Slot], bool]] = {}

    def live(self) -> Iterator[Slot]:
        return (slot for slot in self.slots if not slot.removed)

    def replace(self, slot: Slot, new: Sequence[Block]) -> None:
        raw = slot.block.raw
        margin = raw[: len(raw) - len(raw.lstrip(" \t"))]
        at = self._index(slot)
        while any(block.kind != "row" for block in new) and at < len(self.slots) and self.slots[at].block.kind == "row":
            at += 1  # anything but a row would cut the table in two
        heirs = [self._slot(block, slot.block.headings, margin) for block in new]
        if all(block.kind == slot.block.kind for block in new):
            for heir in heirs:
                heir.position = slot.position  # like for like needs no new blank line around it
        self.slots[at:at] = heirs
        slot.removed = True

    def append(self, headings: Sequence[str], new: Sequence[Block]) -> None:
        """Put blocks at the end of a section, which is made if need be. No heading means the opening section."""
        start, in_table = self.section(headings), new[0].kind == "row" and not new[0].table_head
        heading = self.slots[start] if start >= 0 else None
        at = self._after_last_addition(heading, in_table) or self._end_of(start, in_table)
        path = heading.block.headings if heading else ()
        before = next((self.slots[up].block for up in reversed(range(at)) if not self.slots[up].removed), None)
        slots = []
        for block in new:
            if block.table_head and not (before and block.table_head in (before.table_head, blocks.unix(before.raw))):
                slots.append(self._slot(Block("table-head", block.table_head), path))
            slots.append(self._slot(block, path))
            before = block
        self.slots[at:at] = slots
        slots[-1].last_seen_at = at
        if all(
            block.is_entry and not blocks.label_of(block) and (block.kind == "row" or not in_table) for block in new
        ):
            self._ends[heading] = self.slots[at + len(slots) - 1 : at + len(slots) + 1], in_table

    def _index(self, slot: Slot) -> int:
        """Where a slot stands. Insertions push it down, so the search starts where it was."""
        try:
            slot.last_seen_at = self.slots.index(slot, slot.last_seen_at)
        except ValueError:
            slot.last_seen_at = self.slots.index(slot)
        return slot.last_seen_at

    def _after_last_addition(self, heading: Slot | None, in_table: bool) -> int:
        """The place after the last addition to a section, if that is still where it ends, else 0."""
        pair, was_in_table = self._ends.pop(heading, ([], False))
        if not pair or pair[0].removed or was_in_table != in_table:
            return 0
        at = self._index(pair[0])
        return at + 1 if self.slots[at : at + 2] == pair else 0

    @cached_property
    def _texts(self) -> set[str]:
        """The text of every block that is or was here."""
        return {words.verbatim(slot.block.raw) for slot in self.slots}

    def holds(self, headings: Sequence[str], block: Block) -> bool:
        """Whether that section has this very entry."""
        start, missing, _ = self._find(headings)
        wanted = words.verbatim(block.text)
        own = self._own_slots(start) if not missing and wanted in self._texts else ()
        return any(
            wanted[-20:].split(" ")[-1] in slot.block.raw and words.verbatim(slot.block.raw) == wanted for slot in own
        )

    def bare_heading(self, vacated: Slot) -> Slot | None:
        """The heading over a slot, if nothing is left under it."""
        at = self._index(vacated)

        def nearest(positions: range) -> Slot | None:
            slots = (self.slots[position] for position in positions)
            return next((slot for slot in slots if not slot.removed and slot.block.kind not in LAYOUT), None)

        above, below = nearest(range(at - 1, -1, -1)), nearest(range(at, len(self.slots)))
        if not above or not above.block.level or (below and not 0 < below.block.level <= above.block.level):
            return None
        return above if above.block.headings == vacated.block.headings[: len(above.block.headings)] else None

    def drop_bare_headings(self, vacated: Slot, titles: Sequence[str], keep_outer: bool) -> list[Block]:
        """Remove and return the headings that lost their last entry. One that was made tonight is never kept."""
        outer_depth = len(vacated.block.headings) - len(titles) + 1
        dropped = []
        while (heading := self.bare_heading(vacated)) and len(heading.block.headings) >= outer_depth:
            if keep_outer and len(heading.block.headings) == outer_depth and heading.position is not None:
                break
            heading.removed = True
            dropped.append(heading.block)
        return dropped

    def drop_emptied_headings(self, spared: Container[tuple[str, ...]] = ()) -> None:
        """Remove each heading that has lost all that stood under it. The file's title stays."""
        kept, lost = [False] * 7, [False] * 7  # by level: what lies between here and the next heading of that level
        for slot in reversed(self.slots):
            level = slot.block.level
            if level and lost[level] and not kept[level] and titles_below_title(slot.block.headings, self):
                slot.removed = slot.removed or slot.block.headings not in spared
            if slot.block.kind not in LAYOUT:
                (lost if slot.removed else kept)[:] = [True] * 7
            if level:
                kept[level:] = lost[level:] = [False] * (7 - level)

    @property
    def is_emptied(self) -> bool:
        """Whether it has lost something, and has nothing left but its title."""
        left = (slot.block for slot in self.live() if slot.block.kind not in LAYOUT)
        is_bare = all(block.level == 1 and len(self.tops) <= 1 for block in left)
        return is_bare and any(slot.removed for slot in self.slots)

    def clear(self) -> None:
        for slot in self.slots:
            slot.removed = True

    def tree(self, titles: Sequence[str]) -> list[Slot]:
        """A section's heading and all that stands under it. Nothing if there is no such section."""
        start, missing, _ = self._find(titles)
        found = [] if missing or start < 0 else self.slots[start : self._end_of_tree(start)]
        return [slot for slot in found if not slot.removed]

    def restore(self, block: Block, after: Slot | None, has_gap: bool) -> Slot:
        """Put a block back as it was. A heading goes to the end of the section, so that it takes in nothing else."""
        at = self._index(after) + 1 if after else 0
        while at < len(self.slots) and block.kind != "front-matter":
            below = self.slots[at].block
            is_passed = below.kind in ("notice", "front-matter") or (below.kind == "blank" and has_gap)
            if block.level > 1 or (block.level and after):
                is_passed = not below.level or below.level > block.level or (below.level == 1 and not after)
            if not (is_passed or self.slots[at].removed or (below.kind == "row" and block.kind != "row")):
                break
            at += 1
            has_gap = has_gap and below.kind != "blank"
        slot = Slot(block._replace(line=0))
        self.slots.insert(at, slot)
        slot.last_seen_at = at
        self._named.clear()
        return slot

    def rewrite(self, slot: Slot, block: Block) -> None:
        """Put other words in the same place."""
        slot.block = block
        vars(self).pop("_texts", None)
        self._named.clear()

    def orphaning_labels(self) -> Iterator[Slot]:
        """Labels that were taken out above a list that stays, and that would now fall to the label before."""
        in_force, lost = "", None
        for slot in self.slots:
            block = slot.block
            if slot.removed:
                lost = slot if blocks.label_of(block) and in_force else lost
            elif block.kind in ("paragraph", "heading", "rule") and not block.label:
                in_force, lost = blocks.label_of(block), None
            elif lost and block.line and block.is_entry and block.label == blocks.label_of(lost.block) != in_force:
                yield lost
                lost = None

    def add_notice(self, line: str) -> None:
        at = 1 if self.slots and self.slots[0].block.kind == "front-matter" else 0
        at = next((place + 1 for place, slot in enumerate(self.slots) if slot.block.kind == "notice"), at)
        self.slots.insert(at, self._slot(Block("notice", line), ()))

    def in_marked_regions(self) -> set[Slot]:
        """What stands between another tool's start and end comments."""
        inside: set[Slot] = set()
        opened: list[Slot] | None = None
        for slot in self.slots:
            marker = _MARKER.search(slot.block.raw[:200]) if slot.block.kind == "comment" else None
            if marker and not marker[1]:
                inside.update(opened or ())
                opened = None
            elif opened is not None:
                opened.append(slot)
            elif marker:
                opened = []
        return inside

    def text(self) -> str:
        pieces: list[str] = []
        previous: Slot | None = None
        above = Block("blank", "")
        kept = list(self._closed_up(list(self._kept())))
        # An open fence would run on to the next one and swallow what lies between, so a new fence closes those above.
        fences = [slot for slot in kept if slot.block.kind == "fence"]
        closing = set(fences[:-1]) if any(not slot.block.line for slot in fences) else set()
        for slot in kept:
            if previous and not _were_neighbours(previous, slot):
                if not pieces[-1].endswith(("\n", "\r")):
                    pieces.append(self.newline)
                if _needs_gap(previous.block, slot.block):
                    pieces.append(self.newline)
            if _would_join(above, slot.block):
                pieces.append("<!-- -->" + 2 * self.newline)  # Markdown's way to end a list before indented code
            above = above if slot.block.kind == "blank" else slot.block
            pieces.append(_closed(slot.block, self.newline).raw if slot in closing else slot.block.raw)
            previous = slot
        return "".join(pieces)

    def _kept(self) -> Iterator[Slot]:
        """The live slots, less the head of a table that lost all its rows."""
        for at, slot in enumerate(self.slots):
            if slot.block.kind == "table-head" and not slot.removed:
                end = at + 1
                while end < len(self.slots) and self.slots[end].block.kind == "row" and self.slots[end].removed:
                    end += 1
                if end > at + 1 and (end == len(self.slots) or self.slots[end].block.kind != "row"):
                    continue
            if not slot.removed:
                yield slot

    def _closed_up(self, kept: list[Slot]) -> Iterator[Slot]:
        """The slots, with one blank line for each gap that a removal joins or leaves at the end."""
        for is_gap, group in groupby(kept, lambda slot: slot.block.kind == "blank"):
            run = list(group)
            is_left_at_end = run[-1] is kept[-1] and self.slots[-1].removed
            is_cut = is_gap and (is_left_at_end or not all(map(_were_neighbours, run, run[1:])))
            yield from run[:1] if is_cut else run

    def _slot(self, block: Block, headings: tuple[str, ...], margin: str = "") -> Slot:
        is_inset = block.raw[:1] in " \t" and not blocks.is_indented_code(block)
        lines = blocks.dedent(block.text.split("\n")) if is_inset else block.text
        raw = "".join((margin + line if line else "") + self.newline for line in lines.split("\n"))
        slot = Slot(block._replace(raw=raw, line=0, headings=block.headings if block.level else headings))
        if "_texts" in vars(self):
            self._texts.add(words.verbatim(raw))
        if block.level:
            self.new_headings.append(slot.block)
            self._named.clear()
        return slot

    def _headings(self) -> list[tuple[int, Block]]:
        return [(at, slot.block) for at, slot in enumerate(self.slots) if slot.block.level and not slot.removed]

    def sections_named(self, titles: Sequence[str]) -> list[tuple[str, ...]]:
        """Where these headings fit sections under different parents equally well: their heading paths."""
        return self._find(titles)[2]

    def _find(self, titles: Sequence[str]) -> tuple[int, Sequence[str], list[tuple[str, ...]]]:
        """The deepest of these headings that is there (-1 for the top), those that are not, and any that tie."""
        if (key := tuple(titles)) in self._named and not ((known := self._named[key]) and known.removed):
            return self._index(known) if known else -1, (), []
        headings = self._headings()
        only_title = headings and headings[0][1].level == 1 and sum(block.level == 1 for _, block in headings) == 1
        start = headings[0][0] if only_title else -1
        for depth, title in enumerate(titles):
            same = [((block.level == 1, block.level), at, block.headings) for at, block in _titled(headings, title)]
            if not same:
                return start, titles[depth:], []
            rank, first, _ = min(same)
            rivals = {path[:-1]: path for its_rank, _, path in same if its_rank == rank}
            if len(rivals) > 1:  # Alice's "Health" or Bob's: a new section is better than the wrong one
                return start, titles[depth:], list(rivals.values())
            start, end = first, self._end_of_tree(first)
            headings = [(at, block) for at, block in headings if start < at < end]
        self._named[key] = self.slots[start] if start >= 0 else None
        return start, (), []

    def section(self, titles: Sequence[str]) -> int:
        """Where its heading stands. It is made if need be."""
        start, missing, _ = self._find(titles)
        for title in missing:
            parent = self.slots[start].block if start >= 0 else Block("heading", "")
            start = self._end_of_tree(start)
            level = min(6, max(parent.level + 1, 2))
            heading = Block("heading", f"{'#' * level} {title}", 0, (*parent.headings, title), level)
            self.slots.insert(start, self._slot(heading, ()))
        return start

    def _end_of_tree(self, start: int) -> int:
        level = self.slots[start].block.level if start >= 0 else 0
        return next((at for at, block in self._headings() if at > start and block.level <= level), len(self.slots))

    def _own_slots(self, start: int) -> Iterator[Slot]:
        """Those of a section that come before its first subheading."""
        for slot in self.slots[start + 1 :]:
            if not slot.removed:
                if slot.block.level:
                    return
                yield slot

    def _end_of(self, start: int, in_table: bool) -> int:
        own = [slot for slot in self._own_slots(start) if slot.block.kind not in ("blank", "rule")]
        marker = _MARKER.search(own[-1].block.raw[:200]) if own and is_marker(own[-1].block) else None
        if marker and marker[1]:
            own.pop()  # it opens a region for what follows
        leads = [at for at, slot in enumerate(own[:-1]) if blocks.label_of(slot.block) and own[at + 1].block.label]
        if len(leads) > 1:
            own = own[: leads[0]]  # or it would pass for a fact about whoever comes last
        rows = [slot for slot in own if slot.block.kind in ("row", "table-head")] if in_table else []
        return self._index((rows or own)[-1]) + 1 if own else start + 1


def _titled(headings: list[tuple[int, Block]], title: str) -> list[tuple[int, Block]]:
    """Those with the same title or, failing that, one that differs only in case, emoji or markup."""
    for spelling in (str.strip, words.tokens):
        wanted = spelling(title)
        if same := [(at, block) for at, block in headings if wanted and spelling(block.headings[-1]) == wanted]:
            return same
    return []


def _were_neighbours(above: Slot, below: Slot) -> bool:
    return above.position is not None and below.position == above.position + 1


def _needs_gap(above: Block, below: Block) -> bool:
    """Whether new neighbours could read as one block without a blank line."""
    if "blank" in (above.kind, below.kind) or (above.kind, below.kind) in _TIGHT:
        return False
    return above.kind != "heading" or below.kind != "item"


def _would_join(above: Block, below: Block) -> bool:
    """Whether indented code would read as part of the block above, even across blank lines."""
    return blocks.is_indented_code(below) and (above.kind == "item" or blocks.is_indented_code(above))


def body_blocks(text: str) -> list[Block]:
    return [_closed(block, "\n") for block in blocks.parse(text + "\n") if block.kind != "blank"]


def _closed(block: Block, newline: str) -> Block:
    closer = blocks.closing_fence(block)
    return block._replace(raw=block.raw.rstrip("\r\n") + newline + closer + newline) if closer else block


def titles_below_title(headings: Iterable[str], document: Document) -> tuple[str, ...]:
    """A block's headings, less the document's own title."""
    tops, path = document.tops, tuple(headings)
    return path[1:] if len(tops) == 1 and path[:1] == tops[0] else path


def is_marker(block: Block) -> bool:
    """Whether it is a comment that starts or ends another tool's region."""
    return block.kind == "comment" and bool(_MARKER.search(block.raw[:200]))


def is_passing(titles: Sequence[str]) -> bool:
    """Whether a section is the host's promotions or one day's notes, and so no lasting part of the owner's layout."""
    return any(title.startswith(PROMOTIONS) or re.search(DATE, title) for title in titles)
