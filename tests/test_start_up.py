"""What keeps a command quick to start: stand-ins for `typing`, and one pass over the names in memory/."""

from __future__ import annotations

import os
import re
import subprocess
import sys

import pytest

from _dream.hints import NamedTuple
from _dream.workspace import Workspace
from support import SCRIPTS


class Bed(NamedTuple):
    """A bed."""

    number: int
    crop: str = "leeks"

    @property
    def label(self):
        return f"{self.number}: {self.crop}"


def test_a_record_is_a_named_tuple_with_its_defaults_and_methods():
    assert Bed(4) == (4, "leeks")
    assert Bed(4)._replace(crop="beans").label == "4: beans"
    assert (repr(Bed(4)), Bed.__doc__) == ("Bed(number=4, crop='leeks')", "A bed.")
    with pytest.raises(AttributeError):
        Bed(4).colour = "red"


def test_a_night_never_imports_typing(ws):
    def guard(*arguments):
        command = [sys.executable, "-S", "-X", "importtime", SCRIPTS / "run_guard.py", *arguments]
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", env=ws.environment(), check=True, timeout=300
        )
        loaded = re.findall(r"\| +(\S+)\n", done.stderr)
        assert "_dream.hints" in loaded
        assert "typing" not in loaded
        return done.stdout

    ws.log("- The gate sticks.\n")
    run_id = guard("start", ws.root, "--no-host").split()[1].rstrip(",")
    ws.write(f".backup/memory-dreams/{run_id}/edits.txt", "add MEMORY.md > Home  from L1\n  - The gate sticks.\ndone\n")
    assert '"committed"' in guard("finalize", ws.root, run_id)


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
