from collections import Counter

import pytest

from _dream.sources import learnings
from support.scratch import offered

PATH = ".learnings/LEARNINGS.md"


def entry(number=1, priority="medium", status="pending", summary="Use pnpm, not npm", count=1):
    return (
        f"## [LRN-20260301-00{number}] correction\n\n**Logged**: 2026-03-01T10:00:00Z\n**Priority**: {priority}\n"
        f"**Status**: {status}\n**Area**: config\n\n### Summary\n{summary}\n\n### Details\nThe lock file is pnpm's.\n\n"
        "### Suggested Action\nRun pnpm install.\n\n### Metadata\n- Source: user_feedback\n"
        f"- Recurrence-Count: {count}\n- Last-Seen: 2026-03-0{count}\n\n---\n\n"
    )


def read(text, left_out=None):
    return list(learnings.read(PATH, text, "2026-03-09", Counter() if left_out is None else left_out))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_entry_is_one_compact_note(line_end):
    (note,) = read(("# Learnings\n\n" + entry()).replace("\n", line_end))
    assert note.text == (
        "LRN-20260301-001 correction (medium priority)\nSummary: Use pnpm, not npm\n"
        "Details: The lock file is pnpm's.\nSuggested action: Run pnpm install."
    )
    assert (note.kind, note.scope, note.date, note.line, note.weight) == ("learning", PATH, "2026-03-01", 3, 0)


def test_only_pending_entries_and_the_urgent_first():
    left_out = Counter()
    text = entry(1, "low") + entry(2) + entry(3, "High") + entry(4, "critical") + entry(5, "high", "promoted")
    found = read(text + entry(6, status="resolved"), left_out)
    assert [note.text[15] for note in found] == ["4", "3", "2", "1"]
    assert [note.mark for note in found] == ["critical priority", "high priority", "", ""]
    assert found[0].weight > found[1].weight > found[2].weight == found[3].weight == 0
    assert left_out == {"learnings that are not pending": 2}


def test_bookkeeping_makes_nothing_new():
    assert read(entry(count=1)) == read(entry(count=3)) != read(entry(summary="Use yarn"))


@pytest.mark.parametrize(
    "example",
    [
        f"```markdown\n{entry(2)}```\n\n",
        f"<!--\n{entry(2)}-->\n\n",
        entry(2).replace("20260301", "YYYYMMDD"),
        entry(2, priority="low | medium | high"),
        "## [LRN-20260301-002] category\n**Status**: pending\n### Summary\n[One line]\n\n",
    ],
)
def test_examples_and_templates_are_skipped(example):
    assert [note.text[:16] for note in read(example + entry())] == ["LRN-20260301-001"]


def test_errors_and_requests_have_sections_of_their_own():
    error, request = read(
        "## [ERR-20260301-A3F] docker\n- **Logged:** soon\n- **Status:** pending\n### Error\n```\n## no arm64\n```\n"
        "### Suggested Fix\nPass --platform.\n## [FEAT-20260301-002] csv\n### Requested Capability\nExport as CSV\n"
    )
    assert error.text == "ERR-20260301-A3F docker\nSuggested action: Pass --platform.\nError:\n```\n## no arm64\n```"
    assert error.date == "2026-03-09"
    assert request.text == "FEAT-20260301-002 csv\nSummary: Export as CSV"


def test_a_long_entry_comes_in_pieces(ws):
    ws.write(PATH, entry(priority="high", summary="word " * 1500))
    assert len(offered(ws.open().brief)) == 3


def test_private_tags_may_stand_around_a_whole_learning(ws):
    learning = "## [LRN-20260309-00{}] correction\n**Status**: pending\n### Summary\n{}\n"
    text = f"{learning.format(1, 'Use pnpm.')}<private>\n\n{learning.format(2, 'Ada is ill.')}</private>\n"
    ws.write(".learnings/LEARNINGS.md", text)
    brief = ws.open().brief
    assert "Use pnpm." in brief and "is ill" not in brief
