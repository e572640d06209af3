"""The CPU time of every command that users call, at the usual size and at ten times it.

Each is a real process, with no host; the figure is the median. With --release, `forget` is also timed at 2 MB of topics
and 1,000 runs against that copy of release 1.1.0, in turns. Each release has the history that it keeps by default. It
exits 1 unless today's is at least three times as fast.
"""

import argparse
import json
import shutil
import sys
import tempfile
from collections import defaultdict
from datetime import timedelta
from pathlib import Path
from statistics import median

from speed import BACKUPS, LAST_DAY, Life

USUAL = (180, 30, 180)  # logs, topics of 3.4 KB, and runs
FORGET = (30, 580, 1000)
LEAST_GAIN = 3


def lived(folder, logs, topics, runs):
    life = Life(Path(tempfile.mkdtemp(dir=folder)), logs, topics)
    life.add_earlier_runs(runs)
    return life


def lived_with_release(folder, scripts, logs, topics, runs):
    """Release 1.1.0 keeps the backups and a page of the ledger for every run."""
    life = Life(Path(tempfile.mkdtemp(dir=folder)), logs, topics, scripts)
    model, ledger = life.night()[2], life.root / BACKUPS / "ledger"
    for age in range(1, runs + 1):
        run_id = f"{LAST_DAY - timedelta(age):%Y%m%d}-030000-000000"
        life.copy_run_folder(model, run_id)
        (ledger / run_id[:6]).mkdir(exist_ok=True)
        shutil.copy(ledger / model[:6] / f"{model}.txt", ledger / run_id[:6] / f"{run_id}.txt")
    return life


def forget(life):
    """Forget the entry that one more night adds to the index. Returns the seconds of the preview and the erasure."""
    life.night()
    text = f"bay {life.day.toordinal()}"
    token = json.loads(life.guard("forget", text)[1])["token"]
    life.guard("forget", text, "--confirm", token)
    assert text not in (life.root / "MEMORY.md").read_text(encoding="utf-8")
    return life.cpu[-2:]


def one_round(life):
    """Yield each command's name and seconds."""

    def seconds(script, *arguments):
        life.timed(life.scripts / script, *arguments)
        return life.cpu[-1]

    root, first = life.root, len(life.cpu)
    run_id = life.night()[2]
    yield "start", life.cpu[first]
    yield "finalize", life.cpu[-1]
    yield "start, idle", seconds("run_guard.py", "start", root, "--no-host")
    yield "plan", seconds("delta_state.py", "plan", root)
    yield "list of runs", seconds("transaction_list.py", root)
    for flag, value in (("--why", "van"), ("--since", life.day - timedelta(30)), ("--show", run_id)):
        yield flag, seconds("transaction_list.py", root, flag, value)
    yield "dream_audit", seconds("dream_audit.py", root)
    yield "dream_audit --html", seconds("dream_audit.py", root, "--html", f"{root}.html")
    yield "vault_sync --apply", seconds("vault_sync.py", root, "--apply")
    yield "checkpoint save", seconds("checkpoint.py", "save", root, "--objective", f"Park the van by {life.day}")
    yield "checkpoint show", seconds("checkpoint.py", "show", root)
    life.night("--review")
    digest = json.loads(life.guard("waiting")[1])["diffSha256"]
    yield "waiting", life.cpu[-1]
    yield "approve", seconds("run_guard.py", "approve", root, "--confirm", digest, "--no-host")
    yield "undo", seconds("run_guard.py", "undo", root)
    yield from zip(("forget, preview", "forget --confirm"), forget(life))


def measure(folder, scale, repeats):
    life, times = lived(folder, *(scale * size for size in USUAL)), defaultdict(list)
    vault = {"enabled": True, "vaultPath": tempfile.mkdtemp(dir=folder)}
    life.write("dreaming-config.json", json.dumps({"obsidian": vault}))
    for _ in range(repeats):
        for name, seconds in one_round(life):
            times[name].append(seconds)
    return {name: median(values) * 1000 for name, values in times.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--release", type=Path, metavar="DIR", help="a checkout of release 1.1.0")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        usual, large = (measure(folder, scale, args.repeats) for scale in (1, 10))
        print(f"{'CPU ms':<20}{'usual':>8}{'ten times':>11}")
        for name in sorted(usual, key=large.get, reverse=True):
            print(f"{name:<20}{usual[name]:>8,.0f}{large[name]:>11,.0f}", flush=True)
        if not args.release:
            return False
        lives = lived(folder, *FORGET), lived_with_release(folder, args.release.resolve() / "scripts", *FORGET)
        rounds = [[sum(forget(life)) for life in lives] for _ in range(args.repeats)]
    now, then = map(median, zip(*rounds))
    print(f"forget: {now:.2f} s of CPU against {then:.2f}, {then / now:.1f} times as fast (at least {LEAST_GAIN})")
    return then / now < LEAST_GAIN


if __name__ == "__main__":
    sys.exit(main())
