"""A daily log as the blocks worth offering, with the machine noise taken out."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from ..hints import NamedTuple
from . import blocks, secrets, words
from .blocks import Block

MAX_NOTE_CHARS = 3000  # so that any one of them fits a page

_DREAMING_HEADINGS = ("Light Sleep", "REM Sleep", "Deep Sleep")
_DUMP_HEADER = ("- **Session Key**", "- **Session ID**", "- **Source**")
_EMPTY_TURNS = {"", "NO_REPLY", "HEARTBEAT_OK", "/new", "/reset"}
_MACHINE_TURNS = ("A new session was started via", "Read HEARTBEAT.md", "Pre-compaction memory flush", "[cron:")
_OUTSIDE = ("<<<EXTERNAL_UNTRUSTED_CONTENT", "<<<END_EXTERNAL_UNTRUSTED_CONTENT")


class Note(NamedTuple):
    """A block of a source, as it is offered, cited and marked as read."""

    path: str
    date: str  # when it was written, as YYYY-MM-DD
    scope: str  # within one scope the same words are the same note: a log's date, or another source's path
    text: str
    headings: tuple[str, ...] = ()
    kind: str = "paragraph"  # a block's kind, or learning or plan
    line: int = 0
    last_line: int = 0
    context: str = ""  # what it cannot be read without: a row's table head, the line before a transcript's turn
    weight: float = 0  # above 0, it goes first when the batch is full
    mark: str = ""  # why it has that weight, in a few words for the brief
    key: str = ""  # its identity within the scope; see `identified`
    recalled: bool = False  # searches are what brought it in, which they may do only once


def identified(note: Note) -> Note:
    """With its key, which must be taken before masking, so that better masking does not make it new."""
    bare = " ".join(map(blocks.without_marker, note.text.split("\n")))  # a formatter may change every bullet
    return note._replace(key=words.digest("\n".join((*note.headings, " ".join(bare.split()))))[:12])


def in_context(block: Block) -> str:
    """An entry of memory below its headings, its label and its table head."""
    return "".join(f"{title}\n" for title in block.subjects) + block.table_head + block.text


def from_log(path: str, date: str, text: str, left_out: Counter[str]) -> Iterator[Note]:
    """What is dropped is counted in `left_out`, by reason. Line numbers are those of the `prepared` text."""
    return _with_telling_repeats([piece for note in _from_log(path, date, text, left_out) for piece in pieces(note)])


def prepared(text: str, left_out: Counter[str]) -> str:
    """A log as it is parsed."""
    return _repaired(_without_outside(text, left_out))


def _from_log(path: str, date: str, text: str, left_out: Counter[str]) -> Iterator[Note]:
    parsed = [block for block in blocks.parse(prepared(text, left_out)) if block.kind != "blank"]
    in_dreaming = False
    for position, block in enumerate(parsed):
        following = parsed[position + 1 : position + 2]
        if block.kind == "comment" and "openclaw:dreaming:" in block.raw:
            in_dreaming = ":start" in block.raw
        elif block.kind == "heading" and block.level <= 2 and in_dreaming:
            in_dreaming = False  # the end marker was lost
        elif (block.is_entry and not _is_mere_label(block, following)) or is_statement(block, following):
            if in_dreaming or _is_unmarked_dreaming(block, parsed[position - 1]):
                left_out["built-in Dreaming's notes"] += 1
            elif not (body := _content(block)):
                left_out["machine noise"] += 1
            else:
                headings = tuple(title[:200] for title in block.subjects if title and not _is_log_title(title, date))
                spoken = _stamped_date(body) if block.kind == "turn" else None
                head = block.table_head[:1000].rstrip()
                yield Note(path, spoken or date, date, body, headings, block.kind, block.line, context=head)


def _with_telling_repeats(notes: list[Note]) -> Iterator[Note]:
    """Within a day the same words are one note. But a "no" may answer another question, and a fact may change back."""
    first_at: dict[str, int] = {}
    is_repeat = [first_at.setdefault(note.key, at) != at for at, note in enumerate(notes)] + [False]
    for at, note in enumerate(notes):
        after: list[Note] = []
        if note.kind == "turn":
            after = notes[max(0, at - 1) : at] if len(words.terms(note.text[:100])) <= 4 else []
        elif is_repeat[at] and not is_repeat[at - 1] and not is_repeat[at + 1]:  # in a row, they are a second flush
            own, between = words.terms(note.text), notes[max(first_at[note.key] + 1, at - 10) : at]
            alike = (each for each in between if words.share(own, words.terms(each.text)) >= 0.5)
            after = [each for each in alike if each.headings == note.headings and each.key != note.key]
        yield note._replace(key=words.digest(note.key + after[-1].key)[:12]) if after else note


def pieces(note: Note) -> Iterator[Note]:
    """A note in parts that fit a page, each with its key. Appending to it changes only the last part."""
    if len(note.text) > MAX_NOTE_CHARS:
        note = note._replace(text=secrets.mask(note.text))  # a cut must not split a secret into harmless halves
    text, line, start = note.text, note.line, 0
    speaker = text[: text.find(":") + 1] + " " if note.kind == "turn" else ""
    while start < len(text):
        end = start + MAX_NOTE_CHARS
        if end < len(text):
            half = start + MAX_NOTE_CHARS // 2
            end = text.rfind("\n", half, end) + 1 or text.rfind(" ", half, end) + 1 or end
        part = text[start:end].rstrip()
        if part:
            part = speaker + part if start else part
            yield identified(note._replace(text=part, line=line, last_line=line + part.count("\n")))
        line += text.count("\n", start, end)
        start = end


def _repaired(text: str) -> str:
    """Undo the slips of shell appends: colour codes, a literal backslash-n, a heading glued to the line before."""
    if "\x1b" in text:
        text = re.sub(r"\x1b\[[0-9;]{0,40}[mK]", "", text)
    if "\\n" not in text and not re.search(r"[^\s#]## ", text):
        return text
    lines = blocks.split_lines(text)
    for index, line in enumerate(lines):
        if line.startswith(("#", "- ", "\\n")) and re.search(r"\\n(?:- |#|\\n)", line):
            line = line.replace("\\n", "\n")
        lines[index] = re.sub(r"(?:(?<=[^\s#`\"'])|(?<=^```))(?=#{2,6} \w)", "\n", line)
    return "".join(lines)


def _without_outside(text: str, left_out: Counter[str]) -> str:
    """Drop what the host wrapped as a stranger's words, keeping the line numbers of the rest."""
    kept = []
    position = 0
    while (start := text.find(_OUTSIDE[0], position)) >= 0 and (closer := text.find(_OUTSIDE[1], start)) >= 0:
        end = text.find(">>>", closer, closer + 200) + 1 or closer + len(_OUTSIDE[1]) - 2
        kept += [text[position:start], "\n" * text.count("\n", start, end)]
        position = end + 2
        left_out["quoted outside content"] += 1
    return "".join(kept) + text[position:]


def _is_mere_label(block: Block, following: list[Block]) -> bool:
    """A few words that the blocks below will carry as their subject."""
    leads = block.kind == "paragraph" and following and following[0].kind == "item" and following[0].label
    return (
        bool(leads) and re.fullmatch(r".*[:：*_]", block.text[:200]) is not None and len(words.tokens(block.text)) <= 4
    )


def is_statement(block: Block, following: list[Block]) -> bool:
    """A heading with nothing under it is a note itself, if it says enough."""
    if block.kind != "heading" or block.level == 1:
        return False
    if following and (following[0].kind != "heading" or following[0].level > block.level):
        return False
    return sum(not token.isdigit() for token in words.tokens(block.headings[-1])) >= 4


def _is_unmarked_dreaming(block: Block, previous: Block) -> bool:
    """Notes appended after the end marker sit under the same heading, so the heading alone proves nothing."""
    if not block.headings or block.headings[-1] not in _DREAMING_HEADINGS:
        return False
    return previous.kind == "heading" or block.raw.startswith(("- Candidate:", "- Theme:", "- No "))


def _content(block: Block) -> str:
    """The block's text, or nothing if no person or agent wrote any of it."""
    text = blocks.without_comments(block.text).strip("\n").rstrip()
    if block.kind == "turn":
        speaker, _, said = text.partition(":")
        said = _without_metadata(said).strip()
        is_machine = (
            speaker == "system" or said.strip('"') in _EMPTY_TURNS or said.lstrip('"').startswith(_MACHINE_TURNS)
        )
        return "" if is_machine else f"{speaker}: {said}"
    if text.startswith(_DUMP_HEADER) and any(title.startswith("Session:") for title in block.headings):
        return ""
    return text if any(letter.isalnum() for letter in blocks.without_marker(text)) else ""


def _without_metadata(said: str) -> str:
    """Channels put `Sender (untrusted metadata):` and a JSON fence before the words."""
    if "(untrusted" not in said:
        return said
    if said.lstrip().startswith('"'):
        said = said.strip().strip('"').replace("\\n", "\n").replace('\\"', '"')
    return re.sub(r"(?m)^.{0,60}\(untrusted[^)\n]{0,40}\):[ \t]*\n```[^`]{0,20000}```[ \t]*", "", said)


def _stamped_date(turn: str) -> str | None:
    """A dump is named for the day of the reset, but a turn may carry the day on which it was said."""
    found = re.match(r'\w+: "?\[(?:[A-Za-z]{2,9},? )?(\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01]))', turn)
    return found[1] if found else None


def _is_log_title(title: str, date: str) -> bool:
    """Titles say nothing new, and a flush that repeats or adds one must not make every block new."""
    return title.startswith("Session:") or (date in title and len(words.tokens(title.replace(date, ""))) <= 1)
