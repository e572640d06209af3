"""The rules on loss: how much may leave each file, and that only a log may change a pin."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from _dream.errors import Finding
from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.document import is_passing
from _dream.markdown.pins import Pins
from _dream.markdown.source_block import is_statement
from _dream.names import INDEX, is_topic
from _dream.privacy import secrets

from .case import IF_APPROVED, Case, Objection
from .changes import ALIKE, BY_HAND, Change, stems, wording

FREELY_TAKEN = 5  # entries that may leave a file in one run, however small it is
_NAMES_ITS_SUBJECT = 5  # content words, from which an entry is taken to stand without its heading


def emptied_index(case: Case) -> Iterator[Objection]:
    had_entries = any(block.is_entry for block in case.memory.blocks(INDEX))
    if INDEX in case.after and had_entries and not blocks.entries(case.index):
        fix = "Keep the current state and the pointers there; `move` and `fit` take detail out."
        yield Objection("refuse", Finding("INDEX_EMPTIED", f"{INDEX} would be left with no entry.", fix, INDEX))


def heavy_loss(case: Case) -> Iterator[Objection]:
    lost = _lost(case)
    losses = Counter(change.path for change in lost)
    promotions = Counter(change.path for change in lost if blocks.is_promotion(change.block))
    uncounted = Counter(change.path for change in lost if _points(change.block))  # by `count_facts`
    # A hand edit may keep an entry and hollow it out, so there each child counts.
    new_words = stems("\n".join(change.block.text for change in case.changes.added))
    for change in case.changes.removed:
        if change.citation.verb == BY_HAND and (change.successor or not remains(case, change)):
            for child in filter(None, map(stems, _children(change.block))):
                uncounted[change.path] += 1
                losses[change.path] += words.share(child, new_words) < ALIKE
    for path, taken in losses.items():
        parsed = case.memory.blocks(path)
        facts = count_facts(parsed) + uncounted[path]
        held = facts + sum(map(blocks.is_promotion, parsed))
        if taken <= allowance(held):  # the host's promotions make room only for their own clearing
            taken, held = taken - promotions[path], facts
        if taken > allowance(held):
            message = f"{taken} of the {held} entries of {path} would leave memory."
            yield _too_many(case, path, message, f"Move them to a topic, take at most {allowance(held)} tonight")


def steady_loss(case: Case) -> Iterator[Objection]:
    """With no reader to ask for a ground, what a model takes out without a log counts over recent nights too."""
    if case.policy.has_reader or case.policy.is_approved:
        return
    by_model = [old for old in _lost(case) if case.policy.edits_file or old.citation.verb == BY_HAND]
    for path, taken in Counter(old.path for old in by_model if not old.citation.source_blocks).items():
        earlier, held = case.history.lost_lately(path), count_facts(case.memory.blocks(path))
        if taken <= allowance(held) and taken + earlier > allowance(held + earlier):
            message = f"{path} has lost {earlier} entries lately with no log behind it, and {taken} more would leave."
            yield _too_many(case, path, message, "Cite the log that ends each, `move` them")


def pin_changed(case: Case) -> Iterator[Objection]:
    """Whether the log overrules the pin is for the reader to say. With none, only a pin may take a pin's place."""
    pinned = [old for old in case.changes.removed if old.block.is_entry and case.pins[old.path].is_pinned(old.block)]
    new_texts = [new.block.text for new in case.changes.added if pinned]
    new_words = "".join(map(wording, new_texts))
    new_pins = "".join(wording(text) for text in new_texts if case.has_pin_marker(blocks.without_comments(text)))
    for change in pinned:
        citation = change.citation
        if _pin_stands(case, change, new_words, new_pins) or secrets.find(change.block.text) or remains(case, change):
            continue
        if not citation.source_blocks or not (citation.body or case.policy.has_reader):
            fix = "Keep it, `replace` it from a log that overrules it, or `flag` it for the owner."
            yield case.objection("refuse", "PINNED", change, "is pinned", fix)
        elif not case.policy.has_reader and not _has_pinned_heir(case, change):
            cause = "is pinned, and no reader can say whether the log overrules it"
            yield case.objection("hold", "PINNED", change, cause, "Only the owner can let it go.")


def pin_left_behind(case: Case) -> Iterator[Objection]:
    """A moved entry must stay pinned, or it could be retired tomorrow."""
    pins_after = {path: Pins(case.policy.pins, parsed) for path, parsed in case.parsed.items()}
    for move in case.changes.moved:
        was_pinned = move.block.is_entry and case.pins[move.path].is_pinned(move.block)
        if was_pinned and move.arrived and not pins_after[move.to].is_pinned(move.arrived):
            fix = "Keep that heading or label with it; `move` does so if it names no heading."
            yield case.objection("refuse", "PINNED", move, "would lose the heading or label that pins it", fix)


def allowance(held: int) -> int:
    """Return how many entries one run may take out of a file that holds so many."""
    return max(FREELY_TAKEN, held // 4)


def count_facts(parsed: Iterable[Block]) -> int:
    """Count the entries, without pointers and the host's promotions: those would raise the allowance for facts."""
    return sum(block.is_entry and not _points(block) and not blocks.is_promotion(block) for block in parsed)


def remains(case: Case, change: Change) -> bool:
    """Whether an exact duplicate of a removed entry stays. "Allergic to nuts" under two names is two facts."""
    block = change.block
    for path, twin in case.possible_twins.get(words.verbatim(block.text), ()):
        if change.citation.verb == "rename" or (path, twin.subjects) == (change.path, block.subjects):
            return True
        needs_no_heading = len(stems(block.text)) >= _NAMES_ITS_SUBJECT or (path == INDEX) != (change.path == INDEX)
        if needs_no_heading or is_passing(block.headings) or is_passing(twin.headings):
            return True
    return False


def _lost(case: Case) -> list[Change]:
    """Return the facts that leave memory. A bare heading may be one, and a label that became a heading is not."""
    added, removed, moved, _ = case.changes
    new_titles = {words.gist(new.block.headings[-1]) for new in added if new.block.level}
    had_entries = {title for old in (*moved, *removed) if old.block.is_entry for title in old.block.headings}
    lost = []
    for change in removed:
        block = change.block
        if block.level > 1:
            is_fact = block.headings[-1] not in had_entries and is_statement(block, []) and not new_titles
        else:
            label = blocks.label_of(block)
            is_fact = block.is_entry and not (label and words.gist(label) in new_titles)
        if is_fact and not change.successor and not remains(case, change):
            lost.append(change)
    return lost


def _too_many(case: Case, path: str, message: str, fix: str) -> Objection:
    if case.policy.owner_decides:
        return Objection("warn", Finding("CONSERVATION", message, IF_APPROVED, path))
    return Objection("refuse", Finding("CONSERVATION", message, f"{fix}, or ask the owner by adding --review.", path))


def _points(block: Block) -> bool:
    return any(pointer.firm and is_topic(pointer.target) for pointer in pointers.find(block.text))


def _children(block: Block) -> list[str]:
    lines = block.text.split("\n")[1:]
    return [line for line in lines if block.kind == "fence" or blocks.without_marker(line) != line]


def _pin_stands(case: Case, change: Change, new_words: str, new_pins: str) -> bool:
    """Whether each line of a removed pin is in the new text, word for word and as pinned as it was."""
    if change.citation.verb == "rename":  # it changes only where a pointer leads
        return change.successor is not None or not case.has_pin_marker(change.block.text)
    for line in change.block.text.split("\n"):
        said = wording(line)
        if said.strip() and said not in (new_pins if case.has_pin_marker(line) else new_words):
            return False
    return change.citation.verb != "retire"


def _has_pinned_heir(case: Case, change: Change) -> bool:
    """Whether a pinned text takes the entry's place, with as many pinned lines as all that it replaces."""
    old = "\n".join(block.text for _, block in change.citation.entries)
    before = sum(map(case.has_pin_marker, old.split("\n")))
    after = sum(map(case.has_pin_marker, change.citation.body.split("\n")))
    return change.successor is not None and case.pins[change.path].is_pinned(change.successor.block) and after >= before
