"""The audit: whether a candidate may become memory. It rejects only damage that this run would add."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

from _dream.edits.draft import Citation, Draft
from _dream.errors import Finding
from _dream.language import dates
from _dream.language.tables import LANGUAGES
from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.pins import Pins
from _dream.markdown.view import MemoryView, size
from _dream.names import INDEX
from _dream.privacy import secrets
from _dream.privacy.screen import ScreenedCandidate, ScreenedFile

from . import content, layout
from .changes import BY_HAND, Change, Changes, stems
from .cited import CitedText, wording
from .conservation import FREELY_TAKEN, count_entries, heavy_losses, is_duplicate
from .literals import Evidence

_STAMP = "|".join(language.stamps for language in LANGUAGES if language.stamps)
_IF_APPROVED = "It happens only if the owner approves."
_TOPICS_CONSULTED = 10


class History(Protocol):
    """The dates of earlier changes, by `words.gist`. Each is empty if there was none in or after `since`'s month."""

    def written(self, gist: str, since: str) -> str: ...

    def gone(self, gist: str, since: str) -> str: ...


class Policy(NamedTuple):
    soft_bytes: int
    hard_bytes: int
    pins: Sequence[str]
    today: str
    cutoff: str  # the age of an entry that gives no other sign of one
    must_shrink: bool = False  # the run has no other purpose
    owner_decides: bool = False  # a large clean-up is put to the owner instead of being rejected
    edits_file: str = ""


class Audit:
    def __init__(
        self,
        memory: MemoryView,
        after: dict[str, str],
        changes: Changes,
        rules: Policy,
        history: History,
        background: Evidence,
        shown: ScreenedCandidate,
    ) -> None:
        """`background` is everything the run could draw on, against which hand-edited text is checked."""
        self.memory, self.after, self.changes = memory, after, changes
        self.rules, self.history, self.background = rules, history, background
        self.shown = shown
        self.index = after.get(INDEX, memory.text(INDEX) or "")
        self.links = pointers.Links(memory, after)
        self.errors: list[Finding] = []
        self.warnings: list[Finding] = []
        self.irreducible = False
        self._cited_texts: dict[int, CitedText] = {}
        self._topic_evidence: dict[str, Evidence] = {}
        self._conservation()
        for change in changes.removed:
            self._pin(change)
            self._reopened(change)
            self._newer_than_its_source(change)
        for change in changes.added:
            if not self._credentials(change):
                self._content(change)
                self._literals(change)
                self._comeback(change)
        by_commands = rules.edits_file
        for fault in layout.of_commands(changes) if by_commands else layout.of_hand_edit(changes, after, rules.pins):
            self._reject(*fault)
        self._exposure()
        self._size()
        self._pointers()
        self._old_credentials()

    def _conservation(self) -> None:
        if INDEX in self.after and not blocks.entries(self.index) and count_entries(self.memory, INDEX):
            fix = "Keep the current state and the pointers there; `move` and `fit` take detail out."
            self.errors.append(Finding("INDEX_EMPTIED", f"{INDEX} would be left with no entry.", fix, INDEX))
        for path, taken, held in heavy_losses(self.memory, self.changes, self._remains):
            message = f"{taken} of the {held} entries of {path} would leave memory."
            if self.rules.owner_decides:
                self.warnings.append(Finding("CONSERVATION", message, _IF_APPROVED, path))
            else:
                fix = (
                    f"Move them to a topic instead, or take at most {max(FREELY_TAKEN, held // 4)} tonight, "
                    "or ask the owner by adding --review."
                )
                self.errors.append(Finding("CONSERVATION", message, fix, path))

    def _pin(self, change: Change) -> None:
        text, citation = change.block.text, change.citation
        pins = self._pins[change.path]
        if not change.block.is_entry or not pins.hold(change.block):
            return
        is_all_pinned = pins.stand_over(change.block)
        lines = [line for line in text.split("\n") if wording(line).strip()]
        gone = [line for line in lines if not self._stands(line, change)]
        if citation.verb == "retire":
            is_allowed = False
        elif citation.source_blocks and citation.body:
            is_update = change.successor and len(lines) == 1
            is_allowed = bool(is_update) or all(
                self._is_addressed(line, change) for line in gone if is_all_pinned or self._has_marker(line)
            )
        else:
            is_allowed = not gone
        if not (is_allowed or secrets.find(text) or self._remains(change)):
            fix = "Keep it, `replace` it from a log that overrules it, or `flag` it for the owner."
            self._reject("PINNED", change, "is pinned", fix)

    def _has_marker(self, text: str) -> bool:
        return words.has_whole_word(text, self.rules.pins)

    def _stands(self, line: str, change: Change) -> bool:
        """Whether a removed entry's line is in the new text, word for word and as pinned as it was."""
        cited_text, is_pinned = self._cited_text(change), self._has_marker(line)
        if {(wording(line), True), (wording(line), is_pinned)} & self._lines_added:
            return True
        return wording(line) in cited_text.wording and (not is_pinned or self._has_marker(change.citation.body))

    def _is_addressed(self, line: str, change: Change) -> bool:
        """A source that is cited for something else does not overrule a pin."""
        subject, cited_text = stems(line) - stems(" ".join(self.rules.pins)), self._cited_text(change)
        return not subject or bool(subject & cited_text.source_stems or subject & cited_text.body_stems)

    def _reopened(self, change: Change) -> None:
        heir = change.successor
        if heir and _box(change.block) in ("[x]", "[X]") and _box(heir) == "[ ]" and not change.citation.source_blocks:
            fix = "Leave it ticked, or cite the log that opens it again."
            self._reject("CLOSED_ENTRY", change, "is done, and no source says otherwise", fix)

    def _newer_than_its_source(self, change: Change) -> None:
        source = self._cited_text(change).date
        if not source or not change.block.is_entry:
            return
        if self._cited_text(change).only_adds_to(change.block.text):
            return
        gist = words.gist(change.block.text)
        named = _latest_date(change.block.text, self.rules.today)
        age = self.history.written(gist, source) or named or self.rules.cutoff
        if age > source:  # only now is it worth reading the earlier months
            age = self.history.written(gist, "") or age
        if age > source:
            is_assumed = age == self.rules.cutoff and not named
            basis = "has no date, so it counts as of the first run's cutoff," if is_assumed else "dates from"
            cause = f"{basis} {age}, which is later than its cited source of {source}"
            fix = "Leave it. `add` the older fact with its date as history, or `flag` the entry."
            if not is_assumed:
                self._reject("OLDER_SOURCE", change, cause, fix)
            elif self.rules.owner_decides:
                self.warnings.append(self._finding("OLDER_SOURCE", change, cause, _IF_APPROVED))
            else:
                self._reject("OLDER_SOURCE", change, cause, f"{fix} If the log is right, ask the owner with --review.")

    def _credentials(self, change: Change) -> bool:
        """True if it was rejected: no other message may then quote from it."""
        block = change.block
        values = self.shown.after(change.path).credentials(block.line, block.last_line)
        if is_new := not all(map(self._was_there, values)):
            kind = next((each.kind for each in secrets.find(block.text)), "password")
            self._reject("SECRET_PATTERN", change, f"holds a credential ({kind})", "Say where it is kept instead.")
        return is_new

    def _exposure(self) -> None:
        """A heading or the line above may be all that keeps an entry private, and the entry may not lose that."""
        guarded = {
            words.verbatim(block.text): (path, block, is_hidden, values)
            for path in self.after
            for block, is_hidden, values in self.shown.before(path).guarded()
        }
        moves = {words.verbatim(each.block.text): each for each in self.changes.moved}
        for path, text in self.after.items() if guarded else ():
            file = self.shown.after(path)
            open_before = {words.verbatim(self.shown.before(path).block(block)) for block in self.memory.blocks(path)}
            for block in blocks.entries(text):
                key, as_shown = words.verbatim(block.text), file.block(block)
                if key not in guarded or file.hides(block.line) or words.verbatim(as_shown) in open_before:
                    continue
                origin, old, was_hidden, values = guarded[key]
                if was_hidden or any(value in as_shown for value in values):
                    change = moves.get(key, Change(origin, old, Citation(BY_HAND)))
                    code = "PRIVATE_EXPOSED" if was_hidden else "SECRET_PATTERN"
                    fix = "Keep that heading or line with it; `move` does so if it names no heading."
                    self._reject(code, change, "would lose the heading or line that marks it as private", fix)

    def _was_there(self, secret: str) -> bool:
        return secret in self._secrets_before or any(secret in old for old in self._before.values())

    def _content(self, change: Change) -> None:
        cited_text = self._cited_text(change)
        old = self._faults_removed if change.citation.verb == BY_HAND else cited_text.old_faults
        new = {
            fault.code: fault.what
            for fault in content.faults(change.block)
            if fault not in old and not (fault.may_be_quoted and fault in cited_text.source_faults)
        }
        for code, what in new.items():
            self._reject(code, change, f"holds {what}", "Write the fact itself, whole, in plain words.")

    def _literals(self, change: Change) -> None:
        block, citation = change.block, change.citation
        if citation.verb in ("title", "pointer") or (not block.is_entry and _layout(block) in self._layout_before):
            return
        text = self.shown.after(change.path).masked(block.text, block.line, block.last_line)
        text = pointers.blanked(text, lambda pointer: self.links.resolve(pointer, change.path))
        text = self._less_stamp(text, change)
        missing = self._cited_text(change).evidence.missing(text)
        for evidence in self._wider_evidence(change) if missing and citation.verb == BY_HAND else ():
            also_missing = set(evidence.missing(text))
            missing = [each for each in missing if each in also_missing]
        if missing:
            where = "this run's sources" if citation.verb == BY_HAND else "the cited sources"
            listed = ", ".join(words.excerpt(each, 60) for each in missing[:6])
            listed = "figures or names" if self.shown.after(change.path).hides(block.line) else listed
            fix = "Copy it exactly, cite the block that holds it, or leave it out."
            self._reject("UNSUPPORTED_LITERAL", change, f"has {listed}, which {where} do not", fix)

    def _less_stamp(self, text: str, change: Change) -> str:
        """Today's date needs no source where it dates the edit itself: "Last updated", or an archive's heading."""
        today = self.rules.today
        if change.block.kind == "heading" and change.citation.verb in ("move", BY_HAND):
            return re.sub(rf"(?<![\d-])(?:{today}|{today[:7]}|{today[:4]})(?![\d-])", " ", text)
        return re.sub(rf"(?im)(?:{_STAMP})[\W_]{{0,6}}{today}", " ", text.lstrip("-*_> ")) if today in text else text

    def _wider_evidence(self, change: Change) -> Iterator[Evidence]:
        """A hand edit may also draw on all that the run read, and on a topic that it points to."""
        yield self.background
        for path in sorted(self.links.topics_named(change.block.text, change.path))[:_TOPICS_CONSULTED]:
            if path not in self._topic_evidence:
                self._topic_evidence[path] = Evidence([(self.memory.text(path) or "", "")])
            yield self._topic_evidence[path]

    def _comeback(self, change: Change) -> None:
        source = self._cited_text(change).date
        forgotten = self.shown.screen.forgotten_on(change.block.text)
        if forgotten and source <= forgotten:
            message = f"{self._place(change)}: new text holds what the owner had forgotten on {forgotten}."
            self.errors.append(Finding("FORGOTTEN", message, "Leave it out.", *self._location(change)))
        elif change.block.is_entry and (source or self._is_groundless(change)):
            gist = words.gist(change.block.text)
            written = "" if change.citation.entries else self.history.written(gist, source)
            was_closed, was_deleted = self.history.gone(gist, source) > source, written and written >= source
            if (was_closed or was_deleted) and gist not in self._gists_before:
                evidence = f"its source of {source} is not newer than that" if source else "no log brings it back"
                cause = f"was taken out of memory, and {evidence}"
                self._reject("CLOSED_ENTRY", change, cause, "Leave it out, or `flag` it for the owner.")

    def _is_groundless(self, change: Change) -> bool:
        return (
            change.citation.verb == BY_HAND
            and not change.citation.entries
            and not any(pointers.find(change.block.text))
        )

    def _size(self) -> None:
        before, now = size(self.memory.text(INDEX) or ""), size(self.index)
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
        from _dream.edits.fit import Budget, fit
        from _dream.markdown.document import Document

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
        in_old_index = {pointer.target for pointer in pointers.find(self.memory.text(INDEX) or "")}
        for target in dict.fromkeys(self.links.broken(self.index, INDEX)):
            if target in in_old_index:
                message = f"{INDEX} points to {words.excerpt(target)}, which is not there."
                self.warnings.append(Finding("BROKEN_POINTER", message, "Correct or retire that entry.", INDEX))
        new_topics = [path for path in self.after if path != INDEX and not self.memory.exists(path)]
        for path in self.links.unreachable(new_topics) if self.memory.text(INDEX) is not None else ():
            fix = f"Add a line to {INDEX} that names {pointers.written(path)}."
            # An index that may not grow has no room for the pointer.
            (self.warnings if self.irreducible else self.errors).append(
                Finding("TOPIC_UNREACHABLE", f"Nothing in the index leads to the new {path}.", fix, path)
            )
        unlinked = {
            path for each in self.changes.removed for path in self.links.topics_named(each.block.text, each.path)
        }
        for path in self.links.unreachable(unlinked.difference(new_topics)):
            fix = f"If it still matters, name {pointers.written(path)} in {INDEX}."
            self.warnings.append(Finding("TOPIC_UNREACHABLE", f"Nothing leads to {path} any more.", fix, path))

    def _old_credentials(self) -> None:
        if not any(error.code == "SECRET_PATTERN" for error in self.errors):
            for path in dict.fromkeys((INDEX, *self.after)):
                self.warnings += credential_findings(self.shown.screen.text(path), self.shown.after(path))

    def _remains(self, change: Change) -> bool:
        """Whether an exact duplicate stays somewhere in memory."""
        twins = self._entries_after.get(words.verbatim(change.block.text), ())
        return any(is_duplicate((change.path, change.block), twin) for twin in twins)

    def _cited_text(self, change: Change) -> CitedText:
        """One for each command, however many entries it touches."""
        if id(change.citation) not in self._cited_texts:
            self._cited_texts[id(change.citation)] = CitedText(change.citation)
        return self._cited_texts[id(change.citation)]

    @cached_property
    def _entries_after(self) -> dict[str, list[tuple[str, Block]]]:
        found: dict[str, list[tuple[str, Block]]] = {}
        for path in dict.fromkeys((*self.after, INDEX, *self.memory.topics)):
            for block in blocks.parse(self.after[path]) if path in self.after else self.memory.blocks(path):
                if block.is_entry:
                    found.setdefault(words.verbatim(block.text), []).append((path, block))
        return found

    @cached_property
    def _pins(self) -> dict[str, Pins]:
        return {path: Pins(self.rules.pins, self.memory.blocks(path)) for path in self.after}

    @cached_property
    def _added(self) -> set[int]:
        return set(map(id, self.changes.added))

    @cached_property
    def _lines_added(self) -> set[tuple[str, bool]]:
        texts = (blocks.without_comments(each.block.text) for each in self.changes.added)
        return {(wording(line), self._has_marker(line)) for text in texts for line in text.split("\n")}

    @cached_property
    def _faults_removed(self) -> set[content.ContentFault]:
        return {fault for each in self.changes.removed for fault in content.faults(each.block)}

    @cached_property
    def _layout_before(self) -> set[str]:
        return {_layout(block) for path in self.after for block in self.memory.blocks(path) if not block.is_entry}

    @cached_property
    def _secrets_before(self) -> set[str]:
        return {text[each.start : each.end] for text in self._before.values() for each in secrets.find(text)}

    @cached_property
    def _before(self) -> dict[str, str]:
        return {path: self.memory.text(path) or "" for path in self.after}

    @cached_property
    def _gists_before(self) -> set[str]:
        paths = (INDEX, *self.memory.topics)
        return {words.gist(block.text) for path in paths for block in self.memory.blocks(path) if block.is_entry}

    def _location(self, change: Change) -> tuple[str, int]:
        """Where the fix belongs: in the edits file, if a command is behind the change."""
        if change.citation.line:
            return self.rules.edits_file, change.citation.line
        return self.shown.screen.text(change.path), change.block.line

    def _place(self, change: Change) -> str:
        return "{} line {}".format(*self._location(change))

    def _reject(self, code: str, change: Change, cause: str, fix: str) -> None:
        self.errors.append(self._finding(code, change, cause, fix))

    def _finding(self, code: str, change: Change, cause: str, fix: str) -> Finding:
        file = self.shown.after if id(change) in self._added else self.shown.before
        quoted = words.excerpt(file(change.path).block(change.block), 60)
        return Finding(code, f"{self._place(change)}: `{quoted}` {cause}.", fix, *self._location(change))


def credential_findings(name: str, file: ScreenedFile) -> Iterator[Finding]:
    for line, kind in file.kinds.items():
        fix = "Retire or reword that entry, and change the credential."
        yield Finding("SECRET_PATTERN", f"{name} line {line} holds a credential ({kind}).", fix, name, line)


def _latest_date(text: str, today: str) -> str:
    """A day that is still to come says nothing of when it was written."""
    days = (
        f"{each.year:04}-{each.month:02}-{each.day:02}"
        for each in dates.written(text.lower())
        if each.year and each.day
    )
    return max((day for day in days if day <= today), default="")


def _box(block: Block) -> str:
    return blocks.without_marker(block.raw[:40])[:3]


def _layout(block: Block) -> str:
    """Equal for a heading at any level."""
    return block.headings[-1] if block.kind == "heading" else words.verbatim(block.text)
