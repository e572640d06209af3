"""The rules on time: old evidence may not overrule new, nor bring back what was closed."""

from __future__ import annotations

from collections.abc import Iterator

from _dream.errors import Finding
from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import newest

from .ages import dates_from, stated_on
from .case import IF_APPROVED, Case, Objection
from .changes import BY_HAND, Change, stems, wording


def reopened(case: Case, change: Change) -> Iterator[Objection]:
    heir = change.successor
    if (
        heir
        and _box(change.block) in ("[x]", "[X]")
        and _box(heir.block) == "[ ]"
        and not change.citation.source_blocks
    ):
        fix = "Leave it ticked, or cite the log that opens it again."
        yield case.refusal("CLOSED_ENTRY", change, "is done, and no source says otherwise", fix)


def older_source(case: Case, change: Change) -> Iterator[Objection]:
    text, body, policy = change.block.text, change.citation.body, case.policy
    source = newest(change.citation.source_blocks)
    if not source or not change.block.is_entry:
        return
    age = dates_from(text, case.history, policy.today, since=source) or policy.cutoff
    if age > source:  # only now is it worth reading the earlier months
        age = dates_from(text, case.history, policy.today) or policy.cutoff
    # A date in the text may be the day of an event, and not of writing. The reader sees both, and can tell.
    is_from_text = age == stated_on(text, policy.today) and not case.history.written(words.gist(text), "")
    if age <= source or (is_from_text and policy.has_reader):
        return
    if body and stems(text) <= stems(body) and wording(text) in wording(body):  # it is only added to
        return
    is_assumed = age == policy.cutoff and not stated_on(text, policy.today)
    basis = "has no date, so it counts as of the first run's cutoff," if is_assumed else "dates from"
    cause = f"{basis} {age}, which is later than its cited source of {source}"
    fix = "Leave it. `add` the older fact with its date as history, or `flag` the entry."
    if not is_assumed:
        yield case.refusal("OLDER_SOURCE", change, cause, fix)
    elif policy.owner_decides:
        yield case.objection("warn", "OLDER_SOURCE", change, cause, IF_APPROVED)
    else:
        yield case.refusal("OLDER_SOURCE", change, cause, f"{fix} If the log is right, ask the owner with --review.")


def comeback(case: Case, change: Change) -> Iterator[Objection]:
    source = newest(change.citation.source_blocks)
    forgotten = case.shown.screen.forgotten_on(change.block.text)
    if forgotten and source <= forgotten:
        file, line = case.location(change)
        message = f"{file} line {line}: new text holds what the owner had forgotten on {forgotten}."
        yield Objection("refuse", Finding("FORGOTTEN", message, "Leave it out.", file, line), change)
    elif change.block.is_entry and (source or _is_groundless(change)):
        gist = words.gist(change.block.text)
        written = "" if change.citation.entries else case.history.written(gist, source)
        was_closed, was_deleted = case.history.gone(gist, source) > source, written and written >= source
        if (was_closed or was_deleted or _restates_closed(case, change)) and gist not in case.gists_before:
            evidence = f"its source of {source} is not newer than that" if source else "no log brings it back"
            cause = f"was taken out of memory, and {evidence}"
            yield case.refusal("CLOSED_ENTRY", change, cause, "Leave it out, or `flag` it for the owner.")


def _restates_closed(case: Case, change: Change) -> bool:
    """Whether its line was read before, as happens when a heading is edited, and what that gave has left since."""
    if not change.source_line or change.citation.entries or case.policy.is_approved:
        return False
    day, line = change.source_line
    earlier = case.history.drawn_from(day, line)
    return any(case.history.gone(gist, day) > day and gist not in case.gists_before for gist in earlier)


def _is_groundless(change: Change) -> bool:
    citation = change.citation
    return citation.verb == BY_HAND and not citation.entries and not any(pointers.find(change.block.text))


def _box(block: Block) -> str:
    return blocks.without_marker(block.raw[:40])[:3]
