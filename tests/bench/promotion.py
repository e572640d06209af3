#!/usr/bin/env python3
"""Precision and recall of autodream's promotion rules, on model-labelled logs.

In a labelled file, `=== NAME.md` starts a log, and each content line ends in ⟦D⟧ (decision), ⟦P⟧ (preference),
⟦L⟧ (lesson), ⟦F⟧ (another durable fact) or ⟦J⟧ (junk). A set is a folder under labelled/. Only totals are
printed; --misses lists the lines, but never for the held-out set, so that nobody tunes on it by accident.
"""

import argparse
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))

from _autodream import judge
from _dream.config import Settings
from _dream.markdown import words
from _dream.sources import logs

SETS = Path(__file__).parent / "labelled"
LABEL = re.compile(r" ?⟦([DPLFJ])⟧\s*$")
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


def score(name, lines, labels, counts, misses):
    kept = set()
    for note in logs.from_log(f"memory/{name}", name[:10], "\n".join(lines), Counter()):
        for fact in judge.facts(note, Settings().pins):
            span = range(note.line, note.last_line + 1)
            keepers = {n for n in span if labels.get(n, "J") != "J" and holds(fact, lines[n - 1])}
            kept |= keepers
            counts.update(promoted=1, right=bool(keepers))
            if not keepers:
                misses.append(f"promoted junk  {fact.text}")
    for number, label in labels.items():
        if label in "DPL":
            counts.update(stated=1, recalled=number in kept)
            if number not in kept:
                misses.append(f"missed {label}       {lines[number - 1].strip()}")
        elif label == "F":
            counts.update(other=1, other_kept=number in kept)


def ratio(part, whole):
    return f"{part / whole:6.1%} ({part}/{whole})" if whole else "none"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", nargs="?", choices=sorted(path.name for path in SETS.iterdir()), default="tuning")
    parser.add_argument("--only", default="*", metavar="GLOB", help="file names, such as 'en-*'")
    parser.add_argument("--misses", action="store_true", help="list what was wrongly kept or missed")
    arguments = parser.parse_args()
    if arguments.misses and arguments.set == "heldout":
        parser.error("the held-out set gives totals only")
    files = sorted((SETS / arguments.set).glob(arguments.only + ".txt"))
    if not files:
        parser.error(f"no labelled files in {arguments.set} match {arguments.only}")
    by_language, misses = defaultdict(Counter), []
    for file in files:
        for log in labelled_logs(file):
            score(*log, by_language[file.stem.partition("-")[0]], misses)
    if arguments.misses:
        print(*misses, sep="\n")
    for language, counts in {**by_language, "all": sum(by_language.values(), Counter())}.items():
        print(
            f"{language:4} precision {ratio(counts['right'], counts['promoted']):18}"
            f" recall {ratio(counts['recalled'], counts['stated']):18}"
            f" other facts kept {ratio(counts['other_kept'], counts['other'])}"
        )


if __name__ == "__main__":
    main()
