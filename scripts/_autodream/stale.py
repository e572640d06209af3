"""Which entries have had their day. When in doubt, an entry has not."""

from __future__ import annotations

from _dream.markdown import blocks, words

from .languages import LANGUAGES, evidence, reading

# For each kind of ending in the language tables: the days for which it is kept, and what it is called.
_SHELF_LIFE = {
    "temporary": (30, "temporary fix"),
    "debugging": (14, "debugging note"),
    "finished": (7, "finished task"),
}
_NEGATIONS = frozenset(word for language in LANGUAGES for word in language.negations.split())


def reason(text: str, age_days: int, pins: tuple[str, ...]) -> str | None:
    """Why an entry of that age is stale, if it is."""
    lines = [blocks.without_marker(line).strip() for line in blocks.without_comments(text).splitlines() if line.strip()]
    if not lines or age_days <= _SHELF_LIFE["finished"][0] or words.has_whole_word(text, pins):
        return None
    endings = [_endings(sentence) for line in lines for sentence in reading.sentences(line)]
    kind = next((kind for kind in _SHELF_LIFE if kind in endings[0]), None)
    if kind is None or any("open" in found for found in endings):
        return None
    if kind == "finished" and not all("finished" in found for found in endings):
        return None  # a child or a second sentence may be what the entry is kept for
    days, name = _SHELF_LIFE[kind]
    if (
        age_days <= days
        or not _NEGATIONS.isdisjoint(words.tokens(reading.respelled(text)))
        or evidence.is_lasting(text)
    ):
        return None
    return f"{name}, over {days} days old"


def _endings(line: str) -> set[str]:
    kinds = {hit.kind for hit in reading.read(reading.unquoted(line), "endings")}
    if box := evidence.CHECKBOX.match(line):
        kinds.add("finished" if box[1] in "xX" else "open")
    return kinds | {"open"} if "?" in line or "？" in line else kinds
