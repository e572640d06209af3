#!/usr/bin/env python3
"""The size of a night's brief, and whether it shows the entries that the night went on to replace or retire.

Each recorded night is replayed through `start` and `page`. What else is in memory depends on `--filler`:

  none      only what the night itself had
  prose     up to `--bytes`: the last topics of the other recordings that are named, then made-up words
  versions  the same, but first those topics as they stood on earlier nights, so that near copies compete

A last line gives the brief of a log of heartbeats, beside the recording's largest memory.
It exits 1 if under 97% of a recording's entries are shown, or that brief exceeds the index by more than 3 KB.
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from life_product import items
from speed import Prose

from support.scratch import Scratch

TARGET = 0.97
QUIET_BYTES = 3000
HEARTBEATS = "".join(f"- {hour:02}:00 Heartbeat: checked mail and calendar, nothing new.\n" for hour in (8, 12, 16, 20))


def size(texts):
    return sum(len(text.encode()) for text in texts)


def surroundings(others, filler):
    """Yield topics that the night has nothing to do with, without end."""
    for age in range(min(map(len, others), default=0) if filler == "versions" else 1):
        for number, nights in enumerate(others):
            for path, text in nights[-1 - age]["memory"].items():
                if path != "MEMORY.md":
                    yield path.replace("memory/", f"memory/other{number}-{age}-"), text
    prose = Prose()
    for number in range(sys.maxsize):
        yield f"memory/topic-{number}.md", prose.document(f"Topic {number}", 3400)


def padded(night, others, filler, most):
    files = dict(night["memory"])
    room = 0 if filler == "none" else most - size(files.values())
    for path, text in surroundings(others, filler):
        if room <= 0:
            break
        files[path] = text
        room -= size([text])
    return {**night, "memory": files}


def brief_of(night):
    with tempfile.TemporaryDirectory() as folder:
        ws = Scratch(folder)
        ws.now = night["now"]
        for path, text in {**night["memory"], **night["logs"]}.items():
            ws.write(path, text)
        return ws.open().brief


def replay(night):
    brief = brief_of(night)
    shown = {(item.path, item.text.strip()) for item in items(brief)}
    changed = [(change["file"], text.strip()) for change in night["changes"] for text in change["old"]]
    found = sum(entry in shown for entry in changed)
    return Counter(entries=len(changed), shown=found, complete=found == len(changed), bytes=size([brief]))


def beyond_index(night):
    """Return by how many bytes the brief of a quiet day exceeds the index."""
    brief = brief_of({**night, "logs": {max(night["logs"]): HEARTBEATS}})
    return size([brief]) - size([night["memory"]["MEMORY.md"]])


def measure(recordings, filler, most):
    """Print each recording's figures, and return whether any misses its target."""
    is_missed = False
    for name, nights in recordings.items():
        others = [other for other in recordings.values() if other is not nights]
        total = Counter()
        for night in nights:
            total.update(replay(padded(night, others, filler, most)))
        recall = total["shown"] / total["entries"]
        quiet = beyond_index(padded(nights[-1], others, filler, most))
        print(
            f"{name}: {total['shown']} of {total['entries']} entries shown ({recall:.1%}), "
            f"all on {total['complete']} of {len(nights)} nights; {total['bytes']:,} bytes of briefs; "
            f"heartbeats: the index and {quiet:,} bytes"
        )
        is_missed |= recall < TARGET or quiet > QUIET_BYTES
    return is_missed


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("recordings", type=Path, nargs="+", help="JSON lists of nights, or folders of them")
    parser.add_argument("--filler", choices=("none", "prose", "versions"), default="prose")
    parser.add_argument("--bytes", type=int, default=200_000, help="of memory, with the filler")
    args = parser.parse_args()
    recordings = {}
    for named in args.recordings:
        for path in sorted(named.glob("*.json")) if named.is_dir() else [named]:
            recordings[path.stem] = json.loads(path.read_bytes())
    if not recordings:
        parser.error("there is no .json recording there")
    return measure(recordings, args.filler, args.bytes)


if __name__ == "__main__":
    sys.exit(main())
