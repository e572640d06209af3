"""The rules on time: old evidence may not overrule new, nor bring back what was closed."""

from __future__ import annotations

from collections.abc import Iterator

from _dream.errors import Finding
from _dream.language import dates
from _dream.language.outlook import Outlook
from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block

from .case import IF_APPROVED, Case, History, Objection
from .changes import BY_HAND, Change


def stated_on(text: str, today: str) -> str:
    """The latest full date in a text. A day that is still to come says nothing of when it was written."""
    written = (each for each in dates.written(text.lower()) if each.year and each.day)
    days = (f"{each.year:04}-{each.month:02}-{each.day:02}" for each in written)
    return max((day for day in days if day <= today), default="")


def dates_from(text: str, history: History, today: str, since: str = "") -> str:
    """An entry is as old as its source or, if no run wrote it, as the date in it. Empty if neither is known."""
    return history.written(words.gist(text), since) or stated_on(text, today)


def written_near(block: Block, outlook: Outlook, history: History, today: str) -> str:
    """When a run wrote an entry, if that was within about two years of the date in it. Older months stay unread."""
    year = int(min(outlook.latest_named() or today, today)[:4])
    return history.written(words.gist(block.text), f"{year - 2:04}")


def lapsed_on(block: Block, history: History, today: str) -> str:
    """The day, now past, to which an entry looked ahead. Empty if there is none."""
    outlook = Outlook(block)
    day = outlook.last_day(written_near(block, outlook, history, today)) if outlook.has_dates else ""
    return day if day < today else ""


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
    text, cited, policy = change.block.text, case.cited(change), case.policy
    if not cited.date or not change.block.is_entry or cited.only_adds_to(text):
        return
    age = dates_from(text, case.history, policy.today, since=cited.date) or policy.cutoff
    if age > cited.date:  # only now is it worth reading the earlier months
        age = dates_from(text, case.history, policy.today) or policy.cutoff
    if age <= cited.date:
        return
    is_assumed = age == policy.cutoff and not stated_on(text, policy.today)
    basis = "has no date, so it counts as of the first run's cutoff," if is_assumed else "dates from"
    cause = f"{basis} {age}, which is later than its cited source of {cited.date}"
    fix = "Leave it. `add` the older fact with its date as history, or `flag` the entry."
    if not is_assumed:
        yield case.refusal("OLDER_SOURCE", change, cause, fix)
    elif policy.owner_decides:
        yield case.objection("warn", "OLDER_SOURCE", change, cause, IF_APPROVED)
    else:
        yield case.refusal("OLDER_SOURCE", change, cause, f"{fix} If the log is right, ask the owner with --review.")


def comeback(case: Case, change: Change) -> Iterator[Objection]:
    source = case.cited(change).date
    forgotten = case.shown.screen.forgotten_on(change.block.text)
    if forgotten and source <= forgotten:
        file, line = case.location(change)
        message = f"{file} line {line}: new text holds what the owner had forgotten on {forgotten}."
        yield Objection("refuse", Finding("FORGOTTEN", message, "Leave it out.", file, line), change)
    elif change.block.is_entry and (source or _is_groundless(change)):
        gist = words.gist(change.block.text)
        written = "" if change.citation.entries else case.history.written(gist, source)
        was_closed, was_deleted = case.history.gone(gist, source) > source, written and written >= source
        if (was_closed or was_deleted) and gist not in case.gists_before:
            evidence = f"its source of {source} is not newer than that" if source else "no log brings it back"
            cause = f"was taken out of memory, and {evidence}"
            yield case.refusal("CLOSED_ENTRY", change, cause, "Leave it out, or `flag` it for the owner.")


def _is_groundless(change: Change) -> bool:
    citation = change.citation
    return citation.verb == BY_HAND and not citation.entries and not any(pointers.find(change.block.text))


def _box(block: Block) -> str:
    return blocks.without_marker(block.raw[:40])[:3]
