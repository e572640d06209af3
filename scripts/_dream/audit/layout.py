"""The rules on a file's structure, whose damage makes entries that nobody changed mean something else."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from _dream.markdown import blocks, words
from _dream.markdown.document import is_marker

from .case import Case, Objection
from .changes import BY_HAND, Change


def captured_entries(case: Case) -> Iterator[Objection]:
    """A heading in a command's body takes in whatever follows it."""
    is_captured = any(change.citation.verb == BY_HAND for change in case.changes.moved)
    heading = next((change for change in case.changes.added if change.block.level and change.citation.body), None)
    if case.policy.edits_file and is_captured and heading:
        fix = "Name the heading in an `add` instead: add FILE > HEADING."
        yield case.refusal("LAYOUT_DAMAGED", heading, "would become the heading of entries that no command names", fix)


def lost_structure(case: Case) -> Iterator[Objection]:
    new = _by_hand(case, case.changes.added)
    kinds = {(change.path, change.block.kind) for change in new}
    has_new_pin = any(case.has_pin_marker(change.block.raw) for change in new)
    outlived = {title for change in case.changes.moved for title in change.block.headings}
    for change in _by_hand(case, case.changes.removed):
        block = change.block
        if (block.kind == "front-matter" or is_marker(block)) and (change.path, block.kind) not in kinds:
            yield case.refusal("LAYOUT_DAMAGED", change, "is read by another tool, and would be gone", "Keep it.")
        if block.kind == "conflict":
            yield case.refusal(
                "LAYOUT_DAMAGED", change, "is a merge conflict, which the owner settles", "Keep it whole."
            )
        if block.level and block.headings[-1] in outlived and case.has_pin_marker(block.raw) and not has_new_pin:
            cause = "is pinned, and its entries would stand without it"
            yield case.refusal("PINNED", change, cause, "Keep it above them.")


def open_fence(case: Case) -> Iterator[Objection]:
    for change in _by_hand(case, case.changes.added):
        if blocks.closing_fence(change.block):
            yield case.refusal("LAYOUT_DAMAGED", change, "opens a code fence that is never closed", "Close it.")


def doubled_entries(case: Case) -> Iterator[Objection]:
    new = _by_hand(case, case.changes.added)
    paths = {change.path for change in new}
    held = Counter(_identity(path, block) for path in paths for block in blocks.entries(case.after[path]))
    doubled = [change for change in new if held[_identity(change.path, change.block)] > 1]
    if len(doubled) > 1:
        cause = f"is one of {len(doubled)} entries written twice"
        yield case.refusal("LAYOUT_DAMAGED", doubled[0], cause, "Keep one of each.")


def _by_hand(case: Case, changes: Sequence[Change]) -> list[Change]:
    """An edits file has none: there, a change without a command is a side effect of one."""
    return [] if case.policy.edits_file else [change for change in changes if change.citation.verb == BY_HAND]


def _identity(path: str, block: blocks.Block) -> tuple[str, tuple[str, ...], str]:
    return path, block.subjects, words.verbatim(block.text)
