"""Taking back a run: the last one byte for byte, an earlier one entry by entry, or the owner's rejection of one."""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from _dream import cli, files
from _dream.edits.draft import Draft
from _dream.encoding import decode
from _dream.errors import DreamError, Finding, Json, as_json
from _dream.markdown import blocks, words
from _dream.names import INDEX
from _dream.output import Result
from _dream.privacy import diffs
from _dream.run import commit, recovery
from _dream.run.candidate import Verdict, examine, with_notice
from _dream.run.context import Context
from _dream.run.records import QUOTE_CHARS
from _dream.sources import logs
from _dream.store import cursor, ledger, runs, state
from _dream.store.cursor import Marks
from _dream.store.ledger import Record
from _dream.store.runs import Run
from _dream.workspace import DIARY, UNDO_RECORD, log_date

from .past_run import PastRun, backup
from .reverting import Reversal

_OF_BLOCKS = (cursor.READ, cursor.SKIMMED, cursor.SETTLED)
# The owner's word overrules the audit here; these findings are still worth hearing.
_WORTH_SAYING = ("MEMORY_HARD_LIMIT", "MEMORY_SOFT_LIMIT", "SECRET_PATTERN")


def undo(args: argparse.Namespace) -> Result:
    with recovery.writing(args.workspace) as context:
        if answer := recovery.answer_to_retry(context, route="undo"):
            return Result(answer)
        recovery.clear_the_way(context)
        target = _target(context, args.run)
        kept = context.workspace.json(f"{target.folder}/{UNDO_RECORD}") or {}
        records = ledger.records_of(context.workspace, target.id)
        is_rejection = records and all(each.change == "reject" for each in records) and "stateBefore" not in kept
        if is_rejection and not target.manifest.get("undoneBy"):
            return Result(_offer_again(context, target, kept, records, args.only))
        if not is_rejection:
            target.require("committed")
        if target.manifest.get("undoneBy") or kept.get("schema") != commit.UNDO_SCHEMA:
            message = f"Run {target.id} was undone already, is itself an undo or a forget, or is from an earlier tool."
            raise DreamError("NOTHING_TO_UNDO", message, "transaction_list.py --why finds old text to copy back.")
        edited = _edited(context, target)
        if args.only or (args.run and (edited or target.id != context.state.last_run_id)):
            return Result(_revert(context, target, args.only))
        if edited:
            name = context.screen.text(edited[0])
            message = f"{name} was edited after run {target.id}, and undoing the run would overwrite that."
            again = cli.command("run_guard.py", "undo", context.workspace.root, target.id)
            advice = f"Nothing was changed. To take back only its entries, and keep that edit, run: {again}"
            raise DreamError("LIVE_HASH_CHANGED", message, advice, file=name)
        return Result(_rewind(context, target, kept))


def _target(context: Context, wanted: str | None) -> Run:
    if wanted:
        return Run.load(context.workspace, wanted)
    if context.state.last_run_id and (run := Run.find(context.workspace, context.state.last_run_id)):
        return run
    raise DreamError("NOTHING_TO_UNDO", "There is no run to undo, or its backup was pruned.", "Edit the files by hand.")


def _edited(context: Context, run: Run) -> list[str]:
    """Rejecting its held changes takes our own line out of the index, which is no edit of the owner's."""
    memory = context.memory

    def versions(path: str) -> Iterator[bytes | None]:
        yield memory.data(path)
        if path == INDEX and (text := memory.text(INDEX)):
            yield memory.encode(INDEX, with_notice(text, blocks.HELD_LINE))

    final = run.manifest["finalFiles"]
    return [path for path, digest in final.items() if digest not in map(files.sha256, versions(path))]


def _rewind(context: Context, target: Run, kept: Json) -> Json:
    """As if it had never run: its files, the diary, the state and the cursor."""
    contents = {each["path"]: backup(context, target, each) for each in target.manifest["plannedFiles"]}
    # The files that go come last, as in any commit.
    contents = dict(sorted(contents.items(), key=lambda file: (file[1] is None, file[0] in (INDEX, DIARY))))
    restored = {path: decode(data or b"", path).text for path, data in contents.items() if path != DIARY}
    verdict = _examined(context, target, restored)
    _reopen(context, kept["consumed"])
    now = context.state
    context.state = state.from_json(context.workspace, kept["stateBefore"])._replace(
        proposal=now.proposal, proposed_at=now.proposed_at
    )
    run = Run.new(context.workspace, runs.next_id(context.workspace), "undo", {"undoes": target.id})
    pending = "; its blocks are pending" if any(map(kept["consumed"].get, _OF_BLOCKS)) else ""
    summary = f"Undid run {target.id}: {words.counted(len(contents), 'file')} restored{pending}."
    diff = diffs.diff(verdict.candidate.before, restored, context.screen)
    steps = [context.stat_cache.step(), target.step({"undoneBy": run.id})]
    commit.write(context, run, contents, verdict.candidate.records, diff, steps, summary=summary)
    return _answer(context, run, target, contents, _worth_saying(verdict))


def _revert(context: Context, target: Run, only: Sequence[str] | None) -> Json:
    """A run of its own, which can be undone in turn. The blocks stay read, or the next night would redo it all."""
    past = PastRun(context, target)
    ids, undone = past.ids(only) if only else None, past.undone_ids()
    deeds = [each for each in past.deeds if each.id not in undone and (ids is None or each.id in ids)]
    reversal = Reversal(past)
    texts = reversal.texts(deeds)
    if not texts:
        if reversal.warnings:
            raise DreamError(
                "FORGOTTEN", "The owner had that text forgotten.", "A new line in today's log can restate it."
            )
        message = f"Those changes of run {target.id} were undone already, or it changed no entry."
        raise DreamError("NOTHING_TO_UNDO", message, "transaction_list.py --since shows what each run did.")
    verdict = _examined(context, target, texts)
    if exposed := [each for each in verdict.errors if each.code == "PRIVATE_EXPOSED" and only]:
        raise DreamError(exposed[0].code, exposed[0].message, "Nothing was changed. Undo the whole run.")
    reverted = sorted({each.id for each in deeds if each.id}, key=lambda each: int(each[1:]))
    run = Run.new(context.workspace, runs.next_id(context.workspace), "undo")
    run.manifest.update({"reverts": target.id, "revertedIds": reverted})
    summary = f"Undid {words.counted(len(reverted), 'change')} of run {target.id}; later work stays."
    entry = commit.diary_entry(context.screen, run, verdict.candidate, [], 0, "", summary)
    # What comes back keeps the age and the origin that the cursor knows it by.
    marks = {table: scopes for table, scopes in verdict.candidate.marks.items() if table == cursor.GONE}
    result = commit.commit(context, run, verdict.candidate._replace(marks=marks), entry, summary)
    warnings = reversal.warnings + _worth_saying(verdict, "BROKEN_POINTER")
    return {**result, **_answer(context, run, target, texts, warnings), "ids": reverted}


def _offer_again(context: Context, target: Run, kept: Json, records: Sequence[Record], only: object) -> Json:
    """The owner has changed their mind about a rejection. Memory stays as it is."""
    if only:
        raise DreamError("USAGE", f"Run {target.id} was rejected, and is undone only as a whole.", "Drop --only.")
    _reopen(context, kept.get("consumed") or _cited_blocks(context, records))
    run = Run.new(context.workspace, runs.next_id(context.workspace), "undo", {"undoes": target.id})
    summary = f"Undid the rejection of run {target.id}: its blocks are pending."
    commit.write(
        context, run, {}, [], "", [context.stat_cache.step(), target.step({"undoneBy": run.id})], summary=summary
    )
    return _answer(context, run, target, [], [])


def _cited_blocks(context: Context, records: Sequence[Record]) -> Marks:
    """For a rejection that kept no list of its blocks: those that the ledger quotes, in either cut of their logs."""
    marks: Marks = {}
    quotes = {source for record in records for source in record.sources}
    for path in {each.path for each in quotes} & set(context.workspace.listing.logs):
        quoted, text = "\n".join(each.quote for each in quotes if each.path == path), context.workspace.text(path)
        if text:
            for block in logs.from_log(path, log_date(path) or "", text, Counter()):
                for table in _OF_BLOCKS if context.screen.text(block.text)[:QUOTE_CHARS] in quoted else ():
                    cursor.mark(marks, table, block.scope, block.key)
    return marks


def _reopen(context: Context, consumed: Marks) -> None:
    context.cursor.remove(consumed)
    scopes = {scope for table in consumed.values() for scope in table}
    context.stat_cache.reopen([path for path in context.stat_cache.entries if log_date(path) in (None, *scopes)])


def _examined(context: Context, target: Run, texts: dict[str, str]) -> Verdict:
    verdict = examine(context, Draft(context.memory), texts, [], approved=True)
    records = [each._replace(reason=f"undo of run {target.id}") for each in verdict.candidate.records]
    return verdict._replace(candidate=verdict.candidate._replace(records=records))


def _worth_saying(verdict: Verdict, *also: str) -> list[Finding]:
    return [each for each in verdict.errors + verdict.warnings if each.code in (*_WORTH_SAYING, *also)]


def _answer(context: Context, run: Run, target: Run, paths: Iterable[str], warnings: list[Finding]) -> Json:
    return {
        "ok": True,
        "status": "undone",
        "runId": run.id,
        "undone": target.id,
        "restored": list(map(context.screen.text, paths)),
        "summary": run.manifest["summary"],
        "warnings": as_json(warnings),
    }
