#!/usr/bin/env python3
"""Check memory as it stands (size, pointers, diary, credentials) and show its health. It changes nothing."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator
from contextlib import suppress

from _dream import cli, clock, output
from _dream.audit.private import credential_findings
from _dream.cli import Parser
from _dream.errors import BadFileError, Finding, Json, as_json
from _dream.host.trust import index_trust
from _dream.markdown import blocks, pointers, words
from _dream.names import INDEX
from _dream.output import Result
from _dream.privacy.screen import PRIVATE, ScreenedCandidate
from _dream.run import held, recovery
from _dream.run.context import Context
from _dream.run.plan import Plan
from _dream.store import ledger, runs
from _dream.store.diary import Diary
from _dream.workspace import BACKUPS, DIARY, Workspace

MAX_LISTED = 20
HOST_FILE_UNITS = 20_000  # OpenClaw's defaults for bootstrapMaxChars and bootstrapTotalMaxChars
HOST_TOTAL_UNITS = 60_000
OTHER_BOOTSTRAP_FILES = ("AGENTS.md", "SOUL.md", "TOOLS.md", "IDENTITY.md", "USER.md", "HEARTBEAT.md", "BOOTSTRAP.md")


def audit(args: argparse.Namespace) -> Result:
    context = Context(Workspace(args.workspace))
    memory, plan, links = context.memory, Plan(context, peek=True), pointers.Links(context.memory)
    texts = {path: memory.text(path) or "" for path in (INDEX, *memory.topics, DIARY)}
    diary = Diary(texts[DIARY])
    trust = index_trust(context.workspace) if args.host else {}
    index = _index_health(context, plan, trust)
    backlog = _backlog(plan)
    screen, shown = context.screen, ScreenedCandidate(context.screen, memory, {})
    orphans = list(map(screen.text, links.unreachable(memory.topics)))

    errors = [
        *_broken_pointers(shown, links, INDEX),
        *(each for path in texts for each in credential_findings(screen.text(path), shown.before(path))),
    ]
    warnings = list(_size_warnings(index))
    for finding in plan.warnings():
        (errors if finding.code == "MERGE_CONFLICT" else warnings).append(finding)
    if index["band"] == "hard":
        message = f"{INDEX} is {index['bytes']:,} bytes; the hard limit is {index['hardBytes']:,}."
        errors.insert(0, Finding("MEMORY_HARD_LIMIT", message, "The next dream compacts it.", INDEX))
    if trust.get("trust") == "untrusted":
        errors.insert(0, Finding("INDEX_UNTRUSTED", trust["explanation"], trust["next"], INDEX))
    if "refusal" in trust:
        errors.insert(0, Finding(trust["refusal"], trust["explanation"], trust["next"]))
    for fault in diary.faults(DIARY):
        (warnings if fault.code == "DIARY_GAPS" else errors).append(fault)
    warnings += [each for path in memory.topics for each in _broken_pointers(shown, links, path)]
    if orphans:
        message = f"No pointer leads from the index to {words.counted(len(orphans), 'topic')}, first {orphans[0]}."
        warnings.append(Finding("ORPHANED_TOPIC", message, f"Name them in {INDEX}, or in a topic that it names."))

    visible_index = blocks.without_comments("\n".join(shown.before(INDEX).lines))
    kinds = [(screen.text(path), sorted(set(shown.before(path).kinds.values()))) for path in texts]
    data: Json = {"schema": "signal-dreaming.audit.v3", "ok": not errors}
    if errors:
        data.update(code=errors[0].code, message=errors[0].message, next=errors[0].next)
    data.update(
        root=context.workspace.root,
        health={
            "lastCommit": context.state.last_run_at,
            "backlog": backlog,
            "missingLogs": plan.backlog.missing()[:MAX_LISTED],
            "strayFiles": sorted(context.workspace.listing.strays)[:MAX_LISTED],
            "index": index,
            "orphanedTopics": orphans[:MAX_LISTED],
            "openQuestions": _open_questions(context, shown)[-MAX_LISTED:],
            "proposal": recovery.waiting_proposal(context)["proposal"] if recovery.is_waiting(context) else None,
            "held": held.waiting(context),
            "backups": _backups(context.workspace),
        },
        host=trust or None,
        errors=as_json(errors),
        warnings=as_json(warnings),
        secretFindings=[{"file": path, "categories": found} for path, found in kinds if found],
        semanticReviewRequired=False,
        memoryBytes=index["bytes"],
        memoryPointers=sorted(
            {links.resolve(each, INDEX) or each.target for each in pointers.find(visible_index) if each.firm}
        ),
        diary={"entries": len(diary.entries), "lastDreamNumber": diary.last_number, "gaps": diary.gaps()},
    )
    return Result(data)


def _broken_pointers(shown: ScreenedCandidate, links: pointers.Links, path: str) -> Iterator[Finding]:
    if not links.broken(links.memory.text(path) or "", path):
        return
    for block in (each for each in links.memory.blocks(path) if each.kind != "fence"):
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
        yield Finding(
            "HOST_TRUNCATION",
            message,
            "Shrink the index or the other bootstrap files. --host reads the real limits.",
            INDEX,
        )


def _backlog(plan: Plan) -> Json:
    counts = [sum(1 for _ in plan.backlog.unread(queued)) for queued in plan.backlog.queue]
    return {
        "logs": sum(map(bool, counts)),
        "blocks": sum(counts),
        "olderLogs": plan.backlog.older,
        "recoveryPending": plan.needs_recovery,
    }


def _open_questions(context: Context, shown: ScreenedCandidate) -> list[Json]:
    """A question is open while its entry stands unchanged; one about no entry, while the diary shows it."""
    memory = context.memory
    flags = [
        (page, record) for page in ledger.pages(memory.workspace) for record in page.records if record.change == "flag"
    ]
    paths = (INDEX, *memory.topics) if flags else ()
    entries = ((path, block) for path in paths for block in memory.blocks(path) if block.is_entry)
    standing = {words.verbatim(shown.before(path).block(block)): path for path, block in entries}
    standing.pop(PRIVATE, None)
    diary = memory.text(DIARY) or ""
    return [
        {
            "asked": clock.day_of(page.time),
            "file": standing.get(words.verbatim(record.old), ""),
            "entry": words.excerpt(record.old, 120),
            "question": context.screen.text(record.reason),
        }
        for page, record in flags
        if (words.verbatim(record.old) in standing if record.old else record.reason[:80] in diary)
    ]


def _backups(workspace: Workspace) -> Json:
    sizes = (os.lstat(f"{workspace.root}/{path}").st_size for path in workspace.files_under(BACKUPS))
    return {"runs": len(runs.folders(workspace)), "bytes": sum(sizes)}


def parser() -> Parser:
    root = Parser(prog="dream_audit.py", description=__doc__).add_workspace().handle(audit)
    root.add_argument("--host", action="store_true", help="also ask OpenClaw whether it still loads the index")
    return root


if __name__ == "__main__":
    cli.main(parser())
