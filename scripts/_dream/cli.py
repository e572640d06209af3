"""Arguments in, one bounded result out, and never a traceback."""

from __future__ import annotations

import argparse
import os
import shlex
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

from .errors import DreamError
from .output import Result, emit, failure, render

SCRIPTS = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


class HostOptions(NamedTuple):
    scheduled: bool = False
    no_host: bool = False
    saved_outputs: tuple[str, str, str] | None = None  # files with the version, the Dreaming switch and the jobs


Handler = Callable[[argparse.Namespace], Result]


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **options)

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
    args = argparse.Namespace(form="text" if "--text" in sys.argv else None, failure_form="json")
    try:
        if os.name != "posix":
            message = "signal-dreaming needs the file locks of Linux or macOS."
            raise DreamError("PLATFORM_UNSUPPORTED", message, "On Windows, run the same command inside WSL.")
        args = parser.parse_args()
        result = args.handler(args)
        form = args.form or args.success_form
    except (Exception, KeyboardInterrupt) as error:
        result, form = Result(failure(error)), args.form or args.failure_form
    emit(render(result, form))
    sys.exit(0 if result.data["ok"] else 2)


def host_options(args: argparse.Namespace) -> HostOptions:
    """What `add_host_options` took. Raises USAGE if the flags contradict each other."""
    saved = args.version_file, args.dreaming_file, args.cron_file
    given = sum(path is not None for path in saved)
    if args.no_host and args.scheduled:
        message = "--no-host cannot go with --scheduled: a cron job runs under a host, and must check it."
        raise DreamError("USAGE", message, "Drop --no-host.")
    if given and (args.no_host or given < len(saved)):
        message = "--version-file, --dreaming-file and --cron-file go together, and not with --no-host."
        raise DreamError("USAGE", message, "Give all three, or none to have the host asked directly.")
    return HostOptions(args.scheduled, args.no_host, saved if given else None)


def command(script: str, *arguments: str) -> str:
    """One of our commands, ready to paste into a shell."""
    return shlex.join(("python3", os.path.join(SCRIPTS, script), *arguments))


def whole_number(least: int) -> Callable[[str], int]:
    """The type of an argument that is a whole number, `least` or more."""

    def parse(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= 100_000:
            raise argparse.ArgumentTypeError(f"must be a whole number from {least} to 100000")
        return int(text)

    return parse
