"""The rule on pins: only a source that speaks of a pinned entry may change it."""

from __future__ import annotations

from collections.abc import Iterator

from _dream.markdown import blocks
from _dream.markdown.pins import Pins
from _dream.privacy import secrets

from .case import Case, Objection
from .changes import Change, stems
from .cited import wording
from .conservation import remains


def pin_changed(case: Case, change: Change) -> Iterator[Objection]:
    block = change.block
    if not block.is_entry or not case.pins[change.path].hold(block):
        return
    if _is_allowed(case, change) or secrets.find(block.text) or remains(case, change):
        return
    if change.successor and change.citation.source_blocks and "\n" not in block.text:
        # It may be overruled in words that are all new, which only the owner can tell.
        cause = "is pinned, and neither the cited log nor the new text has a word in common with it"
        yield case.objection("hold", "PINNED", change, cause, "Only the owner can let it go.")
    else:
        fix = "Keep it, `replace` it from a log that overrules it, or `flag` it for the owner."
        yield case.refusal("PINNED", change, "is pinned", fix)


def pin_left_behind(case: Case) -> Iterator[Objection]:
    """Or a move tonight would leave the entry free to be retired tomorrow."""
    moved = [each for each in case.changes.moved if each.block.is_entry and case.pins[each.path].hold(each.block)]
    pins = {path: Pins(case.policy.pins, blocks.parse(case.after[path])) for path in {each.to for each in moved}}
    for change in moved:
        if change.arrived and not pins[change.to].hold(change.arrived):
            fix = "Keep that heading or label with it; `move` does so if it names no heading."
            yield case.refusal("PINNED", change, "would lose the heading or label that pins it", fix)


def _is_allowed(case: Case, change: Change) -> bool:
    citation = change.citation
    if citation.verb == "retire":
        return False
    if citation.verb == "rename":  # it changes only where a pointer leads
        return change.successor is not None or not case.has_pin_marker(change.block.text)
    lines = [line for line in change.block.text.split("\n") if wording(line).strip()]
    gone = [line for line in lines if not _stands(case, change, line)]
    if not (citation.source_blocks and citation.body):
        return not gone
    is_all_pinned = len(lines) == 1 or case.pins[change.path].stand_over(change.block)
    return all(_is_addressed(case, change, line) for line in gone if is_all_pinned or case.has_pin_marker(line))


def _stands(case: Case, change: Change, line: str) -> bool:
    """Whether a removed entry's line is in the new text, word for word and as pinned as it was."""
    is_pinned = case.has_pin_marker(line)
    if {(wording(line), True), (wording(line), is_pinned)} & case.lines_added:
        return True
    return wording(line) in case.cited(change).wording and (not is_pinned or case.has_pin_marker(change.citation.body))


def _is_addressed(case: Case, change: Change, line: str) -> bool:
    """A source that is cited for something else does not overrule a pin."""
    subject, cited = stems(line) - stems(" ".join(case.policy.pins)), case.cited(change)
    return not subject or bool(subject & cited.source_stems or subject & cited.body_stems)
