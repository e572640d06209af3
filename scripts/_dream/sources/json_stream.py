"""A transcript's JSON entries, one at a time and in bounded memory, however large the file or any one entry."""

from __future__ import annotations

import errno
import json
import os
import re
import stat
from collections.abc import Iterator
from itertools import chain
from typing import TextIO

from _dream.errors import BadFileError

WINDOW = 512 * 1024  # characters; an entry that is longer has its long strings cut
MAX_STRING = 20_000
_ENTRIES = re.compile(r'(?<!\\)"entries"\s*:\s*\[')
_EXPORT = re.compile(r'\s*\{\s*"(?:header|leafId|entries)"')
_STRUCTURE = re.compile(r'["{}\[\]]')
_IN_STRING = re.compile(r'(?:[^"\\]+|\\.){0,1000}', re.DOTALL)  # bounded, as each repeat costs the matcher memory
_BETWEEN = re.compile(r"[\s,]*")


def entries(path: str, full_path: str) -> Iterator[tuple[int, object]]:
    try:
        descriptor = os.open(full_path, os.O_RDONLY | os.O_NONBLOCK)  # or a named pipe would wait for ever
        try:
            if not stat.S_ISREG(os.fstat(descriptor).st_mode):
                raise BadFileError("PATH_TYPE", f"{path} is not a regular file.", "Name a transcript.", file=path)
            head = os.pread(descriptor, 16, 0)
            if head.startswith((b"SQLite format", b"\x28\xb5\x2f\xfd", b"\x1f\x8b", b"PK\x03\x04")):
                remedy = "Name a JSONL file, or the output of `openclaw sessions export-trajectory`."
                raise BadFileError("NOT_A_TRANSCRIPT", f"{path} is a database or an archive.", remedy, file=path)
            with open(descriptor, encoding=json.detect_encoding(head), errors="replace", closefd=False) as file:
                yield from _stream(file)
        finally:
            os.close(descriptor)
    except OSError as error:
        code = errno.errorcode.get(error.errno or 0, "PATH_ERROR").replace("ENOENT", "MISSING_PATH")
        remedy = "Check the path in sources.transcripts, and its permissions."
        raise BadFileError(code, f"{path}: {error.strerror}.", remedy, file=path) from None


def _stream(file: TextIO) -> Iterator[tuple[int, object]]:
    """Each entry with the line on which it starts; None stands for a broken one."""
    head = file.read(WINDOW)
    if _EXPORT.match(head) and (opener := _ENTRIES.search(head)):
        return _array(file, head[opener.end() :], head.count("\n", 0, opener.end()) + 1)
    file.seek(0)
    return _lines(file)


def _lines(file: TextIO) -> Iterator[tuple[int, object]]:
    for number, line in enumerate(iter(lambda: file.readline(WINDOW), ""), 1):
        if len(line) == WINDOW and not line.endswith("\n"):
            rest = _rest_of_line(file)
            line = _shortened(chain([line], rest))[0] or "?"
            for _ in rest:
                pass
        if line := line.strip().lstrip("\ufeff"):
            yield number, _parsed(line)


def _rest_of_line(file: TextIO) -> Iterator[str]:
    while piece := file.readline(WINDOW):
        yield piece
        if piece.endswith("\n"):
            return


def _array(file: TextIO, buffer: str, line: int) -> Iterator[tuple[int, object]]:
    decoder = json.JSONDecoder()
    chunks = iter(lambda: file.read(WINDOW), "")
    position = 0
    while True:
        start = _end(_BETWEEN, buffer, position)
        line += buffer.count("\n", position, start)
        if len(buffer) - start < WINDOW // 2 and (more := next(chunks, "")):
            buffer, position = buffer[start:] + more, 0
            continue
        if start == len(buffer):
            yield line, None  # the file was cut short
        if buffer[start : start + 1] in ("]", ""):
            return
        try:
            value, position = decoder.raw_decode(buffer, start)
            newlines = buffer.count("\n", start, position)
        except (ValueError, RecursionError):
            text, buffer, newlines = _shortened(chain([buffer[start:]], chunks))
            value, position = _parsed(text), 0
        yield line, value
        if value is None and not buffer:
            return
        line += newlines


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _end(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position


def _shortened(chunks: Iterator[str]) -> tuple[str, str, int]:
    """Read one object: its text with long strings cut, the unread rest of its last chunk, and its line ends.

    The text is empty if the object never closes, or is too large even so.
    """
    kept: list[str] = []
    string: str | None = None  # the one being read
    size = depth = newlines = 0
    unread = ""
    for chunk in chunks:
        chunk, position = unread + chunk, 0
        while position < len(chunk):
            if string is None:
                found = _STRUCTURE.search(chunk, position)
                end = found.end() if found else len(chunk)
                piece = chunk[position:end]
                string = "" if piece[-1] == '"' else None
                depth += (piece[-1] in "{[") - (piece[-1] in "}]")
            elif chunk[position] == '"':
                piece, string, end = _cut(string) + '"', None, position + 1
            elif (end := _end(_IN_STRING, chunk, position)) > position:
                piece = ""
                string += chunk[position:end] if len(string) <= MAX_STRING else ""
            else:
                break  # a backslash, whose escape goes on in the next chunk
            newlines += chunk.count("\n", position, end)
            position, size = end, size + len(piece)
            if piece and size <= WINDOW:
                kept.append(piece)
            if depth <= 0 and piece[-1:] in ("}", "]"):
                return "".join(kept) if size <= WINDOW else "", chunk[position:], newlines
        unread = chunk[position:]
    return "", "", newlines


def _cut(string: str) -> str:
    """Not inside an escape, nor inside a word: half a credential would pass for harmless."""
    if len(string) <= MAX_STRING:
        return string
    head = string[:MAX_STRING]
    end = max(head.rfind(" "), head.rfind("\\"), head.rfind("。"), 0)
    return head[:end].rstrip("\\")
