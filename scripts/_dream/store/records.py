"""The record of a run: its exact changes, what it put in the queue, and each of their sources once.

A record is written once, and changed only by `forget`. It lies outside memory/, where the host would index
dead facts, and is as private as a backup. Whatever is printed from it goes through `Edit.shown`.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Literal, NamedTuple

from _dream import clock, files
from _dream.errors import BadFileError, Json
from _dream.markdown import blocks, words
from _dream.markdown.source_block import SourceBlock
from _dream.privacy.screen import Screen
from _dream.workspace import Workspace

from . import formats
from .formats import DAMAGE, RECORD_SCHEMA, RECORDS, Receipt, State, filled
from .journal import Step

# "remove" is an entry that went with no command, and "layout" a heading, a pointer or the like.
Kind = Literal["add", "replace", "retire", "remove", "move", "layout", "flag", "answer", "reject", "forget"]
OF_MEMORY = ("add", "replace", "retire", "remove", "move", "layout")
RENAMED = "its file or its heading was renamed"  # the reason of a move that other entries should follow

_INVERSE: dict[str, Kind] = {"add": "retire", "retire": "add", "remove": "add"}
_LONGEST_RUN = timedelta(days=9)  # between a run's id and its commit; a proposal of release 1.x could wait a week


class Placed(NamedTuple):
    """A block of memory, with all that it takes to find it again or to put it back."""

    file: str
    headings: tuple[str, ...]  # below the file's title
    text: str  # exact
    masked: str = ""  # as the screen showed it in its file, if that differs
    title: str = ""  # of its file
    label: str = ""
    table_head: str = ""
    line: int = 0
    above: str = ""  # the `key` of the block before it
    has_gap: bool = False  # a blank line stood between the two

    @property
    def key(self) -> str:
        """A hash of its words and its section. Under another label the same words are another fact."""
        return words.digest(repr((self.headings, self.label, words.verbatim(self.text))))

    @property
    def setting(self) -> tuple[str, ...]:
        return self.file, self.title, *self.headings, self.label, self.table_head


class Quote(NamedTuple):
    path: str
    date: str
    quote: str


class ShownEdit(NamedTuple):
    """An edit as it may be printed today. Of a private one, only its id and kind are left."""

    id: str
    change: Kind
    file: str = ""
    heading: str = ""
    to: str = ""
    reason: str = ""
    old: str = ""
    new: str = ""
    sources: tuple[Quote, ...] = ()
    origin: str = ""


class Edit(NamedTuple):
    """One change: made, waiting or turned down. A move pairs each of `old` with one of `new`."""

    kind: Kind
    old: tuple[Placed, ...] = ()
    new: tuple[Placed, ...] = ()
    reason: str = ""  # the writer's, or the question of a flag
    sources: tuple[SourceBlock, ...] = ()  # screened, and cut down to the lines that it drew on
    origin: str = ""  # whose words the new text holds
    id: str = ""  # C1 for a change that was made, H1 for one that waits, Q1 for a question

    @property
    def old_text(self) -> str:
        return "\n".join(placed.text for placed in self.old)

    @property
    def new_text(self) -> str:
        return "\n".join(placed.text for placed in self.new)

    def inverse(self) -> Edit:
        return self._replace(kind=_INVERSE.get(self.kind, self.kind), old=self.new, new=self.old)

    def shown(self, screen: Screen, day: str = "") -> ShownEdit:
        """Return it screened by today's settings. `day` is that of its run: what was forgotten since is withheld."""
        places = (*self.old, *self.new)
        quotes = tuple(Quote(screen.text(block.path), block.date, _quoted(block)) for block in self.sources)
        said = [self.reason, self.old_text, self.new_text, *(quote.quote for quote in quotes)]
        where = [*(part for placed in places for part in placed.setting), *(block.path for block in self.sources)]
        is_forgotten = bool(day) and screen.forgotten_on(*said) >= day
        if is_forgotten or screen.excludes(*said, *where):
            return ShownEdit(self.id, self.kind)
        first = places[0] if places else Placed("", (), "")
        to = self.new[0].file if self.kind == "move" else ""
        new = "" if self.kind == "move" else _masked(self.new, screen)
        heading = " > ".join(filter(None, (first.title, *first.headings)))
        file, heading, to, reason = map(screen.text, (first.file, heading, to, self.reason))
        return ShownEdit(
            self.id, self.kind, file, heading, to, reason, _masked(self.old, screen), new, quotes, self.origin
        )


class Item(NamedTuple):
    """What waits in the queue: a change, or a question."""

    edit: Edit
    code: str
    cause: str = ""  # why it waits, for the owner
    needs: tuple[str, ...] = ()  # the ids of the items without which it makes no sense
    is_fact: bool = False  # it is no order, so it may be found meanwhile
    run_id: str = ""  # these two are its record's
    day: str = ""

    @property
    def key(self) -> str:
        return f"{self.run_id}/{self.edit.id}"


@dataclass
class Record:
    receipt: Receipt
    route: str
    time: str = field(default_factory=clock.stamp)
    edits: list[Edit] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    confirmation: str = ""  # the hash by which the owner approves its items
    remarks: list[str] = field(default_factory=list)  # what its summary said of the reader
    texts: dict[str, str] = field(default_factory=dict)  # the `text_hash` of each file that it wrote, or would change
    index_bytes: list[int] = field(default_factory=list)  # before and after
    previous: State | None = None  # for a run that can be undone
    undoes: str = ""  # a run's id
    undone_ids: list[str] = field(default_factory=list)  # empty if all of that run was undone

    @property
    def run_id(self) -> str:
        return self.receipt.run_id

    @property
    def day(self) -> str:
        return clock.day_of(self.time)

    def step(self) -> Step:
        sources: dict[SourceBlock, int] = {}
        data = {
            "schema": RECORD_SCHEMA,
            "route": self.route,
            "time": self.time,
            "edits": [_edit_json(edit, sources) for edit in self.edits],
            "items": [_item_json(item, sources) for item in self.items],
            "sources": [block.stored() for block in sources],
            "confirmation": self.confirmation,
            "remarks": self.remarks,
            "texts": self.texts,
            "indexBytes": self.index_bytes,
            "previous": self.previous and self.previous.json(),
            "undoes": self.undoes,
            "undoneIds": self.undone_ids,
            "receipt": self.receipt.json(),
        }
        return Step(path_of(self.run_id), files.json_bytes(filled(data), indent=None))

    @classmethod
    def from_json(cls, data: Json) -> Record:
        """Return the record, or raise one of DAMAGE."""
        sources = [SourceBlock.from_stored(stored) for stored in data.get("sources", ())]
        record = cls(Receipt.from_json(data["receipt"]), data["route"], data["time"])
        record.edits = [_edit(stored, sources) for stored in data.get("edits", ())]
        for stored in data.get("items", ()):
            about = stored.get("cause", ""), tuple(stored.get("needs", ())), stored.get("isFact", False)
            record.items.append(Item(_edit(stored, sources), stored["code"], *about, record.run_id, record.day))
        record.confirmation, record.remarks = data.get("confirmation", ""), data.get("remarks", [])
        record.texts, record.index_bytes = data.get("texts", {}), data.get("indexBytes", [])
        record.previous = State.from_json(data["previous"]) if "previous" in data else None
        record.undoes, record.undone_ids = data.get("undoes", ""), data.get("undoneIds", [])
        return record


def path_of(run_id: str) -> str:
    return formats.path_of_run(RECORDS, run_id)


def load(workspace: Workspace, run_id: str) -> Record | None:
    """Return a run's record, or None if this machine has none that can be read."""
    with suppress(BadFileError, *DAMAGE):
        return Record.from_json(formats.load(workspace, path_of(run_id), RECORD_SCHEMA) or {})
    return None


def ids(workspace: Workspace) -> list[str]:
    """Return the ids of the runs that have a record, oldest first."""
    return formats.runs_in(workspace, RECORDS)


def load_all(workspace: Workspace, run_ids: list[str]) -> Iterator[Record]:
    return filter(None, (load(workspace, run_id) for run_id in run_ids))


def since(workspace: Workspace, day: str = "") -> Iterator[Record]:
    """Yield the records from the owner's `day` on, oldest first."""
    first = f"{date.fromisoformat(day) - _LONGEST_RUN:%Y%m%d}" if day > "2000" else ""
    for record in load_all(workspace, [run_id for run_id in ids(workspace) if run_id >= first]):
        if record.day >= day:
            yield record


def after(workspace: Workspace, run_id: str) -> list[Record]:
    return list(load_all(workspace, [later for later in ids(workspace) if later > run_id]))


def undone(later: list[Record]) -> dict[str, list[Record]]:
    """Return, by a run's id, the undos among `later` that took all or some of it back, and still stand."""
    found: dict[str, list[Record]] = {}
    for record in sorted(later, key=lambda record: (record.receipt.sequence, record.run_id), reverse=True):
        if record.undoes and all(undo.undone_ids for undo in found.get(record.run_id, ())):
            found.setdefault(record.undoes, []).append(record)
    return found


def text_hash(text: str) -> str:
    """Return a hash of a file that our own notice, which comes and goes, does not change."""
    return words.digest(without_notice(text))


def without_notice(text: str) -> str:
    """Return the index without the line that says what waits, or the blank line that came with it."""
    leads = blocks.WAITING_LEAD, blocks.HELD_LINE
    if not any(lead in text for lead in leads):
        return text
    kept: list[str] = []
    is_below = False
    for line in blocks.split_lines(text):
        if not line.startswith(leads) and (line.strip() or not is_below):
            kept.append(line)
        is_below = line.startswith(leads)
    return "".join(kept)


def _masked(places: tuple[Placed, ...], screen: Screen) -> str:
    return "\n".join(screen.text(placed.masked or placed.text, *placed.headings) for placed in places)


def _quoted(block: SourceBlock) -> str:
    heading = f"# {' > '.join(block.headings)}" if block.headings else ""
    return "\n".join(filter(None, (heading, block.context, block.text)))


def _edit_json(edit: Edit, sources: dict[SourceBlock, int]) -> Json:
    data: Json = edit._asdict()
    data["old"] = [filled(placed._asdict()) for placed in edit.old]
    data["new"] = [filled(placed._asdict()) for placed in edit.new]
    data["sources"] = [sources.setdefault(block, len(sources)) for block in edit.sources]
    return filled(data)


def _item_json(item: Item, sources: dict[SourceBlock, int]) -> Json:
    about = {"code": item.code, "cause": item.cause, "needs": item.needs, "isFact": item.is_fact}
    return {**_edit_json(item.edit, sources), **filled(about)}


def _edit(stored: Json, sources: list[SourceBlock]) -> Edit:
    old, new = (tuple(map(_placed, stored.get(side, ()))) for side in ("old", "new"))
    cited = tuple(sources[position] for position in stored.get("sources", ()))
    return Edit(stored["kind"], old, new, stored.get("reason", ""), cited, stored.get("origin", ""), stored["id"])


def _placed(stored: Json) -> Placed:
    return Placed(**{"file": "", "text": "", **stored, "headings": tuple(stored.get("headings", ()))})
