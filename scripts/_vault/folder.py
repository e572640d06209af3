"""The vault on disk: where it is, what it holds, and which names are safe in it. Links are never followed."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress

from _dream.config import CONFIG, Settings
from _dream.errors import BadFileError, DreamError
from _dream.workspace import read_file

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
    """Every file, folder and link that Obsidian would show, with its path in the vault."""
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
    """The notes whose text satisfies `holds`. A vault that is switched off still holds what was synced to it."""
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
    """One visible file name, without its `.md`, that any system the vault is synced to will accept."""
    letters = (" " if letter in _UNSAFE or not letter.isprintable() else letter for letter in title)
    name = unicodedata.normalize("NFC", " ".join("".join(letters).split())).strip(". ")
    name = name.encode()[:MAX_NAME_BYTES].decode("utf-8", "ignore").rstrip(". ") or "Untitled"
    return f"_{name}" if name.partition(".")[0].lower() in _DEVICES else name
