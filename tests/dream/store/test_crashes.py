"""A commit that is cut off. tests/bench/crashes.py takes every point with every fault; this takes a sample."""

import os
import shutil
from functools import partial

import pytest

from support import scenes
from support.crash_proof import COMMITS, RECOVERIES, Proof, repeatable
from support.faults import EIO, FAULTS, FULL, KILL, at_point, before, interrupted
from support.scenes import JOURNAL, LEEKS
from support.scratch import Scratch, offered


@pytest.mark.parametrize("name", [*COMMITS, *RECOVERIES])
def test_a_crash_ends_in_the_old_or_the_new_tree(ws, name):
    with repeatable():
        proof = Proof(ws, {**COMMITS, **RECOVERIES}[name])
        journal = str(ws.root / JOURNAL)
        last = proof.operations.index(("unlink", journal))
        first = proof.operations.index(("replace", journal)) if name in COMMITS else 0
        assert proof.crash(FAULTS[len(name) % 3], (first + last) // 2) == "new"
    if name in COMMITS:
        assert proof.old != proof.new
        assert_each_write_is_durable_before_the_next(proof.operations, first, last)


def assert_each_write_is_durable_before_the_next(operations, first, last):
    for at, (operation, path) in enumerate(operations):
        folder, file = os.path.split(path)
        if operation not in ("replace", "mkdir", "unlink"):
            continue
        if not first <= at <= last:
            assert file in ("run.lock", "seen.json", "work.json"), f"{path} was changed outside the journal"
        elif file not in ("work.json", "edits.txt") and "/candidate/" not in path:
            assert operations[at + 1] == ("fsync", folder)
            if operation == "replace":
                draft = f"{folder}/.{file}.tmp"
                assert operations[at - 3 : at] == [("write", draft), ("fsync", draft), ("close", draft)]


def test_the_proof_fails_without_recovery(ws, monkeypatch):
    with repeatable():
        proof = Proof(ws, scenes.short_commit)
        assert proof.crash(KILL, proof.operations.index(("replace", str(ws.root / JOURNAL)))) == "old"
        monkeypatch.setattr("_dream.store.journal.pending", lambda workspace: None)
        with pytest.raises(AssertionError, match=r"memory/garden\.md"):
            proof.crash(KILL, proof.operations.index(("replace", str(ws.root / "MEMORY.md"))))


def test_backups_and_the_record_come_first_and_the_cursor_last(ws):
    operations = interrupted(scenes.short_commit(ws)).operations
    written = " ".join(path for name, path in operations if name == "replace")
    wanted = ["journal.json", "MEMORY.md.bak", "/records/", "e/memory/garden.md", "e/memory/people.md", "e/MEMORY.md"]
    wanted += ["e/memory/dream-log.md", "/runs/", "/cursor/", "state.json", "manifest.json"]
    assert sorted(wanted, key=written.index) == wanted


def test_recovery_makes_the_intent_durable_before_it_plays_it(ws):
    interrupted(scenes.short_commit(ws), KILL, before("mkdir", "/files"))
    assert interrupted(ws.start).operations[0] == ("fsync", str((ws.root / JOURNAL).parent))


@pytest.mark.parametrize("name", ["short route", "staged route", "approve", "undo", "forget"])
def test_a_command_that_is_repeated_after_a_full_disk_only_finishes_its_work(tmp_path, name):
    clean, ws = Scratch(tmp_path / "one"), Scratch(tmp_path / "two")
    wanted = COMMITS[name](clean)()
    command, last = COMMITS[name](ws), "/.people.md.tmp" if name == "forget" else "/.dream-log.md.tmp"
    failure = interrupted(command, FULL, before("create", last)).result
    assert failure["code"] == "ENOSPC" and "/memory/" in failure["message"] and "disk space" in failure["next"]
    assert command()["status"] == wanted["status"]
    assert ws.memory() == clean.memory()


def test_commands_that_only_read_leave_a_half_done_commit_alone(ws):
    interrupted(scenes.short_commit(ws), KILL, before("replace", "/MEMORY.md"))
    left = ws.tree()
    plan, inventory = ws.plan(), ws.json("transaction_list", ws)
    ws.json("dream_audit", ws)
    assert plan["recoveryPending"] and not plan["noop"]
    assert inventory["unfinished"][0]["status"] == "ready_to_commit"
    assert inventory["interruptedCommit"] == inventory["unfinished"][0]["runId"]
    assert ws.tree() == left


@pytest.mark.parametrize("name", ["short route", "staged route", "approve", "undo"])
def test_files_edited_since_wait_for_the_owner_who_is_told_what_to_do(ws, name):
    command, ending = COMMITS[name](ws), "/state.json" if name in ("short route", "approve") else "/MEMORY.md"
    index = ws.read("MEMORY.md")
    interrupted(command, KILL, before("replace", ending))
    ws.append("MEMORY.md", "- Typed after the crash.\n")
    edited = ws.read("MEMORY.md")

    refusal = ws.start()
    folder = f".backup/memory-dreams/{refusal['runId']}"
    assert (refusal["code"], refusal["status"]) == ("INCOMPLETE_RUN", "incomplete")
    assert refusal["message"].endswith("edited since: MEMORY.md.")
    assert all(part in refusal["next"] for part in (f"{folder}/files/", f"{folder}/candidate/", refusal["command"]))
    assert ws.read(f"{folder}/files/MEMORY.md.bak") == index != ws.read(f"{folder}/candidate/MEMORY.md")
    assert ws.start() == refusal
    assert ws.json("transaction_list", ws)["unfinished"][0]["recovery"] == "manual-reconciliation"

    assert ws.shell(refusal["command"]).returncode == 0
    assert ws.read("MEMORY.md") == edited
    assert not [path for path in ws.memory() if path.endswith(".tmp")] and not (ws.root / ".MEMORY.md.tmp").exists()
    if name == "approve":  # its changes wait still
        assert ws.guard("reject")["ok"]
    assert (LEEKS in offered(scenes.next_night(ws))) == (name != "approve")
    assert ws.json("transaction_list", ws)["unfinished"] == []


def test_an_acknowledgement_that_is_killed_can_be_repeated(ws, tmp_path):
    interrupted(scenes.short_commit(ws), KILL, before("replace", "/state.json"))
    ws.append("MEMORY.md", "- Typed after the crash.\n")
    run_id = ws.start()["runId"]
    for number, ending in enumerate([f"/{run_id}.json", "/state.json", "/seen.json", "/run.lock", "/journal.json"]):
        copy = Scratch(shutil.copytree(ws.root, tmp_path / str(number)))
        acknowledge = partial(copy.guard, "ack-incomplete", run_id, "--confirm", run_id)
        interrupted(acknowledge, KILL, before("unlink", ending))
        assert copy.start()["code"] == "INCOMPLETE_RUN" and acknowledge()["ok"]
        assert LEEKS in offered(copy.open().brief)


def test_a_forget_whose_files_were_edited_since_is_given_again(ws):
    interrupted(scenes.forget(ws), KILL, before("replace", "/memory/people.md"))
    ws.append("memory/people.md", "- Typed after the crash.\n")
    refusal = ws.start()
    assert "`forget` again" in refusal["next"]
    assert ws.shell(refusal["command"]).returncode == 0
    assert ws.forget("spare key")["ok"]
    assert [path for path, data in ws.tree().items() if b"spare key" in data] == []


def test_taking_the_edit_back_needs_no_acknowledgement(ws):
    interrupted(scenes.short_commit(ws), KILL, before("replace", "/MEMORY.md"))
    index = ws.read("MEMORY.md")
    ws.append("MEMORY.md", "- Typed after the crash.\n")
    run_id = ws.start()["runId"]
    ws.write("MEMORY.md", index)
    assert ws.start()["noop"]
    assert scenes.manifest(ws, run_id)["status"] == "committed" and "was replaced" in ws.read("MEMORY.md")


def test_an_edit_after_the_last_file_was_written_is_an_ordinary_edit(ws):
    interrupted(scenes.short_commit(ws), KILL, before("unlink", "/run.lock"))
    ws.append("MEMORY.md", "- Typed after the crash.\n")
    assert ws.start()["noop"]
    assert "was replaced" in ws.read("MEMORY.md") and "Typed after" in ws.read("MEMORY.md")


def test_an_edit_that_lands_in_the_middle_of_a_commit_is_not_overwritten(ws):
    def owner_saves(count, name, path):
        if name == "replace" and path.endswith("/memory/people.md"):
            os.system(f"echo '- Typed meanwhile.' >> '{ws.root}/MEMORY.md'")
        return False

    assert interrupted(scenes.short_commit(ws), EIO, owner_saves).result["status"] == "incomplete"
    assert "Typed meanwhile" in ws.read("MEMORY.md")
    assert "ack-incomplete" in ws.start()["command"]


def test_a_folder_in_the_place_of_a_file_counts_as_an_edit(ws):
    interrupted(scenes.short_commit(ws), KILL, before("replace", "/memory/garden.md"))
    (ws.root / "memory/people.md").mkdir()
    refusal = ws.start()
    assert "memory/people.md" in refusal["message"]
    assert ws.guard("ack-incomplete", refusal["runId"], "--confirm", refusal["runId"])["ok"]
    scenes.next_night(ws)


@pytest.mark.parametrize("route", ["start", "begin"])
def test_a_first_run_killed_while_it_is_being_opened_leaves_nothing_behind(tmp_path, route):
    def scene(ws):
        scenes.garden(ws).plan("--out", tmp_path / "plan.json")
        planned = ("20260310-070000-abcdef", tmp_path / "plan.json", "MEMORY.md", scenes.DIARY)
        return ws.start if route == "start" else lambda: ws.guard("begin", *planned)

    operations = interrupted(scene(Scratch(tmp_path / "whole"))).operations
    renames = [at for at, (name, _) in enumerate(operations) if name == "replace"]
    assert len(renames) >= 5
    for point in renames[::2]:
        ws = Scratch(tmp_path / str(point))
        interrupted(scene(ws), KILL, at_point(point))
        assert ws.dream()["more"] is False  # at once: nobody has to wait for its lease
        inventory = ws.json("transaction_list", ws)
        assert (inventory["total"], inventory["legacySnapshots"]) == (1, [])
