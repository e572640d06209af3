"""The audit: whether a candidate may become memory. It rejects only damage that this run would add."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

from ..errors import Finding
from . import blocks, content, pointers, privacy, secrets, words
from .blocks import Block
from .changes import BY_HAND, Change, Changes
from .draft import Draft, Grounds
from .literals import Evidence
from .notes import Note, in_context, masked_text
from .view import INDEX, MemoryView, size

FREELY_TAKEN = 5  # entries that may leave a file in one run, however small it is


class History(Protocol):
    """The dates of earlier changes, by `words.gist`. Each is empty if there was none in or after `since`'s month."""

    def written(self, gist: str, since: str) -> str: ...

    def gone(self, gist: str, since: str) -> str: ...


class Rules(NamedTuple):
    soft_bytes: int
    hard_bytes: int
    pins: Sequence[str]
    today: str
    cutoff: str  # the age of an entry that gives no other sign of one
    forgotten: Mapping[str, str]
    must_shrink: bool = False  # the run has no other purpose
    owner_decides: bool = False  # a large clean-up is put to the owner instead of being rejected
    edits_file: str = ""


class Audit:
    def __init__(
        self,
        memory: MemoryView,
        after: dict[str, str],
        changes: Changes,
        rules: Rules,
        history: History,
        background: Evidence,
    ) -> None:
        """`background` is everything the run could draw on, against which hand-edited text is checked."""
        self.memory, self.after, self.changes = memory, after, changes
        self.rules, self.history, self.background = rules, history, background
        self.index = after.get(INDEX, memory.readable(INDEX) or "")
        self.links = pointers.Links(memory, after)
        self.errors: list[Finding] = []
        self.warnings: list[Finding] = []
        self.irreducible = False
        self._parsed_after: dict[str, set[str]] = {}
        self._conservation()
        for change in changes.removed:
            self._pin(change)
            self._newer_than_its_source(change)
        for change in changes.added:
            if not self._credentials(change):
                self._content(change)
                self._literals(change)
                self._comeback(change)
        self._size()
        self._pointers()
        self._old_credentials()

    def _conservation(self) -> None:
        if INDEX in self.after and not blocks.entries(self.index) and _count_entries(self.memory.blocks(INDEX)):
            fix = "Keep the current state and the pointers there; `move` and `fit` take detail out."
            self.errors.append(Finding("INDEX_EMPTIED", f"{INDEX} would be left with no entry.", fix, INDEX))
        leaving = [each for each in self.changes.removed if each.block.is_entry and not each.successor]
        if len(leaving) <= FREELY_TAKEN:
            return
        for path, taken in Counter(each.path for each in leaving if not self._remains(each.block)).items():
            held = _count_entries(self.memory.blocks(path))
            if taken > FREELY_TAKEN and taken > held / 4:
                message = f"{taken} of the {held} entries of {path} would leave memory."
                fix = (
                    f"Move them to a topic instead, or take at most {max(FREELY_TAKEN, held // 4)} tonight, "
                    "or ask the owner by adding --review."
                )
                if self.rules.owner_decides:
                    self.warnings.append(
                        Finding("CONSERVATION", message, "It happens only if the owner approves.", path)
                    )
                else:
                    self.errors.append(Finding("CONSERVATION", message, fix, path))

    def _pin(self, change: Change) -> None:
        text = change.block.text
        if not change.block.is_entry or not words.has_whole_word(text, self.rules.pins):
            return
        is_replaced = change.grounds.verb != "retire" and change.grounds.notes and change.grounds.body
        is_kept = change.successor and words.verbatim(text) in words.verbatim(change.successor.text)
        if not (is_replaced or is_kept or secrets.find(text) or self._remains(change.block)):
            fix = "Keep it, `replace` it from a log that overrules it, or `flag` it for the owner."
            self._reject("PINNED", change, "is pinned", fix)

    def _newer_than_its_source(self, change: Change) -> None:
        source = newest(change.grounds.notes)
        is_kept = words.verbatim(change.block.text) in " ".join(change.grounds.body.split())
        if not source or not change.block.is_entry or is_kept:
            return
        gist = words.gist(change.block.text)
        age = self.history.written(gist, source)
        if not age:
            age = max(
                (day for day in re.findall(words.ISO_DATE, change.block.raw) if day <= self.rules.today),
                default=self.rules.cutoff,
            )
            if age > source:
                age = self.history.written(gist, "") or age
        if age > source:
            fix = "Leave it. `add` the older fact with its date as history, or `flag` the entry."
            self._reject("OLDER_SOURCE", change, f"counts as of {age}, later than its cited source of {source}", fix)

    def _credentials(self, change: Change) -> bool:
        """True if it was rejected: no other message may then quote from it."""
        text = in_context(change.block)
        found = [each for each in secrets.find(text) if each.end > len(text) - len(change.block.text)]
        new = [each for each in found if not any(text[each.start : each.end] in old for old in self._before.values())]
        if new:
            self._reject(
                "SECRET_PATTERN", change, f"holds a credential ({new[0].kind})", "Say where it is kept instead."
            )
        return bool(new)

    def _content(self, change: Change) -> None:
        for code, what in content.faults(
            change.block, "\n".join(block.text for _, block in change.grounds.entries if change.grounds.verb != "add")
        ):
            self._reject(code, change, f"holds {what}", "Write the fact itself, whole, in plain words.")

    def _literals(self, change: Change) -> None:
        grounds = change.grounds
        is_copy = not change.block.is_entry and any(
            change.block.text.lstrip("# ") in blocks.unix(old) for old in self._before.values()
        )
        if is_copy or grounds.verb in ("title", "pointer"):
            return
        evidence = self.background if grounds.verb == BY_HAND else _evidence(grounds)
        missing = evidence.missing(masked_text(change.block))
        if missing:
            where = "this run's sources" if grounds.verb == BY_HAND else "the cited sources"
            listed = ", ".join(words.excerpt(each, 60) for each in missing[:6])
            fix = "Copy it exactly, cite the block that holds it, or leave it out."
            self._reject("UNSUPPORTED_LITERAL", change, f"has {listed}, which {where} do not", fix)

    def _comeback(self, change: Change) -> None:
        source = newest(change.grounds.notes)
        forgotten = privacy.forgotten_on(change.block.text, self.rules.forgotten)
        if forgotten and source <= forgotten:
            message = f"{self._place(change)}: new text holds what the owner had forgotten on {forgotten}."
            self.errors.append(Finding("FORGOTTEN", message, "Leave it out.", *self._location(change)))
        elif source and change.block.is_entry:
            gist = words.gist(change.block.text)
            was_closed = self.history.gone(gist, source) > source
            was_deleted = not change.grounds.entries and self.history.written(gist, source) >= source
            if (was_closed or was_deleted) and gist not in self._gists_before:
                cause = f"was taken out of memory, and its source of {source} is not newer than that"
                self._reject("CLOSED_ENTRY", change, cause, "Leave it out, or `flag` it for the owner.")

    def _size(self) -> None:
        before, now = size(self.memory.readable(INDEX) or ""), size(self.index)
        soft, hard = self.rules.soft_bytes, self.rules.hard_bytes
        fix = f"Free {now - soft:,} bytes: `move` detail to topics, or add the line `fit`."
        if now > hard:
            message = f"{INDEX} would be {now:,} bytes; the hard limit is {hard:,}."
            self.irreducible = self._cannot_fit()
            if self.irreducible and now <= before:
                fix = "Pins and pointers alone exceed it. The owner can unpin some, or raise index.hardBytes."
                self.warnings.append(Finding("MEMORY_HARD_LIMIT", message, fix, INDEX))
            else:
                fix = (
                    "Pins and pointers alone exceed it, so it may not grow: write to topics."
                    if self.irreducible
                    else fix
                )
                self.errors.append(Finding("MEMORY_HARD_LIMIT", message, fix, INDEX))
        elif self.rules.must_shrink and self.after and now >= before:
            message = f"This run is only for shrinking {INDEX}, and it would not shrink."
            self.errors.append(Finding("NO_COMPACTION_PROGRESS", message, f"{fix} Or write `done` alone.", INDEX))
        elif now > soft:
            self.warnings.append(
                Finding("MEMORY_SOFT_LIMIT", f"{INDEX} is {now:,} bytes; healthy is {soft:,}.", fix, INDEX)
            )

    def _cannot_fit(self) -> bool:
        from .document import Document
        from .fit import Budget, fit

        trial = Draft(self.memory)
        trial.documents = {
            path: Document(path, blocks.parse(text)) for path, text in {**self.after, INDEX: self.index}.items()
        }
        fit(trial, Budget(self.rules.hard_bytes), self.rules.pins)
        return size(trial.documents[INDEX].text()) > self.rules.hard_bytes

    def _pointers(self) -> None:
        old = {pointer.target for text in self._before.values() for pointer in pointers.find(text)}
        for change in self.changes.added:
            for target in self.links.broken(change.block.text, change.path) if change.block.kind != "fence" else ():
                if target not in old:
                    fix = "Point to a file that exists, or `add` to that file too."
                    self._reject(
                        "BROKEN_POINTER", change, f"points to {words.excerpt(target)}, which is not there", fix
                    )
        for target in dict.fromkeys(self.links.broken(self.index, INDEX)):
            if target in (self.memory.readable(INDEX) or ""):
                message = f"{INDEX} points to {words.excerpt(target)}, which is not there."
                self.warnings.append(Finding("BROKEN_POINTER", message, "Correct or retire that entry.", INDEX))
        new_topics = [path for path in self.after if path != INDEX and not self.memory.exists(path)]
        for path in self.links.unreachable(new_topics) if self.memory.readable(INDEX) is not None else ():
            fix = f"Add a line to {INDEX} that names {pointers.written(path)}."
            self.errors.append(
                Finding("TOPIC_UNREACHABLE", f"Nothing in the index leads to the new {path}.", fix, path)
            )
        for path in new_topics:
            if secrets.find(path):
                self.errors.append(Finding("SECRET_PATTERN", "A new topic's name holds a credential.", "Rename it."))

    def _old_credentials(self) -> None:
        if not any(error.code == "SECRET_PATTERN" for error in self.errors):
            for path, text in {INDEX: self.index, **self.after}.items():
                self.warnings += credential_findings(path, text)

    def _remains(self, block: Block) -> bool:
        """Whether an exact duplicate stays somewhere in memory."""
        wanted = words.verbatim(block.text)
        probe = max(wanted.split(), key=len, default="")
        for path in dict.fromkeys((*self.after, INDEX, *self.memory.topics)):
            text = self.after[path] if path in self.after else self.memory.readable(path) or ""
            if probe in text and wanted in self._entries_after(path, text):
                return True
        return False

    def _entries_after(self, path: str, text: str) -> set[str]:
        if path not in self._parsed_after:
            self._parsed_after[path] = {words.verbatim(block.text) for block in blocks.entries(text)}
        return self._parsed_after[path]

    @cached_property
    def _before(self) -> dict[str, str]:
        return {path: self.memory.readable(path) or "" for path in self.after}

    @cached_property
    def _gists_before(self) -> set[str]:
        paths = (INDEX, *self.memory.topics)
        return {words.gist(block.text) for path in paths for block in self.memory.blocks(path) if block.is_entry}

    def _location(self, change: Change) -> tuple[str, int]:
        """Where the fix belongs: in the edits file, if a command is behind the change."""
        return (self.rules.edits_file, change.grounds.line) if change.grounds.line else (change.path, change.block.line)

    def _place(self, change: Change) -> str:
        return "{} line {}".format(*self._location(change))

    def _reject(self, code: str, change: Change, cause: str, fix: str) -> None:
        quoted = words.excerpt(masked_text(change.block), 60)
        self.errors.append(Finding(code, f"{self._place(change)}: `{quoted}` {cause}.", fix, *self._location(change)))


def newest(notes: Sequence[Note]) -> str:
    return max((note.date for note in notes), default="")


def credential_findings(path: str, text: str) -> Iterator[Finding]:
    for secret in secrets.find(text):
        line = blocks.unix(text[: secret.start]).count("\n") + 1
        fix = "Retire or reword that entry, and change the credential."
        yield Finding("SECRET_PATTERN", f"{path} line {line} holds a credential ({secret.kind}).", fix, path, line)


def _count_entries(parsed: list[Block]) -> int:
    return sum(block.is_entry for block in parsed)


def _evidence(grounds: Grounds) -> Evidence:
    return Evidence([*map(source_text, grounds.notes), *((in_context(block), "") for _, block in grounds.entries)])


def source_text(note: Note) -> tuple[str, str]:
    return "\n".join((*note.headings, note.context, note.text, "" if note.scope == note.date else note.path)), note.date
