"""Carrying an approved change over to a file that has been edited since it was proposed."""

from __future__ import annotations

from difflib import SequenceMatcher

from _dream.markdown import blocks

_Hunk = tuple[int, int, list[str]]  # base[start:end] gives way to these blocks


def rebase(base: str, proposed: str, live: str) -> str | None:
    """`live` with the proposal's changes. None if the proposal touches a block that has changed."""
    if live == base:
        return proposed
    newline = blocks.line_end(live)
    original, ours, theirs = (_units(text, newline) for text in (base, proposed, live))
    mine, others = _hunks(original, ours), _hunks(original, theirs)
    for start, end, _ in mine:
        # A block is touched if it is replaced, or if it is the heading that an addition relies on.
        section = next((at for at in reversed(range(start)) if original[at].startswith("#")), start)
        touched = [*range(start, end), *([section] if section < start else [])]
        if any(low <= at < high and original[at].strip() for at in touched for low, high, _ in others):
            return None
    dropped = {at for start, end, _ in mine + others for at in range(start, end)}
    inserted: dict[int, list[str]] = {}
    # The owner's additions go first: ours may open a new section, which would capture them.
    for start, _, new in others + mine:
        inserted.setdefault(start, []).extend(new)
    merged = []
    for at, unit in enumerate([*original, ""]):
        merged += inserted.get(at, []) + ([] if at in dropped else [unit])
    return "".join(merged)


def _units(text: str, newline: str) -> list[str]:
    return [block.raw if block.raw.endswith(("\n", "\r")) else block.raw + newline for block in blocks.parse(text)]


def _hunks(old: list[str], new: list[str]) -> list[_Hunk]:
    opcodes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [(start, end, new[low:high]) for tag, start, end, low, high in opcodes if tag != "equal"]
