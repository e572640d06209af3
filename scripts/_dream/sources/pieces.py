"""A source's block cut into parts that fit a page, each with its key. The keys are a stored format."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from _dream.markdown import blocks, words
from _dream.markdown.source_block import MAX_BLOCK_CHARS, SourceBlock
from _dream.privacy import secrets

# An editor may escape a bracket, or write it as an HTML entity.
_LESS, _GREATER = "(?:<|&lt;|&#60;|&#x3c;)", "(?:>|&gt;|&#62;|&#x3e;)"
_TAG = rf"private(?: \w+=[^<>\n]{{0,80}}?)? ?\\?{_GREATER}"
_OPENS = rf"{_LESS}(?!(?<=`<)private>`) ?{_TAG}"
_TO_NEXT_HEADING = r"\s*(?:```.*?```|.)*?(?=\n#{1,6} |\Z)"
_PRIVATE = re.compile(rf"(?is){_OPENS}(?:(?:(?!{_OPENS}).)*?{_LESS}/ ?{_TAG}|{_TO_NEXT_HEADING})")


def without_private(text: str, left_out: Counter[str]) -> str:
    """Drop what stands in <private> tags, keeping line numbers. A tag that is never closed ends with its section."""
    kept, count = _PRIVATE.subn(lambda found: "\n" * found[0].count("\n"), text)
    left_out.update(["marked <private>"] * count)
    return kept


def identified(source_block: SourceBlock) -> SourceBlock:
    """With its key, which must be taken before masking, so that better masking does not make it new."""
    bare = " ".join(map(blocks.without_marker, source_block.text.split("\n")))  # a formatter may change every bullet
    return source_block._replace(key=words.digest("\n".join((*source_block.headings, " ".join(bare.split()))))[:12])


def pieces(source_block: SourceBlock) -> Iterator[SourceBlock]:
    """A note in parts that fit a page, each with its key. Appending to it changes only the last part."""
    source_block = source_block._replace(context=without_private(source_block.context, Counter()))
    text, line, start = without_private(source_block.text, Counter()), source_block.line, 0
    if len(text) > MAX_BLOCK_CHARS:
        text = secrets.mask(text)  # a cut must not split a secret into harmless halves
    speaker = text[: text.find(":") + 1] + " " if source_block.kind == "turn" else ""
    while start < len(text):
        end = start + MAX_BLOCK_CHARS
        if end < len(text):
            half = start + MAX_BLOCK_CHARS // 2
            end = text.rfind("\n", half, end) + 1 or text.rfind(" ", half, end) + 1 or end
        part = text[start:end].rstrip()
        if part:
            part = speaker + part if start else part
            yield identified(source_block._replace(text=part, line=line, last_line=line + part.count("\n")))
        line += text.count("\n", start, end)
        start = end
