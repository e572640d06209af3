"""The end of a held change: the owner lets it in or turns it down, or it lapses."""

from __future__ import annotations

from collections.abc import Sequence

from _dream import files
from _dream.errors import DreamError, Json, as_json
from _dream.markdown import words
from _dream.names import INDEX
from _dream.privacy import diffs
from _dream.store import runs
from _dream.store.held import DAYS, HeldChange, HeldRun
from _dream.store.runs import Run

from . import commit, held
from .candidate import Candidate, examine, with_held_line
from .context import Context

REJECTED = "The owner rejected it."


def audited(context: Context, changes: Sequence[HeldChange]) -> Candidate:
    """Against memory as it is now. The owner has settled whose words they are, and whether they are right."""
    draft, source_blocks = held.drafted(context, changes)
    verdict = examine(context, draft, draft.texts(), source_blocks, review=True, approved=True, edits_file=held.PLACE)
    if errors := [each for each in verdict.errors if each.code != "UNSUPPORTED_LITERAL"]:
        first = errors[0]
        message = first.message.replace(f"{held.PLACE} line ", "H")
        advice = (
            "Nothing was committed, and the changes still wait. Approve the others with --only, or reject this one."
        )
        raise DreamError(first.code, f"Memory has changed since. {message}", advice, errors=as_json(errors))
    return verdict.candidate


def approve(context: Context, waiting: HeldRun, changes: Sequence[HeldChange]) -> Json:
    candidate = audited(context, changes)
    run = Run.new(context.workspace, runs.next_id(context.workspace), "held")
    entry = commit.diary_entry(
        context.screen, run, candidate, [], 0, "", f"The owner approved what run {waiting.run_id} held."
    )
    rest = _less(waiting, changes)
    candidate = with_held_line(context, candidate, rest)
    return commit.commit(context, run, candidate, entry, commit.summary(context, candidate, ""), rest)


def reject(context: Context, waiting: HeldRun, changes: Sequence[HeldChange], reason: str = REJECTED) -> Json:
    """They go to the ledger. Of memory, only the line that says that changes wait may go."""
    memory, rest = context.memory, _less(waiting, changes)
    candidate = with_held_line(context, Candidate({}, {}, held.refusals(context, changes, reason), {}), rest)
    contents = {path: memory.encode(path, text) for path, text in candidate.after.items()}
    if contents and context.state.reviewed_index == files.sha256(memory.data(INDEX)):
        context.state = context.state._replace(reviewed_index=files.sha256(contents[INDEX]))
    run = Run.new(context.workspace, runs.next_id(context.workspace), "held")
    summary = f"Rejected {words.counted(len(changes), 'change')} that run {waiting.run_id} held. {reason}"
    diff = diffs.diff(candidate.before, candidate.after, context.screen)
    commit.write(context, run, contents, candidate.records, diff, [rest.step()], summary=summary)
    memory.reread(INDEX)
    return {"ok": True, "status": "rejected", "runId": run.id, "summary": summary, **held.report(context, rest)}


def lapse(context: Context, waiting: HeldRun) -> None:
    reject(context, waiting, waiting.changes, f"The owner did not answer within {DAYS} days.")


def _less(waiting: HeldRun, changes: Sequence[HeldChange]) -> HeldRun:
    settled = {each["id"] for each in changes}
    return waiting._replace(changes=[each for each in waiting.changes if each["id"] not in settled])
