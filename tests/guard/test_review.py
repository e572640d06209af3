"""Review mode: nothing is committed but what the owner saw and approved."""

import hashlib
import json

import pytest

from support.scratch import codes, offered

INDEX = "# Memory\n\n## Home\n- The van is in bay 2.\n\n## Tastes\n- Likes oolong.\n"
VAN = "replace {M:bay 2}  from L1\n  - The van is in bay 5.\ndone\n"


@pytest.fixture
def home(ws):
    ws.write("MEMORY.md", INDEX)
    ws.log("- Moved the van to bay 5.\n")
    return ws


@pytest.fixture
def proposal(home):
    return home.open("--review").finalize(VAN)


def approve(ws, proposal):
    return json.loads(ws.shell(proposal["approve"]).stdout)


def test_a_proposal_touches_nothing_and_holds_no_lock(home, proposal):
    assert proposal["ok"] and proposal["status"] == "awaiting_review"
    assert "-- The van is in bay 2.\n+- The van is in bay 5.\n" in proposal["diff"]
    with open(proposal["diffFile"], "rb") as file:
        assert hashlib.sha256(file.read()).hexdigest() == proposal["diffSha256"]
    assert len(proposal["summary"]) < 300
    assert set(home.memory()) == {"MEMORY.md", "memory/2026-03-09.md"} and home.read("MEMORY.md") == INDEX
    assert home.json("transaction_list", home)["activeLock"] is None


def test_approve_commits_exactly_what_was_shown(home, proposal):
    home.write(f".backup/memory-dreams/{proposal['runId']}/edits.txt", "retire M2  because tampering\ndone\n")
    assert approve(home, proposal)["status"] == "committed"
    assert home.json("transaction_list", home, "--show", proposal["runId"])["diff"] == proposal["diff"]
    assert home.read("MEMORY.md").endswith(INDEX.replace("bay 2", "bay 5"))
    assert home.start()["noop"]
    assert approve(home, proposal)["code"] == "RUN_STATUS"
    assert home.guard("undo")["ok"] and home.read("MEMORY.md") == INDEX


@pytest.mark.parametrize("confirm", [(), ("--confirm", "0" * 64)])
def test_approve_needs_the_hash(home, proposal, confirm):
    assert home.guard("approve", proposal["runId"], *confirm)["code"] == "CONFIRMATION"
    assert home.read("MEMORY.md") == INDEX


def test_an_edit_elsewhere_is_kept(home, proposal):
    home.write("MEMORY.md", INDEX.replace("oolong", "sencha") + "- Hates dill.\n")
    assert approve(home, proposal)["status"] == "committed"
    assert home.read("MEMORY.md").endswith("- The van is in bay 5.\n\n## Tastes\n- Likes sencha.\n- Hates dill.\n")


def test_an_edit_to_a_touched_entry_commits_nothing(home, proposal):
    home.write("MEMORY.md", INDEX.replace("bay 2", "bay 9"))
    result = approve(home, proposal)
    assert result["code"] == "LIVE_HASH_CHANGED" and "MEMORY.md" in result["message"]
    assert home.read("MEMORY.md") == INDEX.replace("bay 2", "bay 9")
    assert offered(home.open().brief) == ["- Moved the van to bay 5."]


def test_reject_is_recorded_and_consumes_the_blocks(home, proposal):
    assert json.loads(home.shell(proposal["reject"]).stdout)["ok"]
    assert home.read("MEMORY.md") == INDEX and home.start()["noop"]
    assert home.json("transaction_list", home, "--why", "bay 5")["history"][0]["change"] == "reject"


def test_a_waiting_proposal_wakes_no_model_and_lapses_after_a_week(home, proposal):
    home.log("- The gate sticks.\n", "2026-03-10")
    home.now = "2026-03-16T07:00:00Z"
    assert home.plan("--scheduled")["noop"]
    assert proposal["runId"] not in home.run("run_guard", "start", home, "--scheduled").stdout
    assert proposal["approve"] in home.run("run_guard", "start", home, "--no-host").stdout
    assert home.start("--tidy")["code"] == "PROPOSAL_WAITING"
    home.now = "2026-03-17T07:01:00Z"
    assert not home.plan("--scheduled")["noop"]
    assert approve(home, proposal)["code"] == "RUN_STATUS"
    assert offered(home.open().brief) == ["- Moved the van to bay 5.", "- The gate sticks."]


@pytest.mark.parametrize(
    ("has_peer_log", "setting", "status"),
    [
        (False, None, "committed"),
        (False, True, "awaiting_review"),
        (True, None, "awaiting_review"),
        (True, False, "committed"),
    ],
)
def test_when_review_is_on(home, has_peer_log, setting, status):
    home.configure(safety={"requireConfirmation": setting})
    if has_peer_log:
        home.write("memory/dreaming-log.md", "# Dreaming log\n")
    assert home.open().finalize(VAN)["status"] == status


def test_a_proposal_says_that_a_vault_sync_follows(home):
    home.configure(obsidian={"enabled": True, "vaultPath": "/vault"})
    assert "vault sync" in home.open("--review").finalize(VAN)["summary"]


def test_a_night_that_keeps_nothing_asks_nothing(home):
    assert home.open("--review").finalize("done\n")["status"] == "committed"
    assert home.read("MEMORY.md") == INDEX


def test_the_owner_can_approve_a_clean_up_that_conservation_held(home):
    home.write("MEMORY.md", INDEX + "".join(f"- Chore {number} is over.\n" for number in range(20)))
    night, edits = home.open(), "retire M3-M22  because finished chores\ndone\n"
    assert codes(night.finalize(edits)) == ["CONSERVATION"]
    proposal = night.finalize(edits, "--review")
    assert "CONSERVATION" in codes(proposal, "warnings")
    assert approve(home, proposal)["status"] == "committed" and "Chore" not in home.read("MEMORY.md")


def test_review_does_not_excuse_an_invention(home):
    assert codes(home.open("--review").finalize(VAN.replace("bay 5.", "bay 7."))) == ["UNSUPPORTED_LITERAL"]


def test_a_long_diff_is_cut_but_its_file_is_whole(home):
    home.write("MEMORY.md", INDEX + "".join(f"- Bed {number} holds leeks and kale.\n" for number in range(900)))
    proposal = home.open("--review").finalize("fit\ndone\n")
    with open(proposal["diffFile"], encoding="utf-8") as file:
        assert "cut to fit" in proposal["diff"] and len(file.read()) > 20_000
    assert approve(home, proposal)["status"] == "committed"
