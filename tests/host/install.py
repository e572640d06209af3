"""Node.js and the OpenClaw releases, installed once into a cache outside the repository."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "signal-dreaming-host"
NODE_BIN = CACHE / "node" / "bin"
# Only loopback, and every process in it ends when the first one does.
ISOLATED = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]


def openclaw_bin(version):
    return CACHE / version / "node_modules" / ".bin"


def ensure(version):
    needed = ["unshare", "ip", "git", *([] if (NODE_BIN / "node").exists() else ["micromamba"])]
    if missing := [program for program in needed if not shutil.which(program)]:
        sys.exit(f"These tests need Linux with {', '.join(missing)} on PATH.")
    if not (NODE_BIN / "node").exists():
        print("Installing Node.js 24", flush=True)
        options = ["-y", "-q", "-p", NODE_BIN.parent, "-c", "conda-forge"]
        subprocess.run(["micromamba", "create", *options, "nodejs>=24.16,<25"], check=True, timeout=3600)

    folder = CACHE / version
    if (folder / "ready").exists():
        return
    print(f"Installing OpenClaw {version}", flush=True)
    (folder / "home").mkdir(parents=True, exist_ok=True)
    path = f"{NODE_BIN}{os.pathsep}{os.environ['PATH']}"
    options = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"]
    subprocess.run(
        ["npm", "install", *options, f"openclaw@{version}"], env={**os.environ, "PATH": path}, check=True, timeout=3600
    )
    # The one install script that the host needs. It runs without a network or the real home folder.
    subprocess.run(
        [*ISOLATED, "node", "scripts/postinstall-bundled-plugins.mjs"],
        cwd=folder / "node_modules" / "openclaw",
        env={"PATH": path, "HOME": str(folder / "home")},
        check=True,
        timeout=3600,
    )
    (folder / "ready").touch()
