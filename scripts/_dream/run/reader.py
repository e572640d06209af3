"""Any source as blocks, and which of them are still to be offered."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator

from _dream import clock
from _dream.encoding import decode
from _dream.errors import BadFileError
from _dream.markdown.source_block import SourceBlock
from _dream.privacy.screen import ScreenedFile
from _dream.sources import learnings, logs, plans, transcripts
from _dream.sources.discovery import SourceFile
from _dream.sources.recalls import Recalls
from _dream.store.cursor import READ, SETTLED, SKIMMED
from _dream.workspace import is_date, log_date

from .context import Context

PRIVATE = "private blocks"
FORGOTTEN = "forgotten blocks"


class Reader:
    def __init__(self, context: Context, recalls: Recalls, left_out: Counter[str]) -> None:
        self.context, self.recalls, self.left_out = context, recalls, left_out
        self._known: tuple[str, dict[str, set[str]]] = ("", {})

    def shown(self, source: SourceFile, data: bytes) -> Iterator[SourceBlock]:
        """Its blocks, read or not, as they may be shown."""
        found, file = self._blocks(source, data)
        return filter(None, (self._screened(block, file) for block in found))

    def unread(self, source: SourceFile, data: bytes, only_recalled: bool) -> Iterator[SourceBlock]:
        found, file = self._blocks(source, data)
        for block in found:
            level = 0
            if source.path in self.recalls.spans:
                strength = self.recalls.strength(source.path, block.line, block.last_line)
                block, level = block._replace(weight=strength.weight, mark=strength.mark), strength.level
            is_read = self.is_in(SETTLED, block) or (self.is_in(READ, block) and level < 2)
            if not is_read and (level or not only_recalled) and (shown := self._screened(block, file)):
                yield shown._replace(recalled=level == 2 or only_recalled)

    def reset(self) -> None:
        """The cursor has moved."""
        self._known = "", {}

    def is_in(self, table: str, block: SourceBlock) -> bool:
        return block.key in self._tables(block.scope)[table]

    def _tables(self, scope: str) -> dict[str, set[str]]:
        if self._known[0] != scope:
            self._known = scope, {each: self.context.cursor.keys(each, scope) for each in (READ, SETTLED, SKIMMED)}
        return self._known[1]

    def _blocks(self, source: SourceFile, data: bytes) -> tuple[Iterator[SourceBlock], ScreenedFile | None]:
        """With a log comes the whole of it behind the screen. A transcript is streamed from disk instead of `data`."""
        kind, path = source
        owners = self.context.settings.owners
        if kind == "log":
            day = log_date(path) or ""
            if not is_date(day):
                raise BadFileError("UNSAFE_DAILY_LOG", f"{path} is named for no real date.", "Rename it.")
            text = decode(data, path).text
            found = logs.from_log(path, day, text, self.left_out, owners)
            return _dated(found, day), self.context.screen.file(path, logs.prepared(text, Counter()))
        full = os.path.join(self.context.workspace.root, path)
        changed = clock.day_of(os.path.getmtime(full)) if os.path.exists(full) else ""
        day = min(changed or clock.today(), clock.today())
        if kind == "transcript":
            return _dated(transcripts.read(path, full, day, self.left_out, self._may_show, owners), day), None
        read = learnings.read if kind == "learning" else plans.read
        return _dated(read(path, decode(data, path).text, day, self.left_out, self._may_show), day), None

    def _screened(self, block: SourceBlock, file: ScreenedFile | None) -> SourceBlock | None:
        """A source other than a log was asked about whole, before it was cut into parts."""
        screen = self.context.screen
        if file and not self._passes(block, file.hides(block.line, block.last_line), file.forgotten_on(block.line)):
            return None
        return block._replace(
            text=file.masked(block.text, block.line, block.last_line)
            if file
            else screen.text(block.text, block.context),
            headings=tuple(map(screen.text, block.headings)),
            context=screen.text(block.context),
            origin=block.origin._replace(speaker=screen.text(block.origin.speaker).strip("[]")),
            project=screen.text(block.project),
        )

    def _may_show(self, block: SourceBlock) -> bool:
        screen, texts = self.context.screen, (*block.headings, block.context, block.text)
        return self._passes(block, screen.excludes(block.path, *texts), screen.forgotten_on(*texts))

    def _passes(self, block: SourceBlock, is_excluded: bool, forgotten_on: str) -> bool:
        if is_excluded:
            self.left_out[PRIVATE] += 1
        elif block.date <= forgotten_on:
            self.left_out[FORGOTTEN] += 1
        else:
            return True
        return False


def _dated(found: Iterator[SourceBlock], file_day: str) -> Iterator[SourceBlock]:
    """A stamp in the future is a slip, so the file's own day stands in for it. The block's key stays."""
    last_day = clock.latest_day()
    return (block._replace(date=file_day) if block.date > last_day else block for block in found)
