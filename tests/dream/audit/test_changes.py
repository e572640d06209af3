from collections import Counter
from random import Random

import pytest

from _dream.audit import changes
from _dream.edits.draft import Draft
from _dream.markdown import blocks, words
from _dream.markdown.similarity import Index
from _dream.privacy import diffs
from _dream.privacy.screen import Screen
from _dream.store.memory import Memory
from _dream.workspace import Workspace
from support import fake_secrets


@pytest.fixture
def compare(ws):
    def compare(old, new):
        ws.write("MEMORY.md", old)
        return changes.compare(Draft(Memory(Workspace(str(ws)))), {"MEMORY.md": new}, ())

    return compare


def successors(found):
    return [change.successor and change.successor.block.text for change in found.removed]


def test_spacing_and_markers_are_no_change(compare):
    assert compare("* one  two\r\n1. three\r\n", "\n7. three\n\n- one two")[:3] == ([], [], [])


def test_the_likest_entry_is_carried_on_wherever_it_stood(compare):
    found = compare("- Van in garage\n- Van in bay 2, left side\n", "- Van in bay 5, left side\n")
    assert successors(found)[1] == "- Van in bay 5, left side"


def test_comparisons_grow_with_the_file_and_not_with_its_square(compare, monkeypatch):
    compared, like = [], Index.like
    monkeypatch.setattr(Index, "like", lambda *given, **more: compared.append(like(*given, **more)) or compared[-1])
    old = "".join(f"- Tray {number} holds lettuce\n" for number in range(1000))
    found = compare(old, old.replace("lettuce", "kale"))
    assert successors(found) == [change.block.text.replace("lettuce", "kale") for change in found.removed]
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
        assert tally(change.block for change in found.removed) == before - after
        assert tally(change.block for change in found.added) == after - before


def test_a_diff_masks_what_only_the_whole_file_shows_to_be_secret():
    password = fake_secrets.chars(Random(1), fake_secrets.ALNUM, 14)
    table = "| Host | Password |\n|---|---|\n| a | |\n| b | |\n"
    shown = diffs.diff({"MEMORY.md": table}, {"MEMORY.md": f"{table}| nas | {password} |\n"}, Screen())
    assert "+| nas |" in shown
    assert password not in shown
