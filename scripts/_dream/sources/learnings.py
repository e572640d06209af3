"""The pending entries of a `.learnings/` file, as the self-improving-agent skill writes them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from _dream.markdown import blocks
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import AGENT, SourceBlock
from _dream.workspace import is_date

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
    "Error": ("error",),
}


class _Entry:
    def __init__(self, heading: Block, title: re.Match[str]) -> None:
        self.heading, self.id, self.title = heading, title[1], title[2]
        self.last_line = heading.line
        self.fields: dict[str, str] = {}
        self.sections: dict[str, list[str]] = {}
        self._section = ""

    def add(self, block: Block) -> None:
        self.last_line = block.last_line
        if block.level == self.heading.level + 1:
            self._section = block.headings[-1].lower().strip("*: ")
        elif block.is_entry or block.kind == "table-head":
            text = block.text if block.kind == "fence" else self._without_fields(block.text)
            if not _NOBODY_FILLED_IN.fullmatch(text):
                self.sections.setdefault(self._section, []).append(text)

    def word(self, field: str) -> str:
        found = re.search(r"[a-z_]+", self.fields.get(field, "").lower())
        return found[0] if found else ""

    def body(self) -> Iterator[str]:
        for label, names in _PARTS.items():
            text = "\n".join(text for name in names for text in self.sections.get(name, ()))
            if text and (label != "Error" or self.sections.keys().isdisjoint(_PARTS["Summary"])):
                yield label + (":\n" if text[0] in "`~|" else ": ") + text  # a fence or a table must start a line

    def _without_fields(self, text: str) -> str:
        """Counters and dates stay out of the text, so that updating them makes nothing new."""
        kept = []
        for line in blocks.without_comments(text).split("\n"):
            bare = blocks.without_marker(line).strip()
            if self._section in ("", "metadata") and _FIELD.match(bare):
                for name, value in _FIELD.findall(bare):
                    self.fields.setdefault(name.lower(), value.strip())
            elif not bare.lstrip("*").lower().startswith(_BOOKKEEPING):
                kept.append(line)
        return "\n".join(kept).strip()


def read(path: str, text: str, day: str, left_out: Counter[str]) -> Iterator[SourceBlock]:
    """Yield each pending entry whole, high priority first. `day` is for one that has no date."""
    for entry in sorted(_entries(text), key=lambda entry: -_RANKS.get(entry.word("priority"), 0)):
        body, priority, logged = list(entry.body()), entry.word("priority"), entry.fields.get("logged", "")[:10]
        offers_choices = "|" in entry.fields.get("priority", "").strip("| ")
        if "YYYY" in entry.id or offers_choices or not (body or " " in entry.title.strip()):
            continue  # a template
        if entry.word("status") not in ("pending", "open", ""):
            left_out["learnings that are not pending"] += 1
            continue
        weight, label = max(0, _RANKS.get(priority, 0)), f"{priority} priority"
        note = "\n".join([f"{entry.id} {entry.title}".strip() + (f" ({label})" if priority else ""), *body])
        block = SourceBlock(path, logged if is_date(logged) else day, path, note, (), "learning", entry.heading.line)
        mark = label if weight else ""
        yield block._replace(last_line=entry.last_line, origin=of_text(note, AGENT), weight=weight, mark=mark)


def _entries(text: str) -> Iterator[_Entry]:
    """Yield each entry at its heading, and fills it afterwards. The starter file's examples are fenced."""
    entry = None
    for block in blocks.parse(text):
        if block.level and (title := _TITLE.fullmatch(block.headings[-1])):
            entry = _Entry(block, title)
            yield entry
        elif entry and block.kind != "rule" and not 0 < block.level <= entry.heading.level:
            entry.add(block)
        else:
            entry = None
