"""The rules on text that has no place in curated memory, whatever its source: debris, and what is private."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from _dream.errors import Finding
from _dream.markdown import blocks, words
from _dream.markdown.blocks import Block
from _dream.names import INDEX
from _dream.privacy import secrets
from _dream.privacy.screen import ScreenedFile

from .case import Case, Objection
from .changes import Change

_LEFT_OUT = r"unchanged|omitted|truncated|as before|as above|existing content|\d more|unverändert|wie bisher|略|不变"
# A line of dots, or a whole line that dots or brackets set off. In a sentence, these words may well be a fact.
_PLACEHOLDER = (
    r"(?im)^[-*_| ]*(?:(?:\.\.\.|…)[.…| ]*"
    rf"|(?=.{{0,80}}(?:{_LEFT_OUT}))(?:(?:\.\.\.|…).{{1,80}}|(?:[(\[（]|<!--)[^)\]\n]{{1,80}}(?:[)\]）]|-->)[*_. ]*))$"
)
_CODE = r"(?s)```.*?```|~~~.*?~~~"
_JOINABLE = "[\u0600-\u1fff\u2070-\u2fff\ua000-\U0010ffff]"
# Joiners belong in emoji and in Persian or Indic words, tags in a flag, and variation selectors after a Han character.
_NEEDED_INVISIBLE = (
    f"(?<={_JOINABLE})[\u200c\u200d](?={_JOINABLE})|\U0001f3f4[\U000e0020-\U000e007f]{{1,7}}"
    "|[\u3400-\u9fff][\U000e0100-\U000e01ef]|[\n\t]"
)

# Each: a code, what to call it, and its pattern.
_FORBIDDEN = (
    ("PLACEHOLDER", "a placeholder for text that was left out", _PLACEHOLDER),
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


class Debris(NamedTuple):
    code: str
    what: str
    found: str  # the text at fault, by which an old fault is known again


def debris(case: Case) -> Iterator[Objection]:
    old = {fault for change in case.changes.removed for fault in debris_in(change.block)}
    for change in case.changes.added:
        block = change.block
        for tag in {source.project_tag for source in change.citation.source_blocks if source.project}:
            block = block._replace(raw=block.raw.replace(tag, ""))
        found = {fault.code: fault.what for fault in debris_in(block) if fault not in old}
        fix = "Write the fact itself, whole, in plain words."
        for code, what in found.items():
            yield case.objection("refuse", code, change, f"holds {what}", fix)


def debris_in(block: Block) -> Iterator[Debris]:
    text = block.text
    prose = "" if block.kind == "fence" else re.sub(_CODE, "", text)
    for code, what, pattern in _FORBIDDEN:
        for found in re.findall(pattern, prose if code == "PLACEHOLDER" else text):
            yield Debris(code, what, found)
    if block.kind == "turn" and not re.fullmatch(r"user: \S+(?:\n.*)*", text):  # which is a login, not a speaker
        yield Debris("CHAT_TOKEN", "a raw chat turn", text.partition(":")[0])
    if block.kind == "fence" and block.line == 1 and re.match(r"`+(?:markdown|md)?\n# ", text):
        yield Debris("STRAY_MARKUP", "a code fence around the whole file", "```")
    if block.kind != "fence" and "<!--" in re.sub(r"`[^`\n]{1,200}`", "", blocks.without_comments(text)):
        yield Debris("FORGED_MARKER", "a comment that is never closed", "<!--")
    letters = set(re.sub(_NEEDED_INVISIBLE, "", text))
    if re.search("[\u0590-\u08ff]", text):  # Hebrew and Arabic need direction marks
        letters -= set("\u200e\u200f\u061c")
    for letter in sorted(letters):
        is_blank = letter in "\u034f\u115f\u1160\u3164\uffa0" or "\U000e0100" <= letter <= "\U000e01ef"
        if is_blank or unicodedata.category(letter) in ("Cc", "Cf", "Cs", "Zl", "Zp"):
            yield Debris("INVISIBLE_CHARACTER", f"the invisible character U+{ord(letter):04X}", letter)


def credentials(case: Case) -> Iterator[Objection]:
    """Refuse each new credential or, if there is none, warn of the old ones."""
    old = {value for path in case.after for _, _, values in case.shown.before(path).guarded() for value in values}
    old_text = "\n".join(case.before.values())
    has_new = False
    for change in case.changes.added:
        block = change.block
        values = case.shown.after(change.path).credentials(block.line, block.last_line)
        if any(value not in old_text for value in values - old):
            has_new = True
            kind = next((secret.kind for secret in secrets.find(block.text)), "password")
            cause = f"holds a credential ({kind})"
            yield case.objection("refuse", "SECRET_PATTERN", change, cause, "Say where it is kept instead.")
    if not has_new:
        for path in dict.fromkeys((INDEX, *case.after)):
            for finding in credential_findings(case.shown.screen.text(path), case.shown.after(path)):
                yield Objection("warn", finding)


def credential_findings(name: str, file: ScreenedFile) -> Iterator[Finding]:
    for line, kind in file.kinds.items():
        fix = "Retire or reword that entry, and change the credential."
        yield Finding("SECRET_PATTERN", f"{name} line {line} holds a credential ({kind}).", fix, name, line)


def exposure(case: Case) -> Iterator[Objection]:
    """A heading or the line above may be all that keeps an entry private, and the entry may not lose that."""
    guarded = {}
    for path in case.after:
        for block, is_hidden, values in case.shown.before(path).guarded():
            guarded[words.verbatim(block.text)] = Change(path, block), is_hidden, values
    if not guarded:
        return
    moves = {words.verbatim(change.block.text): change for change in case.changes.moved}
    for path, parsed in case.parsed.items():
        file = case.shown.after(path)
        shown_before = {words.verbatim(case.shown.before(path).block(block)) for block in case.memory.blocks(path)}
        for block in parsed:
            key, as_shown = words.verbatim(block.text), file.block(block)
            if key not in guarded or file.hides(block.line) or words.verbatim(as_shown) in shown_before:
                continue
            old, was_hidden, values = guarded[key]
            if was_hidden or any(value in as_shown for value in values):
                code = "PRIVATE_EXPOSED" if was_hidden else "SECRET_PATTERN"
                cause = "would lose the heading or line that marks it as private"
                fix = "Keep that heading or line with it; `move` does so if it names no heading."
                yield case.objection("refuse", code, moves.get(key, old), cause, fix)
