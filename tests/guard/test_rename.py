"""`rename`, and what goes with the last entry of a section or a file."""

import re

import pytest

from _dream.markdown import blocks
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


@pytest.mark.parametrize(("title", "teams"), [("# Falcon", ["## Team", "### Team"]), ("# Work", ["## Team"])])
def test_onto_a_file_that_exists_it_merges(home, title, teams):
    home.write("memory/old/work.md", FALCON.replace("# Falcon", title))
    home.append("MEMORY.md", "- Work: memory/old/work.md\n")
    home.dream("rename memory/old/work.md to memory/work.md\ndone\n")
    work = home.read("memory/work.md")
    assert re.findall("#+ Team", work) == teams and work.count("Ines") == len(teams) and "Spare\n- The spare" in work
    assert "old" not in home.read("MEMORY.md") and "memory/old/work.md" not in home.memory()


@pytest.mark.parametrize("title", ["", "# Staging\n", "# Notes\n"])
@pytest.mark.parametrize("heading", ["", "## Database\n"])
@pytest.mark.parametrize("command", ["rename memory/staging.md", "move {M:wipe}"])
def test_merged_entries_keep_their_subject(ws, title, heading, command):
    ws.write("MEMORY.md", "- Staging: memory/staging.md\n- Production: memory/production.md\n")
    ws.write("memory/staging.md", f"{title}{heading}- Safe to wipe.\n")
    ws.write("memory/production.md", "# Production\n## Database\n- Backed up nightly.\n")
    ws.dream(f"{command} to memory/production.md\ndone\n", "--tidy")
    backed_up, wiped = blocks.entries(ws.read("memory/production.md"))
    assert backed_up.headings == ("Production", "Database") and wiped.headings[1].startswith("Staging")


@pytest.mark.parametrize(
    "first",
    [
        "move {M:Other work} {M:NEVER} to memory/kestrel.md",
        "move {M:8081} to memory/kestrel.md",
        "close {M:8081} to memory/kestrel.md  from L1\n  now called Osprey",
        "rename memory/falcon.md to memory/kestrel.md",
        "rename memory/falcon.md > Team to memory/kestrel.md > Team",
    ],
)
def test_a_file_that_is_made_and_renamed_in_one_run_leaves_no_broken_pointer(home, first):
    home.write("MEMORY.md", INDEX.replace("NEVER deploy", "Read") + "- NEVERMORE is the van.\n")
    home.dream(f"{first}\nrename memory/kestrel.md to memory/harbour.md\ndone\n")
    assert "memory/harbour.md" in home.read("MEMORY.md") and b"kestrel.md" not in b"".join(home.memory().values())


@pytest.mark.parametrize(
    "commands",
    [
        "move {M:8081} {M:rack} {M:Ines} to memory/kestrel.md\nrename memory/kestrel.md to memory/harbour.md",
        "move {M:8081} to memory/kestrel.md > Hosts\nrename memory/kestrel.md > Hosts to memory/work.md > Hosts",
        "rename memory/falcon.md > Falcon to memory/work.md > Falcon",
    ],
)
def test_no_pointer_leads_to_a_file_that_was_emptied_on_the_way(home, commands):
    home.dream(f"{commands}\ndone\n")
    assert set(re.findall(r"memory/\w+\.md", home.read("MEMORY.md"))) <= set(home.memory())


def test_a_new_heading_may_rest_on_an_entry(ws):
    ws.write("MEMORY.md", "## Client (3 days/wk)\n- Works 2 days a week for them now.\n- They pay late.\n")
    ws.dream("rename MEMORY.md > Client (3 days/wk) to MEMORY.md > Client (2 days/wk)  from M1\ndone\n", "--tidy")
    assert "## Client (2 days/wk)\n- Works 2" in ws.read("MEMORY.md")


def test_a_heading_is_renamed_in_its_place(home):
    home.dream("rename memory/falcon.md > Hosts to memory/falcon.md > How to host\ndone\n")
    assert home.read("memory/falcon.md") == FALCON.replace("Hosts", "How to host")
    assert "falcon.md#how-to-host)" in home.read("MEMORY.md") and "#How to host|" in home.read("memory/work.md")


def test_a_section_goes_to_another_file_with_its_subsections(home):
    home.dream("rename memory/falcon.md > Hosts to memory/work.md > Servers\ndone\n")
    assert home.read("memory/falcon.md") == "# Falcon\n\n## Team\n- Ines leads it.\n"
    assert "## Servers\n* It runs on port 8081.\n\n### Spare\n" in home.read("memory/work.md")
    assert all(text in home.read("MEMORY.md") for text in ("(memory/work.md#servers)", "- Falcon: memory/falcon.md"))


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


@pytest.mark.parametrize("turned_down", ["", "add MEMORY.md > Projects  from L1\n  - Falcon is Osprey.\n"])
def test_a_rename_can_be_reviewed_and_approved_alone(home, turned_down):
    proposal = home.open("--review").finalize(f"rename memory/falcon.md to memory/osprey.md\n{turned_down}done\n")
    assert "memory/falcon.md" in home.memory()
    only = ["--only", *(item["id"] for item in proposal["held"] if item["change"] == "move")] if turned_down else []
    assert home.guard("approve", proposal["runId"], "--confirm", proposal["diffSha256"], *only, "--no-host")["ok"]
    assert "memory/falcon.md" not in home.memory() and "8081" in home.read("memory/osprey.md")
    assert "falcon" not in home.read("MEMORY.md").lower()


def test_an_emptied_heading_goes_and_one_that_was_always_empty_stays(home):
    home.append("memory/falcon.md", "\n## Ideas\n")
    home.dream("retire {M:rack 4}  because it was sold\ndone\n")
    assert "Spare" not in home.read("memory/falcon.md") and "## Ideas" in home.read("memory/falcon.md")
    assert home.guard("undo")["ok"] and "### Spare" in home.read("memory/falcon.md")


@pytest.mark.parametrize(
    ("label", "stays"), [("Shed", False), ("Shed (rakes, wall, …)", False), ("Ask Mira first", True)]
)
def test_an_emptied_file_goes_unless_an_entry_still_needs_it(home, label, stays):
    pointer = f"- {label}: memory/shed.md"
    home.append("MEMORY.md", f"{pointer}\n")
    home.write("memory/shed.md", "# Shed\n\n## Tools\n| Tool | Place |\n|---|---|\n| Rake | Wall |\n")
    home.dream("retire {M:Rake}  because it broke\ndone\n")
    assert ("memory/shed.md" in home.memory()) == (pointer in home.read("MEMORY.md")) == stays


def test_a_heading_that_is_emptied_does_not_go_along_with_its_file(home):
    home.dream("retire {M:rack 4}  because sold\nrename memory/falcon.md to memory/osprey.md\ndone\n", "--tidy")
    assert "Spare" not in home.read("memory/osprey.md")


def test_a_rename_does_not_hide_a_list_that_loses_its_label(home):
    home.append("memory/falcon.md", "\nAnna:\n- Likes tea.\n\nBen:\n- Likes jazz.\n")
    edits = "retire {M:Ben:}  because left\nrename memory/falcon.md to memory/osprey.md\ndone\n"
    assert "LAYOUT_DAMAGED" in codes(home.open("--tidy").finalize(edits))


@pytest.mark.parametrize("edit", ["move {M:Owes} to memory/work.md", "retire {M:Owes}  because paid"])
@pytest.mark.parametrize("pointer", ["Cleo", "Ask about the boat before you read up on her"])
def test_emptying_a_topic_with_no_title_breaks_no_pointer(home, edit, pointer):
    home.write("memory/cleo.md", "- Owes money.\n")
    home.append("MEMORY.md", f"- {pointer}: memory/cleo.md\n")
    assert home.dream(f"{edit}\ndone\n", "--tidy")["warnings"] == [] and home.json("dream_audit", home)["ok"]
