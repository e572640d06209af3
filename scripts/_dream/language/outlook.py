"""Which days a text looks ahead to, and whether they are all behind it now."""

from __future__ import annotations

import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block

from . import dates

# _AHEAD, _START and _PAST stand right before their date.
_FILLER = r"[\s:*_(]*(?:(?:is|on|at|am|the|zum|\w+day|\w+tag),?[\s:*_]+){0,3}$"
_PLANNED = "(?:scheduled|planned|booked) for"
_AHEAD = (
    rf"(?:\b(?:due|by|until|till|deadline|expires|ends|renews|{_PLANNED}|bis|fällig|frist|endet)"
    rf"|截止(?:日期)?[:：]?|到期[:：]?|定于){_FILLER}"
)
_START = rf"(?:\b(?:since|effective|as of|starting|(?<!back )from|seit|ab)|自|从){_FILLER}"
_PAST = rf"(?:\b(?:was|were|war|waren)(?: due| fällig| {_PLANNED})?|expired|ended|原定于?){_FILLER}"
_PAST_TENSE = r"\b(?:was|were|had|war|waren|hatte)\b"
_FUTURE_TENSE = r"\bwill\b|\bupcoming\b|\btodo\b|将于|之前|前(?:完成|提交)|截止|到期"
_YEARLY = r"birthday|anniversary|\bborn\b|every year|each year|geburtstag|hochzeitstag|jedes jahr|生日|纪念日|每年"
_OCCASION = r"party|dinner|gift|present|cake|feier|geschenk|聚会|礼物"  # of one birthday, which does pass
_CLOSED = r"^\[[x-]\]|^✅|[(:—–-] ?(?:done|cancell?ed|erledigt|abgesagt)[.)]*$|已完成|已取消"
_STAMP = rf"^\W{{0,3}}({words.ISO_DATE})\W{{0,3}}:|\((?:noted |added |as of )?({words.ISO_DATE})\)\W{{0,2}}$"
_UNSPOKEN_YEAR_DAYS = 90  # further off, "3 June" with no word of the future is as likely the last one
_MAX_CHARS = 2000


class _Mention(NamedTuple):
    date: dates.Written
    lead: str  # the words before it


class Outlook:
    """Of one entry. Days are ISO dates. `written` is the day of its source, and empty if no run wrote it."""

    def __init__(self, block: Block) -> None:
        self._headings, self._text = block.headings, ""
        self._mentions: list[_Mention] = []
        if block.is_entry and block.kind != "fence" and _may_name_a_day(block.raw):
            text = blocks.without_marker(blocks.without_comments(block.text[:_MAX_CHARS]).strip())
            self._text = re.sub(r"~~[^~\n]*~~|`[^`\n]*`|://\S+", " ", pointers.blanked(text)).lower().strip()
            found = () if re.search(_CLOSED, self._text) else dates.written(self._text)
            self._mentions = [_Mention(each, _lead(self._text, each)) for each in found]

    @property
    def has_dates(self) -> bool:
        return bool(self._mentions)

    def latest_named(self) -> str:
        """Empty if a date leaves its year out. It costs no look-up of the day of writing."""
        days = [_day(each.date, each.date.year) for each in self._mentions]
        return max(days, default="") if all(days) else ""

    def last_day(self, written: str) -> str:
        """The day after which it is lapsed. Empty for a record of the past, a yearly date and the start of a state."""
        days = [] if self._is_yearly else list(self._days(written))
        day, is_ahead, mention = max(days, default=("", False, None))
        return day if mention and is_ahead and not re.search(_START, mention.lead) else ""

    def next_day(self, written: str, today: str) -> str:
        """The first day that it names from today on."""
        if self._is_yearly:
            years = (int(today[:4]), int(today[:4]) + 1)
            named = [each.date for each in self._mentions if each.date.day and not self._is_stamp(each)]
            days = [_day(each, year) for each in named for year in years]
        else:
            days = [day for day, is_ahead, _ in self._days(written) if is_ahead or day > today]
        return min((day for day in days if day >= today), default="")

    @property
    def _is_yearly(self) -> bool:
        about = " ".join((*self._headings[-1:], self._text)).lower()
        return bool(re.search(_YEARLY, about)) and not re.search(_OCCASION, self._text)

    def _is_stamp(self, mention: _Mention) -> bool:
        stamps = re.finditer(_STAMP, self._text) if len(self._mentions) > 1 else ()
        return any(each.start() <= mention.date.start < each.end() for each in stamps)

    def _days(self, written: str) -> Iterator[tuple[str, bool, _Mention]]:
        """Each day that it names, and whether that was still to come when it was written."""
        written = written or self._own_date()
        for mention in self._mentions:
            is_announced = self._announces(mention)
            day = _day(mention.date, mention.date.year) or _next_after(mention.date, written, is_announced)
            if day:
                first = day if mention.date.day else f"{day[:7]}-01"
                is_ahead = (day if is_announced else first) > written if written else is_announced
                yield day, is_ahead and not re.search(_PAST, mention.lead), mention

    def _announces(self, mention: _Mention) -> bool:
        if self._is_stamp(mention) or re.search(_PAST_TENSE, mention.lead):
            return False
        is_bare_stamp = mention.lead.endswith("(") or not mention.lead.strip("*_[ ")
        is_to_come = self._text.startswith("[ ]") or re.search(_FUTURE_TENSE, self._text)
        return bool(re.search(_AHEAD, mention.lead) or (is_to_come and not is_bare_stamp))

    def _own_date(self) -> str:
        """A stamp beside another date, or the date of its section."""
        stamps = [_day(each.date, each.date.year) for each in self._mentions if self._is_stamp(each)]
        return min(stamps or re.findall(words.ISO_DATE, " ".join(self._headings))[-1:], default="")


def _may_name_a_day(text: str) -> bool:
    """It takes a figure, and a year or a month. Most entries have none, and are spared the search."""
    if not re.search(r"\d", text):
        return False
    return bool(re.search(r"\d{4}|[月월]", text)) or not dates.calendar_words().isdisjoint(words.tokens(text))


def _day(named: dates.Written, year: int) -> str:
    """A month stands for its last day. Empty if there is no such day."""
    with suppress(ValueError):
        return date(year, named.month, named.day or calendar.monthrange(year, named.month)[1]).isoformat()
    return ""


def _next_after(named: dates.Written, written: str, is_announced: bool) -> str:
    """For a date without a year."""
    with suppress(ValueError, OverflowError):
        start = date.fromisoformat(written)
        limit = (start + timedelta(300 if is_announced else _UNSPOKEN_YEAR_DAYS)).isoformat()
        days = (_day(named, year) for year in (start.year, start.year + 1) if not named.year)
        return next((day for day in days if written <= day <= limit), "")
    return ""


def is_deadline(text: str, day: dates.Written) -> bool:
    """By the words before it, in a lower-case text."""
    return bool(re.search(_AHEAD, _lead(text, day)))


def _lead(text: str, day: dates.Written) -> str:
    return text[max(0, day.start - 50) : day.start]
