"""What `--setup` prints, and the trigger script. tests/host/ runs both on the real OpenClaw."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from support.fake_openclaw import CRON, DREAMING, NEW, OLD, FakeOpenClaw, job
from support.ready_host import OURS, as_added, option, ready, setup
from support.scratch import SCRIPTS, Scratch, codes


@pytest.mark.parametrize(("version", "first"), [(OLD, "triggers"), (NEW, "dreaming-off")])
@pytest.mark.parametrize("cron", ["cron_fresh_default", "cron_gateway_down"])
def test_a_fresh_host(ws, version, first, cron):
    fake = FakeOpenClaw(ws, version)
    fake.replay(DREAMING, "dreaming_unset")
    fake.replay(CRON, cron)
    steps = setup(ws)
    assert list(steps) == [first, "plugin", "restart", "job"]
    assert ("--accept-capabilities" in steps["plugin"][0]) == (version == NEW)
    assert all(call.startswith(("--version", "config get", "cron list", "agents list")) for call in fake.calls())
    assert ws.tree() == {}
    text = ws.run("preflight", ws, "--setup", "--text").stdout
    assert all(command in text for commands in steps.values() for command in commands)
    assert ("gateway is not reachable" in text) == (cron == "cron_gateway_down")


def test_only_what_is_left_is_printed(ws):
    fake = ready(ws, OURS)
    assert setup(ws) == {}
    ws.configure(schedule="30 4 * * *")
    assert option(setup(ws)["job"][-1], "--cron") == "30 4 * * *"
    ws.configure()
    fake.jobs(job("signal-dreaming-old"), OURS)
    assert setup(ws) == {"one-writer": ["openclaw cron disable signal-dreaming-old"]}
    fake.jobs({**OURS, "enabled": False})
    assert setup(ws)["job"][-1] == "openclaw cron enable signal-dreaming"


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
        assert all(part in given["--message"] for part in (str(ws), "/SKILL.md", "--scheduled", "yieldMs", "NO_REPLY"))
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
    assert setup(ws)["job"][-1] == command


def test_each_kind_of_job_is_offered_in_place_of_the_other(ws):
    fake = ready(ws, OURS)
    [_, (name, [model_free])] = setup(ws, key="alternatives").items()
    assert name == "model-free-job"
    fake.jobs(as_added(model_free))
    [(name, commands), _] = setup(ws, key="alternatives").items()
    assert name == "gated-job" and option(commands[-1], "--declaration-key") == OURS["declarationKey"]
    fake.jobs(job("signal-dreaming-old"))
    assert setup(ws, key="alternatives")["model-free-job"] == ["openclaw cron disable signal-dreaming-old", model_free]


def test_without_openclaw_it_still_shows_the_way(ws):
    ws.env["PATH"] = str(ws)
    result = ws.json("preflight", ws, "--setup")
    assert codes(result, "warnings") == ["OPENCLAW_NOT_FOUND"] and result["steps"][-1]["id"] == "job"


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
