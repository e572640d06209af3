"""What each release has written, every later one opens whole. tests/freeze.py makes the files."""

import json
import re

import pytest

from support.scenes import DIARY, next_night
from support.scratch import REPO, SCRIPTS, Scratch, offered

RELEASES = sorted((REPO / "tests/frozen").glob("*.json"))
NEW = "- The compost was turned."


@pytest.fixture(params=RELEASES, ids=lambda file: file.stem)
def thaw(request, tmp_path):
    def workspace_at(moment):
        tree = {}
        for name, changed in json.loads(request.param.read_bytes()).items():
            tree.update(changed)
            if name == moment:
                break
        ws = Scratch(tmp_path / "workspace")
        for path, text in tree.items():
            if text is not None:
                ws.write(path, text)
        return ws

    return workspace_at


def open_run(ws):
    return ws.json("transaction_list", ws)["unfinished"][0]["runId"]


def test_the_proposal_is_approved_and_the_next_night_reads_nothing_twice(thaw):
    ws = thaw("waiting")
    proposal = ws.start()["proposal"]
    assert ws.guard("approve", proposal["runId"], "--confirm", proposal["diffSha256"])["status"] == "committed"
    assert "- The hose burst." in ws.read("MEMORY.md")
    (ws.root / "logs/signal-dreaming/seen.json").unlink()  # so that the cursor has to know every block
    assert offered(next_night(ws)) == [NEW]
    assert re.findall(r"Dream #(\d+)", ws.read(DIARY)) == ["1", "2", "3", "4", "5"]


def test_the_last_run_is_undone(thaw):
    ws = thaw("open")
    ws.now = "2026-03-10T09:00:00Z"
    assert ws.guard("undo")["ok"] and ws.guard("undo")["ok"]
    assert "Alder" in ws.read("MEMORY.md") and "hose" not in ws.read("MEMORY.md")
    brief = next_night(ws)
    assert sorted(offered(brief)) == ["- Seeds come from Birch now.", NEW, "- The gate squeaks.", "- The hose burst."]
    assert "recalled 1x" in brief


def test_the_ledger_the_diffs_and_the_checkpoint_are_read(thaw):
    ws = thaw("waiting")
    (change,) = ws.json("transaction_list", ws, "--why", "pump drips")["history"]
    assert change["change"] == "replace" and "pump was replaced" in change["sources"][0]["quote"]
    assert "+- Leeks are in bed 4." in ws.json("transaction_list", ws, "--show", change["runId"])["diff"]
    assert "Plant the leeks" in ws.run("checkpoint", "show", ws).stdout
    assert ws.json("dream_audit", ws)["ok"]


def test_one_change_of_an_earlier_run_is_undone(thaw):
    ws = thaw("staged")
    next_night(ws)
    (change,) = ws.json("transaction_list", ws, "--why", "drips pump")["history"]
    assert ws.guard("undo", change["runId"], "--only", change["id"])["status"] == "undone"
    assert (
        "pump drips" in ws.read("MEMORY.md") and NEW in ws.read("MEMORY.md") and "Leeks" in ws.read("memory/garden.md")
    )


def test_what_was_forgotten_stays_forgotten(thaw):
    ws = thaw("staged")
    ws.append("memory/2026-03-10.md", "- Jonas owes us a ladder still.\n")
    assert offered(next_night(ws)) == ["- Kale is in bed 5.", NEW]


def test_what_is_held_is_approved(thaw, request):
    ws = thaw("cut off")
    assert ws.start()["noop"]
    held = ws.json("dream_audit", ws)["health"]["held"]
    assert len(held) == ("1.0.0" not in request.node.name)
    for change in held:
        assert ws.guard("approve", change["runId"], "--confirm", change["diffSha256"], "--no-host")["ok"]
        assert change["text"] in ws.read("MEMORY.md")


def test_the_open_run_is_finalized(thaw):
    ws = thaw("open")
    assert "The gate squeaks." in ws.guard("page", open_run(ws), 1)["brief"]
    assert ws.guard("finalize", open_run(ws))["status"] == "committed" and "gate squeaks" in ws.read("MEMORY.md")


def test_the_commit_that_was_cut_off_is_finished(thaw):
    ws = thaw("cut off")
    assert "Dream #5" not in ws.read(DIARY)
    assert ws.start()["noop"] and "Dream #5" in ws.read(DIARY)


def test_the_staged_run_is_finalized(thaw):
    ws = thaw("staged")
    result = ws.guard("finalize", open_run(ws), ws.root / "entry.json", "--semantic-review-confirmed")
    assert result["status"] == "committed" and not result["more"] and "Kale" in ws.read("memory/garden.md")


def test_every_format_is_documented_and_every_stored_one_is_frozen():
    def named(files):
        return {
            name for file in files for name in re.findall(r"signal-dreaming\.([a-z-]+\.v\d+)", file.read_text("utf-8"))
        }

    stored, _, printed = (REPO / "references/formats.md").read_text("utf-8").partition("Printed but not stored")
    formats = named(SCRIPTS.rglob("*.py"))
    assert len(formats) > 10 and [name for name in formats if f"`{name}`" not in stored + printed] == []
    assert {name for name in formats if f"`{name}`" in stored} <= named(RELEASES)
