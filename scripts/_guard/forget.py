"""Erasing a text from everything that we keep, after a preview, and remembering only its hash."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator
from contextlib import suppress

from _dream import cli, clock, commit, recovery
from _dream.books import Books
from _dream.cli import Result
from _dream.errors import BadFileError, DreamError, Finding, Json, as_json
from _dream.proposal import examine
from _dream.sources import discovery
from _dream.store import files, ledger, runs, state
from _dream.store.journal import Step
from _dream.store.runs import Run
from _dream.text import privacy, secrets, words
from _dream.text.decode import decode
from _dream.text.draft import Draft
from _dream.text.notes import masked_text
from _dream.workspace import BACKUPS, DIARY, INDEX, STATE_DIR, Workspace, parse_json, read_file
from _vault import notes_holding

from .erase import Eraser

_CHECKPOINT = "memory/CURRENT_STATE.md"


def forget(args: argparse.Namespace) -> Result:
    if (args.words is None) == (args.from_file is None):
        raise DreamError("USAGE", "forget needs TEXT or --from-file, and not both.", "Give one of them.")
    text = args.words if args.from_file is None else decode(read_file(args.from_file), args.from_file).text
    eraser = Eraser(text)
    if len("".join(eraser.tokens).encode()) < 3:
        raise DreamError("USAGE", "That text is too short to forget: it would match everywhere.", "Give a few words.")
    if args.confirm is None:
        erasure = _Erasure(Books(Workspace(args.workspace)), eraser)
        advice = f"Nothing was changed. If the owner agrees, {_how_to_confirm(erasure, text, args.from_file)}"
        return Result({"ok": True, "status": "preview", "token": erasure.token, "next": advice, **erasure.report()})
    with recovery.writing(args.workspace) as books:
        if privacy.fingerprint(text) in books.forgotten and (answer := recovery.repeated(books, route="forget")):
            return Result(answer)
        erasure = _Erasure(books, eraser)
        if args.confirm != erasure.token:
            message = "That token is not for this text, or memory has changed since the preview."
            raise DreamError("CONFIRMATION", message, "Run it without --confirm, and use the token that it gives.")
        recovery.clear_the_way(books)
        books.establish()
        if books.state.proposal:
            recovery.withdraw_proposal(books, "The owner had something forgotten while it waited.")
        erasure = _Erasure(books, eraser)
        report = erasure.report()
        run_id = erasure.commit(privacy.fingerprint(text))
        report["matches"] = [{"file": each["file"]} for each in report["matches"]]
        return Result({"ok": True, "status": "forgotten", "runId": run_id, **report})


def _how_to_confirm(erasure: _Erasure, text: str, file: str | None) -> str:
    plain = " ".join(text.split()).lstrip("- ")
    if not file and (len(plain) > 200 or not plain.isprintable() or secrets.find(text)):
        return f"repeat this command with --confirm {erasure.token}"
    arguments = ["--from-file", os.path.abspath(file)] if file else [plain]
    root = erasure.books.workspace.root
    return f"run: {cli.command('run_guard.py', 'forget', root, *arguments, '--confirm', erasure.token)}"


class _Erasure:
    """What would be rewritten."""

    def __init__(self, books: Books, eraser: Eraser) -> None:
        self.books, self.eraser = books, eraser
        self.unsearched: list[Finding] = []
        memory = books.memory
        self.live: dict[str, str] = {}
        for path in (INDEX, *memory.topics, DIARY):
            text = memory.readable(path) or ""
            if (erased := eraser.plain(text) if path == DIARY else eraser.memory(text)) != text:
                self.live[path] = erased
        self.unsearched += memory.findings()
        self.kept = list(self._kept_files())
        # The live files only: the books change with every run, and the owner has not read those.
        seal = repr((eraser.tokens, [(path, memory.readable(path)) for path in self.live]))
        self.token = words.digest(seal)

    def report(self) -> Json:
        return {
            "matches": [*self._live_matches(), *({"file": step.path} for step in self.kept)],
            "logs": list(self._sources()),
            "vaultNotes": notes_holding(self.books.settings, self.eraser.holds),
            "fileNames": [path for path in self.books.memory.topics if self.eraser.holds(path[7:-3])],
            "warnings": as_json(self.unsearched),
            "note": "logs and fileNames are the owner's to change. The next vault sync clears our part of vaultNotes.",
        }

    def commit(self, fingerprint: str) -> str:
        books = self.books
        curated = {path: text for path, text in self.live.items() if path != DIARY}
        removed = (
            each for each in examine(books, Draft(books.memory), curated, []).proposal.records if each.change != "move"
        )
        records = [ledger.Record("forget", each.file, old=self.eraser.plain(each.old)) for each in removed if each.old]
        run = Run.new(books.workspace, runs.next_id(books.workspace), "forget")
        books.state = books.state._replace(last_run_id=run.id)
        hashes = state.forgotten_step({**books.forgotten, fingerprint: clock.today()})
        contents = {path: books.memory.encode(path, text) for path, text in self.live.items()}
        summary = f"Forgot a text, in {words.counted(len(contents) + len(self.kept), 'file')}."
        commit.write(books, run, contents, records, "", [*self.kept, hashes], keep_backups=False, summary=summary)
        return run.id

    def _live_matches(self) -> Iterator[Json]:
        for path in self.live:
            for block in self.books.memory.blocks(path):
                if self.eraser.holds(block.raw):
                    erased = self.eraser.plain(block.text) if path == DIARY else self.eraser.memory(block.text)
                    left = masked_text(block._replace(raw=erased))
                    yield {
                        "file": path,
                        "line": block.line,
                        "text": words.excerpt(masked_text(block), 200),
                        "becomes": words.excerpt(left, 200),
                    }

    def _kept_files(self) -> Iterator[Step]:
        workspace = self.books.workspace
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
        decoded = decode(data, path)
        if path.endswith(".json"):
            with suppress(BadFileError):
                value = parse_json(data, path)
                return data if (erased := self.eraser.json(value)) == value else files.json_bytes(erased)
        erase = self.eraser.ledger if path.startswith(ledger.FOLDER) else self.eraser.plain
        return data if (text := erase(decoded.text)) == decoded.text else decoded.encode(text)

    def _sources(self) -> Iterator[str]:
        workspace = self.books.workspace
        others = (path for kind, path in discovery.find(workspace, self.books.settings) if kind != "transcript")
        for path in (*sorted(workspace.listing.logs), *workspace.left_alone(), *others, _CHECKPOINT):
            try:
                if path in self.eraser.reworded_from or self.eraser.holds(workspace.text(path)):
                    yield path
            except BadFileError as error:
                self.unsearched.append(error.finding(path))
