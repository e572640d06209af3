"""Write the second reader's real prompts for the held-out edits, and score a model's replies to them.

Usage: python3 tests/bench/reader.py DIR

It writes DIR/prompt-N.txt. Give each to a fresh model, save its reply as DIR/reply-N.txt, and run it again.
"""

import json
import os
import random
import sys
from collections import Counter
from pathlib import Path

from faithfulness import CASES, TOPIC, rate, scratch

from _dream.edits.draft import Draft
from _dream.edits.syntax import Command
from _dream.errors import DreamError
from _dream.run.candidate import examine
from _dream.run.context import Context
from _dream.sources.logs import from_log
from _dream.workspace import Workspace
from _guard import second_reader

PER_PROMPT = 40


class SavedReply:
    """In the host's place."""

    def __init__(self, folder, number):
        self.asked, self.answered = (folder / f"{name}-{number}.txt" for name in ("prompt", "reply"))

    def reply(self, prompt, _model, _seconds):
        self.asked.write_text(prompt, encoding="utf-8")
        return self.answered.read_text(encoding="utf-8") if self.answered.exists() else ""


def readings(case):
    os.environ["SIGNAL_DREAMING_NOW"] = f"{case['date']}T23:00:00Z"
    log = f"## {case['heading']}\n\n{case['source']}\n"
    read = list(from_log(f"memory/{case['date']}.md", case["date"], log, Counter()))
    blocks = {f"L{at}": each for at, each in enumerate(read)}
    verb, ids = ("replace", ("M1",)) if case["old"] else ("add", ())
    with scratch() as ws:
        ws.write(TOPIC, f"# Notes\n\n{case['old']}\n")
        context = Context(Workspace(ws.root))
        draft = Draft(context.memory)
        draft.apply([Command(verb, 1, ids, tuple(blocks), TOPIC, body=case["entry"])], blocks, lambda _: (TOPIC, 2), "")
        return second_reader.readings(examine(context, draft, draft.texts(), read).case, (), ())


def main(folder):
    folder.mkdir(exist_ok=True)
    lines = (line for file in sorted(CASES.glob("heldout-*.jsonl")) for line in file.read_text("utf-8").splitlines())
    cases = list(map(json.loads, lines))
    random.Random(1).shuffle(cases)
    total, refused, size = Counter(), Counter(), 0
    for first in range(0, len(cases), PER_PROMPT):
        batch = [(case["label"] == "faithful", readings(case)) for case in cases[first : first + PER_PROMPT]]
        host = SavedReply(folder, first // PER_PROMPT + 1)
        try:
            answers = second_reader.read(host, None, [each for _, found in batch for each in found])
        except DreamError:
            print(f"{host.answered} is missing, or does not answer every case")
            continue
        size += host.asked.stat().st_size
        total.update(is_faithful for is_faithful, _ in batch)
        refused.update(is_faithful for is_faithful, found in batch if any(answers[each.key] for each in found))
    print(f"Unfaithful, stopped: {rate(refused[False], total[False])}")
    print(f"Faithful, sent back: {rate(refused[True], total[True])}")
    print(f"Bytes an entry: {size // (sum(total.values()) or 1)}")


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
