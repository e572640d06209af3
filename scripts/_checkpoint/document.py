"""CURRENT_STATE.md as fields. Lines that no change names stay as they were. The plugin's state.js reads alike."""

from __future__ import annotations

import hashlib
import re
from typing import NamedTuple

from _dream.privacy.secrets import mask

TITLES = {
    "objective": "Objective",
    "step": "Current Step",
    "decisions": "Key Decisions",
    "next": "Next Action",
    "blockers": "Blockers",
    "results": "Unsurfaced Results",
}
SINGLE = ("objective", "step", "next")

_HEADING = re.compile(r"(#{1,6})[ \t](.*)")
_FENCE = re.compile(r"`{3,}(?!`)(?=[^`]*$)|~{3,}")
_BULLET = re.compile(r"(?:[-*+]|[0-9]{1,3}[.)])(?: |$)")
_NONE = re.compile(r"[*_(]{0,2}(?:none|n/a)\.?[*_)]{0,2}", re.IGNORECASE)
_DECORATION = re.compile(r"-*|<!--[^>]*-->")
_STAMP = re.compile(r"[> *_]{0,6}last updated[*_]{0,2}:[*_]{0,2}(.*)", re.IGNORECASE)


def _name(title: str) -> str:
    return re.sub("[^a-z]", "", title.lower()).removesuffix("s")


_FIELDS = {
    **{_name(title): field for field, title in TITLES.items()},
    **dict.fromkeys(("decision", "keyfact", "keydecisionskeyfact"), "decisions"),
    "nextstep": "next",
}


def field_named(title: str) -> str | None:
    """The field that a heading means, whatever its case, spacing or number."""
    return _FIELDS.get(_name(title))


def one_line(text: str) -> str:
    return " ".join(text.split())


def is_nothing(value: str) -> bool:
    return bool(_NONE.fullmatch(value) or _DECORATION.fullmatch(value))


def result_id(value: str) -> str:
    """Made from the text, so that it names the same result whatever another writer adds or removes."""
    return hashlib.sha256(value.encode("utf-8", "replace")).hexdigest()[:8]


class Section(NamedTuple):
    field: str | None  # None for the title lines and for the owner's own sections
    heading: list[str]
    body: list[str]


class Checkpoint:
    def __init__(self, text: str) -> None:
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self.sections = _sections(re.split(r"\r?\n", text if text.strip() else "# Current State\n"))

    def text(self) -> str:
        lines = [line for section in self.sections for line in section.heading + section.body]
        return self._newline.join([*_trimmed(lines), ""])

    def has(self, field: str) -> bool:
        return bool(self._sections_of(field))

    def values(self, field: str) -> list[str]:
        """What a field holds, each item on one line, secrets masked."""
        items = [item for section in self._sections_of(field) for item in _items(section.body)]
        if field != "results" and len(items) == 1 and re.fullmatch(r"\[[^\]]*\]", items[0].strip()):
            return []  # a template's "[what we are doing]"
        found = [value for value in map(_plain, items) if not is_nothing(value)]
        return [" ".join(found)] if found and field in SINGLE else found

    def is_elaborate(self, field: str) -> bool:
        """Whether someone wrote headings or fences into a field, which no save does."""
        lines = (line for section in self._sections_of(field) for line in section.body)
        return any(_HEADING.match(line) or _FENCE.match(line) for line in lines)

    def other_text(self) -> str:
        """Whatever the file holds besides its title, time and fields."""
        opening = [line for line in self.sections[0].body if not _STAMP.match(line) and _name(line) != "currentstate"]
        rest = [line for field, heading, body in self.sections[1:] if not field for line in heading + body]
        return mask("\n".join(opening + rest)).strip()

    @property
    def stamp(self) -> str | None:
        return next((found[1].strip() for found in map(_STAMP.match, self.sections[0].body) if found), None)

    def set_stamp(self, stamp: str) -> None:
        body, line = self.sections[0].body, f"> Last updated: {stamp}"
        old = next((number for number, text in enumerate(body) if _STAMP.match(text)), None)
        if old is not None:
            body[old] = line
            return
        place = 1 if body and body[0].startswith("# ") else 0
        body[place:place] = [line] if body[place : place + 1] == [""] else [line, ""]

    def replace(self, field: str, values: list[str]) -> None:
        self._fill(field, [_escaped(value) if field in SINGLE else f"- {value}" for value in values])

    def add(self, field: str, values: list[str]) -> None:
        """Append to a list the values that it lacks."""
        present = self.values(field)
        if new := [f"- {value}" for value in dict.fromkeys(values) if value not in present]:
            self._fill(field, (self._kept(field, []) if present else []) + new)

    def remove(self, field: str, values: list[str]) -> None:
        self._fill(field, self._kept(field, values))

    def normalise(self) -> None:
        """Add the fields that are missing, and mask what was typed into the others by hand."""
        for field in TITLES:
            if not self.has(field):
                self._fill(field, [])
            for section in self._sections_of(field):
                section.body[:] = _masked(section.body)

    def _sections_of(self, field: str) -> list[Section]:
        return [section for section in self.sections if section.field == field]

    def _kept(self, field: str, dropped: list[str]) -> list[str]:
        items = [item for section in self._sections_of(field) for item in _items(section.body)]
        return [item for item in items if _plain(item) not in dropped and not _NONE.fullmatch(_plain(item))]

    def _fill(self, field: str, items: list[str]) -> None:
        """Make `items` all that the field holds, in the first of its sections."""
        first, *repeats = self._sections_of(field) or [self._insert(field)]
        self.sections = [section for section in self.sections if all(section is not other for other in repeats)]
        first.body[:] = [*("\n".join(items) or "None").split("\n"), ""]

    def _insert(self, field: str) -> Section:
        later = list(TITLES)[list(TITLES).index(field) + 1 :]
        place = next((n for n, section in enumerate(self.sections) if section.field in later), len(self.sections))
        before = self.sections[place - 1].body
        before[:] = [*_trimmed(before), ""]
        self.sections.insert(place, Section(field, [f"## {TITLES[field]}"], []))
        return self.sections[place]


def _sections(lines: list[str]) -> list[Section]:
    fenced = _fenced(lines)
    headings = {n: found for n, line in enumerate(lines) if n not in fenced and (found := _HEADING.match(line))}
    top = max(2, min((len(found[1]) for found in headings.values() if field_named(found[2])), default=2))
    sections = [Section(None, [], [])]
    for number, line in enumerate(lines):
        heading = headings.get(number)
        field = field_named(heading[2]) if heading else None
        # A deeper "### Blockers" belongs to the section above it. Results count at any depth, so that none is hidden.
        if field == "results" or (heading and len(heading[1]) <= top and (field or len(sections) > 1)):
            sections.append(Section(field, [line], []))
        else:
            sections[-1].body.append(line)
    return sections


def _fenced(lines: list[str]) -> set[int]:
    """A fence that is never closed counts as text, or it would hide every field below it."""
    fenced: set[int] = set()
    opening, start = "", 0
    for number, line in enumerate(lines):
        mark = _FENCE.match(line)
        if mark and not opening:
            opening, start = mark[0], number
        elif mark and mark[0].startswith(opening) and line.strip() == mark[0]:
            fenced.update(range(start, number))
            opening = ""
    return fenced


def _items(body: list[str]) -> list[str]:
    """Each line with the indented lines under it."""
    items: list[list[str]] = []
    for line in filter(str.strip, _masked(body)):
        if items and line.startswith(("  ", "\t")):
            items[-1].append(line)
        else:
            items.append([line])
    return ["\n".join(item) for item in items]


def _masked(lines: list[str]) -> list[str]:
    return mask("\n".join(lines)).split("\n") if lines else []


def _plain(item: str) -> str:
    line = one_line(item)
    bullet = _BULLET.match(line)
    return line[bullet.end() :] if bullet else re.sub(r"^\\(?=[^A-Za-z])", "", line)


def _escaped(value: str) -> str:
    """A value alone on its line must not pass for a heading, a fence, a bullet or a template."""
    return f"\\{value}" if _BULLET.match(value) or re.match(r"#|```|~~~|\[[^\]]*\]$|\\[^A-Za-z]", value) else value


def _trimmed(lines: list[str]) -> list[str]:
    end = len(lines)
    while end and not lines[end - 1].strip():
        end -= 1
    return lines[:end]
