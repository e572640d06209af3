"""Finishing or clearing what an earlier run left, so that the next goes ahead unaided."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import cast

from _dream import cli, clock, files
from _dream.errors import BadFileError, DreamError, Json
from _dream.store import cursor, held, journal, legacy, runs, stat_cache, state
from _dream.store.journal import Step
from _dream.store.manifest import Manifest
from _dream.store.runs import Run
from _dream.workspace import BACKUPS, STATE_DIR, UNDO_RECORD, Workspace, parse_json

from .context import Context

PROPOSAL_DAYS = 7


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
        if workspace.joined:
            from .rejoin import rejoin

            rejoin(context)
        context.just_finished = intent.run_id if intent else None
        yield context


def answer_to_retry(context: Context, run_id: str | None = None, route: str | None = None) -> Json | None:
    """If a command was cut off and is given again, `writing` has just finished its commit. This is its answer."""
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
        or has_lapsed(context)
        or any(each.has_lapsed for each in held.load(workspace))
        or (context.is_new and any(legacy.unfinished(workspace)))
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
            _finish_legacy(run)
        files.remove_tree(workspace.path(legacy.V2_LOCK))
    if holder and "route" in holder.manifest:
        close(context, holder, f"Its lease of {runs.LEASE_MINUTES} minutes ran out.", failed=True)
    elif lease:
        _drop_stray_lease(context, lease)
    lapse(context)
    for waiting in [each for each in held.load(workspace) if each.has_lapsed]:
        from . import settling  # this is work, on a night that may have no other

        settling.lapse(context, waiting)


def _refuse_if_live(workspace: Workspace, lease: runs.Lease | None, holder: Run | None) -> None:
    # An earlier release does not take our `flock`, so its lease counts before it has a manifest.
    if lease and lease.is_live and (holder or not (lease.renewed_at or _has_manifest(workspace, lease))):
        raise _active(holder or Run(workspace, lease.run_id, {}))


def _drop_stray_lease(context: Context, lease: runs.Lease) -> None:
    workspace = context.workspace
    if lease.renewed_at and runs.is_id(lease.run_id) and not _has_manifest(workspace, lease):
        files.remove_tree(workspace.path(f"{BACKUPS}/{lease.run_id}"))  # it died while it was being opened
    for run in () if lease.run_id else runs.readable(workspace):  # a damaged lock could be any open run's
        if run.status == runs.OPEN and "route" in run.manifest:
            close(context, run, "Its lease was lost.", failed=False)
    files.remove(workspace.path(runs.LOCK))


def waiting_proposal(context: Context) -> Json:
    """What the owner needs in order to answer."""
    root, run_id = context.workspace.root, context.state.proposal or ""
    run = _holder(context.workspace, runs.Lease(run_id, "")) or Run.new(context.workspace, run_id, "short")
    digest = str(run.manifest.get("diffSha256"))
    return {
        "message": f"Run {run_id} waits for the owner's review.",
        "proposal": {
            "runId": run_id,
            "diffFile": f"{root}/{run.folder}/changes.diff",
            "diffSha256": digest,
            "approve": cli.command("run_guard.py", "approve", root, run_id, "--confirm", digest),
            "reject": cli.command("run_guard.py", "reject", root, run_id),
        },
    }


def lapse(context: Context) -> None:
    if has_lapsed(context):
        unanswered = f"The owner did not answer within {PROPOSAL_DAYS} days."
        withdraw_proposal(context, "Its proposal was lost." if _is_lost(context) else unanswered)


def close(context: Context, run: Run, reason: str, failed: bool, steps: Sequence[Step] = ()) -> None:
    """End a run that wrote nothing. Its blocks stay pending; if it `failed`, the next batch is half the size."""
    context.establish()
    after = context.state
    offered = [f"{scope} {key}" for scope, keys in run.manifest.get("offered", {}).items() for key in keys.split()]
    if failed and offered:
        strikes = {**(after.strikes or {}), **{key: (after.strikes or {}).get(key, 0) + 1 for key in offered}}
        after = after._replace(batch_blocks=(len(offered) + 1) // 2, strikes=strikes)
    if after.proposal == run.id:
        after = after._replace(proposal=None, proposed_at=None)
    manifest = run.rejected(reason)
    scratch = [*run.scratch(), *_private_drafts(context, run)]
    journal.commit(context.workspace, run.id, [*steps, after.step(), manifest, *release(run)], scratch)
    context.state = after


def withdraw_proposal(context: Context, reason: str) -> None:
    run_id = context.state.proposal or ""
    run = Run.new(context.workspace, run_id, "short")
    with suppress(BadFileError):
        run = Run.find(context.workspace, run_id) or run
    if run.is_unfinished:
        close(context, run, reason, failed=False)
    else:  # it was answered on another machine, and its manifest says how
        context.state = context.state._replace(proposal=None, proposed_at=None)
        journal.commit(context.workspace, "", [context.state.step()])


def release(run: Run) -> list[Step]:
    """The step that gives up the lease, if this run holds it."""
    return [Step(runs.LOCK, None)] if run.holds_lease else []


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
        if any(each and each.run_id == run_id and each.is_live for each in _leases(workspace)):
            raise _active(run)
    if intent:
        _offer_again(run, intent)
        if (known := state.load(workspace)) and known.proposal == run_id:
            journal.apply(workspace, known._replace(proposal=None, proposed_at=None).step())
    run.save_acknowledged()
    if run.holds_lease:
        files.remove(workspace.path(runs.LOCK))
    if (v2_lease := legacy.v2_lease(workspace)) and v2_lease.run_id == run_id:
        files.remove_tree(workspace.path(legacy.V2_LOCK))
    if intent:
        journal.abandon(workspace, intent)  # last, so that a crash before it leaves the run waiting
    return run.outline()


def _private_drafts(context: Context, run: Run) -> Iterator[str]:
    """A closed run keeps what the agent wrote, to copy from, unless it holds private text or cannot be checked."""
    drafts = (f"{run.folder}/edits.txt", f"{run.folder}/candidate/")
    for path in (path for path in run.workspace.files_under(run.folder) if path.startswith(drafts)):
        try:
            text = run.workspace.text(path)
        except BadFileError:
            yield path
        else:
            if (
                any(context.screen.file(path.removeprefix(run.folder), text).guarded())
                or context.screen.text(text) != text
            ):
                yield path


def _finish(workspace: Workspace, intent: journal.Intent) -> None:
    if _is_complete(workspace, intent):
        intent = intent._replace(steps=[step for step in intent.steps if not step.is_live])
    elif edited := journal.edited(workspace, intent.steps):
        raise _incomplete(_preserved(workspace, intent), edited)
    files.sync_folder(workspace.path(STATE_DIR))  # its writer may have been killed before the intent was durable
    journal.play(workspace, intent)


def _is_complete(workspace: Workspace, intent: journal.Intent) -> bool:
    """The manifest is written after memory, so an edit found then is an ordinary edit on top of the commit."""
    path = f"{BACKUPS}/{intent.run_id}/manifest.json"
    intended = intent.data(path)
    return intended is not None and workspace.read(path) == intended


def _offer_again(run: Run, intent: journal.Intent) -> None:
    """Nobody knows which side the owner kept, so no block of that commit, or of the one it undid, counts as read."""
    workspace, path = run.workspace, f"{BACKUPS}/{run.manifest.get('undoes', run.id)}/{UNDO_RECORD}"
    if record := intent.data(path) or workspace.read(path):
        files.remove(workspace.path(stat_cache.PATH))
        marks = cursor.Cursor(workspace)
        marks.remove(parse_json(record, path).get("consumed", {}))
        for step in marks.take_steps():
            journal.apply(workspace, step)


def _leases(workspace: Workspace) -> tuple[runs.Lease | None, runs.Lease | None]:
    return runs.lease(workspace), legacy.v2_lease(workspace)


def _has_manifest(workspace: Workspace, lease: runs.Lease) -> bool:
    return workspace.exists(f"{BACKUPS}/{lease.run_id}/manifest.json")


def _holder(workspace: Workspace, lease: runs.Lease | None) -> Run | None:
    """The unfinished run behind a lease. There is none if its `start` died before it wrote a manifest."""
    with suppress(DreamError):
        run = Run.find(workspace, lease.run_id) if lease else None
        return run if run and run.is_unfinished else None
    return None


def has_lapsed(context: Context) -> bool:
    """Whether the state names a proposal that can no longer be answered."""
    if not context.state.proposal:
        return False
    return clock.hours_since(context.state.proposed_at) >= PROPOSAL_DAYS * 24 or _is_lost(context)


def is_waiting(context: Context) -> bool:
    return bool(context.state.proposal) and not has_lapsed(context)


def _is_lost(context: Context) -> bool:
    run = _holder(context.workspace, runs.Lease(context.state.proposal or "", ""))
    return run is None or not context.workspace.exists(f"{run.folder}/proposal.json")


def _finish_legacy(run: Run) -> None:
    steps = legacy.remaining_steps(run)
    if steps is None:
        raise _incomplete(run, [str(target["path"]) for target in legacy.targets(run.manifest)])
    journal.commit(run.workspace, run.id, steps or [run.settled_by_hashes(has_written=False)])
    vars(run.workspace).pop("listing", None)  # it may have made a topic


def _preserved(workspace: Workspace, intent: journal.Intent) -> Run:
    """Lay out the old and the intended files where a person can compare them."""
    folder = f"{BACKUPS}/{intent.run_id}"
    intended = parse_json(intent.data(f"{folder}/manifest.json") or b"{}", journal.PATH)
    run = Run(workspace, intent.run_id, cast(Manifest, intended))
    if (saved := _holder(workspace, runs.Lease(run.id, ""))) and saved.status == "incomplete":
        return saved
    for step in intent.steps:
        if step.data is not None and step.is_live:
            run.write(f"{legacy.copies(run.manifest)[1]}/{step.path}", step.data)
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
