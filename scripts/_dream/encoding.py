"""Bytes to text and back. Text is UTF-8, with or without a byte order mark; anything else is refused by name."""

from __future__ import annotations

import codecs
import shlex
from typing import NamedTuple

from .errors import BadFileError

# Only for the advice. UTF-32 comes first: its little-endian mark begins with UTF-16's.
_MARKS = {
    "UTF-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "UTF-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}


class Decoded(NamedTuple):
    text: str
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        """`text` as this file would save it."""
        return self.mark + text.encode()


def decode(data: bytes, name: str) -> Decoded:
    """The text of the file called `name`. Raises ENCODING_AMBIGUOUS with the command that mends the file."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise _refusal(data, name, error.object.count(b"\n", 0, error.start) + 1) from None
    if "\0" in text:  # valid UTF-8, but the sign of a damaged file or of UTF-16
        raise _refusal(data, name, text.count("\n", 0, text.index("\0")) + 1)
    return Decoded(text, codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b"")


def _refusal(data: bytes, name: str, line: int) -> BadFileError:
    marked = [encoding for encoding, marks in _MARKS.items() if data.startswith(marks)]
    if marked:
        cause, advice, convert = f"is {marked[0]}, not UTF-8", "Convert it", f"iconv -f {marked[0]} -t UTF-8"
    elif b"\0" in data:
        cause = f"line {line} holds a NUL byte: it is damaged, or UTF-16 in whole or part"
        advice, convert = "Save it as UTF-8. If its text is plain ASCII, this does it", "tr -d '\\000'"
    else:
        cause = f"line {line} is not UTF-8"
        advice, convert = "Convert it, naming its encoding if that is another", "iconv -f WINDOWS-1252 -t UTF-8"
    old, new = shlex.quote(name), shlex.quote(f"{name}.utf8")
    # Written back in place, so that the file keeps its owner and mode.
    next_step = f"{advice}: {convert} < {old} > {new} && cat < {new} > {old} && rm -- {new}"
    return BadFileError("ENCODING_AMBIGUOUS", f"{name} {cause}.", next_step, file=name)
