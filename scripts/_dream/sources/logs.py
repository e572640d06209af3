"""A daily log as the blocks worth offering, with the machine noise taken out."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from _dream.language.dates import WEEKDAYS
from _dream.markdown import blocks, words
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import AGENT, Origin, SourceBlock, is_statement

from .origin import HOUSEKEEPING, WRAPPER, LogVoices
from .pieces import pieces, without_private

_DREAMING_HEADINGS = ("Light Sleep", "REM Sleep", "Deep Sleep")
_DUMP_HEADER = ("- **Session Key**", "- **Session ID**", "- **Source**")
_EMPTY_TURNS = {"", "NO_REPLY", "HEARTBEAT_OK", "/new", "/reset"}
_CONFLICT_MARKER = re.compile(r"(?m)^(?:(?:<{7}|>{7}|\|{7})(?: [^\r\n]*)?|={7})(?=\r?$)")
_PROJECT = re.compile(r"<!-- ?project: ?([^<>\n]{1,200}?) ?-->")
_NO_SUBJECT = {*"daily log notes memory journal diary session summary tagebuch notizen protokoll".split(), *WEEKDAYS}
_OUTSIDE = (WRAPPER, "<<<END_EXTERNAL_UNTRUSTED_CONTENT")


def from_log(
    path: str, date: str, text: str, left_out: Counter[str], owners: Sequence[str] = ()
) -> Iterator[SourceBlock]:
    """Yield a log's blocks, with the line numbers of the `prepared` text. `left_out` counts the rest, by reason."""
    return _with_telling_repeats(_notes(path, date, text, left_out, LogVoices(owners).of))


def keys(date: str, text: str) -> list[str]:
    """Return the keys of a log's blocks, in half the time that it takes to trace their origins too."""
    return [block.key for block in _with_telling_repeats(_notes("", date, text, Counter(), lambda _: AGENT))]


def _notes(
    path: str, date: str, text: str, left_out: Counter[str], origin_of: Callable[[Block], Origin]
) -> Iterator[SourceBlock]:
    """Yield the blocks one at a time, since a batch may need only the first few of a huge log."""
    parsed = [block for block in blocks.parse(prepared(text, left_out)) if block.kind != "blank"]
    in_dreaming = False
    for position, block in enumerate(parsed):
        origin = origin_of(block)
        if block.kind == "comment" and "openclaw:dreaming:" in block.raw:
            in_dreaming = ":start" in block.raw
        elif 0 < block.level <= 2 and in_dreaming:
            in_dreaming = False  # the end marker was lost
        elif not _says_something(block, parsed[position + 1 : position + 2], date):
            continue
        elif block.level != 1 and (in_dreaming or _is_unmarked_dreaming(block, parsed[position - 1])):
            left_out["built-in Dreaming's notes"] += 1
        elif body := _content(block):
            titles = tuple(title[:200] for title in block.subjects if not _is_log_title(title, date))
            day = (block.kind == "turn" and _stamped_date(body)) or date
            tag = _PROJECT.search(block.text) if block.kind != "fence" else None
            whole = SourceBlock(path, day, date, body, titles, block.kind, block.line, origin=origin)
            yield from pieces(whole._replace(context=block.table_head[:1000].rstrip(), project=tag[1] if tag else ""))
        else:
            left_out["machine noise"] += 1


def prepared(text: str, left_out: Counter[str]) -> str:
    """Return a log as it is parsed. Both sides of a merge conflict are notes, so only its markers go."""
    text = _repaired(_without_outside(without_private(text, left_out), left_out))
    return text if "<<<<<<<" not in text else _CONFLICT_MARKER.sub("", text)


def _says_something(block: Block, following: list[Block], date: str) -> bool:
    """Whether a block is more than a title, or a few words that the list below will carry as its subject."""
    if block.level == 1 and (date in block.raw or "Session:" in block.raw):
        return False
    leads = block.kind == "paragraph" and following and following[0].kind == "item" and following[0].label
    if leads and re.fullmatch(r".*[:：*_]", block.text[:200]) and len(words.tokens(block.text)) <= 4:
        return False
    return block.kind == "front-matter" or block.is_entry or is_statement(block, following)


def _with_telling_repeats(notes: Iterator[SourceBlock]) -> Iterator[SourceBlock]:
    """Yield the notes, with a new key for a "no" to another question, and for a fact that changes back in a day."""
    first_at: dict[str, int] = {}
    found = list(islice(notes, 1))
    for at, block in enumerate(found):  # which grows, to stay one ahead
        found += islice(notes, 1)
        is_repeat = first_at.setdefault(block.key, at) != at
        follows_repeat = is_repeat and first_at[found[at - 1].key] != at - 1
        leads_repeat = any(following.key in first_at for following in found[at + 1 :])
        after: list[SourceBlock] = []
        if block.kind == "turn":
            after = found[max(0, at - 1) : at] if len(words.terms(block.text[:100])) <= 4 else []
        elif is_repeat and not (follows_repeat or leads_repeat):  # in a row, they are a second flush
            own, between = words.terms(block.text), found[max(first_at[block.key] + 1, at - 10) : at]
            alike = (source for source in between if words.share(own, words.terms(source.text)) >= 0.5)
            after = [earlier for earlier in alike if earlier.headings == block.headings and earlier.key != block.key]
        yield block._replace(key=words.digest(block.key + after[-1].key)[:12]) if after else block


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


def _is_unmarked_dreaming(block: Block, previous: Block) -> bool:
    """Whether built-in Dreaming wrote a block. Later notes stand under its heading too, so that proves nothing."""
    if not block.headings or block.headings[-1] not in _DREAMING_HEADINGS:
        return False
    return previous.kind == "heading" or block.raw.startswith(("- Candidate:", "- Theme:", "- No "))


def _content(block: Block) -> str:
    """Return the block's text, or nothing if no person or agent wrote any of it."""
    is_code = block.kind == "fence"
    text = (block.text if is_code else blocks.without_comments(block.text)).strip("\n").rstrip()
    if block.kind == "turn":
        speaker, _, said = text.partition(":")
        said = _without_metadata(said).strip()
        is_machine = speaker == "system" or said.strip('"') in _EMPTY_TURNS or said.lstrip('"').startswith(HOUSEKEEPING)
        return "" if is_machine else f"{speaker}: {said}"
    if text.startswith(_DUMP_HEADER) and any(title.startswith("Session:") for title in block.headings):
        return ""
    return text if any(letter.isalnum() for letter in blocks.without_marker(text)) else ""


def _without_metadata(said: str) -> str:
    """Drop the `Sender (untrusted metadata):` and the JSON fence that a channel puts before the words."""
    if "(untrusted" not in said:
        return said
    if said.lstrip().startswith('"'):
        said = said.strip().strip('"').replace("\\n", "\n").replace('\\"', '"')
    return re.sub(r"(?m)^.{0,60}\(untrusted[^)\n]{0,40}\):[ \t]*\n```[^`]{0,20000}```[ \t]*", "", said)


def _stamped_date(turn: str) -> str | None:
    """Return the day on which a turn says that it was said: its dump is named for the day of the reset."""
    found = re.match(r'\w+: "?\[(?:[A-Za-z]{2,9},? )?(\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01]))', turn)
    return found[1] if found else None


def _is_log_title(title: str, date: str) -> bool:
    """Whether a title names no subject. It is left out, or a flush that adds one would make every block new."""
    if date not in title and not title.startswith("Session:"):
        return not title
    rest = re.sub(r"^Session:|\d\d:\d\d:\d\d \S+$|\b(?:UTC|GMT)\b", "", title.replace(date, ""))  # a time, and its zone
    return all(word.isdigit() or word in _NO_SUBJECT for word in words.tokens(rest))
