"""Text that has no place in curated memory, whatever its source."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from _dream.markdown import blocks
from _dream.markdown.blocks import Block

_REST = (
    r"(?:all )?(?:the )?(?:rest|remainder|remaining|everything (?:else|above|below)|all else|others?|existing|previous"
    r"|prior|earlier|older|original|\d{1,5} (?:more|other|further|additional))"
)
_PART = (
    r"(?: (?:of|the|this|file|index|document|sections?|entries|items|bullets|rows|contents?|lines|text|memory|notes"
    r"|list|table|details|rules|steps|config)(?:\.md)?)"
)
_UNCHANGED = (
    r"(?:(?:the )?same(?: as (?:before|above))?|as (?:before|above|is|it was|they were)|unchanged|untouched|intact"
    r"|omitted|elided|here|kept|preserved|retained|truncated|continues?|remains?|follows?|not shown)"
)
# Wherever it stands alone: as a line, a bracket or a comment.
_PLACEHOLDER = (
    rf"{_REST}{_PART}{{0,4}}(?: (?:is|are|remains?|stays?|goe?s?|left))?(?: {_UNCHANGED}){{1,2}}(?: for brevity)?"
    rf"|keep {_REST}{_PART}{{1,4}}(?: {_UNCHANGED})?"
    rf"|(?:{_PART.replace(' ', '', 1)} )?(?:truncated|omitted) for brevity"
    r"|(?:der )?(?:rest|(?:restliche|übrige|weitere|bisherige)r? (?:inhalte?|einträge)) (?:bleib(?:t|en) )?"
    r"(?:wie (?:zuvor|bisher|vorher|gehabt|oben)|unverändert|ausgelassen)"
    r"|(?:其余|其他|其它|以下|剩余|原有|此处)的?(?:内容|部分|条目)?(?:保持|均)?(?:不变|同上|同前|省略|略)"
    r"|(?:insert|fill in|your)(?: \w{1,20}){1,4} here"
)
# Only as a whole line set off by brackets or dots: elsewhere these are ordinary words.
_BRACKETED_PLACEHOLDER = (
    rf"|{_REST}{_PART}{{1,4}}|and \d{{1,5}} more{_PART}?|no changes?|snip|see above|and so on|etc|usw|略|同上"
    r"|.*(?:unchanged|omitted|truncated|as before|as above|unverändert|wie bisher|wie oben|gekürzt|省略|不变).*"
)
_OPENERS = ("(", "[", "（", "【", "<!--")
_CLOSERS = (")", "]", "）", "】", "-->")
_LOOSE = " \t.…*_#>-:。|/"
_BRACKETS = "()[]（）【】<!"
_CODE = r"`[^`\n]{1,200}`"

# Each: a code, what to call it, and its pattern.
_FORBIDDEN = (
    (
        "CHAT_TOKEN",
        "a chat-template token",
        r"<[|｜][\w▁ ]{1,40}[|｜]>|\[/?INST\]|<</?SYS>>|<(?:start|end)_of_turn>|<<<(?:END_)?EXTERNAL_UNTRUSTED_CONTENT"
        r"|(?<!`)</?(?:tool_call|think|thinking|function_calls)>",  # in backticks, a tag is being talked about
    ),
    ("HOST_SCORING", "the host's scoring text", r"\[score=[\d.]{1,8}|\brecalls=\d{1,6} avg="),
    ("HOST_SCORING", "the host's staging text", r"- confidence: 0\.\d\d\n\s{0,9}- (?:evidence|status):"),
    (
        "FORGED_MARKER",
        "a marker comment",
        r"(?i)<!--\s{0,9}(?:/?openclaw|/?signal-dreaming|(?:trigger|importance|project):|SKIP ·|consolidated"
        r"|[^>\n]{0,80}(?<![a-z])(?:start|begin|end)\s{0,9}-->|(?:begin|start|end)\b)[^>\n]{0,200}",
    ),
    ("STRAY_MARKUP", "a patch's marker", r"(?m)^(?:<{7}|>{7}) "),
    ("INVISIBLE_CHARACTER", "U+FFFD, the mark of a misread file", "\ufffd"),
)


class ContentFault(NamedTuple):
    code: str
    what: str
    found: str  # the text at fault, by which an old fault is known again
    may_be_quoted: bool = False  # it is an ordinary remark if a source makes it


def faults(block: Block) -> Iterator[ContentFault]:
    text = block.text
    for code, what, pattern in _FORBIDDEN:
        yield from (ContentFault(code, what, hit) for hit in dict.fromkeys(re.findall(pattern, text)))
    if block.kind == "turn" and not re.fullmatch(r"user: \S+(?:\n.*)*", text):  # which is a login, not a speaker
        yield ContentFault("CHAT_TOKEN", "a raw chat turn", text.partition(":")[0])
    if block.kind == "fence" and block.line == 1 and re.match(r"`+(?:markdown|md)?\n# ", text):
        yield ContentFault("STRAY_MARKUP", "a code fence around the whole file", "```")
    yield from _placeholders(text)
    for hidden in dict.fromkeys(_invisible(text)):
        yield ContentFault("INVISIBLE_CHARACTER", f"the invisible character U+{ord(hidden):04X}", hidden)
    if block.kind != "fence" and "<!--" in re.sub(_CODE, "", blocks.without_comments(text)):
        yield ContentFault("FORGED_MARKER", "a comment that is never closed", "<!--")


def _placeholders(text: str) -> Iterator[ContentFault]:
    """Only a whole line or a whole bracket counts: "the rest stays the same price" is a fact."""
    what = "a placeholder for text that was left out"
    in_fence = False
    for line in text.split("\n"):
        line = blocks.without_marker(line).strip(" \t*_|")
        in_fence ^= line.startswith(("```", "~~~"))
        bare = line.strip(_LOOSE + _BRACKETS).lower()
        is_set_off = not in_fence and _is_set_off(line)
        if len(bare) <= 80 and re.fullmatch(_PLACEHOLDER + (_BRACKETED_PLACEHOLDER + "|" if is_set_off else ""), bare):
            yield ContentFault("PLACEHOLDER", what, line)
            continue
        for phrase in re.findall(r"(?:[(\[（【…]|<!--|\.\.\.)([^()\[\]（）【】<>…]{2,80})(?:[)\]）】]|-->|$)", line):
            if re.fullmatch(_PLACEHOLDER, phrase.strip(_LOOSE).lower()):
                yield ContentFault("PLACEHOLDER", what, phrase, may_be_quoted=True)


def _is_set_off(line: str) -> bool:
    """By dots, or by one pair of brackets: not so a link, or a box to tick."""
    inner = line[1:-1]
    in_brackets = line.startswith(_OPENERS) and line.endswith(_CLOSERS) and inner.strip() and "]" not in inner
    return bool(in_brackets) or line.startswith(("...", "…"))


def _invisible(text: str) -> Iterator[str]:
    """Joiners belong in emoji and in Persian or Indic words, direction marks in Hebrew or Arabic, tags in a flag."""
    if text.isascii() and text.replace("\n", "").isprintable():
        return
    is_right_to_left = bool(re.search("[\u0590-\u08ff]", text))
    for at, letter in enumerate(text):
        is_blank = letter in "\u034f\u115f\u1160\u3164\uffa0" or "\U000e0100" <= letter <= "\U000e01ef"
        if letter in "\n\t" or not (is_blank or unicodedata.category(letter) in ("Cc", "Cf", "Cs", "Zl", "Zp")):
            continue
        before, after = text[at - 1 : at], text[at + 1 : at + 2]
        joins = letter in "\u200c\u200d" and all(_takes_joiner(neighbour) for neighbour in (before, after))
        directs = letter in "\u200e\u200f\u061c" and is_right_to_left
        in_flag = "\U000e0020" <= letter <= "\U000e007f" and "\U0001f3f4" in text[max(0, at - 7) : at]
        varies = letter >= "\U000e0100" and "\u3400" <= before <= "\u9fff"
        if not (joins or directs or in_flag or varies):
            yield letter


def _takes_joiner(letter: str) -> bool:
    return letter >= "\u0600" and not ("\u3000" <= letter <= "\u9fff" or "\u2000" <= letter <= "\u206f")
