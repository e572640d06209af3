"""`rename`, and what goes with the last entry of a section or a file."""

import pytest

from support.scratch import codes

INDEX = """# Memory

## Projects
- Falcon: memory/falcon.md
- NEVER deploy before reading [the notes](memory/falcon.md#hosts).
- Other work: memory/work.md
"""
FALCON = "# Falcon\n\n## Hosts\n\n* It runs on port 8081.\n\n### Spare\n- The spare is in rack 4.\n\n"
FALCON += "## Team\n- Ines leads it.\n"
WORK = "# Work\n\n## Team\n- Ines leads it.\n- See [[falcon#Hosts|hosts]], [more](falcon.md) and falconry.md.\n"


@pytest.fixture
def home(ws):
    for path, text in {"MEMORY.md": INDEX, "memory/falcon.md": FALCON, "memory/work.md": WORK}.items():
        ws.write(path, text)
    ws.log("- Falcon is now called Osprey.\n")
    return ws


def test_a_file_keeps_its_bytes_every_pointer_follows_and_undo_takes_it_back(home):
    before = home.memory()
    result = home.dream("rename memory/falcon.md to memory/osprey.md\ndone\n")
    assert result["warnings"] == [] and "memory/falcon.md" not in home.memory()
    assert home.read("memory/osprey.md") == FALCON.replace("Falcon", "Osprey")
    assert home.read("MEMORY.md").endswith(INDEX.replace("Falcon", "Osprey").replace("falcon", "osprey"))
    assert "[[osprey#Hosts|hosts]], [more](osprey.md) and falconry.md" in home.read("memory/work.md")
    assert home.guard("undo")["ok"] and home.memory() == before


def test_a_name_with_a_space_is_written_as_each_syntax_needs(home):
    assert home.dream("rename memory/falcon.md to memory/sea hawk.md\ndone\n")["warnings"] == []
    assert "`memory/sea hawk.md`" in home.read("MEMORY.md") and "(memory/sea%20hawk.md#hosts)" in home.read("MEMORY.md")


def test_onto_a_file_that_exists_it_merges(home):
    home.dream("rename memory/falcon.md to memory/work.md\ndone\n")
    work = home.read("memory/work.md")
    assert work.count("Ines leads it") == work.count("## Team") == 1 and "### Spare\n- The spare is in rack 4." in work
    assert "falcon" not in home.read("MEMORY.md").lower() and "memory/falcon.md" not in home.memory()


def test_a_heading_is_renamed_in_its_place(home):
    home.dream("rename memory/falcon.md > Hosts to memory/falcon.md > How to host\ndone\n")
    assert home.read("memory/falcon.md") == FALCON.replace("Hosts", "How to host")
    assert "falcon.md#how-to-host)" in home.read("MEMORY.md") and "#How to host|" in home.read("memory/work.md")


def test_a_section_goes_to_another_file_with_its_subsections(home):
    home.dream("rename memory/falcon.md > Hosts to memory/work.md > Servers\ndone\n")
    assert home.read("memory/falcon.md") == "# Falcon\n\n## Team\n- Ines leads it.\n"
    assert "## Servers\n* It runs on port 8081.\n\n### Spare\n" in home.read("memory/work.md")
    assert "(memory/work.md#servers)" in home.read("MEMORY.md") and "- Falcon: memory/falcon.md" in home.read(
        "MEMORY.md"
    )


@pytest.mark.parametrize("name", ["falcon", "osprey"])
def test_other_commands_may_use_either_name(home, name):
    home.dream(f"rename memory/falcon.md to memory/osprey.md\nadd memory/{name}.md  from L1\n  - Now Osprey.\ndone\n")
    assert all(text in home.read("memory/osprey.md") for text in ("Now Osprey", "8081", "rack 4"))
    assert "memory/falcon.md" not in home.memory()


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("memory/nothing.md to memory/a.md", "MISSING_PATH"),
        ("memory/falcon.md > Nothing to memory/falcon.md > A", "MISSING_PATH"),
        ("memory/falcon.md to memory/Falcon.md", "EDIT_SYNTAX"),
        ("memory/falcon.md > Hosts to memory/falcon.md > Hosts > Old", "EDIT_SYNTAX"),
        ("memory/falcon.md > Hosts to memory/work.md", "EDIT_SYNTAX"),
        ("memory/falcon.md", "EDIT_SYNTAX"),
        ("MEMORY.md to memory/a.md", "INVALID_WRITE_TARGET"),
        ("memory/2026-03-09.md to memory/a.md", "INVALID_WRITE_TARGET"),
        ("memory/falcon.md to memory/2026-03-01.md", "INVALID_WRITE_TARGET"),
    ],
)
def test_a_rename_that_cannot_be_is_refused(home, command, code):
    before = home.memory()
    assert codes(home.open().finalize(f"rename {command}\ndone\n")) == [code] and home.memory() == before


def test_a_rename_does_not_expose_a_private_file(home):
    home.configure(exclude=["falcon"])
    assert "PRIVATE_EXPOSED" in codes(home.open("--tidy").finalize("rename memory/falcon.md to memory/a.md\ndone\n"))


def test_a_file_that_only_the_owner_may_read_stays_so(home):
    (home.root / "memory/falcon.md").chmod(0o600)
    home.dream("rename memory/falcon.md to memory/osprey.md\ndone\n")
    assert not (home.root / "memory/osprey.md").stat().st_mode & 0o077
    assert home.guard("undo")["ok"] and not (home.root / "memory/falcon.md").stat().st_mode & 0o077


def test_a_rename_can_be_reviewed(home):
    proposal = home.open("--review").finalize("rename memory/falcon.md to memory/osprey.md\ndone\n")
    assert "memory/falcon.md" in home.memory()
    assert home.guard("approve", proposal["runId"], "--confirm", proposal["diffSha256"], "--no-host")["ok"]
    assert "memory/falcon.md" not in home.memory() and "8081" in home.read("memory/osprey.md")


def test_a_rename_is_approved_while_another_change_is_turned_down(home):
    edits = "rename memory/falcon.md to memory/osprey.md\nadd MEMORY.md > Projects  from L1\n  - Falcon is Osprey.\n"
    proposal = home.open("--review").finalize(edits + "done\n")
    moves = [each["id"] for each in proposal["held"] if each["change"] == "move"]
    assert home.guard("approve", proposal["runId"], "--confirm", proposal["diffSha256"], "--only", *moves, "--no-host")[
        "ok"
    ]
    assert "memory/falcon.md" not in home.memory() and "falcon" not in home.read("MEMORY.md").lower()


def test_an_emptied_heading_goes_and_one_that_was_always_empty_stays(home):
    home.append("memory/falcon.md", "\n## Ideas\n")
    home.dream("retire {M:rack 4}  because it was sold\ndone\n")
    assert "Spare" not in home.read("memory/falcon.md") and "## Ideas" in home.read("memory/falcon.md")
    [page] = home.tree(".backup/memory-dreams/ledger").values()
    assert b"### Spare" in page and b"by hand" not in page


@pytest.mark.parametrize(
    ("pointer", "stays"), [("- Shed: memory/shed.md", False), ("- Ask Mira first: memory/shed.md", True)]
)
def test_an_emptied_file_goes_unless_an_entry_still_needs_it(home, pointer, stays):
    home.append("MEMORY.md", f"{pointer}\n")
    home.write("memory/shed.md", "# Shed\n\n## Tools\n| Tool | Place |\n|---|---|\n| Rake | Wall |\n")
    home.dream("retire {M:Rake}  because it broke\ndone\n")
    assert ("memory/shed.md" in home.memory()) == (pointer in home.read("MEMORY.md")) == stays


def test_entries_right_under_a_merged_title_keep_their_subject(ws):
    ws.write("MEMORY.md", "# Memory\n\n- memory/van.md, memory/shed.md\n")
    ws.write("memory/van.md", "# Van\n\n- It is blue.\n")
    ws.write("memory/shed.md", "# Shed\n\n- It is green.\n")
    ws.dream("rename memory/van.md to memory/shed.md\ndone\n", "--tidy")
    assert ws.read("memory/shed.md").split() == "# Shed - It is green. ## Van - It is blue.".split()
