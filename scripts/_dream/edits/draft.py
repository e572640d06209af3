"""Commands applied to memory: the files as they would be, and the grounds given for each change."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from _dream.errors import DreamError, Finding
from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block
from _dream.markdown.document import Document, Slot, body_blocks, titles_below_title
from _dream.markdown.source_block import SourceBlock
from _dream.markdown.view import MemoryView

from . import rename
from .syntax import Command
from .worksheet import POINTERS_HEADING, Citation, Worksheet, subject_of

__all__ = ["POINTERS_HEADING", "Citation", "Draft", "Question"]

Locate = Callable[[str], tuple[str, int]]  # an entry's id to its file and its position among that file's blocks
_Target = tuple[Document, Slot]


class Question(NamedTuple):
    text: str
    citation: Citation


class Draft(Worksheet):
    def __init__(self, memory: MemoryView) -> None:
        super().__init__(memory)
        self.questions: list[Question] = []
        self.wants_fit = False
        self.kept: set[Block] = set()  # what `fit` was asked to move last
        self.errors: list[Finding] = []
        self.warnings: list[Finding] = []

    def apply(
        self, commands: Sequence[Command], source_blocks: Mapping[str, SourceBlock], locate: Locate, file: str
    ) -> None:
        """Apply each command. One that fails is reported under its line in `file`, and the others go on."""

        def report(code: str, cause: str, fix: str, line: int) -> None:
            self.errors.append(Finding(code, f"{file} line {line}: {cause}", fix, file, line))

        def apply_all(some: Iterable[Command]) -> None:
            for command in some:
                try:
                    self._apply(command, source_blocks, locate)
                except DreamError as error:
                    report(error.code, error.message, error.next_step, command.line)
            self.leave_pointers()  # only now, since a later command may fill a section again or point the way itself

        apply_all(command for command in commands if command.verb != "rename")
        if not any(command.ids or command.old_path for command in commands):
            return
        for document in self.documents.values():
            for slot in document.orphaning_labels():
                why = self.departures[document.path, words.verbatim(slot.block.text)]
                if why.verb != "replace":
                    cause = "the list under that label would pass to the label before it."
                    report("LAYOUT_DAMAGED", cause, "Take its list too, or keep the label.", why.line)
        # Renames come last, so that they carry along what the other commands wrote under either name.
        apply_all(command for command in commands if command.verb == "rename")
        rename.drop_emptied(self)

    def _apply(self, command: Command, source_blocks: Mapping[str, SourceBlock], locate: Locate) -> None:
        named = command.ids + command.sources
        if unknown := [name for name in named if name[0] == "L" and name not in source_blocks]:
            message = f"{unknown[0]} is not a block on any page that was shown."
            raise DreamError("UNKNOWN_ID", message, "Read the page that holds it, or cite another block.")
        places = {name: locate(name) for name in named if name[0] == "M"}
        entries = {name: (path, self.memory.blocks(path)[position]) for name, (path, position) in places.items()}
        cited = tuple(source_blocks[name] for name in named if name[0] == "L")
        why = Citation(command.verb, command.line, command.reason, cited, tuple(entries.values()), command.body)
        if command.verb == "add":
            self._add(command, why)
        elif command.verb == "flag":
            self.questions.append(Question(command.body, why))
        elif command.verb == "fit":
            self.wants_fit = True
            self.kept.update(block for _, block in why.entries)
        elif command.verb == "rename":
            self.leave_pointers()  # so that those to the old name are mended with the rest
            rename.apply(self, command, why)
        elif command.ids and command.verb != "answer":  # which changes no memory
            targets = [self._target(name, *places[name]) for name in command.ids]
            cited_entries = tuple(entries[name] for name in command.sources if name in entries)
            if command.verb == "move":
                self._move(command, targets, replace(why, entries=cited_entries))
            elif command.verb in ("close", "reopen"):
                for document, slot in targets:
                    own, body = ((document.path, slot.block), *cited_entries), _continued(slot.block, command)
                    self._replace(command, [(document, slot)], replace(why, verb="replace", entries=own, body=body))
            else:
                self._replace(command, targets, why)

    def _target(self, entry_id: str, path: str, position: int) -> _Target:
        document = self.document(path)
        if document.original[position].removed:
            raise DreamError("ID_REUSED", f"an earlier command already changed {entry_id}.", "Change each entry once.")
        return document, document.original[position]

    def _add(self, command: Command, why: Citation) -> None:
        new = _with_projects(body_blocks(command.body), why.source_blocks)
        document = self.addressed(command.path, command.headings)
        if not command.sources and not all(any(pointers.find(block.text)) for block in new):
            fix = "End the line with `from` and the ids it rests on."
            raise DreamError("SOURCE_MISSING", "`add` cites nothing.", fix)
        fresh = [block for block in _once(new) if not (block.is_entry and document.holds(command.headings, block))]
        if len(fresh) < len(new):
            message = f"Line {command.line}: {document.path} has that entry already."
            self.warnings.append(Finding("ALREADY_THERE", message))
        if fresh:
            document.append(command.headings, fresh)
            self.claim(document.path, fresh, why)
            self.claim_headings(document, command.headings, why)

    def _replace(self, command: Command, targets: list[_Target], why: Citation) -> None:
        """Take entries out. A replacement's text goes where the command says, or else in the first one's place."""
        if why.verb == "replace":
            to, first = targets[0]
            new = _with_projects(_once(body_blocks(_with_host_comments(why.body, first.block))), why.source_blocks)
            if not any(block.table_head for block in new):  # a bare row belongs to the old one's table
                head = first.block.table_head
                new = [block._replace(table_head=head) if block.kind == "row" else block for block in new]
            if command.path:
                to = self.addressed(command.path, command.headings)
                to.append(command.headings, new)
                self.claim_headings(to, command.headings, why)
                self.note_leaving(targets, to.path)
            else:
                to.replace(first, new)
            self.claim(to.path, new, why)
        for document, slot in targets:
            slot.removed = True
            self.departures[document.path, words.verbatim(slot.block.text)] = why

    def _move(self, command: Command, targets: list[_Target], why: Citation) -> None:
        """Move entries. They take their subjects along, where the command gives no heading or one would mix them."""
        to, titles = self.addressed(command.path, command.headings), command.headings
        self.note_leaving(targets, to.path)
        is_mixed = len({(document.path, slot.block.headings) for document, slot in targets}) > 1
        mixes_files = len({document for document, _ in targets}) > 1 or (not titles and self.memory.text(to.path))
        for (origin, headings), run in groupby(targets, lambda target: (target[0], target[1].block.headings)):
            own = subject_of(origin, to) if mixes_files else ()
            if is_mixed or not titles:
                own += titles_below_title(headings, origin)
            self.move(origin, [slot for _, slot in run], to, own if own[:1] == titles else (*titles, *own), why)


def _continued(old: Block, command: Command) -> str:
    """Return a to-do with what became of it added to its own sentence, and its box ticked or cleared."""
    if old.kind == "fence":
        raise DreamError("EDIT_SYNTAX", f"`{command.verb}` cannot add to a block of code.", "Use `replace`.")
    box, text = ("[x]", old.text) if command.verb == "close" else ("[ ]", old.text.replace("~~", ""))
    text = re.sub(r"^((?:<!--.*\n)*\s*(?:[-*+]|\d+[.)]) +)\[[ xX]\]", rf"\g<1>{box}", text)
    lead = re.match(r"(?:<!--.*\n)*\s*\S", text)
    start = lead.end() if lead else 0
    # Its sentence ends before a comment, a child, a note of the host's, or the last bar of a row.
    after = re.compile(r"<!--|\n\s*(?:[-*+] |\d+[.)] |```|Source: )|\|$|$").search(text, start)
    sentence = text[: after.start() if after else None].rstrip()
    outcome = " ".join(blocks.without_marker(command.body).split())
    if old.kind == "row":
        outcome = outcome.replace("|", "\\|")
    return f"{sentence.rstrip('.。')}; {outcome}{text[len(sentence) :]}"


def _once(new: list[Block]) -> list[Block]:
    """Return the blocks without the entries that repeat an earlier one under the same heading and label."""
    seen, kept = set(), []
    for block in new:
        key = block.subjects, words.verbatim(block.text)
        if key not in seen or not block.is_entry or block.raw[:1].isdigit():  # steps may well say "Rinse" twice
            kept.append(block)
        seen.add(key)
    return kept


def _with_host_comments(body: str, old: Block) -> str:
    """Return an entry's successor with the host's comments, which steer its recall."""
    text = old.text
    if "<!--" not in text or "<!--" in body or old.kind == "fence" or body.endswith("```"):
        return body
    lines = text.split("\n")
    first = next((at for at, line in enumerate(lines) if blocks.without_comments(line).strip()), len(lines) - 1)
    inline = re.findall(r"<!-- (?:trigger|importance|project):[^>\n]{0,500}-->", "\n".join(lines[first:]))
    return "\n".join([*(line for line in lines[:first] if line.endswith("-->")), " ".join([body, *inline])])


def _with_projects(new: list[Block], cited: Sequence[SourceBlock]) -> list[Block]:
    """Tag each entry with the project of its likeliest source, or one repository's rule would hold everywhere."""
    if not any(source.project for source in cited):
        return new
    terms = {source: words.terms(source.text) for source in cited}
    tagged = []
    for block in new:
        shared = {source: len(words.terms(block.text) & terms[source]) for source in cited}
        tag = max(shared, key=shared.__getitem__).project_tag
        if tag and block.kind in ("item", "paragraph") and "<!-- project:" not in block.raw and "```" not in block.raw:
            tagged.append(block._replace(raw=f"{block.text} {tag}\n"))
        else:
            tagged.append(block)
    return tagged
