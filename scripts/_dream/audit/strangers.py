"""The rule on origin: outside words never become a pin, enter the index or overrule an entry without the owner."""

from __future__ import annotations

from collections.abc import Iterator

from _dream.markdown import pins
from _dream.names import INDEX

from .case import Case, Objection
from .changes import Change, only_points
from .origin import of_entry


def outside_words(case: Case) -> Iterator[Objection]:
    effects = [(change, _effect(case, change)) for change in case.changes.added]
    effects += [(change, "would enter the index") for change in case.changes.moved if change.to == INDEX != change.path]
    for change in case.changes.removed:
        if change.origin.is_outside and change.citation.verb != "replace":
            effects.append((change, "would be retired"))
    for change, effect in effects:
        code, basis = "OUTSIDE_WORDS", f"rests on outside words ({change.origin.speaker})"
        if change.origin.is_suspect:
            code, basis = "UNTRUSTED_LOG", "comes from a log that the host distrusts"
        if effect and (change.origin.is_outside or (change.origin.is_suspect and not case.policy.has_reader)):
            yield case.objection("hold", code, change, f"{basis}, and {effect}", "Only the owner can let it in.")


def _effect(case: Case, change: Change) -> str:
    """Return what makes a new text more than a report in a topic, if anything does."""
    text, citation = change.block.text, change.citation
    if change.origin.is_trusted:
        return ""
    if change.path == INDEX:
        return "" if citation.verb != "replace" and only_points(text) else "would enter the index"
    if not change.origin.is_outside:
        return ""
    if change.block.level:
        return "" if case.tracer.copied_from(text).is_trusted else "would become a heading"
    title = "" if case.before[change.path] else " ".join(case.titles[change.path])  # its pointer will repeat it
    if pins.may_be_order(title, case.policy.pins) or not case.tracer.copied_from(title).is_trusted:
        return "would name a new file"
    replaced = () if citation.verb == "add" else citation.entries
    if any(of_entry(case.history, *old).is_trusted for old in replaced):
        return "would replace an entry"
    return "would be pinned" if case.has_pin_marker(text) else ""
