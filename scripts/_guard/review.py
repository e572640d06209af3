"""The owner's answer to what waits: the held changes of a run, or a whole proposal."""

from __future__ import annotations

import argparse
from difflib import SequenceMatcher

from _dream import clock, files
from _dream.edits.draft import Draft
from _dream.errors import DreamError, Json, as_json
from _dream.host.verdict import require_safe_release
from _dream.markdown import blocks, words
from _dream.names import INDEX
from _dream.output import Result
from _dream.run import commit, held, recovery, settling
from _dream.run.candidate import Candidate, examine, with_standing_line
from _dream.run.context import Context
from _dream.run.plan import has_more
from _dream.store import cursor, ledger
from _dream.store.diary import DiaryEntry
from _dream.store.held import HeldChange, HeldRun
from _dream.store.held import load as load_held
from _dream.store.journal import Step
from _dream.store.runs import Run
from _dream.workspace import UNDO_RECORD

_WITHDRAWN = "The proposal is withdrawn. Its blocks are still pending: run a dream again."
_DEPEND_ON_MEMORY = (
    "BROKEN_POINTER", "TOPIC_UNREACHABLE", "MEMORY_HARD_LIMIT", "INDEX_EMPTIED", "PRIVATE_EXPOSED", "SECRET_PATTERN",
)  # fmt: skip
_Hunk = tuple[int, int, list[str]]  # base[start:end] gives way to these blocks


def approve(args: argparse.Namespace) -> Result:
    with recovery.writing(args.workspace) as context:
        if answer := recovery.answer_to_retry(context, args.run) or recovery.answer_to_retry(context, route="held"):
            return Result(answer)
        if waiting := _held_by(context, args.run):
            _confirm(args, waiting.digest)
            result = settling.approve(context, waiting, held.chosen(waiting.changes, args.only, approving=True))
        else:
            result = _approve_proposal(context, args)
        return Result({**result, "errors": [], "warnings": [], "more": has_more(context)})


def reject(args: argparse.Namespace) -> Result:
    with recovery.writing(args.workspace) as context:
        if answer := recovery.answer_to_retry(context, route="held"):
            return Result(answer)
        if waiting := _held_by(context, args.run):
            return Result(settling.reject(context, waiting, held.chosen(waiting.changes, args.only, approving=False)))
        run, candidate, dream, _ = _waiting(context, args.run)
        refused = held.chosen(candidate.held, args.only, approving=False)
        if kept := [each for each in candidate.held if each not in refused]:
            candidate, dream = _part(context, run, candidate, dream, kept)
            said = commit.summary(context, candidate._replace(held=()), "")
            return Result(commit.propose(context, run, candidate, dream, said))
        return Result(_reject_proposal(context, run, candidate))


def _held_by(context: Context, run_id: str) -> HeldRun | None:
    """The changes that a committed run set apart. They are settled between runs, never under one."""
    if all(each.run_id != run_id for each in load_held(context.workspace)):
        return None
    recovery.clear_the_way(context)
    return next((each for each in load_held(context.workspace) if each.run_id == run_id), None)


def _confirm(args: argparse.Namespace, digest: str | None, changes_index: bool = True) -> None:
    if args.confirm is None or args.confirm != digest:
        advice = "Give the diffSha256 of the changes that the owner saw. dream_audit.py prints the whole command."
        raise DreamError("CONFIRMATION", "That is not the hash of the changes that wait.", advice)
    if changes_index and not args.no_host:
        require_safe_release()


def _approve_proposal(context: Context, args: argparse.Namespace) -> Json:
    """Commit exactly what was shown, over any edits elsewhere in those files."""
    run, candidate, dream, said = _waiting(context, args.run)
    _confirm(args, run.manifest.get("diffSha256"), INDEX in candidate.after)
    if args.only:
        candidate, dream = _part(context, run, candidate, dream, held.chosen(candidate.held, args.only, approving=True))
        return commit.commit(context, run, candidate, dream, commit.summary(context, candidate._replace(held=()), ""))
    live = {path: context.memory.text(context.memory.target(path)) or "" for path in candidate.after}
    after = {}
    for path, text in candidate.after.items():
        merged = rebase(candidate.before[path], text, live[path])
        if merged is None:
            message = f"What the proposal changes in {path} has been edited since, so nothing was committed."
            recovery.close(context, run, message, failed=False)
            raise DreamError("LIVE_HASH_CHANGED", message, _WITHDRAWN, status=run.status, file=path)
        after[path] = merged
    _audit_again(context, run, after)
    if origins := candidate.marks.get(cursor.ORIGIN):
        candidate.marks[cursor.ORIGIN] = {"approved": [gist for gists in origins.values() for gist in gists]}
    return commit.commit(context, run, candidate._replace(before=live, after=after), dream, said)


def _part(
    context: Context, run: Run, whole: Candidate, dream: DiaryEntry | None, kept: list[HeldChange]
) -> tuple[Candidate, DiaryEntry | None]:
    """A proposal with some of its changes. The others are recorded as rejected, and all its blocks count as read."""
    part = with_standing_line(context, settling.audited(context, kept))
    refused = held.refusals(context, [each for each in whole.held if each not in kept], settling.REJECTED)
    records = [
        *part.records,
        *(each for each in whole.records if each.change in ("flag", "answer", "reject")),
        *refused,
    ]
    part = part._replace(records=records, marks={**part.marks, **_marks_of_blocks(whole)}, held=kept)
    changes = commit.diary_entry(context.screen, run, part, [], 0, "", "").changes
    return part, dream and dream._replace(changes=changes)


def _marks_of_blocks(candidate: Candidate) -> cursor.Marks:
    return {
        table: scopes
        for table, scopes in candidate.marks.items()
        if table in (cursor.READ, cursor.SKIMMED, cursor.SETTLED, cursor.LAPSED)
    }


def _reject_proposal(context: Context, run: Run, candidate: Candidate) -> Json:
    """Its blocks count as read, or the same proposal would be back tomorrow."""
    undo = {"schema": commit.UNDO_SCHEMA, "consumed": context.cursor.add(_marks_of_blocks(candidate))}
    refused = [
        each
        if each.change == "reject"
        else each._replace(change="reject", reason=f"proposed: {each.change}. {settling.REJECTED}")
        for each in candidate.records
    ]
    context.state = context.state._replace(
        last_run_at=clock.stamp(),
        reviewed_index=files.sha256(context.memory.data(INDEX)),
        index_irreducible=True,
    )  # the index was looked at, and is to stay as it is until it changes
    steps = [ledger.LedgerPage(run.id, clock.stamp(), refused).step(), *context.cursor.take_steps()]
    steps.append(Step(f"{run.folder}/{UNDO_RECORD}", files.json_bytes(undo, indent=None)))
    recovery.close(context, run, settling.REJECTED, failed=False, steps=steps)
    summary = f"Rejected {words.counted(len(refused), 'change')}. Memory is unchanged."
    return {"ok": True, "status": run.status, "runId": run.id, "summary": summary}


def _audit_again(context: Context, run: Run, after: dict[str, str]) -> None:
    """Its words were checked against their sources when it was proposed. The memory around them may have changed."""
    verdict = examine(context, Draft(context.memory), after, [], review=True)
    if errors := [error for error in verdict.errors if error.code in _DEPEND_ON_MEMORY]:
        recovery.close(context, run, f"Memory changed while it waited ({errors[0].code}).", failed=False)
        message = f"Memory has changed since the proposal, so nothing was committed. {errors[0].message}"
        raise DreamError(errors[0].code, message, _WITHDRAWN, status=run.status, errors=as_json(errors))


def _waiting(context: Context, run_id: str) -> tuple[Run, Candidate, DiaryEntry | None, str]:
    recovery.lapse(context)
    run = Run.load(context.workspace, run_id)
    run.require("awaiting_review")
    kept = context.workspace.json(f"{run.folder}/proposal.json") or {}
    if kept.get("schema") != commit.PROPOSAL_SCHEMA or context.state.proposal != run.id:
        recovery.close(context, run, "Its proposal was lost.", failed=False)
        run.require("awaiting_review")
    records = [ledger.Record.from_stored(each) for each in kept["records"]]
    candidate = Candidate(
        kept["before"], kept["after"], records, kept["marks"], kept["irreducible"], held=kept.get("changes", [])
    )
    return run, candidate, DiaryEntry.from_stored(kept["dream"]) if kept["dream"] else None, kept["summary"]


def rebase(base: str, proposed: str, live: str) -> str | None:
    """`live` with the proposal's changes. None if the proposal touches a block that has changed."""
    if live == base:
        return proposed
    newline = blocks.line_end(live)
    original, ours, theirs = (_units(text, newline) for text in (base, proposed, live))
    mine, others = _hunks(original, ours), _hunks(original, theirs)
    for start, end, _ in mine:
        # A block is touched if it is replaced, or if it is the heading that an addition relies on.
        section = next((at for at in reversed(range(start)) if original[at].startswith("#")), start)
        touched = [*range(start, end), *([section] if section < start else [])]
        if any(low <= at < high and original[at].strip() for at in touched for low, high, _ in others):
            return None
    dropped = {at for start, end, _ in mine + others for at in range(start, end)}
    inserted: dict[int, list[str]] = {}
    # The owner's additions go first: ours may open a new section, which would capture them.
    for start, _, new in others + mine:
        inserted.setdefault(start, []).extend(new)
    merged = []
    for at, unit in enumerate([*original, ""]):
        merged += inserted.get(at, []) + ([] if at in dropped else [unit])
    return "".join(merged)


def _units(text: str, newline: str) -> list[str]:
    return [block.raw if block.raw.endswith(("\n", "\r")) else block.raw + newline for block in blocks.parse(text)]


def _hunks(old: list[str], new: list[str]) -> list[_Hunk]:
    opcodes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [(start, end, new[low:high]) for tag, start, end, low, high in opcodes if tag != "equal"]
