"""The changes whose meaning code cannot vouch for, each with what the reader needs in order to judge it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from _dream.edits.draft import Citation
from _dream.markdown import words
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import SourceBlock
from _dream.names import INDEX

from .case import Case
from .changes import ALIKE, BY_HAND, Change, only_points, stems
from .conservation import remains
from .origin import of_entry

_SHOWN_BELOW = 3  # entries that show what a new heading is about


class Reading(NamedTuple):
    """One case for the reader. Its texts have passed the screen."""

    changes: Sequence[Change]  # they stand or fall together; the first is the one to quote
    place: str
    sources: Sequence[SourceBlock]  # those with no date are entries of memory
    texts: Sequence[tuple[str, str]]  # each with its role, such as "old" or "new"
    waits: bool = False  # for the owner, whatever the reader says
    relies_on: str = ""  # of a retirement: a hash of the night's new texts, since one of them may carry it on


def readings(case: Case) -> Iterator[Reading]:
    """Yield every new entry or heading, replacement and retirement. Moves, `fit` and bare pointers are certain."""
    added: defaultdict[Citation, list[Change]] = defaultdict(list)
    removed: defaultdict[Citation, list[Change]] = defaultdict(list)
    by_line: defaultdict[int, list[Change]] = defaultdict(list)
    for change in (*case.changes.added, *case.changes.removed, *case.changes.moved):
        if change.citation.line:
            by_line[change.citation.line].append(change)
    for change in case.changes.added:
        if change.block.level and _is_new_heading(case, change):
            yield _of_heading(case, change, by_line[change.citation.line])
        elif not change.block.level and change.citation.verb in ("add", "replace", BY_HAND):
            added[change.citation].append(change)
    for change in case.changes.removed:
        if change.citation.verb in ("replace", "retire", BY_HAND) and change.block.is_entry:
            removed[change.citation].append(change)
    for citation, new in added.items():
        if citation.verb != "add":
            yield _of_entries(case, new, removed.pop(citation, []))
            continue
        rows = [change for change in new if change.block.kind != "table-head"]  # each is shown with its head
        for change in rows or new:
            if not only_points(change.block.text):
                yield _of_entries(case, [change], [])
    all_new = words.digest("\n".join(change.block.text for change in case.changes.added))
    for change in chain.from_iterable(removed.values()):
        if not remains(case, change):
            yield _of_entries(case, [], [change])._replace(relies_on=all_new)
    for change in case.changes.moved:
        if change.to == INDEX != change.path and change.origin.is_suspect:
            source = _remembered(case, change.path, change.block)
            yield Reading([change], INDEX, [source], [("new", source.text)])


def _is_new_heading(case: Case, change: Change) -> bool:
    """Whether a heading is new text. One that entries only take along is not."""
    if change.citation.verb in ("add", "replace"):
        return True
    if change.citation.verb == "title":
        return change.path != INDEX and bool(_written_to(case, change.path))
    return change.citation.verb not in ("fit", "pointer") and not case.is_old_layout(change.block)


def _written_to(case: Case, path: str) -> list[Change]:
    arrivals = (*case.changes.added, *case.changes.moved)
    return [change for change in arrivals if (change.to or change.path) == path and change.citation.line]


def _of_heading(case: Case, heading: Change, below: list[Change]) -> Reading:
    """Return the case of a heading, with what its command puts below it: that cannot come without it."""
    citation = heading.citation
    if citation.verb == "title":
        below = _written_to(case, heading.path)
    sources = [*case.own_sources(heading)]
    if citation.verb != "add":
        entries = [*citation.entries, *((change.path, change.block) for change in below if change.to)]
        sources += [_remembered(case, *entry) for entry in entries[:_SHOWN_BELOW]]
    return Reading([heading, *below], _place(case, heading), sources, [("heading", case.shown_text(heading))])


def _of_entries(case: Case, new: list[Change], old: list[Change]) -> Reading:
    first = (new or old)[0]
    citation = first.citation
    sources = list(citation.source_blocks if old else case.own_sources(first))
    if citation.verb == "add":
        sources += [_remembered(case, *entry) for entry in citation.entries]
    elif new:
        gone = {(change.path, change.block) for change in old}
        sources += [_remembered(case, *entry) for entry in citation.entries if entry not in gone]
    if citation.verb == BY_HAND or not new:
        sources += _nearest_that_stays(case, first)
    texts = [("old", case.shown_text(change)) for change in old]
    texts += [("new", case.shown_text(change)) for change in new]
    if not new and citation.reason:
        texts.append(("because", case.shown.screen.text(citation.reason)))
    return Reading([*new, *old], _place(case, first), sources, texts)


def _place(case: Case, change: Change) -> str:
    subjects = [title for title in change.block.subjects if title != case.titles[change.path]]
    columns = change.block.table_head.partition("\n")[0]
    return case.shown.screen.text(" > ".join(filter(None, (change.path, *subjects, columns))))


def _nearest_that_stays(case: Case, change: Change) -> list[SourceBlock]:
    """Return the entries most like a change: a hand edit may draw on one, and a retired entry may repeat one."""
    own = stems(change.block.text)
    entries, index = case.staying
    found = [entries[at] for at in index.like(own, 2) if words.share(own, set(index.texts[at])) >= ALIKE]
    return [_remembered(case, *entry) for entry in found]


def _remembered(case: Case, path: str, block: Block) -> SourceBlock:
    place = case.shown.screen.text(" > ".join((path, *block.subjects[1:])))
    origin = of_entry(case.history, path, block)
    return SourceBlock(path, "", path, case.shown.before(path).block(block), (place,), origin=origin)
