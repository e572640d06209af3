"""Arguments in, one bounded result out, and never a traceback."""

from __future__ import annotations

import argparse
import errno
import gc
import json
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, NoReturn

from .errors import DreamError, Json

SCRIPTS = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
MAX_OUTPUT = 11_900  # the host cuts longer tool results, and says so only in some versions
_MAX_CUTS = 100
_SHORT = 200  # an id, a path or a command is of no use in part
_RECORD_KEYS = 40  # an object with more is a table
_VERDICT = ("ok", "code", "status", "runId", "message", "next", "summary", "noop", "more")


class Result(NamedTuple):
    data: Json
    text: str | None = None  # the form for a person; derived from `data` if missing
    bounded: bool = True  # False for text that is going to a person's terminal


Handler = Callable[[argparse.Namespace], Result]


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=100)  # measuring the terminal would import shutil on every run


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(formatter_class=_Formatter, allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise DreamError("USAGE", f"{self.prog}: {message}", " ".join(self.format_usage().split()))

    def handle(self, handler: Handler, output: str = "json", failure: str = "json") -> Parser:
        """Name what answers this command, and its default form ("json" or "text") on success and on failure."""
        self.add_argument("--json", dest="form", action="store_const", const="json", help="print one JSON object")
        self.add_argument("--text", dest="form", action="store_const", const="text", help="print for a person")
        self.set_defaults(handler=handler, success_form=output, failure_form=failure)
        return self

    def add_workspace(self) -> Parser:
        self.add_argument("workspace", metavar="WS", help="the workspace root, which holds MEMORY.md and memory/")
        return self

    def add_host_options(self) -> Parser:
        self.add_argument("--scheduled", action="store_true", help="this is the cron job's own run")
        self.add_argument("--no-host", action="store_true", help="the owner's word that no OpenClaw manages WS")
        for name, source in (("version", "--version"), ("dreaming", "config get"), ("cron", "cron list --all")):
            self.add_argument(f"--{name}-file", metavar="F", help=f"saved output of `openclaw {source}`")
        return self


def main(parser: Parser) -> NoReturn:
    """Run the command that the arguments name, print its result and exit: 0 if it is `ok`, else 2."""
    if sys.getfilesystemencoding() != "utf-8" and not sys.flags.utf8_mode:
        # File names and arguments are UTF-8 whatever the locale claims.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.argv])
    gc.set_threshold(100_000)  # a command makes many small objects and hardly a cycle
    args = argparse.Namespace(form="text" if "--text" in sys.argv else None, failure_form="json")
    try:
        _require_posix()
        args = parser.parse_args()
        result = args.handler(args)
        form = args.form or args.success_form
    except (Exception, KeyboardInterrupt) as error:
        result, form = Result(_failure(error)), args.form or args.failure_form
    _print(_render(result, form))
    gc.freeze()  # or Python would search them all once more as it exits
    sys.exit(0 if result.data["ok"] else 2)


def command(script: str, *arguments: str) -> str:
    """One of our commands, ready to paste into a shell."""
    return " ".join(map(quote, ("python3", os.path.join(SCRIPTS, script), *arguments)))


def quote(word: str) -> str:
    if word and all(letter.isalnum() or letter in "@%+=:,./-_" for letter in word):
        return word
    return "'" + word.replace("'", "'\"'\"'") + "'"


def whole_number(least: int) -> Callable[[str], int]:
    """An argument's type."""

    def parse(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= 100_000:
            raise argparse.ArgumentTypeError(f"must be a whole number from {least} to 100000")
        return int(text)

    return parse


def width(text: str) -> int:
    """Length as the host counts it, in UTF-16 units."""
    return len(text.encode("utf-16-le", "replace")) // 2


def _require_posix() -> None:
    try:
        import fcntl  # noqa: F401
    except ImportError:
        message = "signal-dreaming needs the file locks of Linux or macOS; on Windows, run it inside WSL."
        raise DreamError("PLATFORM_UNSUPPORTED", message, "Install WSL, and run the same command there.") from None


def _failure(error: BaseException) -> Json:
    if isinstance(error, OSError):
        code = errno.errorcode.get(error.errno or 0, "ERROR")
        remedy = "Free some disk space" if code in ("ENOSPC", "EDQUOT") else "Check that path and its permissions"
        message = f"{error.filename or 'A file'}: {error.strerror or error}."
        error = DreamError(code, message, f"{remedy}, then run the command again. Nothing was lost.")
    elif isinstance(error, KeyboardInterrupt):
        error = DreamError("INTERRUPTED", "Interrupted.", "What was committed stays. Run it again to go on.")
    elif not isinstance(error, DreamError):
        if os.environ.get("SIGNAL_DREAMING_DEBUG"):
            raise error
        error = DreamError(
            "ERROR",
            f"Unexpected {type(error).__name__}: {str(error)[:200]}",
            "Report this. SIGNAL_DREAMING_DEBUG=1 shows where it happened.",
        )
    return {"ok": False, "code": error.code, "message": error.message, "next": error.next_step, **error.details}


def _render(result: Result, form: str) -> str:
    if form == "text":
        text = "\n".join(_outline(result.data)) if result.text is None else result.text
        if result.bounded and width(text) > MAX_OUTPUT:
            text = text.encode("utf-16-le", "replace")[: 2 * (MAX_OUTPUT - 30)].decode("utf-16-le", "ignore")
            text += "\n[cut to fit]"
        return text
    data = json.loads(json.dumps(result.data))
    # A night with nothing to do is one line, whichever form is asked for.
    indent = None if data.get("noop") and "schema" not in data else 2
    cut: dict[str, int] = {}

    def printed(kept: Json) -> str:
        return json.dumps({**kept, "truncated": cut} if cut else kept, ensure_ascii=False, indent=indent)

    for _ in range(_MAX_CUTS):
        if (excess := width(text := printed(data)) - MAX_OUTPUT) <= 0:
            return text
        size, holder, key = max(_cuttable(data), key=lambda found: found[0], default=(0, data, ""))
        if size < _SHORT:
            break
        value = holder[key]
        cut.setdefault(key[:_SHORT], len(value))
        keep = int(len(value) * max(0.25, min(0.9, 1 - excess / size)))
        holder[key] = dict(list(value.items())[:keep]) if isinstance(value, dict) else value[:keep]
    # No part is large, but there are too many. The verdict is what must arrive.
    cut = {"keys": len(data)}
    verdict = {key: data[key] for key in _VERDICT if key in data}
    return printed({key: each if isinstance(each, bool) else str(each)[:_SHORT] for key, each in verdict.items()})


def _cuttable(holder: Json) -> Iterator[tuple[int, Json, str]]:
    """Every list, string and table that could be shortened, with its printed size. A record keeps its keys."""
    for key, value in holder.items():
        only_child = value[0] if isinstance(value, list) and len(value) == 1 else value
        if isinstance(only_child, dict) and len(only_child) <= _RECORD_KEYS:
            yield from _cuttable(only_child)
        elif isinstance(value, (list, str, dict)):
            yield width(json.dumps(value, ensure_ascii=False, indent=2)), holder, key


def _outline(data: Json, indent: str = "") -> Iterator[str]:
    """Any result as indented `key: value` lines."""
    for key, value in data.items():
        if key == "schema" or value in (None, "", [], {}):
            continue
        if isinstance(value, dict):
            yield f"{indent}{key}:"
            yield from _outline(value, indent + "  ")
        elif isinstance(value, list):
            yield f"{indent}{key}:"
            for item in value:
                lines = list(_outline(item)) if isinstance(item, dict) else [str(item)]
                yield f"{indent}  - " + "\n".join(lines).replace("\n", f"\n{indent}    ")
        else:
            shown = {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value)
            yield f"{indent}{key}: " + shown.replace("\n", f"\n{indent}  ")


def _print(text: str) -> None:
    try:
        sys.stdout.buffer.write(text.encode("utf-8", "replace") + b"\n")
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
