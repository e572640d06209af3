"""A batch's removals and new facts as edits: what goes into the index, under which heading, and what into topics."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping, Sequence

from _dream.audit.conservation import allowance, count_facts
from _dream.edits import fit
from _dream.edits.draft import Draft
from _dream.edits.overflow import OverflowTopics, has_room, slug
from _dream.edits.syntax import Command
from _dream.markdown import blocks, pointers, words
from _dream.markdown.document import Document, Slot, is_passing, titles_below_title
from _dream.markdown.source_block import SourceBlock
from _dream.markdown.view import size
from _dream.names import INDEX, topic_key
from _dream.privacy.screen import PRIVATE

from . import phrases, ranking, tidy
from .gather import Pick
from .scene import Scene

SET_ASIDE = "Set aside"  # the topic for what should go, but is more than one night may retire


class Placing:
    """One draft. Each edit has a number, like a line of an edits file, so that the audit can name it."""

    def __init__(self, scene: Scene, categories: Sequence[str]) -> None:
        self.scene, self.categories = scene, categories
        self.draft = Draft(scene.memory)
        self.overflow = OverflowTopics(self.draft)
        self.index = self.draft.document(INDEX) if scene.memory.text(INDEX) else Document(INDEX, [])
        foreign = self.index.in_marked_regions()
        self._own = [slot for slot in self.index.original if slot not in foreign]
        self._sections = [titles for slot in self._own if slot.block.level and (titles := self._titles(slot))]

    def remove(self, removals: Mapping[int, tidy.Removal], owner_decides: bool) -> None:
        left = allowance(count_facts(slot.block for slot in self.index.original))
        for line, removal in removals.items():
            left -= removal.kind in ("fuzzy", "stale")
            entry = (f"M{removal.position}",)
            if removal.successor:
                self._apply(Command("replace", line, entry, reason=removal.reason, body=removal.successor))
            elif removal.kind == "exact" or left >= 0 or owner_decides:
                self._apply(Command("retire", line, entry, reason=removal.reason))
            else:
                path = self.overflow.topic(SET_ASIDE).path
                self.overflow.link(SET_ASIDE, ())
                self._apply(Command("move", line, entry, path=path, reason=removal.reason))

    def add(self, picks: Mapping[int, Pick], may_add_facts: bool, may_add_pointers: bool) -> None:
        """Rules and corrections go into the index, if it may gain facts, and the rest into topics."""
        chosen = self._for_index(picks) if may_add_facts and self.scene.memory.text(INDEX) is not None else set()
        slots = {slot.block.text: slot for slot in self._own if not slot.removed}
        for line in sorted(chosen):
            self._add_to_index(line, picks[line], slots)
        topics = self._topics_by_subject()
        # By category, so that a new index has its pointers in their usual order.
        for line in sorted(picks.keys() - chosen, key=lambda line: (picks[line].fact.category, line)):
            pick = picks[line]
            home = topics.get(topic_key(slug(pick.fact.subject))) if pick.fact.subject else None
            if home and has_room(self.draft.document(home)):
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
            worth = ranking.worths(scene, index)
            fit.fit(self.draft, scene.budget, scene.settings.pins, worth.__getitem__, scene.is_dreamt)

    def _for_index(self, picks: Mapping[int, Pick]) -> set[int]:
        """The newest claims that fit. `fit` moves out what is too much, but never a pin, so new pins have a ration."""
        pins, (room, max_lines) = self.scene.settings.pins, self.scene.budget
        pinned = [slot.block for slot in self._own if words.has_whole_word(slot.block.raw, pins)]
        ours = blocks.render(filter(self.scene.is_dreamt, pinned))
        pin_bytes = min(room // 2 - size(ours), room * 7 // 8 - size(blocks.render(pinned)))
        pin_lines = min(max_lines // 3 - ours.count("\n"), max_lines * 3 // 4 - len(pinned))
        chosen = set()
        for line, pick in reversed(list(picks.items())):
            price, lines = size(pick.entry) + 1, pick.entry.count("\n") + 1
            if not (pick.is_rule or pick.corrects) or price > room:
                continue
            if words.has_whole_word(pick.entry, pins):
                if price > pin_bytes or lines > pin_lines:
                    continue
                pin_bytes, pin_lines = pin_bytes - price, pin_lines - lines
            chosen.add(line)
            room -= price
        return chosen

    def _add_to_index(self, line: int, pick: Pick, slots: dict[str, Slot]) -> None:
        """A correction goes right below the entry that it corrects, and a rule to the end of its section."""
        old = slots.get(pick.corrects)
        if old and is_passing(self._titles(old)):
            old = None
        new = self._add(line, pick, INDEX, self._titles(old) if old else self._section(pick))
        self.index = self.draft.document(INDEX)
        if new and old and tidy.is_bullet(old.block):
            self.index.slots.remove(new)
            self.index.slots.insert(self.index.slots.index(old) + 1, new)
        if new:
            slots[pick.entry] = new

    def _section(self, pick: Pick) -> tuple[str, ...]:
        """The owner's heading for that subject or that category, if there is one."""
        fact, name = pick.fact, self.categories[pick.fact.category]
        subject, said = phrases.title(fact.subject).naming, words.stems(f"{fact.subject} {fact.text}")
        fitting: dict[int, tuple[str, ...]] = {0: (name,)}
        for titles in self._sections:
            title = phrases.title(titles[-1])
            is_alike = title.category == fact.category
            # A rule belongs with the other rules, whatever occasioned it.
            if subject and title.naming == subject and (is_alike or not pick.is_rule):
                rank = 3
            elif is_alike and title.naming <= said and (title.naming or len(titles) == 1):
                rank = 2 if title.naming or titles[-1] == name else 1
            else:
                rank = int(titles[-1] == name)
            if not is_passing(titles):
                fitting.setdefault(rank, titles)
        return fitting[max(fitting)]

    def _topics_by_subject(self) -> dict[str, str]:
        """The owner's topics, by their files' names and by what the index calls them."""
        memory = self.scene.memory
        found: dict[str, str] = {}
        links = pointers.Links(memory)
        for label, target in re.findall(r"\[([^\[\]\n]{1,80})\](\([^()\n]{1,300}\))", memory.text(INDEX) or ""):
            found.update((topic_key(slug(label)), path) for path in links.topics_named(f"[]{target}", INDEX))
        found.update((topic_key(posixpath.basename(path)[:-3]), path) for path in memory.topics)
        return {name: path for name, path in found.items() if self.overflow.is_writable(path)}

    def _add(self, line: int, pick: Pick, path: str, titles: tuple[str, ...]) -> Slot | None:
        """Add a pick's entry, and return its slot."""
        kind = "a standing rule" if pick.is_rule else self.categories[pick.fact.category]
        reasons = ["it contradicts an older entry" if pick.corrects else kind, f"importance {pick.fact.importance}"]
        reason = ", ".join(filter(None, [*reasons, pick.sources[0].mark]))
        cited = tuple(f"L{number}" for number in range(1, len(pick.sources) + 1))
        self._apply(Command("add", line, (), cited, path, titles, reason, pick.entry), pick.sources)
        slots = self.draft.document(path).slots
        for at in range(len(slots) - 1, 0, -1):
            if not slots[at].block.line and slots[at].block.text == pick.entry:
                top = at  # at the end of a list that "**Ben**" leads, it would be about Ben
                while (
                    slots[at - 1].block.label
                    and top
                    and (slots[top - 1].block.label or slots[top - 1].block.kind in ("blank", "paragraph"))
                ):
                    top -= 1
                slots.insert(top, slots.pop(at))
                return slots[top]
        return None

    def _apply(self, command: Command, sources: Sequence[SourceBlock] = ()) -> None:
        cited = {f"L{number}": source for number, source in enumerate(sources, 1)}
        self.draft.apply([command], cited, lambda entry_id: (INDEX, int(entry_id[1:])), "")

    def _titles(self, slot: Slot) -> tuple[str, ...]:
        return titles_below_title(slot.block.headings, self.index)


def _quoted(entry: str) -> str:
    return f'"{words.excerpt(blocks.without_marker(entry), 150)}"'
