"""Passwords, excluded matters and forgotten texts, against every command."""

import json
import re
import unicodedata
from random import Random

import pytest

from _dream.privacy import diffs, exclusion
from _dream.privacy.screen import Screen
from support import fake_secrets
from support.audit_cases import with_reader
from support.scratch import Watched, codes, offered

# In each, VALUE is what must not get out.
PASSWORD_SHAPES = [
    "- The wifi password is VALUE\n",
    "- The wifi password is\n  VALUE\n",
    "Wifi password:\n\nVALUE\n",
    "**Wifi password:**\n\n```\nVALUE\n```\n",
    "Wifi password:\n- VALUE\n",
    "Wifi password:\n\n> VALUE\n",
    "- Wifi password:\n  - `VALUE`\n",
    "### Wifi password\n\nVALUE\n",
    "### Passwords\n- router: VALUE\n",
    "### Passwords\n#### Attic\n- router: VALUE\n",
    "| Device | Password |\n|---|---|\n| printer | |\n| router | VALUE |\n",
    "- The pass\u200bword is VALUE\n",
]
EXCLUDED_SHAPES = [
    "- Ben's salary is VALUE\n",
    "- Ben’s **salary** is VALUE\n",
    "- We spoke of Ben's\n  salary: VALUE\n",
    "- Pay round\n  - VALUE\n  - for BEN'S SALARY\n",
    "### Ben's salary\n- It is VALUE\n- Up from last year.\n",
    "### Ben's salary\n#### Spring\nIt is VALUE\n",
    "**Ben's salary**\n\nIt is VALUE\n",
    "Ben's salary:\n- It is VALUE\n",
    "Ben's salary:\n\n```\nVALUE\n```\n",
    "| Year | Ben's salary |\n|---|---|\n| this | VALUE |\n",
    "- [Ben](https://example.org/ben)'s salary is VALUE\n",
    "- Ｂｅｎ's sal\u00adary is VALUE\n",
]
RECOVERY_COPIES = re.compile(r"^\.backup/memory-dreams/(records/|[^/]+/(files|proposed)/)")


def planted(folder, shape, value):
    ws = Watched(folder / "workspace")
    (folder / "vault").mkdir()
    vault = {"enabled": True, "vaultPath": str(folder / "vault")}
    ws.configure(exclude=["Ben's salary"], index={"softBytes": 500, "hardBytes": 4000}, obsidian=vault)
    text = shape.replace("VALUE", value)
    filler = "".join(f"- Shelf {letter} holds the spare jars and lids for the pantry.\n" for letter in "ABCDEFGHIJ")
    ws.write("MEMORY.md", f"# Memory\n\n## House\n{filler}\n{text}\n## Van\n- The van is in bay 2.\n")
    ws.write("memory/attic.md", f"# Attic\n- The ladder is short.\n\n{text}\n## Roof\n- The roof is slate.\n")
    ws.log(f"## Notes\n- We decided to keep the van in bay 5.\n\n{text}")
    return ws


def random_edit(random, brief):
    entry, block = (random.choice(re.findall(rf"(?m)^\[({kind}\d+)\]", brief) or ["M1"]) for kind in "ML")
    return random.choice(
        [
            f"retire {entry}  because it is old\n",
            f"move {entry} to memory/other.md > Kept\n",
            f"move {entry} to memory/other.md\n",
            f"flag {entry}  from {block}\n  Is this still so?\n",
            f"replace {entry}  from {block}\n  - Ask the owner.\n",
            f"add memory/attic.md > Roof  from {block} {entry}\n  - See the log.\n",
            "fit\n",
        ]
    )


def use_every_command(ws, random, value):
    ws.guard("start", "--look")
    ws.json("autodream", ws, "--dry-run", "--force", "--verbose")
    for _ in range(3):
        night = ws.open("--tidy", *random.choice([(), ("--review",)]))
        ws.guard("page", night.id, "--file", "memory/attic.md")
        ws.guard("page", night.id, "--find", value)
        result = night.finalize(random_edit(random, night.brief) + "done\n")
        ws.json("transaction_list", ws, "--show", night.id)
        ws.guard("waiting")
        if result["status"] == "awaiting_review":
            ws.guard("approve", night.id, "--confirm", result["diffSha256"], "--no-host")
        elif not result["ok"]:
            ws.guard("fail", night.id)
        elif random.random() < 0.4:
            ws.guard("undo")
    if random.random() < 0.5:
        with with_reader() as prompts:
            night = ws.open("--tidy")
            if not night.finalize("replace M1\n  - The van stands in bay 2.\ndone\n")["ok"]:
                ws.guard("fail", night.id)
        ws.printed += "".join(prompts)
    ws.run("autodream", ws, "--force", "--verbose", "--no-host")
    ws.json("vault_sync", ws, "--apply")
    ws.json("dream_audit", ws, "--html", ws.root.parent / "page.html")
    ws.printed += (ws.root.parent / "page.html").read_text("utf-8")
    for run in ws.json("transaction_list", ws)["transactions"]:
        ws.json("transaction_list", ws, "--show", run["runId"])
        ws.guard("undo", run["runId"], *random.choice([(), ("--only", "C1")]))
    ws.json("transaction_list", ws, "--since", "2026-01-01")
    for words in (value, "is", "router", "password"):
        ws.json("transaction_list", ws, "--why", words)
    ws.guard("forget", "zeppelin is router")


@pytest.mark.parametrize("shape", PASSWORD_SHAPES + EXCLUDED_SHAPES)
def test_planted_text_reaches_no_output_and_no_file_that_others_can_read(tmp_path, shape):
    random = Random(shape)
    value = f"Zq{fake_secrets.chars(random, fake_secrets.ALNUM, 8)}7x"
    ws = planted(tmp_path, shape, value)
    use_every_command(ws, random, value)
    assert value not in ws.printed and "Ben's salary" not in ws.printed
    assert "bay 2" in ws.printed
    for path, data in ws.tree(".backup", "logs", "memory/dream-log.md").items():
        if value.encode() in data:
            assert RECOVERY_COPIES.search(path) and not (ws.root / path).stat().st_mode & 0o077, path
    notes = [note.read_text(encoding="utf-8") for note in (tmp_path / "vault").rglob("*.md")]
    assert notes and value not in "".join(notes)


def test_the_planted_text_does_show_where_nothing_guards_it(tmp_path):
    ws = planted(tmp_path, "- The shed is VALUE\n", "Zq12345678")
    use_every_command(ws, Random(1), "Zq12345678")
    assert "Zq12345678" in ws.printed


def test_a_password_keeps_its_cue_or_is_not_moved(ws):
    ws.write("MEMORY.md", "# Memory\n## Passwords\n- router: Zq81kfj27x\n## Van\n- In bay 2.\n")
    night = ws.open("--tidy")
    assert codes(night.finalize("move M1 to memory/net.md > Router\ndone\n")) == ["SECRET_PATTERN"]
    assert night.finalize("move M1 to memory/net.md\ndone\n")["status"] == "committed"
    assert "Zq81kfj27x" not in ws.open("--tidy").brief


def test_a_value_is_masked_although_its_cue_was_read_last_night(ws):
    ws.log("The wifi password is now:\n")
    ws.dream()
    ws.append("memory/2026-03-09.md", "\nZq81kfj27x\n")
    assert offered(ws.open().brief) == ["[secret]"]


def test_a_diff_shows_that_a_private_line_changed_and_no_more():
    shown = diffs.diff({"a.md": "- Salary: 4100\n"}, {"a.md": "- Salary: 4300\n"}, Screen(["salary"]))
    assert shown == "--- a/a.md\n+++ b/a.md\n@@ -1 +1 @@\n-[private]\n+[private]\n"


def test_a_private_entry_has_no_id_and_so_a_range_skips_it(ws):
    ws.configure(exclude=["salary"])
    ws.write("MEMORY.md", "- Van.\n- Salary is high.\n- Shed.\n- Gate.\n")
    night = ws.open("--tidy")
    assert codes(night.finalize("flag M4\n  What is this?\ndone\n")) == ["UNKNOWN_ID"]
    assert night.finalize("retire M1-M2  because old\ndone\n")["status"] == "committed"
    assert ws.read("MEMORY.md").endswith("\n- Salary is high.\n- Gate.\n")


def test_what_is_excluded_later_leaves_the_records_of_earlier_runs(ws):
    ws.write("MEMORY.md", "## Salary\n- Old.\n- Older.\n- Ben has 4100.\n- Ada has 5200.\n\n## Van\n- In bay 2.\n")
    ws.log("- Ben now has 4300.\n")
    run = ws.dream("replace {M:Ben}  from L1\n  - Ben has 4300.\ndone\n")["runId"]
    ws.configure(exclude=["salary"])
    said = [ws.json("transaction_list", ws, *flags) for flags in (("--show", run), ("--why", "Ben has"))]
    assert "[private]" in said[0]["diff"] and "00" not in said[0]["diff"] and said[1]["history"] == []


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("Ben's salary", "Ben’s salary"),
        ("Ben’s salary", "Ben's salary"),
        ("Ben Carter", "**Ben** Carter"),
        ("Ben Carter", "> Ben\n> <b>Carter</b>"),
        ("Ben Carter", "Ben&nbsp;Carter"),
        ("*salary*", "The salary rose"),
        ("*bank*account*", "At the bank, her account"),
        ("Renée", unicodedata.normalize("NFD", "RENÉE")),
        ("ipek", "İpek"),
        ("Straße", "STRASSE"),
        (r"Ben\s+Carter", "_Ben_ Carter"),
        (r"(?=.*ben)(?=.*pay)", "Pay is for Ben"),
    ],
)
def test_a_pattern_matches_however_the_text_is_typed(pattern, text):
    assert Screen([pattern]).excludes(text) and not Screen([pattern]).excludes("Benches carted past a sale")


@pytest.mark.parametrize("pattern", [r"(\w+\s?)+ salary", "(a|a)*(a|a)*(a|a)*z"])
def test_a_pattern_that_runs_away_is_refused_and_shows_nothing(ws, pattern, monkeypatch):
    monkeypatch.setattr(exclusion, "SECONDS", 0.02)
    ws.configure(exclude=[pattern])
    ws.log(f"- {'a' * 60}! My az salary.\n")
    result = ws.start()
    assert (result["code"], result["key"]) == ("CONFIG_INVALID", "exclude") and "My az" not in json.dumps(result)


def test_an_ordinary_expression_answers_on_a_very_long_line():
    screen = Screen([".*salary.*", r"(\d)\1{3}"])
    assert not screen.excludes("all work and no pay " * 20_000) and screen.excludes("Code 7777")


@pytest.mark.parametrize(
    "entry",
    [
        "- Rowan has gout since Easter",
        "- Rowan has gout, and has had it\n  since Easter",
        "| Who | What |\n|---|---|\n| Rowan has gout | since Easter |",
    ],
)
def test_forget_takes_a_line_or_a_row_whole_from_every_record(ws, entry):
    ws.log(f"{entry}\n")
    body = entry.replace("\n", "\n  ")
    run = ws.dream(f"add MEMORY.md > People  from L1\n  {body}\nadd MEMORY.md > Van  from L1\n  - A van.\ndone\n")[
        "runId"
    ]
    ws.dream("flag {M:Rowan}\n  Still so?\nmove {M:Rowan} to memory/people.md\ndone\n", "--tidy")
    assert ws.forget("Rowan has gout")["status"] == "forgotten"
    assert [path for path, data in ws.tree().items() if b"Easter" in data] == ["memory/2026-03-09.md"]
    assert "+- A van." in ws.json("transaction_list", ws, "--show", run)["diff"]


@pytest.mark.parametrize(
    ("saved", "typed"),
    [
        (unicodedata.normalize("NFD", "Renée has diabetes"), "Renée has diabetes"),
        ("Renée has diabetes", unicodedata.normalize("NFD", "Renée has diabetes")),
        ("İpek has diabetes", "İpek has diabetes"),
        ("[Ada](https://example.org/a) has dia**bet**es", "ada has diabetes"),
        (unicodedata.normalize("NFD", "민수 has diabetes"), "민수 has diabetes"),
    ],
)
def test_forget_erases_any_spelling_and_keeps_it_out(ws, saved, typed):
    ws.write("MEMORY.md", f"- {saved}.\n- The van is blue.\n")
    ws.log(f"- {saved}.\n- The gate sticks.\n")
    assert ws.forget(typed)["status"] == "forgotten"
    assert ws.read("MEMORY.md") == "- The van is blue.\n"
    assert offered(ws.open().brief) == ["- The gate sticks."]


def test_forget_says_when_nothing_matched_and_leaves_undo_working(ws):
    ws.log("- Rowan has gout.\n")
    ws.dream("add MEMORY.md  from L1\n  - Rowan has gout.\ndone\n")
    preview, result = ws.guard("forget", "Rowan suffers gout"), ws.forget("Rowan suffers gout")
    assert preview["message"].startswith("Nothing matched") and preview["nearest"][0]["text"] == "- Rowan has gout."
    assert result["code"] == "NOTHING_MATCHED" and "Rowan has gout" in json.dumps(result["nearest"])
    assert ws.guard("undo")["status"] == "undone"
