"""One batch by rules, in four phases: orient, gather, consolidate, prune. What comes out is ordinary edits."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from _dream.config import CATEGORIES
from _dream.edits.draft import Draft
from _dream.errors import BadFileError, Finding
from _dream.host.questions import Questions
from _dream.markdown.source_block import SourceBlock
from _dream.run import held
from _dream.run.candidate import Candidate, Verdict, examine
from _dream.run.context import Context
from _dream.sources.recalls import Recalls
from _dream.store.held import HeldChange

from . import judge, tidy
from .gather import Gatherer, Pick, unreadable
from .placing import Placing, Reach

_MAX_REDRAFTS = 4
_PASSED_ON = ("MEMORY_HARD_LIMIT", "TOPIC_UNREACHABLE")
_LEFT = "It is left for a dream with a model: run_guard.py start."


class Outcome(NamedTuple):
    candidate: Candidate
    kept: list[SourceBlock]  # those that memory now reflects; the rest were only skimmed
    counts: Counter[str]
    warnings: list[Finding]


class Engine:
    def __init__(
        self, context: Context, recalls: Recalls, max_lines: int, review: bool, host: Questions | None = None
    ) -> None:
        self.host = host
        self.context, self.recalls, self.max_lines, self.review = context, recalls, max_lines, review
        self.categories = _category_names(context.settings.categories)
        self.gatherer = Gatherer(context, self.categories)
        self.ages = tidy.Ages(context)

    def run(self, source_blocks: Sequence[SourceBlock]) -> Outcome:
        """The rules can be wrong too. Whatever the audit refuses is given up, so that no batch can stop the next."""
        counts: Counter[str] = Counter()
        picks = dict(enumerate(self.gatherer.picks(source_blocks, counts), 1))
        removals = dict(enumerate(tidy.removals(self.context, self.ages), len(picks) + 1))
        warnings = unreadable(source_blocks)
        waiting: list[HeldChange] = []
        # Everything; then facts into topics only; then without pointers; then no more than fitting the index.
        for adding, removing, reach in (
            (picks, removals, Reach.FACTS),
            (picks, {}, Reach.POINTERS),
            (picks, {}, Reach.NOTHING),
            ({}, {}, Reach.NOTHING),
        ):
            for _ in range(_MAX_REDRAFTS):
                verdict, conflicts = self._try(source_blocks, adding, removing, reach)
                holds = {change: why for change, why in verdict.holds().items() if change.citation.line in adding}
                if holds and not (verdict.errors or self.review):
                    waiting += held.set_apart(verdict.case, holds, len(waiting) + 1)
                    for change in holds:
                        picks.pop(change.citation.line, None)
                    continue
                if not verdict.errors:
                    waiting = held.in_review(self.context, verdict.case, holds) if self.review else waiting
                    counts.update(each.kind for each in removing.values())
                    counts.update(promoted=len(adding), conflicts=conflicts)
                    warnings += _passed_on(verdict.warnings)
                    return Outcome(
                        verdict.candidate._replace(held=waiting),
                        [pick.source_block for pick in adding.values()],
                        counts,
                        warnings,
                    )
                refused = _by_edit(verdict.errors)
                if not refused:
                    break
                for line, error in refused.items():
                    removing.pop(line, None)
                    if pick := adding.pop(line, None):
                        warnings += _about_fact(error, pick)
            error = verdict.errors[0]
            if reach is not Reach.POINTERS:
                given_up = "Some changes were left out" if reach is Reach.FACTS else "Nothing was promoted"
                warnings.append(error._replace(message=f"{given_up}, since the audit refused them: {error.message}"))
        untouched = examine(self.context, Draft(self.context.memory), {}, source_blocks)
        return Outcome(untouched.candidate._replace(held=waiting), [], counts, warnings)

    def _try(
        self,
        source_blocks: Sequence[SourceBlock],
        picks: Mapping[int, Pick],
        removals: Mapping[int, tidy.Removal],
        reach: Reach,
    ) -> tuple[Verdict, int]:
        try:
            placing = Placing(self.context, self.categories, self.max_lines, self.ages)
            placing.remove(removals, owner_decides=self.review)
            conflicts = placing.add(picks, reach)
            placing.fit(self.recalls)
        except BadFileError as error:
            return examine(self.context, Draft(self.context.memory), {}, [])._replace(errors=[error.finding("")]), 0
        texts = placing.draft.texts()
        return examine(self.context, placing.draft, texts, source_blocks, review=self.review, host=self.host), conflicts


def _by_edit(errors: Sequence[Finding]) -> dict[int, Finding]:
    return {error.line: error for error in errors if error.line and not error.file}


def _passed_on(warnings: Sequence[Finding]) -> list[Finding]:
    return [each for each in warnings if each.code in _PASSED_ON]


def _about_fact(error: Finding, pick: Pick) -> list[Finding]:
    """That the owner took an entry out, and so it stays out, is no news to them."""
    if error.code in ("CLOSED_ENTRY", "FORGOTTEN"):
        return []
    message = (
        f"{pick.source_block.path} line {pick.source_block.line} was not promoted: the audit refused it ({error.code})."
    )
    return [Finding(error.code, message, _LEFT, pick.source_block.path, pick.source_block.line)]


def _category_names(chosen: Sequence[str]) -> list[str]:
    """The owner's name for each of the six: the one that means it, else the one in its place, else a catch-all."""
    meanings = {name: judge.category_of(name) for name in chosen}
    catch_all = next((name for name, meaning in meanings.items() if meaning in (None, 1)), (chosen or CATEGORIES)[0])
    fallbacks = chosen or CATEGORIES
    if len(fallbacks) != len(CATEGORIES):
        fallbacks = [catch_all] * len(CATEGORIES)
    return [
        default
        if default in chosen
        else next((name for name in chosen if meanings[name] == category), fallbacks[category])
        for category, default in enumerate(CATEGORIES)
    ]
