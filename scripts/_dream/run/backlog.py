"""The queue of blocks that are waiting, and the batch that one run takes from it."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from _dream import clock, files
from _dream.errors import BadFileError, Finding
from _dream.names import is_copy, is_side_log, log_date, log_name
from _dream.sources import discovery
from _dream.sources.discovery import SourceFile
from _dream.sources.recalls import Recalls
from _dream.store import cursor, stat_cache
from _dream.workspace import is_date

from .context import Context

if TYPE_CHECKING:
    from _dream.markdown.source_block import SourceBlock

    from .reader import Reader

MAX_LOGS = 32
MAX_STRIKES = 3
HUGE_LOG_BYTES = 256 * 1024

_AHEAD = "LOG_AHEAD"
MASKED = "secrets masked"
_WORTH_TELLING = ("private", "forgotten", "secrets", "broken")


class Limits(NamedTuple):
    bytes: int
    files: int = MAX_LOGS
    blocks: int = 0  # 0 is no limit


class Batch(NamedTuple):
    source_blocks: list[SourceBlock]
    more: bool


class QueuedFile(NamedTuple):
    """A file that may hold unread blocks. They sort into the order of the queue."""

    rank: int  # logs; other sources and huge logs; logs from before the cutoff. So no bulk delays tonight's news
    date: str
    is_suffixed: bool
    source: SourceFile
    signature: str
    only_recalled: bool


def strike_key(source_block: SourceBlock) -> str:
    return f"{source_block.scope} {source_block.key}"


def offered(source_blocks: Iterable[SourceBlock]) -> dict[str, str]:
    """Return the blocks' keys by scope, for the manifest of an open run: if it fails, they get a strike."""
    keys: dict[str, list[str]] = {}
    for source_block in source_blocks:
        keys.setdefault(source_block.scope, []).append(source_block.key)
    return {scope: " ".join(found) for scope, found in keys.items()}


def fitting(source_blocks: Iterable[SourceBlock], limits: Limits) -> Batch:
    """Return as many blocks as fit, from the first, each once. The first always fits."""
    taken: dict[str, SourceBlock] = {}
    paths: set[str] = set()
    spent, place = 0, None
    for block in source_blocks:
        if strike_key(block) in taken:
            continue
        # The brief prints the text with its id and quoting, and its place whenever that changes.
        printed = block.text + block.mark
        if place != (block.path, block.headings, block.context):
            place = block.path, block.headings, block.context
            printed += " > ".join(block.headings) + block.context[:400] + " " * 16
        if block.path not in paths:
            paths.add(block.path)
            printed += block.path + " " * 30
        spent += len(printed.encode("utf-8", "replace")) + 4 * block.text.count("\n") + 14
        if taken and (spent > limits.bytes or len(paths) > limits.files or len(taken) == limits.blocks):
            return Batch(list(taken.values()), more=True)
        taken[strike_key(block)] = block
    return Batch(list(taken.values()), more=False)


class Backlog:
    """Making one costs a `stat` for each source. Files are opened only as the queue is drawn on."""

    def __init__(
        self, context: Context, recalls: Recalls, since: str, for_rules: bool = False, recheck_from: str = ""
    ) -> None:
        """Logs older than `since` count only if a run has visited their date, or a search has recalled them.

        Those older than `recheck_from` that had nothing left at the last look are taken on trust.
        """
        self.context, self.recalls, self.for_rules = context, recalls, for_rules
        self.left_out: Counter[str] = Counter()
        self.refused: dict[str, Finding] = {}
        self.older = 0
        self.set_back = 0  # blocks that the last `take` sent to the back
        self.spent: set[str] = set()  # files that were opened and had nothing to offer
        self._settled = (stat_cache.DONE, stat_cache.SKIMMED) if for_rules else (stat_cache.DONE,)
        self._drawn: dict[str, str] = {}  # the content's hash of each file whose last block `take` took
        self._weighed: dict[str, list[SourceBlock]] = {}
        self.logs = self._due_logs()
        self.queue = sorted(self._survey(since, recheck_from))

    def take(self, limits: Limits) -> Batch:
        """Return the next batch. Weighty blocks go first, but take at most half, so that an old block never starves."""
        strikes = self.context.setbacks.strikes
        set_back: dict[str, SourceBlock] = {}

        def in_good_standing(source_blocks: Iterable[SourceBlock]) -> Iterator[SourceBlock]:
            for block in source_blocks:
                if strikes.get(strike_key(block), 0) < MAX_STRIKES:
                    yield block
                else:
                    set_back[strike_key(block)] = block

        half = Limits(limits.bytes // 2, limits.files // 2, (limits.blocks + 1) // 2)
        first = fitting(in_good_standing(self._weighty()), half).source_blocks
        self._drawn.clear()
        taken, more = fitting(in_good_standing(chain(first, chain.from_iterable(map(self.unread, self.queue)))), limits)
        self.set_back = len(set_back)
        if not taken:  # blocks that sank three runs get one to themselves, where they can sink nothing else
            taken, more = fitting(sorted(set_back.values(), key=lambda block: strikes[strike_key(block)]), limits)
        elif set_back:
            more = True
        return Batch(sorted(taken, key=_reading_order), more)

    def unread(self, queued: QueuedFile) -> Iterator[SourceBlock]:
        """Yield a file's waiting blocks. What it finds is remembered in the stat cache."""
        source, path, cache = queued.source, queued.source.path, self.context.stat_cache
        if path in self._weighed:
            yield from self._weighed[path]
            return
        content, verdict = "", stat_cache.OLDER if queued.only_recalled else stat_cache.DONE
        self.spent.add(path)
        try:
            data = b"" if source.kind == "transcript" else self.context.workspace.read(path) or b""
            if data:
                content = f"{files.sha256(data)}"[:16] + self.recalls.levels(path)
                if (known := cache.verdict_by_content(path, content)) in self._settled:
                    cache.record(path, known, queued.signature, content)
                    return
            cache.record(path, stat_cache.PENDING, "", content)  # until it has been read to its end
            for block in self.reader.unread(source, data, queued.only_recalled):
                is_skimmed = self.reader.is_in(cursor.SKIMMED, block)
                if verdict != stat_cache.PENDING:
                    verdict = stat_cache.SKIMMED if is_skimmed else stat_cache.PENDING
                if not (self.for_rules and (is_skimmed or self.reader.is_in(cursor.READ, block))):
                    self.spent.discard(path)
                    yield block
        except BadFileError as error:
            self.refused[path] = error.finding(path)
            return
        cache.record(path, verdict, queued.signature, content)
        if verdict == stat_cache.PENDING and not queued.only_recalled:
            self._drawn[path] = content

    def advance(self) -> None:
        """Drop the files that have nothing left, once the rules have settled a batch."""
        self._weighed.clear()
        self.reader.reset()
        for queued in self.queue:
            path = queued.source.path
            if path in self._drawn and not self.set_back:  # all of it was in the batch, so it is not parsed again
                self.context.stat_cache.record(path, stat_cache.SKIMMED, queued.signature, self._drawn[path])
                self.spent.add(path)
        self.queue = [queued for queued in self.queue if queued.source.path not in self.spent]

    def recent(self, since: str, limits: Limits) -> Batch:
        """Return the blocks since a date, read or not. If they do not all fit, the latest logs do."""
        workspace = self.context.workspace
        logs = sorted(((name[:10], path) for path, name in self.logs.items() if name >= since), reverse=True)
        sources = [SourceFile("log", path) for _, path in logs]
        sources += [found for found in discovery.find(workspace, self.context.settings) if found.kind != "transcript"]

        def shown(source: SourceFile) -> Iterator[SourceBlock]:
            try:
                yield from self.reader.shown(source, workspace.read(source.path) or b"")
            except BadFileError as error:
                self.refused[source.path] = error.finding(source.path)

        taken, more = fitting(chain.from_iterable(map(shown, sources)), limits)
        return Batch(sorted(taken, key=_reading_order), more)

    def count_masked(self, shown: Iterable[SourceBlock]) -> None:
        self.left_out += Counter({MASKED: sum(source_block.text.count("[secret]") for source_block in shown)})

    def withheld(self) -> str:
        """Return what the owner should be told was kept from the model. Noise is not among it."""
        counts = {reason: count for reason, count in self.left_out.items() if reason.startswith(_WORTH_TELLING)}
        codes = (finding.code for finding in self.refused.values())
        counts.update(Counter("logs dated ahead" if code == _AHEAD else "unreadable files" for code in codes))
        return ", ".join(f"{reason} ({count})" for reason, count in counts.items())

    def missing(self) -> list[str]:
        """Return logs that were once seen and are gone: not renamed, archived, or a copy that was tidied away."""
        entries, logs = self.context.stat_cache.entries, self.context.workspace.listing.logs
        gone = [path for path in entries.keys() - logs.keys() if path.startswith("memory/") and log_date(path)]
        if not gone:
            return []
        names = set(logs.values())
        contents = {entries[path].rpartition(" ")[2][:16] for path in logs.keys() & entries.keys()} - {"-"}
        return sorted(
            path
            for path in gone
            if (name := log_name(path) or "") not in names
            and not is_copy(name, names)
            and entries[path].rpartition(" ")[2][:16] not in contents
        )

    @cached_property
    def reader(self) -> Reader:
        from .reader import Reader  # an idle night parses nothing

        return Reader(self.context, self.recalls, self.left_out)

    def _due_logs(self) -> dict[str, str]:
        """Return the logs but those named for a day to come, which would outrank every correction until then."""
        logs, last_day = self.context.workspace.listing.logs, clock.latest_day()
        if max(logs.values(), default="")[:10] <= last_day:
            return logs
        ahead = {path: name[:10] for path, name in logs.items() if name[:10] > last_day and is_date(name[:10])}
        for path, day in sorted(ahead.items()):
            message = f"{path} is named for {day}, and today is {clock.today()}. It waits until then."
            self.refused[path] = Finding(_AHEAD, message, "If the date is a slip, rename it.", path)
        return {path: name for path, name in logs.items() if path not in ahead}

    def _survey(self, since: str, recheck_from: str) -> Iterator[QueuedFile]:
        """Yield the files that may hold unread blocks, and count those that are too old."""
        workspace, cache, recalled = self.context.workspace, self.context.stat_cache, self.recalls.spans
        others = {path: kind for kind, path in discovery.find(workspace, self.context.settings)}
        for path in chain(self.logs, others):
            day = self.logs.get(path, "")[:10]
            if "" < day < recheck_from and cache.entries.get(path, "").startswith(stat_cache.DONE):
                continue
            try:
                status = os.stat(path if path[0] == "/" else f"{workspace.root}/{path}")
            except OSError:
                status = None
            levels = self.recalls.levels(path) if path in recalled else ""
            signature = stat_cache.signature(status) + levels if status else ""
            verdict = cache.verdict(path, signature)
            if verdict in self._settled:
                continue
            is_early = "" < day < since
            is_older = is_early and (self.for_rules or not self.context.cursor.has_visited(day))
            if is_older and not cache.entries.get(path, "").startswith(self._settled):
                self.older += 1
            if is_older and (not levels or verdict == stat_cache.OLDER):
                continue
            if status and stat_cache.is_racy(status):
                signature = ""
            is_huge = status is not None and status.st_size > HUGE_LOG_BYTES
            rank = 2 if is_early else int(is_huge or not day)
            yield QueuedFile(
                rank, day, is_side_log(path), SourceFile(others.get(path, "log"), path), signature, is_older
            )

    def _weighty(self) -> list[SourceBlock]:
        """Return the recalled blocks and urgent learnings, the heaviest first."""
        recalled = [queued for queued in self.queue if queued.source.path in self.recalls.spans]
        recalled.sort(key=lambda queued: -self.recalls.strength(queued.source.path).weight)
        learnings = [queued for queued in self.queue if queued.source.kind == "learning"]
        for queued in (*recalled[:MAX_LOGS], *learnings):
            self._weighed[queued.source.path] = list(self.unread(queued))
        weighty = [block for block in chain.from_iterable(self._weighed.values()) if block.weight]
        return sorted(weighty, key=lambda block: -block.weight)


def _reading_order(block: SourceBlock) -> tuple[float, str, bool, str, int]:
    """Sort the oldest first, so that a later fact can overrule an earlier one; but urgent learnings lead."""
    urgency = -block.weight if block.kind == "learning" else 0
    return urgency, block.date, block.scope != block.path and is_side_log(block.path), block.path, block.line
