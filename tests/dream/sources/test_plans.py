from collections import Counter

import pytest

from _dream.sources import plans
from _dream.sources.plans import Phase, TaskPlan

PATH = "roof/task_plan.md"
WITH_STATUS_LINES = """# Task Plan: New roof
<!-- What this file is for. -->

## Goal
<!-- One sentence. -->
A dry attic by May.

## Current Phase
Phase 2

## Phases

### Phase 1: Quotes
- [x] Call three roofers
- **Status:** complete

### Phase 2: Build
- [ ] Scaffold
- **Status:** in_progress

### Phase 3: Inspect
- **Status:** pending

## Notes
- Update the status as you go: pending, in_progress, complete
"""
WITH_SIGNS = """# New roof

**Goal:** A dry attic by May.

## Phase 1: Quotes ✅
## Phase 2: Build
- ✅ Order slates
- ⬜ Scaffold
## ⬜ Phase 3: Inspect
"""
WITH_BRACKETS = """# Plan: New roof
Goal: A dry attic by May.
### Phase 1 - Quotes [complete]
### Phase 2 - Build [in_progress]
### Phase 3 - Inspect [pending]
"""


def read(text):
    return list(plans.read(PATH, text, "2026-03-09", Counter()))


@pytest.mark.parametrize("text", [WITH_STATUS_LINES, WITH_SIGNS, WITH_BRACKETS, WITH_SIGNS.replace("\n", "\r\n")])
def test_every_dialect_gives_the_same_plan(text):
    phases = Phase("1", "Quotes", "complete"), Phase("2", "Build", "in progress"), Phase("3", "Inspect", "pending")
    assert plans.parse(PATH, text) == TaskPlan(
        "New roof", "A dry attic by May.", "Phase 2: Build", "in progress", phases
    )


def test_one_note_that_is_new_only_when_the_plan_moves_on():
    (note,) = read(WITH_STATUS_LINES)
    assert note.text == (
        "Plan: New roof\nGoal: A dry attic by May.\nNow at: Phase 2: Build\n"
        "Status: in progress (1 of 3 phases complete)"
    )
    assert (note.kind, note.scope, note.date) == ("plan", PATH, "2026-03-09")
    assert read(WITH_STATUS_LINES.replace("[ ] Scaffold", "[x] Scaffold")) == [note]
    (later,) = read(WITH_STATUS_LINES.replace("** in_progress", "** complete"))
    assert "Now at: Phase 3: Inspect" in later.text


def test_a_finished_plan_has_no_current_phase():
    plan = plans.parse(PATH, WITH_SIGNS.replace("⬜", "✅"))
    assert (plan.status, plan.current_phase) == ("complete", "")


def test_a_status_in_the_plans_own_words_is_kept():
    plan = plans.parse(PATH, "**Status:** on hold\n## Phase 1: Quotes\n**Status:** blocked by rain\n")
    assert (plan.name, plan.status, plan.phases[0].status) == ("roof", "on hold", "blocked by rain")


def test_templates_give_nothing():
    template = WITH_STATUS_LINES.replace("New roof", "[Brief Description]").replace("A dry attic by May.", "[The end]")
    assert read(template) == read("") == read(f"````\n{WITH_SIGNS}````\n") == []


def test_a_plan_needs_neither_a_name_nor_a_goal():
    assert plans.parse(PATH, "# Task Plan\n## Phase 1: Quotes ⬜\n").phases == (Phase("1", "Quotes", "pending"),)
