"""Taking back the last run, byte for byte."""

from __future__ import annotations

import argparse

from _dream import files
from _dream.edits.draft import Draft
from _dream.encoding import decode
from _dream.errors import DreamError, Json, as_json
from _dream.markdown import words
from _dream.output import Result
from _dream.privacy import diffs
from _dream.run import commit, recovery
from _dream.run.candidate import examine
from _dream.run.context import Context
from _dream.store import runs, state
from _dream.store.manifest import PlannedFile
from _dream.store.runs import Run
from _dream.workspace import DIARY, log_date

# The owner's word overrules the audit here; these findings are still worth hearing.
_WORTH_SAYING = ("MEMORY_HARD_LIMIT", "MEMORY_SOFT_LIMIT", "SECRET_PATTERN")


def undo(args: argparse.Namespace) -> Result:
    with recovery.writing(args.workspace) as context:
        if answer := recovery.answer_to_retry(context, route="undo"):
            return Result(answer)
        recovery.clear_the_way(context)
        target, kept = _last_run(context, args.run)
        contents = {each["path"]: _backup(context, target, each) for each in target.manifest["plannedFiles"]}
        restored = {path: decode(data or b"", path).text for path, data in contents.items() if path != DIARY}
        verdict = examine(context, Draft(context.memory), restored, [])
        records = [each._replace(reason=f"undo of run {target.id}") for each in verdict.candidate.records]

        context.cursor.remove(kept["consumed"])
        scopes = {scope for table in kept["consumed"].values() for scope in table}
        context.stat_cache.reopen([path for path in context.stat_cache.entries if log_date(path) in (None, *scopes)])
        now = context.state
        context.state = state.from_json(context.workspace, kept["stateBefore"])._replace(
            proposal=now.proposal, proposed_at=now.proposed_at
        )

        run = Run.new(context.workspace, runs.next_id(context.workspace), "undo", {"undoes": target.id})
        summary = f"Undid run {target.id}: {words.counted(len(contents), 'file')} restored; its blocks are pending."
        diff = diffs.diff(verdict.candidate.before, restored, context.screen)
        commit.write(
            context,
            run,
            contents,
            records,
            diff,
            [context.stat_cache.step(), target.step({"undoneBy": run.id})],
            summary=summary,
        )
        warnings = as_json([each for each in verdict.errors + verdict.warnings if each.code in _WORTH_SAYING])
        return Result(
            {
                "ok": True,
                "status": "undone",
                "runId": run.id,
                "undone": target.id,
                "restored": list(map(context.screen.text, contents)),
                "summary": summary,
                "warnings": warnings,
            }
        )


def _last_run(context: Context, wanted: str | None) -> tuple[Run, Json]:
    last = context.state.last_run_id
    run = Run.load(context.workspace, wanted) if wanted else Run.find(context.workspace, last) if last else None
    if run is None:
        raise DreamError(
            "NOTHING_TO_UNDO", "There is no run to undo, or its backup was pruned.", "Edit the files by hand."
        )
    run.require("committed")
    kept = context.workspace.json(f"{run.folder}/undo.json") or {}
    if run.manifest.get("undoneBy") or kept.get("schema") != commit.UNDO_SCHEMA:
        message = f"Run {run.id} was undone already, is itself an undo or a forget, or is from an earlier release."
        raise DreamError("NOTHING_TO_UNDO", message, "transaction_list.py --why finds old text to copy back.")
    if run.id != last:
        message = f"Run {last} came after {run.id}, and undoing that would overwrite it."
        raise DreamError("LIVE_HASH_CHANGED", message, "Undo the later runs first: each `undo` goes one further back.")
    return run, kept


def _backup(context: Context, run: Run, planned: PlannedFile) -> bytes | None:
    path = planned["path"]
    if files.sha256(context.memory.data(path)) != run.manifest["finalFiles"][path]:
        message = f"{path} was edited after run {run.id}, and undoing the run would overwrite that."
        raise DreamError(
            "LIVE_HASH_CHANGED",
            message,
            f"Nothing was changed. Copy what you need from {run.folder}/files/.",
            file=path,
        )
    data = context.workspace.read(planned["backupPath"] or "") if planned["existed"] else None
    if files.sha256(data) != planned["originalSha256"]:
        raise DreamError("BACKUP_HASH", f"{planned['backupPath']} is missing or damaged.", "Nothing was changed.")
    return data
