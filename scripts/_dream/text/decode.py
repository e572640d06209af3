"""Bytes to text and back, for files as people save them. Where the encoding is a guess, it refuses."""

from __future__ import annotations

import codecs

from ..errors import BadFileError
from ..hints import NamedTuple

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_WIDE_NEWLINE = b"\n\0"


class Decoded(NamedTuple):
    text: str
    codec: str = "utf-8"
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        """`text` as this file would save it. A file of mixed encodings becomes plain UTF-8."""
        return self.mark + text.encode(self.codec)


def decode(data: bytes, name: str) -> Decoded:
    mark, codec = next(((mark, codec) for mark, codec in _MARKS if data.startswith(mark)), (b"", ""))
    body = data[len(mark) :]
    codec = codec or _unmarked_codec(body)
    has_nul = b"\0" in body
    try:
        text = _mixed(body) if codec == "utf-8" and has_nul else body.decode(codec)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise _refusal(name, f"line {line} is not {codec.upper()}, and GBK, Latin-1 and the like look alike") from None
    if has_nul and "\0" in text:
        raise _refusal(name, "holds NUL bytes, so it is binary or in an unknown encoding")
    return Decoded(text, codec, mark)


def _refusal(name: str, cause: str) -> BadFileError:
    return BadFileError("ENCODING_AMBIGUOUS", f"{name} {cause}.", "Save it as UTF-8.", file=name)


def _unmarked_codec(data: bytes) -> str:
    """UTF-16 without a mark shows in its first character, and in every line end being wide."""
    if b"\0" in data[:2] and len(data) % 2 == 0:
        codec = "utf-16-be" if data[0] == 0 else "utf-16-le"
        if b"\n" not in data[data[0] != 0 :: 2] or data.endswith("\n".encode(codec)):
            return codec
    return "utf-8"


def _mixed(data: bytes) -> str:
    """UTF-8 with UTF-16 lines among it, as PowerShell's `>>` leaves them."""
    pieces = []
    position = 0
    while data.find(b"\0", position) >= 0:
        newline = data.find(_WIDE_NEWLINE, position)
        end = newline + 2 if newline >= 0 else len(data)
        narrow, wide = _split_at_wide_line(data[position:end])
        pieces += [narrow.decode("utf-8"), wide.decode("utf-16-le").lstrip("\ufeff")]
        position = end
    return "".join(pieces) + data[position:].decode("utf-8")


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
    if limit == first_nul and b" " in piece[start : max(start, limit - 1)]:
        start = limit - 1
    elif start and (len(piece) - start) % 2:
        start = piece.rfind(b"\n", 0, start - 1) + 1  # that newline was half of a wide character
    wide = piece[start:]
    if len(wide) % 2 or b"\0\0\0" in wide:
        return piece, b""  # stray NULs, which the caller refuses
    return piece[:start], wide
