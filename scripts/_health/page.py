"""One page for the owner, which needs no script and no network. Every text on it has passed the screen."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path

from _dream import cli, clock, files
from _dream.errors import DreamError, Finding, Json
from _dream.markdown import blocks, words
from _dream.names import INDEX
from _dream.run import held
from _dream.run.context import Context
from _dream.store import ledger
from _dream.store.ledger import LedgerPage, Record
from _dream.store.memory import LARGE_TOPIC_BYTES
from _dream.store.runs import Run
from _dream.workspace import UNDO_RECORD, read_file

from .chart import size_chart
from .checks import UPCOMING_DAYS, Checkup
from .markup import Markup, tag

_OPENING = "<!doctype html><!-- signal-dreaming health page -->\n"
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_RUNS = 14
_UNFOLDED = 5  # items of a list; the rest open on a click
_MAX_ITEMS = 200
_TEXT_CHARS = 600
_DONE = {
    "add": "added", "replace": "replaced", "retire": "retired", "remove": "removed", "move": "moved",
    "flag": "asked", "answer": "answered", "reject": "rejected", "forget": "forgotten",
}  # fmt: skip


def save(checkup: Checkup, name: str) -> str:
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
    files.write(path, render(checkup).encode("utf-8", "replace"), private=True, durable=False)
    return path


def render(checkup: Checkup) -> str:
    context, index = checkup.context, checkup.index
    pages = [page for page in ledger.pages(context.workspace) if clock.day_of(page.time)]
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
    sizes = [(clock.day_of(page.time), size) for page in pages for size in page.index_bytes]
    sizes = sorted([*sizes, (clock.today(), index["bytes"])], key=lambda each: each[0])
    chart = size_chart(sizes, index["softBytes"], index["hardBytes"])
    band = {"healthy": ("good", "healthy"), "soft": ("warn", "above its budget"), "hard": ("bad", "over the limit")}
    colour, verdict = band[index["band"]]
    runs = [_run(context, page, page is pages[-1]) for page in reversed(pages[-_RUNS:])]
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
    def finding(colour: str, label: str, each: Finding) -> Markup:
        message = checkup.screen.text(each.message)
        return tag("li", tag(f"b.{colour}", label), message, tag("p.quiet", checkup.screen.text(each.next)))

    def commands(item: Json) -> Markup:
        both = (tag("code", item[verb]) for verb in ("approve", "reject"))
        return tag("details", tag("summary.quiet", "Approve or reject"), *both)

    yield from (finding("bad", "Fault: ", each) for each in checkup.errors())
    if proposal := checkup.proposal:
        yield tag("li", tag("b.warn", "A proposal: "), f"read {proposal['diffFile']}", commands(proposal))
    for each in held.waiting(checkup.context):
        title = tag("b.warn", f"Held since {each['since']}: "), f"{each['change']} in {each['file']}"
        yield tag(
            "li", *title, *_texts(each.get("old", ""), each["text"]), tag("p.quiet", each["reason"]), commands(each)
        )
    for each in reversed(checkup.open_questions):
        about = f", about: {blocks.without_marker(each['entry'])}" if each["entry"] else ""
        yield tag(
            "li", tag("b.accent", "Question: "), each["question"], tag("p.quiet", f"Asked {each['asked']}{about}")
        )
    yield from (finding("warn", "Note: ", each) for each in checkup.warnings() if each.code != "LAPSED_ENTRY")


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


def _run(context: Context, page: LedgerPage, is_open: bool) -> Markup:
    run = None
    with suppress(DreamError):
        run = Run.find(context.workspace, page.run_id)
    records = [each for each in page.records if each.change != "layout"]
    kinds = [each.change for each in records]
    tally = ", ".join(f"{kinds.count(kind):,} {_DONE.get(kind, kind)}" for kind in dict.fromkeys(kinds))
    undo = Markup("")
    if run and run.manifest.get("undoneBy"):
        tally += " (undone)"
    elif run and context.workspace.exists(f"{run.folder}/{UNDO_RECORD}"):
        command = cli.command("run_guard.py", "undo", context.workspace.root, run.id)
        undo = tag("div", tag("span.quiet", "To undo this run:"), tag("code", command))
    title = tag("summary", tag("b", clock.day_of(page.time)), f" {tally or 'layout only'}")
    changes = _list([_change(each.screened(context.screen)) for each in records])
    return tag("li", tag("details", title, changes, undo, open="open" if is_open else ""))


def _change(record: Record) -> Markup:
    place = " → ".join(filter(None, (record.file, record.to)))
    about = " · ".join(filter(None, (place, record.reason, record.id))) if place or record.reason else "private"
    is_gone = record.change in ("replace", "retire", "remove", "forget")
    texts = _texts(record.old, record.new) if is_gone else _texts("", record.new or record.old)
    quotes = (tag("blockquote", f"{each.path}: {_cut(each.quote)}") for each in record.sources[:3])
    title = tag("p", tag("b", _DONE.get(record.change, record.change).capitalize()), tag("span.quiet", f" {about}"))
    return tag("li", title, *texts, *quotes)


def _texts(old: str, new: str) -> Iterator[Markup]:
    if old:
        yield tag("p.text", tag("del", _cut(old)), dir="auto")
    if new:
        yield tag("p.text", _cut(new), dir="auto")


def _cut(text: str) -> str:
    text = blocks.without_marker(text)
    return text if len(text) <= _TEXT_CHARS else text[:_TEXT_CHARS] + "…"
