"""A candidate's changes as records of the ledger. Every text in them has passed the screen."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from _dream import clock
from _dream.audit.changes import BY_HAND, Change, Changes
from _dream.edits.draft import Citation, Question
from _dream.markdown import words
from _dream.markdown.source_block import SourceBlock
from _dream.privacy.screen import Screen, ScreenedCandidate
from _dream.store.ledger import ChangeKind, Quote, Record

QUOTE_CHARS = 1200


class Recorder:
    def __init__(self, changes: Changes, shown: ScreenedCandidate) -> None:
        self.changes, self.shown, self.screen = changes, shown, shown.screen
        self._new_text = {change: shown.after(change.path).block(change.block) for change in changes.added}
        self._replacements = {each.citation: each for each in changes.added if each.citation.verb == "replace"}

    def records(self, questions: Sequence[Question]) -> list[Record]:
        flags = (self._cited("flag", each.citation, each.text) for each in questions)
        return [*self._removals(), *self._additions(), *self._moves(), *flags]

    def _removals(self) -> Iterator[Record]:
        bodies: defaultdict[Citation, list[str]] = defaultdict(list)
        for change, text in self._new_text.items():
            bodies[change.citation].append(text)
        # One text may replace thousands of entries. Only the first of their records has all of it, and all its sources.
        firsts: dict[Citation | Change, Record] = {}
        for change in self.changes.removed:
            citation, heir = change.citation, change.successor
            cause = citation if citation.verb in ("replace", "retire") else heir or citation
            if first := firsts.get(cause):
                record = first._replace(new=first.new[:QUOTE_CHARS], sources=first.sources[:3])
            else:
                new = self._new_text[heir] if heir else ""
                if citation.verb == "replace":
                    new = "\n".join(bodies[citation]) or self.screen.text(citation.body, *change.block.subjects)
                record = firsts[cause] = self._about(change, "remove")._replace(new=new)
            yield self._placed(record, change)._replace(change=_removal_kind(change), old=self._old_text(change))

    def _additions(self) -> Iterator[Record]:
        """Less the new entries that the record of an old one shows: by the command that replaced it, or by likeness."""
        removed = self.changes.removed
        replacing = Counter(each.citation for each in removed if each.citation.verb == "replace")
        heirs = {(each.path, each.successor) for each in removed if each.citation.verb in (BY_HAND, "rename")}
        for change in (each for each in self.changes.added if each.block.is_entry):
            replacing[change.citation] -= 1
            if replacing[change.citation] < 0 and (change.path, change) not in heirs:
                kind: ChangeKind = "layout" if change.citation.verb == "pointer" else "add"
                yield self._about(change, kind)._replace(new=self._new_text[change])

    def _moves(self) -> Iterator[Record]:
        for change in self.changes.moved:
            yield self._about(change, "move")._replace(to=self.screen.text(change.to), old=self._old_text(change))

    def _old_text(self, change: Change) -> str:
        return self.shown.before(change.path).block(change.block)

    def _about(self, change: Change, kind: ChangeKind) -> Record:
        # No command names a heading that goes with its last entry, so it only looks like a hand edit.
        is_by_hand = change.citation.verb == BY_HAND and not change.block.level
        default = "edited by hand in the candidate" if is_by_hand else ""
        return self._placed(self._cited(kind, change.citation, change.citation.reason or default), change)._replace(
            old=""
        )

    def _placed(self, record: Record, change: Change) -> Record:
        heading = self.screen.text(" > ".join(change.block.headings), change.path)
        origin = (change.successor or self._replacements.get(change.citation, change)).origin
        return record._replace(file=self.screen.text(change.path), heading=heading, origin=str(origin))

    def _cited(self, kind: ChangeKind, citation: Citation, reason: str) -> Record:
        screened = self.screen.text
        quotes = [quote_of(each, self.screen) for each in citation.source_blocks]
        entries = [(screened(path), self.shown.before(path).block(block)) for path, block in citation.entries[:20]]
        if kind == "add":
            quotes += [Quote(path, clock.today(), text[:QUOTE_CHARS]) for path, text in entries]
        path, subject = entries[0] if entries else ("", "")
        return Record(kind, path, reason=words.excerpt(screened(reason), 400), old=subject, sources=quotes)


def _removal_kind(change: Change) -> ChangeKind:
    if not change.block.is_entry:
        return "layout"
    if change.citation.verb == "retire":
        return "retire"
    return "replace" if change.citation.verb == "replace" or change.successor else "remove"


def quote_of(block: SourceBlock, screen: Screen) -> Quote:
    """It was masked when it was offered."""
    lines = [f"# {' > '.join(block.headings)}" if block.headings else "", block.context, block.text[:QUOTE_CHARS]]
    return Quote(screen.text(block.path), block.date, "\n".join(filter(None, lines)))
