import pytest

from _dream.edits.syntax import Command, parse

CITED = ("L1", "L3", "L4", "M2")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "add memory/a.md > Notes from Kew > Ferns  from L1, L3-L4 M2\n\t- a\n\t  - b\n\n\t- c",
            Command("add", 1, (), CITED, "memory/a.md", ("Notes from Kew", "Ferns"), "", "- a\n  - b\n\n- c"),
        ),
        ("close M1 from L2\n  done", Command("close", 1, ("M1",), ("L2",), body="done")),
        ("Replace [M7] m9 from [L2]\n  - a", Command("replace", 1, ("M7", "M9"), ("L2",), body="- a")),
        (
            "move M1-3 to `./memory/a b.md` > ## Up to date",
            Command("move", 1, ("M1", "M2", "M3"), (), "memory/a b.md", ("Up to date",)),
        ),
        ("retire M4 because it came from nowhere", Command("retire", 1, ("M4",), reason="it came from nowhere")),
        ("retire M4 from L2 because closed", Command("retire", 1, ("M4",), ("L2",), reason="closed")),
        ("retire M4 because closed from L2", Command("retire", 1, ("M4",), ("L2",), reason="closed")),
        ("flag from L2\n  Why?", Command("flag", 1, (), ("L2",), body="Why?")),
        ("note: A quiet night.", Command("note", 1, body="A quiet night.")),
    ],
)
def test_forms(text, expected):
    assert parse(f"{text}\ndone", "f") == ([expected, Command("done", text.count("\n") + 2)], [])


def test_a_fence_around_the_file_is_ignored():
    commands, errors = parse("```text\nfit\ndone\n```\n", "f")
    assert ([command.verb for command in commands], errors) == (["fit", "done"], [])


@pytest.mark.parametrize(
    "line",
    [
        "- an unindented body",
        "add MEMORY.md from L1",
        "add from L1\n  - a",
        "replace L1\n  - a",
        "replace M9-M1\n  - a",
        "retire M1",
        "retire M1-M9999999 because all",
        "move M1",
        "fit\n  harder",
        "fit now",
        "close M1",
        "retire M1 to memory/a.md because old",
        "add MEMORY.md from L1\n  - a\n  retire M2 because old",
        "replace M1\n  - a\n  fit",
        "note\n  The van.\n  replace M13 from L1\n    - a",
    ],
)
def test_a_fault_names_its_line_and_its_fix(line):
    _, (error,) = parse(f"note\n  fine\n{line}\ndone\n", "f")
    assert (error.code, error.line) == ("EDIT_SYNTAX", 3) and error.next


def test_nothing_may_follow_done():
    assert [error.line for error in parse("done\nfit\n", "f")[1]] == [2]
