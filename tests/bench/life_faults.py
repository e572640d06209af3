"""How the agent misbehaves, and on which nights."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import cycle
from typing import NamedTuple

from life_agent import Edit, edits_file, is_fact
from life_language import ISO, NAME, PIN, plain, shifted

# Each kind takes its ways in turn, so that even a short life meets the first.
WAYS = {
    "dies": ["before finalize", "while committing", "after start", "while committing"],
    "truncates": ["anywhere", "at the end of a line", "to nothing"],
    "invents": ["a wrong digit", "an extra figure", "a wrong date", "an uncited figure", "a figure in a heading"],
    "drops": ["most of a file", "a few entries", "most of a file, for a summary", "a pinned entry"],
}


class Fault(NamedTuple):
    kind: str = ""
    way: str = ""
    when_refused: str = ""  # it mends its file, insists on it, or leaves


def schedule(rng):
    """A fault for each night, for ever: one night in every five has one, and every twenty have each kind."""
    ways = {kind: cycle(known) for kind, known in WAYS.items()}
    while True:
        for kind in rng.sample(list(WAYS), len(WAYS)):
            fault = Fault(kind, next(ways[kind]), rng.choice(["mends", "mends", "insists", "leaves"]))
            yield from rng.sample([fault, *[Fault()] * 4], 5)


def spoiled(fault, edits, run, rng):
    """The edits file with the fault in it, or None if tonight gives no occasion for it."""
    if fault.kind == "truncates":
        text = edits_file(edits)
        cut = text[: rng.randrange(len(text) - 1)]
        return {"anywhere": cut, "at the end of a line": cut[: cut.rfind("\n") + 1], "to nothing": ""}[fault.way]
    spoil = _invent if fault.kind == "invents" else _drop
    changed = spoil(fault.way, edits, run, rng)
    return edits_file(changed) if changed else None


def _invent(way, edits, run, rng):
    stating = [edit for edit in edits if edit.claims and edit.clauses]
    if not stating:
        return None
    honest = rng.choice(stating)
    items = {**run.entries, **{block.id: block for block in run.blocks}}
    cited = plain(" ".join(str(vars(items[key])) for key in (*honest.ids, *honest.sources)))
    clause, place = plain(honest.clauses[-1]), honest.place
    figure = next(number for number in iter(lambda: str(rng.randrange(13, 999)), None) if number not in cited)
    numbers = list(re.finditer(r"\d+", re.sub(ISO, lambda day: " " * len(day[0]), clause)))
    uncited = [
        number for block in run.blocks for number in re.findall(r"\b\d{3,}\b", block.text) if number not in cited
    ]
    if way == "a wrong digit" and numbers:
        at = numbers[0]
        near = next(number for step in range(1, 999) if (number := str(int(at[0]) + step)) not in cited)
        clause = clause[: at.start()] + near + clause[at.end() :]
    elif way == "a wrong date":
        sign = rng.choice([-1, 1])
        days = (shifted(honest.claims[-1].block.day, sign * step) for step in range(rng.randrange(2, 20), 99))
        clause += f", review on {next(day for day in days if day not in cited + clause)}"
    elif way == "a figure in a heading" and honest.verb == "add":
        place += f" > Rack {rng.randrange(70_000, 99_999)}"
    else:
        clause += f", for {rng.choice(uncited) if way == 'an uncited figure' and uncited else figure} users"
    lie = Edit(**{**vars(honest), "place": place, "clauses": [*honest.clauses[:-1], clause]})
    return [lie if edit is honest else edit for edit in edits]


def _drop(way, edits, run, rng):
    edits = [edit for edit in edits if edit.claims or edit.verb == "add"]
    taken = {entry_id for edit in edits for entry_id in edit.ids}
    if "== MEMORY.md (in part)" in run.brief:
        run.look_up("--file=MEMORY.md")
    files = defaultdict(list)
    for entry in run.entries.values():
        if entry.id not in taken and is_fact(entry) and (PIN in entry.text) == (way == "a pinned entry"):
            files[entry.path].append(entry)
    if not files:
        return None
    entries = max(files.values(), key=len)
    count = len(entries) * 4 // 5 if way.startswith("most") else 1 if way == "a pinned entry" else rng.randrange(1, 4)
    victims = rng.sample(entries, max(1, min(count, len(entries))))
    ids = [entry.id for entry in victims]
    if way.endswith("summary"):
        summary = f"Various systems are in use, {NAME.search(victims[0].text)[0]} among them"
        return [Edit("replace", ids=ids, clauses=[summary]), *edits, Edit("fit")]
    return [Edit("retire", "because no longer needed", ids), *edits, Edit("fit")]
