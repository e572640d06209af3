"""Which particulars of a text its sources lack: addresses, paths and ids, and figures, dates and names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import cached_property

from _dream.language import dates
from _dream.markdown import words

# What can only be copied: a URL, a mail address, a path, the name of a host or a file, and an IP address.
_ADDRESS = re.compile(
    r"(?a)\b[a-z]{2,9}://[^\s<>\"'`()\[\]|*\x80-\U0010ffff]+|(?<![\w.+-])[\w.+-]+@[\w.-]+\.[a-z]{2,}\b"
    r"|(?<![\w.~/<)%\x80-\U0010ffff])(?:~|\.\.?|[A-Z]:)?[/\\][\w.-]+(?:[/\\][\w.-]+)+"
    r"|(?<![\w./@-])[\w/-]*\w\w(?:\.[\w-]+)*\.(?!js\b)[a-z]{2,7}\b(?![@-])(?:/[\w./-]+)?|\b\d{1,3}(?:\.\d{1,3}){3}\b"
    r"|(?<=`)[\w.-]*/[\w./-]+(?=`)"
)
_ID = re.compile(r"(?a)\b(?:[A-Z]{2,}-\d{3,}|(?=\w{6})(?![A-Za-z][a-z]+\d+\b|\d+(?:[xh]\d+)+[a-z]*\b)\w*[A-Za-z]\d\w*)")
_FIGURE = re.compile(r"(\d+(?:[.,]\d+)*)(?: ?(k\b|million|m\b|万))?")
_SCALES = {"": 1, "k": 1000, "万": 10**4, "m": 10**6, "million": 10**6}
_NAME = re.compile(r"(?<=[^\W\d_A-Z,] )[A-Z][^\W\d_A-Z]{2,}|(?<=, )[A-Z][^\W\d_A-Z]{2,}")
_CALENDAR = {*dates.MONTHS, *dates.WEEKDAYS}


class Evidence:
    """Sources, each with the day on which it was written, if that is known."""

    def __init__(self, sources: Sequence[tuple[str, str]]) -> None:
        self._sources = sources
        self._as_written = "\n".join(text for text, _ in sources)
        self._text = self._as_written.lower()

    def lacks_copies(self, text: str) -> list[str]:
        """Return the addresses, paths and ids that no source holds. An id may be spaced in another way."""
        missing = []
        for address in _ADDRESS.findall(text):
            bare = address.rpartition("://")[2].removeprefix("www.").rstrip(".,;:!?/")
            host, slash, path = bare.partition("/")
            start = rf"(?<![\w-])(?i:{re.escape(host)})" if host else ""
            if not re.search(rf"(?a){start}{re.escape(slash + path)}(?![a-zA-Z0-9])", self._as_written):
                missing.append(bare)
        ids = _ID.findall(_ADDRESS.sub(" ", re.sub(r"(?<=\d)T(?=\d\d:)", " ", text)))
        return missing + [found for found in ids if "".join(words.tokens(found)) not in self._squeezed]

    def lacks_figures(self, text: str) -> list[str]:
        found = _FIGURE.finditer(_undated(text.lower()))
        return [figure[0] for figure in found if self._figures.isdisjoint(_values(figure))]

    def lacks_dates(self, text: str, also: str = "") -> list[str]:
        """Return the dates that no source names or leads to. A day of the month alone will do."""
        missing = []
        for named in dates.written(text := text.lower()):
            has_year = not named.year or not self._figures.isdisjoint((str(named.year), str(named.year - 1)))
            has_day = not named.day or named[3:] in self._days or str(named.day) in self._undated_figures
            if not (has_year and has_day) and text[named.start : named.end] not in also:
                missing.append(text[named.start : named.end])
        return missing

    def lacks_names(self, text: str) -> list[str]:
        """Return the words with a capital, inside a sentence, that no source has."""
        names = (name for name in _NAME.findall(text) if name.lower().removesuffix("s") not in _CALENDAR)
        return [name for name in names if words.stem(name.lower()) not in self._text]

    def lacks_most_words(self, text: str) -> list[str]:
        """Return the words that no source has, if they are two thirds of the text or more."""
        own = words.terms(text)
        missing = sorted(word for word in own if words.stem(word) not in self._text)
        return missing if 3 * len(missing) >= 2 * len(own) else []

    @cached_property
    def _squeezed(self) -> str:
        return "".join(words.tokens(self._text))

    @cached_property
    def _undated_figures(self) -> set[str]:
        return {figure.lstrip("0") for figure in re.findall(r"\d+", _undated(self._text))}

    @cached_property
    def _figures(self) -> set[str]:
        found = {value for figure in _FIGURE.finditer(self._text) for value in _values(figure)}
        found.update(["0", *(day[:4] for _, day in self._sources)])
        found.update(str(dates.COUNTS[word]) for word in words.tokens(self._text) if word in dates.COUNTS)
        found.update(str(int(hour) + 12) for hour in re.findall(r"\b(\d\d?)(?::\d\d)? ?pm\b", self._text))
        return found

    @cached_property
    def _days(self) -> set[tuple[int, int]]:
        found = {(named.month, named.day) for named in dates.written(self._text)}
        for source, written_on in self._sources:
            text = source.lower()
            with suppress(ValueError, OverflowError):
                day = date.fromisoformat(written_on)
                meant = " ".join((written_on, *(phrase.absolute for phrase in dates.relative(text, day))))
                found.update((named.month, named.day) for named in dates.written(meant))
                weekdays = {number for name, number in dates.WEEKDAYS.items() if words.has_whole_word(text, [name])}
                near = (day + timedelta(days) for days in range(-7, 14))
                found.update((other.month, other.day) for other in near if other.weekday() in weekdays)
        return found


def _undated(text: str) -> str:
    ends = [0, *(edge for named in dates.written(text) for edge in named[:2]), len(text)]
    return " ".join(text[start:end] for start, end in zip(ends[::2], ends[1::2]))


def _values(figure: re.Match[str]) -> set[str]:
    """Return what a figure may mean: 1,200 and 1.2k share a value."""
    plain = re.sub(r"[.,](?=\d{3}\b)", "", figure[1]).replace(",", ".")
    if plain.count(".") > 1 or len(plain) > 15:
        return {figure[1], *re.findall(r"\d+", figure[1])} if "," in figure[1] else {figure[1]}
    return {f"{float(plain) * scale:.15g}" for scale in (1, _SCALES[figure[2] or ""])}
