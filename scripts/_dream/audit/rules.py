"""The audit, as a list of rules. It objects only to damage that this run would add.

A rule is a function that yields objections. A new check is one such function, and one line in `RULES`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from . import chronology, conservation, layout, new_text, pinned, private, shape, strangers
from .case import Case, Objection
from .changes import Change

Rule = Callable[[Case], Iterator[Objection]]
ChangeRule = Callable[[Case, Change], Iterator[Objection]]


def _for_each_removed(*rules: ChangeRule) -> Rule:
    return lambda case: (found for change in case.changes.removed for rule in rules for found in rule(case, change))


def _for_each_added(*rules: ChangeRule) -> Rule:
    def check(case: Case) -> Iterator[Objection]:
        for change in case.changes.added:
            # No other rule may quote from a text that holds a new credential.
            credentials = list(private.new_credential(case, change))
            yield from credentials or (objection for rule in rules for objection in rule(case, change))

    return check


RULES: tuple[Rule, ...] = (
    conservation.emptied_index,
    conservation.heavy_loss,
    conservation.steady_loss,
    _for_each_removed(
        pinned.pin_changed,
        chronology.reopened,
        chronology.older_source,
        new_text.lost_particulars,
    ),
    _for_each_added(
        new_text.forbidden_content,
        new_text.unsupported_literals,
        chronology.comeback,
    ),
    pinned.pin_left_behind,
    strangers.outside_words,
    layout.captured_entries,
    layout.lost_structure,
    layout.open_fence,
    layout.doubled_entries,
    private.exposure,
    shape.index_size,
    shape.broken_pointers,
    shape.unreachable_topics,
    private.old_credentials,
)


def audit(case: Case) -> list[Objection]:
    return [objection for rule in RULES for objection in rule(case)]
