"""How old an entry is, and the rules on time: old evidence may not overrule new, nor bring back what was closed."""

from __future__ import annotations

from collections.abc import Iterator

from _dream.errors import Finding
from _dream.language import dates, outlook
from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import newest
from _dream.names import INDEX

from .case import IF_APPROVED, Case, History, Objection
from .changes import BY_HAND, Change, wording


def stated_on(text: str, today: str) -> str:
    """Return the latest full date in a text. A deadline, or a day to come, says nothing of when it was written."""
    text = text.lower()
    full = [named for named in dates.written(text) if named.year and named.day]
    days = [
        f"{named.year:04}-{named.month:02}-{named.day:02}" for named in full if not outlook.is_deadline(text, named)
    ]
    return max((day for day in days if day <= today), default="")


def dates_from(text: str, history: History, today: str) -> str:
    """Return the day of an entry's source or, if no run wrote it, the date in it. Empty if neither is known."""
    return history.written(words.gist(text), "") or stated_on(text, today)


def lapsed_on(block: Block, history: History, today: str) -> str:
    """Return the day, now past, to which an entry looked ahead. Empty if there is none."""
    day = outlook.of(block, history.written, today).last_day
    return day if day < today else ""


def older_source(case: Case) -> Iterator[Objection]:
    policy = case.policy
    for change in case.changes.removed:
        text, source = change.block.text, newest(change.citation.source_blocks)
        if not source or not change.block.is_entry:
            continue
        gist, stated = words.gist(text), stated_on(text, policy.today)
        if (case.history.written(gist, source) or stated or policy.cutoff) <= source:  # spares reading older months
            continue
        written = case.history.written(gist, "")
        age = written or stated or policy.cutoff
        # A date in the text may be the day of an event, and not of writing. The reader sees both, and can tell.
        is_for_reader = policy.has_reader and stated and not written
        if age <= source or is_for_reader or wording(text) in wording(change.citation.body):
            continue
        cause = f"{age}, which is later than its cited source of {source}"
        fix = "Leave it. `add` the older fact with its date as history, or `flag` the entry."
        if stated or age != policy.cutoff:
            yield case.objection("refuse", "OLDER_SOURCE", change, f"dates from {cause}", fix)
            continue
        cause = f"has no date, so it counts as of the first run's cutoff, {cause}"
        if policy.owner_decides:
            yield case.objection("warn", "OLDER_SOURCE", change, cause, IF_APPROVED)
        else:
            fix += " If the log is right, ask the owner with --review."
            yield case.objection("refuse", "OLDER_SOURCE", change, cause, fix)


def reopened(case: Case) -> Iterator[Objection]:
    for change in case.changes.removed:
        heir = change.successor
        if heir and (_box(change.block), _box(heir.block)) == ("[x]", "[ ]") and not change.citation.source_blocks:
            fix = "Leave it ticked, or cite the log that opens it again."
            yield case.objection("refuse", "CLOSED_ENTRY", change, "is done, and no source says otherwise", fix)


def comeback(case: Case) -> Iterator[Objection]:
    in_memory: set[str] = set()  # it takes reading every file, so it waits until it is needed
    for change in case.changes.added:
        source = newest(change.citation.source_blocks)
        forgotten = case.shown.screen.forgotten_on(change.block.text)
        if forgotten and source <= forgotten:
            file, line = case.location(change)
            message = f"{file} line {line}: new text holds what the owner had forgotten on {forgotten}."
            yield Objection("refuse", Finding("FORGOTTEN", message, "Leave it out.", file, line), change)
        elif change.block.is_entry and (closed := _closed_forms(case, change, source)):
            if not in_memory:
                paths = (INDEX, *case.memory.topics)
                in_memory = {words.gist(old.text) for path in paths for old in case.memory.blocks(path) if old.is_entry}
            if words.gist(change.block.text) not in in_memory and not closed <= in_memory:
                evidence = f"its source of {source} is not newer than that" if source else "no log brings it back"
                cause = f"was taken out of memory, and {evidence}"
                fix = "Leave it out, or `flag` it for the owner."
                yield case.objection("refuse", "CLOSED_ENTRY", change, cause, fix)


def _closed_forms(case: Case, change: Change, source: str) -> set[str]:
    """Return the gists under which a new entry was in memory after its source was written, and may have left."""
    history, citation, gist = case.history, change.citation, words.gist(change.block.text)
    if not source and (citation.verb != BY_HAND or citation.entries or any(pointers.find(change.block.text))):
        return set()
    written = "" if citation.entries else history.written(gist, source)
    if history.gone(gist, source) > source or (written and written >= source):
        return {gist}
    if not change.source_line or citation.entries or case.policy.is_approved:
        return set()
    day, line = change.source_line  # a line is offered again when the heading above it is edited
    return {earlier for earlier in history.drawn_from(day, line) if history.gone(earlier, day) > day}


def _box(block: Block) -> str:
    return blocks.without_marker(block.raw[:40])[:3].lower()
