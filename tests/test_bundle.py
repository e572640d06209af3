"""The skill as it is shipped: its size, its self-test, and where it can run from."""

import json
import os
import shlex
import shutil
import subprocess
import sys

import pytest

from _dream import VERSION
from support.scratch import REPO, SCRIPTS


def run(*command, **options):
    return subprocess.run(
        list(map(str, command)), capture_output=True, encoding="utf-8", check=False, **options, timeout=300
    )


@pytest.fixture
def copy(tmp_path):
    """As an archive leaves it: without executable bits."""
    folder = tmp_path / "my skills" / "it's here"
    shutil.copytree(SCRIPTS, folder, ignore=shutil.ignore_patterns("__pycache__"), copy_function=shutil.copyfile)
    return folder


def test_the_nightly_reading_is_within_its_budget():
    assert sum((REPO / path).stat().st_size for path in ("SKILL.md", "references/dream-protocol.md")) <= 8000


def test_what_is_published_holds_no_tests_and_still_runs(tmp_path):
    ignored = [line.rstrip("/") for line in (REPO / ".clawhubignore").read_text().splitlines() if line[0] != "#"]
    shutil.copytree(REPO, tmp_path / "skill", ignore=shutil.ignore_patterns(".git", *ignored))
    assert not (tmp_path / "skill/tests").exists() and (tmp_path / "skill/references/dream-protocol.md").exists()
    assert run(sys.executable, tmp_path / "skill/scripts/autodream.py", "--demo").returncode == 0


def test_the_self_test_passes():
    done = run(sys.executable, SCRIPTS / "self_test.py")
    report = json.loads(done.stdout)
    assert (done.returncode, report["failed"]) == (0, 0), done.stdout
    assert report["passed"] == len(report["results"]) == 7


def test_the_self_test_fails_on_a_broken_copy(copy):
    (copy / "run_guard.py").write_text("raise SystemExit('broken')")
    done = run(sys.executable, copy / "self_test.py")
    assert (done.returncode, json.loads(done.stdout)["code"]) == (2, "SELF_TEST_FAILED")


def test_a_night_from_a_read_only_folder_with_spaces(copy, ws):
    ws.log("- The gate sticks.\n")
    paths = [copy, *copy.rglob("*")]
    for path in paths:
        path.chmod(0o555 if path.is_dir() else 0o444)
    try:
        brief = run(
            sys.executable, copy / "run_guard.py", "start", ".", "--no-host", cwd=ws.root, env=ws.environment()
        ).stdout
        ws.write(brief.partition("\nFile: ")[2].partition("\n")[0], "done\n")
        command = brief.rstrip().rpartition("then run: ")[2].replace("python3", shlex.quote(sys.executable), 1)
        assert json.loads(run("/bin/sh", "-c", command, env=ws.environment()).stdout)["status"] == "committed"
        assert run(sys.executable, copy / "autodream.py", "--demo", cwd="/").returncode == 0
        assert [path for path in copy.rglob("*") if path not in paths and "__pycache__" not in path.parts] == []
    finally:
        for path in paths:
            path.chmod(0o755)


@pytest.mark.parametrize("script", sorted({path.name for path in SCRIPTS.glob("*.py")} - {"launcher.py"}))
def test_each_script_runs_by_its_shebang(script):
    path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    assert run(SCRIPTS / script, "--help", env={**os.environ, "PATH": path}).stdout.startswith(f"usage: {script}")


def test_the_launcher(ws):
    def launch(*arguments):
        return run(sys.executable, "-c", "from scripts.launcher import main; main()", *arguments, cwd=REPO)

    assert launch("--version").stdout == f"signal-dreaming {VERSION}\n"
    assert json.loads(launch("delta-state", "plan", ws).stdout)["noop"]
    assert launch("launcher").returncode == 2 and "run_guard" in launch().stderr


def test_the_plugin_has_the_skills_version():
    assert json.loads((SCRIPTS / "openclaw-plugin/package.json").read_text())["version"] == VERSION
