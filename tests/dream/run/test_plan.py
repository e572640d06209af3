"""`delta_state.py plan`. Other programs read its keys."""

import hashlib
import json
from datetime import date, timedelta

import pytest

from support import scenes
from support.scenes import DIARY, Staged


def logs(ws, count):
    """One for each day, up to today."""
    days = [(date(2026, 3, 10) - timedelta(days=ago)).isoformat() for ago in reversed(range(count))]
    for day in days:
        ws.log("- Watered the beds.\n", day)
    return [f"memory/{day}.md" for day in days]


def selected(plan):
    return [log["path"] for log in plan["selectedLogs"]]


def index_of(ws, size):
    entries = "# Memory\n\n" + "".join(f"- Bed {number} holds beans.\n" for number in range(300))
    ws.write("MEMORY.md", f"{entries}- {'ab ' * size}"[: size - 1] + "\n")


def test_the_first_plan_takes_seven_days_and_writes_nothing(ws):
    paths, before = logs(ws, 30), ws.tree()
    plan = json.loads(ws.run("delta_state", "plan", ws).stdout)
    assert selected(plan) == paths[-7:] and ws.tree() == before
    assert plan["selectedLogs"][0]["sha256"] == hashlib.sha256(b"- Watered the beds.\n").hexdigest()
    assert plan["selectedLogs"][0]["mtimeMs"] == (ws.root / paths[-7]).stat().st_mtime_ns // 10**6
    wanted = {
        "schema": "signal-dreaming.delta-plan.v3",
        "createdAt": "2026-03-10T07:00:00.000Z",
        "root": str(ws.root.resolve()),
        "mode": "bootstrap",
        "fullHistory": False,
        "limits": {"bootstrapDays": 7, "maxLogs": 32, "maxBytes": 524288},
        "bootstrapCutoff": "2026-03-04",
        "discoveredLogs": 30,
        "olderLogs": 23,
        "deferredLogs": [],
        "selectedBytes": 7 * 20,
        "batchCapped": False,
        "noop": False,
        "stateBefore": None,
        "diary": {"entryCount": 0, "lastDreamNumber": 0, "nextDreamNumber": 1, "gaps": []},
    }
    assert {key: plan[key] for key in wanted} == wanted


def test_full_history_is_manual_and_bounded(ws):
    paths = logs(ws, 394)
    run = Staged(ws, DIARY, flags=["--full-history"])
    assert selected(run.plan) == paths[:32] and run.plan["batchCapped"] and "truncated" not in run.plan
    assert json.loads(run.plan_file.read_text())["deferredLogs"] == paths[32:]
    assert run.finalize()["status"] == "committed"
    assert selected(ws.plan("--full-history")) == paths[32:64]
    assert selected(ws.plan()) == paths[-7:]
    assert ws.plan("--full-history", "--scheduled")["code"] == "USAGE"


def test_selection_stops_at_the_first_log_that_does_not_fit(ws, monkeypatch):
    monkeypatch.setattr("delta_state.MAX_BYTES", 5120)
    paths = logs(ws, 4)
    for path in paths[:3]:
        ws.write(path, "".join(f"- Row {number} of beans.\n" for number in range(120)))
    plan = ws.plan()
    assert (selected(plan), plan["deferredLogs"]) == (paths[:2], paths[2:]) and plan["selectedBytes"] <= 5120


def test_a_log_too_large_for_one_run_is_taken_in_ranges_of_lines(ws, monkeypatch):
    monkeypatch.setattr("delta_state.MAX_BYTES", 5120)
    ws.log("".join(f"- Row {number} {'of beans ' * 20}\n" for number in range(40)))
    ranges = []
    for _ in range(2):
        run = Staged(ws, DIARY)
        ranges += [(log["fromLine"], log["toLine"]) for log in run.plan["selectedLogs"]]
        assert run.plan["selectedBytes"] <= 5120 and run.finalize()["ok"]
    assert ranges == [(1, ranges[0][1]), (ranges[0][1] + 1, 40)] and ws.plan()["noop"]


def test_an_append_and_a_suffixed_log_are_work_and_a_touch_is_not(ws):
    path, *_ = logs(ws, 1)
    assert Staged(ws, DIARY).finalize()["more"] is False
    ws.append(path, "")
    assert ws.plan()["noop"] and ws.start()["noop"]
    ws.append(path, "- Frost is due.\n")
    ws.log("- Met Mira.\n", "2026-03-10-meeting")
    plan = ws.plan()
    assert (plan["mode"], selected(plan)) == ("incremental", [path, "memory/2026-03-10-meeting.md"])
    assert plan["stateBefore"]["lastDreamNumber"] == 1 and plan["diary"]["nextDreamNumber"] == 2


@pytest.mark.parametrize(("size", "band"), [(8192, "healthy"), (8193, "soft"), (10240, "soft"), (10241, "hard")])
def test_the_bands(ws, size, band):
    index_of(ws, size)
    plan = ws.plan()
    assert (plan["index"]["size"], plan["index"]["band"]) == (size, band)
    assert plan["index"]["maintenanceRequired"] is not plan["noop"] is (band == "healthy")
    assert (plan["runMode"] == "compact-first") is (band == "hard")


def test_a_soft_index_is_reviewed_when_it_changes_and_after_a_week(ws):
    index_of(ws, 9000)
    ws.dream()
    assert ws.plan("--now", "2026-03-17T06:59:00Z")["noop"]
    assert ws.plan("--now", "2026-03-17T07:00:00Z")["index"]["maintenanceRequired"]
    ws.append("MEMORY.md", "- Frost is due.\n")
    assert not ws.plan()["noop"]


def test_a_maintenance_candidate_must_shrink_the_index(ws):
    index_of(ws, 10500)
    before = ws.memory()
    refusal = Staged(ws, "MEMORY.md", DIARY).finalize()
    assert "NO_COMPACTION_PROGRESS" in [error["code"] for error in refusal["audit"]["errors"]]
    assert ws.memory() == before and ws.plan()["runMode"] == "compact-first"

    run, lines = Staged(ws, "MEMORY.md", DIARY, "memory/beds.md"), ws.read("MEMORY.md").splitlines(True)
    run.write("MEMORY.md", "".join(lines[:100]) + "- More beds: memory/beds.md\n")
    run.write("memory/beds.md", "# Beds\n\n" + "".join(lines[100:]))
    assert run.finalize(newLogCount=0)["status"] == "committed" and ws.plan()["noop"]


def test_bad_arguments(ws):
    scenes.garden(ws)
    assert ws.plan("--now", "soon")["code"] == "INVALID_TIME"
    assert ws.plan("--out", ws.root / "memory/2026-03-09.md")["code"] == "INVALID_WRITE_TARGET"
    assert ws.json("delta_state", "plan", ws.root / "nowhere")["code"] == "ROOT_NOT_DIRECTORY"
    assert ws.json("delta_state", "inspect-state", ws)["code"] == "MISSING_PATH"
