"""The rule on origin: outside words never become a rule, enter the index or overrule an entry without the owner."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from _dream.edits.draft import Citation
from _dream.language import voices
from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import AGENT, APPROVED, OWNER, UNTRUSTED, Origin, SourceBlock
from _dream.names import INDEX

from .case import Case, Objection
from .changes import BY_HAND, Change, Finder, stems
from .cited import sentences

_ATTRIBUTION = re.compile(r" ?\(outside words: ([^()\n]{1,80})\)")
_POINTER_WORDS = 4  # that a bare pointer may have beyond its file's name
_FIX = "Only the owner can let it in."


class _Source(NamedTuple):
    terms: set[str]
    origin: Origin


def outside_words(case: Case) -> Iterator[Objection]:
    """It also gives each change its origin, for the ledger and for later nights."""
    tracer = _Tracer(case)
    for change in case.changes.moved:
        kept = of_entry(case, change.path, change.block)
        change.origin = APPROVED if kept and case.policy.is_approved else kept or AGENT
        if change.to == INDEX != change.path and not change.origin.is_trusted:
            yield _held(case, change, "would enter the index")
    for change in case.changes.added:
        if change.citation.verb not in ("title", "pointer", "fit") and not (
            change.citation.verb == "move" and change.path != INDEX
        ):
            change.origin = tracer.origin(change, is_new=True)
            if effect := _effect(case, change):
                yield _held(case, change, effect)
    for change in case.changes.removed:
        if change.block.is_entry and not change.successor and change.citation.verb != "replace":
            change.origin = tracer.origin(change, is_new=False)
            if change.origin.is_outside:
                yield _held(case, change, "would be retired")


def of_entry(case: Case, path: str, block: Block) -> Origin | None:
    """The origin that an entry keeps from the night that wrote it, if that is one to beware of."""
    named = _ATTRIBUTION.search(block.text)
    stored = case.history.origins.get(words.gist(block.text))
    if stored == "approved" or path == INDEX:
        return None
    if named or stored == "outside":
        return Origin("outside", named[1] if named else "an outside source")
    return UNTRUSTED if stored == "untrusted" else None


def attributed(block: Block, speaker: str) -> Block:
    """With whose words it holds, on a line that it has already."""
    if _ATTRIBUTION.search(block.raw):
        return block
    lines, label = blocks.split_lines(block.raw), f" (outside words: {speaker})"
    at = 0 if block.kind == "fence" or "```" in block.raw else len(blocks.split_lines(block.raw.rstrip())) - 1
    end = len(lines[at].rstrip().removesuffix("|").rstrip())
    lines[at] = lines[at][:end] + label + lines[at][end:]
    return block._replace(raw="".join(lines))


def _effect(case: Case, change: Change) -> str:
    """What makes a new text more than a report in a topic."""
    text = change.block.text
    if change.origin.is_trusted:
        return ""
    if change.path == INDEX:
        return "" if _only_points(case, change) else "would enter the index"
    if not change.origin.is_outside:
        return ""
    replaced = () if change.citation.verb == "add" else change.citation.entries
    if not all((of_entry(case, *old) or AGENT).is_outside for old in replaced):
        return "would replace an entry"
    said = _ATTRIBUTION.sub("", blocks.without_marker(text))
    is_rule = (voices.reads_as_rule(said) or _rewords_an_order(change, said)) and not voices.outside_source(said)
    return "reads as a rule" if is_rule or case.has_pin_marker(text) else ""


def _rewords_an_order(change: Change, said: str) -> bool:
    """An order stays one in any words, such as "Edda wants ...", unless the entry tells of the mail or page itself."""
    own = set() if voices.channel_in(said) else stems(said)
    texts = (each.text for each in change.citation.source_blocks if each.origin.is_outside)
    orders = (sentence for text in texts for sentence in sentences(text) if voices.gives_an_order(sentence))
    return any(len(own & stems(order)) >= max(2, len(own) / 3) for order in orders)


def _only_points(case: Case, change: Change) -> bool:
    """A bare pointer, or a short heading. A file's name can spell out an order too."""
    text = change.block.text
    named = [each.target for each in pointers.find(text)]
    own = words.terms(pointers.blanked(text)) - words.terms(" ".join(named))
    is_order = voices.reads_as_rule(" ".join(words.tokens(text))) or case.has_pin_marker(text)
    is_new = change.citation.verb != "replace"
    return bool(named or change.block.level) and is_new and len(own) <= _POINTER_WORDS and not is_order


def _held(case: Case, change: Change, effect: str) -> Objection:
    if change.origin.is_outside:
        cause = f"rests on outside words ({change.origin.speaker}), and {effect}"
        return case.objection("hold", "OUTSIDE_WORDS", change, cause, _FIX)
    return case.objection(
        "hold", "UNTRUSTED_LOG", change, f"comes from a log that the host distrusts, and {effect}", _FIX
    )


class _Tracer:
    """A change rests on outside words if its other sources alone do not support it, whether it cites them or not."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self._cited: dict[Citation, tuple[list[_Source], list[_Source]]] = {}
        # By sentence, since a long page has a few words in common with anything.
        self._sentences = [
            _Source(stems(sentence), origin)
            for block in case.source_blocks
            if not (origin := self._of_block(block)).is_trusted
            for sentence in re.split(r"(?<=[.!?])\s|[。！？]|\n\s*[-*] ", block.text)
        ]
        self._finder = Finder([each.terms for each in self._sentences])

    def origin(self, change: Change, is_new: bool) -> Origin:
        if self.case.policy.is_approved:
            return APPROVED
        logs, entries = self._sources(change)
        own_terms = stems(_ATTRIBUTION.sub("", pointers.blanked(change.block.text)))
        if not is_new:
            return self._rests_on(own_terms, logs, logs) or AGENT
        replaces = change.citation.verb != "add" and bool(entries)
        earlier = _terms([each for each in entries if each.origin.is_trusted])
        # A replacement is judged by what it brings. If that is nothing, it is judged by what it speaks of.
        claim = (own_terms - earlier or own_terms) if replaces else own_terms
        support = logs if replaces else logs + entries
        if found := self._rests_on(claim, support, logs + entries):
            return found
        return OWNER if logs and all(each.origin == OWNER for each in logs) else AGENT

    def _rests_on(self, claim: set[str], support: Sequence[_Source], cited: Sequence[_Source]) -> Origin | None:
        """Outside words first: a log that the host distrusts is the milder of the two."""
        for kind in ("outside", "untrusted"):
            clean = _terms([each for each in support if each.origin.kind not in ("outside", kind)])
            unsupported = claim - clean
            for each in (each for each in cited if each.origin.kind == kind):
                borrowed = unsupported & each.terms
                if len(borrowed) > 1 or re.search(r"\d", "".join(borrowed)) or words.share(claim, clean) < 0.5:
                    return each.origin
            for each in (self._sentences[at] for at in sorted(self._finder.like(unsupported, 0))):
                borrowed = unsupported & each.terms
                explains_most = len(borrowed) > max(1, len(claim & clean), len(claim) / 3)
                if each.origin.kind == kind and (explains_most or len(borrowed) > 3):
                    return each.origin
        return None

    def _sources(self, change: Change) -> tuple[list[_Source], list[_Source]]:
        """The blocks and the entries that its command names."""
        citation = change.citation
        if citation not in self._cited:
            logs = [
                _Source(stems("\n".join((*each.headings, each.context, each.text))), self._of_block(each))
                for each in citation.source_blocks
            ]
            entries = [
                _Source(stems(old.text), of_entry(self.case, path, old) or AGENT) for path, old in citation.entries
            ]
            self._cited[citation] = logs, entries
        logs, entries = self._cited[citation]
        if citation.verb in (BY_HAND, "add") and not logs:
            entries = entries + self._nearest_remembered(change)
        return logs, entries

    def _nearest_remembered(self, change: Change) -> list[_Source]:
        """A hand edit or a pointer cites nothing, and may copy from a report in a topic."""
        terms = stems(pointers.blanked(change.block.text))
        if len(terms) < 2:  # too few to match, so no topic need be parsed
            return []
        return [each for each in self._remembered if len(terms & each.terms) > max(1, len(terms) / 2)][:1]

    @cached_property
    def _remembered(self) -> list[_Source]:
        memory = self.case.memory
        entries = ((path, block) for path in memory.topics for block in memory.blocks(path) if block.is_entry)
        found = (
            ((block, of_entry(self.case, path, block)) for path, block in entries) if self.case.history.origins else ()
        )
        return [_Source(stems(block.text), origin) for block, origin in found if origin]

    def _of_block(self, block: SourceBlock) -> Origin:
        is_distrusted = block.path in self.case.policy.untrusted_logs and not block.origin.is_outside
        return UNTRUSTED if is_distrusted else block.origin


def _terms(sources: Sequence[_Source]) -> set[str]:
    return {term for each in sources for term in each.terms}
