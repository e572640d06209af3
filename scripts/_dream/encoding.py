"""Bytes to text and back, for files as people save them. Where the encoding is a guess, it refuses."""

from __future__ import annotations

import codecs
import re
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from .errors import BadFileError

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_WIDE_NEWLINE = b"\n\0"
# Two characters in a row whose high bytes no text file holds: a line end, a bullet, letters from Latin to Arabic.
_WIDE_PAIR = "[\x01-\u06ff]{2}"
_WIDE_PUNCTUATION = rb'^[\x10-\x1f"&] '  # a dash, quotation mark, bullet or ellipsis, whose high byte is a space
_NARROW_WORDS = rb"\n[-*#]{1,6} [ -~]{3}|[a-z]{3} [a-z]{1,9} [a-z]{3}"
_BAD_BYTE = "[\udc80-\udcff]"


class Decoded(NamedTuple):
    text: str
    codec: str = "utf-8"
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        """`text` as this file would save it. A file of mixed encodings becomes plain UTF-8."""
        return self.mark + text.encode(self.codec)


def decode(data: bytes, name: str) -> Decoded:
    mark, codec = next(((mark, codec) for mark, codec in _MARKS if data.startswith(mark)), (b"", "utf-8"))
    body = data[len(mark) :]
    if codec == "utf-8" and b"\0" in body:
        return _with_wide_text(body, mark, name)
    try:
        text = body.decode(codec)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise _refusal(name, f"line {line} is not {codec.upper()}, and GBK, Latin-1 and the like look alike") from None
    if "\0" in text:
        raise _stray_nul(name, text.count("\n", 0, text.index("\0")) + 1)
    return Decoded(text, codec, mark)


def _refusal(name: str, cause: str, next_step: str = "Save it as UTF-8.") -> BadFileError:
    return BadFileError("ENCODING_AMBIGUOUS", f"{name} {cause}.", next_step, file=name)


def _stray_nul(name: str, line: int) -> BadFileError:
    cause = f"line {line} holds a NUL byte, so it is damaged, binary or in an unknown encoding"
    return _refusal(name, cause, "Delete the NUL bytes, and save it as UTF-8.")


def _with_wide_text(body: bytes, mark: bytes, name: str) -> Decoded:
    """Nearly any bytes decode as UTF-16, so that reading counts only if stray NULs cannot explain the file."""
    codec = "utf-8" if mark else _unmarked_codec(body)
    with suppress(UnicodeDecodeError):
        text, wide = _mixed(body) if codec == "utf-8" else (body.decode(codec), [body])
        wide_codec = "utf-16-le" if codec == "utf-8" else codec
        is_whole = "\0" not in text and all(_may_be_wide(part, wide_codec) for part in wide)
        if is_whole and _is_surely_wide(b"".join(wide), wide_codec):
            return Decoded(text, codec, mark)
    raise _stray_nul(name, body.count(b"\n", 0, body.index(b"\0")) + 1)


def _may_be_wide(part: bytes, codec: str) -> bool:
    text = part.decode(codec)
    has_sign = text.isascii() or text[0] == "\ufeff" or re.search(_WIDE_PAIR, text) is not None
    return (has_sign or (text[-1] == "\n" and _is_no_utf_8(part))) and not re.search(_NARROW_WORDS, part)


def _is_surely_wide(data: bytes, codec: str) -> bool:
    """It takes a mark, or two wide pairs, or one amid bytes that are no UTF-8."""
    text = data.decode(codec)
    pairs = len(list(islice(re.finditer(_WIDE_PAIR, text), 2)))
    return text.startswith("\ufeff") or pairs == 2 or (pairs == 1 and _is_no_utf_8(data))


def _is_no_utf_8(data: bytes) -> bool:
    """A character that a NUL has broken does not count."""
    rest = re.sub(f"{_BAD_BYTE}{{0,3}}\0{_BAD_BYTE}{{0,3}}", "", data.decode("utf-8", "surrogateescape"))
    return re.search(_BAD_BYTE, rest) is not None


def _unmarked_codec(data: bytes) -> str:
    """UTF-16 without a mark shows in its first character, and in every line end being wide."""
    if b"\0" in data[:2] and len(data) % 2 == 0:
        codec = "utf-16-be" if data[0] == 0 else "utf-16-le"
        if b"\n" not in data[data[0] != 0 :: 2] or data.endswith("\n".encode(codec)):
            return codec
    return "utf-8"


def _mixed(data: bytes) -> tuple[str, list[bytes]]:
    """UTF-8 with UTF-16 lines among it, as PowerShell's `>>` leaves them: the text, and those lines."""
    pieces, wide_lines = [], []
    position = 0
    while data.find(b"\0", position) >= 0:
        newline = data.find(_WIDE_NEWLINE, position)
        end = newline + 2 if newline >= 0 else len(data)
        narrow, wide = _split_at_wide_line(data[position:end])
        pieces += [narrow.decode("utf-8"), wide.decode("utf-16-le").lstrip("\ufeff")]
        wide_lines.append(wide)
        position = end
    return "".join(pieces) + data[position:].decode("utf-8"), wide_lines


def _split_at_wide_line(piece: bytes) -> tuple[bytes, bytes]:
    """`piece` is any amount of UTF-8, then one line of UTF-16."""
    first_nul = limit = piece.index(b"\0")
    try:
        piece[:limit].decode("utf-8")
    except UnicodeDecodeError as error:
        limit = error.start
    if piece.startswith(codecs.BOM_UTF16_LE, limit):
        return piece[:limit], piece[limit:]
    start = piece.rfind(b"\n", 0, limit) + 1
    # The UTF-8 may lack its final newline. Wide CJK can pass for ASCII, but hardly for ASCII with spaces.
    before = re.sub(_WIDE_PUNCTUATION, b"", piece[start : max(start, limit - 1)])
    if limit == first_nul and b" " in before:
        start = limit - 1
    elif start and (len(piece) - start) % 2:
        start = piece.rfind(b"\n", 0, start - 1) + 1  # that newline was half of a wide character
    wide = piece[start:]
    if len(wide) % 2 or b"\0\0\0" in wide:
        return piece, b""  # stray NULs, which the caller refuses
    return piece[:start], wide
