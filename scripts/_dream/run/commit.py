"""An audited proposal becomes memory, or is put to the owner first."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress

from _dream import cli, clock, files
from _dream.encoding import decode
from _dream.errors import BadFileError, Json
from _dream.markdown import words
from _dream.markdown.source_block import SourceBlock
from _dream.markdown.view import size
from _dream.names import INDEX
from _dream.privacy import diffs
from _dream.privacy.screen import Screen
from _dream.store import cursor, journal, ledger, runs
from _dream.store.diary import Diary, DiaryEntry
from _dream.store.held import HeldRun
from _dream.store.journal import Step
from _dream.store.manifest import PlannedFile
from _dream.store.runs import Run
from _dream.workspace import DIARY, UNDO_RECORD

from . import held, recovery, subjects, superseding
from .candidate import Candidate, needs_standing_line, with_held_line, with_standing_line
from .context import Context
from .plan import band

PROPOSAL_SCHEMA = "signal-dreaming.proposal.v1"
UNDO_SCHEMA = "signal-dreaming.undo.v1"


def marking_as_read(candidate: Candidate, source_blocks: Sequence[SourceBlock], table: str = cursor.READ) -> Candidate:
    for source_block in source_blocks:
        cursor.mark(
            candidate.marks, cursor.SETTLED if source_block.recalled else table, source_block.scope, source_block.key
        )
    return candidate


def diary_entry(
    screen: Screen,
    run: Run,
    candidate: Candidate,
    source_blocks: Sequence[SourceBlock],
    bytes_read: int,
    left_out: str,
    remark: str,
) -> DiaryEntry:
    seconds = round(clock.hours_since(run.manifest["startedAt"]) * 3600)
    signal = [
        f"Changed daily logs: {len({source_block.path for source_block in source_blocks})}",
        f"Read: {words.counted(len(source_blocks), 'block')}, {bytes_read:,} bytes",
    ]
    names = dict.fromkeys(map(screen.text, sorted(candidate.after)))
    about = {name: subjects.of_file(candidate, name) for name in names if candidate.tally(name)}
    changed = [f"{name}: {candidate.tally(name)}" + f" ({', '.join(own)})" * bool(own) for name, own in about.items()]
    named = list(dict.fromkeys(each for own in about.values() for each in own))[: subjects.MAX_NAMED]
    return DiaryEntry(
        time=clock.now().strftime("%Y-%m-%d %H:%M"),
        trigger="auto" if run.manifest.get("scheduled") else "manual",
        duration=f"~{seconds} seconds" if seconds < 120 else f"~{round(seconds / 60)} minutes",
        signal=signal + ([f"Left out: {left_out}"] if left_out else []),
        changes=changed[:20] or ["Nothing worth keeping"],
        note=subjects.without_dead_values(candidate, screen.text(remark))
        or (f"Changed: {', '.join(named)}." if named else "No remark."),
        questions=candidate.questions()[:20],
    )


def commit_or_propose(
    context: Context, run: Run, candidate: Candidate, dream: DiaryEntry | None, left_out: str, review: bool
) -> Json:
    """Commit, or ask first. Only a change to memory needs asking."""
    candidate = with_line_if_due(context, candidate, review) if dream else candidate
    if review and candidate.after:
        return propose(context, run, candidate, dream, summary(context, candidate._replace(held=()), left_out))
    waiting = held.new_run(context, run.id, candidate.held) if candidate.held else None
    candidate = with_held_line(context, candidate, waiting)
    return commit(context, run, candidate, dream, summary(context, candidate, left_out), waiting)


def with_line_if_due(context: Context, candidate: Candidate, review: bool) -> Candidate:
    """Add the standing line. In review mode it waits for a real change, so that it is never proposed by itself."""
    return with_standing_line(context, candidate) if candidate.after or not review else candidate


def summary(context: Context, candidate: Candidate, left_out: str) -> str:
    """One line for a chat message."""
    index_size = candidate.index_size(context)
    parts = [candidate.tally() or "nothing changed"]
    if context.memory.text(INDEX) is not None:
        parts.append(f"index {index_size:,} bytes ({band(context, index_size)})")
    parts += [f"{path} could not be used" for path in (INDEX, DIARY) if context.memory.text(path) is None]
    if candidate.has_standing_line and needs_standing_line(context):
        parts.append("the index now starts with a line that sends new notes to the daily log")
    parts += candidate.changed_pins
    if candidate.held:
        parts.append(f"{words.counted(len(candidate.held), 'change')} held for the owner")
    if left_out:
        parts.append(f"left out: {left_out}")
    if flags := candidate.flags:
        lead = "a question" if len(flags) == 1 else f"{len(flags)} questions, the first"
        parts.append(f"{lead}: {words.excerpt(flags[0].reason, 200)}")
    return "; ".join(parts)


def commit(
    context: Context,
    run: Run,
    candidate: Candidate,
    dream: DiaryEntry | None,
    said: str,
    waiting: HeldRun | None = None,
) -> Json:
    """`dream` is None for a run that has nothing to tell the diary. `waiting` is what stays held of one run."""
    memory, previous = context.memory, context.state
    # Topics, the index, then the topics that go, so that a reader never meets a pointer to a file that is not there.
    contents: dict[str, bytes | None] = {
        path: memory.encode(path, text) if text or path == INDEX else None
        for path, text in sorted(candidate.after.items(), key=lambda file: (not file[1], file[0] == INDEX, file[0]))
    }
    number = previous.last_dream
    if dream and (diary_text := memory.text(DIARY)) is not None:
        diary = Diary(diary_text)
        number = max(number, diary.last_number) + 1
        contents[DIARY] = memory.encode(DIARY, diary.with_dream(number, dream))
        said = f"Dream #{number}: {said}"
    consumed = context.cursor.add(candidate.marks)
    context.state = previous._replace(
        last_run_at=clock.stamp(),
        last_run_id=run.id,
        last_dream=number,
        last_autodream_at=clock.stamp() if run.manifest["route"] == "rules" else previous.last_autodream_at,
        has_standing_line=previous.has_standing_line or candidate.has_standing_line,
        reviewed_index=files.sha256(contents.get(INDEX, memory.data(INDEX))),
        index_irreducible=candidate.irreducible,
        batch_blocks=None,
        strikes=_strikes_left(previous.strikes or {}, candidate.marks) or None,
    )
    if previous.proposal == run.id:
        context.state = context.state._replace(proposal=None, proposed_at=None)
    undo = {
        "consumed": consumed,
        "stateBefore": previous._replace(strikes=None, proposal=None, proposed_at=None).json(),
    }
    run.attach(UNDO_RECORD, files.json_bytes({"schema": UNDO_SCHEMA, **undo}, indent=None))
    write(
        context,
        run,
        contents,
        candidate.records,
        diffs.diff(candidate.before, candidate.after, context.screen),
        [waiting.step()] if waiting else [],
        summary=said,
    )
    for path, text in candidate.after.items():
        memory.assume(path, text)
    if DIARY in contents:
        memory.reread(DIARY)
    result = {"ok": True, "status": "committed", "runId": run.id, "summary": said, **held.report(context, waiting)}
    if context.settings.vault_enabled and candidate.after:
        result["vaultSync"] = cli.command("vault_sync.py", context.workspace.root, "--apply")
    return result


def _strikes_left(strikes: dict[str, int], marks: cursor.Marks) -> dict[str, int]:
    """A block that is now read need no longer be set back for the failed runs that it was in."""
    read = {f"{scope} {key}" for scopes in marks.values() for scope, keys in scopes.items() for key in keys}
    return {key: count for key, count in strikes.items() if key not in read}


def write(
    context: Context,
    run: Run,
    contents: Mapping[str, bytes | None],
    records: Sequence[ledger.Record],
    diff: str,
    extra: Sequence[Step] = (),
    keep_backups: bool = True,
    *,
    summary: str,
) -> None:
    """The one way to change live memory. The order matters to whoever reads while it is half done:
    what is about to leave is in the backups and the ledger first, and blocks count as read only at the end.
    """
    memory, workspace = context.memory, context.workspace
    old = {path: memory.data(path) for path in contents}
    backups = {path: f"{run.folder}/files/{path}.bak" for path in contents if keep_backups and old[path] is not None}
    planned: list[PlannedFile] = [
        {
            "path": path,
            "existed": data is not None,
            "originalSha256": files.sha256(data),
            "backupPath": backups.get(path),
        }
        for path, data in old.items()
    ]
    final = {path: files.sha256(data) for path, data in contents.items()}
    index_after = size(decode(contents[INDEX] or b"", INDEX).text) if INDEX in contents else memory.size(INDEX)
    index_bytes = memory.size(INDEX), index_after
    steps = [
        *(Step(backup, old[path]) for path, backup in backups.items() if workspace.read(backup) != old[path]),
        *([ledger.LedgerPage(run.id, clock.stamp(), records, index_bytes).step()] if records else []),
        *(memory.step(path, data) for path, data in contents.items()),
        *(superseding.steps(context, records) if records else []),
        *context.cursor.take_steps(),
        context.state.step(),
        *([Step(f"{run.folder}/changes.diff", diff.encode("utf-8", "replace"))] if diff else []),
        *run.attachments,
        *extra,
        run.committed(planned, final, files.sha256(context.state.step().data), summary),
        *recovery.release(run),
    ]
    journal.commit(workspace, run.id, steps, run.scratch("edits.txt", "candidate"))
    if context.settings.keep_runs and run.manifest["route"] != "undo":  # or it would prune what the next undo needs
        with suppress(OSError, BadFileError):  # the commit stands; the next one prunes again
            runs.prune(workspace, context.settings.keep_runs, run.id)


def propose(context: Context, run: Run, candidate: Candidate, dream: DiaryEntry | None, said: str) -> Json:
    """Stop short of memory, and let go of the workspace while the owner thinks."""
    diff = diffs.diff(candidate.before, candidate.after, context.screen)
    data = diff.encode("utf-8", "replace")
    digest = files.sha256(data) or ""
    kept = {
        "schema": PROPOSAL_SCHEMA,
        "before": candidate.before,
        "after": candidate.after,
        "records": [record.stored() for record in candidate.records],
        "marks": candidate.marks,
        "irreducible": candidate.irreducible,
        "dream": dream and dream.stored(),
        "summary": said,
        "changes": candidate.held,
    }
    context.state = context.state._replace(proposal=run.id, proposed_at=clock.stamp())
    steps = [
        Step(f"{run.folder}/proposal.json", files.json_bytes(kept, indent=None)),
        Step(f"{run.folder}/changes.diff", data),
        *run.attachments,
        context.state.step(),
        run.proposed(digest, said),
        *recovery.release(run),
    ]
    journal.commit(context.workspace, run.id, steps)
    return {
        "ok": True,
        "status": "awaiting_review",
        "runId": run.id,
        "summary": f"Proposed: {said}" + ("; a vault sync follows" if context.settings.vault_enabled else ""),
        "diff": diff if len(diff) <= 6000 else diff[:6000].rpartition("\n")[0] + "\n[cut to fit; see diffFile]\n",
        "held": [held.listed(each, context.screen) for each in candidate.held],
        **recovery.waiting_proposal(context)["proposal"],
        "next": "Show the owner the summary and the diff, then stop. Only their own reply decides.",
    }
