"""Finishing or clearing what an earlier run left, so that the next goes ahead unaided."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from . import cli, clock
from .books import Books
from .errors import DreamError, Json
from .store import files, journal, legacy, runs
from .store.journal import Step
from .store.runs import Run
from .workspace import Workspace

PROPOSAL_DAYS = 7


@contextmanager
def writing(root: str) -> Iterator[Books]:
    """The books, for a command that writes: alone in the workspace, with no commit half done."""
    workspace = Workspace(root)
    with files.exclusive(workspace.root):
        workspace.check_layout()
        if intent := journal.pending(workspace):
            if edited := journal.edited(workspace, intent.steps):
                raise _incomplete(_preserved(workspace, intent), edited)
            journal.play(workspace, intent)
        yield Books(workspace)


def is_needed(books: Books) -> bool:
    workspace = books.workspace
    leases = (runs.lease(workspace), legacy.v2_lease(workspace))
    return (
        workspace.exists(journal.PATH)
        or any(lease and not lease.is_live for lease in leases)
        or has_lapsed(books)
        or (books.is_new and any(legacy.unfinished(workspace)))
    )


def clear_the_way(books: Books) -> None:
    """Close whatever has expired. Raises if a run is live, or if only a person can tell what happened."""
    workspace = books.workspace
    lease, v2_lease = runs.lease(workspace), legacy.v2_lease(workspace)
    holder = _holder(workspace, lease)
    for each, run in ((lease, holder), (v2_lease, _holder(workspace, v2_lease))):
        if each and each.is_live and run:
            raise _active(run)
    if books.is_new or v2_lease or (holder and "route" not in holder.manifest):
        for run in legacy.unfinished(workspace):
            _finish_legacy(run)
        files.remove_tree(workspace.path(legacy.V2_LOCK))
    if holder and "route" in holder.manifest:
        close(books, holder, f"Its lease of {runs.LEASE_MINUTES} minutes ran out.", failed=True)
    elif lease:
        files.remove(workspace.path(runs.LOCK))
    lapse(books)


def interrupted_run(root: str) -> str | None:
    intent = journal.pending(Workspace(root))
    return intent.run_id if intent else None


def waiting_proposal(books: Books) -> Json:
    """What the owner needs in order to answer."""
    root, run_id = books.workspace.root, books.state.proposal or ""
    run = _holder(books.workspace, runs.Lease(run_id, "")) or Run.new(books.workspace, run_id, "short")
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


def lapse(books: Books) -> None:
    if has_lapsed(books):
        withdraw_proposal(books, f"The owner did not answer within {PROPOSAL_DAYS} days.")


def close(books: Books, run: Run, reason: str, failed: bool, steps: Sequence[Step] = ()) -> None:
    """End a run that wrote nothing. Its blocks stay pending; if it `failed`, the next batch is half the size."""
    books.establish()
    state = books.state
    offered = [f"{scope} {key}" for scope, keys in run.manifest.pop("offered", {}).items() for key in keys.split()]
    if failed and offered:
        strikes = {**(state.strikes or {}), **{key: (state.strikes or {}).get(key, 0) + 1 for key in offered}}
        state = state._replace(batch_blocks=(len(offered) + 1) // 2, strikes=strikes)
    if state.proposal == run.id:
        state = state._replace(proposal=None, proposed_at=None)
    manifest = run.step(status="candidate_rejected", rejectedAt=clock.stamp(), rejectionReason=reason)
    journal.commit(books.workspace, run.id, [*steps, state.step(), manifest, *release(run)])
    books.state = state
    run.clear_scratch()


def withdraw_proposal(books: Books, reason: str) -> None:
    run_id = books.state.proposal or ""
    run = _holder(books.workspace, runs.Lease(run_id, "")) or Run.new(books.workspace, run_id, "short")
    close(books, run, reason, failed=False)


def release(run: Run) -> list[Step]:
    """The step that gives up the lease, if this run holds it."""
    lease = runs.lease(run.workspace)
    return [Step(runs.LOCK, None)] if lease and lease.run_id == run.id else []


def acknowledge(workspace: Workspace, run_id: str) -> Json:
    """Record that a person has looked. It restores nothing, and the run's blocks stay pending."""
    intent = journal.pending(workspace)
    if intent and intent.run_id == run_id:
        run = _preserved(workspace, intent)
    else:
        run, lease = Run.load(workspace, run_id), runs.lease(workspace)
        if (
            not run.is_unfinished
            or run.status == "awaiting_review"
            or (lease and lease.run_id == run_id and lease.is_live)
        ):
            run.require("incomplete")
    run.save(status="incomplete", reviewedAt=clock.stamp())
    if release(run):
        files.remove(workspace.path(runs.LOCK))
    if intent and intent.run_id == run_id:
        journal.discard(workspace)  # last, so that a crash before it leaves the run waiting and not half forgotten
    return run.manifest


def _holder(workspace: Workspace, lease: runs.Lease | None) -> Run | None:
    """The unfinished run behind a lease. There is none if its `start` died before it wrote a manifest."""
    with suppress(DreamError):
        run = Run.find(workspace, lease.run_id) if lease else None
        return run if run and run.is_unfinished else None
    return None


def has_lapsed(books: Books) -> bool:
    return bool(books.state.proposal) and clock.hours_since(books.state.proposed_at) >= PROPOSAL_DAYS * 24


def _finish_legacy(run: Run) -> None:
    steps = legacy.remaining_steps(run)
    if steps is None:
        raise _incomplete(run, [str(target["path"]) for target in legacy.targets(run.manifest)])
    closed = "aborted" if run.manifest.get("version") == 2 else "candidate_rejected"
    journal.commit(run.workspace, run.id, steps or [run.step(status=closed, rejectionReason="It wrote nothing.")])


def _preserved(workspace: Workspace, intent: journal.Intent) -> Run:
    """Lay out the old and the intended files where a person can compare them."""
    run = Run.find(workspace, intent.run_id) or Run.new(workspace, intent.run_id, "rules")
    if run.status != "incomplete":
        for step in intent.steps:
            if step.data is not None and (step.is_live or step.path.startswith(f"{run.folder}/files/")):
                run.write(f"candidate/{step.path}" if step.is_live else step.path[len(run.folder) + 1 :], step.data)
        run.save(status="incomplete", incompleteAt=clock.stamp(), incompleteReason="Files were edited mid-commit.")
    return run


def _incomplete(run: Run, paths: list[str]) -> DreamError:
    old, new = ("backup", "staging") if run.manifest.get("version") == 2 else ("files", "candidate")
    ack = cli.command("run_guard.py", "ack-incomplete", run.workspace.root, run.id, "--confirm", run.id)
    return DreamError(
        "INCOMPLETE_RUN",
        f"Run {run.id} was cut off while committing, and these may have been edited since: {', '.join(paths)}.",
        f"The owner compares them with {run.folder}/{old}/ (before) and {run.folder}/{new}/ (intended), "
        f"keeps what is right, and runs: {ack}",
        runId=run.id,
        status="incomplete",
    )


def _active(run: Run) -> DreamError:
    advice = f"Stop. It ends by itself {runs.LEASE_MINUTES} minutes after its last command."
    if run.manifest.get("route") == "short":
        first_page = cli.command("run_guard.py", "page", run.workspace.root, run.id, "1")
        advice += f" If it is your own run, go on with: {first_page}"
    return DreamError("RUN_ACTIVE", f"Run {run.id} is under way.", advice, runId=run.id)
