"""Any source as blocks, and which of them are still to be offered."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial

from _dream import clock, files
from _dream.encoding import decode
from _dream.errors import BadFileError, Json
from _dream.markdown.source_block import SourceBlock
from _dream.names import log_date
from _dream.privacy.screen import ScreenedFile
from _dream.sources import discovery, learnings, logs, marks, pieces, plans, rows, transcripts
from _dream.sources.discovery import SourceFile
from _dream.sources.recalls import Recalls
from _dream.store.cursor import READ, SETTLED
from _dream.store.journal import Step
from _dream.workspace import Workspace, is_date, read_file

from .context import Context

PRIVATE = "private blocks"
FORGOTTEN = "forgotten blocks"


class Reader:
    def __init__(self, context: Context, recalls: Recalls, left_out: Counter[str]) -> None:
        self.context, self.recalls, self.left_out = context, recalls, left_out
        self._known: dict[tuple[str, str], set[str]] = {}

    def shown(self, source: SourceFile, data: bytes) -> Iterator[SourceBlock]:
        """Yield its blocks, read or not, as they may be shown."""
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
        """Forget what the cursor said, since it has moved."""
        self._known.clear()

    def is_in(self, table: str, block: SourceBlock) -> bool:
        if (table, block.scope) not in self._known:
            self._known[table, block.scope] = self.context.cursor.keys(table, block.scope)
        return block.key in self._known[table, block.scope]

    @cached_property
    def _marks(self) -> list[Json]:
        return marks.load(self.context.workspace)

    def _blocks(self, source: SourceFile, data: bytes) -> tuple[Iterator[SourceBlock], ScreenedFile | None]:
        """Return a source's blocks, and with a log's the whole file behind the screen."""
        if source.kind != "log":
            return self._other_blocks(source, data), None
        path, owners = source.path, self.context.settings.owners
        day = log_date(path) or ""
        if not is_date(day):
            raise BadFileError("UNSAFE_DAILY_LOG", f"{path} is named for no real date.", "Rename it.")
        text, mend = decode(data, path).text, partial(logs.prepared, left_out=Counter())
        found = (_dated(block, day) for block in logs.from_log(path, day, text, self.left_out, owners))
        return self._lowered(found, path, text, mend), self.context.screen.file(path, mend(text))

    def _other_blocks(self, source: SourceFile, data: bytes) -> Iterator[SourceBlock]:
        """Yield the pieces of blocks that passed the screen whole: a cut may part one from what marks it private."""
        (kind, path), screen, owners = source, self.context.screen, self.context.settings.owners
        full, day = os.path.join(self.context.workspace.root, path), clock.today()
        if os.path.exists(full):
            day = min(clock.day_of(os.path.getmtime(full)) or day, day)
        if kind == "transcript":
            found = transcripts.read(path, read_file(full, path), day, self.left_out, owners)
        elif kind == "chat":
            found = transcripts.read_chat(path, data, owners)
        else:
            read, text = learnings.read if kind == "learning" else plans.read, decode(data, path).text
            found = read(path, pieces.without_private(text, self.left_out), day, self.left_out)
            found = self._lowered(found, path, text, str)
        for block in found:
            texts = block.context, block.text
            if self._passes(block, screen.excludes(path, *texts), screen.forgotten_on(*texts)):
                cut = transcripts.cut if block.kind == "turn" else pieces.pieces
                yield from cut(_dated(block, day))

    def _lowered(
        self, found: Iterator[SourceBlock], path: str, text: str, mend: Callable[[str], str]
    ) -> Iterator[SourceBlock]:
        doubted = marks.doubted_lines(self._marks, path, self.context.settings.owners)
        return marks.lowered(found, text, doubted, mend) if doubted else found

    def _screened(self, block: SourceBlock, file: ScreenedFile | None) -> SourceBlock | None:
        screen = self.context.screen
        if not file:
            text = screen.text(block.text, block.context)
        elif self._passes(block, file.hides(block.line, block.last_line), file.forgotten_on(block.line)):
            text = file.masked(block.text, block.line, block.last_line)
        else:
            return None
        return block._replace(
            text=text,
            headings=tuple(map(screen.text, block.headings)),
            context=screen.text(block.context),
            origin=block.origin._replace(speaker=screen.text(block.origin.speaker).strip("[]")),
            project=screen.text(block.project),
        )

    def _passes(self, block: SourceBlock, is_excluded: bool, forgotten_on: str) -> bool:
        if is_excluded or block.date <= forgotten_on:
            self.left_out[PRIVATE if is_excluded else FORGOTTEN] += 1
            return False
        return True


def spent_chat(context: Context, cited: set[str]) -> list[Step]:
    """Return the steps that drop each day of chat that the cursor has as read, or all of them if chat is off.

    Today's file stays, since the plugin may add a turn to it at any moment. So does one that is `cited` by a change
    that waits, whose blocks may yet be offered again.
    """
    workspace, steps = context.workspace, []
    reader = Reader(context, Recalls(workspace), Counter())
    for path, day in discovery.chat_days(workspace).items():
        with suppress(BadFileError):  # the night names such a file
            unread = reader.unread(SourceFile("chat", path), workspace.read(path) or b"", only_recalled=False)
            if not context.settings.chat or (day < clock.today() and path not in cited and not any(unread)):
                steps.append(Step(path, None))
    return steps


def chat_without(workspace: Workspace, holds: Callable[[str], bool]) -> list[Step]:
    """Return the steps that take out of the kept chat each turn, and each reply, that `holds` a text."""
    steps = []
    for path in discovery.chat_days(workspace):
        turns = rows.of_plugin(workspace.read(path) or b"")
        kept = [turn for turn in turns if not holds(str(turn.get("text")))]
        kept = [{**turn, "reply": ""} if holds(str(turn.get("reply"))) else turn for turn in kept]
        if kept != turns:
            steps.append(Step(path, b"".join(files.json_bytes(turn, indent=None) for turn in kept) or None))
    return steps


def _dated(block: SourceBlock, file_day: str) -> SourceBlock:
    """Return the block with its file's day if its own is in the future, which is a slip. Its key stays."""
    return block._replace(date=file_day) if block.date > file_day and block.date > clock.latest_day() else block
