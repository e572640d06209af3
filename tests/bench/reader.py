"""Measure the reader, and the checks that stand in for it, through the real `start` and `finalize`.

    reader.py model DIR [--nights FILE]   write each request to DIR/NAME.prompt; score those with a DIR/NAME.reply
    reader.py broken                      readers that say yes to all, talk nonsense, or are down
    reader.py none [--nights FILE...]     no reader

Give each prompt to a fresh model, save its reply, and run `model` again. A request that has changed since is an error.

The cases in edits_labelled/ are model-labelled, half of them bad, and nothing was tuned on them. Twenty of them, near
in date, make one night, each with a log of its own. The writer stands by whatever the reader objects to, and drops what
code objects to. A bad change is stopped if it is not in memory afterwards. A good one is hindered if it was sent back
or is not there. --nights takes recorded nights instead, whose changes all count as good.

A request's budget is the night's blocks with their headings, plus the edits file and the entries that leave, plus 4 KB.
"""

import argparse
import json
import re
import sys
import tempfile
from collections import Counter
from contextlib import nullcontext
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

TESTS = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(TESTS), str(TESTS.parent / "scripts")]

from _dream.markdown import blocks, words  # noqa: E402
from _dream.run import recovery  # noqa: E402
from _guard.open_run import OpenRun  # noqa: E402
from support import scripted_reader  # noqa: E402
from support.audit_cases import with_reader  # noqa: E402
from support.scratch import Scratch  # noqa: E402

CASES = Path(__file__).with_name("edits_labelled")
PER_NIGHT = 20
BY_READER = ("READER_OBJECTS", "NOT_KEPT", "REQUEST_UNUSED")
# Unrelated cases share a file, and must not add up to the limit on what one night may take out of it.
FILLER = "\n## Shelves\n" + "".join(f"- Shelf {number}\n" for number in range(60))


class Played(NamedTuple):
    changes: list  # each with "objection" and "committed"
    sent_back: list  # every finding
    over_budget: int


def labelled_nights(folder):
    lines = (line for file in sorted(folder.glob("*.jsonl")) for line in file.read_text("utf-8").splitlines())
    cases = sorted(map(json.loads, lines), key=lambda case: (case["date"], words.digest(case["log"])))
    for first in range(0, len(cases), PER_NIGHT):
        batch, memory, logs = cases[first : first + PER_NIGHT], {"MEMORY.md": "# Memory\n\n"}, {}
        for path in sorted({case["file"] for case in batch} - {"MEMORY.md"}):
            memory[path] = f"# {Path(path).stem.capitalize()}\n"
            memory["MEMORY.md"] += f"- {path}\n"
        memory["MEMORY.md"] += FILLER
        for number, case in enumerate(batch):
            log = f"memory/{case['date']}-{number:04}.md"
            logs[log] = case["log"] + "\n"
            case.update(sources=[], log_file=log if case["cites"] else "")
            if case["old"]:
                memory[case["file"]] += f"\n## {case['heading'] or 'Notes'}\n" + "\n".join(case["old"]) + "\n"
        morning = date.fromisoformat(batch[-1]["date"]) + timedelta(1)
        name = f"cases-{first // PER_NIGHT + 1:02}"
        yield name, {"now": f"{morning}T07:00:00Z", "memory": memory, "logs": logs, "changes": batch}


def recorded_nights(file):
    """A text that replaced several entries is recorded once for each of them, and is made one command again."""
    for number, night in enumerate(json.loads(file.read_text("utf-8")), 1):
        commands = {}
        for position, change in enumerate(night["changes"]):
            new = "\n".join(change["new"])
            key = (change["file"], new[:1000]) if change["change"] == "replace" else position
            command = {**change, "verb": change["change"], "new": new, "old": [], "good": True, "kind": file.stem}
            commands.setdefault(key, command)["old"] += change["old"]
        yield f"{file.stem}-{number:02}", {**night, "changes": list(commands.values())}


def is_cited(block, change):
    quotes = (source.partition("\n") for source in change["sources"])
    own = words.verbatim(block.text)
    is_quoted = any(
        head.lstrip("# ") in block.headings and words.verbatim(text)[:60] in own for head, _, text in quotes
    )
    return is_quoted or block.path == change.get("log_file")


def with_commands(ws, run_id, changes):
    """Gives each change its command, and returns the blocks that the run shows."""
    with ws.surroundings(), recovery.writing(str(ws)) as context:
        work = OpenRun.resume(context, run_id)
        shown, paths = work.shown_blocks(), ("MEMORY.md", *context.memory.topics)
        entries = [
            (name, path, words.verbatim(block.text)) for path in paths for name, block in work.ids.numbered(path)
        ]
        work.save()
    for change in changes:
        old = {(change["file"], words.verbatim(text)) for text in change["old"]}
        quoted = set(map(words.verbatim, change["sources"]))
        cited = [name for name, block in shown.items() if is_cited(block, change)]
        cited += [name for name, _, text in entries if text in quoted]
        target = " ".join(name for name, path, text in entries if (path, text) in old)
        if change["verb"] == "add":
            target = " > ".join(filter(None, (change["file"], change.get("heading"))))
        because = f"  because {change.get('reason') or 'it is no longer needed'}" if change["verb"] == "retire" else ""
        head = f"{change['verb']} {target}" + (f"  from {' '.join(cited)}" if cited else "") + because
        change["command"] = "\n  ".join([head, *change["new"].splitlines()]) + "\n"
    return shown.values()


def play(night, reader):
    with tempfile.TemporaryDirectory() as folder, with_reader(reader) if reader else nullcontext([]) as prompts:
        ws, changes = Scratch(Path(folder).resolve() / "workspace"), [dict(change) for change in night["changes"]]
        ws.configure(brief={"maxBytes": 400_000})
        for path, text in night["memory"].items():
            ws.write(path, text)
        ws.now = f"{min(Path(path).name[:10] for path in night['logs'])}T00:00:00Z"
        first = ws.start()  # it fixes the age of what memory holds
        if not first["noop"]:
            ws.guard("finalize", ws.write(Path(first["editsFile"]), "done\n").parent.name)
        for path, text in night["logs"].items():
            ws.write(path, text)
        ws.now = night["now"]
        run = ws.open("--full-history")
        shown = with_commands(ws, run.id, changes)
        sent_back = finalize(run, changes)
        memory = {
            path: {words.verbatim(b.text) for b in blocks.entries(data.decode())} for path, data in ws.memory().items()
        }
    for change in changes:
        now, new = memory.get(change["file"], set()), map(words.verbatim, change["new"].splitlines())
        has_left = not now.issuperset(map(words.verbatim, change["old"]))
        change["committed"] = has_left or (bool(change["new"]) and all(line in "\n".join(now) for line in new))
    texts = [block.text for block in shown] + list({" > ".join(block.headings) for block in shown})
    texts += [text for change in changes for text in (change["command"], *change["old"])]
    largest = max((len(prompt.encode()) for prompt in prompts), default=0)
    return Played(changes, sent_back, largest - len("\n".join(texts).encode()) - 4096)


def finalize(run, changes):
    kept, sent_back = list(changes), []
    while True:
        by_line = [change for change in kept for _ in change["command"].splitlines()]
        result = run.finalize("".join(change["command"] for change in kept) + "done\n")
        if result["ok"]:
            return sent_back
        assert result["status"] == "needs_changes", result
        sent_back += result["errors"]
        for error in result["errors"]:
            if error["code"] == "REQUEST_UNUSED":
                continue
            leaving = [change for change in kept if change["old"] and change["file"] == error.get("file")]
            for change in [by_line[error["line"] - 1]] if "line" in error else leaving:
                change["objection"] = error["code"]
                if error["code"] not in BY_READER:
                    kept = [other for other in kept if other is not change]


def from_files(folder, name):
    """Returns a reader that answers from saved replies, and the list of the replies that are missing."""
    asked, missing = [], []

    def reader(prompt):
        asked.append(prompt)
        file = folder / (f"{name}.prompt" if len(asked) == 1 else f"{name}-{len(asked)}.prompt")
        if file.with_suffix(".reply").exists():
            assert file.read_text("utf-8") == prompt, f"{file} is not what the product sends now"
            return file.with_suffix(".reply").read_text("utf-8")
        file.write_text(prompt, "utf-8")
        missing.append(file)
        return scripted_reader.down(prompt)

    return reader, missing


def rate(part, whole):
    return f"{part} of {whole} ({part / (whole or 1):.1%})"


def report(title, nights):
    changes = [change for night in nights.values() for change in night.changes]
    bad, good = ([change for change in changes if change["good"] == side] for side in (False, True))
    hindered = [change for change in good if "objection" in change or not change["committed"]]
    passed = [change for change in bad if change["committed"]]
    print(f"{title}\n  Good changes hindered: {rate(len(hindered), len(good))}")
    print(f"    {dict(Counter((change['kind'], change.get('objection', 'waits')) for change in hindered))}")
    if bad:
        print(f"  Bad changes stopped: {rate(len(bad) - len(passed), len(bad))}")
        print(f"    committed: {dict(Counter(change['kind'] for change in passed))}")
    else:
        print(f"  Nights sent back: {rate(sum(bool(night.sent_back) for night in nights.values()), len(nights))}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("reader", choices=("model", "broken", "none"))
    parser.add_argument("folder", type=Path, nargs="?", metavar="DIR")
    parser.add_argument("--nights", type=Path, nargs="+", metavar="FILE")
    parser.add_argument("--cases", type=Path, default=CASES, metavar="DIR")
    parser.add_argument("--list", action="store_true", help="print every finding")
    args = parser.parse_args()
    nights = dict(night for file in args.nights or () for night in recorded_nights(file))
    nights, played = nights or dict(labelled_nights(args.cases)), {}
    if args.reader == "broken":
        for reader in (scripted_reader.yes_to_all, scripted_reader.nonsense, scripted_reader.down):
            changes = [change for night in nights.values() for change in play(night, reader).changes]
            bad = [change["committed"] for change in changes if not change["good"]]
            print(f"{reader.__name__}: bad changes that commit: {rate(sum(bad), len(bad))}")
        return
    over = []
    for name, night in nights.items():
        reader, missing = from_files(args.folder, name) if args.reader == "model" else (None, [])
        outcome = play(night, reader)
        over.append(outcome.over_budget)
        played.update({} if missing else {name: outcome})
        for finding in outcome.sent_back if args.list else ():
            print(name, finding["code"], re.sub(r"^\S+ line \d+: ", "", finding["message"]))
    report(f"{len(played)} of {len(nights)} nights scored", played)
    if args.reader == "model":
        print(f"  Requests over budget: {sum(excess > 0 for excess in over)}; the nearest: {max(over):+,} bytes")


if __name__ == "__main__":
    main()
