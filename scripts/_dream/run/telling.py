"""A run in words: one line for a chat, and its entry in the diary.

The host searches the diary, so its lines name subjects and no values: those would go out of date.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from _dream import clock
from _dream.markdown import blocks, words
from _dream.markdown.source_block import SourceBlock
from _dream.names import INDEX
from _dream.privacy.screen import Screen
from _dream.store.diary import DiaryEntry
from _dream.store.records import Edit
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


def _tally(edits: Sequence[Edit]) -> str:
    """Return such words as "2 added, 1 moved"."""
    counts: Counter[str] = Counter()
    for edit in edits:
        counts[edit.kind] += len(edit.old) or 1
        if edit.kind == "replace":
            counts["add"] += max(0, len(edit.new) - len(edit.old))
    return ", ".join(f"{counts[kind]} {word}" for kind, word in DONE.items() if counts[kind])


def summary(context: Context, candidate: Candidate, index_size: int, left_out: str) -> str:
    """Return one line for a chat message."""
    parts = [_tally(candidate.edits) or "nothing changed"]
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
    points = _points(screen, candidate)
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
    return DiaryEntry(time, [about.strip()], points, screen.text(note))


def _points(screen: Screen, candidate: Candidate) -> list[str]:
    """Return a line for each changed file, with those of the changes' headings that are still in use."""
    by_file: dict[str, list[Edit]] = {}
    for edit in candidate.edits:
        for path in {placed.file for placed in (*edit.old, *edit.new)} if edit.kind in DONE else ():
            by_file.setdefault(path, []).append(edit)
    points = []
    for path, edits in sorted(by_file.items())[:_MOST_POINTS]:
        titles = {block.headings[-1] for block in blocks.parse(candidate.after.get(path, "")) if block.level}
        headings = dict.fromkeys(edit.shown(screen).heading.rpartition(" > ")[2] for edit in edits)
        named = [words.excerpt(heading, 60) for heading in headings if heading in titles][:_MOST_SUBJECTS]
        points.append(f"{screen.text(path)}: {_tally(edits)}" + (f" ({', '.join(named)})" if named else ""))
    return points
