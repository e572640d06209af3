"""The `signal-dreaming` command of a pip install: it runs one of the scripts beside this file."""

from __future__ import annotations

import os
import runpy
import sys

FOLDER = os.path.dirname(os.path.abspath(__file__))


def main() -> None:
    # Only for this process, so that no script becomes a module of the environment.
    sys.path.insert(0, FOLDER)
    from _dream import VERSION

    files = (name for name in os.listdir(FOLDER) if name.endswith(".py") and name != os.path.basename(__file__))
    scripts = sorted(name[:-3] for name in files)
    usage = f"usage: signal-dreaming SCRIPT [ARGUMENTS]\nSCRIPT is one of: {', '.join(scripts)}. Each has --help."
    wanted = sys.argv[1] if len(sys.argv) > 1 else ""
    script = wanted.removesuffix(".py").replace("-", "_")
    if script in scripts:
        sys.argv[:2] = [f"{FOLDER}/{script}.py"]
        runpy.run_path(sys.argv[0], run_name="__main__")
    elif wanted in ("--version", "--help", "-h"):
        print(f"signal-dreaming {VERSION}" if wanted == "--version" else usage)
    else:
        print(usage, file=sys.stderr)
        sys.exit(2)
