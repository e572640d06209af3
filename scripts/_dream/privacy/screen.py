"""May this be shown? Every output and record asks here, about a whole block in its place.

What matches `exclude`, or was forgotten, is withheld whole. A credential is masked, and the rest of its block is shown.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from _dream.errors import Json
from _dream.markdown import blocks, words
from _dream.markdown.blocks import Block
from _dream.markdown.similarity import Index
from _dream.markdown.view import MemoryView
from _dream.names import INDEX

from . import folding, secrets
from .exclusion import Exclusion

PRIVATE = "[private]"  # stands for what is withheld
_CUE_CHARS = 200  # of a heading, or of the line above, that may announce a credential
_NEAREST = 5


class Screen:
    def __init__(self, exclude: Sequence[str] = (), forgotten: Mapping[str, str] | None = None) -> None:
        self.forgotten = forgotten or {}
        self.excludes_anything = bool(exclude)
        self._matches = lru_cache(maxsize=256)(Exclusion(exclude).matches)  # every block brings its headings again

    def excludes(self, *texts: str) -> bool:
        return self.excludes_anything and any(map(self._matches, filter(None, texts)))

    def forgotten_on(self, *texts: str) -> str:
        """Return the day on which any of this was forgotten, if it was. Only a later source may bring it back."""
        found = folding.matching("\n".join(texts), self.forgotten) if self.forgotten else ()
        return max((self.forgotten[fingerprint] for fingerprint, _ in found), default="")

    def text(self, text: str, *context: str) -> str:
        """Return `text` as it may be shown, if it stands in no file. `context` is the lines that lead up to it."""
        if text and self.excludes(text, *context):
            return PRIVATE
        lead = "".join(line.rstrip("\n") + "\n" for line in context if line)
        return secrets.mask(lead + text).split("\n", lead.count("\n"))[-1]

    def file(self, path: str, text: str, parsed: Sequence[Block] | None = None) -> ScreenedFile:
        return ScreenedFile(self, path, blocks.unix(text), parsed)


class ScreenedFile:
    """One file's text behind the screen. Lines count from 1, and a block is judged only when it is asked for."""

    def __init__(self, screen: Screen, path: str, text: str, parsed: Sequence[Block] | None) -> None:
        self._screen, self._path, self._text, self._parsed = screen, path, text, parsed
        self._lines = text.split("\n")
        self._hidden: dict[int, bool] = {}  # by the position of a block
        self._read_plainly: set[int] = set()

    def hides(self, first: int, last: int = 0) -> bool:
        """Whether `exclude` withholds any of these lines."""
        return self._screen.excludes_anything and any(map(self._is_hidden, self._positions(first, last or first)))

    def forgotten_on(self, line: int) -> str:
        """As `Screen.forgotten_on`, of the whole block that holds this line."""
        if not self._screen.forgotten:
            return ""
        block = self._blocks[bisect_right(self._first_lines, line) - 1]
        return self._screen.forgotten_on(*block.subjects, block.table_head, block.text)

    def block(self, block: Block) -> str:
        """Return its text, as it may be shown."""
        return PRIVATE if self.hides(block.line) else "\n".join(self._shown(block.line, block.last_line))

    @cached_property
    def lines(self) -> list[str]:
        """Every line of the file, as it may be shown."""
        return [PRIVATE if self.hides(line) else text for line, text in enumerate(self._shown(1, len(self._lines)), 1)]

    def masked(self, text: str, first: int, last: int) -> str:
        """Return `text`, which is taken from these lines if not word for word, without their credentials."""
        for value in sorted(self.credentials(first, last), key=len, reverse=True):
            text = text.replace(value, secrets.MASK)
        return secrets.mask(text)

    def credentials(self, first: int, last: int) -> set[str]:
        """Return the credentials on these lines: as the file is laid out, and as each block plainly reads."""
        for position in self._positions(first, last) if self._cue_words else ():
            if position not in self._read_plainly:
                self._read_plainly.add(position)
                self._add_plain_reading(position)
        return {value for line in range(first, last + 1) for value in self._found.get(line, ())}

    def guarded(self) -> Iterator[tuple[Block, bool, set[str]]]:
        """Yield each entry that is withheld or has credentials: whether it is withheld, and those."""
        for block in self._blocks if self._screen.excludes_anything or self._cue_words or self._found else ():
            is_hidden, values = self.hides(block.line), self.credentials(block.line, block.last_line)
            if block.is_entry and (is_hidden or values):
                yield block, is_hidden, values

    @cached_property
    def kinds(self) -> dict[int, str]:
        """The lines on which credentials start, each with the kind of one."""
        self.credentials(1, len(self._lines))
        return {line: kind for line in sorted(self._found) for kind in self._found[line].values() if kind}

    def _shown(self, first: int, last: int) -> Iterator[str]:
        self.credentials(first, last)
        for line, text in enumerate(self._lines[first - 1 : last], first):
            yield self.masked(text, line, line) if line in self._found else text

    @cached_property
    def _blocks(self) -> list[Block]:
        parsed = blocks.parse(self._text) if self._parsed is None else self._parsed
        return [block for block in parsed if block.kind != "blank"]

    @cached_property
    def _first_lines(self) -> list[int]:
        return [block.line for block in self._blocks]

    def _positions(self, first: int, last: int) -> range:
        """Return the positions of the blocks that hold any of these lines."""
        start = bisect_right(self._first_lines, first)
        if start and self._blocks[start - 1].last_line >= first:
            start -= 1
        return range(start, bisect_right(self._first_lines, last))

    def _above(self, position: int) -> str:
        """Return the end of the text before an entry, unless that is a heading."""
        for earlier in range(position - 1, -1, -1):
            block = self._blocks[earlier]
            if block.kind != "comment":
                return "" if block.level else block.text.rpartition("\n")[2][-_CUE_CHARS:]
        return ""

    def _is_hidden(self, position: int) -> bool:
        if position not in self._hidden:
            block = self._blocks[position]
            above = self._above(position) if block.is_entry else ""
            lead = above if blocks.label_of(Block("paragraph", above)) else ""
            self._hidden[position] = self._screen.excludes(
                self._path, block.table_head, lead, *block.subjects, block.text
            )
        return self._hidden[position]

    @cached_property
    def _cue_words(self) -> list[str]:
        return secrets.cue_words(folding.tidied(self._text))

    @cached_property
    def _found(self) -> dict[int, dict[str, str]]:
        """By line: each credential that is known so far, with its kind."""
        found: dict[int, dict[str, str]] = {}
        for line, value, kind in _by_line(self._text):
            found.setdefault(line, {})[value] = kind
        return found

    def _add_plain_reading(self, position: int) -> None:
        """Find the credentials of an entry once it is unwrapped, and put below its headings and the line above."""
        block = self._blocks[position]
        if not block.is_entry:
            return
        titles = [title[-_CUE_CHARS:].rstrip("*:：") + ":" for title in block.subjects]
        lead = "\n".join(filter(None, (*titles, self._above(position).strip("*_ "), block.table_head.rstrip())))
        reading = folding.tidied(f"{lead}\n{_unwrapped(block)}")
        if not any(map(reading.lower().__contains__, self._cue_words)):
            return
        values = {value for line, value, _ in _by_line(reading) if line > lead.count("\n") + 1}
        for value in values - self.credentials(block.line, block.last_line):
            for line in range(block.line, block.last_line + 1):
                if value in self._lines[line - 1]:
                    self._found.setdefault(line, {})[value] = "password"


class ScreenedCandidate:
    """Memory behind the screen, as it is and as it would be with `changed` written over it."""

    def __init__(self, screen: Screen, memory: MemoryView, changed: Mapping[str, str]) -> None:
        self.screen, self.memory = screen, memory
        self._before: dict[str, ScreenedFile] = {}
        self._after = {path: screen.file(path, text) for path, text in changed.items()}

    def before(self, path: str) -> ScreenedFile:
        if path not in self._before:
            self._before[path] = self.screen.file(path, self.memory.text(path) or "", self.memory.blocks(path))
        return self._before[path]

    def after(self, path: str) -> ScreenedFile:
        return self._after.get(path) or self.before(path)

    def nearest(self, text: str) -> list[Json]:
        """Return the entries that share the rarest words with a text, and no private one."""
        found: list[Json] = []
        for path in (INDEX, *self.memory.topics):
            for block in self.memory.blocks(path):
                if block.is_entry and (entry := self.before(path).block(block)) != PRIVATE:
                    found.append({"file": path, "line": block.line, "text": words.excerpt(entry, 200)})
        index = Index(words.stems(folding.folded(entry["text"])) for entry in found)
        return [found[position] for position in index.like(words.stems(folding.folded(text)), _NEAREST, near=0)]


def _unwrapped(block: Block) -> str:
    """Return its text without bullets, quote marks and fences, and with each wrapped sentence on one line."""
    pieces = []
    for line in (quoted.lstrip("> \t") for quoted in block.text.split("\n")):
        bare = blocks.without_marker(line)
        if bare and not bare.startswith(("```", "~~~")):
            pieces += [" " if bare == line and block.kind != "fence" else "\n", bare]
    return "".join(pieces[1:])


def _by_line(text: str) -> Iterator[tuple[int, str, str]]:
    """Yield each credential's part on each line that it covers: the line, the part and, on its first line, the kind."""
    line, done = 1, 0
    for kind, start, end in secrets.find(text):
        line, done = line + text.count("\n", done, start), start
        first, *rest = text[start:end].split("\n")
        yield line, first.rstrip(), kind
        for below, part in enumerate(rest, line + 1):
            if part.strip(" \t>"):
                yield below, part.strip(" \t>"), ""
