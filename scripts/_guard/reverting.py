"""Some deeds of an earlier run, taken back on memory as it is now. Everything else stays where it is."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from _dream.edits import rename
from _dream.edits.draft import POINTERS_HEADING, Citation, Draft
from _dream.errors import DreamError, Finding
from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.document import Document, Slot, titles_below_title
from _dream.names import INDEX

from .eraser import MARK
from .past_run import Deed, PastRun, Placed

_Key = tuple[tuple[str, ...], str]
_FILLERS = ("blank", "rule", "notice")


class Reversal:
    def __init__(self, past: PastRun) -> None:
        self.past, self.context = past, past.context
        self.draft = Draft(self.context.memory)
        self.warnings: list[Finding] = []
        self._old = {path: Document(path, blocks.parse(text)) for path, text in past.before.items()}
        self._then = {path: Document(path, blocks.parse(text)) for path, text in past.after.items()}
        self._live: dict[str, defaultdict[_Key, list[Slot]]] = {}

    def texts(self, deeds: Sequence[Deed]) -> dict[str, str]:
        """The files that change. Raises if an entry that has to go is no longer as the run wrote it."""
        erased = {each for each in deeds if any(map(self._is_forgotten, filter(None, (each.old, each.new))))}
        if erased:
            message = f"{words.counted(len(erased), 'block')} that the owner had forgotten stayed out."
            self.warnings.append(Finding("FORGOTTEN", message))
        wanted: defaultdict[str, set[int]] = defaultdict(set)
        for deed in (each for each in deeds if each not in erased):
            if deed.new:
                self._take_out(deed, *deed.new)
            if deed.old:
                wanted[deed.old[0]].add(deed.old[1].line)
        for path, lines in wanted.items():
            self._put_back(path, lines)
        self._tidy()
        texts = {path: self._exact(path, text) for path, text in self.draft.texts().items()}
        return {path: text for path, text in texts.items() if text != self.context.memory.text(path)}

    def _is_forgotten(self, placed: Placed) -> bool:
        text = placed[1].text
        return bool(self.context.forgotten and (MARK in text or self.context.screen.forgotten_on(text)))

    def _take_out(self, deed: Deed, path: str, block: Block) -> None:
        """A heading or table head goes only if it is left bare."""
        if block.level or block.kind == "table-head":
            return
        same = self._slots(path)[_key(block, self._then[path])] or self._elsewhere(path, block)
        if same:
            same.pop().removed = True
        elif block.is_entry:
            raise self._in_the_way(deed, path, block)

    def _in_the_way(self, deed: Deed, path: str, block: Block) -> DreamError:
        screen = self.context.screen
        text = words.excerpt(screen.file(path, self.past.after[path]).block(block), 120)
        message = f"`{text}` in {screen.text(path)} was changed or removed after run {self.past.run.id}."
        advice = (
            "Nothing was changed. `transaction_list.py --why` with its words names any later run: undo that first. "
            "Or name the other changes with --only."
        )
        return DreamError("LIVE_HASH_CHANGED", message, advice, file=screen.text(path), entry=text, id=deed.id)

    def _elsewhere(self, path: str, block: Block) -> list[Slot]:
        """An entry that has only moved is unchanged. A twin that stood there all along is another entry."""
        wanted = words.verbatim(block.text)
        found = [(other, key) for other, key in self._everywhere[wanted] if key not in self._keys_then.get(other, ())]
        found = [each for each in found if each[0] == path] or found
        return self._slots(found[0][0])[found[0][1]] if len(found) == 1 else []

    @cached_property
    def _keys_then(self) -> dict[str, set[_Key]]:
        return {path: {_key(slot.block, then) for slot in then.slots} for path, then in self._then.items()}

    @cached_property
    def _everywhere(self) -> defaultdict[str, list[tuple[str, _Key]]]:
        """In the run's own files, and in those that a later run moved something to."""
        memory, found = self.context.memory, defaultdict(list)
        for path in {*self._then, *self.past.later_destinations()} & {INDEX, *memory.topics}:
            document = Document(path, memory.blocks(path))
            for slot in (each for each in document.slots if each.block.is_entry):
                found[words.verbatim(slot.block.text)].append((path, _key(slot.block, document)))
        return found

    def _slots(self, path: str) -> defaultdict[_Key, list[Slot]]:
        if path not in self._live:
            if self.context.memory.text(path) is None:
                raise self.context.memory.faults[path]
            document = self.draft.documents[path] = Document(path, self.context.memory.blocks(path))
            self._live[path] = defaultdict(list)
            for slot in document.slots:
                self._live[path][_key(slot.block, document)].append(slot)
        return self._live[path]

    def _put_back(self, path: str, lines: set[int]) -> None:
        """Each block goes after the last of its old neighbours that is there, under its old headings."""
        live, old = self._slots(path), self._old[path]
        document = self.draft.documents[path]
        needed = _with_frames([slot.block for slot in old.slots], lines)
        last: Slot | None = None
        above = Block("blank", "")
        for block in (slot.block for slot in old.slots):
            same = live[_key(block, old)] if block.kind not in _FILLERS else []
            if same:
                last = same.pop(0)
            elif block.line in needed and not (block.level == 1 and len(old.tops) == len(document.tops) == 1):
                if self._is_forgotten((path, block)) and not block.level:
                    continue
                last = document.restore(block, last, above.kind == "blank")
            above = block

    def _tidy(self) -> None:
        """What the run made, and nothing needs any more, goes. What stays can still be reached."""
        draft, memory = self.draft, self.context.memory
        for path, document in list(draft.documents.items()):
            old = self._old[path].slots if path in self._old else []
            document.drop_emptied_headings({slot.block.headings for slot in old if slot.block.level})
            if not old:
                rename.drop_if_emptied(draft, document, Citation("rename"))
        texts = draft.texts()
        known = [path for path in {*self._then, *texts} - {INDEX} if texts.get(path, memory.text(path))]
        was_lost = pointers.Links(memory).unreachable(path for path in known if self.past.before.get(path))
        for path in pointers.Links(memory, texts).unreachable(known):
            if path not in was_lost or not memory.exists(path):
                draft.point_to(path, POINTERS_HEADING)

    def _exact(self, path: str, text: str) -> str:
        """The backup itself, spacing and all, if nothing else has happened to the file. Our notices stay."""
        if path not in self._old or not text or not self.past.is_untouched(path):
            return text
        old, new = [slot.block for slot in self._old[path].slots], blocks.parse(text)
        if _contents(old) != _contents(new):
            return text
        notices = [[block.text for block in side if block.kind == "notice"] for side in (old, new)]
        document = Document(path, old)
        for notice in notices[1][len(notices[0]) :]:
            document.add_notice(notice)
        return document.text() if notices[0] == notices[1][: len(notices[0])] else text


def _key(block: Block, document: Document) -> _Key:
    """Under another label, the same words are another fact."""
    return (*titles_below_title(block.headings, document), block.label), words.verbatim(block.text)


def _contents(parsed: Sequence[Block]) -> list[str]:
    return [block.text for block in parsed if block.kind not in ("blank", "notice")]


def _with_frames(parsed: Sequence[Block], lines: set[int]) -> set[int]:
    """These lines, and those of the headings, table heads and labels that they stand under."""
    needed, frames = set(lines), dict[object, int]()
    for block in parsed:
        if block.level:
            frames[block.headings] = block.line
        elif block.kind == "table-head":
            frames["table"] = block.line
        if block.line in lines:
            above: list[object] = [block.headings[:depth] for depth in range(1, len(block.headings) + 1)]
            above += [("label", block.label), "table" if block.kind == "row" else None]
            needed.update(frames[each] for each in above if each in frames)
        if label := blocks.label_of(block):
            frames["label", label] = block.line
    return needed
