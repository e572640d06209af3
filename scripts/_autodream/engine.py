"""One batch as ordinary edits that pass the audit: what goes into the index, and under which heading or topic."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from _dream.audit.conservation import allowance, count_facts
from _dream.edits import fit
from _dream.edits.draft import Draft
from _dream.edits.overflow import OverflowTopics, has_room, slug
from _dream.edits.syntax import Command
from _dream.errors import BadFileError, Finding
from _dream.markdown import blocks, pointers, words
from _dream.markdown.document import Document, Slot, is_passing, titles_below_title
from _dream.markdown.source_block import SourceBlock
from _dream.names import INDEX, topic_key
from _dream.privacy.screen import PRIVATE

from . import phrases, pruning, weights
from .gather import Gatherer, Pick
from .scene import Scene

_MAX_REDRAFTS = 4
_EVERYTHING, _TOPICS_ONLY, _NO_POINTERS, _FIT_ONLY = range(4)  # what a draft attempts, after each refusal less
_LEFT = "A dream with a model will read it: run_guard.py start."
Audit = Callable[[Draft], list[Finding]]  # returns a draft's errors
SET_ASIDE = "Set aside"  # the topic for what should go, but is more than one night may retire


class Outcome(NamedTuple):
    picks: list[Pick]
    counts: Counter[str]
    warnings: list[Finding]


def consolidate(scene: Scene, gatherer: Gatherer, read: Sequence[SourceBlock], audit: Audit) -> Outcome:
    """Draft until `audit` finds no error. What it refuses is given up, so that no batch can stop the next."""
    counts: Counter[str] = Counter()
    warnings = _unreadable(read)
    picks = dict(enumerate(gatherer.picks(scene, read, counts), 1))
    removals = dict(enumerate(pruning.removals(scene), len(picks) + 1))
    for stage in (_EVERYTHING, _TOPICS_ONLY, _NO_POINTERS, _FIT_ONLY):
        if stage == _TOPICS_ONLY:
            removals = {}
        elif stage == _FIT_ONLY:
            picks = {}
        for _ in range(_MAX_REDRAFTS):
            try:
                placing = Placing(scene)
                placing.remove(removals)
                placing.add(picks, may_add_facts=stage == _EVERYTHING, may_add_pointers=stage < _NO_POINTERS)
                placing.fit()
                errors = audit(placing.draft)
            except BadFileError as error:
                errors = [error.finding("")]
            if not errors:
                counts.update(removal.kind for removal in removals.values())
                counts.update(promoted=len(picks), conflicts=len(placing.draft.questions))
                return Outcome(list(picks.values()), counts, warnings)
            refused = {finding.line: finding.code for finding in errors if finding.line and not finding.file}
            if not refused:
                break
            for line, code in refused.items():
                removals.pop(line, None)
                # That the owner took an entry out, and so it stays out, is no news to them.
                if (pick := picks.pop(line, None)) and code not in ("CLOSED_ENTRY", "FORGOTTEN"):
                    source = pick.sources[0]
                    message = f"{source.path} line {source.line} was not promoted: the audit refused it ({code})."
                    warnings.append(Finding(code, message, _LEFT, source.path, source.line))
        if stage != _TOPICS_ONLY:
            given_up = "Some changes were left out" if stage == _EVERYTHING else "Nothing was promoted"
            warnings.append(errors[0]._replace(message=f"{given_up}, as the audit refused: {errors[0].message}"))
    audit(Draft(scene.memory))
    return Outcome([], counts, warnings)


def _unreadable(sources: Sequence[SourceBlock]) -> list[Finding]:
    """Return one warning for all text in a language with no table: silence would pass for "nothing to keep"."""
    prose = [source for source in sources if source.kind in ("item", "paragraph", "turn") and source.origin.is_trusted]
    foreign = [source for source in prose if weights.is_foreign(source.text.removeprefix("user:")[:400])]
    if not foreign:
        return []
    path, line = foreign[0].path, foreign[0].line
    message = f"The rules have no table for the language of {words.counted(len(foreign), 'block')}, as in {path} line"
    message += f" {line}. They read English, German and Chinese."
    return [Finding("NO_LANGUAGE_TABLE", message, _LEFT, path, line)]


class Placing:
    """One draft. Each edit has a number, like a line of an edits file, so that the audit can name it."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.categories = scene, scene.categories
        self.draft = Draft(scene.memory)
        self.overflow = OverflowTopics(self.draft)
        self.index = self.draft.document(INDEX) if scene.memory.text(INDEX) else Document(INDEX, [])
        foreign = self.index.in_marked_regions()
        self._own = [slot for slot in self.index.original if slot not in foreign]
        headings = (self._titles(slot) for slot in self._own if slot.block.level)
        self._sections = [titles for titles in headings if titles and not is_passing(titles)]

    def remove(self, removals: Mapping[int, pruning.Removal]) -> None:
        left = allowance(count_facts(slot.block for slot in self.index.original))
        for line, removal in removals.items():
            if removal.kind in ("fuzzy", "stale"):
                left -= 1
            entry = (f"M{removal.position}",)
            if removal.successor:
                self._apply(Command("replace", line, entry, reason=removal.reason, body=removal.successor))
            elif removal.kind == "exact" or left >= 0 or self.scene.owner_decides:
                self._apply(Command("retire", line, entry, reason=removal.reason))
            else:
                path = self.overflow.topic(SET_ASIDE).path
                self.overflow.link(SET_ASIDE, ())
                self._apply(Command("move", line, entry, path=path, reason=removal.reason))

    def add(self, picks: Mapping[int, Pick], may_add_facts: bool, may_add_pointers: bool) -> None:
        """Rules and corrections go into the index, if it may gain facts, and the rest into topics."""
        chosen = self._for_index(picks) if may_add_facts else set()
        slots = {slot.block.text: slot for slot in self._own if not slot.removed and not is_passing(self._titles(slot))}
        for line in sorted(chosen):
            self._add_to_index(line, picks[line], slots)
        topics = self._topics_by_subject()
        # By category, so that a new index has its pointers in their usual order.
        for line in sorted(picks.keys() - chosen, key=lambda line: (picks[line].fact.category, line)):
            pick = picks[line]
            home = topics.get(topic_key(slug(pick.fact.subject))) if pick.fact.subject else None
            is_open = home in self.draft.documents or (home and self.overflow.is_writable(home))
            if home and is_open and has_room(self.draft.document(home)):
                self._add(line, pick, home, (self.categories[pick.fact.category],))
                continue
            titles = self._section(pick)
            self._add(line, pick, self.overflow.topic(titles[0]).path, titles)
            if may_add_pointers:
                self.overflow.link(titles[0], titles[:1])
        # Of several facts that contradict one entry, the last is the one to ask about.
        for older, line in {pick.conflict: line for line, pick in picks.items() if pick.conflict}.items():
            shown = "an excluded entry" if older == PRIVATE else _quoted(older)
            body = f"Likely conflict, both kept: {shown} and {_quoted(picks[line].entry)}"
            self._apply(Command("flag", line, (), ("L1",), body=body), picks[line].sources)

    def fit(self) -> None:
        scene, index = self.scene, self.draft.documents.get(INDEX)
        if index and max(scene.budget.excess(index.text())) > 0:
            worth = pruning.worths(scene, index)
            fit.fit(self.draft, scene.budget, scene.settings.pins, worth.__getitem__, scene.is_dreamt)

    def _for_index(self, picks: Mapping[int, Pick]) -> set[int]:
        """Return the rules and corrections. `fit` never moves a pin, so new pins may fill only half of the index."""
        pins, ration = self.scene.settings.pins, fit.Budget(*(limit // 2 for limit in self.scene.budget))
        dreamt = (slot.block.raw for slot in self._own if self.scene.is_dreamt(slot.block))
        pinned = "".join(entry for entry in dreamt if words.has_whole_word(entry, pins))
        chosen = {line for line, pick in picks.items() if pick.is_rule or pick.corrects}
        for line in sorted(chosen, reverse=True):
            if picks[line].fact.importance == 10:
                pinned += picks[line].entry + "\n"
                if max(ration.excess(pinned)) > 0:
                    chosen.remove(line)
        return chosen

    def _add_to_index(self, line: int, pick: Pick, slots: dict[str, Slot]) -> None:
        """A correction goes right below the entry that it corrects, and a rule to the end of its section."""
        old = slots.get(pick.corrects)
        if new := self._add(line, pick, INDEX, self._titles(old) if old else self._section(pick)):
            slots[pick.entry], self.index = new, self.draft.document(INDEX)
            if old and pruning.is_bullet(old.block):
                self.index.slots.remove(new)
                self.index.slots.insert(self.index.slots.index(old) + 1, new)

    def _section(self, pick: Pick) -> tuple[str, ...]:
        """Return the owner's heading for that subject or that category, if there is one."""
        fact, name = pick.fact, self.categories[pick.fact.category]
        subject, said = phrases.title(fact.subject).naming, words.stems(f"{fact.subject} {fact.text}")
        fitting: dict[int, tuple[str, ...]] = {0: (name,)}
        for titles in self._sections:
            title = phrases.title(titles[-1])
            is_alike = phrases.CATEGORIES.get(title.kind) == fact.category
            # A rule belongs with the other rules, whatever occasioned it.
            if subject and title.naming == subject and (is_alike or not pick.is_rule):
                rank = 3
            elif is_alike and title.naming <= said and (title.naming or len(titles) == 1):
                rank = 2 if title.naming or titles[-1] == name else 1
            else:
                rank = int(titles[-1] == name)
            fitting.setdefault(rank, titles)
        return fitting[max(fitting)]

    def _topics_by_subject(self) -> dict[str, str]:
        """Return the owner's topics, by their files' names and by what the index calls them."""
        memory = self.scene.memory
        found: dict[str, str] = {}
        links = pointers.Links(memory)
        for label, target in re.findall(r"\[([^\[\]\n]{1,80})\](\([^()\n]{1,300}\))", memory.text(INDEX) or ""):
            found.update((topic_key(slug(label)), path) for path in links.topics_named(f"[]{target}", INDEX))
        found.update((topic_key(posixpath.basename(path)[:-3]), path) for path in memory.topics)
        return found

    def _add(self, line: int, pick: Pick, path: str, titles: tuple[str, ...]) -> Slot | None:
        """Add a pick's entry, and return its slot."""
        kind = "a standing rule" if pick.is_rule else self.categories[pick.fact.category]
        reasons = ["it contradicts an older entry" if pick.corrects else kind, f"importance {pick.fact.importance}"]
        reason = ", ".join(filter(None, [*reasons, pick.sources[0].mark]))
        cited = tuple(f"L{number}" for number in range(1, len(pick.sources) + 1))
        self._apply(Command("add", line, (), cited, path, titles, reason, pick.entry), pick.sources)
        slots, opening = self.draft.document(path).slots, pick.entry.partition("\n")[0]
        top = at = next((at for at in range(len(slots) - 1, 0, -1) if slots[at].block.raw.startswith(opening)), 0)
        while top and slots[at - 1].block.label and not slots[top - 1].block.level:
            top -= 1  # at the end of a list that "**Ben**" leads, it would be about Ben
        slots.insert(top, slots.pop(at))
        return slots[top] if at else None

    def _apply(self, command: Command, sources: Sequence[SourceBlock] = ()) -> None:
        cited = {f"L{number}": source for number, source in enumerate(sources, 1)}
        self.draft.apply([command], cited, lambda entry_id: (INDEX, int(entry_id[1:])), "")

    def _titles(self, slot: Slot) -> tuple[str, ...]:
        return titles_below_title(slot.block.headings, self.index)


def _quoted(entry: str) -> str:
    return f'"{words.excerpt(blocks.without_marker(entry), 150)}"'
