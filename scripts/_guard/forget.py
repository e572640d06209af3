"""Erasing a text from everything that we keep, after a preview, and remembering only its hash."""

from __future__ import annotations

import argparse
import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress

from _dream import cli, clock, files
from _dream.config import Settings
from _dream.edits.draft import Draft
from _dream.encoding import decode
from _dream.errors import BadFileError, DreamError, Finding, Json, as_json
from _dream.markdown import words
from _dream.names import INDEX, log_date
from _dream.output import Result
from _dream.privacy import folding
from _dream.privacy.screen import PRIVATE, ScreenedCandidate
from _dream.run import commit, reader, recovery
from _dream.run.candidate import examine, policy_of
from _dream.run.context import Context
from _dream.run.queue import Queue
from _dream.sources import discovery, transcripts
from _dream.store import journal, records, runs
from _dream.store.formats import RECORDS
from _dream.store.journal import Step
from _dream.store.records import Edit
from _dream.store.runs import Run
from _dream.workspace import BACKUPS, DIARY, STATE_DIR, Workspace, parse_json, read_file

from .eraser import Eraser

_CHECKPOINT = "memory/CURRENT_STATE.md"
_NO_MATCH = "Nothing matched: no memory file, record or log holds those words in that order."
_TRY_AGAIN = "Nothing was changed. Give a few words exactly as the entry has them; `nearest` may show it."

VaultSearch = Callable[[Settings, Callable[[str], bool]], list[str]]  # the notes whose text passes a test


def forget(args: argparse.Namespace, search_vault: VaultSearch) -> Result:
    if (args.words is None) == (args.from_file is None):
        raise DreamError("USAGE", "forget needs TEXT or --from-file, and not both.", "Give one of them.")
    text = args.words if args.from_file is None else decode(read_file(args.from_file), args.from_file).text
    if len("".join(folding.folded_words(text)).encode()) < 3:
        raise DreamError("USAGE", "That text is too short to forget: it would match everywhere.", "Give a few words.")
    if args.confirm is None:
        erasure = _Erasure(Context(Workspace(args.workspace)), text)
        report = erasure.report(search_vault)
        preview = {"ok": True, "status": "preview", "token": erasure.token}
        if "nearest" in report:
            return Result({**preview, "message": _NO_MATCH, "next": _TRY_AGAIN, **report})
        advice = f"Nothing was changed. If the owner agrees, {_how_to_confirm(erasure, text, args.from_file)}"
        return Result({**preview, "next": advice, **report}, "\n".join((advice, *_in_words(report))))
    with recovery.writing(args.workspace) as context:
        answer = recovery.answer_to_retry(context, route="forget")
        if answer and folding.fingerprint(text) in context.forgotten:
            return Result(answer)
        recovery.clear_the_way(context)
        erasure = _Erasure(context, text)
        if args.confirm != erasure.token:
            message = "That token is not for this text, or memory has changed since the preview."
            raise DreamError("CONFIRMATION", message, "Run it without --confirm, and use the token that it gives.")
        report = erasure.report(search_vault)
        if "nearest" in report:
            raise DreamError("NOTHING_MATCHED", _NO_MATCH, _TRY_AGAIN, **report)
        context.establish()
        report["matches"] = [{"file": match["file"]} for match in report["matches"]]
        return Result({"ok": True, "status": "forgotten", "runId": erasure.commit(clock.today()), **report})


def catch_up(context: Context) -> None:
    """Erase forgotten texts that a merge has brought, or of which only the hash has come from another machine."""
    for fingerprint, text in sorted(folding.matching(_all_that_is_kept(context), set(context.unerased))):
        erasure, day = _Erasure(context, text), context.forgotten[fingerprint]
        if not erasure.is_restated(day):
            erasure.commit(day)
    context.unerased = []
    journal.commit(context.workspace, "", context.steps())


def _all_that_is_kept(context: Context) -> str:
    """Return the text of memory, the backups and the records."""
    texts = [context.memory.text(path) or "" for path in (INDEX, *context.memory.topics, DIARY)]
    for path in context.workspace.files_under(BACKUPS):
        if path.endswith((".md", ".md.bak")):
            with suppress(BadFileError):
                texts.append(context.workspace.text(path))
    for record in records.since(context.workspace):
        for edit in (*record.edits, *(item.edit for item in record.items)):
            texts += [edit.old_text, edit.new_text, *(block.text for block in edit.sources)]
    return "\n".join(dict.fromkeys(texts))


def _in_words(report: Json) -> Iterator[str]:
    """Yield the preview: each line that goes, and then where else the text is."""
    lines = [match for match in report["matches"] if "text" in match]
    for match in lines:
        yield f"{match['file']}, line {match['line']}: {match['text']}"
        if match["becomes"]:
            yield f"  becomes: {match['becomes']}"
    if copies := len(report["matches"]) - len(lines):
        yield f"It also goes from {words.counted(copies, 'record or backup', 'records and backups')}."
    if yours := [*report["logs"], *report["fileNames"]]:
        yield f"Yours to change, since we write no log and rename no file: {', '.join(yours)}"
    if report["vaultNotes"]:
        yield f"The next vault sync clears our part of: {', '.join(report['vaultNotes'])}"
    for warning in report["warnings"]:
        yield f"Not searched: {warning['message']}"


def _how_to_confirm(erasure: _Erasure, text: str, file: str | None) -> str:
    plain = " ".join(text.split()).lstrip("- ")
    if not file and (len(plain) > 200 or not plain.isprintable() or erasure.context.screen.text(text) != text):
        return f"repeat this command with --confirm {erasure.token}"
    arguments = ["--from-file", os.path.abspath(file)] if file else [plain]
    root = erasure.context.workspace.root
    return f"run: {cli.command('run_guard.py', 'forget', root, *arguments, '--confirm', erasure.token)}"


class _Erasure:
    """What would be rewritten."""

    def __init__(self, context: Context, text: str) -> None:
        self.context, self.fingerprint, self.eraser = context, folding.fingerprint(text), Eraser(text)
        memory, eraser = context.memory, self.eraser
        self.shown = ScreenedCandidate(context.screen, memory, {})
        self.unsearched: list[Finding] = []
        self.live: dict[str, str] = {}
        texts = {path: memory.text(path) or "" for path in (INDEX, *memory.topics)}
        for path, old in texts.items():
            try:
                if (new := eraser.memory(old)) != old:
                    self.live[memory.target(path)] = new
            except BadFileError as error:
                self.unsearched.append(error.finding(path))
        eraser.learn(texts, self.live)
        if (diary := eraser.diary(memory.text(DIARY) or "")) != (memory.text(DIARY) or ""):
            self.live[DIARY] = diary
        self.unsearched += memory.findings()
        self.dropped: set[str] = set()  # the keys of the queue's items that go
        self.kept = [*self._records(), *self._copies(), *reader.chat_without(context.workspace, eraser.holds)]
        # The live files only: our own files change with every run, and the owner has not read those.
        self.token = words.digest(repr((eraser.tokens, [(path, memory.text(path)) for path in self.live])))

    def is_restated(self, day: str) -> bool:
        """Whether memory has the text from a source after `day`. An entry that only grew since then has not."""
        context, holds = self.context, self.eraser.holds
        entries = [block for path in self.live for block in context.memory.blocks(path) if holds(block.raw)]
        written = max((context.cursor.written(words.gist(block.text), "") for block in entries), default="")
        days = {path: log_date(path) or "" for path in context.workspace.listing.logs}
        if written > day and written not in days.values():  # its source is gone, so there is no telling
            return True
        return any(days.get(path, "") > day for path in self._sources() if path not in self.eraser.reworded_from)

    def report(self, search_vault: VaultSearch) -> Json:
        """Return all that holds the text; a file that could not be searched may. If nothing does, add `nearest`."""
        name, holds = self.context.screen.text, self.eraser.holds
        found = {
            "matches": [*self._live_matches(), *({"file": name(step.path)} for step in self.kept)],
            "logs": list(map(name, self._sources())),
            "vaultNotes": list(map(name, search_vault(self.context.settings, holds))),
            "fileNames": [name(path) for path in self.context.memory.topics if holds(path[7:-3])],
            "warnings": as_json(self.unsearched),
        }
        if not any(found.values()):
            found["nearest"] = self.shown.nearest(" ".join(self.eraser.tokens))
        note = "logs and fileNames are the owner's to change. The next vault sync clears our part of vaultNotes."
        return {**found, "note": note}

    def commit(self, day: str) -> str:
        """Erase it, keep it out of sources up to `day`, and return the run's id."""
        context, queue = self.context, Queue(self.context)
        curated = {path: text for path, text in self.live.items() if path != DIARY}
        edits = examine(context, Draft(context.memory), curated, [], policy_of(context)).candidate.edits
        run = Run.new(context.workspace, runs.next_id(context.workspace), "forget")
        record = commit.new_record(context, run)
        record.previous, record.receipt.forgotten = None, {self.fingerprint: day}
        record.edits = [
            self.eraser.edit(Edit("forget", edit.old)) for edit in edits if edit.old and edit.kind != "move"
        ]
        queue.close([item for item in queue.items if item.key in self.dropped])
        if self.live or self.kept:  # a bare `undo` goes no further back
            context.state = context.state._replace(last_run_id=run.id)
        contents: commit.Contents = {path: context.memory.encode(path, text) for path, text in self.live.items()}
        summary = f"Forgot a text, in {words.counted(len(contents) + len(self.kept), 'file')}."
        run.attachments += self.kept
        commit.write(context, run, queue, record, contents, summary)
        vars(context).pop("stat_cache", None)  # what is withheld has changed
        return run.id

    def _live_matches(self) -> Iterator[Json]:
        """Yield each block that changes, whole, with what is left of it."""
        for path in self.live:
            erased, file = self.eraser.diary if path == DIARY else self.eraser.memory, self.shown.before(path)
            for block in self.context.memory.blocks(path):
                if (left := erased(block.text)) != block.text:
                    text = file.block(block)
                    left = text if text == PRIVATE else file.masked(left, block.line, block.last_line)
                    about = {"file": self.context.screen.text(path), "line": block.line}
                    yield {**about, "text": words.excerpt(text, 3000), "becomes": words.excerpt(left, 3000)}

    def _records(self) -> Iterator[Step]:
        workspace = self.context.workspace
        for run_id in records.ids(workspace):
            data = workspace.read(records.path_of(run_id)) or b""
            if not self.eraser.may_touch(data):
                continue
            record = records.load(workspace, run_id)
            if record is None:
                yield from [Step(records.path_of(run_id), None)] if self.eraser.holds_escaped(data) else ()
                continue
            before = record.items, record.edits, record.remarks
            self.dropped.update(item.key for item in record.items if self.eraser.takes(item))
            record.items = [
                item._replace(edit=self.eraser.edit(item.edit), cause=self.eraser.remark(item.cause, alone=False))
                for item in record.items
                if item.key not in self.dropped
            ]
            record.edits = list(map(self.eraser.edit, record.edits))
            record.remarks = list(map(self.eraser.remark, record.remarks))
            if (record.items, record.edits, record.remarks) != before:
                yield record.step()

    def _copies(self) -> Iterator[Step]:
        workspace = self.context.workspace
        for path in (*workspace.files_under(BACKUPS), *workspace.files_under(f"{STATE_DIR}/checkpoints")):
            try:
                data = b"" if path.startswith(RECORDS) and path.endswith(".json") else workspace.read(path) or b""
                if self.eraser.may_touch(data) and (erased := self._erased(path, data)) != data:
                    yield Step(path, erased)
            except BadFileError as error:
                self.unsearched.append(error.finding(path))

    def _erased(self, path: str, data: bytes) -> bytes | None:
        """Return a backup or a manifest without the text. Any other file can be done without, and goes whole."""
        if path.endswith("/manifest.json"):
            manifest = parse_json(data, path)
            return data if (erased := self.eraser.json(manifest)) == manifest else files.json_bytes(erased)
        if path.endswith((".md", ".md.bak")) and "/proposed/" not in path:
            old = decode(data, path)
            text = self.eraser.diary(old.text) if DIARY in path else self.eraser.record(old.text)
            return data if text == old.text else old.encode(text)
        return None if self.eraser.holds_escaped(data) else data

    def _sources(self) -> Iterator[str]:
        workspace = self.context.workspace
        kinds = {path: kind for kind, path in discovery.find(workspace, self.context.settings) if kind != "chat"}
        for path in (*sorted(workspace.listing.logs), *workspace.left_alone(), *kinds, _CHECKPOINT):
            try:
                if kinds.get(path) == "transcript":
                    data = read_file(os.path.join(workspace.root, path), path)
                    turns = transcripts.read(path, data, clock.today(), Counter())
                    is_held = any(self.eraser.holds(f"{turn.context}\n{turn.text}") for turn in turns)
                else:
                    is_held = self.eraser.holds(workspace.text(path))
                if is_held or path in self.eraser.reworded_from:
                    yield path
            except BadFileError as error:
                self.unsearched.append(error.finding(path))
