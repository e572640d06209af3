"""A file or a section under a new name, or merged into another, and the pointers that led to the old one."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

from _dream.errors import DreamError
from _dream.markdown import blocks, pointers, words
from _dream.markdown.document import LAYOUT, Document, Slot, titles_below_title
from _dream.markdown.pointers import Pointer, title_of
from _dream.names import INDEX, folded
from _dream.privacy import secrets

from .syntax import Command
from .worksheet import Citation, Worksheet, subject_of

_NewPlace = Callable[[str], "tuple[str, str] | None"]  # from an anchor to the new file, and the new heading if any


def apply(draft: Worksheet, command: Command, citation: Citation) -> None:
    path = draft.memory.target(command.old_path)
    if not draft.memory.text(path) and path not in draft.documents:
        raise DreamError("MISSING_PATH", f"there is no {path} to rename.", "Name a file that the brief lists.")
    origin, why = _opened(draft, path, command.old_headings), replace(citation, reason=citation.reason or "renamed")
    if command.old_headings:
        _rename_section(draft, origin, command, why)
    else:
        _rename_file(draft, origin, draft.memory.target(command.path), why)


def drop_emptied(draft: Worksheet) -> None:
    """Delete each heading and topic that lost its last entry. Pointers follow a topic's entries, or go with it."""
    why = Citation("rename", reason="its file was left empty")
    for document in list(draft.documents.values()):
        document.drop_emptied_headings()
        if document.path == INDEX or not document.is_emptied:
            continue
        heirs = draft.heirs.get(document.path, set()) - {INDEX, document.path}
        naming = _naming(draft, document.path)
        if len(heirs) == 1:
            _redirect_file(draft, document.path, min(heirs), why)
        elif all(_is_spare(holder, slot) for holder, slot in naming):
            for holder, slot in naming:
                _remove(draft, holder, slot, why)
        else:  # a pointer says more, and has nowhere else to lead
            if not any(document.live()):  # a file with no text would be deleted
                draft.entitle(document)
            continue
        document.clear()
        for holder in {holder for holder, _ in naming}:
            holder.drop_emptied_headings()


def _opened(draft: Worksheet, path: str, titles: Sequence[str]) -> Document:
    document = draft.addressed(path, titles)
    if not any(document.live()):
        raise DreamError("MISSING_PATH", f"an earlier command already renamed or emptied {path}.", "Use its new name.")
    return document


def _rename_file(draft: Worksheet, origin: Document, path: str, why: Citation) -> None:
    if folded(path) == folded(origin.path):
        fix = "Choose a name that differs in more than case, hyphens and spaces."
        raise DreamError("EDIT_SYNTAX", f"the new name and {origin.path} count as one topic.", fix)
    if INDEX in (origin.path, path):
        raise DreamError("INVALID_WRITE_TARGET", f"{INDEX} is neither renamed nor merged into.", "Use `move`.")
    is_new = not draft.memory.text(path) and path not in draft.documents
    to = draft.document(path)
    if not is_new:
        _require_settled(origin.slots)
    _redirect_file(draft, origin.path, to.path, why)  # first, so that its pointers to itself go along mended
    origin.drop_emptied_headings()
    if is_new or not any(to.live()):
        _hand_over(draft, origin, to, why)
    else:
        subject, live = subject_of(origin, to), list(origin.live())
        _merge(draft, origin, live, to, lambda titles: (*subject, *titles_below_title(titles, origin)), why)
    origin.clear()
    for heirs in draft.heirs.values():
        if origin.path in heirs:
            heirs.remove(origin.path)
            heirs.add(to.path)
    if pointers.Links(draft.memory, draft.texts()).unreachable([to.path]):
        draft.note_leaving([], to.path)


def _hand_over(draft: Worksheet, origin: Document, to: Document, why: Citation) -> None:
    """Copy a file byte for byte, but for a title that only spelled the old name."""
    parsed = blocks.parse(origin.text())
    if len(origin.tops) == 1 and words.tokens(origin.tops[0][0]) == words.tokens(title_of(origin.path)):
        title = f"# {title_of(to.path)}{origin.newline}"
        parsed = blocks.parse("".join(title if block.level == 1 else block.raw for block in parsed))
    draft.documents[to.path] = Document(to.path, parsed)
    for slot in origin.live():
        draft.note_move(slot.block, origin.path, to.path, why)


def _rename_section(draft: Worksheet, origin: Document, command: Command, why: Citation) -> None:
    tree = origin.tree(command.old_headings)
    if not tree:
        message = f"{origin.path} has no section `{words.excerpt(secrets.mask(' > '.join(command.old_headings)))}`."
        raise DreamError("MISSING_PATH", message, f"`page --file {origin.path}` shows its headings.")
    to, old = _opened(draft, command.path, command.headings), tree[0].block.headings
    there = to.tree(command.headings)[:1]
    title = there[0].block.headings[-1] if there and there[0] is not tree[0] else command.headings[-1]
    parent = to.tree(command.headings[:-1])[:1] if command.headings[:-1] else []
    stays = to is origin and (not command.headings[:-1] or [slot.block.headings for slot in parent] == [old[:-1]])
    is_within = any(slot in tree[1:] for slot in there) or any(slot in tree for slot in parent)
    if is_within or (there == tree[:1] and title == old[-1]):
        raise DreamError("EDIT_SYNTAX", "the new name is the old one, or lies within it.", "Give another name.")
    _require_settled(tree)
    # By the words of each heading to which a link must be mended: its new title, or nothing if it keeps its own.
    inner = [slot.block.headings[-1] for slot in tree if slot.block.level and to is not origin]
    anchors = {**{tuple(words.tokens(heading)): "" for heading in inner}, tuple(words.tokens(old[-1])): title}

    def new_place(anchor: str) -> tuple[str, str] | None:
        heading = anchors.get(tuple(words.tokens(anchor.replace("%20", " ")))) if anchor else None
        return None if heading is None else (to.path, heading)

    _redirect(draft, origin.path, new_place, why)
    if stays and there in ([], tree[:1]):
        _retitle(draft, origin, tree, title, why)
    else:
        draft.note_leaving([(origin, slot) for slot in tree if slot.block.is_entry], to.path)
        leaving = tree if titles_below_title(old, origin) else tree[1:]  # a title goes only with its file
        _merge(draft, origin, leaving, to, lambda titles: (*command.headings, *titles[len(old) :]), why)


def _retitle(draft: Worksheet, document: Document, tree: Sequence[Slot], title: str, why: Citation) -> None:
    heading = tree[0].block
    depth, raw = len(heading.headings), f"{'#' * heading.level} {title}{document.newline}"
    for slot in tree:
        draft.note_move(slot.block, document.path, document.path, why)
        titles = (*heading.headings[:-1], title, *slot.block.headings[depth:])
        document.rewrite(slot, slot.block._replace(headings=titles, raw=raw if slot is tree[0] else slot.block.raw))
    draft.arrivals[document.path, words.verbatim(raw)] = replace(why, entries=((document.path, heading), *why.entries))


def _merge(
    draft: Worksheet,
    origin: Document,
    slots: Sequence[Slot],
    to: Document,
    new_titles: Callable[[tuple[str, ...]], tuple[str, ...]],
    why: Citation,
) -> None:
    """Move blocks section by section. What the other side has word for word is not doubled."""
    for headings, run in groupby(slots, lambda slot: slot.block.headings):
        titles, own = new_titles(headings), list(run)
        to.section(titles)
        carried = [(origin.path, slot.block) for slot in own]
        draft.claim_headings(to, titles, replace(why, entries=(*carried, *why.entries)))
        moving = []
        for slot in own:
            block = slot.block
            if block.kind == "front-matter" and all(top.block.kind != block.kind for top in to.slots[:1]):
                to.insert(0, [Slot(block)])
            elif block.kind == "comment" or (block.is_entry and not _is_twin(block, to, titles)):
                moving.append(slot)
        draft.move(origin, moving, to, titles, why)
        for slot in own:
            _remove(draft, origin, slot, why)


def _is_twin(block: blocks.Block, to: Document, titles: Sequence[str]) -> bool:
    """Whether that section has it already. Under a label or table head, the same words are another fact."""
    return not (block.label or blocks.label_of(block) or block.table_head) and to.holds(titles, block)


def _remove(draft: Worksheet, document: Document, slot: Slot, why: Citation) -> None:
    slot.removed = True
    if slot.block.kind not in LAYOUT:
        draft.departures.setdefault((document.path, words.verbatim(slot.block.text)), why)


def _redirect_file(draft: Worksheet, old: str, new: str, why: Citation) -> None:
    """Mend the pointers to a file. Of two bare ones that would now lead to the same file, one goes."""
    leading = {holder for holder, _ in _naming(draft, new)}
    for holder, slot in _naming(draft, old):
        if holder in leading and _is_spare(holder, slot):
            _remove(draft, holder, slot, why)
        elif blocks.without_marker(slot.block.text) == f"{title_of(old)}: {pointers.written(old)}":
            _mend(draft, holder, slot, slot.block.raw.replace(title_of(old), title_of(new), 1), why)
    _redirect(draft, old, lambda _: (new, ""), why)


def _redirect(draft: Worksheet, old: str, new_place: _NewPlace, why: Citation) -> None:
    links = draft.links()
    for holder, slot in _naming(draft, old):

        def place(pointer: Pointer, anchor: str, origin: str = holder.path) -> tuple[str, str] | None:
            return new_place(anchor) if links.resolve(pointer, origin) == old else None

        _mend(draft, holder, slot, pointers.redirected(slot.block.raw, holder.path, place), why)


def _mend(draft: Worksheet, document: Document, slot: Slot, raw: str, why: Citation) -> None:
    """Give a block new text, with grounds by which the audit sees the old text carried on."""
    old, new, text = slot.block, slot.block._replace(raw=raw), words.verbatim(slot.block.text)
    if raw == old.raw:
        return
    grounds = draft.arrivals.get((document.path, text))  # what was written tonight keeps its own
    if grounds is None:
        grounds = replace(why, source_blocks=(), entries=((document.path, old),), body=new.text if new.is_entry else "")
        draft.departures[document.path, text] = grounds
        for source, heirs in draft.heirs.items():
            if document.path in heirs and (source, text) in draft.departures:  # it moved here tonight
                draft.departures[source, text] = grounds
    draft.arrivals[document.path, words.verbatim(new.text)] = grounds
    document.rewrite(slot, new)


def _naming(draft: Worksheet, path: str) -> list[tuple[Document, Slot]]:
    """Return every block that points to a file. A merge conflict is the owner's, and is left as it is."""
    links, name, found = draft.links(), folded(posixpath.basename(path)[:-3]), []

    def names_it(text: str, origin: str) -> bool:
        may = name in folded(text) or "%" in text
        return may and any(links.resolve(pointer, origin) == path for pointer in set(pointers.find(text)))

    for origin in dict.fromkeys((INDEX, *draft.memory.topics, *draft.documents)):
        if origin in draft.documents or names_it(draft.memory.text(origin) or "", origin):
            holder = draft.document(origin)
            for slot in holder.live():
                if slot.block.kind != "conflict" and names_it(slot.block.raw, origin):
                    found.append((holder, slot))
    return found


def _is_spare(holder: Document, slot: Slot) -> bool:
    """Whether it is a bare pointer to one file, and not the last entry of its file."""
    others = (other for other in holder.live() if other.block.is_entry and other is not slot)
    text = re.sub(r" \([^()]*, …\)(?=: )", "", slot.block.text)  # what `fit` wrote of the file goes with the file
    is_single = len({pointer.target for pointer in pointers.find(text)}) == 1
    return slot.block.kind == "item" and is_single and pointers.is_bare(text) and any(others)


def _require_settled(slots: Sequence[Slot]) -> None:
    if any(slot.block.kind == "conflict" for slot in slots):
        raise DreamError("LAYOUT_DAMAGED", "it holds a merge conflict.", "The owner settles that first.")
