"""The facts in a run of blocks: whose words may be kept at all, and what the blocks around them add."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from _dream.markdown import blocks, words
from _dream.markdown.source_block import SourceBlock

from . import judge, phrases
from .judge import Fact, Setting

_MIN_TURNS = 3  # by each of two names, for a log to be a conversation
_OWN_MATTER = 3  # content words after a request for secrecy, from which it is about its own block
_ASSISTANT = re.compile(r"(?i)\W{0,2}(?:assist[ae]nt|助手)\W{0,2}(?:[:：]|$)")
_SOMEONE = re.compile(r"(?:she|he|her|his|sie|er)\b|[她他]")
_NAMED = re.compile(r"^[A-Z][a-z]+ [a-z]+ed\b|\w [A-Z][a-z]|[\u3400-\u9fff]")


def facts_in(sources: Sequence[SourceBlock], setting: Setting) -> Iterator[tuple[tuple[SourceBlock, ...], Fact, bool]]:
    """Each fact, after the blocks that it cites, and whether it is the owner's and not something overheard."""
    for _, of_one_log in groupby(sources, lambda source: source.path):
        log = list(of_one_log)
        barred, is_overheard = _barred(log), _is_conversation(log)
        for at, source in enumerate(log):
            if at in barred:
                continue
            is_hinted = source.weight > 0 or any(map(_takes_note, log[at + 1 : at + 2]))
            here = Setting(setting.pins, setting.corrects, source.headings, is_overheard, is_hinted)
            for fact in judge.facts(source, here):
                lead = _antecedent(fact, log[at - 1], source) if at and at - 1 not in barred else ""
                cited = (source, log[at - 1]) if lead else (source,)
                yield cited, fact._replace(text=lead + fact.text), not is_overheard


def asks_for_secrecy(text: str) -> re.Match[str] | None:
    """Where a text says "off the record" or "don't save that"."""
    return phrases.CONFIDED.search(text.lower()) or phrases.UNSAID.search(text.lower())


def _barred(log: list[SourceBlock]) -> set[int]:
    """The positions of what is outside or suspect, what the assistant said, and what is off the record."""
    barred = set()
    is_answer = is_confided = False
    previous = 0  # the last block that is not the assistant's
    for at, source in enumerate(log):
        above = log[at - 1]
        if not all(title in above.headings or title in above.text for title in source.headings):
            is_answer = is_confided = False
        is_answer = is_answer and source.kind == "item" and source.line - above.last_line <= 2
        is_answer = is_answer or bool(_ASSISTANT.match(source.text))
        if is_answer or is_confided or not source.origin.is_trusted or _is_barred_section(source.headings):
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


@lru_cache(maxsize=256)
def _is_barred_section(headings: tuple[str, ...]) -> bool:
    return any(_ASSISTANT.match(title) or asks_for_secrecy(title) for title in headings)


def _is_conversation(log: list[SourceBlock]) -> bool:
    """Whether named people talk to each other in it. Nothing says which of them is the owner."""
    turns: Counter[str] = Counter()
    for source in log:
        for line in source.text.split("\n") if source.kind != "turn" and re.search("[:：]", source.text) else ():
            name = judge.label_of(judge.STAMP.sub("", blocks.without_marker(line)))
            if name and not phrases.title(name).kind:
                turns[name] += bool(phrases.PERSONAL.search(line.lower()) or re.search("[!?！？]", line))
    return sum(count >= _MIN_TURNS for count in turns.values()) > 1


def _takes_note(answer: SourceBlock) -> bool:
    """Whether it is the assistant's "Understood, grams from here on."."""
    speaker, _, said = answer.text.partition(": ")
    return speaker == "assistant" and bool(phrases.NOTED.search(said[:200].lower())) and not judge.is_question(said)


def _antecedent(fact: Fact, before: SourceBlock, source: SourceBlock) -> str:
    """For "She prefers tea", the sentence above it that says who she is."""
    lower = fact.text.lower()
    if not _SOMEONE.match(lower) or phrases.PERSONAL.search(lower) or before.kind not in ("item", "paragraph"):
        return ""
    sentence = words.sentences(blocks.without_marker(before.text))[-1]
    is_neighbour = before.headings == source.headings and source.line - before.line <= 2
    if not is_neighbour or "[secret]" in sentence or not _NAMED.search(sentence):
        return ""
    return sentence + (" " if sentence[-1] in ".!?。！？" else ". ")
