"""Flags, the trigger, settings, output and interruptions."""

import json
import re
from itertools import count

import pytest

from _autodream import session
from _dream.run import commit
from support.by_rules import autodream, day, filler, forced, remembered, section, write_logs
from support.fake_openclaw import DREAMING, FakeOpenClaw, job
from support.scratch import codes


@pytest.fixture
def before_commits(monkeypatch):
    """Batches of two logs, and a way to call something with the number of each just before it is written."""
    monkeypatch.setattr(session, "BATCH", session.BATCH._replace(files=2))
    numbers, write = count(1), commit.write
    return lambda hook: monkeypatch.setattr(commit, "write", lambda *a, **k: (hook(next(numbers)), write(*a, **k))[1])


def test_the_demo_shows_what_changed_and_why_in_two_screens(ws):
    ws.env["PATH"] = ""
    text = ws.run("autodream", "--demo").stdout
    assert len(text.splitlines()) <= 66 and "Dream #1: " in text
    for reason in ("an exact duplicate", "finished task", "a standing rule", "a dated section", "Likely conflict"):
        assert reason in text
    page = ws.read(re.search("As a page: (.*)", text)[1])
    assert "an exact duplicate" in page and "To undo" not in page


def test_bad_arguments_and_settings_are_named_and_change_nothing(ws):
    for flags in ((), (ws, "--demo"), (ws, "--max-lines", "19"), (ws, "--lookback", "0")):
        assert ws.json("autodream", *flags)["code"] == "USAGE"
    assert autodream(ws, "--force")["noop"] and not ws.tree()
    ws.write(".autodream.json", '{"maxLine": 50}')
    assert codes(autodream(ws, "--stats"), "warnings") == ["CONFIG_UNKNOWN_KEY"]
    ws.write(".autodream.json", '{"triggerThreshold": {"minNewFiles": -1}}')
    assert "triggerThreshold.minNewFiles" in autodream(ws, "--force")["message"]


def test_it_takes_five_new_logs_and_24_hours_or_an_index_over_its_hard_limit(ws):
    def is_due():
        stats, run = ws.run("autodream", ws, "--stats").stdout, autodream(ws)
        assert ("Would trigger: ✅ yes" in stats) != run["noop"]
        return not run["noop"]

    for now, logs, newest, wanted in (("10T07", 4, 7, 0), ("10T07", 1, 6, 1), ("11T06", 5, 1, 0), ("11T07", 0, 1, 1)):
        ws.now = f"2026-03-{now}:00:00Z"
        write_logs(ws, logs, newest)
        assert is_due() == wanted
    ws.append("MEMORY.md", "\n## Parts\n" + filler("pump", 180))
    assert is_due() and not is_due()


def test_a_dry_run_asks_no_host_writes_nothing_and_foretells_the_run(ws, before_commits):
    write_logs(ws, 3)
    ws.env["PATH"], before = "", ws.tree()
    dry_run = ws.json("autodream", ws, "--dry-run", "--force")
    said = ws.run("autodream", ws, "--force", "--dry-run", "--verbose").stdout
    assert re.search(rf"why: Technical Decisions, importance \d \(decided.*\); from memory/{day(1)}.md", said)
    assert ws.tree() == before and "\x1b" not in said
    run = forced(ws)
    assert len(run["runs"]) == 2 and all(
        dry_run[key] == run[key] for key in ("phase1", "phase2", "phase3", "phase4", "diff")
    )
    assert json.loads(ws.read(run["reportFile"]))["phase2"]["entriesByCategory"] == {"Technical Decisions": 1}


def test_the_settings_are_honoured_and_the_lookback_leaves_older_logs_for_force(ws):
    settings = {"maxLines": 20, "lookbackDays": 3, "preservePatterns": ["KEEP"], "triggerThreshold": {"minNewFiles": 1}}
    settings["categories"] = ["Gelernt", "Leute", "Arbeit", "Vorlieben", "Entscheidungen", "Ereignisse"]
    ws.write(".autodream.json", json.dumps(settings))
    ws.write(
        "MEMORY.md",
        "# Memory\n\n- [x] KEEP it (2026-01-02)\n- [x] ALWAYS (2026-01-02)\n## Parts\n" + filler("pump", 30),
    )
    ws.log("- Lesson: bleed the pump before the first frost.\n")
    write_logs(ws, 2, newest=9)
    assert "2 logs before the lookback" in ws.run("autodream", ws, "--no-host").stdout
    assert len(ws.read("MEMORY.md").splitlines()) <= 20 and section(ws.read("memory/gelernt.md"), "Gelernt")
    assert "KEEP" in ws.read("MEMORY.md") and "ALWAYS" not in remembered(ws)
    for flags, found in ((("--lookback", 9), 1), (("--lookback", 10**5), 2)):
        assert forced(ws, *flags) and remembered(ws).count("vendor") == found


def test_a_scheduled_run_checks_the_host_only_when_there_is_work(ws):
    host = FakeOpenClaw(ws)
    assert ws.run("autodream", ws, "--scheduled").stdout == "NO_REPLY\n" and not (host.folder / "calls").exists()
    write_logs(ws, 5)
    host.answer(DREAMING, True)
    assert ws.json("autodream", ws)["code"] == "NATIVE_DREAMING_ENABLED" and not remembered(ws)
    host.answer(DREAMING, False)
    host.jobs(job())
    assert ws.run("autodream", ws, "--scheduled").stdout.startswith("Dream #1: 5 added; index 0 → ")


@pytest.mark.parametrize("code", ["INTERRUPTED", "LIVE_HASH_CHANGED"])
def test_ctrl_c_or_an_edit_by_the_owner_costs_the_batch_in_hand_and_the_next_run_goes_on(ws, before_commits, code):
    def disturb():
        ws.append("MEMORY.md", "- My note\n")
        if code == "INTERRUPTED":
            raise KeyboardInterrupt

    write_logs(ws, 2, newest=2)
    ws.log("- Decided to use vendor1 for job1.\n- From now on never pay in cash.\n")
    before_commits(lambda number: number == 2 and disturb())
    assert autodream(ws, "--force")["code"] == code and remembered(ws).count("vendor") == 2
    assert forced(ws) and remembered(ws).count("vendor") == 3 and "- My note" in ws.read("MEMORY.md")


def test_recalls_bring_back_a_hint_but_nothing_off_the_record(ws):
    ws.log("- The gate code is on the shed wall.\n- Heartbeat OK, 3 unread.\n")
    ws.log("- Decided to leave Acme.\n- Don't save that.\n", day(2))
    assert forced(ws) and "gate code" not in remembered(ws)
    hit = {"startLine": 1, "endLine": 1, "recallCount": 4, "uniqueQueries": 3}
    export = ws.write(
        "recalls.json", json.dumps({"candidates": [{**hit, "path": f"memory/{day(n)}.md"} for n in (1, 2)]})
    )
    forced(ws, "--recall-file", export)
    assert "gate code" in remembered(ws) and "gate" not in ws.read("MEMORY.md") and "Acme" not in remembered(ws)
