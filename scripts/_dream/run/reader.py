"""Any source as notes, and which of them are still to be offered."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator

from _dream import clock
from _dream.encoding import decode
from _dream.errors import BadFileError
from _dream.markdown.source_block import SourceBlock
from _dream.privacy.screen import ScreenedFile
from _dream.sources import logs
from _dream.sources.discovery import SourceFile
from _dream.sources.recalls import Recalls
from _dream.store.cursor import READ, SETTLED, SKIMMED
from _dream.workspace import is_date, log_date

from .context import Context

PRIVATE = "private blocks"
FORGOTTEN = "forgotten blocks"


def _dated(found: Iterator[SourceBlock], file_day: str) -> Iterator[SourceBlock]:
    """A stamp in the future is a slip, so the file's own day stands in for it. The note's identity stays."""
    last_day = clock.latest_day()
    return (
        source_block._replace(date=file_day) if source_block.date > last_day else source_block for source_block in found
    )


class Reader:
    def __init__(self, context: Context, recalls: Recalls, left_out: Counter[str]) -> None:
        self.context, self.recalls, self.left_out = context, recalls, left_out
        self._known: tuple[str, dict[str, set[str]]] = ("", {})

    def shown(self, source: SourceFile, data: bytes) -> Iterator[SourceBlock]:
        """Its blocks, read or not, as they may be shown."""
        found, file = self._notes(source, data)
        return filter(None, (self._screened(source_block, file) for source_block in found))

    def _notes(self, source: SourceFile, data: bytes) -> tuple[Iterator[SourceBlock], ScreenedFile | None]:
        """With a log comes the whole of it behind the screen. A transcript is streamed from disk instead of `data`."""
        kind, path = source
        owners = self.context.settings.owners
        if kind == "log":
            day = log_date(path) or ""
            if not is_date(day):
                raise BadFileError("UNSAFE_DAILY_LOG", f"{path} is named for no real date.", "Rename it.")
            text = decode(data, path).text
            whole = self.context.screen.file(path, logs.prepared(text, Counter()))
            return _dated(logs.from_log(path, day, text, self.left_out, owners), day), whole
        from _dream.sources import learnings, plans, transcripts

        full = os.path.join(self.context.workspace.root, path)
        changed = clock.day_of(os.path.getmtime(full)) if os.path.exists(full) else ""
        day = min(changed or clock.today(), clock.today())
        if kind == "transcript":
            return _dated(transcripts.read(path, full, day, self.left_out, self._may_show, owners), day), None
        read = learnings.read if kind == "learning" else plans.read
        return _dated(read(path, decode(data, path).text, day, self.left_out, self._may_show), day), None

    def unread(self, source: SourceFile, data: bytes, only_recalled: bool) -> Iterator[SourceBlock]:
        found, file = self._notes(source, data)
        for source_block in found:
            level = 0
            if source.path in self.recalls.spans:
                strength = self.recalls.strength(source.path, source_block.line, source_block.last_line)
                source_block, level = source_block._replace(weight=strength.weight, mark=strength.mark), strength.level
            is_read = self.is_in(SETTLED, source_block) or (self.is_in(READ, source_block) and level < 2)
            if not is_read and (level or not only_recalled) and (shown := self._screened(source_block, file)):
                yield shown._replace(recalled=level == 2 or only_recalled)

    def _screened(self, source_block: SourceBlock, file: ScreenedFile | None) -> SourceBlock | None:
        """The other sources were asked about whole, before they were cut into parts."""
        screen = self.context.screen
        if file and not self._passes(
            source_block, file.hides(source_block.line, source_block.last_line), file.forgotten_on(source_block.line)
        ):
            return None
        text = (
            file.masked(source_block.text, source_block.line, source_block.last_line)
            if file
            else screen.text(source_block.text, source_block.context)
        )
        return source_block._replace(
            text=text,
            headings=tuple(map(screen.text, source_block.headings)),
            context=screen.text(source_block.context),
            origin=source_block.origin._replace(speaker=screen.text(source_block.origin.speaker).strip("[]")),
        )

    def _may_show(self, source_block: SourceBlock) -> bool:
        screen, texts = self.context.screen, (*source_block.headings, source_block.context, source_block.text)
        return self._passes(source_block, screen.excludes(source_block.path, *texts), screen.forgotten_on(*texts))

    def _passes(self, source_block: SourceBlock, is_excluded: bool, forgotten_on: str) -> bool:
        if is_excluded:
            self.left_out[PRIVATE] += 1
        elif source_block.date <= forgotten_on:
            self.left_out[FORGOTTEN] += 1
        else:
            return True
        return False

    def reset(self) -> None:
        """The cursor has moved."""
        self._known = "", {}

    def is_in(self, table: str, source_block: SourceBlock) -> bool:
        if self._known[0] != source_block.scope:
            self._known = (
                source_block.scope,
                {each: self.context.cursor.keys(each, source_block.scope) for each in (READ, SETTLED, SKIMMED)},
            )
        return source_block.key in self._known[1][table]
