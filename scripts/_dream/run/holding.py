"""Parting a candidate into what commits and what waits; and auditing recorded edits when their turn comes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import chain

from _dream.audit.case import Objection
from _dream.audit.changes import BY_HAND, Change
from _dream.edits.draft import Draft
from _dream.errors import Finding
from _dream.markdown.view import size
from _dream.names import INDEX
from _dream.replay.recording import Traced
from _dream.replay.redraft import redraft
from _dream.store.memory import Memory
from _dream.store.records import Edit, Item
from _dream.workspace import Workspace

from .candidate import Candidate, Verdict, examine, fit_index
from .context import Context
from .queue import REVIEW, UNREAD

NOT_KEPT = "NOT_KEPT"  # such a change neither commits nor waits
# What a candidate says has been judged by then. These depend on the memory around it.
_OF_THE_MOMENT = (
    "BROKEN_POINTER", "MEMORY_HARD_LIMIT", "INDEX_EMPTIED", "PRIVATE_EXPOSED", "SECRET_PATTERN", "FORGOTTEN",
)  # fmt: skip
_NEEDS_HELD = Finding("NEEDS_HELD", "It makes sense only with another change that waits.")
IN_REVIEW = Finding(REVIEW, "The owner reviews every change.")

Holds = Mapping[Change, Finding]


def audited(
    context: Context, edits: Sequence[Edit], examined: Callable[[Draft], Verdict]
) -> tuple[Verdict, dict[int, Finding]]:
    """Return the verdict on those of the edits that still apply, and the others by position, each with its cause."""
    failed: dict[int, Finding] = {}
    while True:
        positions = [position for position in range(len(edits)) if position not in failed]
        draft, stale = redraft(context.memory, [edits[position] for position in positions])
        if size(draft.texts().get(INDEX, "")) > context.settings.hard_bytes:
            fit_index(context, draft, lambda block: float(not block.line))
        verdict = examined(draft)
        refused = {}
        for refusal in _refusals(verdict):
            line = refusal.change.citation.line if refusal.change else 0
            for number in [line - 1] if line else range(len(positions)):
                refused[number] = refusal.as_reason()
        failed.update({positions[number]: cause for number, cause in {**refused, **stale}.items()})
        if not refused:
            return verdict._replace(errors=[]), failed


def apart(context: Context, verdict: Verdict, holds: Holds, facts: Collection[Change] = ()) -> Candidate:
    """Return the candidate less its held changes, which it lists. What cannot stand without one waits with it."""
    if not holds:
        return verdict.candidate
    reasons = _with_dependants(verdict.traced, _reasons(verdict.traced, holds))
    rest, failed = _without(context, verdict, reasons)
    reasons.update(dict.fromkeys(failed, _NEEDS_HELD))
    return rest._replace(held=_items(context, verdict.traced, reasons, facts))


def for_review(context: Context, verdict: Verdict, holds: Holds) -> Candidate:
    """Return the candidate with all its changes listed as waiting."""
    reasons = _reasons(verdict.traced, holds)
    dropped = {position: reason for position, reason in reasons.items() if reason.code == NOT_KEPT}
    candidate = _without(context, verdict, dropped)[0] if dropped else verdict.candidate
    for position in range(len(verdict.traced)):
        if position not in dropped:  # the owner reads them all, so none goes back to the reader
            reasons[position] = reasons.get(position, IN_REVIEW)._replace(code=REVIEW)
    return candidate._replace(held=_items(context, verdict.traced, reasons, ()))


def _without(context: Context, verdict: Verdict, left_out: Collection[int]) -> tuple[Candidate, list[int]]:
    """Return the candidate of the other edits, and the positions of those that cannot stand alone."""
    kept = [position for position in range(len(verdict.traced)) if position not in left_out]
    kept = [position for position in kept if not _is_tidying(verdict.traced[position].changes[0])]
    edits = [verdict.traced[position].edit for position in kept]
    case = verdict.case

    def examined(draft: Draft) -> Verdict:
        return examine(context, draft, draft.texts(), case.source_blocks, case.policy)

    rest, failed = audited(context, edits, examined)
    dependants = [kept[number] for number in failed]
    if any(changes[0].citation.verb == BY_HAND for _, changes in verdict.traced):
        # No edit records an order or a spacing. They survive if the others are taken back from the edited copies.
        texts = _taken_back(context, verdict, [*left_out, *dependants])
        as_arranged = examine(context, Draft(context.memory), texts, case.source_blocks, case.policy)
        if _effect(as_arranged) == _effect(rest) and not _refusals(as_arranged):
            rest = as_arranged
    return rest.candidate._replace(flags=verdict.candidate.flags), dependants


def _taken_back(context: Context, verdict: Verdict, positions: Sequence[int]) -> dict[str, str]:
    """Return the candidate's texts without those edits."""
    edited = Memory(Workspace(context.workspace.root))
    for path, text in verdict.candidate.after.items():
        edited.assume(path, text)
    draft, _ = redraft(edited, [verdict.traced[position].edit.inverse() for position in positions])
    texts = {**verdict.candidate.after, **draft.texts()}
    return {path: text for path, text in texts.items() if text != context.memory.text(path)}


def _effect(verdict: Verdict) -> list[Counter[tuple[str, str]]]:
    """Return the blocks that leave and those that arrive, each with its section."""
    edits = verdict.candidate.edits
    sides = [edit.old for edit in edits], [edit.new for edit in edits]
    return [Counter((placed.file, placed.key) for placed in chain(*side)) for side in sides]


def _refusals(verdict: Verdict) -> list[Objection]:
    return [refusal for refusal in verdict.objections("refuse") if refusal.finding.code in _OF_THE_MOMENT]


def _is_tidying(change: Change) -> bool:
    """Whether it only follows from a topic's being left empty, and so is made again whenever that happens."""
    return change.citation.verb == "rename" and not change.citation.line


def _is_made_again(change: Change) -> bool:
    """Whether it comes with the entries that need it, and so need not wait by itself."""
    is_frame = bool(change.block.level) or change.block.kind == "table-head"
    return is_frame or change.citation.verb == "pointer" or _is_tidying(change)


def _reasons(traced: Sequence[Traced], holds: Holds) -> dict[int, Finding]:
    """Return why each edit waits, by its position. A held heading holds all that would stand below it."""
    sections = {(change.path, change.block.headings): why for change, why in holds.items() if change.block.level}
    reasons = {}
    for position, (_, changes) in enumerate(traced):
        found = [holds[change] for change in changes if change in holds]
        for change in changes if sections else ():
            path, headings = change.to or change.path, (change.arrived or change.block).headings
            above = ((path, headings[:depth]) for depth in range(1, len(headings) + 1))
            found += [sections[section] for section in above if section in sections]
        if found:
            reasons[position] = max(found, key=lambda reason: (reason.code == NOT_KEPT, reason.code == UNREAD))
    return reasons


def _needs(traced: Sequence[Traced]) -> dict[int, set[int]]:
    """Return, by an edit's position, those of the edits that it must not go without."""
    heirs = {}
    renames: dict[int, set[int]] = {}
    for position, (_, changes) in enumerate(traced):
        citation = changes[0].citation
        if citation.verb == "add":
            heirs.update(dict.fromkeys(citation.entries, position))
        elif citation.verb == "rename" and citation.line:
            renames.setdefault(citation.line, set()).add(position)
    needs = {position: together for together in renames.values() for position in together}
    for position, (edit, changes) in enumerate(traced):
        entry = changes[0].path, changes[0].block
        if edit.kind == "retire" and entry in heirs:  # it may go only with the text that is made from it
            needs[position] = {heirs[entry]}
    return needs


def _with_dependants(traced: Sequence[Traced], reasons: dict[int, Finding]) -> dict[int, Finding]:
    dependants = [position for position, needed in _needs(traced).items() if not needed.isdisjoint(reasons)]
    return {**dict.fromkeys(dependants, _NEEDS_HELD), **reasons}


def _items(
    context: Context, traced: Sequence[Traced], reasons: Mapping[int, Finding], facts: Collection[Change]
) -> list[Item]:
    """Return the items for the queue. Until that gives them ids, each is known by its position."""
    items: dict[int, Item] = {}
    item_of: dict[int, int] = {}
    moves: dict[object, int] = {}
    for position, reason in sorted(reasons.items()):
        edit, changes = traced[position]
        first = changes[0]
        if _is_made_again(first) or reason.code == NOT_KEPT:
            continue
        together = (first.citation, first.path, first.to) if edit.kind == "move" else position
        item_of[position] = leader = moves.setdefault(together, position)
        if leader != position:  # what one command moves is one matter
            moved = items[leader].edit
            moved = moved._replace(old=moved.old + edit.old, new=moved.new + edit.new)
            items[leader] = items[leader]._replace(edit=moved)
            continue
        if reason.code == UNREAD:  # the reader will need them whole
            edit = edit._replace(sources=first.citation.source_blocks or edit.sources)
        is_fact = any(change in facts for change in changes)
        items[position] = Item(edit._replace(id=str(position)), reason.code, reason.message, is_fact=is_fact)
    new_files = {}
    for position, item in reversed(items.items()):
        new_files.update({new.file: position for new in item.edit.new if not context.memory.exists(new.file)})
    needs = _needs(traced)
    for position, item in items.items():
        needed = {item_of[other] for other in needs.get(position, ()) if other in item_of}
        needed.update(maker for path, maker in new_files.items() if path.rpartition("/")[2] in item.edit.new_text)
        needed.discard(position)
        is_for_reader = item.code == _NEEDS_HELD.code and {items[other].code for other in needed} == {UNREAD}
        code = UNREAD if is_for_reader else item.code
        items[position] = item._replace(code=code, needs=tuple(map(str, sorted(needed))))
    return list(items.values())
