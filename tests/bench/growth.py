#!/usr/bin/env python3
"""How autodream's CPU time and memory grow with the number of logs, under --force.

The logs are seeded, 6 KB each, and mostly routine. About one line in twelve states a decision, a preference or a
lesson, and some of those repeat or contradict an earlier one. Exits 1 if a target is missed.
--against also runs another release on the same logs, and asks for twice its speed.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path
from random import Random

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"
LAST_DAY = date(2026, 3, 9)
LOG_BYTES = 6000
FACT_SHARE = 1 / 12
MAX_RATIO = 12
MAX_MEGABYTES = 200
CACHE = tempfile.TemporaryDirectory()  # of byte code, which a first small run fills

NAMES = "Ana Bo Carla Dmitri Efua Farid Greta Hiro Imani Jonas Kavya Liam Mei Noor Otto Priya".split()
THINGS = "report backup invoice router parser roster newsletter importer dashboard contract pump catalogue".split()
FACTS = (
    "{name} decided to move the {thing} to {word} and cap it at {number} a month.",
    "Decision: the {word} {thing} stays on {other} until version {number}.",
    "We are going with {word} for the {other} {thing}, because {name} already knows it.",
    "{name} prefers the {word} {thing} as plain text, with {other} listed first.",
    "From now on never send the {word} {thing} before {name} has checked {other}.",
    "Lesson: restart the {word} {thing} after changing {other}, or it keeps the old settings.",
    "Turns out the {word} {thing} drops every {other} row over {number} characters.",
    "{name} 决定把 {word} 的预算定为 {number} 元，{other} 不再续约。",
    "Wir haben beschlossen, {word} ab Januar mit {other} für {number} Euro zu betreiben.",
)
ROUTINE = (
    "Checked the {word} {thing} with {name} and sent the {number} open items back to {other}.",
    "Heartbeat: {word} up, {number} unread e-mails, nothing needs attention.",
    "{name} asked whether the {thing} for {word} could wait until tomorrow.",
    "Fixed a typo in the {word} {thing} and ran the {other} job again, which took {number} seconds.",
    "Waiting for {name} to reply about {word}; will look at the {thing} later today.",
    "[ ] Ask {name} about the {word} {thing}",
    "Spent the morning on the {thing}.\n  - {word} was slow again\n  - {other} finished after {number} retries",
    "今天和 {name} 看了 {word} 的进度，处理了 {number} 条消息。",
    "Heute mit {name} kurz über {word} gesprochen, {number} Mails beantwortet.",
)


def write_logs(root, count, seed):
    rng = Random(seed)
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    vocabulary = ["".join(rng.sample(syllables, 3)) for _ in range(5000)]
    stated = []

    def fields():
        word, other = rng.sample(vocabulary, 2)
        return {"name": rng.choice(NAMES), "thing": rng.choice(THINGS), "word": word, "other": other}

    def line():
        template, values = rng.choice(ROUTINE), {**fields(), "number": rng.randrange(2, 900)}
        if rng.random() < FACT_SHARE:
            template, draw = rng.choice(FACTS), rng.random()
            if stated and draw < 0.15:
                template, earlier = rng.choice(stated[-500:])
                values = earlier if draw < 0.1 else {**earlier, "number": values["number"]}
            stated.append((template, values))
        return f"- {template.format(**values)}\n"

    (root / "memory").mkdir(parents=True)
    (root / "MEMORY.md").write_bytes((SCRIPTS / "sample-workspace" / "MEMORY.md").read_bytes())
    for age in reversed(range(count)):
        day = LAST_DAY - timedelta(days=age)
        text, hour = f"# {day}\n", 6
        while len(text.encode()) < LOG_BYTES - 250:
            hour += 1
            text += f"\n## {hour % 24:02}:{rng.randrange(60):02} {rng.choice(THINGS).title()}\n"
            text += "".join(line() for _ in range(rng.randrange(3, 9)))
        (root / "memory" / f"{day}.md").write_text(text, encoding="utf-8")


def measure(count, seed, scripts=SCRIPTS):
    """CPU seconds and peak megabytes of one whole process, and what it reported."""
    with tempfile.TemporaryDirectory() as folder:
        write_logs(Path(folder), count, seed)
        command = [sys.executable, str(scripts / "autodream.py"), folder, "--force", "--no-host", "--json"]
        environment = {**os.environ, "SIGNAL_DREAMING_NOW": f"{LAST_DAY + timedelta(days=1)}T03:00:00Z"}
        environment.update(PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=CACHE.name)
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
            result = json.load(process.stdout)
            usage = os.wait4(process.pid, 0)[2]
    if not result["ok"] or result["phase1"]["newFileCount"] != count or result["warnings"]:
        sys.exit(f"The run on {count} logs was not clean: {result.get('message') or result['warnings'][:3]}")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return usage.ru_utime + usage.ru_stime, megabytes, result


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="*", type=int, default=[36, 365, 3650], help="sizes, smallest first")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--against", type=Path, metavar="SCRIPTS", help="the scripts folder of another release")
    arguments = parser.parse_args()
    for scripts in filter(None, (SCRIPTS, arguments.against)):
        measure(2, arguments.seed, scripts)
    missed, previous = False, None
    for count in arguments.logs:
        seconds, megabytes, result = measure(count, arguments.seed)
        row = (
            f"{count:5} logs {seconds:7.2f} s CPU {megabytes:5.0f} MB {result['phase4']['entriesPromoted']:6} promoted"
        )
        if previous:
            ratio, allowed = seconds / previous[1], MAX_RATIO / 10 * count / previous[0]
            row += f"   {ratio:.1f} times the time (at most {allowed:.1f})"
            missed |= ratio > allowed
        if arguments.against:
            speed = measure(count, arguments.seed, arguments.against)[0] / seconds
            row += f"   {speed:.2f} times as fast"
            missed |= speed < 2
        missed |= megabytes >= MAX_MEGABYTES
        previous = count, seconds
        print(row, flush=True)
    sys.exit(int(missed))


if __name__ == "__main__":
    main()
