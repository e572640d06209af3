"""What in a log is worth keeping: which lines and sentences of a note, and under what subject."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from _dream.markdown import blocks, words
from _dream.markdown.source_block import SourceBlock

from .languages import reading
from .languages.evidence import (
    LABEL,
    REFUSED,
    Rating,
    Setting,
    is_aside,
    is_clear_rule,
    is_pinned,
    is_question,
    is_quoting,
    kinds_in,
    labelled,
    speaker_of,
    weigh,
    weigh_title,
)
from .languages.terms import terms_of
from .languages.weights import KEEP, LESSONS, PREFERENCES, PROJECTS, STATED

_SHORT_LINE = 35  # words: up to here a line is one thought, and is kept whole
_FULL_SENTENCE = 5  # words
_MAX_CHILDREN = 12
_DETAIL = Setting((), is_vouched_for=True)
_TURN_STAMP = re.compile(r"\[[^\]\n]{0,20}\d{4}-\d\d-\d\d[^\]\n]{0,30}\]\s*")
_CLOCK = re.compile(r"\[?\d\d?:\d\d\]?(?: [-–—])? +")


class Fact(NamedTuple):
    text: str  # one entry's Markdown, without its bullet, in the source's own words
    subject: str  # what it is about, where the text does not say
    category: int  # an index into config.CATEGORIES
    importance: int  # 0 to 10


class _Line(NamedTuple):
    text: str
    children: list[_Line]


def facts(
    source_block: SourceBlock, pins: tuple[str, ...], is_overheard: bool = False, is_acknowledged: bool = False
) -> list[Fact]:
    """What to keep of one block: usually nothing, or one fact. A `user:` turn is chat wherever it stands."""
    if source_block.origin.is_outside or any(map(is_quoting, source_block.headings)):
        return []
    text = blocks.without_comments(source_block.text)
    if any("confided" in kinds_in(part) for part in (*source_block.headings, text.partition("\n")[0])):
        return []
    setting = Setting(
        pins, source_block.headings, source_block.weight > 0, is_chat=is_overheard, is_overheard=is_overheard
    )
    if source_block.kind == "learning":
        found = _learning(text, pins) if source_block.weight > 0 else []
    elif source_block.kind == "turn":
        found = _turn(text, Setting(pins, (), setting.is_vouched_for, is_chat=True, is_acknowledged=is_acknowledged))
    elif source_block.kind == "row":
        found = _row(text, source_block.context, setting)
    elif source_block.kind == "heading":
        statement = _CLOCK.sub("", text.strip("# \n"), count=1)
        found = list(_from_line(_Line(statement, []), setting._replace(titles=source_block.headings[:-1])))
    elif source_block.kind in ("item", "paragraph"):
        found = [fact for line in _before_quotation(_outline(text)) for fact in _from_line(line, setting)]
    else:
        found = []  # a plan is working state, and a fence is a program's words
    return [fact for fact in found if "[secret]" not in fact.text and "confided" not in kinds_in(fact.text)]


def opens_quotation(source_block: SourceBlock) -> bool:
    """Whether the list or the paragraph after it is someone else's words."""
    if source_block.kind == "turn":
        return source_block.text.startswith("assistant:")
    is_speech = source_block.text.partition(":")[0].strip("*_").lower() == "assistant"
    return source_block.kind == "paragraph" and (is_speech or _leads_quotation(source_block.text.rpartition("\n")[2]))


def names_its_subject(text: str) -> bool:
    """Whether an entry would say the same under any heading."""
    said = re.sub(words.ISO_DATE, "", blocks.without_marker(text))
    return reading.length(said) >= _FULL_SENTENCE and kinds_in(said).isdisjoint(("pronoun", "headless"))


def category_of(heading: str) -> int | None:
    """Which of the six categories an owner's own heading corresponds to."""
    return weigh_title(heading).category


def is_general(heading: str) -> bool:
    """Whether any fact of its category may go under it: true of "People", and not of "Family" or "About Ana"."""
    read = reading.title(heading)
    return not read.subject and "narrow" not in read.kinds


def is_standing_rule(text: str) -> bool:
    """Whether an entry says how things are to be done from now on, which an agent must see without searching."""
    lines = _outline(blocks.without_comments(text))[:1]
    return any(is_clear_rule(part) for line in lines for part in reading.sentences(line.text))


def with_antecedent(fact: Fact, before: SourceBlock) -> Fact:
    """ "She prefers tea" is about whoever the block before it names, so that sentence comes along."""
    lines = _outline(blocks.without_comments(before.text)) if before.kind in ("item", "paragraph") else []
    if "someone" not in kinds_in(fact.text) or len(lines) != 1 or lines[0].text.startswith((">", "~~", "[")):
        return fact
    sentence = reading.sentences(lines[0].text)[-1].strip()
    if reading.length(sentence) > _SHORT_LINE or "[secret]" in sentence or "outside" in kinds_in(lines[0].text):
        return fact
    # Whoever gives the writer orders is the owner, and needs no introduction.
    if "me" in kinds_in(fact.text) or not _names_someone(sentence):
        return fact
    return fact._replace(text=sentence + (" " if sentence.endswith((*".!?。！？",)) else ". ") + fact.text)


def _names_someone(sentence: str) -> bool:
    """Any first word has a capital, so it is a name only if a verb follows it."""
    hits = reading.read(sentence)
    if any(hit.kind == "trivia" for hit in hits):
        return False
    if not sentence.isascii():
        return True
    first, _, rest = sentence.partition(" ")
    is_subject = any(hit.kind in ("story", "state") and hit.start == len(first) + 2 for hit in hits)
    return is_subject or any(term.is_name and not term.role for term in terms_of(f"x {rest}", None))


def importance(text: str, pins: tuple[str, ...]) -> int:
    """Of an entry that is already in memory. Someone chose to keep it, so it is never worth nothing."""
    if words.has_whole_word(text, pins):
        return 10
    lines = _outline(blocks.without_comments(text))[:1]
    points = [weigh(part, Setting(pins)).points for line in lines for part in reading.sentences(line.text)]
    return _importance(max(points, default=0))


def _importance(points: float) -> int:
    return max(2, min(9, int(3.5 + points / 2)))


# The shapes that notes come in.


def _learning(text: str, pins: tuple[str, ...]) -> list[Fact]:
    """Its summary, or else its title if that says enough."""
    summary = re.search(r"(?m)^Summary: (.+(?:\n(?!(?:Details|Suggested action|Error):)\w.*)*)", text)
    title = re.match(r"[A-Z]{2,8}-\S+ (.+?)(?: \(\w+ priority\))?(?:\n|$)", text)
    said = title[1] if title and reading.length(title[1]) >= 4 else ""
    said = summary[1] if summary else said
    kept = " ".join(blocks.without_marker(said).split())
    return [Fact(kept, "", LESSONS, max(8, importance(kept, pins)))] if kept else []


def _turn(text: str, setting: Setting) -> list[Fact]:
    speaker, _, said = text.partition(":")
    if speaker.strip().lower() != "user":
        return []
    said = said.strip()
    if said.startswith('"') and said.endswith('"') and '"' not in said[1:-1].replace('\\"', ""):
        said = said[1:-1].replace("\\n", "\n").replace('\\"', '"')  # some hosts write a turn as a JSON string
    said = _TURN_STAMP.sub("", said, count=1)
    first = said.partition("\n")[0]
    if "outside" in kinds_in(first) or _leads_quotation(first):
        said = first  # the rest is pasted
    spoken = (block.text for block in blocks.entries(said) if block.kind in ("item", "paragraph"))
    return [fact for part in spoken for line in _outline(part) for fact in _from_line(line, setting)]


def _row(text: str, head: str, setting: Setting) -> list[Fact]:
    """Tables mostly compare or report, so a row needs a plain statement, or a title that vouches for it."""
    names, cells = (
        [cell.strip() for cell in re.split(r"(?<!\\)\|", row.strip().strip("|"))]
        for row in (head.partition("\n")[0], text)
    )
    named = list(zip(names + [""] * len(cells), cells))
    line = "; ".join(f"{name}: {cell}" if name else cell for name, cell in named if cell)
    vouching = [name for name, cell in named if words.tokens(cell) and weigh_title(name).points >= STATED]
    verdict = weigh(", ".join(cells), setting._replace(titles=(*setting.titles, *vouching[:1]), is_vouched_for=False))
    if is_pinned(line, setting.pins) or verdict.points >= STATED:
        return [_fact(line, verdict, setting)]
    return []


def _outline(text: str) -> list[_Line]:
    """Lines with their children. A wrapped line is made whole again, and fenced code is left out."""
    flat: list[tuple[int, str]] = []
    in_fence = is_open = False
    for raw in text.splitlines():
        line = blocks.without_marker(raw).strip()
        if line.startswith(("```", "~~~")):
            in_fence, is_open = not in_fence, False
            continue
        if line and not in_fence:
            is_item = line != raw.strip()
            if is_open and not is_item and not LABEL.match(line):
                flat[-1] = flat[-1][0], flat[-1][1] + " " + line
            else:
                flat.append((len(raw) - len(raw.lstrip()), line))
        # Only a long line that stops short of a sentence's end has been wrapped.
        is_open = not in_fence and len(line.encode()) >= 40 and not line.endswith((*".!?。！？:：", '."'))
    top = _Line("", [])
    path = [(-1, top)]
    for depth, line in flat:
        while path[-1][0] >= depth or len(path) > 8:
            path.pop()
        path[-1][1].children.append(_Line(line, []))
        path.append((depth, path[-1][1].children[-1]))
    return top.children


def _leads_quotation(line: str) -> bool:
    return line.rstrip("*_ ").endswith((":", "：")) and is_quoting(line)


def _before_quotation(lines: list[_Line]) -> Iterator[_Line]:
    return takewhile(lambda line: not _leads_quotation(line.text), lines)


def _from_line(line: _Line, setting: Setting) -> Iterator[Fact]:
    if line.children and _leads_quotation(line.text):
        return
    if line.children and _is_title(line.text, setting.pins):
        inner = setting._replace(titles=(*setting.titles, line.text))
        if "outside" not in kinds_in(line.text + " , x") and not is_quoting(line.text):
            yield from (fact for child in line.children for fact in _from_line(child, inner))
        return
    kept = list(_passages(line.text, setting))
    if kept and len(details := list(_details(line, setting))) <= _MAX_CHILDREN:
        text, verdict = kept.pop()
        kept.append(("\n".join([text, *details]), verdict))
        line = line._replace(children=[])
    yield from (_fact(text, verdict, setting) for text, verdict in kept)
    if not line.children or "outside" in kinds_in(line.text):
        return
    inner = setting._replace(titles=(*setting.titles, labelled(line.text)[0]))
    for fact in (fact for child in line.children for fact in _from_line(child, inner)):
        if "[secret]" not in line.text and (not _subject("", inner.titles) or "pronoun" in kinds_in(fact.text)):
            # Only its parent says what it is about.
            fact = fact._replace(text=line.text + "\n  - " + fact.text.replace("\n", "\n  "))
        yield fact


def _is_title(line: str, pins: tuple[str, ...]) -> bool:
    """Whether a parent only names what its children are about."""
    if is_pinned(line, pins):
        return False
    return not labelled(line)[1] or (reading.length(line) <= 4 and weigh(line, Setting(pins)).points < KEEP)


def _details(line: _Line, setting: Setting, indent: str = "  ") -> Iterator[str]:
    """The children of a kept line, less those that are plainly chatter."""
    for child in line.children:
        is_needed = line.text.endswith((":", "：")) or is_pinned(child.text, setting.pins)
        is_needed = is_needed or "unsure" in kinds_in(child.text)  # it may qualify its parent
        below = list(_details(child, setting, indent + "  "))
        if "[secret]" not in child.text and (is_needed or below or weigh(child.text, _DETAIL).points >= 0):
            yield from (f"{indent}- {child.text}", *below)


def _passages(line: str, setting: Setting) -> Iterator[tuple[str, Rating]]:
    """The runs of whole sentences in one line that are worth keeping."""
    if line.startswith((">", "~~")) and not line.startswith("> [!"):
        return
    if setting.is_overheard and not speaker_of(line)[0]:
        setting = setting._replace(is_overheard=False)  # a note beside the conversation
    parts = reading.sentences(line)
    verdicts = _weigh_each(parts, setting)
    if not verdicts:
        return
    is_short = reading.length(line) <= _SHORT_LINE
    keep = _asking(parts, verdicts, setting)
    if is_short and len(parts) > 1:
        if not any(keep) and REFUSED not in verdicts:
            verdicts = [weigh(line, setting)] * len(parts)  # a story and its moral may count only together
        if any(_asking(parts, verdicts, setting)):
            keep = [kept or _belongs(part, setting) for kept, part in zip(keep, parts)]
    for text, best in _runs(parts, verdicts, _with_context(parts, keep)):
        is_wanted = best.points >= KEEP or is_pinned(text, setting.pins)
        if is_wanted and not _is_passing(line if is_short else text, best) and not _dangles(text, setting):
            yield text, best


def _runs(parts: list[str], verdicts: list[Rating], keep: list[bool]) -> Iterator[tuple[str, Rating]]:
    """Kept sentences that follow one another, with the best of their ratings. A masked one ends a run."""
    for is_kept, run in groupby(range(len(parts)), lambda at: keep[at] and "[secret]" not in parts[at]):
        if is_kept:
            places = list(run)
            best = max((verdicts[at] for at in places), key=lambda verdict: verdict.points)
            yield "".join(parts[at] for at in places).strip(), best


def _weigh_each(parts: list[str], setting: Setting) -> list[Rating]:
    """The first sentence's label holds for the others. If it brings in a stranger, none of them counts."""
    if not parts:
        return []
    first = weigh(parts[0], setting)
    if len(parts) > 1 and first == REFUSED and "outside" in kinds_in(parts[0]):
        return []
    under_label = setting._replace(titles=(*setting.titles, labelled("".join(parts))[0]))
    return [first, *(weigh(part, under_label) for part in parts[1:])]


def _asking(parts: list[str], verdicts: list[Rating], setting: Setting) -> list[bool]:
    return [verdict.points >= KEEP or is_pinned(part, setting.pins) for part, verdict in zip(parts, verdicts)]


def _belongs(sentence: str, setting: Setting) -> bool:
    """Whether it is part of a short line's one thought."""
    return not is_question(sentence) and not (setting.is_chat and is_aside(sentence))


def _with_context(parts: list[str], keep: list[bool]) -> list[bool]:
    """The sentences that are kept, and those without which they cannot be understood."""
    leaning = [kept and (reading.length(part) < 4 or "pronoun" in kinds_in(part)) for kept, part in zip(keep, parts)]
    return [kept or is_leant_on for kept, is_leant_on in zip(keep, [*leaning[1:], False])]


def _is_passing(text: str, verdict: Rating) -> bool:
    """An order with an end is no preference."""
    return verdict.category in (PREFERENCES, None) and "bounded" in kinds_in(text)


def _dangles(text: str, setting: Setting) -> bool:
    """In chat, "it" and "that" mean something in another turn, which memory will not have."""
    if not setting.is_chat or is_pinned(text, setting.pins):
        return False
    return all(map(_leans_on_a_pronoun, reading.sentences(text)))


def _leans_on_a_pronoun(sentence: str) -> bool:
    opening, _, rest = sentence.partition(", ")
    said = rest if rest and reading.length(opening) == 1 else sentence  # less an "ok," or a "great,"
    return reading.length(said) <= _FULL_SENTENCE + 2 and "pronoun" in kinds_in(said)


def _fact(text: str, verdict: Rating, setting: Setting) -> Fact:
    has_pin = words.has_whole_word(text, setting.pins)
    fallback = PREFERENCES if has_pin else PROJECTS
    category = fallback if verdict.category is None else verdict.category
    return Fact(text, _subject(text, setting.titles), category, 10 if has_pin else _importance(verdict.points))


def _subject(text: str, titles: Sequence[str]) -> str:
    """The two innermost titles that name something which the text does not."""
    said = set(words.tokens(reading.respelled(text)))
    read = (reading.title(title) for title in titles if "[secret]" not in title)
    particular = [title for title in read if title.subject]
    unsaid = (title.subject for title in particular[-2:] if not said.issuperset(words.tokens(title.naming)))
    return " / ".join(dict.fromkeys(unsaid))
