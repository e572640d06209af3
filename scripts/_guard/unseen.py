"""What a small brief may have missed: an entry that was not shown, and is close to one written tonight."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from _dream.audit.case import Case, Objection
from _dream.markdown import blocks, words
from _dream.markdown.blocks import Block

from .entry_ids import EntryIds
from .nearest import Nearest, Spot, stem

_OF_SHORTER = 0.6  # close entries share so many of the shorter one's words,
_OF_BOTH = 0.35  # and so many of all their words
_COMPARED = 6  # old entries, for each new one
_SERIES = 3  # so many different close entries are a series, such as a line for each day, and none is outdated
_MAX_DOUBTS = 8


class _Close(NamedTuple):
    path: str
    id: str
    block: Block


def doubts(case: Case, ids: EntryIds, shown_ids: set[str]) -> list[Objection]:
    """This numbers the files of the entries that it quotes, so the caller saves `ids`."""
    news = [each for each in case.changes.added if each.block.is_entry and each.citation.source_blocks]
    if not news:
        return []
    nearest = Nearest([re.sub(words.ISO_DATE, " ", each.block.text) for each in news], ids.topic_texts())
    was_shown = ids.texts_of(shown_ids)
    handled = {(each.path, each.block.line) for each in (*case.changes.removed, *case.changes.moved)}
    found: dict[str, Objection] = {}
    for number, change in enumerate(news):
        spots = [spot for spot, _ in nearest.matches(number)[:_COMPARED]]
        staying = [each for each in _close(change.block, spots, ids) if (each.path, each.block.line) not in handled]
        if len({each.block.text for each in staying}) >= _SERIES:
            continue
        for path, entry_id, block in staying:
            if (path, ids.text_key(block)) not in was_shown and len(found) < _MAX_DOUBTS:
                quoted = words.excerpt(blocks.without_comments(case.shown.before(path).block(block)), 400)
                place = words.excerpt(case.shown.screen.text(path), 120)
                cause = f"is close to an entry that was not shown, {entry_id} in {place}: `{quoted}`"
                fix = f"If that one is outdated or says the same, replace or retire {entry_id}."
                found.setdefault(entry_id, case.objection("doubt", "UNSEEN_ENTRY", change, cause, fix))
    return list(found.values())


def _close(block: Block, spots: list[Spot], ids: EntryIds) -> Iterator[_Close]:
    new = set(map(stem, _subject(block)))
    for path, line in spots:
        old = set(map(stem, _subject(ids.block_at(path, line))))
        shared, both = len(new & old), len(new | old)
        is_close = shared >= max(2, _OF_SHORTER * min(len(new), len(old)), _OF_BOTH * both)
        if is_close and (entry := ids.at(path, line)):
            yield _Close(path, *entry)


def _subject(block: Block) -> set[str]:
    """Its words less its figures, which are what a correction changes."""
    return {term for term in words.terms(blocks.without_comments(block.text)) if not term.isdigit()}
