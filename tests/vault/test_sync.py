import os
import random
import re

import pytest

from _dream import files
from _dream.config import Settings
from _dream.workspace import Workspace
from _vault import sync as syncing
from _vault.folder import notes_holding
from support import fake_secrets
from support.scratch import Scratch, codes

INDEX = """# MEMORY.md

## People

### Ada Lovelace
- Keeps the books. <!-- importance: 7 -->

### Bo
- Waters the Garden on Fridays.

## Tools
- The NAS runs backups; see memory/garden.md.
"""
PLAN = "# Task Plan: New roof\n## Goal\nA dry attic.\n## Phase 1: Quotes ✅\n## Phase 2: Build ⬜\n"
ADA = "People/Ada Lovelace.md"
NOTES = [ADA, "People/Bo.md", "Plans/roof.md", "Projects/Garden.md", "Tools/Tools.md"]


@pytest.fixture
def vault(ws, tmp_path):
    vault = Scratch(tmp_path / "my vault")
    ws.configure(obsidian={"enabled": True, "vaultPath": str(vault)})
    ws.write("MEMORY.md", INDEX)
    ws.write("memory/garden.md", "# Garden\n\n## Pump\n- It drips.\n")
    ws.write("roof/task_plan.md", PLAN)
    ws.log("- A log is not curated.\n")
    return vault


def sync(ws):
    """Every sync is also checked to leave the workspace alone, and the next one nothing to do."""
    before = ws.memory()
    result = ws.json("vault_sync", ws, "--apply")
    again = syncing.run(Workspace(str(ws)), apply=False)
    assert result["applied"] and ws.memory() == before
    assert again["created"] == again["updated"] == again["emptied"] == []
    return result


@pytest.mark.parametrize("settings", [{}, {"enabled": True}, {"enabled": False, "vaultPath": "/nowhere"}])
def test_it_is_off_until_configured(ws, settings):
    ws.configure(obsidian=settings)
    before = ws.tree()
    result = ws.json("vault_sync", ws, "--apply")
    assert result["ok"] and not result["enabled"] and not result["applied"]
    assert "is off" in result["summary"]
    assert ws.tree() == before


def test_memory_and_plans_become_linked_notes_after_a_preview_and_a_second_sync_changes_no_byte(ws, vault):
    preview = ws.json("vault_sync", ws)
    assert (preview["created"], preview["applied"]) == (NOTES, False) and preview["next"].endswith("--apply")
    assert "+- It drips." in preview["diff"] and "+- It drips." in ws.run("vault_sync", ws, "--text").stdout
    assert list(vault.root.iterdir()) == []
    assert sync(ws)["created"] == sorted(vault.tree()) == NOTES
    assert all(re.match(r"#\w+( #\w+)*\n", vault.read(path)) for path in NOTES)
    assert "# Ada Lovelace\n\n- Keeps the books.\n" in vault.read(ADA)
    assert "## Related\n\n- [[Garden]]" in vault.read("People/Bo.md")
    assert "see [[Garden]]." in vault.read("Tools/Tools.md")
    assert "| 1 | Quotes | complete |\n| 2 | Build | pending |" in vault.read("Plans/roof.md")
    assert "not curated" not in str(vault.tree())
    before = vault.tree(), [(vault.root / path).stat().st_ino for path in NOTES]
    ws.now = "2027-01-01T00:00:00Z"
    result = sync(ws)
    assert (result["unchanged"], result["diff"]) == (NOTES, "")
    assert (vault.tree(), [(vault.root / path).stat().st_ino for path in NOTES]) == before


@pytest.mark.parametrize("source", ["MEMORY.md", "memory/homelab.md"])
def test_a_section_shares_its_topics_note_which_waits_while_either_is_unreadable(ws, vault, source):
    ws.append("MEMORY.md", "## Home lab\n- The rack hums.\n- Home lab: memory/homelab.md\n")
    ws.append("MEMORY.md", "## Topics\n- Garden: memory/garden.md\n- See [[homelab]]\n")
    ws.append("MEMORY.md", "## Ben\n- Vegan, see memory/garden.md\n")
    ws.write("memory/homelab.md", "# Homelab\n\n- The switch has 8 ports.\n")
    assert set(sync(ws)["created"]) == {*NOTES, "Projects/Ben.md", "Projects/Homelab.md"}
    note, before = vault.read("Projects/Homelab.md"), vault.tree("Projects/Home", "People")
    assert "The rack hums" in note and "8 ports" in note and "[[Homelab]]" not in note
    ws.write(source, "Grüße".encode("latin-1"))
    assert codes(sync(ws), "warnings") == ["ENCODING_AMBIGUOUS"] and vault.tree("Projects/Home", "People") == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_owners_note_of_the_same_name_keeps_its_bytes(ws, vault, encoding, line_end):
    own = "---\naliases: [Ada]\n---\nMet in Köln.".replace("\n", line_end).encode(encoding)
    note = vault.write("people/ada lovelace.md", own)
    result = sync(ws)
    assert result["updated"] == ["people/ada lovelace.md"]
    assert "Köln" not in result["diff"]
    note.write_bytes((note.read_bytes().decode(encoding) + "Mine too.").encode(encoding))
    ws.write("MEMORY.md", INDEX.replace("the books", "the bees"))
    sync(ws)
    text = note.read_bytes().decode(encoding)
    assert note.read_bytes().startswith(own) and text.endswith(f"-->{line_end}Mine too.")
    assert "the bees" in text and "the books" not in text
    assert text.count("\n") == text.count(line_end)


@pytest.mark.parametrize(
    ("old", "new"), [("the books", "my books"), (r"<!-- \S+:end.*", ""), (r"<!-- \S+:begin.*", ""), (" v1 ", " v2 ")]
)
def test_a_hand_edit_is_a_conflict_that_costs_one_note(ws, vault, old, new):
    sync(ws)
    edited = re.sub(old, new, vault.read(ADA))
    vault.write(ADA, edited)
    ws.write("MEMORY.md", INDEX.replace("the books", "the bees").replace("Fridays", "Mondays"))
    result = sync(ws)
    assert [conflict["file"] for conflict in result["conflicts"]] == [ADA]
    assert (result["created"], result["updated"]) == ([], ["People/Bo.md"])
    assert vault.read(ADA) == edited
    vault.write(ADA, "My own words.\n")
    assert sync(ws)["updated"] == [ADA]


def test_changed_line_ends_are_no_edit_and_a_moved_note_is_followed(ws, vault):
    sync(ws)
    vault.write("Friends/Boris.md", vault.read("People/Bo.md").replace("\n", "\r\n"))
    (vault.root / "People/Bo.md").unlink()
    ws.write("MEMORY.md", INDEX.replace("Fridays", "Mondays"))
    result = sync(ws)
    assert (result["created"], result["updated"], result["conflicts"]) == ([], ["Friends/Boris.md"], [])


def test_what_left_memory_leaves_the_vault_but_the_note_stays(ws, vault):
    ws.append("memory/garden.md", "- Ask [[Ada Lovelace]].\n")
    sync(ws)
    vault.append(ADA, "Mine.\n")
    settings = Settings(vault_path=str(vault))
    assert notes_holding(settings, lambda text: "Lovelace" in text) == [ADA, "Projects/Garden.md"]
    ws.write("MEMORY.md", re.sub(r"### Ada.*\n.*\n", "", INDEX))
    ws.write("memory/garden.md", "# Garden\n- It drips.\n")
    assert sync(ws)["emptied"] == [ADA]
    assert notes_holding(settings, lambda text: "Lovelace" in text or "books" in text) == []
    assert vault.read(ADA).endswith("Mine.\n")
    for path in (None, "", "relative", "/no/such/vault", "/nul\0"):
        assert notes_holding(Settings(vault_path=path), lambda text: True) == []


def test_a_former_title_leaves_the_links_too(ws, vault):
    sync(ws)
    ws.write("memory/garden.md", "# Yard\n- It drips.\n")
    result = sync(ws)
    assert (result["created"], result["emptied"]) == (["Projects/Yard.md"], ["Projects/Garden.md"])
    assert "Garden" not in vault.read("Tools/Tools.md") + vault.read("Projects/Garden.md")


def test_a_section_that_moves_to_a_topic_keeps_its_note(ws, vault):
    sync(ws)
    ws.write("MEMORY.md", INDEX.partition("## Tools")[0])
    ws.write("memory/tools.md", "# Tools\n- The NAS runs backups.\n")
    result = sync(ws)
    assert (result["created"], result["updated"]) == ([], ["Tools/Tools.md"])
    assert vault.read("Tools/Tools.md").count("NAS") == 1


def test_titles_become_distinct_safe_names(ws, vault, tmp_path):
    titles = ["../../out", "/etc/x", "a:b", "a?b", "Cafe\u0301", "CAFÉ", "..", ".hidden", "NUL", "长" * 200, "[[x|y]]"]
    ws.write("MEMORY.md", "".join(f"## {title}\n- Fact {number}.\n" for number, title in enumerate(titles)))
    sync(ws)
    names = [path.removeprefix("Projects/") for path in vault.tree("Projects/")]
    assert len({name.casefold() for name in names}) == len(titles) + 1
    assert all(re.fullmatch(r"[^./:?\[][^/:?\[]*\.md", name) and len(name.encode()) < 140 for name in names)
    assert {"Café.md", "CAFÉ (2).md", "_NUL.md"} <= set(names)
    assert sorted(os.listdir(tmp_path)) == ["my vault", "workspace"]


def test_every_wikilink_resolves(ws, vault):
    vault.write("Books/Bo.md", "A novel.")
    vault.write("Recipes/Soup.md", "Hot.")
    ws.write("memory/servers.md", "# Servers\n## Attic\n- Sleeps.\n## Cellar\n- Hums.\n")
    links = "- [[gone|the shed]], ![[lost.png]], [[soup#Salt]], [[Bo]], [me](garden.md), `[[ -f x ]]`\n"
    ws.append(
        "memory/garden.md", f"{links}- Machines: memory/servers.md\n\n| Who |\n|---|\n| [[Ada Lovelace\\|Ada]] |\n"
    )
    sync(ws)
    text = vault.read("Projects/Garden.md")
    assert r"- \[[gone|the shed]], !\[[lost.png]], [[soup#Salt]], [[People/Bo|Bo]], [[Garden|me]], `[[ -f x ]]`" in text
    assert "| [[Ada Lovelace\\|Ada]] |" in text and "- Machines: [[Attic]], [[Cellar]]\n" in text


def test_imitated_markers_are_only_text(ws, vault):
    sync(ws)
    genuine = vault.read(ADA).partition("\n\n")[2]
    own = f"How it looks:\n```\n{genuine}```\n<!-- signal-dreaming:begin -->\n<!-- signal-dreaming:end -->\n"
    vault.write("Help.md", own)
    ws.append("memory/garden.md", f"\n```\n{genuine}```\n\n{genuine}")
    ws.write("MEMORY.md", INDEX.replace("the books", "the bees"))
    result = sync(ws)
    assert (result["updated"], result["conflicts"]) == ([ADA, "Projects/Garden.md"], [])
    assert vault.read("Projects/Garden.md").count("<!-- signal-dreaming:") == 2
    assert vault.read("Help.md") == own


def test_neither_a_secret_nor_an_excluded_entry_crosses(ws, vault):
    key = "ghp_" + fake_secrets.chars(random.Random(1), fake_secrets.ALNUM, 36)
    ws.configure(targets={"obsidian": {"enabled": True, "vaultPath": str(vault)}}, exclude=["books"])
    ws.append("MEMORY.md", f"## Key {key}\n- Use {key}\n- The password is [[Tr0ub4dor&3x]]\n")
    ws.write(f"memory/{key}.md", "- A note.\n")
    ws.write(f"{key}/task_plan.md", PLAN.replace("Quotes", key))
    seen = str(sync(ws)) + str(vault.tree())
    assert key[4:] not in seen and "Tr0ub4dor" not in seen
    assert "- Use [secret]" in seen and "Keeps the books" not in seen


def test_links_and_odd_files_in_the_vault_are_conflicts(ws, vault, tmp_path):
    outside = Scratch(tmp_path / "outside")
    target = outside.write("note.md", "Not in the vault.")
    vault.write("People/Bo.md", "Grüße".encode("latin-1"))
    vault.write("Plans", "A file.")
    (vault.root / ADA).symlink_to(target)
    (vault.root / "Tools").symlink_to(outside.root)
    result = sync(ws)
    assert sorted(codes(result, "conflicts")) == ["ENCODING_AMBIGUOUS", "PATH_TYPE", "SYMLINK_OUTPUT", "SYMLINK_OUTPUT"]
    assert result["created"] == ["Projects/Garden.md"]
    assert outside.tree() == {"note.md": b"Not in the vault."}


def test_two_workspaces_can_share_a_vault(ws, vault, tmp_path):
    other = Scratch(tmp_path / "workspace-work")
    other.configure(obsidian={"enabled": True, "vaultPath": str(vault)})
    other.write("MEMORY.md", "## Tools\n- A laptop.\n")
    sync(ws)
    result = sync(other)
    assert (result["created"], result["emptied"]) == (["Tools/Tools (2).md"], [])
    assert codes(result, "warnings") == ["VAULT_SHARED"]
    assert sync(ws)["unchanged"] == NOTES


def test_the_workspace_may_be_the_vault(ws, vault):
    ws.configure(obsidian={"enabled": True, "vaultPath": str(ws)})
    sync(ws)
    ws.log(ws.read(ADA))
    ws.write("MEMORY.md", INDEX.replace("the books", "the bees"))
    assert sync(ws)["updated"] == [ADA]


def test_an_unusable_vault_or_a_half_finished_commit_is_an_error(ws, vault):
    ws.write("logs/signal-dreaming/journal.json", "{}")
    result = ws.json("vault_sync", ws, "--apply")
    assert result["code"] == "RECOVERY_PENDING" and "run_guard.py start" in result["next"] and vault.tree() == {}
    (ws.root / "logs/signal-dreaming/journal.json").unlink()
    missing = dict.fromkeys((f"{ws}/gone", f"{ws}/MEMORY.md"), "VAULT_MISSING")
    for path, code in {**missing, f"{ws}/memory": "INVALID_WRITE_TARGET", "x": "CONFIG_INVALID"}.items():
        ws.configure(obsidian={"enabled": True, "vaultPath": path})
        before = ws.tree()
        assert ws.json("vault_sync", ws, "--apply")["code"] == code and ws.tree() == before


def test_a_failed_write_or_a_late_edit_costs_one_note(ws, vault, monkeypatch):
    write = files.write

    def troubled(path, data):
        if path.endswith(ADA):
            vault.write("People/Bo.md", "Typed just now.")
            raise OSError(28, "No space left on device")
        write(path, data)

    monkeypatch.setattr(files, "write", troubled)
    result = syncing.run(Workspace(str(ws)), apply=True)
    assert not result["ok"] and codes(result) == ["VAULT_WRITE_FAILED", "VAULT_CONFLICT"]
    assert result["created"] == NOTES[2:]
    assert vault.read("People/Bo.md") == "Typed just now."


def test_a_large_sync_prints_a_bounded_result(ws, vault):
    for number in range(300):
        ws.write(f"memory/topic-{number}.md", "- A fact worth keeping.\n")
    result = ws.json("vault_sync", ws)
    assert "305 created" in result["summary"] and "diff" in result["truncated"]
    assert ws.run("vault_sync", ws, "--text").stdout.endswith("[cut to fit]\n")


@pytest.mark.parametrize(("text", "has_note"), [("dry attic", True), ("Phase 2: Build", True), ("New roof", False)])
@pytest.mark.parametrize("way", ["exclude", "forget"])
def test_a_plan_loses_what_is_excluded_or_forgotten(ws, vault, way, text, has_note):
    word = text.split()[-1] if has_note else text
    sync(ws)
    assert word in vault.read("Plans/roof.md")
    if way == "exclude":
        ws.configure(obsidian={"enabled": True, "vaultPath": str(vault)}, exclude=[text])
    else:
        assert ws.forget(text)["ok"]
    assert text not in sync(ws)["diff"]
    note = vault.read("Plans/roof.md")
    assert word not in note and ("Quotes" in note) == has_note


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("- Run if [[ -f y ]]; then go", r"- Run if \[[ -f y ]]; then go"),
        ("- Use [[ -n $a || -z $b ]], [[:alpha:]], r[[a]]", r"- Use \[[ -n $a || -z $b ]], \[[:alpha:]], r\[[a]]"),
        ("- Post in #ops-alerts, in **#ffcc00** or #3d", r"- Post in \#ops-alerts, in **\#ffcc00** or \#3d"),
        ("- Type %% for a percent sign", r"- Type \%\% for a percent sign"),
        ("- The password is [[ Tr0ub4dor&3x ]]", "[secret]"),
        (r"- C#, #12, 5%, \#done, https://a.example/#top, `#ops %%`, ``a ` #b``", None),
        ("\n## Script\n\n    test [[ -f y ]] #check %%", "\n    test [[ -f y ]] #check %%"),
    ],
)
def test_text_stays_text(ws, vault, text, shown):
    ws.append("memory/garden.md", f"{text}\n")
    sync(ws)
    assert (shown or text) in vault.read("Projects/Garden.md")
