"""One page for the owner, which needs no script and no network. Every text on it has passed the screen."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

from _dream import cli, clock, files
from _dream.errors import DreamError, Finding, Json
from _dream.markdown import blocks, words
from _dream.names import INDEX
from _dream.run.context import Context
from _dream.run.telling import DONE
from _dream.store import records
from _dream.store.memory import LARGE_TOPIC_BYTES
from _dream.store.records import Record, ShownEdit
from _dream.workspace import read_file

from .chart import size_chart
from .checks import UPCOMING_DAYS, Checkup
from .markup import Markup, tag

_OPENING = "<!doctype html><!-- signal-dreaming health page -->\n"
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_RUNS = 14
_UNFOLDED = 5  # items of a list; the rest open on a click
_MAX_ITEMS = 200
_TEXT_CHARS = 600
_DONE = {**DONE, "flag": "asked", "reject": "rejected", "forget": "forgotten"}


def save(checkup: Checkup, name: str, offers_undo: bool = True) -> str:
    """Returns the file's full path. It replaces nothing but an earlier page."""
    path = os.path.abspath(os.path.expanduser(name))
    if not path.lower().endswith((".html", ".htm")):
        raise DreamError("USAGE", f"{name!r} does not end in .html.", "Name it like memory.html.")
    if not os.path.isdir(os.path.dirname(path)):
        raise DreamError("MISSING_PATH", f"There is no folder {os.path.dirname(path)}.", "Name one that exists.")
    if os.path.lexists(path):
        if os.path.islink(path) or not _OPENING.encode().startswith(read_file(path)[: len(_OPENING)]):
            raise DreamError("FILE_EXISTS", f"{path} is there, and is not one of our pages.", "Choose another name.")
        os.chmod(path, files.PRIVATE)  # a write keeps the mode that it finds
    files.write(path, render(checkup, offers_undo).encode("utf-8", "replace"), private=True, durable=False)
    return path


def render(checkup: Checkup, offers_undo: bool) -> str:
    context, index = checkup.context, checkup.index
    past = [record for record in records.since(context.workspace) if record.day and record.edits]
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("title", f"Memory, {clock.today()}"),
        tag("style", Markup(Path(__file__).with_name("page.css").read_text("utf-8"))),
    )
    last = clock.day_of(context.state.last_run_at)
    about = [
        os.path.basename(context.workspace.root),
        f"as of {clock.now():%Y-%m-%d %H:%M}",
        f"last dream {last}" if last else "no dream yet",
    ]
    about.append(f"{words.counted(checkup.backlog['blocks'], 'note')} not yet read by a model")
    if older := checkup.backlog["olderLogs"]:
        about.append(f"{words.counted(older, 'older log')} never consolidated")
    sizes = [(record.day, size) for record in past for size in record.index_bytes]
    sizes = sorted([*sizes, (clock.today(), index["bytes"])], key=lambda size: size[0])
    chart = size_chart(sizes, index["softBytes"], index["hardBytes"])
    band = {"healthy": ("good", "healthy"), "soft": ("warn", "above its budget"), "hard": ("bad", "over the limit")}
    colour, verdict = band[index["band"]]
    undone = records.undone(past)
    runs = [
        _run(context, record, record is past[-1], record.run_id in undone, offers_undo)
        for record in reversed(past[-_RUNS:])
    ]
    sections = (
        _section("section.wide", "Waiting for you", list(_waiting(checkup)), "Nothing needs your attention."),
        _section(
            "section", "Coming up", [*map(_dated, checkup.upcoming)], f"Nothing in the next {UPCOMING_DAYS} days."
        ),
        _section("section", "Lapsed", [*map(_dated, checkup.lapsed)], "No entry has outlived its date."),
        tag("section", tag("h2", f"{INDEX}: {index['bytes']:,} bytes, ", tag(f"span.{colour}", verdict)), chart),
        _section("section", "Topics by size", list(_topics(context)), "There is no topic file yet."),
        tag(
            "section.wide",
            tag("h2", "Recent changes"),
            _list(runs, _RUNS) if runs else tag("p.quiet", "No dream has changed anything yet."),
        ),
    )
    body = tag("body", tag("header", tag("h1", "Memory"), tag("p.quiet", " · ".join(about))), tag("main", *sections))
    return f"{_OPENING}{tag('html', head, body, lang='en')}\n"


def _section(name: str, title: str, items: Sequence[Markup], if_empty: str) -> Markup:
    count = tag("span.quiet", f" {len(items):,}" if items else "")
    return tag(name, tag("h2", title, count), _list(items) if items else tag("p.quiet", if_empty))


def _list(items: Sequence[Markup], unfolded: int = _UNFOLDED) -> Markup:
    rest = list(items[unfolded:_MAX_ITEMS])
    rest += [tag("li.quiet", f"and {len(items) - _MAX_ITEMS:,} that are not shown")] if items[_MAX_ITEMS:] else []
    more = tag("details", tag("summary.quiet", f"{len(items) - unfolded:,} more"), tag("ul", *rest)) if rest else ""
    return tag("div", tag("ul", *items[:unfolded]), more)


def _waiting(checkup: Checkup) -> Iterator[Markup]:
    def finding(colour: str, label: str, found: Finding) -> Markup:
        message = checkup.screen.text(found.message)
        return tag("li", tag(f"b.{colour}", label), message, tag("p.quiet", checkup.screen.text(found.next)))

    yield from (finding("bad", "Fault: ", error) for error in checkup.errors())
    for held in map(checkup.queue.listed_in_full, checkup.queue.changes):
        place = " > ".join(filter(None, (held["file"], held["heading"])))
        title = tag("b.warn", f"Held since {held['since']}: "), f"{held['change']} in {place}"
        texts = _texts(held["old"], "" if held["text"] == held["old"] else held["text"])  # whole: it can be approved
        both = (tag("code", held[verb]) for verb in ("approve", "reject"))
        commands = tag("details", tag("summary.quiet", "Approve or reject"), *both)
        yield tag("li", *title, *texts, tag("p.quiet", held["reason"]), commands)
    for asked in reversed(checkup.queue.listed_questions()):
        about = f", about: {blocks.without_marker(asked['entry'])}" if asked["entry"] else ""
        yield tag(
            "li", tag("b.accent", "Question: "), asked["question"], tag("p.quiet", f"Asked {asked['asked']}{about}")
        )
    yield from (finding("warn", "Note: ", warning) for warning in checkup.warnings() if warning.code != "LAPSED_ENTRY")


def _dated(entry: Json) -> Markup:
    days = (date.fromisoformat(entry["date"]) - date.fromisoformat(clock.today())).days
    span = words.counted(abs(days), "day")
    when = f"{span} ago" if days < 0 else f"in {span}"
    place = f"{when if days else 'today'} · {entry['file']}, line {entry['line']}"
    return tag("li", tag("p", entry["entry"], dir="auto"), tag("p.quiet", place))


def _topics(context: Context) -> Iterator[Markup]:
    sizes = sorted(((context.memory.size(path), path) for path in context.memory.topics), reverse=True)
    for size, path in sizes:
        is_large = size > LARGE_TOPIC_BYTES
        figure = tag("span.quiet", f"{'worth splitting · ' * is_large}{size / 1024:,.1f} KB")
        name = tag("span", context.screen.text(path).removeprefix("memory/"))
        bar = tag(
            "div.bar.warn" if is_large else "div.bar.accent", style=f"width:{100 * size / (sizes[0][0] or 1):.1f}%"
        )
        yield tag("li", tag("div.row", name, figure), bar)


def _run(context: Context, record: Record, is_open: bool, is_undone: bool, offers_undo: bool) -> Markup:
    edits = [edit.shown(context.screen, record.day) for edit in record.edits if edit.kind != "layout"]
    kinds = [edit.change for edit in edits]
    tally = ", ".join(f"{kinds.count(kind):,} {_DONE.get(kind, kind)}" for kind in dict.fromkeys(kinds))
    undo = Markup("")
    if is_undone:
        tally += " (undone)"
    elif offers_undo and record.previous:
        command = cli.command("run_guard.py", "undo", context.workspace.root, record.run_id)
        undo = tag("div", tag("span.quiet", "To undo this run:"), tag("code", command))
    title = tag("summary", tag("b", record.day), f" {tally or 'layout only'}")
    return tag("li", tag("details", title, _list(list(map(_change, edits))), undo, open="open" if is_open else ""))


def _change(edit: ShownEdit) -> Markup:
    place = " → ".join(filter(None, (edit.file, edit.to)))
    about = " · ".join(filter(None, (place, edit.reason, edit.id))) if place or edit.reason else "private"
    is_gone = edit.change in ("replace", "retire", "remove", "forget")
    texts = _texts(_cut(edit.old), _cut(edit.new)) if is_gone else _texts("", _cut(edit.new or edit.old))
    quotes = (tag("blockquote", f"{source.path}: {_cut(source.quote)}") for source in edit.sources[:3])
    title = tag("p", tag("b", _DONE.get(edit.change, edit.change).capitalize()), tag("span.quiet", f" {about}"))
    return tag("li", title, *texts, *quotes)


def _texts(old: str, new: str) -> Iterator[Markup]:
    if old:
        yield tag("p.text", tag("del", blocks.without_marker(old)), dir="auto")
    if new:
        yield tag("p.text", blocks.without_marker(new), dir="auto")


def _cut(text: str) -> str:
    return text if len(text) <= _TEXT_CHARS else text[:_TEXT_CHARS] + "…"
