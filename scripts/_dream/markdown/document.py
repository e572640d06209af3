"""One memory file being edited. Bytes that no edit names stay as they were."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from . import blocks, words
from .blocks import Block

DATE = r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?"
PROMOTIONS = ("Promoted From Short-Term Memory", "Consolidated Memory")  # the host's headings
LAYOUT = ("blank", "rule", "table-head")  # these do not keep a section from being empty

_TIGHT = {("heading", "item"), ("item", "item"), ("row", "row"), ("table-head", "row")}  # these need no blank between
_MARKER = re.compile(r"(?i)(?<![a-z])(?:(?P<start>start|begin)|end)(?![a-z])|<!-- ?/")


class Slot:
    """A block's place in a document. Two equal lines are different slots."""

    def __init__(self, block: Block, position: int | None = None) -> None:
        self.block = block
        self.position = position  # in the file as it was read; None for a place that is new
        self.last_seen_at = position or 0
        self.removed = False


class Document:
    def __init__(self, path: str, parsed: list[Block]) -> None:
        self.path = path
        self.original = [Slot(block, position) for position, block in enumerate(parsed)]
        self.newline = blocks.line_end(blocks.render(parsed))
        self.tops = [block.headings for block in parsed if block.level == 1]
        self.new_headings: list[Block] = []
        self.slots: list[Slot] = []
        # So that thousands of additions do not each search the file.
        self._outline: list[Slot] = []  # the headings and the labels
        self._by_text: defaultdict[str, list[Slot]] = defaultdict(list)
        self.insert(0, self.original)

    def live(self) -> Iterator[Slot]:
        return (slot for slot in self.slots if not slot.removed)

    def insert(self, at: int, new: Sequence[Slot]) -> None:
        self.slots[at:at] = new
        for index, slot in enumerate(new, at):
            slot.last_seen_at = index
            self._by_text[words.verbatim(slot.block.raw)].append(slot)
        if any(slot.block.level or blocks.label_of(slot.block) for slot in new):
            self._outline = [slot for slot in self.slots if slot.block.level or blocks.label_of(slot.block)]

    def rewrite(self, slot: Slot, block: Block) -> None:
        """Put other words in the same place."""
        slot.block = block
        self._by_text[words.verbatim(block.raw)].append(slot)

    def replace(self, slot: Slot, new: Sequence[Block]) -> None:
        old, at = slot.block, self._index(slot)
        if any(block.kind != "row" for block in new):  # it would cut a table in two
            while at < len(self.slots) and self.slots[at].block.kind == "row":
                at += 1
        margin = old.raw[: len(old.raw) - len(old.raw.lstrip(" \t"))]
        heirs = [self._slot(block, old.headings, margin) for block in new]
        if all(block.kind == old.kind for block in new):
            for heir in heirs:
                heir.position = slot.position  # like for like needs no new blank line around it
                heir.block = heir.block._replace(label=old.label)
        self.insert(at, heirs)
        slot.removed = True

    def append(self, titles: Sequence[str], new: Sequence[Block]) -> None:
        """Put blocks at the end of a section, which is made if need be. No title means the opening section."""
        start = self.section(titles)
        headings = self.slots[start].block.headings if start >= 0 else ()
        at = self._end_of_entries(start, in_table=new[0].kind == "row" and not new[0].table_head)
        above = next(self._content(range(at - 1, -1, -1)), Slot(Block("blank", ""))).block
        slots = []
        for block in new:
            if block.table_head and block.table_head not in (above.table_head, blocks.unix(above.raw)):
                slots.append(self._slot(Block("table-head", block.table_head), headings))
            slots.append(self._slot(block, headings))
            above = block
        self.insert(at, slots)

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
        self.insert(at, [Slot(block._replace(line=0))])
        return self.slots[at]

    def add_notice(self, line: str) -> None:
        at = 1 if self.slots and self.slots[0].block.kind == "front-matter" else 0
        at = next((place + 1 for place, slot in enumerate(self.slots) if slot.block.kind == "notice"), at)
        self.insert(at, [self._slot(Block("notice", line), ())])

    def clear(self) -> None:
        for slot in self.slots:
            slot.removed = True

    def drop_emptied_headings(self) -> None:
        """Remove each heading that has lost all that stood under it. The file's title stays."""
        for heading in reversed(self._headings()):
            if self._has_lost_all(heading) and titles_below_title(heading.block.headings, self):
                heading.removed = True

    def section(self, titles: Sequence[str]) -> int:
        """Return the index of a section's heading, which is made if need be, or -1 for the top of the file."""
        heading, missing, _ = self._find(titles)
        for title in missing:
            parent = heading.block if heading else Block("heading", "")
            at = self._end_of_tree(heading) if heading else len(self.slots)
            level = min(6, max(parent.level + 1, 2))
            heading = self._slot(Block("heading", f"{'#' * level} {title}", 0, (*parent.headings, title), level), ())
            self.insert(at, [heading])
        return self._index(heading) if heading else -1

    def tree(self, titles: Sequence[str]) -> list[Slot]:
        """Return a section's heading and all that stands under it, or nothing if there is no such section."""
        heading, missing, _ = self._find(titles)
        if missing or not heading:
            return []
        return [slot for slot in self.slots[self._index(heading) : self._end_of_tree(heading)] if not slot.removed]

    def sections_named(self, titles: Sequence[str]) -> list[tuple[str, ...]]:
        """Return the headings of the sections that these titles fit equally well, if there are several."""
        return self._find(titles)[2]

    def holds(self, titles: Sequence[str], block: Block) -> bool:
        """Whether that section has this very entry."""
        heading, missing, _ = self._find(titles)
        headings, text = heading.block.headings if heading else (), words.verbatim(block.text)
        twins = (slot.block for slot in self._by_text[text] if not slot.removed and not missing)
        return any(twin.headings == headings and words.verbatim(twin.raw) == text for twin in twins)

    @property
    def is_emptied(self) -> bool:
        """Whether it has lost something, and has nothing left but its title."""
        left = (slot.block for slot in self.live() if slot.block.kind not in LAYOUT)
        is_bare = all(block.level == 1 and len(self.tops) <= 1 for block in left)
        return is_bare and any(slot.removed for slot in self.slots)

    def orphaning_labels(self) -> Iterator[Slot]:
        """Yield the labels that were taken out above a list that stays, and would now fall to the label before."""
        in_force, lost = "", None
        for slot in self.slots:
            block = slot.block
            if slot.removed:
                if in_force and blocks.label_of(block):
                    lost = slot
            elif block.kind in ("paragraph", "heading", "rule") and not block.label:
                in_force, lost = blocks.label_of(block), None
            elif lost and block.line and block.is_entry and block.label == blocks.label_of(lost.block) != in_force:
                yield lost
                lost = None

    def in_marked_regions(self) -> set[Slot]:
        """Return what stands between another tool's start and end comments."""
        inside: set[Slot] = set()
        start = None
        for at, slot in enumerate(self.slots):
            if start is None and _opens_region(slot.block):
                start = at
            elif start is not None and is_marker(slot.block) and not _opens_region(slot.block):
                inside.update(self.slots[start + 1 : at])
                start = None
        return inside

    def text(self) -> str:
        kept = list(self._kept())
        # An open fence would run on to the next one and swallow what lies between, so a new fence closes those above.
        fences = [slot for slot in kept if slot.block.kind == "fence"]
        closing = set(fences[:-1]) if any(not slot.block.line for slot in fences) else set()
        pieces: list[str] = []
        above = Block("blank", "")  # the last block that is not blank
        for previous, slot in zip([None, *kept], kept):
            if previous and not _were_neighbours(previous, slot):
                kinds = previous.block.kind, slot.block.kind
                if not pieces[-1].endswith(("\n", "\r")):
                    pieces.append(self.newline)
                if "blank" not in kinds and kinds not in _TIGHT:
                    pieces.append(self.newline)
            if blocks.is_indented_code(slot.block) and (above.kind == "item" or blocks.is_indented_code(above)):
                pieces.append("<!-- -->" + 2 * self.newline)  # or the code would read as part of the block above
            if slot.block.kind != "blank":
                above = slot.block
            pieces.append(_closed(slot.block, self.newline).raw if slot in closing else slot.block.raw)
        return "".join(pieces)

    def _kept(self) -> Iterator[Slot]:
        """Yield the live slots, less a table's head with no row left, and the blank lines that a removal piles up."""
        kept = [slot for slot in self.live() if not self._is_bare_head(slot)]
        for is_gap, group in groupby(kept, lambda slot: slot.block.kind == "blank"):
            run = list(group)
            is_left_at_end = run[-1] is kept[-1] and self.slots[-1].removed
            is_cut = is_gap and (is_left_at_end or not all(map(_were_neighbours, run, run[1:])))
            yield from run[:1] if is_cut else run

    def _is_bare_head(self, slot: Slot) -> bool:
        return slot.block.kind == "table-head" and self._has_lost_all(slot)

    def _has_lost_all(self, lead: Slot) -> bool:
        """Whether a heading or a table's head had something under it, and has nothing left."""
        has_lost, level = False, lead.block.level
        for at in range(self._index(lead) + 1, len(self.slots)):
            slot = self.slots[at]
            if 0 < slot.block.level <= level or (not level and slot.block.kind != "row"):
                break
            if slot.block.kind not in LAYOUT:
                if not slot.removed:
                    return False
                has_lost = True
        return has_lost

    def _slot(self, block: Block, headings: tuple[str, ...], margin: str = "") -> Slot:
        """Return a slot for a new block, with this file's line ends and the given indentation."""
        is_inset = block.raw[:1] in " \t" and not blocks.is_indented_code(block)
        text = blocks.dedent(block.text.split("\n")) if is_inset else block.text
        raw = "".join((margin + line if line else "") + self.newline for line in text.split("\n"))
        slot = Slot(block._replace(raw=raw, line=0, headings=block.headings if block.level else headings))
        if block.level:
            self.new_headings.append(slot.block)
        return slot

    def _index(self, slot: Slot) -> int:
        """Return where a slot stands. Insertions push it down, so the search starts where it was."""
        try:
            slot.last_seen_at = self.slots.index(slot, slot.last_seen_at)
        except ValueError:
            slot.last_seen_at = self.slots.index(slot)
        return slot.last_seen_at

    def _content(self, indexes: range) -> Iterator[Slot]:
        slots = (self.slots[at] for at in indexes)
        return (slot for slot in slots if not slot.removed and slot.block.kind not in ("blank", "rule"))

    def _headings(self) -> list[Slot]:
        return [slot for slot in self._outline if slot.block.level and not slot.removed]

    def _outline_below(self, heading: Slot | None) -> Iterator[Slot]:
        start = self._outline.index(heading) + 1 if heading else 0
        return (slot for slot in self._outline[start:] if not slot.removed)

    def _find(self, titles: Sequence[str]) -> tuple[Slot | None, Sequence[str], list[tuple[str, ...]]]:
        """Return the deepest of these headings that is there, the titles that are not, and any headings that tie."""
        headings = self._headings()
        tops = [slot for slot in headings if slot.block.level == 1]
        found = tops[0] if tops and tops == headings[:1] else None
        for depth, title in enumerate(titles):
            same = _titled(headings, title)
            level = min((slot.block.level for slot in same if slot.block.level > 1), default=1)
            best = [slot for slot in same if slot.block.level == level]
            by_parent = {slot.block.headings[:-1]: slot.block.headings for slot in best}
            if len(by_parent) != 1:  # Alice's "Health" or Bob's: a new section is better than the wrong one
                return found, titles[depth:], list(by_parent.values())
            found, below = best[0], headings[headings.index(best[0]) + 1 :]
            headings = below[: next((at for at, slot in enumerate(below) if slot.block.level <= level), None)]
        return found, (), []

    def _end_of_tree(self, heading: Slot) -> int:
        peers = (slot for slot in self._outline_below(heading) if 0 < slot.block.level <= heading.block.level)
        return next(map(self._index, peers), len(self.slots))

    def _end_of_entries(self, start: int, in_table: bool) -> int:
        """Return where an addition goes among the entries that stand directly under the heading at `start`."""
        end, labels = len(self.slots), []
        for slot in self._outline_below(self.slots[start] if start >= 0 else None):
            at = self._index(slot)
            if slot.block.level:
                end = at
                break
            if next(self._content(range(at + 1, len(self.slots))), slot).block.label:
                labels.append(at)
        if len(labels) > 1:
            end = labels[0]  # or it would pass for a fact about whoever comes last
        upwards = range(end - 1, start, -1)
        rows = (slot for slot in self._content(upwards) if slot.block.kind in ("row", "table-head"))
        own = (slot for slot in self._content(upwards) if not (_opens_region(slot.block) or self._is_bare_head(slot)))
        if last := (in_table and next(rows, None)) or next(own, None):
            return self._index(last) + 1
        return next((at for at in reversed(upwards) if self.slots[at].block.kind != "blank"), start + 1)


def _titled(headings: list[Slot], title: str) -> list[Slot]:
    """Return those with the same title or, failing that, one that differs only in case, emoji or markup."""
    for spelling in (str.strip, words.tokens):
        wanted = spelling(title)
        if wanted and (same := [slot for slot in headings if spelling(slot.block.headings[-1]) == wanted]):
            return same
    return []


def _were_neighbours(above: Slot, below: Slot) -> bool:
    return above.position is not None and below.position == above.position + 1


def body_blocks(text: str) -> list[Block]:
    """Return the blocks of a command's body, with any open fence closed."""
    return [_closed(block, "\n") for block in blocks.parse(text + "\n") if block.kind != "blank"]


def _closed(block: Block, newline: str) -> Block:
    closer = blocks.closing_fence(block)
    return block._replace(raw=block.raw.rstrip("\r\n") + newline + closer + newline) if closer else block


def titles_below_title(headings: Iterable[str], document: Document) -> tuple[str, ...]:
    """Return a block's headings, less the document's own title."""
    tops, path = document.tops, tuple(headings)
    return path[1:] if len(tops) == 1 and path[:1] == tops[0] else path


def is_marker(block: Block) -> bool:
    """Whether it is a comment that starts or ends another tool's region."""
    return block.kind == "comment" and bool(_MARKER.search(block.raw[:200]))


def _opens_region(block: Block) -> bool:
    marker = _MARKER.search(block.raw[:200]) if block.kind == "comment" else None
    return bool(marker and marker["start"])


def is_passing(titles: Sequence[str]) -> bool:
    """Whether a section is the host's promotions or one day's notes, and so no lasting part of the owner's layout."""
    return any(title.startswith(PROMOTIONS) or re.search(DATE, title) for title in titles)
