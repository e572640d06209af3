"""A small workspace in a temporary folder, and the agent's part in a night."""

from __future__ import annotations

import io
import json
import os
import runpy
import sys
from contextlib import redirect_stdout
from pathlib import Path

from _dream.cli import SCRIPTS
from _dream.errors import Json

LOG = "memory/2026-03-09.md"
INDEX_TEXT = "# Memory\n\n## Home\n- The van is in bay 2.\n- NEVER water the ferns at noon.\n"
LOG_TEXT = "## Van\n- Moved the van to bay 5 yesterday.\n"


def expect(found: object, wanted: object, what: str) -> None:
    """Raise unless they are equal. This is not `assert`, which `python -O` would switch off."""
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
        path, printed = f"{SCRIPTS}/{name}.py", io.TextIOWrapper(io.BytesIO())
        # In this process: starting Python for each command would be nine tenths of the time.
        sys.argv = [path, *command, str(self.root), *arguments, "--json"]
        os.environ["SIGNAL_DREAMING_NOW"] = self.now
        status = None
        try:
            with redirect_stdout(printed):
                runpy.run_path(path, run_name="__main__")
        except SystemExit as ending:
            status = ending.code
        expect(status in (0, 2), True, f"a clean exit of {script} ({status})")
        printed.buffer.seek(0)
        result: Json = json.loads(printed.buffer.read())
        expect(status, 0 if result["ok"] else 2, f"the exit code of {script}")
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
