"""An `openclaw` on PATH that replays the real one's captured output."""

import gzip
import json
import shlex
from pathlib import Path

CAPTURES = Path(__file__).parents[1] / "captures"
OLD, NEW = VERSIONS = ("2026.7.1-2", "2026.9.6")
DREAMING = "config get plugins.entries.memory-core.config.dreaming.enabled --json"
CRON = "cron list --all --json"
PLUGINS = "config get plugins --json"
AGENTS = "agents list --json"
MODEL = "signal-dreaming complete"
# What the plugin prints in place of a reply.
DOWN = {"error": "Connection error."}
TOO_LONG = {"error": "400 request exceeds the available context size"}
TIMED_OUT = {"error": "Plugin LLM completion timed out after 98000ms.", "timedOut": True}
CUT_OFF = {"text": "add MEMORY.md > Ho", "cutOff": True}


def capture(version, case):
    """Standard output, standard error and the exit code."""
    parts = {}
    for path in (CAPTURES / version).glob(f"{case}.*"):
        data = path.read_bytes()
        parts[path.name.split(".")[1]] = (gzip.decompress(data) if path.suffix == ".gz" else data).decode()
    assert parts, f"no capture {case} for {version}"
    return parts.get("stdout", ""), parts.get("stderr", ""), int(parts.get("rc", 0))


def job(name="signal-dreaming", message="Dream.", **fields):
    return {"id": name, "name": name, "enabled": True, "payload": {"kind": "agentTurn", "message": message}, **fields}


class FakeOpenClaw:
    """At first it answers only the three basic commands: its version, Dreaming off, no job of ours."""

    def __init__(self, ws, version=NEW):
        self.version, self.folder, self._cases = version, ws.root.parent / "bin", {}
        self.folder.mkdir(exist_ok=True)
        ws.env["PATH"] = f"{self.folder}:/usr/bin:/bin"
        self.replay("--version", "version")
        self.replay(DREAMING, "dreaming_false")
        self.replay(CRON, "cron_dreaming_off_no_user_jobs")

    def replay(self, command, case):
        self.respond(command, *capture(self.version, case))

    def answer(self, command, value):
        self.respond(command, json.dumps(value, indent=2))

    def jobs(self, *jobs):
        self.answer(CRON, {"jobs": jobs})

    def respond(self, command, stdout, stderr="", code=0):
        """`command` may be just the first words."""
        stem = self.folder / str(list({**self._cases, command: ""}).index(command))
        stem.with_suffix(".out").write_text(stdout, encoding="utf-8")
        stem.with_suffix(".err").write_text(stderr, encoding="utf-8")
        self.script(command, f"cat {shlex.quote(str(stem))}.out; cat {shlex.quote(str(stem))}.err >&2; exit {code}")

    def script(self, command, shell):
        self._cases[command] = shell
        cases = "".join(f"{shlex.quote(words)}*) {action};;\n" for words, action in self._cases.items())
        log = shlex.quote(str(self.folder / "calls"))
        program = self.folder / "openclaw"
        program.write_text(f'#!/bin/sh\necho "$*" >> {log}\ncase "$*" in\n{cases}*) exit 1;;\nesac\n', encoding="utf-8")
        program.chmod(0o755)

    def model(self, *replies):
        """Each request gets the next reply: a text, or a dict as the plugin prints it, such as DOWN.

        Returns a function that gives the prompts so far.
        """
        for number, reply in enumerate(replies):
            answer = {"text": reply} if isinstance(reply, str) else reply
            (self.folder / f"reply{number}").write_text(json.dumps({"schema": "signal-dreaming.reply.v1", **answer}))
        self.script(MODEL, f"cd {shlex.quote(str(self.folder))}; n=$(ls | grep -c ^asked); cat > asked$n; cat reply$n")

        def prompts():
            count = len(list(self.folder.glob("asked*")))
            return [(self.folder / f"asked{number}").read_text(encoding="utf-8") for number in range(count)]

        return prompts

    def calls(self):
        return (self.folder / "calls").read_text(encoding="utf-8").splitlines()
