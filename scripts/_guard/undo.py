"""Taking back the last run, byte for byte."""

from __future__ import annotations

import argparse

from _dream import files
from _dream.cli import Result
from _dream.edits.draft import Draft
from _dream.encoding import decode
from _dream.errors import DreamError, Json, as_json
from _dream.markdown import words
from _dream.privacy import diffs
from _dream.run import commit, recovery
from _dream.run.candidate import examine
from _dream.run.context import Books
from _dream.store import runs, state
from _dream.store.runs import Run
from _dream.workspace import DIARY, log_date

# The owner's word overrules the audit here; these findings are still worth hearing.
_WORTH_SAYING = ("MEMORY_HARD_LIMIT", "MEMORY_SOFT_LIMIT", "SECRET_PATTERN")


def undo(args: argparse.Namespace) -> Result:
    with recovery.writing(args.workspace) as books:
        if answer := recovery.repeated(books, route="undo"):
            return Result(answer)
        recovery.clear_the_way(books)
        target, kept = _last_run(books, args.run)
        contents = {each["path"]: _backup(books, target, each) for each in target.manifest["plannedFiles"]}
        restored = {path: decode(data or b"", path).text for path, data in contents.items() if path != DIARY}
        verdict = examine(books, Draft(books.memory), restored, [])
        records = [each._replace(reason=f"undo of run {target.id}") for each in verdict.proposal.records]

        books.cursor.remove(kept["consumed"])
        scopes = {scope for table in kept["consumed"].values() for scope in table}
        books.seen.reopen([path for path in books.seen.entries if log_date(path) in (None, *scopes)])
        now = books.state
        books.state = state.from_json(books.workspace, kept["stateBefore"])._replace(
            proposal=now.proposal, proposed_at=now.proposed_at
        )

        run = Run.new(books.workspace, runs.next_id(books.workspace), "undo", undoes=target.id)
        summary = f"Undid run {target.id}: {words.counted(len(contents), 'file')} restored; its blocks are pending."
        diff = diffs.diff(verdict.proposal.before, restored, books.screen)
        commit.write(
            books, run, contents, records, diff, [books.seen.step(), target.step(undoneBy=run.id)], summary=summary
        )
        warnings = as_json([each for each in verdict.errors + verdict.warnings if each.code in _WORTH_SAYING])
        return Result(
            {
                "ok": True,
                "status": "undone",
                "runId": run.id,
                "undone": target.id,
                "restored": list(map(books.screen.text, contents)),
                "summary": summary,
                "warnings": warnings,
            }
        )


def _last_run(books: Books, wanted: str | None) -> tuple[Run, Json]:
    last = books.state.last_run_id
    run = Run.load(books.workspace, wanted) if wanted else Run.find(books.workspace, last) if last else None
    if run is None:
        raise DreamError(
            "NOTHING_TO_UNDO", "There is no run to undo, or its backup was pruned.", "Edit the files by hand."
        )
    run.require("committed")
    kept = books.workspace.json(f"{run.folder}/undo.json") or {}
    if run.manifest.get("undoneBy") or kept.get("schema") != commit.UNDO_SCHEMA:
        message = f"Run {run.id} was undone already, is itself an undo or a forget, or is from an earlier release."
        raise DreamError("NOTHING_TO_UNDO", message, "transaction_list.py --why finds old text to copy back.")
    if run.id != last:
        message = f"Run {last} came after {run.id}, and undoing that would overwrite it."
        raise DreamError("LIVE_HASH_CHANGED", message, "Undo the later runs first: each `undo` goes one further back.")
    return run, kept


def _backup(books: Books, run: Run, planned: Json) -> bytes | None:
    path = planned["path"]
    if files.sha256(books.memory.data(path)) != run.manifest["finalFiles"][path]:
        message = f"{path} was edited after run {run.id}, and undoing the run would overwrite that."
        raise DreamError(
            "LIVE_HASH_CHANGED",
            message,
            f"Nothing was changed. Copy what you need from {run.folder}/files/.",
            file=path,
        )
    data = books.workspace.read(planned["backupPath"]) if planned["existed"] else None
    if files.sha256(data) != planned["originalSha256"]:
        raise DreamError("BACKUP_HASH", f"{planned['backupPath']} is missing or damaged.", "Nothing was changed.")
    return data
