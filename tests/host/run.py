#!/usr/bin/env python3
"""Run the skill on the real OpenClaw, with a scripted model. Linux only.

Node.js and OpenClaw are installed under ~/.cache/signal-dreaming-host. The host then runs with a scratch home folder,
in namespaces of its own where loopback is the only network, so an OpenClaw on this machine is never touched.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path

sys.path.extend(str(Path(__file__).resolve().parents[2] / folder) for folder in ("tests", "scripts"))

import install
from gateway import Host
from parts import without_tools
from scenes import REFUSAL_SCENES, SCENES

VERSIONS = ("2026.9.6", "2026.8.1", "2026.7.35", "2026.7.1-2")


def play(version, only):
    """Inside the namespaces. True if every scene passed."""
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True, timeout=3600)
    host = Host(version, tempfile.mkdtemp(prefix="signal-dreaming-host-"))
    scenes = REFUSAL_SCENES if host.drops_index else SCENES
    scenes = [scene for scene in scenes if not only or scene.__name__ in only or hasattr(scene, "is_foundation")]
    passed, began = 0, time.monotonic()
    print(f"OpenClaw {version}", flush=True)
    for scene in scenes:
        started, failure = time.monotonic(), ""
        try:
            scene(host)
            passed += 1
        except Exception:
            failure = traceback.format_exc()
        host.model.forget_cues()
        host.model.without_tools = without_tools
        verdict = "FAIL" if failure else "pass"
        print(f"  {verdict} {time.monotonic() - started:4.0f} s  {scene.__name__}: {scene.__doc__}", flush=True)
        print(failure, end="", flush=True)
        if failure and hasattr(scene, "is_foundation"):
            break
    host.stop()
    print(f"{passed} of {len(scenes)} passed in {time.monotonic() - began:.0f} s", flush=True)
    if passed == len(scenes):
        shutil.rmtree(host.folder, ignore_errors=True)
    else:
        (host.folder / "requests.log").write_text("\n\n=====\n\n".join(sent.text for sent in host.model.requests))
        print(f"The workspace and the logs are kept in {host.folder}", flush=True)
    return passed == len(scenes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--version", help=f"one release, in place of {', '.join(VERSIONS)}")
    names = [scene.__name__ for scene in dict.fromkeys([*SCENES, *REFUSAL_SCENES])]
    parser.add_argument("--only", nargs="+", choices=names, metavar="SCENE", help="these scenes, after the set-up")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.inside:
        return play(args.version, args.only)
    results = []
    for version in [args.version] if args.version else VERSIONS:
        install.ensure(version)
        again = [sys.executable, __file__, *sys.argv[1:], "--inside", "--version", version]
        results.append(subprocess.run([*install.ISOLATED, *again], check=False, timeout=4 * 3600).returncode == 0)
    return all(results)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
