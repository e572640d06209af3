"""What differs between memory and a candidate, found from the texts alone, whoever wrote them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from . import blocks, secrets, words
from .blocks import Block
from .draft import Draft, Grounds
from .notes import Note

BY_HAND = "edit"  # the verb of a change that no command accounts for

_MERGED_AT_MOST = 3  # entries that one new entry can plausibly carry on


class Change(NamedTuple):
    path: str
    block: Block
    grounds: Grounds
    to: str = ""  # of a move: the file it went to
    successor: Block | None = None  # of a removal: the new entry that carries it on


class Changes(NamedTuple):
    added: list[Change]
    removed: list[Change]
    moved: list[Change]


_Placed = tuple[str, Block]


def compare(draft: Draft, after: dict[str, str], notes: Sequence[Note]) -> Changes:
    old = [(path, block) for path in after for block in draft.memory.blocks(path) if _has_content(block)]
    new = [(path, block) for path, text in after.items() for block in blocks.parse(text) if _has_content(block)]
    _, old, new = _match(old, new, lambda path, block: (path, block.headings, block.raw))
    _, old, new = _match(old, new, lambda path, block: (path, block.headings, words.verbatim(block.text)))
    moves, old, new = _match(old, new, lambda _, block: words.verbatim(block.text))

    def change(placed: _Placed, reasons: dict[tuple[str, str], Grounds]) -> Change:
        return Change(*placed, reasons.get((placed[0], words.verbatim(placed[1].text)), Grounds(BY_HAND)))

    added = [change(each, draft.arrivals) for each in new]
    removed = _with_successors([change(each, draft.departures) for each in old], added)
    moved = [change(source, draft.departures)._replace(to=to) for source, (to, _) in moves if source[1].is_entry]
    return Changes(*_with_inferred_grounds(added, removed, notes), moved)


def diff(before: dict[str, str], after: dict[str, str]) -> str:
    """A unified diff for people to read, with secrets masked."""
    from difflib import unified_diff

    lines: list[str] = []
    for path in sorted(after):
        old, new = (blocks.unix(text).splitlines() for text in (before[path], after[path]))
        hunks = list(unified_diff(old, new, f"a/{path}", f"b/{path}", n=1, lineterm=""))
        # Only the whole file shows that a line is part of a key, or stands in a table's password column.
        safe: dict[str, str] = {}
        for text in (old, new):
            safe.update(pair for pair in zip(text, secrets.mask("\n".join(text)).split("\n")) if pair[0] != pair[1])
        lines += hunks[:2] + [line[0] + safe.get(line[1:], line[1:]) for line in hunks[2:]]
    return "".join(words.printable(line) + "\n" for line in lines)


def _has_content(block: Block) -> bool:
    return block.kind not in ("blank", "rule", "notice")


def _match(
    old: list[_Placed], new: list[_Placed], key: Callable[[str, Block], Hashable]
) -> tuple[list[tuple[_Placed, _Placed]], list[_Placed], list[_Placed]]:
    """The pairs with equal keys, then what is left on each side."""
    waiting: defaultdict[Hashable, list[int]] = defaultdict(list)
    for position in reversed(range(len(old))):
        waiting[key(*old[position])].append(position)
    pairs, unmatched = [], []
    for each in new:
        if positions := waiting.get(key(*each)):
            pairs.append((old[positions.pop()], each))
        else:
            unmatched.append(each)
    return pairs, [old[position] for position in sorted(at for left in waiting.values() for at in left)], unmatched


def _with_successors(removed: list[Change], added: list[Change]) -> list[Change]:
    """Pair each removed entry with the new one that rewords, merges or updates it, if there is one."""
    heirs = [(each, words.terms(each.block.text)) for each in added if each.block.is_entry] if removed else []
    carried: Counter[int] = Counter()
    found = []
    for each in removed:
        own = words.terms(each.block.text) if each.block.is_entry and each.grounds.verb != "retire" else set()
        ranked = sorted((-words.share(own, terms), at) for at, (_, terms) in enumerate(heirs)) if own else []
        for lack, at in ranked:
            heir = heirs[at][0]
            is_cited_update = heir.grounds is each.grounds and bool(heir.grounds.notes)
            if (-lack >= 0.6 and carried[at] < _MERGED_AT_MOST) or (
                not carried[at] and (-lack >= 0.4 or is_cited_update)
            ):
                carried[at] += 1
                each = each._replace(successor=heir.block)
                break
        found.append(each)
    return found


def _with_inferred_grounds(
    added: list[Change], removed: list[Change], notes: Sequence[Note]
) -> tuple[list[Change], list[Change]]:
    """A hand edit cites nothing, so it is credited to the sources that best hold what is new in it."""
    if not any(each.grounds.verb == BY_HAND for each in added):
        return added, removed
    sources = [(note, words.terms("\n".join((*note.headings, note.text)))) for note in notes]
    inferred: dict[int, Grounds] = {}
    for each in added:
        if each.grounds.verb == BY_HAND and each.block.is_entry:
            replaced = tuple((old.path, old.block) for old in removed if old.successor is each.block)
            whole = words.terms(each.block.text)
            novel = whole.difference(*(words.terms(block.text) for _, block in replaced))
            ranked = [(len(novel & terms), len(whole & terms), note.date, note) for note, terms in sources]
            best = max(ranked, default=None, key=lambda rank: rank[:3])
            cited = (best[3],) if best and best[0] and best[1] >= len(whole) / 3 else ()
            inferred[id(each.block)] = Grounds(BY_HAND, notes=cited, entries=replaced, body=each.block.text)
    return (
        [each._replace(grounds=inferred.get(id(each.block), each.grounds)) for each in added],
        [
            each._replace(grounds=inferred.get(id(each.successor), each.grounds))
            if each.grounds.verb == BY_HAND
            else each
            for each in removed
        ],
    )
