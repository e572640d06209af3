"""Memory as it stands: what is wrong with it, and its figures. Nothing is written."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from _dream import cli, clock, output
from _dream.audit.content import credential_findings
from _dream.errors import BadFileError, DreamError, Finding, Json, as_json
from _dream.host import jobs, releases
from _dream.host.questions import Questions
from _dream.host.verdict import HostFacts
from _dream.markdown import blocks, pointers, words
from _dream.names import INDEX
from _dream.privacy.screen import ScreenedCandidate
from _dream.run import deadlines, notice
from _dream.run.context import Context
from _dream.run.plan import Plan
from _dream.run.queue import Queue
from _dream.store import records, runs
from _dream.store.diary import Diary
from _dream.workspace import BACKUPS, DIARY

UPCOMING_DAYS = 30
_MAX_LISTED = 20
_ON_A_SCREEN = 5  # faults and warnings
_WITH_COMMANDS = 10  # waiting changes. In a longer list, the commands of each would crowd out the others
_HOST_LIMITS = {"bootstrapMaxChars": 20_000, "bootstrapTotalMaxChars": 60_000}  # OpenClaw's defaults
_OTHER_BOOTSTRAP_FILES = ("AGENTS.md", "SOUL.md", "TOOLS.md", "IDENTITY.md", "USER.md", "HEARTBEAT.md", "BOOTSTRAP.md")
_DISTRUSTED = (
    "OpenClaw classes MEMORY.md as untrusted and leaves it out of every prompt. That happens when the agent's own "
    "write or edit tool changes the file after a script did. The file is intact, and memory search still finds it."
)


class Checkup:
    """One look at a workspace. `errors` has the gravest first."""

    def __init__(self, context: Context, asks_host: bool = False) -> None:
        self.context, self.queue = context, Queue(context)
        self.errors: list[Finding] = []
        self.warnings: list[Finding] = []
        self._trust = self._check_host() if asks_host else {}
        self._plan = plan = Plan(context, peek=True)
        self._links = pointers.Links(context.memory)
        self._shown = ScreenedCandidate(context.screen, context.memory, {})
        self._diary = Diary(context.memory.text(DIARY) or "")
        self._paths = (INDEX, *context.memory.topics, DIARY)
        self._orphans = list(map(context.screen.text, self._links.unreachable(context.memory.topics)))
        # Before the plan's warnings, since reading the logs may add to them.
        self._unread = [sum(1 for _ in plan.backlog.unread(log)) for log in plan.backlog.queue]
        self.unread_blocks, self.older_logs = sum(self._unread), plan.backlog.older
        self.upcoming, self.lapsed = _dated_entries(context)
        self._remarks = _last_remarks(context)
        if nights := context.setbacks.nights:
            said = [f"The last {words.counted(nights, 'night')} failed ({context.setbacks.cause}).", *self._remarks]
            self.warnings.append(Finding("NIGHTS_FAILING", " ".join(said), "`start` or `night` says what to mend."))
        self.index = self._check_size()
        self._check_memory()

    def report(self) -> Json:
        context, memory, queue = self.context, self.context.memory, self.queue
        data: Json = {"schema": "signal-dreaming.audit.v3", "ok": not self.errors}
        if self.errors:
            data.update(code=self.errors[0].code, message=self.errors[0].message, next=self.errors[0].next)
        secrets = []
        for path in self._paths:
            if kinds := set(self._shown.before(path).kinds.values()):
                secrets.append({"file": context.screen.text(path), "categories": sorted(kinds)})
        visible = blocks.without_comments("\n".join(self._shown.before(INDEX).lines))
        targets = {self._links.resolve(link, INDEX) or link.target for link in pointers.find(visible) if link.firm}
        large = [{"file": context.screen.text(path), "bytes": memory.size(path)} for path in memory.large_topics()]
        listed = queue.listed_in_full if len(queue.changes) <= _WITH_COMMANDS else queue.listed
        workspace, diary = context.workspace, self._diary
        backup_bytes = sum(os.lstat(f"{workspace.root}/{path}").st_size for path in workspace.files_under(BACKUPS))
        return {
            **data,
            "root": workspace.root,
            "health": {
                "lastCommit": context.state.last_run_at or None,
                "backlog": {
                    "logs": sum(map(bool, self._unread)),
                    "blocks": self.unread_blocks,
                    "olderLogs": self.older_logs,
                    "recoveryPending": self._plan.needs_recovery,
                },
                "missingLogs": self._plan.backlog.missing()[:_MAX_LISTED],
                "strayFiles": sorted(workspace.listing.strays)[:_MAX_LISTED],
                "index": self.index,
                "orphanedTopics": self._orphans[:_MAX_LISTED],
                "largeTopics": large[:_MAX_LISTED],
                "upcoming": self.upcoming[:_MAX_LISTED],
                "lapsed": self.lapsed[:_MAX_LISTED],
                "openQuestions": queue.listed_questions()[-_MAX_LISTED:],
                "proposal": queue.proposal(),
                "held": list(map(listed, queue.changes)),
                "failedNights": context.setbacks.nights,
                "lastRemarks": self._remarks,
                "backups": {"runs": len(runs.folders(workspace)), "bytes": backup_bytes},
            },
            "host": self._trust or None,
            "errors": as_json(self.errors),
            "warnings": as_json(self.warnings),
            "secretFindings": secrets,
            "semanticReviewRequired": False,
            "memoryBytes": self.index["bytes"],
            "memoryPointers": sorted(targets),
            "diary": {"entries": len(diary.entries), "lastDreamNumber": diary.last_number, "gaps": diary.gaps()},
        }

    def in_words(self) -> str:
        """Return what fits a screen: first what needs the owner, then how memory stands."""
        context, lines = self.context, []
        if self.queue.changes or self.queue.questions:
            listing = cli.command("run_guard.py", "waiting", context.workspace.root)
            lines += [notice.for_the_owner(context, self.queue), f"  See it: {listing}"]
        findings = self.errors + self.warnings
        for finding in findings[:_ON_A_SCREEN]:
            kind = "Fault" if finding in self.errors else "Note"
            lines += [f"{kind} {finding.code}: {finding.message}", f"  {finding.next}"]
        if len(findings) > _ON_A_SCREEN:
            lines.append(f"{len(findings) - _ON_A_SCREEN} more; --json has all.")
        lines = lines or ["Nothing needs you."]
        topics = words.counted(len(context.memory.topics), "topic")
        lines.append(f"\nIndex: {self.index['bytes']:,} bytes ({self.index['band']}), with {topics}.")
        last = clock.day_of(context.state.last_run_at) or "none yet"
        lines.append(" ".join((f"Last dream: {last}.", *self._remarks)))
        if self.unread_blocks:
            lines.append(f"The next dream has {words.counted(self.unread_blocks, 'note')} to read.")
        if older := self.older_logs:
            lines.append(f"Never read: {words.counted(older, 'older log')}; `start --full-history` takes them.")
        for label, dated in (("Coming up", self.upcoming), ("Passed", self.lapsed)):
            lines += [f"{label}, {entry['date']}: {words.excerpt(entry['entry'], 90)}" for entry in dated[:3]]
        return "\n".join(lines)

    def _check_host(self) -> Json:
        """Note failing jobs. Returns whether the host still puts the index in the prompt, and its size limits."""
        try:
            facts = HostFacts()
        except DreamError as error:
            return _trust("unknown", error.message, error.next_step)
        host = Questions(self.context.workspace)
        trust = _index_trust(host, facts, self.context.memory.text(INDEX) or "")
        if "refusal" in trust:
            self.errors.append(Finding(trust["refusal"], trust["explanation"], trust["next"]))
        if trust["trust"] == "untrusted":
            self.errors.append(Finding("INDEX_UNTRUSTED", trust["explanation"], trust["next"], INDEX))
        writers = filter(jobs.is_writer, facts.jobs or [])
        self.warnings += jobs.failures(jobs.of_workspace(writers, host.workspace.root, host.agents))
        for key in _HOST_LIMITS:
            if type(limit := jobs.agent_setting(facts.agent_settings, host.agent, key)) is int:
                trust[key] = limit
        return trust

    def _check_size(self) -> Json:
        """Return the index's size against our budget, and against the host's, which counts UTF-16 units."""
        context, size, band = self.context, self._plan.index.size, self._plan.index.band
        soft, hard = context.settings.soft_bytes, context.settings.hard_bytes
        per_file, total = (self._trust.get(key) or default for key, default in _HOST_LIMITS.items())
        others = 0  # what the host's other files use up is not there for the index
        for name in _OTHER_BOOTSTRAP_FILES:
            with suppress(BadFileError):
                others += min(per_file, output.width(context.workspace.text(name).rstrip()))
        units = output.width((context.memory.text(INDEX) or "").rstrip())
        cutoff = max(0, min(per_file, total - others))
        if band == "hard":
            message = f"{INDEX} is {size:,} bytes; the hard limit is {hard:,}."
            self.errors.append(Finding("MEMORY_HARD_LIMIT", message, "The next dream compacts it.", INDEX))
        elif band == "soft":
            message = f"{INDEX} is {size:,} bytes; healthy is up to {soft:,}."
            self.warnings.append(Finding("MEMORY_SOFT_LIMIT", message, "The next dream looks at it.", INDEX))
        if units > cutoff:
            message = f"The host truncates {INDEX}: it loads about {cutoff:,} UTF-16 units of it."
            advice = "Shrink the index or the other bootstrap files. --host reads the real limits."
            self.warnings.append(Finding("HOST_TRUNCATION", message, advice, INDEX))
        return {
            "bytes": size,
            "band": band,
            "softBytes": soft,
            "hardBytes": hard,
            "utf16Units": units,
            "hostCutoffUnits": cutoff,
            "otherBootstrapUnits": others,
        }

    def _check_memory(self) -> None:
        memory = self.context.memory
        self.errors += self._broken_pointers(INDEX)
        for found in self._plan.warnings():
            # No night runs on an index that cannot be read.
            is_grave = found.code == "MERGE_CONFLICT" or (found.file == INDEX and INDEX in memory.faults)
            (self.errors if is_grave else self.warnings).append(found)
        for path in self._paths:
            self.errors += credential_findings(self.context.screen.text(path), self._shown.before(path))
        for fault in self._diary.faults(DIARY):
            (self.warnings if fault.code == "DIARY_GAPS" else self.errors).append(fault)
        for path in memory.topics:
            self.warnings += self._broken_pointers(path)
        if orphans := self._orphans:
            message = f"No pointer leads from the index to {words.counted(len(orphans), 'topic')}, first {orphans[0]}."
            advice = f"Name them in {INDEX}, or in a topic that it names."
            self.warnings.append(Finding("ORPHANED_TOPIC", message, advice))
        if count := sum(entry["file"] == INDEX for entry in self.lapsed):
            message = f"{INDEX} has {words.counted(count, 'entry', 'entries')} whose date has passed."
            advice = "Write what came of it in today's log, then dream."
            self.warnings.append(Finding("LAPSED_ENTRY", message, advice, INDEX))

    def _broken_pointers(self, path: str) -> Iterator[Finding]:
        if not self._links.broken(self.context.memory.text(path) or "", path):
            return
        for block in self.context.memory.blocks(path):
            if block.kind != "fence":
                for target in dict.fromkeys(self._links.broken(self._shown.before(path).block(block), path)):
                    message = f"{path} line {block.line} points to {words.excerpt(target)}, which is not there."
                    yield Finding("BROKEN_POINTER", message, "Correct or remove the pointer.", path, block.line)


def _dated_entries(context: Context) -> tuple[list[Json], list[Json]]:
    """Return what is coming up, the soonest first; and what has lapsed, the index's and the latest first."""
    dated = list(deadlines.dated(context, (INDEX, *context.memory.topics)))
    soon = [entry for entry in dated if "" < entry.next_day <= clock.today(-UPCOMING_DAYS)]
    soon.sort(key=lambda entry: entry.next_day)
    lapsed = [entry for entry in dated if entry.is_lapsed]
    lapsed.sort(key=lambda entry: (entry.path == INDEX, entry.last_day), reverse=True)
    upcoming = [entry.json(context.screen, entry.next_day) for entry in soon]
    return upcoming, [entry.json(context.screen, entry.last_day) for entry in lapsed]


def _last_remarks(context: Context) -> list[str]:
    """Return what the last run said of its reading: that there was none, that it failed, or what went unused."""
    record = records.load(context.workspace, context.state.last_run_id or "none")
    remarks = record.remarks if record else []
    return [context.screen.text(remark) for remark in remarks if not context.screen.forgotten_on(remark)]


def _index_trust(host: Questions, facts: HostFacts, index: str) -> Json:
    """Return what the host's search results show of its trust in the index. The record itself is never read."""
    if host.agents and not host.agent:
        return _trust("unknown", "No agent of this OpenClaw has this workspace.", "See `openclaw agents list`.")
    if not facts.version:
        return _trust("unknown", facts.faults[0].message, facts.faults[0].next)
    if refusal := releases.dream_refusal(facts.version):  # such a release's search gives no origin
        return {**_trust("unknown", refusal.message, refusal.next), "refusal": refusal.code}
    if facts.release.checks_index == releases.NEVER:
        return _trust("trusted", "This OpenClaw release keeps no trust record.")
    # The first few words fall in one chunk, and few other files hold them all.
    opening = re.findall(r"[^\W_]+", index[:2000])
    query = " ".join([word for word in opening if word.isalpha() and len(word) <= 20][:6])
    if not query:
        return _trust("unknown", "MEMORY.md has no words to search for yet.", "Check again after the first dream.")
    origin = host.classes([INDEX], [query]).get(INDEX)
    if origin == "untrusted":
        return _trust("untrusted", _DISTRUSTED, 'Tell the owner: see "The trust record" in references/setup.md.')
    if origin:
        return _trust("trusted", "OpenClaw's search results show MEMORY.md as trusted.")
    remedy = "Run `openclaw memory index --force`, then check again."
    return _trust("unknown", "OpenClaw's memory search gives no origin for MEMORY.md as it is now.", remedy)


def _trust(trust: str, explanation: str, next_step: str = "Nothing to do.") -> Json:
    return {"trust": trust, "explanation": explanation, "next": next_step}
