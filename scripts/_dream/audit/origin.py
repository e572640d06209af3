"""Whose words a change rests on, and the rule that outside words steer nothing without the owner.

It goes by what a change cites or copies. What it draws on in other ways is the reader's to find.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from _dream.markdown import blocks, pins, pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import AGENT, APPROVED, OWNER, UNTRUSTED, Origin, SourceBlock
from _dream.names import INDEX

from .case import Case, History, Objection
from .changes import Change, only_points, stems, wording

_ATTRIBUTION = re.compile(r" ?\(outside words: ([^()\n]{1,80})\)")
_WORDS_OF_A_COPY = 4  # fewer may be the same by chance


def of_entry(history: History, path: str, block: Block) -> Origin:
    """Return the origin that an entry keeps from the night that wrote it, if that is one to beware of."""
    named = _ATTRIBUTION.search(block.text)
    stored = history.origins.get(words.gist(block.text))
    if stored == "approved" or path == INDEX:
        return AGENT
    if named or stored == "outside":
        return Origin("outside", named[1] if named else "an outside source")
    if stored == "suspect":
        return Origin("suspect", "an outside source")
    return UNTRUSTED if stored == "untrusted" else AGENT


def attributed(block: Block, speaker: str) -> Block:
    """Return the entry with whose words it holds, on a line that it has already."""
    if _ATTRIBUTION.search(block.raw):
        return block
    lines = blocks.split_lines(block.raw)
    at = 0 if block.kind == "fence" or "```" in block.raw else len(blocks.split_lines(block.raw.rstrip())) - 1
    end = len(lines[at].rstrip().removesuffix("|").rstrip())
    lines[at] = f"{lines[at][:end]} (outside words: {speaker}){lines[at][end:]}"
    return block._replace(raw="".join(lines))


def trace(case: Case) -> None:
    """Set the origin of each change, and the source line of each new entry."""
    added, removed, moved, _ = case.changes
    voices = _Voices(case)
    retired = [old for old in removed if old.block.is_entry and not old.successor]
    for change in (*added, *moved, *retired):
        if not change.to and change.citation.verb in ("title", "pointer", "fit"):
            continue
        origin = of_entry(case.history, change.path, change.block) if change.to else voices.behind(change)
        if case.policy.is_approved and not (change.to and origin.is_trusted):
            origin = APPROVED
        elif origin.kind == "suspect" and not case.policy.has_reader:
            origin = origin._replace(kind="outside")
        change.origin = origin
    for change in added:
        lines = [(block.date, line) for block in case.own_sources(change) for line in block.text.split("\n")]
        if change.block.is_entry and lines:
            said = stems(change.block.text)
            day, line = max(reversed(lines), key=lambda dated: (dated[0], len(said & stems(dated[1]))))
            change.source_line = day, words.gist(line)


def outside_words(case: Case) -> Iterator[Objection]:
    added, removed, moved, _ = case.changes
    voices = _Voices(case)
    for change in (*added, *moved, *removed):
        if change.origin.is_outside:
            code, basis = "OUTSIDE_WORDS", f"rests on outside words ({change.origin.speaker})"
        elif change.origin.is_suspect and not case.policy.has_reader:
            code, basis = "UNTRUSTED_LOG", "comes from a log that the host distrusts"
        else:
            continue
        if effect := _effect(case, change, voices):
            yield case.objection("hold", code, change, f"{basis}, and {effect}", "Only the owner can let it in.")


def _effect(case: Case, change: Change, voices: _Voices) -> str:
    """Return what makes a change more than a report in a topic, if anything does."""
    text, citation = change.block.text, change.citation
    if change.to:
        return "would enter the index" if change.to == INDEX != change.path else ""
    if change.is_new and change.path == INDEX:
        return "" if citation.verb != "replace" and only_points(text) else "would enter the index"
    if not change.origin.is_outside:
        return ""
    if not change.is_new:
        return "" if citation.verb == "replace" else "would be retired"
    if change.block.level:
        return "" if voices.copied_from(text).is_trusted else "would become a heading"
    title = "" if case.before[change.path] else case.titles[change.path]  # its pointer will repeat it
    if pins.may_be_order(title, case.policy.pins) or not voices.copied_from(title).is_trusted:
        return "would name a new file"
    if citation.verb != "add" and any(of_entry(case.history, *old).is_trusted for old in citation.entries):
        return "would replace an entry"
    return "would be pinned" if case.has_pin_marker(text) else ""


class _Voices:
    """The words of one run's blocks, by whose they are."""

    def __init__(self, case: Case) -> None:
        self._history, self._untrusted_logs = case.history, case.policy.untrusted_logs
        texts: dict[Origin, list[str]] = {}
        for block in case.source_blocks:
            origin = self._of_block(block)
            texts.setdefault(AGENT if origin.is_trusted else origin, []).append(block.text)
        trusted = texts.pop(AGENT, ())
        self._doubtful = {origin: "".join(map(wording, said)) for origin, said in texts.items()}
        self._trusted = cache(lambda: "".join(map(wording, trusted)))  # most nights never ask

    def behind(self, change: Change) -> Origin:
        """Return "outside" if it cites only outside words, and "suspect" if it cites those among others, or a hint."""
        citation = change.citation
        logs = [self._of_block(block) for block in citation.source_blocks]
        has_trusted_log = any(origin.is_trusted for origin in logs)
        entries = []
        if citation.verb != "retire":
            copied = self.copied_from(change.block.text)
            if not copied.is_trusted:
                return copied._replace(kind="suspect") if copied.is_outside and has_trusted_log else copied
            entries = [of_entry(self._history, *old) for old in citation.entries]
        doubtful = [origin for origin in logs + entries if not origin.is_trusted]
        if not doubtful:
            return OWNER if set(logs) == {OWNER} else AGENT
        worst = next((origin for origin in doubtful if origin != UNTRUSTED), UNTRUSTED)
        if worst == UNTRUSTED or all(origin.is_outside for origin in logs or entries):
            return worst
        said = wording(change.block.text)
        is_mere_title = change.block.level and len(said.split()) < _WORDS_OF_A_COPY and has_trusted_log
        return AGENT if is_mere_title or said in self._trusted() else worst._replace(kind="suspect")

    def copied_from(self, text: str) -> Origin:
        """Return the origin of the outside or suspect block in which a text stands word for word, and nowhere else."""
        said = wording(pointers.blanked(text))
        for origin, doubtful in self._doubtful.items():
            if len(said.split()) >= _WORDS_OF_A_COPY and said in doubtful and said not in self._trusted():
                return origin
        return AGENT

    def _of_block(self, block: SourceBlock) -> Origin:
        return UNTRUSTED if block.origin.is_trusted and block.path in self._untrusted_logs else block.origin
