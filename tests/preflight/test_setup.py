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
    assert (
        ("process" in option(found["job"][-1], "--tools")) == ("yieldMs" in found["job"][-1]) == ("triggers" in steps)
    )
    text = ws.run("preflight", ws, "--setup", "--text").stdout
    assert "gateway is not reachable" in text and all(line in text for lines in found.values() for line in lines)


@pytest.mark.parametrize("version", [OLD, NEW])
def test_the_built_in_job_is_removed_before_a_restart(ws, version):
    fake = FakeOpenClaw(ws, version)
    fake.replay(DREAMING, "dreaming_true")
    fake.replay(CRON, "cron_multi_agent_builtin_on")
    assert ("cron rm" in setup(ws)["dreaming-off"][-1]) == (version == OLD)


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
    assert [line.split(".")[-1] for line in setup(ws)["plugin"]] == [
        "allowModelOverride true",
        "allowAgentIdOverride true",
    ]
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


def test_a_job_without_a_trigger_is_offered_one(ws):
    ready(ws, job("signal-dreaming-old"))
    assert setup(ws) == {}
    assert setup(ws, key="alternatives")["gated-job"][0] == "openclaw cron disable signal-dreaming-old"


@pytest.mark.parametrize(("key", "step"), [("steps", "job"), ("alternatives", "model-free-job")])
def test_awkward_names_reach_the_host_unchanged(tmp_path, key, step):
    ws = Scratch(tmp_path / 'Ada\'s "记忆" $HOME `id`; x')
    delivery = {"mode": "announce", "channel": "telegram", "to": "$(id) 'me'"}
    ws.configure(schedule="0 */8 * * *", timezone="Asia/Shanghai", model="local/small", delivery=delivery)
    fake = ready(ws)
    command = setup(ws, key=key)[step][-1]
    fake.script("cron add", "printf '%s\\0' \"$@\"")
    words = subprocess.check_output(command, shell=True, env=ws.environment(), encoding="utf-8", timeout=300).split(
        "\0"
    )
    given = dict(zip(words, words[1:]))
    assert [given[name] for name in ("--cron", "--tz", "--to")] == ["0 */8 * * *", "Asia/Shanghai", "$(id) 'me'"]
    if step == "job":
        assert given["--model"] == "local/small"
        assert all(
            part in given["--message"] for part in (f"{shlex.quote(str(ws))} --scheduled", "/SKILL.md", "NO_REPLY")
        )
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


def test_allowlist_mode(ws):
    fake = ready(ws)
    asked_for = setup(ws, "--allowlist")
    fake.answer("config get tools", {"exec": {"mode": "allowlist"}})
    assert setup(ws) == asked_for
    assert str(SCRIPTS / "run_guard.py") in "".join(asked_for["allowlist"])
    assert "`python3" not in option(asked_for["job"][-1], "--message")


def test_allowlist_mode_switched_on_after_the_job_was_added(ws):
    fake = ready(ws)
    fake.jobs(as_added(setup(ws)["job"][-1]))
    fake.answer("config get tools", {"exec": {"mode": "allowlist"}})
    steps = setup(ws)
    assert list(steps) == ["allowlist", "job"]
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
    assert setup(ws, key="alternatives")["model-free-job"] == ["openclaw cron disable signal-dreaming-old", model_free]


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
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
    program = f"""
        const outputs = {json.dumps(outputs)}, commands = [];
        const exec = async (args) => (commands.push(args.command), {{ aggregated: outputs.shift().trim() }});
        const json = (answer) => console.log(JSON.stringify({{ ...answer, commands }}));
        {ws.read("logs/signal-dreaming/cron-trigger.js")}
    """
    answer = json.loads(
        subprocess.check_output([shutil.which("node"), "--input-type=module", "-e", program], timeout=300)
    )
    assert (answer["fire"], "message" in answer) == (fires, complains)
    assert shlex.split(answer["commands"][0]) == [str(SCRIPTS / "delta_state.py"), "plan", str(ws), "--scheduled"]
