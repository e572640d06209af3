"""Run read-only `openclaw` commands, and find the answer in what they printed."""

from __future__ import annotations

import json
import os
import re
import signal
import subprocess
import tempfile
import time
from contextlib import ExitStack, suppress
from typing import Any, NamedTuple

from _dream.encoding import decode
from _dream.errors import DreamError, Json
from _dream.workspace import read_file

Command = tuple[str, ...]
TIMEOUT_SECONDS = 90  # a command takes 2 to 15 s, and several times that on a busy machine

_JSON_START = re.compile(r'(?m)^(?:\{|\[(?=\s*[{\]])|(?:true|false|null|\d+|".*")[ \t\r]*$)')
_TIMED_OUT = "timed out"
_UNSET = ("Config path not found", "Config path is valid but unset")
# Words in a failure, what they mean, and what to do.
_FAULTS = (
    ("config is invalid", "OpenClaw's configuration is invalid", "Run `openclaw config validate` and correct it."),
    ("gateway closed", "the gateway is not reachable", "Start the gateway; see `openclaw gateway status`."),
    ("gateway not reachable", "the gateway is not reachable", "Start the gateway; see `openclaw gateway status`."),
    (
        "node.js",
        "it was started with a Node.js that it does not support",
        "Put a newer Node.js first on PATH; for an agent's commands, name its folder in `tools.exec.pathPrepend`.",
    ),
)


class Reply(NamedTuple):
    """One command's output, heard just now or saved in a file."""

    source: str
    output: str
    complaint: str = ""  # standard error; a saved file has it inside `output`, or not at all
    failed: bool = False  # a saved file does not tell

    @property
    def timed_out(self) -> bool:
        return self.complaint == _TIMED_OUT

    def value(self) -> Any:
        """The JSON answer, or a DreamError that says why there is none."""
        answer = self._json()
        if self.failed or answer is None or _is_failure(answer):
            raise self.fault()
        return answer

    def object(self) -> Json:
        """For a question that may go unanswered: the JSON object, or an empty one."""
        answer = self._json()
        return answer if isinstance(answer, dict) and not self.failed and not _is_failure(answer) else {}

    def is_unset(self) -> bool:
        """An unset key and a broken configuration both exit 1. Only the words differ."""
        return any(words in self._failure_text() for words in _UNSET)

    def fault(self, code: str = "CLI_SCHEMA") -> DreamError:
        text = self._failure_text().lower()
        for words, cause, remedy in _FAULTS:
            if words in text:
                return DreamError(code, f"{self.source}: {cause}.", remedy)
        # The output is never quoted: a damaged job list holds the owner's prompts.
        cause = "holds no usable answer" if self.output.strip() else "gave no output"
        if self.timed_out:
            cause = f"did not answer in {TIMEOUT_SECONDS} s"
        remedy = "Run the command by hand to see why. Usually the gateway is down or the configuration is invalid."
        return DreamError(code, f"{self.source} {cause}.", remedy)

    def _failure_text(self) -> str:
        answer = self._json()
        if _is_failure(answer):
            return str(answer.get("error"))
        return self.complaint if answer is not None or "{" in self.output else self.output + self.complaint

    def _json(self) -> Any:
        """The first JSON value that starts a line, since warnings may come before it and after it."""
        for _, start in zip(range(20), _JSON_START.finditer(self.output)):
            with suppress(ValueError, RecursionError):
                return json.JSONDecoder().raw_decode(self.output, start.start())[0]
        return None


def _is_failure(answer: Any) -> bool:
    return isinstance(answer, dict) and answer.get("ok") is False


def dig(value: Any, *keys: str) -> Any:
    """A nested value, or None wherever the shape is not as expected."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def saved(path: str) -> Reply:
    try:
        return Reply(path, decode(read_file(path), path).text.lstrip())
    except DreamError as error:
        raise DreamError("EVIDENCE_MISSING", error.message, "Save the command's output there again.") from None


def ask(*commands: Command, seconds: float | None = None) -> list[Reply]:
    """Run the commands side by side. Raises only if there is no `openclaw` to run."""
    if not any(os.path.exists(os.path.join(folder, "openclaw")) for folder in os.get_exec_path()):
        raise _not_found(FileNotFoundError())
    deadline = time.monotonic() + (seconds or TIMEOUT_SECONDS)
    with ExitStack() as cleanup:
        running = []
        for command in commands:
            # Nameless files, not pipes: no command stalls while another is read, and nothing stays on disk.
            out, err = (cleanup.enter_context(tempfile.TemporaryFile()) for _ in range(2))
            try:
                process = subprocess.Popen(
                    ("openclaw", *command), stdin=subprocess.DEVNULL, stdout=out, stderr=err, start_new_session=True
                )
            except OSError as error:
                raise _not_found(error) from None
            cleanup.callback(_stop, process)
            running.append((f"`openclaw {' '.join(command)}`", process, out, err))
        replies = []
        for source, process, out, err in running:
            try:
                failed = process.wait(max(0, deadline - time.monotonic())) != 0
            except subprocess.TimeoutExpired:
                replies.append(Reply(source, "", _TIMED_OUT, failed=True))
                continue
            out.seek(0)
            err.seek(0)
            replies.append(
                Reply(source, out.read().decode(errors="replace"), err.read().decode(errors="replace"), failed)
            )
        return replies


def _stop(process: subprocess.Popen[bytes]) -> None:
    """The whole group, since `openclaw` is a launcher with a child."""
    if process.poll() is None:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _not_found(error: OSError) -> DreamError:
    cause = "is not on PATH" if isinstance(error, FileNotFoundError) else f"cannot be run ({error.strerror})"
    return DreamError(
        "OPENCLAW_NOT_FOUND",
        f"`openclaw` {cause}, so nothing shows that this is the only writer of memory.",
        "Put `openclaw` on PATH. If no OpenClaw manages this folder, its owner can say so with --no-host.",
    )
