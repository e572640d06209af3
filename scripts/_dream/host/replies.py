"""Run `openclaw` commands that change nothing, and find the answer in what they printed."""

from __future__ import annotations

import json
import os
import re
import signal
import subprocess
import tempfile
import time
from contextlib import ExitStack, suppress
from itertools import islice
from typing import IO, Any, NamedTuple

from _dream.errors import DreamError, Json

Command = tuple[str, ...]
PLUGIN_ID = "signal-dreaming"
DRIFT = "Use the command's output unchanged. If it is unchanged, this OpenClaw release is not supported yet."
TIMEOUT_SECONDS = 90  # a command takes 2 to 15 s, and several times that on a busy machine

_JSON_START = re.compile(r'(?m)^(?:\{|\[(?=\s*[{\]])|(?:true|false|null|\d+|".*")[ \t\r]*$)')
# Words in a failure, what they mean, and what to do.
_FAULTS = (
    ("config is invalid", "OpenClaw's configuration is invalid", "Run `openclaw config validate` and correct it."),
    ("gateway (closed|not reachable)", "the gateway is not reachable", "Start it; see `openclaw gateway status`."),
    (r"node\.js", "its Node.js is too old", "Put a newer one first on PATH, and in `tools.exec.pathPrepend`."),
)


class Reply(NamedTuple):
    """One command's output, heard just now or saved in a file."""

    source: str
    output: str
    complaint: str = ""  # standard error; a saved file has it inside `output`, or not at all
    failed: bool = False  # a saved file does not tell
    timed_out: bool = False

    def value(self) -> Any:
        """Return the JSON answer. Raises a DreamError that says why there is none."""
        answer = self._json()
        if self.failed or answer is None or dig(answer, "ok") is False:
            raise self.fault()
        return answer

    def object(self) -> Json:
        """Return the JSON object, or an empty one if the question went unanswered."""
        with suppress(DreamError):
            if isinstance(answer := self.value(), dict):
                return answer
        return {}

    def is_unset(self) -> bool:
        """Tell an unset key from a broken configuration. Both exit 1, and only the words differ."""
        return bool(re.search("Config path (not found|is valid but unset)", self.failure()))

    def failure(self) -> str:
        """Return the host's words for what went wrong."""
        answer = self._json()
        if dig(answer, "ok") is False:
            return str(dig(answer, "error", "message") or answer.get("error"))
        return self.complaint if answer is not None or "{" in self.output else self.output + self.complaint

    def fault(self, code: str = "CLI_SCHEMA") -> DreamError:
        """Name the failure without quoting the output: a damaged job list holds the owner's prompts."""
        for words, cause, remedy in _FAULTS:
            if re.search(words, self.failure().lower()):
                return DreamError(code, f"{self.source}: {cause}.", remedy)
        cause = f"did not answer in {TIMEOUT_SECONDS} s" if self.timed_out else "gave no usable answer"
        remedy = "Run the command by hand to see why. Usually the gateway is down or the configuration is invalid."
        return DreamError(code, f"{self.source} {cause}.", remedy)

    def _json(self) -> Any:
        """Return the first JSON value that starts a line, since warnings may come before it and after it."""
        for start in islice(_JSON_START.finditer(self.output), 20):
            with suppress(ValueError, RecursionError):
                return json.JSONDecoder().raw_decode(self.output, start.start())[0]
        return None


def dig(value: Any, *keys: str) -> Any:
    """Return a nested value, or None wherever the shape is not as expected."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def setting(key: str) -> Command:
    return ("config", "get", key, "--json")


def ask(*commands: Command, seconds: float | None = None, stdin: str = "") -> list[Reply]:
    """Run the commands side by side, and return their replies. Raises only if `openclaw` cannot be run."""
    deadline = time.monotonic() + (seconds or TIMEOUT_SECONDS)
    # Otherwise a launcher stays behind, which shows the arguments for the whole call, and whose child outlives a kill.
    env = {**os.environ, "OPENCLAW_NO_RESPAWN": "1"}
    with ExitStack() as cleanup:
        running = []
        for command in commands:
            # Nameless files, not pipes: no command stalls while another is read, and nothing stays on disk.
            given, out, err = (cleanup.enter_context(tempfile.TemporaryFile()) for _ in range(3))
            given.write(stdin.encode())
            given.seek(0)
            argv = ("openclaw", *command)
            try:
                process = subprocess.Popen(argv, stdin=given, stdout=out, stderr=err, env=env, start_new_session=True)
            except OSError as error:
                remedy = "Put it on PATH. If no OpenClaw manages this folder, its owner can say so with --no-host."
                message = f"`openclaw` cannot be run ({error.strerror})."
                raise DreamError("OPENCLAW_NOT_FOUND", message, remedy) from None
            cleanup.callback(_stop, process)
            running.append((f"`{' '.join(argv)}`", process, out, err))
        replies = []
        for source, process, out, err in running:
            with suppress(subprocess.TimeoutExpired):
                process.wait(max(0, deadline - time.monotonic()))
            replies.append(Reply(source, _text(out), _text(err), process.returncode != 0, process.returncode is None))
        return replies


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode(errors="replace")


def _stop(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
