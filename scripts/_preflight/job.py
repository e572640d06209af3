"""The nightly cron job: its message, its trigger and the `openclaw cron add` arguments for each kind."""

from __future__ import annotations

import json
import os
import re
from typing import Literal, NamedTuple

from _dream import files
from _dream.cli import SCRIPTS, command, quote
from _dream.config import Settings
from _dream.errors import Json
from _dream.host.jobs import same_folder
from _dream.host.releases import MINIMUM, Release, Version, release_of
from _dream.host.replies import dig
from _dream.workspace import STATE_DIR, Workspace, read_file

SHIPPED_TRIGGER = os.path.join(SCRIPTS, "cron-trigger.js")
SAVED_TRIGGER = f"{STATE_DIR}/cron-trigger.js"
SKILL = os.path.dirname(SCRIPTS)
DEFAULT_SCHEDULE = "0 3 * * *"
YIELD_MS = 120_000  # exec goes to the background after 10 s otherwise, and the host checks alone can take that long
_BY_PATH = " Here exec allows these scripts only by their own path: leave out python3 wherever it is shown."
# It works on every release, and so outlasts an upgrade. From 2026.8 on, `openclaw doctor` calls it legacy.
_EXEC_ANYWHERE = 'typeof exec === "function" ? await exec(args) : (await tools.call("exec", args)).result.details'
_MANUAL = re.compile(r"Read `(/[^\n]{0,1024}?/SKILL\.md)`")

Kind = Literal["gated-job", "direct-job", "model-free-job"]  # the first is an agent's turn behind a trigger


class Job(NamedTuple):
    root: str
    settings: Settings
    key: str
    agent: str | None
    release: Release
    timezone: str | None
    allowlist: bool

    @property
    def trigger(self) -> str:
        """The shipped script finds everything from the agent's workspace, if the skill is installed there."""
        at_home = self.agent and same_folder(SKILL, f"{self.root}/skills/signal-dreaming")
        return SHIPPED_TRIGGER if at_home and self.release.trigger_has_exec else f"{self.root}/{SAVED_TRIGGER}"

    def with_model(self) -> list[str]:
        tools = "exec,read,write,edit" + ("" if self.release.exec_waits else ",process")
        model = ["--model", self.settings.model] if self.settings.model else []
        turn = ["--light-context", "--tools", tools, *model, "--trigger-script", self.trigger]
        return [*self._common(), *turn, "--message", self._message()]

    def direct(self) -> list[str]:
        return self._command(1800, "run_guard.py", "night", self.root, "--scheduled", "--second-reader", "--text")

    def model_free(self) -> list[str]:
        return self._command(900, "autodream.py", self.root, "--scheduled")

    def _command(self, seconds: int, script: str, *arguments: str) -> list[str]:
        argv = json.dumps(["python3", os.path.join(SCRIPTS, script), *arguments], ensure_ascii=False)
        return [*self._common(seconds), "--command-argv", argv, "--command-cwd", self.root]

    def differs_from(self, existing: Json) -> bool:
        """Whether the job in the host is unfit for this release or folder, or lacks what the settings ask for."""
        message = str(dig(existing, "payload", "message"))
        if _names_a_lost_file(existing) or (self.allowlist and has_model(existing) and _BY_PATH not in message):
            return True
        script = dig(existing, "trigger", "script")
        if (
            isinstance(script, str)
            and "exec(args)" in script
            and (_EXEC_ANYWHERE in script) == self.release.trigger_has_exec
        ):
            return True
        settings = self.settings
        wanted = {
            ("schedule", "expr"): settings.schedule,
            ("schedule", "tz"): self.timezone,
            ("payload", "model"): settings.model if has_model(existing) else None,
            ("delivery", "mode"): settings.delivery_mode,
            ("delivery", "channel"): settings.delivery_channel if self._announces else None,
            ("delivery", "to"): settings.delivery_to if self._announces else None,
        }
        return any(value and value != dig(existing, *path) for path, value in wanted.items())

    @property
    def _announces(self) -> bool:
        mode = self.settings.delivery_mode
        return mode == "announce" or (mode is None and bool(self.settings.delivery_channel))

    def _common(self, seconds: int = 900) -> list[str]:
        settings = self.settings
        options = {
            "--name": "signal-dreaming",
            "--declaration-key": self.key,
            "--agent": self.agent,
            "--cron": settings.schedule or DEFAULT_SCHEDULE,
            "--tz": self.timezone,
            "--session": "isolated",
            "--timeout-seconds": str(seconds),
            "--channel": settings.delivery_channel if self._announces else None,
            "--to": settings.delivery_to if self._announces else None,
        }
        given = [word for option, value in options.items() if value for word in (option, value)]
        return ["cron", "add", *given, "--announce" if self._announces else "--no-deliver"]

    def _message(self) -> str:
        """A light-context turn has no list of skills, and 2026.7 does not tell the model about NO_REPLY."""
        start = command("run_guard.py", "start", self.root, "--scheduled", "--second-reader")
        start, by_path = (start.removeprefix("python3 "), _BY_PATH) if self.allowlist else (start, "")
        return (
            f"This is a scheduled signal-dreaming run. Workspace root: {self.root} . "
            f"Read `{SKILL}/SKILL.md` and `{SKILL}/references/dream-protocol.md` and follow them, "
            f"starting with `{start}`. Make those three calls together, in your first turn. "
            f"Pass yieldMs {YIELD_MS} with every exec call.{by_path} "
            "If there is nothing to do, reply with exactly NO_REPLY."
        )


def has_model(job: Json) -> bool:
    return bool(job["payload"].get("kind") == "agentTurn")


def kind_of(job: Json) -> Kind:
    if has_model(job):
        return "gated-job"
    return "direct-job" if "run_guard.py" in str(job["payload"].get("argv")) else "model-free-job"


def _names_a_lost_file(job: Json) -> bool:
    """The job has the skill's full path, which is wrong once the skill is installed somewhere else."""
    argv = job["payload"].get("argv")
    given = map(str, argv) if isinstance(argv, list) else ()
    scripts = [word for word in given if word.endswith(("/autodream.py", "/run_guard.py"))]
    named = [*scripts, *_MANUAL.findall(str(job["payload"].get("message")))]
    return any(os.path.isabs(path) and not os.path.exists(path) for path in named)


def save_trigger(workspace: Workspace, version: Version | None) -> str:
    """Write a copy of the trigger script that names this skill and workspace in full, and return its path."""
    plan = " ".join(map(quote, (os.path.join(SCRIPTS, "delta_state.py"), "plan", workspace.root, "--scheduled")))
    script = re.sub(
        r"(?m)^const plan = .*", lambda _: f"const plan = {json.dumps(plan)};", read_file(SHIPPED_TRIGGER).decode()
    )
    if not release_of(version or MINIMUM).trigger_has_exec:
        script = script.replace("await exec(args)", _EXEC_ANYWHERE)
    path = workspace.writable_path(SAVED_TRIGGER)
    with files.exclusive(workspace.root):
        files.write(path, script.encode())
    return path
