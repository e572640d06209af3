"""A section of the index gets a note only if it has something of its own to say."""

import pytest

from _dream.workspace import Workspace
from _vault import pages
from _vault import sync as syncing
from support.scratch import Scratch

INDEX = """# Memory

## Home lab
- The rack hums.
- Home lab: memory/homelab.md

## Topics
- Garden: memory/garden.md
- See [[homelab]]

## Ben
- Vegan, see memory/garden.md
"""
SHARED = "Projects/Homelab.md"


@pytest.fixture
def vault(ws, tmp_path):
    vault = Scratch(tmp_path / "vault")
    ws.configure(obsidian={"enabled": True, "vaultPath": str(vault)})
    ws.write("MEMORY.md", INDEX)
    ws.write("memory/homelab.md", "# Homelab\n\n- The switch has 8 ports.\n")
    ws.write("memory/garden.md", "# Garden\n\n- Beans.\n")
    return vault


def sync(ws):
    return ws.json("vault_sync", ws, "--apply")


def test_pointers_get_no_note_and_a_topic_shares_its_own(ws, vault):
    assert sync(ws)["created"] == ["Projects/Ben.md", "Projects/Garden.md", SHARED]
    note = vault.read(SHARED)
    assert "The rack hums" in note and "8 ports" in note and "[[Homelab]]" not in note


def test_a_vault_with_a_note_for_each_carries_on(ws, vault, monkeypatch):
    monkeypatch.setattr(pages, "_joined", lambda found, _: found)
    syncing.run(Workspace(str(ws)), apply=True)
    monkeypatch.undo()
    vault.write("Projects/Home lab.md", vault.read("Projects/Home lab.md") + "\nMy own words.\n")
    result = sync(ws)
    assert (result["created"], result["updated"], result["conflicts"]) == ([], [SHARED], [])
    assert result["emptied"] == ["Projects/Home lab.md", "Projects/Topics.md"]
    assert "My own words." in vault.read("Projects/Home lab.md") and "The rack hums" in vault.read(SHARED)
    assert sync(ws)["updated"] == []


@pytest.mark.parametrize("source", ["MEMORY.md", "memory/homelab.md"])
def test_a_shared_note_waits_while_either_source_is_unreadable(ws, vault, source):
    sync(ws)
    before = vault.read(SHARED)
    (ws.root / source).write_bytes(b"- A stray \x00 in the text.\n- And more.\n")
    result = sync(ws)
    assert result["warnings"] and not result["created"] and vault.read(SHARED) == before
