"""What git takes of a workspace, and two machines that share it so."""

import shutil
import subprocess

import pytest

from _dream.store.diary import Diary
from support import scenes
from support.scenes import DIARY, EDITS, LEEKS, NEW, PUMP, next_night
from support.scratch import Scratch, offered

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def git(ws, *arguments):
    command = ["git", "-C", str(ws), "-c", "user.name=Owner", "-c", "user.email=owner@example.org", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, timeout=60).stdout


def save(ws):
    for command in (["init"], ["add", "-A"], ["commit", "-m", "Save"]):
        git(ws, *command)


def clone(ws):
    save(ws)
    other = Scratch(ws.root.with_name("other"))
    git(other, "clone", str(ws), ".")
    return other


def pull(ws, other, style="merge"):
    """Merge, and return the files in conflict. Of the index, the owner keeps this side."""
    save(ws)
    save(other)
    git(ws, "-c", f"merge.conflictStyle={style}", "pull", "--no-rebase", str(other))
    conflicts = set(git(ws, "diff", "--name-only", "--diff-filter=U").split())
    git(ws, "checkout", "--ours", "MEMORY.md")
    return conflicts


@pytest.mark.parametrize("in_git", [False, True])
def test_git_takes_no_copy_of_memory_unless_the_owner_chose_that(ws, in_git):
    ws.write(".gitignore", "MEMORY.md\nmemory/\n")
    ws.configure(backups={"inGit": in_git})
    assert scenes.hold(ws)()["held"] and ws.json("checkpoint", "save", ws, "--objective", "Pay the roofer")["ok"]
    ws.open("--tidy")
    save(ws)
    assert scenes.RECEIPTS in git(ws, "ls-files")
    copies = git(ws, "grep", "-liE", "pump|roofer|leeks|mira|garden").split()
    assert {path.partition("/")[0] for path in copies} == ({".backup"} if in_git else set())


@pytest.mark.parametrize(("past", "style"), [("a dream", "merge"), ("none", "diff3"), ("1.1.0, all tracked", "merge")])
def test_two_machines_that_each_dreamt_read_nothing_twice(ws, past, style):
    scenes.thaw(ws, "1.1.0", "waiting") if past.startswith("1.1.0") else ws.write("MEMORY.md", scenes.INDEX)
    if past == "a dream":
        ws.dream("done\n", "--tidy")
    other = clone(ws)
    for machine, hour, day, secret in ((ws, 9, "06", "plum jam recipe"), (other, 8, "07", "blue kayak price")):
        machine.now = f"2026-03-10T0{hour}:00:00Z"
        machine.log(f"- Parcel {day} came.\n- The {secret} is noted.\n", f"2026-03-{day}")
        machine.dream(f"note\n  Night {day}.\ndone\n")
        assert machine.forget(secret)["ok"]
    assert pull(ws, other, style) <= {DIARY, "MEMORY.md"}

    merged = ws.tree()
    assert ws.plan()["selectedLogs"] == [] and ws.json("transaction_list", ws)["ok"] and ws.tree() == merged
    ws.log("- The plum jam recipe again.\n- The blue kayak price again.\n", "2026-03-05")
    assert offered(next_night(ws)) == [NEW]
    diary = ws.read(DIARY)
    assert diary.index("Night 07") < diary.index("Night 06") and not list(Diary(diary).faults(DIARY))
    assert "<<<<<<<" not in diary


def test_what_one_machine_undid_is_offered_again_on_the_other(ws):
    scenes.garden(ws).dream(EDITS)
    other = clone(ws)
    assert other.start()["noop"] and ws.guard("undo")["ok"]
    assert pull(other, ws) == set()
    assert offered(next_night(other)) == [PUMP, LEEKS, NEW]


@pytest.mark.parametrize("both_undo", [False, True])
def test_two_machines_that_share_the_records_settle_or_undo_one_run(ws, both_undo):
    scenes.garden(ws).configure(backups={"inGit": True})
    facts = ["The roof leaks.", "The gate is teal.", "The well is dry."]
    ws.log("## Email\n" + "".join(f"> {fact}\n\n" for fact in facts))
    run = ws.dream("".join(f"add MEMORY.md > Home  from {{L:{fact}}}\n  - {fact}\n" for fact in facts) + "done\n")
    other = clone(ws)
    approval = "approve", run["runId"], "--confirm", run["diffSha256"], "--no-host", "--only", "H1"
    for machine, answer in ((ws, approval), (other, ("reject", "--only", "H2"))):
        assert machine.guard(*(["undo"] if both_undo else answer))["ok"]
    assert pull(ws, other) <= {"MEMORY.md"} and ws.json("transaction_list", ws)["ok"]
    assert len(offered(next_night(ws))) == (4 if both_undo else 1)
    assert [held["id"] for held in ws.guard("waiting")["held"]] == ([] if both_undo else ["H3"])
    assert (facts[0] in ws.read("MEMORY.md")) != both_undo


@pytest.mark.parametrize("is_state_tracked", [False, True])
def test_what_one_machine_forgot_is_erased_from_the_others_copies(ws, is_state_tracked):
    scenes.garden(ws).dream(EDITS)
    other = clone(ws)
    if is_state_tracked:
        git(ws, "add", "-f", "logs")
        pull(other, ws)
    assert other.forget("keeps the spare key")["ok"]
    assert pull(ws, other) == set()
    next_night(ws)
    assert [path for path, data in ws.tree("MEMORY", "memory", "logs", ".backup").items() if b"spare" in data] == []
