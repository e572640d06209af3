"""The records in words: what changed since a day, and how an entry came to be."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from _dream import cli, files
from _dream.errors import DreamError, Json
from _dream.markdown import blocks, words
from _dream.names import INDEX
from _dream.output import Result, width
from _dream.privacy.lookup import nearest_entries
from _dream.privacy.screen import PRIVATE, Screen, ScreenedCandidate
from _dream.run.context import Context
from _dream.run.queue import Queue
from _dream.store import records
from _dream.store.records import Record, ShownEdit
from _dream.workspace import Workspace

MAX_LISTED = 20
_PAGE_WIDTH = 9000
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

_Test = Callable[[str, str], bool]  # of an entry's text and its place


class _Event(NamedTuple):
    record: Record
    edit: ShownEdit

    def json(self) -> Json:
        filled = {key: value for key, value in self.edit._asdict().items() if value}
        sources = [source._asdict() for source in self.edit.sources]
        return {"runId": self.record.run_id, "time": self.record.time, **filled, "sources": sources}


def since(workspace: Workspace, screen: Screen, day: str, number: int) -> Result:
    """Oldest first, a page at a time."""
    runs = sorted((record for record in records.since(workspace, day) if record.edits), key=lambda record: record.time)
    items = [item for record in runs for item in _items(record, screen)]
    sheets = _cut(items)
    if number > len(sheets):
        raise DreamError("USAGE", f"There is no page {number}.", f"Ask for a page from 1 to {len(sheets)}.")
    total = sum(len(record.edits) for record in runs)
    message = f"{words.counted(total, 'change')} in {words.counted(len(runs), 'run')} since {day}."
    data = {"ok": True, "message": message, "page": number, "pages": len(sheets), "changes": sheets[number - 1]}
    lines = [f"{message} Page {number} of {len(sheets)}."]
    for (date, run_id), own in groupby(sheets[number - 1], lambda item: (item["date"], item["runId"])):
        lines += [f"\n{date}, run {run_id}", *(f"  {item['id']} {item['said']}" for item in own)]
    if number < len(sheets):
        data["next"] = cli.command("transaction_list.py", workspace.root, "--since", day, "--page", str(number + 1))
        lines.append(f"\nNext: {data['next']}")
    return Result(data, "\n".join(lines))


def why(context: Context, text: str) -> Result:
    """Tell the story of the entries with these words. Sources are quoted from the records, so they outlast the logs."""
    if not words.tokens(text):
        raise DreamError("USAGE", "--why needs some words.", "Give a few words of the entry.")
    screen = context.screen
    shown = ScreenedCandidate(screen, context.memory, {})
    stems = words.stems(text)
    related = sorted(_related(context.workspace, screen, stems), key=lambda event: event.record.time)
    paths = [path for path in (INDEX, *context.memory.topics) if _may_share(context.memory.text(path) or "", stems)]
    for holds in _tests(text, related):
        current = list(_current(paths, shown, holds))
        events = [event for event in related if _is_about(event.edit, holds)]
        if current or events:
            break
    if events:
        message = f"{words.counted(len(events), 'recorded change')}; {'still' if current else 'no longer'} in memory."
    elif current:
        message = "It is in memory, and no run wrote it."
    else:
        message = "Neither memory nor a recorded change holds those words."
    story = _story(events)
    for item in Queue(context).changes:
        edit = item.edit.shown(screen, item.day)
        if _is_about(edit, holds) and len(story) < 2 * MAX_LISTED:
            story.append(f"{item.day}: a change to it waits for the owner, as {edit.id}. See `run_guard.py waiting`.")
    lines = [message, *story]
    lines += [f"Now, {entry['file']} line {entry['line']}: {_quoted(entry['text'])}" for entry in current[:10]]
    history = [event.json() for event in reversed(events[-MAX_LISTED:])]
    data = {"ok": True, "message": message, "story": story, "current": current[:MAX_LISTED], "history": history}
    if not (current or events) and (near := nearest_entries(shown, text)):
        data.update(nearest=near, next="`nearest` has entries with some of those words. Ask again with theirs.")
        lines += [f"Nearest, {entry['file']} line {entry['line']}: {_quoted(entry['text'])}" for entry in near]
    return Result(data, "\n".join(lines))


def _tests(text: str, related: Sequence[_Event]) -> Iterator[_Test]:
    """Yield ever looser tests: the very words; other endings, and the place too; as much of a question as is known."""
    wanted = words.terms(text) or set(words.tokens(text))
    yield lambda entry, _: wanted <= {*words.tokens(entry), *words.terms(entry)}
    stems = set(map(words.stem, wanted))
    yield lambda entry, place: stems <= words.stems(f"{place} {entry}")
    shared = (stems & words.stems(f"{edit.heading} {edit.old} {edit.new}") for _, edit in related)
    best = max(shared, key=len, default=stems)
    if len(best) > 1:
        yield lambda entry, place: best <= words.stems(f"{place} {entry}")


def _current(paths: list[str], shown: ScreenedCandidate, holds: _Test) -> Iterator[Json]:
    for path in paths:
        if not holds(shown.memory.text(path) or "", ""):
            continue
        for block in shown.memory.blocks(path):
            text = shown.before(path).block(block)
            if block.is_entry and text != PRIVATE and holds(text, shown.screen.text(" ".join(block.subjects))):
                yield {"file": path, "line": block.line, "text": text[:500]}


def _related(workspace: Workspace, screen: Screen, stems: set[str]) -> Iterator[_Event]:
    """Yield the changes that share a word. Screening is slow, so the others are spared it."""
    for record in records.since(workspace):
        for edit in record.edits:
            places = " ".join(part for placed in (*edit.old, *edit.new) for part in placed.setting)
            said = f"{places} {edit.old_text} {edit.new_text}"
            if not stems or (_may_share(said, stems) and stems & words.stems(said)):
                yield _Event(record, edit.shown(screen, record.day))


def _may_share(text: str, stems: set[str]) -> bool:
    """Whether a text is worth stemming. A stem begins its word, but a Chinese pair may have a comma between."""
    lower = text.lower()
    return not stems or any((stem if stem.isascii() else stem[0]) in lower for stem in stems)


def _is_about(edit: ShownEdit, holds: _Test) -> bool:
    return any(text and holds(text, edit.heading) for text in (edit.old, edit.new))


def _story(events: Sequence[_Event]) -> list[str]:
    """Oldest first. If it is long, its beginning is what is left out."""
    lines: list[str] = []
    room = _STORY_WIDTH
    for event in reversed(events):
        line = f"{event.record.day}: {_said(event.edit)}"
        for source in event.edit.sources[:1]:
            day = "" if source.date in source.path else f" ({source.date})"
            line += f" From {source.path}{day}: {_quoted(source.quote)}"
        line += f" [run {event.record.run_id}, {event.edit.id}]"
        if (room := room - width(line)) < 0 and lines:
            lines.append(f"{words.counted(len(events) - len(lines), 'earlier change')} left out. More words narrow it.")
            break
        lines.append(line)
    return lines[::-1]


def _items(record: Record, screen: Screen) -> Iterator[Json]:
    about = {"date": record.day, "runId": record.run_id}
    edits = (edit.shown(screen, record.day) for edit in record.edits)
    for (change, file, to), run in groupby(edits, lambda edit: (edit.change, edit.file, edit.to)):
        own = list(run)
        if change == "move" and len(own) > _MOVES_LISTED:
            said = f"moved {len(own):,} entries word for word from {_name(file)} to {_name(to)}."
            yield {**about, "id": f"{own[0].id}-{own[-1].id}", "change": change, "file": _name(file), "said": said}
        else:
            for edit in own:
                yield {**about, "id": edit.id, "change": change, "file": _name(file), "said": _said(edit)}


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


def _said(edit: ShownEdit) -> str:
    """One sentence, with the old text beside the new."""
    verb = _VERBS.get(edit.change, words.excerpt(edit.change, 20))
    if not (edit.file or edit.old or edit.new or edit.reason):
        return f"{verb} {PRIVATE}."
    if edit.change == "layout" and not (edit.old and edit.new):
        verb = "added" if edit.new else "removed"
    what = " with ".join(_quoted(text) for text in (edit.old, edit.new) if text) or "something"
    place = _name(" > ".join(filter(None, (edit.file, edit.heading.rpartition(" > ")[2]))))
    where = f" from {place} to {_name(edit.to)}" if edit.to else f" in {place}" if place else ""
    return f"{verb} {what}{where}" + (f" ({words.excerpt(edit.reason, 200)})." if edit.reason else ".")


def _quoted(text: str) -> str:
    said = blocks.without_comments(text).strip() or text
    return f'"{words.excerpt(blocks.without_marker(said), _TEXT_CHARS)}"'


def _name(text: str) -> str:
    return words.excerpt(text, 200)
