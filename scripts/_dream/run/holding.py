"""Parting a candidate into what commits and what waits; and auditing recorded edits when their turn comes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence

from _dream.audit.changes import BY_HAND, Change
from _dream.edits.draft import Draft
from _dream.errors import Finding
from _dream.markdown.view import size
from _dream.names import INDEX
from _dream.replay.recording import Traced, is_frame, sections_over
from _dream.replay.redraft import Redraft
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
        draft = Redraft(context.memory, [edits[position] for position in positions])
        if size(draft.texts().get(INDEX, "")) > context.settings.hard_bytes:
            fit_index(context, draft, lambda block: float(not block.line))
        verdict = examined(draft)
        refusals = [refusal for refusal in verdict.objections("refuse") if refusal.finding.code in _OF_THE_MOMENT]
        for refusal in refusals:
            line = refusal.change.citation.line if refusal.change else 0
            failed.update(dict.fromkeys([positions[line - 1]] if line else positions, refusal.as_reason()))
        failed.update({positions[number]: cause for number, cause in draft.failed.items()})
        if not (refusals and positions):
            return verdict._replace(errors=[]), failed


def apart(context: Context, verdict: Verdict, holds: Holds, facts: Collection[Change] = ()) -> Candidate:
    """Return the candidate less its held changes, which it lists. What cannot stand without one waits with it."""
    if not holds:
        return verdict.candidate
    reasons = _reasons(verdict.traced, holds)
    dependants = [position for position, needed in _needs(verdict.traced).items() if not needed.isdisjoint(reasons)]
    rest, failed = _without(context, verdict, {*reasons, *dependants})
    reasons = {**dict.fromkeys((*dependants, *failed), _NEEDS_HELD), **reasons}
    return rest._replace(held=_items(context.memory, verdict.traced, reasons, facts))


def for_review(context: Context, verdict: Verdict, holds: Holds) -> Candidate:
    """Return the candidate with all its changes waiting. The owner reads them, so none goes back to the reader."""
    reasons = _reasons(verdict.traced, holds)
    dropped = {position for position, reason in reasons.items() if reason.code == NOT_KEPT}
    candidate = _without(context, verdict, dropped)[0] if dropped else verdict.candidate
    for position in set(range(len(verdict.traced))) - dropped:
        reasons[position] = reasons.get(position, IN_REVIEW)._replace(code=REVIEW)
    return candidate._replace(held=_items(context.memory, verdict.traced, reasons, ()))


def _without(context: Context, verdict: Verdict, left_out: set[int]) -> tuple[Candidate, list[int]]:
    """Return the candidate of the other edits, and the positions of those that cannot stand alone."""
    traced, case = verdict.traced, verdict.case
    kept = [at for at in range(len(traced)) if at not in left_out and not _is_tidying(traced[at].changes[0])]

    def examined(draft: Draft) -> Verdict:
        return examine(context, draft, draft.texts(), case.source_blocks, case.policy)

    rest, failed = audited(context, [traced[position].edit for position in kept], examined)
    dependants = [kept[number] for number in failed]
    if any(changes[0].citation.verb == BY_HAND for _, changes in traced):
        # No edit records an order or a spacing. They survive if the others are taken back from the edited copies.
        edited = Memory(Workspace(context.workspace.root))
        for path, text in verdict.candidate.after.items():
            edited.assume(path, text)
        draft = Redraft(edited, [traced[position].edit.inverse() for position in (*left_out, *dependants)])
        texts = {**verdict.candidate.after, **draft.texts()}
        texts = {path: text for path, text in texts.items() if text != context.memory.text(path)}
        as_arranged = examine(context, Draft(context.memory), texts, case.source_blocks, case.policy)
        if _effect(as_arranged) == _effect(rest) and not as_arranged.errors:
            rest = as_arranged
    return rest.candidate._replace(flags=verdict.candidate.flags), dependants


def _effect(verdict: Verdict) -> list[tuple[str, str, str]]:
    """Return the blocks that leave and those that arrive, each with its section."""
    edits = verdict.candidate.edits
    leaving = [("old", old.file, old.key) for edit in edits for old in edit.old]
    return sorted(leaving + [("new", new.file, new.key) for edit in edits for new in edit.new])


def _is_tidying(change: Change) -> bool:
    """Whether it only follows from a topic's being left empty, and so is made again whenever that happens."""
    return change.citation.verb == "rename" and not change.citation.line


def _reasons(traced: Sequence[Traced], holds: Holds) -> dict[int, Finding]:
    """Return why each edit waits, by its position. A held heading holds all that would stand below it."""
    sections = {(change.path, change.block.headings): why for change, why in holds.items() if change.block.level}
    reasons = {}
    for position, (_, changes) in enumerate(traced):
        found = [holds[change] for change in changes if change in holds]
        found += [sections[section] for change in changes for section in sections_over(change) if section in sections]
        if found:
            reasons[position] = max(found, key=lambda reason: (reason.code == NOT_KEPT, reason.code == UNREAD))
    return reasons


def _needs(traced: Sequence[Traced]) -> dict[int, set[int]]:
    """Return, by an edit's position, those of the edits that it must not go without."""
    heirs = {}
    renames: dict[int, set[int]] = {}
    needs = {}
    for position, (_, changes) in enumerate(traced):
        citation = changes[0].citation
        if citation.verb == "add":
            heirs.update(dict.fromkeys(citation.entries, position))
        elif citation.verb == "rename" and citation.line:
            needs[position] = renames.setdefault(citation.line, set())
            needs[position].add(position)
    for position, (edit, changes) in enumerate(traced):
        entry = changes[0].path, changes[0].block
        if edit.kind == "retire" and entry in heirs:  # it may go only with the text that is made from it
            needs[position] = {heirs[entry]}
    return needs


def _items(
    memory: Memory, traced: Sequence[Traced], reasons: Mapping[int, Finding], facts: Collection[Change]
) -> list[Item]:
    """Return the items for the queue. Until that gives them ids, each is known by its position."""
    items: dict[int, Item] = {}
    leaders: dict[object, int] = {}
    makers: dict[str, int] = {}  # by the name of a new file
    for position, reason in sorted(reasons.items()):
        edit, changes = traced[position]
        first = changes[0]
        is_made_again = (edit.old and is_frame(first.block)) or first.citation.verb == "pointer" or _is_tidying(first)
        if is_made_again or reason.code == NOT_KEPT:
            continue
        # What one command moves is one matter.
        leader = leaders.setdefault((first.citation, first.path, first.to) if first.to else position, position)
        if leader != position:
            moved, reason = items[leader].edit, reasons[leader]
            edit = moved._replace(old=moved.old + edit.old, new=moved.new + edit.new)
        elif reason.code == UNREAD:  # the reader will need them whole
            edit = edit._replace(sources=first.citation.source_blocks or edit.sources)
        is_fact = any(change in facts for change in changes)
        items[leader] = Item(edit._replace(id=str(leader)), reason.code, reason.message, is_fact=is_fact)
        if edit.new and not memory.exists(edit.new[0].file):
            makers.setdefault(edit.new[0].file.rpartition("/")[2], leader)
    needs = _needs(traced)
    for position, item in items.items():
        needed = {maker for name, maker in makers.items() if name in item.edit.new_text}
        needed = (needed | (needs.get(position, set()) & items.keys())) - {position}
        if item.code == _NEEDS_HELD.code and {items[other].code for other in needed} == {UNREAD}:
            item = item._replace(code=UNREAD)
        items[position] = item._replace(needs=tuple(map(str, sorted(needed))))
    return list(items.values())
