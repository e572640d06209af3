"""A scratch workspace, driven through the real scripts."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

REPO = Path(__file__).resolve().parents[2]
SCRIPTS = REPO / "scripts"
TODAY = "2026-03-10"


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
        found = {str(file.relative_to(self.root)): file for file in self.root.rglob("*") if file.is_file()}
        return {path: file.read_bytes() for path, file in found.items() if path.startswith(prefixes or "")}

    def memory(self):
        return self.tree("MEMORY.md", "memory/")

    def environment(self):
        return {**os.environ, "SIGNAL_DREAMING_NOW": self.now, "TZ": "UTC", **self.env}

    def run(self, script, *arguments):
        return self._checked([sys.executable, str(SCRIPTS / f"{script}.py"), *map(str, arguments)])

    def shell(self, printed):
        """Run a command as we printed it, which must be plain `python3 /abs/script.py args`."""
        lexer = shlex.shlex(printed, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        program, script, *arguments = lexer
        assert program == "python3" and Path(script).is_absolute() and not {"|", "&&", ";", ">", "<"} & {*arguments}
        return self._checked(["/bin/sh", "-c", shlex.quote(sys.executable) + printed.removeprefix("python3")])

    def _checked(self, command):
        """Holds every command to the output contract."""
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", env=self.environment(), check=False, timeout=300
        )
        assert done.returncode in (0, 2), done.stderr
        assert "Traceback" not in done.stderr
        assert "Unexpected" not in done.stdout, done.stdout
        assert len(done.stdout) <= 12_000
        return done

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


def codes(result, key="errors"):
    return [finding["code"] for finding in result[key]]


def offered(brief):
    """The first line of each new block."""
    return re.findall(r"(?m)^\[L\d+\][^|\n]*\| (.*)", brief)
