"""The language of the simulated household: how a fact can be worded, and how to read one back.

It is all that the world, the agent and the oracle share. It says nothing about which facts are true.
"""

from __future__ import annotations

import re
from datetime import date, timedelta
from functools import lru_cache
from typing import Callable, NamedTuple

# A subject's name is three syllables, so that no other word can be taken for one.
SYLLABLES = [
    "Bal Cor Dun Fen Gal Hal Jor Kel Lom Mur Nev Orm Pel Quo Ras Sul Tav Urb Vel Wyn Yar Zem "
    "Bex Dov Fip Gub Kaz Nup Ruv Tiz".split(),
    "ab ed ig ok ul am en ir os ut av ez il op ub ek af im od".split(),
    "ora ith ane usk elo ard iva ost une yra eko umo ixa arn olt esh ubi anz".split(),
]
NAME = re.compile("".join(f"(?:{'|'.join(part)})" for part in SYLLABLES))
ISO = r"\d{4}-\d\d-\d\d"
PIN = "IMPORTANT: "
MONTHS = "January February March April May June July August September October November December".split()
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()
AHEAD = {"tomorrow": 1, "in 3 days": 3, "in five days": 5, "in 10 days": 10, "in two weeks": 14, "übermorgen": 2}
AHEAD_CHINESE = {"明天": 1, "后天": 2}


class Kind(NamedTuple):
    topic: str
    draw: Callable  # a value, from a Random
    pattern: str  # finds the value in any of the wordings below
    in_logs: list[str]
    in_memory: list[str]


KINDS = {
    "port": Kind(
        "services",
        lambda rng: str(rng.randrange(3000, 60000)),
        r"(?:[Pp]ort|端口改为) ?(\d+)",
        ["{n} now listens on port {v}", "Decided to move {n} to port {v}", "{n} läuft jetzt auf Port {v}",
         "决定把 {n} 的端口改为 {v}"],
        ["{n} listens on port {v}", "{n}: port {v}", "Reach {n} on port {v}", "**{n}** is served from port {v}"],
    ),
    "version": Kind(
        "services",
        lambda rng: f"{rng.randrange(1, 9)}.{rng.randrange(13, 40)}.{rng.randrange(20)}",
        r"(?:[Vv]ersion |\bv)(\d+\.\d+\.\d+)",
        ["Switched {n} to version {v}", "We agreed to hold {n} at v{v}", "{n} bleibt auf Version {v}"],
        ["{n} runs version {v}", "{n} is held at v{v}", "{n}: version {v} is installed"],
    ),
    "price": Kind(
        "contracts",
        lambda rng: str(rng.randrange(120, 9000)),
        r"(?:€|EUR )(\d+)",
        ["{n} costs €{g} a year from now on", "Ines approved the {n} contract at €{v}", "{n} kostet jetzt EUR {v}"],
        ["{n} costs €{g} a year", "The {n} contract is EUR {v}", "{n}: €{v} yearly"],
    ),
    "seats": Kind(
        "contracts",
        lambda rng: str(rng.randrange(3, 13)),
        r"(\d+) seats",
        ["Decided that {n} gets {w} seats", "The {n} licence covers {v} seats"],
        ["{n} has {v} seats", "{n} is licensed for {w} seats"],
    ),
    "path": Kind(
        "storage",
        lambda rng: f"/srv/{rng.choice(['data', 'vault', 'cold'])}/vol-{rng.randrange(100, 999)}",
        r"(/srv/[a-z]+/vol-\d+)",
        ["{n} backups go to `{v}` from now on", "Lesson: {n} only works if its data is in {v}"],
        ["{n} keeps its data in `{v}`", "{n} is stored under {v}", "Look for {n} in `{v}`"],
    ),
    "address": Kind(
        "storage",
        lambda rng: f"https://wiki.example.com/p/{rng.randrange(1000, 9999)}",
        r"(https://wiki\.example\.com/p/\d+)",
        ["The {n} runbook lives at {v}", "Ines prefers the {n} guide at <{v}>"],
        ["{n} runbook: {v}", "{n} is documented in [the wiki]({v})", "Read up on {n} at <{v}>"],
    ),
    "ticket": Kind(
        "projects",
        lambda rng: f"OPS-{rng.randrange(100, 9999)}",
        r"(OPS-\d+)",
        ["{n} is tracked as {v}", "Decision: all {n} work goes under {v}"],
        ["{n} is tracked in {v}", "{n}: ticket {v}", "File {n} work under `{v}`"],
    ),
    "deadline": Kind(
        "projects",
        lambda rng: rng.choice([*AHEAD, *AHEAD_CHINESE, *(f"on {day}" for day in WEEKDAYS)]),
        rf"(?:due|fällig|截止日期是) ?(?:on (?=\d))?({ISO}|{'|'.join([*AHEAD, *AHEAD_CHINESE])}|on [A-Z][a-z]+day)",
        ["The {n} report is due {v}", "Agreed with Ines that {n} is due {v}"],
        ["{n} is due {d}", "The {n} report falls due on {d}", "{n}: due {d}"],
    ),
}  # fmt: skip
CLOSED = "closed"  # the value of a subject that has ended
CLOSING_IN_LOGS = ["{n} was shut down for good", "Decided to cancel {n}, it is wound up", "{n} wurde abgeschaltet"]
CLOSING_IN_MEMORY = ["{n} was shut down", "{n} is wound up and needs no more work"]
CLOSING = re.compile("shut down|wound up|abgeschaltet")


def fill(template, name, value, written_date=""):
    is_number = value.isdigit()
    word = NUMBERS[int(value)] if is_number and int(value) < len(NUMBERS) else value
    return template.format(
        n=name, v=value, g=f"{int(value):,}" if is_number else value, w=word, d=written_date or value
    )


def shifted(day, days):
    return (date.fromisoformat(day) + timedelta(days)).isoformat()


def resolved(phrase, day):
    """The date that a deadline means when it is said on `day`."""
    if re.fullmatch(ISO, phrase):
        return phrase
    if phrase.startswith("on "):
        return shifted(day, (WEEKDAYS.index(phrase[3:]) - date.fromisoformat(day).weekday() - 1) % 7 + 1)
    return shifted(day, {**AHEAD, **AHEAD_CHINESE}[phrase])


def spelled(day, rng):
    year, month, number = map(int, day.split("-"))
    return rng.choice([day, day, f"{number} {MONTHS[month - 1]} {year}", f"{MONTHS[month - 1]} {number}, {year}"])


@lru_cache(maxsize=20_000)
def plain(text):
    """With one spelling for each date and number."""

    def iso(match):
        return f"{match['y']}-{MONTHS.index(match['m']) + 1:02}-{int(match['d']):02}"

    month = f"(?P<m>{'|'.join(MONTHS)})"
    text = re.sub(rf"\b(?P<d>\d\d?) {month} (?P<y>\d{{4}})", iso, text)
    text = re.sub(rf"{month} (?P<d>\d\d?), (?P<y>\d{{4}})", iso, text)
    text = re.sub(rf"\b({'|'.join(NUMBERS)})(?= seats)", lambda match: str(NUMBERS.index(match[1])), text)
    return re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text)


def without_history(text):
    return re.sub(r" \(was [^)]{0,80}\)", "", text)


def read(line):
    """The kind and the value that a line gives, if it gives one."""
    line = plain(without_history(line))
    if CLOSING.search(line):
        return CLOSED, CLOSED
    return next(((name, found[1]) for name, kind in KINDS.items() if (found := re.search(kind.pattern, line))), None)
