#!/usr/bin/env python3
"""Check this copy of the skill: acceptance cases through the real scripts, in temporary folders, with no host."""

from __future__ import annotations

import argparse
import platform
import sys
import tempfile
from collections.abc import Callable

from _dream import VERSION, cli
from _dream.cli import Parser
from _dream.errors import Json
from _dream.output import Result
from _selftest import cases
from _selftest.trial import Trial


def self_test(_: argparse.Namespace) -> Result:
    outcomes = [_outcome(case) for case in vars(cases).values() if getattr(case, "__module__", "") == cases.__name__]
    failed = [outcome for outcome in outcomes if not outcome["ok"]]
    data: Json = {"schema": "signal-dreaming.self-test.v3", "ok": not failed, "version": VERSION}
    data.update(platform=sys.platform, arch=platform.machine(), python=platform.python_version())
    data.update(passed=len(outcomes) - len(failed), failed=len(failed))
    if failed:
        advice = "Install the skill afresh. If it still fails, report this output."
        data.update(code="SELF_TEST_FAILED", message=f"{failed[0]['name']}: {failed[0]['error']}", next=advice)
    lines = [f"pass  {case['name']}" if case["ok"] else f"FAIL  {case['name']}: {case['error']}" for case in outcomes]
    return Result({**data, "results": outcomes}, "\n".join([*lines, f"{data['passed']} of {len(outcomes)} passed"]))


def _outcome(case: Callable[[Trial], None]) -> Json:
    name = case.__name__.replace("_", " ")
    with tempfile.TemporaryDirectory(prefix="signal-dreaming-test-") as folder:
        try:
            case(Trial(folder))
        except Exception as error:  # whatever goes wrong fails this case, and the others still run
            return {"name": name, "ok": False, "error": f"{type(error).__name__}: {str(error)[:400]}"}
    return {"name": name, "ok": True}


def parser() -> Parser:
    return Parser(prog="self_test.py", description=__doc__).handle(self_test)


if __name__ == "__main__":
    cli.main(parser())
