"""The ledger: every change to curated memory, with its old text, new text, reason and quoted source.

Plain text, one file a run, outside memory/ because the host would index dead facts there.
A field is `name: value`; a text follows its name on lines that start with `| `.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from typing import Any, Literal, NamedTuple

from _dream import clock
from _dream.errors import BadFileError
from _dream.privacy.screen import Screen
from _dream.workspace import BACKUPS, Workspace

from .journal import Step

FOLDER = f"{BACKUPS}/ledger"
SCHEMA = "signal-dreaming.ledger.v1"

# "layout" is for a heading, a pointer or the like.
ChangeKind = Literal["add", "replace", "retire", "remove", "move", "layout", "flag", "answer", "reject", "forget"]

_ONE_LINE = ("change", "file", "heading", "to", "reason", "origin")  # the fields of a record, in the order of a page
_LONGEST_WAIT = timedelta(days=8)  # a page is named for its run's start, in UTC, and a proposal may wait a week
_QUOTED = ("old", "new")


class Quote(NamedTuple):
    path: str
    date: str
    quote: str


class Record(NamedTuple):
    change: ChangeKind
    file: str = ""
    heading: str = ""
    to: str = ""
    reason: str = ""
    old: str = ""
    new: str = ""
    sources: Sequence[Quote] = ()
    origin: str = ""  # whose words the new text holds
    id: str = ""  # C1, C2 and so on: its position on its page, and so known only once it is read from there

    def stored(self) -> list[Any]:
        """As a waiting proposal keeps it."""
        sources = [[each.path, each.date, each.quote] for each in self.sources]
        return [self.change, self.file, self.heading, self.to, self.reason, self.old, self.new, sources, self.origin]

    @classmethod
    def from_stored(cls, stored: list[Any]) -> Record:
        change, file, heading, to, reason, old, new, sources = stored[:8]
        origin = "".join(stored[8:9])  # 1.0.0 had none
        quotes = [Quote(path=path, date=day, quote=quote) for path, day, quote in sources]
        return cls(change, file, heading, to=to, reason=reason, old=old, new=new, sources=quotes, origin=origin)

    def screened(self, screen: Screen) -> Record:
        """As it may be shown today. `exclude` may have grown since, and its sources say what its entry says."""
        quotes = (text for source in self.sources for text in (source.path, source.quote))
        if screen.excludes(self.file, self.heading, self.to, self.reason, self.old, self.new, *quotes):
            return Record(self.change, id=self.id)
        titles = self.heading.split(" > ")
        return self._replace(old=screen.text(self.old, *titles), new=screen.text(self.new, *titles))


class LedgerPage(NamedTuple):
    run_id: str
    time: str
    records: Sequence[Record]
    index_bytes: Sequence[int] = ()  # before and after the run; earlier releases did not say

    def step(self) -> Step:
        return Step(_path(self.run_id), self.encode())

    def encode(self) -> bytes:
        lines = [f"schema: {SCHEMA}", f"run: {self.run_id}", f"time: {self.time}"]
        lines += [f"index: {' '.join(map(str, self.index_bytes))}"] if self.index_bytes else []
        for record in self.records:
            lines.append("")
            lines += [f"{name}: {' '.join(value.split())}" for name in _ONE_LINE if (value := getattr(record, name))]
            texts = [("old:", record.old), ("new:", record.new)]
            texts += [
                (f"source: {source.date} {' '.join(source.path.split())}", source.quote) for source in record.sources
            ]
            for name, text in texts:
                lines += [name, *(f"| {line}" for line in text.split("\n"))] if text else []
        return "\n".join([*lines, ""]).encode("utf-8", "replace")


def decode(text: str) -> LedgerPage | None:
    """None if it is not a page of this format."""
    head, *sections = (_fields(section) for section in text.replace("\r\n", "\n").split("\n\n"))
    about = {name: value for name, value, _ in head}
    if about.get("schema") != SCHEMA:
        return None
    records: list[Record] = []
    for section in sections:
        known: dict[str, Any] = {
            name: "\n".join(lines) or value for name, value, lines in section if name in (*_ONE_LINE, *_QUOTED)
        }
        sources = [
            Quote(value[11:], value[:10], "\n".join(lines)) for name, value, lines in section if name == "source"
        ]
        if "change" in known:
            records.append(Record(**known, sources=sources, id=f"C{len(records) + 1}"))
    sizes = [int(each) for each in about.get("index", "").split() if each.isdecimal() and len(each) < 12]
    return LedgerPage(about.get("run", ""), about.get("time", ""), records, sizes)


def pages(
    workspace: Workspace, last: int | None = None, holding: Sequence[str] = ("",), since: str = ""
) -> Iterator[LedgerPage]:
    """Oldest first, from the owner's day `since` on.

    A page that cannot be read is passed over, and so is one with none of the texts in `holding`.
    """
    first = _path(f"{date.fromisoformat(since) - _LONGEST_WAIT:%Y%m%d}").removesuffix(".txt") if since > "2000" else ""
    paths = sorted(path for path in workspace.files_under(FOLDER) if path.endswith(".txt") and path >= first)
    for page in filter(None, (_read(workspace, path, holding) for path in paths[-(last or 0) :])):
        if not since or clock.day_of(page.time) >= since:
            yield page


def records_of(workspace: Workspace, run_id: str) -> Sequence[Record]:
    page = _read(workspace, _path(run_id))
    return page.records if page else ()


def _path(run_id: str) -> str:
    return f"{FOLDER}/{run_id[:6]}/{run_id}.txt"


def _read(workspace: Workspace, path: str, holding: Sequence[str] = ("",)) -> LedgerPage | None:
    with suppress(BadFileError):
        text = workspace.text(path)
        return decode(text) if any(each in text for each in holding) else None
    return None


def _fields(section: str) -> list[tuple[str, str, list[str]]]:
    fields: list[tuple[str, str, list[str]]] = []
    for line in section.split("\n"):
        if line.startswith("|") and fields:
            fields[-1][2].append(line[2:])
        elif line:
            name, _, value = line.partition(":")
            fields.append((name, value.strip(), []))
    return fields
