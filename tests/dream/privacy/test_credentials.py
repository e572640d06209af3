"""Credentials of every kind, followed through the real scripts."""

import json
from random import Random
from textwrap import indent

import pytest

from support import fake_secrets
from support.scenes import DIARY, Staged
from support.scratch import Watched, codes

LOG = "memory/2026-03-09.md"
BACKUPS = ".backup/memory-dreams/"
INDEX = "# Memory\n\n## Home\n- The greenhouse pump drips.\n- Garden details: memory/garden.md\n"
GARDEN = "# Garden\n\n## Beds\n- Beans are in bed 2.\n"
IN_PASSING = [
    ("password", "- Ben read out the staging password on the phone, it's {}."),
    ("password", "- Eingeloggt als admin mit {}, Firmware aktualisiert."),
    ("password", "- 他用{}作为所有测试账号的密码。"),
]


def every_sample():
    """Each sample with a value of its own, which no hash or id in a workspace would contain by chance."""
    rng = Random(7)
    made = fake_secrets.samples(rng) + [(kind, line.format("@@"), "@@") for kind, line in IN_PASSING]
    for kind, sentence, value in made:
        own = fake_secrets.chars(rng, fake_secrets.DIGITS, 8)
        own = own if kind == "pin" else f"Otter{own}" if len(value) < 30 and kind in WEAK else value
        yield kind, sentence.replace(value, own), own


WEAK = ("password", "password-flag", "curl-user", "credential-url")
EVERY_SAMPLE = list(every_sample())
ONE_OF_A_KIND = list({sample[0]: sample for sample in reversed(EVERY_SAMPLE)}.values())
SAMPLES = ONE_OF_A_KIND + EVERY_SAMPLE[-len(IN_PASSING) :]  # a route treats all of one kind alike


def note(number, sentence):
    """One list item, which `{L:item 007}` or `{M:item 007}` names, and which the rules think worth keeping."""
    body = sentence.removeprefix("- ").strip().replace("\n", "\n  ")
    gap = "\n\n  " if body.startswith("|") else "\n  "
    return f"- Decided to always keep item {number:03} as it is.{gap}{body}\n"


def notes(samples):
    return "".join(note(number, sentence) for number, (_, sentence, _) in enumerate(samples))


def leaks(text):
    """The kinds of which any part is left: either end of a value, or of a line of a private key."""
    lines = [(kind, line) for kind, _, value in EVERY_SAMPLE for line in value.split("\n") if "-----" not in line]
    return sorted({kind for kind, line in lines if line[-12:] in text or (len(line) > 40 and line[16:28] in text)})


def assert_clean(ws, *but):
    """Nothing printed so far, and no file or file name but those given, holds a credential."""
    files = {path: path + data.decode() for path, data in ws.tree().items() if not path.endswith(but)}
    found = {place: leaks(text) for place, text in {**files, "output": ws.printed}.items()}
    assert {place: kinds for place, kinds in found.items() if kinds} == {}


@pytest.fixture
def ws(tmp_path):
    ws = Watched(tmp_path / "workspace")
    ws.write("MEMORY.md", INDEX)
    ws.write("memory/garden.md", GARDEN)
    return ws


def test_the_check_sees_every_kind():
    assert leaks(json.dumps(notes(EVERY_SAMPLE))) == sorted(kind for kind, _, _ in ONE_OF_A_KIND)


def test_a_look_shows_each_note_masked(ws):
    for start in range(0, len(EVERY_SAMPLE), 50):  # A look is one page.
        batch = EVERY_SAMPLE[start : start + 50]
        ws.log(notes(batch))
        shown = ws.run("run_guard", "start", ws, "--no-host", "--look").stdout
        assert shown.count("keep item") == len(batch) <= shown.count("[secret]")
        assert_clean(ws, LOG)


def test_the_short_route_keeps_the_facts_and_none_of_the_credentials(ws):
    ws.log(notes(SAMPLES))
    night = ws.open()
    assert night.brief.count("keep item") == len(SAMPLES) <= night.brief.count("[secret]")
    assert_clean(ws, LOG)

    add = "add memory/garden.md > Kept  from {{L:item {0:03}}}\n  - Item {0:03} stays as it is.\n"
    result = night.finalize("".join(map(add.format, range(len(SAMPLES)))) + "done\n")
    assert result["status"] == "committed", result
    assert ws.read("memory/garden.md").count("stays as it is") == len(SAMPLES)
    assert "keep item 000" in ws.run("transaction_list", ws, "--why", "Item 000 stays").stdout
    assert "Item 000" in ws.run("transaction_list", ws, "--show", night.id).stdout
    assert ws.json("dream_audit", ws)["ok"]
    assert_clean(ws, LOG)


def test_the_staged_route_keeps_none_of_the_credentials(ws):
    ws.log(notes(SAMPLES))
    run = Staged(ws)
    assert_clean(ws, LOG)
    assert not leaks(run.plan_file.read_text("utf-8"))

    run.append("memory/garden.md", "".join(f"- Decided to keep item {n:03} as it is.\n" for n in range(len(SAMPLES))))
    said = [sentence for _, sentence, _ in ONE_OF_A_KIND]
    result = run.finalize(changes=said[:40], note=" ".join(said[40:]))
    assert result["status"] == "committed" and "[secret]" in ws.read(DIARY), result
    assert_clean(ws, LOG)


@pytest.mark.parametrize("flags", [(), ("--dry-run", "--verbose"), ("--review", "--json")], ids=" ".join)
def test_the_rules_keep_none_of_the_credentials(ws, flags):
    ws.log("- Decided to always water the leeks at dawn.\n" + notes(SAMPLES))
    assert ws.run("autodream", ws, "--no-host", "--force", *flags).returncode == 0
    assert "leeks" in ws.printed + ws.read("MEMORY.md") + ws.read("memory/garden.md")
    assert_clean(ws, LOG)


def test_a_credential_in_a_heading_is_masked(ws):
    ws.log("".join(f"## Pasted {value}\n{note(n, 'Rotate it.')}" for n, (_, _, value) in enumerate(EVERY_SAMPLE[:8])))
    ws.dream("add MEMORY.md > Home  from {L:item 000}\n  - Item 000 stays as it is.\ndone\n")
    assert_clean(ws, LOG)


@pytest.mark.parametrize("start", range(0, len(ONE_OF_A_KIND), 10))
def test_edits_that_write_credentials_are_refused_without_an_echo(ws, start):
    batch = ONE_OF_A_KIND[start : start + 10]  # Few enough that each error is listed.
    ws.log(notes(batch))
    before, night = ws.memory(), ws.open()
    edits = [
        f"add memory/garden.md > Kept  from {{L:item {number:03}}}\n{indent(note(number, sentence), '  ')}"
        for number, (_, sentence, _) in enumerate(batch)
    ]
    result = night.finalize("".join(edits) + "done\n")
    assert result["status"] == "needs_changes"
    assert codes(result).count("SECRET_PATTERN") == len(batch)
    assert ws.memory() == before
    assert_clean(ws, LOG, night.edits_file.name)

    assert night.finalize("done\n")["status"] == "committed"
    assert_clean(ws, LOG)


@pytest.mark.parametrize(
    "edit",
    [
        "add memory/garden.md > {key}  from {{L:Leeks}}\n  - Leeks are in.\n",
        "add memory/{key}.md > Beds  from {{L:Leeks}}\n  - Leeks are in.\n",
        "replace {{M:pump}}  from {{L:Leeks}}\n  - The pump needs {key}.\n",
        "move {{M:pump}} to memory/garden.md > {key}\n",
        "retire {{M:pump}}  because {key} leaked\n",
        "flag {{M:pump}}\n  Is {key} still good?\n",
        "note\n  Saw {key} today.\n",
        "remember {key}\n",
    ],
    ids=["heading", "path", "replace", "move", "reason", "question", "note", "unknown command"],
)
def test_no_part_of_an_edit_carries_a_credential_through(ws, edit):
    ws.log("- Leeks are in.\n")
    night = ws.open()
    key = next(value for kind, _, value in SAMPLES if kind == "github-token")
    if night.finalize(edit.format(key=key) + "done\n")["status"] != "committed":
        assert night.finalize("done\n")["status"] == "committed"
    assert_clean(ws)


def test_a_run_that_is_rejected_leaves_no_credential_behind(ws):
    ws.log("- Leeks are in.\n")
    night = ws.open()
    edits = f"add memory/garden.md > Kept  from {{L:Leeks}}\n{indent(notes(SAMPLES), '  ')}done\n"
    assert [night.finalize(edits)["status"] for _ in range(3)][-1] == "candidate_rejected"
    assert_clean(ws)


def test_a_hand_edit_that_writes_credentials_is_refused_without_an_echo(ws):
    ws.log(notes(SAMPLES))
    before, run = ws.memory(), Staged(ws)
    run.append("memory/garden.md", notes(SAMPLES))
    result = run.finalize()
    assert result["status"] == "candidate_rejected"
    assert "SECRET_PATTERN" in codes(result["audit"])
    assert ws.memory() == before
    assert_clean(ws, LOG)


def test_credentials_in_memory_are_reported_by_kind_and_line(ws):
    ws.append("memory/garden.md", notes(SAMPLES))
    result = ws.json("dream_audit", ws)
    assert result["code"] == "SECRET_PATTERN"
    assert (result["errors"][0]["file"], result["errors"][0]["line"]) == ("memory/garden.md", 6)
    kinds = sorted(kind for kind, _, _ in ONE_OF_A_KIND)
    assert result["secretFindings"] == [{"file": "memory/garden.md", "categories": kinds}]
    assert "garden.md line 6" in ws.run("dream_audit", ws, "--text").stdout
    assert_clean(ws, "garden.md")


@pytest.mark.parametrize("route", ["short", "staged"])
def test_credentials_in_memory_are_retired_into_private_files_only(ws, route):
    kept = GARDEN + "".join(f"- Row {number} is sown.\n" for number in range(4 * len(SAMPLES)))
    ws.write("memory/garden.md", kept + notes(SAMPLES))
    ws.log("- Leeks are in.\n")
    if route == "short":
        night = ws.open("--tidy")
        last = f"{len(SAMPLES) - 1:03}"
        result = night.finalize(f"retire {{M:item 000}}-{{M:item {last}}}  because they hold credentials\ndone\n")
    else:
        run = Staged(ws)
        run.write("memory/garden.md", kept)
        result = run.finalize()
    assert result["status"] == "committed", result
    assert ws.read("memory/garden.md") == kept
    record = f"{BACKUPS}records/2026/{result['runId']}.json"
    assert ws.read(record).count("keep item") >= len(SAMPLES) and not (ws.root / record).stat().st_mode & 0o077
    assert ws.json("dream_audit", ws)["ok"]
    assert "[secret]" in ws.run("transaction_list", ws, "--why", "item 000").stdout
    assert "[secret]" in ws.run("transaction_list", ws, "--show", result["runId"]).stdout
    assert_clean(ws, "garden.md.bak", record)  # These are exact, or undo could not be.
