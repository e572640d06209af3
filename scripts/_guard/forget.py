"""Erasing a text from everything that we keep, after a preview, and remembering only its hash."""

from __future__ import annotations

import argparse
import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property

from _dream import cli, clock, files
from _dream.config import Settings
from _dream.edits.draft import Draft
from _dream.encoding import decode
from _dream.errors import BadFileError, DreamError, Finding, Json, as_json
from _dream.markdown import words
from _dream.names import INDEX
from _dream.output import Result
from _dream.privacy import forgotten
from _dream.privacy.lookup import nearest_entries
from _dream.privacy.screen import PRIVATE, ScreenedCandidate
from _dream.run import commit, recovery
from _dream.run.candidate import examine
from _dream.run.context import Context
from _dream.sources import discovery, transcripts
from _dream.store import held, ledger, runs, state
from _dream.store.journal import Step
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
    eraser = Eraser(text)
    if len("".join(eraser.tokens).encode()) < 3:
        raise DreamError("USAGE", "That text is too short to forget: it would match everywhere.", "Give a few words.")
    if args.confirm is None:
        erasure = _Erasure(Context(Workspace(args.workspace)), eraser, search_vault)
        preview = {"ok": True, "status": "preview", "token": erasure.token}
        if not erasure.has_match:
            miss = {"message": _NO_MATCH, "next": _TRY_AGAIN, "nearest": erasure.nearest()}
            return Result({**preview, **miss, **erasure.report})
        advice = f"Nothing was changed. If the owner agrees, {_how_to_confirm(erasure, text, args.from_file)}"
        return Result({**preview, "next": advice, **erasure.report})
    with recovery.writing(args.workspace) as context:
        if forgotten.fingerprint(text) in context.forgotten and (
            answer := recovery.answer_to_retry(context, route="forget")
        ):
            return Result(answer)
        erasure = _Erasure(context, eraser, search_vault)
        if args.confirm != erasure.token:
            message = "That token is not for this text, or memory has changed since the preview."
            raise DreamError("CONFIRMATION", message, "Run it without --confirm, and use the token that it gives.")
        if not erasure.has_match:
            raise DreamError("NOTHING_MATCHED", _NO_MATCH, _TRY_AGAIN, nearest=erasure.nearest(), **erasure.report)
        recovery.clear_the_way(context)
        context.establish()
        if context.state.proposal:
            recovery.withdraw_proposal(context, "The owner had something forgotten while it waited.")
        erasure = _Erasure(context, eraser, search_vault)
        report = dict(erasure.report)
        run_id = erasure.commit(forgotten.fingerprint(text))
        report["matches"] = [{"file": each["file"]} for each in report["matches"]]
        return Result({"ok": True, "status": "forgotten", "runId": run_id, **report})


def _how_to_confirm(erasure: _Erasure, text: str, file: str | None) -> str:
    plain = " ".join(text.split()).lstrip("- ")
    if not file and (len(plain) > 200 or not plain.isprintable() or erasure.context.screen.text(text) != text):
        return f"repeat this command with --confirm {erasure.token}"
    arguments = ["--from-file", os.path.abspath(file)] if file else [plain]
    root = erasure.context.workspace.root
    return f"run: {cli.command('run_guard.py', 'forget', root, *arguments, '--confirm', erasure.token)}"


class _Erasure:
    """What would be rewritten."""

    def __init__(self, context: Context, eraser: Eraser, search_vault: VaultSearch) -> None:
        self.context, self.eraser, self.search_vault = context, eraser, search_vault
        self.unsearched: list[Finding] = []
        memory = context.memory
        self.shown = ScreenedCandidate(context.screen, memory, {})
        self.live: dict[str, str] = {}
        for path in (INDEX, *memory.topics, DIARY):
            text = memory.text(path) or ""
            if (erased := eraser.record(text) if path == DIARY else eraser.memory(text)) != text:
                self.live[path] = erased
        self.unsearched += memory.findings()
        self.kept = list(self._kept_files())
        # The live files only: our own files change with every run, and the owner has not read those.
        seal = repr((eraser.tokens, [(path, memory.text(path)) for path in self.live]))
        self.token = words.digest(seal)

    @property
    def has_match(self) -> bool:
        """A file that could not be searched may hold it."""
        return any(self.report[key] for key in ("matches", "logs", "vaultNotes", "fileNames", "warnings"))

    def nearest(self) -> list[Json]:
        return nearest_entries(self.shown, " ".join(self.eraser.tokens))

    @cached_property
    def report(self) -> Json:
        name = self.context.screen.text
        return {
            "matches": [*self._live_matches(), *({"file": name(step.path)} for step in self.kept)],
            "logs": list(map(name, self._sources())),
            "vaultNotes": list(map(name, self.search_vault(self.context.settings, self.eraser.holds))),
            "fileNames": [name(path) for path in self.context.memory.topics if self.eraser.holds(path[7:-3])],
            "warnings": as_json(self.unsearched),
            "note": "logs and fileNames are the owner's to change. The next vault sync clears our part of vaultNotes.",
        }

    def commit(self, fingerprint: str) -> str:
        context = self.context
        curated = {path: text for path, text in self.live.items() if path != DIARY}
        removed = (
            each
            for each in examine(context, Draft(context.memory), curated, []).candidate.records
            if each.change != "move"
        )
        records = [ledger.Record("forget", each.file, old=self.eraser.record(each.old)) for each in removed if each.old]
        run = Run.new(context.workspace, runs.next_id(context.workspace), "forget")
        if self.live or self.kept:  # an undo would bring the text back, or find its backups changed
            context.state = context.state._replace(last_run_id=run.id)
        hashes = state.forgotten_step({**context.forgotten, fingerprint: clock.today()})
        contents = {path: context.memory.encode(path, text) for path, text in self.live.items()}
        summary = f"Forgot a text, in {words.counted(len(contents) + len(self.kept), 'file')}."
        commit.write(context, run, contents, records, "", [*self.kept, hashes], keep_backups=False, summary=summary)
        return run.id

    def _live_matches(self) -> Iterator[Json]:
        for path in self.live:
            for block in self.context.memory.blocks(path):
                if self.eraser.holds(block.raw):
                    text = self.shown.before(path).block(block)
                    left = self.eraser.record(block.text) if path == DIARY else self.eraser.memory(block.text)
                    left = (
                        text if text == PRIVATE else self.shown.before(path).masked(left, block.line, block.last_line)
                    )
                    yield {
                        "file": self.context.screen.text(path),
                        "line": block.line,
                        "text": words.excerpt(text, 200),
                        "becomes": words.excerpt(left, 200),
                    }

    def _kept_files(self) -> Iterator[Step]:
        workspace = self.context.workspace
        for path in (*workspace.files_under(BACKUPS), *workspace.files_under(f"{STATE_DIR}/checkpoints")):
            try:
                data = workspace.read(path) or b""
                if (erased := self._erased(path, data)) != data:
                    yield Step(path, erased)
            except BadFileError as error:
                self.unsearched.append(error.finding(path))

    def _erased(self, path: str, data: bytes) -> bytes | None:
        if path.endswith(("/work.json", "/proposal.json", ".tmp")):
            # Scratch that a killed command left. Its text is escaped or cut anywhere, so it goes whole.
            return None if self.eraser.holds(data.decode("utf-8", "ignore").replace("\\n", " ")) else data
        if path.startswith(held.FOLDER):
            return self._without_held_changes(path, data)
        decoded = decode(data, path)
        if path.endswith(".json"):
            with suppress(BadFileError):
                value = parse_json(data, path)
                return data if (erased := self.eraser.json(value)) == value else files.json_bytes(erased)
        if path.startswith(ledger.FOLDER):
            text = self.eraser.ledger(decoded.text)
        elif path.endswith("/changes.diff"):
            run = Run(self.context.workspace, path.split("/")[-2], {"status": "committed"})
            text = self.eraser.diff(decoded.text, run.text_before)
        else:
            text = self.eraser.record(decoded.text)
        return data if text == decoded.text else decoded.encode(text)

    def _without_held_changes(self, path: str, data: bytes) -> bytes | None:
        """A change that holds the text, or draws on it, is dropped whole."""
        run = next((each for each in held.load(self.context.workspace) if each.step().path == path), None)
        if run is None:  # it is of an undone run, or damaged
            return None if self.eraser.holds(data.decode("utf-8", "ignore").replace("\\n", " ")) else data
        kept = [each for each in run.changes if not self.eraser.holds_anywhere(each)]
        return data if kept == run.changes else run._replace(changes=kept).step().data

    def _sources(self) -> Iterator[str]:
        workspace = self.context.workspace
        kinds = {path: kind for kind, path in discovery.find(workspace, self.context.settings)}
        for path in (*sorted(workspace.listing.logs), *workspace.left_alone(), *kinds, _CHECKPOINT):
            try:
                if kinds.get(path) == "transcript":
                    turns = transcripts.read(path, read_file(os.path.join(workspace.root, path), path), "", Counter())
                    is_held = any(self.eraser.holds(f"{turn.context}\n{turn.text}") for turn in turns)
                else:
                    is_held = self.eraser.holds(workspace.text(path))
                if is_held or path in self.eraser.reworded_from:
                    yield path
            except BadFileError as error:
                self.unsearched.append(error.finding(path))
