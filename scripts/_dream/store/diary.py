"""memory/dream-log.md: the last thirty dreams, for a person to read, in the format that every release shares."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from _dream.errors import Finding
from _dream.markdown import blocks, words

MAX_ENTRIES = 30

_TITLE = "# Dream log\n"
_HEADING = re.compile(r"(?i)(#{1,6}) ?[^\w\n]{0,8}dream ?# ?(\d{1,9})?(?:[^\d\n]{0,9}(\d{4}-\d\d-\d\d[ T]\d\d:\d\d))?")
_SIDE = r"(?:(?![<|=>]{7}).*\n)*"
_CONFLICT = re.compile(
    rf"(?m)^<{{7}}.*\n(?P<ours>{_SIDE})(?:\|{{7}}.*\n{_SIDE})?={{7}}\r?\n(?P<theirs>{_SIDE})>{{7}}.*\n?"
)
_WATERMARK = re.compile(r"\*\*Consolidated through:?\*\*:? ?(\d{4}-\d\d-\d\d)")


class DiaryEntry(NamedTuple):
    """What one run has to say."""

    time: str
    about: Sequence[str]  # a line or two on the run itself
    points: Sequence[str]  # what changed, what waits, and what is asked
    note: str = ""
    is_dream: bool = True  # an approval or an undo is none: it stands under the last dream, and takes no number


class _WrittenEntry(NamedTuple):
    number: int  # 0 if the heading has none
    time: str
    line: int  # these two are indexes into the diary's lines
    end: int
    well_formed: bool


class Diary:
    """Lenient on purpose: people type in this file, and older releases repeated numbers."""

    def __init__(self, text: str) -> None:
        self.lines = blocks.split_lines(_joined(text))
        starts = [at for at, line in enumerate(self.lines) if line.startswith(("# ", "## ")) or _HEADING.match(line)]
        self.entries: list[_WrittenEntry] = []
        for at, end in zip(starts, [*starts[1:], len(self.lines)]):
            if match := _HEADING.match(self.lines[at]):
                well_formed = self.lines[at].startswith("## 🌙 Dream #") and bool(match[2])
                self.entries.append(_WrittenEntry(int(match[2] or 0), match[3] or "", at, end, well_formed))
        self.last_number = max((entry.number for entry in self.entries), default=0)

    def gaps(self) -> list[dict[str, int]]:
        numbers = [entry.number for entry in self.entries if entry.number]
        return [{"previous": old, "current": new} for old, new in zip(numbers, numbers[1:]) if new > old + 1]

    def faults(self, path: str) -> Iterator[Finding]:
        """Yield what is out of form. None of it stops a run."""
        previous = 0
        for entry in self.entries:
            code = "" if entry.well_formed else "DIARY_MALFORMED"
            if entry.number and entry.number <= previous:
                code = "DIARY_DUPLICATE" if entry.number == previous else "DIARY_DESCENDING"
            if code:
                message = f"{path} line {entry.line + 1}: the heading is out of form or out of order."
                yield Finding(code, message, "Nothing to do: numbering goes on from the highest.", path, entry.line + 1)
            previous = entry.number or previous
        if len(self.entries) > MAX_ENTRIES:
            message = f"{path} has {len(self.entries)} entries."
            yield Finding("DIARY_TOO_LONG", message, "The next dream trims it.", path)
        if gaps := self.gaps():
            yield Finding("DIARY_GAPS", f"{path} skips numbers after #{gaps[0]['previous']}.", "Nothing to do.", path)

    def watermark(self) -> tuple[str, str]:
        """Return the newest `Consolidated through` date of signal-dreaming 4 and 5, and the time of its entry."""
        for entry in reversed(self.entries):
            if found := _WATERMARK.search("".join(self.lines[entry.line : entry.end])):
                return found[1], entry.time
        return "", ""

    def with_dream(self, number: int, dream: DiaryEntry) -> str:
        """Return the text with one more dream. Only the oldest dreams go: the owner's own sections stay."""
        room = MAX_ENTRIES - 1 if dream.is_dream else MAX_ENTRIES
        lines = list(self.lines)
        for entry in reversed(self.entries[:-room]):
            del lines[entry.line : entry.end]
        kept = "".join(lines) or _TITLE
        newline = blocks.line_end(kept)
        while not blocks.unix(kept).endswith("\n\n"):
            kept += newline
        return kept + _rendered(number, dream).replace("\n", newline)


def _joined(text: str) -> str:
    """Return a diary that git merged with conflicts as one: each section once, and the dreams in order of time."""
    if not _CONFLICT.search(text):
        return text
    versions = _CONFLICT.sub(r"\g<ours>", text), _CONFLICT.sub(r"\g<theirs>", text)
    newline = blocks.line_end(text)
    sections: list[str] = []
    for version in versions:
        parts = (part.rstrip("\r\n") for part in re.split(r"(?m)^(?=##? )", version))
        known = set(sections)
        sections += [part for part in parts if part and part not in known]
    dreams = {at: match for at, part in enumerate(sections) if (match := _HEADING.match(part)) and match[2]}
    number = 0
    for at, match in zip(dreams, sorted(dreams.values(), key=lambda match: (match[3] or "", int(match[2])))):
        number = max(number + 1, int(match[2]))
        sections[at] = f"{match.string[: match.start(2)]}{number}{match.string[match.end(2) :]}"
    return _joined((newline * 2).join(sections) + newline)  # one conflict may stand inside another


def _rendered(number: int, dream: DiaryEntry) -> str:
    parts = (
        f"## 🌙 Dream #{number} · {inert(dream.time)}" if dream.is_dream else f"### {inert(dream.time)}",
        "\n".join(map(inert, dream.about)),
        "\n".join(f"- {inert(point)}" for point in dream.points),
        inert(dream.note),
    )
    return "\n\n".join(filter(None, parts)) + "\n"


def inert(text: str) -> str:
    """Return one line that can pass for no heading, comment, fence or watermark."""
    line = words.excerpt(text.replace("\ufffd", "?"), 500).replace("<!--", "<!-").replace("**Cons", "Cons")
    return "\\" + line if line.startswith(("#", "```", "~~~")) else line
