"""One batch by rules: gather, consolidate, prune. What comes out is ordinary edits, which the audit has passed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from _dream.config import CATEGORIES
from _dream.edits.draft import Draft
from _dream.errors import BadFileError, Finding
from _dream.markdown import words
from _dream.markdown.source_block import SourceBlock

from . import phrases, tidy, weights
from .gather import Gatherer, Pick
from .placing import Placing
from .scene import Scene

_MAX_REDRAFTS = 4
_LEFT = "It is left for a dream with a model: run_guard.py start."


class Outcome(NamedTuple):
    picks: list[Pick]
    counts: Counter[str]
    warnings: list[Finding]


def consolidate(
    scene: Scene,
    gatherer: Gatherer,
    sources: Sequence[SourceBlock],
    audit: Callable[[Draft], list[Finding]],
    review: bool,
) -> Outcome:
    """Draft until `audit` finds no error. What it refuses is given up, so that no batch can stop the next."""
    counts: Counter[str] = Counter()
    categories, warnings = _category_names(scene.settings.categories), _unreadable(sources)
    picks = dict(enumerate(gatherer.picks(scene, sources, counts), 1))
    removals = dict(enumerate(tidy.removals(scene), len(picks) + 1))
    for number, name in enumerate(categories):
        counts[name] += counts[f"category {number}"]
    # Everything; then facts into topics only; then without pointers; then no more than fitting the index.
    for retreat in range(4):
        picks, removals = picks if retreat < 3 else {}, removals if retreat < 1 else {}
        for _ in range(_MAX_REDRAFTS):
            try:
                placing = Placing(scene, categories)
                placing.remove(removals, owner_decides=review)
                placing.add(picks, may_add_facts=retreat < 1, may_add_pointers=retreat < 2)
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
        if retreat != 1:
            given_up = "Nothing was promoted" if retreat else "Some changes were left out"
            warnings.append(
                errors[0]._replace(message=f"{given_up}, since the audit refused them: {errors[0].message}")
            )
    audit(Draft(scene.memory))
    return Outcome([], counts, warnings)


def _unreadable(sources: Sequence[SourceBlock]) -> list[Finding]:
    """One warning for all that is in a language with no table, or the silence would pass for "nothing to keep"."""
    prose = [source for source in sources if source.kind in ("item", "paragraph", "turn") and source.origin.is_trusted]
    foreign = [source for source in prose if weights.is_foreign(source.text.removeprefix("user:")[:400])]
    if not foreign:
        return []
    path, line = foreign[0].path, foreign[0].line
    message = f"The rules have no table for the language of {words.counted(len(foreign), 'block')}, as in {path} line"
    message += f" {line}. They read English, German and Chinese."
    return [Finding("NO_LANGUAGE_TABLE", message, "A dream with a model reads any: run_guard.py start.", path, line)]


def _category_names(chosen: Sequence[str]) -> list[str]:
    """The owner's name for each of the six: the one that means it, else the one in its place, else a catch-all."""
    meant = {phrases.title(name).category: name for name in reversed(chosen)}
    in_place = chosen or CATEGORIES
    if len(in_place) != len(CATEGORIES):
        in_place = [meant.get(weights.PROJECTS) or meant.get(None) or chosen[0]] * len(CATEGORIES)
    return [name if name in chosen else meant.get(number, in_place[number]) for number, name in enumerate(CATEGORIES)]
