"""Which days an entry looked ahead to. That such a day has passed is a hint for the writer, and no more."""

from __future__ import annotations

import calendar
import re
from contextlib import suppress
from datetime import date, timedelta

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


class Outlook:
    """Of one entry. Days are ISO dates. `written` is the day of its source, and empty if no run wrote it."""

    def __init__(self, block: Block) -> None:
        self._text = ""
        if block.is_entry and block.kind != "fence" and re.search(r"\d", block.raw):
            text = blocks.without_marker(blocks.without_comments(block.text[:_MAX_CHARS]).strip())
            self._text = re.sub(r"~~[^~\n]*~~|`[^`\n]*`|://\S+", " ", pointers.blanked(text)).lower().strip()
        self._dates = [] if self._text.startswith(("[x]", "[-]", "✅")) else dates.written(self._text)
        self.has_dates = bool(self._dates)
        self._is_yearly = self.has_dates and re.search(_YEARLY, " ".join((*block.headings[-1:], self._text)).lower())

    def latest_named(self) -> str:
        """Return its latest day, or nothing if a date leaves its year out."""
        days = [_day(named, named.year) for named in self._dates]
        return max(days, default="") if all(days) else ""

    def last_day(self, written: str) -> str:
        """Return its latest day, if that was still to come when it was written, and starts no lasting state."""
        if self._is_yearly or not self._dates or re.search(_WAS_DUE, self._text):
            return ""
        day, named = max((_resolved(named, written), named) for named in self._dates)
        lead = _lead(self._text, named)
        if written:
            is_ahead = (day if named.day else f"{day[:7]}-01") > written
        else:
            is_open_task = self._text.startswith("[ ]") and not lead.endswith("(")
            is_ahead = is_open_task or is_deadline(self._text, named)
        return day if is_ahead and not re.search(_NOT_AHEAD, lead) else ""

    def next_day(self, written: str, today: str) -> str:
        """Return the first day that it names from today on."""
        days = [day for named in self._dates if (day := _resolved(named, written)) > today]
        if self._is_yearly:
            years = (int(today[:4]), int(today[:4]) + 1)
            days = [_day(self._dates[0], year) for year in years if self._dates[0].day]
        return min((day for day in (*days, self.last_day(written)) if day >= today), default="")


def is_deadline(text: str, named: dates.Written) -> bool:
    """Whether the words before a date, in a lower-case text, make it a deadline."""
    return bool(re.search(_DEADLINE, _lead(text, named)))


def _lead(text: str, named: dates.Written) -> str:
    return text[max(0, named.start - 50) : named.start]


def _day(named: dates.Written, year: int) -> str:
    """A month stands for its last day. Empty if there is no such day."""
    with suppress(ValueError):
        return date(year, named.month, named.day or calendar.monthrange(year, named.month)[1]).isoformat()
    return ""


def _resolved(named: dates.Written, written: str) -> str:
    """A date with no year counts only if it came within three months. Further off, it is as likely the last one."""
    if named.year or not re.fullmatch(words.ISO_DATE, written):
        return _day(named, named.year)
    start = date.fromisoformat(written)
    days = (_day(named, year) for year in (start.year, start.year + 1))
    return next((day for day in days if written <= day <= str(start + timedelta(90))), "")
