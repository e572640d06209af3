"""The rules on pins: only a log may change a pinned entry."""

from __future__ import annotations

from collections.abc import Iterator

from _dream.markdown import blocks
from _dream.markdown.pins import Pins
from _dream.privacy import secrets

from .case import Case, Objection
from .changes import Change, wording
from .conservation import remains


def pin_changed(case: Case, change: Change) -> Iterator[Objection]:
    """Whether the log overrules the pin is for the reader to say. With none, only a pin may take a pin's place."""
    block, citation, pins = change.block, change.citation, case.pins[change.path]
    if not block.is_entry or not pins.hold(block):
        return
    if _stands(case, change) or secrets.find(block.text) or remains(case, change):
        return
    if not citation.source_blocks or not (citation.body or case.policy.has_reader):
        fix = "Keep it, `replace` it from a log that overrules it, or `flag` it for the owner."
        yield case.refusal("PINNED", change, "is pinned", fix)
    elif not case.policy.has_reader and not _has_pinned_heir(case, change):
        cause = "is pinned, and no reader can say whether the log overrules it"
        yield case.objection("hold", "PINNED", change, cause, "Only the owner can let it go.")


def pin_left_behind(case: Case) -> Iterator[Objection]:
    """A moved entry must stay pinned, or it could be retired tomorrow."""
    moved = [move for move in case.changes.moved if move.block.is_entry and case.pins[move.path].hold(move.block)]
    pins = {path: Pins(case.policy.pins, blocks.parse(case.after[path])) for path in {move.to for move in moved}}
    for change in moved:
        if change.arrived and not pins[change.to].hold(change.arrived):
            fix = "Keep that heading or label with it; `move` does so if it names no heading."
            yield case.refusal("PINNED", change, "would lose the heading or label that pins it", fix)


def _has_pinned_heir(case: Case, change: Change) -> bool:
    """Whether a pinned text takes the entry's place, with as many pinned lines as all that it replaces."""
    old = "\n".join(block.text for _, block in change.citation.entries)
    before, after = (sum(map(case.has_pin_marker, text.split("\n"))) for text in (old, change.citation.body))
    return change.successor is not None and case.pins[change.path].hold(change.successor.block) and after >= before


def _stands(case: Case, change: Change) -> bool:
    """Whether each line of a removed entry is in the new text, word for word and as pinned as it was."""
    citation = change.citation
    if citation.verb == "rename":  # it changes only where a pointer leads
        return change.successor is not None or not case.has_pin_marker(change.block.text)
    for line in change.block.text.split("\n"):
        said, is_pinned = wording(line), case.has_pin_marker(line)
        is_kept = {(said, True), (said, is_pinned)} & case.lines_added
        is_merged = said in wording(citation.body) and (not is_pinned or case.has_pin_marker(citation.body))
        if said.strip() and not (is_kept or is_merged):
            return False
    return citation.verb != "retire"
