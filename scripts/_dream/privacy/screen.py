"""May this be shown? Every output and record asks here, about a whole block in its place.

What matches `exclude`, or was forgotten, is withheld whole. A credential is masked, and the rest of its block is shown.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from sys import maxsize

from _dream.markdown import blocks
from _dream.markdown.blocks import Block
from _dream.markdown.view import MemoryView

from . import folding, secrets
from .exclusion import Exclusion
from .forgotten import forgotten_on

PRIVATE = "[private]"  # stands for what is withheld
_CUE_CHARS = 200  # of a heading, or of the line above, that may announce a credential


class Screen:
    def __init__(self, exclude: Sequence[str] = (), forgotten: Mapping[str, str] | None = None) -> None:
        self.forgotten = forgotten or {}
        self.excludes_anything = bool(exclude)
        self._exclusion = Exclusion(exclude)

    def excludes(self, *texts: str) -> bool:
        return self.excludes_anything and any(map(self._exclusion.matches, filter(None, texts)))

    def forgotten_on(self, *texts: str) -> str:
        """The day on which any of this was forgotten, if it was. Only a later source may bring it back."""
        return forgotten_on("\n".join(texts), self.forgotten)

    def text(self, text: str, *context: str) -> str:
        """`text` as it may be shown, if it stands in no file. `context` is the lines that lead up to it."""
        if text and self.excludes(text, *context):
            return PRIVATE
        lead = "".join(line.rstrip("\n") + "\n" for line in context if line)
        return secrets.mask(lead + text).split("\n", lead.count("\n"))[-1]

    def file(self, path: str, text: str, parsed: Sequence[Block] | None = None) -> ScreenedFile:
        return ScreenedFile(self, path, blocks.unix(text), parsed)


class ScreenedFile:
    """One file's text behind the screen. Lines count from 1, and nothing is worked out until it is asked for."""

    def __init__(self, screen: Screen, path: str, text: str, parsed: Sequence[Block] | None) -> None:
        self._screen, self._path, self._text, self._parsed = screen, path, text, parsed
        self._readings: dict[int, dict[int, set[str]]] = {}  # by a block's position

    def hides(self, first: int, last: int = 0) -> bool:
        return not self._hidden.isdisjoint(range(first, max(first, last) + 1))

    def forgotten_on(self, line: int) -> str:
        """As `Screen.forgotten_on`, of the whole block that holds this line."""
        if not self._screen.forgotten:
            return ""
        block = self._blocks[bisect_right(self._first_lines, line) - 1]
        return self._screen.forgotten_on(*block.subjects, block.table_head, block.text)

    def block(self, block: Block) -> str:
        """Its text, as it may be shown."""
        return PRIVATE if self.hides(block.line) else "\n".join(self._shown(block.line, block.last_line))

    def masked(self, text: str, first: int, last: int) -> str:
        """`text`, which is taken from these lines though perhaps not word for word, without their credentials."""
        for value in sorted(self.credentials(first, last), key=len, reverse=True):
            text = text.replace(value, secrets.MASK)
        return secrets.mask(text)

    def credentials(self, first: int, last: int) -> set[str]:
        return _on_lines(self._found, first, last) | _on_lines(self._announced(first, last), first, last)

    def guarded(self) -> Iterator[tuple[Block, bool, set[str]]]:
        """Each entry that is withheld or has credentials: whether it is withheld, and those."""
        for block in self._blocks if self._hidden or self._found or self._announced() else ():
            is_hidden, values = self.hides(block.line), self.credentials(block.line, block.last_line)
            if block.is_entry and (is_hidden or values):
                yield block, is_hidden, values

    @cached_property
    def kinds(self) -> dict[int, str]:
        """The lines on which credentials start, each with the kind of one."""
        kinds, line, position = dict.fromkeys(self._announced(), "password"), 1, 0
        for secret in secrets.find(self._text):
            line, position = line + self._text.count("\n", position, secret.start), secret.start
            kinds[line] = secret.kind
        return dict(sorted(kinds.items()))

    @cached_property
    def lines(self) -> list[str]:
        """Every line of the file, as it may be shown."""
        return self._shown(1, len(self._masked_lines))

    def _shown(self, first: int, last: int) -> list[str]:
        lines = dict(enumerate(self._masked_lines[first - 1 : last], first))
        for at in self._announced(first, last).keys() & lines.keys():
            lines[at] = self.masked(lines[at], at, at)
        return [PRIVATE if at in self._hidden else line for at, line in lines.items()]

    @cached_property
    def _masked_lines(self) -> list[str]:
        return (secrets.mask(self._text) if self._found else self._text).split("\n")

    @cached_property
    def _blocks(self) -> list[Block]:
        parsed = blocks.parse(self._text) if self._parsed is None else self._parsed
        return [block for block in parsed if block.kind != "blank"]

    @cached_property
    def _first_lines(self) -> list[int]:
        return [block.line for block in self._blocks]

    @cached_property
    def _lines_above(self) -> list[str]:
        """For each block, the end of the text before it, unless that is a heading."""
        found = [""]
        for block in self._blocks:
            above = "" if block.level else block.text.rpartition("\n")[2][-_CUE_CHARS:]
            found.append(found[-1] if block.kind == "comment" else above)
        return found

    @cached_property
    def _hidden(self) -> set[int]:
        screen = self._screen
        if not screen.excludes_anything:
            return set()
        verdicts: dict[tuple[str, ...], bool] = {}
        hidden: set[int] = set()
        for block, above in zip(self._blocks, self._lines_above):
            lead = above if block.is_entry and blocks.label_of(Block("paragraph", above)) else ""
            place = (self._path, block.table_head, lead, *block.subjects)
            if place not in verdicts:
                verdicts[place] = screen.excludes(*place)
            if verdicts[place] or screen.excludes(block.text):
                hidden.update(range(block.line, block.last_line + 1))
        return hidden

    @cached_property
    def _found(self) -> dict[int, set[str]]:
        """By line: the credentials that the file shows as it is laid out."""
        found: dict[int, set[str]] = {}
        for line, value in _by_line(self._text):
            found.setdefault(line + 1, set()).add(value)
        return found

    @cached_property
    def _cue_words(self) -> list[str]:
        return secrets.cue_words(folding.tidied(self._text))

    def _announced(self, first: int = 1, last: int = maxsize) -> dict[int, set[str]]:
        """By line, in the blocks that hold these lines: those that show only in a block's plain reading."""
        found: dict[int, set[str]] = {}
        if self._cue_words:
            for at in range(max(bisect_right(self._first_lines, first) - 1, 0), bisect_right(self._first_lines, last)):
                if at not in self._readings:
                    self._readings[at] = self._in_plain_reading(self._blocks[at], self._lines_above[at])
                found.update(self._readings[at])
        return found

    def _in_plain_reading(self, block: Block, above: str) -> dict[int, set[str]]:
        """By line: the credentials of a block once it is unwrapped, and put below its headings and the line above."""
        if not block.is_entry:
            return {}
        titles = [title[-_CUE_CHARS:].rstrip("*:：") + ":" for title in block.subjects]
        lead = "\n".join(filter(None, (*titles, above.strip("*_ "), block.table_head.rstrip())))
        reading = folding.tidied(f"{lead}\n{_unwrapped(block)}")
        if not any(map(reading.lower().__contains__, self._cue_words)):
            return {}
        values = {value for line, value in _by_line(reading) if line > lead.count("\n")}
        values -= _on_lines(self._found, block.line, block.last_line)
        lines = enumerate(block.text.split("\n"), block.line) if values else ()
        return {number: held for number, line in lines if (held := {value for value in values if value in line})}


class ScreenedCandidate:
    """Memory behind the screen, as it is and as it would be with `changed` written over it."""

    def __init__(self, screen: Screen, memory: MemoryView, changed: Mapping[str, str]) -> None:
        self.screen, self.memory, self._changed = screen, memory, changed
        self._before: dict[str, ScreenedFile] = {}
        self._after: dict[str, ScreenedFile] = {}

    def before(self, path: str) -> ScreenedFile:
        if path not in self._before:
            self._before[path] = self.screen.file(path, self.memory.text(path) or "", self.memory.blocks(path))
        return self._before[path]

    def after(self, path: str) -> ScreenedFile:
        if path not in self._after:
            is_changed = path in self._changed
            self._after[path] = self.screen.file(path, self._changed[path]) if is_changed else self.before(path)
        return self._after[path]


def _on_lines(found: dict[int, set[str]], first: int, last: int) -> set[str]:
    return {value for line in range(first, last + 1) for value in found.get(line, ())}


def _unwrapped(block: Block) -> str:
    """Without bullets, quote marks and fences, and with each wrapped sentence on one line."""
    pieces = []
    for line in (quoted.lstrip("> \t") for quoted in block.text.split("\n")):
        bare = blocks.without_marker(line)
        if bare and not bare.startswith(("```", "~~~")):
            pieces += [" " if bare == line and block.kind != "fence" else "\n", bare]
    return "".join(pieces[1:])


def _by_line(text: str) -> Iterator[tuple[int, str]]:
    """Each credential's part on each line that it covers, with the index of that line."""
    found = secrets.find(text)
    ends = list(accumulate(len(line) + 1 for line in text.split("\n"))) if found else []
    for _, start, end in found:
        for line, part in enumerate(text[start:end].split("\n"), bisect_right(ends, start)):
            if part.strip(" \t>"):
                yield line, part.strip(" \t>")
