"""A scratch workspace, driven through the scripts: in this process, or as real ones."""

import io
import json
import os
import re
import shlex
import subprocess
import sys
import time
from contextlib import contextmanager, redirect_stdout
from functools import cache
from importlib import import_module
from pathlib import Path
from unittest import mock

from _dream import cli, clock

REPO = Path(__file__).resolve().parents[2]
SCRIPTS = REPO / "scripts"
TODAY = "2026-03-10"


@cache
def _parser(script):
    return import_module(script).parser()


class Scratch:
    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        self.now = f"{TODAY}T07:00:00Z"
        self.env = {}

    def __str__(self):
        return str(self.root)

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def append(self, path, text):
        self.write(path, self.read(path) + text)

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def log(self, text, date="2026-03-09"):
        return self.write(f"memory/{date}.md", text)

    def configure(self, **settings):
        self.write("dreaming-config.json", json.dumps(settings))

    def tree(self, *prefixes):
        """Every file's bytes, or those under the given paths."""
        found = {}
        for folder, _, names in os.walk(self.root):
            for file in (f"{folder}/{name}" for name in names):
                path = file[len(str(self.root)) + 1 :]
                if path.startswith(prefixes or "") and os.path.isfile(file):
                    found[path] = Path(file).read_bytes()
        return found

    def memory(self):
        return self.tree("MEMORY.md", "memory/")

    def environment(self):
        return {**os.environ, "SIGNAL_DREAMING_NOW": self.now, "TZ": "UTC", **self.env}

    def run(self, script, *arguments):
        """Run a script, and hold it to the output contract."""
        done = self._launch(script, [str(argument) for argument in arguments])
        assert done.returncode in (0, 2), done.stderr
        assert "Traceback" not in done.stderr
        assert "Unexpected" not in done.stdout, done.stdout
        assert len(done.stdout) <= 16_000
        return done

    def shell(self, printed):
        """Run a command as we printed it, which must be plain `python3 /abs/script.py args`."""
        lexer = shlex.shlex(printed, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        program, script, *arguments = lexer
        assert program == "python3" and Path(script).parent == SCRIPTS and not {"|", "&&", ";", ">", "<"} & {*arguments}
        return self.run(Path(script).stem, *arguments)

    def obey(self, printed):
        """The result of a command as we printed it."""
        return json.loads(self.shell(printed).stdout)

    def _launch(self, script, arguments):
        command = [f"{script}.py", *arguments]
        output = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
        with self.surroundings(), mock.patch.object(sys, "argv", command), redirect_stdout(output):
            try:
                cli.main(_parser(script))
            except SystemExit as ending:
                code = ending.code
        output.flush()
        return subprocess.CompletedProcess(command, code, output.buffer.getvalue().decode(), "")

    @contextmanager
    def surroundings(self):
        wanted = {"SIGNAL_DREAMING_NOW": self.now, "SIGNAL_DREAMING_DEBUG": "1", "TZ": "UTC", **self.env}
        try:
            # No test cuts the power, and waiting for the disk would be most of their time.
            with mock.patch.dict(os.environ, wanted), mock.patch.object(os, "fsync", lambda descriptor: None):
                time.tzset()
                yield
        finally:
            time.tzset()
            clock.use_zone()

    def json(self, script, *arguments):
        done = self.run(script, *arguments, "--json")
        result = json.loads(done.stdout)
        assert done.returncode == (0 if result["ok"] else 2)
        assert result["ok"] or (result["code"] and result["message"] and result["next"])
        return result

    def guard(self, command, *arguments):
        return self.json("run_guard", command, self, *arguments)

    def plan(self, *flags):
        return self.json("delta_state", "plan", self, *flags)

    def start(self, *flags):
        return self.guard("start", "--no-host", *flags)

    def open(self, *flags):
        """Start a run and read all of its brief."""
        started = self.start(*flags)
        assert started["ok"] and not started["noop"], started
        return Night(self, started)

    def dream(self, edits="done\n", *flags):
        """A whole night that must commit."""
        result = self.open(*flags).finalize(edits)
        assert result["status"] == "committed", result
        return result

    def forget(self, *text):
        """The preview, then its confirmation."""
        return self.guard("forget", *text, "--confirm", self.guard("forget", *text)["token"])


class Processes(Scratch):
    """Each command is a real process: for locks, locales and a smoke test of each script."""

    def _launch(self, script, arguments):
        command = [sys.executable, str(SCRIPTS / f"{script}.py"), *arguments]
        return subprocess.run(
            command, capture_output=True, encoding="utf-8", env=self.environment(), check=False, timeout=300
        )


class Watched(Scratch):
    """Keeps all that any command prints."""

    printed = ""

    def run(self, script, *arguments):
        done = super().run(script, *arguments)
        self.printed += done.stdout + done.stderr
        return done


class Night:
    def __init__(self, scratch, started):
        self.scratch, self.id, self.edits_file = scratch, started["runId"], Path(started["editsFile"])
        further = (scratch.guard("page", self.id, page)["brief"] for page in range(2, started["pages"] + 1))
        self.brief = "\n".join([started["brief"], *further])

    def finalize(self, edits, *flags):
        self.edits_file.write_text(with_ids(edits, self.brief), encoding="utf-8")
        return self.scratch.guard("finalize", self.id, *flags)


def with_ids(edits, brief):
    """`{L:pump}` and `{M:pump}` become the id of the first block or entry in the brief that holds those words."""

    def find(wanted):
        items = re.findall(rf"(?m)^\[({wanted[1]}\d+)\](.*(?:\n  \|.*)*)", brief)
        ids = [item_id for item_id, text in items if wanted[2] in text]
        assert ids, f"{wanted[0]} is not in the brief:\n{brief}"
        return ids[0]

    return re.sub(r"\{([LM]):([^}]*)\}", find, edits)


def yes_to_all(ws):
    return ws.obey(ws.guard("waiting")["approve"] + " --no-host")


def codes(result, key="errors"):
    return [finding["code"] for finding in result[key]]


def offered(brief):
    """The first line of each new block."""
    return re.findall(r"(?m)^\[L\d+\][^|\n]*\| (.*)", brief)
