"""What in one block of a log is worth keeping: which lines and sentences, and under what subject."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from _dream.markdown import blocks, words
from _dream.markdown.source_block import SourceBlock

from . import phrases, weights

_SHORT_LINE = 35  # words: up to here a line is one thought
_MAX_DEPTH = 8  # of nested lists
_MAX_DETAILS = 12
_CHATTER = -3.5  # points under which a sentence does not come along with its neighbour or its parent
_VOUCHED = 5.0  # points from a heading such as "Decisions"
_STATED = 2.5  # points from a plain "decided" or "prefers", which the table would ask to say more
_HINTED = 2.0  # points from searches that keep finding a block, or from an assistant that takes note of a turn
_REFUSED = -99.0

LABEL = re.compile(r"\*\*([^*\n]{1,60})\*\*\s?[:：—–-]?\s*|([^:：\n]{1,30})(?:: |:$|：)")
STAMP = re.compile(r"^(?:\[[^\]\n]{0,40}\d[:-]\d\d[^\]\n]{0,30}\]|\d\d?:\d\d(?: [-–—])?) +")
_QUOTED = re.compile(r'`[^`\n]*`|"[^"\n]*"|[„“「][^„“”」\n]*[“”」]')


class Fact(NamedTuple):
    text: str  # one entry's Markdown, without its bullet, in the source's own words
    subject: str  # what it is about, where the text does not say
    category: int  # an index into config.CATEGORIES
    importance: int  # 2 to 9, or 10 for a pin


class Setting(NamedTuple):
    """What is known of a line before it is read."""

    pins: tuple[str, ...]
    corrects: Callable[[str, str], bool]  # whether a sentence on a subject changes what the index says
    titles: tuple[str, ...] = ()  # its headings and the labels above it, outermost first
    is_chat: bool = False
    is_hinted: bool = False


def facts(source: SourceBlock, setting: Setting) -> list[Fact]:
    """What to keep of one block: usually nothing, or one fact."""
    text = source.text
    if source.kind == "learning":
        summary = re.search(r"(?m)^Summary: (.+)", text) or re.match(r"\S+ (.+?)(?: \(\w+ priority\))?(?:\n|$)", text)
        if not summary or source.weight <= 0 or "[secret]" in summary[1]:
            return []
        return [Fact(blocks.without_marker(summary[1]), "", weights.LESSONS, 8)]
    if source.kind == "turn" and text.startswith("user:"):
        text = text.removeprefix("user:").strip()
        if text.startswith('"') and text.endswith('"'):  # some hosts write a turn as a JSON string
            text = text[1:-1].replace("\\n", "\n").replace('\\"', '"')
        return list(_from_text(STAMP.sub("", text), setting._replace(titles=(), is_chat=True)))
    if source.kind == "row":
        names, cells = (re.split(r"(?<!\\)\|", row.strip().strip("|")) for row in (source.context, text))
        named = {name.strip(): cell.strip() for name, cell in zip(names, cells) if cell.strip()}
        columns = [name for name in named if phrases.title(name).vouches]
        line = "; ".join(f"{name}: {cell}" for name, cell in named.items())
        found = _from_line(line, "", setting._replace(titles=(*setting.titles, *columns)))
        return [fact for fact in found if columns or fact.importance > 7]  # tables mostly compare or report
    if source.kind == "heading":
        return list(_from_line(STAMP.sub("", text.strip("# ")), "", setting._replace(titles=setting.titles[:-1])))
    if source.kind == "item" and "\n" not in text:
        return list(_from_line(blocks.without_marker(text).strip(), "", setting))
    return list(_from_text(text, setting)) if source.kind in ("item", "paragraph") else []


def importance(text: str, pins: tuple[str, ...]) -> int:
    """How clearly a text is worded as something lasting."""
    return 10 if words.has_whole_word(text, pins) else max(2, min(9, round(5 + weights.points(text))))


def is_standing_rule(text: str) -> bool:
    """Whether a text says how things are to be done from now on, which an agent must see without searching."""
    for sentence in words.sentences(blocks.without_marker(text).partition("\n")[0]):
        lower = sentence.lower().replace("*", "")
        if phrases.RULE.search(lower) and length(sentence) >= 4 and not is_question(sentence):
            is_order = not sentence.endswith(("!", "！")) and weights.category(sentence) != weights.LESSONS
            if is_order or "from now on" in lower:
                return True
    return False


def is_question(sentence: str) -> bool:
    return sentence.rstrip(" *_)）!！").endswith(("?", "？"))


def label_of(line: str) -> str:
    """The "Decision" of "Decision: ship it"."""
    found = LABEL.match(line)
    return (found[1] or found[2]) if found else ""


def length(text: str) -> float:
    """In words. A character of an unspaced script is about half of one."""
    return (
        text.count(" ") + 1 if text.isascii() else sum(0.55 if token >= "\u3040" else 1 for token in words.tokens(text))
    )


def _lines(text: str) -> Iterator[tuple[str, str]]:
    """Each line, made whole where it was wrapped, with the Markdown that is nested in it. Code is left out."""
    for block in blocks.entries(text):
        first, *rest = blocks.without_marker(block.text).split("\n")
        if block.kind not in ("item", "paragraph") or first.lstrip().startswith((">", "~~")):
            continue
        lines = [first.strip()]
        while rest and rest[0].strip() and blocks.without_marker(rest[0]) == rest[0] and "```" not in rest[0]:
            line = rest.pop(0).strip()
            # Only a long line that stops short of a sentence's end has been wrapped.
            if len(lines[-1]) >= 40 and lines[-1][-1] not in ".!?:。！？：" and not label_of(line):
                line = f"{lines.pop()} {line}"
            lines.append(line)
        yield from ((line, "") for line in lines[:-1])
        yield lines[-1], blocks.dedent(rest) if "".join(rest).strip() else ""


def _from_text(text: str, setting: Setting) -> Iterator[Fact]:
    if len(setting.titles) < _MAX_DEPTH:
        for line, nested in _lines(text):
            yield from _from_line(line, nested, setting)


def _from_line(line: str, nested: str, setting: Setting) -> Iterator[Fact]:
    """A kept line takes its details along. Under another, a child is judged for itself, and keeps its parent."""
    kept = list(_passages(line, setting))
    details = _details(nested, line.endswith((":", "："))) if kept and nested else []
    if kept and len(details) <= _MAX_DETAILS:
        yield from kept[:-1]
        yield kept[-1]._replace(text="\n".join([kept[-1].text, *details]))
        return
    yield from kept
    if nested and length(line) <= 4:
        yield from _from_text(nested, setting._replace(titles=(*setting.titles, line)))
    elif nested and "[secret]" not in line:
        for fact in _from_text(nested, setting._replace(titles=(*setting.titles, ""))):
            yield fact._replace(text=line + "\n  - " + fact.text.replace("\n", "\n  "))


def _details(nested: str, are_announced: bool) -> list[str]:
    """The nested lines, less those that are plainly chatter."""
    lines = [line for line in nested.split("\n") if blocks.without_marker(line) != line and "[secret]" not in line]
    return [f"  {line}" for line in lines if are_announced or weights.points(blocks.without_marker(line)) > _CHATTER]


def _passages(line: str, setting: Setting) -> Iterator[Fact]:
    """The runs of whole sentences in one line that are worth keeping."""
    titles = [phrases.title(title) for title in (*setting.titles, label_of(line)) if "[secret]" not in title]
    heading = next((title for title in reversed(titles) if title.kind), phrases.title(""))
    subject = " / ".join([title.subject for title in titles[:-1] if title.subject][-2:])
    sentences = words.sentences(line)
    points = [_points(sentence, heading, subject, setting) for sentence in sentences]
    keep = [own > 0 for own in points]
    is_one_thought = len(sentences) > 1 and length(line) <= _SHORT_LINE  # a story and its moral may count only together
    if is_one_thought and (any(keep) or (min(points) > _REFUSED and _points(line, heading, subject, setting) > 0)):
        keep = [own > (_CHATTER if setting.is_chat else _REFUSED) for own in points]
    for at in range(1, len(sentences)):
        if keep[at] and points[at - 1] > _REFUSED and phrases.PRONOUN.match(sentences[at].lower()):
            keep[at - 1] = True
    for is_kept, run in groupby(zip(keep, sentences), lambda pair: pair[0]):
        if is_kept:
            text = " ".join(sentence for _, sentence in run)
            category = heading.category if heading.vouches else None
            yield Fact(
                text,
                "" if words.stems(subject) <= words.stems(text) else subject,
                weights.category(text) if category is None else category,
                importance(text, setting.pins),
            )


def _points(sentence: str, heading: phrases.Title, subject: str, setting: Setting) -> float:
    """Above 0, the sentence is kept."""
    lower = sentence.lower()
    if "[secret]" in sentence or (phrases.BOUNDED.search(lower) and phrases.RULE.search(lower)):
        return _REFUSED
    if words.has_whole_word(_QUOTED.sub("", sentence), setting.pins):
        return _VOUCHED
    if is_question(sentence) or sentence.startswith("[ ]") or heading.kind == "open":
        return _REFUSED
    if (
        setting.is_chat
        and length(sentence) <= 7
        and phrases.PRONOUN.search(lower)
        and not phrases.PERSONAL.search(lower)
    ):
        return _CHATTER  # "it" is in another turn, which memory will not have
    points = weights.points(sentence, setting.is_chat) + _HINTED * setting.is_hinted
    if (stated := phrases.STATED.search(lower)) and not phrases.DOUBT.search(lower):
        points += 0 if phrases.NEGATION.search(lower[: stated.start()]) else _STATED
    if heading.vouches and not re.match(r"(?:none|nothing|still open|keine|nichts)\b|暂?无", lower):
        points += _VOUCHED
    elif heading.kind == "routine":
        points -= 1
    if points > -_VOUCHED and weights.is_foreign(sentence):
        return _VOUCHED if sentence.startswith("**") else _CHATTER  # the writer's emphasis is all there is to go by
    return _VOUCHED if points <= 0 and setting.corrects(sentence, subject) else points
