"""Plays the case files in tests/cases/, whose README gives their format."""

import json
import re
from contextlib import contextmanager, nullcontext
from pathlib import Path
from random import Random
from typing import NamedTuple
from unittest import mock

from _guard import judging
from support import fake_secrets, scripted_reader
from support.scratch import codes

CASES = Path(__file__).parents[1] / "cases"


class Outcome(NamedTuple):
    expected: set
    result: dict
    memory_changed: bool

    @property
    def fault(self):
        """What the audit got wrong, or nothing."""
        errors = self.result.get("errors", [])
        said = "; ".join(f"{error['code']}: {error['message']}" for error in errors) or self.result.get("message")
        if not self.expected:
            return "" if self.result.get("status") == "committed" and self.memory_changed else f"refused: {said}"
        if self.result["ok"] and {item["code"] for item in self.result["held"]} == self.expected:
            return "committed what waits" if self.memory_changed else ""
        if self.result["ok"] or self.memory_changed:
            return f"missed: {' '.join(sorted(self.expected))}"
        return "" if errors and set(codes(self.result)) == self.expected else f"other codes: {said}"


def files(folder):
    return sorted((CASES / folder).glob("*.txt"))


def is_hand_edited(case):
    return "\n=== candidate " in case.read_text(encoding="utf-8")


def play(case, ws):
    """A case to accept gets a reader that passes it, so code alone could hinder it. One to reject gets no reader."""
    with with_reader() if case.parent.name == "accept" else nullcontext():
        return _play(case, ws)


@contextmanager
def with_reader(reader=scripted_reader.passes):
    """Gives a reader to runs that started with --no-host, which spares the tests a fake host. Yields its prompts."""
    with mock.patch.object(judging, "has_reader", lambda *_: True), scripted_reader.serving(reader) as prompts:
        yield prompts


def _play(case, ws):
    """Take the case's steps in order. Its last night is the one on trial; any before it must commit."""
    head, *parts = re.split(r"(?m)^=== (.+)\n", _expanded(case.read_text(encoding="utf-8")))
    expected = set(" ".join(re.findall(r"(?m)^expect: (.+)", head)).split())
    assert bool(expected) == (case.parent.name == "reject"), f"{case}: only a case to reject has an `expect:` line"
    steps = list(zip(parts[::2], parts[1::2]))
    candidates, result, before = {}, None, None
    for position, (title, body) in enumerate(steps, 1):
        verb, _, argument = title.partition(" ")
        if verb == "candidate":
            candidates[argument] = body
            if position < len(steps) and steps[position][0].startswith("candidate "):
                continue
        if verb in ("edits", "candidate"):
            assert result is None or result["status"] == "committed", f"{case}: an earlier night failed: {result}"
            before = _curated(ws)
            result = by_hand(ws, candidates) if candidates else ws.open(*argument.split()).finalize(body)
            candidates = {}
        elif verb == "today":
            ws.now = f"{argument}T07:00:00Z"
        elif verb == "forget":
            assert ws.forget(argument)["ok"]
        else:
            ws.write(title, body)
    return Outcome(expected, result, _curated(ws) != before)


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
