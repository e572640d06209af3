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
from itertools import combinations

from _dream import clock, files
from _dream.errors import BadFileError, Json
from _dream.markdown import words
from _dream.markdown.document import body_blocks
from _dream.markdown.source_block import SourceBlock
from _dream.names import INDEX
from _dream.sources import logs, pieces
from _dream.store import cursor, records, runs, state
from _dream.store.journal import Step
from _dream.store.memory import Memory
from _dream.store.records import Edit, Item, Placed, Record
from _dream.store.runs import Run
from _dream.store.state import DAMAGE, Marks, Receipt, State
from _dream.workspace import BACKUPS, DIARY, Workspace, is_date

_LEDGER, _HELD = f"{BACKUPS}/ledger", f"{BACKUPS}/held"
_OF_READING = (cursor.READ, cursor.SKIMMED, cursor.SETTLED, cursor.LAPSED)
_UNKNOWN = ("?",)  # the ledger did not say under which heading a moved entry arrived
_HASHED_RUNS = 30  # so many can still be undone byte for byte, one after another
_LONGEST_BLOCK = 40  # lines, in the search for what release 1.0.0 read
# The files are searched and not parsed, so that both sides of an unsettled git merge count.
_PAIR = re.compile(r'("(?:[^"\\]|\\.)*"): ?(\{|"(?:[^"\\]|\\.)*"|\d+|true|false)')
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
        below = (path[len(folder) + 1 :] for path in self._files if path.startswith(f"{folder}/"))
        return sorted({*super().names(folder), *(path.partition("/")[0] for path in below)})


def steps(workspace: Workspace) -> list[Step]:
    """Return the commit that upgrades the workspace. It is empty if no earlier release has worked there."""
    old_state = dict(_pairs(workspace, state.PATH))
    is_ours = old_state.get("schema") == "signal-dreaming.state.v4"
    if not (
        is_ours
        or workspace.exists(_LEDGER)
        or (workspace.exists(cursor.FOLDER) and not workspace.exists(state.RECEIPTS))
    ):
        return []
    found = list(_to_utf_8(workspace))
    workspace = AsIfDone(workspace.root, found)
    history = _History(workspace)
    for run in history.runs.values():
        if run.status == runs.OPEN:
            found += [run.rejected("The skill was upgraded while it was open."), *run.release()]
    receipt = Receipt(runs.next_id(workspace), 1, _state(old_state), _marks(workspace))
    receipt.forgotten = {key: day for key, day in _pairs(workspace, f"{_LEDGER}/forgotten.json") if key[0].isdigit()}
    _recut(workspace, receipt.marks, old_state.get("firstCutUntil", clock.latest_day()))
    found += history.take_queue(receipt, str(old_state.get("proposalRunId")))
    return [*found, *(record.step() for record in history.records.values()), Record(receipt, "migration").step()]


def _pairs(workspace: Workspace, path: str) -> list[tuple[str, str]]:
    text = (workspace.read(path) or b"").decode("utf-8", "replace")
    return [(json.loads(key), value if value == "{" else json.loads(value)) for key, value in _PAIR.findall(text)]


def _state(old: Json) -> State:
    with suppress(*DAMAGE):
        return State.from_json(old)
    return State(clock.today(state.BOOTSTRAP_DAYS - 1))


def _marks(workspace: Workspace) -> Marks:
    marks: Marks = {}
    for name in workspace.names(cursor.FOLDER):
        table = ""
        for key, value in _pairs(workspace, f"{cursor.FOLDER}/{name}"):
            if value == "{":
                table = key
            elif table and key != "schema":
                marks.setdefault(table, {}).setdefault(key, []).extend(str(value).split())
    return marks


def _recut(workspace: Workspace, marks: Marks, last_day: str) -> None:
    """Mark each block all of whose lines release 1.0.0 had read, in whichever pieces it cut them."""
    for path, name in workspace.listing.logs.items():
        day = name[:10]
        for table in (cursor.READ, cursor.SKIMMED) if day <= last_day and is_date(day) else ():
            known = {key for source in (table, cursor.SETTLED) for key in marks.get(source, {}).get(day, ())}
            with suppress(BadFileError):
                text = workspace.text(path) if day in marks.get(table, {}) else ""
                for block in logs.from_log(path, day, text, Counter()):
                    if block.key not in known and _was_read(block, text, known):
                        cursor.mark(marks, table, day, block.key)


def _was_read(block: SourceBlock, log: str, known: set[str]) -> bool:
    lines = [line for line in block.text.split("\n") if line.strip()]
    above = [line.lstrip("#").strip() for line in log.split("\n")[: block.line] if line.startswith("#")]
    titles = list(dict.fromkeys((*above[:1], *above[-2:], *block.headings)))[:6]
    settings = [headings for count in range(len(titles) + 1) for headings in combinations(titles, count)]
    reached = {0}
    for start in range(len(lines)):
        for end in range(start + 1, len(lines) + 1) if start in reached and len(lines) <= _LONGEST_BLOCK else ():
            piece = block._replace(text="\n".join(lines[start:end]))
            if any(pieces.identified(piece._replace(headings=headings)).key in known for headings in settings):
                reached.add(end)
    return len(lines) in reached


def _to_utf_8(workspace: Workspace) -> Iterator[Step]:
    """Yield the steps that convert memory which was kept in UTF-16 or UTF-32, and keep its bytes."""
    for path in (INDEX, DIARY, *workspace.listing.topics):
        with suppress(BadFileError, UnicodeDecodeError):
            data = workspace.read(path) or b""
            unmarked = {0: "utf-16-be", 1: "utf-16-le"}.get(data[:2].find(b"\0"))
            codec = next((codec for mark, codec in _WIDE.items() if data.startswith(mark)), unmarked)
            if (
                codec
                and "\0" not in (text := data.decode(codec))
                and not files.is_read_only(workspace.writable_path(path))
            ):
                yield Step(f"{BACKUPS}/state-recovery/before-utf-8/{path}.bak", data)
                yield Step(path, text.encode(), files.sha256(data))


class _History:
    """The runs' manifests and undo files, and the ledger's pages, as records."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.memory = workspace, Memory(workspace)
        self.runs = {run.id: run for run in runs.readable(workspace) if "route" in run.manifest}
        self.records: dict[str, Record] = {}
        for path in workspace.files_under(_LEDGER):
            with suppress(BadFileError, *DAMAGE):
                self._take_page(workspace.text(path) if path.endswith(".txt") else "")
        for run in self.runs.values():
            with suppress(BadFileError, *DAMAGE):
                self._take_run(run)

    def take_queue(self, receipt: Receipt, proposal: str) -> list[Step]:
        """Open in `receipt` all that waited, with its ids and confirmations. Returns the texts of a proposal."""
        found = []
        standing = {run_id for run_id in self.records if not self._manifest(run_id).get("undoneBy")}
        for run_id in (name.removesuffix(".json") for name in self.workspace.names(_HELD)):
            with suppress(BadFileError, *DAMAGE):
                held = self.workspace.json(f"{_HELD}/{run_id}.json") or {}
                if not self._manifest(run_id).get("undoneBy"):
                    self._record(run_id, held["since"]).items = list(map(self._item, held["changes"]))
                    self.records[run_id].confirmation = held["diffSha256"]
        with suppress(BadFileError, *DAMAGE):
            found = self._take_proposal(self.runs[proposal], receipt)
        asked: dict[object, tuple[Record, Edit]] = {}
        for record in (self.records[run_id] for run_id in sorted(standing | {proposal} & self.records.keys())):
            for edit in (edit for edit in record.edits if edit.kind in ("flag", "answer")):
                asked[edit.reason, edit.old_text] = record, edit
        diary, questions = self.memory.text(DIARY) or "", 0
        for record, edit in asked.values():
            if edit.kind == "flag" and (edit.old or edit.reason[:80] in diary or record.run_id == proposal):
                questions += 1
                record.items.append(Item(edit._replace(id=f"Q{questions}"), "QUESTION"))
        for record in self.records.values():
            record.receipt.opens = {f"{record.run_id}/{item.edit.id}": item.code for item in record.items}
        numbers = [
            int(item.edit.id[1:]) for record in self.records.values() for item in record.items if item.edit.id[0] == "H"
        ]
        receipt.state = receipt.state and receipt.state._replace(
            last_held=max(numbers, default=0), last_question=questions
        )
        return found

    def _take_proposal(self, run: Run, receipt: Receipt) -> list[Step]:
        """Its blocks were pending while it waited. Now the queue has them, and so they count as read."""
        kept = self.workspace.json(f"{run.folder}/proposal.json") or {}
        edits = self._edits([dict(zip(_LEDGER_FIELDS, stored)) for stored in kept["records"]])
        record = self._record(run.id, run.manifest["startedAt"])
        record.edits = [edit for edit in edits if edit.kind in ("flag", "answer")]
        changes = [edit for edit in edits if edit.kind in records.OF_MEMORY]
        from_edits = [Item(edit._replace(id=f"H{number}"), "") for number, edit in enumerate(changes, 1)]
        items = list(map(self._item, kept.get("changes", ()))) or from_edits  # release 1.0.0 listed no changes
        record.items = [item._replace(code="REVIEW") for item in items]
        record.confirmation, record.previous = run.manifest["diffSha256"], receipt.state
        record.texts = {path: records.text_hash(text) for path, text in kept["before"].items()}
        record.receipt.marks = {table: scopes for table, scopes in kept["marks"].items() if table in _OF_READING}
        return [Step(f"{run.folder}/proposed/{path}", text.encode()) for path, text in kept["after"].items()]

    def _take_page(self, text: str) -> None:
        head, *sections = map(_fields, text.replace("\r\n", "\n").split("\n\n"))
        if head.get("schema") == "signal-dreaming.ledger.v1" and runs.is_id(head["run"]):
            record = self._record(head["run"], head["time"])
            record.edits = self._edits([section for section in sections if "change" in section])
            record.index_bytes = list(map(int, head.get("index", "").split()))

    def _take_run(self, run: Run) -> None:
        manifest = run.manifest
        undo = self.workspace.json(f"{run.folder}/undo.json") or {}
        if run.status != "committed" and not undo:
            return
        record = self._record(run.id, manifest.get("committedAt") or manifest["startedAt"])
        record.undoes = manifest.get("undoes") or manifest.get("reverts", "")
        record.undone_ids = manifest.get("revertedIds", [])
        if undo and not manifest.get("undoneBy"):
            record.previous = _state(undo.get("stateBefore", {}))
            record.receipt.marks = undo["consumed"]
        is_recent = run.id in list(self.runs)[-_HASHED_RUNS:]
        for path, digest in manifest.get("finalFiles", {}).items():
            record.texts[path] = records.text_hash("") if digest is None else "unknown"
            for copy in (
                (path, *(f"{later.folder}/files/{path}.bak" for later in self.runs.values() if later.id > run.id))
                if is_recent
                else ()
            ):
                if digest and files.sha256(self.workspace.read(copy)) == digest:
                    record.texts[path] = records.text_hash(self.workspace.text(copy))
                    break

    def _edits(self, rows: Sequence[Json]) -> list[Edit]:
        """Return a page's rows as edits with their ids. Entries that one text replaced become one edit."""
        edits: dict[object, Edit] = {}
        for number, row in enumerate(rows, 1):
            kind, file, headings = row["change"], row.get("file", ""), row.get("heading", "").split(" > ")
            old = self._placed(file, headings, row.get("old", ""))
            new = self._placed(file, headings, row.get("new", ""))
            if kind == "move":
                new = tuple(placed._replace(file=row["to"], title="", headings=_UNKNOWN) for placed in old)
            together = row["new"][:1200] if kind == "replace" and new else number
            sources = tuple(SourceBlock(path, day, day, quote) for path, day, quote in row.get("sources", ()))
            edit = Edit(kind, (), new, row.get("reason", ""), sources, row.get("origin", ""), f"C{number}")
            edit = edits.get(together, edit)
            edits[together] = edit._replace(old=edit.old + old)
        return list(edits.values())

    def _item(self, held: Json) -> Item:
        entries = [] if held["verb"] == "add" else held["entries"]
        old = tuple(one for entry in entries for one in self._placed(entry["file"], entry["headings"], entry["text"]))
        new = self._placed(held["file"], held["headings"], held["body"])
        if held["verb"] == "move":
            new = tuple(placed._replace(file=held["file"], headings=tuple(held["headings"])) for placed in old)
        sources = tuple(map(SourceBlock.from_stored, held["blocks"]))
        edit = Edit(held["verb"], old, new, held["why"], sources, id=held["id"])
        return Item(edit, held["code"], held["reason"], tuple(held["needs"]))

    def _placed(self, path: str, headings: Sequence[str], text: str) -> tuple[Placed, ...]:
        """Return the blocks of a text. It was stored screened, and with its file's title among its headings."""
        headings = tuple(filter(None, headings))
        parsed = self.memory.blocks(path) if path in (INDEX, *self.memory.topics) else []
        tops = [block.headings for block in parsed if block.level == 1]
        title = "".join(headings[:1]) if tops == [headings[:1]] or not parsed else ""
        here = {words.verbatim(block.text): block for block in parsed if block.headings == headings}
        found = []
        for block in body_blocks(text):
            known = here.get(words.verbatim(block.text), block)
            own = block.text if "[secret]" in block.text or "[private]" in block.text else ""
            found.append(Placed(path, headings[bool(title) :], block.text, own, title, known.label, known.table_head))
        return tuple(found)

    def _record(self, run_id: str, time: str) -> Record:
        route = self._manifest(run_id).get("route", "short")
        # A page whose run was pruned can still be undone entry by entry.
        previous = None if run_id in self.runs else State(clock.today())
        return self.records.setdefault(run_id, Record(Receipt(run_id), route, time, previous=previous))

    def _manifest(self, run_id: str) -> Json:
        return self.runs[run_id].manifest if run_id in self.runs else {}


_LEDGER_FIELDS = ("change", "file", "heading", "to", "reason", "old", "new", "sources", "origin")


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
