"""Who is talking to whom in a log, and what the answer says about a turn."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from _dream.markdown import blocks
from _dream.markdown.source_block import SourceBlock

from .languages import reading
from .languages.evidence import is_question, kinds_in, speaker_of

_MIN_TURNS = 3  # by each of two names, for a log to be a conversation


def conversations(source_blocks: Sequence[SourceBlock]) -> set[str]:
    """The logs in which named people talk to each other. Nothing says which of them is the owner."""
    turns = Counter((each.path, name) for each in source_blocks for name in _speakers(each))
    talkers = Counter(path for (path, _), count in turns.items() if count >= _MIN_TURNS)
    return {path for path, count in talkers.items() if count > 1}


def _speakers(source_block: SourceBlock) -> Iterator[str]:
    """The name before each of its lines that reads as talk, as in "Ana: I loved it!"."""
    for line in source_block.text.splitlines() if source_block.kind in ("item", "paragraph") else ():
        name, said = speaker_of(blocks.without_marker(line))
        if name and (kinds_in(said) & {"me", "you", "remark"} or set(said) & set("!?！？")):
            yield name


def acknowledges(answer: SourceBlock) -> bool:
    """Whether the assistant takes the turn before as something to remember: "Understood, grams from here on."."""
    speaker, _, said = answer.text.partition(":")
    opening = reading.sentences(said[:300].strip(' "'))[:2] if answer.kind == "turn" and speaker == "assistant" else []
    return any("noted" in kinds_in(sentence) and not is_question(sentence) for sentence in opening)
