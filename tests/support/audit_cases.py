"""Plays the case files in tests/cases/, whose README gives their format."""

import json
import re
from contextlib import contextmanager
from random import Random
from unittest import mock

from _guard import judging
from support import fake_secrets, scripted_reader


@contextmanager
def with_reader(reader=scripted_reader.passes):
    """Gives a reader to runs that started with --no-host, which spares the tests a fake host. Yields its prompts."""
    with mock.patch.object(judging, "has_reader", lambda *_: True), scripted_reader.serving(reader) as prompts:
        yield prompts


def play(text, ws):
    """Takes a case's steps in order. Returns the result of its last night, and whether that changed memory."""
    _, *parts = re.split(r"(?m)^=== (.+)\n", _expanded(text))
    steps = list(zip(parts[::2], parts[1::2]))
    candidates, result, before = {}, None, None
    for position, (title, body) in enumerate(steps, 1):
        verb, _, argument = title.partition(" ")
        if verb == "candidate":
            candidates[argument] = body
            if position < len(steps) and steps[position][0].startswith("candidate "):
                continue
        if verb in ("edits", "candidate"):
            assert result is None or result["status"] == "committed", f"an earlier night failed: {result}"
            before = _curated(ws)
            result = by_hand(ws, candidates) if candidates else ws.open(*argument.split()).finalize(body)
            candidates = {}
        elif verb == "today":
            ws.now = f"{argument}T07:00:00Z"
        elif verb == "forget":
            assert ws.forget(argument)["ok"]
        else:
            ws.write(title, body)
    return result, _curated(ws) != before


def _curated(ws):
    """The files, without the notices that a commit may put in the index."""
    files = {path: data for path, data in ws.memory().items() if not path.endswith("dream-log.md")}
    return {path: re.sub(rb"(?m)^> (?:Write new notes|Notice from).*\s*", b"", data) for path, data in files.items()}


def by_hand(ws, candidates):
    plan_file, entry_file = ws.root.parent / "plan.json", ws.root.parent / "entry.json"
    ws.plan("--out", plan_file)
    run = ws.guard("create-run-id")["runId"]
    begun = ws.guard("begin", run, plan_file, "memory/dream-log.md", *candidates)
    if not begun["ok"]:
        return {**begun, "errors": [begun]}
    for path, text in candidates.items():
        ws.write(f"{begun['candidateRoot']}/{path}", text)
    diary = ws.read("memory/dream-log.md") if (ws.root / "memory/dream-log.md").exists() else ""
    entry = {
        "number": len(re.findall(r"(?m)^## .*Dream #\d", diary)) + 1,
        "timestamp": ws.now,
        "trigger": "manual",
        "durationMinutes": 1,
        "newLogCount": 1,
        "changes": ["Edited by hand"],
        "note": "A case.",
    }
    entry_file.write_text(json.dumps(entry))
    return ws.guard("finalize", run, entry_file, "--semantic-review-confirmed")


def _expanded(text):
    def repeated(line):
        return "".join(f"{line[1]}{number}{line[4]}\n" for number in range(int(line[2]), int(line[3]) + 1))

    made = {kind: secret for kind, _, secret in fake_secrets.samples(Random(3))}
    text = re.sub(r"(?m)^(.*)\{(\d+)\.\.(\d+)\}(.*)\n", repeated, text)
    text = re.sub(r"\{U\+([0-9A-F]+)\}", lambda found: chr(int(found[1], 16)), text)
    return re.sub(r"\{secret:([\w-]+)\}", lambda found: made[found[1]], text)
