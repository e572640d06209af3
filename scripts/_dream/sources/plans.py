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

_SIGNS = {"✅": COMPLETE, "✔": COMPLETE, "☑": COMPLETE, "🔄": IN_PROGRESS, "🚧": IN_PROGRESS, "⬜": PENDING}
_WORDS = {
    **dict.fromkeys(("complete", "completed", "done", "x"), COMPLETE),
    **dict.fromkeys(("in progress", "active"), IN_PROGRESS),
    **dict.fromkeys(("pending", "not started", "todo", ""), PENDING),
}
_MARK = re.compile(
    rf"([{''.join(_SIGNS)}])\ufe0f?|[\[(](completed?|done|in[ _-]progress|pending)[\])]|\[([ x])\]", re.I
)
_PHASE = re.compile(r"(?:Phase|阶段) ?(\d{1,3}(?:\.\d{1,3})?[a-z]?)(?![a-z\d])[\s:：.–—-]*(.*)", re.I)
_FIELD = re.compile(r"\*{0,2}(goal|status|current phase)\*{0,2}[:：]\*{0,2}(.*)", re.I)
_TITLE_PREFIX = re.compile(r"(?:task[ _])?plan(?:\s*[:：–—-]|$)", re.I)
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
    """Yields one note, which is new again only when the goal, the phase or the status changes."""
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
    parsed = [block for block in blocks.parse(text) if block.kind in ("heading", "item", "paragraph")]
    title = next((_clean(block.headings[-1]) for block in parsed if block.level == 1), "")
    if prefix := _TITLE_PREFIX.match(title):
        title = title[prefix.end() :].strip()
    general, phases = _split(parsed)
    goal = _field(general, "goal")
    name = _filled(title) or path.rpartition("/")[0].rpartition("/")[2].lstrip(".") or "Task plan"
    if not _filled(title) and not _filled(goal) and (title or goal):
        return TaskPlan(name, "", "", PENDING, ())  # the template, which comes with phases of its own
    status = _overall([phase.status for phase in phases])
    stated = _status(_filled(_field(general, "status")))
    if not phases or stated not in (PENDING, IN_PROGRESS):  # the phases are better kept up than this line
        status = stated
    current = "" if status == COMPLETE else _current(_filled(_field(general, "current phase")), phases)
    return TaskPlan(name, _filled(goal), current, status, phases)


def _split(parsed: list[Block]) -> tuple[list[Block], tuple[Phase, ...]]:
    """Returns the blocks outside any phase, and the phases."""
    general: list[Block] = []
    sections: list[tuple[re.Match[str], str, list[str]]] = []
    level = 0
    for block in parsed:
        if block.kind == "heading" and (not level or block.level <= level):
            heading = _clean(block.headings[-1])
            named = _PHASE.match(_MARK.sub("", heading).strip(" *")) if block.level > 1 else None
            level = block.level if named else 0
            if named:
                sections.append((named, heading, []))
        if level:
            sections[-1][2].extend(_lines(block))
        else:
            general.append(block)
    return general, tuple(_phase(*section) for section in sections)


def _phase(named: re.Match[str], heading: str, lines: list[str]) -> Phase:
    stated = [field[2] for line in lines if (field := _FIELD.match(line)) and field[1].lower() == "status"]
    if stated:
        status = _status(stated[0])
    elif _MARK.search(heading):
        status = _status(heading)
    else:
        status = _overall([_status(line) for line in lines if _MARK.search(line)])
    return Phase(named[1], _filled(named[2].strip(" *–—-")), status)


def _status(text: str) -> str:
    if mark := _MARK.search(text):
        if mark[1]:
            return _SIGNS[mark[1]]
        text = mark[2] or mark[3]
    plain = re.sub("[_-]", " ", text).strip(" *`.")
    known = (status for word, status in _WORDS.items() if word and re.match(rf"{word}\b", plain, re.I))
    return next(known, plain or PENDING)


def _overall(statuses: list[str]) -> str:
    if set(statuses) <= {PENDING}:
        return PENDING
    return COMPLETE if set(statuses) <= {COMPLETE, "skipped"} else IN_PROGRESS


def _current(stated: str, phases: tuple[Phase, ...]) -> str:
    """Returns the phase that the plan names, unless that one is finished: the line is often left behind."""
    unfinished = [phase for phase in phases if phase.status not in (COMPLETE, "skipped")]
    named = _PHASE.match(stated)
    if not unfinished or (stated and not named):
        return stated
    number = named[1] if named else ""
    return max(unfinished, key=lambda phase: (phase.number == number, phase.status != PENDING)).label


def _field(general: list[Block], name: str) -> str:
    """Returns what stands under the heading `name`, or else after `name:` on a line or in a heading."""
    under = (block for block in general if block.headings and _clean(block.headings[-1]).lower().strip(":") == name)
    if text := " ".join(line for block in under if block.is_entry for line in _lines(block) if line):
        return text
    fields = (_FIELD.match(line.lstrip("#> ")) for block in general for line in _lines(block))
    return next((field[2].strip() for field in fields if field and field[1].lower() == name), "")


def _lines(block: Block) -> list[str]:
    return [blocks.without_marker(line).strip() for line in blocks.without_comments(block.text).split("\n")]


def _clean(heading: str) -> str:
    return " ".join(blocks.without_comments(heading).split())


def _filled(text: str) -> str:
    return "" if _PLACEHOLDER.fullmatch(text) and not _MARK.fullmatch(text) else text
