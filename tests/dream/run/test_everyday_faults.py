"""What happens to a workspace between and during runs. Each ends with a night that needs no help."""

import os
import re
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import scenes
from support.faults import FULL, at_point, interrupted
from support.scenes import DIARY, EDITS, LEEKS, LOCK, LOG, NEW, PUMP, TOPIC, Staged, next_night
from support.scratch import Processes, Scratch, codes, offered

CHORES = [f"- Chore number {number} is done." for number in range(8)]


@pytest.fixture
def ws(ws):
    return scenes.garden(ws)


def mode(ws, path):
    return stat.S_IMODE((ws.root / path).stat().st_mode)


def abandon(ws):
    """A run whose agent dies. Returns its blocks."""
    blocks = offered(ws.open().brief)
    ws.now = f"{ws.now[:11]}{int(ws.now[11:13]) + 1:02}:00:00Z"
    return blocks


def test_four_starts_at_once_give_one_run(ws):
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: Processes(ws.root).start(), range(4)))
    assert sorted(answer.get("code", "") for answer in answers) == [""] + ["RUN_ACTIVE"] * 3
    assert len({answer["runId"] for answer in answers}) == 1
    assert ws.json("transaction_list", ws)["total"] == 1


@pytest.mark.parametrize("opening", [Scratch.open, Staged])
def test_the_agent_dies_with_a_run_open(ws, opening):
    before, run = ws.memory(), opening(ws)
    ws.now = "2026-03-10T07:29:00Z"
    assert ws.start()["code"] == "RUN_ACTIVE"
    assert ws.guard("ack-incomplete", run.id, "--confirm", run.id)["code"] == "RUN_ACTIVE"
    assert ws.memory() == before
    assert offered(next_night(ws)) == [PUMP, LEEKS, NEW]
    assert scenes.manifest(ws, run.id)["status"] == "candidate_rejected"


def test_each_command_renews_the_lease_and_an_agent_that_outlives_it_writes_nothing(ws):
    night = ws.open()
    ws.now = "2026-03-10T07:25:00Z"
    ws.guard("page", night.id, 1)
    ws.now = "2026-03-10T07:50:00Z"
    assert ws.start()["code"] == "RUN_ACTIVE"
    next_night(ws)
    before = ws.memory()
    assert night.finalize(EDITS)["code"] == "RUN_STATUS" and ws.memory() == before


def test_only_the_first_summary_mentions_the_standing_line(ws):
    assert ["now starts with a line" in ws.dream("done\n", "--tidy")["summary"] for _ in range(2)] == [True, False]


@pytest.mark.parametrize("lock", ["", "{", "[]", '{"runId": "../x"}', '{"renewedAt": "2099-01-01T00:00:00Z"}'])
def test_a_damaged_lock_is_cleared(ws, lock):
    night = ws.open()
    ws.write(LOCK, lock)
    assert offered(next_night(ws)) == [PUMP, LEEKS, NEW]
    assert "runId" in lock or scenes.manifest(ws, night.id)["status"] == "candidate_rejected"


LOG_CHANGES = {
    "appended": (lambda ws: ws.append(LOG, "- Frost is due.\n"), ["- Frost is due."]),
    "rewritten": (lambda ws: ws.write(LOG, f"# 2026-03-09\n\n- Frost is due.\n{LEEKS}\n{PUMP}\n"), ["- Frost is due."]),
    "emptied": (lambda ws: ws.write(LOG, ""), []),
    "renamed": (lambda ws: (ws.root / LOG).rename(ws.root / "memory/2026-03-09_garden.md"), []),
    "archived": (lambda ws: os.renames(ws.root / LOG, ws.root / "memory/archive/2026-03-09.md"), []),
    "deleted": (lambda ws: (ws.root / LOG).unlink(), []),
}


@pytest.mark.parametrize("when", ["mid-run", "afterwards"])
@pytest.mark.parametrize("name", LOG_CHANGES)
def test_a_log_changes(ws, name, when):
    change, new_blocks = LOG_CHANGES[name]
    night = ws.open()
    if when == "mid-run":
        change(ws)
    assert night.finalize(EDITS)["status"] == "committed"
    if when == "afterwards":
        change(ws)
    assert ws.plan()["missingLogs"] == ([LOG] if name == "deleted" else [])
    assert offered(next_night(ws)) == [*new_blocks, NEW]
    assert LEEKS in ws.read("memory/garden.md")


def test_a_log_is_appended_to_during_the_commit(ws):
    def agent_writes(count, name, path):
        if name == "replace" and path.endswith("/MEMORY.md"):
            os.system(f"echo '- Frost is due.' >> '{ws.root / LOG}'")
        return False

    result = interrupted(scenes.short_commit(ws), None, agent_writes).result
    assert result["status"] == "committed" and result["more"]
    assert offered(next_night(ws)) == ["- Frost is due.", NEW]


@pytest.mark.parametrize("line_end", ["\n", " "], ids=["many lines", "one line"])
def test_a_huge_log_is_taken_a_batch_at_a_time(ws, line_end):
    filler = "the row of beans by the north wall was watered and weeded again " * 40
    ws.log("".join(f"- Reading {number}: {filler}{line_end}" for number in range(110)), "2026-03-08")
    batches = []
    for _ in range(2):
        night = ws.open()
        batches.append([int(number) for number in re.findall(r"Reading (\d+):", night.brief)])
        assert len(night.brief.encode()) <= 80 * 1024
        assert (LEEKS in night.brief) == (len(batches) == 1)  # the newer log does not wait for it
        assert night.finalize("done\n")["more"]
    assert all(batches) and batches[0] + batches[1] == list(range(len(batches[0] + batches[1])))


def test_a_huge_log_delays_no_other_on_the_staged_route(ws):
    ws.log("".join(f"- Reading {number}: {'the beans were watered ' * 110}\n" for number in range(220)), "2026-03-08")
    taken = [(log["path"], log.get("fromLine")) for log in ws.plan()["selectedLogs"]]
    assert taken == [(LOG, None), ("memory/2026-03-08.md", 1)]


@pytest.mark.parametrize("name", ["2026-03-08-会议.md", "2026-03-08_notes.md", "2026-03-08 standup.md"])
def test_any_name_after_the_date_is_a_log(ws, name):
    ws.write(f"memory/{name}", "- Frost is due.\n")
    assert offered(next_night(ws))[0] == "- Frost is due."


def test_a_read_only_topic_is_left_and_named(ws):
    (ws.root / TOPIC).chmod(0o444)
    saved, refusal = ws.read(TOPIC), ws.open().finalize(EDITS)
    assert "READ_ONLY_FILE" in codes(refusal) and TOPIC in refusal["errors"][0]["message"]
    next_night(ws)
    assert ws.read(TOPIC) == saved


def test_an_index_that_cannot_be_read_gives_no_run_on_any_route(ws):
    ws.write("MEMORY.md", b"# M\xe9moire\n")
    for refusal in (ws.start(), Staged(ws, DIARY).begun, ws.json("autodream", ws, "--no-host", "--force")):
        assert refusal["code"] == "ENCODING_AMBIGUOUS" and "MEMORY.md" in refusal["message"]
    ws.write("MEMORY.md", scenes.INDEX)
    assert offered(ws.open().brief) == [PUMP, LEEKS]


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
def test_what_root_makes_belongs_to_the_workspaces_owner(ws):
    for path in (ws.root, *ws.root.rglob("*")):
        os.chown(path, 4321, 4321)
    assert ws.dream(EDITS) and ws.forget("spare key")["ok"]
    for objective in ("Paint", "Sow"):  # the second also files a copy of the first
        assert ws.json("checkpoint", "save", ws, "--objective", objective)["ok"]
    assert {(path.stat().st_uid, path.stat().st_gid) for path in ws.root.rglob("*")} == {(4321, 4321)}


def test_an_index_may_cite_a_log_a_subfolder_and_a_long_slug(ws):
    ws.write("memory/projects/task-management-dashboard-redesign.md", "# Dashboard\n\n- It is blue.\n")
    ws.append("MEMORY.md", f"- See {LOG} and memory/projects/task-management-dashboard-redesign.md\n")
    assert ws.dream(EDITS)["warnings"] == []


def test_an_empty_workspace_needs_no_set_up(tmp_path):
    ws = Scratch(tmp_path / "empty")
    assert ws.plan()["noop"] and ws.tree() == {}
    assert ws.start()["noop"] and ws.memory() == {}
    next_night(ws)


def dreams(*numbers):
    return "".join(f"## 🌙 Dream #{number} · 2026-02-01 07:00\n\n### Note\n\nFine.\n\n" for number in numbers)


@pytest.mark.parametrize(
    ("diary", "number"),
    [
        (dreams(30, 31, 31, 31), 32),
        (dreams(9, 4), 10),
        (dreams(2) + "## Dream #7 typed by hand\n\nMine.\n", 8),
        (dreams(5) + "### About dream #3\n\nMine.\n", 6),
        (dreams(5, "x"), 6),
        ("\ufeff" + dreams(5).replace("\n", "\r\n").rstrip(), 6),
        ("No heading at all", 1),
    ],
    ids=["repeated", "descending", "hand-typed", "mentioned", "not a number", "BOM and CRLF", "prose"],
)
def test_an_odd_diary_is_kept_and_numbered_on(ws, diary, number):
    ws.write(DIARY, diary)
    next_night(ws)
    assert ws.read(DIARY).startswith(diary) and f"## 🌙 Dream #{number} ·" in ws.read(DIARY)[len(diary) :]


def test_the_diary_keeps_thirty_entries_and_its_numbers_keep_rising(ws):
    ws.write(DIARY, "# My diary\n\nA preamble.\n\n" + dreams(*range(74, 104)))
    for fact in ("Frost is due.", "The hose burst."):
        next_night(ws, fact)
    assert re.findall(r"Dream #(\d+)", ws.read(DIARY)) == [str(number) for number in range(76, 106)]
    assert ws.read(DIARY).startswith("# My diary\n\nA preamble.\n")
    (ws.root / DIARY).unlink()
    next_night(ws)
    assert "Dream #106" in ws.read(DIARY)


def test_a_moved_workspace_goes_on_even_mid_run(ws, tmp_path):
    ws.dream(EDITS)
    ws.append(LOG, "- Frost is due.\n")
    night = ws.open()
    night.edits_file.write_text("done\n")
    moved = Scratch(shutil.copytree(ws.root, tmp_path / "new place", copy_function=shutil.copy))
    shutil.rmtree(ws.root)
    assert moved.guard("finalize", night.id)["status"] == "committed"
    assert moved.plan()["noop"] and moved.json("transaction_list", moved)["ok"]
    assert moved.guard("undo")["ok"] and moved.guard("undo")["ok"]
    assert moved.read("MEMORY.md") == scenes.INDEX
    assert offered(next_night(moved)) == [PUMP, LEEKS, "- Frost is due.", NEW]


def test_a_full_disk_costs_one_night(ws):
    before = ws.tree()
    refusal = interrupted(ws.start, FULL, at_point(0)).result
    assert refusal["code"] == "ENOSPC" and ws.tree() == before
    assert offered(next_night(ws)) == [PUMP, LEEKS, NEW]
    os.utime(ws.root / LOG)
    assert interrupted(ws.start, FULL, at_point(0)).result["noop"]  # an idle night needs no room


def test_files_keep_their_modes_and_backups_are_the_owners_alone(ws):
    (ws.root / "MEMORY.md").chmod(0o664)
    (ws.root / "memory/garden.md").chmod(0o640)
    previous = os.umask(0o002)
    try:
        ws.dream(EDITS)
    finally:
        os.umask(previous)
    assert [mode(ws, path) for path in ("MEMORY.md", "memory/garden.md", "memory/people.md")] == [0o664, 0o640, 0o664]
    ours = [*(ws.root / ".backup").rglob("*"), *(ws.root / "logs").rglob("*")]
    assert len(ours) > 10 and {mode(ws, path) for path in ours} == {0o600, 0o700}
    ws.guard("undo")
    assert mode(ws, "MEMORY.md") == 0o664


def test_what_leaves_a_private_index_stays_private(ws):
    (ws.root / "MEMORY.md").chmod(0o600)
    ws.dream(EDITS)
    assert mode(ws, "memory/people.md") == mode(ws, DIARY) == 0o600


def test_old_backups_are_pruned_and_their_runs_can_still_be_undone(ws):
    snapshot = ws.write(".backup/memory-dreams/20250101-0700/MEMORY.md.bak", "# From an earlier release\n")
    for fact in ("Frost is due.", "The hose burst.", "The gate squeaks."):
        next_night(ws, fact)
    assert ws.json("transaction_list", ws)["total"] == 3
    ws.configure(backups={"keepRuns": 2})
    ws.guard("fail", ws.open("--tidy").id)
    next_night(ws)
    listed = [(run["runId"][:8], run["status"]) for run in ws.json("transaction_list", ws)["transactions"]]
    assert listed == [("20260314", "committed"), ("20260313", "candidate_rejected"), ("20260313", "committed")]
    assert snapshot.exists() and ws.json("transaction_list", ws, "--why", "Frost is due")["history"]
    assert [ws.guard("undo").get("code") for _ in range(3)] == [None] * 3 and "hose" not in ws.read("MEMORY.md")


def test_each_failure_halves_the_batch_and_three_send_a_block_to_the_back(ws):
    ws.log("\n".join(CHORES))
    assert [abandon(ws) for _ in range(3)] == [CHORES, CHORES[:4], CHORES[:2]]
    for batch in (CHORES[2:3], CHORES[3:], CHORES[:2]):
        night = ws.open()
        assert batch != CHORES[2:3] or "BLOCKS_SET_BACK" in codes(ws.plan(), "warnings")
        assert offered(night.brief) == batch and night.finalize("done\n")["ok"]
    assert ws.plan()["noop"] and ws.plan()["warnings"] == []


def test_one_block_that_sinks_every_run_starves_no_other(ws):
    ws.log("\n".join(CHORES))
    read = []
    for _ in range(14):
        night = ws.open()
        if CHORES[0] in offered(night.brief):
            ws.guard("fail", night.id)
        else:
            read += offered(night.brief)
            night.finalize("done\n")
    assert sorted(read) == CHORES[1:]


def test_three_refusals_count_as_a_failure(ws):
    night = ws.open()
    assert [night.finalize("nonsense\n")["status"] for _ in range(3)][-1] == "candidate_rejected"
    assert offered(ws.open().brief) == [PUMP]


def test_failed_nights_do_not_slide_the_bootstrap_cutoff(ws):
    ws.log("- Too old.\n", "2026-03-03")
    ws.log("- Just inside.\n", "2026-03-04")
    abandon(ws)
    ws.now = "2026-03-25T07:00:00Z"
    assert offered(next_night(ws)) == ["- Just inside.", PUMP, LEEKS, NEW]
    assert ws.plan()["bootstrapCutoff"] == "2026-03-04" and ws.start()["olderLogs"] == 1
