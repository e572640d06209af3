"""One page for the owner, which needs no script and no network. Every text on it has passed the screen."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from html import escape
from pathlib import Path

from _dream import cli, clock, files
from _dream.errors import DreamError, Finding, Json
from _dream.markdown import blocks, words
from _dream.names import INDEX
from _dream.run.context import Context
from _dream.store import records
from _dream.store.memory import LARGE_TOPIC_BYTES
from _dream.store.records import Record, ShownEdit
from _dream.workspace import read_file

from .health import UPCOMING_DAYS, Checkup
from .history import VERBS

_OPENING = "<!doctype html><!-- signal-dreaming health page -->\n"
_META = """<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
_BANDS = {"healthy": "healthy", "soft": "above its budget", "hard": "over the limit"}
_RUNS = 14


class Markup(str):
    """HTML. Any other string is escaped by `tag`, so that users' text cannot become markup by an oversight."""


def tag(name: str, *children: str, **attributes: str) -> Markup:
    """Return an element. `name` may end in classes, as in `p.quiet`."""
    name, *classes = name.split(".")
    attributes["class"] = " ".join(classes)
    listed = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items() if value)
    inner = [child if isinstance(child, Markup) else _escaped(child) for child in children]
    return Markup(f"<{name}{listed}>{''.join(inner)}</{name}>")


def _escaped(text: str) -> str:
    return escape("\n".join(map(words.printable, text.split("\n"))))


def save(checkup: Checkup, name: str, offers_undo: bool = True) -> str:
    """Write the page, and return its full path. It replaces nothing but an earlier page."""
    path = os.path.abspath(os.path.expanduser(name))
    if not path.lower().endswith((".html", ".htm")):
        raise DreamError("USAGE", f"{name!r} does not end in .html.", "Name it like memory.html.")
    if not os.path.isdir(os.path.dirname(path)):
        raise DreamError("MISSING_PATH", f"There is no folder {os.path.dirname(path)}.", "Name one that exists.")
    if os.path.lexists(path):
        if os.path.islink(path) or not _OPENING.encode().startswith(read_file(path)[: len(_OPENING)]):
            raise DreamError("FILE_EXISTS", f"{path} is there, and is not one of our pages.", "Choose another name.")
        os.chmod(path, files.PRIVATE)  # a write keeps the mode that it finds
    style = tag("style", Markup(Path(__file__).with_name("page.css").read_text("utf-8")))
    head = tag("head", Markup(_META), tag("title", f"Memory, {clock.today()}"), style)
    page = tag("html", head, _body(checkup, offers_undo), lang="en")
    files.write(path, f"{_OPENING}{page}\n".encode("utf-8", "replace"), private=True, durable=False)
    return path


def _body(checkup: Checkup, offers_undo: bool) -> Markup:
    context = checkup.context
    last = clock.day_of(context.state.last_run_at)
    about = [os.path.basename(context.workspace.root), f"as of {clock.now():%Y-%m-%d %H:%M}"]
    about.append(f"last dream {last}" if last else "no dream yet")
    about.append(f"{words.counted(checkup.unread_blocks, 'note')} not yet read by a model")
    if checkup.older_logs:
        about.append(f"{words.counted(checkup.older_logs, 'older log')} never consolidated")
    past = [record for record in records.since(context.workspace) if record.day and record.edits]
    runs = _runs(context, past, offers_undo)
    sections = (
        _section("section.wide", "Waiting for you", _waiting(checkup), "Nothing needs your attention."),
        _section("section", "Coming up", map(_dated, checkup.upcoming), f"Nothing in the next {UPCOMING_DAYS} days."),
        _section("section", "Lapsed", map(_dated, checkup.lapsed), "No entry has outlived its date."),
        _size_chart(checkup.index, past),
        _section("section", "Topics by size", _topics(context), "There is no topic file yet."),
        _section("section.wide", "Recent changes", runs, "No dream has changed anything yet.", unfolded=_RUNS),
    )
    return tag("body", tag("header", tag("h1", "Memory"), tag("p.quiet", " · ".join(about))), tag("main", *sections))


def _section(name: str, title: str, items: Iterable[Markup], if_empty: str, unfolded: int = 5) -> Markup:
    if listed := list(items):
        return tag(name, tag("h2", title, tag("span.quiet", f" {len(listed):,}")), _list(listed, unfolded))
    return tag(name, tag("h2", title), tag("p.quiet", if_empty))


def _list(items: list[Markup], unfolded: int = 5) -> Markup:
    """Return a list whose later items open on a click."""
    rest = items[unfolded:]
    more = tag("details", tag("summary.quiet", f"{len(rest):,} more"), tag("ul", *rest)) if rest else ""
    return tag("div", tag("ul", *items[:unfolded]), more)


def _waiting(checkup: Checkup) -> Iterator[Markup]:
    def finding(label: Markup, found: Finding) -> Markup:
        screen = checkup.context.screen
        return tag("li", label, screen.text(found.message), tag("p.quiet", screen.text(found.next)))

    for error in checkup.errors:
        yield finding(tag("b.bad", "Fault: "), error)
    for held in map(checkup.queue.listed_in_full, checkup.queue.changes):
        place = " > ".join(filter(None, (held["file"], held["heading"])))
        title = tag("b.warn", f"Held since {held['since']}: "), f"{held['change']} in {place}"
        texts = _texts(held["old"], "" if held["text"] == held["old"] else held["text"])
        commands = tag("summary.quiet", "Approve or reject"), tag("code", held["approve"]), tag("code", held["reject"])
        yield tag("li", *title, *texts, tag("p.quiet", held["reason"]), tag("details", *commands))
    for asked in reversed(checkup.queue.listed_questions()):
        about = f", about: {blocks.without_marker(asked['entry'])}" if asked["entry"] else ""
        when = tag("p.quiet", f"Asked {asked['asked']}{about}")
        yield tag("li", tag("b.accent", "Question: "), asked["question"], when)
    for warning in checkup.warnings:
        if warning.code != "LAPSED_ENTRY":  # those have their own section
            yield finding(tag("b.warn", "Note: "), warning)


def _dated(entry: Json) -> Markup:
    days = (date.fromisoformat(entry["date"]) - date.fromisoformat(clock.today())).days
    span = words.counted(abs(days), "day")
    when = f"{span} ago" if days < 0 else f"in {span}"
    place = f"{when if days else 'today'} · {entry['file']}, line {entry['line']}"
    return tag("li", tag("p", entry["entry"], dir="auto"), tag("p.quiet", place))


def _size_chart(index: Json, past: list[Record]) -> Markup:
    """Return the index's size from run to run, against its budget. The labels are HTML, to be legible at any width."""
    now, soft, hard = index["bytes"], index["softBytes"], index["hardBytes"]
    title = tag("h2", f"{INDEX}: {now:,} bytes, ", tag(f"span.{index['band']}", _BANDS[index["band"]]))
    measured = [record for record in past if record.index_bytes]
    if not measured:
        advice = f"Healthy is up to {soft:,} bytes. The chart begins with the next dream that changes memory."
        return tag("section", title, tag("p.quiet", advice))
    sizes = [size for record in measured for size in record.index_bytes] + [now]
    top, width = int(1.15 * max(hard, *sizes)), len(sizes) - 1
    line = " ".join(f"{step},{top - size}" for step, size in enumerate(sizes))
    shapes = tag("polygon", points=f"0,{top} {line} {width},{top}"), tag("polyline", points=line)
    plot = [tag("svg", *shapes, viewBox=f"0 0 {width} {top}", preserveAspectRatio="none")]
    for band, name, size in (("hard", "limit", hard), ("soft", "healthy", soft)):
        plot.append(tag(f"div.rule.{band}", f"{name} {size:,}", style=f"bottom:{size / top:.1%}"))
    ends = tag("span", f"{measured[0].day}: {sizes[0]:,}"), tag("span", f"{clock.today()}: {now:,}")
    return tag("section", title, tag("figure", tag("div.plot", *plot), tag("figcaption", *ends)))


def _topics(context: Context) -> Iterator[Markup]:
    sizes = sorted(((context.memory.size(path), path) for path in context.memory.topics), reverse=True)
    for size, path in sizes:
        advice, colour = ("worth splitting · ", "warn") if size > LARGE_TOPIC_BYTES else ("", "accent")
        name = tag("span", context.screen.text(path).removeprefix("memory/"))
        row = tag("div.row", name, tag("span.quiet", f"{advice}{size / 1024:,.1f} KB"))
        yield tag("li", row, tag(f"div.bar.{colour}", style=f"width:{size / (sizes[0][0] or 1):.1%}"))


def _runs(context: Context, past: list[Record], offers_undo: bool) -> Iterator[Markup]:
    """Yield the latest runs with their changes, the newest first and open."""
    undone = records.undone(past)
    for record in reversed(past[-_RUNS:]):
        edits = [edit.shown(context.screen, record.day) for edit in record.edits if edit.kind != "layout"]
        counts = Counter(VERBS.get(edit.change, "changed") for edit in edits)
        tally = ", ".join(f"{count:,} {verb}" for verb, count in counts.items()) or "layout only"
        parts = [_list(list(map(_change, edits)))]
        if record.run_id in undone:
            tally += " (undone)"
        elif offers_undo and record.previous:
            command = cli.command("run_guard.py", "undo", context.workspace.root, record.run_id)
            parts += [tag("span.quiet", "To undo this run:"), tag("code", command)]
        title = tag("summary", tag("b", record.day), f" {tally}")
        yield tag("li", tag("details", title, *parts, open="open" if record is past[-1] else ""))


def _change(edit: ShownEdit) -> Markup:
    place = " → ".join(filter(None, (edit.file, edit.to)))
    about = " · ".join(filter(None, (place, edit.reason, edit.id))) if place or edit.reason else "private"
    title = tag("p", tag("b", VERBS.get(edit.change, "changed").capitalize()), tag("span.quiet", f" {about}"))
    is_gone = edit.change in ("replace", "retire", "remove", "forget")
    texts = _texts(edit.old, edit.new) if is_gone else _texts("", edit.new or edit.old)
    quotes = [tag("blockquote", f"{source.path}: {source.quote}") for source in edit.sources[:3]]
    return tag("li", title, *texts, *quotes)


def _texts(old: str, new: str) -> Iterator[Markup]:
    if old:
        yield tag("p.text", tag("del", blocks.without_marker(old)), dir="auto")
    if new:
        yield tag("p.text", blocks.without_marker(new), dir="auto")
