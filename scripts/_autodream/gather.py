"""From facts to news: what memory does not hold yet, and what no newer entry has overtaken."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from _dream.language import dates
from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import SourceBlock
from _dream.names import INDEX

from . import compare, judge, phrases, pruning
from .compare import Known, Relation
from .judge import Fact
from .scene import Scene, days_since


class Pick(NamedTuple):
    sources: tuple[SourceBlock, ...]  # the block that states it, then any that says whom it is about
    fact: Fact
    entry: str
    is_rule: bool  # the owner's, and still in force
    corrects: str  # the older entry of the index that it contradicts
    conflict: str  # the entry to ask the owner about, as it may be quoted


class Gatherer:
    def __init__(self, scene: Scene, instructions: Iterable[str]) -> None:
        """Learn what memory holds, and the texts that the host loads beside it. Each batch's picks are added."""
        self.scene, self._in_memory, self._in_index = scene, Known(), Known()
        self._shown: dict[str, str] = {}  # the entries that the screen withholds or masks
        for path in (INDEX, *scene.memory.topics):
            text = scene.memory.text(path) or ""
            parsed = blocks.parse(text)
            for block, said in compare.entries(path, parsed):
                self._in_memory.add(block, said)
            file = scene.screen.file(path, text, parsed)
            self._shown.update((block.text, file.block(block)) for block, _, _ in file.guarded())
        self._instructed: set[tuple[str, ...]] = set()
        for text in instructions:
            for block in blocks.entries(text):
                self._instructed.update(map(_order_in, words.sentences(" ".join(block.text.split()))))

    def picks(self, scene: Scene, sources: Sequence[SourceBlock], counts: Counter[str]) -> Iterator[Pick]:
        """Yield the news in a batch, and add to `counts` what was found and passed over."""
        self.scene, self._in_index = scene, Known()
        for block, said in compare.entries(INDEX, scene.memory.blocks(INDEX)):
            if not pointers.is_bare(block.text):
                self._in_index.add(block, said)
        for cited, found, is_owners in judge.facts_in(sources, judge.Setting(scene.settings.pins, self._corrects)):
            counts.update(("found", scene.categories[found.category]))
            text, rewritten = _with_real_dates(found.text, cited[0].date)
            pick = self._pick(cited, found._replace(text=text), is_owners)
            if isinstance(pick, str):
                counts[pick] += 1
            else:
                counts["dates"] += rewritten
                yield pick

    def _corrects(self, sentence: str, subject: str) -> bool:
        """Whether a line that is worded like passing news changes what the index, or beyond doubt a topic, says."""
        lower = sentence.lower()
        tells_of_change, found = bool(phrases.CHANGE.search(lower)), set[Relation]()
        if self._in_index.may_name(sentence, anywhere=tells_of_change):
            found.update(self._in_index.related(compare.statement(sentence, (subject,))).values())
        if tells_of_change and self._in_memory.may_name(sentence, anywhere=False):
            found |= {*self._in_memory.related(compare.statement(sentence, (subject,))).values()} - {Relation.REVISES}
        found -= {Relation.TWIN, Relation.SAME}
        return bool(found) and not phrases.DOUBT.search(lower) and not phrases.BOUNDED.search(lower)

    def _pick(self, cited: tuple[SourceBlock, ...], fact: Fact, is_owners: bool) -> Pick | str:
        """Return the fact as a pick, or else the count under which it is passed over."""
        day, pins, day_of = cited[0].date, self.scene.settings.pins, self.scene.day_of
        entry, said = _entry(fact, day), compare.statement(fact.text, (fact.subject,))
        in_index = self._in_index.related(said)
        # In topics, a likeness that is merely probable would cost the owner a question every night.
        in_topics = {block: how for block, how in self._in_memory.related(said).items() if how != Relation.REVISES}
        related = {**in_topics, **in_index}
        by_age = sorted(related, key=day_of)
        repeats = [block for block in by_age if related[block] is Relation.SAME]
        rivals = [block for block in by_age if related[block] is not Relation.SAME]
        newer = [block for block in rivals if day_of(block) > day]
        outdated = [block for block in rivals if block in in_index and not newer]
        # To say it again is news if something else was said since, or if only a topic has it and the index is behind.
        is_latest = bool(repeats) and (bool(newer) or related[by_age[-1]] in (Relation.SAME, Relation.TWIN))
        if is_latest and (not outdated or repeats[-1] in in_index):
            return "exact" if words.gist(repeats[-1].text) == words.gist(entry) else "fuzzy"
        if self._instructed and self._instructed.issuperset(map(_order_in, words.sentences(fact.text))):
            return "fuzzy"
        overruling = [block.text for block in newer if related[block] is Relation.OVERRULES]
        if any(map(self.scene.dates_from, overruling)) or pruning.why_stale(entry, days_since(day), pins):
            return "stale"
        is_rule = is_owners and not newer and (fact.importance == 10 or judge.is_standing_rule(fact.text))
        new = Block("item", entry)
        self._in_memory.add(new, said)
        if is_rule or outdated:
            self._in_index.add(new, said)
        rival = (outdated or rivals)[-1].text if rivals else ""
        return Pick(cited, fact, entry, is_rule, rival if outdated else "", self._shown.get(rival, rival))


def _order_in(sentence: str) -> tuple[str, ...]:
    """Return a sentence's words, without a lead-in such as "Ana said:" or "From now on,"."""
    return tuple(words.tokens(re.sub(r"(?i)^(?:[^:]{1,30}: |from now on,? )", "", sentence)))


def _with_real_dates(text: str, day: str) -> tuple[str, int]:
    """Return the text with a date for "yesterday", and how many were put in. A name, code or a habit stays."""
    lower, count = text.lower(), 0
    for phrase in reversed(dates.relative(lower, date.fromisoformat(day)) if len(lower) == len(text) else []):
        before, after = text[: phrase.start], text[phrase.end :]
        is_name = text[phrase.start].isupper() and before.rstrip(" *_")[-1:] not in ".!?:-\n"
        is_code = before.count("`") % 2 or before.endswith(tuple("/_-.=")) or re.match(r"[/_(]|[.-]\w", after)
        is_habit = phrases.HABIT.search(before.lower())
        if phrase.absolute and not (is_name or is_code or is_habit):
            text = before + phrase.absolute + (" " if after[:1].isdigit() else "") + after
            count += 1
    return text, count


def _entry(fact: Fact, day: str) -> str:
    first, newline, children = fact.text.partition("\n")
    subject = f"**{fact.subject}**: " if fact.subject else ""
    tag = "" if day in first else f" ({day})"
    return f"- {subject}{first}{tag}{newline}{children}"
