"""An audited candidate becomes memory, or is put to the owner first. `write` is the one way to change live memory."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Optional

from _dream import cli, clock, files
from _dream.encoding import decode
from _dream.errors import BadFileError, Json
from _dream.markdown.source_block import SourceBlock
from _dream.markdown.view import size
from _dream.names import INDEX
from _dream.privacy import diffs
from _dream.store import cursor, journal, records, runs
from _dream.store.books import Setbacks
from _dream.store.diary import Diary, DiaryEntry
from _dream.store.formats import Receipt
from _dream.store.journal import Step
from _dream.store.memory import Memory
from _dream.store.records import Item, Record
from _dream.store.runs import Run
from _dream.workspace import DIARY

from . import notice, reader, superseding, telling
from .candidate import Candidate, with_standing_line
from .context import Context
from .queue import QUESTION, Queue

_DIFF_CHARS = 6000

Contents = dict[str, Optional[bytes]]  # by path; None is a file that is not there


def marking_as_read(candidate: Candidate, source_blocks: Sequence[SourceBlock], table: str = cursor.READ) -> Candidate:
    for block in source_blocks:
        cursor.mark(candidate.marks, cursor.SETTLED if block.recalled else table, block.scope, block.key)
    return candidate


def new_record(context: Context, run: Run) -> Record:
    return Record(Receipt(run.id), run.manifest["route"], previous=context.state)


def encoded(memory: Memory, texts: Mapping[str, str]) -> Contents:
    """Return the bytes of each file, or None for a topic that is left empty, and so goes."""
    return {path: memory.encode(path, text) if text or path == INDEX else None for path, text in texts.items()}


def in_diary(context: Context, dream: DiaryEntry) -> dict[str, bytes]:
    """Number a dream, and return the diary with it by its path; or nothing, if that file cannot be used."""
    text = context.memory.text(DIARY)
    if text is None:
        return {}
    diary = Diary(text)
    if dream.is_dream:
        context.state = context.state._replace(last_dream=max(context.state.last_dream, diary.last_number) + 1)
    return {DIARY: context.memory.encode(DIARY, diary.with_dream(context.state.last_dream, dream))}


def commit(
    context: Context, run: Run, queue: Queue, candidate: Candidate, dream: DiaryEntry | None, left_out: str = ""
) -> Json:
    """Commit a candidate, and queue what it holds. `dream` is None for a run that has nothing to tell the diary."""
    record = new_record(context, run)
    record.edits = list(candidate.edits)
    candidate = _admit(run, queue, record, with_standing_line(context, candidate) if dream else candidate)
    contents = _with_notice(context, queue, encoded(context.memory, candidate.after))
    index_size = size(decode(index, INDEX).text) if (index := contents.get(INDEX)) else context.memory.size(INDEX)
    summary = telling.summary(context, candidate, index_size, left_out)
    if dream and (diary := in_diary(context, dream)):
        contents.update(diary)
        summary = f"Dream #{context.state.last_dream}: {summary}" if dream.is_dream else summary
    context.state = context.state._replace(
        last_run_id=run.id,
        has_standing_line=context.state.has_standing_line or candidate.has_standing_line,
        index_irreducible=candidate.irreducible,
    )
    if record.route not in ("held", "undo"):
        _note_night(context, record, candidate)
    record.receipt.marks = candidate.marks
    write(context, run, queue, record, contents, summary)
    result = {"ok": True, "status": "committed", "runId": run.id, "summary": summary, **queue.report(run.id)}
    if context.settings.vault_enabled and candidate.after:
        result["vaultSync"] = cli.command("vault_sync.py", context.workspace.root, "--apply")
    return result


def propose(context: Context, run: Run, queue: Queue, candidate: Candidate, left_out: str = "") -> Json:
    """Queue all that a candidate holds, and write nothing to memory. Its blocks count as read: the queue has them."""
    record = new_record(context, run)
    record.edits = [edit for edit in candidate.edits if edit.kind == "answer"]
    if candidate.after:
        candidate = with_standing_line(context, candidate)
    diff = diffs.diff(candidate.before, candidate.after, context.screen)
    record.confirmation = files.sha256(diff.encode("utf-8", "replace")) or ""
    record.texts = {path: records.text_hash(text) for path, text in candidate.before.items()}
    record.receipt.marks = {table: scopes for table, scopes in candidate.marks.items() if table in cursor.OF_READING}
    candidate = _admit(run, queue, record, candidate)
    summary = telling.summary(context, candidate._replace(held=()), candidate.index_size(context), left_out)
    # The index has been looked at, and is not proposed for shrinking again until it changes.
    context.state = context.state._replace(last_run_id=run.id, index_irreducible=True)
    _note_night(context, record, candidate)
    if candidate.held:
        run.attach("changes.diff", diff.encode("utf-8", "replace"))
        for path, text in candidate.after.items():
            run.attach(f"proposed/{path}", text.encode())
    write(context, run, queue, record, None, summary)
    if not candidate.held:
        return {"ok": True, "status": run.status, "runId": run.id, "summary": summary, "held": []}
    if len(diff) > _DIFF_CHARS:
        diff = diff[:_DIFF_CHARS].rpartition("\n")[0] + "\n[cut to fit; see diffFile]\n"
    return {
        "ok": True,
        "status": run.status,
        "runId": run.id,
        "summary": f"Proposed: {summary}" + ("; a vault sync follows" if context.settings.vault_enabled else ""),
        "diff": diff,
        "diffFile": f"{context.workspace.root}/{run.folder}/changes.diff",
        **queue.report(run.id),
        "next": "Show the owner the summary and the diff, then stop. Only their own reply decides.",
    }


def write(context: Context, run: Run, queue: Queue, record: Record, contents: Contents | None, summary: str) -> None:
    """Write a run as one: memory's new `contents` (None if not even a notice may be written), its record and the cache.

    The order matters to whoever reads while it is half done: what is about to leave is in the backups and the
    record first, and blocks count as read only at the end.
    """
    memory, workspace = context.memory, context.workspace
    was_reviewed = context.state.reviewed_index == files.sha256(memory.data(INDEX))
    record.index_bytes = [memory.size(INDEX)]
    new = _with_notice(context, queue, dict(contents)) if contents is not None else {}
    old = {path: memory.data(path) for path in new}
    live = [memory.step(path, new[path]) for path in sorted(new, key=lambda path: _writing_order(path, new[path]))]
    for path, data in new.items():
        memory.take(path, data)
        record.texts[path] = records.text_hash(memory.text(path) or "")
    record.index_bytes.append(memory.size(INDEX))
    if was_reviewed or context.state.last_run_id == run.id:
        context.state = context.state._replace(reviewed_index=files.sha256(memory.data(INDEX)) or "")

    queue.close_ended_questions()
    record.edits = [edit._replace(id=f"C{number}") for number, edit in enumerate(record.edits, 1)]
    receipt = record.receipt
    receipt.state, receipt.closes = context.state, queue.closed
    cursor.mark_all(receipt.unmarks, queue.unread)
    receipt.opens = {key: code for key, code in queue.opened.items() if key not in queue.closed}
    marks = superseding.steps(context, record)
    receipt_step = context.enter(receipt)
    books = context.steps()

    backups, planned = [], []
    for path, data in old.items():
        backup = None
        # A rewind is final. Git would take a copy of what it deletes for a rename, and two machines' would conflict.
        if data is not None and record.route != "forget" and (record.previous or new[path] is not None):
            backup = f"{run.folder}/files/{path}.bak"
            backups.append(Step(backup, data))
        digest = files.sha256(data)
        planned.append({"path": path, "existed": data is not None, "originalSha256": digest, "backupPath": backup})
    is_waiting = contents is None and any(item.code != QUESTION for item in record.items)
    manifest = run.ended(
        "awaiting_review" if is_waiting else "committed",
        plannedFiles=planned,
        commitStartedAt=clock.stamp(),
        committedAt=clock.stamp(),
        appliedFiles=list(new),
        finalFiles={path: files.sha256(data) for path, data in new.items()},
        stateSha256=files.sha256(books[-1].data),
        summary=summary,
    )
    cited = {block.path for item in queue.changes for block in item.edit.sources}
    steps = [
        *backups,
        record.step(),
        *live,
        *notice.steps(context, queue, writes_memory=contents is not None),
        *marks,
        receipt_step,
        *books,
        *(reader.spent_chat(context, cited) if receipt.marks else ()),
        *run.attachments,
        manifest,
        *run.release(),
    ]
    journal.commit(workspace, run.id, steps, run.scratch("edits.txt", "candidate"))
    if record.route != "undo":  # or it would prune what the next undo needs
        with suppress(OSError, BadFileError):  # the commit stands; the next one prunes again
            runs.prune(workspace, context.settings.keep_runs, context.first_run, run.id)


def _admit(run: Run, queue: Queue, record: Record, candidate: Candidate) -> Candidate:
    """Queue the candidate's held changes and questions, and return it with those that did not wait already."""
    queue.admit(record, [*candidate.held, *(Item(flag, QUESTION) for flag in candidate.flags)])
    record.edits += [item.edit for item in record.items if item.code == QUESTION]
    record.remarks = [*candidate.remarks, *queue.keep_up(record)]
    queue.wind_up(run, record, "committed" if record.route == "held" else "candidate_rejected")
    return candidate._replace(held=[item for item in record.items if item.code != QUESTION], remarks=record.remarks)


def _note_night(context: Context, record: Record, candidate: Candidate) -> None:
    """Start the wait for the next night, and forget the failures before this one."""
    context.state = context.state._replace(last_run_at=clock.stamp())
    if record.route == "rules":
        context.state = context.state._replace(last_autodream_at=clock.stamp())
    read = {f"{scope} {key}" for scopes in candidate.marks.values() for scope, keys in scopes.items() for key in keys}
    strikes = {key: count for key, count in context.setbacks.strikes.items() if key not in read}
    if candidate.reader_failed:
        context.setbacks.count("SECOND_READER_FAILED")
    else:
        context.setbacks = Setbacks()
        context.setbacks.strikes = strikes


def _with_notice(context: Context, queue: Queue, contents: Contents) -> Contents:
    memory = context.memory
    if memory.text(INDEX) is not None and not memory.is_read_only(INDEX):
        index = decode(contents.get(INDEX, memory.data(INDEX)) or b"", INDEX)
        if (noticed := notice.in_index(context, queue, index.text)) != index.text:
            contents[INDEX] = index.encode(noticed)
    return contents


def _writing_order(path: str, data: bytes | None) -> tuple[bool, bool, bool, str]:
    """Sort topics, the index, then the topics that go: a reader never meets a pointer to a file that is not there."""
    return path == DIARY, data is None, path == INDEX, path
