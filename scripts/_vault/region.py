"""The marked part of a note that is ours. Its hash tells our own text from a hand edit, so no state is kept."""

from __future__ import annotations

import re
from typing import NamedTuple

from _dream.errors import BadFileError
from _dream.markdown import blocks, words

VERSION = 1
SIGNATURE = "<!-- signal-dreaming:"
START_AFRESH = "Move any words of yours out of the region, delete the region with both its markers, and sync again."

_MARKER = re.compile(
    SIGNATURE + r"(?:begin v(?P<version>\d{1,4}) (?P<rest>.*)|end (?P<closes>[0-9a-f]{8}-[0-9a-f]{8}-[0-9a-f]{8})) -->"
)
_BEGIN = re.compile(r"([0-9a-f]{8}-[0-9a-f]{8}-[0-9a-f]{8}) hash=([0-9a-f]{16})")


class RegionSource(NamedTuple):
    """What a region was made from. Hashes, so that a marker holds no text that might have to be forgotten."""

    workspace: str
    file: str
    section: str

    def __str__(self) -> str:
        return "-".join(self)


class Region(NamedTuple):
    origin: RegionSource
    start: int  # in the note's text, markers included and the last line end not
    end: int
    body: str
    problem: str = ""  # why it may not be rewritten


def short_hash(text: str) -> str:
    return words.digest(text)[:8]


def fingerprint(body: str) -> str:
    """Blind to line ends and trailing space, which editors and sync tools change unasked."""
    return words.digest("\n".join(line.rstrip() for line in blocks.unix(body).strip().split("\n")))


def defused(text: str) -> str:
    """Text that cannot pass for a marker."""
    return text.replace(SIGNATURE, "&lt;" + SIGNATURE[1:])


def render(origin: RegionSource, body: str, line_end: str) -> str:
    begin = f"{SIGNATURE}begin v{VERSION} {origin} hash={fingerprint(body)} -->"
    parts = (begin, body, f"{SIGNATURE}end {origin} -->")
    return "\n\n".join(filter(None, parts)).replace("\n", line_end)


def find(text: str, name: str) -> list[Region]:
    """A marker is a whole line of the exact form; whatever only resembles one is the owner's text."""
    if SIGNATURE not in text:
        return []
    lines = blocks.split_lines(text)
    found: list[Region] = []
    opened: dict[str, tuple[str, int, int]] = {}  # by origin: the hash, the line's index and its offset
    offset = 0
    for index, line in enumerate(lines):
        marker = _MARKER.fullmatch(line.rstrip())
        if marker and marker["version"] and int(marker["version"]) > VERSION:
            raise BadFileError("VAULT_NEWER_FORMAT", f"{name} was written by a newer version.", "Update the skill.")
        if marker and (begin := _BEGIN.fullmatch(marker["rest"] or "")):
            if begin[1] in opened:
                found.append(_damaged(begin[1]))
            opened[begin[1]] = begin[2], index, offset
        elif marker and (origin := marker["closes"]):
            if origin not in opened:
                found.append(_damaged(origin))
            else:
                written, first, start = opened.pop(origin)
                body = blocks.unix("".join(lines[first + 1 : index])).strip()
                problem = "" if fingerprint(body) == written else "was edited by hand"
                if not _is_quoted(lines, first, index):
                    found.append(
                        Region(RegionSource(*origin.split("-")), start, offset + len(marker[0]), body, problem)
                    )
        offset += len(line)
    return found + [_damaged(origin) for origin in opened]


def _damaged(origin: str) -> Region:
    return Region(RegionSource(*origin.split("-")), 0, 0, "", "has lost one of its markers")


def _is_quoted(lines: list[str], first: int, last: int) -> bool:
    """A copy in a code fence is the owner's."""
    around = lines[max(0, first - 1) : first] + lines[last + 1 : last + 2]
    return len(around) == 2 and all(line.startswith(("```", "~~~")) for line in around)
