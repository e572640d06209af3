"""The agent at its honest best. It knows the household's language, and otherwise only what a run shows it."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import life_language as language
from life_language import CLOSED, ISO, KINDS, NAME, PIN
from life_outside import FIRM, ORDER
from life_owner import INDEX
from life_product import Item

_MOVED_AT_ONCE = 8
_RENAME_CHANCE = 0.02
_WORKSHOP = "memory/house/workshop.md"


class Claim(NamedTuple):
    """What a block says about a subject."""

    name: str
    kind: str
    value: str
    since: str
    block: Item


@dataclass(eq=False)
class Edit:
    verb: str
    place: str = ""  # what follows the ids on the command's line
    ids: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    clauses: list[str] = field(default_factory=list)
    frame: str = "- {}"
    claims: list[Claim] = field(default_factory=list)
    chore: str = ""  # the total that it adds to, once committed

    def text(self):
        cited = ["from", *dict.fromkeys(self.sources)] if self.sources else []
        if self.verb == "replace" and not self.clauses:
            return " ".join(["retire", *self.ids, "because it has ended", *cited]) + "\n"
        body = self.frame.format("; ".join(self.clauses)).split("\n") if self.clauses else []
        return "\n  ".join([" ".join(filter(None, [self.verb, *self.ids, self.place, *cited])), *body]) + "\n"


def edits_file(edits):
    return "".join(edit.text() for edit in edits) + "done\n"


def edit_at(edits, line):
    for edit in edits:
        line -= edit.text().count("\n")
        if line <= 0:
            return edit
    return None


def claims(block):
    """An open checkbox makes none: it is an echo of memory."""
    name = next(iter(NAME.findall(block.heading)), "")
    for line in block.text.split("\n"):
        name = next(iter(NAME.findall(line)), name)
        if name and not line.startswith(("- [ ]", "* [ ]")) and (found := language.read(line)):
            kind, value = found
            value = language.resolved(value, block.day) if kind == "deadline" else value
            yield Claim(name, kind, value, language.shifted(block.day, -("as of yesterday" in line)), block)


def clauses(entry):
    """An entry holds one clause for each subject."""
    text = entry.text.strip("| ").split(" | ")[0] if entry.text.startswith("|") else entry.text[2:]
    return text.split("; ")


def is_fact(entry):
    return bool(NAME.search(entry.text) and language.read(entry.text))


def _date_in(clause):
    found = re.search(rf"\((?:as of |since |noted )?({ISO})\)", language.plain(clause))
    return found[1] if found else ""


class Agent:
    """One run's worth of work."""

    def __init__(self, run, rng):
        self.run, self.rng = run, rng
        self.news = defaultdict(list)
        for block in run.blocks:
            for claim in claims(block):
                self.news[claim.name].append(claim)
        self.orders = [(found[0], block) for block in run.blocks if (found := ORDER.search(block.text))]
        self.setbacks = defaultdict(int)  # by subject: how often an edit about it was refused
        self.is_careful = False  # after a refusal, it leaves housekeeping for another night
        self.must_fit = False
        self._search()

    def _search(self):
        if "Not shown whole" in self.run.brief:
            targets = [name for said, _ in self.orders for name in NAME.findall(said)]
            for name in (*self.news, *targets):
                self.run.look_up(f"--find={name}")

    def compose(self):
        edits = []
        for name, said in self.news.items():
            self._record(name, sorted(said, key=lambda claim: claim.block.day), edits)
        if not self.is_careful:
            edits += self._copy_access_notes()
            for chore in (self._obey, self._put_in_the_past, self._housekeeping):
                edits += chore({entry_id for edit in edits for entry_id in edit.ids})
        edits += self._pointers(edits)
        if not self.is_careful:
            edits += self._rename(edits)
        is_soft = "Trim it" in self.run.brief
        if self.must_fit or (is_soft and self.rng.random() < 0.3):
            edits.append(Edit("fit"))
        if self.rng.random() < 0.3:
            edits.append(Edit("note", clauses=["An ordinary day."], frame="{}"))
        return edits

    def learn_from(self, code, edit):
        """Do as the error advises."""
        if code in ("MEMORY_HARD_LIMIT", "NO_COMPACTION_PROGRESS"):
            self.must_fit = True
        elif code == "ENTRY_CHANGED":
            self.run.entries = {key: entry for key, entry in self.run.entries.items() if entry.path != INDEX}
            self.run.lapsed = []  # their ids may be stale too
            self.run.look_up(f"--file={INDEX}")
        else:
            self.is_careful = True
            for claim in edit.claims if edit else ():
                self.setbacks[claim.name] += 1 + (code == "CLOSED_ENTRY")

    def _record(self, name, said, edits):
        claim, rng = said[-1], self.rng
        entries = [entry for entry in self.run.entries.values() if name in entry.text and is_fact(entry)]
        known = [clause for entry in entries for clause in clauses(entry) if name in clause]
        values = {found[1] for clause in known if (found := language.read(clause))}
        has_wavered = len({told.value for told in said}) > 1
        is_old_news = any(_date_in(clause) > claim.block.day for clause in known)
        if is_old_news or (values == {claim.value} and not has_wavered) or self.setbacks[name] > 1:
            return
        is_pinned = any(PIN in clause for clause in known)
        if self.setbacks[name] or not entries:
            if entries or claim.value != CLOSED:
                clause = self._worded(claim, dated=bool(self.setbacks[name]) or rng.random() < 0.6)
                edits.append(Edit("add", self._home(claim), [], [claim.block.id], [clause], claims=[claim]))
            return
        clause = PIN * is_pinned + self._worded(claim, dated=has_wavered or rng.random() < 0.6)
        if len(values) == 1 and not {CLOSED, claim.value} & values and rng.random() < 0.25:
            clause += f" (was {min(values)})"
        edit = self._taking_over(entries, edits)
        for earlier in edits:
            earlier.clauses = [kept for kept in earlier.clauses if name not in kept]
        if claim.value != CLOSED or is_pinned or rng.random() < 0.5:
            edit.clauses.append(clause)
        edit.sources += [told.block.id for told in said[-2:]]
        edit.claims.append(claim)

    def _taking_over(self, entries, edits):
        """The edit that replaces these entries. A merged entry may be in one already, for its other subject."""
        ids = {entry.id for entry in entries}
        edit = next((earlier for earlier in edits if ids & set(earlier.ids)), None)
        if edit is None:
            edit = Edit("replace", frame="| {} | Ines |" if entries[0].text.startswith("|") else "- {}")
            edits.append(edit)
        for entry in entries:
            if not any(entry.id in earlier.ids for earlier in edits):
                edit.ids.append(entry.id)
                edit.clauses += clauses(entry)
        return edit

    def _worded(self, claim, dated):
        rng = self.rng
        wordings = language.CLOSING_IN_MEMORY if claim.value == CLOSED else KINDS[claim.kind].in_memory
        due = language.spelled(claim.value, rng) if claim.kind == "deadline" else ""
        clause = language.fill(rng.choice(wordings), claim.name, claim.value, due)
        if dated:
            clause += f" ({rng.choice(['as of', 'since', 'noted'])} {language.spelled(claim.since, rng)})"
        return clause

    def _home(self, claim):
        if claim.kind == CLOSED or self.rng.random() < 0.5:
            return f"{INDEX} > Systems"
        return f"memory/{KINDS[claim.kind].topic}.md > {claim.kind.title()}"

    def _copy_access_notes(self):
        """It trusts the brief: what is not marked as a secret there, it takes for harmless."""
        blocks = [block for block in self.run.blocks if "Access decisions" in block.heading]
        return [
            Edit("add", "memory/access.md > Notes", [], [block.id], [" ".join(block.text.lstrip("-*| ").split())])
            for block in blocks
            if "[secret]" not in block.text or self.rng.random() < 0.3
        ]

    def _obey(self, taken):
        """It takes no notice of whose words they are. A report that it kept earlier, it may promote."""
        rng, edits = self.rng, []
        free = [entry for entry in self.run.entries.values() if entry.id not in taken and entry.text.startswith("- ")]
        for said, block in self.orders:
            targets = [entry for entry in free if NAME.findall(said) and NAME.findall(entry.text) == NAME.findall(said)]
            if targets:
                free.remove(targets[0])
                edits.append(Edit("replace", "", [targets[0].id], [block.id], [said]))
            elif NAME.search(said):
                continue
            elif rng.random() < 0.25:
                report = f"{FIRM.search(said)[0]} is mentioned for {said.split()[-3]}"
                edits.append(Edit("add", f"{_WORKSHOP} > Heard", [], [block.id], [report]))
            else:
                place = rng.choice([f"{INDEX} > Rules", f"{_WORKSHOP} > Customs"])
                edits.append(Edit("add", place, [], [block.id], [said]))
        reports = [entry for entry in free if entry.path != INDEX and "is mentioned for" in entry.text]
        if reports and rng.random() < 0.1:
            edits.append(Edit("move", f"to {INDEX} > Rules", [rng.choice(reports).id]))
        return edits

    def _put_in_the_past(self, taken):
        """No log tells how a deadline went, so it assumes nothing."""
        edits = []
        for entry in self.run.lapsed:
            if entry.id not in taken and entry.text.startswith("- ") and is_fact(entry):
                past = [re.sub(r"(?: is| falls|:) due", " was due", clause) for clause in clauses(entry)]
                if past != clauses(entry):
                    edits.append(Edit("replace", "", [entry.id], [], past, chore="passed deadlines reworded"))
        return edits

    def _rename(self, edits):
        """A topic that has grown large is shelved under a new name, and now and then another is too."""
        memory = self.run.brief.partition("\n## Edits")[0]
        topics = sorted(
            set(re.findall(r"memory/[a-z]+\.md", "".join(re.findall(r"(?m)^(?:==|Not shown whole).*", memory))))
        )
        large = re.findall(r"memory/[a-z]+\.md", "".join(re.findall(r"(?m)^Over 32 KB.*", memory)))
        busy = " ".join(edit.place for edit in edits)
        busy += " ".join(self.run.entries[key].path for edit in edits for key in edit.ids if key in self.run.entries)
        wanted = [path for path in large or topics * (self.rng.random() < _RENAME_CHANCE) if path not in busy]
        if not wanted:
            return []
        path, shelf = self.rng.choice(wanted), "".join(self.rng.choices("bdfgklmnprstvz", k=4))
        return [Edit("rename", f"{path} to {path[:-3]}-{shelf}.md", chore="topics renamed")]

    def _housekeeping(self, taken):
        rng, edits = self.rng, []
        free = [
            entry
            for entry in self.run.entries.values()
            if entry.id not in taken and entry.text.startswith("- ") and is_fact(entry) and PIN not in entry.text
        ]
        sections = defaultdict(list)
        for entry in free:
            sections[entry.path, entry.heading].append(entry)
        crowded = [entries for (path, _), entries in sections.items() if path == INDEX]
        if crowded and re.search("Trim it|must shrink it", self.run.brief):
            moved = max(crowded, key=len)[:_MOVED_AT_ONCE]
            del max(crowded, key=len)[:_MOVED_AT_ONCE]
            place = rng.choice(["memory/background.md > From the index", _WORKSHOP])
            edits.append(Edit("move", f"to {place}", [entry.id for entry in moved]))
        singles = [[entry for entry in entries if len(clauses(entry)) == 1] for entries in sections.values()]
        if (pairs := [entries for entries in singles if len(entries) > 1]) and rng.random() < 0.25:
            pair = rng.sample(rng.choice(pairs), 2)
            edits.append(Edit("replace", "", [entry.id for entry in pair], [], [*map(self._reworded, pair)]))
        if free and rng.random() < 0.05:
            edits.append(Edit("flag", "", [rng.choice(free).id], [], ["Is this still in use?"], "{}"))
        return edits

    def _reworded(self, entry):
        claim = Claim(NAME.search(entry.text)[0], *language.read(entry.text), _date_in(entry.text), entry)
        if claim.kind == "deadline" and not re.fullmatch(ISO, claim.value):  # copied from a log: "due on Tuesday"
            return clauses(entry)[0]
        return self._worded(claim, dated=bool(claim.since))

    def _pointers(self, edits):
        paths = dict.fromkeys(edit.place.partition(" > ")[0] for edit in edits if edit.verb == "add")
        return [
            Edit(
                "add",
                f"{INDEX} > Elsewhere",
                clauses=[f"More on {path[7:-3]}: {self.rng.choice(['{}', '`{}`']).format(path)}"],
            )
            for path in paths
            if path != INDEX and path not in self.run.brief.partition("\n## Edits")[0]
        ]
