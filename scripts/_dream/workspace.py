"""Which file is what in a workspace, and reading them without leaving it. Paths are relative, with `/`."""

from __future__ import annotations

import errno
import json
import os
import re
import stat
from collections.abc import Callable, Iterator
from datetime import date
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from . import names
from .encoding import decode
from .errors import BadFileError, DreamError, Finding, Json
from .names import INDEX, is_topic, log_date

DIARY = "memory/dream-log.md"
UNCONFIRMED = "memory/unconfirmed.md"  # the facts that wait for the owner
STATE_DIR = "logs/signal-dreaming"
BACKUPS = ".backup/memory-dreams"
MAX_FILE_BYTES = 8 << 20  # of Markdown
MAX_DATA_BYTES = 128 << 20  # of anything else: a transcript, or a journal that holds several files

_USUAL_LOG = re.compile(names.DAY.pattern + r"\.md")
_MAX_NAMED = 5  # strays with one code, so that a folder of them cannot fill the brief
_COPY = (
    "SYNC_COPY",
    "looks like a sync or conflict copy, so it is not used and never changed",
    "Put what only it says into today's log, and delete it. If it is a topic of its own, rename it.",
)


class Listing(NamedTuple):
    logs: dict[str, str]  # each path, with its file name in the usual spelling, which starts with the date
    topics: list[str]
    strays: dict[str, Finding]  # what the owner should look at

    def add_stray(self, path: str, code: str, cause: str, next_step: str) -> None:
        self.strays[path] = Finding(code, f"{path} {cause}.", next_step, path)

    def findings(self) -> Iterator[Finding]:
        for _, group in groupby(sorted(self.strays.values()), lambda stray: stray.code):
            alike = list(group)
            if len(alike) > _MAX_NAMED:
                last, more = alike[_MAX_NAMED - 1], f"There are {len(alike) - _MAX_NAMED} more like it."
                alike[_MAX_NAMED - 1 :] = [last._replace(message=f"{last.message} {more}")]
            yield from alike


def is_date(text: str) -> bool:
    try:
        return date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False


def parse_json(data: bytes, name: str, from_pairs: Callable[[list[tuple[str, object]]], Json] | None = None) -> Json:
    """The JSON object in the file called `name`. Raises INVALID_JSON."""
    try:
        value = json.loads(decode(data, name).text.strip() or "null", object_pairs_hook=from_pairs)
    except (ValueError, RecursionError) as error:
        where = f" line {error.lineno}: {error.msg}" if isinstance(error, json.JSONDecodeError) else ""
        advice = "Correct the file. JSON takes straight double quotes, no comments, and no comma after the last item."
        raise BadFileError("INVALID_JSON", f"{name}{where}: not valid JSON.", advice, file=name) from None
    if not isinstance(value, dict):
        raise BadFileError("INVALID_JSON", f"{name} does not hold a JSON object.", "Write it as {...}.", file=name)
    return value


def read_file(path: str, name: str = "") -> bytes:
    """The bytes of a regular file of sane size. `name` is what errors call it."""
    name = name or path
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):  # opening a named pipe would wait for ever
            raise BadFileError("PATH_TYPE", f"{name} is not a regular file.", "Name or put a file there.")
        limit = MAX_FILE_BYTES if path.lower().endswith(".md") else MAX_DATA_BYTES
        if status.st_size > limit:
            raise BadFileError("LOG_TOO_LARGE", f"{name} is over {limit >> 20} MiB.", "Split it into smaller files.")
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        code = errno.errorcode.get(error.errno or 0, "PATH_ERROR").replace("ENOENT", "MISSING_PATH")
        raise BadFileError(code, f"{name}: {error.strerror}.", "Check the path and its permissions.") from None


class Workspace:
    def __init__(self, root: str) -> None:
        self.root = os.path.realpath(os.path.expanduser(root))
        if not root or not os.path.isdir(self.root):
            advice = "Give the workspace root: the folder that holds MEMORY.md and memory/."
            raise DreamError("ROOT_NOT_DIRECTORY", f"{root!r} is not a folder.", advice)
        parent, name = os.path.split(self.root)
        is_bare = name == "memory" and not self.exists("memory")
        if is_bare and any(log_date(f"memory/{file}") for file in os.listdir(self.root)):
            raise DreamError("ROOT_NOT_DIRECTORY", f"{root} is the folder of the logs.", f"Give its parent: {parent}")
        self._safe_folders = {""}

    def path(self, relative: str) -> str:
        """The absolute path, once it is known not to lead out of the workspace."""
        full = f"{self.root}/{relative}"
        if "\0" in relative or {"", ".", ".."} & set(relative.split("/")):
            message = f"{relative!r} is not a plain path in the workspace."
            raise BadFileError("UNSAFE_PATH", message, "Write it like memory/garden.md.")
        folder = relative.rpartition("/")[0]
        if folder not in self._safe_folders:
            self.path(folder)
            self._safe_folders.add(folder)
        if os.path.islink(full) and not os.path.realpath(full).startswith(self.root + "/"):
            message = f"{relative} is a symbolic link that leads out of the workspace."
            raise BadFileError("SYMLINK_ESCAPE", message, "Replace the link with the real file or folder.")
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
        folder, _, name = path.rpartition("/")
        if path == INDEX:
            return
        if log_date(path):
            cause = "is a daily log, and logs are never written"
        elif path not in self.listing.topics and names.is_copy(name, self.names(folder) if is_topic(path) else ()):
            cause = "is named like a sync or conflict copy, and those are never written"
        elif not is_topic(path) or not path.isprintable() or len(os.fsencode(name)) > 200:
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
        """A file's bytes, or None if there is no such file."""
        try:
            return read_file(self.path(relative), relative)
        except BadFileError as error:
            if error.code in ("MISSING_PATH", "ENOTDIR"):
                return None
            raise

    def text(self, relative: str) -> str:
        """A file's text, which is empty if there is no such file."""
        return decode(self.read(relative) or b"", relative).text

    def json(self, relative: str) -> Json | None:
        data = self.read(relative)
        return None if data is None else parse_json(data, relative)

    def names(self, folder: str) -> list[str]:
        """What a folder holds, sorted; nothing if it is not there."""
        full = self.path(folder)
        return sorted(os.listdir(full)) if os.path.isdir(full) else []

    def files_under(self, folder: str) -> Iterator[str]:
        for parent, _, held in os.walk(self.path(folder)):
            yield from (f"{parent}/{name}"[len(self.root) + 1 :] for name in sorted(held))

    def left_alone(self) -> list[str]:
        """Files that may hold memory, and that no command changes although they are no logs."""
        imports = f"memory/{names.IMPORTS}"
        imported = () if os.path.islink(f"{self.root}/{imports}") else self.files_under(imports)
        strays = {path for path, stray in self.listing.strays.items() if stray.code != "FOLDER_NOT_READ"}
        strays.difference_update(self.listing.logs)
        return sorted((*strays, *(path for path in imported if path.lower().endswith(".md"))))

    @cached_property
    def listing(self) -> Listing:
        """The daily logs, archived ones too, and the topic files, as they were when first asked for."""
        found = Listing({}, [], {})
        for name in os.listdir(self.root):
            if name.lower() == INDEX.lower() and not self._is_the_index(name):
                advice = f"Rename it, or if {INDEX} exists, put what only it says into today's log."
                found.add_stray(name, "MISNAMED_FILE", f"is not read: the index is {INDEX}, in capitals", advice)
            elif re.match(r"(?i)(?:copy of )?memory.*\.md", name) and names.is_copy(name, (INDEX,)):
                found.add_stray(name, *_COPY)
        if os.path.isdir(self.path("memory")):
            self._search("memory", found)
        found.topics.sort()
        return found

    def _is_the_index(self, name: str) -> bool:
        """Whether it is the index itself, if only through a link or on a disk that ignores case."""
        paths = f"{self.root}/{name}", f"{self.root}/{INDEX}"
        return name == INDEX or (all(map(os.path.exists, paths)) and os.path.samefile(*paths))

    def _search(self, folder: str, found: Listing) -> None:
        beside = set(os.listdir(f"{self.root}/{folder}"))
        for name in sorted(beside):
            if _USUAL_LOG.fullmatch(name):  # as nearly all are
                found.logs[f"{folder}/{name}"] = name
            elif name[0] != "." and not (folder == "memory" and name.lower() in names.RESERVED_FOLDERS):
                self._sort_in(f"{folder}/{name}", beside, found)

    def _sort_in(self, path: str, beside: set[str], found: Listing) -> None:
        name, full = path.rpartition("/")[2], f"{self.root}/{path}"
        is_markdown = name.lower().endswith(".md")
        if is_markdown and (usual := names.log_name(path)):
            found.logs[path] = usual
            if names.is_copy(name, beside):
                cause = "looks like a sync or conflict copy of a log; it is read as a log of that day"
                found.add_stray(path, "SYNC_COPY", cause, "Merge it into that day's log, and delete it.")
        elif os.path.isdir(full) or not (is_markdown or os.path.exists(full)):  # or a link to a disk that is away
            if os.path.islink(full):
                if not os.path.realpath(full).startswith(os.path.realpath(self.path("memory")) + "/"):
                    cause = "is a symbolic link, and is not followed"
                    found.add_stray(path, "FOLDER_NOT_READ", cause, "Replace it with the real folder.")
            elif os.access(full, os.R_OK | os.X_OK):
                self._search(path, found)
            elif os.path.exists(full):
                found.add_stray(path, "FOLDER_NOT_READ", "is a folder that may not be read", "Check its permissions.")
        elif ".md" in name.lower() and names.is_copy(name, beside):
            found.add_stray(path, *_COPY)
        elif names.has_unclear_date(name):
            cause = "is not read: day and month could be either way round"
            found.add_stray(path, "MISNAMED_FILE", cause, "Name it like 2026-03-04.md.")
        elif is_topic(path):
            found.topics.append(path)
