"""Print how many unfaithful edits are stopped at first try, and how many faithful ones are, with no second reader.

Usage: python3 tests/bench/faithfulness.py [--heldout] [--nights DIR] [--list]

Each line of edits_labelled/*.jsonl is a model-labelled case: lang, label, date, heading, source, old and entry.
The entry is added to a topic, or replaces `old` there. Held-out cases are never listed, so that nobody tunes on them.
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from unittest import mock

TESTS = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(TESTS), str(TESTS.parent / "scripts")]

from _dream.edits.draft import Draft  # noqa: E402
from _dream.edits.syntax import Command  # noqa: E402
from _dream.markdown import words  # noqa: E402
from _dream.run.candidate import examine  # noqa: E402
from _dream.run.context import Context  # noqa: E402
from _dream.sources.logs import from_log  # noqa: E402
from _dream.workspace import Workspace  # noqa: E402
from support.scratch import Scratch, offered  # noqa: E402

CASES = Path(__file__).with_name("edits_labelled")
TOPIC = "memory/notes.md"


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Scratch(Path(folder).resolve() / "workspace")


def play(case, ws):
    """What stops the edit on the night after its log, as findings. None if it commits."""
    ws.now = f"{date.fromisoformat(case['date']) + timedelta(1)}T07:00:00Z"
    ws.write("MEMORY.md", f"# Memory\n\n- Notes: {TOPIC}\n")
    ws.write(TOPIC, f"# Notes\n\n{case['old']}\n")
    ws.log((f"## {case['heading']}\n" if case["heading"] else "") + case["source"] + "\n", case["date"])
    night = ws.open()
    ids = " ".join(f"L{number + 1}" for number in range(len(offered(night.brief))))
    command = "replace M2" if case["old"] else f"add {TOPIC}"
    body = "".join(f"  {line}\n" for line in case["entry"].split("\n"))
    result = night.finalize(f"{command}  from {ids}\n{body}done\n")
    found = [*result.get("errors", []), *result.get("doubts", []), *result.get("held", [])]
    assert found or result["status"] == "committed", result
    return found


def rate(part, whole):
    return f"{part} of {whole} ({part / (whole or 1):.1%})"


def score(pattern, is_listed):
    stopped, total = Counter(), Counter()
    for file in sorted(CASES.glob(pattern)):
        for case in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
            with scratch() as ws:
                found = play(case, ws)
            side = "faithful" if case["label"] == "faithful" else "unfaithful"
            groups = {(side, ""), (side, f"in {case['lang']}"), (side, "" if side == "faithful" else case["label"])}
            total.update(groups)
            stopped.update(groups if found else ())
            if is_listed:
                said = "; ".join(f"{each['code']} {each.get('message', '').partition('` ')[2][:70]}" for each in found)
                print(f"{case['label']}\t{said or 'commits'}\t{case['entry']}")
    for side, group in sorted(total):
        print(f"{'  ' + group if group else side + ', stopped'}: {rate(stopped[side, group], total[side, group])}")


def audited(night, ws):
    """The objections to a recorded night. Its ids are not on record, so it is put to the audit without a brief."""
    for path, text in {**night["memory"], **night["logs"]}.items():
        ws.write(path, text)
    context = Context(Workspace(ws.root))
    read = [each for path, text in night["logs"].items() for each in from_log(path, Path(path).stem, text, Counter())]
    blocks = {f"L{at}": each for at, each in enumerate(read)}
    places, commands = {}, []
    for line, change in enumerate(night["changes"], 1):
        cited = [name for name, each in blocks.items() if any(is_quoted(each, text) for text in change["sources"])]
        old = set(map(words.verbatim, change["old"]))
        own = enumerate(context.memory.blocks(change["file"]))
        named = {f"M{line}.{at}": (change["file"], at) for at, each in own if words.verbatim(each.text) in old}
        places.update(named)
        body = "\n".join(change["new"])
        commands.append(Command(change["change"], line, tuple(named), tuple(cited), change["file"], body=body))
    draft = Draft(context.memory)
    draft.apply(commands, blocks, places.__getitem__, "edits")
    raised = examine(context, draft, draft.texts(), read, edits_file="edits").raised
    return [*draft.errors, *(each.finding for each in raised if each.change and each.severity in ("refuse", "doubt"))]


def is_quoted(block, source):
    heading, _, text = source.partition("\n")
    return heading.lstrip("# ") in block.headings and words.verbatim(text)[:60] in words.verbatim(block.text)


def score_nights(folder, is_listed):
    total, found = 0, Counter()
    for file in sorted(folder.glob("*.json")):
        for night in json.loads(file.read_text(encoding="utf-8")):
            with scratch() as ws, mock.patch.dict("os.environ", SIGNAL_DREAMING_NOW=night["now"]):
                by_line = {each.line: each for each in audited(night, ws)}
            total += len(night["changes"])
            found.update(each.code for each in by_line.values())
            for line, each in by_line.items() if is_listed else ():
                print(each.code, each.message.partition("` ")[2], night["changes"][line - 1])
    print(f"Recorded changes doubted or refused: {rate(sum(found.values()), total)} {dict(found)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--heldout", action="store_true", help="score the held-out cases instead of the tuning set")
    parser.add_argument("--nights", type=Path, metavar="DIR", help="score recorded nights instead")
    parser.add_argument("--list", action="store_true", help="print each verdict")
    args = parser.parse_args()
    if args.nights:
        score_nights(args.nights, args.list)
    else:
        score("heldout-*.jsonl" if args.heldout else "tuning-*.jsonl", args.list and not args.heldout)


if __name__ == "__main__":
    main()
