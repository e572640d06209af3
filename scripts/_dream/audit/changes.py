"""What differs between memory and a candidate, found from the texts alone, whoever wrote them."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from _dream.edits.draft import Citation, Draft
from _dream.markdown import blocks, words
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import SourceBlock

BY_HAND = "edit"  # the verb of a change that no command accounts for

_MERGED_UNSEEN = 3  # entries that one new entry may carry on without a word of their own in it
_ASIDES = re.compile(rf"{words.ISO_DATE}|\[[xX]\]|\[score=[^\[\]\n]{{0,200}}\]")
_CANDIDATES = 24  # compared with each entry, so that rewriting a whole file stays linear


class Change(NamedTuple):
    path: str
    block: Block
    citation: Citation
    to: str = ""  # of a move: the file it went to
    successor: Block | None = None  # of a removal: the new entry that carries it on


class Changes(NamedTuple):
    added: list[Change]
    removed: list[Change]
    moved: list[Change]


_Placed = tuple[str, Block]


def compare(draft: Draft, after: dict[str, str], source_blocks: Sequence[SourceBlock]) -> Changes:
    old = [(path, block) for path in after for block in draft.memory.blocks(path) if _has_content(block)]
    new = [(path, block) for path, text in after.items() for block in blocks.parse(text) if _has_content(block)]
    _, old, new = _match(old, new, lambda path, block: (path, block.headings, block.raw))
    _, old, new = _match(old, new, lambda path, block: (path, block.headings, words.verbatim(block.text)))
    moves, old, new = _match(old, new, lambda _, block: words.verbatim(block.text))

    def change(placed: _Placed, reasons: dict[tuple[str, str], Citation]) -> Change:
        return Change(*placed, reasons.get((placed[0], words.verbatim(placed[1].text)), Citation(BY_HAND)))

    added = [change(each, draft.arrivals) for each in new]
    removed = _with_successors([change(each, draft.departures) for each in old], added)
    moved = [change(source, draft.departures)._replace(to=to) for source, (to, _) in moves]
    moved = [each for each in moved if each.block.is_entry or each.citation.verb != BY_HAND]
    return Changes(*_with_inferred_grounds(added, removed, source_blocks), moved)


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


def stems(text: str) -> set[str]:
    """What a text is about, whatever its dates, word endings, and the host's comments and scores."""
    terms = words.terms(_ASIDES.sub(" ", blocks.without_marker(blocks.without_comments(text).lstrip("\n"))))
    return {term.removesuffix("s")[:5] if term.isalpha() and len(term) > 3 else term for term in terms}


class _Finder:
    """Finds the few texts worth comparing with another: those that share its rarest words."""

    def __init__(self, texts: Sequence[set[str]]) -> None:
        self.holders: defaultdict[str, list[int]] = defaultdict(list)
        for position, terms in enumerate(texts):
            for term in terms:
                self.holders[term].append(position)

    def like(self, terms: set[str], near: int) -> set[int]:
        """Of a common word's holders it takes those around `near`, since a rewrite tends to keep the order."""
        found: set[int] = set()
        for term in sorted(filter(self.holders.__contains__, terms), key=lambda term: (len(self.holders[term]), term))[
            :_CANDIDATES
        ]:
            holders, room = self.holders[term], _CANDIDATES - len(found)
            start = max(0, min(bisect_left(holders, near) - room // 2, len(holders) - room))
            found.update(holders[start : start + room])
        return found


def _with_successors(removed: list[Change], added: list[Change]) -> list[Change]:
    """Pair each removed entry with the new one that rewords, shortens, merges or updates it, if there is one."""
    heirs = [each for each in added if each.block.is_entry]
    if not heirs or not removed:
        return removed
    bodies = [stems(each.block.text) for each in heirs]
    # A merge often turns the subject that entries repeated into a heading or a column.
    placed = [body | _setting(each.block) for body, each in zip(bodies, heirs)]
    owns = [
        stems(each.block.text) if each.block.is_entry and each.citation.verb != "retire" else set() for each in removed
    ]
    old_leads, new_leads = ([each.block.text.partition("\n")[0] for each in side] for side in (removed, heirs))
    finder = _Finder(bodies)
    pairs = []
    for at, own in enumerate(owns):
        for heir in finder.like(own, at * len(heirs) // len(removed)):
            kept, shared = words.share(own, placed[heir]), len(own & bodies[heir])
            is_shortened = shared >= 2 and shared >= 0.6 * len(bodies[heir])
            if kept >= 0.4 or is_shortened or old_leads[at] == new_leads[heir]:
                pairs.append((-kept, -shared / len(bodies[heir]), at, heir))

    chosen: dict[int, int] = {}
    carried: Counter[int] = Counter()
    claimed: defaultdict[int, set[str]] = defaultdict(set)
    for lack, _, at, heir in sorted(pairs):
        has_trace = bool((owns[at] & bodies[heir]) - claimed[heir])
        is_merged = (-lack >= 0.4 and has_trace) or (-lack >= 0.6 and carried[heir] < _MERGED_UNSEEN)
        if at not in chosen and (is_merged or not carried[heir]):
            chosen[at] = heir
            carried[heir] += 1
            claimed[heir] |= owns[at]

    # What a command says it replaces needs less likeness: a word in common with the old entry or with its source.
    spare: defaultdict[int, list[int]] = defaultdict(list)
    for heir in reversed(range(len(heirs))):
        if not carried[heir] and heirs[heir].citation.verb == "replace":
            spare[id(heirs[heir].citation)].append(heir)
    cited = {
        key: stems("\n".join(source_block.text for source_block in heirs[left[0]].citation.source_blocks))
        for key, left in spare.items()
    }
    for at, each in enumerate(removed):
        left = spare.get(id(each.citation))
        if left and at not in chosen and (bodies[left[-1]] & owns[at] or bodies[left[-1]] & cited[id(each.citation)]):
            chosen[at] = left.pop()
    return [
        each._replace(successor=heirs[chosen[at]].block) if at in chosen else each for at, each in enumerate(removed)
    ]


def _setting(block: Block) -> set[str]:
    return stems("\n".join((*block.headings[-2:], block.table_head[:1000]))[-2000:])


def _with_inferred_grounds(
    added: list[Change], removed: list[Change], source_blocks: Sequence[SourceBlock]
) -> tuple[list[Change], list[Change]]:
    """A hand edit cites nothing, so it is credited to the sources that best hold what changed in it."""
    by_hand = [each for each in added if each.citation.verb == BY_HAND and each.block.is_entry]
    if not by_hand:
        return added, removed
    sources = [stems("\n".join((*source_block.headings, source_block.text))) for source_block in source_blocks]
    finder = _Finder(sources)
    forebears: defaultdict[int, list[_Placed]] = defaultdict(list)
    for each in removed:
        forebears[id(each.successor)].append((each.path, each.block))
    inferred: dict[int, Citation] = {}
    for each in by_hand:
        replaced = forebears[id(each.block)]
        whole, earlier = stems(each.block.text), stems("\n".join(block.text for _, block in replaced))
        changed = whole - earlier or earlier - whole or whole
        enough = min(max(2, min(len(whole) / 3, len(changed) + 1, 4)), len(whole | changed))
        ranked = [
            (len(changed & sources[at]), source_blocks[at].date, at)
            for at in finder.like(changed, len(source_blocks))
            if len((whole | changed) & sources[at]) >= enough
        ]
        best = max(ranked, default=(0, "", 0))
        # The newest that says nearly as much is credited too, so that an old log cannot make the edit look old.
        latest = sorted((rank for rank in ranked if rank[0] * 2 >= best[0]), key=lambda rank: (rank[1], rank))[-1:]
        cited = tuple(source_blocks[at] for at in dict.fromkeys(rank[2] for rank in (best, *latest))) if ranked else ()
        inferred[id(each.block)] = Citation(BY_HAND, source_blocks=cited, entries=tuple(replaced), body=each.block.text)
    return (
        [each._replace(citation=inferred.get(id(each.block), each.citation)) for each in added],
        [
            each._replace(citation=inferred.get(id(each.successor), each.citation))
            if each.citation.verb == BY_HAND
            else each
            for each in removed
        ],
    )
