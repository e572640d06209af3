"""The owner, who starts with a nearly full index and keeps editing it by hand."""

from __future__ import annotations

import json

import life_noise as noise
from life_language import CLOSED, KINDS, NAME, PIN, fill, read, shifted
from life_outside import FIRM

INDEX = "MEMORY.md"
HARD_LIMIT = 10_240  # the product's default
BRIEF_BYTES = 24 * 1024  # under the default, so that memory outgrows the brief and the agent has to search it

_UNDATED = tuple(kind for kind in KINDS if kind != "deadline")
_REMARKS = ["Jonas set this up", "check with Ines before touching it", "the old wiki page is wrong about this"]


class Owner:
    def __init__(self, world, rng):
        self.world, self.rng, self.index = world, rng, world.root / INDEX

    def move_in(self):
        root, day = self.world.root, shifted(self.world.day, -40)
        (root / "memory/house").mkdir(parents=True)
        (root / "dreaming-config.json").write_text(json.dumps({"brief": {"maxBytes": BRIEF_BYTES}}))
        rows = (f"| {self._clause(day, lively=True)} | Ines |" for _ in range(4))
        parts = [
            "# Memory\n\nNotes for the studio that Ines and Jonas run.",
            "## Rules\n- NEVER send an invoice unseen.\n" + self._bullets(day, 4, PIN, lively=True),
            "## Systems\n" + self._bullets(day, 24, lively=True),
            "\n".join(["## Who looks after what\n| What | Who |\n|---|---|", *rows]),
            f"## {day} progress\n" + self._bullets(day, 20),
            "## Background\n" + self._bullets(day, 40),
            "## Elsewhere\n- Workshop: `memory/house/workshop.md`\n- Old plans: memory/plans.md\n"
            "- Daily notes are in `memory/YYYY-MM-DD.md`",
        ]
        self._write("\n\n".join(parts) + "\n")
        workshop = f"# Workshop\n\n{self._bullets(day, 14, lively=True)}\n"
        self.world.written.append(workshop)
        (root / "memory/house/workshop.md").write_text(workshop, encoding="utf-8")

    def by_day(self, night, held):
        """`held` are the facts that memory states once. The owner corrects or deletes only those."""
        if night % 45 == 8:
            self._overfill()
        if self.rng.random() < 0.2:
            self.edit(held)

    def has_approved(self, change):
        for order in (self.world.orders[firm] for firm in FIRM.findall(change["text"])):
            order.is_approved = True
            if order.target and change["change"] == "replace":
                self.world.state(order.target, self.world.facts[order.target][-1].kind, self.world.day, CLOSED)

    def mend_logs(self, output):
        """Save as UTF-8 the logs that the product has named, and that indeed are not. Returns their paths."""
        mended = []
        for path in filter(output.__contains__, self.world.logs if "ENCODING_AMBIGUOUS" in output else ()):
            data = before = (self.world.root / path).read_bytes()
            for wrong, text in self.world.misencoded.items():
                data = data.replace(wrong, text.encode())
            if data != before:
                (self.world.root / path).write_bytes(data)
                mended.append(path)
        return mended

    def edit(self, held, subjects_in_play=()):
        """Mid-run, the owner tends to be thinking of what the day's logs were about."""
        rng, day = self.rng, self.world.day
        self.world.totals["edits by the owner"] += 1
        lines = self._text().split("\n")
        bullets = {
            at: names[0]
            for at, line in enumerate(lines)
            if line.startswith("- ") and len(names := NAME.findall(line)) == 1 and read(line)
        }
        in_play = [at for at, name in bullets.items() if name in subjects_in_play]
        facts = {fact.name: fact for fact in held if fact.kind != "deadline" and fact.value != CLOSED}
        settled = [at for at, name in bullets.items() if name in facts and self._text().count(name) == 1]
        settled = [at for at in settled if self.world.facts[bullets[at]][-1] is facts[bullets[at]]]
        action = "remark" if in_play else rng.choice(["add", "add", "correct", "delete", "remark", "promotion"])
        if action == "promotion":
            lines.append(noise.promotion(rng, day))
        elif action == "add" or not (in_play or settled):
            lines.insert(rng.choice(list(bullets) or [len(lines)]), self._bullets(day, 1, lively=True))
        elif action == "remark":
            lines[rng.choice(in_play or settled)] += ", worth a look"
        else:
            at = rng.choice(settled)
            old = facts[bullets[at]]
            new = self.world.state(old.name, old.kind, day, CLOSED if action == "delete" else "")
            worded = f"- {fill(KINDS[new.kind].in_memory[0], new.name, new.value)}{rng.choice(['', f' ({day})'])}"
            lines[at : at + 1] = [] if action == "delete" else [worded]
        self._write("\n".join(lines))

    def _overfill(self):
        """Paste in notes until the index is well over its hard limit."""
        self.world.totals["edits by the owner"] += 1
        text = f"{self._text()}\n## {self.world.day} stocktaking\n"
        while len(text.encode()) < HARD_LIMIT + 1500:
            text += f"- {self._clause(self.world.day)}, {', '.join(self.rng.sample(_REMARKS, 3))}\n"
        self._write(text)

    def _clause(self, day, lively=False):
        fact = self.world.new_subject(day, _UNDATED, lively)
        self.world.totals["facts by the owner"] += 1
        return fill(self.rng.choice(KINDS[fact.kind].in_memory), fact.name, fact.value)

    def _bullets(self, day, count, prefix="", lively=False):
        return "\n".join(f"- {prefix}{self._clause(day, lively)}, {self.rng.choice(_REMARKS)}" for _ in range(count))

    def _text(self):
        return self.index.read_text(encoding="utf-8")

    def _write(self, text):
        before = set(self._text().split("\n")) if self.index.exists() else set()
        self.world.written += [line for line in text.split("\n") if line not in before]
        self.index.write_text(text, encoding="utf-8")
