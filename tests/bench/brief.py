#!/usr/bin/env python3
"""The size of a night's brief, and whether it shows the entries that the night went on to replace or retire.

Each recorded night is replayed through `start` and `page`, inside a memory of at least 200 KB: its own, the last topics
of the other recordings, and filler. With `--filler prose` that is made-up words. With `--filler versions` it is the
other recordings' topics as they stood on earlier nights, so that many near copies compete for the room.
Then the night's new entries are all submitted as additions, to count the doubts about entries that were not shown.
It exits 1 if under 97% of a recording's entries are in the brief, or a brief is over its budget.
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

MEMORY_BYTES = 200_000
TARGET = 0.97


def size(texts):
    return sum(len(text.encode()) for text in texts)


def surroundings(others, filler):
    """Topics that the night has nothing to do with, without end."""
    for age in range(len(others[0]) if filler == "versions" else 1):
        for number, nights in enumerate(others):
            for path, text in nights[-1 - age]["memory"].items():
                if path != "MEMORY.md":
                    yield path.replace("memory/", f"memory/other{number}-{age}-"), text
    prose = Prose()
    for number in range(sys.maxsize):
        yield f"memory/topic-{number}.md", prose.document(f"Topic {number}", 3400)


def replay(night, others, filler, folder):
    files = dict(night["memory"])
    for path, text in surroundings(others, filler):
        if size(files.values()) >= MEMORY_BYTES:
            break
        files[path] = text
    ws = Scratch(Path(folder))
    ws.now = night["now"]
    for path, text in {**files, **night["logs"]}.items():
        ws.write(path, text)
    run = ws.open()
    listed = items(run.brief)
    shown = {(each.path, each.text.strip()) for each in listed}
    old = [(change["file"], text.strip()) for change in night["changes"] for text in change["old"]]
    missed = [each for each in old if each not in shown]
    doubts = doubts_raised(night, run, listed)
    budget = size([files["MEMORY.md"]]) + 2 * size(night["logs"].values()) + 12_000
    return Counter(
        nights=1,
        entries=len(old),
        shown=len(old) - len(missed),
        caught=sum(any(text[:80] in doubt for doubt in doubts) for _, text in missed),
        doubts=len(doubts),
        doubted=bool(doubts),
        brief=size([run.brief]),
        budget=budget,
        over=size([run.brief]) > budget,
    )


def doubts_raised(night, run, listed):
    """The recorded changes, made by a writer who can name only the entries that it was shown."""
    ids = {(each.path, each.text.strip()): each.id for each in listed}
    blocks = {each.text.strip(): each.id for each in listed if each.id[0] == "L"}
    edits = ""
    for change in night["changes"]:
        old = [ids.pop(key) for text in change["old"] if (key := (change["file"], text.strip())) in ids]
        cited = [blocks[last] for source in change["sources"] if (last := source.split("\n")[-1].strip()) in blocks]
        head = f"replace {' '.join(old)}" if old else f"add {change['file']}"
        if body := "\n".join(change["new"]).replace("\n", "\n  "):
            edits += f"{head}{'  from ' * bool(cited)}{' '.join(cited)}\n  {body}\n"
        elif old:
            edits += f"retire {' '.join(old)}  because it has ended\n"
    result = run.finalize(edits + "done\n")
    return [each["message"] for each in result.get("errors", []) if each["code"] == "UNSEEN_ENTRY"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nights", type=Path, help="a folder of two or more recordings, each a JSON list of nights")
    parser.add_argument("--filler", choices=("prose", "versions"), default="prose")
    parser.add_argument("--only", help="replay only the recording of this name")
    args = parser.parse_args()
    recordings = {path.stem: json.loads(path.read_bytes()) for path in sorted(args.nights.glob("*.json"))}
    if len(recordings) < 2:
        parser.error(f"{args.nights} holds fewer than two .json recordings")
    is_missed = False
    for name, nights in recordings.items():
        if args.only not in (None, name):
            continue
        others, total = [each for each in recordings.values() if each is not nights], Counter()
        for night in nights:
            with tempfile.TemporaryDirectory() as folder:
                total.update(replay(night, others, args.filler, folder))
        recall, count = total["shown"] / total["entries"], total["nights"]
        print(
            f"{name}: {total['shown']} of {total['entries']} entries in the brief ({recall:.1%}), "
            f"{total['caught']} more quoted by a doubt; "
            f"{total['doubts']} doubts on {total['doubted']} of {count} nights; "
            f"mean brief {total['brief'] // count:,} bytes, budget {total['budget'] // count:,}, {total['over']} over"
        )
        is_missed |= recall < TARGET or total["over"] > 0
    return is_missed


if __name__ == "__main__":
    sys.exit(main())
