"""The questions that still wait for an answer. The ledger is their only record."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from _dream import clock
from _dream.errors import DreamError
from _dream.markdown import words
from _dream.names import INDEX
from _dream.privacy.screen import PRIVATE, ScreenedCandidate
from _dream.store import ledger
from _dream.store.ledger import LedgerPage, Record
from _dream.store.runs import Run
from _dream.workspace import DIARY

from .context import Context


class OpenQuestion(NamedTuple):
    asked: str
    flag: Record  # screened, and with the file in which its entry stands now


def still_open(context: Context, last_pages: int | None = None) -> list[OpenQuestion]:
    """Oldest first. Open until answered, while its entry stands unchanged or, with no entry, the diary shows it.

    An answer repeats its question and entry, so it closes every earlier asking of the same.
    """
    asked: dict[tuple[str, str], OpenQuestion] = {}
    for page in _pages(context, last_pages):
        for record in (each.screened(context.screen) for each in page.records if each.change in ("flag", "answer")):
            key = record.reason, words.verbatim(record.old)
            asked.pop(key, None)
            if record.change == "flag" and record.reason:
                asked[key] = OpenQuestion(clock.day_of(page.time), record)
    shown = ScreenedCandidate(context.screen, context.memory, {})
    found = []
    for day, flag in asked.values():
        path = _place_of(context, shown, flag.old) if flag.old else ""
        if path or (not flag.old and flag.reason[:80] in (context.memory.text(DIARY) or "")):
            found.append(OpenQuestion(day, flag._replace(file=path, reason=context.screen.text(flag.reason))))
    return found


def _pages(context: Context, last: int | None) -> Iterator[LedgerPage]:
    """Those that ask or answer, less those of runs that were undone."""
    for page in ledger.pages(context.workspace, last, holding=("\nchange: flag", "\nchange: answer")):
        run = None
        with suppress(DreamError):
            run = Run.find(context.workspace, page.run_id)
        if not (run and run.manifest.get("undoneBy")):
            yield page


def _place_of(context: Context, shown: ScreenedCandidate, entry: str) -> str:
    """The file that holds it, unchanged."""
    memory, wanted = context.memory, words.verbatim(entry)
    telling = max((word for word in wanted.split() if "[" not in word), key=len, default="")
    for path in (INDEX, *memory.topics) if entry != PRIVATE else ():
        if telling in (memory.text(path) or ""):
            likely = (block for block in memory.blocks(path) if block.is_entry and telling in block.raw)
            if any(words.verbatim(shown.before(path).block(block)) == wanted for block in likely):
                return path
    return ""
