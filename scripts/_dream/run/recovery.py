"""Finishing or clearing what an earlier run left, so that the next goes ahead unaided."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from _dream import cli, clock, files
from _dream.errors import BadFileError, DreamError, Json
from _dream.store import formats, journal, runs, stat_cache
from _dream.store.journal import Intent, Step
from _dream.store.runs import Lease, Run
from _dream.workspace import BACKUPS, STATE_DIR, Workspace, parse_json

from .context import Context

if TYPE_CHECKING:
    from _dream.privacy.screen import Screen


@contextmanager
def writing(root: str) -> Iterator[Context]:
    """Open the workspace for a command that writes. It is alone there, and no commit is half done."""
    workspace = Workspace(root)
    with files.exclusive(workspace.root):
        workspace.check_layout()
        if intent := journal.pending(workspace):
            _finish(workspace, intent)
        context = Context(workspace)
        if context.upgrade:
            journal.commit(workspace, "", context.upgrade)
            context = Context(Workspace(root))
        if not context.is_new:
            context.establish()
        context.just_finished = intent.run_id if intent else ""
        yield context


def answer_to_retry(context: Context, run_id: str | None = None, route: str | None = None) -> Json | None:
    """Return the answer to a command that was cut off and is given again: `writing` has just finished its commit."""
    run = Run.find(context.workspace, context.just_finished) if context.just_finished else None
    if not run or run.status != "committed" or run_id not in (None, run.id):
        return None
    if route not in (None, run.manifest.get("route")):
        return None
    status = {"undo": "undone", "forget": "forgotten"}.get(route or "", run.status)
    about = {"ok": True, "status": status, "runId": run.id, "summary": run.manifest.get("summary", "")}
    return {**about, "errors": [], "warnings": [], "more": True}


def is_needed(context: Context) -> bool:
    workspace = context.workspace
    return (
        workspace.exists(journal.PATH)
        or any(not lease.is_live for lease in runs.leases(workspace))
        or (context.is_new and any(run.is_unfinished for run in runs.readable(workspace)))
        or bool(context.unerased)
    )


def clear_the_way(context: Context) -> None:
    """Close every run that was left open. Raises if one is live, or if only a person can tell what happened."""
    workspace = context.workspace
    leases = runs.leases(workspace)
    if not (leases or context.is_new):
        return
    for lease in leases:
        _refuse_if_live(workspace, lease)
    for run in runs.readable(workspace):
        if run.is_unfinished and "route" not in run.manifest:  # V2's or V3's
            if not _has_written_nothing(run):
                raise _incomplete(run, list(run.targets()))
            journal.commit(workspace, run.id, [run.rejected("It wrote nothing.")])
        elif run.status == runs.OPEN and run.is_unfinished:
            reason = f"Its lease of {runs.LEASE_MINUTES} minutes ran out, or was lost."
            close(context, run, reason, failed=run.holds_lease)
    for lease in leases:
        if lease.renewed_at and runs.is_id(lease.run_id) and not _has_manifest(workspace, lease):
            files.remove_tree(workspace.path(f"{BACKUPS}/{lease.run_id}"))  # it died while it was being opened
        files.remove_tree(workspace.path(lease.path))


def close(context: Context, run: Run, reason: str, failed: bool, code: str = "") -> None:
    """End a run that wrote nothing. Its blocks stay pending; if it `failed`, the next batch is half the size."""
    context.establish()
    if failed:
        context.setbacks.strike(run.manifest.get("offered", {}))
    steps = _failed_night(context, code or "RUN_FAILED") if run.manifest.get("scheduled") else context.steps()
    scratch = [*run.scratch(), *_private_drafts(run, context.screen)]
    journal.commit(context.workspace, run.id, [*steps, run.rejected(reason), *run.release()], scratch)


def note_failure(context: Context, code: str) -> None:
    """Count a night that could not even open a run. The host may forbid writing, so memory is left alone."""
    journal.commit(context.workspace, "", _failed_night(context, code, writes_memory=False))


def acknowledge(workspace: Workspace, run_id: str) -> Json:
    """Record that a person has looked. It restores nothing, and the run's blocks stay pending."""
    intent = journal.pending(workspace)
    if intent and (intent.run_id != run_id or _is_complete(workspace, intent)):
        intent = None
    run = _preserved(workspace, intent) if intent else Run.load(workspace, run_id)
    if not run.is_unfinished or run.status == "awaiting_review":
        run.require("incomplete")
    leases = [lease for lease in runs.leases(workspace) if lease.run_id == run_id]
    for lease in leases:
        if run.status != "incomplete":
            _refuse_if_live(workspace, lease)
    if intent:
        _offer_again(workspace, intent)
    journal.apply(workspace, run.ended("incomplete", reviewedAt=clock.stamp()))
    for lease in leases:
        files.remove_tree(workspace.path(lease.path))
    if intent:
        journal.abandon(workspace, intent)  # last, so that a crash before it leaves the run waiting
    return run.outline()


def _failed_night(context: Context, code: str, writes_memory: bool = True) -> list[Step]:
    from . import notice  # an idle night fails nothing

    context.setbacks.count(code)
    return [*notice.of_failure(context, writes_memory and not context.settings.review), *context.steps()]


def _refuse_if_live(workspace: Workspace, lease: Lease) -> None:
    holder = next((run for run in runs.readable(workspace) if run.id == lease.run_id and run.is_unfinished), None)
    # V2 and V3 do not take our `flock`, so their lease counts before its run has a manifest.
    is_starting = not lease.renewed_at and not _has_manifest(workspace, lease)
    if lease.is_live and (holder or is_starting):
        advice = f"Stop. It ends by itself {runs.LEASE_MINUTES} minutes after its last command."
        if holder and holder.manifest.get("route") == "short":
            first_page = cli.command("run_guard.py", "page", workspace.root, holder.id, "1")
            advice += f" If it is your own run, go on with: {first_page}"
        raise DreamError("RUN_ACTIVE", f"Run {lease.run_id} is under way.", advice, runId=lease.run_id)


def _has_manifest(workspace: Workspace, lease: Lease) -> bool:
    return workspace.exists(f"{BACKUPS}/{lease.run_id}/manifest.json")


def _has_written_nothing(run: Run) -> bool:
    """Return whether an unfinished run of V2 or V3 certainly left live memory as it found it."""
    if run.status in ("planned", "started", "staged"):
        return True
    with suppress(BadFileError):
        return all(files.sha256(run.workspace.read(path)) == old for path, old in run.targets().items())
    return False


def _private_drafts(run: Run, screen: Screen) -> Iterator[str]:
    """Yield those of the agent's drafts that hold private text or cannot be checked. The others stay, to copy from."""
    for path in run.workspace.files_under(run.folder):
        name = path.removeprefix(run.folder)
        if name.startswith(("/edits.txt", "/candidate/")):
            try:
                text = run.workspace.text(path)
                if any(screen.file(name, text).guarded()) or screen.text(text) != text:
                    yield path
            except BadFileError:
                yield path


def _finish(workspace: Workspace, intent: Intent) -> None:
    """Play a commit that was cut off. One with no run behind it changes no entry, so an edited file is just left."""
    edited = journal.edited(workspace, intent.steps)
    if edited and intent.run_id and not _is_complete(workspace, intent):
        raise _incomplete(_preserved(workspace, intent), edited)
    files.sync_folder(workspace.path(STATE_DIR))  # its writer may have been killed before the intent was durable
    journal.play(workspace, intent._replace(steps=[step for step in intent.steps if step.path not in edited]))


def _is_complete(workspace: Workspace, intent: Intent) -> bool:
    """Return whether memory was written in full, so that an edit found now is an ordinary one on top of the commit."""
    path = f"{BACKUPS}/{intent.run_id}/manifest.json"  # which is written after memory
    intended = intent.data(path)
    return intended is not None and workspace.read(path) == intended


def _offer_again(workspace: Workspace, intent: Intent) -> None:
    """Keep the run's record, but as one that read and settled nothing: nobody knows which side the owner kept."""
    path = formats.path_of_run(formats.RECORDS, intent.run_id)
    if data := intent.data(path):
        record = parse_json(data, path)
        for effect in ("marks", "opens", "closes", "state"):
            record["receipt"].pop(effect, None)
        journal.apply(workspace, Step(path, files.json_bytes(record, indent=None)))
        for outdated in (formats.path_of_run(formats.RECEIPTS, intent.run_id), formats.STATE, stat_cache.PATH):
            files.remove(workspace.path(outdated))


def _preserved(workspace: Workspace, intent: Intent) -> Run:
    """Mark the run as incomplete, and lay out the old and the intended files where a person can compare them."""
    manifest = intent.data(f"{BACKUPS}/{intent.run_id}/manifest.json") or b"{}"
    run = Run(workspace, intent.run_id, parse_json(manifest, journal.PATH))
    for step in intent.steps:
        if step.data is not None and step.is_live:
            run.write(f"candidate/{step.path}", step.data)
        elif step.path.startswith(f"{run.folder}/files/"):
            journal.apply(workspace, step)
    for intended in ("committedAt", "appliedFiles", "stateSha256"):
        run.manifest.pop(intended, None)
    reason = "Files were edited mid-commit."
    run.save({"status": "incomplete", "incompleteAt": clock.stamp(), "incompleteReason": reason})
    return run


def _incomplete(run: Run, edited: list[str]) -> DreamError:
    old, new = run.copies()
    ack = cli.command("run_guard.py", "ack-incomplete", run.workspace.root, run.id, "--confirm", run.id)
    advice = (
        f"The owner compares {', '.join(run.targets())} with the copies in {old}/ (before) and {new}/ (intended), "
        f"edits the live files until they are right, and runs: {ack}"
    )
    if run.manifest.get("route") == "forget":  # it keeps no backup, and has no blocks to offer again
        advice = f"The owner gives the `forget` again, after running: {ack}"
    message = f"Run {run.id} was cut off while committing, and these may have been edited since: {', '.join(edited)}."
    return DreamError("INCOMPLETE_RUN", message, advice, runId=run.id, status="incomplete", command=ack)
