"""The queue of blocks that are waiting, and the batch that one run takes from it."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, dropwhile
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
    blocks: int | None = None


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
    """For the manifest of an open run: if it fails, these blocks get a strike."""
    keys: dict[str, list[str]] = {}
    for source_block in source_blocks:
        keys.setdefault(source_block.scope, []).append(source_block.key)
    return {scope: " ".join(found) for scope, found in keys.items()}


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
        self.queue: list[QueuedFile] = []
        self._settled = (stat_cache.DONE, stat_cache.SKIMMED) if for_rules else (stat_cache.DONE,)
        self._read: dict[str, list[SourceBlock]] = {}
        self._exhausted: set[str] = set()
        self._drawn: dict[str, str] = {}  # the content of each file that was read to its end
        self.logs = self._due_logs()
        self._survey(since, recheck_from)

    def take(self, limits: Limits) -> Batch:
        """Weighty blocks go first, but take at most half, so that an old block never starves."""
        basket = _Basket(limits)
        strikes = self.context.setbacks.strikes
        set_back: list[SourceBlock] = []

        def in_good_standing(source_blocks: Iterable[SourceBlock]) -> Iterator[SourceBlock]:
            for source_block in source_blocks:
                if strikes.get(strike_key(source_block), 0) < MAX_STRIKES:
                    yield source_block
                else:
                    set_back.append(source_block)

        basket.fill(in_good_standing(self._weighty()), share=0.5)
        self._drawn.clear()
        more = not basket.fill(in_good_standing(chain.from_iterable(map(self.unread, self.queue))))
        self.set_back = len(set_back)
        if basket.source_blocks:
            more |= bool(set_back)
        else:  # blocks that sank three runs get one to themselves, where they can sink nothing else
            more = not basket.fill(sorted(set_back, key=lambda source_block: strikes[strike_key(source_block)]))
        return Batch(sorted(basket.source_blocks.values(), key=_reading_order), more)

    def unread(self, queued: QueuedFile) -> Iterator[SourceBlock]:
        """A file's waiting blocks. What it finds is remembered in the stat cache."""
        source, path = queued.source, queued.source.path
        if path in self._read:
            yield from self._read[path]
            return
        content, verdict = "", stat_cache.OLDER if queued.only_recalled else stat_cache.DONE
        self._exhausted.add(path)
        try:
            data = b"" if source.kind == "transcript" else self.context.workspace.read(path) or b""
            content = f"{files.sha256(data)}"[:16] + self.recalls.levels(path) if data else ""
            known = self.context.stat_cache.verdict_by_content(path, content) if content else ""
            if known in self._settled:
                verdict = known
            else:
                for source_block in self.reader.unread(source, data, queued.only_recalled):
                    is_skimmed = self.reader.is_in(cursor.SKIMMED, source_block)
                    if verdict != stat_cache.PENDING:
                        verdict = stat_cache.SKIMMED if is_skimmed else stat_cache.PENDING
                        self.context.stat_cache.record(path, stat_cache.PENDING, "", content)
                    if not (self.for_rules and (is_skimmed or self.reader.is_in(cursor.READ, source_block))):
                        self._exhausted.discard(path)
                        yield source_block
            self.context.stat_cache.record(path, verdict, queued.signature, content)
            if verdict == stat_cache.PENDING and not queued.only_recalled:
                self._drawn[path] = content
        except BadFileError as error:
            self.refused[path] = error.finding(path)
            is_lasting = error.code in ("ENCODING_AMBIGUOUS", "LOG_TOO_LARGE", "UNSAFE_DAILY_LOG")
            self.context.stat_cache.record(
                path, stat_cache.REFUSED, queued.signature if is_lasting else "", content, self.refused[path]
            )

    def advance(self) -> None:
        """Drop the files at the head of the queue that have nothing left, once the rules have settled a batch."""
        self._read.clear()
        self.reader.reset()
        tally = Counter(self.left_out)
        self.queue = list(dropwhile(self._is_spent, self.queue))
        self.left_out &= tally  # they were counted when they were first read

    def _is_spent(self, queued: QueuedFile) -> bool:
        path = queued.source.path
        if path in self._drawn and not self.set_back:  # all of it was in the batch, so it need not be parsed again
            self.context.stat_cache.record(path, stat_cache.SKIMMED, queued.signature, self._drawn[path])
            return True
        return not any(self.unread(queued))

    def within(self, source_blocks: Iterable[SourceBlock], limits: Limits) -> list[SourceBlock]:
        """As many as fit, from the first."""
        basket = _Basket(limits)
        basket.fill(source_blocks)
        return list(basket.source_blocks.values())

    def may_hold_work(self, queued: QueuedFile) -> bool:
        """False only for a file that was opened and had none."""
        return queued.source.path not in self._exhausted

    def recent(self, since: str, limits: Limits) -> Batch:
        """The blocks since a date, read or not. If they do not all fit, the latest logs do."""
        workspace = self.context.workspace
        logs = sorted(((name[:10], path) for path, name in self.logs.items() if name >= since), reverse=True)
        others = (found for found in discovery.find(workspace, self.context.settings) if found.kind != "transcript")
        basket, more = _Basket(limits), False
        for source in (*(SourceFile("log", path) for _, path in logs), *others):
            try:
                more |= not basket.fill(self.reader.shown(source, workspace.read(source.path) or b""))
            except BadFileError as error:
                self.refused[source.path] = error.finding(source.path)
        return Batch(sorted(basket.source_blocks.values(), key=_reading_order), more)

    def count_masked(self, shown: Iterable[SourceBlock]) -> None:
        self.left_out += Counter({MASKED: sum(source_block.text.count("[secret]") for source_block in shown)})

    def withheld(self) -> str:
        """What the owner should be told was kept from the model. Noise is not among it."""
        counts = {reason: count for reason, count in self.left_out.items() if reason.startswith(_WORTH_TELLING)}
        codes = (finding.code for finding in self.refused.values())
        counts.update(Counter("logs dated ahead" if code == _AHEAD else "unreadable files" for code in codes))
        return ", ".join(f"{reason} ({count})" for reason, count in counts.items())

    def missing(self) -> list[str]:
        """Logs that were once seen and are gone, not merely renamed, archived, or a copy that was tidied away."""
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
        """A log named for a day that has not come would outrank every correction until then, so it waits."""
        logs, last_day = self.context.workspace.listing.logs, clock.latest_day()
        if max(logs.values(), default="")[:10] <= last_day:
            return logs
        ahead = {path: name[:10] for path, name in logs.items() if name[:10] > last_day and is_date(name[:10])}
        for path, day in sorted(ahead.items()):
            message = f"{path} is named for {day}, and today is {clock.today()}. It waits until then."
            self.refused[path] = Finding(_AHEAD, message, "If the date is a slip, rename it.", path)
        return {path: name for path, name in logs.items() if path not in ahead}

    def _survey(self, since: str, recheck_from: str) -> None:
        workspace, known, recalled = self.context.workspace, self.context.stat_cache, self.recalls.spans
        others = {path: kind for kind, path in discovery.find(workspace, self.context.settings)}
        root, logs = workspace.root, self.logs
        doubtful = (
            path
            for path, name in logs.items()
            if name >= recheck_from or not known.entries.get(path, "").startswith(stat_cache.DONE)
        )
        for path in chain(doubtful if recheck_from else logs, others):
            try:
                status = os.stat(path if path[0] == "/" else f"{root}/{path}")
            except OSError:
                status = None
            levels = self.recalls.levels(path) if path in recalled else ""
            signature = stat_cache.signature(status) + levels if status else ""
            verdict = known.verdict(path, signature)
            if verdict in self._settled:
                continue
            if verdict == stat_cache.REFUSED and path in known.refusals:
                self.refused[path] = known.refusals[path]
                continue
            source = SourceFile(others.get(path, "log"), path)
            is_recalled = bool(levels) and verdict != stat_cache.OLDER
            self._enqueue(source, status, signature, since, is_recalled)
        self.queue.sort()

    def _enqueue(
        self, source: SourceFile, status: os.stat_result | None, signature: str, since: str, is_recalled: bool
    ) -> None:
        """Ordinary logs go first, then huge ones and other sources, then the logs from before `since`."""
        path = source.path
        day = self.logs[path][:10] if source.kind == "log" else ""
        is_early = bool(day) and day < since
        is_huge = status is not None and status.st_size > HUGE_LOG_BYTES
        rank = 2 if is_early else int(is_huge or not day)
        is_older = is_early and (self.for_rules or not self.context.cursor.has_visited(day))
        self.older += is_older and not self.context.stat_cache.entries.get(path, "").startswith(self._settled)
        if not is_older or is_recalled:
            trusted = signature if status and not stat_cache.is_racy(status) else ""
            self.queue.append(QueuedFile(rank, day, is_side_log(path), source, trusted, is_older))

    def _weighty(self) -> list[SourceBlock]:
        recalled = [queued for queued in self.queue if queued.source.path in self.recalls.spans]
        recalled.sort(key=lambda queued: -self.recalls.strength(queued.source.path).weight)
        learnings = [queued for queued in self.queue if queued.source.kind == "learning"]
        for queued in (*recalled[:MAX_LOGS], *learnings):
            self._read[queued.source.path] = list(self.unread(queued))
        weighty = [block for block in chain.from_iterable(self._read.values()) if block.weight]
        return sorted(weighty, key=lambda block: -block.weight)


class _Basket:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.source_blocks: dict[str, SourceBlock] = {}
        self.paths: set[str] = set()
        self.bytes = 0
        self._place: tuple[str, tuple[str, ...], str] = ("", (), "")

    def fill(self, source_blocks: Iterable[SourceBlock], share: float = 1) -> bool:
        """Add blocks, and return False if it ran out of room. The first one always fits."""
        for block in source_blocks:
            if strike_key(block) in self.source_blocks:
                continue
            price = self._price(block)
            is_full = (
                self.bytes + price > self.limits.bytes * share
                or len(self.paths) + (block.path not in self.paths) > self.limits.files * share
                or len(self.source_blocks) + 1 > (self.limits.blocks or 10**9) * share
            )
            if is_full and self.source_blocks:
                return False
            self.source_blocks[strike_key(block)] = block
            self.paths.add(block.path)
            self.bytes += price
            self._place = block.path, block.headings, block.context
        return True

    def _price(self, block: SourceBlock) -> int:
        """The bytes that the brief will print: the text, its id and quoting, and its place whenever that changes."""
        printed = block.text + block.mark
        if (block.path, block.headings, block.context) != self._place:
            printed += " > ".join(block.headings) + block.context[:400] + " " * 16
        if block.path != self._place[0]:
            printed += block.path + " " * 30
        return len(printed.encode("utf-8", "replace")) + 4 * block.text.count("\n") + 14


def _reading_order(source_block: SourceBlock) -> tuple[float, str, bool, str, int]:
    """Oldest first, so that a later fact can overrule an earlier one; but urgent learnings lead."""
    urgency = -source_block.weight if source_block.kind == "learning" else 0
    return (
        urgency,
        source_block.date,
        source_block.scope != source_block.path and is_side_log(source_block.path),
        source_block.path,
        source_block.line,
    )
