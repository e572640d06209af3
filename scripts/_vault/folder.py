"""The vault on disk: what it holds, and which note each page belongs in. Symbolic links are never followed."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from _dream.config import Settings
from _dream.encoding import decode
from _dream.errors import BadFileError, DreamError, Finding
from _dream.names import CONFIG, INDEX, folded
from _dream.privacy import secrets
from _dream.sources.discovery import PLAN
from _dream.workspace import read_file

from . import region
from .pages import Page

MAX_NAME_BYTES = 120

_UNSAFE = '/\\:*?"<>|#^[]`%'  # to a file system, or inside a wikilink
_DEVICES = {"con", "prn", "aux", "nul", *(f"{port}{number}" for port in ("com", "lpt") for number in range(10))}


def locate(configured: str) -> str:
    path = os.path.expanduser(configured)
    if not os.path.isabs(path) or "\0" in path:
        message = f"{CONFIG}: obsidian.vaultPath must be an absolute path, or start with ~."
        raise DreamError("CONFIG_INVALID", message, "Write the vault's full path.", key="obsidian.vaultPath")
    if not os.path.isdir(path):
        message = f"The vault {path} {'is not a folder' if os.path.exists(path) else 'does not exist'}."
        raise DreamError("VAULT_MISSING", message, f"Mount or create it, or correct obsidian.vaultPath in {CONFIG}.")
    return os.path.realpath(path)


def walk(root: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Yield every file, folder and link that Obsidian would show, with its path in the vault."""
    folders = [""]
    for folder in folders:
        with suppress(OSError), os.scandir(f"{root}/{folder}") as entries:
            for entry in sorted(entries, key=lambda entry: entry.name):
                if entry.name[0] != "." and entry.name != "node_modules":
                    yield folder + entry.name, entry
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(f"{folder}{entry.name}/")


def is_note(entry: os.DirEntry[str]) -> bool:
    return entry.name.lower().endswith(".md") and entry.is_file(follow_symlinks=False)


def notes_holding(settings: Settings, holds: Callable[[str], bool]) -> list[str]:
    """Return the notes whose text satisfies `holds`. A vault that is switched off still has what was synced to it."""
    try:
        root = locate(settings.vault_path or "")
    except DreamError:
        return []
    found = []
    for path, entry in walk(root):
        with suppress(BadFileError):
            if is_note(entry) and holds(read_file(entry.path).decode(errors="replace")):
                found.append(path)
    return sorted(found)


def safe_name(title: str) -> str:
    """Return one visible file name, without its `.md`, that any system the vault is synced to will accept."""
    letters = (" " if letter in _UNSAFE or not letter.isprintable() else letter for letter in secrets.mask(title))
    name = unicodedata.normalize("NFC", " ".join("".join(letters).split())).strip(". ")
    name = name.encode()[:MAX_NAME_BYTES].decode("utf-8", "ignore").rstrip(". ") or "Untitled"
    return f"_{name}" if name.partition(".")[0].lower() in _DEVICES else name


class VaultNote(NamedTuple):
    data: bytes | None  # None for a note that is yet to be made
    regions: list[region.Region]


class Vault:
    def __init__(self, root: str, workspace_root: str) -> None:
        self.root, self._workspace_root = root, workspace_root
        # Agents may share a vault. Their folders differ in name, and keep it when they move to another machine.
        self.workspace_id = region.short_hash(folded(os.path.basename(workspace_root)))
        self.files: list[str] = []
        self.notes: dict[str, VaultNote] = {}  # those that hold a region or are given one
        self.conflicts: list[Finding] = []
        self._spelling: dict[str, str] = {}
        for path, entry in walk(root):
            self._spelling.setdefault(folded(path), path)
            if entry.is_file(follow_symlinks=False):
                self.files.append(path)
            with suppress(BadFileError):  # it is reported if a page needs it
                if is_note(entry) and (note := self._open(path)).regions:
                    self.notes[path] = note

    def origin(self, page: Page) -> str:
        """Return a page's identity. A new name makes a new note, or links to the old would keep a forgotten title."""
        section = "\n".join((*page.section, page.name))
        return f"{self.workspace_id}-{region.short_hash(page.file)}-{region.short_hash(section)}"

    def place(self, pages: list[Page], unread_files: set[str]) -> dict[Page, str]:
        """Return each page's note: it follows its region wherever the owner moves that. One with none is a conflict."""
        live = set(map(self.origin, pages))
        homes: dict[str, str] = {}
        taken = set()
        for path in sorted(self.notes, key=len):  # "Ada" before its copy "Ada 1"
            for found in self.notes[path].regions:
                homes.setdefault(found.origin, path)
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
        """Return a path for a new page. The owner's note of that name, in any letter case, is free: we join it."""
        # Twice, since cleaning a name can lay a secret bare.
        stem = f"{self._spelling.get(folded(page.folder), page.folder)}/{safe_name(safe_name(page.name))}"
        path, number = f"{stem}.md", 1
        while folded(path) in taken:
            number += 1
            path = f"{stem} ({number}).md"
        return self._spelling.get(folded(path), path)

    def _open(self, path: str) -> VaultNote:
        full = f"{self.root}/{path}"
        parent = os.path.dirname(full)
        if os.path.islink(full) or os.path.islink(parent):
            message = f"{path} would be written through a symbolic link."
            raise BadFileError("SYMLINK_OUTPUT", message, "Replace the link with a real file or folder.")
        if os.path.exists(parent) and not os.path.isdir(parent):
            raise BadFileError("PATH_TYPE", f"{os.path.dirname(path)} is not a folder.", "Move it away.")
        # The workspace may lie inside the vault, and a log may quote a region.
        inside = folded(full).removeprefix(folded(self._workspace_root) + "/")
        if inside == INDEX.lower() or inside.startswith(("memory/", "logs/")) or os.path.basename(inside) == PLAN:
            raise BadFileError("INVALID_WRITE_TARGET", f"{path} is the workspace's own.", "Choose another vault.")
        if not os.path.exists(full):
            return VaultNote(None, [])
        data = read_file(full, path)
        return VaultNote(data, region.find(decode(data, path).text, path))
