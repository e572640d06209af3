"""What `--setup` prints, and the trigger script. tests/host/ runs both on the real OpenClaw."""

import json
import os
import pty
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from unittest.mock import ANY

import pytest

from support import scripted_reader
from support.fake_openclaw import AGENTS, CRON, DREAMING, NEW, OLD, FakeOpenClaw, job
from support.ready_host import OURS, as_added, option, ready, running, setup
from support.scratch import SCRIPTS, Scratch, codes

CHANGING = ("config set", "cron add", "cron edit", "cron disable", "plugins install", "gateway restart")


@pytest.mark.parametrize(
    ("version", "steps"),
    [
        (OLD, ["triggers", "plugin", "restart", "job"]),
        ("2026.7.35", ["upgrade", "triggers", "plugin", "restart", "job"]),
        ("2026.8.1", ["dreaming-off", "plugin", "restart", "job"]),
        (NEW, ["dreaming-off", "plugin", "job"]),
    ],
)
def test_a_fresh_host_gets_the_steps_of_its_release(ws, version, steps):
    fake = running(FakeOpenClaw(ws), version)
    fake.replay(DREAMING, "dreaming_unset")
    fake.replay(CRON, "cron_gateway_down")
    found = setup(ws)
    assert list(found) == steps and changes(fake) == [] and ws.tree() == {}
    install, access = found["plugin"]
    assert ("--accept-capabilities" in install) != ("triggers" in steps) and "allowConversationAccess" in access
    add = found["job"][-1]
    assert ("process" in option(add, "--tools")) == ("yieldMs" in add) == ("triggers" in steps)
    text = ws.run("preflight", ws, "--setup", "--text").stdout
    assert "gateway is not reachable" in text and all(line in text for lines in found.values() for line in lines)


@pytest.mark.parametrize("version", [OLD, NEW])
def test_the_built_in_job_is_removed_before_the_switch_can_restart_the_host(ws, version):
    fake = FakeOpenClaw(ws, version)
    fake.replay(DREAMING, "dreaming_true")
    fake.replay(CRON, "cron_multi_agent_builtin_on")
    assert ("cron rm" in setup(ws)["dreaming-off"][0]) == (version == OLD)


def changes(fake):
    return [call for call in fake.calls() if call.startswith(CHANGING)]


def on_terminal(ws, answer):
    """Run `--setup --apply` with no WS, as its owner would. Returns the exit code and what the terminal showed."""
    ours, theirs = pty.openpty()
    os.write(ours, f"{answer}\n".encode())
    command = [sys.executable, SCRIPTS / "preflight.py", "--setup", "--apply"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, env=ws.environment()) as process:
        os.close(theirs)
        shown = b""
        with suppress(OSError), open(ours, "rb", buffering=0) as terminal:
            while chunk := terminal.read(4096):
                shown += chunk
    return process.returncode, shown.decode()


@pytest.fixture
def chatty(ws):
    """A host with Dreaming on and a channel, on which every change succeeds."""
    fake = ready(ws)
    fake.replay(DREAMING, "dreaming_true")
    fake.answer("config get channels", {"telegram": {"allowFrom": [7]}, "slack": {"enabled": False}})
    for words in CHANGING:
        fake.respond(words, "")
    return fake


def test_apply_asks_once_and_runs_the_steps_with_the_options_chosen(ws, chatty):
    ws.configure(sources={"transcripts": ["talks"]})
    listing = shlex.quote(json.dumps({"jobs": [job(declarationKey=OURS["declarationKey"], payload={})]}))
    chatty.script(CRON, f"""grep -q '^cron add' '{chatty.folder}/calls' && echo {listing} || echo '{{"jobs": []}}'""")
    code, shown = on_terminal(ws, "Yes, chat delivery direct-job")
    assert code == 0 and shown.count("Go ahead?") == 1
    switch, add = changes(chatty)
    assert switch.endswith("dreaming.enabled false") and "--channel telegram --to 7" in add and '"night"' in add
    assert json.loads(ws.read("dreaming-config.json"))["sources"] == {"transcripts": ["talks"], "chat": True}
    assert setup(ws, key="offers") == {}
    ws.configure()
    assert on_terminal(ws, "y alert")[0] == 0
    assert changes(chatty)[-1].endswith("--failure-alert-channel telegram --failure-alert-to 7")


@pytest.mark.parametrize("obstacle", ["no", "", "yes chta", "yes direct-job model-free-job", "agent", "down", "pipe"])
def test_apply_changes_nothing_without_the_owners_clear_yes(ws, chatty, obstacle):
    ws.env["OPENCLAW_SHELL"] = "exec" if obstacle == "agent" else ""
    if obstacle == "down":
        chatty.replay(CRON, "cron_gateway_down")
    if obstacle == "pipe":
        assert ws.json("preflight", ws, "--setup", "--apply")["code"] == "NEEDS_TERMINAL"
        ws.json("preflight", ws, "--setup")
    else:
        code, shown = on_terminal(ws, "yes chat" if obstacle in ("agent", "down") else obstacle)
        assert code == 2 and "Nothing was changed" in shown
    assert changes(chatty) == [] and ws.tree() == {}


def test_apply_stops_at_a_step_that_fails(ws, chatty):
    chatty.respond("config set", "", "The file is read-only", 1)
    code, shown = on_terminal(ws, "yes")
    assert code == 2 and "dreaming-off failed: The file is read-only" in shown and len(changes(chatty)) == 1


def test_an_owner_whom_the_host_does_not_know_is_warned(ws, chatty):
    assert codes(ws.json("preflight", ws, "--setup"), "warnings") == ["OWNER_UNKNOWN"]
    chatty.answer("config get channels", {"telegram": {"allowFrom": [7, 8]}})
    assert list(setup(ws, key="offers")) == ["chat"]
    chatty.answer("config get commands", {"ownerAllowFrom": ["telegram:8"]})
    result = ws.json("preflight", ws, "--setup")
    assert not result["warnings"] and "telegram 8" in result["offers"][1]["why"]


@pytest.mark.parametrize(("reader", "cause"), [("yes_to_all", "test case"), ("down", "503 overloaded")])
def test_the_trial_finds_a_reader_that_is_unfit(ws, reader, cause):
    ready(ws, OURS)
    with scripted_reader.serving(getattr(scripted_reader, reader)) as prompts:
        result = ws.json("preflight", ws, "--setup")
    assert len(prompts) == 1 and not result["done"] and cause in result["warnings"][0]["message"]


def test_the_plugin_gets_only_the_permissions_that_it_needs(ws):
    fake = ready(ws, OURS)
    ws.configure(readerModel="opus")
    fake.answer(AGENTS, [{"id": "main", "workspace": str(ws)}, {"id": "ops", "workspace": "/ops"}])
    permissions = [line.split(".")[-1] for line in setup(ws)["plugin"]]
    assert permissions == ["allowModelOverride true", "allowAgentIdOverride true"]
    assert ws.json("preflight", "--setup")["code"] == "USAGE"


def test_only_what_is_left_is_printed(ws):
    fake = ready(ws, OURS)
    assert setup(ws) == {}
    ws.configure(schedule="30 4 * * *")
    assert option(setup(ws)["job"][-1], "--cron") == "30 4 * * *"
    ws.configure()
    fake.jobs(job("signal-dreaming-old"), OURS)
    assert setup(ws) == {"one-writer": ["openclaw cron disable signal-dreaming-old"]}
    fake.jobs({**OURS, "enabled": False})
    assert setup(ws) == {"job": ["openclaw cron enable signal-dreaming"]}


@pytest.mark.parametrize(("key", "step"), [("steps", "job"), ("alternatives", "model-free-job")])
def test_awkward_names_reach_the_host_unchanged(tmp_path, key, step):
    ws = Scratch(tmp_path / 'Ada\'s "记忆" $HOME `id`; x')
    delivery = {"mode": "announce", "channel": "telegram", "to": "$(id) 'me'"}
    ws.configure(schedule="0 */8 * * *", timezone="Asia/Shanghai", model="local/small", delivery=delivery)
    fake = ready(ws)
    command = setup(ws, key=key)[step][-1]
    fake.script("cron add", "printf '%s\\0' \"$@\"")
    words = subprocess.check_output(command, shell=True, env=ws.environment(), timeout=300).decode().split("\0")
    given = dict(zip(words, words[1:]))
    assert [given[name] for name in ("--cron", "--tz", "--to")] == ["0 */8 * * *", "Asia/Shanghai", "$(id) 'me'"]
    if step == "job":
        assert given["--model"] == "local/small"
        for part in (f"{shlex.quote(str(ws))} --scheduled", "/SKILL.md", "NO_REPLY"):
            assert part in given["--message"]
        payload = {"message": given["--message"]}
    else:
        payload = {"argv": json.loads(given["--command-argv"])}
        assert payload["argv"][1:] == [str(SCRIPTS / "autodream.py"), str(ws), "--scheduled"]

    # Preflight takes the job for this workspace's writer, and not for its neighbour's.
    fake.jobs(job("nightly", payload=payload))
    neighbour = Scratch(tmp_path / "Ada's")
    neighbour.env = ws.env
    assert ws.json("preflight", ws, "--scheduled")["ok"]
    assert neighbour.json("preflight", neighbour)["writers"] == []


def test_allowlist_mode_is_asked_for_or_found_and_renews_the_job(ws):
    fake = ready(ws)
    fake.jobs(as_added(setup(ws)["job"][-1]))
    steps = setup(ws, "--allowlist")
    fake.answer("config get tools", {"exec": {"mode": "allowlist"}})
    assert setup(ws) == steps and list(steps) == ["allowlist", "job"]
    assert str(SCRIPTS / "run_guard.py") in "".join(steps["allowlist"])
    assert "`python3" not in option(steps["job"][-1], "--message")
    named = set(re.findall(r"`(\w+\.py) ", (SCRIPTS.parent / "SKILL.md").read_text(encoding="utf-8")))
    assert named and named <= {Path(shlex.split(command)[-1]).name for command in steps["allowlist"]}
    fake.jobs(as_added(steps["job"][-1]))
    assert setup(ws) == {}


@pytest.mark.parametrize(("key", "step"), [("steps", "job"), ("alternatives", "model-free-job")])
def test_a_job_is_updated_when_the_skill_has_left_its_folder(ws, key, step):
    fake = ready(ws)
    command = setup(ws, key=key)[step][-1]
    fake.jobs(as_added(command))
    assert setup(ws) == {}
    fake.jobs(as_added(command.replace(f"{SCRIPTS.parent}/", f"{ws.root.parent}/gone/")))
    assert setup(ws)["job"][-1] == command and "--second-reader" not in command


def test_each_kind_of_job_is_offered_in_place_of_the_other(ws):
    fake = ready(ws, OURS)
    [_, (name, [model_free])] = setup(ws, key="alternatives").items()
    assert name == "model-free-job"
    fake.jobs(as_added(model_free))
    [(name, commands), _] = setup(ws, key="alternatives").items()
    assert name == "gated-job" and option(commands[-1], "--declaration-key") == OURS["declarationKey"]
    fake.jobs(job("signal-dreaming-old"))
    others, disable = setup(ws, key="alternatives"), "openclaw cron disable signal-dreaming-old"
    assert setup(ws) == {} and others["model-free-job"] == [disable, model_free]
    assert others["gated-job"][0] == disable  # the old job has no trigger, and is offered one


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


def run_trigger(ws, outputs, host):
    """Return the saved trigger's answer, with its commands. `host` offers it `run`, which gives the next output."""
    program = f"""
        const outputs = {json.dumps(outputs)}, commands = [];
        const run = async (args) => (commands.push(args.command), {{ aggregated: outputs.shift().trim() }});
        const json = (answer) => console.log(JSON.stringify({{ ...answer, commands }}));
        {host}
        {ws.read("logs/signal-dreaming/cron-trigger.js")}
    """
    node = shutil.which("node") or pytest.skip("needs Node.js")
    return json.loads(subprocess.check_output([node, "--input-type=module", "-e", program], timeout=300))


def test_the_trigger_of_2026_7_outlasts_an_upgrade(ws):
    FakeOpenClaw(ws, OLD)
    saved_trigger(ws)
    old = "const tools = { call: async (name, args) => ({ result: { details: await run(args) } }) };"
    for host in (old, "const exec = run;"):
        assert run_trigger(ws, ['{"ok": true, "noop": true}'], host) == {"fire": False, "commands": ANY}


@pytest.mark.parametrize(
    ("outputs", "fires", "complains"),
    [
        (['{"ok": true, "noop": true}'], False, False),
        (['a warning\n{"ok": true, "noop": false}'], True, False),
        (["Permission denied", '{"ok": true, "noop": true}'], False, False),
        (['{"ok": false, "noop": true, "code": "STATE_INVALID"}\n(Command exited with code 2)'], True, True),
        (['Traceback: "noop": true', None], True, True),
    ],
)
def test_the_trigger_is_quiet_only_on_a_clear_noop(tmp_path, outputs, fires, complains):
    ws = Scratch(tmp_path / "Ada's \\1 space")
    ready(ws)
    save, add = setup(ws)["job"]
    saved = ws.json("preflight", *shlex.split(save)[2:])["trigger"]
    assert saved == option(add, "--trigger-script")
    answer = run_trigger(ws, outputs, "const exec = run;")
    assert (answer["fire"], "message" in answer) == (fires, complains)
    assert shlex.split(answer["commands"][0]) == [str(SCRIPTS / "delta_state.py"), "plan", str(ws), "--scheduled"]
