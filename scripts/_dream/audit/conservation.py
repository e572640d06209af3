"""How much a candidate takes out of each file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator

from _dream.markdown import blocks, words
from _dream.markdown.blocks import Block
from _dream.markdown.document import is_passing
from _dream.markdown.source_block import is_statement
from _dream.markdown.view import MemoryView
from _dream.names import INDEX

from .changes import BY_HAND, Change, Changes, stems

FREELY_TAKEN = 5  # entries that may leave a file in one run, however small it is
_NAMES_ITS_SUBJECT = 5  # content words, from which an entry is taken to stand without its heading


def heavy_losses(
    memory: MemoryView, changes: Changes, remains: Callable[[Change], bool]
) -> Iterator[tuple[str, int, int]]:
    """Each file that loses too much, with how many entries it loses and how many it held."""
    titles = {words.gist(each.block.headings[-1]) for each in changes.added if each.block.level}
    outlived = {
        title for each in (*changes.moved, *changes.removed) if each.block.is_entry for title in each.block.headings
    }
    dropped = [each for each in changes.removed if not each.successor and _is_a_loss(each.block, titles, outlived)]
    # No command named an entry that a hand edit keeps but hollows out, so each of its children counts by itself.
    reworked = [each for each in changes.removed if each.successor and each.citation.verb == BY_HAND]
    children = [(each.path, stems(line)) for each in reworked for line in _children(each.block)]
    if len(dropped) + len(children) <= FREELY_TAKEN:
        return
    new_words = stems("\n".join(each.block.text for each in changes.added)) if children else set()
    losses = Counter(each.path for each in dropped if not remains(each))
    losses.update(path for path, own in children if own and words.share(own, new_words) < 0.4)
    nested = Counter(path for path, _ in children)
    for path, taken in losses.items():
        held = count_entries(memory, path) + nested[path]
        if taken > FREELY_TAKEN and taken > held / 4:
            yield path, taken, held


def is_duplicate(one: tuple[str, Block], other: tuple[str, Block]) -> bool:
    """Of two entries with the same words, each with its file. "Allergic to nuts" under two names is two facts."""
    if len(stems(one[1].text)) >= _NAMES_ITS_SUBJECT or (one[0] == INDEX) != (other[0] == INDEX):
        return True
    if any(is_passing(block.headings) for _, block in (one, other)):
        return True
    return one[0] == other[0] and one[1].subjects == other[1].subjects


def _is_a_loss(block: Block, new_titles: set[str], titles_of_entries: set[str]) -> bool:
    """A label that has become a heading is none. A heading with nothing under it is one, if it was a note itself."""
    if block.level:
        return block.headings[-1] not in titles_of_entries and is_statement(block, []) and not new_titles
    label = blocks.label_of(block)
    return block.is_entry and not (label and words.gist(label) in new_titles)


def count_entries(memory: MemoryView, path: str) -> int:
    return sum(block.is_entry for block in memory.blocks(path))


def _children(block: Block) -> list[str]:
    lines = block.text.split("\n")[1:] if block.kind in ("item", "fence") else []
    return [line for line in lines if block.kind == "fence" or blocks.without_marker(line) != line]
