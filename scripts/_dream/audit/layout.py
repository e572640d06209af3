"""Damage to a file's structure, by which entries that nobody changed come to mean something else."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from _dream.markdown import blocks, words
from _dream.markdown.document import is_marker

from .changes import BY_HAND, Change, Changes


class LayoutFault(NamedTuple):
    code: str
    change: Change
    cause: str
    fix: str


def of_commands(changes: Changes) -> Iterator[LayoutFault]:
    """A heading in a command's body takes in whatever follows it."""
    captured = next((each for each in changes.moved if each.citation.verb == BY_HAND), None)
    heading = next((each for each in changes.added if each.block.level and each.citation.body), None)
    if captured and heading:
        fix = "Name the heading in an `add` instead: add FILE > HEADING."
        yield LayoutFault("LAYOUT_DAMAGED", heading, "would become the heading of entries that no command names", fix)


def of_hand_edit(changes: Changes, after: Mapping[str, str], pins: Sequence[str]) -> Iterator[LayoutFault]:
    new = [each for each in changes.added if each.citation.verb == BY_HAND]
    kinds = {(each.path, each.block.kind) for each in new}
    has_new_pin = any(words.has_whole_word(each.block.raw, pins) for each in new)
    outlived = {title for each in changes.moved for title in each.block.headings}
    for change in (each for each in changes.removed if each.citation.verb == BY_HAND):
        block = change.block
        if (block.kind == "front-matter" or is_marker(block)) and (change.path, block.kind) not in kinds:
            yield LayoutFault("LAYOUT_DAMAGED", change, "is read by another tool, and would be gone", "Keep it.")
        if block.level and block.headings[-1] in outlived and words.has_whole_word(block.raw, pins) and not has_new_pin:
            yield LayoutFault(
                "PINNED", change, "is pinned, and its entries would stand without it", "Keep it above them."
            )
    for change in new:
        if blocks.closing_fence(change.block):
            yield LayoutFault("LAYOUT_DAMAGED", change, "opens a code fence that is never closed", "Close it.")
    held = Counter(
        _identity(path, block) for path in {each.path for each in new} for block in blocks.entries(after[path])
    )
    doubled = [each for each in new if held[_identity(each.path, each.block)] > 1]
    if len(doubled) > 1:
        yield LayoutFault(
            "LAYOUT_DAMAGED", doubled[0], f"is one of {len(doubled)} entries written twice", "Keep one of each."
        )


def _identity(path: str, block: blocks.Block) -> tuple[str, tuple[str, ...], str]:
    return path, block.subjects, words.verbatim(block.text)
