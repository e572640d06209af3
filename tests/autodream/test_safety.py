"""Repeats, undo, review, recalls, and everything that must not stop the next night."""

import json
from argparse import Namespace
from random import Random

import pytest

from _autodream.session import Session
from _dream.markdown import blocks, words
from _dream.run.context import Context
from _dream.sources import transcripts
from _dream.workspace import Workspace
from support.by_rules import (
    DECISION,
    autodream,
    curated,
    day,
    filler,
    forced,
    remembered,
    with_hook,
    write_logs,
)
from support.scratch import SCRIPTS, codes

SAMPLE = SCRIPTS / "sample-workspace"
HINT = "- The gate code is on the shed wall.\n"


def recall(ws, path, line, times=3):
    hits = (
        {"v": 1, "path": path, "startLine": line, "endLine": line, "query": f"q{n}", "day": day(n)}
        for n in range(times)
    )
    ws.write("logs/signal-dreaming/recalls.jsonl", "".join(json.dumps(hit) + "\n" for hit in hits))


@pytest.mark.parametrize("seed", range(3, 6))
def test_any_mix_of_the_sample_loses_nothing_and_a_second_run_changes_no_byte(ws, seed):
    rng = Random(seed)
    sections = (SAMPLE / "MEMORY.md").read_text(encoding="utf-8").split("\n## ")
    original = "\n## ".join([sections[0], *rng.choices(sections[1:], k=rng.randrange(3, 25))])
    ws.write("MEMORY.md", original)
    ws.now = "2026-12-21T03:00:00Z"
    soft, flags = rng.choice([2500, 4000, 8192]), ("--max-lines", rng.choice([40, 90, 200]))
    ws.configure(index={"softBytes": soft})
    logs = sorted((SAMPLE / "memory").glob("2026*"))
    for night in (logs[:8], logs[8:]):
        for log in night:
            ws.write(f"memory/{log.name}", log.read_bytes())
        assert not forced(ws, *flags)["warnings"]
        assert len(ws.read("MEMORY.md").encode()) <= soft and len(ws.read("MEMORY.md").splitlines()) <= flags[1]
        before = ws.tree()
        assert autodream(ws, "--force", *flags)["noop"]
        assert ws.tree() == before
    kept = {words.verbatim(block.text) for text in curated(ws).values() for block in blocks.entries(text)}
    ledger = b"".join(ws.tree(".backup/memory-dreams/ledger").values()).decode()
    for block in blocks.entries(original):
        assert words.verbatim(block.text) in kept or block.text in ledger


def test_what_was_passed_over_is_offered_to_a_model_and_not_to_the_rules(ws):
    ws.log(DECISION + "- The heron was back on the pond.\n")
    forced(ws)
    assert autodream(ws, "--stats")["newFileCount"] == 0
    night = ws.open()
    offered = [line for line in night.brief.splitlines() if line.startswith("[L")]
    assert len(offered) == 1 and "heron" in offered[0]


def test_what_a_model_has_read_is_not_read_again(ws):
    ws.log(DECISION)
    ws.dream()
    assert autodream(ws, "--force")["noop"]


def test_undo_restores_every_byte_and_why_tells_each_change(ws):
    ws.write("MEMORY.md", "# Memory\n\n- [x] Paint the shed (2026-01-05)\n\n## 2026-01-02 Stock\n" + filler("pump", 20))
    ws.log(DECISION)
    before = curated(ws)
    forced(ws, "--max-lines", 20)
    for text, told in (
        ("Postgres", "memory/2026-03-09.md"),
        ("the shed", "finished task"),
        ("number 3 ", "memory/stock.md"),
    ):
        assert told in ws.run("transaction_list", ws, "--why", text).stdout
    assert ws.guard("undo")["ok"]
    assert curated(ws) == before


def test_an_entry_that_the_owner_deleted_stays_out(ws):
    ws.log(DECISION)
    forced(ws)
    ws.write("memory/technical-decisions.md", "# Technical Decisions\n\n- Cycles.\n")
    ws.write("memory/2026-03-09-copy.md", f"## Notes\n{DECISION}- Omar prefers short answers.\n")
    assert not forced(ws)["warnings"]
    assert "Postgres" not in remembered(ws) and "Omar" in remembered(ws)


def test_ctrl_c_keeps_the_committed_batches_and_the_next_run_goes_on(ws):
    write_logs(ws, 130)
    result = with_hook(ws, "os.kill(os.getpid(), signal.SIGINT)", "--force")
    assert result["code"] == "INTERRUPTED" and len(result["runs"]) == 1
    assert remembered(ws).count("vendor") == 100
    forced(ws)
    assert remembered(ws).count("vendor") == 130


@pytest.mark.parametrize("batch", [1, 2])
def test_an_edit_by_the_owner_during_the_run_is_kept_and_the_run_goes_on(ws, batch):
    ws.write("MEMORY.md", "# Memory\n\n- Cycles.\n")
    write_logs(ws, 110)
    edit = "text = open('MEMORY.md').read(); open('MEMORY.md', 'w').write(text.replace('Cycles', 'Walks'))"
    result = with_hook(ws, f"if number == {batch}: {edit}", "--force")
    assert result["status"] == "committed" and result["phase4"]["entriesPromoted"] == 110
    assert "- Walks." in ws.read("MEMORY.md") and remembered(ws).count("vendor") == 110


def test_an_index_that_keeps_changing_costs_one_run(ws):
    ws.write("MEMORY.md", "# Memory\n")
    ws.log(DECISION)
    result = with_hook(ws, "print(f'- Note {number}', file=open('MEMORY.md', 'a'), flush=True)", "--force")
    assert result["code"] == "LIVE_HASH_CHANGED" and "Postgres" not in remembered(ws)
    forced(ws)
    assert "Postgres" in remembered(ws) and "- Note 4" in remembered(ws)


@pytest.mark.parametrize(
    "path", ["memory/2026-03-05-x.md", "memory/2026-02-31.md", "memory/technical-decisions.md", "MEMORY.md"]
)
def test_one_bad_file_costs_that_file_only(ws, path):
    bad = "- 决定改用新的数据库。\n".encode("gbk")
    ws.write(path, bad)
    write_logs(ws, 30)
    result = forced(ws, "--max-lines", 20)
    assert path in " ".join(warning["message"] for warning in result["warnings"])
    assert ws.tree()[path] == bad and remembered(ws).count("vendor") == 30
    assert autodream(ws, "--force", "--max-lines", 20)["noop"]


@pytest.mark.parametrize(
    "refused", ["Decided to keep the notes in memory/nowhere.md for good.", "Decided to end prompts with <|im_end|>."]
)
def test_a_fact_that_the_audit_refuses_costs_that_fact_only(ws, refused):
    ws.log(f"- {refused}\n{DECISION}")
    (warning,) = forced(ws)["warnings"]
    assert "memory/2026-03-09.md line 1" in warning["message"]
    assert "Postgres" in remembered(ws) and refused not in remembered(ws)
    assert autodream(ws, "--force")["noop"]
    assert refused[:20] in ws.open().brief


def pins(count):
    return "# Memory\n\n" + "".join(
        f"- NEVER put crate {n} on shelf {n * 3} of the cold store room.\n" for n in range(count)
    )


def test_an_index_of_too_many_pins_stops_no_night(ws):
    ws.write("MEMORY.md", pins(190))
    assert "MEMORY_HARD_LIMIT" in codes(autodream(ws), "warnings")
    assert not autodream(ws, "--stats")["wouldTrigger"]
    ws.log(DECISION)
    assert "MEMORY_HARD_LIMIT" in codes(forced(ws), "warnings")
    assert ws.read("MEMORY.md") == pins(190) and autodream(ws, "--force")["noop"]
    ws.append("MEMORY.md", "- More: memory/technical-decisions.md\n")
    ws.write("memory/technical-decisions.md", "# Technical Decisions\n")
    ws.log("- Decided to use Redis for the cache.\n", day(0))
    forced(ws)
    assert "Redis" in ws.read("memory/technical-decisions.md")


def test_an_index_of_nothing_but_stale_entries_stops_no_night(ws):
    ws.write("MEMORY.md", "# Memory\n\n- [x] Paint the shed (2026-01-05)\n")
    assert autodream(ws, "--force")["ok"]
    ws.log(DECISION)
    forced(ws)
    assert "Postgres" in remembered(ws) and "shed" not in remembered(ws)


def test_a_live_run_of_a_model_is_not_disturbed(ws):
    ws.log(DECISION)
    night = ws.open()
    assert autodream(ws, "--force")["code"] == "RUN_ACTIVE"
    assert night.finalize("done\n")["status"] == "committed"


@pytest.mark.parametrize("how", ["flag", "setting"])
def test_review_touches_nothing_until_the_owner_approves(ws, how):
    ws.configure(safety={"requireConfirmation": how == "setting"})
    write_logs(ws, 5)
    before = ws.memory()
    proposal = autodream(ws, *["--review"] * (how == "flag"))
    assert proposal["status"] == "awaiting_review" and proposal["summary"].startswith("Proposed: 5 added")
    assert "+- Decided to use vendor1 " in proposal["diff"] and ws.memory() == before
    assert "waits for the owner" in autodream(ws, "--force")["skipReason"]
    assert ws.guard("approve", proposal["runId"], "--confirm", proposal["diffSha256"])["status"] == "committed"
    assert remembered(ws).count("vendor") == 5 and autodream(ws, "--force")["noop"]


def test_a_rejected_proposal_does_not_come_back_and_a_lapsed_one_does(ws):
    ws.log(DECISION)
    autodream(ws, "--force", "--review")
    ws.now = "2026-03-17T08:00:00Z"
    again = autodream(ws, "--force", "--review")
    assert "Postgres" in again["diff"]
    ws.guard("reject", again["runId"])
    assert autodream(ws, "--force", "--review")["noop"] and "Postgres" not in remembered(ws)


def test_the_owner_may_approve_a_large_clean_up(ws):
    ws.write(
        "MEMORY.md", "# Memory\n\n- Cycles.\n" + "".join(f"- [x] Paint post {n} (2026-01-05)\n" for n in range(12))
    )
    proposal = autodream(ws, "--force", "--review")
    ws.guard("approve", proposal["runId"], "--confirm", proposal["diffSha256"])
    assert "Paint" not in remembered(ws)


def test_recalls_bring_back_a_hint_that_was_passed_over_but_no_status_line(ws):
    ws.log(HINT + "- Heartbeat OK, 3 unread.\n")
    forced(ws)
    assert "gate code" not in remembered(ws)
    recall(ws, "memory/2026-03-09.md", 2)
    assert autodream(ws, "--force")["noop"]
    recall(ws, "memory/2026-03-09.md", 1)
    assert "recalled 3x" in ws.run("autodream", ws, "--no-host", "--force", "--verbose").stdout
    assert "gate code" in remembered(ws) and autodream(ws, "--force")["noop"]


def test_a_recall_lifts_a_fact_into_a_topic_and_no_further(ws):
    ws.log("- The van is in bay 2 and the trailer is next to it\n")
    entry = {"path": f"memory/{day(1)}.md", "startLine": 1, "endLine": 1, "recallCount": 4, "uniqueQueries": 3}
    export = ws.write("recalls.json", json.dumps({"candidates": [entry]}))
    forced(ws, "--recall-file", export)
    assert "trailer" in remembered(ws) and "trailer" not in ws.read("MEMORY.md")


def test_a_recalled_section_stays_in_the_index(ws):
    ws.write("MEMORY.md", f"# Memory\n\n## Pumps\n{filler('pump', 12)}\n## Fans\n{filler('fan', 10)}")
    recall(ws, "MEMORY.md", 5)
    forced(ws, "--max-lines", 21)
    assert ws.read("MEMORY.md").count("spare pump") == 12 and "spare fan" not in ws.read("MEMORY.md")


def test_facts_go_to_a_topic_when_pins_leave_no_room_for_its_pointer(ws):
    ws.write("MEMORY.md", pins(190))
    ws.write("memory/technical-decisions.md", "# Technical Decisions\n")
    ws.log(DECISION)
    forced(ws)
    assert "Postgres" in ws.read("memory/technical-decisions.md") and ws.read("MEMORY.md") == pins(190)


@pytest.mark.parametrize("days", [999_999, 10**30])
def test_a_lookback_beyond_the_calendar_takes_every_log(ws, days):
    ws.write(".autodream.json", json.dumps({"lookbackDays": days}))
    ws.log(DECISION, "2001-01-01")
    assert autodream(ws, "--stats")["newFileCount"] == 1


def test_the_trigger_reads_a_transcript_only_to_its_first_waiting_turn(ws, monkeypatch):
    turns = ({"role": "user", "content": f"We decided to use port {port}."} for port in range(50))
    ws.write("t.jsonl", "".join(json.dumps(turn) + "\n" for turn in turns))
    ws.configure(sources={"transcripts": ["t.jsonl"]})
    seen, signal = [], transcripts._signal
    monkeypatch.setattr(transcripts, "_signal", lambda said: seen.append(said) or signal(said))
    args = Namespace(review=False, recall_file=None, force=True, lookback=None)
    assert Session(Context(Workspace(str(ws))), args).trigger(count_all=True).new_files == 1
    assert len(seen) == 1
