#!/usr/bin/env python3
"""Copy curated memory and plans into an Obsidian vault, or any folder of Markdown notes.

It is off until dreaming-config.json has {"obsidian": {"enabled": true, "vaultPath": "/absolute/path"}}.
It writes only inside its own marked regions, and never deletes a note.
"""

from __future__ import annotations

import argparse
import sys

from _dream import cli, output
from _dream.workspace import Workspace
from _vault import sync


def run(args: argparse.Namespace) -> output.Result:
    result = sync.run(Workspace(args.workspace), args.apply)
    return output.Result(result, sync.as_text(result), bounded=not sys.stdout.isatty())


def parser() -> cli.Parser:
    parser = cli.Parser(prog="vault_sync.py", description=__doc__).add_workspace()
    parser.add_argument("--apply", action="store_true", help="write the notes; without it, only show the diff")
    return parser.handle(run)


if __name__ == "__main__":
    cli.main(parser())
