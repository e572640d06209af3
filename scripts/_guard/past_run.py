"""What a committed run did, block by block. The words come from its backups; the ledger only gives them their ids."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from _dream import clock, files
from _dream.audit.changes import between
from _dream.encoding import decode
from _dream.errors import BadFileError, DreamError
from _dream.markdown import blocks, words
from _dream.markdown.blocks import Block
from _dream.privacy import diffs
from _dream.privacy.screen import PRIVATE, Screen
from _dream.run.context import Context
from _dream.run.records import QUOTE_CHARS
from _dream.store import ledger, runs
from _dream.store.ledger import Record
from _dream.store.manifest import PlannedFile
from _dream.store.runs import Run
from _dream.workspace import DIARY

from .eraser import MARK

Placed = tuple[str, Block]


class Deed(NamedTuple):
    """A block that came, went or moved."""

    old: Placed | None
    new: Placed | None
    id: str = ""  # of its record; a heading or table head may have none


def backup(context: Context, run: Run, planned: PlannedFile) -> bytes | None:
    """None if the run made the file. Only `forget` may have changed a backup."""
    data = context.workspace.read(planned["backupPath"] or "") if planned["existed"] else None
    is_erased = context.forgotten and data and MARK in decode(data, planned["path"]).text
    if files.sha256(data) != planned["originalSha256"] and not is_erased:
        name = context.screen.text(str(planned["backupPath"]))
        raise DreamError("BACKUP_HASH", f"{name} is missing or damaged.", "Nothing was changed.")
    return data


class PastRun:
    def __init__(self, context: Context, run: Run) -> None:
        self.context, self.run = context, run
        planned = [each for each in run.manifest["plannedFiles"] if each["path"] != DIARY]
        self.before = {each["path"]: decode(backup(context, run, each) or b"", each["path"]).text for each in planned}
        self.after = self._as_it_left_them()
        self.records = ledger.records_of(context.workspace, run.id)
        self.deeds = self._deeds()

    def is_untouched(self, path: str) -> bool:
        """Whether the file is still as the run left it."""
        return files.sha256(self.context.memory.data(path)) == self.run.manifest["finalFiles"][path]

    def ids(self, named: Sequence[str]) -> set[str]:
        """With each come those that one text replaced together with it."""
        wanted = {
            each for word in named for part in word.upper().split(",") if part for each in self._spelled_out(part)
        }
        known = {deed.id for deed in self.deeds if deed.id}
        if unknown := sorted(wanted - known) or ([] if wanted else ["''"]):
            message = f"{words.excerpt(unknown[0], 20)} is no change that run {self.run.id} made to memory."
            raise DreamError("UNKNOWN_ID", message, "transaction_list.py gives the ids, with --since or --why.")
        replacing = {each.id: each for each in self.records if each.change == "replace" and each.new != PRIVATE}
        texts = {each.new[:QUOTE_CHARS] for each in replacing.values() if each.id in wanted}
        return wanted | {each.id for each in replacing.values() if each.new[:QUOTE_CHARS] in texts}

    def _spelled_out(self, word: str) -> list[str]:
        """`C4-C9` is a range."""
        ids, (first, _, last) = [each.id for each in self.records], word.partition("-")
        return (ids[ids.index(first) : ids.index(last) + 1] if first in ids and last in ids else []) or [word]

    def undone_ids(self) -> set[str]:
        later = (each.manifest for each in runs.readable(self.context.workspace))
        undoing = (each for each in later if each.get("reverts") == self.run.id and not each.get("undoneBy"))
        return {change_id for each in undoing for change_id in each.get("revertedIds", ())}

    def later_destinations(self) -> set[str]:
        pages = ledger.pages(self.context.workspace, since=clock.day_of(self.run.manifest.get("committedAt")))
        return {record.to for page in pages for record in page.records}

    def _as_it_left_them(self) -> dict[str, str]:
        """From the live file or a later run's backup, by its hash. If the owner edited it first, from the diff."""
        workspace, final = self.context.workspace, self.run.manifest["finalFiles"]
        found = {path: "" for path in self.before if final[path] is None}
        found.update({path: self.context.memory.text(path) or "" for path in self.before if self.is_untouched(path)})
        for later in runs.readable(workspace):
            for path in self.before.keys() - found.keys() if later.id > self.run.id else ():
                with suppress(BadFileError):
                    data = workspace.read(f"{later.folder}/files/{path}.bak")
                    if data and files.sha256(data) == final[path]:
                        found[path] = decode(data, path).text
        patched = diffs.applied(workspace.text(f"{self.run.folder}/changes.diff"), self.before)
        if lost := sorted(self.before.keys() - found.keys() - patched.keys()):
            name = self.context.screen.text(lost[0])
            message = f"{name} was edited after run {self.run.id}, and no record tells the two apart."
            raise DreamError("LIVE_HASH_CHANGED", message, f"Copy what you need from {self.run.folder}/files/.")
        return {**patched, **found}

    def _deeds(self) -> list[Deed]:
        parsed = {path: blocks.parse(text) for path, text in self.before.items()}
        gone, come, moved = between(parsed.__getitem__, self.after)
        leaving = [Deed(old, None) for old in gone] + [Deed(old, new) for old, new in moved]
        arriving = [Deed(None, new) for new in come]
        old_side, new_side = self._lookup(leaving, self.before), self._lookup(arriving, self.after)
        for record in (each for each in self.records if each.change not in ("flag", "answer", "reject")):
            if (at := old_side.take(record, record.old)) is not None:
                leaving[at] = leaving[at]._replace(id=record.id)
            for text in _texts(record.new):
                if (at := new_side.take(record, text)) is not None:
                    arriving[at] = arriving[at]._replace(id=record.id)
        return leaving + arriving

    def _lookup(self, deeds: Sequence[Deed], texts: dict[str, str]) -> _Lookup:
        """By all that the ledger may hold of a block: its words, its masked words, or that it is private."""
        lookup = _Lookup()
        masked = {path: Screen().file(path, text) for path, text in texts.items()}
        shown = {path: self.context.screen.file(path, text) for path, text in texts.items()}
        for at, (path, block) in enumerate(filter(None, (each.old or each.new for each in deeds))):
            lookup.add(
                at, (path, self.context.screen.text(path)), block, masked[path].block(block), shown[path].block(block)
            )
        return lookup


class _Lookup:
    """Of equal blocks, each record takes the next."""

    def __init__(self) -> None:
        self._places: defaultdict[tuple[str, str | None, str], list[int]] = defaultdict(list)
        self._taken: set[int] = set()

    def add(self, at: int, names: Collection[str], block: Block, *readings: str) -> None:
        for name in set(names):
            for text in {words.verbatim(each) for each in (block.text, *readings)}:
                for heading in (" > ".join(block.headings), None):
                    self._places[name, heading, text].append(at)

    def take(self, record: Record, text: str) -> int | None:
        for heading in (record.heading, None):
            waiting = self._places.get((record.file, heading, words.verbatim(text)), [])
            while waiting:
                if (at := waiting.pop(0)) not in self._taken:
                    self._taken.add(at)
                    return at
        return None


def _texts(new: str) -> Iterator[str]:
    """One record may hold several entries. Rows and paragraphs there have lost what parted them."""
    for block in blocks.parse(new):
        yield block.text
        if block.kind in ("paragraph", "table-head") and "\n" in block.text:
            yield from block.text.split("\n")
