"""The rules on private text: no new credential, and nothing private loses what keeps it so."""

from __future__ import annotations

from collections.abc import Iterator

from _dream.edits.draft import Citation
from _dream.errors import Finding
from _dream.markdown import blocks, words
from _dream.names import INDEX
from _dream.privacy import secrets
from _dream.privacy.screen import ScreenedFile

from .case import Case, Objection
from .changes import BY_HAND, Change


def new_credential(case: Case, change: Change) -> Iterator[Objection]:
    block = change.block
    values = case.shown.after(change.path).credentials(block.line, block.last_line)
    if not all(_was_there(case, value) for value in values):
        kind = next((secret.kind for secret in secrets.find(block.text)), "password")
        yield case.refusal("SECRET_PATTERN", change, f"holds a credential ({kind})", "Say where it is kept instead.")


def exposure(case: Case) -> Iterator[Objection]:
    """A heading or the line above may be all that keeps an entry private, and the entry may not lose that."""
    guarded = {
        words.verbatim(block.text): (path, block, is_hidden, values)
        for path in case.after
        for block, is_hidden, values in case.shown.before(path).guarded()
    }
    if not guarded:
        return
    moves = {words.verbatim(change.block.text): change for change in case.changes.moved}
    for path, text in case.after.items():
        file = case.shown.after(path)
        shown_before = {words.verbatim(case.shown.before(path).block(block)) for block in case.memory.blocks(path)}
        for block in blocks.entries(text):
            key, as_shown = words.verbatim(block.text), file.block(block)
            if key not in guarded or file.hides(block.line) or words.verbatim(as_shown) in shown_before:
                continue
            origin, old, was_hidden, values = guarded[key]
            if was_hidden or any(value in as_shown for value in values):
                change = moves.get(key, Change(origin, old, Citation(BY_HAND)))
                code = "PRIVATE_EXPOSED" if was_hidden else "SECRET_PATTERN"
                fix = "Keep that heading or line with it; `move` does so if it names no heading."
                yield case.refusal(code, change, "would lose the heading or line that marks it as private", fix)


def old_credentials(case: Case) -> Iterator[Objection]:
    if any(any(new_credential(case, change)) for change in case.changes.added):
        return
    for path in dict.fromkeys((INDEX, *case.after)):
        for finding in credential_findings(case.shown.screen.text(path), case.shown.after(path)):
            yield Objection("warn", finding)


def credential_findings(name: str, file: ScreenedFile) -> Iterator[Finding]:
    for line, kind in file.kinds.items():
        fix = "Retire or reword that entry, and change the credential."
        yield Finding("SECRET_PATTERN", f"{name} line {line} holds a credential ({kind}).", fix, name, line)


def _was_there(case: Case, secret: str) -> bool:
    return secret in case.credentials_before or any(secret in old for old in case.before.values())
