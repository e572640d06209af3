import contextlib
from random import Random

import pytest

from _dream.encoding import decode
from _dream.errors import BadFileError
from _dream.markdown import blocks

PIECES = [
    *("# ", "## ", "- ", "1. ", "  ", "\t", "> ", "| a | b |", "|---|---|", "```", "~~~", "---", "===", "<!--", "-->"),
    *("<!-- trigger: x -->", "<!-- openclaw-memory-promotion:x -->", "user: ", "## Conversation Summary", "a: b"),
    *("word", "水", "😀", "\ufeff", "\x0b", "\x85", "\u2028", "\r", "\r\n", "\n", "\n", "\n", "\n", "\n\n"),
]


def test_any_text_round_trips():
    rng = Random(1)
    for _ in range(3000):
        text = "".join(rng.choices(PIECES, k=rng.randrange(40)))
        assert blocks.render(blocks.parse(text)) == text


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
        (
            "<!-- openclaw-memory-promotion:k -->\n- a\n<!-- trigger: t -->\n",
            [("item", "<!-- openclaw-memory-promotion:k -->\n- a\n<!-- trigger: t -->")],
        ),
        (
            "## Conversation Summary\nuser: hi\nassistant: ## Options\n- jute\n",
            [("turn", "user: hi"), ("turn", "assistant: ## Options\n- jute")],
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
