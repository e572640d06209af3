"""Writing our own files whole again after a git merge. Readers need none of this: they join as they read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from _dream import files
from _dream.errors import BadFileError
from _dream.sources import recalls
from _dream.store import cursor, journal, stat_cache
from _dream.store.diary import joined
from _dream.store.journal import Step
from _dream.store.merge_sides import sides
from _dream.workspace import DIARY

from .context import Context


def rejoin(context: Context) -> None:
    workspace = context.workspace
    for name in cursor.Cursor(workspace).names:
        context.cursor.shard(name)  # reading one is what joins it
    steps = [Step(path, files.json_bytes(data)) for path, data in workspace.joined.items()]
    # The cache speaks of one machine's files and cursor.
    journal.commit(workspace, "", [*_diary(context), *_recalls(context), Step(stat_cache.PATH, None), *steps])
    context.memory.reread(DIARY)


def _diary(context: Context) -> Iterator[Step]:
    def less_forgotten(line: str) -> str:
        return "" if context.screen.forgotten_on(line) else line  # the other side may not have heard of the `forget`

    with suppress(BadFileError):
        context.workspace.writable_path(DIARY)
        text = context.workspace.text(DIARY)
        if (whole := joined(text, less_forgotten)) != text:
            yield context.memory.step(DIARY, context.memory.encode(DIARY, whole))


def _recalls(context: Context) -> Iterator[Step]:
    with suppress(BadFileError):
        context.workspace.writable_path(recalls.PATH)
        versions = sides(context.workspace.text(recalls.PATH))
        if len(versions) > 1:
            hits: Counter[str] = Counter()
            for version in versions:
                hits |= Counter(version.split("\n"))
            yield Step(recalls.PATH, "".join(f"{hit}\n" for hit in hits.elements() if hit).encode())
