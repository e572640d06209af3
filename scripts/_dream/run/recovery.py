"""Finishing or clearing what an earlier run left, so that the next goes ahead unaided."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from _dream import cli, files
from _dream.errors import BadFileError, DreamError, Json
from _dream.store import formats, journal, legacy, runs, stat_cache, state
from _dream.store.books import RECORDS
from _dream.store.journal import Step
from _dream.store.runs import Run
from _dream.workspace import BACKUPS, STATE_DIR, Workspace, parse_json

from .context import Context

_ITS_EFFECTS = ("marks", "opens", "closes", "state")  # the parts of a receipt that hold only if its commit is whole


@contextmanager
def writing(root: str) -> Iterator[Context]:
    """Open the workspace for a command that writes. It is alone there, and no commit is half done."""
    workspace = Workspace(root)
    with files.exclusive(workspace.root):
        workspace.check_layout()
        intent = journal.pending(workspace)
        if intent:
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
    if run is None or run_id not in (None, run.id) or route not in (None, run.manifest.get("route")):
        return None
    if run.status != "committed":
        return None
    status = {"undo": "undone", "forget": "forgotten"}.get(route or "", run.status)
    about = {"ok": True, "status": status, "runId": run.id, "summary": run.manifest.get("summary", "")}
    return {**about, "errors": [], "warnings": [], "more": True}


def is_needed(context: Context) -> bool:
    workspace = context.workspace
    return (
        workspace.exists(journal.PATH)
        or any(lease and not lease.is_live for lease in _leases(workspace))
        or (context.is_new and any(legacy.unfinished(workspace)))
        or bool(context.unerased)
    )


def clear_the_way(context: Context) -> None:
    """Close whatever has expired. Raises if a run is live, or if only a person can tell what happened."""
    workspace = context.workspace
    lease, v2_lease = _leases(workspace)
    holder = _holder(workspace, lease)
    _refuse_if_live(workspace, lease, holder)
    _refuse_if_live(workspace, v2_lease, _holder(workspace, v2_lease))
    if context.is_new or v2_lease or (lease and not lease.renewed_at):
        for run in legacy.unfinished(workspace):
            if not legacy.has_written_nothing(run):
                raise _incomplete(run, [str(target["path"]) for target in legacy.targets(run.manifest)])
            journal.commit(workspace, run.id, [run.rejected("It wrote nothing.")])
        files.remove_tree(workspace.path(legacy.V2_LOCK))
    if holder and "route" in holder.manifest:
        close(context, holder, f"Its lease of {runs.LEASE_MINUTES} minutes ran out.", failed=True)
    elif lease:
        _drop_stray_lease(context, lease)


def close(context: Context, run: Run, reason: str, failed: bool, code: str = "") -> None:
    """End a run that wrote nothing. Its blocks stay pending; if it `failed`, the next batch is half the size."""
    context.establish()
    setbacks = context.setbacks
    offered = [f"{scope} {key}" for scope, keys in run.manifest.get("offered", {}).items() for key in keys.split()]
    if failed and offered:
        setbacks.batch_blocks = (len(offered) + 1) // 2
        for key in offered:
            setbacks.strikes[key] = setbacks.strikes.get(key, 0) + 1
    steps = _failed_night(context, code or "RUN_FAILED") if run.manifest.get("scheduled") else context.steps()
    scratch = [*run.scratch(), *_private_drafts(context, run)]
    journal.commit(context.workspace, run.id, [*steps, run.rejected(reason), *run.release()], scratch)


def note_failure(context: Context, code: str) -> None:
    """Count a night that could not even open a run. The host may forbid writing, so memory is left alone."""
    journal.commit(context.workspace, "", _failed_night(context, code, writes_memory=False))


def acknowledge(workspace: Workspace, run_id: str) -> Json:
    """Record that a person has looked. It restores nothing, and the run's blocks stay pending."""
    intent = journal.pending(workspace)
    if intent and intent.run_id != run_id:
        intent = None
    if intent and _is_complete(workspace, intent):
        _finish(workspace, intent)
        intent = None
    run = _preserved(workspace, intent) if intent else Run.load(workspace, run_id)
    if run.status != "incomplete":
        if not run.is_unfinished or run.status == "awaiting_review":
            run.require("incomplete")
        if any(lease and lease.run_id == run_id and lease.is_live for lease in _leases(workspace)):
            raise _active(run)
    if intent:
        _offer_again(workspace, intent)
    run.save_acknowledged()
    if run.holds_lease:
        files.remove(workspace.path(runs.LOCK))
    if (v2_lease := legacy.v2_lease(workspace)) and v2_lease.run_id == run_id:
        files.remove_tree(workspace.path(legacy.V2_LOCK))
    if intent:
        journal.abandon(workspace, intent)  # last, so that a crash before it leaves the run waiting
    return run.outline()


def _failed_night(context: Context, code: str, writes_memory: bool = True) -> list[Step]:
    from . import notice  # an idle night fails nothing

    context.setbacks.count(code)
    return [*notice.of_failure(context, writes_memory and not context.settings.review), *context.steps()]


def _refuse_if_live(workspace: Workspace, lease: runs.Lease | None, holder: Run | None) -> None:
    # An earlier tool does not take our `flock`, so its lease counts before it has a manifest.
    if lease and lease.is_live and (holder or not (lease.renewed_at or _has_manifest(workspace, lease))):
        raise _active(holder or Run(workspace, lease.run_id, {}))


def _drop_stray_lease(context: Context, lease: runs.Lease) -> None:
    workspace = context.workspace
    if lease.renewed_at and runs.is_id(lease.run_id) and not _has_manifest(workspace, lease):
        files.remove_tree(workspace.path(f"{BACKUPS}/{lease.run_id}"))  # it died while it was being opened
    if not lease.run_id:  # a damaged lock could be any open run's
        for run in runs.readable(workspace):
            if run.status == runs.OPEN and "route" in run.manifest:
                close(context, run, "Its lease was lost.", failed=False)
    files.remove(workspace.path(runs.LOCK))


def _private_drafts(context: Context, run: Run) -> Iterator[str]:
    """Yield those of the agent's drafts that hold private text or cannot be checked. The others stay, to copy from."""
    drafts = (f"{run.folder}/edits.txt", f"{run.folder}/candidate/")
    for path in (path for path in run.workspace.files_under(run.folder) if path.startswith(drafts)):
        try:
            text = run.workspace.text(path)
        except BadFileError:
            yield path
            continue
        is_guarded = any(context.screen.file(path.removeprefix(run.folder), text).guarded())
        if is_guarded or context.screen.text(text) != text:
            yield path


def _finish(workspace: Workspace, intent: journal.Intent) -> None:
    # With no run behind it, a commit changes no entry: a file that was edited since is simply left as it is.
    edited = journal.edited(workspace, intent.steps)
    if _is_complete(workspace, intent) or not intent.run_id:
        intent = intent._replace(steps=[step for step in intent.steps if step.path not in edited])
    elif edited:
        raise _incomplete(_preserved(workspace, intent), edited)
    files.sync_folder(workspace.path(STATE_DIR))  # its writer may have been killed before the intent was durable
    journal.play(workspace, intent)


def _is_complete(workspace: Workspace, intent: journal.Intent) -> bool:
    """Whether memory was written in full, so that an edit found now is an ordinary one on top of the commit."""
    path = f"{BACKUPS}/{intent.run_id}/manifest.json"  # which is written after memory
    intended = intent.data(path)
    return intended is not None and workspace.read(path) == intended


def _offer_again(workspace: Workspace, intent: journal.Intent) -> None:
    """Nobody knows which side the owner kept. So the run's record stays, but it has read and settled nothing."""
    path = formats.path_of_run(RECORDS, intent.run_id)
    if data := intent.data(path):
        record = parse_json(data, path)
        receipt = {key: part for key, part in record["receipt"].items() if key not in _ITS_EFFECTS}
        journal.apply(workspace, Step(path, files.json_bytes({**record, "receipt": receipt}, indent=None)))
        for outdated in (formats.path_of_run(state.RECEIPTS, intent.run_id), state.PATH, stat_cache.PATH):
            files.remove(workspace.path(outdated))


def _leases(workspace: Workspace) -> tuple[runs.Lease | None, runs.Lease | None]:
    return runs.lease(workspace), legacy.v2_lease(workspace)


def _has_manifest(workspace: Workspace, lease: runs.Lease) -> bool:
    return workspace.exists(f"{BACKUPS}/{lease.run_id}/manifest.json")


def _holder(workspace: Workspace, lease: runs.Lease | None) -> Run | None:
    """Return the unfinished run behind a lease. There is none if its `start` died before it wrote a manifest."""
    with suppress(DreamError):
        run = Run.find(workspace, lease.run_id) if lease else None
        return run if run and run.is_unfinished else None
    return None


def _preserved(workspace: Workspace, intent: journal.Intent) -> Run:
    """Lay out the old and the intended files where a person can compare them."""
    folder = f"{BACKUPS}/{intent.run_id}"
    run = Run(workspace, intent.run_id, parse_json(intent.data(f"{folder}/manifest.json") or b"{}", journal.PATH))
    if (saved := _holder(workspace, runs.Lease(run.id, ""))) and saved.status == "incomplete":
        return saved
    for step in intent.steps:
        if step.data is not None and step.is_live:
            run.write(f"candidate/{step.path}", step.data)
        elif step.path.startswith(f"{folder}/files/"):
            journal.apply(workspace, step)
    run.save_incomplete()
    return run


def _incomplete(run: Run, edited: list[str]) -> DreamError:
    old, new = (f"{run.folder}/{name}/" for name in legacy.copies(run.manifest))
    planned = ", ".join(str(target["path"]) for target in legacy.targets(run.manifest))
    ack = cli.command("run_guard.py", "ack-incomplete", run.workspace.root, run.id, "--confirm", run.id)
    if run.manifest.get("route") == "forget":  # it keeps no backup, and has no blocks to offer again
        advice = f"The owner gives the `forget` again, after running: {ack}"
    else:
        advice = (
            f"The owner compares {planned} with the copies in {old} (before) and {new} (intended), "
            f"edits the live files until they are right, and runs: {ack}"
        )
    message = f"Run {run.id} was cut off while committing, and these may have been edited since: {', '.join(edited)}."
    return DreamError("INCOMPLETE_RUN", message, advice, runId=run.id, status="incomplete", command=ack)


def _active(run: Run) -> DreamError:
    advice = f"Stop. It ends by itself {runs.LEASE_MINUTES} minutes after its last command."
    if run.manifest.get("route") == "short":
        first_page = cli.command("run_guard.py", "page", run.workspace.root, run.id, "1")
        advice += f" If it is your own run, go on with: {first_page}"
    return DreamError("RUN_ACTIVE", f"Run {run.id} is under way.", advice, runId=run.id)
