#!/usr/bin/env python3
"""Precision and recall of autodream's promotion rules, on model-labelled logs.

In a labelled file, `=== NAME.md` starts a log, and each content line ends in ⟦D⟧ (decision), ⟦P⟧ (preference),
⟦L⟧ (lesson), ⟦J⟧ (junk), or for another lasting fact ⟦H⟧ (about a person), ⟦E⟧ (an event), ⟦T⟧ (technical) or
⟦F⟧ (any other). A set is a folder under labelled/, and train.py learns from all but two. Only totals are printed;
--misses lists the lines, but never for `fresh` or `heldout`, so that nobody tunes on them.
It exits 1 if precision is under 90% or recall under 85%.

--nights takes recorded nights instead: a JSON list of {now, logs: {path: text}, changes: [{sources: [text]}]}.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))

from _autodream import judge
from _dream.config import Settings
from _dream.markdown import blocks, words
from _dream.sources import logs

SETS = Path(__file__).parent / "labelled"
LABEL = re.compile(r" ?⟦([DPLHETFJ])⟧\s*$")
HELD_OUT = ("fresh", "heldout")
CATEGORY = {"H": 0, "F": 1, "P": 2, "D": 3, "T": 3, "E": 4, "L": 5}
AUTODREAM = Path(__file__).resolve().parents[2] / "scripts" / "autodream.py"
GATES = {"precision": ("right", "promoted", 0.9), "recall": ("recalled", "stated", 0.85)}
HELD = 0.6  # a fact holds a line if it has this share of the line's words: it may leave out a sentence


def labelled_logs(file):
    """Each log's name, its lines without labels, and the labels by line number."""
    parts = re.split(r"(?m)^=== (\S.*)\n", file.read_text(encoding="utf-8"))
    for name, body in zip(parts[1::2], parts[2::2]):
        lines = body.split("\n")
        labels = {number: found[1] for number, line in enumerate(lines, 1) if (found := LABEL.search(line))}
        yield name, [LABEL.sub("", line) for line in lines], labels


def holds(fact, line):
    said = set(words.tokens(line.removeprefix("user:")))
    return words.share(said, set(words.tokens(fact.text))) >= HELD


def facts_of(name, text):
    """Each fact with the block that states it, as a night finds them."""
    found = list(logs.from_log(f"memory/{name}", name[:10], text, Counter()))
    setting = judge.Setting(Settings().pins, corrects=lambda sentence, subject: False)
    return [(sources[0], fact) for sources, fact, _ in judge.facts_in(found, setting)]


def score(name, lines, labels, counts, misses):
    kept = set()
    for block, fact in facts_of(name, "\n".join(lines)):
        span = range(block.line, block.last_line + 1)
        keepers = {n for n in span if labels.get(n, "J") != "J" and holds(fact, lines[n - 1])}
        kept |= keepers
        counts.update(promoted=1, right=bool(keepers))
        for label in {labels[number] for number in keepers} & set("DPL"):
            counts.update(filed=1, filed_right=fact.category == CATEGORY[label])
        if not keepers:
            misses.append(f"promoted junk  {fact.text}")
    for number, label in labels.items():
        if label in "DPL":
            counts.update(stated=1, recalled=number in kept)
            if number not in kept:
                misses.append(f"missed {label}       {lines[number - 1].strip()}")
        elif label != "J":
            counts.update(other=1, other_kept=number in kept)


def ratio(part, whole):
    return f"{part / whole:6.1%} ({part}/{whole})" if whole else "none"


def replay(file):
    """Run the real script on each night's logs, and say what it wrote and how much of that a model cited too."""
    nights = json.loads(file.read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        (root / "memory").mkdir()
        for night in nights:
            for path, text in night["logs"].items():
                (root / "memory" / Path(path).name).write_text(text, encoding="utf-8")
            command = [sys.executable, str(AUTODREAM), folder, "--no-host", "--force"]
            environment = {**os.environ, "SIGNAL_DREAMING_NOW": night["now"]}
            subprocess.run(command, env=environment, check=True, capture_output=True)
        index = (root / "MEMORY.md").read_text(encoding="utf-8") if (root / "MEMORY.md").exists() else ""
        topics = [
            path.read_text(encoding="utf-8") for path in root.glob("memory/[a-z]*.md") if path.stem != "dream-log"
        ]
    own = [block.text for block in blocks.entries(index) if "memory/" not in block.text]
    cited = "\n".join(source for night in nights for change in night["changes"] for source in change["sources"])
    texts = [(Path(path).name, text) for night in nights for path, text in night["logs"].items()]
    agrees = [block.text in cited for name, text in texts for block, _ in facts_of(name, text)]
    print(f"{file.name}: index {len(index.encode()):,} bytes, {len(own)} entries besides pointers", *own, sep="\n  ")
    entries = sum(len(blocks.entries(text)) for text in topics)
    print(f"  topics {sum(len(text.encode()) for text in topics):,} bytes, {entries} entries")
    print(f"  from a block that the model cited too {ratio(sum(agrees), len(agrees))}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", nargs="?", choices=sorted(path.name for path in SETS.iterdir()), default="tuning")
    parser.add_argument("--only", default="*", metavar="GLOB", help="file names, such as 'en-*'")
    parser.add_argument("--misses", action="store_true", help="list what was wrongly kept or missed")
    parser.add_argument("--nights", nargs="+", type=Path, metavar="FILE", help="replay recorded nights instead")
    arguments = parser.parse_args()
    if arguments.nights:
        for file in arguments.nights:
            replay(file)
        return
    if arguments.misses and arguments.set in HELD_OUT:
        parser.error("a held-out set gives totals only")
    files = sorted((SETS / arguments.set).glob(arguments.only + ".txt"))
    if not files:
        parser.error(f"no labelled files in {arguments.set} match {arguments.only}")
    by_language, misses = defaultdict(Counter), []
    for file in files:
        for log in labelled_logs(file):
            score(*log, by_language[file.stem.rstrip("-0123456789")], misses)
    if arguments.misses:
        print(*misses, sep="\n")
    total = sum(by_language.values(), Counter())
    for language, counts in {**by_language, "all": total}.items():
        print(
            f"{language:8} precision {ratio(counts['right'], counts['promoted']):18}"
            f" recall {ratio(counts['recalled'], counts['stated']):18}"
            f" other facts kept {ratio(counts['other_kept'], counts['other']):18}"
            f" in the right category {ratio(counts['filed_right'], counts['filed'])}"
        )
    for name, (part, whole, least) in GATES.items():
        if not total[whole] or total[part] < least * total[whole]:
            sys.exit(f"The {name} is under {least:.0%}.")


if __name__ == "__main__":
    main()
