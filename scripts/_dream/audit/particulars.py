"""Which particulars of a text its sources lack: addresses, paths and ids, and figures, dates and names."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from functools import cached_property

from _dream.language import dates
from _dream.markdown import words

# What can only be copied: a URL, a mail address, a path, and the name of a host or a file.
_ADDRESS = re.compile(
    r"(?a)\b[a-z]{2,9}://[^\s<>\"'`()\[\]|*\x80-\U0010ffff]+|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
    r"|(?<![\w.~/<)%\x80-\U0010ffff])(?:~|\.\.?|[A-Z]:)?[/\\][\w.-]+(?:[/\\][\w.-]+)+"
    r"|(?<![\w./@-])[\w/-]*\w\w(?:\.[\w-]+)*\.(?!js\b)[a-z]{2,7}\b(?![@-])(?:/[\w./-]+)?"
)
_ID = re.compile(r"(?a)\b(?:[A-Z]{2,}-\d{3,}|(?=\w{6})(?![A-Za-z][a-z]+\d+\b|\d+(?:[xh]\d+)+[a-z]*\b)\w*[A-Za-z]\d\w*)")
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_NAME = re.compile(r"(?<=[^\W\d_A-Z,] )[A-Z][^\W\d_A-Z]{2,}|(?<=, )[A-Z][^\W\d_A-Z]{2,}")


class Evidence:
    """Sources, each with the day on which it was written, if that is known."""

    def __init__(self, sources: Iterable[tuple[str, str]]) -> None:
        self._sources = [(text.lower(), day) for text, day in sources]
        self._text = "\n".join(text for text, _ in self._sources)

    def lacks_copies(self, text: str) -> list[str]:
        """Return the addresses, paths and ids that no source holds. An id may be spaced in another way."""
        missing = []
        for address in _ADDRESS.findall(text):
            bare = address.lower().rpartition("://")[2].removeprefix("www.").rstrip(".,;:!?/")
            if not re.search(rf"(?<![a-z0-9]){re.escape(bare)}(?![a-z0-9])", self._text):
                missing.append(address.rstrip(".,;:!?"))
        ids = _ID.findall(_ADDRESS.sub(" ", re.sub(r"(?<=\d)T(?=\d\d:)", " ", text)))
        return missing + [found for found in ids if "".join(words.tokens(found)) not in self._squeezed]

    def lacks_figures(self, text: str) -> list[str]:
        figures = _FIGURE.findall(_undated(text.lower()))
        return [figure for figure in figures if _digits(figure) and _digits(figure) not in self._figures]

    def lacks_dates(self, text: str, also: str = "") -> list[str]:
        """Return the dates that no source names or leads to. Years are not compared, and a day alone will do."""
        missing = []
        for named in dates.written(text := text.lower()):
            is_known = (named.month, named.day) in self._days or text[named.start : named.end] in also
            if not (is_known or not named.day or str(named.day) in self._undated_figures):
                missing.append(text[named.start : named.end])
        return missing

    def lacks_names(self, text: str) -> list[str]:
        """Return the words with a capital, inside a sentence, that no source has."""
        names = (name for name in _NAME.findall(text) if name.lower() not in {*dates.MONTHS, *dates.WEEKDAYS})
        return [name for name in names if words.stem(name.lower()) not in self._text]

    @cached_property
    def _squeezed(self) -> str:
        return "".join(words.tokens(self._text))

    @cached_property
    def _undated_figures(self) -> set[str]:
        return {figure.lstrip("0") for figure in re.findall(r"\d+", _undated(self._text))}

    @cached_property
    def _figures(self) -> set[str]:
        found = {*_FIGURE.findall(self._text), *re.findall(r"\d+", self._text), *(day[:4] for _, day in self._sources)}
        found.update(str(dates.COUNTS[word]) for word in words.tokens(self._text) if word in dates.COUNTS)
        found.update(str(int(hour) + 12) for hour in re.findall(r"\b(\d\d?)(?::\d\d)? ?pm\b", self._text))
        return set(map(_digits, found))

    @cached_property
    def _days(self) -> set[tuple[int, int]]:
        found = {(named.month, named.day) for named in dates.written(self._text)}
        for text, written_on in self._sources:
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


def _digits(figure: str) -> str:
    """Equal for 1,200, 1200 and 1.2k. Scale is beyond this check."""
    return re.sub(r"[.,]", "", figure).strip("0")
