"""The records in words: what changed since a day, how an entry came to be, and one run's diff."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple, TypeVar

from _dream import cli
from _dream.errors import DreamError, Json
from _dream.markdown import blocks, words
from _dream.names import INDEX
from _dream.output import Result, width
from _dream.privacy import diffs
from _dream.privacy.screen import PRIVATE, Screen, ScreenedCandidate
from _dream.run.context import Context
from _dream.run.queue import Queue
from _dream.store import records
from _dream.store.records import Record, ShownEdit
from _dream.store.runs import Run
from _dream.workspace import Workspace

VERBS = {
    "add": "added",
    "replace": "replaced",
    "retire": "retired",
    "remove": "removed",
    "move": "moved",
    "layout": "replaced",
    "flag": "asked about",
    "answer": "answered",
    "reject": "turned down",
    "forget": "forgot",
}
_MAX_LISTED = 20
_PAGE_WIDTH = 9000
_STORY_WIDTH = 3500
_MOVES_LISTED = 5  # more from one file to another are told as one

_Part = TypeVar("_Part")
_Test = Callable[[str, str], bool]  # of an entry's text and its place


class _Event(NamedTuple):
    record: Record
    edit: ShownEdit

    def json(self) -> Json:
        filled = {key: value for key, value in self.edit._asdict().items() if value}
        sources = [source._asdict() for source in self.edit.sources]
        return {"runId": self.record.run_id, "time": self.record.time, **filled, "sources": sources}

    def told(self) -> str:
        line = f"{self.record.day}: {_said(self.edit)}"
        for source in self.edit.sources[:1]:
            day = "" if source.date in source.path else f" ({source.date})"
            line += f" From {source.path}{day}: {_quoted(source.quote)}"
        return f"{line} [run {self.record.run_id}, {self.edit.id}]"


def since(workspace: Workspace, screen: Screen, day: str, number: int) -> Result:
    """Tell the changes from that day on, oldest first, a page at a time."""
    runs = sorted((record for record in records.since(workspace, day) if record.edits), key=lambda record: record.time)
    pages = _pages((item for record in runs for item in _changes(record, screen)), _PAGE_WIDTH)
    total = sum(len(record.edits) for record in runs)
    message = f"{words.counted(total, 'change')} in {words.counted(len(runs), 'run')} since {day}."
    data: Json = {"ok": True, "message": message, "page": number, "pages": len(pages), "changes": _page(pages, number)}
    lines = [f"{message} Page {number} of {len(pages)}."]
    for (date, run_id), own in groupby(data["changes"], lambda item: (item["date"], item["runId"])):
        lines += [f"\n{date}, run {run_id}", *(f"  {item['id']} {item['said']}" for item in own)]
    if number < len(pages):
        data["next"] = cli.command("transaction_list.py", workspace.root, "--since", day, "--page", str(number + 1))
        lines.append(f"\nNext: {data['next']}")
    return Result(data, "\n".join(lines))


def _changes(record: Record, screen: Screen) -> Iterator[Json]:
    edits = (edit.shown(screen, record.day) for edit in record.edits)
    for (change, file, to), alike in groupby(edits, lambda edit: (edit.change, edit.file, edit.to)):
        own = list(alike)
        about = {"date": record.day, "runId": record.run_id, "change": change, "file": _short(file)}
        if change == "move" and len(own) > _MOVES_LISTED:
            said = f"moved {len(own):,} entries word for word from {_short(file)} to {_short(to)}."
            yield {**about, "id": f"{own[0].id}-{own[-1].id}", "said": said}
        else:
            yield from ({**about, "id": edit.id, "said": _said(edit)} for edit in own)


def why(context: Context, text: str) -> Result:
    """Tell the story of the entries with these words. Sources are quoted from the records, so they outlast the logs."""
    if not words.tokens(text):
        raise DreamError("USAGE", "--why needs some words.", "Give a few words of the entry.")
    shown, stems = ScreenedCandidate(context.screen, context.memory, {}), words.stems(text)
    related = sorted(_related(context.workspace, context.screen, stems), key=lambda event: event.record.time)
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
    story = _pages(map(_Event.told, reversed(events)), _STORY_WIDTH)[0][::-1]
    if left_out := len(events) - len(story):
        story.insert(0, f"{words.counted(left_out, 'earlier change')} left out. More words narrow it.")
    for item in Queue(context).changes:
        edit = item.edit.shown(context.screen, item.day)
        if _is_about(edit, holds) and len(story) < 2 * _MAX_LISTED:
            story.append(f"{item.day}: a change to it waits for the owner, as {edit.id}. See `run_guard.py waiting`.")
    lines = [message, *story]
    lines += [f"Now, {entry['file']} line {entry['line']}: {_quoted(entry['text'])}" for entry in current[:10]]
    history = [event.json() for event in reversed(events[-_MAX_LISTED:])]
    data = {"ok": True, "message": message, "story": story, "current": current[:_MAX_LISTED], "history": history}
    if not (current or events) and (near := shown.nearest(text)):
        data.update(nearest=near, next="`nearest` has entries with some of those words. Ask again with theirs.")
        lines += [f"Nearest, {entry['file']} line {entry['line']}: {_quoted(entry['text'])}" for entry in near]
    return Result(data, "\n".join(lines))


def _tests(text: str, related: list[_Event]) -> Iterator[_Test]:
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


def show(workspace: Workspace, screen: Screen, run_id: str, number: int) -> Result:
    """Give a page of the diff that a run made or proposed."""
    run = Run.find(workspace, run_id)  # its record may outlast it
    record = records.load(workspace, run_id)
    diff = _diff_of(record, screen) if record else _diff_from_copies(Run.load(workspace, run_id), screen)
    pages = [diff[start : start + _PAGE_WIDTH] for start in range(0, len(diff) or 1, _PAGE_WIDTH)]
    manifest = run.manifest if run else {"status": "committed"}
    status, summary = manifest.get("status"), str(manifest.get("summary") or manifest.get("rejectionReason") or "")
    summary = "; ".join(PRIVATE if screen.forgotten_on(said) else screen.text(said) for said in summary.split("; "))
    data = {"ok": True, "runId": run_id, "status": status, "summary": summary, "page": number, "pages": len(pages)}
    data["diff"] = _page(pages, number)
    return Result(data, f"Run {run_id} ({status}), page {number} of {len(pages)}. {summary}\n{data['diff']}".rstrip())


def _diff_of(record: Record, screen: Screen) -> str:
    """Return a diff with a hunk for each change, headed by its id and its section."""
    proposed = [item.edit for item in record.items if item.code == "REVIEW"]
    hunks: dict[str, list[str]] = {}
    for edit in (*record.edits, *proposed):
        if edit.kind in records.OF_MEMORY:
            shown = edit.shown(screen, record.day)
            head = f"@@ {shown.id} {shown.heading} @@"
            hunk = [head, *_signed("-", shown.old), *_signed("+", shown.new)]
            hunks.setdefault(shown.file or PRIVATE, []).extend(hunk)
            if shown.to:
                hunks.setdefault(shown.to, []).extend([head, *_signed("+", shown.old)])
    lines = []
    for path in sorted(hunks):
        lines += [f"--- a/{path}", f"+++ b/{path}", *hunks[path]]
    return "".join(words.printable(line) + "\n" for line in lines)


def _signed(sign: str, text: str) -> list[str]:
    return [sign + line for line in text.split("\n") if text]


def _diff_from_copies(run: Run, screen: Screen) -> str:
    """Return the diff of a run that has no record, but kept the files before and after."""
    old, new = run.copies()
    paths = [path for path in run.targets() if run.workspace.exists(f"{new}/{path}")]
    before = {path: run.workspace.text(f"{old}/{path}.bak") for path in paths}
    return diffs.diff(before, {path: run.workspace.text(f"{new}/{path}") for path in paths}, screen)


def _pages(items: Iterable[_Part], page_width: int) -> list[list[_Part]]:
    """Return the items in pages that are at most so wide when printed. A page holds at least one."""
    pages: list[list[_Part]] = [[]]
    room = page_width
    for item in items:
        cost = width(json.dumps(item, ensure_ascii=False, indent=2)) + 40  # with the indentation of its lines
        if cost > room and pages[-1]:
            pages.append([])
            room = page_width
        pages[-1].append(item)
        room -= cost
    return pages


def _page(pages: list[_Part], number: int) -> _Part:
    if number > len(pages):
        raise DreamError("USAGE", f"There is no page {number}.", f"Ask for a page from 1 to {len(pages)}.")
    return pages[number - 1]


def _said(edit: ShownEdit) -> str:
    """Return a change as one sentence, with the old text beside the new."""
    verb = VERBS.get(edit.change, "changed")
    if not (edit.file or edit.old or edit.new or edit.reason):
        return f"{verb} {PRIVATE}."
    if edit.change == "layout" and not (edit.old and edit.new):
        verb = "added" if edit.new else "removed"
    said = f"{verb} {' with '.join(_quoted(text) for text in (edit.old, edit.new) if text) or 'something'}"
    place = _short(" > ".join(filter(None, (edit.file, edit.heading.rpartition(" > ")[2]))))
    if edit.to:
        said += f" from {place} to {_short(edit.to)}"
    elif place:
        said += f" in {place}"
    return f"{said} ({_short(edit.reason)})." if edit.reason else f"{said}."


def _quoted(text: str) -> str:
    said = blocks.without_comments(text).strip() or text
    return f'"{words.excerpt(blocks.without_marker(said), 300)}"'


def _short(text: str) -> str:
    return words.excerpt(text, 200)
