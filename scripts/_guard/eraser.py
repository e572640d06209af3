"""Taking some words out of a text, of each kind of file that we keep."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from _dream.markdown import blocks, words
from _dream.markdown.blocks import Block
from _dream.privacy import folding
from _dream.run.telling import OWN_WORDS
from _dream.store.records import Edit, Item, Placed

MARK = "[forgotten]"
_SHORTEST, _LONG = 3, 5  # bytes of a word
# JSON keys whose values are prose. The others are paths, hashes and states, on which recovery depends.
_PROSE_KEYS = {"summary", "rejectionReason", "incompleteReason", "error", "note", "changes"}


class Eraser:
    """A list line or a table row goes whole, since what is left of it would mislead. Prose keeps its rest."""

    def __init__(self, text: str) -> None:
        self.tokens = folding.folded_words(text)
        self.reworded_from: set[str] = set()  # sources that a record gives for the text, and that word it otherwise
        self._going = words.terms(" ".join(self.tokens))  # the words of the text, and of the lines that go with it
        self._telling: set[str] = set()  # those of them by which a remark may give it away

    def holds(self, text: str) -> bool:
        return bool(folding.occurrences(text, self.tokens))

    def holds_escaped(self, data: bytes) -> bool:
        """Whether a file of any format holds the text, perhaps with its line ends escaped or its lines marked."""
        return self.holds(data.decode("utf-8", "ignore").replace("\\n", " "))

    def may_touch(self, data: bytes) -> bool:
        """Whether a file needs a closer look. Most do not, and this is far quicker."""
        return folding.has_letters(data.decode("utf-8", "ignore"), {max(self.tokens, key=len), *self._telling})

    def learn(self, before: Mapping[str, str], after: Mapping[str, str]) -> None:
        """Take as telling each word that goes, if memory no longer has it at all and it is none of the diary's own."""
        for path, text in after.items():
            gone = set(before[path].split("\n")).difference(text.split("\n"))
            self._going |= words.terms(folding.folded("\n".join(gone)))
        left = words.terms(folding.folded("\n".join({**before, **after}.values()))) | words.terms(OWN_WORDS)
        self._telling = {word for word in self._going - left if len(word.encode()) >= _SHORTEST}

    def speaks_of_it(self, text: str, alone: bool = True) -> bool:
        """Whether a text gives away what is erased: by two of its words or, if that counts `alone`, by one long one."""
        shared = self._going & words.terms(folding.folded(text))
        telling = shared & self._telling
        if alone and any(len(word.encode()) >= _LONG for word in telling):
            return True
        return bool(telling and len(shared) > 1) or self.holds(text)

    def remark(self, text: str, alone: bool = True) -> str:
        """Return what a run wrote in its own words, or only the mark if that speaks of what is erased."""
        return MARK if self.speaks_of_it(text, alone) else text

    def diary(self, text: str) -> str:
        lines = []
        for line in blocks.split_lines(self.record(text)):
            lines.append(_marked([line]) if line[0] != "#" and self.speaks_of_it(line) else line)
        return "".join(lines)

    def takes(self, item: Item) -> bool:
        """Whether a waiting item goes whole. One that only shares a source with the text stays."""
        edit = item.edit
        if edit.kind == "flag" and self.speaks_of_it(edit.reason):
            return True
        if any(self._placed(placed) != placed for placed in (*edit.old, *edit.new)):
            return True
        return self.speaks_of_it(edit.new_text, alone=False) and any(self.holds(block.text) for block in edit.sources)

    def plain(self, text: str) -> str:
        """Return a text with the mark in place of the words. Line ends among them stay."""
        pieces, position = [], 0
        for start, end in folding.occurrences(text, self.tokens):
            pieces += [text[position:start], MARK, *(letter for letter in text[start:end] if letter in "\r\n")]
            position = end
        return "".join(pieces) + text[position:]

    def memory(self, text: str) -> str:
        """Return live memory without the words. A line that goes leaves no mark."""
        return self.record(text, leaves_marks=False)

    def record(self, text: str, leaves_marks: bool = True) -> str:
        """Return a copy or a quotation without the words. A mark shows what went."""
        if not self.holds(text):
            return text
        # The words may also run from one block into the next.
        return self.plain("".join(self._block(block, leaves_marks) for block in blocks.parse(text)))

    def edit(self, edit: Edit) -> Edit:
        """Return a recorded edit without the text, the sources that it was written from, or a remark about it."""
        old, new = (tuple(map(self._placed, side)) for side in (edit.old, edit.new))
        sources = []
        for source in edit.sources:
            is_reworded = new != edit.new and not any(self.holds(other.text) for other in edit.sources)
            if is_reworded:
                self.reworded_from.add(source.path)
            text, context = MARK if is_reworded else self.record(source.text), self.plain(source.context)
            sources.append(
                source._replace(text=text, context=context, headings=tuple(map(self.plain, source.headings)))
            )
        # The reason for a change to another entry speaks of that one, whatever word it may share.
        reason = self.remark(edit.reason, alone=edit.kind in ("flag", "answer"))
        if reason and (old, new) != (edit.old, edit.new):
            reason = MARK
        return edit._replace(old=old, new=new, reason=reason, sources=tuple(sources))

    def json(self, value: Any, is_prose: bool = False) -> Any:
        if isinstance(value, dict):
            return {key: self.json(part, is_prose or key in _PROSE_KEYS) for key, part in value.items()}
        if isinstance(value, list):
            return [self.json(part, is_prose) for part in value]
        return self.remark(value) if is_prose and isinstance(value, str) else value

    def _placed(self, placed: Placed) -> Placed:
        return placed._replace(
            headings=tuple(map(self.plain, placed.headings)),
            text=self.record(placed.text),
            masked=self.record(placed.masked),
            title=self.plain(placed.title),
            label=self.plain(placed.label),
            table_head=self.plain(placed.table_head),
        )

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
    """Yield the lines of a list item, except each list line that differs in `erased`, and those that it wraps onto."""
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
    """Return the lines with the mark in place of their text."""
    marked = []
    for line in lines:
        text = line.rstrip("\r\n")
        said = blocks.without_marker(text).lstrip()
        marked.append(text[: len(text) - len(said)] + (MARK if said else "") + line[len(text) :])
    return "".join(marked)
