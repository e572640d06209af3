"""Curated memory on disk, read once for each command so that the audit and the commit see the same bytes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from _dream import files
from _dream.encoding import Decoded, decode
from _dream.errors import BadFileError, Finding
from _dream.markdown.view import size
from _dream.names import INDEX, folded, topic_key
from _dream.workspace import DIARY, UNCONFIRMED, Workspace

from .journal import Step

if TYPE_CHECKING:
    from _dream.markdown.blocks import Block

LARGE_TOPIC_BYTES = 32 * 1024


class Memory:
    """The `MemoryView` that the pure modules work on."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.faults: dict[str, BadFileError] = {}
        self._data: dict[str, bytes | None] = {}
        self._decoded: dict[str, Decoded] = {}
        self._blocks: dict[str, list[Block]] = {}

    @property
    def topics(self) -> list[str]:
        return self.workspace.listing.topics

    def exists(self, path: str) -> bool:
        return self._data.get(path) is not None or self.workspace.exists(path)

    def data(self, path: str) -> bytes | None:
        self.text(path)
        return self._data.get(path)

    def text(self, path: str) -> str | None:
        if path not in self._decoded and path not in self.faults:
            try:
                if path in (DIARY, UNCONFIRMED):
                    self._require_writable(path)  # one that cannot be written is left out, and no more
                data = self._data[path] = self.workspace.read(path)
                self._decoded[path] = decode(data or b"", path)
            except BadFileError as error:
                self.faults[path] = error
        return self._decoded[path].text if path in self._decoded else None

    def require(self, path: str) -> None:
        """Raise if the file is there and cannot be read."""
        if self.text(path) is None:
            raise self.faults[path]

    def findings(self) -> list[Finding]:
        """Return warnings about files that could not be used, were set aside, or hold a merge conflict."""
        faults = [fault.finding(path) for path, fault in self.faults.items()]
        return [*faults, *self.workspace.listing.findings(), *self._conflicts()]

    def _conflicts(self) -> Iterator[Finding]:
        advice = "The owner keeps the right lines and deletes git's markers. Until then that part is left alone."
        for path, file in self._decoded.items():
            if "<<<<<<<" not in file.text or path in (DIARY, UNCONFIRMED):
                continue
            if line := next((block.line for block in self.blocks(path) if block.raw.startswith("<<<<<<<")), 0):
                yield Finding("MERGE_CONFLICT", f"{path} line {line} holds a merge conflict.", advice, path, line)

    def size(self, path: str) -> int:
        return size(self.text(path) or "")

    def large_topics(self) -> list[str]:
        """Return the topics that are worth splitting, the largest first."""
        large = [path for path in self.topics if self.size(path) > LARGE_TOPIC_BYTES]
        return sorted(large, key=self.size, reverse=True)

    def blocks(self, path: str) -> list[Block]:
        if path not in self._blocks:
            from _dream.markdown.blocks import parse  # an idle night parses nothing

            self._blocks[path] = parse(self.text(path) or "")
        return self._blocks[path]

    def target(self, path: str) -> str:
        """Return the path at which to write a file, or raise if it may not be written."""
        from _dream.privacy import secrets  # an idle night screens nothing

        if secrets.find(path):  # first, since every other message would quote the name
            raise BadFileError("SECRET_PATTERN", "A topic's name holds a credential.", "Use another name.")
        if path not in self.topics:
            path = self._respelled(path)
        self.workspace.check_target(path)
        self.require(path)
        self._require_writable(path)
        return path

    def is_read_only(self, path: str) -> bool:
        return files.is_read_only(self.workspace.path(path))

    def _require_writable(self, path: str) -> None:
        if files.is_read_only(self.workspace.writable_path(path)):
            advice = "Write to another file. To have this one kept up to date, its owner makes it writable."
            raise BadFileError("READ_ONLY_FILE", f"{path} is read-only, and is left as it is.", advice)

    def _respelled(self, path: str) -> str:
        """Return the file whose name differs only in case, hyphens or spaces, so that no twin is made beside it."""
        for key in (folded, topic_key):  # on macOS the first kind is the very same file
            for known in (INDEX, *self.topics):
                if key(known) == key(path):
                    return known
        return path

    def encode(self, path: str, text: str) -> bytes:
        """Return the bytes of a text as that file is saved."""
        self.text(path)
        return self._decoded[path].encode(text)

    def step(self, path: str, data: bytes | None) -> Step:
        """Return the step that replaces the file as it was read here, and no later version of it."""
        return Step(path, data, files.sha256(self.data(path)))

    def assume(self, path: str, text: str) -> None:
        """Go on as if the file held `text`, for a dry run."""
        self.take(path, self.encode(path, text) if text or path == INDEX else None)

    def take(self, path: str, data: bytes | None) -> None:
        """Go on with `data` as the file's bytes. None is a file that has gone."""
        self._data[path] = data
        self._decoded[path] = decode(data or b"", path)
        self._blocks.pop(path, None)
        if data is None and path in self.topics:
            self.topics.remove(path)
        elif data is not None and path not in (INDEX, DIARY, UNCONFIRMED, *self.topics):
            self.topics.append(path)
