"""What a run's manifest.json holds. The keys are a stored format, shared with signal-dreaming V3."""

from __future__ import annotations

from typing import Literal, TypedDict

from _dream.errors import Json

Route = Literal["short", "staged", "rules", "held", "undo", "forget"]
# An open run of any route is "staged". Earlier releases had further states.
Status = Literal["staged", "awaiting_review", "committed", "candidate_rejected", "incomplete", "aborted"]


class PlannedFile(TypedDict, total=False):
    path: str
    existed: bool
    originalSha256: str | None
    backupPath: str | None
    candidatePath: str  # on the staged route


class Manifest(TypedDict, total=False):
    schema: str
    runId: str
    route: Route  # missing if an earlier tool made the run
    status: Status
    startedAt: str
    root: str
    plannedFiles: list[PlannedFile]
    scheduled: bool
    summary: str
    # While it is open
    offered: dict[str, str]
    attempts: int
    noHost: bool
    secondReader: bool
    doubted: bool  # its one round of doubts is used up
    readerRequests: int
    readerAccepts: dict[str, bool]  # by a hash of what the second reader was shown
    # Once it waits for the owner
    diffSha256: str
    # Once it is committed
    commitStartedAt: str
    committedAt: str
    appliedFiles: list[str]
    finalFiles: dict[str, str | None]
    stateSha256: str | None
    undoes: str
    undoneBy: str
    reverts: str  # the run of which it took back some or all changes, leaving later work
    revertedIds: list[str]
    # Once it is rejected
    rejectedAt: str
    rejectionReason: str
    # Once its commit was cut off and edited over, and once the owner has looked
    incompleteAt: str
    incompleteReason: str
    reviewedAt: str
    # On the staged route
    plan: Json
    scopeSnapshot: dict[str, str | None]
    candidateBaseSnapshot: dict[str, str | None]
    backedUpAt: str
    stagedAt: str
    candidateRoot: str
    writeCheckAt: str
    audit: Json
    rejectionAudit: Json
    candidateFiles: dict[str, str | None]
    # Of signal-dreaming V2
    version: int
    createdAt: str
    entries: list[Json]
