"""Memory as it stands: what is wrong with it, and its figures. Nothing is written."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from _dream import cli, clock, output
from _dream.audit.content import credential_findings
from _dream.errors import BadFileError, Finding, Json, as_json
from _dream.markdown import blocks, pointers, words
from _dream.names import INDEX
from _dream.privacy.screen import ScreenedCandidate
from _dream.run import deadlines, notice
from _dream.run.context import Context
from _dream.run.plan import Plan
from _dream.run.queue import Queue
from _dream.store import records, runs
from _dream.store.diary import Diary
from _dream.workspace import BACKUPS, DIARY, Workspace

MAX_LISTED = 20
UPCOMING_DAYS = 30
_ON_A_SCREEN = 5  # faults and warnings
_WITH_COMMANDS = 10  # waiting changes. In a longer list, the commands of each would crowd out the others
HOST_FILE_UNITS = 20_000  # OpenClaw's defaults for bootstrapMaxChars and bootstrapTotalMaxChars
HOST_TOTAL_UNITS = 60_000
OTHER_BOOTSTRAP_FILES = ("AGENTS.md", "SOUL.md", "TOOLS.md", "IDENTITY.md", "USER.md", "HEARTBEAT.md", "BOOTSTRAP.md")


class Checkup:
    def __init__(self, context: Context, trust: Json, jobs: Sequence[Finding] = ()) -> None:
        """`trust` and `jobs` are what the host says of the index and of the nightly job, if it was asked."""
        self.context, self.trust, self.screen = context, trust, context.screen
        self.jobs, memory = jobs, context.memory
        self.plan, self.links = Plan(context, peek=True), pointers.Links(memory)
        self.shown = ScreenedCandidate(context.screen, memory, {})
        self.queue = Queue(context)
        self.diary = Diary(memory.text(DIARY) or "")
        self.index = _index_health(context, self.plan, trust)
        self.backlog = _backlog(self.plan)  # before the warnings, since reading the logs may add to them
        self.orphans = list(map(self.screen.text, self.links.unreachable(memory.topics)))
        self._paths = (INDEX, *memory.topics, DIARY)

    def report(self) -> Json:
        errors = list(self.errors())
        data: Json = {"schema": "signal-dreaming.audit.v3", "ok": not errors}
        if errors:
            data.update(code=errors[0].code, message=errors[0].message, next=errors[0].next)
        kinds = [(self.screen.text(path), sorted(set(self.shown.before(path).kinds.values()))) for path in self._paths]
        diary = self.diary
        return {
            **data,
            "root": self.context.workspace.root,
            "health": self._health(),
            "host": self.trust or None,
            "errors": as_json(errors),
            "warnings": as_json(list(self.warnings())),
            "secretFindings": [{"file": path, "categories": found} for path, found in kinds if found],
            "semanticReviewRequired": False,
            "memoryBytes": self.index["bytes"],
            "memoryPointers": self._pointers(),
            "diary": {"entries": len(diary.entries), "lastDreamNumber": diary.last_number, "gaps": diary.gaps()},
        }

    def in_words(self) -> str:
        """Return what fits a screen: first what needs the owner, then how memory stands."""
        context, index, errors = self.context, self.index, list(self.errors())
        lines = []
        if self.queue.changes or self.queue.questions:
            listing = cli.command("run_guard.py", "waiting", context.workspace.root)
            lines += [notice.for_the_owner(context, self.queue), f"  See it: {listing}"]
        findings = [*errors, *self.warnings()]
        for finding in findings[:_ON_A_SCREEN]:
            kind = "Fault" if finding in errors else "Note"
            lines += [f"{kind} {finding.code}: {finding.message}", f"  {finding.next}"]
        if findings[_ON_A_SCREEN:]:
            lines.append(f"{len(findings) - _ON_A_SCREEN} more; --json has all.")
        lines = [*(lines or ["Nothing needs you."]), ""]
        topics = words.counted(len(context.memory.topics), "topic")
        lines.append(f"Index: {index['bytes']:,} bytes ({index['band']}), with {topics}.")
        last = clock.day_of(context.state.last_run_at) or "none yet"
        lines.append(" ".join((f"Last dream: {last}.", *self.last_remarks)))
        if notes := self.backlog["blocks"]:
            lines.append(f"The next dream has {words.counted(notes, 'note')} to read.")
        if older := self.backlog["olderLogs"]:
            lines.append(f"Never read: {words.counted(older, 'older log')}; `start --full-history` takes them.")
        for label, dated in (("Coming up", self.upcoming), ("Passed", self.lapsed)):
            lines += [f"{label}, {entry['date']}: {words.excerpt(entry['entry'], 90)}" for entry in dated[:3]]
        return "\n".join(lines)

    def errors(self) -> Iterator[Finding]:
        """The gravest first."""
        trust, index = self.trust, self.index
        if "refusal" in trust:
            yield Finding(trust["refusal"], trust["explanation"], trust["next"])
        if trust.get("trust") == "untrusted":
            yield Finding("INDEX_UNTRUSTED", trust["explanation"], trust["next"], INDEX)
        if index["band"] == "hard":
            message = f"{INDEX} is {index['bytes']:,} bytes; the hard limit is {index['hardBytes']:,}."
            yield Finding("MEMORY_HARD_LIMIT", message, "The next dream compacts it.", INDEX)
        yield from _broken_pointers(self.shown, self.links, INDEX)
        yield from filter(self._is_grave, self.plan.warnings())
        for path in self._paths:
            yield from credential_findings(self.screen.text(path), self.shown.before(path))
        yield from (fault for fault in self.diary.faults(DIARY) if fault.code != "DIARY_GAPS")

    def warnings(self) -> Iterator[Finding]:
        yield from self.jobs
        if (setbacks := self.context.setbacks).nights:
            message = f"The last {words.counted(setbacks.nights, 'night')} failed ({setbacks.cause})."
            message = " ".join((message, *self.last_remarks))
            yield Finding("NIGHTS_FAILING", message, "`start` or `night` says what to mend.")
        yield from _size_warnings(self.index)
        yield from (found for found in self.plan.warnings() if not self._is_grave(found))
        yield from (fault for fault in self.diary.faults(DIARY) if fault.code == "DIARY_GAPS")
        for path in self.context.memory.topics:
            yield from _broken_pointers(self.shown, self.links, path)
        if orphans := self.orphans:
            message = f"No pointer leads from the index to {words.counted(len(orphans), 'topic')}, first {orphans[0]}."
            yield Finding("ORPHANED_TOPIC", message, f"Name them in {INDEX}, or in a topic that it names.")
        if count := sum(entry["file"] == INDEX for entry in self.lapsed):
            message = f"{INDEX} has {words.counted(count, 'entry', 'entries')} whose date has passed."
            yield Finding("LAPSED_ENTRY", message, "Write what came of it in today's log, then dream.", INDEX)

    @cached_property
    def upcoming(self) -> list[Json]:
        """The soonest first."""
        soon = (entry for entry in self._dated if "" < entry.next_day <= clock.today(-UPCOMING_DAYS))
        return [entry.json(self.screen, entry.next_day) for entry in sorted(soon, key=lambda entry: entry.next_day)]

    @cached_property
    def lapsed(self) -> list[Json]:
        """Those of the index first, and the latest first."""
        found = [entry for entry in self._dated if entry.is_lapsed]
        found.sort(key=lambda entry: (entry.path == INDEX, entry.last_day), reverse=True)
        return [entry.json(self.screen, entry.last_day) for entry in found]

    @cached_property
    def last_remarks(self) -> list[str]:
        """What the last run had to say of its reading: that there was none, that it failed, or what went unused."""
        record = records.load(self.context.workspace, self.context.state.last_run_id or "none")
        remarks = record.remarks if record else []
        return [self.screen.text(remark) for remark in remarks if not self.screen.forgotten_on(remark)]

    @cached_property
    def _dated(self) -> list[deadlines.Dated]:
        return list(deadlines.dated(self.context, (INDEX, *self.context.memory.topics)))

    def _is_grave(self, found: Finding) -> bool:
        """Whether a night's warning is a fault of memory. No night runs on an index that cannot be read."""
        return found.code == "MERGE_CONFLICT" or (found.file == INDEX and INDEX in self.context.memory.faults)

    def _health(self) -> Json:
        context, memory, queue = self.context, self.context.memory, self.queue
        listed = queue.listed_in_full if len(queue.changes) <= _WITH_COMMANDS else queue.listed
        large = [{"file": self.screen.text(path), "bytes": memory.size(path)} for path in memory.large_topics()]
        return {
            "lastCommit": context.state.last_run_at or None,
            "backlog": self.backlog,
            "missingLogs": self.plan.backlog.missing()[:MAX_LISTED],
            "strayFiles": sorted(context.workspace.listing.strays)[:MAX_LISTED],
            "index": self.index,
            "orphanedTopics": self.orphans[:MAX_LISTED],
            "largeTopics": large[:MAX_LISTED],
            "upcoming": self.upcoming[:MAX_LISTED],
            "lapsed": self.lapsed[:MAX_LISTED],
            "openQuestions": queue.listed_questions()[-MAX_LISTED:],
            "proposal": queue.proposal(),
            "held": list(map(listed, queue.changes)),
            "failedNights": context.setbacks.nights,
            "lastRemarks": self.last_remarks,
            "backups": _backups(context.workspace),
        }

    def _pointers(self) -> list[str]:
        visible = blocks.without_comments("\n".join(self.shown.before(INDEX).lines))
        return sorted({self.links.resolve(link, INDEX) or link.target for link in pointers.find(visible) if link.firm})


def _broken_pointers(shown: ScreenedCandidate, links: pointers.Links, path: str) -> Iterator[Finding]:
    if not links.broken(links.memory.text(path) or "", path):
        return
    for block in (block for block in links.memory.blocks(path) if block.kind != "fence"):
        for target in dict.fromkeys(links.broken(shown.before(path).block(block), path)):
            message = f"{path} line {block.line} points to {words.excerpt(target)}, which is not there."
            yield Finding("BROKEN_POINTER", message, "Correct or remove the pointer.", path, block.line)


def _index_health(context: Context, plan: Plan, trust: Json) -> Json:
    """The host cuts by UTF-16 units, and what its other files use up is not there for the index."""
    per_file = trust.get("bootstrapMaxChars") or HOST_FILE_UNITS
    others = 0
    for name in OTHER_BOOTSTRAP_FILES:
        with suppress(BadFileError):
            others += min(per_file, output.width(context.workspace.text(name).rstrip()))
    return {
        "bytes": plan.index.size,
        "band": plan.index.band,
        "softBytes": context.settings.soft_bytes,
        "hardBytes": context.settings.hard_bytes,
        "utf16Units": output.width((context.memory.text(INDEX) or "").rstrip()),
        "hostCutoffUnits": max(0, min(per_file, (trust.get("bootstrapTotalMaxChars") or HOST_TOTAL_UNITS) - others)),
        "otherBootstrapUnits": others,
    }


def _size_warnings(index: Json) -> Iterator[Finding]:
    if index["band"] == "soft":
        message = f"{INDEX} is {index['bytes']:,} bytes; healthy is up to {index['softBytes']:,}."
        yield Finding("MEMORY_SOFT_LIMIT", message, "The next dream looks at it.", INDEX)
    if index["utf16Units"] > index["hostCutoffUnits"]:
        message = f"The host truncates {INDEX}: it loads about {index['hostCutoffUnits']:,} UTF-16 units of it."
        advice = "Shrink the index or the other bootstrap files. --host reads the real limits."
        yield Finding("HOST_TRUNCATION", message, advice, INDEX)


def _backlog(plan: Plan) -> Json:
    counts = [sum(1 for _ in plan.backlog.unread(queued)) for queued in plan.backlog.queue]
    return {
        "logs": sum(map(bool, counts)),
        "blocks": sum(counts),
        "olderLogs": plan.backlog.older,
        "recoveryPending": plan.needs_recovery,
    }


def _backups(workspace: Workspace) -> Json:
    sizes = (os.lstat(f"{workspace.root}/{path}").st_size for path in workspace.files_under(BACKUPS))
    return {"runs": len(runs.folders(workspace)), "bytes": sum(sizes)}
