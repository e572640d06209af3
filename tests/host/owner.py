"""What an owner does again and again: change the settings, run the set-up, let a night pass."""

import json

from gateway import wait_for
from parts import NIGHT, dream

OFTEN, NOT_SOON = "*/30 * * * * *", "0 3 29 2 *"  # a job with a trigger may run at most every 30 s


def configure(host, schedule, **more):
    settings = {"schedule": schedule, "timezone": "Asia/Shanghai", "gate": {"minHours": 0}, **more}
    (host.workspace / "dreaming-config.json").write_text(json.dumps(settings))


def run_steps(host, steps):
    for step in steps:
        for command in step["commands"]:
            host.shell(command)


def set_up(host):
    """Run whatever `--setup` prints, as printed, and return the steps' names."""
    steps = host.script("preflight", host.workspace, "--setup")["steps"]
    run_steps(host, steps)
    return [step["id"] for step in steps]


def choose(host, name):
    """Run one of the options that `--setup` prints."""
    options = host.script("preflight", host.workspace, "--setup")["alternatives"]
    [chosen] = [option for option in options if option["id"] == name]
    run_steps(host, [chosen])


def stays_quiet(host):
    """Wait until the scheduler has run the trigger twice more, so that a turn woken by the first would show."""

    def checks():
        return host.job()["state"].get("triggerEvalCount", 0)

    before, goal = len(host.model.requests), checks() + 2
    wait_for("two runs of the trigger", lambda: checks() >= goal, seconds=500, pause=20)
    woken = host.model.requests[before:]
    assert not woken, f"the model was woken: {woken[0].said_by('user')}"


def night(host, fact):
    """Log a fact and leave the rest to the scheduler."""
    turn = host.model.expect(NIGHT, dream)
    host.log(f"- {fact}")
    turn.wait()
    assert fact in host.index(), host.index()
    return turn


def dream_now(host, suffix=""):
    turn = host.model.expect(NIGHT, lambda request: dream(request, suffix))
    host.openclaw("cron", "run", host.job()["id"], "--wait")
    return turn.wait(5)
