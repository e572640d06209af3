"""A small workspace in a temporary folder, and the agent's part in a night."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from pathlib import Path

from _dream.cli import SCRIPTS
from _dream.errors import Json

LOG = "memory/2026-03-09.md"
INDEX_TEXT = "# Memory\n\n## Home\n- The van is in bay 2.\n- NEVER water the ferns at noon.\n"
LOG_TEXT = "## Van\n- Moved the van to bay 5 yesterday.\n"


def expect(found: object, wanted: object, what: str) -> None:
    """Not `assert`, which `python -O` would switch off."""
    if found != wanted:
        raise AssertionError(f"{what} is {found!r}, not {wanted!r}")


class Trial:
    """In its brief, M1 is the van, M2 the pinned ferns, and L1 the van's move."""

    def __init__(self, folder: str) -> None:
        self.root = Path(folder, "workspace")
        self.now = "2026-03-10T07:00:00Z"
        self.write("MEMORY.md", INDEX_TEXT)
        self.write(LOG, LOG_TEXT)

    def write(self, path: str, text: str) -> str:
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())
        return str(file)

    def read(self, path: str) -> str:
        return (self.root / path).read_bytes().decode()

    def holders(self, text: str) -> list[str]:
        """Every file that has these words."""
        files = (file for file in sorted(self.root.rglob("*")) if file.is_file())
        return [str(file.relative_to(self.root)) for file in files if text.encode() in file.read_bytes()]

    def run(self, script: str, *arguments: str) -> Json:
        """`script` may end with a subcommand. The workspace goes before the arguments."""
        name, *command = script.split()
        done = subprocess.run(
            [sys.executable, f"{SCRIPTS}/{name}.py", *command, str(self.root), *arguments, "--json"],
            env={**os.environ, "SIGNAL_DREAMING_NOW": self.now},
            capture_output=True,
            timeout=30,
            check=False,
        )
        expect(done.stderr.decode(errors="replace")[-300:] if not done.stdout else "", "", f"the crash of {script}")
        result: Json = json.loads(done.stdout)
        expect(done.returncode, 0 if result["ok"] else 2, f"the exit code of {script}")
        return result

    def start(self, *flags: str) -> Json:
        return self.run("run_guard start", "--no-host", *flags)

    def finalize(self, started: Json, edits: str) -> Json:
        self.write(started["editsFile"], edits)
        return self.run("run_guard finalize", started["runId"])

    def dream(self, edits: str) -> Json:
        result = self.finalize(self.start(), edits)
        expect(result.get("message") or result["status"], "committed", "the dream")
        return result

    def expect_refused(self, edits: str, code: str) -> None:
        before = self.read("MEMORY.md")
        result = self.finalize(self.start(), edits)
        expect(code in [error["code"] for error in result["errors"]], True, f"{code} among the errors")
        expect(self.read("MEMORY.md"), before, "the index")
