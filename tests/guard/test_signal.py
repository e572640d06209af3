"""What searches recalled, and sources besides the logs, as they reach the brief."""

import json

import pytest

from support.scratch import codes, offered

RECALLS = "logs/signal-dreaming/recalls.jsonl"
LEARNINGS = """\
## [LRN-20260301-001] best_practice
**Logged**: 2026-03-01T10:00:00Z
**Priority**: low
**Status**: pending

### Summary
Oil the hinge each spring.

## [LRN-20260302-001] correction
**Logged**: 2026-03-02T10:00:00Z
**Priority**: high
**Status**: pending

### Summary
The pump listens on port 8081.
"""


def recall(ws, path, line, queries=2, days=1):
    hits = [
        {"v": 1, "path": path, "startLine": line, "endLine": line, "query": f"q{query}", "day": f"2026-03-0{day + 1}"}
        for query in range(queries)
        for day in range(days)
    ]
    earlier = ws.tree(RECALLS).get(RECALLS, b"").decode()
    ws.write(RECALLS, earlier + "".join(json.dumps(hit) + "\n" for hit in hits))


@pytest.fixture
def crowded(ws):
    ws.configure(brief={"maxBytes": 5000})
    for day in ("2026-03-07", "2026-03-09"):
        ws.log("".join(f"- Note {number} of {day} about the weather in the yard.\n" for number in range(40)), day)
    return ws


def test_a_recalled_block_is_marked_and_goes_first_and_a_torn_record_costs_only_its_line(crowded):
    night = crowded.open()
    assert all("2026-03-07" in block for block in offered(night.brief))
    crowded.guard("fail", night.id)
    crowded.write(RECALLS, '{"v": 1, "path": "memo\n')
    recall(crowded, "memory/2026-03-09.md", 40, queries=3, days=2)
    assert "(recalled 6x; queries: 3; days: 2) | - Note 39 of 2026-03-09" in crowded.open().brief


def test_an_old_block_does_not_starve(crowded):
    for line in range(1, 41):
        recall(crowded, "memory/2026-03-09.md", line)
    assert offered(crowded.open().brief)[0].startswith("- Note 0 of 2026-03-07")


def test_distinct_queries_bring_in_a_block_from_before_the_bootstrap(ws):
    ws.log("- The stopcock is behind the dresser.\n- Had lunch.\n", "2025-11-02")
    recall(ws, "memory/2025-11-02.md", 1, queries=1, days=5)
    assert ws.start()["noop"]
    recall(ws, "memory/2025-11-02.md", 1, queries=2)
    night = ws.open()
    assert offered(night.brief) == ["- The stopcock is behind the dresser."]
    night.finalize("done\n")
    assert ws.start()["noop"]


def test_a_block_that_was_passed_over_comes_back_once(ws):
    ws.log("- The stopcock is behind the dresser.\n- Had lunch.\n")
    ws.dream()
    recall(ws, "memory/2026-03-09.md", 1, queries=2, days=2)
    night = ws.open()
    assert offered(night.brief) == ["- The stopcock is behind the dresser."]
    night.finalize("done\n")
    recall(ws, "memory/2026-03-09.md", 1, queries=5, days=5)
    assert ws.start()["noop"] and ws.plan()["noop"]


def test_fit_keeps_what_is_recalled(ws):
    ws.write("MEMORY.md", "## Beds\n" + "".join(f"- Bed {number} holds leeks and kale.\n" for number in range(600)))
    recall(ws, "MEMORY.md", 5)
    export = {"candidates": [{"path": "MEMORY.md", "startLine": 7, "endLine": 7, "recallCount": 2, "uniqueQueries": 2}]}
    ws.dream("fit\ndone\n", "--recall-file", ws.write("../recall.json", json.dumps(export)))
    assert [f"- Bed {number} holds" in ws.read("MEMORY.md") for number in (3, 4, 5)] == [True, False, True]


SPAN = {"path": "memory/2026-03-09.md", "startLine": 40, "endLine": 40, "recallCount": 4, "recallDays": ["2026-03-09"]}


@pytest.mark.parametrize(
    "export",
    [
        {"version": 1, "entries": {"key": {**SPAN, "queryHashes": ["a", "b"]}}},
        {"candidates": [{**SPAN, "uniqueQueries": 2}]},
    ],
)
def test_a_recall_file(crowded, export):
    file = crowded.write("../recall.json", json.dumps(export))
    assert "(recalled 4x; queries: 2; days: 1) | - Note 39" in crowded.open("--recall-file", file).brief


@pytest.mark.parametrize(("text", "code"), [("{", "INVALID_JSON"), ("{}", "RECALL_FILE_INVALID")])
def test_a_bad_recall_file_is_named(crowded, text, code):
    result = crowded.start("--recall-file", crowded.write("../recall.json", text))
    assert result["code"] == code and "recall.json" in result["message"]


def test_learnings_plans_and_transcripts_are_offered_cited_and_left_alone(ws):
    ws.write(".learnings/LEARNINGS.md", LEARNINGS)
    ws.write(
        "shed/task_plan.md", "# Task Plan: Shed\n## Goal\nRoof the shed.\n### Phase 1: Felt\n- **Status:** pending\n"
    )
    said = {"role": "user", "content": [{"type": "text", "text": "Actually, let's use jute twine from now on."}]}
    ws.write(
        "chat.jsonl",
        json.dumps({"type": "message", "timestamp": "2026-03-08T10:00:00Z", "message": said}) + "\n{broken\n",
    )
    ws.configure(sources={"transcripts": ["chat.jsonl"]})
    before = ws.tree(".learnings", "shed", "chat")
    night = ws.open()
    assert night.brief.index("port 8081") < night.brief.index("Oil the hinge")
    edits = (
        "add MEMORY.md > Home  from {L:pump}\n  - The pump listens on port %s.\n"
        "add MEMORY.md > Home  from {L:jute} {L:Roof the shed}\n  - Uses jute twine; is roofing the shed.\ndone\n"
    )
    assert codes(night.finalize(edits % 8080)) == ["UNSUPPORTED_LITERAL"]
    assert "broken" in night.finalize(edits % 8081)["summary"]
    assert ws.start()["noop"] and ws.tree(".learnings", "shed", "chat") == before
    [source] = ws.json("transaction_list", ws, "--why", "8081")["history"][0]["sources"]
    assert source["path"] == ".learnings/LEARNINGS.md"
    ws.write("shed/task_plan.md", ws.read("shed/task_plan.md").replace("pending", "complete"))
    assert len(offered(ws.open().brief)) == 1
