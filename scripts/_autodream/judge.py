"""What in a log is worth keeping: whose words, which lines and sentences, and under what subject."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from _dream.markdown import blocks, words
from _dream.markdown.source_block import SourceBlock

from . import phrases, weights

_SHORT_LINE = 35  # words: up to here a line is one thought
_MIN_TURNS = 3  # by each of two names, for a log to be a conversation
_OWN_MATTER = 3  # content words after a request for secrecy, from which it is about its own block
_CHATTER = -3.5  # points under which a sentence does not come along with its neighbour
_VOUCHED = 5.0  # points from a heading such as "Decisions"
_STATED = 2.5  # points from a plain "decided" or "prefers", which the table would ask to say more
_HINTED = 2.0  # points from searches that keep finding a block, or from an assistant that takes note of a turn
_REFUSED = -99.0

LABEL = re.compile(r"\*\*([^*\n]{1,60})\*\*\s?[:：—–-]?\s*|([^:：\n]{1,30})(?:: |:$|：)")
STAMP = re.compile(r"^(?:\[[^\]\n]{0,40}\d[:-]\d\d[^\]\n]{0,30}\]|\d\d?:\d\d(?: [-–—])?) +")
_NESTED = re.compile(r"\n(?=[ \t]*(?:[-*+•] |\d+[.)] |```|~~~|\n))")
# A long line that stops in mid-sentence.
_WRAPPED = re.compile(r"(?<=[^\n]{39}[^\n.!?:。！？：])\n *(?![^:\n]{1,30}: )")
_LIVELY = set("!?！？")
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


def facts_in(sources: Sequence[SourceBlock], setting: Setting) -> Iterator[tuple[tuple[SourceBlock, ...], Fact, bool]]:
    """Yield each fact, after the blocks that it cites, and whether it is the owner's and not something overheard."""
    for _, of_one_log in groupby(sources, lambda source: source.path):
        log = list(of_one_log)
        barred, is_overheard = _barred(log), _is_conversation(log)
        for at, source in enumerate(log):
            if at in barred:
                continue
            is_noted = at + 1 < len(log) and bool(phrases.NOTED.match(log[at + 1].text.lower()))
            here = Setting(setting.pins, setting.corrects, source.headings, is_overheard, source.weight > 0 or is_noted)
            for fact in facts(source, here):
                lead = _antecedent(fact, log[at - 1], source) if at and at - 1 not in barred else ""
                cited = (source, log[at - 1]) if lead else (source,)
                yield cited, fact._replace(text=lead + fact.text), not is_overheard


def asks_for_secrecy(text: str) -> re.Match[str] | None:
    """Find where a text says "off the record" or "don't save that"."""
    return phrases.CONFIDED.search(text.lower()) or phrases.UNSAID.search(text.lower())


def _barred(log: list[SourceBlock]) -> set[int]:
    """Return the positions of what is outside or suspect, what the assistant said, and what is off the record."""
    barred = set()
    is_answer = is_confided = is_closed = False
    previous = 0  # the last block that is not the assistant's
    for at, source in enumerate(log):
        above = log[at - 1]
        if not at or source.headings != above.headings:
            is_closed = any(phrases.ASSISTANT.match(title) or asks_for_secrecy(title) for title in source.headings)
            if not all(title in above.headings or title in above.text for title in source.headings):
                is_answer, is_confided, previous = False, False, at
        is_answer = is_answer and source.kind == "item" and source.line - above.last_line <= 2
        is_answer = is_answer or bool(phrases.ASSISTANT.match(source.text))
        if is_answer or is_confided or not source.origin.is_trusted or is_closed:
            barred.add(at)
        if is_answer:
            continue
        is_confided = is_confided and source.kind == "turn"  # in chat it holds from here on, and in notes for one more
        if request := asks_for_secrecy(source.text):
            lower = source.text.lower()
            is_bare = len(words.terms(lower[request.end() :])) < _OWN_MATTER
            refers_back = phrases.BACKWARDS.search(lower[: request.end()]) or (is_bare and request.re is phrases.UNSAID)
            barred.update((at, previous) if refers_back else (at,))
            is_confided = is_confided or lower.endswith((":", "：")) or (is_bare and not refers_back)
        previous = at
    return barred


def _is_conversation(log: list[SourceBlock]) -> bool:
    """Whether named people talk to each other in it. Nothing says which of them is the owner."""
    turns: Counter[str] = Counter()
    for source in log:
        if source.kind == "turn" or not re.search("[:：]", source.text):
            continue
        for line in source.text.split("\n"):
            name = label_of(STAMP.sub("", blocks.without_marker(line)))
            if name and not phrases.title(name).kind and (phrases.PERSONAL.search(line.lower()) or _LIVELY & set(line)):
                turns[name] += 1
    return sum(count >= _MIN_TURNS for count in turns.values()) > 1


def _antecedent(fact: Fact, before: SourceBlock, source: SourceBlock) -> str:
    """Return the sentence above "She prefers tea" that says who she is."""
    lower = fact.text.lower()
    if not phrases.SOMEONE.match(lower) or phrases.PERSONAL.search(lower) or before.kind not in ("item", "paragraph"):
        return ""
    sentence = words.sentences(blocks.without_marker(before.text))[-1]
    is_neighbour = before.headings == source.headings and source.line - before.line <= 2
    if not is_neighbour or "[secret]" in sentence or not phrases.NAMED.search(sentence):
        return ""
    return sentence + (" " if sentence[-1] in ".!?。！？" else ". ")


def facts(source: SourceBlock, setting: Setting) -> list[Fact]:
    """Return what to keep of one block: usually nothing, or one fact."""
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
        found = _passages(line, setting._replace(titles=(*setting.titles, *columns)))
        return [fact for fact in found if columns or fact.importance > 7]  # tables mostly compare or report
    if source.kind == "heading":
        return list(_passages(STAMP.sub("", text.strip("# ")), setting._replace(titles=setting.titles[:-1])))
    if source.kind == "item" and "\n" not in text:  # most blocks, which need no second parse
        return list(_passages(blocks.without_marker(text).strip(), setting))
    return list(_from_text(text, setting)) if source.kind in ("item", "paragraph") else []


def importance(text: str, pins: tuple[str, ...]) -> int:
    """Return how clearly a text is worded as something lasting."""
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
    """Return the "Decision" of "Decision: ship it"."""
    found = LABEL.match(line)
    return (found[1] or found[2]) if found else ""


def length(text: str) -> float:
    """Count words. A character of an unspaced script is about half of one."""
    return sum(0.55 if token >= "\u3040" else 1 for token in words.tokens(text))


def _from_text(text: str, setting: Setting) -> Iterator[Fact]:
    """Yield the facts of some Markdown, line by line. Code and quotations are left out."""
    for block in blocks.entries(text):
        if block.kind not in ("item", "paragraph") or blocks.without_marker(block.text).startswith((">", "~~")):
            continue
        own, *nested = _NESTED.split(blocks.without_marker(block.text), maxsplit=1)
        *above, line = map(str.strip, _WRAPPED.sub(" ", own).split("\n"))
        for earlier in above:
            yield from _passages(earlier, setting)
        yield from _with_children(line, blocks.dedent("".join(nested).split("\n")), setting)


def _with_children(line: str, nested: str, setting: Setting) -> Iterator[Fact]:
    """Yield a kept line with its children, or else each child that is worth keeping under its parent."""
    if kept := list(_passages(line, setting)):
        children = [child for child in nested.split("\n") if blocks.without_marker(child) != child]
        yield from kept[:-1]
        yield kept[-1]._replace(text="\n  ".join(part for part in (kept[-1].text, *children) if "[secret]" not in part))
    elif nested and length(line) <= 4:
        yield from _from_text(nested, setting._replace(titles=(*setting.titles, line)))
    elif nested and "[secret]" not in line:
        for fact in _from_text(nested, setting):
            yield fact._replace(text=line + "\n  - " + fact.text.replace("\n", "\n  "))


def _passages(line: str, setting: Setting) -> Iterator[Fact]:
    """Yield the runs of whole sentences in one line that are worth keeping."""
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
            category = phrases.CATEGORIES[heading.kind] if heading.vouches else weights.category(text)
            unsaid = "" if words.stems(subject) <= words.stems(text) else subject
            yield Fact(text, unsaid, category, importance(text, setting.pins))


def _points(sentence: str, heading: phrases.Title, subject: str, setting: Setting) -> float:
    """Weigh a sentence. Above 0, it is kept."""
    lower = sentence.lower()
    if "[secret]" in sentence or (phrases.BOUNDED.search(lower) and phrases.RULE.search(lower)):
        return _REFUSED
    if words.has_whole_word(_QUOTED.sub("", sentence), setting.pins):
        return _VOUCHED
    if is_question(sentence) or sentence.startswith("[ ]") or heading.kind == "open":
        return _REFUSED
    if setting.is_chat and phrases.PRONOUN.search(lower) and length(lower) <= 7 and not phrases.PERSONAL.search(lower):
        return _CHATTER  # "it" is in another turn, which memory will not have
    points = weights.points(sentence, setting.is_chat)
    if setting.is_hinted:
        points += _HINTED
    stated = phrases.STATED.search(lower)
    if stated and not phrases.DOUBT.search(lower) and not phrases.NEGATION.search(lower[: stated.start()]):
        points += _STATED
    if heading.vouches and not phrases.NOTHING.search(lower):
        points += _VOUCHED
    if (points > 0 or sentence.startswith("**")) and weights.is_foreign(sentence):
        return _VOUCHED if sentence.startswith("**") else _CHATTER  # the writer's emphasis is all there is to go by
    return _VOUCHED if points <= 0 and setting.corrects(sentence, subject) else points
