"""The product from outside: its commands, and a run's brief as whoever reads it sees it."""

import io
import json
import os
import re
import resource
import subprocess
import sys
import time
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path

from life_language import ISO

import autodream
import run_guard
from _dream import cli
from _dream.audit import rules
from _dream.host.questions import Questions
from _dream.privacy import secrets
from _dream.store.runs import Lease
from _guard import judging, night, open_run

_PARSERS = {"run_guard.py": run_guard.parser(), "autodream.py": autodream.parser()}
_KILLED = 137


class Crash(Exception):
    """A command gave no proper answer."""


def take_out(guards):
    """Patch this process for one life. Take out the named guards, and let a host allow every run and class no log."""
    os.environ["TZ"] = "UTC"
    time.tzset()
    os.fsync = lambda descriptor: None  # nothing cuts the power
    open_run.WAIT_SECONDS = 0  # the edits file is always there already
    night.require_write = lambda *_: []
    Questions.untrusted_logs = lambda host, paths: set()
    if "reader" in guards:
        judging.has_reader = lambda context, run: False
    if "audit" in guards:
        rules.RULES = ()
    if "masking" in guards:
        secrets.find = lambda text: []
    if "expiry" in guards:
        Lease.is_live = True


class Product:
    def __init__(self, root):
        self.root, self.now = root, ""
        self.as_processes = False
        self.seconds = 0.0  # of CPU, until someone clears it
        self.output = ""  # all that it has shown to a model, until someone clears it

    def call(self, script, *arguments, die_at=0):
        """Return the command's answer, or None if it was killed before its `die_at`th rename."""
        command = [script, *map(str, arguments), "--json"]
        os.environ["SIGNAL_DREAMING_NOW"] = self.now
        started = _cpu_seconds()
        if die_at:
            printed = _until_killed(command, die_at)
        else:
            printed = _as_process(command, self.root.parent) if self.as_processes else _here(command)
        self.seconds += _cpu_seconds() - started
        if printed is None:
            return None
        try:
            answer = json.loads(printed)
        except ValueError:
            raise Crash(f"{command[:2]} printed {printed[-600:]!r}") from None
        self.output += json.dumps(answer, ensure_ascii=False)
        return answer

    def guard(self, command, *arguments, die_at=0):
        return self.call("run_guard.py", command, self.root, *arguments, die_at=die_at)

    def start(self):
        """Only this process is patched to do without a host."""
        return self.guard("start", "--no-host") if self.as_processes else self.guard("start")


def _here(command):
    sys.argv = command
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), encoding="utf-8")) as printed, suppress(SystemExit):
        cli.main(_PARSERS[command[0]])
    printed.flush()
    return printed.buffer.getvalue().decode()


def _as_process(command, folder):
    env = {**os.environ, "PYTHONPYCACHEPREFIX": str(folder / "bytecode"), "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, "-S", f"{cli.SCRIPTS}/{command[0]}", *command[1:]]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=env, check=False, timeout=600).stdout


def _until_killed(command, die_at):
    """Run the command in a child that ends with no cleaning up. It may finish first."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        replace, renames = os.replace, iter(range(1, die_at))
        os.replace = lambda *paths: replace(*paths) if next(renames, None) else os._exit(_KILLED)
        try:
            with open(writing, "w", encoding="utf-8") as pipe:
                pipe.write(_here(command))
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading, encoding="utf-8") as pipe:
        printed = pipe.read()
    return None if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == _KILLED else printed


def _cpu_seconds():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


@dataclass
class Item:
    """A block of a log or an entry of memory."""

    id: str
    path: str
    day: str
    heading: str
    text: str
    is_lapsed: bool = False


class Run:
    def __init__(self, product, started):
        self.product, self.id, self.pages = product, started["runId"], started["pages"]
        self.edits_file = Path(started["editsFile"])
        self.brief = started["brief"]
        self.blocks, self.entries, self.lapsed = [], {}, []

    def read_brief(self):
        for number in range(2, self.pages + 1):
            self.brief += "\n" + self._page(number)["brief"]
        for item in items(self.brief):
            if item.id[0] == "L":
                self.blocks.append(item)
            elif item.is_lapsed:
                self.lapsed.append(item)
            else:
                self.entries[item.id] = item

    def look_up(self, query):
        """`query` is --find=TEXT or --file=F."""
        first = self._page(1, query)
        pages = [first, *(self._page(number, query) for number in range(2, first["pages"] + 1))]
        self.entries.update((item.id, item) for item in items("\n".join(page["brief"] for page in pages)))

    def finalize(self, edits, die_at=0):
        self.edits_file.write_bytes(edits.encode())
        return self.product.guard("finalize", self.id, die_at=die_at)

    def _page(self, *arguments):
        answer = self.product.guard("page", self.id, *arguments)
        if not answer["ok"]:
            raise Crash(f"page {arguments}: {answer['code']}: {answer['message']}")
        return answer


def items(brief):
    found = []
    path = day = heading = ""
    for line in brief.split("\n"):
        if source := re.fullmatch(rf"== (.+?)(?:, \w+ ({ISO})| \(in part\))?", line):
            path, day, heading = source[1], source[2] or "", ""
        elif line.startswith("# | "):
            heading = line[4:]
        elif start := re.match(r"\[([LM]\d+)\]([^|]*)\| ?(.*)", line):
            found.append(Item(start[1], path, day, heading, start[3], "(date passed)" in start[2]))
        elif line.startswith("  |") and found:
            found[-1].text += "\n" + line[4:]
    return found
