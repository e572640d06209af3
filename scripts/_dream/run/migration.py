"""From what releases 1.0.0 and 1.1.0 stored to records. No other module knows their formats.

It is one commit, which deletes none of the old files. The cache is then rebuilt from the new records, like
any other that is out of date.
"""

from __future__ import annotations

import codecs
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, product
from typing import Any

from _dream import clock, files
from _dream.errors import BadFileError, Json
from _dream.markdown import words
from _dream.markdown.document import body_blocks
from _dream.markdown.source_block import SourceBlock
from _dream.names import INDEX
from _dream.privacy.screen import PRIVATE
from _dream.privacy.secrets import MASK
from _dream.replay.trail import Trail
from _dream.sources import logs, pieces
from _dream.store import cursor, formats, records, runs
from _dream.store.formats import DAMAGE, Marks, Receipt, State
from _dream.store.journal import Step
from _dream.store.memory import Memory
from _dream.store.records import Edit, Item, Placed, Record
from _dream.store.runs import Run
from _dream.workspace import BACKUPS, DIARY, Workspace

_LEDGER, _HELD = f"{BACKUPS}/ledger", f"{BACKUPS}/held"
_LEDGER_FIELDS = ("change", "file", "heading", "to", "reason", "old", "new", "sources", "origin")
_UNKNOWN = ("?",)  # the ledger did not say under which heading a moved entry arrived
_HASHED_RUNS = 30  # so many can still be undone byte for byte, one after another
_LONGEST_BLOCK = 40  # lines, in the search for what release 1.0.0 read
_PAIR = re.compile(r'"([^"\n]*)": ?(\{|"[^"\n]*"|\d+|true|false)')
_WIDE = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF32_BE: "utf-32", b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16"}


class AsIfDone(Workspace):
    """The workspace as these steps would leave it, for a command that may not write."""

    def __init__(self, root: str, steps: Sequence[Step]) -> None:
        self._files = {step.path: step.data for step in steps}
        super().__init__(root)

    def read(self, relative: str) -> bytes | None:
        return self._files[relative] if relative in self._files else super().read(relative)

    def exists(self, relative: str) -> bool:
        return self._files[relative] is not None if relative in self._files else super().exists(relative)

    def names(self, folder: str) -> list[str]:
        found = set(super().names(folder))
        for path in self._files:
            if path.startswith(f"{folder}/"):
                found.add(path[len(folder) + 1 :].partition("/")[0])
        return sorted(found)


def steps(workspace: Workspace) -> list[Step]:
    """Return the commit that upgrades the workspace. It is empty if no earlier release has worked there."""
    old_state = _old_state(workspace)
    has_old_state = old_state.get("schema") == "signal-dreaming.state.v4"
    has_receipts = workspace.exists(formats.RECEIPTS)  # of a machine that was upgraded first
    if not has_old_state and not workspace.exists(_LEDGER) and (has_receipts or not workspace.exists(cursor.FOLDER)):
        return []
    converted = list(_to_utf_8(workspace))
    workspace = AsIfDone(workspace.root, converted)
    history = _History(workspace)
    receipt = Receipt(runs.next_id(workspace), marks=_marks(workspace))
    receipt.sequence = 1
    _mark_first_cut(workspace, receipt.marks, old_state.get("firstCutUntil", clock.latest_day()))
    for fingerprint, day in _pairs(workspace, f"{_LEDGER}/forgotten.json"):
        if fingerprint.partition(":")[0].isdecimal():
            receipt.forgotten[fingerprint] = str(day)
    receipt.state = history.with_queue(_state(old_state))
    if has_receipts and not has_old_state:
        receipt.state = None
    # Its own record goes first, so that whoever reads while this is half done knows what was forgotten.
    old_records = [record.step() for record in history.records.values()]
    return [Record(receipt, "migration").step(), *old_records, *history.steps, *converted]


def _pairs(workspace: Workspace, path: str) -> Iterator[tuple[str, Any]]:
    """Yield a JSON file's keys and values. It is searched, so that both sides of an unsettled git merge count."""
    for key, value in _PAIR.findall((workspace.read(path) or b"").decode("utf-8", "replace")):
        with suppress(ValueError):
            yield json.loads(f'"{key}"'), {} if value == "{" else json.loads(value)


def _old_state(workspace: Workspace) -> Json:
    found: Json = {}
    for key, value in _pairs(workspace, formats.STATE):
        choose = min if key == "bootstrapCutoff" else max
        with suppress(TypeError):
            found[key] = choose(found[key], value) if key in found else value
    return found


def _state(old: Json) -> State:
    with suppress(*DAMAGE):
        return State.from_json(old)
    return State(clock.today(formats.BOOTSTRAP_DAYS - 1))


def _marks(workspace: Workspace) -> Marks:
    marks: Marks = {}
    for name in workspace.names(cursor.FOLDER):
        table = ""
        for key, value in _pairs(workspace, f"{cursor.FOLDER}/{name}"):
            if value == {}:
                table = key
            elif table and key != "schema":
                marks.setdefault(table, {}).setdefault(key, []).extend(str(value).split())
    return marks


def _mark_first_cut(workspace: Workspace, marks: Marks, last_day: str) -> None:
    """Mark each block all of whose lines release 1.0.0 had read, in whichever pieces it cut them."""
    for path, name in workspace.listing.logs.items():
        day = name[:10]
        for table in (cursor.READ, cursor.SKIMMED):
            if day > last_day or day not in marks.get(table, {}):
                continue
            known = {*marks[table][day], *marks.get(cursor.SETTLED, {}).get(day, ())}
            with suppress(BadFileError):
                marks[table][day] += _recut_keys(path, day, workspace.text(path), known)


def _recut_keys(path: str, day: str, text: str, known: set[str]) -> Iterator[str]:
    lines, previous = text.split("\n"), ""
    found = list(logs.from_log(path, day, text, Counter()))
    old_keys = known - {block.key for block in found}  # one that a block still has vouches for no other
    for block in found:
        if old_keys and block.key not in known and _was_read(block, previous, lines[: block.line], old_keys):
            yield block.key
        previous = block.text


def _was_read(block: SourceBlock, previous: str, above: list[str], known: set[str]) -> bool:
    """Return whether the block can be cut into pieces whose keys are known. `above` ends with its own first line."""
    titles = [line.lstrip("#").strip() for line in above if line.startswith("#")]
    titles = list(dict.fromkeys((*titles[:1], *titles[-2:], *block.headings)))[:6]

    def keys(text: str) -> set[str]:
        """Return those that a text may have had: under any of the titles, and with or without its comments."""
        found = set()
        for wording, count in product({text, re.sub(r"(?s)<!--.*?-->", "", text)}, range(len(titles) + 1)):
            for headings in combinations(titles, count):
                found.add(pieces.identified(block._replace(text=wording, headings=headings)).key)
        return found

    if block.kind == "turn":  # the key of a short one depends on the block before it
        before = keys(previous) | keys(next(filter(str.strip, reversed(above[:-1])), ""))
        if any(words.digest(own + earlier)[:12] in known for own, earlier in product(keys(block.text), before)):
            return True
    lines = [line for line in block.text.split("\n") if line.strip()]
    ends = {0}
    for start, end in combinations(range(min(len(lines), _LONGEST_BLOCK) + 1), 2):
        if start in ends and keys("\n".join(lines[start:end])) & known:
            ends.add(end)
    return len(lines) in ends


def _to_utf_8(workspace: Workspace) -> Iterator[Step]:
    """Yield the steps that convert memory which was kept in UTF-16 or UTF-32, and keep its bytes."""
    for path in (INDEX, DIARY, *workspace.listing.topics):
        with suppress(BadFileError, UnicodeDecodeError):
            data = workspace.read(path) or b""
            unmarked = {0: "utf-16-be", 1: "utf-16-le"}.get(data[:2].find(b"\0"))
            codec = next((codec for mark, codec in _WIDE.items() if data.startswith(mark)), unmarked)
            if not codec or "\0" in data.decode(codec) or files.is_read_only(workspace.writable_path(path)):
                continue
            yield Step(f"{BACKUPS}/state-recovery/before-utf-8/{path}.bak", data)
            yield Step(path, data.decode(codec).encode(), files.sha256(data))


class _History:
    """The ledger's pages and the runs' folders as records. A file that is damaged is passed over."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.now = workspace, Trail(Memory(workspace))
        self.runs = {run.id: run for run in runs.readable(workspace) if "route" in run.manifest}
        self.undone = {run.id for run in self.runs.values() if run.manifest.get("undoneBy")}
        self.records: dict[str, Record] = {}
        self.steps: list[Step] = []
        for path in workspace.files_under(_LEDGER):
            with suppress(BadFileError, *DAMAGE):
                self._take_page(workspace.text(path))
        text_hashes = self._text_hashes()
        for run in self.runs.values():
            with suppress(BadFileError, *DAMAGE):
                self._take_run(run, text_hashes)

    def with_queue(self, old_state: State) -> State:
        """Open all that waited, with its ids and confirmations, and return the state that numbers on from there."""
        for name in self.workspace.names(_HELD):
            with suppress(BadFileError, *DAMAGE):
                self._take_held(name.removesuffix(".json"))
        for run in self.runs.values():
            if run.status == "awaiting_review":
                with suppress(BadFileError, *DAMAGE):
                    self._take_proposal(run).previous = old_state
        last_held = max((int(item.edit.id[1:]) for record in self.records.values() for item in record.items), default=0)
        questions = self._open_questions()
        for number, (record, flag) in enumerate(questions, 1):
            about = tuple(map(self._unmasked, flag.old))
            record.items.append(Item(flag._replace(id=f"Q{number}", old=about), "QUESTION"))
        for record in self.records.values():
            record.receipt.opens = {f"{record.run_id}/{item.edit.id}": item.code for item in record.items}
        return old_state._replace(last_held=last_held, last_question=len(questions))

    def _take_page(self, text: str) -> None:
        head, *sections = map(_fields, text.replace("\r\n", "\n").split("\n\n"))
        if head.get("schema") == "signal-dreaming.ledger.v1" and runs.is_id(head["run"]):
            record = self._record(head["run"], head["time"])
            record.edits = self._edits([section for section in sections if "change" in section])
            record.index_bytes = list(map(int, head.get("index", "").split()))

    def _take_run(self, run: Run, text_hashes: dict[str | None, str]) -> None:
        manifest = run.manifest
        if run.status == runs.OPEN:
            self.steps += [run.rejected("The skill was upgraded while it was open."), *run.release()]
        undo = self.workspace.json(f"{run.folder}/undo.json") or {}
        if run.status != "committed" and not undo:
            return
        record = self._record(run.id, manifest.get("committedAt") or manifest["startedAt"])
        record.undoes = manifest.get("undoes") or manifest.get("reverts", "")
        record.undone_ids = manifest.get("revertedIds", [])
        if undo and run.id not in self.undone:
            record.previous = _state(undo.get("stateBefore", {}))
            record.receipt.marks = undo["consumed"]
        for path, digest in manifest.get("finalFiles", {}).items():
            record.texts[path] = text_hashes.get(digest, "unknown")

    def _text_hashes(self) -> dict[str | None, str]:
        """Return a record's hash of a file by its manifest's, for those that are live or among the newest backups."""
        found: dict[str | None, str] = {None: records.text_hash("")}
        for run in list(self.runs.values())[-_HASHED_RUNS:]:
            for path in run.manifest.get("finalFiles", ()):
                for copy in (path, f"{run.folder}/files/{path}.bak"):
                    with suppress(BadFileError):
                        found[files.sha256(self.workspace.read(copy))] = records.text_hash(self.workspace.text(copy))
        return found

    def _take_held(self, run_id: str) -> None:
        held = self.workspace.json(f"{_HELD}/{run_id}.json") or {}
        if runs.is_id(run_id) and run_id not in self.undone:
            record = self._record(run_id, held["since"])
            record.items, record.confirmation = list(map(self._item, held["changes"])), held["diffSha256"]

    def _take_proposal(self, run: Run) -> Record:
        """Return its record. Its blocks were pending while it waited; now the queue has them, and they are read."""
        kept = self.workspace.json(f"{run.folder}/proposal.json") or {}
        edits = self._edits([dict(zip(_LEDGER_FIELDS, stored)) for stored in kept["records"]])
        items = list(map(self._item, kept.get("changes", ())))
        if not items:  # release 1.0.0 listed none
            changes = [edit for edit in edits if edit.kind in records.OF_MEMORY]
            items = [Item(edit._replace(id=f"H{number}"), "") for number, edit in enumerate(changes, 1)]
        record = self._record(run.id, run.manifest["startedAt"])
        record.edits = [edit for edit in edits if edit.kind in ("flag", "answer")]
        record.items = [item._replace(code="REVIEW") for item in items]
        record.confirmation = run.manifest["diffSha256"]
        record.texts = {path: records.text_hash(text) for path, text in kept["before"].items()}
        record.receipt.marks = {table: scopes for table, scopes in kept["marks"].items() if table in cursor.OF_READING}
        self.steps += [Step(f"{run.folder}/proposed/{path}", text.encode()) for path, text in kept["after"].items()]
        return record

    def _open_questions(self) -> list[tuple[Record, Edit]]:
        """Return those with no answer. One about no entry was open only while the diary, or a proposal, showed it."""
        last_word: dict[tuple[str, str], tuple[Record, Edit]] = {}
        for run_id in sorted(self.records.keys() - self.undone):
            for edit in self.records[run_id].edits:
                if edit.kind in ("flag", "answer"):
                    last_word[edit.reason, edit.old_text] = self.records[run_id], edit
        diary = self.now.memory.text(DIARY) or ""
        found = []
        for record, edit in last_word.values():
            is_proposed = any(item.code == "REVIEW" for item in record.items)
            if edit.kind == "flag" and (edit.old or edit.reason[:80] in diary or is_proposed):
                found.append((record, edit))
        return found

    def _edits(self, rows: Sequence[Json]) -> list[Edit]:
        """Return a page's rows as edits with their ids. Entries that one text replaced become one edit."""
        edits: dict[object, Edit] = {}
        for number, row in enumerate(rows, 1):
            kind, file, headings = row["change"], row.get("file", ""), row.get("heading", "").split(" > ")
            old = self._placed(file, headings, row.get("old", ""))
            new = self._placed(file, headings, row.get("new", ""))
            if kind == "move":
                arrived = (placed._replace(file=row.get("to", ""), title="", headings=_UNKNOWN) for placed in old)
                new = tuple(map(self._unmasked, arrived))
                old = tuple(was._replace(text=now.text) for was, now in zip(old, new))
            sources = tuple(SourceBlock(path, day, day, quote) for path, day, quote in row.get("sources", ()))
            edit = Edit(kind, (), new, row.get("reason", ""), sources, row.get("origin", ""), f"C{number}")
            together = (file, row["new"][:1200]) if kind == "replace" and new else number
            edit = edits.get(together, edit)
            edits[together] = edit._replace(old=edit.old + old)
        return list(edits.values())

    def _item(self, held: Json) -> Item:
        old: tuple[Placed, ...] = ()
        if held["verb"] != "add":  # which only cites its entries
            for entry in held["entries"]:
                old += tuple(map(self._unmasked, self._placed(entry["file"], entry["headings"], entry["text"])))
        new = self._placed(held["file"], held["headings"], held["body"])
        if held["verb"] == "move":
            new = tuple(placed._replace(file=held["file"], headings=tuple(held["headings"])) for placed in old)
        sources = tuple(map(SourceBlock.from_stored, held["blocks"]))
        edit = Edit(held["verb"], old, new, held["why"], sources, id=held["id"])
        return Item(edit, held["code"], held["reason"], tuple(held["needs"]))

    def _placed(self, path: str, headings: Sequence[str], text: str) -> tuple[Placed, ...]:
        """Return the blocks of a text. It was stored screened, and perhaps with its file's title among its headings."""
        live = self.now.in_file(path) if path else {}
        headings = tuple(filter(None, headings))
        title = next((same[0].title for same in live.values()), "".join(headings[:1]))
        if headings[:1] == (title,):
            headings = headings[1:]
        found = []
        for block in body_blocks(text):
            masked = block.text if MASK in block.text or PRIVATE in block.text else ""
            placed = Placed(path, headings, block.text, masked, title, block.label, block.table_head)
            for today in live.get(words.verbatim(block.text), ()):
                if today.headings == headings:
                    placed = placed._replace(label=today.label, table_head=today.table_head)
            found.append(placed)
        return tuple(found)

    def _unmasked(self, placed: Placed) -> Placed:
        """Return the one live entry that a masked one stands for, so that a change to it can find it."""
        if MASK not in placed.text or not placed.file:
            return placed
        pattern = ".+".join(map(re.escape, words.verbatim(placed.text).split(MASK)))
        found = []
        for text, same in self.now.in_file(placed.file).items():
            if re.fullmatch(pattern, text):
                found += same
        if len(found) > 1:
            found = [today for today in found if today.headings == placed.headings]
        return found[0]._replace(masked=placed.text) if len(found) == 1 else placed

    def _record(self, run_id: str, time: str) -> Record:
        if run_id in self.runs:
            record = Record(Receipt(run_id), self.runs[run_id].manifest["route"], time)
        else:  # its folder was pruned, but it can still be undone entry by entry
            record = Record(Receipt(run_id), "short", time, previous=State(clock.today()))
        return self.records.setdefault(run_id, record)


def _fields(section: str) -> Json:
    """Return a section of a ledger's page: `name: value` lines, each with any `| ` lines of text below it."""
    fields: Json = {"sources": []}
    for name, value, quoted in re.findall(r"(?m)^(\w+): ?(.*)((?:\n\|.*)*)", section):
        text = "\n".join(line[2:] for line in quoted.split("\n")[1:])
        if name == "source":
            fields["sources"].append((value[11:], value[:10], text))
        else:
            fields[name] = text or value
    return fields
