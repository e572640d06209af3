"""The product from outside: its scripts as processes, and a run's brief as whoever reads it sees it."""

from __future__ import annotations

import io
import json
import os
import re
import resource
import runpy
import subprocess
import sys
import time
import traceback
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import life_launch
from life_language import ISO


class Crash(Exception):
    """A script gave no proper answer."""


class Product:
    def __init__(self, scripts, root, bytecode, without=()):
        self.scripts, self.root, self.bytecode, self.without = scripts, root, bytecode, tuple(without)
        self.now = ""
        self.calls = 0
        self.in_process = False  # spares starting Python, for a long life
        self.seconds = 0.0  # of CPU, until someone clears it; right only while no other life runs
        self.output = ""  # all that it has printed, until someone clears it

    def call(self, script, *arguments, die_at=0):
        """The script's answer, or None if it was killed."""
        changes = [*self.without, *([f"die_at={die_at}"] if die_at else [])]
        command = [str(self.scripts / script), *map(str, arguments), "--json"]
        self.calls += 1
        started = _cpu_seconds()
        done = self._here(command) if self.in_process and not changes else self._as_process(command, changes)
        self.seconds += _cpu_seconds() - started
        if die_at and done.returncode == life_launch.KILLED:
            return None
        try:
            answer = json.loads(done.stdout)
        except ValueError:
            raise Crash(f"{script} {arguments[0]} exited {done.returncode}: {done.stderr[-600:]}") from None
        self.output += json.dumps(answer, ensure_ascii=False)
        return answer

    def guard(self, command, *arguments, die_at=0):
        return self.call("run_guard.py", command, self.root, *arguments, die_at=die_at)

    def _as_process(self, command, changes):
        launcher = [life_launch.__file__, ",".join(changes)] if changes else []
        env = {**os.environ, "SIGNAL_DREAMING_NOW": self.now, "TZ": "UTC", "PYTHONPYCACHEPREFIX": str(self.bytecode)}
        env.pop("PYTHONDONTWRITEBYTECODE", None)
        command = [sys.executable, "-S", *launcher, *command]
        return subprocess.run(command, capture_output=True, encoding="utf-8", env=env, check=False, timeout=600)

    def _here(self, command):
        os.environ.update(SIGNAL_DREAMING_NOW=self.now, TZ="UTC")
        time.tzset()
        if str(self.scripts) not in sys.path:
            sys.path.insert(0, str(self.scripts))
        sys.argv, status, error = command, 0, ""
        with redirect_stdout(io.TextIOWrapper(io.BytesIO(), encoding="utf-8")) as printed:
            try:
                runpy.run_path(command[0], run_name="__main__")
            except SystemExit as end:
                status = end.code
            except Exception:
                status, error = 1, traceback.format_exc()
        printed.flush()
        return subprocess.CompletedProcess(command, status, printed.buffer.getvalue().decode(), error)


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
    context: str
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
    path = day = heading = context = ""
    for line in brief.split("\n"):
        if source := re.fullmatch(rf"== (.+?)(?:, \w+ ({ISO})| \(in part\))?", line):
            path, day, heading, context = source[1], source[2] or "", "", ""
        elif line.startswith("# | "):
            heading, context = line[4:], ""
        elif line.startswith("context | "):
            context = line[10:]
        elif start := re.match(r"\[([LM]\d+)\]([^|]*)\| ?(.*)", line):
            found.append(Item(start[1], path, day, heading, context, start[3], "(lapsed)" in start[2]))
        elif line.startswith("  |") and found:
            found[-1].text += "\n" + line[4:]
    return found
