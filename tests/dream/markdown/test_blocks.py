import contextlib
from random import Random

import pytest

from _dream.encoding import decode
from _dream.errors import BadFileError
from _dream.markdown import blocks, words
from _dream.markdown.document import Document

PROMOTED = "<!-- openclaw-memory-promotion:k -->\n- a\n<!-- trigger: t -->"
PIECES = [
    *("# ", "## ", "- ", "1. ", "  ", "\t", "> ", "| a | b |", "|---|---|", "```", "~~~", "---", "===", "<!--", "-->"),
    *("<!-- trigger: x -->", "<!-- openclaw-memory-promotion:x -->", "user: ", "## Conversation Summary", "a: b"),
    *("word", "水", "😀", "\ufeff", "\x0b", "\x85", "\u2028", "\r", "\r\n", "\n", "\n", "\n", "\n", "\n\n"),
]


def test_any_text_round_trips_and_is_cut_as_it_always_was():
    rng, cuts = Random(1), []
    for _ in range(3000):
        text = "".join(rng.choices(PIECES, k=rng.randrange(40)))
        parsed = blocks.parse(text)
        assert blocks.render(parsed) == text
        cuts += [(block.kind, block.line, block.subjects) for block in parsed]
    assert words.digest(ascii(cuts)) == "248021655086099a"  # a stored format


def test_any_bytes_round_trip_or_are_refused():
    rng, accepted = Random(2), 0
    for _ in range(3000):
        text = "".join(rng.choices(PIECES, k=rng.randrange(12)))
        data = bytearray(text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"])))
        if data and rng.random() < 0.5:
            data[rng.randrange(len(data))] = rng.randrange(256)
        with contextlib.suppress(BadFileError):
            decoded = decode(bytes(data), "file")
            assert decoded.encode(blocks.render(blocks.parse(decoded.text))) == data
            accepted += 1
    assert accepted > 1000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- a\n  - b\n\n  c\n- d\n", [("item", "- a\n  - b\n\n  c"), ("item", "- d")]),
        ("one\ntwo\n\nthree\n", [("paragraph", "one\ntwo"), ("paragraph", "three")]),
        ("| a |\n|---|\n| 1 |\n| 2 |\n", [("row", "| 1 |"), ("row", "| 2 |")]),
        ("```\n# no heading\n\n- no item\n```\n", [("fence", "```\n# no heading\n\n- no item\n```")]),
        ("```\ncode\n\n- a fact\n", [("fence", "```\ncode"), ("item", "- a fact")]),
        ("<!-- open\n\n- a fact\n", [("paragraph", "<!-- open"), ("item", "- a fact")]),
        ("---\ntitle: x\n---\n- a\n", [("item", "- a")]),
        ("- Use it, but\nonly here.\n- Next\n", [("item", "- Use it, but\nonly here."), ("item", "- Next")]),
        ("1. Ask\nAda first.\n  - then Ben\n", [("item", "1. Ask\nAda first.\n  - then Ben")]),
        ("- a\n**Ben**\n- b\n", [("item", "- a"), ("paragraph", "**Ben**"), ("item", "- b")]),
        ("- b\nStaging:\n- c\n", [("item", "- b"), ("paragraph", "Staging:"), ("item", "- c")]),
        ("- a\nSalary\n---\n- b\n", [("item", "- a"), ("item", "- b")]),
        ("We sold the van.\n---\n- b\n", [("paragraph", "We sold the van."), ("item", "- b")]),
        (
            "Run:\n\n    # a\n\n    b\nOk.\n",
            [("paragraph", "Run:"), ("fence", "    # a\n\n    b"), ("paragraph", "Ok.")],
        ),
        ("- a\n<<<<<<< HEAD\n- x\n\n## Shed\n=======\n- y\n>>>>>>> b\n- b\n", [("item", "- a"), ("item", "- b")]),
        ("---\n\nFirst words.\n\n---\n", [("paragraph", "First words.")]),
        (f"{PROMOTED}\n", [("item", PROMOTED)]),
        (
            "## Conversation Summary\nuser: a\nassistant: # B\n- c\n",
            [("turn", "user: a"), ("turn", "assistant: # B\n- c")],
        ),
    ],
)
def test_entries(text, expected):
    assert [(block.kind, block.text) for block in blocks.entries(text)] == expected


def test_heading_paths():
    found = blocks.entries("Top\n===\n## A ##\n### B\n- one\n## C#\n- two\n")
    assert [(block.headings, block.line) for block in found] == [(("Top", "A", "B"), 5), (("Top", "C#"), 7)]


def test_a_notice_is_no_entry_whatever_follows_its_lead():
    text = f"- a\n{blocks.WAITING_LEAD} 2 wait | Van\n|---|\n{blocks.HELD_LINE}\n"
    assert [block.line for block in blocks.parse(text) if block.kind == "notice"] == [2, 4]


def test_nesting_has_no_limit():
    assert len(blocks.entries("".join(f"{' ' * depth}- deep\n" for depth in range(3000)))) == 1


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
