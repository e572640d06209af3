"""What preflight and health make of the host, on the captured output of its releases."""

import json
import os
import shlex

import pytest

from _dream.host import replies
from support.fake_openclaw import AGENTS, CRON, DREAMING, NEW, OLD, PLUGINS, VERSIONS, FakeOpenClaw, capture, job
from support.ready_host import OURS, ready, running, setup
from support.scratch import codes

NATIVE, SEVERAL, NONE, SCHEMA = "NATIVE_DREAMING_ENABLED", "MULTIPLE_WRITERS", "NO_SCHEDULED_WRITER", "CLI_SCHEMA"
DROPS = "OPENCLAW_DROPS_INDEX"
RULE = "- Decided to use drip irrigation in the orchard from now on.\n"
EDITS = "add MEMORY.md > Home  from L1\n  - Decided to use drip irrigation in the orchard from now on.\ndone\n"
INDEXED_MS = 1798188171046  # the time of MEMORY.md in the captured search
# Each capture's errors in a scheduled run, on the old release and on the new one.
DREAMING_CASES = {
    "dreaming_false": ([], []),
    "dreaming_false_other_slot": ([], []),
    "dreaming_true": ([NATIVE], [NATIVE]),
    "dreaming_true_slot_none": ([NATIVE], [NATIVE]),
    "dreaming_unset": ([], [NATIVE]),
    "dreaming_memorycore_disabled": ([], [NATIVE]),
    "dreaming_invalid_config": ([SCHEMA], [SCHEMA]),
}
CRON_CASES = {
    "cron_one_job_dreaming_off": ([], []),
    "cron_one_enabled_one_disabled": ([], []),
    "cron_one_job": ([], [NATIVE]),
    "cron_fresh_default": ([NONE], [NATIVE, NONE]),
    "cron_dreaming_off_no_user_jobs": ([NONE], [NONE]),
    "cron_two_jobs": ([SEVERAL], [SEVERAL]),
    "cron_multi_agent_builtin_on": ([NATIVE, SEVERAL], [NATIVE, SEVERAL]),
    "cron_other_slot": ([NATIVE, SEVERAL], [NATIVE, SEVERAL]),
    "cron_many_jobs": (["CRON_LIST_TRUNCATED"], [NATIVE, SEVERAL]),
    "cron_rpc_page2": (["CRON_LIST_TRUNCATED"], ["CRON_LIST_TRUNCATED"]),
    "cron_gateway_down": ([SCHEMA], [SCHEMA]),
}
CASES = {**DREAMING_CASES, **CRON_CASES}


def files(ws, version="OpenClaw 2026.9.6", dreaming="false", cron='{"jobs": []}'):
    texts = {"version": version, "dreaming": dreaming, "cron": cron}
    return [word for name, text in texts.items() for word in (f"--{name}-file", ws.write(f"../{name}.txt", text))]


def listing(*jobs):
    return json.dumps({"jobs": jobs})


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("route", ["stdout", "merged", "live"])
def test_captures(ws, version, case, route):
    dreaming = case if case in DREAMING_CASES else "dreaming_false"
    cron = case if case in CRON_CASES else "cron_one_job_dreaming_off"
    if route == "live":
        fake = FakeOpenClaw(ws, version)
        fake.replay(DREAMING, dreaming)
        fake.replay(CRON, cron)
        flags = []
    else:
        outputs = [capture(version, name) for name in ("version", dreaming, cron)]
        texts = [out if route == "stdout" else err + out for out, err, _ in outputs]
        if (version, case, route) == (OLD, "dreaming_invalid_config", "stdout"):
            texts[2] = ""  # the first file is as empty as for an unset key, but the job list fails as well
        flags = files(ws, *texts)
    result = ws.json("preflight", ws, "--scheduled", *flags)
    assert codes(result) == CASES[case][version == NEW]
    assert result["writeAllowed"] == result["ok"] == (not result["errors"])
    assert "SCRIPT:" not in json.dumps(result)
    assert ws.tree() == {}


@pytest.mark.parametrize("version", VERSIONS)
def test_faults_are_named(ws, version):
    fake = FakeOpenClaw(ws, version)
    fake.replay(DREAMING, "dreaming_invalid_config")
    fake.replay(CRON, "cron_gateway_down")
    broken, down = ws.json("preflight", ws)["errors"]
    assert "config validate" in broken["next"] and "gateway is not reachable" in down["message"]


def test_the_rest_of_a_long_list_is_fetched(ws):
    fake = FakeOpenClaw(ws, OLD)
    fake.replay(CRON, "cron_many_jobs")
    fake.replay('gateway call cron.list --params {"includeDisabled":true,"offset":200,', "cron_rpc_page2")
    assert codes(ws.json("preflight", ws)) == [NATIVE, SEVERAL]


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize(("ops_folder", "errors"), [("elsewhere", [NATIVE]), ("workspace", [NATIVE, SEVERAL])])
def test_another_agents_job_counts_only_in_a_shared_workspace(ws, version, ops_folder, errors):
    fake = FakeOpenClaw(ws, version)
    fake.replay(CRON, "cron_multi_agent_builtin_on")
    ops = {"id": "ops", "workspace": str(ws.root.parent / ops_folder)}
    fake.answer(AGENTS, [{"id": "main", "workspace": str(ws), "isDefault": True}, ops])
    assert codes(ws.json("preflight", ws, "--scheduled")) == errors


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("case", ["plugins_other_slot", "plugins_slot_none", "plugins_unset", "plugins_dreaming_false"])
def test_the_memory_slots_owner_holds_the_switch(ws, version, case):
    FakeOpenClaw(ws, version).replay(PLUGINS, case)
    result = ws.json("preflight", ws)
    assert result["ok"] == ((version, case) != (NEW, "plugins_other_slot"))
    assert result["ok"] or "plugins.entries.other-mem.config" in result["message"]


@pytest.mark.parametrize(
    ("payload", "counts"),
    [
        ({"message": "Run a Dream Consolidation now"}, True),
        ({"text": "Follow dream-protocol.md"}, True),
        ({"message": "Tell me about my dreams"}, False),
        ({"argv": ["python3", "/my skill/autodream.py", "@WS", "--scheduled"]}, True),
        ({"argv": ["sh", "-lc", "signal-dreaming autodream ."]}, True),
        ({"argv": ["python3", "/my skill/autodream.py", "/some other/place"]}, False),
        ({"argv": ["python3", "/signal-dreaming/autodream.py", "@WS", "--dry-run"]}, False),
        ({"argv": ["python3", "/signal-dreaming/vault_sync.py", "@WS", "--apply"]}, False),
        ({"message": None, "argv": 7}, False),
        ("Workspace root: @WS. Run preflight.", True),
        ("Workspace root: @WS/", True),
        ("Workspace root: `@WS-link`, then stop", True),
        ("Workspace root: @WS two. Run preflight.", False),
        ("Workspace root: @WS-other. Read @WS/skills/signal-dreaming/SKILL.md", False),
        ("Workspace root: /no/such/folder.", False),
        ("python3 run_guard.py start '@WS two' --scheduled", False),
        ("Workspace root: /no/such/folder, and then workspace: @WS", True),
        ("Workspace root: <WORKSPACE_ROOT>", True),
        ("Workspace root: /Users/$USER/clawd", True),
        ("Workspace root: '/never closed", True),
        ("Workspace root: .", True),
    ],
)
def test_a_job_counts_if_it_writes_and_names_no_other_workspace(ws, payload, counts):
    """A text is the prompt of a job that has our name."""
    os.mkdir(f"{ws} two")
    os.symlink(ws.root, f"{ws}-link")
    cron = listing(job(message=payload) if isinstance(payload, str) else job("nightly", payload=payload))
    assert len(ws.json("preflight", ws, *files(ws, cron=cron.replace("@WS", str(ws))))["writers"]) == counts


@pytest.mark.parametrize(
    ("evidence", "errors"),
    [
        ({"version": "OpenClaw 2026.7.1"}, ["OPENCLAW_TOO_OLD"]),
        ({"version": "2026.10.1"}, []),
        ({"version": "openclaw: Node.js v22.22.3+ is required (current: v20.20.2)."}, ["VERSION_INVALID"]),
        ({"version": ""}, ["VERSION_INVALID"]),
        ({"version": "OpenClaw 2026.8.1", "dreaming": ""}, [NATIVE]),
        ({"dreaming": "false\r\n".encode("utf-8-sig")}, []),
        ({"dreaming": "Config warnings:\n- stale entry\nfalse\n"}, []),
        *(({"dreaming": text}, [SCHEMA]) for text in ('"false"', "0", "null", "{}", "maybe")),
        ({"cron": '[plugins] loaded\n{"jobs": []}\nDone.'}, []),
        ({"cron": "[]"}, [SCHEMA]),
        ({"cron": '{"jobs": ' + "[" * 100_000}, [SCHEMA]),
        ({"cron": listing(job(enabled="yes"))}, [SCHEMA]),
        ({"cron": listing(job(payload=None))}, [SCHEMA]),
        ({"cron": listing(job(message="private words"))[:-9]}, [SCHEMA]),
        ({"cron": listing(job(message="Config path not found; gateway closed", novelty=1))}, []),
        ({"cron": '{"jobs": [], "total": 3}'}, ["CRON_LIST_TRUNCATED"]),
    ],
    ids=lambda value: str(value)[:40],
)
def test_odd_evidence(ws, evidence, errors):
    result = ws.json("preflight", ws, *files(ws, **evidence))
    assert codes(result) == errors
    assert "private words" not in json.dumps(result)


def test_read_only_never_allows_a_write(ws):
    result = ws.json("preflight", ws, "--read-only", "--scheduled", *files(ws, dreaming="true"))
    assert (result["ok"], result["writeAllowed"]) == (True, False)
    assert codes(result, "warnings")[:2] == ["READ_ONLY_ONLY", NONE]


@pytest.mark.parametrize(
    ("version", "plugins", "warned"),
    [
        (OLD, {}, False),
        (NEW, {}, True),
        (NEW, {"entries": {"signal-dreaming": {"enabled": True}}}, False),
        (NEW, {"entries": {"signal-dreaming": {"enabled": False}}}, True),
        (NEW, {"entries": {"signal-dreaming": {"enabled": True}}, "allow": ["memory-core"]}, True),
    ],
)
def test_warns_of_an_unguarded_index(ws, version, plugins, warned):
    FakeOpenClaw(ws, version).answer(PLUGINS, plugins)
    assert ("INDEX_UNGUARDED" in codes(ws.json("preflight", ws), "warnings")) == warned


def test_bad_invocations(ws):
    for flags in ("--apply", "--no-host --setup", "--no-host --scheduled", "--cron-file x"):
        assert ws.json("preflight", ws, *flags.split())["code"] == "USAGE"
    assert ws.json("preflight", ws, "--no-host", *files(ws))["code"] == "USAGE"
    assert ws.json("preflight", ws, *files(ws)[:-1], "absent.json")["code"] == "EVIDENCE_MISSING"
    fake = FakeOpenClaw(ws)
    assert ws.json("preflight", ws, "--no-host")["writeAllowed"] and not (fake.folder / "calls").exists()
    ws.env["PATH"] = str(ws)
    assert "--no-host" in ws.json("preflight", ws)["next"]
    os.symlink(ws.root.parent, ws.root / "memory")
    assert ws.json("preflight", ws, "--no-host")["code"] == "SYMLINK_ESCAPE"


def test_commands_run_side_by_side(ws):
    fake = FakeOpenClaw(ws)
    os.mkfifo(pipe := fake.folder / "pipe")  # neither command can end before the other has begun
    fake.script("--version", f"cat '{pipe}'")
    fake.script(DREAMING, f"echo {NEW} > '{pipe}'; echo false")
    assert ws.json("preflight", ws)["openclawVersion"] == NEW


def test_a_command_that_hangs_is_given_up(ws, monkeypatch):
    FakeOpenClaw(ws).script(CRON, "sleep 600")
    monkeypatch.setattr(replies, "TIMEOUT_SECONDS", 0.3)
    assert "cron list --all --json` did not answer" in ws.json("preflight", ws)["errors"][-1]["message"]


@pytest.mark.parametrize(
    ("fields", "found"),
    [
        ({"state": {"consecutiveErrors": 0}}, []),
        ({"state": {"consecutiveErrors": 3}}, ["JOB_FAILING"]),
        ({"state": {"consecutiveErrors": 3}, "enabled": False}, []),
        ({"state": {"autoDisabled": {"reason": "consecutive-failures"}}, "enabled": False}, ["JOB_DISABLED"]),
    ],
)
def test_a_failing_job_is_reported(ws, fields, found):
    FakeOpenClaw(ws).jobs(job(**fields), job(message="Workspace root: /elsewhere", state={"consecutiveErrors": 1}))
    assert codes(ws.json("dream_audit", ws, "--host"), "warnings") == found
    assert [code for code in codes(ws.json("preflight", ws), "warnings") if code.startswith("JOB")] == found


@pytest.mark.parametrize(
    ("version", "origin", "lag_ms", "trust"),
    [
        (NEW, "agent", 0, "trusted"),
        (NEW, "untrusted", 0, "untrusted"),
        (NEW, "agent", 1, "unknown"),
        (NEW, "", 0, "unknown"),
        (OLD, "", 0, "trusted"),
    ],
)
def test_the_hosts_trust_is_read_from_a_search_hit_as_new_as_the_index(ws, version, origin, lag_ms, trust):
    edited = INDEXED_MS + 5000
    os.utime(ws.write("MEMORY.md", "# Index zebra\n"), ns=(0, edited * 10**6 + 500_000))
    stale = capture(version, "memory_search_zebra")[0]
    answer = ws.write("answer.json", stale)
    later = ws.write("later.json", stale.replace("agent", origin, 1).replace(str(INDEXED_MS), str(edited - lag_ms)))
    fake = FakeOpenClaw(ws, version)
    fake.replay("config get agents", "agents_set")
    fake.script("memory search Index zebra", f"cat '{answer}'; cp '{later}' '{answer}'")
    report = ws.json("dream_audit", ws, "--host")["host"]
    assert (report["trust"], report["bootstrapMaxChars"], report["bootstrapTotalMaxChars"]) == (trust, 12000, 50000)


def test_index_trust_is_unknown_when_the_host_cannot_say(ws):
    ws.write("MEMORY.md", "# Index\n")
    fake = FakeOpenClaw(ws)
    for path in (str(ws), ws.env["PATH"]):
        ws.env["PATH"] = path
        assert ws.json("dream_audit", ws, "--host")["host"]["trust"] == "unknown"
    fake.replay("memory search", "memory_search_zebra")
    fake.answer(AGENTS, [{"id": "main", "workspace": "/some/other/place"}])
    assert ws.json("dream_audit", ws, "--host")["host"]["trust"] == "unknown"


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
