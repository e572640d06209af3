"""A night costs what its news costs: the budget, what is shown for it, and the turns that it takes."""

import re
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from random import Random
from threading import Timer

import pytest

from support.scratch import Night, Processes, codes, offered

WORDS = ["".join(letters) for letters in product("bdfgklmn", "aiou", "prtvxz", "aiou")]
FERRY = "- The island ferry leaves from pier 4.\n"


def lines(rng, size):
    return "".join(f"- {' '.join(rng.choices(WORDS, k=11))}.\n" for _ in range(size // 58))


def fill(ws, topics, index=2000):
    rng = Random(3)
    ws.write("MEMORY.md", lines(rng, index))
    for number in range(topics):
        ws.write(f"memory/topic-{number}.md", f"# Topic\n## Notes\n{lines(rng, 5000)}")


@pytest.mark.parametrize("topics", [4, 40])
def test_an_ordinary_night_is_one_full_page_however_large_memory_is(ws, topics):
    fill(ws, topics)
    ws.log(lines(Random(4), 3000))
    started = ws.start()
    assert started["pages"] == 1 and len(started["brief"]) > 12_000


@pytest.mark.parametrize("line", ["Heartbeat {hour}: " + " ".join(WORDS[:5]), "{hour}:00 Alles ruhig, " + WORDS[0]])
def test_status_lines_alone_cost_little_more_than_the_index(ws, line):
    fill(ws, 1)
    ws.log("".join(f"- {line.format(hour=hour)}\n" for hour in (8, 12, 16)))
    assert len(ws.open().brief.encode()) <= len(ws.read("MEMORY.md")) + 3000


@pytest.mark.parametrize("item", ["- [ ] {}", "- {} (added 2026-03-02)"])
def test_an_open_list_is_shown_whole_although_the_news_has_none_of_its_words(ws, item):
    fill(ws, 3)
    tasks = "".join(item.format(task) + "\n" for task in ("Exercise", "Call the bank", "Renew the lease"))
    ws.write("memory/tasks.md", f"## Done\n- Sold the van (2025-01-02)\n## Next\n{tasks}")
    ws.log(f"- Finished my workout.\n{lines(Random(4), 500)}")
    brief = ws.open().brief
    assert "# | Next\n(whole)\n" in brief and "the lease" in brief and "the van" not in brief and " | Done\n" in brief


def test_a_series_shows_its_last_rows_and_one_that_is_corrected(ws):
    fill(ws, 3)
    rows = (f"- 2026-0{month}-{day}: coffee ${month}{day}\n" for month in (1, 2) for day in range(10, 29))
    ws.write("memory/spending.md", "## Expenses\n" + "".join(rows))
    ws.log(f"- Had a coffee for $5.\n- The coffee for $113 was a refund.\n{lines(Random(4), 3000)}")
    shown = re.findall(r"\d: coffee \$(\d+)", (brief := ws.open().brief))
    assert {"113", "226", "227", "228"} <= set(shown) and len(shown) < 8 and f"({len(shown)} of 38)" in brief


def test_open_lists_do_not_crowd_out_the_end_of_a_series(ws):
    random = Random(6)
    for number in range(120):
        todo = "".join(f"- [ ] {line[2:]}\n" for line in lines(random, 60 + 60 * (number % 8)).splitlines())
        ws.write(f"memory/list-{number}.md", f"## Open\n{todo}")
    ws.write("memory/steps.md", "## Days\n" + "".join(f"- 2026-02-{day}: {day}00 steps\n" for day in range(10, 29)))
    ws.log(f"- Walked 900 steps.\n{lines(random, 3000)}")
    assert "2026-02-28: 2800 steps" in ws.open().brief


@pytest.mark.parametrize(("chatter", "most"), [(0, 15_000), (1500, 81_920)])
def test_a_correction_finds_its_entry_beside_a_full_index_and_many_tiny_blocks(ws, chatter, most):
    fill(ws, 50, index=8000)
    ws.append("memory/topic-7.md", FERRY)
    ws.log("".join(f"- ok {n}\n" for n in range(chatter)) + f"- The ferry leaves from pier 9, {' '.join(WORDS[:9])}.\n")
    brief = ws.open().brief
    assert len(brief.encode()) < most and FERRY in brief and "== MEMORY.md\n" in brief


@pytest.mark.parametrize(("cause", "topics"), [("small", 1), ("tidy", 8), ("setting", 8), ("compaction", 8)])
def test_memory_is_shown_whole(ws, cause, topics):
    fill(ws, topics, index=11_000 if cause == "compaction" else 2000)
    ws.configure(brief={"wholeMemory": cause == "setting"})
    ws.log("- The gate sticks.\n")
    brief = ws.open(*["--tidy"] * (cause == "tidy")).brief
    assert len(re.findall(r"(?m)^== memory/topic-\d\.md$", brief)) == topics and "Not shown whole" not in brief


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_entry_is_found_by_its_heading_or_a_later_line(ws, line_end):
    fill(ws, 8)
    text = "# Things\n\n## Zeppelin\n\n- Mast 4.\n\n## Shed\n- Tools\n  - a scythe, on loan\n- Paint\n"
    ws.write("memory/things.md", text.replace("\n", line_end).encode())
    ws.log("- The zeppelins were moved.\n- Gave the scythe back.\n")
    brief = ws.open().brief
    assert "| - Mast 4." in brief and "| - Tools\n" in brief and "topic-0.md (in" not in brief


def test_pages_may_be_asked_for_at_once(ws):
    ws.log(lines(Random(5), 25_000))
    started = ws.start()
    count = started["pages"]
    assert count > 2 and f"pages 2 to {count} together" in started["brief"]
    ws = Processes(ws.root)
    with ThreadPoolExecutor(count) as pool:
        pages = list(pool.map(lambda number: ws.guard("page", started["runId"], number), range(2, count + 1)))
    assert all(offered(page["brief"]) for page in pages)
    result = Night(ws, {**started, "pages": 1}).finalize("done\n")
    assert "PAGES_UNREAD" not in codes(result, "warnings") and not result["more"]


def test_finalize_waits_for_edits_that_the_same_turn_is_still_writing(ws, monkeypatch):
    monkeypatch.setattr("_guard.open_run.WAIT_SECONDS", 20)
    ws.log(FERRY)
    night = ws.open()
    for edits, status in (("retire M9\ndone\n", "needs_changes"), ("done\n", "committed")):
        Timer(0.1, night.edits_file.write_text, [edits]).start()
        assert ws.guard("finalize", night.id)["status"] == status
