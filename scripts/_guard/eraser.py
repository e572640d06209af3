"""Taking some words out of a text, of each kind of file that we keep."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from _dream.markdown import blocks, words
from _dream.markdown.blocks import Block
from _dream.privacy import diffs, folding
from _dream.store import ledger
from _dream.store.ledger import Quote, Record

MARK = "[forgotten]"
# JSON keys whose values are prose. The others are paths, hashes and states, on which recovery depends.
_PROSE_KEYS = {"summary", "rejectionReason", "incompleteReason", "error", "note", "changes"}


class Eraser:
    """A list line or a table row goes whole, since what is left of it would mislead. Prose keeps its rest."""

    def __init__(self, text: str) -> None:
        self.tokens = folding.folded_words(text)
        self.reworded_from: set[str] = set()  # sources that the ledger gives for the text, and that word it otherwise

    def holds(self, text: str) -> bool:
        return bool(folding.occurrences(text, self.tokens))

    def holds_anywhere(self, value: object) -> bool:
        """In any string of a JSON value."""
        if isinstance(value, (dict, list)):
            return any(map(self.holds_anywhere, value.values() if isinstance(value, dict) else value))
        return isinstance(value, str) and self.holds(value)

    def plain(self, text: str) -> str:
        """The words give way to a mark. Line ends among them stay."""
        pieces, position = [], 0
        for start, end in folding.occurrences(text, self.tokens):
            pieces += [text[position:start], MARK, *(letter for letter in text[start:end] if letter in "\r\n")]
            position = end
        return "".join(pieces) + text[position:]

    def memory(self, text: str) -> str:
        """For live memory, where what goes leaves no trace."""
        if not self.holds(text):
            return text
        # The words may also run from one block into the next.
        return self.plain("".join(self._block(block, leaves_marks=False) for block in blocks.parse(text)))

    def record(self, text: str) -> str:
        """For a copy or a quotation. It keeps its number of lines, by which a diff finds them."""
        if not self.holds(text):
            return text
        return self.plain("".join(self._block(block, leaves_marks=True) for block in blocks.parse(text)))

    def diff(self, stored: str, original: Callable[[str], str]) -> str:
        def erased(_: str, text: str) -> list[str]:
            return self.record(text).split("\n")

        unchanged = diffs.rewritten(stored, original, lambda _, text: text.split("\n"), str)
        result = diffs.rewritten(stored, original, erased, self.plain)
        return self.plain(stored) if result == unchanged else result

    def ledger(self, text: str) -> str:
        page = ledger.decode(text)
        if page is None or not self.holds(text):
            return self.plain(text)
        records = [
            each._replace(
                heading=self.plain(each.heading),
                reason=MARK if self.holds(each.reason) else each.reason,  # it may quote the rest of the line
                old=self.record(each.old),
                new=self.record(each.new),
                sources=self._sources(each),
            )
            for each in page.records
        ]
        return page._replace(records=records).encode().decode()

    def json(self, value: Any, is_prose: bool = False) -> Any:
        if isinstance(value, dict):
            return {key: self.json(each, is_prose or key in _PROSE_KEYS) for key, each in value.items()}
        if isinstance(value, list):
            return [self.json(each, is_prose) for each in value]
        return MARK if is_prose and isinstance(value, str) and self.holds(value) else value

    def _sources(self, record: Record) -> list[Quote]:
        if self.holds(record.new) and not any(self.holds(source.quote) for source in record.sources):
            self.reworded_from.update(source.path for source in record.sources)
            return [source._replace(quote=MARK) for source in record.sources]
        return [source._replace(quote=self.record(source.quote)) for source in record.sources]

    def _block(self, block: Block, leaves_marks: bool) -> str:
        erased = self.plain(block.raw)
        if erased == block.raw:
            return erased
        if blocks.label_of(block) and "\n" not in block.text and not blocks.label_of(block._replace(raw=erased)):
            return erased.replace(erased.strip(), erased.strip() + ":")  # or its list would pass to the label before
        if blocks.label_of(block):
            return erased
        # A quoted row has lost the head that made it one.
        is_row = block.kind == "row" or (leaves_marks and block.kind == "paragraph" and " | " in block.text)
        if is_row or (block.is_entry and not words.tokens(erased.replace(MARK, ""))):
            return _marked(blocks.split_lines(block.raw)) if leaves_marks else ""
        if block.kind != "item":
            return erased
        kept = "".join(_without_list_lines(block.raw, erased, leaves_marks))
        return kept if blocks.without_comments(kept).strip() else ""


def _without_list_lines(raw: str, erased: str, leaves_marks: bool) -> Iterator[str]:
    """Less each list line, with the lines that it wraps onto, that differs in `erased`."""
    old, new = blocks.split_lines(raw), blocks.split_lines(erased)
    new += [""] * (len(old) - len(new))
    starts = sorted({0, *(at for at, line in enumerate(old) if blocks.without_marker(line.rstrip()) != line.rstrip())})
    depths = [len(old[at]) - len(old[at].lstrip()) for at in starts] + [0]
    for number, (start, end) in enumerate(zip(starts, [*starts[1:], len(old)])):
        if old[start:end] == new[start:end]:
            yield from old[start:end]
        elif leaves_marks:
            yield _marked(old[start:end])
        elif depths[number + 1] > depths[number]:  # a parent's mark stays, so that its children keep their place
            yield _marked(old[start : start + 1])


def _marked(lines: list[str]) -> str:
    """The mark in place of the text of each line."""
    marked = []
    for line in lines:
        text = line.rstrip("\r\n")
        said = blocks.without_marker(text).lstrip()
        marked.append(text[: len(text) - len(said)] + (MARK if said else "") + line[len(text) :])
    return "".join(marked)
