"""How strongly one sentence asks to be remembered.

The cues in a sentence, its label and its headings each add or take away points, and `KEEP` points keep it.
One plain statement is enough; hints must agree. A question, a doubt or a stranger's words count for nothing.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from _dream.markdown import blocks, words

from . import reading
from .phrases import Hit, spaced

PEOPLE, PROJECTS, PREFERENCES, DECISIONS, EVENTS, LESSONS = range(6)  # the order of config.CATEGORIES

KEEP = 3
STATED, IMPLIED = 6, 4
# For each kind of cue: its points, how many times they count, and the category that it speaks for.
WEIGHTS: dict[str, tuple[float, int, int | None]] = {
    "learned": (STATED, 1, LESSONS),
    "decided": (STATED, 1, DECISIONS),
    "prefers": (STATED, 1, PREFERENCES),
    "person": (IMPLIED, 1, PEOPLE),
    "insight": (IMPLIED, 1, LESSONS),
    "rule": (IMPLIED, 1, PREFERENCES),
    "chosen": (IMPLIED, 1, DECISIONS),
    "event": (IMPLIED, 1, EVENTS),
    "setup": (IMPLIED, 1, DECISIONS),
    "work": (IMPLIED, 1, PROJECTS),
    "norm": (1.5, 2, PREFERENCES),
    "change": (1.5, 2, DECISIONS),
    "cause": (0.75, 3, LESSONS),
    "state": (0.5, 1, PROJECTS),
    "story": (-1, 1, None),
    "moment": (-2, 2, None),
    "status": (-2, 2, None),
    "trivia": (-4, 1, None),
    "unsure": (-2, 1, None),
    "echo": (-9, 1, None),
}
_ORDER = list(WEIGHTS)  # which settles a tie between categories
_POINTS = defaultdict(float, {kind: weight[0] for kind, weight in WEIGHTS.items()})
_HINTS = ("norm", "change", "cause")
_RECALLED = 2
_ANECDOTE = 8  # words
_SPECIFIC = 4  # words: "Never give up" does not say what
_LABEL_REACH = 30  # characters: a doubt further on than this qualifies a labelled statement, and does not undo it
# For each kind of heading or label, first things first: its points, and the category that it corresponds to.
TITLE_WEIGHTS: dict[str, tuple[float, int | None]] = {
    "open": (-3, None),
    "lesson": (STATED, LESSONS),
    "preference": (STATED, PREFERENCES),
    "decision": (STATED, DECISIONS),
    "events": (0, EVENTS),
    "people": (1.5, PEOPLE),
    "projects": (0, PROJECTS),
    "setup": (1, DECISIONS),
    "routine": (-1, None),
}
LABEL = re.compile(
    r"\W{0,4}?(?:\*\*([^*\n]{1,60})\*\*\s?[:：—–-]?|\[([^\]\n]{2,20})\](?!\()|【(.{1,20}?)】|([^:：\n]{1,40})(?::\s|:$|：))"
)
CHECKBOX = re.compile(r"\[(.)\] ")


class Rating(NamedTuple):
    points: float
    category: int | None = None


class Setting(NamedTuple):
    """What is known of a line before it is read."""

    pins: tuple[str, ...]
    titles: tuple[str, ...] = ()  # its headings and the labels above it, outermost first
    recalled: bool = False
    is_chat: bool = False


REFUSED = Rating(-99)
_UNSETTLED = Rating(*TITLE_WEIGHTS["open"])


def weigh(sentence: str, setting: Setting) -> Rating:
    """Its points, and the category that most of them speak for."""
    label, rest = labelled(sentence)
    if is_question(sentence) or not reading.length(rest):
        return REFUSED
    hits, by_label = _own_cues(sentence), weigh_title(label)
    if _is_doubted(hits, by_label.points >= STATED):
        return REFUSED
    counts = _counted(hits)
    strongest = max(map(_POINTS.__getitem__, counts), default=0)
    context = by_label._replace(points=by_label.points * 1.5) if by_label.points else _weigh_titles(setting.titles)
    if context.points < STATED and _only_sounds_lasting(sentence, counts, context, setting.is_chat):
        return Rating(0)
    if strongest >= IMPLIED:
        counts.pop("story", None)  # a lesson or a decision often comes with how it came about
    votes = _votes(counts, context)
    total = sum(votes.values()) + _by_shape(sentence, counts, has_cues=bool(hits))
    if _POINTS["cause"] <= strongest < IMPLIED and votes[None] >= _POINTS["story"]:
        total += _timelessness(rest, tells_story="story" in counts)
    if setting.is_chat and strongest < STATED and _is_errand(counts):
        total -= IMPLIED
    if not votes.pop(None) and setting.recalled and strongest > 0:
        total += _RECALLED
    return Rating(total, max(votes, key=votes.__getitem__, default=None))


def _only_sounds_lasting(sentence: str, counts: dict[str, int], context: Rating, is_chat: bool) -> bool:
    if context == _UNSETTLED and "decided" not in counts and "learned" not in counts:
        return True  # an option is worded like the rule that it would become
    hits = _own_cues(sentence)
    lesson = next((hit for hit in hits if hit.kind == "learned"), None)
    if (
        lesson
        and reading.length(sentence) <= _ANECDOTE
        and any(h.kind == "story" and h.start > lesson.end for h in hits)
    ):
        return True  # "turned out the cable was loose" tells what happened once
    return _is_of_the_day(hits, sentence) or (is_chat and _is_small_talk(sentence, counts))


def _votes(counts: dict[str, int], context: Rating) -> dict[int | None, float]:
    votes: dict[int | None, float] = {None: 0}  # the points against are no category's
    for kind in sorted(counts.keys() & WEIGHTS.keys(), key=_ORDER.index):
        points, limit, category = WEIGHTS[kind]
        votes[category] = votes.get(category, 0) + points * min(counts[kind], limit)
    votes[context.category] = votes.get(context.category, 0) + context.points
    return votes


def _by_shape(sentence: str, counts: dict[str, int], has_cues: bool) -> float:
    """The points for its length, its checkbox and its emphasis."""
    label, rest = labelled(sentence)
    size = reading.length(rest)
    points = 0.5 * (size >= 7) + 0.5 * (size >= 9)
    if size < 2 and ("status" in counts or not weigh_title(label).points):
        points -= STATED
    if box := CHECKBOX.match(sentence):
        points -= KEEP if box[1] in "xX" else KEEP + STATED  # a task, and more so an open one
    if label and "**" in sentence[:6] and size >= 4 and not has_cues and not reading.has_table(sentence):
        points += KEEP  # in a language without a table, the writer's own emphasis is all there is to go by
    return points


def _is_of_the_day(hits: Sequence[Hit], sentence: str) -> bool:
    """What is chosen or preferred is for the next hours: "chose the early train for tomorrow"."""
    cue = next((hit for hit in hits if _is_strong(hit)), None)
    if cue is None or any(hit.kind in ("binding", "standing", "learned", "insight") for hit in hits):
        return False
    text = spaced(reading.respelled(reading.unquoted(sentence)))
    gaps = (text[cue.end : hit.start].split() for hit in hits if hit.kind == "soon")
    return any(len(gap) > 1 and "," not in gap for gap in gaps)


def _is_small_talk(sentence: str, counts: dict[str, int]) -> bool:
    """Talk is full of "so", "really" and "always", so there a hint or two do not add up."""
    if any(_POINTS[kind] >= STATED for kind in counts):
        return False
    if _is_cheering(sentence) and not {"me", "chosen"} <= counts.keys():
        return True
    if counts.keys() & {"command", "binding", "rule", "chosen", "person", "setup", "work", "event"}:
        return False
    is_own = "me" in counts or "pronoun" not in counts  # not a remark on what the other has just said
    return not (is_own and ("insight" in counts or counts.get("norm", 0) > 1))


def _is_errand(counts: dict[str, int]) -> bool:
    """An order for now: it has no word of habit, and brings no lesson."""
    return "command" in counts and counts.keys().isdisjoint(("standing", "insight"))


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
    is_advice = "you" in kinds_in(rest) and "me" not in kinds and "speech" not in kinds
    is_specific = reading.length(rest) >= _SPECIFIC
    return bool(kinds & {"rule", "prefers"}) and is_specific and not is_advice and not _is_cheering(sentence)


def _timelessness(text: str, tells_story: bool) -> float:
    """A rule or a lesson ends in the present, and tends to bring its reason or its exception. A report does not."""
    clauses = [clause for clause in spaced(text).split(" , ") if reading.length(clause) >= 2]
    ending = kinds_in(clauses[-1]) if tells_story and len(clauses) > 1 else set()
    if text.endswith((":", "：")) or (tells_story and ("story" in ending or ending.isdisjoint(_HINTS))):
        return 0
    return 1.5 if len(clauses) > 1 else 0.5


def _own_cues(sentence: str) -> Sequence[Hit]:
    """A quotation is read only if it is what someone in the log said."""
    hits = reading.read(reading.unquoted(sentence))
    return reading.read(sentence) if any(hit.kind == "speech" for hit in hits) else hits


def _counted(hits: Sequence[Hit]) -> dict[str, int]:
    """Words count once for a sentence and once against it, by the weightiest phrase that holds them."""
    counts: dict[str, int] = {}
    taken: dict[bool, set[int]] = {True: set(), False: set()}
    for start, end, kind in sorted(hits, key=lambda hit: -abs(_POINTS[hit.kind])):
        if points := _POINTS[kind]:
            if start in taken[points > 0] or end - 1 in taken[points > 0]:
                continue
            taken[points > 0].update(range(start, end))
            if points >= STATED:
                taken[False].add(start)  # "Decided to" is no report of a chore
        counts[kind] = counts.get(kind, 0) + 1
    return counts


def _is_doubted(hits: Sequence[Hit], is_labelled: bool) -> bool:
    """A doubt or an outside source governs what follows it, unless the sentence then turns to a decision."""
    for doubt in (hit for hit in hits if hit.kind in ("unsure", "outside")):
        if any(hit.end <= doubt.start and _is_strong(hit) for hit in hits):
            continue
        turn = next((hit.start for hit in hits if hit.kind == "but" and hit.start >= doubt.end), None)
        is_settled = turn is not None and any(hit.start >= turn and _is_strong(hit, STATED) for hit in hits)
        if not is_settled and not (is_labelled and doubt.start > _LABEL_REACH):
            return True
    return False


def _is_strong(hit: Hit, least: float = IMPLIED) -> bool:
    return _POINTS[hit.kind] >= least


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
    return any(weigh_title(label).points >= STATED for label in labels) or any(map(_is_strong, reading.read(text)))
