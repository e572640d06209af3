"""Numbers, dates, times, URLs, paths and ids in new text that its sources do not hold."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from functools import cached_property

from . import blocks, dates, numerals, pointers

_URL = re.compile(r"(?<![a-z0-9+.-])[a-z][a-z0-9+.-]{1,15}://([!#-&*-;=?-Z\\^_a-z~]+)")
_TIME = re.compile(
    r"(?<![\d:.])(\d\d?)(?::(\d\d)(?::\d\d)?(?!\d)(?: ?([ap])\.?m\b)?|(?:\.(\d\d))? ?(?:([ap])\.?m\b|uhr\b|点(半)?))"
)
_TOKEN = re.compile(r"[a-z0-9_@~/.,+-]+")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_EXTENSION = re.compile(r"[a-z0-9_]{2}\.[a-z]{2,6}$")


class Evidence:
    """What some sources hold. Each is a text, with the date it was written on if that is known."""

    def __init__(self, sources: Iterable[tuple[str, str]]) -> None:
        self.sources = [(_plain(text), day) for text, day in sources]

    def missing(self, new_text: str) -> list[str]:
        text = _plain(pointers.blanked(new_text))
        found = [match[0].rstrip(".,;:!?*") for match in _URL.finditer(text) if _address(match) not in self._addresses]
        text = _URL.sub(" ", text)
        if any(letter.isdigit() for letter in text):
            spans = dates.written(text)
            found += [text[each.start : each.end] for each in spans if not self._has_date(each, text)]
            text = _without(text, spans)
            found += [match[0] for match in _TIME.finditer(text) if not self._has_time(match)]
            text = _TIME.sub(" ", text)
        found += [token for token in _tokens(text) if not self._has_token(token)]
        return list(dict.fromkeys(found))

    def _has_date(self, wanted: dates.Written, text: str) -> bool:
        as_written = text[wanted.start : wanted.end]
        if any(as_written in (day, *re.findall(r"\d{4}-\d\d(?:-\d\d)?", source)) for source, day in self.sources):
            return True
        if any(wanted.allows(day) for day in self._dates):
            return True
        if wanted.day:
            # "May 5" may be no date at all, and then its words are in the source too.
            return not wanted.year and all(self._has_word(word) for word in re.findall(r"\d+|[^\W\d]+", as_written))
        return any((each.year, each.month) == (wanted.year, wanted.month) for each in self._written)

    def _has_word(self, word: str) -> bool:
        return word in (self._numbers if word.isdigit() else self._names)

    def _has_time(self, match: re.Match[str]) -> bool:
        hour, minute = _clock(match)
        return (hour, minute) in self._times or (not minute and str(hour or 12) in self._numbers)

    def _has_token(self, token: str) -> bool:
        if _is_path(token):
            return any(
                path == token or path.startswith(token + "/") or path.endswith("/" + token) for path in self._paths
            )
        return all(self._has_part(part) for part in re.split(r"[/+]|(?<!\d),|,(?!\d)", token) if part)

    def _has_part(self, part: str) -> bool:
        part = part.strip("._-~@")
        is_name = "@" in part or "_" in part or _EXTENSION.search(part)
        if not is_name and not any(letter.isdigit() for letter in part):
            return True
        if part in self._names and not _NUMBER.fullmatch(part):
            return True
        if re.fullmatch(r"[vx]?(?:\d+(?:[.,]\d+)*(?:x|-)?){1,3}[a-z]{0,8}(?:-[a-z]+)*", part[:60]) and len(part) < 60:
            return self._has_quantity(part)
        stem = re.sub(r"(?:-[a-z]+){1,3}$", "", part[:200])  # as in A4-sized
        return not is_name and (stem in self._names or re.sub(r"[._-]", "", stem) in self._joined)

    def _has_quantity(self, part: str) -> bool:
        """A number with a unit, or a range. A day of the month, as in `the 9th` or `03-09`, counts as a date."""
        if re.fullmatch(r"\d\d?(?:st|nd|rd|th)|\d\d-\d\d", part) and any(
            part == f"{day:%m-%d}" or (part[-1].isalpha() and int(part[:-2]) == day.day) for day in self._dates
        ):
            return True
        for match in _NUMBER.finditer(part):
            values = numerals.readings(match[0]) | numerals.scaled(match[0], part[match.end() :])
            is_list = "," in match[0] and all(each in self._numbers for each in match[0].split(","))
            if not (values & self._numbers or is_list or values & self._spelled):
                return False
        return True

    @cached_property
    def _text(self) -> str:
        return "\n".join(text for text, _ in self.sources)

    @cached_property
    def _written(self) -> list[dates.Written]:
        return dates.written(self._text)

    @cached_property
    def _dates(self) -> set[date]:
        found = set()
        for text, day in self.sources:
            with suppress(ValueError, OverflowError):
                found |= dates.derivable(text, date.fromisoformat(day) if day else None)
        return found

    @cached_property
    def _addresses(self) -> set[str]:
        return {_address(match) for match in _URL.finditer(self._text)} | self._paths

    @cached_property
    def _times(self) -> set[tuple[int, int]]:
        return {_clock(match) for match in _TIME.finditer(self._text)}

    @cached_property
    def _paths(self) -> set[str]:
        return set(_tokens(self._text))

    @cached_property
    def _names(self) -> set[str]:
        """Each token, and its parts down to those between hyphens."""
        found = set(self._paths)
        for separators in (r"[/+,]", r"[/+,@]", r"[/+,@-]"):
            found.update(part.strip("._-~") for token in self._paths for part in re.split(separators, token))
        return found

    @cached_property
    def _joined(self) -> set[str]:
        """Neighbouring words run together, so that `Node 24` supports `node24`."""
        parts = re.findall(r"[a-z0-9]+", self._text)
        return {"".join(parts[start : start + size]) for size in (1, 2, 3) for start in range(len(parts))}

    @cached_property
    def _numbers(self) -> set[str]:
        """Whole numbers only: no piece of a date, a clock time, a version or a hash."""
        found = {str(each.year) for each in self._written} | {day[:4] for _, day in self.sources}
        found |= {str(each.day) for each in self._written if not self._text[each.start : each.end][:4].isdigit()}
        text = _TIME.sub(
            lambda match: " " if match[2] and match[2] != "00" else match[0], _without(self._text, self._written)
        )
        for match in re.finditer(r"(?<![a-z0-9])[a-z]{0,12}(\d+(?:[.,]\d+)*)(?:x(\d+))?([a-z]{0,8}(?![a-z0-9]))", text):
            suffix = match[3] or re.sub(r"(?s)^ ?([千万亿]|million|mio)?.*", r"\1", text[match.end() : match.end() + 9])
            found |= numerals.readings(match[1]) | numerals.scaled(match[1], suffix) | {match[2] or ""}
            if not re.fullmatch(r"\d{1,3}(?:,\d{3})+|\d+,\d\d?", match[1]):
                found.update(match[1].split(","))
        return found

    @cached_property
    def _spelled(self) -> set[str]:
        return set(map(str, numerals.in_words(self._text)))


def _plain(text: str) -> str:
    """Lower case, with ASCII digits, without list markers."""
    lines = (
        blocks.without_marker(line) for line in unicodedata.normalize("NFKC", text.replace("，", ", ")).split("\n")
    )
    return re.sub(r"(?<=\d{4}-\d\d-\d\d)t(?=\d)", " ", "\n".join(lines).lower())


def _without(text: str, spans: list[dates.Written]) -> str:
    starts = [0, *(each.end for each in spans)]
    return " ".join(text[start:end] for start, end in zip(starts, [*(each.start for each in spans), len(text)]))


def _tokens(text: str) -> Iterator[str]:
    return (token for raw in _TOKEN.findall(text) if (token := raw.rstrip(".,/_-").lstrip(",_+-")))


def _is_path(token: str) -> bool:
    """Not `and/or`, `km/h`, `24/7` or `$5 /month`."""
    if token.startswith("/"):
        return "/" in token[1:] or "." in token
    return "/" in token and (token.startswith(("~/", "./", "../")) or bool(_EXTENSION.search(token[-10:])))


def _address(match: re.Match[str]) -> str:
    return match[1].rstrip(".,;:!?*/")


def _clock(match: re.Match[str]) -> tuple[int, int]:
    """On a twelve-hour dial, since 3pm, 15:00 and 下午3点 are one time."""
    return int(match[1]) % 12, int(match[2] or match[4] or (30 if match[6] else 0))
