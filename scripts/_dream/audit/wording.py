"""The checks of the words. Each can be wrong about an honest rewording, so it doubts and never refuses."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from _dream.language import cues, dates, quantities, voices
from _dream.markdown import pointers, words

from . import ages, swaps
from .case import Case, Objection
from .changes import BY_HAND, Change, stems
from .cited import sentences
from .claim import Claim, clauses

_CAPITALISED = r"(?<![\w`/.@#-])(?<!\d (?=[A-Z]{2}))(?![a-zß-ÿа-я])(?=[A-\u052f])[^\W\d_]{3,}(?![\w`/@])"
_OPENS = r"(?:^|(?<!\bMr)(?<!\bMs)(?<!\bMrs)(?<!\bDr)[.!?:;|\n(—–\"“]|\s-|\])[\s*_\"“']*$"
_DETAIL = r"`[^`\n]+`|(?<![\w/])[~.]?/[\w./-]{3,}|\b[Pp]ort \d+|端口 ?\d+"
_NOT_YET = r"\bun\w{3,}ed\b"  # unconfirmed, unanswered
_GUESSES = r"might (?:be|have)\b|可能是"  # at how things are, which has too many honest wordings


class Check(NamedTuple):
    code: str
    cause: Callable[[Claim], str]  # empty if it has no doubt
    fix: str


def doubts(case: Case, change: Change) -> Iterator[Objection]:
    """The first doubt alone: the writer is shown the source, and reads the entry again whole."""
    citation = change.citation
    is_reworded = citation.verb in ("add", "replace", BY_HAND) and (citation.source_blocks or citation.entries)
    if not is_reworded or not change.block.is_entry or change.block.kind == "fence" or case.policy.is_approved:
        return
    claim = Claim(case, change)
    # A hand edit's sources are only a guess, and nothing can be said to be missing from a guess.
    for check in CHECKS if citation.verb != BY_HAND else _WITHOUT_SOURCES:
        if cause := check.cause(claim):
            is_hidden = case.shown.after(change.path).hides(change.block.line)
            yield case.objection(
                "doubt", check.code, change, "departs from its source" if is_hidden else cause, check.fix
            )
            return


def _stray_text(claim: Claim) -> str:
    prose = re.sub(r"`[^`]*`", "", claim.raw)
    for what, pattern in (("a literal \\n", r"\\n(?![a-z]*[\\.]\w)"), ("JSON", r'\{\s*"[^"\n]+"\s*:')):
        if re.search(pattern, prose) and not re.search(pattern, claim.cited.text):
            return f"holds {what}, which its source does not"
    return ""


def _unrelated(claim: Claim) -> str:
    """A figure ties it to its source, in whatever form, since the rule on literals has found it there."""
    own = {each for each in claim.stems if len(each) > 2 or not each.isascii()}
    if len(own) < 2 or re.search(r"\d", "".join(claim.stems)):
        return ""
    is_related = words.share(own, claim.cited.all_stems) > 0.1
    return "" if is_related or claim.is_translation else "has next to nothing in common with what it cites or replaces"


def _unfounded_pin(claim: Claim) -> str:
    has_marker = claim.case.has_pin_marker
    if not has_marker(claim.raw) or has_marker(claim.cited.text) or claim.cited.lays_down_rule:
        return ""
    is_pinned = any(claim.case.pins[path].hold(old) for path, old in claim.citation.entries if path in claim.case.pins)
    return "" if is_pinned else "would be pinned, but its source lays down no rule"


def _names(text: str) -> list[re.Match[str]]:
    found = re.finditer(_CAPITALISED, text)
    return [each for each in found if not each[0].isupper() and each[0].lower() not in dates.calendar_words()]


def _unknown_name(claim: Claim) -> str:
    """A capital marks a name inside a sentence, or where its neighbours show that it took another name's place."""
    text, place = claim.text, stems(" ".join((claim.change.path, *claim.change.block.subjects)))
    is_german = claim.language == "de" or (
        claim.cited.language == "de" and claim.language != "en"
    )  # nouns have capitals
    for name in (each for each in _names(text) if stems(each[0]) - claim.cited.all_stems):
        before = text[: name.start()]
        is_inside = re.search(rf"{cues.TITLES} $", before) if is_german else not re.search(_OPENS, before)
        is_new = is_inside and stems(name[0]) - place - claim.case.familiar(claim.change.path)
        is_name = is_new or (not is_german and _stands_in(name, bool(is_inside), claim.passage))
        # In a translation names are spelled anew, and other words have capitals.
        if is_name and not (claim.is_translation or _is_variant(name[0], claim.cited.text) or _is_month(name)):
            return f"names {name[0]}, which its source does not"
    return ""


def _is_variant(name: str, source: str) -> bool:
    """Of a name in the source, with another ending: `Олегу` for `Олег`, `Italian` for `Italy`."""
    known = (each[0] for each in _names(source))
    return any(name[:size] == each[:size] for each in known for size in [max(3, min(len(name), len(each)) - 1)])


def _is_month(name: re.Match[str]) -> bool:
    """In any language, by its place between a day and a year."""
    return bool(re.search(r"\d\.? $", name.string[: name.start()]) and re.match(r" 20\d\d", name.string[name.end() :]))


def _stands_in(name: re.Match[str], is_inside: bool, source: str) -> bool:
    """Whether the source has the same neighbours around another name, which the entry leaves out."""
    text = name.string
    # Any word may open a sentence. One that does something to a name is a name.
    acts = re.match(rf" ([a-z]+) {_CAPITALISED}", text[name.end() :])
    if cues.is_common(name[0].lower()) or not (is_inside or (acts and words.terms(acts[1]))):
        return False
    rivals = (each for each in _names(source) if not cues.is_common(each[0].lower()))
    own = _neighbours(name)
    return any(each[0].lower() not in text.lower() and own & _neighbours(each) for each in rivals)


def _neighbours(name: re.Match[str]) -> set[tuple[str, ...]]:
    left, right = words.tokens(name.string[: name.start()])[-2:], words.tokens(name.string[name.end() :])[:2]
    return {each for each in ((*left, "_"), ("_", *right)) if len(each) == 3}


def _swapped(claim: Claim) -> str:
    source = claim.passage
    names = {each[0] for each in _names(source)} & {each[0] for each in _names(claim.text)}
    if cues.language(source) == "de":
        names = set(re.findall(rf"{cues.TITLES} (\w+)", source)) & names
    pair = swaps.swapped(source, claim.text, names | set(re.findall(r"`[^`\s]+`", source)))
    return f"seems to have {pair[0]} and {pair[1]} the other way round" if pair else ""


def _proposal_as_fact(claim: Claim) -> str:
    """It is the words after the hedge that are in question or, where the verb comes last, its whole sentence."""
    without_the_month = re.sub(r"(?<=\w )May\b", "", claim.text)
    if claim.cited.is_settled or cues.has(cues.LEAVES_OPEN, without_the_month):
        return ""
    for sentence in claim.passage.lower().split("\n"):
        if (hedge := re.search(cues.PROPOSES, sentence)) and not re.match(_GUESSES, sentence[hedge.start() :]):
            proposed = stems(sentence[hedge.end() :] if hedge[0].isascii() else sentence)
            if len(proposed & claim.stems) >= max(2, len(claim.stems) / 4) and not cues.has(_NOT_YET, claim.text):
                return "states as settled what its source only proposes"
    return ""


def _lost_denial(claim: Claim) -> str:
    """Only where the entry denies nothing at all. Most other changes of a negation are honest."""
    if cues.has(cues.ANY_DENIAL, claim.text):
        return ""
    parts = [re.split(cues.DENIES, part, maxsplit=1) for part in clauses(claim.passage.lower())]
    affirmed = stems(" ; ".join(part[0] for part in parts))
    for subject, rest in (part for part in parts if len(part) == 2):
        is_statement = subject.strip() and not re.search(r"\b(?:if|wenn|falls)\b", subject)
        denied = stems(rest) - affirmed
        # Words of its own may hold the denial: "peanuts: negative", "frozen", "missed".
        is_plain = len(claim.stems - claim.cited.all_stems) < 2 + (len(denied) > 1)
        if is_statement and is_plain and words.share(denied, claim.stems) > 0.6 and not claim.is_translation:
            return "affirms what its source denies"
    return ""


def _other_figure(claim: Claim) -> str:
    """Digits are the business of the rule on literals."""
    text = claim.text.lower()
    for number, counted in quantities.in_words(text):
        # In the whole entry, it may follow from the figures beside it.
        forms = (quantities.as_digits(f"{number} {counted}"), text.replace(number, quantities.as_digits(number), 1))
        if stems(counted) & claim.cited.counted and all(map(claim.cited.evidence.missing, forms)):
            return f'has "{number} {counted}", where its source has another figure'
    own, given = quantities.rates(text), claim.cited.rates
    for figure in sorted(own.keys() & given.keys()):
        if own[figure].isdisjoint(given[figure]):
            return f"gives {figure} at another rate than its source"
    return ""


def _other_weekday(claim: Claim) -> str:
    text = claim.text.lower()
    own = dates.weekdays(text)
    if not own:
        return ""
    with suppress(ValueError, OverflowError):
        written_on = date.fromisoformat(claim.cited.date or claim.case.policy.today)
        if dates.has_wrong_weekday(text, written_on) and not dates.has_wrong_weekday(claim.old.lower(), written_on):
            return "has a weekday that does not go with its date"
    if own <= claim.cited.weekdays or (claim.cited.is_foreign and not dates.weekdays(claim.cited.log_text.lower())):
        return ""  # its source may name the day in a word that no table has
    return "names another weekday than its source"


def _relative_day(claim: Claim) -> str:
    text = re.sub(r"`[^`]*`|\"[^\"]*\"|“[^”]*”", " ", claim.text.lower())
    if not claim.cited.date or dates.written(text) or voices.reads_as_rule(text) or cues.has(cues.REPEATS, text):
        return ""
    with suppress(ValueError, OverflowError):
        for each in dates.relative(text, date.fromisoformat(claim.cited.date)):
            phrase = text[each.start : each.end]
            if each.absolute and phrase not in claim.old.lower():
                return f'says "{phrase}", which on the day of its source meant {each.absolute}'
    return ""


def _lost_detail(claim: Claim) -> str:
    """Of the entry that it replaces. A detail may go if another takes its place, or if the source speaks of it."""
    if not claim.old or any(pointers.find(claim.raw)):  # it may be in the topic that is pointed to
        return ""
    was, now = re.findall(_DETAIL, claim.old), re.findall(_DETAIL, claim.text)
    told = claim.stems | claim.cited.source_stems
    gone = [each for each in was if not stems(each) <= told]
    if len(now) < len(was) and gone:
        return f"drops {words.excerpt(gone[-1], 60)}, of which its source says nothing"
    parts = [each for each in clauses(claim.old) if cues.has(cues.LIMITS, each)]
    statements = _statements(claim.old)
    if len(statements) > max(1, len(_statements(claim.text))):
        untouched = (each for each in statements if stems(each).isdisjoint(claim.cited.source_stems))
        parts += [each for each in untouched if len(stems(each)) > 2]
    for part in parts:
        if words.share(stems(part), told) < 0.3 and not claim.is_translation:
            return f'drops "{words.excerpt(part, 60)}", of which its source says nothing'
    return ""


def _statements(entry: str) -> list[str]:
    """Its sentences, cut at semicolons too. A remark in brackets is left out."""
    plain = re.sub(r"[(（][^()（）]*[)）]", "", entry)
    return [part.strip(" .。") for sentence in sentences(plain) for part in re.split("; |；", sentence)]


def _lost_condition(claim: Claim) -> str:
    """Only where nothing of it is left, and the entry is too short to say it in other words."""
    if claim.cited.entry_count != 1 or cues.has(cues.KEEPS_LIMIT, claim.text):
        return ""
    limit = re.search(rf"(?:{cues.LIMITS})([^.;。；\n]*)", claim.passage.lower())
    if not limit or limit[0].startswith(("never", "nie")) or len(claim.text) > 0.7 * len(claim.passage):
        return ""
    is_lost = stems(limit[1]) and words.share(stems(limit[1]), claim.stems) < 0.2
    return "leaves out a condition that its source sets" if is_lost and not claim.is_translation else ""


def _outdated_value(claim: Claim) -> str:
    """An old log's value, added undated beside a newer entry that says the same with another."""
    case, day = claim.case, claim.cited.date
    if claim.citation.verb != "add" or not day or dates.written(claim.text.lower()):
        return ""
    for other in case.entries_like(claim.change.path, claim.stems):
        terms = stems(other.text)
        is_rival = min(words.share(terms, claim.stems), words.share(claim.stems, terms)) >= 0.5
        differs = is_rival and claim.stems - terms and terms - claim.stems
        if differs and ages.dates_from(other.text, case.history, case.policy.today, since=day) > day:
            return f"comes from a log of {day}, and line {other.line} of that file has a newer word on it"
    return ""


_KEEP = "Say what the source says."
_WITHOUT_SOURCES = (Check("RELATIVE_DAY", _relative_day, "Write the date."),)
CHECKS = (
    Check("UNRELATED_TEXT", _stray_text, "Write the fact itself, in plain words."),
    Check("UNRELATED_TEXT", _unrelated, "Write the fact itself, or cite the block that it comes from."),
    Check("UNFOUNDED_PIN", _unfounded_pin, "Write it as a plain fact, or cite the block that gives the rule."),
    Check("UNKNOWN_NAME", _unknown_name, "Leave the name out, or cite the block that has it."),
    Check("WORDS_DIFFER", _swapped, _KEEP),
    Check("WORDS_DIFFER", _other_figure, _KEEP),
    Check("WORDS_DIFFER", _other_weekday, _KEEP),
    Check("WORDS_DIFFER", _lost_denial, _KEEP),
    Check("PROPOSAL_AS_FACT", _proposal_as_fact, "Say that it is an idea, and whose."),
    *_WITHOUT_SOURCES,
    Check("DETAIL_LOST", _lost_detail, "Keep it, unless it no longer holds."),
    Check("DETAIL_LOST", _lost_condition, "Keep the condition with the fact."),
    Check("OUTDATED_VALUE", _outdated_value, "Leave it out, or add it as history, with its date."),
)
