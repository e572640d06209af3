"""What a removal does to the blank lines around it."""

import pytest

from _dream.markdown import blocks
from _dream.markdown.document import Document


def without(text, word):
    document = Document("MEMORY.md", blocks.parse(text))
    for slot in document.slots:
        slot.removed = word in slot.block.raw
    return document.text()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- a\n\n## gone\n\n- gone\n\n## B\n", "- a\n\n## B\n"),
        ("- a\n\n\n## gone\n\n- gone\n\n\n## B\n", "- a\n\n## B\n"),
        ("- a\n\n\n\n## gone\n- gone\n", "- a\n\n"),
        ("- a\n- gone\n\n\n## B\n\n\n- gone\n- b\n\n\n", "- a\n\n\n## B\n\n\n- b\n\n\n"),
    ],
)
def test_only_a_gap_that_a_removal_joins_or_leaves_at_the_end_is_closed_up(before, after, newline):
    assert without(before.replace("\n", newline), "gone") == after.replace("\n", newline)


def test_sections_that_come_and_go_leave_no_pile_of_blank_lines():
    text = "# Memory\n\n- a\n"
    for _ in range(20):
        text = without(text + "\n## gone\n\n- gone\n", "gone")
    assert text == "# Memory\n\n- a\n\n"
