"""Replacing a file without undoing another writer's change. The plugin's files.js follows the same protocol.

Node has no flock, so the lock is the draft itself. A writer creates a draft with a name of its own, and reads the file
only once it has seen no other draft in the folder. Renaming the draft commits and ends the turn. An old draft is
deleted by whoever meets it: if its writer was only slow, its rename fails and it starts again. So a killed writer
delays the others by seconds, and no clock or process id has to be right for a change to be safe.
"""

from __future__ import annotations

import os
import random
import re
import time
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO

from _dream import files
from _dream.errors import DreamError
from _dream.workspace import Workspace

ABANDONED_SECONDS = 3
PATIENCE_SECONDS = 30
_DRAFT = re.compile(r"\.signal-dreaming-[0-9a-f]{16}\.tmp")


def update(workspace: Workspace, relative: str, change: Callable[[bytes | None], bytes]) -> None:
    """Replace a file with `change(its bytes)`, which may be called more than once."""
    path = workspace.writable_path(relative)
    folder = os.path.dirname(path)
    with suppress(FileExistsError):  # another writer was first
        files.make_folder(folder)
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        draft = f"{folder}/.signal-dreaming-{os.urandom(8).hex()}.tmp"
        try:
            with open(draft, "xb") as file:
                if _is_alone(draft) and _commit(file, draft, path, change(workspace.read(relative))):
                    return
        except OSError as error:
            raise OSError(error.errno, error.strerror, path) from None
        finally:
            with suppress(OSError):
                os.unlink(draft)
        time.sleep(random.uniform(0, 0.1))  # at random, or two writers would meet again
    raise DreamError("CHECKPOINT_BUSY", f"Other writers kept {relative} busy.", "Run the command again.")


def _is_alone(draft: str) -> bool:
    folder, own = os.path.split(draft)
    for name in os.listdir(folder):
        if name != own and _DRAFT.fullmatch(name):
            with suppress(FileNotFoundError):
                if abs(time.time() - os.lstat(f"{folder}/{name}").st_mtime) < ABANDONED_SECONDS:
                    return False
                os.unlink(f"{folder}/{name}")
    return True


def _commit(file: BinaryIO, draft: str, path: str, data: bytes) -> bool:
    """Put the draft in place. Return False if another writer took the draft for abandoned."""
    files.take_after(file.fileno(), path)
    file.write(data)
    file.flush()
    os.fsync(file.fileno())  # or a power cut could leave the new name on an empty file
    try:
        os.replace(draft, path)
    except FileNotFoundError:
        return False
    files.sync_folder(os.path.dirname(path))
    return True
