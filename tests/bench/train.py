#!/usr/bin/env python3
"""Fit scripts/_autodream/weights.json to the model-labelled logs that promotion.py describes.

One logistic regression says whether to keep a line, and one for each category says where it goes. The held-out sets
are read only to strike their lines from the training data. The result is the same on every run: --check says whether
the file is current. To add a language, label some logs in it, run this, and add its phrases to phrases.py.
"""

import argparse
import json
import math
import sys
from collections import Counter, defaultdict
from random import Random

from promotion import CATEGORY, HELD_OUT, SETS, labelled_logs

from _autodream import judge, weights
from _dream.markdown import blocks, words

EPOCHS, RATE, DECAY = 12, 0.1, 0.02
KEPT_SIGNS, CATEGORY_SIGNS = 6000, 500


def labelled_lines(held_out):
    """Each line as the engine weighs it: its text, whether it is chat, and its label."""
    # Short, plain statements are rare in the other sets, and must not be missed: they count three times.
    for file in sorted(SETS.glob("*/*.txt")) + 2 * sorted(SETS.glob("plain/*-1.txt")):
        if (file.parent.name in HELD_OUT) == held_out:
            for _, lines, labels in labelled_logs(file):
                for number, label in labels.items():
                    line = blocks.without_marker(lines[number - 1]).strip()
                    yield line.removeprefix("user:").strip(), line.startswith("user:"), label


def training_lines():
    unseen = {tuple(words.tokens(text)) for text, _, _ in labelled_lines(held_out=True)}
    for text, is_chat, label in labelled_lines(held_out=False):
        if not (tuple(words.tokens(text)) in unseen or text.startswith("assistant:") or judge.is_question(text)):
            yield text, is_chat, label


def fit(examples, size):
    """The `size` weights that matter most, grouped by their value. A sign that was seen once gets none."""
    seen = Counter(sign for signs, _ in examples for sign in signs)
    examples = [(sorted(sign for sign in signs if seen[sign] > 1), wanted) for signs, wanted in examples]
    fitted, chance = defaultdict(float), Random(1)
    for epoch in range(EPOCHS):
        chance.shuffle(examples)
        rate = RATE / (1 + 0.3 * epoch)
        for signs, wanted in examples:
            error = wanted - 1 / (1 + math.exp(-math.fsum(fitted[sign] for sign in signs)))
            for sign in signs:
                fitted[sign] += rate * (error - DECAY * fitted[sign])
    whole = {sign: round(weight * weights.UNIT) for sign, weight in fitted.items()}
    by_weight = defaultdict(list)
    for sign in sorted(whole, key=lambda sign: (-(whole[sign] ** 2) * seen[sign] ** 0.5, sign))[:size]:
        by_weight[whole[sign]].append(sign)
    return {str(weight): " ".join(sorted(by_weight[weight])) for weight in sorted(by_weight, reverse=True)}


def table():
    lines = list(training_lines())
    columns = {"keep": fit([(weights.signs(text, chat), label != "J") for text, chat, label in lines], KEPT_SIGNS)}
    kept = [(weights.signs(text), CATEGORY[label]) for text, _, label in lines if label != "J"]
    for number in range(6):
        columns[str(number)] = fit([(signs, category == number) for signs, category in kept], CATEGORY_SIGNS)
    counts = Counter(word for text, _, _ in lines for word in words.tokens(text) if word.isalpha())
    common = [word for word, count in counts.items() if count > 3 and len(word.encode()) > 1]
    columns["known"] = {"1": " ".join(sorted(common))}
    return json.dumps({"schema": weights.SCHEMA, "columns": columns}, ensure_ascii=False, indent=0) + "\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 if the table is out of date")
    if not parser.parse_args().check:
        weights.PATH.write_bytes(table().encode())
    elif weights.PATH.read_bytes() != table().encode():
        sys.exit(f"{weights.PATH} is out of date. Run tests/bench/train.py.")
