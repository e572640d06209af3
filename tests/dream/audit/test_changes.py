from collections import Counter
from random import Random

import pytest

from _dream.audit import changes
from _dream.edits.draft import Draft
from _dream.markdown import blocks, words
from _dream.markdown.similarity import Index
from _dream.markdown.source_block import SourceBlock
from _dream.privacy import diffs
from _dream.privacy.screen import Screen
from _dream.store.memory import Memory
from _dream.workspace import Workspace
from support import fake_secrets


@pytest.fixture
def compare(ws):
    def compare(old, new, notes=(), topic=None):
        ws.write("MEMORY.md", old)
        after = {"MEMORY.md": new, **({"memory/topic.md": topic} if topic else {})}
        return changes.compare(Draft(Memory(Workspace(str(ws)))), after, notes)

    return compare


def successors(found):
    return [each.successor and each.successor.block.text for each in found.removed]


def test_spacing_and_markers_are_no_change(compare):
    assert compare("* one  two\r\n1. three\r\n", "\n7. three\n\n- one two")[:3] == ([], [], [])


def test_a_move_names_where_it_went(compare):
    found = compare("- a\n- b\n", "- a\n", topic="- b\n")
    assert [(each.block.text, each.to) for each in found.moved] == [("- b", "memory/topic.md")]
    assert found.added == found.removed == []


def test_the_likest_entry_is_carried_on_wherever_it_stood(compare):
    found = compare("- Van in garage\n- Van in bay 2, left side\n", "- Van in bay 5, left side\n")
    assert successors(found)[1] == "- Van in bay 5, left side"


def test_a_merge_carries_on_those_that_leave_a_trace(compare):
    old = "".join(f"- Tray {number} holds lettuce\n" for number in range(10))
    assert all(successors(compare(old, "- Trays 0 1 2 3 4 5 6 7 8 9 hold lettuce\n")))
    assert successors(compare(old, "- Trays hold lettuce\n")).count(None) == 7


def test_a_hand_edit_is_credited_to_the_log_that_says_it(compare):
    texts = {"2026-03-05": "Van moved to bay 5", "2026-03-09": "Bought 5 hens"}
    notes = [SourceBlock(f"memory/{day}.md", day, day, text) for day, text in texts.items()]
    found = compare("- Van in bay 2\n", "- Van in bay 5\n- Mara likes jazz\n", notes)
    assert [each.citation.source_blocks for each in found.added] == [(notes[0],), ()]


def test_comparisons_grow_with_the_file_and_not_with_its_square(compare, monkeypatch):
    compared, like = [], Index.like
    monkeypatch.setattr(Index, "like", lambda *given, **more: compared.append(like(*given, **more)) or compared[-1])
    old = "".join(f"- Tray {number} holds lettuce\n" for number in range(1000))
    found = compare(old, old.replace("lettuce", "kale"))
    assert successors(found) == [each.block.text.replace("lettuce", "kale") for each in found.removed]
    assert 1000 <= sum(map(len, compared)) < 50 * 1000


def test_every_entry_is_accounted_for(compare):
    rng = Random(2)
    lines = ["## A\n", "## B\n", "\n", "- a\n", "* a\n", "- b c\n", "  - d\n", "e\n", "| f |\n", "```\n", "- 水泵\n"]

    def tally(found):
        return Counter(words.verbatim(block.text) for block in found if block.is_entry)

    for _ in range(150):
        old, new = ("".join(rng.choices(lines, k=12)) for _ in range(2))
        found = compare(old, new)
        before, after = tally(blocks.parse(old)), tally(blocks.parse(new))
        assert tally(each.block for each in found.removed) == before - after
        assert tally(each.block for each in found.added) == after - before


def test_a_diff_masks_what_only_the_whole_file_shows_to_be_secret():
    password = fake_secrets.chars(Random(1), fake_secrets.ALNUM, 14)
    table = "| Host | Password |\n|---|---|\n| a | |\n| b | |\n"
    shown = diffs.diff({"MEMORY.md": table}, {"MEMORY.md": f"{table}| nas | {password} |\n"}, Screen())
    assert "+| nas |" in shown
    assert password not in shown
