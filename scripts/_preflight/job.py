"""The nightly cron job: its message, its trigger and the commands that add each kind."""

from __future__ import annotations

import json
import os
import re
import shlex
from typing import NamedTuple

from _dream import files
from _dream.cli import SCRIPTS, command
from _dream.config import Settings
from _dream.errors import Json
from _dream.host.jobs import prompt_of, same_folder
from _dream.host.releases import MINIMUM, Release, installed_version, release_of
from _dream.host.replies import Command, dig
from _dream.workspace import STATE_DIR, Workspace, read_file

SKILL = os.path.dirname(SCRIPTS)
GATED, DIRECT, MODEL_FREE = "gated-job", "direct-job", "model-free-job"
KINDS = {
    GATED: "The agent dreams, with exec, read and write. It costs three model requests, and one for the reader.",
    DIRECT: "One request to a model without tools, and one for the reader: a quarter of the default job's text.",
    MODEL_FREE: "Fixed rules, with no model at all. It costs nothing, and keeps only what is clearly worded.",
}
_SHIPPED_TRIGGER = os.path.join(SCRIPTS, "cron-trigger.js")
_SAVED_TRIGGER = f"{STATE_DIR}/cron-trigger.js"
_BY_PATH = " Here exec allows these scripts only by their own path: leave out python3 wherever it is shown."
# It works on every release, and so outlasts an upgrade. From 2026.8 on, `openclaw doctor` calls it legacy.
_EXEC_ANYWHERE = 'typeof exec === "function" ? await exec(args) : (await tools.call("exec", args)).result.details'


class Job(NamedTuple):
    root: str
    settings: Settings
    key: str  # adding a job under the same key replaces it
    agent: str | None
    release: Release
    timezone: str | None
    allowlist: bool

    def commands(self, kind: str) -> list[Command]:
        """Return the commands that add the job."""
        options = {"--name": "signal-dreaming", "--declaration-key": self.key, "--agent": self.agent}
        options |= {"--cron": self.settings.schedule or "0 3 * * *", "--tz": self.timezone, "--session": "isolated"}
        if self.announces:
            options |= {"--channel": self.settings.delivery_channel, "--to": self.settings.delivery_to}
        add = ["openclaw", "cron", "add", "--announce" if self.announces else "--no-deliver"]
        for option, value in options.items():
            if value:
                add += [option, value]
        if kind != GATED:
            night = ["python3", f"{SCRIPTS}/run_guard.py", "night", self.root, "--scheduled", "--text"]
            rules = ["python3", f"{SCRIPTS}/autodream.py", self.root, "--scheduled"]
            argv = json.dumps(night if kind == DIRECT else rules, ensure_ascii=False)
            return [(*add, "--timeout-seconds", "3600", "--command-argv", argv, "--command-cwd", self.root)]
        # A turn gets no --timeout-seconds: that halves the wait for a slow model, and the host ends it after an hour.
        tools = "exec,read,write" if self.release.exec_waits else "exec,read,write,process"
        add += ["--light-context", "--tools", tools]
        if self.settings.model:
            add += ["--model", self.settings.model]
        add += ["--message", self._message(), "--trigger-script"]
        # The shipped script finds everything from the agent's workspace, if the skill is installed there.
        if self.agent and same_folder(SKILL, f"{self.root}/skills/signal-dreaming") and self.release.trigger_has_exec:
            return [(*add, _SHIPPED_TRIGGER)]
        save = ("python3", f"{SCRIPTS}/preflight.py", self.root, "--save-trigger")
        return [save, (*add, f"{self.root}/{_SAVED_TRIGGER}")]

    def differs_from(self, existing: Json) -> bool:
        """Tell whether the host's job is unfit for this release or folder, or lacks what the settings ask for."""
        is_turn, script = kind_of(existing) == GATED, str(dig(existing, "trigger", "script"))
        paths = re.findall(r"Read `(/[^\n]{0,1024}?/SKILL\.md)`", prompt_of(existing))
        paths += [word for word in existing["payload"].get("argv") or [] if re.fullmatch(r"/.*\.py", word)]
        if not all(map(os.path.exists, paths)) or (self.allowlist and is_turn and _BY_PATH not in prompt_of(existing)):
            return True
        if "exec(args)" in script and (_EXEC_ANYWHERE in script) == self.release.trigger_has_exec:
            return True
        wanted = {
            ("schedule", "expr"): self.settings.schedule,
            ("schedule", "tz"): self.timezone,
            ("payload", "model"): is_turn and self.settings.model,
            ("delivery", "mode"): "announce" if self.announces else self.settings.delivery_mode,
            ("delivery", "channel"): self.announces and self.settings.delivery_channel,
            ("delivery", "to"): self.announces and self.settings.delivery_to,
        }
        return any(value and value != dig(existing, *path) for path, value in wanted.items())

    @property
    def announces(self) -> bool:
        mode = self.settings.delivery_mode
        return mode == "announce" or (mode is None and bool(self.settings.delivery_channel))

    def _message(self) -> str:
        """Return the prompt. A light-context turn has no list of skills, and 2026.7 does not explain NO_REPLY."""
        start = command("run_guard.py", "start", self.root, "--scheduled")
        hints = "" if self.release.exec_waits else " Pass yieldMs 120000 with every exec call."
        if self.allowlist:
            start = start.removeprefix("python3 ")
            hints += _BY_PATH
        return (
            "This is a scheduled signal-dreaming run. Make three calls together in your first turn: "
            f"Read `{SKILL}/SKILL.md`, read `{SKILL}/references/dream-protocol.md`, and run `{start}`. "
            f"Follow them, and write the edits and finalize in one turn.{hints} "
            "If there is nothing to do, reply with exactly NO_REPLY."
        )


def kind_of(job: Json) -> str:
    if job["payload"].get("kind") == "agentTurn":
        return GATED
    return DIRECT if "run_guard.py" in str(job["payload"].get("argv")) else MODEL_FREE


def save_trigger(workspace: Workspace) -> str:
    """Write a copy of the trigger script that names this skill and workspace in full, and return its path."""
    plan = shlex.join((f"{SCRIPTS}/delta_state.py", "plan", workspace.root, "--scheduled"))
    script = read_file(_SHIPPED_TRIGGER).decode()
    script = re.sub(r"(?m)^const plan = .*", lambda _: f"const plan = {json.dumps(plan)};", script)
    if not release_of(installed_version() or MINIMUM).trigger_has_exec:
        script = script.replace("await exec(args)", _EXEC_ANYWHERE)
    path = workspace.writable_path(_SAVED_TRIGGER)
    with files.exclusive(workspace.root):
        files.write(path, script.encode())
    return path
