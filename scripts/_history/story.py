"""The ledger in words: what changed since a day, and how an entry came to be."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from _dream import cli, clock, files
from _dream.errors import DreamError, Json
from _dream.markdown import blocks, words
from _dream.names import INDEX
from _dream.output import Result, width
from _dream.privacy.lookup import nearest_entries
from _dream.privacy.screen import PRIVATE, Screen, ScreenedCandidate
from _dream.store import ledger
from _dream.store.ledger import LedgerPage, Record
from _dream.store.memory import Memory
from _dream.workspace import Workspace

MAX_LISTED = 20
_PAGE_WIDTH = 9000  # of the output's 11,900
_STORY_WIDTH = 3000
_TEXT_CHARS = 300
_MOVES_LISTED = 5  # more from one file to another are told as one
_VERBS = {
    "add": "added",
    "replace": "replaced",
    "retire": "retired",
    "remove": "removed",
    "move": "moved",
    "layout": "replaced",
    "flag": "asked about",
    "answer": "closed a question:",
    "reject": "turned down",
    "forget": "forgot",
}


class _Event(NamedTuple):
    page: LedgerPage
    record: Record

    @property
    def day(self) -> str:
        return clock.day_of(self.page.time)


def since(workspace: Workspace, screen: Screen, day: str, number: int) -> Result:
    """Oldest first, a page at a time."""
    pages = sorted(ledger.pages(workspace, since=day), key=lambda page: page.time)
    items = [item for page in pages for item in _items(page, screen)]
    sheets = _cut(items)
    if number > len(sheets):
        raise DreamError("USAGE", f"There is no page {number}.", f"Ask for a page from 1 to {len(sheets)}.")
    total = sum(len(page.records) for page in pages)
    message = f"{words.counted(total, 'change')} in {words.counted(len(pages), 'run')} since {day}."
    data = {"ok": True, "message": message, "page": number, "pages": len(sheets), "changes": sheets[number - 1]}
    lines = [f"{message} Page {number} of {len(sheets)}."]
    for (date, run_id), own in groupby(sheets[number - 1], lambda item: (item["date"], item["runId"])):
        lines += [f"\n{date}, run {run_id}", *(f"  {item['id']} {item['said']}" for item in own)]
    if number < len(sheets):
        data["next"] = cli.command("transaction_list.py", workspace.root, "--since", day, "--page", str(number + 1))
        lines.append(f"\nNext: {data['next']}")
    return Result(data, "\n".join(lines))


def why(workspace: Workspace, screen: Screen, text: str) -> Result:
    """The sources are quoted from the ledger, so they outlast the logs."""
    if not words.tokens(text):
        raise DreamError("USAGE", "--why needs some words.", "Give a few words of the entry.")
    pages = sorted(ledger.pages(workspace), key=lambda page: page.time)
    memory = Memory(workspace)
    for holds in _tests(text):
        current, events = list(_current(memory, screen, holds)), list(_events(pages, screen, holds))
        if current or events:
            break
    if events:
        message = f"{words.counted(len(events), 'recorded change')}; {'still' if current else 'no longer'} in memory."
    elif current:
        message = "It is in memory, and no run wrote it."
    else:
        message = "Neither memory nor the ledger holds those words."
    history = [
        {
            "runId": page.run_id,
            "time": page.time,
            **{key: value for key, value in record._asdict().items() if value},
            "sources": [source._asdict() for source in record.sources],
        }
        for page, record in reversed(events[-MAX_LISTED:])
    ]
    story = _story(events)
    lines = [
        message,
        *story,
        *(f"Now, {each['file']} line {each['line']}: {_quoted(each['text'])}" for each in current[:10]),
    ]
    data = {"ok": True, "message": message, "story": story, "current": current[:MAX_LISTED], "history": history}
    if not (current or events) and (near := nearest_entries(ScreenedCandidate(screen, memory, {}), text)):
        data.update(nearest=near, next="`nearest` has entries with some of those words. Ask again with theirs.")
        lines += [f"Nearest, {each['file']} line {each['line']}: {_quoted(each['text'])}" for each in near]
    return Result(data, "\n".join(lines))


def _tests(text: str) -> Iterator[Callable[[str, str], bool]]:
    """Over an entry and its place. The second, which lets the place and other word endings count, is for a miss."""
    wanted = words.terms(text) or set(words.tokens(text))

    def spaced(entry: str) -> str:
        tokens = words.tokens(entry)
        return f" {' '.join((*tokens, *words.terms(entry)))} "

    yield lambda entry, _: all(f" {word} " in found for found in [spaced(entry)] for word in wanted)
    stems = {word.removesuffix("s")[:5] if word.isalpha() and len(word) > 3 else word for word in wanted}
    yield lambda entry, place: all(stem in found for found in [spaced(f"{place} {entry}")] for stem in stems)


def _current(memory: Memory, screen: Screen, holds: Callable[[str, str], bool]) -> Iterator[Json]:
    shown = ScreenedCandidate(screen, memory, {})
    for path in (INDEX, *memory.topics):
        for block in memory.blocks(path) if holds(memory.text(path) or "", "") else ():
            text = shown.before(path).block(block)
            if block.is_entry and text != PRIVATE and holds(text, screen.text(" ".join(block.subjects))):
                yield {"file": path, "line": block.line, "text": text[:500]}


def _events(pages: Iterable[LedgerPage], screen: Screen, holds: Callable[[str, str], bool]) -> Iterator[_Event]:
    for page in pages:
        for record in (each.screened(screen) for each in page.records):
            if any(text and holds(text, record.heading) for text in (record.old, record.new)):
                yield _Event(page, record)


def _story(events: Sequence[_Event]) -> list[str]:
    """Oldest first. If it is long, its beginning is what is left out."""
    lines: list[str] = []
    room = _STORY_WIDTH
    for event in reversed(events):
        line = f"{event.day}: {_said(event.record)}"
        for source in event.record.sources[:1]:
            line += f" From {source.path} ({source.date}): {_quoted(source.quote)}"
        line += f" [run {event.page.run_id}, {event.record.id}]"
        if (room := room - width(line)) < 0 and lines:
            lines.append(f"{words.counted(len(events) - len(lines), 'earlier change')} left out. More words narrow it.")
            break
        lines.append(line)
    return lines[::-1]


def _items(page: LedgerPage, screen: Screen) -> Iterator[Json]:
    about = {"date": clock.day_of(page.time), "runId": page.run_id}
    records = (each.screened(screen) for each in page.records)
    for (change, file, to), run in groupby(records, lambda each: (each.change, each.file, each.to)):
        own = list(run)
        if change == "move" and len(own) > _MOVES_LISTED:
            said = f"moved {len(own):,} entries word for word from {_name(file)} to {_name(to)}."
            yield {**about, "id": f"{own[0].id}-{own[-1].id}", "change": change, "file": _name(file), "said": said}
        else:
            for each in own:
                yield {**about, "id": each.id, "change": change, "file": _name(file), "said": _said(each)}


def _cut(items: Iterable[Json]) -> list[list[Json]]:
    sheets: list[list[Json]] = [[]]
    room = _PAGE_WIDTH
    for item in items:
        cost = width(files.json_bytes(item).decode()) + 40  # with the indentation of its lines
        if cost > room and sheets[-1]:
            sheets.append([])
            room = _PAGE_WIDTH
        sheets[-1].append(item)
        room -= cost
    return sheets


def _said(record: Record) -> str:
    """One sentence, with the old text beside the new."""
    verb = _VERBS.get(record.change, words.excerpt(record.change, 20))
    if not (record.file or record.old or record.new or record.reason):
        return f"{verb} {PRIVATE}."
    if record.change == "layout" and not (record.old and record.new):
        verb = "added" if record.new else "removed"
    what = " with ".join(_quoted(text) for text in (record.old, record.new) if text) or "something"
    place = _name(" > ".join(filter(None, (record.file, record.heading.rpartition(" > ")[2]))))
    where = f" from {place} to {_name(record.to)}" if record.to else f" in {place}" * bool(place)
    return f"{verb} {what}{where}" + (f" ({words.excerpt(record.reason, 200)})." if record.reason else ".")


def _quoted(text: str) -> str:
    said = blocks.without_comments(text).strip() or text
    return f'"{words.excerpt(blocks.without_marker(said), _TEXT_CHARS)}"'


def _name(text: str) -> str:
    return words.excerpt(text, 200)
