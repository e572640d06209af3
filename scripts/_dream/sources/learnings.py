"""The pending entries of a `.learnings/` file, as the self-improving-agent skill writes them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from _dream.markdown import blocks
from _dream.markdown.source_block import AGENT, SourceBlock
from _dream.workspace import is_date

from . import pieces
from .origin import of_text

_RANKS = {"critical": 2, "high": 1, "low": -1}
_TITLE = re.compile(r"\[?([A-Z]{2,8}-\w{4,10}-[\w-]{1,20})\]?:?\s*(.*)")
_FIELD = re.compile(r"\*\*(Logged|Priority|Status|Area|Promoted|Skill-Path)(?:\*\*:|:\*\*)([^*]*)", re.IGNORECASE)
_BOOKKEEPING = ("recurrence-count", "first-seen", "last-seen")
_NOBODY_FILLED_IN = re.compile(r"\[[^\[\]]*\]|<[^<>]*>|\.\.\.|…|")
# The parts of a note, each with the sections that stand for it in the three kinds of file.
_PARTS = {
    "Summary": ("summary", "requested capability"),
    "Details": ("", "details", "context", "user context"),
    "Suggested action": ("suggested action", "suggested fix", "suggested implementation"),
}


class _Entry(NamedTuple):
    id: str
    title: str
    line: int
    level: int
    fields: dict[str, str]
    sections: dict[str, list[str]]

    def word(self, field: str) -> str:
        found = re.search(r"[a-z_]+", self.fields.get(field, "").lower())
        return found[0] if found else ""

    def text(self, *sections: str) -> str:
        found = (text for name in sections for text in self.sections.get(name, ()))
        return "\n".join(text for text in found if not _NOBODY_FILLED_IN.fullmatch(text))


def read(
    path: str, text: str, fallback_date: str, left_out: Counter[str], may_show: Callable[[SourceBlock], bool] = bool
) -> Iterator[SourceBlock]:
    """High priority first. Counters and dates stay out of the text, so that updating them makes nothing new."""
    for entry in sorted(_entries(text), key=lambda entry: -_RANKS.get(entry.word("priority"), 0)):
        if _is_template(entry):
            continue
        if entry.word("status") not in ("pending", "open", ""):
            left_out["learnings that are not pending"] += 1
            continue
        priority, logged = entry.word("priority"), entry.fields.get("logged", "")[:10]
        weight = max(0, _RANKS.get(priority, 0))
        label = f"{priority} priority" if priority else ""
        lines = [f"{entry.id} {entry.title}".strip() + (f" ({label})" if label else ""), *_body(entry)]
        date = logged if is_date(logged) else fallback_date
        source_block = SourceBlock(
            path,
            date,
            path,
            "\n".join(lines),
            kind="learning",
            line=entry.line,
            origin=of_text("\n".join(lines), AGENT),
        )
        if may_show(source_block):
            yield from pieces.pieces(source_block._replace(weight=weight, mark=label if weight else ""))


def _body(entry: _Entry) -> list[str]:
    parts = {label: entry.text(*sections) for label, sections in _PARTS.items()}
    if not parts["Summary"]:
        parts["Error"] = entry.text("error")
    # A fence or a table is one only at the start of a line.
    return [label + (":\n" if text[0] in "`~|" else ": ") + text for label, text in parts.items() if text]


def _is_template(entry: _Entry) -> bool:
    offers_choices = "|" in entry.fields.get("priority", "").strip("| ")
    says_nothing = not _body(entry) and " " not in entry.title.strip()
    return "YYYY" in entry.id or offers_choices or says_nothing


def _entries(text: str) -> list[_Entry]:
    """The starter file's examples are fenced, so their headings open no entry."""
    found = []
    entry, section = None, ""
    for block in blocks.parse(text):
        if block.kind == "heading":
            if title := _TITLE.fullmatch(block.headings[-1]):
                entry, section = _Entry(title[1], title[2], block.line, block.level, {}, {}), ""
                found.append(entry)
            elif entry and block.level > entry.level:
                section = block.headings[-1].lower().strip("*: ") if block.level == entry.level + 1 else section
            else:
                entry = None
        elif block.kind == "rule":
            entry = None
        elif entry and block.kind == "fence":
            entry.sections.setdefault(section, []).append(block.text)
        elif entry and (block.is_entry or block.kind == "table-head"):
            lines = blocks.without_comments(block.text).split("\n")
            kept = [line for line in lines if not _take_fields(entry, section, line)]
            entry.sections.setdefault(section, []).append("\n".join(kept).strip())
    return found


def _take_fields(entry: _Entry, section: str, line: str) -> bool:
    """Whether the line is the entry's bookkeeping rather than its text."""
    bare = blocks.without_marker(line).strip()
    if section in ("", "metadata") and _FIELD.match(bare):
        for name, value in _FIELD.findall(bare):
            entry.fields.setdefault(name.lower(), value.strip())
        return True
    return bare.lstrip("*").lower().startswith(_BOOKKEEPING)
