"""The one layer through which bytes reach the disk, so that a test can fail any single step."""

from __future__ import annotations

import errno
import hashlib
import json
import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from .errors import DreamError, Json

if os.name == "posix":  # elsewhere, `cli.main` must get to say what is missing
    import fcntl

PRIVATE = 0o600
LOCK_WAIT_SECONDS = 45


def sha256(data: bytes | None) -> str | None:
    """Return the hash of a file's bytes, or None for a file that is not there."""
    return None if data is None else hashlib.sha256(data).hexdigest()


def json_bytes(value: Json, indent: int | None = 2) -> bytes:
    # A file name that is not UTF-8 holds lone surrogates, which this writes as valid JSON escapes.
    return (json.dumps(value, ensure_ascii=False, indent=indent) + "\n").encode("utf-8", "backslashreplace")


def write(path: str, data: bytes, private: bool = False, durable: bool = True) -> None:
    """Replace a file whole or not at all. It keeps its mode; a new one is private or follows the umask.

    The temporary name is fixed, so a repeated write clears up after a killed one. Callers hold `exclusive`.
    """
    folder, temporary = os.path.dirname(path), temporary_name(path)
    make_folder(folder, private)
    try:
        with suppress(FileNotFoundError):
            os.unlink(temporary)
        mode = PRIVATE if private or os.path.exists(path) else 0o666
        descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
        try:
            take_after(descriptor, path)
            rest = memoryview(data)
            while rest:
                rest = rest[os.write(descriptor, rest) :]
            if durable:
                _sync(descriptor)  # or a power cut could leave the new name on an empty file
        finally:
            os.close(descriptor)
        os.replace(temporary, path)
    except OSError as error:
        with suppress(OSError):
            os.unlink(temporary)
        raise OSError(error.errno, error.strerror, path) from None
    if durable:
        sync_folder(folder)  # or a later write could reach the disk before this rename


def take_after(descriptor: int, path: str) -> None:
    """Give an open draft the owner and mode of the file that it will replace. A new file goes to its folder's owner."""
    existing = os.stat(path) if os.path.exists(path) else None
    if os.geteuid() == 0 or existing:  # what root makes would otherwise lock the owner out
        owner = existing or os.stat(os.path.dirname(path))
        with suppress(OSError):  # only root may give a file away
            os.fchown(descriptor, owner.st_uid, owner.st_gid)
    if existing:
        with _where_supported():
            os.fchmod(descriptor, stat.S_IMODE(existing.st_mode))


def temporary_name(path: str) -> str:
    folder, name = os.path.split(path)
    return f"{folder}/.{name}.tmp"


def is_private(path: str) -> bool:
    return os.path.exists(path) and not os.stat(path).st_mode & 0o077


def is_read_only(path: str) -> bool:
    """Return whether its mode forbids writing, which would stop neither a rename nor root."""
    return os.path.exists(path) and not os.stat(path).st_mode & 0o222


def remove(path: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(path)
    with suppress(FileNotFoundError):  # also if it was gone already: whoever removed it may have been killed here
        sync_folder(os.path.dirname(path))


def remove_tree(path: str) -> None:
    """Remove a scratch file or folder, without following links or waiting for the disk."""
    if os.path.isdir(path) and not os.path.islink(path):
        for name in os.listdir(path):
            remove_tree(f"{path}/{name}")
        os.rmdir(path)
    elif os.path.lexists(path):
        os.unlink(path)


def make_folder(path: str, private: bool = False) -> None:
    if not os.path.isdir(path):
        parent = os.path.dirname(path)
        make_folder(parent, private)
        os.mkdir(path, 0o700 if private else 0o777)
        if os.geteuid() == 0:
            with suppress(OSError):
                os.chown(path, os.stat(parent).st_uid, os.stat(parent).st_gid)
        sync_folder(parent)


def sync_folder(path: str) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        with _where_supported():
            _sync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def _where_supported() -> Iterator[None]:
    """Let an operation fail where the file system lacks it: a network drive may have no modes, or no folder sync."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOSYS, errno.EPERM):
            raise


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if hasattr(fcntl, "F_FULLFSYNC"):  # macOS's fsync stops at the drive's cache
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


@contextmanager
def exclusive(folder: str) -> Iterator[None]:
    """Keep other commands out. Locking the folder itself needs no file, and the lock dies with the process."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        deadline = time.monotonic() + LOCK_WAIT_SECONDS
        while True:
            with suppress(BlockingIOError):
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            if time.monotonic() > deadline:
                raise DreamError("RUN_ACTIVE", f"Another command is working in {folder}.", "Try again when it ends.")
            time.sleep(0.02)
        yield
    finally:
        os.close(descriptor)
