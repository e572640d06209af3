#!/usr/bin/env python3
"""Where our parser starts its blocks, against markdown-it-py, which must be installed.

It reads the Markdown files that are named, or else the manual, the sample workspace and the labelled logs. A list's
top-level items and a table's rows count as blocks, as they do for us. Differences are counted by our kind of block.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from markdown_it import MarkdownIt

REPO = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(REPO / "scripts"))

from _dream.markdown import blocks  # noqa: E402

CONTAINERS = ("bullet_list_open", "ordered_list_open", "table_open")


def their_starts(text):
    for token in MarkdownIt("commonmark").enable("table").parse(text):
        is_part = (token.type, token.level) in (("list_item_open", 1), ("tr_open", 2))
        if token.map and (is_part or (token.level == 0 and token.type not in CONTAINERS)):
            yield token.map[0] + 1


def texts(paths):
    if paths:
        yield from (Path(path).read_text("utf-8") for path in paths)
        return
    yield from (path.read_text("utf-8") for path in sorted(REPO.glob("[rs]*/**/*.md")))
    for path in sorted(REPO.glob("tests/bench/labelled/*/*.txt")):
        yield from re.split(r"(?m)^=== .*\n", re.sub(" ?⟦.⟧", "", path.read_text("utf-8")))[1:]


def main():
    files, agreed, differences = 0, 0, Counter()
    for text in texts(sys.argv[1:]):
        parsed = [block for block in blocks.parse(text) if block.kind != "blank"]
        kinds = {line: block.kind for block in parsed for line in range(block.line, block.last_line + 1)}
        ours, theirs = {block.line for block in parsed}, set(their_starts(text))
        files, agreed = files + 1, agreed + len(ours & theirs)
        differences.update(f"only we start a {kinds[line]}" for line in ours - theirs)
        differences.update(f"only they cut inside our {kinds.get(line, 'blank')}" for line in theirs - ours)
    total = agreed + sum(differences.values())
    print(f"{files} files: {agreed:,} of {total:,} boundaries agree ({agreed / total:.1%})")
    for difference, count in differences.most_common():
        print(f"{count:6}  {difference}")


if __name__ == "__main__":
    main()
