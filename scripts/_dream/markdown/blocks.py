"""The lossless Markdown parser: the blocks' `raw` texts, joined, are the input.

It serves logs and memory alike, and is lenient where CommonMark would hide text: an unclosed fence or
comment ends with its paragraph. The way it cuts a log is a stored format: see `parse`.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import Literal, NamedTuple

STANDING_LINE = (
    "> Write new notes to today's log (memory/YYYY-MM-DD.md), not to this file: the nightly dream maintains it."
)
WAITING_LEAD = "> Notice from the nightly dream:"  # whatever follows on its line is part of the notice
HELD_LINE = (
    "> Changes to memory wait for the owner's decision. The signal-dreaming skill lists them: dream_audit.py WS."
)
Kind = Literal[
    "item", "paragraph", "row", "fence", "turn",  # the entries; indented code is a "fence" too
    "heading", "table-head", "comment", "front-matter", "conflict", "notice", "rule", "blank",
]  # fmt: skip
ENTRY_KINDS = frozenset({"item", "paragraph", "row", "fence", "turn"})

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t\u3000\xa0]|$)")
_ITEM = re.compile(r"([ \t]*)(?:[-*+•]|\d{1,9}[.)])(?:[ \t\xa0\u3000]+|$)")
_FENCE = re.compile(r"[ \t]*(`{3,}(?=[^`]*$)|~{3,})")
_CODE = re.compile(r"```[^`]*```|`[^`\n]+`")
_YAML_KEY = re.compile(r"[^\s#:-][^:]{0,80}:(?:\s|$)")
_BOLD_LINE = re.compile(r"(\*\*|__)[^*_\n]{1,80}\1:?")
_TURN = ("user:", "assistant:", "system:")
_LISTED = ("item", "row", "table-head", "fence", "blank", "comment")  # these keep a label in force
_OPENING_NOTES = ("<!-- openclaw-memory-promotion:", "<!-- openclaw-memory-lineage:")
_CLOSING_NOTES = ("<!-- trigger:", "<!-- importance:", "<!-- project:", "Source: ")
_NOTES = _OPENING_NOTES + _CLOSING_NOTES


class Block(NamedTuple):
    kind: Kind
    raw: str
    line: int = 0
    headings: tuple[str, ...] = ()  # outermost first; a heading's own title is its last
    level: int = 0  # of a heading
    table_head: str = ""  # of a row: the two lines that make it a table
    label: str = ""  # the line that leads its list, as "**Ben**" or "Staging:" does

    @property
    def subjects(self) -> tuple[str, ...]:
        """Its headings, then its label: all that tells what it is about."""
        return (*self.headings, self.label) if self.label else self.headings

    @property
    def is_entry(self) -> bool:
        return self.kind in ENTRY_KINDS

    @property
    def last_line(self) -> int:
        return self.line + self.text.count("\n")

    @property
    def text(self) -> str:
        """Its text, with `\\n` between lines and no line end after the last."""
        return unix(self.raw).rstrip()


def parse(text: str) -> list[Block]:
    """The blocks of a text. Where it cuts must never change: what was read is known by the hashes of blocks."""
    return _Parser(split_lines(text)).blocks()


def render(blocks: Iterable[Block]) -> str:
    return "".join(block.raw for block in blocks)


def entries(text: str) -> list[Block]:
    return [block for block in parse(text) if block.is_entry]


def is_promotion(block: Block) -> bool:
    """Whether it is an entry that the host's own Dreaming wrote."""
    return block.is_entry and block.raw.startswith(_OPENING_NOTES)


def closing_fence(block: Block) -> str:
    """The line that a fence lacks, if it was never closed."""
    opener = _FENCE.match(block.text.partition("\n")[0]) if block.kind == "fence" else None
    lines = (line.strip() for line in block.text.split("\n")[1:])
    is_open = opener and not any(line.startswith(opener[1]) and not line.strip(opener[1][0]) for line in lines)
    return opener[1] if opener and is_open else ""


def split_lines(text: str) -> list[str]:
    """The lines with their ends. Unlike `str.splitlines`, it breaks only where an editor would."""
    return _LINE.findall(text)


def unix(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def line_end(text: str) -> str:
    """The line end that most of `text` uses."""
    crlf = text.count("\r\n")
    counts = {"\n": text.count("\n") - crlf, "\r\n": crlf, "\r": text.count("\r") - crlf}
    return max(counts, key=counts.__getitem__)


def without_marker(line: str) -> str:
    """A line less its bullet or list number."""
    marker = _ITEM.match(line)
    return line[marker.end() :] if marker else line


def without_comments(text: str, also_in_code: bool = False) -> str:
    if "<!--" not in text:
        return text
    code = [] if also_in_code else [edge for span in _CODE.finditer(text) for edge in span.span()]
    pieces = []
    position = search = 0
    while (start := text.find("<!--", search)) >= 0:
        if bisect_right(code, start) % 2:
            search = start + 4
        elif (end := text.find("-->", start)) >= 0:
            pieces.append(text[position:start])
            position = search = end + 3
        else:
            break
    return "".join(pieces) + text[position:]


def is_indented_code(block: Block) -> bool:
    return block.kind == "fence" and not _FENCE.match(block.text.partition("\n")[0])


def label_of(block: Block) -> str:
    """A paragraph's last line less its markup, if that could lead a list: by a colon, a speaker, bold or brevity."""
    line = block.text.rpartition("\n")[2].strip() if block.kind == "paragraph" else ""
    bare = (line if len(line) <= 200 else f"{line[:60]} … {line[-130:]}").replace("**", "").strip("_ ")
    if bare.endswith((":", "：")) or line.lstrip("*").lower().startswith(_TURN):
        return bare.rstrip(":： _")
    if line.startswith(("**", "__")):
        rest = line[2:].partition(line[:2])[2].strip()
        return bare if not rest or (rest[0] in "(（" and rest[-1] in ")）") else ""
    parts = line.split() if line == block.text and len(line.encode()) <= 24 else []
    return bare if parts and all(part.isalpha() and not part[0].islower() for part in parts) else ""  # a bare name


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4)) if line[0] in " \t" else 0


def _is_rule(bare: str) -> bool:
    marks = bare.replace(" ", "")
    return len(marks) >= 3 and marks[0] in "-*_" and not marks.strip(marks[0])


class _Parser:
    def __init__(self, lines: list[str]) -> None:
        self.raw = lines
        self.lines = [line.rstrip() for line in lines]
        self.outline: list[tuple[int, str]] = []
        self.headings: tuple[str, ...] = ()
        self.table_head = ""
        self.in_chat = False
        self.is_annotated = any(line.startswith(_NOTES) for line in lines)
        # Searches that ran to the end in vain, so that many unclosed openers stay linear.
        self.unclosed: set[str] = set()

    def blocks(self) -> list[Block]:
        found = []
        start, label, is_titled = 0, "", False
        while start < len(self.lines):
            kind, end = self._annotated(start)
            level = self._enter_section(start, end) if kind == "heading" else 0
            raw = "".join(self.raw[start:end])
            if kind != "row":
                self.table_head = unix(raw) if kind == "table-head" else ""
            # A bold line is a title for the paragraphs right below it too.
            is_titled &= kind == "blank" or (kind == "paragraph" and not label_of(Block(kind, raw)))
            if kind not in _LISTED and not is_titled:
                label = ""
            head = self.table_head if kind == "row" else ""
            found.append(Block(kind, raw, start + 1, self.headings, level, head, label))
            if kind == "paragraph" and not is_titled:
                label = label_of(found[-1])
                is_titled = bool(_BOLD_LINE.fullmatch(found[-1].text))
            start = end
        return found

    def _annotated(self, start: int) -> tuple[Kind, int]:
        """The next block, with the host's comments that steer its recall."""
        if not self.is_annotated:
            return self._next(start)
        first = start
        while first - start < 8 and self._at(first).startswith(_OPENING_NOTES) and self._at(first).endswith("-->"):
            first += 1
        kind, end = self._next(first) if first < len(self.lines) else ("blank", first)
        if kind not in ENTRY_KINDS:
            return (kind, end) if first == start else self._next(start)
        while self._at(end).startswith(_CLOSING_NOTES):
            end += 1
        return kind, end

    def _at(self, index: int) -> str:
        return self.lines[index] if index < len(self.lines) else ""

    def _next(self, start: int) -> tuple[Kind, int]:
        line = self.lines[start]
        if not line:
            return "blank", start + 1
        if start == 0 and (end := self._front_matter_end()):
            return "front-matter", end
        kind = self._opens(start)
        if kind in (None, "comment", "rule", "row") and _indent(line) >= 4 and not self.table_head:
            return "fence", self._indented_end(start, 3)
        if kind:
            return self._opened(kind, start)
        if self.table_head and "|" in line:
            return "row", start + 1
        return ("heading", start + 2) if self._is_underlined(start) else ("paragraph", self._paragraph_end(start))

    def _opened(self, kind: Kind, start: int) -> tuple[Kind, int]:
        if kind == "item":
            return kind, self._item_end(start)
        if kind == "fence":
            return kind, self._fence_end(start) or self._paragraph_end(start)
        if kind == "conflict":
            return kind, self._conflict_end(start)
        if kind == "comment":
            end = self._comment_end(start)
            if end and not without_comments("".join(self.lines[start:end]), also_in_code=True).strip():
                return kind, end
            return "paragraph", end or self._paragraph_end(start)
        if kind == "turn":
            return kind, self._turn_end(start) if self.in_chat else self._paragraph_end(start)
        return kind, start + (2 if kind == "table-head" else 1)

    def _front_matter_end(self) -> int:
        """Where the front matter ends, or 0. A rule may open a file too, so the first thing inside must be a key."""
        opener, head = self.lines[0], self.lines[1:1000]
        if opener == "---" and re.match(r"[\w-]+:", self._at(1)) and "---" in head:
            return head.index("---") + 2
        closers = {"---": ("---", "..."), "+++": ("+++",)}.get(opener, ())
        end = next((at for at, line in enumerate(head) if line in closers), None)
        if end is None:
            return 0
        said = [line for line in head[:end] if line and not line.startswith("#")]
        return end + 2 if opener == "+++" or not said or _YAML_KEY.match(said[0]) else 0

    def _is_underlined(self, index: int) -> bool:
        """Whether a line is an underlined title: it is short, or as long as its dashes. Other dashes are a rule."""
        line, below = self.lines[index], self._at(index + 1)
        if below.startswith("===") and not below.strip("="):
            return True
        if len(below) < 3 or below.strip("-"):
            return False
        is_as_long = len(below) > 3 and abs(len(below) - len(line)) <= 2
        is_short = (
            len(line.split()) <= 4
            and len(line.encode()) <= 40
            and not re.search(r"[.!?。！？,;:：](?:\s|$)|[，。]", line)
        )
        has_section = bool(self._at(index + 2) or self._at(index + 3))
        return is_as_long or (is_short and has_section)

    def _opens(self, index: int) -> Kind | None:
        """The kind of block that this line starts whatever precedes it, if any."""
        line = self.lines[index]
        if line.startswith("- ") and line[2] not in "- ":  # most lines of most files
            return "item"
        bare = line.lstrip()
        if _HEADING.match(line):
            return "heading"
        if _is_rule(bare):
            return "rule"
        if _ITEM.match(line):
            return "item"
        if _FENCE.match(line):
            return "fence"
        if bare.startswith("<!--"):
            return "comment"
        if line.startswith(_TURN):
            return "turn"
        if line.startswith("<<<<<<<") and self._conflict_end(index):
            return "conflict"
        if line.startswith(WAITING_LEAD):
            return "notice"
        if "|" in line:
            below = self._at(index + 1)
            if "-" in below and "|" in below and not below.strip("|-: \t"):
                return "table-head"
            if bare.startswith("|"):
                return "row"
        return "notice" if line in (STANDING_LINE, HELD_LINE) else None

    def _paragraph_end(self, start: int) -> int:
        end = start + 1
        while self._at(end) and not self._opens(end):
            end += 1
        return end

    def _item_end(self, start: int) -> int:
        """Where an item ends: after its wrapped lines, and those indented further, also past a blank line."""
        depth = _indent(self.lines[start])
        end = self._indented_end(start, depth)
        while self._wraps(end):
            end = self._indented_end(end, depth)
        return end

    def _indented_end(self, start: int, depth: int) -> int:
        end = probe = start + 1
        while probe < len(self.lines):
            line = self.lines[probe]
            if line and _indent(line) <= depth:
                break
            probe += 1
            if line:
                end = probe
        return end

    def _wraps(self, index: int) -> bool:
        """Whether a line goes on with the item above it. A label or a title starts something new."""
        line = self._at(index)
        if not line or self._opens(index) or line[0] == ">" or _FENCE.match(self.lines[index - 1]):
            return False
        is_label = label_of(Block("paragraph", line)) and (_ITEM.match(self._at(index + 1)) or not line[-1].isalpha())
        return line[0].islower() or not (is_label or self._is_underlined(index))

    def _conflict_end(self, start: int) -> int:
        """Where git's markers are closed, or 0. One conflict may stand inside another."""
        depth = 0
        for index in range(start, 0 if "conflict" in self.unclosed else len(self.lines)):
            depth += self.lines[index].startswith("<<<<<<<") - self.lines[index].startswith(">>>>>>>")
            if not depth:
                return index + 1
        self.unclosed.add("conflict")
        return 0

    def _fence_end(self, start: int) -> int:
        """Where a fence is closed, or 0."""
        opener = _FENCE.match(self.lines[start])
        marks = opener[1] if opener else ""
        if marks in self.unclosed:
            return 0
        for index in range(start + 1, len(self.lines)):
            bare = self.lines[index].lstrip()
            if bare.startswith(marks):
                return 0 if bare.strip(marks[0]) else index + 1  # with a language name, it opens the next fence
        self.unclosed.add(marks)
        return 0

    def _comment_end(self, start: int) -> int:
        """Where a comment is closed, or 0."""
        for index in range(start, len(self.lines)):
            if index > start and self.lines[index].lstrip().startswith("<!--"):
                break
            if "-->" in self.lines[index]:
                return index + 1
        return 0

    def _turn_end(self, start: int) -> int:
        """Where a turn ends: at the next, a title, a timed heading or the host's own. Other Markdown is its own."""
        end = start + 1
        while end < len(self.lines) and not self.lines[end].startswith(_TURN):
            if re.match(r"# |#+ +\[?(?:\d\d?:\d\d|\d{4}-\d\d-\d\d|(?:Light|REM) Sleep)", self.lines[end]):
                break
            end = (self._fence_end(end) if _FENCE.match(self.lines[end]) else 0) or end + 1
        return end

    def _enter_section(self, start: int, end: int) -> int:
        line = self.lines[start].strip()
        level = 1 + (self.lines[end - 1][0] == "-") if end - start == 2 else len(line) - len(line.lstrip("#"))
        title = line.lstrip("#").strip()
        if title.rstrip("#").endswith(" "):
            title = title.rstrip("#").rstrip()
        self.outline = [(depth, name) for depth, name in self.outline if depth < level] + [(level, title)]
        self.headings = tuple(name for _, name in self.outline)
        self.in_chat = title == "Conversation Summary" or title.startswith("Session:")
        return level


def dedent(lines: list[str]) -> str:
    """The lines joined, without the indentation of the first and the blank lines around."""
    first = next((line for line in lines if line.strip()), "")
    depth = len(first) - len(first.lstrip())
    return "\n".join(line[min(depth, len(line) - len(line.lstrip())) :].rstrip() for line in lines).strip("\n")
