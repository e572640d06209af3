"""The rules on new text: it is plain, it copies addresses exactly and, with no reader, it keeps to its particulars."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache

from _dream.language import dates
from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block
from _dream.names import INDEX

from . import content
from .case import Case, Objection, layout_key
from .changes import BY_HAND, Change
from .particulars import Evidence


def forbidden_content(case: Case, change: Change) -> Iterator[Objection]:
    block, citation = change.block, change.citation
    for tag in {source.project_tag for source in citation.source_blocks if source.project}:
        block = block._replace(raw=block.raw.replace(tag, ""))
    found = {}
    for fault in content.faults(block):
        quoted = (Block("paragraph", source.text) for source in citation.source_blocks if fault.may_be_quoted)
        removed = (old.block for old in case.changes.removed if citation.verb == BY_HAND or old.citation is citation)
        if not any(fault in content.faults(known) for known in (*quoted, *removed)):
            found[fault.code] = fault.what
    for code, what in found.items():
        yield case.refusal(code, change, f"holds {what}", "Write the fact itself, whole, in plain words.")


def unsupported_literals(case: Case, change: Change) -> Iterator[Objection]:
    block, verb = change.block, change.citation.verb
    if verb in ("title", "pointer", "fit") or (not block.is_entry and layout_key(block) in case.layout_before):
        return
    if case.policy.is_approved or (verb == "rename" and change.citation.body):  # the second is a mended pointer
        return
    file, evidence = case.shown.after(change.path), case.evidence(change.citation)
    text = file.masked(block.text, block.line, block.last_line)
    text = pointers.blanked(text, lambda pointer: case.links.resolve(pointer, change.path))
    text = re.sub(r"(?m)^\s*\d+[.)] |^#+ \d+\. ", "", text)

    def lacks(missing: list[str]) -> str:
        listed = "figures or names" if file.hides(block.line) else words.excerpt(", ".join(missing[:6]), 200)
        return f"has {listed}, which {'the logs' if verb == BY_HAND else 'the cited sources'} do not"

    fix = "Copy it exactly, cite the block that holds it, or leave it out."
    if missing := evidence.lacks_copies(text):
        yield case.refusal("UNSUPPORTED_LITERAL", change, lacks(missing), fix)
    elif case.policy.has_reader:
        return
    elif (missing := evidence.lacks_figures(text)) and verb == BY_HAND:  # the staged route has no second round
        yield case.refusal("UNSUPPORTED_LITERAL", change, lacks(missing), fix)
    elif missing := missing or evidence.lacks_dates(text, case.policy.today if verb in ("move", BY_HAND) else ""):
        yield case.objection("doubt", "UNSUPPORTED_LITERAL", change, lacks(missing), fix)
    elif not dates.written(lower := text.lower()) and dates.relative(lower, date.fromisoformat(case.policy.today)):
        yield case.objection(
            "doubt", "RELATIVE_DAY", change, "counts from a day that it does not name", "Give the date."
        )
    elif block.is_entry and (missing := evidence.lacks_names(text)):
        known = "\n".join(case.memory.text(path) or "" for path in {INDEX, change.path})
        if missing := [name for name in missing if name not in known]:
            yield case.objection("doubt", "UNKNOWN_NAME", change, lacks(missing), fix)


def lost_particulars(case: Case, change: Change) -> Iterator[Objection]:
    """With no reader, an entry that is reworded with no source must keep its particulars."""
    citation = change.citation
    if case.policy.has_reader or not change.block.is_entry or citation.verb not in ("replace", BY_HAND):
        return
    fix = "Keep what still holds, or cite the log that overrules it."
    if citation.source_blocks:
        if citation.verb == "replace" and not change.successor and len(citation.entries) > 1:
            yield case.objection("doubt", "DETAIL_LOST", change, "would leave, and no new text has anything of it", fix)
    elif citation.body:
        kept = _kept("\n".join((*(change.successor or change).block.subjects, citation.body)))
        old = pointers.blanked(blocks.without_comments(case.shown.before(change.path).block(change.block)))
        old = blocks.without_marker(old.strip())
        lost = kept.lacks_copies(old) + kept.lacks_figures(old) + kept.lacks_dates(old) + kept.lacks_names(old)
        if lost := lost or kept.lacks_most_words(old):
            cause = f"would lose {words.excerpt(', '.join(lost[:6]), 200)}"
            yield case.objection("doubt", "DETAIL_LOST", change, cause, fix)


@lru_cache(maxsize=1)  # one text may replace thousands of entries
def _kept(text: str) -> Evidence:
    return Evidence([(text, "")])
