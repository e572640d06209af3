"""Which note each page belongs in. A page follows its region, wherever the owner moves or renames the note."""

from __future__ import annotations

import itertools
import os
from contextlib import suppress
from typing import NamedTuple

from _dream.encoding import Decoded, decode
from _dream.errors import BadFileError, Finding
from _dream.names import INDEX, folded
from _dream.privacy import secrets
from _dream.sources.discovery import PLAN
from _dream.workspace import read_file

from . import folder, region
from .links import unlinked
from .pages import Page
from .region import Region


class VaultNote(NamedTuple):
    data: bytes | None  # None for a note that is yet to be made
    decoded: Decoded
    regions: list[Region]


class Vault:
    def __init__(self, root: str, workspace_root: str) -> None:
        self.root = root
        self.workspace_root = workspace_root
        # Agents may share a vault. Their folders differ in name, and keep it when they move to another machine.
        self._name = folded(os.path.basename(workspace_root))
        self.workspace_id = region.short_hash(self._name)
        self.files: list[str] = []
        self.notes: dict[str, VaultNote] = {}  # those that hold a region or are given one
        self.conflicts: list[Finding] = []
        self._spelling: dict[str, str] = {}
        for path, entry in folder.walk(root):
            self._spelling.setdefault(folded(path), path)
            if entry.is_file(follow_symlinks=False):
                self.files.append(path)
            if folder.is_note(entry):
                with suppress(BadFileError):  # it is reported if a page needs it
                    if (note := self._open(path)).regions:
                        self.notes[path] = note

    def origin(self, page: Page) -> str:
        """A page's identity. A new name makes a new note, or links to the old would keep a forgotten title alive."""
        return "-".join(map(region.short_hash, (self._name, page.file, "\n".join((*page.section, page.name)))))

    def place(self, pages: list[Page], unread_files: set[str]) -> dict[Page, str]:
        """Each page's note. A page that cannot have one is left out, and adds a conflict."""
        live = {self.origin(page) for page in pages}
        homes: dict[str, str] = {}
        taken = set()
        for path, note in self.notes.items():
            for found in note.regions:
                homes[found.origin] = min(homes.get(found.origin, path), path, key=len)  # "Ada", not its copy "Ada 1"
                if found.origin in live or found.workspace != self.workspace_id or found.file in unread_files:
                    taken.add(folded(path))
        placed = {}
        for page in pages:
            path = homes.get(self.origin(page)) or self._free_path(page, taken)
            taken.add(folded(path))
            try:
                self.notes[path] = self.notes.get(path) or self._open(path)
                placed[page] = path
            except BadFileError as error:
                self.conflicts.append(error.finding(path))
        return placed

    def _free_path(self, page: Page, taken: set[str]) -> str:
        """The owner's note of the same name counts as free, whatever its letter case: our region joins it."""
        parent = self._spelling.get(folded(page.folder), page.folder)
        name = folder.safe_name(secrets.mask(folder.safe_name(secrets.mask(unlinked(page.name)))))
        paths = (f"{parent}/{name}{f' ({number})' if number > 1 else ''}.md" for number in itertools.count(1))
        path = next(path for path in paths if folded(path) not in taken)
        return self._spelling.get(folded(path), path)

    def _open(self, path: str) -> VaultNote:
        full = f"{self.root}/{path}"
        parent = os.path.dirname(full)
        if os.path.islink(full) or os.path.islink(parent):
            message = f"{path} would be written through a symbolic link."
            raise BadFileError("SYMLINK_OUTPUT", message, "Replace the link with a real file or folder.")
        if os.path.exists(parent) and not os.path.isdir(parent):
            raise BadFileError("PATH_TYPE", f"{os.path.dirname(path)} is not a folder.", "Move it away.")
        if self._is_source(full):
            raise BadFileError("INVALID_WRITE_TARGET", f"{path} is the workspace's own.", "Choose another vault.")
        if not os.path.exists(full):
            return VaultNote(None, Decoded(""), [])
        data = read_file(full, path)
        decoded = decode(data, path)
        return VaultNote(data, decoded, region.find(decoded.text, path))

    def _is_source(self, full: str) -> bool:
        """The workspace may lie inside the vault, and a log may quote a region."""
        inside = folded(full).removeprefix(folded(self.workspace_root) + "/")
        is_ours = inside == INDEX.lower() or inside.startswith(("memory/", "logs/"))
        return is_ours or inside.rpartition("/")[2] == PLAN
