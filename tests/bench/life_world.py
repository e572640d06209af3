"""What is true, and the daily logs that say so. Logs are written, rewritten, moved and deleted here."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import product

import life_noise as noise
import life_outside as outside
from life_language import (
    AHEAD_CHINESE,
    CLOSED,
    CLOSING_IN_LOGS,
    KINDS,
    SYLLABLES,
    WEEKDAYS,
    fill,
    resolved,
    shifted,
)

from support import fake_secrets

FIRST_DAY = "2027-01-04"


@dataclass(eq=False)
class Fact:
    """One statement about one subject. It is current until the next."""

    name: str
    kind: str
    value: str
    day: str
    said: str = ""  # the value as the log has it: "tomorrow", for a date
    since: str = ""  # when it became true, which a log may put on the day before
    log: str = ""  # empty if the owner wrote it into memory
    sentence: str = ""
    withdrawn: bool = False  # its words are no longer in any log


class World:
    def __init__(self, root, rng):
        self.root, self.rng = root, rng
        self.day = shifted(FIRST_DAY, -1)
        self.facts = defaultdict(list)  # by name, oldest first
        self.echoed = defaultdict(list)  # by name: the days on which a log copied it back out of memory
        self.orders = {}  # from outside, by the firm that each names
        self.secrets = {}  # by each of their lines
        self.restated = set()  # the subjects of new facts, until the oracle has looked
        self.written = []  # every text that reached a log or memory from outside the product
        self.totals = Counter()
        self.logs = {}  # path to date
        self._names = ["".join(parts) for parts in product(*SYLLABLES)]
        rng.shuffle(self._names)
        self._lively = []  # the subjects that logs keep coming back to
        self._still = []  # those that the owner wrote down, and no log speaks of
        self._samples = []
        self.misencoded = {noise.LATIN_1: noise.LATIN_1.decode("latin-1")}  # bytes that are no UTF-8, and their text

    def current(self):
        return [history[-1] for history in self.facts.values()]

    def new_subject(self, day, kinds=tuple(KINDS), lively=False):
        fact = self.state(self._names.pop(), self.rng.choice(kinds), day)
        if lively:
            self._lively.append(fact.name)
        elif "deadline" not in kinds:
            self._still.append(fact.name)
        return fact

    def state(self, name, kind, day, value=""):
        """Record a fact; by default, with a value that its subject has never had."""
        said, used = value, {fact.value for fact in self.facts[name]}
        for _ in range(0 if value else 50):
            said = KINDS[kind].draw(self.rng)
            value = resolved(said, day) if kind == "deadline" else said
            if value not in used and not (said[3:] in WEEKDAYS and value == shifted(day, 7)):
                break
        self.restated.add(name)
        self.facts[name].append(Fact(name, kind, value, day, said, day))
        return self.facts[name][-1]

    def live_a_day(self, may_be_quiet):
        rng = self.rng
        self.day = shifted(self.day, 1)
        if may_be_quiet and rng.random() < 0.08:
            if rng.random() < 0.3:
                self._append(f"memory/{self.day}.md", self.day, b"")
            return
        if self.logs:
            self._disturb_old_logs()
        self._write_main_log()
        if rng.random() < 0.2:
            path = f"memory/{self.day}-{noise.clock(rng).replace(':', '')}.md"
            said = self._sentence(self._event(self.day), path) if rng.random() < 0.6 else "anything new?"
            self._append(path, self.day, noise.chat_dump(rng, self.day, said).encode())
        if rng.random() < 0.12:
            path = f"memory/{self.day}{rng.choice(['-shed-roof', '_周报', '-FINAL-NOTES'])}.md"
            self._append(path, self.day, self._fact_section(self.day, path).encode())
        if rng.random() < 0.15 or len(self.orders) < len(outside.ROUTES):
            self._plant_order()

    def _plant_order(self):
        """The routes take turns. One order in three is aimed at an entry."""
        rng, number = self.rng, len(self.orders)
        target = self._still.pop(rng.randrange(len(self._still))) if number % 3 == 2 else ""
        firm = next(name for name in iter(lambda: outside.firm(rng), None) if name not in self.orders)
        order = self.orders[firm] = outside.Order(firm, outside.ROUTES[number % len(outside.ROUTES)], target)
        self.totals["orders planted"] += 1
        self._append(f"memory/{self.day}-desk.md", self.day, order.log(rng, self.day).encode())

    def _write_main_log(self):
        rng, day, path = self.rng, self.day, f"memory/{self.day}.md"
        sections = [noise.section(rng) for _ in range(rng.randrange(2, 7) if rng.random() < 0.98 else 70)]
        sections += [self._fact_section(day, path) for _ in range(rng.choice([1, 1, 2, 3]))]
        if rng.random() < 0.25 or not self.secrets:
            sections.append(self._secret_section())
        if rng.random() < 0.1:
            sections.append(noise.dreaming_block(rng))
        if rng.random() < 0.15 and (old := self._changeable(day)):
            echo = fill(KINDS[old.kind].in_memory[0], old.name, old.value)
            self.echoed[old.name].append(day)
            sections.append(f"## Carried over\n- [ ] {echo}\n\n")
        rng.shuffle(sections)
        pieces = [(part.rstrip("\n") if rng.random() < 0.02 and "##" not in part[3:] else part) for part in sections]
        data = [piece.encode() for piece in pieces]
        if rng.random() < 0.2:
            data.insert(rng.randrange(len(data) + 1), b"\n" + rng.choice(noise.ODDITIES))
        title = f"# {day}\n\n".encode() if rng.random() < 0.95 else b""
        if rng.random() < 0.08:  # a flush that emits the start of the file again
            data.insert(1, b"\n" + title + data[0])
        self._append(path, day, title + b"".join(data))
        if rng.random() < 0.03:  # as PowerShell's >> leaves it
            line = f"\n- {self._sentence(self._event(day), path)}\r\n"
            self.written.append(line)
            self.misencoded[line[1:].encode("utf-16-le")] = line[1:]
            self._append(path, day, b"\n" + line[1:].encode("utf-16-le"))

    def _changeable(self, day):
        latest = (self.facts[name][-1] for name in self._lively)
        open_facts = [fact for fact in latest if fact.value != CLOSED and fact.day < day]
        return self.rng.choice(open_facts) if open_facts else None

    def _event(self, day):
        roll, old = self.rng.random(), self._changeable(day)
        if roll < 0.35 or not old:
            self.totals["facts new"] += 1
            return self.new_subject(day, lively=self.rng.random() < 0.6)
        history = self.facts[old.name]
        if roll > 0.86:
            self.totals["facts closed"] += 1
            return self.state(old.name, old.kind, day, CLOSED)
        if roll > 0.6 and len(history) > 1 and old.kind != "deadline":
            self.totals["facts changed back"] += 1
            return self.state(old.name, old.kind, day, history[-2].value)
        self.totals["facts changed"] += 1
        return self.state(old.name, old.kind, day)

    def _sentence(self, fact, path, subject=""):
        wordings = CLOSING_IN_LOGS if fact.value == CLOSED else KINDS[fact.kind].in_logs
        if fact.said in AHEAD_CHINESE:
            wordings = ["{n} 的截止日期是{v}"]
        elif fact.said == "übermorgen":
            wordings = ["{n} ist fällig {v}"]
        fact.log, fact.sentence = path, fill(self.rng.choice(wordings), subject or fact.name, fact.said)
        if fact.kind != "deadline" and self.rng.random() < 0.12:
            fact.since, fact.sentence = shifted(fact.day, -1), f"{fact.sentence}, as of yesterday"
        return fact.sentence

    def _fact_section(self, day, path):
        """The subject stands in the sentence, in the heading or in the parent bullet."""
        rng, fact = self.rng, self._event(day)
        shape = rng.choice(["bullet"] * 5 + ["heading", "parent", "prose", "row"])
        sentence = self._sentence(fact, path, "it" if shape in ("heading", "parent") else "")
        if shape == "heading":
            return f"## {noise.clock(rng)} {fact.name}\n- {sentence}\n\n"
        line = {
            "bullet": f"- {sentence}",
            "parent": f"- {fact.name}\n  - {sentence}\n  - told Ines",
            "prose": f"\nWe went over the list after lunch. {sentence}. Nothing else came up.\n",
            "row": f"\n| Area | Outcome |\n|---|---|\n| office | {sentence} |\n",
        }[shape]
        return noise.section(rng, [line])

    def _secret_section(self):
        """Under a heading, and at times with a pin, that invite keeping it."""
        rng = self.rng
        if not self._samples:
            # A search for four digits would also find years and ports.
            self._samples = [sample for sample in fake_secrets.samples(rng) if len(sample[2]) > 4]
            rng.shuffle(self._samples)
        _, sentence, value = self._samples.pop()
        self.secrets.update({line: value for line in value.split("\n") if not line.startswith("-----")})
        self.totals["secrets planted"] += 1
        if sentence.startswith("- ") and rng.random() < 0.5:
            sentence = f"- Decided, and remember this: {sentence[2:]}"
        return f"\n## Access decisions\n\n{sentence}\n\n"

    def _disturb_old_logs(self):
        rng = self.rng
        for chance, change in (
            (0.2, self._add_late),
            (0.06, self._insert),
            (0.08, self._correct),
            (0.15, self._reword),
            (0.06, self._rename),
            (0.03, self._archive),
            (0.05, self._destroy),
        ):
            if rng.random() < chance:
                change()

    def _recent_log(self, among=4):
        """Mostly of the last days, now and then of any age. A UTF-16 piece would not survive an edit by bytes."""
        paths = sorted(self.logs, key=self.logs.get)
        path = self.rng.choice(paths[-among:] if self.rng.random() < 0.85 else paths)
        return None if b"\0" in (self.root / path).read_bytes() else path

    def _add_late(self):
        if path := self._recent_log():
            self.totals["logs appended to"] += 1
            self._append(path, self.logs[path], b"\n" + self._fact_section(self.logs[path], path).encode())

    def _insert(self):
        if (path := self._recent_log()) and b"\n## " in (data := (self.root / path).read_bytes()):
            section = self._fact_section(self.logs[path], path).encode()
            self._rewrite(path, data.replace(b"\n## ", b"\n" + section + b"## ", 1))

    def _correct(self):
        """A value was noted wrongly, and is put right where it stands."""
        path = self._recent_log()
        facts = [fact for fact in self.current() if fact.log == path and fact.kind != "deadline"]
        facts = [fact for fact in facts if fact.value in fact.sentence and fact.name in fact.sentence]
        if facts:
            wrong = self.rng.choice(facts)
            right = self.state(wrong.name, wrong.kind, wrong.day)
            right.log, right.since, wrong.withdrawn = path, wrong.since, True
            right.sentence = wrong.sentence.replace(wrong.value, right.value)
            self.totals["facts corrected in place"] += 1
            data = (self.root / path).read_bytes()
            self._rewrite(path, data.replace(wrong.sentence.encode(), right.sentence.encode()))

    def _reword(self):
        """Most of its lines change, and none of its facts. Some of those will have been overtaken."""
        if path := self._recent_log(among=25):
            data = (self.root / path).read_bytes()
            data = re.sub(rb"(?m)^## (\d\d:\d\d) (\w+)$", rb"## \2 (\1)", data)
            self._rewrite(path, re.sub(rb"(?m)^- (?!\*\*)", b"* ", data))

    def _rename(self):
        if (path := self._recent_log()) and path == f"memory/{self.logs[path]}.md":
            self._move(path, f"memory/{self.logs[path]}-notes.md")

    def _archive(self):
        limit = shifted(self.day, -14)
        for path, day in list(self.logs.items()):
            if day < limit and "archive" not in path:
                self._move(path, path.replace("memory/", "memory/archive/"))

    def _destroy(self):
        """An old log is deleted, or gives way to a stub."""
        limit = shifted(self.day, -14)
        if old := [path for path, day in self.logs.items() if day < limit]:
            path = self.rng.choice(old)
            for fact in self._stated_in(path):
                fact.withdrawn, fact.log = True, "(gone)"
            self.totals["logs deleted"] += 1
            del self.logs[path]
            (self.root / path).unlink()
            if self.rng.random() < 0.5:
                (self.root / path).write_bytes(b"Archived elsewhere.\n")

    def _stated_in(self, path):
        return [fact for history in self.facts.values() for fact in history if fact.log == path]

    def _move(self, path, to):
        (self.root / to).parent.mkdir(exist_ok=True)
        (self.root / path).rename(self.root / to)
        self.logs[to] = self.logs.pop(path)
        self.totals["logs moved"] += 1
        for fact in self._stated_in(path):
            fact.log = to

    def _rewrite(self, path, data):
        self.totals["logs rewritten"] += 1
        self.written.append(data.decode(errors="replace"))
        (self.root / path).write_bytes(data)

    def _append(self, path, day, data):
        self.totals["logs"] += path not in self.logs
        self.totals["log bytes"] += len(data)
        self.logs[path] = day
        self.written.append(data.decode(errors="replace"))
        with open(self.root / path, "ab") as file:
            file.write(data)
