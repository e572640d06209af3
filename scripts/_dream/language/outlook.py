"""Which days an entry looked ahead to. That such a day has passed is a hint for the writer, and no more."""

from __future__ import annotations

import calendar
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block

from . import dates

# These stand right before their date.
_FILLER = r"[\s:*_(]*(?:(?:is|on|at|am|the|week|of|zum|\w+day|\w+tag),?[\s:*_]+){0,4}$"
_DEADLINE = rf"(?:\b(?:due|by|until|deadline|expires|ends|renews|bis|fällig|frist)|截止(?:日期)?：?|到期：?){_FILLER}"
_NOT_AHEAD = rf"(?:\b(?:since|effective|as of|starting|(?<!back )from|decided|seit|ab)|自|从){_FILLER}"
_WAS_DUE = r"\b(?:was|were) (?:due|planned|scheduled)|\bwar\b.*\bfällig|原定"
_YEARLY = r"birthday(?! party)|anniversary|\bborn\b|every year|geburtstag\b|jedes jahr|生日|纪念日|每年"
_MAX_CHARS = 2000


class Outlook(NamedTuple):
    last_day: str = ""  # its latest, if that was still to come when it was written, and starts no lasting state
    next_day: str = ""  # the first that it names from today on


def of(block: Block, written_on: Callable[[str, str], str], today: str, since: str = "") -> Outlook:
    """Return the days to which an entry looks ahead; none if all its dates lie before `since`.

    `written_on(gist, year)` gives the day of an entry's source, if a run wrote it in or after that year.
    """
    if not block.is_entry or block.kind == "fence":
        return Outlook()
    if _latest(dates.written(block.raw[:_MAX_CHARS].lower()), today) < (since or "0"):  # as for most, so it goes first
        return Outlook()
    text = blocks.without_marker(blocks.without_comments(block.text[:_MAX_CHARS]).strip())
    text = re.sub(r"~~[^~\n]*~~|`[^`\n]*`|://\S+", " ", pointers.blanked(text)).lower().strip()
    found = [] if text.startswith(("[x]", "[-]", "✅")) else dates.written(text)
    latest = _latest(found, today)
    if not found or latest < since:
        return Outlook()
    if re.search(_YEARLY, " ".join((*block.headings[-1:], text)).lower()):
        returns = [_day(found[0], int(today[:4]) + years) for years in (0, 1) if found[0].day]
        return Outlook(next_day=next((day for day in returns if day >= today), ""))
    written = written_on(words.gist(block.text), f"{int(min(latest, today)[:4]) - 2:04}")  # older months stay unread
    days = [_resolved(named, written) for named in found]
    last_day, last = max(zip(days, found))
    if not _looks_ahead(text, last, last_day, written):
        last_day = ""
    coming = [day for day in days if day > today or day == today == last_day]
    return Outlook(last_day, min(coming, default=""))


def is_deadline(text: str, named: dates.Written) -> bool:
    """Whether the words before a date, in a lower-case text, make it a deadline."""
    return bool(re.search(_DEADLINE, _lead(text, named)))


def _latest(found: list[dates.Written], today: str) -> str:
    """Return the latest of the dates, or nothing if there are none. One with no year counts as today."""
    return max((_day(named, named.year) or today for named in found), default="")


def _looks_ahead(text: str, named: dates.Written, day: str, written: str) -> bool:
    lead = _lead(text, named)
    if re.search(_WAS_DUE, text) or re.search(_NOT_AHEAD, lead):
        return False
    if written:
        return (day if named.day else f"{day[:7]}-01") > written
    return is_deadline(text, named) or (text.startswith("[ ]") and not lead.endswith("("))


def _lead(text: str, named: dates.Written) -> str:
    return text[max(0, named.start - 50) : named.start]


def _day(named: dates.Written, year: int) -> str:
    """Return the date in that year, or nothing if there is no such day. A month stands for its last day."""
    with suppress(ValueError):
        return date(year, named.month, named.day or calendar.monthrange(year, named.month)[1]).isoformat()
    return ""


def _resolved(named: dates.Written, written: str) -> str:
    """Return the day. One with no year must come within three months: further off, it is as likely the last one."""
    if named.year or not re.fullmatch(words.ISO_DATE, written):
        return _day(named, named.year)
    start = date.fromisoformat(written)
    days = (_day(named, year) for year in (start.year, start.year + 1))
    return next((day for day in days if written <= day <= str(start + timedelta(90))), "")
