"""The rules on particulars: addresses, paths and ids are exact copies and, with no reader, so are figures and names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import cache, cached_property, partial

from _dream.edits.draft import Citation
from _dream.language import dates
from _dream.markdown import blocks, pointers, words
from _dream.markdown.source_block import in_context
from _dream.names import INDEX

from .case import Case, Objection
from .changes import BY_HAND, Change

# What can only be copied: a URL, a mail address, a path, the name of a host or a file, and an IP address.
_ADDRESS = re.compile(
    r"(?a)\b[a-z]{2,9}://[^\s<>\"'`()\[\]|*\x80-\U0010ffff]+|(?<![\w.+-])[\w.+-]+@[\w.-]+\.[a-z]{2,}\b"
    r"|(?<![\w.~/<)%\x80-\U0010ffff])(?:~|\.\.?|[A-Z]:)?[/\\][\w.-]+(?:[/\\][\w.-]+)+"
    r"|(?<![\w./@-])[\w/-]*\w\w(?:\.[\w-]+)*\.(?!js\b)[a-z]{2,7}\b(?![@-])(?:/[\w./-]+)?|\b\d{1,3}(?:\.\d{1,3}){3}\b"
    r"|(?<=`)[\w.-]*/[\w./-]+(?=`)"
)
_ID = re.compile(r"(?a)\b(?:[A-Z]{2,}-\d{3,}|(?=\w{6})(?![A-Za-z][a-z]+\d+\b|\d+(?:[xh]\d+)+[a-z]*\b)\w*[A-Za-z]\d\w*)")
_FIGURE = re.compile(r"(\d+(?:[.,]\d+)*)(?: ?(k\b|million|m\b|万))?")
_SCALES = {"": 1, "k": 1000, "万": 10**4, "m": 10**6, "million": 10**6}
_NAME = re.compile(r"(?<=[^\W\d_A-Z,] )[A-Z][^\W\d_A-Z]{2,}|(?<=, )[A-Z][^\W\d_A-Z]{2,}")
_CALENDAR = {*dates.MONTHS, *dates.WEEKDAYS}


def unsupported(case: Case) -> Iterator[Objection]:
    cited = cache(partial(_evidence, case))
    for change in case.changes.added:
        citation = change.citation
        is_ours = citation.verb in ("title", "pointer", "fit") or (citation.verb == "rename" and citation.body)
        if not (is_ours or case.policy.is_approved or case.is_old_layout(change.block)):
            yield from _unsupported(case, change, cited(None if citation.verb == BY_HAND else citation))


def lost(case: Case) -> Iterator[Objection]:
    """With no reader, an entry that is reworded with no source must keep its particulars."""
    fix = "Keep what still holds, or cite the log that overrules it."
    evidence_of = cache(lambda text: Evidence([(text, "")]))  # one text may replace thousands of entries
    for change in case.changes.removed:
        citation = change.citation
        if case.policy.has_reader or not change.block.is_entry or not citation.body or citation.verb == "rename":
            continue
        if not citation.source_blocks:
            kept = evidence_of("\n".join((*(change.successor or change).block.subjects, citation.body)))
            old = blocks.without_marker(pointers.blanked(blocks.without_comments(case.shown_text(change))).strip())
            missing = kept.lacks_copies(old) + kept.lacks_figures(old) + kept.lacks_dates(old) + kept.lacks_names(old)
            if missing := missing or kept.lacks_most_words(old):
                yield case.objection("doubt", "DETAIL_LOST", change, f"would lose {_listed(missing)}", fix)
        elif not change.successor and len(citation.entries) > 1:
            yield case.objection("doubt", "DETAIL_LOST", change, "would leave, and no new text has anything of it", fix)


def _unsupported(case: Case, change: Change, evidence: Evidence) -> Iterator[Objection]:
    block, verb, today = change.block, change.citation.verb, case.policy.today
    file = case.shown.after(change.path)
    text = file.masked(block.text, block.line, block.last_line)
    text = pointers.blanked(text, lambda pointer: case.links.resolve(pointer, change.path))
    text = re.sub(r"(?m)^\s*\d+[.)] |^#+ \d+\. ", "", text)

    def lacks(missing: list[str]) -> str:
        listed = "figures or names" if file.hides(block.line) else _listed(missing)
        return f"has {listed}, which {'the logs' if verb == BY_HAND else 'the cited sources'} do not"

    fix = "Copy it exactly, cite the block that holds it, or leave it out."
    if missing := evidence.lacks_copies(text):
        yield case.objection("refuse", "UNSUPPORTED_LITERAL", change, lacks(missing), fix)
    elif case.policy.has_reader:
        return
    elif (missing := evidence.lacks_figures(text)) and verb == BY_HAND:  # the staged route has no second round
        yield case.objection("refuse", "UNSUPPORTED_LITERAL", change, lacks(missing), fix)
    elif missing := missing or evidence.lacks_dates(text, today if verb in ("move", BY_HAND) else ""):
        yield case.objection("doubt", "UNSUPPORTED_LITERAL", change, lacks(missing), fix)
    elif not dates.written(text.lower()) and dates.relative(text.lower(), date.fromisoformat(today)):
        cause = "counts from a day that it does not name"
        yield case.objection("doubt", "RELATIVE_DAY", change, cause, "Give the date.")
    elif block.is_entry and (missing := evidence.lacks_names(text)):
        known = f"{case.memory.text(INDEX)}\n{case.before[change.path]}"
        if missing := [name for name in missing if name not in known]:
            yield case.objection("doubt", "UNKNOWN_NAME", change, lacks(missing), fix)


def _evidence(case: Case, citation: Citation | None) -> Evidence:
    """Return what a command cites. A hand edit has none, and may draw on all that the run could see."""
    if citation:
        sources = [(in_context(block), "") for _, block in citation.entries]
    else:
        sources = [(case.memory.text(path) or "", "") for path in case.in_view]
    for block in citation.source_blocks if citation else case.source_blocks:
        path = "" if block.scope == block.date else block.path  # a log's name says no more than its date
        sources.append(("\n".join((*block.headings, block.context, block.text, block.project, path)), block.date))
    return Evidence(sources)


def _listed(particulars: list[str]) -> str:
    return words.excerpt(", ".join(particulars[:6]), 200)


class Evidence:
    """Sources, each with the day on which it was written, if that is known."""

    def __init__(self, sources: Sequence[tuple[str, str]]) -> None:
        self._sources = sources
        self._as_written = "\n".join(text for text, _ in sources)
        self._text = self._as_written.lower()

    def lacks_copies(self, text: str) -> list[str]:
        """Return the addresses, paths and ids that no source holds. An id may be spaced in another way."""
        missing = []
        for address in _ADDRESS.findall(text):
            bare = address.rpartition("://")[2].removeprefix("www.").rstrip(".,;:!?/")
            host, slash, path = bare.partition("/")
            start = rf"(?<![\w-])(?i:{re.escape(host)})" if host else ""
            if not re.search(rf"(?a){start}{re.escape(slash + path)}(?![a-zA-Z0-9])", self._as_written):
                missing.append(bare)
        ids = _ID.findall(_ADDRESS.sub(" ", re.sub(r"(?<=\d)T(?=\d\d:)", " ", text)))
        return missing + [found for found in ids if "".join(words.tokens(found)) not in self._squeezed]

    def lacks_figures(self, text: str) -> list[str]:
        found = _FIGURE.finditer(_undated(text.lower()))
        return [figure[0] for figure in found if self._figures.isdisjoint(_values(figure))]

    def lacks_dates(self, text: str, also: str = "") -> list[str]:
        """Return the dates that no source names or leads to. A day of the month alone will do."""
        missing = []
        for named in dates.written(text := text.lower()):
            has_year = not named.year or not self._figures.isdisjoint((str(named.year), str(named.year - 1)))
            has_day = not named.day or named[3:] in self._days or str(named.day) in self._undated_figures
            if not (has_year and has_day) and text[named.start : named.end] not in also:
                missing.append(text[named.start : named.end])
        return missing

    def lacks_names(self, text: str) -> list[str]:
        """Return the words with a capital, inside a sentence, that no source has."""
        names = (name for name in _NAME.findall(text) if name.lower().removesuffix("s") not in _CALENDAR)
        return [name for name in names if words.stem(name.lower()) not in self._text]

    def lacks_most_words(self, text: str) -> list[str]:
        """Return the words that no source has, if they are two thirds of the text or more."""
        own = words.terms(text)
        missing = sorted(word for word in own if words.stem(word) not in self._text)
        return missing if 3 * len(missing) >= 2 * len(own) else []

    @cached_property
    def _squeezed(self) -> str:
        return "".join(words.tokens(self._text))

    @cached_property
    def _undated_figures(self) -> set[str]:
        return {figure.lstrip("0") for figure in re.findall(r"\d+", _undated(self._text))}

    @cached_property
    def _figures(self) -> set[str]:
        found = {value for figure in _FIGURE.finditer(self._text) for value in _values(figure)}
        found.update(["0", *(day[:4] for _, day in self._sources)])
        found.update(str(dates.COUNTS[word]) for word in words.tokens(self._text) if word in dates.COUNTS)
        found.update(str(int(hour) + 12) for hour in re.findall(r"\b(\d\d?)(?::\d\d)? ?pm\b", self._text))
        return found

    @cached_property
    def _days(self) -> set[tuple[int, int]]:
        found = {(named.month, named.day) for named in dates.written(self._text)}
        for source, written_on in self._sources:
            with suppress(ValueError, OverflowError):
                found.update(dates.implied(source.lower(), date.fromisoformat(written_on)))
        return found


def _undated(text: str) -> str:
    ends = [0, *(edge for named in dates.written(text) for edge in named[:2]), len(text)]
    return " ".join(text[start:end] for start, end in zip(ends[::2], ends[1::2]))


def _values(figure: re.Match[str]) -> set[str]:
    """Return what a figure may mean: 1,200 and 1.2k share a value."""
    plain = re.sub(r"[.,](?=\d{3}\b)", "", figure[1]).replace(",", ".")
    if plain.count(".") > 1 or len(plain) > 15:
        return {figure[1], *re.findall(r"\d+", figure[1])} if "," in figure[1] else {figure[1]}
    return {f"{float(plain) * scale:.15g}" for scale in (1, _SCALES[figure[2] or ""])}
