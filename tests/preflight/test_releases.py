"""What differs from one OpenClaw release to the next, and what set-up says of the agent's surroundings."""

import json
import shlex
import shutil
import subprocess

import pytest

from support.fake_openclaw import DREAMING, NEW, OLD, FakeOpenClaw, job
from support.ready_host import OURS, as_added, option, ready, running, setup
from support.scratch import SCRIPTS, codes

DROPS = "OPENCLAW_DROPS_INDEX"
RULE = "- Decided to use drip irrigation in the orchard from now on.\n"
EDITS = "add MEMORY.md > Home  from L1\n  - Decided to use drip irrigation in the orchard from now on.\ndone\n"


@pytest.mark.parametrize("version", ["2026.7.33", "2026.7.36-1"])
def test_no_route_dreams_where_that_would_drop_the_index(ws, version):
    ws.write("MEMORY.md", "# Memory\n")
    ws.log(RULE)
    running(ready(ws, OURS), version).replay(DREAMING, "dreaming_true")
    before = ws.memory()
    for answer in (
        ws.guard("start"),
        ws.guard("start", "--scheduled"),
        ws.json("autodream", ws, "--force"),
        ws.json("preflight", ws),
        ws.json("dream_audit", ws, "--host"),
        ws.json("preflight", ws, "--setup")["warnings"][0],
    ):
        assert answer["code"] == DROPS and version in answer["message"] and "2026.8.1 or later" in answer["next"]
    assert ws.memory() == before
    assert next(iter(setup(ws))) == "upgrade"
    assert DROPS in codes(ws.json("preflight", ws, "--read-only"), "warnings")


def test_a_proposal_waits_for_the_upgrade(ws):
    ws.log(RULE)
    approve = shlex.split(ws.open("--review").finalize(EDITS)["approve"])[2:]
    fake = running(FakeOpenClaw(ws), "2026.7.35")
    assert ws.json("run_guard", *approve)["code"] == DROPS
    assert not (ws.root / "MEMORY.md").exists()
    running(fake, "2026.8.1")
    assert ws.json("run_guard", *approve)["status"] == "committed"


def test_undo_and_forget_work_where_dreams_do_not(ws):
    ws.write("MEMORY.md", "# Memory\n\n## Home\n- The shed is painted vermilion.\n")
    ws.log(RULE)
    ws.dream(EDITS)
    running(FakeOpenClaw(ws), "2026.7.35")
    assert ws.guard("undo")["ok"] and ws.forget("painted vermilion")["ok"]
    assert "drip" not in ws.read("MEMORY.md") and "vermilion" not in ws.read("MEMORY.md")


def saved_trigger(ws):
    assert ws.json("preflight", ws, "--save-trigger")["ok"]
    return ws.read("logs/signal-dreaming/cron-trigger.js")


@pytest.mark.parametrize(("before", "after"), [(OLD, NEW), (NEW, OLD)])
def test_a_trigger_for_another_release_is_replaced(ws, before, after):
    fake = running(ready(ws), before)
    fake.jobs({**OURS, "trigger": {"script": saved_trigger(ws)}})
    assert "job" not in setup(ws)
    running(fake, after)
    assert "job" in setup(ws)
    assert ("tools" in saved_trigger(ws)) == (after == OLD)


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
@pytest.mark.parametrize(
    "host", ["const exec = async () => idle;", "const tools = { call: async () => ({ result: { details: idle } }) };"]
)
def test_the_trigger_of_2026_7_outlasts_an_upgrade(ws, host):
    FakeOpenClaw(ws, OLD)
    program = f"""
        const idle = {{ aggregated: '{{"ok": true, "noop": true}}' }};
        const json = (answer) => console.log(JSON.stringify(answer));
        {host}
        {saved_trigger(ws)}
    """
    printed = subprocess.check_output([shutil.which("node"), "--input-type=module", "-e", program], timeout=60)
    assert json.loads(printed) == {"fire": False}


@pytest.mark.parametrize(
    ("agents", "sandboxed"),
    [
        ({"defaults": {"sandbox": {"mode": "non-main"}}}, True),
        ({"entries": {"main": {"sandbox": {"mode": "all"}}}}, True),
        ({"list": [{"id": "main", "sandbox": {"mode": "all"}}]}, True),
        ({"defaults": {"sandbox": {"mode": "all"}}, "entries": {"main": {"sandbox": {"mode": "off"}}}}, False),
        ({"entries": {"ops": {"sandbox": {"mode": "all"}}}}, False),
    ],
)
def test_a_sandboxed_agent_gets_the_job_that_can_work(ws, agents, sandboxed):
    fake = ready(ws, OURS)
    fake.answer("config get agents", agents)
    result = ws.json("preflight", ws, "--setup")
    assert (codes(result, "warnings"), result["done"]) == (["AGENT_SANDBOXED"] * sandboxed, not sandboxed)
    if sandboxed:
        [command] = setup(ws)["job"]
        assert "autodream.py" in option(command, "--command-argv")
        fake.jobs(as_added(command))
        assert setup(ws) == {} and list(setup(ws, key="alternatives")) == ["direct-job"]


@pytest.mark.parametrize("version", [OLD, NEW])
@pytest.mark.parametrize("outdate", [lambda file: file.write_text("// old\n"), lambda file: file.unlink()])
def test_an_outdated_plugin_is_installed_again(ws, version, outdate):
    copy = shutil.copytree(SCRIPTS / "openclaw-plugin", ws.root.parent / "extension")
    running(ready(ws, OURS), version).answer("plugins inspect", {"plugin": {"rootDir": str(copy)}})
    assert "plugin" not in setup(ws)
    outdate(copy / "guard.js")
    [install] = setup(ws)["plugin"]
    assert "--force" in install and ("--accept-capabilities" in install) == (version == NEW)


def test_other_upkeep_of_the_index_is_named_and_stops_nothing(ws):
    review = job("review", "Go through this week's notes and update MEMORY.md.")
    ready(ws, OURS, review, job("news", "Read MEMORY.md, then send the news."))
    ws.write("AGENTS.md", "# Agents\n\nEvery few days, fold the daily notes into `MEMORY.md`.\n")
    orders, rival = ws.json("preflight", ws, "--setup")["warnings"]
    assert (orders["code"], rival["code"]) == ("AGENTS_MD_CONFLICT", "POSSIBLE_WRITER")
    assert rival["next"].endswith("openclaw cron disable review")
    assert ws.json("preflight", ws, "--scheduled")["writeAllowed"]
    ws.write("AGENTS.md", orders["next"].partition(": ")[2])
    assert codes(ws.json("preflight", ws, "--setup"), "warnings") == ["POSSIBLE_WRITER"]
