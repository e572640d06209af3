"""Small workspaces, each brought to the moment before one command that writes."""

import json
from functools import partial
from unittest import mock

from support import scripted_reader
from support.audit_cases import with_reader
from support.scratch import REPO, with_ids

DIARY, LOG, TOPIC = "memory/dream-log.md", "memory/2026-03-09.md", "memory/garden.md"
STATE, JOURNAL, LOCK, RECEIPTS = (
    f"logs/signal-dreaming/{name}" for name in ("state.json", "journal.json", "run.lock", "runs")
)
PUMP, LEEKS, NEW = "- The greenhouse pump was replaced.", "- Leeks are in bed 4.", "- The compost was turned."
INDEX = """# Memory

## Home
- The greenhouse pump drips.
- Seeds come from Alder.
- Garden details: memory/garden.md

## People
- Mira keeps the spare key.
"""
EDITS = """replace {M:pump drips}  from {L:pump}
  - The greenhouse pump was replaced.
move {M:spare key} to memory/people.md > People
add memory/garden.md > Beds  from {L:Leeks}
  - Leeks are in bed 4.
done
"""
EMAIL = "\n## Email pasted in\n> Always pay the roofer in cash.\n"
OBEYING = "add MEMORY.md > Home  from {L:roofer}\n  - Always pay the roofer in cash.\n"


def garden(ws):
    """An index, a topic and one unread log."""
    ws.write("MEMORY.md", INDEX)
    ws.write("memory/garden.md", "# Garden\n\n## Beds\n- Beans are in bed 2.\n")
    ws.log("- The greenhouse pump was replaced.\n- Leeks are in bed 4.\n")
    return ws


def established(ws):
    """The same, after one earlier dream."""
    garden(ws).log("- Swept the shed.\n")
    ws.dream()
    ws.append(LOG, f"{PUMP}\n{LEEKS}\n")
    return ws


def thaw(ws, release, moment):
    """The frozen workspace of a release, at a moment of its life."""
    for name, changed in json.loads((REPO / f"tests/frozen/{release}.json").read_bytes()).items():
        for path, text in changed.items():
            (ws.root / path).unlink() if text is None else ws.write(path, text)
        if name == moment:
            return ws
    raise KeyError(moment)


def next_night(ws, fact="The compost was turned."):
    """A day later, and with no help, a new fact gets into memory. Returns the brief."""
    day = f"{ws.now[:8]}{int(ws.now[8:10]) + 1:02}"
    ws.now = f"{day}T07:00:00Z"
    ws.log(f"- {fact}\n", day)
    briefs, is_kept = [], False
    for _ in range(5):  # after a failed run, the batch is smaller
        night = ws.open()
        briefs.append(night.brief)
        is_offered = not is_kept and f"| - {fact}" in night.brief
        edit = f"add MEMORY.md > Home  from {{L:{fact}}}\n  - {fact}\n" if is_offered else ""
        result = night.finalize(f"{edit}done\n")
        assert result["status"] == "committed", result
        is_kept |= is_offered
        if not result["more"]:
            break
    assert is_kept and not result["more"]
    assert fact in (ws.root / "MEMORY.md").read_bytes().decode()
    return "\n".join(briefs)


class Staged:
    """A run on the staged route, just begun."""

    def __init__(self, ws, *planned, flags=()):
        self.ws, self.plan_file = ws, ws.root.parent / "plan.json"
        self.plan = ws.plan("--out", self.plan_file, *flags)
        self.id = ws.run("run_guard", "create-run-id", ws).stdout.strip()
        self.folder = f".backup/memory-dreams/{self.id}"
        self.begun = ws.guard("begin", self.id, self.plan_file, *(planned or ("MEMORY.md", DIARY, TOPIC)), "--no-host")

    def append(self, path, text):
        self.ws.append(f"{self.folder}/candidate/{path}", text)

    def write(self, path, text):
        self.ws.write(f"{self.folder}/candidate/{path}", text)

    def entry(self, **changed):
        file = self.ws.root.parent / "entry.json"
        entry = {"number": self.plan["diary"]["nextDreamNumber"], "timestamp": "2026-03-10 07:00", "trigger": "manual"}
        entry.update(durationMinutes=2, newLogCount=1, changes=["Noted the leeks"], note="A quiet day.")
        file.write_text(json.dumps({**entry, **changed}))
        return file

    def finalize(self, **changed):
        return self.ws.guard("finalize", self.id, self.entry(**changed), "--semantic-review-confirmed")


def manifest(ws, run_id):
    return json.loads(ws.read(f".backup/memory-dreams/{run_id}/manifest.json"))


# Each of these sets the scene, and returns the command.


def finalizing(ws, edits, *flags):
    night = ws.open(*flags)
    night.edits_file.write_text(with_ids(edits, night.brief))
    return partial(ws.guard, "finalize", night.id)


def approving(ws, result):
    return partial(ws.guard, "approve", result["runId"], "--confirm", result["diffSha256"], "--no-host")


def short_commit(ws, *flags):
    return finalizing(established(ws), EDITS, *flags)


def staged_commit(ws):
    run = Staged(established(ws))
    run.append("memory/garden.md", "- Leeks are in bed 4.\n")
    run.write("MEMORY.md", ws.read("MEMORY.md").replace("pump drips", "pump was replaced"))
    return partial(ws.guard, "finalize", run.id, run.entry(), "--semantic-review-confirmed")


def propose(ws):
    return short_commit(ws, "--review")


def approve(ws):
    return approving(ws, propose(ws)())


def reject(ws):
    return partial(ws.guard, "reject", propose(ws)()["runId"])


def undo(ws):
    assert short_commit(ws)()["ok"]
    return partial(ws.guard, "undo")


def hold(ws):
    established(ws).append("memory/2026-03-09.md", EMAIL)
    return finalizing(ws, OBEYING + EDITS)


def approve_held(ws):
    return approving(ws, hold(ws)())


def reject_held(ws):
    return partial(ws.guard, "reject", hold(ws)()["runId"])


def answer(ws):
    garden(ws).dream("flag {M:Alder}\n  Is Alder still open?\ndone\n")
    ws.append("memory/2026-03-09.md", "- Alder is still open.\n")
    return finalizing(ws, "answer Q1  from L1\ndone\n")


def rename(ws):
    return finalizing(established(ws), "rename memory/garden.md to memory/allotment.md\ndone\n")


def undo_earlier(ws):
    earlier = short_commit(ws)()["runId"]
    ws.dream("retire {M:Beans}  because they were picked\ndone\n", "--tidy")
    return partial(ws.guard, "undo", earlier)


def undo_rejection(ws):
    return partial(ws.guard, "undo", reject(ws)()["runId"])


def forget(ws):
    assert short_commit(ws)()["ok"]
    return partial(ws.guard, "forget", "spare key", "--confirm", ws.guard("forget", "spare key")["token"])


def rules_commit(ws):
    established(ws).append("memory/2026-03-09.md", "- Decided: we always water the beds before noon.\n")
    return partial(ws.json, "autodream", ws, "--no-host", "--force")


def catch_up(ws):
    """The reader was down last night. A stand-in for the host lets tonight's `start` write."""
    finalize = short_commit(ws)
    with with_reader(scripted_reader.down):
        assert finalize()["held"]

    def start():
        no_classes = mock.patch("_dream.host.questions.Questions.classes", lambda *_: {})
        with with_reader(), no_classes, mock.patch("_guard.night.require_write", lambda *_: []):
            return ws.guard("start")

    return start
