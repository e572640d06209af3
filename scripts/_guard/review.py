"""What becomes of the queue: the owner lists, approves or rejects it, and the reader catches up on what it missed."""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from _dream import cli
from _dream.edits.draft import Draft
from _dream.errors import DreamError, Finding, Json, as_json
from _dream.host.questions import Questions
from _dream.host.verdict import require_safe_release
from _dream.markdown import words
from _dream.markdown.source_block import SourceBlock
from _dream.output import Result
from _dream.replay.trail import Trail
from _dream.run import commit, holding, notice, recovery, telling
from _dream.run.candidate import Verdict, examine, policy_of
from _dream.run.context import Context
from _dream.run.plan import has_more
from _dream.run.queue import REVIEW, UNREAD, Queue, refusal_marks, turned_down
from _dream.store import records, runs
from _dream.store.records import Edit, Item
from _dream.store.runs import Run
from _dream.workspace import BACKUPS, Workspace

from .judging import judge, judged

_LISTED_CHARS = 5000  # of `waiting`, whose JSON says everything twice
_MOVES_LISTED = 3
_REJECTED = "The owner rejected it."
_PLACE = "a waiting change"  # where an edits file's name would stand in a finding


def waiting(args: argparse.Namespace) -> Result:
    """List the queue, old beside new. Its commands settle exactly what it lists."""
    context = Context(Workspace(args.workspace))
    queue, root = Queue(context), context.workspace.root
    items: list[Item] = []
    held: list[Json] = []
    lines: list[str] = []
    for item in queue.changes:
        listed = queue.listed(item)
        if items and len("".join(lines)) + len(_in_words(listed)) > _LISTED_CHARS:
            break
        items.append(item)
        held.append({**listed, "runId": item.run_id})
        lines.append(_in_words(listed))
    if more := len(queue.changes) - len(items):
        lines.append(f"{more} more follow once these are settled.")
    questions = queue.listed_questions()[-10:]
    for question in questions:
        about = f" (about: {question['entry'].removeprefix('- ')})" if question["entry"] else ""
        lines.append(f"{question['id']} Question: {question['question']}{about}")
    if questions:
        lines.append("An answer in today's log settles a question at the next dream.")
    message = "\n".join((notice.for_the_owner(context, queue) or "Nothing waits for the owner.", *lines))
    data: Json = {"ok": True, "message": message, "held": held, "questions": questions}
    if not items:
        return Result(data, message)
    digest = queue.confirmation(None, items)
    only = ("--only", *(item.edit.id for item in items)) if more else ()
    data["diffSha256"] = digest
    data["approve"] = cli.command("run_guard.py", "approve", root, "--confirm", digest)
    data["reject"] = cli.command("run_guard.py", "reject", root, *only)
    data["next"] = "Only the owner's own reply decides. Add --only ID... to either command for a part."
    return Result(data, f"{message}\n\nYes to all: {data['approve']}\nNo to all: {data['reject']}\n{data['next']}")


def approve(args: argparse.Namespace) -> Result:
    with recovery.writing(args.workspace) as context:
        if answer := recovery.answer_to_retry(context, route="held"):
            return Result(answer)
        queue = _opened(context, args.run, args.only)
        items = _confirmed(queue, args.run, args.confirm, args.only)
        # Of those that want one entry, the first gets it: the newest, and news before a move.
        items.sort(key=lambda item: (item.edit.kind != "move", item.run_id), reverse=True)
        if not args.no_host:
            require_safe_release()
        policy = policy_of(context)._replace(owner_decides=True, is_approved=True, edits_file=_PLACE)
        proposed = _proposed_texts(queue, items)

        def examined(draft: Draft) -> Verdict:
            sources = holding.sources_of([item.edit for item in items])
            return examine(context, draft, proposed or draft.texts(), sources, policy)

        verdict, failed = holding.audited(context, _with_trails(queue, items), examined)
        stale = [_leave_out(queue, items[position], cause) for position, cause in sorted(failed.items())]
        if len(stale) == len(items):
            if queue.closed:
                run = _settling_run(context, queue, items, "candidate_rejected")
                commit.write(context, run, queue, commit.new_record(context, run), None, stale[0].message)
            raise DreamError(stale[0].code, stale[0].message, stale[0].next, errors=as_json(stale))
        queue.close(item for position, item in enumerate(items) if position not in failed)
        run = _settling_run(context, queue, items, "committed")
        candidate = verdict.candidate._replace(remarks=[finding.message for finding in stale])
        dream = telling.diary_entry(context.screen, candidate, [], note="The owner approved these changes.")
        result = commit.commit(context, run, queue, candidate, dream)
        rest = queue.report(args.run)
        return Result({**result, **rest, "errors": [], "warnings": as_json(stale), "more": has_more(context)})


def reject(args: argparse.Namespace) -> Result:
    """Turn changes down. They go to the record, and of memory only the notice may change."""
    with recovery.writing(args.workspace) as context:
        if answer := recovery.answer_to_retry(context, route="held"):
            return Result(answer)
        queue = _opened(context, args.run, args.only)
        items = queue.chosen(args.run, args.only, approving=False)
        queue.close(items)
        queue.withdraw([item for item in items if _garbled_its_source(item)])
        run = _settling_run(context, queue, items, "candidate_rejected")
        record = commit.new_record(context, run)
        record.edits = [turned_down(item, _REJECTED) for item in items]
        record.receipt.marks = refusal_marks(items)
        summary = f"Rejected {words.counted(len(items), 'change')}. Memory is unchanged."
        commit.write(context, run, queue, record, {}, summary)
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
    items += [item for item in queue.changes if item.code == "NEEDS_HELD" and _needs_only(item, items)]
    cited = holding.sources_of([item.edit for item in items])
    nearby = [block for block in pending if block.path in {source.path for source in cited}]
    read = sorted({*cited, *nearby}, key=lambda block: (block.date, block.path, block.line))
    policy = policy_of(context)._replace(edits_file=_PLACE, has_reader=True)
    verdict, failed = holding.audited(
        context, _with_trails(queue, items), lambda draft: examine(context, draft, draft.texts(), read, policy, host)
    )
    run = Run.new(context.workspace, runs.next_id(context.workspace), "held", {"scheduled": scheduled})
    judgement = judge(context, run, verdict, host, may_send_back=False)
    if judgement.reader_failed:
        failure = judgement.warnings[-1]
        message = f"{failure.message} {words.counted(len(items), 'change')} and the new notes wait; nothing is lost."
        raise DreamError(failure.code, message, failure.next)
    judgement.remarks.clear()  # a request among the pending blocks is the next writer's to see
    queue.close(items)
    candidate = judged(context, verdict, judgement, context.settings.review, [])
    # What is too large for any request, or no longer applies, is the owner's to decide.
    held = [item._replace(code="READER_OBJECTS") if item.code == UNREAD else item for item in candidate.held]
    held += [items[position]._replace(code=cause.code, cause=cause.message) for position, cause in failed.items()]
    candidate = candidate._replace(held=held)
    if context.settings.review:
        return commit.propose(context, run, queue, candidate)
    dream = telling.diary_entry(context.screen, candidate, [], note="The reader caught up on an earlier night.")
    return commit.commit(context, run, queue, candidate, dream)


def _garbled_its_source(item: Item) -> bool:
    """Whether the fault lay in the writing and not in the log, whose news then deserves another try."""
    is_trusted = all(block.origin.is_trusted for block in item.edit.sources)
    return item.code == "READER_OBJECTS" and is_trusted and "(stranger" not in item.cause


def _needs_only(item: Item, unread: Sequence[Item]) -> bool:
    keys = {other.key for other in unread}
    return bool(item.needs) and all(f"{item.run_id}/{needed}" in keys for needed in item.needs)


def _opened(context: Context, run_id: str | None, only: Sequence[str] | None) -> Queue:
    """Return the queue, which is settled between runs and never under one. Raises if nothing of it waits."""
    recovery.clear_the_way(context)
    queue = Queue(context)
    if run_id and run_id not in queue.records:
        Run.load(context.workspace, run_id).require("awaiting_review")
    if not any(run_id in (None, item.run_id) for item in (queue.items if only else queue.changes)):
        raise DreamError("RUN_STATUS", "No such change waits for the owner.", "There is nothing to settle.")
    return queue


def _confirmed(queue: Queue, run_id: str | None, confirm: str | None, only: Sequence[str] | None) -> list[Item]:
    """Return the items to approve, if `confirm` shows that the owner has seen them."""
    chosen, changes = queue.chosen(run_id, only, approving=True), queue.changes
    # `waiting` lists as many as fit, from the oldest; and a night may have added more since.
    for count in range(len(changes), 0, -1):
        seen = changes[:count]
        if confirm == queue.confirmation(run_id, seen) and (items := [item for item in chosen if item in seen]):
            return items
    listing = cli.command("run_guard.py", "waiting", queue.context.workspace.root)
    raise DreamError("CONFIRMATION", "That is not the hash of the changes that wait.", f"See them again: {listing}")


def _with_trails(queue: Queue, items: Sequence[Item]) -> list[tuple[Edit, Trail]]:
    trails = {item.run_id: Trail(queue.now, item.run_id) for item in items}
    edits, extended = [], set()
    for item in items:
        edit, trail = item.edit, trails[item.run_id]
        absent = tuple(new for new in edit.new if not queue.now.at_its_place(trail.destination(new)))
        if edit.kind == "add":  # the owner may have said the same meanwhile
            edit = edit._replace(new=absent)
        elif edit.new and not absent and not any(map(trail.entry, edit.old)):
            edit = edit._replace(old=(), new=())
        elif edit.kind == "replace" and words.terms(edit.old_text) <= words.terms(edit.new_text):
            if edit.old_text in extended:  # two nights added to one entry: the second text goes beside the first
                edit = edit._replace(kind="add", old=())
            extended.add(item.edit.old_text)
        edits.append((edit, trail))
    return edits


def _proposed_texts(queue: Queue, items: Sequence[Item]) -> dict[str, str]:
    """Return the very texts that a review showed, if all of it is approved and none of its files has changed."""
    memory, record = queue.context.memory, queue.records[items[0].run_id]
    whole = [item for item in record.items if item.code == REVIEW]
    folder = f"{BACKUPS}/{record.run_id}/proposed"
    for path, digest in record.texts.items():
        if records.text_hash(memory.text(path) or "") != digest or not memory.workspace.exists(f"{folder}/{path}"):
            return {}
    return {path: memory.workspace.text(f"{folder}/{path}") for path in record.texts} if items == whole else {}


def _leave_out(queue: Queue, item: Item, cause: Finding) -> Finding:
    """Return why an approved item did not commit. That of a review is withdrawn, and so is one that was overtaken."""
    code, message = cause.code, f"{item.edit.id} was not committed. {cause.message}"
    if code == "ENTRY_CHANGED" and all(map(Trail(queue.now, item.run_id).entry, item.edit.old)):
        message = f"{item.edit.id} gave way to a newer change of its entry."
    elif item.code != REVIEW:
        advice = f"It still waits. Reject it with --only {item.edit.id}; a new line in today's log can bring it back."
        return Finding(code, message, advice)
    elif code == "ENTRY_CHANGED":
        code = "LIVE_HASH_CHANGED"
    queue.withdraw([item])
    return Finding(code, message, "It is withdrawn, and the next dream is offered its blocks again.")


def _settling_run(context: Context, queue: Queue, items: Sequence[Item], outcome: str) -> Run:
    """Return the run that settles the items. With it ends each review of which nothing is left."""
    run = Run.new(context.workspace, runs.next_id(context.workspace), "held")
    for run_id in sorted({item.run_id for item in items} - {item.run_id for item in queue.changes}):
        proposal = Run.find(context.workspace, run_id)
        if proposal and proposal.status == "awaiting_review":
            run.attachments.append(proposal.ended(outcome))
    return run


def _in_words(held: Json) -> str:
    """Return all that a change writes and removes, each line of it marked so that none can pass for another item."""
    place = words.printable(" > ".join(filter(None, (held["file"], held["heading"]))))
    lines = [f"{held['id']} {held['change']} {'to' if held['change'] in ('add', 'move') else 'in'} {place}"]
    old, new = held["old"].splitlines(), held["text"].splitlines()
    if held["change"] == "move" and len(new) > _MOVES_LISTED:
        new[_MOVES_LISTED:] = [f"and {len(new) - _MOVES_LISTED:,} more lines, all word for word"]
    for label, side in (("old", old), ("new", [] if new == old else new)):
        lines += [f"   {label}: {words.printable(line.removeprefix('- '))}" for line in side if line]
    if held["code"] != REVIEW or held["reason"] != holding.IN_REVIEW.message:
        lines.append(f"   why: {words.excerpt(held['reason'], 300)}")
    return "\n".join(lines)
