"""A run in words: one line for a chat, and its entry in the diary.

The host searches the diary, so that gets subjects and no values: those would go out of date.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from _dream import clock
from _dream.markdown import blocks, words
from _dream.markdown.source_block import SourceBlock
from _dream.names import INDEX
from _dream.privacy.screen import Screen
from _dream.store.diary import DiaryEntry
from _dream.store.records import Edit, ShownEdit
from _dream.workspace import DIARY

from .candidate import Candidate, needs_standing_line
from .context import Context
from .plan import band

DONE = {
    "add": "added", "replace": "replaced", "move": "moved", "retire": "retired", "remove": "removed",
    "answer": "answered",
}  # fmt: skip

# What any diary or summary may say. `forget` must not take these for a trace of the entry that it erases.
OWN_WORDS = (
    f"{' '.join(DONE.values())} dream read note notes file files left out nothing worth keeping changed index bytes "
    "healthy memory change changes wait waits held owner approved question questions about reader undid run later work"
)

_MOST_SUBJECTS = 6
_MOST_POINTS = 20
_SUBJECT_WORDS = 5
_VALUE = re.compile(r"\w+(?:[-.,:/@]\w+)*", re.ASCII)


def tally(edits: Sequence[Edit]) -> str:
    """Return such words as "2 added, 1 moved"."""
    counts: Counter[str] = Counter()
    for edit in edits:
        counts[edit.kind] += len(edit.old) or 1
        if edit.kind == "replace":
            counts["add"] += max(0, len(edit.new) - len(edit.old))
    return ", ".join(f"{counts[kind]} {word}" for kind, word in DONE.items() if counts[kind])


def summary(context: Context, candidate: Candidate, index_size: int, left_out: str) -> str:
    """Return one line for a chat message."""
    parts = [tally(candidate.edits) or "nothing changed"]
    if context.memory.text(INDEX) is not None:
        parts.append(f"index {index_size:,} bytes ({band(context.settings, index_size)})")
    if context.memory.text(DIARY) is None:
        parts.append(f"{DIARY} could not be used")
    if candidate.has_standing_line and needs_standing_line(context):
        parts.append("the index now starts with a line that sends new notes to the daily log")
    parts += candidate.changed_pins
    if candidate.held:
        parts.append(f"{words.counted(len(candidate.held), 'change')} held for the owner")
    if left_out:
        parts.append(f"left out: {left_out}")
    if len(candidate.flags) == 1 and not candidate.has_outside_words:
        parts.append(f"a question: {candidate.flags[0].reason}")
    elif candidate.flags:
        parts.append(f"{words.counted(len(candidate.flags), 'question')} for the owner")
    return "; ".join((*parts, *(remark.rstrip(".") for remark in candidate.remarks)))


def diary_entry(
    screen: Screen, candidate: Candidate, read: Sequence[SourceBlock], left_out: str = "", note: str = ""
) -> DiaryEntry:
    by_file: dict[str, list[Edit]] = {}
    for edit in candidate.edits:
        for path in dict.fromkeys(placed.file for placed in (*edit.old, *edit.new)):
            by_file.setdefault(path, []).append(edit)
    points = []
    for path, edits in sorted(by_file.items()):
        if tally(edits):
            named = _subjects([edit.shown(screen) for edit in edits], candidate.after.get(path, ""))
            points.append(f"{screen.text(path)}: {tally(edits)}" + (f" ({named})" if named else ""))
    points = points[:_MOST_POINTS]
    if candidate.held:
        points.append(f"{words.counted(len(candidate.held), 'change waits', 'changes wait')} for the owner.")
    if candidate.has_outside_words:  # the reader checks neither a question nor the note, and either may repeat them
        note = ""
        if candidate.flags:
            points.append(f"{words.counted(len(candidate.flags), 'question waits', 'questions wait')} for the owner.")
    else:
        points += [f"Question: {question}" for question in candidate.questions(screen)[:_MOST_POINTS]]
    points = (points or ["Nothing worth keeping."]) + list(candidate.remarks)
    logs = len({block.path for block in read})
    about = f"Read {words.counted(len(read), 'note')} in {words.counted(logs, 'file')}." if read else ""
    if left_out:
        about += f" Left out: {left_out}."
    time = clock.now().strftime("%Y-%m-%d %H:%M")
    return DiaryEntry(time, [about.strip()], points, _without_dead_values(candidate.edits, screen.text(note)))


def _subjects(edits: Sequence[ShownEdit], after: str) -> str:
    """Name a replaced entry by the opening words that stayed, and any other by its heading, if that is in use."""
    titles = {block.headings[-1] for block in blocks.parse(after) if block.level}
    found = []
    for edit in edits:
        heading = edit.heading.rpartition(" > ")[2]
        if edit.change in DONE:
            found.append(_kept_opening(edit) or (words.excerpt(heading, 60) if heading in titles else ""))
    return ", ".join(list(dict.fromkeys(filter(None, found)))[:_MOST_SUBJECTS])


def _kept_opening(edit: ShownEdit) -> str:
    old, new = (blocks.without_marker(text).split()[:_SUBJECT_WORDS] for text in (edit.old, edit.new))
    same = [one.strip("*_:,.") for one, _ in takewhile(lambda pair: pair[0] == pair[1], zip(old, new))]
    content = list(takewhile(str.isalpha, same))
    while content and not words.terms(content[0]):
        del content[0]
    return words.excerpt(" ".join(takewhile(words.terms, content)), 60)


def _without_dead_values(edits: Sequence[Edit], note: str) -> str:
    """Return the note with an ellipsis for each figure or name that this run replaced or retired."""
    dead: set[str] = set()
    live: set[str] = set()
    for edit in edits if note else ():
        dead |= _values(edit.old_text)
        live |= _values(edit.new_text)
    return _VALUE.sub(lambda word: "…" if word[0] in dead - live else word[0], note)


def _values(text: str) -> set[str]:
    """Return the figures and names of an entry. Its first word has a capital anyway, and names its subject."""
    found = _VALUE.findall(blocks.without_marker(text))
    return {word for number, word in enumerate(found) if re.search(r"[\d/@]", word) or (number and word[0].isupper())}
