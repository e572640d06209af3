"""A batch's removals and new facts as edits: what goes into the index, under which heading, and what into topics."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping, Sequence
from enum import Enum
from functools import cached_property, lru_cache

from _dream.audit.conservation import allowance, count_facts
from _dream.edits import fit
from _dream.edits.draft import Draft
from _dream.edits.overflow import OverflowTopics, has_room, slug
from _dream.edits.syntax import Command
from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.document import Document, Slot, is_passing, titles_below_title
from _dream.markdown.source_block import SourceBlock
from _dream.markdown.view import size
from _dream.names import INDEX, topic_key
from _dream.privacy.screen import PRIVATE
from _dream.run.candidate import index_room
from _dream.run.context import Context
from _dream.sources.recalls import Recalls

from . import judge, ranking, tidy
from .compare import Rivals
from .gather import Pick
from .languages import reading

SET_ASIDE = "Set aside"  # the topic for what should go, but is more than one night may retire


class Reach(Enum):
    """What the index may gain."""

    FACTS = 1
    POINTERS = 2
    NOTHING = 3


class Placing:
    """One draft. Each edit has a number, like a line of an edits file, so that the audit can name it."""

    def __init__(self, context: Context, categories: Sequence[str], max_lines: int, ages: tidy.Ages) -> None:
        self.context, self.categories, self.max_lines, self.ages = context, categories, max_lines, ages
        self.draft = Draft(context.memory)
        self.overflow = OverflowTopics(self.draft)
        self.has_index = context.memory.text(INDEX) is not None
        self.index = self.draft.document(INDEX) if context.memory.text(INDEX) else Document(INDEX, [])
        self._corrections: dict[int, Slot] = {}  # by edit: the older entry of the index that it contradicts
        foreign = self.index.in_marked_regions()
        self._own = [slot for slot in self.index.original if slot not in foreign]
        self._sections = [
            (titles, slot.block.level)
            for slot in self._own
            if slot.block.level and (titles := self._titles(slot.block)) and not is_passing(titles)
        ]

    def remove(self, removals: Mapping[int, tidy.Removal], owner_decides: bool) -> None:
        left = allowance(count_facts(slot.block for slot in self.index.original))
        for line, each in removals.items():
            left -= each.kind in ("fuzzy", "stale")
            if each.successor:
                self._apply(Command("replace", line, (f"M{each.position}",), reason=each.reason, body=each.successor))
            elif each.kind == "exact" or left >= 0 or owner_decides:
                self._apply(Command("retire", line, (f"M{each.position}",), reason=each.reason))
            else:
                path = self.overflow.topic(SET_ASIDE).path
                self.overflow.link(SET_ASIDE, ())
                self._apply(Command("move", line, (f"M{each.position}",), path=path, reason=each.reason))

    def add(self, picks: Mapping[int, Pick], reach: Reach) -> int:
        """Returns the number of conflicts."""
        rivals = self._rivals(picks)
        self._corrections = {
            line: slot
            for line, slot in rivals.items()
            if tidy.stated_on(slot.block.raw) <= picks[line].source_block.date
        }
        in_index = self._for_index(picks) if reach is Reach.FACTS and self.has_index else set()
        # By category, so that a new index has its headings in their usual order.
        for line, pick in sorted(picks.items(), key=lambda each: (each[0] not in in_index, each[1].fact.category)):
            titles = self._section(pick)
            if line in in_index:
                old = self._corrections.get(line)
                is_beside = old is not None and not is_passing(self._titles(old.block))
                new = self._add_to_index(line, pick, self._titles(old.block) if old and is_beside else titles)
                if new and old and is_beside and _is_bullet(old.block):
                    self._put_after(self._last_correction(old, new), new)
            elif home := self._own_topic(pick):
                self._add(line, pick, home, (self.categories[pick.fact.category],))
            else:
                self._add(line, pick, self.overflow.topic(titles[0]).path, titles)
                if reach is not Reach.NOTHING:
                    self.overflow.link(titles[0], titles[:1])
        return self._flag_conflicts(picks, rivals)

    def _flag_conflicts(self, picks: Mapping[int, Pick], rivals: Mapping[int, Slot]) -> int:
        # Of several facts that contradict one entry, the last is the one to ask about.
        conflicts = {rivals[line].block.text if line in rivals else pick.conflict: line for line, pick in picks.items()}
        conflicts.pop("", None)
        index = self.context.screen.file(INDEX, self.context.memory.text(INDEX) or "")
        for line in conflicts.values():
            shown = index.block(rivals[line].block) if line in rivals else picks[line].conflict_shown
            older = "an excluded entry" if shown == PRIVATE else _quoted(shown)
            body = f"Likely conflict, both kept: {older} and {_quoted(picks[line].entry)}"
            self._apply(Command("flag", line, (), ("L1",), body=body), picks[line].source_blocks)
        return len(conflicts)

    def fit(self, recalls: Recalls) -> None:
        context, budget = self.context, fit.Budget(*index_room(self.context, self.max_lines))
        if INDEX in self.draft.documents and max(budget.excess(self.draft.document(INDEX).text())) > 0:
            entries = [slot.block for slot in self.draft.document(INDEX).live() if slot.block.is_entry]
            ranks = ranking.Ranking(context, entries, self.ages, recalls, self.max_lines)
            fit.fit(self.draft, budget, context.settings.pins, ranks.worth, ranks.is_loose)

    def _rivals(self, picks: Mapping[int, Pick]) -> dict[int, Slot]:
        """The entry of the index that each fact seems to contradict."""
        rivals = Rivals()
        for key, slot in enumerate(self._own if picks else ()):
            if slot.block.is_entry and not slot.removed:
                rivals.add(key, slot.block.text, tidy.subject_of(slot.block))
        found = {line: rivals.find(pick.fact.text, pick.fact.subject) for line, pick in picks.items()}
        return {line: self._own[key] for line, key in found.items() if key is not None}

    def _for_index(self, picks: Mapping[int, Pick]) -> set[int]:
        """Rules and corrections. `fit` moves out what is too much, but never a pin, so new pins have a ration."""
        pins, room = self.context.settings.pins, self.context.settings.soft_bytes
        pinned = [slot.block for slot in self._own if words.has_whole_word(slot.block.raw, pins)]
        ours = blocks.render(block for block in pinned if ranking.is_dreamt(self.context, block))
        pin_bytes = min(room // 2 - size(ours), room * 7 // 8 - size(blocks.render(pinned)))
        pin_lines = min(self.max_lines // 3 - ours.count("\n"), self.max_lines * 3 // 4 - len(pinned))
        claims = [line for line, pick in picks.items() if pick.is_rule or line in self._corrections]
        chosen = set()
        for line in sorted(claims, key=lambda line: (picks[line].source_block.date, line), reverse=True):
            price, lines = size(picks[line].entry) + 1, picks[line].entry.count("\n") + 1
            is_pin = words.has_whole_word(picks[line].entry, pins)
            if price <= room and (not is_pin or (price <= pin_bytes and lines <= pin_lines)):
                chosen.add(line)
                room -= price
                pin_bytes, pin_lines = pin_bytes - price * is_pin, pin_lines - lines * is_pin
        return chosen

    def _section(self, pick: Pick) -> tuple[str, ...]:
        """The owner's heading for that subject or that category, if there is one."""
        fact, name = pick.fact, self.categories[pick.fact.category]
        subject, said = _singular(fact.subject), set(words.tokens(f"{fact.subject} {fact.text}"))
        best = 0
        section: tuple[str, ...] = (name,)
        for titles, level in self._sections:
            title = titles[-1]
            is_alike = judge.category_of(title) == fact.category
            named = set(reading.title(title).naming.split())
            fits = (
                4 * (bool(subject) and _singular(title) == subject)
                or 3 * (is_alike and bool(named) and named <= said)
                or 2 * (title == name)
                or (is_alike and level <= 2 and judge.is_general(title))
            )
            # A rule belongs with the other rules, whatever occasioned it.
            if fits > best and (is_alike or fits < 4 or not pick.is_rule):
                best, section = fits, titles
        return section

    def _own_topic(self, pick: Pick) -> str | None:
        """A topic that the owner keeps on that very subject, by its file's name or by what the index calls it."""
        if not pick.fact.subject:
            return None
        path = self._topics_by_subject.get(topic_key(slug(pick.fact.subject)))
        if path is None or self.context.memory.text(path) is None:
            return None
        return path if has_room(Document(path, self.context.memory.blocks(path))) else None

    @cached_property
    def _topics_by_subject(self) -> dict[str, str]:
        memory = self.context.memory
        links = pointers.Links(memory)
        labels = re.findall(r"\[([^\[\]\n]{1,80})\](\([^()\n]{1,300}\))", memory.text(INDEX) or "")
        named = {
            topic_key(slug(label)): path
            for label, target in labels
            for path in links.topics_named(f"[]{target}", INDEX)
        }
        found = {**named, **{topic_key(posixpath.basename(path)[:-3]): path for path in memory.topics}}
        return {name: path for name, path in found.items() if self.overflow.is_writable(path)}

    def _add_to_index(self, line: int, pick: Pick, titles: tuple[str, ...]) -> Slot | None:
        """Its slot, which is above the pointer to its section's overflow."""
        self.index = self.draft.document(INDEX)
        before = set(self.index.slots)
        self._add(line, pick, INDEX, titles)
        at = next((at for at, slot in enumerate(self.index.slots) if slot not in before and slot.block.is_entry), 0)
        if at < 2:
            return None
        above, new = self.index.slots[at - 1 : at + 1]
        if titles and _is_bullet(above.block) and above.block.text.endswith(f": memory/{slug(titles[0])}.md"):
            self._put_after(new, above)
        return new

    def _last_correction(self, old: Slot, new: Slot) -> Slot:
        """`old` itself, unless runs have put entries right below it."""
        for slot in self.index.slots[self.index.slots.index(old) + 1 :]:
            if slot is new or not (tidy.dates_in(slot.block.raw) and ranking.is_dreamt(self.context, slot.block)):
                break
            old = slot
        return old

    def _put_after(self, anchor: Slot, slot: Slot) -> None:
        self.index.slots.remove(slot)
        self.index.slots.insert(self.index.slots.index(anchor) + 1, slot)

    def _add(self, line: int, pick: Pick, path: str, titles: tuple[str, ...]) -> None:
        kind = "a standing rule" if pick.is_rule else self.categories[pick.fact.category]
        reason = f"{'it contradicts an older entry' if line in self._corrections else kind}"
        reason += f", importance {pick.fact.importance}"
        reason += f", {pick.source_block.mark}" if pick.source_block.mark else ""
        sources = tuple(f"L{number}" for number in range(1, len(pick.source_blocks) + 1))
        self._apply(Command("add", line, (), sources, path, titles, reason, pick.entry), pick.source_blocks)
        if path in self.draft.documents:
            _lift_above_labels(self.draft.documents[path], pick.entry)

    def _apply(self, command: Command, source_blocks: Sequence[SourceBlock] = ()) -> None:
        cited = {f"L{number}": source_block for number, source_block in enumerate(source_blocks, 1)}
        self.draft.apply([command], cited, lambda entry_id: (INDEX, int(entry_id[1:])), "")

    def _titles(self, block: Block) -> tuple[str, ...]:
        return titles_below_title(block.headings, self.index)


def _lift_above_labels(document: Document, entry: str) -> None:
    """At the end of a list that "**Ben**" leads, a new entry would be about Ben."""
    slots = document.slots
    at = next(
        (at for at in range(len(slots) - 1, 0, -1) if not slots[at].block.line and slots[at].block.text == entry), 0
    )
    if not at or not slots[at - 1].block.label:
        return
    top = at - 1
    while top >= 0 and (slots[top].block.label or slots[top].block.kind in ("blank", "paragraph")):
        top -= 1
    slots.insert(top + 1, slots.pop(at))


def _quoted(entry: str) -> str:
    return f'"{words.excerpt(blocks.without_marker(entry), 150)}"'


def _is_bullet(block: Block) -> bool:
    return block.kind == "item" and not block.raw.lstrip()[:1].isdigit()


@lru_cache(maxsize=1024)
def _singular(title: str) -> tuple[str, ...]:
    """Without endings, roughly: "Tasting" is about the same as "Tastings"."""
    return tuple(word[:6] for word in words.tokens(title))
