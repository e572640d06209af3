"""Writing our own files whole again after a git merge. Readers need none of this: they join as they read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from .books import Books
from .errors import BadFileError
from .sources import recall
from .store import cursor, files, journal, seen
from .store.journal import Step
from .text.diary import joined
from .text.sides import sides
from .workspace import DIARY


def rejoin(books: Books) -> None:
    workspace = books.workspace
    for name in cursor.Cursor(workspace).names:
        books.cursor.shard(name)  # reading one is what joins it
    steps = [Step(path, files.json_bytes(data)) for path, data in workspace.joined.items()]
    # The cache speaks of one machine's files and cursor.
    journal.commit(workspace, "", [*_diary(books), *_recalls(books), Step(seen.PATH, None), *steps])
    books.memory.reread(DIARY)


def _diary(books: Books) -> Iterator[Step]:
    def less_forgotten(line: str) -> str:
        return "" if books.screen.forgotten_on(line) else line  # the other side may not have heard of the `forget`

    with suppress(BadFileError):
        books.workspace.writable_path(DIARY)
        text = books.workspace.text(DIARY)
        if (whole := joined(text, less_forgotten)) != text:
            yield books.memory.step(DIARY, books.memory.encode(DIARY, whole))


def _recalls(books: Books) -> Iterator[Step]:
    with suppress(BadFileError):
        books.workspace.writable_path(recall.PATH)
        versions = sides(books.workspace.text(recall.PATH))
        if len(versions) > 1:
            hits: Counter[str] = Counter()
            for version in versions:
                hits |= Counter(version.split("\n"))
            yield Step(recall.PATH, "".join(f"{hit}\n" for hit in hits.elements() if hit).encode())
