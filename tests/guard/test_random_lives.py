"""Random nights, answers, undos, forgets and merges on two machines. `DREAM_SEEDS=300` runs more of them.

Every entry holds a mark such as v12q, by which it is followed wherever it goes.
"""

import json
import os
import re
import shutil
import subprocess
from random import Random

import pytest

from _dream.host.questions import Questions
from _dream.run.context import Context
from _dream.run.queue import Queue
from _dream.workspace import Workspace
from support import scripted_reader
from support.scratch import Night, Scratch, offered

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")

HARD_SEEDS = (12, 101, 173)  # each has a merge that follows a forget
MARK = re.compile(r"v\d+q")
TOPICS = [f"memory/{name}.md" for name in ("yard", "shed", "barn")]
TIDYING = ["move {entry} to {file} > {heading}", "rename {topic} to {file}", "fit"]


def git(ws, *arguments):
    command = ["git", "-C", str(ws), "-c", "user.name=A", "-c", "user.email=a@example.org", *arguments]
    environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull}
    return subprocess.run(command, capture_output=True, text=True, env=environment, check=False)


def marks(ws):
    """Those in the index and the topics."""
    return set(MARK.findall(b"".join(ws.tree(*curated(ws)).values()).decode()))


def curated(ws):
    return [path for path in ws.memory() if not re.search(r"2026|dream-log|unconfirmed", path)]


class Life:
    def __init__(self, folder, seed):
        self.random, self.count, self.day = Random(seed), 0, 10
        self.ws, self.other = Scratch(folder / "a"), Scratch(folder / "b")
        self.forgotten = {str(self.ws): set(), str(self.other): set()}
        self.runs = {str(self.ws): [], str(self.other): []}
        self.effects = {}  # by a run's id: the marks that it brought, and those that it took
        newline = self.random.choice(["\n", "\r\n"])
        index = "# Memory\n\n## Home\n- @.\n- [ ] @\n- @.\n\n## People\n**Ada**\n- @.\n- @.\n\n"
        index += "## Topics\n- memory/yard.md\n"
        yard = "# Yard\n\n## Beds\n- @.\n- @.\n\n## Stock\n| What | Where |\n|---|---|\n| @ | top |\n| @ | low |\n"
        for path, text in (("MEMORY.md", index), (TOPICS[0], yard)):
            self.ws.write(path, re.sub("@", lambda _: self.fact(), text).replace("\n", newline))
        self.ws.configure(index={"softBytes": 500})
        git(self.ws, "init", "-qb", "main")
        self.save(self.ws)
        git(self.other, "clone", "-q", str(self.ws), ".")

    def fact(self):
        self.count += 1
        return f"Crate v{self.count}q holds {self.random.choice(['jars', 'twine', 'nails'])}"

    def step(self):
        steps = [self.night] * 6 + [self.answer] * 3 + [self.undo] * 3 + [self.forget, self.merge, self.travel]
        self.random.choice(steps)()
        self.check()

    def check(self):
        ws = self.ws
        audit = ws.json("dream_audit", ws)
        assert "BROKEN_POINTER" not in json.dumps(audit), audit["errors"] + audit["warnings"]
        kept = b"".join(data for path, data in ws.tree().items() if not path.startswith((".git/", "memory/2026")))
        assert self.forgotten[str(ws)].isdisjoint(MARK.findall(f"{audit} {kept.decode()}"))

    def waiting(self):
        """All of it. A command's output is cut to fit."""
        queue = Queue(Context(Workspace(str(self.ws))))
        return list(map(queue.listed_in_full, queue.changes))

    def note(self, result, before):
        now = marks(self.ws)
        self.effects[result["runId"]] = now - before, before - now
        self.runs[str(self.ws)].append(result["runId"])

    def night(self):
        ws, random = self.ws, self.random
        self.day += 1
        ws.now = self.other.now = f"2026-03-{self.day}T07:00:00Z"
        own, mail = self.fact(), self.fact()
        ws.log(f"- {own}.\n\n## Email\n> {mail}.\n", ws.now[:10])
        is_down = random.random() < 0.15
        displaced, before = set(MARK.findall(str([held["old"] for held in self.waiting()]))), marks(ws)
        with scripted_reader.serving(scripted_reader.down if is_down else scripted_reader.passes):
            started = ws.guard("start", *["--review"] * (random.random() < 0.2))
            if is_down and not started["ok"]:
                assert started["code"] == "SECOND_READER_FAILED" and marks(ws) == before
                return
            assert started["ok"] and before - displaced <= marks(ws), started
            night, before = Night(ws, started), marks(ws)
            assert self.forgotten[str(ws)].isdisjoint(MARK.findall(night.brief))
            edits, leaving, coming = self.edits(night.brief, own, mail)
            result = night.finalize(edits)
            if not result["ok"]:  # such as a label without its list: a writer would leave that out
                result, leaving, coming = night.finalize("done\n"), set(), set()
        print(edits, result["summary"])  # pytest shows a life's steps if it fails
        assert result["ok"] and before - leaving <= marks(ws), result
        assert coming <= marks(ws).union(MARK.findall(str(self.waiting())))
        self.note(result, before)

    def edits(self, brief, own, mail):
        """Returns the edits, the marks that may leave, and those that must arrive or wait."""
        random, lines, leaving, coming = self.random, [], set(), set()
        entries = re.findall(r"(?m)^\[(M\d+)\].*?(Crate v\d+q.*)", brief)
        random.shuffle(entries)
        for fact in (own, mail):
            source = re.search(rf"(?m)^\[(L\d+)\].*{fact}", brief)
            verb = random.choice(["add", "add", "replace", "close"]) if entries else "add"
            if source and verb == "add":
                path, heading = random.choice(["MEMORY.md", *TOPICS]), random.choice(["Home", "Beds", "Stock"])
                lines.append(f"add {path} > {heading}  from {source[1]}\n  - {fact}.")
                if not self.ws.tree(path):
                    lines.append(f"add MEMORY.md > Topics\n  - {path}")
            elif source:
                entry, text = entries.pop()
                leaving.update(MARK.findall(text) if verb == "replace" else ())
                lines.append(f"{verb} {entry}  from {source[1]}\n  {'- ' * (verb == 'replace')}{fact}.")
            coming.update(MARK.findall(fact) if source else ())
        if entries and random.random() < 0.3:
            entry, text = entries.pop()
            leaving.update(MARK.findall(text))
            lines.append(f"retire {entry}  because {MARK.search(text)[0]} is gone")
        if entries and random.random() < 0.3:
            entry, text = entries.pop()
            lines.append(f"flag {entry}\n  Is {MARK.search(text)[0]} still there?")
        topic = random.choice([path for path in TOPICS if self.ws.tree(path)] or TOPICS)
        place = {"file": random.choice(TOPICS), "heading": random.choice(["Beds", "Old"]), "topic": topic}
        if entries and place["file"] != topic:
            lines.append(random.choice(TIDYING).format(entry=entries.pop()[0], **place))
        return "\n".join([*lines, f"note\n  Heard that {own}.", "done\n"]), leaving, coming

    def answer(self):
        ws, held, before = self.ws, self.waiting(), marks(self.ws)
        if not held:
            return
        verb = self.random.choice(["approve", "approve", "reject"])
        command = self.random.choice([ws.guard("waiting"), self.random.choice(held)])[verb]
        result = ws.obey(command + " --no-host" * (verb == "approve"))
        print(command, result)
        left = [item["id"] for item in self.waiting()]
        settled = [item for item in held if item["id"] not in left and verb == "approve"]
        assert before - set(MARK.findall(str([item["old"] for item in settled]))) <= marks(ws)
        assert result["ok"] or result["code"] in ("ENTRY_CHANGED", "LIVE_HASH_CHANGED", "BROKEN_POINTER"), result
        if result["ok"]:
            self.note(result, before)
            for item in settled if not result.get("warnings") else ():
                assert item["change"] == "retire" or marks(ws).issuperset(MARK.findall(item["text"])), item

    def undo(self):
        ws, before = self.ws, marks(self.ws)
        run = self.random.choice(self.runs[str(ws)] or [None])
        arguments = self.random.choice([(), (run,), (run, "--only", self.random.choice(["C1", "C2"]))]) if run else ()
        result = ws.guard("undo", *arguments)
        print("undo", arguments, result)
        if not result["ok"]:
            assert result["code"] in ("NOTHING_TO_UNDO", "LIVE_HASH_CHANGED", "UNKNOWN_ID", "FORGOTTEN")
            assert marks(ws) == before
            return
        brought, took = self.effects.get(result["undone"], (before, set()))  # the reader's catching up has no entry
        assert before - brought <= marks(ws)
        assert len(arguments) > 1 or result["warnings"] or took - self.forgotten[str(ws)] <= marks(ws)
        self.effects[result["runId"]] = marks(ws) - before, before - marks(ws)

    def forget(self):
        ws, before = self.ws, marks(self.ws)
        mark = self.random.choice(sorted(before.union(MARK.findall(str(self.waiting())))))
        lines = b"".join(ws.tree(*curated(ws)).values()).decode().split("\n")
        going = set(MARK.findall(str([line for line in lines if mark in line])))
        print("forget", mark)
        assert ws.forget(f"Crate {mark}")["ok"] and marks(ws) == before - going
        self.forgotten[str(ws)].add(mark)

    def travel(self):
        print("travel")
        self.ws, self.other = self.other, self.ws

    def save(self, ws):
        git(ws, "add", "-A")
        git(ws, "commit", "-qm", "Save")

    def merge(self):
        """The owner keeps both sides of whatever git cannot join. Returns the brief of the night after."""
        ws = self.ws
        print("merge")
        self.save(ws)
        self.save(self.other)
        git(ws, "pull", "-q", "--no-rebase", "--no-edit", str(self.other), "main")
        for path in git(ws, "diff", "--name-only", "--diff-filter=U").stdout.split():
            assert path.startswith(("MEMORY.md", "memory/"))
            if path in curated(ws):
                ws.write(path, re.sub(r"(?m)^[<=>]{7}.*\n", "", ws.read(path)))
        for path in curated(ws):  # one machine may have renamed a file to which the other points
            for target in re.findall(r"memory/[a-z-]+\.md", ws.read(path)):
                if not ws.tree(target) and "unconfirmed" not in target:
                    ws.write(target, "# Lost\n")
        self.save(ws)
        self.forgotten[str(ws)] |= self.forgotten[str(self.other)]
        with scripted_reader.serving(scripted_reader.passes):
            started = ws.guard("start", "--tidy")
            assert started["ok"], started
            night, before = Night(ws, started), marks(ws)
            result = night.finalize("done\n")
        assert result["ok"], result
        self.note(result, before)
        return night.brief


@pytest.fixture(autouse=True)
def willing_host(monkeypatch):
    monkeypatch.setattr("_guard.night.require_write", lambda *_: [])
    monkeypatch.setattr(Questions, "untrusted_logs", lambda *_: set())


@pytest.mark.parametrize("seed", sorted({*HARD_SEEDS, *range(int(os.environ.get("DREAM_SEEDS", "1")))}))
def test_nothing_is_lost_shown_broken_or_blocked(tmp_path, seed):
    life = Life(tmp_path, seed)
    for _ in range(20):
        life.step()


def test_what_one_machine_took_back_stays_so_although_the_other_went_on(tmp_path):
    life = Life(tmp_path, 0)
    life.ws.log("- The gate sticks.\n")
    life.ws.dream("add memory/yard.md > Beds  from L1\n  - The gate sticks.\ndone\n")
    life.travel()
    life.merge()
    life.ws.log("- Sold.\n", "2026-03-10")
    life.ws.dream("close {M:v2q} to memory/yard.md > Stock  from L1\n  Sold.\ndone\n")
    life.travel()
    assert life.ws.guard("undo")["ok"] and life.ws.forget("Crate v2q")["ok"]
    assert offered(life.merge()) == ["- The gate sticks."] and "v2q" not in marks(life.ws)
