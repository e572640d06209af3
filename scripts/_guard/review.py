"""What becomes of the queue: the owner lists, approves or rejects it, and the reader catches up on what it missed."""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from _dream.edits.draft import Draft
from _dream.errors import DreamError, Finding, Json, as_json
from _dream.host.questions import Questions
from _dream.host.verdict import require_safe_release
from _dream.markdown import words
from _dream.markdown.source_block import SourceBlock
from _dream.output import Result
from _dream.run import commit, holding, matters, notice, recovery, telling
from _dream.run.candidate import Verdict, examine, policy_of
from _dream.run.context import Context
from _dream.run.plan import has_more
from _dream.run.queue import QUESTION, REJECTED, REVIEW, UNREAD, Queue, mark_sources
from _dream.store import records, runs
from _dream.store.records import Edit, Item
from _dream.store.runs import Run
from _dream.workspace import BACKUPS, Workspace

from .judging import judge, judged

_LISTED_CHARS = 5000  # of `waiting`, whose JSON says everything twice
_MOVES_LISTED = 3


def waiting(args: argparse.Namespace) -> Result:
    """List the queue, old beside new. Its commands settle exactly what it lists."""
    queue = Queue(Context(Workspace(args.workspace)))
    held: list[Json] = []
    lines = [notice.for_the_owner(queue.context, queue) or "Nothing waits for the owner."]
    for item in queue.changes:
        listed = queue.listed(item)
        if held and len("".join(lines)) + len(_in_words(listed)) > _LISTED_CHARS:
            break
        held.append({**listed, "runId": item.run_id})
        lines.append(_in_words(listed))
    if more := len(queue.changes) - len(held):
        lines.append(f"{more} more follow once these are settled.")
    questions = queue.listed_questions()[-10:]
    for question in questions:
        about = f" (about: {question['entry'].removeprefix('- ')})" if question["entry"] else ""
        lines.append(f"{question['id']} Question: {question['question']}{about}")
    if questions:
        lines.append("An answer in today's log settles a question at the next dream.")
    message = "\n".join(lines)
    data: Json = {"ok": True, "message": message, "held": held, "questions": questions}
    if not held:
        return Result(data, message)
    only = ("--only", *(listed["id"] for listed in held)) if more else ()
    data["diffSha256"] = queue.confirmation(None, queue.changes[: len(held)])
    data["approve"] = queue.command("approve", "--confirm", data["diffSha256"])
    data["reject"] = queue.command("reject", *only)
    data["next"] = "Only the owner's own reply decides. Add --only ID... to either command for a part."
    return Result(data, f"{message}\n\nYes to all: {data['approve']}\nNo to all: {data['reject']}\n{data['next']}")


def approve(args: argparse.Namespace) -> Result:
    with recovery.writing(args.workspace) as context:
        if answer := recovery.answer_to_retry(context, route="held"):
            return Result(answer)
        queue, run = _opened(context, args.run, args.only)
        items = _confirmed(queue, args.run, args.confirm, args.only)
        if not args.no_host:
            require_safe_release()
        verdict, stale = _replayed(queue, items, _sources(items))
        if len(stale) == len(items):
            _write_refusals(run, queue, [], stale[0].message)
            raise DreamError(stale[0].code, stale[0].message, stale[0].next, errors=as_json(stale))
        told = telling.diary_entry(context.screen, verdict.candidate, [], note="The owner approved these changes.")
        # A night in review mode wrote no diary, so its approval is that night's dream.
        told = told._replace(is_dream=any(item.code == REVIEW for item in items))
        result = commit.commit(context, run, queue, verdict.candidate, told)
        result.update(queue.report(args.run), errors=[], warnings=as_json(stale), more=has_more(context))
        return Result(result)


def reject(args: argparse.Namespace) -> Result:
    """Turn changes down. They go to the record, and of memory only the notice may change."""
    with recovery.writing(args.workspace) as context:
        if answer := recovery.answer_to_retry(context, route="held"):
            return Result(answer)
        queue, run = _opened(context, args.run, args.only)
        items = queue.chosen(args.run, args.only, approving=False)
        queue.turn_down(items, REJECTED)
        for item in items:
            # If the fault lay in the writing, the log gets another try; but the same answer twice would never end.
            is_garbled = item.code == "READER_OBJECTS" and "(stranger" not in item.cause
            if is_garbled and not matters.was_refused(item.edit, context.cursor):
                mark_sources(queue.unread, item)
        summary = f"Rejected {words.counted(len(items), 'change')}. Memory is unchanged."
        _write_refusals(run, queue, [item.edit for item in items if item.code != QUESTION], summary)
        rest = queue.report(args.run)
        status = "rejected"
        if args.run and any(item.code == REVIEW for item in items):
            status = "awaiting_review" if rest["held"] else "candidate_rejected"
        return Result({"ok": True, "status": status, "runId": run.id, "summary": summary, **rest})


def catch_up(context: Context, pending: Sequence[SourceBlock], scheduled: bool) -> Json:
    """Put the unread changes to the reader again, and commit what it passes. Raises if it fails once more.

    The blocks that are `pending` go along: one of them may say that a change is not to be kept.
    """
    queue, host = Queue(context), Questions(context.workspace)
    items = [item for item in queue.changes if item.code == UNREAD]
    cited = _sources(items)
    logs = {block.path for block in cited}
    nearby = [block for block in pending if block.path in logs]
    read = sorted({*cited, *nearby}, key=lambda block: (block.date, block.path, block.line))
    verdict, _ = _replayed(queue, items, read, host)
    run = Run.new(context.workspace, runs.next_id(context.workspace), "held", {"scheduled": scheduled})
    judgement = judge(context, run, verdict, host, may_send_back=False)
    if judgement.reader_failed:
        failure = judgement.warnings[-1]
        message = f"{failure.message} {words.counted(len(items), 'change')} and the new notes wait; nothing is lost."
        raise DreamError(failure.code, message, failure.next)
    judgement.remarks[:] = verdict.candidate.remarks  # a request among the pending blocks is the next writer's to see
    candidate = judged(context, verdict, judgement, context.settings.review, [])
    # What is too large for any request is the owner's to decide.
    held = [item._replace(code="READER_OBJECTS") if item.code == UNREAD else item for item in candidate.held]
    candidate = candidate._replace(held=held)
    if context.settings.review:
        return commit.propose(context, run, queue, candidate)
    told = telling.diary_entry(context.screen, candidate, [], note="The reader caught up on an earlier night.")
    return commit.commit(context, run, queue, candidate, told._replace(is_dream=False))


def _opened(context: Context, run_id: str | None, only: Sequence[str] | None) -> tuple[Queue, Run]:
    """Return the queue, and the run that is to settle it. Raises if another run is open, or if nothing waits."""
    recovery.clear_the_way(context)
    queue = Queue(context)
    if run_id and run_id not in queue.records:
        Run.load(context.workspace, run_id).require("awaiting_review")
    if not any(run_id in (None, item.run_id) for item in (queue.items if only else queue.changes)):
        raise DreamError("RUN_STATUS", "No such change waits for the owner.", "There is nothing to settle.")
    return queue, Run.new(context.workspace, runs.next_id(context.workspace), "held")


def _confirmed(queue: Queue, run_id: str | None, confirm: str | None, only: Sequence[str] | None) -> list[Item]:
    """Return the items to approve, if `confirm` shows that the owner has seen them."""
    chosen, changes = queue.chosen(run_id, only, approving=True), queue.changes
    # `waiting` lists as many as fit, from the oldest; and a night may have added more since.
    for count in range(len(changes), 0, -1):
        seen = changes[:count]
        if confirm == queue.confirmation(run_id, seen) and (items := [item for item in chosen if item in seen]):
            return items
    advice = f"See them again: {queue.command('waiting')}"
    raise DreamError("CONFIRMATION", "That is not the hash of the changes that wait.", advice)


def _replayed(
    queue: Queue, items: Sequence[Item], read: Sequence[SourceBlock], host: Questions | None = None
) -> tuple[Verdict, list[Finding]]:
    """Close the items, and return the verdict on those that still apply, and why the others were withdrawn.

    With a `host` they are about to be read; without one the owner has approved them.
    """
    context = queue.context
    policy = policy_of(context)._replace(
        edits_file="a waiting change", has_reader=bool(host), owner_decides=not host, is_approved=not host
    )
    # Of those that want one entry, the first gets it: the newest, and news before a move.
    items = sorted(items, key=lambda item: (item.edit.kind != "move", item.run_id), reverse=True)
    proposed = _proposed_texts(queue, items)

    def examined(draft: Draft) -> Verdict:
        return examine(context, draft, proposed or draft.texts(), read, policy, host)

    verdict, failed = holding.audited(context, _edits_today(queue, items), examined)
    stale = []
    for position, cause in sorted(failed.items()):
        code = "LIVE_HASH_CHANGED" if (items[position].code, cause.code) == (REVIEW, "ENTRY_CHANGED") else cause.code
        stale.append(Finding(code, queue.withdraw(items[position], cause.message), "The next dream takes it up."))
    queue.close(items)
    candidate = verdict.candidate._replace(remarks=[finding.message for finding in stale])
    return verdict._replace(candidate=candidate), stale


def _edits_today(queue: Queue, items: Sequence[Item]) -> list[Edit]:
    edits, extended = [], set()
    for edit in map(queue.followed, items):
        if edit.kind == "add":  # the owner may have said the same meanwhile
            edit = edit._replace(new=tuple(new for new in edit.new if not queue.trail.is_at_its_place(new)))
        elif edit.kind == "replace" and words.terms(edit.old_text) <= words.terms(edit.new_text):
            if edit.old_text in extended:  # two nights added to one entry: the second text goes beside the first
                edit = edit._replace(kind="add", old=())
            extended.add(edit.old_text)
        edits.append(edit)
    return edits


def _proposed_texts(queue: Queue, items: list[Item]) -> dict[str, str]:
    """Return the very texts that a review showed, if all of it is approved and none of its files has changed."""
    memory, record = queue.context.memory, queue.records[items[0].run_id]
    if items != [item for item in record.items if item.code == REVIEW]:
        return {}
    folder = f"{BACKUPS}/{record.run_id}/proposed"
    for path, digest in record.texts.items():
        if records.text_hash(memory.text(path) or "") != digest or not memory.workspace.exists(f"{folder}/{path}"):
            return {}
    return {path: memory.workspace.text(f"{folder}/{path}") for path in record.texts}


def _sources(items: Sequence[Item]) -> list[SourceBlock]:
    return list(dict.fromkeys(block for item in items for block in item.edit.sources))


def _write_refusals(run: Run, queue: Queue, refused: Sequence[Edit], summary: str) -> None:
    """Write a run that lets nothing in. What the owner has `refused` is not put to them again."""
    record = commit.new_record(queue.context, run)
    record.receipt.marks = matters.refusal_marks(refused)
    queue.wind_up(run, record)
    commit.write(queue.context, run, queue, record, {}, summary)


def _in_words(held: Json) -> str:
    """Return all that a change writes and removes, each line of it marked so that none can pass for another item."""
    place = words.printable(" > ".join(filter(None, (held["file"], held["heading"]))))
    lines = [f"{held['id']} {held['change']} {'to' if held['change'] in ('add', 'move') else 'in'} {place}"]
    old, new = held["old"].splitlines(), held["text"].splitlines()
    if held["change"] == "move" and len(new) > _MOVES_LISTED:
        new[_MOVES_LISTED:] = [f"and {len(new) - _MOVES_LISTED:,} more lines, all word for word"]
    for label, side in (("old", old), ("new", [] if new == old else new)):
        lines += [f"   {label}: {words.printable(line.removeprefix('- '))}" for line in side if line]
    if held["reason"] != holding.IN_REVIEW.message:
        lines.append(f"   why: {words.excerpt(held['reason'], 300)}")
    return "\n".join(lines)
