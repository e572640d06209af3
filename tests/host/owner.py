"""What an owner does again and again: change the settings, run the set-up, let a night pass."""

import json
import os
import pty
import subprocess
from contextlib import suppress

from gateway import wait_for
from parts import NIGHT, dream

OFTEN, NOT_SOON = "*/30 * * * * *", "0 3 29 2 *"  # a job with a trigger may run at most every 30 s


def configure(host, schedule=NOT_SOON, **more):
    settings = {"schedule": schedule, "timezone": "Asia/Shanghai", "gate": {"minHours": 0}, **more}
    (host.workspace / "dreaming-config.json").write_text(json.dumps(settings))


def apply(host, answer="yes"):
    """Run `--setup --apply` on a terminal, answer its question, and return what the terminal showed."""
    ours, theirs = pty.openpty()
    line = host.command("preflight", "--setup", "--apply")
    process = subprocess.Popen(line, shell=True, env=host.env, cwd=host.home, stdin=theirs, stdout=theirs)
    os.close(theirs)
    os.write(ours, f"{answer}\n".encode())
    shown = b""
    with suppress(OSError):  # how Linux ends a terminal's output
        while chunk := os.read(ours, 4096):
            shown += chunk
    os.close(ours)
    with open(host.folder / "commands.log", "ab") as log:
        log.write(shown)
    assert process.wait() == 0 and shown.count(b"Go ahead?") == 1 and b"Set-up is complete" in shown, shown.decode()
    return shown.decode()


def set_up(host, option=None):
    """Run the steps that `--setup` prints, or one of its options, as printed. Returns their names."""
    report = host.script("preflight", host.workspace, "--setup")
    steps = [step for step in report["alternatives"] if step["id"] == option] if option else report["steps"]
    for step in steps:
        for command in step["commands"]:
            host.shell(command)
    return [step["id"] for step in steps]


def stays_quiet(host):
    """Wait until the scheduler has run the trigger twice more, so that a turn woken by the first would show."""

    def checks():
        return host.job()["state"].get("triggerEvalCount", 0)

    before, goal = len(host.model.requests), checks() + 2
    wait_for("two runs of the trigger", lambda: checks() >= goal, seconds=500, pause=20)
    woken = host.model.requests[before:]
    assert not woken, f"the model was woken: {woken[0].said_by('user')}"


def run_job(host):
    return host.shell(f"openclaw cron run {host.job_id} --wait", check=False)


def dream_now(host, suffix=""):
    turn = host.model.expect(NIGHT, lambda request: dream(request, suffix))
    run_job(host)
    return turn.wait(5)
