"""Every command ends with an answer, whatever its size, and a proposal that has gone stale blocks nothing."""

import json
import subprocess
import sys

import pytest

from _dream import output
from _dream.edits import syntax
from support.scenes import DIARY, Staged, approving
from support.scratch import SCRIPTS, codes, offered

INDEX = "# Memory\n\n## Home\n\n- The van is in the south bay.\n- The gate sticks in winter.\n"


@pytest.mark.parametrize(
    "bulk",
    [
        {"state": {"strikes": {f"key {n}": n for n in range(5000)}}},
        {f"key {n}": n for n in range(5000)},
        {"nested": [[[{"text": "🌙" * 50_000}]]]},
        {"k" * 50_000: 1},
        {f"a{n}": {f"b{m}": "x" * 300 for m in range(20)} for n in range(20)},
    ],
    ids=["table", "many keys", "nested", "long key", "many records"],
)
def test_a_result_of_any_shape_fits_and_keeps_its_verdict(bulk):
    text = output.render(output.Result({**bulk, "ok": True, "status": "committed"}), "json")
    assert output.width(text) <= output.MAX_OUTPUT
    assert json.loads(text)["status"] == "committed" and json.loads(text)["truncated"]


def test_staged_finalize_answers_after_a_large_run_failed(ws):
    ws.log("".join(f"- Crate {number} arrived.\n" for number in range(900)))
    assert ws.guard("fail", Staged(ws, DIARY).id)["ok"]
    result = Staged(ws, DIARY).finalize()
    assert result["status"] == "committed" and "truncated" not in result


def test_approval_refuses_a_pointer_to_a_topic_that_has_gone(ws):
    ws.write("MEMORY.md", INDEX)
    topic = ws.write("memory/shed.md", "# Shed\n\n- It has a tin roof.\n")
    ws.log("- The shed is green.\n")
    edit = "add MEMORY.md > Home  from L1\n  - The shed is green: memory/shed.md\ndone\n"
    proposal = ws.open("--review").finalize(edit)
    topic.unlink()
    assert approving(ws, proposal)()["code"] == "BROKEN_POINTER"
    assert ws.read("MEMORY.md") == INDEX and offered(ws.open().brief) == ["- The shed is green."]


@pytest.mark.parametrize(
    "text",
    [
        "fit\n" * syntax.MAX_LINES,
        f"note {'a' * syntax.MAX_CHARS}\n",
        "retire M1-M19000 because old\n" * 50,
        "".join(f"move M{n} to MEMORY.md > Part {n}\n" for n in range(501)),
    ],
    ids=["lines", "characters", "ids", "places"],
)
def test_an_edits_file_past_a_limit_is_refused_whole(text):
    commands, errors = syntax.parse(text + "done\n", "edits.txt")
    assert not commands and [error.code for error in errors] == ["EDITS_TOO_LARGE"]


def test_on_another_system_every_script_names_wsl(ws):
    scripts = [str(path) for path in SCRIPTS.glob("*.py") if path.stem != "launcher"]
    program = f"""
import contextlib, os, runpy, shutil, sys
os.name, sys.modules["fcntl"], sys.argv = "other", None, ["script", "--json"]
for script in {scripts}:
    with contextlib.suppress(SystemExit):
        runpy.run_path(script, run_name="__main__")
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=SCRIPTS, capture_output=True, text=True, check=True)
    assert done.stdout.count("inside WSL") == len(scripts)


@pytest.mark.parametrize(
    ("above", "errors"),
    [("## NEVER do these", ["PINNED"]), ("## NEVER\n\n### Garden", ["PINNED"]), ("**NEVER:**", ["PINNED"]), ("", [])],
)
def test_a_pin_above_an_entry_protects_it_unless_it_is_in_the_title(ws, above, errors):
    ws.write("MEMORY.md", INDEX.replace("# Memory", "# NEVER lose this") + f"\n{above}\n\n- Water the cacti.\n")
    assert codes(ws.open("--tidy").finalize("retire {M:cacti}  because it is old\ndone\n")) == errors
