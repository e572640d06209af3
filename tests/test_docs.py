"""The manual is true: its commands run, its links lead somewhere, and it names every code and setting."""

import json
import re
import shlex
import shutil

import pytest

from _dream import config
from _dream.edits import syntax
from support.ready_host import ready
from support.scratch import REPO, SCRIPTS
from support.scripted_reader import passes, serving

REFERENCES = sorted(REPO.glob("references/*.md"))
PAGES = {path: path.read_text("utf-8") for path in (*REPO.glob("*.md"), *REFERENCES, REPO / "tests/bench/README.md")}
MANUAL = "\n".join(PAGES.values())
NAMES = "|".join(path.stem for path in SCRIPTS.glob("*.py"))
SHOWN = re.findall(rf"(?m)(?:`|^ *)(?:python3 )?(?:\S*scripts/)?((?:{NAMES})\.py [^`\n#]*?) *(?:`|$|#)", MANUAL)
COMMANDS = sorted({command for command in SHOWN if re.search(r"\bWS\b|--demo|--setup", command)})
# What the sample's state, or a placeholder's stand-in, may rightly be refused for.
REFUSALS = {"RUN_ID", "CONFIRMATION", "MISSING_PATH", "NOTHING_TO_UNDO", "MEMORY_HARD_LIMIT", "NO_SCHEDULED_WRITER"}
REFUSALS |= {"CHECKPOINT_MISSING", "UNKNOWN_RESULT", "RUN_STATUS"}


def test_commands_were_found():
    assert len(COMMANDS) > 30 and "autodream.py --demo" in COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_runs_as_shown(ws, command):
    shutil.copytree(SCRIPTS / "sample-workspace", ws.root, dirs_exist_ok=True)
    ws.now = "2026-12-21T03:00:00Z"
    ready(ws)
    values = {"WS": ws, "DATE": "2026-12-01", "RUN": "20261221-030000-000000", "N": 1, "TEXT": "free shipping"}
    values.update({name: ws.root.parent / name for name in ("PLAN", "memory.html")})
    script, *words = shlex.split(re.sub(r"\[|\]|\.\.\.", "", command))
    assert not {"|", "&&", ">", "<"} & {*words}
    with serving(passes, writer=lambda prompt: "<edits>\nfit\ndone\n</edits>"):
        result = ws.json(script[:-3], *(values.get(word, word) for word in words))
    if "--setup --apply" in command:
        assert result["code"] == "NEEDS_TERMINAL"
    else:
        assert result["ok"] or result["code"] in REFUSALS, result


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(REPO)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", PAGES[page])
    for file, anchor in re.findall(r"\]\(([^()#:]*)#?([^():]*)\)", prose):
        target = (page.parent / file).resolve() if file else page
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", PAGES[target])
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles], anchor
    assert [name for name in re.findall(r"`(references/[\w.-]+)`", PAGES[page]) if not (REPO / name).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[REPO / "README.md"]
    assert [page.name for page in REFERENCES if f"(references/{page.name})" not in readme] == []


def test_every_code_is_named():
    source = "\n".join(path.read_text(encoding="utf-8") for path in SCRIPTS.rglob("*.py"))
    codes = set(re.findall(r'(?:Error|Finding|objection)\(\s*(?:"[a-z]+", )?"([A-Z_]+)"', source))
    assert len(codes) > 50 and sorted(code for code in codes if f"`{code}`" not in MANUAL) == []


def test_every_setting_is_explained():
    page = PAGES[REPO / "references/configuration.md"]
    assert [key for key in config._KEYS if f"`{key.removeprefix('targets.')}`" not in page] == []


def test_examples_parse():
    for text in re.findall(r"(?s)```json\n(.*?)```", MANUAL):
        assert json.loads(text)
    example = re.search(r"(?s)```text\n(add .*?)```", PAGES[REPO / "references/commands.md"])[1]
    commands, errors = syntax.parse(example, "commands.md")
    assert errors == [] and {command.verb for command in commands} >= {*syntax.VERBS} - {"reopen", "done"}


def test_the_manual_stays_short():
    assert len(PAGES[REPO / "README.md"].split()) <= 900
    assert sum(page.stat().st_size for page in REFERENCES) <= 70_000
