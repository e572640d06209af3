"""Flags, the trigger, settings and output."""

import json
import os
import pty
import re
import select
import subprocess
import sys
from contextlib import suppress

import pytest

from support.by_rules import DECISION, autodream, curated, day, filler, forced, remembered, section, write_logs
from support.fake_openclaw import DREAMING, FakeOpenClaw, job
from support.scratch import SCRIPTS, codes


def on_terminal(ws, *flags, **variables):
    environment = {**ws.environment(), "TERM": "xterm", "NO_COLOR": "", **variables}
    ours, theirs = pty.openpty()
    command = [sys.executable, str(SCRIPTS / "autodream.py"), str(ws), "--no-host", *flags]
    output = b""
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment) as process:
        os.close(theirs)
        with suppress(OSError):  # how Linux reports the end
            while select.select([ours], [], [], 300)[0] and (chunk := os.read(ours, 65536)):
                output += chunk
        try:
            process.wait(timeout=30)
        finally:
            process.kill()
    os.close(ours)
    assert process.returncode == 0, output
    return output.decode()


def test_the_demo_shows_what_changed_and_why_in_two_screens(ws):
    sample = SCRIPTS / "sample-workspace"
    before = {path: path.read_bytes() for path in sample.rglob("*") if path.is_file()}
    ws.env["PATH"] = ""
    lines = ws.run("autodream", "--demo").stdout.splitlines()
    text = "\n".join(lines)
    assert len(lines) <= 66 and max(map(len, lines[:-1])) <= 120
    assert re.fullmatch(
        r"Dream #1: \d+ added, \d+ moved, 5 retired; index 11,117 → [\d,]+ bytes \(healthy\).{,14}", lines[1]
    )
    for reason in ("an exact duplicate", "finished task", "a standing rule", "a dated section", "Likely conflict"):
        assert reason in text
    assert "points to" not in text
    assert re.search(r"(?m)^ - Free shipping threshold is £40.*\n\+- .*£50", text)
    assert {path: path.read_bytes() for path in sample.rglob("*") if path.is_file()} == before


@pytest.mark.parametrize(
    "flags", [(), ("WS", "--demo"), ("WS", "--max-lines", "19"), ("WS", "--lookback", "0"), ("WS", "--lookback", "x")]
)
def test_bad_arguments_are_a_usage_error(ws, flags):
    assert ws.json("autodream", *(str(ws) if flag == "WS" else flag for flag in flags))["code"] == "USAGE"


def test_an_empty_workspace_has_nothing_to_do(ws):
    assert autodream(ws, "--force")["noop"]
    assert not ws.tree()


def test_it_takes_five_new_logs_and_24_hours(ws):
    def is_due():
        stats, dry_run, run = autodream(ws, "--stats"), autodream(ws, "--dry-run"), autodream(ws)
        assert stats["wouldTrigger"] == (not dry_run["noop"]) == (not run["noop"])
        return stats["wouldTrigger"]

    write_logs(ws, 4, newest=7)
    assert not is_due()
    write_logs(ws, 1, newest=6)
    assert "Would trigger: ✅ yes" in ws.run("autodream", ws, "--stats").stdout
    assert is_due()
    write_logs(ws, 5)
    ws.now = "2026-03-11T06:00:00Z"
    assert not is_due()
    ws.now = "2026-03-11T07:00:00Z"
    assert is_due()


def test_an_index_over_its_hard_limit_is_due_without_logs(ws):
    ws.write("MEMORY.md", "# Memory\n\n## Parts\n" + filler("pump", 180))
    assert autodream(ws)["status"] == "committed"
    assert len(ws.read("MEMORY.md").encode()) <= 8192
    assert not autodream(ws, "--stats")["wouldTrigger"]


def test_stats_and_a_dry_run_ask_no_host_write_nothing_and_foretell_the_run(ws):
    ws.write("MEMORY.md", (SCRIPTS / "sample-workspace/MEMORY.md").read_bytes())
    write_logs(ws, 120)
    ws.env["PATH"] = ""
    before = ws.tree()
    assert ws.json("autodream", ws, "--stats", "--force")["newFileCount"] == 120
    dry_run = ws.json("autodream", ws, "--dry-run", "--force")
    assert ws.tree() == before
    run = forced(ws)
    assert len(run["runs"]) == 2
    for key in ("phase1", "phase2", "phase3", "phase4"):
        assert dry_run[key] == run[key]
    assert dry_run["diff"][:8000] == run["diff"][:8000]
    assert dry_run["summary"].partition(": ")[2] == run["summary"].partition(": ")[2]


def test_the_lookback_leaves_older_logs_for_force(ws):
    write_logs(ws, 5)
    write_logs(ws, 1, newest=20)
    write_logs(ws, 1, newest=40)
    assert "2 logs before the lookback" in ws.run("autodream", ws, "--no-host", "--lookback", "10").stdout
    assert "vendor5 " in remembered(ws) and "vendor20" not in remembered(ws)
    forced(ws, "--lookback", "30")
    assert "vendor20" in remembered(ws) and "vendor40" not in remembered(ws)
    forced(ws)
    assert "vendor40" in remembered(ws)


@pytest.mark.parametrize("limit", [20, 45])
def test_max_lines_is_kept_and_the_rest_goes_to_topics(ws, limit):
    for ago in range(1, 61):
        ws.log(f"- From now on never pay vendor{ago} from account{ago} without form{ago}.\n", day(ago))
    forced(ws, "--max-lines", limit)
    assert limit - 4 <= len(ws.read("MEMORY.md").splitlines()) <= limit
    assert all(f"vendor{ago} " in remembered(ws) for ago in range(1, 61))
    assert "vendor1 " in ws.read("MEMORY.md") and "vendor60 " not in ws.read("MEMORY.md")


def test_verbose_gives_each_change_its_reason_and_source(ws):
    ws.log(DECISION)
    assert "why:" not in ws.run("autodream", ws, "--force", "--dry-run").stdout
    said = ws.run("autodream", ws, "--force", "--dry-run", "--verbose").stdout
    assert re.search(r"why: Technical Decisions, importance \d; from memory/2026-03-09.md", said)


def test_the_settings_file_is_honoured_and_never_written(ws):
    settings = {
        "maxLines": 20,
        "lookbackDays": 3,
        "categories": ["Leute", "Arbeit", "Vorlieben", "Entscheidungen", "Ereignisse", "Gelernt"],
        "preservePatterns": ["KEEP"],
        "triggerThreshold": {"minHoursSinceLastRun": 0, "minNewFiles": 1},
        "lastRun": "2026-01-01T00:00:00Z",
    }
    ws.write(".autodream.json", json.dumps(settings))
    tasks = "- [x] KEEP the receipt (2026-01-02)\n- [x] ALWAYS Café paid (2026-01-02)\n"
    ws.write("MEMORY.md", f"# Memory\n\n## Tasks\n{tasks}\n## Parts\n" + filler("pump", 30))
    ws.log("- Lesson: bleed the pump before the first frost.\n")
    write_logs(ws, 1, newest=9)
    assert not autodream(ws)["warnings"]
    assert len(ws.read("MEMORY.md").splitlines()) <= 20
    assert section(curated(ws)["memory/gelernt.md"], "Gelernt")
    assert "KEEP" in ws.read("MEMORY.md") and "ALWAYS" not in remembered(ws) and "vendor9" not in remembered(ws)
    ws.log(DECISION, day(0))
    assert autodream(ws)["status"] == "committed"
    assert json.loads(ws.read(".autodream.json")) == settings


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('{"maxLines": "many"}', "maxLines"),
        ('{"categories": "People"}', "categories"),
        ('{"preservePatterns": [""]}', "preservePatterns"),
        ('{"triggerThreshold": {"minNewFiles": -1}}', "triggerThreshold.minNewFiles"),
        ('{"maxLines": ', ".autodream.json"),
    ],
)
def test_bad_settings_name_their_key_and_change_nothing(ws, text, named):
    ws.log(DECISION)
    ws.write(".autodream.json", text)
    before = ws.tree()
    result = autodream(ws, "--force")
    assert not result["ok"] and named in result["message"]
    assert ws.tree() == before


def test_a_misspelt_key_warns(ws):
    ws.write(".autodream.json", '{"maxLine": 50}')
    assert codes(autodream(ws, "--stats"), "warnings") == ["CONFIG_UNKNOWN_KEY"]


def test_reports_and_backups_stay_outside_memory(ws):
    ws.write("MEMORY.md", "# Memory\n")
    ws.log(DECISION + "- Heartbeat OK.\n")
    result = forced(ws)
    assert set(ws.memory()) == {
        "MEMORY.md",
        "memory/2026-03-09.md",
        "memory/dream-log.md",
        "memory/technical-decisions.md",
    }
    report = json.loads(ws.read(result["reportFile"]))
    assert report["phase2"] == {"blocksRead": 2, "totalEntries": 1, "entriesByCategory": {"Technical Decisions": 1}}
    assert ws.read(f".backup/memory-dreams/{result['runId']}/files/MEMORY.md.bak") == "# Memory\n"


def test_the_diff_is_coloured_only_on_a_terminal_that_wants_it(ws):
    ws.log(DECISION)
    flags = "--force", "--dry-run"
    assert "\x1b[32m+- Decided to use Postgres" in on_terminal(ws, *flags)
    for plain in (on_terminal(ws, *flags, NO_COLOR="1"), ws.run("autodream", ws, *flags).stdout):
        assert "+- Decided to use Postgres" in plain and "\x1b" not in plain


def test_progress_is_shown_only_on_a_terminal(ws):
    write_logs(ws, 101)
    assert "100 of 101 logs\r" in on_terminal(ws, "--force", "--dry-run")
    assert not ws.run("autodream", ws, "--force", "--dry-run").stderr


def test_a_scheduled_run_checks_the_host_only_when_there_is_work(ws):
    host = FakeOpenClaw(ws)
    assert ws.run("autodream", ws, "--scheduled").stdout == "NO_REPLY\n"
    assert not (host.folder / "calls").exists()
    write_logs(ws, 5)
    host.answer(DREAMING, True)
    before = ws.tree()
    assert ws.json("autodream", ws)["code"] == "NATIVE_DREAMING_ENABLED"
    assert ws.tree() == before
    host.answer(DREAMING, False)
    host.jobs(job())
    assert ws.run("autodream", ws, "--scheduled").stdout.startswith("Dream #1: 5 added; index 0 → ")


def test_the_demos_page_offers_no_undo_of_the_copy_that_is_gone(ws):
    page = ws.read(ws.json("autodream", "--demo", "--json")["html"])
    assert "an exact duplicate" in page and "To undo" not in page
