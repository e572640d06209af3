"""CURRENT_STATE.md as fields. Sections that no change names stay as they were. The plugin's state.js reads alike."""

from __future__ import annotations

import re
from dataclasses import dataclass

from _dream.encoding import decode
from _dream.markdown import blocks, words
from _dream.privacy.secrets import mask

STATE = "memory/CURRENT_STATE.md"
TITLES = {
    "objective": "Objective",
    "step": "Current Step",
    "decisions": "Key Decisions",
    "next": "Next Action",
    "blockers": "Blockers",
    "results": "Unsurfaced Results",
}
SINGLE = ("objective", "step", "next")
MAX_VALUE = 600  # characters

_NOTHING = re.compile(r"(?i)[*_(]{0,2}(?:none|n/a)\.?[*_)]{0,2}|-*|<!--[^>]*-->")
_STAMP = re.compile(r"(?im)^[> *_]{0,6}last updated[*_]{0,2}:[*_]{0,2}(.*)")
_TEMPLATE = re.compile(r"\[[^\]]*\]")  # as in "[what we are doing]"


def _name(title: str) -> str:
    return re.sub("[^a-z]", "", title.lower()).removesuffix("s")


_FIELDS = {_name(title): field for field, title in TITLES.items()}
_FIELDS.update(decision="decisions", keyfact="decisions", keydecisionskeyfact="decisions", nextstep="next")


def field_named(title: str) -> str | None:
    """Return the field that a heading means, whatever its case, spacing or number."""
    return _FIELDS.get(_name(title))


def is_nothing(value: str) -> bool:
    return bool(_NOTHING.fullmatch(value))


def result_id(value: str) -> str:
    """Return an id made from the text, so that it names the same result whatever another writer adds or removes."""
    return words.digest(value)[:8]


@dataclass(eq=False)
class StateSection:
    heading: str
    body: str = ""


class Checkpoint:
    """It always has all six fields. Those that the file lacks are added at its end, and listed in `missing`."""

    def __init__(self, data: bytes | None, name: str = STATE) -> None:
        self.original = decode(data or b"", name)
        self.needs_copy = False  # whether a change took out something that the owner might want back
        self._sections = [StateSection("")]  # the first holds the title and the time
        self._fields: dict[str, StateSection] = {}
        self._read(blocks.unix(self.original.text).rstrip() or "# Current State")
        self.missing = [field for field in TITLES if field not in self._fields]
        for field in self.missing:
            self._sections[-1].body += "\n"
            self._fields[field] = StateSection(f"## {TITLES[field]}\n", "None\n")
            self._sections.append(self._fields[field])

    def _read(self, text: str) -> None:
        parsed = blocks.parse(text + "\n")
        fields = [field_named(block.headings[-1]) if block.level else None for block in parsed]
        top = max(2, min((block.level for block, field in zip(parsed, fields) if field), default=2))
        section = self._sections[0]
        for block, field in zip(parsed, fields):
            is_title = block.level and block.raw.lstrip().startswith("#")  # a value above a rule is no title
            # A deeper "### Blockers" belongs to the section above. Results count at any depth, so that none is hidden.
            if not is_title or not (field == "results" or (block.level <= top and (field or self._fields))):
                section.body += block.raw
            elif field in self._fields:
                section = self._fields[field]
            else:
                section = StateSection(block.raw)
                self._sections.append(section)
                if field:
                    self._fields[field] = section

    def encoded(self) -> bytes:
        """Return the file as it is saved. What was typed into its fields by hand is masked."""
        for section in self._fields.values():
            section.body = mask(section.body)
        text = "".join(section.heading + section.body for section in self._sections).rstrip() + "\n"
        return self.original.encode(text.replace("\n", blocks.line_end(self.original.text)))

    def values(self, field: str) -> list[str]:
        """Return what a field holds, each item on one line, secrets masked."""
        items = self._items(field)
        if field != "results" and len(items) == 1 and _TEMPLATE.fullmatch(items[0].strip()):
            return []
        found = [value for value in map(_plain, items) if not is_nothing(value)]
        return [" ".join(found)] if found and field in SINGLE else found

    def other_text(self) -> str:
        """Return whatever the file holds besides its title, time and fields."""
        opening = [line for line in _STAMP.sub("", self._sections[0].body).split("\n") if _name(line) != "currentstate"]
        rest = [part.heading + part.body for part in self._sections[1:] if part not in self._fields.values()]
        return mask("\n".join(opening) + "".join(rest)).strip()

    def stamp(self) -> str | None:
        found = _STAMP.search(self._sections[0].body)
        return found[1].strip() if found else None

    def set_stamp(self, stamp: str) -> None:
        opening, line = self._sections[0], f"> Last updated: {stamp}"
        opening.body, was_there = _STAMP.subn(line, opening.body, count=1)
        if not was_there:
            opening.body = re.sub(r"(# .*\n)?\n?", rf"\1{line}\n\n", opening.body, count=1)

    def replace(self, field: str, values: list[str]) -> None:
        if any(item.startswith(("#", "```", "~~~")) for item in self._items(field)):  # no save writes these
            self.needs_copy = True
        self._fill(field, [_escaped(value) if field in SINGLE else f"- {value}" for value in dict.fromkeys(values)])

    def add(self, field: str, values: list[str]) -> None:
        """Append to a list the values that it lacks."""
        present = self.values(field)
        if new := [f"- {value}" for value in dict.fromkeys(values) if value not in present]:
            self._fill(field, (self._items(field) if present else []) + new)

    def remove(self, field: str, values: list[str]) -> None:
        self.needs_copy = True
        self._fill(field, [item for item in self._items(field) if _plain(item) not in values])

    def put_work_aside(self) -> None:
        """Empty all but the results."""
        for field in TITLES:
            if field != "results" and self.values(field):
                self.needs_copy = True
                self._fill(field, [])

    def _items(self, field: str) -> list[str]:
        """Return each line of a field with the indented lines under it, masked."""
        return [item.rstrip() for item in re.split(r"\n(?=\S| \S)", mask(self._fields[field].body)) if item.strip()]

    def _fill(self, field: str, items: list[str]) -> None:
        self._fields[field].body = ("\n".join(items) or "None") + "\n\n"


def _plain(item: str) -> str:
    line = " ".join(item.split())
    return re.sub(r"^\\(?=[^A-Za-z])", "", line) if line.startswith("\\") else blocks.without_marker(line)


def _escaped(value: str) -> str:
    """Return a value as it is written alone on its line, where it must not pass for markup or a template."""
    is_markup = blocks.without_marker(value) != value or re.match(r"#|```|~~~|<[!<]|\\[^A-Za-z]", value)
    return f"\\{value}" if is_markup or _TEMPLATE.fullmatch(value) else value
