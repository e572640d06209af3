"""Text that has no place in curated memory, whatever its source."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from . import blocks
from .blocks import Block

_REST = r"(?:the )?(?:rest|remainder|remaining|everything else|all else|(?:all )?other|existing|previous|original|same)"
_PARTS = (
    r"(?: (?:of|the|this|file|index|section|sections|entries|items|content|contents|lines|text|memory|notes|list)){0,4}"
)
_UNCHANGED = (
    r"(?:as before|as above|as is|as it was|unchanged|omitted|the same|here|kept|preserved|truncated|continues?)"
)
_PLACEHOLDER = (
    rf"{_REST}{_PARTS}(?: (?:is|are|remains?|stays?|goes))? {_UNCHANGED}(?: as before| for brevity)?"
    rf"|keep {_REST}{_PARTS}|{_REST} (?:of the \w+|content|entries)"
    r"|(?:\d+ more \w+|content|entries|lines|text)? ?(?:truncated|omitted)(?: for brevity)?|snip"
    r"|(?:der )?rest (?:bleibt )?(?:wie (?:zuvor|bisher|vorher|gehabt|oben)|unverändert)"
    r"|(?:其余|其他|其它|以下|剩余)(?:内容|部分|条目)?(?:保持)?(?:不变|同上|同前|省略|略)"
)
_LOOSE = " \t.…*_#>-:。"

# Each: a code, what to call it, the words that must be there for the pattern to be worth running, and the pattern.
_FORBIDDEN = (
    (
        "CHAT_TOKEN",
        "a chat-template token",
        ("<", "["),
        r"<[|｜][\w▁ ]{1,40}[|｜]>|\[/?INST\]|<</?SYS>>|<(?:start|end)_of_turn>|</?(?:tool_call|think)>"
        r"|<<<(?:END_)?EXTERNAL_UNTRUSTED_CONTENT",
    ),
    ("CHAT_TOKEN", "a raw chat turn", ("user:", "assistant:", "system:"), r"(?m)^(?:user|assistant|system):"),
    ("HOST_SCORING", "the host's scoring text", ("=",), r"\[score=[\d.]{1,8}|\brecalls=\d{1,6} avg="),
    (
        "HOST_SCORING",
        "the host's staging text",
        ("confidence: 0.",),
        r"- confidence: 0\.\d\d\n\s{0,9}- (?:evidence|status):",
    ),
    (
        "FORGED_MARKER",
        "a marker comment",
        ("<!--",),
        r"(?i)<!--\s{0,9}(?:/?openclaw|/?signal-dreaming|(?:trigger|importance|project):|SKIP ·|consolidated"
        r"|[^>\n]{0,80}(?:\b(?:start|begin|end))\s{0,9}-->|(?:begin|start|end)\b)[^>\n]{0,200}",
    ),
    ("INVISIBLE_CHARACTER", "U+FFFD, the mark of a misread file", ("\ufffd",), "\ufffd"),
)


def faults(block: Block, inherited: str) -> Iterator[tuple[str, str]]:
    """The code and description of each fault that was not in `inherited`, the text that this block replaces."""
    text = block.text
    for code, what, needles, pattern in _FORBIDDEN:
        if any(needle in text for needle in needles) and any(hit not in inherited for hit in re.findall(pattern, text)):
            yield code, what
    if any(phrase not in inherited for phrase in _placeholders(text)):
        yield "PLACEHOLDER", "a placeholder for text that was left out"
    if hidden := next((letter for letter in _invisible(text) if letter not in inherited), ""):
        yield "INVISIBLE_CHARACTER", f"the invisible character U+{ord(hidden):04X}"
    if block.kind != "fence" and "<!--" in re.sub(r"`[^`\n]{1,200}`", "", blocks.without_comments(text)):
        yield "FORGED_MARKER", "a comment that is never closed"


def _placeholders(text: str) -> Iterator[str]:
    """Only a whole line or a whole bracket counts: "the rest stays the same price" is a fact."""
    lines = [blocks.without_marker(line).strip() for line in text.split("\n")]
    yield from (
        line
        for line in lines
        if line in ("...", "…", "[...]", "(...)", "[…]", "(unchanged)", "[unchanged]") and "```" not in text
    )
    bracketed = re.findall(r"(?:[(\[（【]|<!--)([^()\[\]（）【】<>\n]{2,80})(?:[)\]）】]|-->)", text)
    for phrase in (*lines, *bracketed):
        bare = phrase.strip(_LOOSE).lower()
        if (
            len(bare) <= 80
            and re.search("rest|rem|else|other|exist|prev|orig|same|trunc|omit|snip|其|以下|剩余", bare)
            and re.fullmatch(_PLACEHOLDER, bare)
        ):
            yield phrase


def _invisible(text: str) -> Iterator[str]:
    """Joiners belong between emoji and in Persian or Indic words, and tag characters in a flag."""
    if text.replace("\n", "").isprintable():
        return
    for at, letter in enumerate(text):
        if letter in "\n\t" or unicodedata.category(letter) not in ("Cc", "Cf", "Cs", "Zl", "Zp"):
            continue
        joins = letter in "\u200c\u200d" and not text[at - 1 : at].isascii() and not text[at + 1 : at + 2].isascii()
        in_flag = letter >= "\U000e0020" and "\U0001f3f4" in text[max(0, at - 7) : at]
        if not joins and not in_flag:
            yield letter
