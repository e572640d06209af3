"""The listing of memory/: which names are logs, topics and folders."""

from __future__ import annotations

import os

from _dream.workspace import Workspace


def test_the_listing_tells_logs_topics_and_folders_apart(ws):
    logs = [
        "2026-03-01.md",
        "2026-03-02-roof.MD",
        "2026-03-03 a\nb.md",
        "old/2026-01-01.md",
        "2026-02-01/2026-02-01.md",
    ]
    topics = ["about 2026-03-01.md", "garden.md", "node.md/setup.md", "old/sessions/list.md"]
    others = ["2026-03-04.md.bak", "2026-03-05.txt", ".hidden/a.md", "Dreaming/2026-03-06.md", "dream-log.md"]
    others += ["unconfirmed.md"]
    for name in logs + topics + others:
        ws.write(f"memory/{name}", "- A note.\n")
    os.symlink("old", ws.root / "memory/link")
    listing = Workspace(str(ws.root)).listing
    assert listing.logs == {f"memory/{name}": name.rpartition("/")[2] for name in logs}
    assert listing.topics == [f"memory/{name}" for name in topics]


def test_a_folder_with_the_name_of_a_log_is_named_and_costs_no_night(ws):
    (ws.root / "memory/2026-03-08.md").mkdir(parents=True)
    ws.log("- The gate sticks.\n")
    brief = ws.open().brief
    assert "memory/2026-03-08.md is not a regular file" in brief
    assert "The gate sticks." in brief
