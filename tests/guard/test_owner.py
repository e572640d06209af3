"""The owner's controls: undo, --why, --show and forget."""

import json

import pytest

from support.scratch import codes, yes_to_all

INDEX = "# Memory\r\n\r\n## Home\r\n- The van is in bay 2.\r\n- Likes oolong."
LOG = "memory/2026-03-09.md"
EDITS = (
    "replace {M:bay 2}  from {L:bay 5}\n  - The van is in bay 5.\n"
    "add memory/people.md > Friends  from {L:Rowan}\n  - Rowan Ashby is moving to Leeds.\n  - Rowan keeps bees.\n"
    "add MEMORY.md > Home\n  - People: memory/people.md\n"
    "retire {M:oolong}  because it is no longer true\n"
    "note\n  Heard that Rowan Ashby is moving to Leeds.\ndone\n"
)
SECRET = "rowan ashby is MOVING to Leeds"


@pytest.fixture
def home(ws):
    ws.write("MEMORY.md", INDEX)
    ws.log("## Van\n- Moved the van to bay 5.\n## News\n- Rowan Ashby is moving to Leeds, and keeps bees.\n")
    return ws


def why(ws, text):
    return ws.json("transaction_list", ws, "--why", text)


def holders(ws, word):
    return [path for path, data in ws.tree().items() if word in data.decode("utf-8", "ignore").lower()]


def test_each_undo_restores_every_byte_and_the_blocks_are_offered_again(home):
    before = home.memory()
    first = home.dream(EDITS)["runId"]
    home.dream("retire {M:bees}  because they swarmed\ndone\n", "--tidy")
    assert home.guard("undo", first)["code"] == "LIVE_HASH_CHANGED"
    assert home.guard("undo")["ok"] and "bees" in home.read("memory/people.md")
    assert home.guard("undo", first)["ok"] and home.memory() == before
    assert home.guard("undo")["code"] == "NOTHING_TO_UNDO"
    assert home.dream(EDITS)["summary"].startswith("Dream #1:")
    home.open("--tidy")
    assert home.guard("undo")["code"] == "RUN_ACTIVE"


def test_why_and_show_tell_origin_and_fate_after_the_log_is_gone(home):
    run_id = home.dream(EDITS)["runId"]
    (home.root / LOG).unlink()
    origin, fate, retired = (why(home, text) for text in ("KEEPS bees", "bay 2", "oolong"))
    assert origin["current"] == [{"file": "memory/people.md", "line": 5, "text": "- Rowan keeps bees."}]
    assert origin["history"][0]["runId"] == run_id
    assert origin["history"][0]["sources"] == [
        {"path": LOG, "date": "2026-03-09", "quote": "# News\n- Rowan Ashby is moving to Leeds, and keeps bees."}
    ]
    assert (fate["current"], fate["history"][0]["new"]) == ([], "- The van is in bay 5.")
    assert retired["history"][0]["reason"] == "it is no longer true"
    assert why(home, "zeppelin")["history"] == []
    diff = home.run("transaction_list", home, "--show", run_id, "--text").stdout
    assert "-- The van is in bay 2.\n+- The van is in bay 5.\n" in diff and "+++ b/memory/people.md" in diff


def test_a_record_grows_with_a_rewrite_and_no_faster(home):
    entries = [f"- Bed {number} holds leeks and kale." for number in range(100)]
    home.write("memory/beds.md", "\n".join(entries) + "\n")
    body = "".join(f"  {entry.replace('holds', 'grows')}\n" for entry in entries)
    home.dream(f"replace M3-M102\n{body}done\n")
    assert 50 < len(b"".join(home.tree(".backup/memory-dreams/records").values())) / len(entries) < 1000
    assert why(home, "Bed 99 grows")["history"] and why(home, "Bed 99 holds")["history"]


def test_an_entry_that_resembles_a_replaced_one_has_its_own_record(home):
    home.dream(
        "replace {M:bay 2}  from L1\n  - Parking: memory/van.md\n"
        "add memory/van.md  from L1\n  - The van is in bay 5.\ndone\n"
    )
    assert [(item["change"], item["file"]) for item in why(home, "in bay 5")["history"]] == [("add", "memory/van.md")]
    assert "- MEMORY.md: 1 replaced (Home)\n- memory/van.md: 1 added (Van)\n" in home.read("memory/dream-log.md")


def test_why_follows_a_move(home):
    home.dream("move {M:oolong} to memory/tastes.md\ndone\n")
    change = why(home, "oolong")["history"][0]
    assert (change["change"], change["to"]) == ("move", "memory/tastes.md")


def test_a_forget_preview_changes_nothing_and_its_command_works_as_printed(home):
    home.dream(EDITS)
    before = home.tree()
    preview = home.guard("forget", SECRET)
    assert {"memory/people.md", "memory/dream-log.md"} < {match["file"] for match in preview["matches"]}
    told = home.run("run_guard", "forget", home, "moving to Leeds", "--text").stdout
    assert preview["logs"] == [LOG] and "people.md, line 4: - Rowan Ashby is moving to Leeds.\n" in told
    assert home.guard("forget", SECRET, "--confirm", "0000")["code"] == "CONFIRMATION"
    assert home.guard("forget", "keeps bees", "--confirm", preview["token"])["code"] == "CONFIRMATION"
    assert home.tree() == before
    assert home.obey(preview["next"].rpartition("run: ")[2])["ok"] and holders(home, "leeds") == [LOG]


def test_forget_leaves_the_text_only_in_the_logs(home):
    home.dream(EDITS)
    home.dream("move {M:Leeds} to memory/moves.md\ndone\n", "--tidy")
    assert home.open("--tidy").finalize("note\n  Rowan Ashby is moving to Leeds\n")["status"] == "needs_changes"
    home.now = "2026-03-10T09:00:00Z"
    result = home.forget(SECRET)
    assert result["logs"] == holders(home, "leeds") == [LOG]
    assert "leeds" not in json.dumps(result).lower()
    assert "- Rowan keeps bees." in home.read("memory/people.md")
    assert why(home, "bay 2")["history"] and home.json("transaction_list", home)["ok"]


def test_forget_takes_the_quote_of_a_source_that_was_reworded(home):
    home.dream("add MEMORY.md  from {L:Rowan}\n  - Rowan relocates to Leeds.\ndone\n")
    assert home.forget("relocates to Leeds")["logs"] == holders(home, "leeds") == [LOG]


def test_forget_reaches_a_waiting_proposal(home):
    home.open("--review").finalize(EDITS)
    home.forget(SECRET)
    assert holders(home, "leeds") == [LOG]
    assert yes_to_all(home)["ok"] and holders(home, "leeds") == [LOG]
    assert "bay 5" in home.read("MEMORY.md") and "bees" in home.read("memory/people.md")


def test_forgotten_text_comes_back_only_on_newer_evidence(home):
    home.forget(SECRET)
    night = home.open()
    assert "Leeds" not in night.brief
    edits = "add MEMORY.md > Home  from L1\n  - Rowan Ashby is moving to Leeds.\ndone\n"
    assert codes(night.finalize(edits))[0] == "FORGOTTEN"
    assert "forgotten blocks (1)" in night.finalize("done\n")["summary"]
    home.now = "2026-03-12T07:00:00Z"
    home.log("- Do remember that Rowan Ashby is moving to Leeds.\n", "2026-03-11")
    home.dream(edits)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize(
    ("saved", "text", "left"),
    [
        ("- 小王下个月搬去杭州。\n- 小王喜欢绿茶。\n", "搬去杭州\n", "- 小王喜欢绿茶。\n"),
        ("It is green. The code is heron. It sticks.\n", "The code is heron", "It is green. [forgotten]. It sticks.\n"),
    ],
)
def test_forget_takes_a_line_whole_and_keeps_the_rest_of_a_paragraph(ws, encoding, saved, text, left):
    ws.write("memory/people.md", saved.encode(encoding))
    assert ws.forget("--from-file", ws.write("../text.txt", text.encode(encoding)))["ok"]
    assert ws.memory()["memory/people.md"] == left.encode(encoding)


def test_forget_takes_what_a_run_wrote_of_the_entry_and_nothing_else(ws):
    ws.write("MEMORY.md", "- Rowan added gout pills and needed a biopsy.\n- Rowan keeps bees.\n- The gate sticks.\n")
    ws.log("- The shed is green.\n")
    ws.dream("add MEMORY.md  from L1\n  - The shed is green.\nnote\n  A biopsy came up.\ndone\n")
    ws.dream("flag\n  Is Rowan's gout better?\nretire {M:gate}  because no longer needed\ndone\n", "--tidy")
    ws.dream("flag {M:bees}\n  Does Rowan sell honey?\nnote\n  Rowan came by.\ndone\n", "--tidy")
    shown = [match["text"] for match in ws.guard("forget", "gout pills")["matches"] if "text" in match]
    assert shown[1:] == ["A biopsy came up.", "- Question: Is Rowan's gout better?"] and "biopsy." in shown[0]
    assert ws.forget("gout pills")["ok"] and holders(ws, "gout") == holders(ws, "biopsy") == []
    assert all(kept in ws.read("memory/dream-log.md") for kept in ("1 added", "sell honey", "Rowan came by."))
    assert why(ws, "gate")["history"][0]["reason"] == "no longer needed" and len(ws.guard("waiting")["questions"]) == 1


def test_forget_names_vault_notes_and_the_next_sync_clears_them(home):
    vault = home.root.parent / "vault"
    vault.mkdir()
    home.configure(obsidian={"enabled": True, "vaultPath": str(vault)})
    sync = home.dream(EDITS)["vaultSync"]
    assert home.obey(sync)["ok"]
    notes = [note for note in vault.rglob("*.md") if "Leeds" in note.read_text(encoding="utf-8")]
    assert len(home.forget(SECRET)["vaultNotes"]) == len(notes) == 1
    home.shell(sync)
    assert "Leeds" not in notes[0].read_text(encoding="utf-8")


@pytest.mark.parametrize("arguments", [(), ("a",), ("...",), ("words", "--from-file", "file")])
def test_forget_needs_one_text_of_some_length(home, arguments):
    assert home.guard("forget", *arguments)["code"] == "USAGE"
