"""What a run was about, for the diary. The host searches that, so it gets no value that has gone out of date."""

from __future__ import annotations

import re
from itertools import takewhile

from _dream.markdown import blocks, words
from _dream.privacy.screen import PRIVATE
from _dream.store.ledger import Record

from .candidate import Candidate

MAX_NAMED = 6
_SUBJECT_WORDS = 5
_VALUE = r"\w+(?:[-.,:/@]\w+)*"


def of_file(candidate: Candidate, path: str) -> list[str]:
    """Of a replaced entry, the opening words that stayed. Of any other, its heading, if that is still in use."""
    titles = {block.headings[-1] for block in blocks.parse(candidate.after.get(path, "")) if block.level}
    found = []
    for record in (each for each in candidate.records if path in (each.file, each.to)):
        heading = record.heading.rpartition(" > ")[2]
        if record.change not in ("layout", "flag", "answer", "reject"):
            found.append(_kept_opening(record) or (words.excerpt(heading, 60) if heading in titles else ""))
    return list(dict.fromkeys(filter(None, found)))[:MAX_NAMED]


def without_dead_values(candidate: Candidate, remark: str) -> str:
    """A figure or a name that this run replaced or retired gives way to an ellipsis."""
    ended = [each for each in candidate.records if each.change in ("replace", "retire", "remove")] if remark else []
    dead = {value for each in ended for value in _values(each.old) - _values(each.new)}
    live = {value for each in candidate.records if each.change == "add" for value in _values(each.new)}
    return re.sub(_VALUE, lambda word: "…" if word[0] in dead and word[0] not in live else word[0], remark, flags=re.A)


def _values(text: str) -> set[str]:
    """The first word of an entry is capitalised anyway, and names its subject."""
    found = re.findall(_VALUE, blocks.without_marker(text), re.ASCII)
    return {word for at, word in enumerate(found) if re.search(r"[\d/@]", word) or (at and word[0].isupper())}


def _kept_opening(record: Record) -> str:
    if record.change != "replace" or PRIVATE in (record.old, record.new):
        return ""
    old, new = (blocks.without_marker(text).split()[:_SUBJECT_WORDS] for text in (record.old, record.new))
    same = (one.strip("*_:,.") for one, _ in takewhile(lambda pair: pair[0] == pair[1], zip(old, new)))
    content = list(takewhile(str.isalpha, same))
    content = content[next((at for at, word in enumerate(content) if words.terms(word)), len(content)) :]
    return words.excerpt(" ".join(takewhile(words.terms, content)), 60)
