"""The rules on structure: a file's layout stays whole, the index stays small, and every pointer leads somewhere."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from _dream.errors import Finding
from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.document import is_marker
from _dream.markdown.view import size
from _dream.names import INDEX

from .case import Case, Objection
from .changes import BY_HAND, Change


def captured_entries(case: Case) -> Iterator[Objection]:
    """A heading in a command's body takes in whatever follows it."""
    is_captured = any(change.citation.verb == BY_HAND for change in case.changes.moved)
    heading = next((change for change in case.changes.added if change.block.level and change.citation.body), None)
    if case.policy.edits_file and is_captured and heading:
        cause = "would become the heading of entries that no command names"
        yield _damage(case, heading, cause, "Name the heading in an `add` instead: add FILE > HEADING.")


def damage_by_hand(case: Case) -> Iterator[Objection]:
    if case.policy.edits_file:  # there, a change without a command is a side effect of one
        return
    new = [change for change in case.changes.added if change.citation.verb == BY_HAND]
    gone = [change for change in case.changes.removed if change.citation.verb == BY_HAND]
    kinds = {(change.path, change.block.kind) for change in new}
    has_new_pin = any(case.has_pin_marker(change.block.raw) for change in new)
    outlived = {title for change in case.changes.moved for title in change.block.headings}
    for change in gone:
        block = change.block
        if (block.kind == "front-matter" or is_marker(block)) and (change.path, block.kind) not in kinds:
            yield _damage(case, change, "is read by another tool, and would be gone", "Keep it.")
        elif block.kind == "conflict":
            yield _damage(case, change, "is a merge conflict, which the owner settles", "Keep it whole.")
        elif block.level and block.headings[-1] in outlived and case.has_pin_marker(block.raw) and not has_new_pin:
            cause = "is pinned, and its entries would stand without it"
            yield case.objection("refuse", "PINNED", change, cause, "Keep it above them.")
    for change in new:
        if blocks.closing_fence(change.block):
            yield _damage(case, change, "opens a code fence that is never closed", "Close it.")
    held = Counter(_identity(path, block) for path in {change.path for change in new} for block in case.parsed[path])
    doubled = [change for change in new if change.block.is_entry and held[_identity(change.path, change.block)] > 1]
    if len(doubled) > 1:
        yield _damage(case, doubled[0], f"is one of {len(doubled)} entries written twice", "Keep one of each.")


def index_size(case: Case) -> Iterator[Objection]:
    before, now = size(case.memory.text(INDEX) or ""), size(case.index)
    soft, hard = case.policy.soft_bytes, case.policy.hard_bytes
    fix = f"Free {now - soft:,} bytes: `move` detail to topics, or add the line `fit`."
    if now > hard:
        too_large = Finding(
            "MEMORY_HARD_LIMIT", f"{INDEX} would be {now:,} bytes; the hard limit is {hard:,}.", fix, INDEX
        )
        if not case.is_irreducible:
            yield Objection("refuse", too_large)
        elif now <= before:
            fix = "Pins and pointers alone exceed it. The owner can unpin some, or raise index.hardBytes."
            yield Objection("warn", too_large._replace(next=fix))
        else:
            fix = "Pins and pointers alone exceed it, so it may not grow: write to topics."
            yield Objection("refuse", too_large._replace(next=fix))
    elif case.policy.must_shrink and case.after and now >= before:
        message = f"This run is only for shrinking {INDEX}, and it would not shrink."
        yield Objection("refuse", Finding("NO_COMPACTION_PROGRESS", message, f"{fix} Or write `done` alone.", INDEX))
    elif now > soft:
        message = f"{INDEX} is {now:,} bytes; healthy is {soft:,}."
        yield Objection("warn", Finding("MEMORY_SOFT_LIMIT", message, fix, INDEX))


def broken_pointers(case: Case) -> Iterator[Objection]:
    old = {pointer.target for text in case.before.values() for pointer in pointers.find(text)}
    for change in (change for change in case.changes.added if change.block.kind != "fence"):
        for target in case.links.broken(change.block.text, change.path):
            if target not in old:
                cause = f"points to {words.excerpt(target)}, which is not there"
                fix = "Point to a file that exists, or `add` to that file too."
                yield case.objection("refuse", "BROKEN_POINTER", change, cause, fix)
    in_old_index = {pointer.target for pointer in pointers.find(case.memory.text(INDEX) or "")}
    for target in dict.fromkeys(case.links.broken(case.index, INDEX)):
        if target in in_old_index:
            message = f"{INDEX} points to {words.excerpt(target)}, which is not there."
            yield Objection("warn", Finding("BROKEN_POINTER", message, "Correct or retire that entry.", INDEX))


def unreachable_topics(case: Case) -> Iterator[Objection]:
    links = case.links
    new_topics = [path for path in case.after if path in links.topics and not case.memory.exists(path)]
    for path in links.unreachable(new_topics) if case.memory.text(INDEX) is not None else ():
        fix = f"Add a line to {INDEX} that names {pointers.written(path)}."
        finding = Finding("TOPIC_UNREACHABLE", f"Nothing in the index leads to the new {path}.", fix, path)
        yield Objection("warn" if case.is_irreducible else "refuse", finding)  # such an index has no room for it
    unlinked = {path for change in case.changes.removed for path in links.topics_named(change.block.text, change.path)}
    for path in links.unreachable(unlinked.difference(new_topics)):
        fix = f"If it still matters, name {pointers.written(path)} in {INDEX}."
        yield Objection("warn", Finding("TOPIC_UNREACHABLE", f"Nothing leads to {path} any more.", fix, path))


def _damage(case: Case, change: Change, cause: str, fix: str) -> Objection:
    return case.objection("refuse", "LAYOUT_DAMAGED", change, cause, fix)


def _identity(path: str, block: Block) -> tuple[str, tuple[str, ...], str]:
    return path, block.subjects, words.verbatim(block.text)
