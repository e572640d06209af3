"""Taking back a run, or some of its changes, by making the inverse of what its record holds."""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from _dream import cli, files
from _dream.edits.draft import Draft
from _dream.encoding import decode
from _dream.errors import DreamError, Finding, Json, as_json
from _dream.markdown import pointers, words
from _dream.output import Result
from _dream.privacy import secrets
from _dream.privacy.screen import PRIVATE
from _dream.replay.redraft import Redraft, is_pointer
from _dream.replay.trail import undone_whole
from _dream.run import commit, recovery, telling
from _dream.run.candidate import examine, policy_of
from _dream.run.context import Context
from _dream.run.queue import Queue
from _dream.store import cursor, records, runs
from _dream.store.memory import Memory
from _dream.store.records import Edit, Record
from _dream.store.runs import Run
from _dream.workspace import BACKUPS, DIARY

from .eraser import MARK

# The owner's word overrules the audit here; these findings are still worth hearing.
_WORTH_SAYING = ("MEMORY_HARD_LIMIT", "MEMORY_SOFT_LIMIT", "SECRET_PATTERN", "BROKEN_POINTER")
_IN_THE_WAY = "Nothing was changed. Undo the later run that `transaction_list.py --why` names, or use --only."


def undo(args: argparse.Namespace) -> Result:
    with recovery.writing(args.workspace) as context:
        if answer := recovery.answer_to_retry(context, route="undo"):
            return Result(answer)
        recovery.clear_the_way(context)
        target, gone = _target(context, args.run)
        edited = _edited(context.memory, target)
        if edited and not args.run:
            name = context.screen.text(edited[0])
            message = f"{name} was edited after run {target.run_id}, and undoing the run would overwrite that."
            again = cli.command("run_guard.py", "undo", context.workspace.root, target.run_id)
            advice = f"Nothing was changed. To take back only its entries, and keep that edit, run: {again}"
            raise DreamError("LIVE_HASH_CHANGED", message, advice, file=name)
        edits = [edit for edit in _chosen(target, args.only) if edit.id not in gone]
        return Result(_take_back(context, target, edits, bool(args.only), is_untouched=not (edited or gone)))


def _target(context: Context, run_id: str | None) -> tuple[Record, set[str]]:
    """Return the record to take back, and the ids of those of its changes that are undone already."""
    workspace = context.workspace
    wanted = run_id or context.state.last_run_id
    target = records.load(workspace, wanted) if runs.is_id(wanted) else None
    if target is None and run_id:
        Run.load(workspace, run_id).require("committed")
    later = records.after(workspace, target.run_id) if target else []
    undos = records.undone(later)
    if target and run_id and not _changes(target):  # a review: what changed memory was its approval
        own = {item.key for item in target.items}
        for record in later:
            is_approval = record.route == "held" and own & record.receipt.closes.keys() and _changes(record)
            if is_approval and record.run_id not in undos:
                target = record
    if target is None or target.previous is None or target.run_id in undone_whole(later):
        message = "There is no such run to undo: it was undone already, is an undo or a forget, or ran elsewhere."
        raise DreamError("NOTHING_TO_UNDO", message, "transaction_list.py --since shows what each run did.")
    return target, {change_id for record in undos.get(target.run_id, ()) for change_id in record.undone_ids}


def _take_back(context: Context, target: Record, edits: list[Edit], is_part: bool, is_untouched: bool) -> Json:
    """Undo the edits. The last run goes as if it had never run; an earlier one's blocks stay read, lest it recur."""
    queue = Queue(context)
    is_exact = is_untouched and not is_part
    rewinds = is_exact and target.run_id == context.state.last_run_id
    warnings: list[Finding] = []
    contents = _backups(context.memory, target, rewinds) if is_exact else None
    if contents is None:
        contents = _inverted(queue, target, edits, warnings)
    if is_part and not contents:
        message = f"Those changes of run {target.run_id} were undone or forgotten already."
        code = "FORGOTTEN" if warnings else "NOTHING_TO_UNDO"
        raise DreamError(code, message, "A new line in today's log can restate a fact.")
    if not is_part:
        queue.close([item for item in queue.items if item.key in target.receipt.opens])
        queue.reopen(_still_standing(context, target))

    texts = {path: decode(data or b"", path).text for path, data in contents.items() if path != DIARY}
    verdict = examine(context, Draft(context.memory), texts, [], policy_of(context)._replace(is_approved=True))
    for finding in verdict.errors + verdict.warnings:
        if is_part and finding.code == "PRIVATE_EXPOSED":
            raise DreamError(finding.code, finding.message, "Nothing was changed. Undo the whole run.")
        if finding.code in _WORTH_SAYING:
            warnings.append(finding)

    run = Run.new(context.workspace, runs.next_id(context.workspace), "undo")
    ids = [edit.id for edit in edits]
    record = commit.new_record(context, run)
    record.undoes, record.undone_ids = target.run_id, ids if is_part else []
    record.edits = [edit._replace(reason=f"undo of run {target.run_id}") for edit in verdict.candidate.edits]
    if rewinds or not _changes(target):
        run.manifest["undoes"] = target.run_id
        record.previous, record.receipt.unmarks = None, target.receipt.marks
        summary = f"Undid run {target.run_id}: {words.counted(len(contents), 'file')} restored"
        summary += "; its blocks are pending." if cursor.READ in target.receipt.marks else "."
        if rewinds and target.previous:
            context.state = target.previous
    else:
        run.manifest.update(reverts=target.run_id, revertedIds=ids)
        # What comes back keeps the age and the origin that the cursor knows it by.
        record.receipt.marks = {cursor.GONE: verdict.candidate.marks.get(cursor.GONE, {})}
        summary = f"Undid {words.counted(len(edits), 'change')} of run {target.run_id}; later work stays."
        context.state = context.state._replace(last_run_id=run.id)
    result = {"ok": True, "status": "undone", "runId": run.id, "undone": target.run_id, "ids": ids, "summary": summary}
    result.update(restored=list(map(context.screen.text, contents)), warnings=as_json(warnings))
    if record.edits and DIARY not in contents:
        told = telling.diary_entry(context.screen, verdict.candidate, [], note=summary)
        contents.update(commit.in_diary(context, told._replace(is_dream=False)))
    queue.wind_up(run, record)
    commit.write(context, run, queue, record, contents, summary)
    return result


def _still_standing(context: Context, target: Record) -> list[str]:
    """Return the items that a run closed, less those whose own run another undo has taken back."""
    closed = target.receipt.closes
    later = records.after(context.workspace, min(closed)) if closed else []
    gone = undone_whole([record for record in later if record.run_id != target.run_id])
    return [key for key in closed if key.partition("/")[0] not in gone]


def _changes(record: Record) -> list[Edit]:
    return [edit for edit in record.edits if edit.kind in records.OF_MEMORY]


def _chosen(target: Record, only: Sequence[str] | None) -> list[Edit]:
    """Return the changes that `only` names, as ids or as ranges such as C4-C9; or all."""
    changes = _changes(target)
    if not only:
        return changes
    ids, wanted = [edit.id for edit in changes], set()
    for part in ",".join(only).upper().split(","):
        first, _, last = part.partition("-")
        if first not in ids or (last or first) not in ids[ids.index(first) :]:
            message = f"{words.excerpt(part, 20)} is no change that run {target.run_id} made to memory."
            raise DreamError("UNKNOWN_ID", message, "transaction_list.py gives the ids, with --since or --why.")
        wanted.update(ids[ids.index(first) : ids.index(last or first) + 1])
    return [edit for edit in changes if edit.id in wanted]


def _edited(memory: Memory, record: Record) -> list[str]:
    """Return the files, less the diary, that are no longer as the run left them. A review left none."""
    written = record.texts if _changes(record) or DIARY in record.texts else {}
    return [path for path in written if path != DIARY and records.text_hash(memory.text(path) or "") != written[path]]


def _backups(memory: Memory, target: Record, rewinds: bool) -> dict[str, bytes | None] | None:
    """Return the run's files byte for byte as it found them, or None unless every backup is whole."""
    run = Run.find(memory.workspace, target.run_id)
    with_diary = rewinds and target.texts.get(DIARY) == records.text_hash(memory.text(DIARY) or "")
    if run is None or not (_changes(target) or with_diary):
        return None
    contents = {}
    for file in run.manifest["plannedFiles"]:
        path = file["path"]
        data = memory.workspace.read(f"{BACKUPS}/{run.id}/files/{path}.bak") if file["existed"] else None
        if files.sha256(data) != file["originalSha256"] or b"\0" in (data or b""):
            return None
        if path != DIARY or with_diary:
            contents[path if path == DIARY else memory.target(path)] = data
    return contents


def _inverted(queue: Queue, target: Record, edits: list[Edit], warnings: list[Finding]) -> dict[str, bytes | None]:
    """Return the files with the edits taken back. Raises if an entry that has to go is not as the run wrote it."""
    context = queue.context
    whole = [edit for edit in edits if not _is_lost(context, target, edit)]
    if lost := len(edits) - len(whole):
        message = f"{words.counted(lost, 'change')} stayed, since the text was forgotten or never recorded."
        warnings.append(Finding("FORGOTTEN", message))
    whole += _frames(target, whole)
    inverses = [queue.trail.followed(edit.inverse(), target.run_id) for edit in whole]
    links = pointers.Links(context.memory, {new.file: new.text for edit in inverses for new in edit.new})
    for position, edit in enumerate(inverses):  # no bare pointer returns whose file has gone since
        alive = [new for new in edit.new if not (links.broken(new.text, new.file) and is_pointer(new.text))]
        inverses[position] = edit if edit.kind == "move" else edit._replace(new=tuple(alive))
    draft = Redraft(context.memory, inverses)
    for position, cause in draft.failed.items():
        if cause.code != "ENTRY_CHANGED":
            raise DreamError(cause.code, cause.message, cause.next)
        if whole[position].kind != "layout":
            shown = whole[position].shown(context.screen, target.day)
            file, entry = shown.to or shown.file, words.excerpt(shown.new or shown.old or PRIVATE, 120)
            message = f"`{entry}` in {file} was changed or removed after run {target.run_id}."
            raise DreamError("LIVE_HASH_CHANGED", message, _IN_THE_WAY, file=file, entry=entry, id=shown.id)
    return commit.encoded(context.memory, draft.texts())


def _frames(target: Record, edits: list[Edit]) -> list[Edit]:
    """Return the other edits that took out the headings and table heads under which these entries stood."""
    needed: set[tuple[str, tuple[str, ...], str]] = set()
    for old in (old for edit in edits for old in edit.old):
        needed.update((old.file, old.headings[:depth], "") for depth in range(1, len(old.headings) + 1))
        needed.add((old.file, old.headings, old.table_head.strip()))
    frames = []
    for edit in target.edits:
        if edit.kind == "layout" and not edit.new and edit not in edits:
            old = edit.old[0]
            if (old.file, old.headings, "" if old.text.startswith("#") else old.text) in needed:
                frames.append(edit)
    return frames


def _is_lost(context: Context, target: Record, edit: Edit) -> bool:
    """Whether an edit's text was forgotten since; or was masked in the ledger of release 1.x, which kept no other."""
    texts = f"{edit.old_text}\n{edit.new_text}"
    if context.forgotten and (MARK in texts or context.screen.forgotten_on(texts) >= target.day):
        return True
    return any(placed.masked == placed.text for placed in edit.old) and (PRIVATE in texts or secrets.MASK in texts)
