"""Commands applied to memory: the files as they would be, and the grounds given for each change."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal, NamedTuple

from _dream.errors import DreamError, Finding
from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.document import Document, Slot, body_blocks, is_passing, titles_below_title
from _dream.markdown.pointers import title_of
from _dream.markdown.source_block import SourceBlock
from _dream.markdown.view import MemoryView
from _dream.names import INDEX, topic_key
from _dream.privacy import secrets

from . import rename
from .syntax import Command, Verb

POINTERS_HEADING = ("Topics",)  # for a pointer that belongs under no other

Locate = Callable[[str], tuple[str, int]]  # an entry's id to its file and its position among that file's blocks


@dataclass(frozen=True, eq=False)
class Citation:
    """Why one command added or removed something. Each command has its own, which equals no other."""

    verb: Verb | Literal["edit", "pointer", "title"]  # a hand edit, and what a draft adds by itself
    line: int = 0
    reason: str = ""
    source_blocks: tuple[SourceBlock, ...] = ()
    entries: tuple[tuple[str, Block], ...] = ()  # those that it cites or replaces, each with its file
    body: str = ""


class Question(NamedTuple):
    text: str
    citation: Citation


class Draft:
    def __init__(self, memory: MemoryView, needs_sources: bool = True) -> None:
        self.memory, self.needs_sources = memory, needs_sources
        self.documents: dict[str, Document] = {}
        # By file and verbatim text. What a hand-edited candidate changes is in neither.
        self.arrivals: dict[tuple[str, str], Citation] = {}
        self.departures: dict[tuple[str, str], Citation] = {}
        self.questions: list[Question] = []
        self.wants_fit = False
        self.errors: list[Finding] = []
        self.warnings: list[Finding] = []
        # By section of the index and the file that its entries went to, if any: a slot that one of them left.
        self._vacated: dict[tuple[tuple[str, ...], str], Slot] = {}
        self.heirs: dict[str, set[str]] = {}  # by file: the files that its entries went to
        # The old file and headings, then the new, in the order of the commands. No headings mean the whole file.
        self.renamed: list[tuple[str, tuple[str, ...], str, tuple[str, ...]]] = []
        self._unlinked: list[str] = []  # topics that a move made

    def texts(self) -> dict[str, str]:
        """The files that would change. A topic whose text is empty is deleted."""
        drafted = {path: document.text() for path, document in self.documents.items()}
        return {path: text for path, text in drafted.items() if text != self.memory.text(path)}

    def apply(
        self, commands: Sequence[Command], source_blocks: Mapping[str, SourceBlock], locate: Locate, file: str
    ) -> None:
        """A command that fails is reported under its line in `file`, and the others go on."""
        # Renames come last, so that they carry along what the other commands wrote under either name.
        for command in sorted(commands, key=lambda command: command.verb == "rename"):
            try:
                self._apply(command, source_blocks, locate)
            except DreamError as error:
                message = f"{file} line {command.line}: {error.message}"
                self.errors.append(Finding(error.code, message, error.next_step, file, command.line))
        for document in self.documents.values() if any(command.ids for command in commands) else ():
            for slot in document.orphaning_labels():
                why = self.departures[document.path, words.verbatim(slot.block.text)]
                if why.verb != "replace":
                    message = f"{file} line {why.line}: the list under that label would pass to the label before it."
                    fix = "Take its list too, or keep the label."
                    self.errors.append(Finding("LAYOUT_DAMAGED", message, fix, file, why.line))
        self._leave_pointers()
        if any(command.ids or command.old_path for command in commands):
            for document in list(self.documents.values()):
                document.drop_emptied_headings()
                rename.drop_if_emptied(self, document, Citation("rename", reason="its file was left empty"))

    def document(self, path: str) -> Document:
        path = self.memory.target(path)
        if path not in self.memory.topics:  # a new file, perhaps under a second spelling
            path = next((known for known in self.documents if topic_key(known) == topic_key(path)), path)
        if path not in self.documents:
            self.documents[path] = Document(path, self.memory.blocks(path))
            if not self.memory.text(path):
                title = "Memory" if path == INDEX else title_of(path)
                heading = Block("heading", f"# {title}\n", 0, (title,), 1)
                self.documents[path].slots.append(Slot(heading))
                self.arrivals[path, words.verbatim(heading.text)] = Citation("title")
        return self.documents[path]

    def move(self, origin: Document, slots: Sequence[Slot], to: Document, titles: Sequence[str], why: Citation) -> None:
        for slot in slots:
            slot.removed = True
            key = words.verbatim(slot.block.text)
            self.departures.setdefault((origin.path, key), why)  # a twin that was retired keeps its reason
            if (origin.path, key) in self.arrivals:
                self.arrivals[to.path, key] = self.arrivals[origin.path, key]
        self.heirs.setdefault(origin.path, set()).add(to.path)
        carried = replace(why, entries=tuple((origin.path, slot.block) for slot in slots))
        leads = ""
        for label, run in groupby(slots, lambda slot: slot.block.label):
            moving = [slot.block for slot in run]
            # Entries that leave their label behind take it along as a heading.
            own = [label] if label and label != leads else []
            path = [secrets.mask(title) for title in (*titles, *own)]
            to.append(path, moving)
            self.claim_headings(to, path, carried)
            leads = blocks.label_of(moving[-1])

    def point_to(self, path: str, titles: Sequence[str], origin: str = INDEX, even_again: bool = False) -> None:
        """Leave a pointer, unless `origin` has one."""
        document = self.document(origin)
        links = pointers.Links(self.memory, dict.fromkeys(self.documents, "drafted"))
        name = posixpath.basename(path)[:-3]
        naming = (slot.block.raw for slot in document.live() if name in slot.block.raw)
        if even_again or not any(path in links.topics_named(text, origin) for text in naming):
            line = f"- {title_of(path)}: {pointers.written(path)}"
            document.append(titles, body_blocks(line))
            self.arrivals[origin, words.verbatim(line)] = Citation("pointer", reason="points to what is kept there")

    def point_to_new_topics(self) -> None:
        """For a part of a run's edits, whose own pointer may be in the other part."""
        new = [path for path in self.documents if path != INDEX and not self.memory.exists(path)]
        for path in (
            pointers.Links(self.memory, self.texts()).unreachable(new) if self.memory.text(INDEX) is not None else ()
        ):
            self.point_to(path, POINTERS_HEADING)

    def _apply(self, command: Command, source_blocks: Mapping[str, SourceBlock], locate: Locate) -> None:
        named = command.ids + command.sources
        if unknown := [each for each in named if each[0] == "L" and each not in source_blocks]:
            message = f"{unknown[0]} is not a block on any page that was shown."
            raise DreamError("UNKNOWN_ID", message, "Read the page that holds it, or cite another block.")
        places = {each: locate(each) for each in named if each[0] == "M"}
        citation = Citation(
            command.verb,
            command.line,
            command.reason,
            tuple(source_blocks[each] for each in named if each[0] == "L"),
            tuple((path, self.memory.blocks(path)[position]) for path, position in places.values()),
            command.body,
        )
        if command.verb == "add":
            self._add(command, citation)
        elif command.verb == "flag":
            self.questions.append(Question(command.body, citation))
        elif command.verb == "fit":
            self.wants_fit = True
        elif command.verb == "rename":
            rename.apply(self, command, citation)
        elif command.ids and command.verb != "answer":  # which changes no memory
            self._change(command, citation, [self._slot(each, *places[each]) for each in command.ids])

    def _slot(self, entry_id: str, path: str, position: int) -> tuple[Document, Slot]:
        document = self.document(path)
        if document.original[position].removed:
            raise DreamError("ID_REUSED", f"an earlier command already changed {entry_id}.", "Change each entry once.")
        return document, document.original[position]

    def addressed(self, path: str, titles: Sequence[str]) -> Document:
        document = self.document(path)
        if rivals := document.sections_named(titles):
            paths = [secrets.mask(" > ".join(titles_below_title(each, document))) for each in rivals[:2]]
            message = f"{document.path} has several such sections, among them `{paths[0]}` and `{paths[1]}`."
            raise DreamError("AMBIGUOUS_HEADING", message, "Name the heading above it too.")
        return document

    def _add(self, command: Command, citation: Citation) -> None:
        new = _with_projects(body_blocks(command.body), citation.source_blocks)
        document = self.addressed(command.path, command.headings)
        if self.needs_sources and not command.sources and not all(any(pointers.find(block.text)) for block in new):
            raise DreamError(
                "SOURCE_MISSING", "`add` cites nothing.", "End the line with `from` and the ids it rests on."
            )
        fresh = [block for block in _once(new) if not (block.is_entry and document.holds(command.headings, block))]
        if len(fresh) < len(new):
            self.warnings.append(
                Finding("ALREADY_THERE", f"Line {command.line}: {document.path} has that entry already.")
            )
        if fresh:
            document.append(command.headings, fresh)
            self._claim(document, fresh, citation)
            self.claim_headings(document, command.headings, citation)

    def _change(self, command: Command, citation: Citation, targets: list[tuple[Document, Slot]]) -> None:
        destination = self.addressed(command.path, command.headings) if command.verb == "move" else None
        self.note_leaving(targets, destination.path if destination else "")
        if destination:
            self._move_sections(targets, destination, command.headings, citation)
            return
        if command.verb == "replace":
            document, first = targets[0]
            body = _once(body_blocks(_with_host_comments(command.body, first.block)))
            new = _with_projects(body, citation.source_blocks)
            document.replace(
                first,
                [
                    block._replace(table_head=block.table_head or first.block.table_head)
                    if block.kind == "row"
                    else block
                    for block in new
                ],
            )
            self._claim(document, new, citation)
        for document, slot in targets:
            slot.removed = True
            self.departures[document.path, words.verbatim(slot.block.text)] = citation

    def _move_sections(
        self, targets: list[tuple[Document, Slot]], to: Document, titles: Sequence[str], citation: Citation
    ) -> None:
        """Entries take their headings along, where the command gives none or one would mix their subjects."""
        is_mixed = len({(document.path, slot.block.headings) for document, slot in targets}) > 1
        for (origin, headings), run in groupby(targets, lambda target: (target[0], target[1].block.headings)):
            own = titles_below_title(headings, origin) if is_mixed or not titles else ()
            path = own if own[:1] == tuple(titles) else (*titles, *own)
            self.move(origin, [slot for _, slot in run], to, path, citation)

    def note_leaving(self, leaving: Sequence[tuple[Document, Slot]], to: str) -> None:
        """The index will point to where its entries went, and to a topic that they made."""
        for document, slot in leaving:
            if document.path == INDEX:
                self._vacated[slot.block.headings, to] = slot
        if to not in ("", INDEX) and not self.memory.exists(to):
            self._unlinked.append(to)

    def _leave_pointers(self) -> None:
        """After the last command, since a later one may fill a section again or point the way itself."""
        vacated, self._vacated = self._vacated, {}
        for (headings, path), slot in vacated.items():
            index = self.documents[INDEX]
            titles = titles_below_title(headings, index)
            if is_passing(titles):
                index.drop_bare_headings(slot, titles, keep_outer=not is_passing(titles[:1]))
                titles = POINTERS_HEADING if is_passing(titles[:1]) else titles[:1]
            elif path and index.drop_bare_headings(slot, titles, keep_outer=True):
                titles = titles[:1]
            if path not in ("", INDEX):
                self.point_to(path, titles, even_again=bool(index.bare_heading(slot)))
        while self._unlinked:
            self.point_to(self._unlinked.pop(), POINTERS_HEADING)

    def _claim(self, document: Document, new: Sequence[Block], citation: Citation) -> None:
        for block in new:
            self.arrivals.setdefault((document.path, words.verbatim(block.text)), citation)

    def claim_headings(self, document: Document, titles: Sequence[str], citation: Citation) -> None:
        self._claim(document, [block for block in document.new_headings if block.headings[-1] in titles], citation)


def _once(new: list[Block]) -> list[Block]:
    """Without the entries that repeat an earlier one under the same heading and label."""
    first: dict[object, Block] = {}
    for at, block in enumerate(new):
        is_step = block.raw[:1].isdigit()  # a numbered list may well say "Rinse" twice
        first.setdefault((block.subjects, words.verbatim(block.text)) if block.is_entry and not is_step else at, block)
    return list(first.values())


def _with_host_comments(body: str, old: Block) -> str:
    """The host's comments steer its recall, so they pass to an entry's successor."""
    text = old.text
    if "<!--" not in text or "<!--" in body or old.kind == "fence" or body.endswith("```"):
        return body
    lines = text.split("\n")
    first = next(at for at, line in enumerate(lines) if blocks.without_comments(line).strip() or at == len(lines) - 1)
    inline = re.findall(r"<!-- (?:trigger|importance|project):[^>\n]{0,500}-->", "\n".join(lines[first:]))
    return "\n".join([*(line for line in lines[:first] if line.endswith("-->")), " ".join([body, *inline])])


def _with_projects(new: list[Block], cited: Sequence[SourceBlock]) -> list[Block]:
    """An entry keeps the project of the block that it is most like, or one repository's rule would hold everywhere."""
    if not any(each.project for each in cited):
        return new
    terms = [words.terms(each.text) for each in cited]
    tagged = []
    for block in new:
        own = words.terms(block.text)
        tag = cited[max(range(len(cited)), key=lambda at: len(own & terms[at]))].project_tag
        takes_tag = (
            tag and block.kind in ("item", "paragraph") and "<!-- project:" not in block.raw and "```" not in block.raw
        )
        tagged.append(block._replace(raw=f"{block.text} {tag}\n") if takes_tag else block)
    return tagged
