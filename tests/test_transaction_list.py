"""`transaction_list.py WS`, over runs of every release."""

import pytest

from support import scenes
from support.earlier_releases import BACKUPS, LONG_AGO, V3_RUN, v2_lock, v2_run, v3_lock, v3_run
from support.scratch import codes

INTENDED = {"MEMORY.md": "# Memory\n\n- Leeks are in bed 4.\n"}


def inventory(ws, *arguments):
    before = ws.tree()
    result = ws.json("transaction_list", ws, *arguments)
    assert ws.tree() == before
    return result


def test_an_empty_workspace(ws):
    listed = inventory(ws)
    assert listed["ok"] and listed["workspace"] == str(ws.root.resolve()) and listed["activeLock"] is None
    assert listed["unfinished"] == listed["transactions"] == listed["legacySnapshots"] == []


def test_every_status_of_v2_and_v3(ws):
    v2 = {"planned": "abort", "committing": "rollback", "committed": "rollback-available", "rolled_back": "none"}
    v3 = {"staged": "manual-inspection", "incomplete": "manual-reconciliation", "candidate_rejected": "none"}
    wanted = {v2_run(ws, status, INTENDED, f"v2.{status}"): remedy for status, remedy in v2.items()}
    wanted.update({v3_run(ws, status, INTENDED, f"v3.{status}"): remedy for status, remedy in v3.items()})
    wanted[v3_run(ws, "incomplete", {scenes.DIARY: ""}, reviewedAt=LONG_AGO, root="/moved")] = "none"
    ws.write(f"{BACKUPS}/20250101-0700/MEMORY.md.bak", "")
    ws.write(f"{BACKUPS}/README.txt", "")
    listed = inventory(ws)
    assert listed["ok"] and listed["legacySnapshots"] == ["20250101-0700"]
    assert {run["runId"]: run["recovery"] for run in listed["transactions"]} == wanted
    unfinished = {run["runId"] for run in listed["unfinished"]}
    assert unfinished == {"v2.planned", "v2.committing", "v3.staged", "v3.incomplete"}
    assert all(("command" in run) == (run["format"] == "v2") for run in listed["transactions"])


def test_a_v3_lock(ws):
    v3_lock(ws, v3_run(ws, "staged", INTENDED))
    listed = inventory(ws)
    lock = {"format": "v3", "runId": V3_RUN, "acquiredAt": LONG_AGO, "recovery": False, "expired": True}
    run = {"runId": V3_RUN, "format": "v3", "status": "staged", "createdAt": LONG_AGO, "reviewedAt": None}
    run.update(locked=True, unfinished=True, targets=["MEMORY.md"], recovery="manual-inspection")
    assert (listed["activeLock"], listed["transactions"], listed["warnings"]) == (lock, [run], [])


def test_a_v2_lock_and_then_both(ws):
    v2_lock(ws, v2_run(ws, "committing", INTENDED), recovery=True)
    listed = inventory(ws)
    assert (listed["activeLock"]["format"], listed["activeLock"]["recovery"]) == ("v2", True)
    assert listed["transactions"][0]["locked"]
    v3_lock(ws, V3_RUN)
    listed = inventory(ws)
    assert (listed["ok"], listed["mode"], listed["error"]["code"]) == (False, "audit-only", "LOCK_CONFLICT")
    assert codes(listed, "warnings") == ["STALE_LOCK"]


@pytest.mark.parametrize(
    "fields", [{"workspace": "/w"}, {"entries": []}, {"version": 2}, {"runId": "x"}, {"schema": 1}]
)
def test_a_mixed_or_conflicting_manifest_fails_the_listing_and_hides_no_other_run(ws, fields):
    v3_run(ws, "committed", INTENDED, **fields)
    v2_run(ws, "committed", INTENDED)
    listed = inventory(ws)
    assert listed["code"] == "MANIFEST_SCHEMA" and V3_RUN in listed["message"]
    assert [run["runId"] for run in listed["transactions"]] == ["curate.spring"]


def test_the_pages_of_a_long_history_leave_out_no_run(ws):
    intended = {f"memory/a-topic-with-quite-a-long-name-{number}.md": "" for number in range(9)}
    ids = [v3_run(ws, "staged" if number < 20 else "committed", intended, f"run-{number:02}") for number in range(32)]
    pages = range(1, inventory(ws)["pages"] + 1)
    assert sorted(run["runId"] for page in pages for run in inventory(ws, "--page", page)["transactions"]) == ids


@pytest.mark.parametrize("run", [v2_run, v3_run])
def test_show_compares_the_copies_of_an_earlier_release(ws, run):
    ws.write("MEMORY.md", "# Memory\n\n")
    assert "+- Leeks are in bed 4." in inventory(ws, "--show", run(ws, "committed", INTENDED))["diff"]
