"""Today is the owner's day: by our setting, else by the host's zone, else by the machine's."""

import json
import os
from datetime import datetime

import pytest

from support.ready_host import OURS, option, ready, setup
from support.scratch import Night, codes

STATE = "logs/signal-dreaming/state.json"
EAST, WEST = "Asia/Shanghai", "America/Los_Angeles"


def host_in(ws, zone):
    ready(ws, OURS).answer("config get agents", {"defaults": {"userTimezone": zone} if zone else {}})


@pytest.mark.parametrize(
    ("ours", "hosts", "machines", "day"),
    [
        (None, None, "UTC", "03-10"),
        (None, None, EAST, "03-11"),
        (None, EAST, "UTC", "03-11"),
        (WEST, EAST, EAST, "03-10"),
        ("asia/shanghai ", None, "UTC", "03-11"),
        ("Shanghai", EAST, "UTC", "03-11"),
        ("../etc/passwd", "Asia", EAST, "03-11"),
    ],
)
def test_the_first_zone_that_exists_decides(ws, ours, hosts, machines, day):
    ws.now, ws.env["TZ"] = "2026-03-10T20:00:00Z", machines
    ws.configure(timezone=ours)
    ws.log("- The gate sticks.\n")
    host_in(ws, hosts)
    assert f"day 2026-{day}." in ws.guard("start")["brief"]
    assert ("TIMEZONE_UNKNOWN" in codes(ws.json("dream_audit", ws), "warnings")) == (
        ours in ("Shanghai", "../etc/passwd")
    )


def test_the_hosts_zone_is_kept_until_the_host_says_otherwise(ws):
    def night(text, day):
        ws.log(text, day)
        assert Night(ws, ws.guard("start")).finalize("done\n")["status"] == "committed"
        return json.loads(ws.read(STATE)).get("hostTimezone")

    ws.now = "2026-03-10T20:00:00Z"
    host_in(ws, EAST)
    assert night("- The gate sticks.\n", "2026-03-07") == EAST
    assert "2026-03-11 04:00" in ws.read("memory/dream-log.md")
    ready(ws, OURS)  # it gives no answer about its agents' settings
    assert night("- The pump leaks.\n", "2026-03-08") == EAST
    host_in(ws, None)
    assert night("- The roof is sound.\n", "2026-03-09") == ""


def test_the_job_runs_by_the_owners_clock(ws):
    host_in(ws, EAST)
    assert option(setup(ws)["job"][-1], "--tz") == EAST
    ws.configure(timezone=WEST)
    assert option(setup(ws)["job"][-1], "--tz") == WEST


@pytest.mark.parametrize("stamp", ["2026-03-08T20:00:00Z", 1773000000000, None])
def test_a_transcript_is_dated_by_the_owners_day(ws, stamp):
    turn = {"type": "message", "timestamp": stamp, "message": {"role": "user", "content": "I prefer green tea."}}
    changed = datetime.fromisoformat("2026-03-08T20:00:00+00:00").timestamp()
    os.utime(ws.write("chats/one.jsonl", json.dumps(turn) + "\n"), (changed, changed))
    ws.configure(timezone=EAST, sources={"transcripts": ["chats/one.jsonl"]})
    brief = ws.open().brief
    assert "2026-03-09" in brief and "2026-03-08" not in brief


@pytest.mark.parametrize("told_by", ["setting", "machine", "offset"])
def test_an_evening_log_corrects_what_was_typed_after_that_days_dream(ws, told_by):
    ws.now = "2026-01-10T18:00:00-08:00" if told_by == "offset" else "2026-01-11T02:00:00Z"
    ws.configure(timezone=WEST if told_by == "setting" else None)
    ws.env["TZ"] = WEST if told_by == "machine" else "UTC"
    ws.write("MEMORY.md", "# Memory\n\n## Home\n- The gate sticks.\n")
    ws.log("- Swept the yard.\n", "2026-01-10")
    ws.dream()
    ws.append("MEMORY.md", "- The shed is painted red.\n")
    ws.append("memory/2026-01-10.md", "- The shed is painted green.\n")
    ws.now = ws.now.replace("T18", "T22").replace("T02", "T06")
    ws.dream("replace {M:painted red}  from {L:painted green}\n  - The shed is painted green.\ndone\n")
    assert "painted green" in ws.read("MEMORY.md")
