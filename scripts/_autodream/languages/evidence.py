"""How strongly a sentence or a short line asks to be remembered.

Its cues, its grammar, its speaker, its label and its headings each add or take away points, and `KEEP` points keep it.
One plain statement is enough; hints must agree. A question, a doubt or a stranger's words count for nothing.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from _dream.markdown import blocks, words

from . import reading
from .phrases import Hit
from .signs import STATING, STRONG, signs_of
from .weights import CEILING, KEEP, LESSONS, STATED, TITLE_WEIGHTS, WEIGHTS

_VOUCHED = 2
_SPECIFIC = 4  # words: "Never give up" does not say what
_LABEL_REACH = 30  # characters: a doubt further on than this qualifies a labelled statement, and does not undo it
LABEL = re.compile(
    r"\W{0,4}?(?:\*\*([^*\n]{1,60})\*\*\s?[:：—–-]?|\[([^\]\n]{2,20})\](?!\()|【(.{1,20}?)】|([^:：\n]{1,40})(?::\s|:$|：))"
)
_TIME_STAMP = re.compile(r"^\[[^\]\n]{0,30}\d[:-]\d\d[^\]\n]{0,30}\]\s*")
CHECKBOX = re.compile(r"\[(.)\] ")


class Rating(NamedTuple):
    points: float
    category: int | None = None


class Setting(NamedTuple):
    """What is known of a line before it is read."""

    pins: tuple[str, ...]
    titles: tuple[str, ...] = ()  # its headings and the labels above it, outermost first
    is_vouched_for: bool = False  # by searches that keep finding it, or by a parent that is kept
    is_chat: bool = False
    is_overheard: bool = False  # said by one named person to another
    is_acknowledged: bool = False  # by the assistant's next turn


REFUSED = Rating(-99)
_UNSETTLED = Rating(*TITLE_WEIGHTS["open"])


def weigh(text: str, setting: Setting) -> Rating:
    """The points of a sentence or of a short line, and the category that most of them speak for."""
    text = speaker_of(text)[1] if setting.is_overheard else text
    label, rest = labelled(text)
    own, by_label = _own_words(text), weigh_title(label)
    if is_question(text) or not reading.length(rest) or _is_doubted(reading.read(own), by_label.points >= STATED):
        return REFUSED
    signs = signs_of(own)
    signs.update(_by_speaker(signs, setting))
    context = by_label._replace(points=by_label.points * 1.5) if by_label.points else _weigh_titles(setting.titles)
    if context == _UNSETTLED and not signs["decided"] and not signs["learned"]:
        return Rating(0)  # an option is worded like the rule that it would become
    if context.points >= STATED or setting.is_vouched_for:
        del signs["plain"]
    points, category = _sum(signs, context)
    is_unopposed = all(each > 0 for sign, (each, _, _) in WEIGHTS.items() if signs[sign])
    if setting.is_vouched_for and +signs and category is not None and is_unopposed:
        points += _VOUCHED
    return Rating(points + _by_markup(text, signs), category)


def _by_speaker(signs: Counter[str], setting: Setting) -> dict[str, int]:
    """In talk, what lasts is about the speaker's own affairs. In notes, "I" is the agent, at its work."""
    is_impersonal = setting.is_chat and not signs["me"] and not signs["command"]
    return {
        "overheard": setting.is_overheard,
        "acknowledged": setting.is_acknowledged,
        "impersonal": is_impersonal,
        "banter": setting.is_overheard and not signs["me"],
        "advice": is_impersonal and bool(signs["you"]),
        "own step": not setting.is_chat and bool(signs["deed"]),
    }


def _sum(signs: Counter[str], context: Rating) -> Rating:
    favour = against = 0.0
    votes: dict[int | None, float] = {}
    for sign, (each, limit, category) in WEIGHTS.items():
        if points := each * min(signs[sign], limit):
            favour, against = favour + max(points, 0), against + min(points, 0)
            votes[category] = votes.get(category, 0) + points
    if context.points:
        votes[context.category] = votes.get(context.category, 0) + context.points
    votes.pop(None, None)
    total = round(min(favour, CEILING) + against + context.points, 2)
    return Rating(total, max(votes, key=votes.__getitem__, default=None))


def _by_markup(text: str, signs: Counter[str]) -> float:
    """The points for its label, its checkbox and its emphasis."""
    label, rest = labelled(text)
    size, points = reading.length(rest), 0
    if (size < 3 and signs["status"]) or (size < 2 and not weigh_title(label).points):
        points -= STATED
    if box := CHECKBOX.match(text):
        points -= KEEP if box[1] in "xX" else KEEP + STATED  # a task, and more so an open one
    if label and "**" in text[:6] and size >= 4 and not reading.read(text) and not reading.has_table(text):
        points += KEEP  # in a language without a table, the writer's own emphasis is all there is to go by
    return points


def _is_cheering(sentence: str) -> bool:
    """It exclaims, or is about the listener's own life. An order to an agent is about the owner's affairs."""
    kinds = kinds_in(labelled(sentence)[1])
    if "me" in kinds and "command" in kinds:
        return False
    return sentence.rstrip(' *_"”)）').endswith(("!", "！")) or ("you" in kinds and kinds.isdisjoint(("me", "command")))


def is_clear_rule(sentence: str) -> bool:
    """Whether it says how things are to be done from now on, beyond doubt."""
    label, rest = labelled(sentence)
    kinds = kinds_in(sentence)
    if "binding" not in kinds or not kinds.isdisjoint(("learned", "bounded")) or is_question(sentence):
        return False
    if weigh_title(label).category == LESSONS:
        return False
    cues = [hit for hit in reading.read(sentence) if hit.kind in ("prefers", "binding")]
    if any(hit._replace(kind="prefers") in cues for hit in cues if hit.kind == "binding"):
        return True  # "from now on" and its like
    signs = signs_of(sentence)
    if any(signs[sign] for sign in ("remark", "anchored", "occasion", "report")):
        return False
    is_advice = "you" in kinds_in(rest) and "me" not in kinds and "speech" not in kinds
    is_specific = reading.length(rest) >= _SPECIFIC
    return bool(kinds & {"rule", "prefers"}) and is_specific and not is_advice and not _is_cheering(sentence)


def _own_words(text: str) -> str:
    """A quotation is read only if it is what someone in the log said."""
    own = reading.unquoted(text)
    return text if own != text and "speech" in kinds_in(own) else own


def _is_doubted(hits: Sequence[Hit], is_labelled: bool) -> bool:
    """A doubt or an outside source governs what follows it, unless the sentence then turns to a decision.

    It also undoes a choice before it that is only implied: "switching to tins, not sure yet".
    """
    for doubt in (hit for hit in hits if hit.kind in ("unsure", "outside")):
        if any(hit.end <= doubt.start and hit.kind in STRONG - {"chosen"} for hit in hits):
            continue
        turn = next((hit.start for hit in hits if hit.kind == "but" and hit.start >= doubt.end), None)
        is_settled = turn is not None and any(hit.start >= turn and hit.kind in STATING for hit in hits)
        if not is_settled and not (is_labelled and doubt.start > _LABEL_REACH):
            return True
    return False


def is_aside(sentence: str) -> bool:
    """Whether it is a pleasantry or the day's business, which a turn may bring along with what matters."""
    signs = signs_of(sentence)
    return STRONG.isdisjoint(signs) and any(signs[sign] for sign in ("remark", "trivia", "anchored"))


def is_question(sentence: str) -> bool:
    return sentence.rstrip(" *_)）!！").endswith(("?", "？"))


def is_pinned(text: str, pins: tuple[str, ...]) -> bool:
    """A pin counts in the writer's own words, not in a quotation or after the name of an outside source."""
    if not any(pin.replace("\ufe0f", "") in text for pin in pins):
        return False
    own = reading.unquoted(text)
    own = text if "speech" in kinds_in(own) else own
    starts = [own.find(pin.replace("\ufe0f", "")) for pin in pins if words.has_whole_word(own, [pin])]
    return bool(starts) and "outside" not in kinds_in(own[: min(starts)] + " x")


def kinds_in(text: str) -> set[str]:
    return {hit.kind for hit in reading.read(text)}


@lru_cache(maxsize=1024)
def is_quoting(title: str) -> bool:
    """Whether what stands under this heading or lead is a stranger's words, or the assistant's."""
    return "quoting" in kinds_in(title[:400])


def labelled(line: str) -> tuple[str, str]:
    """`Decision: ship it` is a label and the rest."""
    found = LABEL.match(line)
    label = next(filter(None, found.groups()), "") if found else ""
    if not found or reading.length(label) > 4:
        return "", line
    return label, line[found.end() :].strip()


def speaker_of(line: str) -> tuple[str, str]:
    """`[19:02] Ana: hello` is a name and what she said."""
    name, said = labelled(_TIME_STAMP.sub("", line, count=1))
    return (name, said) if name and not weigh_title(name).points else ("", line)


@lru_cache(maxsize=1024)
def weigh_title(title: str) -> Rating:
    if not title:
        return Rating(0)
    read = reading.title(title)
    for kind, (points, category) in TITLE_WEIGHTS.items():
        if kind in read.kinds:
            return Rating(points if kind in read.heads or points < STATED else 1, category)
    return Rating(0)


def _weigh_titles(titles: Sequence[str]) -> Rating:
    """The innermost title that says anything."""
    return next((verdict for verdict in map(weigh_title, reversed(titles)) if verdict.points), Rating(0))


def is_lasting(text: str) -> bool:
    """Whether anything in the text reads as a decision, a preference, a rule, a lesson or a fact about someone."""
    labels = (labelled(line.strip())[0] for line in map(blocks.without_marker, text.splitlines()))
    return any(weigh_title(label).points >= STATED for label in labels) or bool(STRONG & kinds_in(text))
