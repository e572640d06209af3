import pytest

from _dream.markdown import pointers
from _dream.store.memory import Memory
from _dream.workspace import Workspace


def firm(text):
    return [pointer.target for pointer in pointers.find(text) if pointer.firm]


@pytest.mark.parametrize(
    "text",
    [
        "see memory/pump.md.",
        "(memory/pump.md)",
        "`memory/pump.md`",
        "**memory/pump.md**",
        '"./memory/pump.md"',
        "→memory/pump.md:12",
        "memory/pump.md#seals",
        "[Pump](memory/pump.md)",
        '[Pump](./memory/pump.md#seals "title")',
        "[Pump](<memory/pump.md>)",
        "[pump]: memory/pump.md",
        "详见memory/pump.md，谢谢",
        "（memory/pump.md）",
        "| pump | memory/pump.md |",
        "[score=0.8 source=memory/pump.md:3-5]",
    ],
)
def test_each_syntax(text):
    assert firm(text) == ["memory/pump.md"]


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("[[pump]]", "pump"),
        ("![[pump#Seals|the pump]]", "pump"),
        ("`memory/My Notes.md`", "memory/My Notes.md"),
        ("[x](memory/My%20Notes.md)", "memory/My Notes.md"),
        ("见memory/项目/水泵.md。", "memory/项目/水泵.md"),
    ],
)
def test_other_targets(text, target):
    assert firm(text) == [target]


@pytest.mark.parametrize(
    "text",
    [
        "memory/YYYY-MM-DD.md",
        "`memory/<topic>.md` or `memory/*.md`",
        "memory/projects/",
        "https://example.com/memory/pump.md",
        "[x](https://example.com/pump.md)",
        "/home/mara/other/memory/pump.md",
        "README.md",
        "memory/pump.md.bak",
        "if [[ -f x ]]",
        "`[[bin]]`",
        "```\n[[servers]]\n```",
        "[[1, 2]]",
        "[[reply_to_current]]",
    ],
)
def test_what_cannot_be_broken(text):
    assert firm(text) == []


@pytest.mark.parametrize("path", ["memory/pump.md", "memory/My Notes.md", "memory/a(1).md", "memory/水泵.md"])
def test_what_is_written_is_read_back(path):
    assert firm(f"- Topic: {pointers.written(path)}") == [path]


def test_blanking_takes_the_anchor_and_leaves_other_paths():
    assert pointers.blanked("memory/a1.md#step-2 or docs/b2.md").split() == ["or", "docs/b2.md"]


@pytest.mark.parametrize(
    ("text", "is_bare"),
    [
        ("- Home lab: see memory/homelab.md", True),
        ("- [[pump]], [[seals]]", True),
        ("- 水泵：详见 memory/水泵.md", True),
        ("- Ben is vegan, see memory/ben.md", False),
        ("- Garden", False),
    ],
)
def test_only_a_pointer(text, is_bare):
    assert pointers.is_bare(text, spare_words=0) == is_bare


@pytest.fixture
def links(ws):
    ws.write("MEMORY.md", "- [[Pump]]\n- memory/projects/\n")
    ws.write("memory/pump.md", "- [Seals](seals.md)\n")
    ws.write("memory/seals.md", "- back to memory/pump.md\n")
    ws.write("memory/projects/shed.md", "- [Pump](../pump.md)\n")
    ws.write("memory/orphan.md", "- memory/orphan.md\n")
    return pointers.Links(Memory(Workspace(str(ws))), {"memory/new.md": "# New\n"})


def test_broken(links):
    text = "[a](../pump.md) [[shed]] memory/new.md memory/gone.md [b](../../../up.md)"
    assert links.broken(text, "memory/projects/shed.md") == ["memory/gone.md", "../../../up.md"]


def test_chains_folders_and_cycles(links):
    assert links.unreachable(links.topics) == ["memory/new.md", "memory/orphan.md"]
