"""What differs between memory and a candidate, found from the texts alone, whoever wrote them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from _dream.edits.draft import Citation, Draft, Question
from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.similarity import Index
from _dream.markdown.source_block import AGENT, Origin, SourceBlock

BY_HAND: Final = "edit"  # the verb of a change that no command accounts for
ALIKE = 0.4  # the share of an entry's words that a text must hold to carry it on

_MERGED_UNSEEN = 3  # entries that one new entry may carry on without a word of their own in it
_ASIDES = re.compile(rf"{words.ISO_DATE}|\[[xX]\]|\[score=[^\[\]\n]{{0,200}}\]")
_CANDIDATES = 24  # compared with each entry, so that rewriting a whole file stays linear


@dataclass(eq=False)
class Change:
    """One block that comes, goes or moves. Two changes are never equal, whatever their texts."""

    path: str
    block: Block
    citation: Citation = field(default_factory=lambda: Citation(BY_HAND))
    is_new: bool = False  # its block is the candidate's, not memory's
    to: str = ""  # of a move: the file it went to
    arrived: Block | None = None  # of a move: as it stands there
    successor: Change | None = None  # of a removal: the new entry that carries it on
    source_line: tuple[str, str] | None = None  # of a new entry: the day and gist of the line that it draws on most
    origin: Origin = AGENT  # set by the audit, before any rule runs


class Changes(NamedTuple):
    added: list[Change]
    removed: list[Change]
    moved: list[Change]
    questions: Sequence[Question] = ()  # they change nothing, but their sources count as used


def compare(draft: Draft, after: dict[str, str], source_blocks: Sequence[SourceBlock]) -> Changes:
    """Return how the texts `after` differ from memory. The draft gives each change its command, if it has one."""
    old, new = [], []
    for path, text in after.items():
        old += [Change(path, block) for block in draft.memory.blocks(path) if _has_content(block)]
        new += [Change(path, block, is_new=True) for block in blocks.parse(text) if _has_content(block)]
    _, old, new = _match(old, new, lambda change: (change.path, change.block.headings, change.block.raw))
    _, old, new = _match(old, new, lambda change: (change.path, change.block.headings, _verbatim(change)))
    for side, citations in ((old, draft.departures), (new, draft.arrivals)):
        for change in side:
            change.citation = citations.get((change.path, _verbatim(change)), change.citation)
    moves, removed, added = _match(old, new, _verbatim)
    moved = []
    for move, arrival in moves:
        move.to, move.arrived = arrival.path, arrival.block
        if move.block.is_entry or move.citation.verb != BY_HAND:
            moved.append(move)
    heirs = [change for change in added if change.block.is_entry]
    _pair_by_likeness(removed, heirs)
    _pair_by_command(removed, added)
    _cite_for_hand_edits(heirs, removed, source_blocks)
    return Changes(added, removed, moved, draft.questions)


def stems(text: str) -> set[str]:
    """Return what a text is about, whatever its dates, word endings, and the host's comments and scores."""
    return words.stems(_ASIDES.sub(" ", blocks.without_marker(blocks.without_comments(text).lstrip("\n"))))


def only_points(text: str) -> bool:
    """Whether a text says nothing but where a file is. One word more may be a claim: "Sold, see memory/van.md"."""
    return "<!--" not in text and pointers.is_bare(text, spare_words=0)


def wording(text: str) -> str:
    """Return the words that are not struck out, in order and between spaces, so that `in` finds a run of them."""
    standing = re.sub(r"~~[^~\n]*~~", " ", blocks.without_comments(text))
    unmarked = " ".join(map(blocks.without_marker, standing.splitlines()))
    return f" {' '.join(words.tokens(unmarked))} "


def _has_content(block: Block) -> bool:
    return block.kind not in ("blank", "rule", "notice") and block.text != "<!-- -->"


def _verbatim(change: Change) -> str:
    return words.verbatim(change.block.text)


def _match(
    old: list[Change], new: list[Change], key: Callable[[Change], Hashable]
) -> tuple[list[tuple[Change, Change]], list[Change], list[Change]]:
    """Return the pairs with equal keys, then what is left on each side."""
    waiting = defaultdict(list)
    for change in reversed(old):
        waiting[key(change)].append(change)
    pairs = {}
    unmatched = []
    for change in new:
        if equals := waiting.get(key(change)):
            pairs[equals.pop()] = change
        else:
            unmatched.append(change)
    return list(pairs.items()), [change for change in old if change not in pairs], unmatched


def _pair_by_likeness(removed: list[Change], added: list[Change]) -> None:
    """Give each removed entry the new one that rewords, shortens, merges or updates it, if there is one."""
    gone = [old for old in removed if old.block.is_entry and old.citation.verb not in ("retire", "rename")]
    heirs = [new for new in added if new.citation.verb != "rename"]
    terms = {change: stems(change.block.text) for change in (*gone, *heirs)}
    index = Index(terms[heir] for heir in heirs)
    # A merge often turns the subject that entries repeated into a heading or a column.
    placed = [terms[new] | stems("\n".join((*new.block.headings[-2:], new.block.table_head))[-2000:]) for new in heirs]
    leads = {change: change.block.text.partition("\n")[0] for change in terms}
    pairs = []
    for position, old in enumerate(gone):
        for at in index.like(terms[old], _CANDIDATES, near=position * len(heirs) // len(gone)):
            heir = heirs[at]
            kept, fills = words.share(terms[old], placed[at]), words.share(terms[heir], terms[old])
            is_shortened = fills >= 0.6 and len(terms[heir]) > 1
            if kept >= ALIKE or is_shortened or leads[old] == leads[heir]:
                pairs.append((kept, fills, old, heir))
    carried: Counter[Change] = Counter()
    for kept, _, old, heir in sorted(pairs, key=lambda pair: pair[:2], reverse=True):
        leaves_trace = kept >= ALIKE and not terms[old].isdisjoint(terms[heir])
        is_repeat = kept >= 0.6 and carried[heir] < _MERGED_UNSEEN
        if not old.successor and (leaves_trace or is_repeat or not carried[heir]):
            old.successor = heir
            carried[heir] += 1
            terms[heir] -= terms[old]  # so that a word is the trace of one entry only


def _pair_by_command(removed: list[Change], added: list[Change]) -> None:
    """Pair what is left within each command. One word in common with the old entry or its source will do."""
    paired = {old.successor for old in removed}
    spare = defaultdict(list)
    for new in reversed(added):
        is_text = new.citation.verb == "replace" and new.block.is_entry
        is_mended_pointer = new.citation.verb == "rename" and new.citation.body
        if (is_text or is_mended_pointer) and new not in paired:
            spare[new.citation].append(new)
    cited = {citation: stems("\n".join(source.text for source in citation.source_blocks)) for citation in spare}
    for old in removed:
        if (left := spare.get(old.citation)) and not old.successor:
            said = stems(left[-1].block.text)
            if old.citation.verb == "rename" or said & stems(old.block.text) or said & cited[old.citation]:
                old.successor = left.pop()


def _cite_for_hand_edits(heirs: list[Change], removed: list[Change], sources: Sequence[SourceBlock]) -> None:
    """Credit each hand edit to the entries that it carries on, and to the sources that best hold what changed."""
    forebears: dict[Change, list[Change]] = {new: [] for new in heirs if new.citation.verb == BY_HAND}
    if not forebears:
        return
    for old in removed:
        if old.successor in forebears:
            forebears[old.successor].append(old)
    index = Index(stems("\n".join((*source.headings, source.text))) for source in sources)
    for new, replaced in forebears.items():
        earlier = stems("\n".join(old.block.text for old in replaced))
        cited = _best_sources(stems(new.block.text), earlier, index, sources)
        entries = tuple((old.path, old.block) for old in replaced)
        new.citation = Citation(BY_HAND, source_blocks=cited, entries=entries, body=new.block.text)
        for old in replaced:
            if old.citation.verb == BY_HAND:
                old.citation = new.citation


def _best_sources(
    whole: set[str], earlier: set[str], index: Index, sources: Sequence[SourceBlock]
) -> tuple[SourceBlock, ...]:
    changed = whole - earlier or earlier - whole or whole
    enough = min(max(2, min(len(whole) / 3, len(changed) + 1, 4)), len(whole | changed))
    ranked = []
    for at in index.like(changed, _CANDIDATES):
        if len((whole | changed).intersection(index.texts[at])) >= enough:
            ranked.append((len(changed.intersection(index.texts[at])), sources[at].date, at))
    if not ranked:
        return ()
    most, _, best = max(ranked)
    # The newest that says nearly as much is credited too, so that an old log cannot make the edit look old.
    _, _, latest = max((day, held, at) for held, day, at in ranked if held * 2 >= most)
    return tuple(sources[at] for at in dict.fromkeys((best, latest)))
