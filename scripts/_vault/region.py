"""The marked part of a note that is ours. Its hash tells our own text from a hand edit, so no state is kept."""

from __future__ import annotations

import re
from itertools import accumulate
from typing import NamedTuple

from _dream.errors import BadFileError
from _dream.markdown import blocks, words

VERSION = 1
SIGNATURE = "<!-- signal-dreaming:"

_ORIGIN = "([0-9a-f]{8}-[0-9a-f]{8}-[0-9a-f]{8})"
_VERSION = re.compile(SIGNATURE + r"begin v(\d{1,4}) .* -->")
_BEGIN = re.compile(rf"{SIGNATURE}begin v\d {_ORIGIN} hash=([0-9a-f]{{16}}) -->")
_END = re.compile(f"{SIGNATURE}end {_ORIGIN} -->")


class Region(NamedTuple):
    origin: str  # hashes of the workspace, file and section: a marker holds no text that might have to be forgotten
    start: int  # in the note's text, markers included and the last line end not
    end: int
    body: str
    problem: str = ""  # why it may not be rewritten

    @property
    def workspace(self) -> str:
        return self.origin[:8]

    @property
    def file(self) -> str:
        return self.origin[9:17]


def short_hash(text: str) -> str:
    return words.digest(text)[:8]


def fingerprint(body: str) -> str:
    """Return a hash that is blind to line ends and trailing space, which editors and sync tools change unasked."""
    return words.digest("\n".join(line.rstrip() for line in blocks.unix(body).strip().split("\n")))


def defused(text: str) -> str:
    """Return text that cannot pass for a marker."""
    return text.replace(SIGNATURE, "&lt;" + SIGNATURE[1:])


def render(origin: str, body: str, line_end: str) -> str:
    begin = f"{SIGNATURE}begin v{VERSION} {origin} hash={fingerprint(body)} -->"
    parts = (begin, body, f"{SIGNATURE}end {origin} -->")
    return "\n\n".join(filter(None, parts)).replace("\n", line_end)


def find(text: str, name: str) -> list[Region]:
    """Return a note's regions. A marker is a whole line of the exact form; what only resembles one is the owner's."""
    lines = blocks.split_lines(text) if SIGNATURE in text else []
    found: list[Region] = []
    opened: dict[str, tuple[str, int, int]] = {}  # by origin: the hash, the line's index and its offset
    damaged: list[str] = []
    for index, (line, offset) in enumerate(zip(lines, accumulate(map(len, lines), initial=0))):
        if (version := _VERSION.match(line)) and int(version[1]) > VERSION:
            raise BadFileError("VAULT_NEWER_FORMAT", f"{name} was written by a newer version.", "Update the skill.")
        if begin := _BEGIN.fullmatch(line.rstrip()):
            if begin[1] in opened:
                damaged.append(begin[1])
            opened[begin[1]] = begin[2], index, offset
        elif (end := _END.fullmatch(line.rstrip())) and end[1] not in opened:
            damaged.append(end[1])
        elif end:
            written, first, start = opened.pop(end[1])
            body = blocks.unix("".join(lines[first + 1 : index])).strip()
            problem = "" if fingerprint(body) == written else "was edited by hand"
            around = lines[max(0, first - 1) : first] + lines[index + 1 : index + 2]
            if sum(neighbour.startswith(("```", "~~~")) for neighbour in around) < 2:  # a fenced copy is the owner's
                found.append(Region(end[1], start, offset + len(end[0]), body, problem))
    return found + [Region(origin, 0, 0, "", "has lost one of its markers") for origin in (*damaged, *opened)]
