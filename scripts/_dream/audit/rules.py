"""The audit, as a list of rules. It objects only to damage that this run would add.

A rule is a function that yields objections. A new check is one such function, and one line in `RULES`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from . import ages, conservation, content, origin, particulars, structure
from .case import Case, Objection

RULES: tuple[Callable[[Case], Iterator[Objection]], ...] = (
    conservation.emptied_index,
    conservation.heavy_loss,
    conservation.steady_loss,
    conservation.pin_changed,
    conservation.pin_left_behind,
    ages.reopened,
    ages.older_source,
    ages.comeback,
    particulars.lost,
    particulars.unsupported,
    origin.outside_words,
    content.debris,
    content.exposure,
    content.credentials,
    structure.captured_entries,
    structure.damage_by_hand,
    structure.index_size,
    structure.broken_pointers,
    structure.unreachable_topics,
)


def audit(case: Case) -> list[Objection]:
    origin.trace(case)
    raised = [objection for rule in RULES for objection in rule(case)]
    # No other rule may quote from a text that holds a credential.
    leaks = {found.change: found for found in raised if found.change and found.finding.code == "SECRET_PATTERN"}
    return [found for found in raised if found.change not in leaks or found is leaks[found.change]]
