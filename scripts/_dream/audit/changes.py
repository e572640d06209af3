"""What differs between memory and a candidate, found from the texts alone, whoever wrote them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

from _dream.edits.draft import Citation, Draft, Question
from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.similarity import Index
from _dream.markdown.source_block import AGENT, Origin, SourceBlock

BY_HAND: Final = "edit"  # the verb of a change that no command accounts for

_MERGED_UNSEEN = 3  # entries that one new entry may carry on without a word of their own in it
_ASIDES = re.compile(rf"{words.ISO_DATE}|\[[xX]\]|\[score=[^\[\]\n]{{0,200}}\]")
_CANDIDATES = 24  # compared with each entry, so that rewriting a whole file stays linear


@dataclass(eq=False)
class Change:
    """One block that comes, goes or moves. Two changes are never equal, whatever their texts."""

    path: str
    block: Block
    citation: Citation
    to: str = ""  # of a move: the file it went to
    successor: Change | None = None  # of a removal: the new entry that carries it on
    source_line: tuple[str, str] | None = None  # of a new entry: the day and gist of the line that it draws on most
    arrived: Block | None = None  # of a move: as it stands there
    origin: Origin = AGENT  # set by the case, before any rule runs


class Changes(NamedTuple):
    added: list[Change]
    removed: list[Change]
    moved: list[Change]
    questions: Sequence[Question] = ()  # they change nothing, but their sources count as used


_Placed = tuple[str, Block]
_Terms = dict[Change, set[str]]


def compare(draft: Draft, after: dict[str, str], source_blocks: Sequence[SourceBlock]) -> Changes:
    old, new, moves = between(draft.memory.blocks, after)

    def explained(placed: _Placed, reasons: dict[tuple[str, str], Citation], to: str = "") -> Change:
        return Change(*placed, reasons.get((placed[0], words.verbatim(placed[1].text)), Citation(BY_HAND)), to)

    added = [explained(placed, draft.arrivals) for placed in new]
    removed = [explained(placed, draft.departures) for placed in old]
    moved = [explained(source, draft.departures, to) for source, (to, _) in moves]
    for change, (_, (_, arrived)) in zip(moved, moves):
        change.arrived = arrived
    mended = {change.citation: change for change in added if change.citation.verb == "rename" and change.citation.body}
    for change in removed:
        change.successor = mended.get(change.citation)
    _find_successors(
        [change for change in removed if change.citation.verb != "rename"],
        [change for change in added if change.block.is_entry and change.citation not in mended],
    )
    _infer_citations(added, removed, source_blocks)
    moved = [change for change in moved if change.block.is_entry or change.citation.verb != BY_HAND]
    return Changes(added, removed, moved, draft.questions)


def between(
    before: Callable[[str], list[Block]], after: dict[str, str]
) -> tuple[list[_Placed], list[_Placed], list[tuple[_Placed, _Placed]]]:
    """The blocks that go, those that come, and those that move."""
    old = [(path, block) for path in after for block in before(path) if _has_content(block)]
    new = [(path, block) for path, text in after.items() for block in blocks.parse(text) if _has_content(block)]
    _, old, new = _match(old, new, lambda path, block: (path, block.headings, block.raw))
    _, old, new = _match(old, new, lambda path, block: (path, block.headings, words.verbatim(block.text)))
    moves, old, new = _match(old, new, lambda _, block: words.verbatim(block.text))
    return old, new, moves


def _has_content(block: Block) -> bool:
    return block.kind not in ("blank", "rule", "notice") and block.text != "<!-- -->"


def _match(
    old: list[_Placed], new: list[_Placed], key: Callable[[str, Block], Hashable]
) -> tuple[list[tuple[_Placed, _Placed]], list[_Placed], list[_Placed]]:
    """The pairs with equal keys, then what is left on each side."""
    waiting: defaultdict[Hashable, list[int]] = defaultdict(list)
    for position in reversed(range(len(old))):
        waiting[key(*old[position])].append(position)
    pairs, unmatched = [], []
    for placed in new:
        if positions := waiting.get(key(*placed)):
            pairs.append((old[positions.pop()], placed))
        else:
            unmatched.append(placed)
    return pairs, [old[position] for position in sorted(at for left in waiting.values() for at in left)], unmatched


def stems(text: str) -> set[str]:
    """Return what a text is about, whatever its dates, word endings, and the host's comments and scores."""
    return words.stems(_ASIDES.sub(" ", blocks.without_marker(blocks.without_comments(text).lstrip("\n"))))


def only_points(text: str) -> bool:
    """Whether a text says nothing but where a file is. One word more may be a claim: "Sold, see memory/van.md"."""
    return "<!--" not in text and pointers.is_bare(text, spare_words=0)


def wording(text: str) -> str:
    """Return the words that stand, in order and each between spaces, so that `in` finds a run of them."""
    standing = re.sub(r"~~[^~\n]*~~", " ", blocks.without_comments(text))
    return f" {' '.join(word for line in standing.splitlines() for word in words.tokens(blocks.without_marker(line)))} "


def _find_successors(removed: list[Change], heirs: list[Change]) -> None:
    """Pair each removed entry with the new one that rewords, shortens, merges or updates it, if there is one."""
    if not heirs or not removed:
        return
    terms = {change: stems(change.block.text) for change in heirs}
    for change in removed:
        terms[change] = (
            stems(change.block.text) if change.block.is_entry and change.citation.verb != "retire" else set()
        )
    carried: Counter[Change] = Counter()
    claimed: defaultdict[Change, set[str]] = defaultdict(set)
    for kept, old, heir in _alike(removed, heirs, terms):
        has_trace = bool((terms[old] & terms[heir]) - claimed[heir])
        is_merged = (kept >= 0.4 and has_trace) or (kept >= 0.6 and carried[heir] < _MERGED_UNSEEN)
        if not old.successor and (is_merged or not carried[heir]):
            old.successor = heir
            carried[heir] += 1
            claimed[heir] |= terms[old]
    _pair_by_command(removed, [change for change in heirs if not carried[change]], terms)


def _alike(removed: list[Change], heirs: list[Change], terms: _Terms) -> list[tuple[float, Change, Change]]:
    """Pairs of an old and a new entry, the likeliest first, each with the share of the old one that is kept."""
    # A merge often turns the subject that entries repeated into a heading or a column.
    placed = [terms[change] | _setting(change.block) for change in heirs]
    old_leads, new_leads = ([change.block.text.partition("\n")[0] for change in side] for side in (removed, heirs))
    index = Index(terms[heir] for heir in heirs)
    pairs = []
    for at, old in enumerate(removed):
        for heir in index.like(terms[old], _CANDIDATES, at * len(heirs) // len(removed)):
            body = terms[heirs[heir]]
            kept, shared = words.share(terms[old], placed[heir]), len(terms[old] & body)
            is_shortened = shared >= 2 and shared >= 0.6 * len(body)
            if kept >= 0.4 or is_shortened or old_leads[at] == new_leads[heir]:
                pairs.append((-kept, -shared / len(body), at, heir))
    return [(-lack, removed[at], heirs[heir]) for lack, _, at, heir in sorted(pairs)]


def _pair_by_command(removed: list[Change], unpaired: list[Change], terms: _Terms) -> None:
    """What a command says it replaces needs less likeness: a word in common with the old entry or with its source."""
    spare: defaultdict[Citation, list[Change]] = defaultdict(list)
    for heir in reversed(unpaired):
        if heir.citation.verb == "replace":
            spare[heir.citation].append(heir)
    cited = {citation: stems("\n".join(source.text for source in citation.source_blocks)) for citation in spare}
    for old in removed:
        left = spare.get(old.citation)
        if left and not old.successor and (terms[left[-1]] & terms[old] or terms[left[-1]] & cited[old.citation]):
            old.successor = left.pop()


def _setting(block: Block) -> set[str]:
    return stems("\n".join((*block.headings[-2:], block.table_head[:1000]))[-2000:])


def _infer_citations(added: list[Change], removed: list[Change], source_blocks: Sequence[SourceBlock]) -> None:
    """A hand edit cites nothing, so it is credited to the sources that best hold what changed in it."""
    by_hand = [change for change in added if change.citation.verb == BY_HAND and change.block.is_entry]
    if not by_hand:
        return
    index = Index(stems("\n".join((*source.headings, source.text))) for source in source_blocks)
    forebears: defaultdict[Change | None, list[Change]] = defaultdict(list)
    for old in removed:
        forebears[old.successor].append(old)
    for new in by_hand:
        replaced = tuple((old.path, old.block) for old in forebears[new])
        earlier = stems("\n".join(block.text for _, block in replaced))
        cited = _best_sources(stems(new.block.text), earlier, index, source_blocks)
        new.citation = Citation(BY_HAND, source_blocks=cited, entries=replaced, body=new.block.text)
        for old in forebears[new]:
            old.citation = new.citation if old.citation.verb == BY_HAND else old.citation


def _best_sources(
    whole: set[str], earlier: set[str], index: Index, source_blocks: Sequence[SourceBlock]
) -> tuple[SourceBlock, ...]:
    changed = whole - earlier or earlier - whole or whole
    enough = min(max(2, min(len(whole) / 3, len(changed) + 1, 4)), len(whole | changed))
    ranked = [
        (len(changed.intersection(index.texts[at])), source_blocks[at].date, at)
        for at in index.like(changed, _CANDIDATES)
        if len((whole | changed).intersection(index.texts[at])) >= enough
    ]
    if not ranked:
        return ()
    best = max(ranked)
    # The newest that says nearly as much is credited too, so that an old log cannot make the edit look old.
    latest = max((rank for rank in ranked if rank[0] * 2 >= best[0]), key=lambda rank: (rank[1], rank))
    return tuple(source_blocks[at] for at in dict.fromkeys((best[2], latest[2])))
