"""CURRENT_STATE.md as fields. Sections that no change names stay as they were. The plugin's state.js reads alike."""

from __future__ import annotations

import re
from dataclasses import dataclass

from _dream.markdown import blocks, words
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

_NOTHING = re.compile(r"(?i)[*_(]{0,2}(?:none|n/a)\.?[*_)]{0,2}|-*|<!--[^>]*-->")
_STAMP = re.compile(r"(?im)^[> *_]{0,6}last updated[*_]{0,2}:[*_]{0,2}(.*)")
_TEMPLATE = re.compile(r"\[[^\]]*\]")  # as in "[what we are doing]"


def _name(title: str) -> str:
    return re.sub("[^a-z]", "", title.lower()).removesuffix("s")


_FIELDS = {_name(title): field for field, title in TITLES.items()}
_FIELDS.update(decision="decisions", keyfact="decisions", keydecisionskeyfact="decisions", nextstep="next")


def field_named(title: str) -> str | None:
    """The field that a heading means, whatever its case, spacing or number."""
    return _FIELDS.get(_name(title))


def is_nothing(value: str) -> bool:
    return bool(_NOTHING.fullmatch(value))


def result_id(value: str) -> str:
    """An id made from the text, so that it names the same result whatever another writer adds or removes."""
    return words.digest(value)[:8]


@dataclass(eq=False)
class StateSection:
    field: str | None  # None for the title lines and for the owner's own sections
    heading: str
    body: str = ""


class Checkpoint:
    def __init__(self, text: str) -> None:
        self._newline = blocks.line_end(text)
        parsed = blocks.parse(blocks.unix(text).rstrip() + "\n" if text.strip() else "# Current State\n")
        fields = [field_named(block.headings[-1]) if block.level else None for block in parsed]
        top = max(2, min((block.level for block, field in zip(parsed, fields) if field), default=2))
        self.sections = [StateSection(None, "")]
        for block, field in zip(parsed, fields):
            is_title = block.level and block.raw.lstrip().startswith("#")  # a value above a rule is no title
            # A deeper "### Blockers" belongs to the section above. Results count at any depth, so that none is hidden.
            if is_title and (field == "results" or (block.level <= top and (field or len(self.sections) > 1))):
                self.sections.append(StateSection(field, block.raw))
            else:
                self.sections[-1].body += block.raw

    def text(self) -> str:
        """The file as it is saved: with every field, and with what was typed into them by hand masked."""
        for field in TITLES:
            if not self.has(field):
                self._fill(field, [])
        text = "".join(part.heading + (mask(part.body) if part.field else part.body) for part in self.sections)
        return (text.rstrip() + "\n").replace("\n", self._newline)

    def has(self, field: str) -> bool:
        return bool(self._sections_of(field))

    def values(self, field: str) -> list[str]:
        """What a field holds, each item on one line, secrets masked."""
        items = self._items(field)
        if field != "results" and len(items) == 1 and _TEMPLATE.fullmatch(items[0].strip()):
            return []
        found = [value for value in map(_plain, items) if not is_nothing(value)]
        return [" ".join(found)] if found and field in SINGLE else found

    def is_elaborate(self, field: str) -> bool:
        """Whether someone wrote headings or fences into a field, which no save does."""
        bodies = "".join(section.body for section in self._sections_of(field))
        return any(block.kind in ("heading", "fence") for block in blocks.parse(bodies))

    def other_text(self) -> str:
        """Whatever the file holds besides its title, time and fields."""
        opening = [line for line in _STAMP.sub("", self.sections[0].body).split("\n") if _name(line) != "currentstate"]
        rest = "".join(section.heading + section.body for section in self.sections[1:] if not section.field)
        return mask("\n".join(opening) + rest).strip()

    @property
    def stamp(self) -> str | None:
        found = _STAMP.search(self.sections[0].body)
        return found[1].strip() if found else None

    def set_stamp(self, stamp: str) -> None:
        opening, line = self.sections[0], f"> Last updated: {stamp}"
        opening.body, was_there = _STAMP.subn(line, opening.body, count=1)
        if not was_there:
            opening.body = re.sub(r"(# .*\n)?\n?", rf"\1{line}\n\n", opening.body, count=1)

    def replace(self, field: str, values: list[str]) -> None:
        self._fill(field, [_escaped(value) if field in SINGLE else f"- {value}" for value in values])

    def add(self, field: str, values: list[str]) -> None:
        """Append to a list the values that it lacks."""
        present = self.values(field)
        if new := [f"- {value}" for value in dict.fromkeys(values) if value not in present]:
            self._fill(field, (self._items(field) if present else []) + new)

    def remove(self, field: str, values: list[str]) -> None:
        self._fill(field, [item for item in self._items(field) if _plain(item) not in values])

    def _sections_of(self, field: str) -> list[StateSection]:
        return [section for section in self.sections if section.field == field]

    def _items(self, field: str) -> list[str]:
        """Each line of a field with the indented lines under it, masked."""
        body = mask("".join(section.body for section in self._sections_of(field)))
        return [item.rstrip() for item in re.split(r"\n(?=\S| \S)", body) if item.strip()]

    def _fill(self, field: str, items: list[str]) -> None:
        """Make `items` all that the field holds, in the first of its sections."""
        first, *repeats = self._sections_of(field) or [self._insert(field)]
        self.sections = [section for section in self.sections if section not in repeats]
        first.body = ("\n".join(items) or "None") + "\n\n"

    def _insert(self, field: str) -> StateSection:
        later = list(TITLES)[list(TITLES).index(field) + 1 :]
        place = next((at for at, section in enumerate(self.sections) if section.field in later), len(self.sections))
        self.sections[place - 1].body = self.sections[place - 1].body.rstrip() + "\n\n"
        self.sections.insert(place, StateSection(field, f"## {TITLES[field]}\n"))
        return self.sections[place]


def _plain(item: str) -> str:
    line = " ".join(item.split())
    return re.sub(r"^\\(?=[^A-Za-z])", "", line) if line.startswith("\\") else blocks.without_marker(line)


def _escaped(value: str) -> str:
    """A value as it is written alone on its line, where it must not pass for markup or a template."""
    is_markup = blocks.without_marker(value) != value or re.match(r"#|```|~~~|<[!<]|\\[^A-Za-z]", value)
    return f"\\{value}" if is_markup or _TEMPLATE.fullmatch(value) else value
