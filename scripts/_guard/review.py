"""The owner's answer to a proposal that is waiting."""

from __future__ import annotations

import argparse

from _dream import clock, files, host
from _dream.cli import Result
from _dream.edits.draft import Draft
from _dream.errors import DreamError, as_json
from _dream.markdown import words
from _dream.run import commit, recovery
from _dream.run.candidate import Candidate, examine
from _dream.run.context import Context
from _dream.run.plan import has_more
from _dream.store import cursor, ledger
from _dream.store.diary import DiaryEntry
from _dream.store.runs import Run

from .merge import rebase

_WITHDRAWN = "The proposal is withdrawn. Its blocks are still pending: run a dream again."
_DEPEND_ON_MEMORY = (
    "BROKEN_POINTER", "TOPIC_UNREACHABLE", "MEMORY_HARD_LIMIT", "INDEX_EMPTIED", "PRIVATE_EXPOSED", "SECRET_PATTERN",
)  # fmt: skip


def approve(args: argparse.Namespace) -> Result:
    """Commit exactly what was shown, over any edits elsewhere in those files."""
    with recovery.writing(args.workspace) as context:
        if answer := recovery.answer_to_retry(context, args.run):
            return Result(answer)
        run, proposal, dream, said = _waiting(context, args.run)
        if args.confirm != run.manifest.get("diffSha256"):
            advice = f"Give the diffSha256 of the diff that the owner saw: {run.folder}/changes.diff."
            raise DreamError("CONFIRMATION", "That is not the hash of this proposal's diff.", advice)
        if "MEMORY.md" in proposal.after and not args.no_host:
            host.require_safe_release()
        live = {path: context.memory.text(context.memory.target(path)) or "" for path in proposal.after}
        after = {}
        for path, text in proposal.after.items():
            merged = rebase(proposal.before[path], text, live[path])
            if merged is None:
                message = f"What the proposal changes in {path} has been edited since, so nothing was committed."
                recovery.close(context, run, message, failed=False)
                raise DreamError("LIVE_HASH_CHANGED", message, _WITHDRAWN, status=run.status, file=path)
            after[path] = merged
        _audit_again(context, run, after)
        result = commit.commit(context, run, proposal._replace(before=live, after=after), dream, said)
        return Result({**result, "errors": [], "warnings": [], "more": has_more(context)})


def reject(args: argparse.Namespace) -> Result:
    """Its blocks count as read, or the same proposal would be back tomorrow."""
    with recovery.writing(args.workspace) as context:
        run, proposal, _, _ = _waiting(context, args.run)
        context.cursor.add(
            {table: scopes for table, scopes in proposal.marks.items() if table not in (cursor.WRITTEN, cursor.GONE)}
        )
        reason = "The owner rejected it."
        refused = [
            each._replace(change="reject", reason=f"proposed: {each.change}. {reason}") for each in proposal.records
        ]
        context.state = context.state._replace(
            last_run_at=clock.stamp(),
            reviewed_index=files.sha256(context.memory.data("MEMORY.md")),
            index_irreducible=True,
        )  # the index was looked at, and is to stay as it is until it changes
        recovery.close(
            context,
            run,
            reason,
            failed=False,
            steps=[ledger.LedgerPage(run.id, clock.stamp(), refused).step(), *context.cursor.take_steps()],
        )
        summary = f"Rejected {words.counted(len(refused), 'change')}. Memory is unchanged."
        return Result({"ok": True, "status": run.status, "runId": run.id, "summary": summary})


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
    records = [
        ledger.Record(*fields)._replace(sources=[ledger.Quote(*each) for each in fields[-1]])
        for fields in kept["records"]
    ]
    proposal = Candidate(kept["before"], kept["after"], records, kept["marks"], kept["irreducible"])
    return run, proposal, DiaryEntry(*kept["dream"]) if kept["dream"] else None, kept["summary"]
