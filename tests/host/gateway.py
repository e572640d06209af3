"""One real OpenClaw in a scratch home folder, as its owner would drive it from a shell."""

import itertools
import json
import os
import secrets
import shlex
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

from install import NODE_BIN, openclaw_bin
from model import Model, only_listen
from parts import without_tools

PORT = 18789


def wait_for(what, probe, seconds=400, pause=0.5):
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {what}"
        time.sleep(pause)
    return found


class Host:
    def __init__(self, version, folder):
        self.version, self.folder = version, Path(folder)
        self.is_2026_7 = version.startswith("2026.7.")
        self.is_older = self.is_2026_7 or version.startswith("2026.8.")  # it restarts, and hides a provider's error
        self.keeps_no_record = version == "2026.7.1-2"
        self.drops_index = self.is_2026_7 and not self.keeps_no_record
        self.home = self.folder / "home"
        self.workspace = self.home / "Ada's work space"  # every printed command has to survive this name
        self.skill = self.workspace / "skills" / "signal-dreaming"
        self.model = Model()
        self.model.without_tools = without_tools
        self._gateway = self.job_id = None
        self._numbers = itertools.count(1)
        for path in (self.home / ".openclaw", self.workspace / "memory", self.folder / "tmp", self.folder / "bin"):
            path.mkdir(parents=True)
        programs = (
            self.folder / "bin",
            NODE_BIN,
            openclaw_bin(version),
            Path(sys.executable).parent,
            "/usr/bin",
            "/bin",
        )
        self.env = {
            "HOME": str(self.home),
            "TMPDIR": str(self.folder / "tmp"),
            "PATH": os.pathsep.join(map(str, programs)),
            "LANG": "C.UTF-8",
            "TZ": "UTC",
            "NO_COLOR": "1",
            **dict.fromkeys(("OPENCLAW_DISABLE_BONJOUR", "OPENCLAW_NO_AUTO_UPDATE", "OPENCLAW_SKIP_CHANNELS"), "1"),
            "DO_NOT_TRACK": "1",
        }
        (self.home / ".openclaw" / "openclaw.json").write_text(json.dumps(self._configuration(), indent=2))

    def _configuration(self):
        """A default install, kept quiet and pointed at the scripted model. Nothing in it is for the skill."""
        limits = {"contextWindow": 200_000, "maxTokens": 8192}
        models = [{"id": name, "name": name, **limits} for name in ("scripted", "small")]
        provider = {"baseUrl": self.model.url, "apiKey": "none", "api": "openai-completions", "models": models}
        settings = {
            "gateway.mode": "local",
            "gateway.bind": "loopback",
            "gateway.port": PORT,
            "gateway.auth": {"mode": "token", "token": secrets.token_hex(24)},
            "gateway.controlUi.enabled": False,
            "update.checkOnStart": False,
            "discovery.mdns.mode": "off",
            "browser.enabled": False,
            "logging.file": str(self.folder / "openclaw.log"),
            "models.mode": "replace",
            "models.providers.local": provider,
            "agents.defaults.workspace": str(self.workspace),
            "agents.defaults.model.primary": "local/scripted",
            "agents.defaults.heartbeat.every": "0m",
            "agents.defaults.skipBootstrap": True,
            "agents.defaults.compaction.keepRecentTokens": 200,
            "agents.defaults.compaction.memoryFlush.enabled": False,
            "plugins.allow": ["memory-core"],
        }
        if self.is_2026_7:
            settings["tools.exec.pathPrepend"] = [str(NODE_BIN)]  # or the system's older Node.js runs `openclaw`
            settings["models.pricing.enabled"] = False
            settings["agents.defaults.memorySearch.provider"] = "none"
            settings["plugins.entries.memory-core.config.dreaming.enabled"] = True  # later releases' default
        else:
            settings["models.catalogRefresh.enabled"] = settings["telemetry.enabled"] = False
            settings["memory.search.provider"] = "none"
        tree = {}
        for key, value in settings.items():
            *groups, name = key.split(".")
            branch = tree
            for group in groups:
                branch = branch.setdefault(group, {})
            branch[name] = value
        return tree

    def start(self):
        with open(self.folder / "gateway.log", "ab") as log:
            command = ["openclaw", "gateway", "run"]
            self._gateway = subprocess.Popen(
                command, env=self.env, cwd=self.home, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        wait_for("the gateway to be ready", self.is_ready)

    def stop(self):
        if self._gateway:
            self._gateway.terminate()
            self._gateway.wait(300)
            self._gateway = None

    def restart(self):
        self.stop()
        self.start()

    def is_ready(self):
        try:
            return urllib.request.urlopen(f"http://127.0.0.1:{PORT}/readyz", timeout=5).status == 200
        except OSError:
            return False

    def shell(self, line, check=True):
        """Run a command line exactly as it is written."""
        done = subprocess.run(
            ["sh", "-c", line],
            env=self.env,
            cwd=self.home,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
            check=False,
        )
        with open(self.folder / "commands.log", "a", encoding="utf-8") as log:
            log.write(f"$ {line}\n{done.stdout}{done.stderr}[exit {done.returncode}]\n\n")
        assert not (check and done.returncode), f"{line}\n{done.stdout[-1500:]}{done.stderr[-1500:]}"
        return done.stdout

    def openclaw(self, *words):
        """One process in place of two. The gateway and the skill's commands do not get that variable from here."""
        return self.shell(shlex.join(["env", "OPENCLAW_NO_RESPAWN=1", "openclaw", *map(str, words)]))

    def ask(self, *words):
        return json.loads(self.openclaw(*words, "--json"))

    def command(self, script, *words):
        return shlex.join(["python3", str(self.skill / "scripts" / f"{script}.py"), *map(str, words)])

    def script(self, script, *words):
        return json.loads(self.shell(self.command(script, *words, "--json"), check=False))

    def say(self, words, part=only_listen, session=None, local=False):
        """One turn, in the main session unless another's key is given."""
        cue = f"Check {next(self._numbers)}:"
        turn = self.model.expect(cue, part)
        elsewhere = ("--session-key", session) if session else ()
        self.openclaw("agent", "--agent", "main", *elsewhere, *["--local"] * local, "--message", f"{cue} {words}")
        return turn.wait(5)

    def new_session(self):
        self.openclaw("agent", "--agent", "main", "--message", "/new")

    def job(self):
        """The skill's one cron job."""
        jobs = self.ask("cron", "list", "--all")["jobs"]
        [ours] = [job for job in jobs if job.get("declarationKey", "").startswith("signal-dreaming:")]
        return ours

    def log(self, line, days_ago=0):
        path = self.workspace / "memory" / time.strftime("%Y-%m-%d.md", time.gmtime(time.time() - days_ago * 86400))
        with open(path, "a", encoding="utf-8") as file:
            file.write(f"{line}\n")

    def index(self):
        return (self.workspace / "MEMORY.md").read_text(encoding="utf-8")
