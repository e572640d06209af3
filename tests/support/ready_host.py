"""A fake host on which set-up is complete, and what `--setup` prints for it."""

import json
import shlex

from support.fake_openclaw import AGENTS, MODEL, PLUGINS, FakeOpenClaw, job
from support.scripted_reader import as_program, passes, serving

PLUGIN = {"entries": {"signal-dreaming": {"enabled": True, "hooks": {"allowConversationAccess": True}}}}

OURS = job(declarationKey="signal-dreaming:main", trigger={}, schedule={"expr": "0 3 * * *"})


def setup(ws, *flags, key="steps"):
    with serving(passes):
        return {step["id"]: step["commands"] for step in ws.json("preflight", ws, "--setup", *flags)[key]}


def option(command, name):
    words = shlex.split(command)
    return words[words.index(name) + 1]


def ready(ws, *jobs):
    fake = FakeOpenClaw(ws)
    fake.answer(PLUGINS, PLUGIN)
    fake.answer(AGENTS, [{"id": "main", "workspace": str(ws), "isDefault": True}])
    fake.script(MODEL, as_program("passes"))
    fake.jobs(*jobs)
    return fake


def running(fake, version):
    fake.respond("--version", f"OpenClaw {version} (0790d9f)\n")
    return fake


def as_added(command):
    """The job that the host would list after a printed `cron add`."""
    if "--message" in command:
        return {**OURS, "payload": {"kind": "agentTurn", "message": option(command, "--message")}}
    payload = {"kind": "command", "argv": json.loads(option(command, "--command-argv"))}
    return job(declarationKey=OURS["declarationKey"], payload=payload)
