"""The rules on new text: it is plain text, and its figures are those of its sources."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from _dream.language import quantities
from _dream.language.tables import LANGUAGES
from _dream.markdown import pointers, words

from . import content
from .case import Case, Objection, layout_key
from .changes import BY_HAND, Change, stems
from .literals import Evidence
from .origin import of_entry

_STAMP = "|".join(language.stamps for language in LANGUAGES if language.stamps)
_TOPICS_CONSULTED = 10
_SOURCES_READ_AGAIN = 20


def forbidden_content(case: Case, change: Change) -> Iterator[Objection]:
    cited = case.cited(change)
    old = case.faults_removed if change.citation.verb == BY_HAND else cited.old_faults
    block = change.block
    for tag in {each.project_tag for each in change.citation.source_blocks if each.project}:
        block = block._replace(raw=block.raw.replace(tag, ""))
    new = {
        fault.code: fault.what
        for fault in content.faults(block)
        if fault not in old and not (fault.may_be_quoted and fault in cited.source_faults)
    }
    for code, what in new.items():
        yield case.refusal(code, change, f"holds {what}", "Write the fact itself, whole, in plain words.")


def unsupported_literals(case: Case, change: Change) -> Iterator[Objection]:
    block, verb = change.block, change.citation.verb
    if verb in ("title", "pointer") or (not block.is_entry and layout_key(block) in case.layout_before):
        return
    if verb == "rename" and change.citation.body:  # a mended pointer, whose new words are the name of a file
        return
    file = case.shown.after(change.path)
    text = file.masked(block.text, block.line, block.last_line)
    text = pointers.blanked(text, lambda pointer: case.links.resolve(pointer, change.path))
    text = _less_stamp(text, change, case.policy.today)
    missing = case.cited(change).evidence.missing(text)
    if missing and verb != BY_HAND and _are_figures(missing) and (beside := _neighbours(case, change)):
        with_section = Evidence([*case.cited(change).sources[:_SOURCES_READ_AGAIN], *beside])
        missing = missing if with_section.missing(text) else []
    for evidence in _wider_evidence(case, change) if missing and verb == BY_HAND else ():
        also_missing = set(evidence.missing(text))
        missing = [each for each in missing if each in also_missing]
    if missing:
        yield _objection_to(case, change, missing, text)


def _objection_to(case: Case, change: Change, missing: list[str], text: str) -> Objection:
    is_hidden = case.shown.after(change.path).hides(change.block.line)
    listed = "figures or names" if is_hidden else ", ".join(words.excerpt(each, 60) for each in missing[:6])
    if case.cited(change).evidence.may_hold_in_words(missing, text):
        cause = f"has {listed}, which could not be checked in the language of its source"
        return case.objection("warn", "LITERAL_UNCHECKED", change, cause, "The second reader can check it.")
    where = "this run's sources" if change.citation.verb == BY_HAND else "the cited sources"
    fix = "Copy it exactly, cite the block that holds it, or leave it out."
    refusal = case.refusal("UNSUPPORTED_LITERAL", change, f"has {listed}, which {where} do not", fix)
    return refusal._replace(is_arguable=_are_figures(missing))


def _are_figures(literals: list[str]) -> bool:
    """A reader can work out a figure or a date. An address, a path or an id can only be copied."""
    return not any(re.search(r"[/@_]|[a-z]-?\d|\.[a-z]|^[\da-f]{7,}$", each) for each in literals)


def _less_stamp(text: str, change: Change, today: str) -> str:
    """Today's date needs no source where it dates the edit itself: "Last updated", or an archive's heading."""
    if change.block.kind == "heading" and change.citation.verb in ("move", BY_HAND):
        return re.sub(rf"(?<![\d-])(?:{today}|{today[:7]}|{today[:4]})(?![\d-])", " ", text)
    return re.sub(rf"(?im)(?:{_STAMP})[\W_]{{0,6}}{today}", " ", text.lstrip("-*_> ")) if today in text else text


def _wider_evidence(case: Case, change: Change) -> Iterator[Evidence]:
    """A hand edit may also draw on all that the run read, and on a topic that it points to."""
    yield case.background
    for path in sorted(case.links.topics_named(change.block.text, change.path))[:_TOPICS_CONSULTED]:
        yield case.topic_evidence(path)


def _neighbours(case: Case, change: Change) -> list[tuple[str, str]]:
    """The lines in the section of a cited block, or in the entry's own, that the entry speaks of.

    That takes a word which the cited sources lack, and which no other such line has. An entry that has lost a figure of
    its blocks gets none, or a neighbour's figure could stand in for the right one.
    """
    cited = case.cited(change)
    if Evidence([(change.block.text, cited.date)]).missing(quantities.as_digits(cited.log_text.lower())):
        return []
    own = {each for each in stems(change.block.text) - cited.all_stems if each.isalpha()}
    lines = {line: own & stems(line[0]) for line in _in_its_sections(case, change, own)}
    holders = Counter(term for shared in lines.values() for term in shared)
    return [line for line, shared in lines.items() if any(holders[term] == 1 for term in shared)]


def _in_its_sections(case: Case, change: Change, terms: set[str]) -> Iterator[tuple[str, str]]:
    sections = {(each.path, each.headings) for each in change.citation.source_blocks if each.headings}
    for block in case.blocks_like(terms):
        if (block.path, block.headings) in sections and block.origin.is_trusted:
            yield block.text, block.date
    for entry in case.entries_like(change.path, terms):
        if entry.headings == change.block.headings and not of_entry(case, change.path, entry):
            yield case.shown.before(change.path).block(entry), ""
