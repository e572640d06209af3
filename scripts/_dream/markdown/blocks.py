"""The lossless Markdown parser: the blocks' `raw` texts, joined, are the input.

It serves logs and memory alike. Unlike in CommonMark, a chat turn, a top-level item and a row are each one block,
and an unclosed fence or comment ends with its paragraph, so that it hides nothing. Its cuts are a stored format.
"""

from __future__ import annotations

import io
import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import Literal, NamedTuple, cast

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

_ITEM = re.compile(r"[ \t]*(?:[-*+•]|\d{1,9}[.)])(?:[ \t\xa0\u3000]+|$)")
_FENCE = re.compile(r"[ \t]*(`{3,}(?=[^`]*$)|~{3,})")
_OPENER = re.compile(  # each group is named for a kind
    r"(?P<heading> {0,3}#{1,6}(?:[ \t\u3000\xa0]|$))"
    r"|(?P<rule>\s*(?:- *- *-[- ]*|\* *\* *\*[* ]*|_ *_ *_[_ ]*)$)"
    rf"|(?P<item>{_ITEM.pattern})|(?P<fence>{_FENCE.pattern})"
    rf"|(?P<comment>\s*<!--)|(?P<turn>user:|assistant:|system:)|(?P<notice>{WAITING_LEAD})"
)
_AFTER_TURN = re.compile(r"user:|assistant:|system:|# |#+ +\[?(?:\d\d?:\d\d|\d{4}-\d\d-\d\d|(?:Light|REM) Sleep)")
_CODE = re.compile(r"```[^`]*```|`[^`\n]+`")
_BOLD_LINE = re.compile(r"(\*\*|__)[^*_\n]{1,80}\1:?")
_LISTED = ("item", "row", "table-head", "fence", "blank", "comment")  # these keep a label in force
_OPENING_NOTES = ("<!-- openclaw-memory-promotion:", "<!-- openclaw-memory-lineage:")
_CLOSING_NOTES = ("<!-- trigger:", "<!-- importance:", "<!-- project:", "Source: ")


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
    return _Parser(text).blocks()


def render(blocks: Iterable[Block]) -> str:
    return "".join(block.raw for block in blocks)


def entries(text: str) -> list[Block]:
    return [block for block in parse(text) if block.is_entry]


def is_promotion(block: Block) -> bool:
    """Whether it is an entry that the host's own Dreaming wrote."""
    return block.is_entry and block.raw.startswith(_OPENING_NOTES)


def closing_fence(block: Block) -> str:
    """The line that a fence lacks, if it was never closed."""
    first, *lines = block.text.split("\n")
    opener = _FENCE.match(first)
    if block.kind != "fence" or not opener:
        return ""
    is_closed = any(opener[1] in line and not line.strip().strip(opener[1][0]) for line in lines)
    return "" if is_closed else opener[1]


def split_lines(text: str) -> list[str]:
    """The lines with their ends. Unlike `str.splitlines`, it breaks only where an editor would."""
    return io.StringIO(text, newline="").readlines()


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
    if block.kind != "paragraph":
        return ""
    line = block.text.rpartition("\n")[2].strip()
    bare = (line if len(line) <= 200 else f"{line[:60]} … {line[-130:]}").replace("**", "").strip("_ ")
    if bare.endswith((":", "：")) or line.lstrip("*").lower().startswith(("user:", "assistant:", "system:")):
        return bare.rstrip(":： _")
    if line.startswith(("**", "__")):
        rest = line[2:].partition(line[:2])[2].strip()
        return bare if not rest or (rest[0] in "(（" and rest[-1] in ")）") else ""
    parts = line.split() if line == block.text and len(line.encode()) <= 24 else []
    return bare if parts and all(part.isalpha() and not part[0].islower() for part in parts) else ""  # a bare name


def dedent(lines: list[str]) -> str:
    """The lines joined, without the indentation of the first and the blank lines around."""
    first = next((line for line in lines if line.strip()), "")
    depth = len(first) - len(first.lstrip())
    return "\n".join(line[min(depth, len(line) - len(line.lstrip())) :].rstrip() for line in lines).strip("\n")


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4)) if line[0] in " \t" else 0


class _Parser:
    """Its methods take the index of a line. An end is the index after a block's last line, or 0 if there is none."""

    def __init__(self, text: str) -> None:
        self.raw = split_lines(text)
        self.lines = [*map(str.rstrip, self.raw), "", "", ""]  # padded, so that any line can look ahead
        self.table_head = ""
        self.in_chat = False
        self.unclosed: set[str] = set()  # openers whose end was sought in vain, so that many of them stay linear

    def blocks(self) -> list[Block]:
        found = []
        outline: dict[int, str] = {}  # titles by level
        headings: tuple[str, ...] = ()
        start, label, is_titled = 0, "", False
        while start < len(self.raw):
            kind, end = self._annotated(start)
            raw, level = "".join(self.raw[start:end]), 0
            if kind == "heading":
                level, title = _level_and_title(self.lines[start:end])
                outline = {depth: name for depth, name in outline.items() if depth < level} | {level: title}
                headings = tuple(outline.values())
                self.in_chat = title == "Conversation Summary" or title.startswith("Session:")
            if kind != "row":
                self.table_head = ""
            if is_titled:  # a bold line is a title for the paragraphs right below it too
                is_titled = kind == "blank" or (kind == "paragraph" and not label_of(Block(kind, raw)))
            if kind not in _LISTED and not is_titled:
                label = ""
            found.append(Block(kind, raw, start + 1, headings, level, self.table_head, label))
            if kind == "table-head":
                self.table_head = unix(raw)
            elif kind == "paragraph" and not is_titled:
                label = label_of(found[-1])
                is_titled = bool(_BOLD_LINE.fullmatch(found[-1].text))
            start = end
        return found

    def _annotated(self, start: int) -> tuple[Kind, int]:
        """The next block's kind and end. An entry takes in the host's comments, which steer its recall."""
        lines, first = self.lines, start
        while lines[first].startswith(_OPENING_NOTES) and lines[first].endswith("-->") and first - start < 8:
            first += 1
        kind, end = self._next(first)
        if kind not in ENTRY_KINDS:
            return (kind, end) if first == start else self._next(start)
        while lines[end].startswith(_CLOSING_NOTES):
            end += 1
        return kind, end

    def _next(self, start: int) -> tuple[Kind, int]:
        line = self.lines[start]
        if not line:
            return "blank", start + 1
        if line[:2] == self.lines[start + 1][:2] == "- " and line[2] not in "- ":  # most lines of most files
            return "item", start + 1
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

    def _opens(self, index: int) -> Kind | None:
        """The kind of block that this line starts whatever precedes it, if any."""
        line, below = self.lines[index], self.lines[index + 1]
        if opener := _OPENER.match(line):
            return cast(Kind, opener.lastgroup)
        if line.startswith("<<<<<<<") and self._conflict_end(index):
            return "conflict"
        if "|" in line and "|" in below and "-" in below and not below.strip("|-: \t"):
            return "table-head"
        if line.lstrip().startswith("|"):
            return "row"
        return "notice" if line in (STANDING_LINE, HELD_LINE) else None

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
        """A rule may open a file too, so between dashes the first thing must be a key."""
        opener, head = self.lines[0], self.lines[1:1000]
        if opener == "---" and re.match(r"[\w-]+:", head[0]) and "---" in head:
            return head.index("---") + 2
        closers = {"---": ("---", "..."), "+++": ("+++",)}.get(opener)
        end = next((at for at, line in enumerate(head) if line in closers), None) if closers else None
        if end is None:
            return 0
        said = [line for line in head[:end] if line and not line.startswith("#")]
        return end + 2 if opener == "+++" or not said or re.match(r"[^\s#:-][^:]{0,80}:(?:\s|$)", said[0]) else 0

    def _is_underlined(self, index: int) -> bool:
        """Whether a line is an underlined title: it is short, or as long as its dashes. Other dashes are a rule."""
        line, below, *section = self.lines[index : index + 4]
        if len(below) < 3 or below.strip("-"):
            return below.startswith("===") and not below.strip("=")
        if len(below) > 3 and abs(len(below) - len(line)) <= 2:
            return True
        is_short = len(line.split()) <= 4 and len(line.encode()) <= 40
        return is_short and any(section) and not re.search(r"[.!?。！？,;:：](?:\s|$)|[，。]", line)

    def _paragraph_end(self, start: int) -> int:
        end = start + 1
        while self.lines[end] and not self._opens(end):
            end += 1
        return end

    def _item_end(self, start: int) -> int:
        """An item ends after its wrapped lines, and those indented further, also past a blank line."""
        depth = _indent(self.lines[start])
        end = self._indented_end(start, depth)
        while self._wraps(end):
            end = self._indented_end(end, depth)
        return end

    def _indented_end(self, start: int, depth: int) -> int:
        end = start + 1
        for index in range(end, len(self.raw)):
            if self.lines[index]:
                if _indent(self.lines[index]) <= depth:
                    break
                end = index + 1
        return end

    def _wraps(self, index: int) -> bool:
        """Whether a line goes on with the item above it. A label or a title starts something new."""
        above, line, below = self.lines[index - 1 : index + 2]
        if not line or self._opens(index) or line[0] == ">" or _FENCE.match(above):
            return False
        is_label = label_of(Block("paragraph", line)) and (_ITEM.match(below) or not line[-1].isalpha())
        return line[0].islower() or not (is_label or self._is_underlined(index))

    def _conflict_end(self, start: int) -> int:
        """One of git's conflicts may stand inside another."""
        if "conflict" not in self.unclosed:
            depth = 0
            for index in range(start, len(self.raw)):
                depth += self.lines[index].startswith("<<<<<<<") - self.lines[index].startswith(">>>>>>>")
                if not depth:
                    return index + 1
        self.unclosed.add("conflict")
        return 0

    def _fence_end(self, start: int) -> int:
        opener = _FENCE.match(self.lines[start])
        if not opener or (marks := opener[1]) in self.unclosed:
            return 0
        for index in range(start + 1, len(self.raw)):
            bare = self.lines[index].lstrip()
            if bare.startswith(marks):
                return 0 if bare.strip(marks[0]) else index + 1  # with a language name, it opens the next fence
        self.unclosed.add(marks)
        return 0

    def _comment_end(self, start: int) -> int:
        for index in range(start, len(self.raw)):
            if index > start and self.lines[index].lstrip().startswith("<!--"):
                break
            if "-->" in self.lines[index]:
                return index + 1
        return 0

    def _turn_end(self, start: int) -> int:
        """A turn ends at the next, a title, a timed heading or the host's own. Other Markdown is its own."""
        end = start + 1
        while end < len(self.raw) and not _AFTER_TURN.match(self.lines[end]):
            end = self._fence_end(end) or end + 1
        return end


def _level_and_title(lines: list[str]) -> tuple[int, str]:
    line = lines[0].strip()
    title = line.lstrip("#").strip()
    if title.rstrip("#").endswith(" "):
        title = title.rstrip("#").rstrip()
    if len(lines) == 2:  # it is underlined
        return (2 if lines[1][0] == "-" else 1), title
    return len(line) - len(line.lstrip("#")), title
