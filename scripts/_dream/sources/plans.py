"""A `task_plan.md`, in either dialect: phases with a `**Status:**` line, or phases marked with ⬜ and ✅."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from _dream.markdown import blocks
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import SourceBlock

PENDING, IN_PROGRESS, COMPLETE = "pending", "in progress", "complete"

_STATUSES = {
    **dict.fromkeys(("✅", "✔", "☑", "complete", "completed", "done", "x"), COMPLETE),
    **dict.fromkeys(("🔄", "🚧", "in progress", "active"), IN_PROGRESS),
    **dict.fromkeys(("⬜", "pending", "not started", "todo"), PENDING),
}
_MARK = re.compile(r"([✅✔☑🔄🚧⬜])\ufe0f?|[\[(](completed?|done|in[ _-]progress|pending)[\])]|\[([ x])\]", re.I)
_PHASE = re.compile(r"(?:Phase|阶段) ?(\d{1,3}(?:\.\d{1,3})?[a-z]?)(?![a-z\d])[\s:：.–—-]*(.*)", re.I)
_FIELD = re.compile(r"\*{0,2}(goal|status|current phase)\*{0,2}[:：]\*{0,2}(.*)", re.I)
_TITLE_PREFIX = re.compile(r"^(?:task[ _])?plan(?:\s*[:：–—-]|$)", re.I)
_PLACEHOLDER = re.compile(r"\[[^\[\]]*\]")


class Phase(NamedTuple):
    number: str
    title: str
    status: str  # PENDING, IN_PROGRESS, COMPLETE or the plan's own word, such as "blocked"

    @property
    def label(self) -> str:
        return f"Phase {self.number}: {self.title}" if self.title else f"Phase {self.number}"


class TaskPlan(NamedTuple):
    name: str
    goal: str
    current_phase: str
    status: str
    phases: tuple[Phase, ...]

    @property
    def is_blank(self) -> bool:
        return not self.goal and not self.phases


def read(path: str, text: str, day: str, left_out: Counter[str]) -> Iterator[SourceBlock]:
    """Yield one note, which is new again only when the goal, the phase or the status changes."""
    plan = parse(path, text)
    if plan.is_blank:
        left_out["plans without a goal or phases"] += 1
        return
    done = sum(phase.status == COMPLETE for phase in plan.phases)
    progress = f" ({done} of {len(plan.phases)} phases complete)" if plan.phases else ""
    parts = {"Plan": plan.name, "Goal": plan.goal, "Now at": plan.current_phase, "Status": plan.status + progress}
    note = "\n".join(f"{label}: {value}" for label, value in parts.items() if value)
    yield SourceBlock(path, day, path, note, kind="plan", line=1)


def parse(path: str, text: str) -> TaskPlan:
    general, phases = _split(blocks.parse(text))
    title = _TITLE_PREFIX.sub("", next((_title(block) for block in general if block.level == 1), "")).strip()
    goal = _field(general, "goal")
    name = _filled(title) or path.rpartition("/")[0].rpartition("/")[2].lstrip(".") or "Task plan"
    if not _filled(title) and not _filled(goal) and (title or goal):
        return TaskPlan(name, "", "", PENDING, ())  # the template, which comes with phases of its own
    status = _status(_filled(_field(general, "status")))
    if phases and status in (PENDING, IN_PROGRESS):  # the phases are better kept up than this line
        status = _overall([phase.status for phase in phases])
    current = "" if status == COMPLETE else _current(_filled(_field(general, "current phase")), phases)
    return TaskPlan(name, _filled(goal), current, status, phases)


def _split(parsed: list[Block]) -> tuple[list[Block], tuple[Phase, ...]]:
    """Return the blocks outside any phase, and the phases."""
    general: list[Block] = []
    sections: list[tuple[re.Match[str], list[Block]]] = []
    current = general
    for block in parsed:
        if block.level and (current is general or block.level <= current[0].level):
            current = general
            if block.level > 1 and (named := _PHASE.match(_MARK.sub("", _title(block)).strip(" *"))):
                current = []
                sections.append((named, current))
        if block.kind in ("heading", "item", "paragraph"):
            current.append(block)
    return general, tuple(_phase(*section) for section in sections)


def _phase(named: re.Match[str], section: list[Block]) -> Phase:
    if stated := _field(section, "status"):
        status = _status(stated)
    elif _MARK.search(_title(section[0])):
        status = _status(_title(section[0]))
    else:
        status = _overall([_status(line) for line in _lines(section) if _MARK.search(line)])
    return Phase(named[1], _filled(named[2].strip(" *–—-")), status)


def _status(text: str) -> str:
    if mark := _MARK.search(text):
        text = mark[1] or mark[2] or mark[3]
    plain = re.sub("[_-]", " ", text).strip(" *`.")
    known = (status for word, status in _STATUSES.items() if re.match(rf"{word}(?!\w)", plain, re.I))
    return next(known, plain or PENDING)


def _overall(statuses: list[str]) -> str:
    if set(statuses) <= {PENDING}:
        return PENDING
    return COMPLETE if set(statuses) <= {COMPLETE, "skipped"} else IN_PROGRESS


def _current(stated: str, phases: tuple[Phase, ...]) -> str:
    """Return the phase that the plan names, unless that one is finished: the line is often left behind."""
    unfinished = [phase for phase in phases if phase.status not in (COMPLETE, "skipped")]
    named = _PHASE.match(stated)
    if not unfinished or (stated and not named):
        return stated
    number = named[1] if named else ""
    return max(unfinished, key=lambda phase: (phase.number == number, phase.status != PENDING)).label


def _field(section: list[Block], name: str) -> str:
    """Return what stands under the heading `name`, or else after `name:` on a line or in a heading."""
    if under := _lines([block for block in section if block.is_entry and _title(block).lower().strip(":") == name]):
        return " ".join(under)
    fields = (_FIELD.match(line.lstrip("#> ")) for line in _lines(section))
    return next((field[2].strip() for field in fields if field and field[1].lower() == name), "")


def _lines(section: list[Block]) -> list[str]:
    text = "\n".join(blocks.without_comments(block.text) for block in section)
    return [blocks.without_marker(line).strip() for line in text.split("\n") if line.strip()]


def _title(block: Block) -> str:
    """Return a heading's own words, or those of the heading above a block."""
    return " ".join(blocks.without_comments("".join(block.headings[-1:])).split())


def _filled(text: str) -> str:
    return "" if _PLACEHOLDER.fullmatch(text) and not _MARK.fullmatch(text) else text
