"""Whether two changes are one matter. In doubt they are two: asking twice costs less than losing a fact."""

from __future__ import annotations

from collections.abc import Iterable

from _dream.markdown import pointers, words
from _dream.store import cursor
from _dream.store.records import Edit, Item

_NAMES_ITS_SUBJECT = 4  # content words. A shorter entry takes its subject from its heading
_REFUSED_SCOPE = "changes"


def with_its_like(item: Item, waiting: Iterable[Item]) -> tuple[Edit, Item | None]:
    """Return the edit that is to wait for an item, and the item on the same matter that it takes the place of."""
    for old in waiting:
        if edit := _combined(item.edit, old.edit, are_orders=not (item.is_fact or old.is_fact)):
            return edit, old
    return item.edit, None


def is_news(new: Edit, old: Edit) -> bool:
    """Whether an edit on the same matter has a figure that the owner was not told of, or says more of an entry."""
    gained = _content(new.new_text) - _content(old.new_text)
    return bool(gained) if new.old else not all(word.isalpha() for word in gained)


def refusal_marks(edits: Iterable[Edit]) -> cursor.Marks:
    """Return the marks by which changes that the owner turns down are known again."""
    return {cursor.REFUSED: {_REFUSED_SCOPE: [key for edit in edits for key in _fingerprints(edit)]}}


def was_refused(edit: Edit, known: cursor.Cursor) -> bool:
    """Whether the owner has turned this down before."""
    return _fingerprints(edit) <= known.keys(cursor.REFUSED, _REFUSED_SCOPE)


def _combined(later: Edit, earlier: Edit, are_orders: bool) -> Edit | None:
    """Return the edit that stands for both, or None if they are two matters."""
    if later.kind != earlier.kind or not _entries(earlier) <= _entries(later):
        return None
    if later.kind == "flag":
        return earlier if words.tokens(later.reason) == words.tokens(earlier.reason) else None
    says, said = _content(later.new_text), _content(earlier.new_text)
    if earlier.old:
        # Another value for the same words of an entry supersedes the first. News of another kind does not.
        entry = _content(earlier.old_text)
        return later if len(said - entry - says) <= len(entry - said - says) else None
    if later.old or pointers.is_bare(later.new_text) or pointers.is_bare(earlier.new_text):
        return later if later.new_text == earlier.new_text else None
    has_one_address = bool(_addresses(later) & _addresses(earlier))
    is_short = min(len(says), len(said)) < _NAMES_ITS_SUBJECT
    if is_short and not has_one_address and later.new[0].setting != earlier.new[0].setting:
        return None
    if any(words.tokens(placed.text) == words.tokens(later.new_text) for placed in earlier.new):
        return earlier
    if said <= says:
        return later
    has_one_source = bool({block.text for block in later.sources} & {block.text for block in earlier.sources})
    is_alike = len(says & said) * 2 >= min(len(says), len(said))
    if says <= said or (are_orders and is_alike and (has_one_address or has_one_source)):
        # Probably two wordings, but a word less may be "not". The owner sees both, and answers once.
        return later._replace(new=earlier.new + later.new, sources=(*earlier.sources, *later.sources))
    return None


def _fingerprints(edit: Edit) -> set[str]:
    found = set()
    for placed in edit.new or edit.old:
        is_short = len(_content(placed.text)) < _NAMES_ITS_SUBJECT
        subject = placed.setting if is_short and not _addresses(edit) else ()
        found.add(words.digest(repr((edit.kind, subject, words.tokens(placed.text)))))
    return found


def _entries(edit: Edit) -> set[tuple[str, str]]:
    return {(placed.file, placed.key) for placed in edit.old}


def _content(text: str) -> set[str]:
    return set(map(words.uninflected, words.terms(text)))


def _addresses(edit: Edit) -> set[str]:
    return {word.strip(".,;:()<>`") for word in edit.new_text.lower().split() if "@" in word or "://" in word}
