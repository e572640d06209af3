"""The rules on loss: how much a candidate may take out of each file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from _dream.errors import Finding
from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.document import is_passing
from _dream.markdown.source_block import is_statement
from _dream.names import INDEX, is_topic

from .case import IF_APPROVED, Case, Objection, Severity
from .changes import BY_HAND, Change, Changes, stems

FREELY_TAKEN = 5  # entries that may leave a file in one run, however small it is
_NAMES_ITS_SUBJECT = 5  # content words, from which an entry is taken to stand without its heading


def emptied_index(case: Case) -> Iterator[Objection]:
    if (
        INDEX in case.after
        and not blocks.entries(case.index)
        and any(block.is_entry for block in case.memory.blocks(INDEX))
    ):
        fix = "Keep the current state and the pointers there; `move` and `fit` take detail out."
        yield Objection("refuse", Finding("INDEX_EMPTIED", f"{INDEX} would be left with no entry.", fix, INDEX))


def heavy_loss(case: Case) -> Iterator[Objection]:
    dropped, children = _dropped(case.changes), _children_of_reworked(case.changes)
    if len(dropped) + len(children) <= FREELY_TAKEN:
        return
    new_words = stems("\n".join(change.block.text for change in case.changes.added)) if children else set()
    lost = [change for change in dropped if not remains(case, change)]
    losses = Counter(change.path for change in lost)
    lost_promotions = Counter(change.path for change in lost if blocks.is_promotion(change.block))
    losses.update(path for path, own in children if own and words.share(own, new_words) < 0.4)
    also_held = Counter(path for path, _ in children)
    also_held.update(change.path for change in dropped if _points(change.block))
    for path, taken in losses.items():
        parsed = case.memory.blocks(path)
        held = count_facts(parsed) + also_held[path]
        # The host's promotions make room for their own clearing, but not for the loss of other entries.
        with_promotions = held + sum(map(blocks.is_promotion, parsed))
        if taken > allowance(with_promotions):
            yield _too_many(case, path, taken, with_promotions)
        elif (others := taken - lost_promotions[path]) > allowance(held):
            yield _too_many(case, path, others, held)


def steady_loss(case: Case) -> Iterator[Objection]:
    """With no reader to ask for a ground, what a model takes out without a log counts over recent nights too."""
    if case.policy.has_reader or case.policy.is_approved:
        return
    by_model = (old for old in _dropped(case.changes) if case.policy.edits_file or old.citation.verb == BY_HAND)
    groundless = Counter(old.path for old in by_model if not (old.citation.source_blocks or remains(case, old)))
    for path, taken in groundless.items():
        earlier, held = case.history.lost_lately(path), count_facts(case.memory.blocks(path))
        if earlier and taken <= allowance(held) and taken + earlier > allowance(held + earlier):
            message = f"{path} has lost {earlier} entries lately with no log behind it, and {taken} more would leave."
            fix = "Cite the log that ends each, `move` them, or ask the owner by adding --review."
            severity: Severity = "warn" if case.policy.owner_decides else "refuse"
            yield Objection(severity, Finding("CONSERVATION", message, fix, path))


def allowance(held: int) -> int:
    """How many entries one run may take out of a file that holds so many."""
    return max(FREELY_TAKEN, held // 4)


def count_facts(parsed: Iterable[Block]) -> int:
    """Count the entries, without pointers and the host's promotions: those would raise the allowance for facts."""
    return sum(block.is_entry and not _points(block) and not blocks.is_promotion(block) for block in parsed)


def _points(block: Block) -> bool:
    return any(pointer.firm and is_topic(pointer.target) for pointer in pointers.find(block.text))


def remains(case: Case, change: Change) -> bool:
    """Whether an exact duplicate of a removed entry stays somewhere in memory."""
    twins = case.possible_twins.get(words.verbatim(change.block.text), ())
    is_merged = change.citation.verb == "rename"  # its section and its twin's have become one
    return any(is_merged or _is_duplicate((change.path, change.block), twin) for twin in twins)


def _too_many(case: Case, path: str, taken: int, held: int) -> Objection:
    message = f"{taken} of the {held} entries of {path} would leave memory."
    if case.policy.owner_decides:
        return Objection("warn", Finding("CONSERVATION", message, IF_APPROVED, path))
    most = allowance(held)
    fix = f"Move them to a topic instead, or take at most {most} tonight, or ask the owner by adding --review."
    return Objection("refuse", Finding("CONSERVATION", message, fix, path))


def _dropped(changes: Changes) -> list[Change]:
    titles = {words.gist(change.block.headings[-1]) for change in changes.added if change.block.level}
    left = (change.block for change in (*changes.moved, *changes.removed) if change.block.is_entry)
    outlived = {title for block in left for title in block.headings}
    return [change for change in changes.removed if not change.successor and _is_a_loss(change.block, titles, outlived)]


def _children_of_reworked(changes: Changes) -> list[tuple[str, set[str]]]:
    """Return the children of the entries that a hand edit reworks: it may keep an entry and hollow it out."""
    reworked = [change for change in changes.removed if change.successor and change.citation.verb == BY_HAND]
    return [(change.path, stems(line)) for change in reworked for line in _children(change.block)]


def _is_duplicate(one: tuple[str, Block], other: tuple[str, Block]) -> bool:
    """Whether two entries with the same words are one fact. "Allergic to nuts" under two names is two."""
    if len(stems(one[1].text)) >= _NAMES_ITS_SUBJECT or (one[0] == INDEX) != (other[0] == INDEX):
        return True
    if any(is_passing(block.headings) for _, block in (one, other)):
        return True
    return one[0] == other[0] and one[1].subjects == other[1].subjects


def _is_a_loss(block: Block, new_titles: set[str], titles_of_entries: set[str]) -> bool:
    """Whether a removed block held a fact: a bare heading may, and a label that became a heading does not."""
    if block.level:
        is_bare = block.level > 1 and block.headings[-1] not in titles_of_entries
        return is_bare and is_statement(block, []) and not new_titles
    label = blocks.label_of(block)
    return block.is_entry and not (label and words.gist(label) in new_titles)


def _children(block: Block) -> list[str]:
    lines = block.text.split("\n")[1:] if block.kind in ("item", "fence") else []
    return [line for line in lines if block.kind == "fence" or blocks.without_marker(line) != line]
