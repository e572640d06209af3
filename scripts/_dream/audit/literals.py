"""Numbers, dates, times, URLs, paths and ids in new text that its sources do not hold."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date
from functools import cached_property

from _dream.language import dates, quantities
from _dream.language.foreign import is_foreign
from _dream.language.tables import NOT_FIGURES
from _dream.markdown import blocks

from .derived import Derivation

_URL = r"(?<![A-Za-z0-9+.-])[A-Za-z][A-Za-z0-9+.-]{1,15}://([!#-&*-;=?-Z^_a-z~]+)"
_TOKEN = re.compile(r"[a-z0-9_@~/.,+-]+")
_NUMBER = re.compile(quantities.NUMBER)
_FIGURE = rf"[vx]?{quantities.NUMBER}(?:[x-]{quantities.NUMBER}){{0,3}}[a-z]{{0,8}}(?:-[a-z]+)*"
_FIGURE_IN_WORD = (
    rf"(?<![a-z0-9])[a-z]{{0,12}}({quantities.NUMBER})((?:x\d{{1,9}}(?:\.\d{{1,9}})?){{0,3}})"
    r"(?=[a-z]{0,8}(?![a-z0-9]))"
)
_EXTENSION = re.compile(r"[a-z0-9_]{2}\.[a-z]{2,6}$")
_MARKUP = re.compile(
    r"<\|\w{1,40}\|>|</?(?:[a-z]{1,12}|h[1-6]|tool_call) ?/?>|\[\^\d{1,3}\]|\b1:1s?\b(?![:.]\d)|\\(?=[_*#|.()\[\]~$-])"
)
_SPACED_THOUSANDS = r"(?<![\d.,:-])[1-9]\d{0,2}(?: \d{3})+(?!\d)"
_MAX_SEGMENTS = 16
_MAX_DERIVED = 6
_MAX_CHARS_TO_DERIVE = 4000


class Evidence:
    """What some sources hold. Each is a text, with the date it was written on if that is known."""

    def __init__(self, sources: Iterable[tuple[str, str]]) -> None:
        self._given = list(sources)

    def missing(self, new_text: str) -> list[str]:
        """The literals that the sources neither hold nor lead to."""
        literals = self._unmatched(new_text)
        return self._underived(literals, new_text) if literals else []

    def may_hold_in_words(self, literals: list[str], new_text: str) -> bool:
        """Whether missing literals may stand in a log as words that no table reads."""
        if max(len(self._text), len(new_text)) > _MAX_CHARS_TO_DERIVE:
            return False
        logs = "\n".join(text for text, day in self._given if day)
        return is_foreign(logs) and Derivation(_plain(new_text), self._sources).may_be_in_words(literals)

    def _unmatched(self, new_text: str) -> list[str]:
        """Each kind of literal is taken out once it is judged, so that no later kind sees its pieces."""
        found: list[str] = []

        def less(pattern: str, text: str, holds: Callable[[re.Match[str]], bool]) -> str:
            found.extend(match[0].strip(" .,;:!?*") for match in re.finditer(pattern, text) if not holds(match))
            return re.sub(pattern, " ; ", text)

        if "://" in new_text:
            new_text = less(_URL, _narrow(new_text), lambda match: _address(match[1]) in self._addresses)
        text = _plain(new_text)
        in_code = {token for span in re.findall(r"`([^`\s]+)`", text) for token in _tokens(span) if "/" in token}
        paths = dict.fromkeys(token for token in _tokens(text) if _is_path(token) or token in in_code)
        found += [path for path in paths if not self._has_path(path)]

        def unless_settled(match: re.Match[str]) -> str:
            token = next(_tokens(match[0]), "")
            return " ; " if token in paths or self._is_known_name(token, match) else match[0]

        text = _TOKEN.sub(unless_settled, text)
        if re.search(r"\d", text):
            text = self._less_dates(text, found)
        if re.search(r"\d", text):
            text = self._less_quantities(less(quantities.TIME, text, self._has_time), found)
        found += [token for token in dict.fromkeys(_tokens(text)) if not self._has_token(token)]
        return list(dict.fromkeys(found))

    def _underived(self, literals: list[str], new_text: str) -> list[str]:
        if len(literals) > _MAX_DERIVED or max(len(self._text), len(new_text)) > _MAX_CHARS_TO_DERIVE:
            return literals
        if any(re.search(_SPACED_THOUSANDS, each) for each in (self._text, _narrow(new_text))):
            closed_up = Evidence((_closed_up(text), day) for text, day in self._given)
            if not closed_up._unmatched(_closed_up(new_text)):
                return []
        if is_foreign(new_text):  # whose names for the months may be in no table
            literals = [each for each in literals if not self._is_day_of_month(each, new_text)]
        return Derivation(_plain(new_text), self._sources).unexplained(literals)

    def _is_day_of_month(self, literal: str, text: str) -> bool:
        """Before a word that the sources lack: one that they have is a thing counted."""
        if not re.fullmatch(r"\d\d?", literal) or (0, 0, int(literal)) not in self._dates:
            return False
        return any(each not in self._text for each in re.findall(rf"(?<!\d){literal}\.? (\S{{3,5}})", text.lower()))

    def _is_known_name(self, token: str, match: re.Match[str]) -> bool:
        """Such as `2026-03-04-roof.md` or a UUID, whose pieces would pass for dates and amounts."""
        if token.isalpha() or not re.search("[a-z]", token) or token not in self._names:
            return False
        beside = match.string[max(0, match.start() - 2) : match.start()] + match.string[match.end() : match.end() + 2]
        return (
            not re.search(r"\d:|:\d", beside)
            and not re.fullmatch(_FIGURE, token[:60])
            and bool(re.search(r"\d", token))
        )

    def _less_dates(self, text: str, found: list[str]) -> str:
        spans = dates.written(text)
        for each in spans:
            as_written = text[each.start : each.end]
            if not (as_written in self._verbatim or each[2:] in self._dates or self._is_quoted(each, as_written)):
                found.append(as_written)
        spans += [each for each in dates.range_ends(text, spans) if each[2:] in self._dates]

        def unless_known(match: re.Match[str]) -> str:
            is_decimal = match[2] == "." and not match[4] and match.string[match.end() : match.end() + 1] != "."
            is_known = not is_decimal and any(each[2:] in self._dates for each in dates.short_readings(match))
            return " ; " if is_known and not match.string[match.start() - 1 : match.start()].isalpha() else match[0]

        text = re.sub(
            r"(?<!\d)(\d\d?) ?[月월]",
            lambda month: " ; " if (0, int(month[1]), 0) in self._dates else month[0],
            dates.without(text, spans),
        )
        return dates.SHORT.sub(unless_known, text)

    def _is_quoted(self, each: dates.Written, as_written: str) -> bool:
        """What reads like a date, such as "may 5", may be none, and then its words are in the source too."""
        is_prose = not each.year and all(word in self._bare for word in re.findall(r"\d+|[^\W\d]+", as_written))
        return is_prose or as_written in self._dates_as_written

    def _less_quantities(self, text: str, found: list[str]) -> str:
        """The same amount passes in any unit. The same number fails if its sources give it only other units."""
        pieces, position = [], 0
        for each in quantities.find(text):
            ends_a_name = re.fullmatch("[a-z][-_]", text[max(0, each.start - 2) : each.start])
            if ends_a_name or not each.amounts:
                continue
            readings = quantities.readings(each.digits)
            counts = {f"{value:f}" for measure, value in each.amounts if measure == quantities.COUNT}
            is_known = each.amounts & self._amounts or counts & self._numbers
            if not (is_known or (_unpadded(each.digits) - readings) & self._without_unit):
                if not readings & self._with_unit or readings & self._without_unit:
                    continue
                found.append(text[each.start : each.end])
            pieces.append(text[position : each.start])
            position = each.end
        return " ; ".join([*pieces, text[position:]])

    def _has_time(self, match: re.Match[str]) -> bool:
        wanted = quantities.minutes(match)
        if match[0] in self._verbatim or wanted & self._times:
            return True
        if any((each + quantities.HALF_A_DAY) % (2 * quantities.HALF_A_DAY) in self._times for each in wanted):
            return False
        hour, minute = divmod(min(wanted) % quantities.HALF_A_DAY, 60)
        hours = {hour or 12, *(each // 60 for each in wanted)}
        forms = ("{}.{:02}", "{}{:02}") if minute else ("{}.{:02}", "{}{:02}", "{}")
        return any(form.format(each, minute) in self._numbers for form in forms for each in hours)

    def _has_path(self, path: str) -> bool:
        """Whole, as part of a longer one, or as a folder and a name that the sources give apart."""
        folder, _, name = path.rpartition("/")
        is_joined = name in self._tokens and (folder in self._path_parts or folder.lstrip("/") in self._bare)
        return path in self._path_parts or path.removeprefix("./") in self._path_parts or is_joined

    def _has_token(self, token: str) -> bool:
        if token.isalpha() or token in self._verbatim or token in NOT_FIGURES:
            return True
        return all(self._has_part(part) for part in re.split(r"[/+]|(?<!\d),|,(?!\d)", token) if part)

    def _has_part(self, part: str) -> bool:
        part = part.strip("._-~@")
        is_name = bool("@" in part or "_" in part or _EXTENSION.search(part[-10:]))
        if part in NOT_FIGURES or not (is_name or re.search(r"\d", part)):
            return True
        if part in self._names and not _NUMBER.fullmatch(part):
            return True
        if len(part) < 60 and re.fullmatch(_FIGURE, part):
            return self._has_quantity(part)
        return any(holds(self, part) for holds in (_NAME_FORMS if is_name else _ID_FORMS))

    def _is_login(self, part: str) -> bool:
        """`pi@nas.local`, from a user and a host that are given apart. A mail address must stand whole."""
        user, at, host = part.rpartition("@")
        is_local = host.endswith((".local", ".lan")) or not _EXTENSION.search(host[-10:])
        return bool(at) and is_local and user in self._names and host in self._names

    def _is_library(self, part: str) -> bool:
        """`Node.js`, from `Node` or `nodejs`."""
        return part.endswith(".js") and (part[:-3] in self._bare or part.replace(".", "") in self._bare)

    def _is_compound(self, part: str) -> bool:
        """`A4-sized` from `A4`, and `node24` from `Node 24`."""
        stem = re.sub(r"(?:-[a-z]+){1,3}$", "", part[:200])
        return stem in self._names or re.sub(r"[._-]", "", stem) in self._joined

    def _is_prefixed(self, part: str) -> bool:
        prefixed = re.fullmatch(r"(?:pre|post|mid|late|early|non|sub)-([^-]+)", part)
        return bool(prefixed and self._has_part(prefixed[1]))

    def _is_part_of_year(self, part: str) -> bool:
        """`Q3` from "the third quarter"."""
        names = {"q": "quart|季度", "h": "50%|halbjahr"}.get(part[0])
        return bool(names and len(part) == 2 and re.search(rf"{part[1]} ?(?:{names})", self._both_ways))

    def _is_short_hash(self, part: str) -> bool:
        return part in self._hashes

    def _has_quantity(self, part: str) -> bool:
        """A number with a unit, or a range. A day of the month, as in `the 9th`, counts as a date."""
        if re.fullmatch(r"\d\d?(?:st|nd|rd|th)", part) and (0, 0, int(part[:-2])) in self._dates:
            return True
        lettered = re.fullmatch(r"(\d+)[a-w]", part)
        if lettered and lettered[1] not in self._bare and any(lettered[1] + each in self._bare for each in "abcdef"):
            return False  # seat 14A is not 14C
        for match in _NUMBER.finditer(part):
            values = quantities.readings(match[0]) | quantities.scaled(match[0], part[match.end() :])
            is_list = "," in match[0] and all(each in self._numbers for each in match[0].split(","))
            if not (values & self._numbers or is_list):
                return False
        return True

    @cached_property
    def _sources(self) -> list[tuple[str, str]]:
        """Those of one day are read together, since each reading has a fixed cost."""
        by_day: dict[str, list[str]] = {}
        for text, day in self._given:
            by_day.setdefault(day, []).append(_plain(text))
        return [("\n;\n".join(texts), day) for day, texts in by_day.items()]

    @cached_property
    def _text(self) -> str:
        return "\n".join(text for text, _ in self._sources)

    @cached_property
    def _verbatim(self) -> set[str]:
        """What stands between spaces, and the days of writing. Most literals are settled here, cheaply."""
        return {word.strip(".,;:!?()[]*`\"'") for word in self._text.split()} | {day for _, day in self._given}

    @cached_property
    def _both_ways(self) -> str:
        """As written, and again with number words as digits."""
        return f"{self._text}\n;\n{quantities.as_digits(self._text)}"

    @cached_property
    def _written(self) -> list[dates.Written]:
        return dates.written(self._both_ways)

    @cached_property
    def _undated(self) -> str:
        return dates.without(self._both_ways, self._written)

    @cached_property
    def _dates_as_written(self) -> set[str]:
        return {self._both_ways[each.start : each.end] for each in self._written}

    @cached_property
    def _dates(self) -> set[dates.Day]:
        """Each also with parts left out."""
        found: set[dates.Day] = set()
        for text, day in self._sources:
            with suppress(ValueError, OverflowError):
                found |= dates.derivable(text, date.fromisoformat(day) if day else None)
        return {(y, m, d) for year, month, day in found for y in (year, 0) for m in (month, 0) for d in (day, 0)}

    @cached_property
    def _addresses(self) -> set[str]:
        """With or without their scheme, and each site by itself."""
        text = _narrow("\n".join(text for text, _ in self._given))
        found = set(map(_address, re.findall(_URL, text) + re.findall(r"(?a)[A-Za-z0-9][\w.:/?=&#%~-]*", text)))
        return found | {re.split("[/?#]", each, maxsplit=1)[0] for each in found}

    @cached_property
    def _times(self) -> set[int]:
        found = {
            minute for match in re.finditer(quantities.TIME, self._undated) for minute in quantities.minutes(match)
        }
        return found.union(quantities.implied_minutes(self._undated))

    @cached_property
    def _tokens(self) -> set[str]:
        return set(_tokens(self._text))

    @cached_property
    def _path_parts(self) -> set[str]:
        """Every run of segments in a path, as `mara/shop` is in a repository's address."""
        found = set(self._tokens)
        for segments in (path.split("/")[:_MAX_SEGMENTS] for path in self._tokens if "/" in path):
            runs = {"/".join(segments[start:end]) for end in range(len(segments) + 1) for start in range(end)}
            found.update(runs, (f"/{run}" for run in runs))
        return found

    @cached_property
    def _names(self) -> set[str]:
        """Each token, and its parts down to those between hyphens."""
        found = set(self._tokens)
        for separators in (r"[/+,]", r"[/+,@]", r"[/+,@-]"):
            found.update(part.strip("._-~") for token in self._tokens for part in re.split(separators, token))
        return found | {name.removeprefix("www.") for name in found}

    @cached_property
    def _bare(self) -> set[str]:
        """Words and numbers that are no part of a date."""
        return set(re.findall(r"[a-z0-9]+", self._undated))

    @cached_property
    def _hashes(self) -> set[str]:
        """Commits go by their first digits."""
        whole = (word for word in self._bare if re.fullmatch("[0-9a-f]{12,64}", word))
        return {word[:length] for word in whole for length in range(7, 13)}

    @cached_property
    def _joined(self) -> set[str]:
        """Neighbouring words run together, so that `Node 24` supports `node24`."""
        parts = re.findall(r"[a-z0-9]+", self._both_ways)
        return {"".join(parts[start : start + size]) for size in (1, 2, 3, 4) for start in range(len(parts))}

    @cached_property
    def _quantities(self) -> list[quantities.Quantity]:
        return list(quantities.find(self._both_ways))

    @cached_property
    def _amounts(self) -> set[object]:
        return {amount for each in self._quantities for amount in each.amounts}

    @cached_property
    def _with_unit(self) -> set[str]:
        return {value for each in self._quantities if each.amounts for value in quantities.readings(each.digits)}

    @cached_property
    def _without_unit(self) -> set[str]:
        bare = (each for each in quantities.find(re.sub(quantities.TIME, " ; ", self._undated)) if not each.amounts)
        return {value for each in bare for value in quantities.readings(each.digits)}

    @cached_property
    def _numbers(self) -> set[str]:
        """Whole numbers only: no piece of an ISO date, a clock time, a version or a hash."""
        found = {str(year) for year, _, _ in self._dates if year}
        found |= {str(each.day) for each in self._written if not self._both_ways[each.start : each.start + 4].isdigit()}
        found.update(value for each in self._quantities if each.amounts for value in _unpadded(each.digits))
        text = re.sub(quantities.TIME, lambda match: " ; " if int(match["minute"] or 0) else match[0], self._undated)
        for match in re.finditer(_FIGURE_IN_WORD, text):
            found |= quantities.readings(match[1]) | quantities.scaled(match[1], text[match.end() : match.end() + 12])
            found.update(match[2].split("x"))
            if not re.fullmatch(r"\d{1,3}(?:,\d{3})+|[\d.]+,\d\d?", match[1]):
                found.update(match[1].split(","))
        return found


# The other forms in which new text may give a name, or an id, that its sources hold.
_NAME_FORMS = (Evidence._is_login, Evidence._is_library)
_ID_FORMS = (Evidence._is_compound, Evidence._is_prefixed, Evidence._is_part_of_year, Evidence._is_short_hash)


def _narrow(text: str) -> str:
    """With full-width digits and marks as ASCII."""
    return unicodedata.normalize("NFKC", re.sub("[，；：。](?=[^0-9０-９])|，", r"\g<0> ", text))


def _plain(text: str) -> str:
    """Lower case, with ASCII digits and forward slashes, without list markers and tags."""
    text = "\n".join(
        blocks.without_marker(re.sub("^#+ ", "", line.lstrip("> "))) for line in _narrow(text).lower().split("\n")
    )
    text = _MARKUP.sub(lambda match: "" if match[0] == "\\" else " ", text).replace("\\", "/")
    return re.sub(r"(?<=\d{4}-\d\d-\d\d)t(?=\d)", " ", text.replace("\u2010", "-"))


def _closed_up(text: str) -> str:
    """`30 000` as `30000`."""
    return re.sub(_SPACED_THOUSANDS, lambda match: match[0].replace(" ", ""), _narrow(text))


def _unpadded(digits: str) -> set[str]:
    """`4.20` as `4.2`, which only a unit shows to be the same and no version."""
    return {f"{each.normalize():f}" for each in quantities.amounts(digits)}


def _tokens(text: str) -> Iterator[str]:
    return (token for raw in _TOKEN.findall(text) if (token := raw.rstrip(".,/_-").lstrip(",_+-")))


def _is_path(token: str) -> bool:
    """Not `and/or`, `km/h`, `24/7` or `$5 /month`."""
    if token.startswith("/"):
        return "/" in token[1:] or "." in token
    return "/" in token and (token.startswith(("~/", "./", "../")) or bool(re.search(r"\w\.[a-z]{2,6}$", token[-10:])))


def _address(url: str) -> str:
    """Case matters after the host, where ids are."""
    host, slash, rest = url.rstrip(".,;:!?*/").partition("/")
    return host.lower().removeprefix("www.") + slash + rest
