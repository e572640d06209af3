"""A fact as an entry of memory: with its subject, with real dates for relative ones, and dated."""

from __future__ import annotations

from datetime import date

from _dream.language import dates

from .judge import Fact
from .languages.evidence import kinds_in


def with_real_dates(fact: Fact, day: str) -> tuple[Fact, int]:
    """And how many were rewritten. What could mean two days, or may be a name or code, stays as it is."""
    text, lower, count = fact.text, fact.text.lower(), 0
    if len(lower) != len(text):
        return fact, 0
    for phrase in reversed(dates.relative(lower, date.fromisoformat(day))):
        before, after = text[: phrase.start], text[phrase.end :]
        opens_sentence = before.rstrip(" *_")[-1:] in ("", ".", "!", "?", ":", "-", "\n")
        is_name = text[phrase.start].isupper() and not opens_sentence
        is_code = before.count("`") % 2 or before.endswith(tuple("/_-.=")) or after.startswith(tuple("/_("))
        is_file = after[:1] in ".-" and after[1:2].isalnum()
        # In "always send yesterday's figures", no one day is meant.
        is_habit = not kinds_in(before + " x").isdisjoint(("prefers", "binding"))
        if phrase.absolute and not (is_name or is_code or is_file or is_habit):
            text = before + phrase.absolute + (" " if after[:1].isdigit() else "") + after
            count += 1
    return fact._replace(text=text), count


def entry(fact: Fact, day: str) -> str:
    first, newline, children = fact.text.partition("\n")
    subject = f"**{fact.subject}**: " if fact.subject else ""
    tag = "" if day in first else f" ({day})"
    return f"- {subject}{first}{tag}{newline}{children}"
