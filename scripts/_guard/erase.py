"""Taking some words out of a text, of each kind of file that we keep."""

from __future__ import annotations

from _dream.hints import Any
from _dream.store import ledger
from _dream.store.ledger import Record, Source
from _dream.text import blocks, privacy, words
from _dream.text.blocks import Block

MARK = "[forgotten]"

# JSON keys whose values are prose. The others are paths, hashes and states, on which recovery depends.
_PROSE_KEYS = {"summary", "rejectionReason", "incompleteReason", "error", "note", "changes"}


class Eraser:
    def __init__(self, text: str) -> None:
        self.tokens = words.tokens(text)
        self.reworded_from: set[str] = set()  # sources that the ledger gives for the text, and that word it otherwise

    def holds(self, text: str) -> bool:
        return any(privacy.occurrences(text, self.tokens))

    def plain(self, text: str) -> str:
        """The words give way to a mark. Line ends among them stay."""
        pieces, position = [], 0
        for start, end in privacy.occurrences(text, self.tokens):
            pieces += [text[position:start], MARK, *(letter for letter in text[start:end] if letter in "\r\n")]
            position = end
        return "".join(pieces) + text[position:]

    def memory(self, text: str) -> str:
        """A list line or a table row goes whole, since what is left of it would mislead. Prose keeps its rest."""
        return "".join(self._block(block) for block in blocks.parse(text)) if self.holds(text) else text

    def ledger(self, text: str) -> str:
        page = ledger.decode(text)
        if page is None or not self.holds(text):
            return self.plain(text)
        records = [
            each._replace(
                heading=self.plain(each.heading),
                reason=self.plain(each.reason),
                old=self.plain(each.old),
                new=self.plain(each.new),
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
        return self.plain(value) if is_prose and isinstance(value, str) else value

    def _sources(self, record: Record) -> list[Source]:
        if self.holds(record.new) and not any(self.holds(source.quote) for source in record.sources):
            self.reworded_from.update(source.path for source in record.sources)
            return [source._replace(quote=MARK) for source in record.sources]
        return [source._replace(quote=self.plain(source.quote)) for source in record.sources]

    def _block(self, block: Block) -> str:
        erased = self.plain(block.raw)
        if erased == block.raw:
            return erased
        if blocks.label_of(block) and "\n" not in block.text and not blocks.label_of(block._replace(raw=erased)):
            return erased.replace(erased.strip(), erased.strip() + ":")  # or its list would pass to the label before
        if blocks.label_of(block):
            return erased
        if block.kind == "row" or (block.is_entry and not words.tokens(erased.replace(MARK, ""))):
            return ""
        if block.kind != "item":
            return erased
        old, new = blocks.split_lines(block.raw), blocks.split_lines(erased)
        depths = [len(line) - len(line.lstrip()) for line in old] + [0]
        kept = "".join(
            line
            for at, line in enumerate(new)
            # A parent stays, with the mark, so that its children keep their place.
            if line == old[at] or depths[at + 1] > depths[at] or blocks.without_marker(old[at]) == old[at]
        )
        return kept if blocks.without_comments(kept).strip() else ""
