"""A workspace that another tool kept opens as it is, and goes on from where that tool stopped."""

import json
import os
from datetime import datetime
from unittest import mock

import pytest

from _dream.sources import logs
from _dream.workspace import Workspace
from support import scenes
from support.earlier_releases import BACKUPS, STATE, V2_LOCK, V3_LOCK, dream, v2_lock, v2_run, v3_lock, v3_run, v3_state
from support.scenes import DIARY, next_night
from support.scratch import offered

DAYS = ("01-20", "02-10", "02-20", "03-06", "03-08")
INTENDED = {"memory/leeks.md": "# Leeks\n\n- In bed 4.\n", "MEMORY.md": scenes.INDEX + "- Leeks: memory/leeks.md\n"}
RELEASES = {"V2": (v2_run, v2_lock, "planned", "committing"), "V3": (v3_run, v3_lock, "staged", "ready_to_commit")}


@pytest.fixture
def ws(ws):
    ws.write("MEMORY.md", scenes.INDEX)
    ws.write("memory/garden.md", "# Garden\n\n- Beans are in bed 2.\n")
    for day in DAYS:
        written(ws.log(f"- Entry {day}\n", f"2026-{day}"), f"2026-{day}T06:00")
    return ws


def written(file, time):
    os.utime(file, (moment := datetime.fromisoformat(f"{time}+00:00").timestamp(), moment))


def log(day):
    return f"memory/2026-{day}.md"


def resumed(ws):
    """What the first night is offered, after checking that it keeps all that was there."""
    before = ws.tree()
    assert ws.plan()["ok"] and ws.json("transaction_list", ws)["ok"] and ws.tree() == before
    blocks = offered(next_night(ws))[:-1]
    after = ws.tree()
    for path, data in before.items():
        if path in ("MEMORY.md", DIARY):
            assert set(data.splitlines()) <= set(after[path].splitlines())
        elif path == STATE:
            assert data in ws.tree(f"{BACKUPS}/state-recovery").values()
        else:
            assert after[path] == data
    return [block.removeprefix("- Entry ") for block in blocks]


def test_v1_has_no_mark_and_begins_with_the_last_week(ws):
    ws.write(DIARY, dream(31, "2026-03-06 07:00") * 2 + "<!-- SKIP · 2026-03-07 07:00 · no new logs -->\n")
    ws.write("memory/.dream-backup.md", "# An old copy\n\n- Stale.\n")
    ws.write(f"{BACKUPS}/20260306-0700/MEMORY.md.bak", "# Memory\n")
    assert resumed(ws) == ["03-06", "03-08"] and "Dream #32" in ws.read(DIARY)


def test_v2_tracked_no_logs(ws):
    ws.write(STATE, json.dumps({"version": 2, "runId": v2_run(ws, "committed", INTENDED), "memoryBytes": 120}))
    assert resumed(ws) == ["03-06", "03-08"]


def test_v3_resumes_from_its_hashes(ws):
    ws.log("- Entry deleted\n", "2026-02-05")
    v3_state(ws, log("02-05"), log("02-10"), log("03-06"), log("03-08"))
    (ws.root / log("02-05")).unlink()
    ws.append(log("03-06"), "- Entry appended\n")
    ws.write(log("03-08"), "- Entry rewritten\n")
    assert resumed(ws) == ["02-20", "appended", "rewritten"] and "Dream #13" in ws.read(DIARY)


def test_v3_that_is_up_to_date_has_nothing_to_do(ws):
    v3_state(ws, *map(log, DAYS))
    assert ws.plan()["noop"] and ws.plan()["mode"] == "incremental" and ws.start()["noop"]
    ws.append(log("01-20"), "- Entry before the cutoff\n")
    assert offered(next_night(ws))[0] == "- Entry before the cutoff"


@pytest.mark.parametrize(
    ("diary", "wanted"),
    [
        (dream(31, "2026-02-10 07:00 CST", "2026-02-10"), ["02-20", "03-06", "03-08"]),
        (dream(31, "2026-02-10 05:00 CST", "2026-02-10"), ["02-10", "02-20", "03-06", "03-08"]),
        (dream(31, "2026-02-21 07:00", "2026-02-20") + dream(31, "2026-03-07 07:00"), ["03-06", "03-08"]),
        (dream(31, "2026-03-09 07:00", "2026-03-08"), []),
        (dream(31, "2026-03-07 07:00", "2027-01-01"), ["03-08"]),
    ],
    ids=["weeks ago", "its last log grew", "then a backfill", "up to date", "a mistyped year"],
)
def test_v4_and_v5_resume_from_their_mark(ws, diary, wanted):
    ws.write(DIARY, diary)
    assert resumed(ws) == wanted and "Dream #32" in ws.read(DIARY)


def test_each_log_is_parsed_once_and_no_night_reads_all_their_marks_again(ws):
    ws.write(DIARY, dream(31, "2026-03-09 07:00", "2026-03-08"))
    with mock.patch.object(logs, "prepared", wraps=logs.prepared) as parsing:
        assert ws.start()["noop"] and parsing.call_count == len(DAYS)
    (first,) = ws.tree(f"{BACKUPS}/records")
    with mock.patch.object(Workspace, "read", autospec=True, side_effect=Workspace.read) as reading:
        scenes.garden(ws).dream(scenes.EDITS)
    opened = {call.args[1] for call in reading.call_args_list}
    assert STATE in opened and first not in opened


def test_v5_with_the_state_that_v3_left_behind(ws):
    v3_state(ws, log("02-10"))
    ws.write(DIARY, dream(40, "2026-03-07 07:00 CST", "2026-03-06"))
    assert resumed(ws) == ["03-08"] and "Dream #41" in ws.read(DIARY)


def test_autodream_resumes_from_its_list(ws):
    names = [f"2026-{day}.md" for day in DAYS[:3]]
    ws.write(".autodream.json", json.dumps({"lastRun": "2026-02-21T07:00:00.000Z", "filesProcessedAtLastRun": names}))
    ws.write("memory/.autodream-backups/MEMORY-2026-02-21-1.md", "# Long-Term Memory\n")
    ws.append("MEMORY.md", "<!-- Last consolidated: 2026-02-21T07:00:00.000Z | Files processed: 3 | Entries: 9 -->\n")
    ws.now = "2026-03-20T07:00:00Z"
    assert resumed(ws) == ["03-06", "03-08"]


def test_built_in_dreaming_keeps_its_promotions_and_its_notes_are_not_offered(ws):
    ws.append("MEMORY.md", "\n## Promoted From Short-Term Memory (2026-03-07)\n")
    ws.append("MEMORY.md", "<!-- openclaw-memory-promotion:memory:memory/2026-01-02.md:1:1 -->\n")
    ws.append("MEMORY.md", "- The hose is green. [score=0.700 recalls=2 avg=1.000 source=memory/2026-01-02.md:1-1]\n")
    notes = "<!-- openclaw:dreaming:light:start -->\n- Candidate: hose\n<!-- openclaw:dreaming:light:end -->\n"
    ws.append(log("03-06"), f"\n## Light Sleep\n{notes}")
    ws.write("DREAMS.md", "# Dreams\n")
    ws.write("memory/dreaming/light/2026-03-07.md", "- Candidate: hose\n")
    assert resumed(ws) == ["03-06", "03-08"]


def test_memory_dreaming_users_are_still_asked_first(ws):
    ws.write("memory/dreaming-log.md", "## 2026-03-01 08:00\n\n**Gate:** 8h since last dream\n")
    ws.write("memory/sessions/2026-03-07.md", "- Entry of a peer\n")
    night = ws.open()
    assert offered(night.brief) == ["- Entry 03-06", "- Entry 03-08"]
    assert night.finalize("retire {M:pump drips}  because mended\ndone\n")["status"] == "awaiting_review"


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("was_committing", [False, True])
def test_a_run_that_wrote_nothing_is_closed(ws, release, was_committing):
    run, lock, planned, committing = RELEASES[release]
    lock(ws, run(ws, committing if was_committing else planned, INTENDED))
    assert ws.plan()["recoveryPending"]
    next_night(ws)
    listed = ws.json("transaction_list", ws)
    assert (listed["unfinished"], listed["activeLock"]) == ([], None) and "memory/leeks.md" not in ws.memory()


@pytest.mark.parametrize("release", RELEASES)
def test_one_whose_files_have_changed_waits_for_the_owner(ws, release):
    run, lock, _, committing = RELEASES[release]
    lock(ws, run(ws, committing, INTENDED))
    ws.append("MEMORY.md", "- Typed by the owner.\n")
    refusal = ws.start()
    assert refusal["code"] == "INCOMPLETE_RUN" and ws.start() == refusal
    assert ws.shell(refusal["command"]).returncode == 0
    assert not (ws.root / V2_LOCK).exists() and not (ws.root / V3_LOCK).exists()
    next_night(ws)
    assert "Typed by the owner" in ws.read("MEMORY.md")


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("has_manifest", [True, False])
def test_one_that_is_under_way_is_left_alone(ws, release, has_manifest):
    run, lock, planned, _ = RELEASES[release]
    lock(ws, run(ws, planned, INTENDED) if has_manifest else "starting", "2026-03-10T06:55:00.000Z")
    assert ws.start()["code"] == "RUN_ACTIVE"
    next_night(ws)
