"""Whether two changes are one matter. In doubt they are two: asking twice costs less than losing a fact."""

from __future__ import annotations

from _dream.markdown import pointers, words
from _dream.store.records import Edit, Item

_NAMES_ITS_SUBJECT = 4  # content words. A shorter entry takes its subject from its heading


def combined(new: Item, old: Item) -> Edit | None:
    """Return the edit that stands for both items, or None if they are two matters."""
    later, earlier = new.edit, old.edit
    if later.kind != earlier.kind or not _entries(earlier) <= _entries(later):
        return None
    if later.kind == "flag":
        return earlier if words.tokens(later.reason) == words.tokens(earlier.reason) else None
    says, said = _content(later.new_text), _content(earlier.new_text)
    if earlier.old:
        # Another value for the same words of an entry supersedes the first. News of another kind does not.
        entry = _content(earlier.old_text)
        overruled = entry - said - says
        return later if len(said - entry - says) <= len(overruled) else None
    if later.old:
        return None
    if pointers.is_bare(later.new_text) or pointers.is_bare(earlier.new_text):
        return later if later.new_text == earlier.new_text else None
    has_one_address = bool(_addresses(later) & _addresses(earlier))
    is_short = min(len(says), len(said)) < _NAMES_ITS_SUBJECT
    if is_short and not has_one_address and later.new[0].setting != earlier.new[0].setting:
        return None
    if any(words.tokens(placed.text) == words.tokens(later.new_text) for placed in earlier.new):
        return earlier
    if said <= says:
        return later
    is_from_one_source = bool(_source_words(later)) and _source_words(later) == _source_words(earlier)
    is_alike = len(says & said) * 2 >= min(len(says), len(said))
    is_one_order = (has_one_address or is_from_one_source) and is_alike and not (new.is_fact or old.is_fact)
    if is_one_order or says <= said:
        # Probably two wordings, but a word less may be "not". The owner sees both, and answers once.
        return later._replace(new=earlier.new + later.new, sources=(*earlier.sources, *later.sources))
    return None


def is_news(new: Edit, old: Edit) -> bool:
    """Whether an edit on the same matter has a figure that the owner was not told of, or says more of an entry."""
    gained = _content(new.new_text) - _content(old.new_text)
    return bool(gained) if new.old else not all(word.isalpha() for word in gained)


def fingerprints(item: Item) -> set[str]:
    """Return the hashes by which a change that was turned down is known again."""
    edit = item.edit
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


def _source_words(edit: Edit) -> list[str]:
    return words.tokens("\n".join(block.text for block in edit.sources))


def _addresses(edit: Edit) -> set[str]:
    return {word.strip(".,;:()<>`") for word in edit.new_text.lower().split() if "@" in word or "://" in word}
