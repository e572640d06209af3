"""Which file is what in a workspace, and reading them without leaving it. Paths are relative, with `/`."""

from __future__ import annotations

import errno
import json
import os
import re
import stat
from collections.abc import Iterator
from datetime import date
from functools import cached_property

from .errors import BadFileError, DreamError, Json
from .hints import NamedTuple
from .text.decode import decode
from .text.view import INDEX as INDEX  # the pure modules need it too

DIARY = "memory/dream-log.md"
STATE_DIR = "logs/signal-dreaming"
BACKUPS = ".backup/memory-dreams"
MAX_FILE_BYTES = 32 * 1024 * 1024

# The host's and peers' own. Compared in lower case, as macOS does.
_RESERVED_FILES = {"dream-log.md", "dreaming-log.md", "dreams.md", "current_state.md", "tags.md"}
_RESERVED_FOLDERS = {"dreaming", "session_archive", "sessions", "summaries"}
_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_LOG_NAME = re.compile(rf"/({_DAY.pattern}[^/]*\.(?:md|MD))(?=/)")


class Listing(NamedTuple):
    logs: dict[str, str]  # each path, with its file name
    topics: list[str]


def log_date(path: str) -> str | None:
    """What a daily log's name starts with: anything shaped like a date, real or not."""
    found = _DAY.match(path, path.rfind("/") + 1)
    return found[0] if found else None


def is_date(text: str) -> bool:
    try:
        return date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False


def is_topic(path: str) -> bool:
    """Whether the name alone allows `path` to be a topic file."""
    parts = path.lower().split("/")
    return (
        path.startswith("memory/")
        and parts[-1].endswith(".md")
        and all(part and part[0] != "." for part in parts)
        and parts[1] not in (_RESERVED_FILES if len(parts) == 2 else _RESERVED_FOLDERS)
        and not log_date(path)
    )


def parse_json(data: bytes, name: str) -> Json:
    """A JSON object, in whichever encoding it was saved."""
    try:
        value = json.loads(decode(data, name).text.strip() or "null")
    except (ValueError, RecursionError) as error:
        where = f" line {error.lineno}: {error.msg}" if isinstance(error, json.JSONDecodeError) else ""
        raise BadFileError("INVALID_JSON", f"{name}{where}: not valid JSON.", "Correct the file.", file=name) from None
    if not isinstance(value, dict):
        raise BadFileError("INVALID_JSON", f"{name} does not hold a JSON object.", "Write it as {...}.", file=name)
    return value


def read_file(path: str, name: str = "") -> bytes:
    """The bytes of a regular file of sane size. `name` is what errors call it."""
    name = name or path
    try:
        # Without O_NONBLOCK, opening a named pipe would wait for ever.
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise BadFileError("PATH_TYPE", f"{name} is not a regular file.", "Name or put a file there.")
            if status.st_size > MAX_FILE_BYTES:
                raise BadFileError("LOG_TOO_LARGE", f"{name} is over 32 MiB.", "Split it into smaller files.")
            # To the end, not to the size: the file may be growing.
            return b"".join(iter(lambda: os.read(descriptor, max(status.st_size, 65536)), b""))
        finally:
            os.close(descriptor)
    except OSError as error:
        code = errno.errorcode.get(error.errno or 0, "PATH_ERROR").replace("ENOENT", "MISSING_PATH")
        raise BadFileError(code, f"{name}: {error.strerror}.", "Check the path and its permissions.") from None


class Workspace:
    def __init__(self, root: str) -> None:
        self.root = os.path.realpath(os.path.expanduser(root))
        if not root or not os.path.isdir(self.root):
            raise DreamError(
                "ROOT_NOT_DIRECTORY",
                f"{root!r} is not a folder.",
                "Give the workspace root: the folder that holds MEMORY.md and memory/.",
            )
        parent, name = os.path.split(self.root)
        if name == "memory" and not self.exists("memory") and any(map(log_date, os.listdir(self.root))):
            raise DreamError("ROOT_NOT_DIRECTORY", f"{root} is the folder of the logs.", f"Give its parent: {parent}")
        self._safe_folders = {""}

    def path(self, relative: str) -> str:
        """The absolute path, once it is known not to lead out of the workspace."""
        full = f"{self.root}/{relative}"
        if "\0" in relative or {"", ".", ".."} & set(relative.split("/")):
            raise BadFileError(
                "UNSAFE_PATH", f"{relative!r} is not a plain path in the workspace.", "Write it like memory/garden.md."
            )
        folder = relative.rpartition("/")[0]
        if folder not in self._safe_folders:
            self.path(folder)
            self._safe_folders.add(folder)
        if os.path.islink(full) and not os.path.realpath(full).startswith(self.root + "/"):
            raise BadFileError(
                "SYMLINK_ESCAPE",
                f"{relative} is a symbolic link that leads out of the workspace.",
                "Replace the link with the real file or folder.",
            )
        return full

    def writable_path(self, relative: str) -> str:
        """As `path`; a link is refused too, since the write would either cut it or change some other file."""
        full = self.path(relative)
        if os.path.islink(full):
            raise BadFileError("SYMLINK_OUTPUT", f"{relative} is a symbolic link.", "Replace it with the real file.")
        if os.path.isdir(full):
            raise BadFileError("PATH_TYPE", f"{relative} is a folder, not a file.", "Move the folder away.")
        return full

    def check_layout(self) -> None:
        """Raise unless everything that a run writes stays inside the workspace."""
        for folder in ("memory", "logs", STATE_DIR, ".backup", BACKUPS):
            full = self.path(folder)
            if os.path.lexists(full) and not os.path.isdir(full):
                raise DreamError("PATH_TYPE", f"{folder} is not a folder.", "Move it away; a folder is made there.")
        self.path(DIARY)
        for file in (INDEX, f"{STATE_DIR}/state.json"):
            self.writable_path(file)

    def check_target(self, path: str) -> None:
        """Raise unless `path` is curated memory that a run may write."""
        self.writable_path(path)
        folder = path.rpartition("/")[0]
        if path == INDEX:
            return
        if log_date(path):
            cause = "is a daily log, and logs are never written"
        elif not is_topic(path) or not path.isprintable() or len(os.fsencode(os.path.basename(path))) > 200:
            cause = "is not a topic file"
        elif folder != "memory" and not self._is_plain_subfolder(folder):
            cause = "is not in one of the owner's folders"
        else:
            return
        raise BadFileError("INVALID_WRITE_TARGET", f"{path} {cause}.", "Write to MEMORY.md or to memory/<topic>.md.")

    def _is_plain_subfolder(self, folder: str) -> bool:
        real = os.path.realpath(self.path("memory")) + folder.removeprefix("memory")
        return os.path.isdir(real) and os.path.realpath(real) == real

    def exists(self, relative: str) -> bool:
        return os.path.exists(f"{self.root}/{relative}")

    def read(self, relative: str) -> bytes | None:
        """None if there is no such file."""
        try:
            return read_file(self.path(relative), relative)
        except BadFileError as error:
            if error.code in ("MISSING_PATH", "ENOTDIR"):
                return None
            raise

    def text(self, relative: str) -> str:
        """Empty if there is no such file."""
        return decode(self.read(relative) or b"", relative).text

    def json(self, relative: str) -> Json | None:
        data = self.read(relative)
        return None if data is None else parse_json(data, relative)

    def names(self, folder: str) -> list[str]:
        """What a folder holds, sorted; nothing if it is not there."""
        full = self.path(folder)
        return sorted(os.listdir(full)) if os.path.isdir(full) else []

    def files_under(self, folder: str) -> Iterator[str]:
        for parent, _, names in os.walk(self.path(folder)):
            yield from (f"{parent}/{name}"[len(self.root) + 1 :] for name in sorted(names))

    @cached_property
    def listing(self) -> Listing:
        """The daily logs, archived ones too, and the topic files, as they were when first asked for."""
        found = Listing({}, [])
        folders = ["memory"] if os.path.isdir(self.path("memory")) else []
        for folder in folders:
            names = os.listdir(f"{self.root}/{folder}")
            # One search over all the names, since a loop over ten years of them costs more than the listing.
            logs = _LOG_NAME.findall("/".join(["", *names, ""]))
            found.logs.update({f"{folder}/{name}": name for name in logs})
            for name in sorted(set(names).difference(logs)):
                path = f"{folder}/{name}"
                if os.path.isdir(f"{self.root}/{path}"):
                    folders += [path] if self._is_searched(path) else []
                elif is_topic(path):
                    found.topics.append(path)
        found.topics.sort()
        return found

    def _is_searched(self, path: str) -> bool:
        parent, _, name = path.rpartition("/")
        if name[0] == "." or (parent == "memory" and name.lower() in _RESERVED_FOLDERS):
            return False
        full = f"{self.root}/{path}"
        return not os.path.islink(full) and os.access(full, os.R_OK | os.X_OK)
