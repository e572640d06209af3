#!/usr/bin/env python3
"""What a night costs as the years add up, beside the floor: a bare Python that lists memory/ and stats each file.

Each time is divided by the floor that was timed right beside it, since a shared machine's speed drifts, and the median
of those ratios is shown. The host's own time is left out (--no-host). It exits 1 if a target is missed at 3,650 logs.
"""

import argparse
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from itertools import accumulate
from pathlib import Path
from random import Random
from statistics import median
from threading import Timer

REPO = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(REPO / "scripts"))

from _dream.store import records  # noqa: E402
from _dream.store.books import Books  # noqa: E402
from _dream.store.formats import Receipt  # noqa: E402
from _dream.workspace import BACKUPS, Workspace  # noqa: E402

TIMEOUT_SECONDS = 600
KEPT_RUNS = 30  # whose backups stay, by default
FLOOR = "import os, sys\nfor entry in os.scandir(sys.argv[1]): entry.stat()"
# Runs a script, and reports on standard error each file that it opens.
WATCHED = (
    "import os, runpy, sys\nsys.argv.pop(0)\nsys.path.insert(0, os.path.dirname(sys.argv[0]))\n"
    "sys.addaudithook(lambda event, about: event == 'open' and print(about[0], file=sys.stderr))\n"
    "runpy.run_path(sys.argv[0], run_name='__main__')"
)
LAST_DAY = date(2036, 1, 1)
SHAPES = [(logs, topics, 0) for topics in (10, 300) for logs in (30, 365, 3650)] + [(3650, 300, 1000)]
TARGETS = {"plan x": 4, "start x": 4, "logs opened": 0, "night x": 20, "frame KB": 14, "backup +KB": 20, "peak MB": 60}


class Prose:
    """Made-up words with the frequencies of real ones, in the shapes of real logs."""

    def __init__(self):
        self.rng = Random(7)
        syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
        self.words = ["".join(self.rng.choices(syllables, k=self.rng.randint(2, 4))) for _ in range(8000)]
        self.weights = list(accumulate(1 / rank for rank in range(1, len(self.words) + 1)))

    def phrase(self, length):
        return " ".join(self.rng.choices(self.words, cum_weights=self.weights, k=length)).capitalize()

    def document(self, title, size):
        text = f"# {title}\n"
        while len(text) < size:
            text += f"\n## {self.phrase(2)}\n"
            for _ in range(self.rng.randint(2, 6)):
                marker = self.rng.choices(["- ", "  - ", "\n"], [8, 1, 1])[0]
                text += f"{marker}{self.phrase(self.rng.randint(6, 18))} — {self.rng.randrange(500)}.\n"
        return text


class Life:
    """A workspace in which every log but the next has been consolidated."""

    def __init__(self, root, logs, topics, scripts=REPO / "scripts"):
        self.root, self.prose, self.day, self.peak = root, Prose(), LAST_DAY, 0
        self.scripts, self.cpu = scripts, []  # the CPU seconds of each command so far
        (root / "memory").mkdir()
        for age in range(logs):
            day = LAST_DAY - timedelta(age + 1)
            self.write(f"memory/{day}.md", self.prose.document(day, 6000))
        for number in range(topics):
            self.write(f"memory/topic-{number}.md", self.prose.document(f"Topic {number}", 3400))
        self.write("MEMORY.md", self.prose.document("Memory", 6000) + "\n## Van\n- The van is in bay 0.\n")
        mark = f"**Consolidated through**: {LAST_DAY}"
        self.write("memory/dream-log.md", f"## 🌙 Dream #1 · {LAST_DAY} 03:00\n{mark}\n")
        self.night()
        self.peak = 0  # taking over ten years of logs happens once, and is no night's cost

    def write(self, path, text):
        (self.root / path).write_text(text, encoding="utf-8")

    def timed(self, *command):
        """Seconds and output."""
        environment = {**os.environ, "SIGNAL_DREAMING_NOW": f"{self.day}T23:00:00Z"}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        began = time.perf_counter()
        with subprocess.Popen([sys.executable, *map(str, command)], stdout=subprocess.PIPE, env=environment) as child:
            watchdog = Timer(TIMEOUT_SECONDS, child.kill)  # `communicate` would not give this child's own usage
            watchdog.start()
            output = child.stdout.read().decode()
            _, child.returncode, usage = os.wait4(child.pid, 0)
            watchdog.cancel()
        self.cpu.append(usage.ru_utime + usage.ru_stime)
        seconds = time.perf_counter() - began
        assert child.returncode == 0 or "tries left: 3" in output, (command, child.returncode, output)
        self.peak = max(self.peak, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
        return seconds, output

    def guard(self, command, *arguments):
        return self.timed(self.scripts / "run_guard.py", command, self.root, *arguments)

    def night(self, *flags):
        """One new log. The seconds of `start` plus `finalize`, all that the agent read, and the run's id."""
        self.day += timedelta(1)
        bay = self.day.toordinal()
        self.write(f"memory/{self.day}.md", f"- The van moved to bay {bay}.\n" + self.prose.document(self.day, 6000))
        starting, brief = self.guard("start", "--no-host", *flags)
        run_id, pages = re.match(r"Run (\S+), page 1 of (\d+)", brief).groups()
        brief += "".join(self.guard("page", run_id, page)[1] for page in range(2, int(pages) + 1))
        van = re.search(r"\[(M\d+)\] \| - The van", brief)[1]
        edits = f"replace {van}  from L1\n  - The van is in bay {bay}.\n"
        for number, (block, text) in enumerate(re.findall(r"\[(L\d+)\] \| (- .*)", brief)[1:7]):
            edits += f"add memory/topic-{number % 3}.md > News  from {block}\n  {text}\n"
        self.write(f".backup/memory-dreams/{run_id}/edits.txt", edits + "done\n")
        finalizing, result = self.guard("finalize", run_id)
        if not json.loads(result)["ok"]:  # a round of doubts, which is part of the night's cost
            again, result = self.guard("finalize", run_id)
            finalizing += again
        assert json.loads(result)["status"] in ("committed", "awaiting_review"), result
        return starting + finalizing, brief + result, run_id

    def add_earlier_runs(self, count):
        """Add runs like a new night's. Each has its record and its receipt, and the latest have their backups."""
        model = self.night()[2]
        workspace = Workspace(str(self.root))
        books, record, steps = Books(workspace), records.load(workspace, model), []
        tables = {table: sum(map(len, scopes.values())) for table, scopes in record.receipt.marks.items()}
        for age in range(count, 0, -1):
            day = LAST_DAY - timedelta(age)
            marks = {
                table: {str(day): [f"{self.prose.rng.getrandbits(64):016x}" for _ in range(keys)]}
                for table, keys in tables.items()
            }
            record.receipt = Receipt(f"{day:%Y%m%d}-030000-000000", state=books.state, marks=marks)
            record.time = f"{day}T03:00:00Z"
            steps += books.enter(record.receipt), record.step()
            if age <= KEPT_RUNS:
                self.copy_run_folder(model, record.run_id)
        for step in (*steps, *books.steps()):
            (self.root / step.path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / step.path).write_bytes(step.data)

    def copy_run_folder(self, model, run_id):
        manifest = shutil.copytree(self.root / BACKUPS / model, self.root / BACKUPS / run_id) / "manifest.json"
        manifest.write_text(manifest.read_text().replace(model, run_id))

    def logs_opened(self, script, *arguments):
        command = [sys.executable, "-c", WATCHED, REPO / "scripts" / script, *arguments]
        environment = {**os.environ, "SIGNAL_DREAMING_NOW": f"{self.day}T23:00:00Z"}
        opened = subprocess.run(
            command, env=environment, capture_output=True, text=True, check=True, timeout=TIMEOUT_SECONDS
        ).stderr
        assert "state.json" in opened
        return len(re.findall(r"/memory/\d{4}-\d\d-\d\d", opened))

    def backup_beyond_changed_files(self, run_id):
        backups = self.root / ".backup/memory-dreams"
        written = [*(backups / run_id).rglob("*"), *self.root.glob(f"*/*/*/*/{run_id}.json")]
        return sum(path.stat().st_size for path in written if path.is_file() and path.suffix != ".bak")

    def longest_output(self):
        commands = [["transaction_list.py"], ["transaction_list.py", "--why", "van"], ["dream_audit.py"]]
        peak = self.peak
        outputs = [self.timed(REPO / "scripts" / script, self.root, *rest)[1] for script, *rest in commands]
        self.peak = peak
        return max(map(len, outputs))


def frame_bytes(read):
    """The instructions and all output, less the lines that quote memory or a new block."""
    instructions = sum((REPO / path).stat().st_size for path in ("SKILL.md", "references/dream-protocol.md"))
    return instructions + len(re.sub(r"(?m)^(?:\[[LM]\d+\]|#| |context) \| .*\n", "", read).encode())


def measure(logs, topics, earlier_runs, repeats):
    with tempfile.TemporaryDirectory() as folder:
        life = Life(Path(folder), logs, topics)
        life.add_earlier_runs(earlier_runs)
        floors, plans, starts, nights = [], [], [], []
        for _ in range(repeats):
            night, read, run_id = life.night()
            for _ in range(3):  # so that the floor does not always follow the night's writes
                plan = life.timed(REPO / "scripts/delta_state.py", "plan", life.root)[0]
                floors.append(life.timed("-c", FLOOR, life.root / "memory")[0])
                start, said = life.guard("start", "--no-host")
                assert said.startswith("Nothing to do")
                plans.append(plan / floors[-1])
                starts.append(start / floors[-1])
            nights.append(night / median(floors[-3:]))
        return {
            "logs": logs,
            "topics": topics,
            "old runs": earlier_runs,
            "floor ms": median(floors) * 1000,
            "plan x": median(plans),
            "start x": median(starts),
            "logs opened": life.logs_opened("delta_state.py", "plan", life.root)
            + life.logs_opened("run_guard.py", "start", life.root, "--no-host"),
            "night x": median(nights),
            "frame KB": frame_bytes(read) / 1000,
            "backup +KB": life.backup_beyond_changed_files(run_id) / 1000,
            "peak MB": life.peak / 1e6,
            "longest output": life.longest_output(),
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=15)
    repeats = parser.parse_args().repeats
    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    missed = set()
    for shape in SHAPES:
        row = measure(*shape, repeats)
        if shape == SHAPES[0]:
            print("  ".join(row))
        cells = (f"{value:{len(name)}.{int(isinstance(value, float))}f}" for name, value in row.items())
        print("  ".join(cells), flush=True)
        missed |= {name for name, limit in TARGETS.items() if row["logs"] == 3650 and row[name] > limit}
    print(f"Missed: {', '.join(sorted(missed))}" if missed else "Every target is met.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
