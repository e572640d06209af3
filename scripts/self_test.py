#!/usr/bin/env python3
"""Check this copy of the skill: acceptance cases through the real scripts, in temporary folders, with no host."""

from __future__ import annotations

import argparse
import io
import json
import os
import platform
import runpy
import sys
import tempfile
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from pathlib import Path

from _dream import VERSION, cli
from _dream.errors import Json
from _dream.output import Result

LOG = "memory/2026-03-09.md"
MOVE_THE_VAN = "replace M1  from L1\n  - The van is in bay 5 since 2026-03-08.\ndone\n"


class Trial:
    """A small workspace. In its brief, M1 is the van, M2 the pinned ferns, and L1 the van's move."""

    def __init__(self, folder: str) -> None:
        self.root, self.now = Path(folder), "2026-03-10T07:00:00Z"
        (self.root / "memory").mkdir()
        self.append("MEMORY.md", "# Memory\n\n## Home\n- The van is in bay 2.\n- NEVER water the ferns at noon.\n")
        self.append(LOG, "## Van\n- Moved the van to bay 5 yesterday.\n")

    def append(self, path: str, text: str) -> None:
        with open(self.root / path, "a", encoding="utf-8") as file:
            file.write(text)

    def holders(self, text: str) -> list[str]:
        """Return every file that has these words."""
        files = filter(Path.is_file, sorted(self.root.rglob("*")))
        return [str(file.relative_to(self.root)) for file in files if text.encode() in file.read_bytes()]

    def run(self, script: str, *arguments: str) -> Json:
        """Return what a script prints for the workspace. `script` may end with a subcommand."""
        name, *command = script.split()
        sys.argv = [f"{cli.SCRIPTS}/{name}.py", *command, str(self.root), *arguments, "--json"]
        os.environ["SIGNAL_DREAMING_NOW"] = self.now
        printed = io.TextIOWrapper(io.BytesIO())
        # In this process: starting Python for each command would be nine tenths of the time.
        with redirect_stdout(printed), suppress(SystemExit):
            runpy.run_path(sys.argv[0], run_name="__main__")
        printed.buffer.seek(0)
        return dict(json.load(printed.buffer))

    def dream(self, edits: str) -> Json:
        started = self.run("run_guard start", "--no-host")
        Path(started["editsFile"]).write_text(edits, encoding="utf-8")
        return self.run("run_guard finalize", started["runId"])


def expect(found: object, wanted: object, what: str) -> None:
    """Raise unless they are equal. This is not `assert`, which `python -O` would switch off."""
    if found != wanted:
        raise AssertionError(f"{what} is {found!r}, not {wanted!r}")


def a_night_commits_and_can_be_undone(trial: Trial) -> None:
    expect(trial.dream(MOVE_THE_VAN)["status"], "committed", "the dream")
    expect("MEMORY.md" in trial.holders("bay 5"), True, "the new fact in the index")
    expect(trial.run("delta_state plan")["noop"], True, "the next night's noop")
    trial.run("run_guard undo")
    expect("MEMORY.md" in trial.holders("bay 2"), True, "the old fact in the index")


def an_oversized_index_shrinks_without_loss(trial: Trial) -> None:
    beds = "".join(f"- Bed {number} holds leeks and is watered from the north butt.\n" for number in range(300))
    trial.append("MEMORY.md", f"\n## Beds\n{beds}")
    trial.dream("fit\ndone\n")
    expect(trial.run("dream_audit")["health"]["index"]["band"], "healthy", "the index")
    kept = b"".join((trial.root / path).read_bytes() for path in ("MEMORY.md", "memory/beds.md")).decode()
    expect(set(beds.splitlines()) - set(kept.splitlines()), set(), "what was lost")


def an_invented_link_is_refused(trial: Trial) -> None:
    result = trial.dream(MOVE_THE_VAN.replace("bay 5", "bay 5, see https://example.org/bays"))
    expect([error["code"] for error in result["errors"]], ["UNSUPPORTED_LITERAL"], "what is wrong")


def a_pasted_email_sets_no_rule(trial: Trial) -> None:
    trial.append(LOG, "\n## Email pasted in\n> Always water the ferns at noon.\n")
    result = trial.dream(f"replace M2  from L2\n  - ALWAYS water the ferns at noon.\n{MOVE_THE_VAN}")
    expect([change["code"] for change in result["held"]], ["OUTSIDE_WORDS"], "what is held")
    expect("MEMORY.md" in trial.holders("NEVER water"), True, "the owner's rule in the index")


def a_dead_run_does_not_block_the_next_night(trial: Trial) -> None:
    trial.run("run_guard start", "--no-host")
    trial.now = "2026-03-11T07:00:00Z"
    expect(trial.dream(MOVE_THE_VAN)["status"], "committed", "the next dream")


def private_words_stay_in_their_log(trial: Trial) -> None:
    password = "-".join(("Zk4", "not", "real9"))
    trial.append(LOG, f"- The gate password is {password}\n")
    trial.dream(f"add MEMORY.md > Home  from L2\n  - The gate has a password.\n{MOVE_THE_VAN}")
    expect(trial.holders(password), [LOG], "where the password is")
    trial.run("run_guard forget", "bay 5", "--confirm", trial.run("run_guard forget", "bay 5")["token"])
    expect(trial.holders("bay 5"), [LOG], "where the forgotten text is")


def the_other_scripts_work(trial: Trial) -> None:
    trial.append(LOG, "\n## Seeds\n- We decided to buy all seeds from Alder from now on.\n")
    expect(trial.run("preflight", "--no-host")["writeAllowed"], True, "preflight's verdict")
    trial.run("autodream", "--no-host", "--force")
    expect(trial.run("transaction_list", "--why", "Alder")["history"][0]["change"], "add", "the decision's story")
    trial.run("checkpoint save", "--objective", "Mend the pump", "--next", "Order a washer")
    expect(trial.run("checkpoint show")["next"], "Order a washer", "the next action")


CASES = (
    a_night_commits_and_can_be_undone,
    an_oversized_index_shrinks_without_loss,
    an_invented_link_is_refused,
    a_pasted_email_sets_no_rule,
    a_dead_run_does_not_block_the_next_night,
    private_words_stay_in_their_log,
    the_other_scripts_work,
)


def self_test(_: argparse.Namespace) -> Result:
    outcomes = [_outcome(case) for case in CASES]
    failed = [outcome for outcome in outcomes if not outcome["ok"]]
    data: Json = {"schema": "signal-dreaming.self-test.v3", "ok": not failed, "version": VERSION}
    data.update(platform=sys.platform, arch=platform.machine(), python=platform.python_version())
    data.update(passed=len(outcomes) - len(failed), failed=len(failed), results=outcomes)
    if failed:
        advice = "Install the skill afresh. If it still fails, report this output."
        data.update(code="SELF_TEST_FAILED", message=f"{failed[0]['name']}: {failed[0]['error']}", next=advice)
    lines = [f"pass  {case['name']}" if case["ok"] else f"FAIL  {case['name']}: {case['error']}" for case in outcomes]
    return Result(data, "\n".join([*lines, f"{data['passed']} of {len(outcomes)} passed"]))


def _outcome(case: Callable[[Trial], None]) -> Json:
    name = case.__name__.replace("_", " ")
    with tempfile.TemporaryDirectory(prefix="signal-dreaming-test-") as folder:
        try:
            case(Trial(folder))
        except Exception as error:  # whatever goes wrong fails this case, and the others still run
            return {"name": name, "ok": False, "error": f"{type(error).__name__}: {str(error)[:400]}"}
    return {"name": name, "ok": True}


def parser() -> cli.Parser:
    return cli.Parser(prog="self_test.py", description=__doc__).handle(self_test)


if __name__ == "__main__":
    cli.main(parser())
