"""A night costs what its news costs: the budget, what is caught afterwards, and the turns that it takes."""

import re
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from random import Random

import pytest

from _guard.pages import PAGE_UNITS, Part, paginate
from support.scratch import Night, Processes, Scratch, codes, offered

WORDS = ["".join(letters) for letters in product("bdfgklmn", "aiou", "prtvxz", "aiou")]
FERRY = "- The island ferry leaves from pier 4.\n"
# The log has none of the entry's words, so the ranking cannot find it.
ADD_FERRY = "add memory/topic-3.md  from L1\n  - The island ferry leaves from pier 9.\ndone\n"


def lines(rng, size):
    return "".join(f"- {' '.join(rng.choices(WORDS, k=11))}.\n" for _ in range(size // 58))


def fill(ws, topics, index=2000):
    rng = Random(3)
    ws.write("MEMORY.md", lines(rng, index))
    for number in range(topics):
        ws.write(f"memory/topic-{number}.md", f"# Topic\n## Notes\n{lines(rng, 5000)}")


def test_ten_times_the_memory_costs_the_same(tmp_path_factory):
    def brief_bytes(topics):
        ws = Scratch(tmp_path_factory.mktemp("ws"))
        fill(ws, topics)
        ws.log(lines(Random(4), 3000))
        return len(ws.open().brief.encode())

    small, large = brief_bytes(20), brief_bytes(200)
    assert 12_000 < small < 18_500 and large < 18_500 and abs(large - small) < small / 10


def test_a_single_correction_is_brief_even_beside_a_full_index(ws):
    fill(ws, 200, index=8000)
    ws.append("memory/topic-77.md", FERRY)
    ws.log(f"- The ferry now leaves from pier 9, says {' '.join(WORDS[:9])}.\n")
    brief = ws.open().brief
    assert len(brief.encode()) < 15_000 and FERRY in brief and "== MEMORY.md\n" in brief


def test_a_memory_that_fits_is_shown_whole(ws):
    fill(ws, 1)
    ws.log("- The gate sticks.\n")
    brief = ws.open().brief
    assert "== memory/topic-0.md\n" in brief and "Not shown whole" not in brief


@pytest.mark.parametrize("cause", ["tidy", "setting", "compaction"])
def test_the_whole_view_comes_back(ws, cause):
    fill(ws, 8, index=11_000 if cause == "compaction" else 2000)
    ws.configure(brief={"wholeMemory": cause == "setting"})
    ws.log("- The gate sticks.\n")
    brief = ws.open(*["--tidy"] * (cause == "tidy")).brief
    assert len(re.findall(r"(?m)^== memory/topic-\d\.md$", brief)) == 8


def test_many_tiny_blocks_do_not_crowd_memory_out(ws):
    fill(ws, 20)
    ws.append("memory/topic-7.md", FERRY)
    ws.log("".join(f"- ok {number}\n" for number in range(2500)) + "- The ferry leaves from pier 9.\n")
    brief = ws.open().brief
    assert FERRY in brief and "== MEMORY.md\n" in brief


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_entry_is_found_by_its_heading_or_a_later_line(ws, line_end):
    fill(ws, 20)
    text = "# Things\n\n## Zeppelin\n\n- Mast 4.\n\n## Shed\n- Tools\n  - a scythe, on loan\n- Paint\n"
    ws.write("memory/things.md", text.replace("\n", line_end).encode())
    ws.log("- The zeppelins were moved.\n- Gave the scythe back.\n")
    brief = ws.open().brief
    assert "| - Mast 4." in brief and "| - Tools\n" in brief and "Paint" not in brief


@pytest.fixture
def missed(ws):
    fill(ws, 20)
    ws.append("memory/topic-7.md", FERRY)
    ws.log("- Boat: now 9.\n")
    return ws


def unseen(result):
    return [each["message"] for each in result["errors"] if each["code"] == "UNSEEN_ENTRY"]


def test_a_close_entry_that_was_not_shown_is_quoted_with_an_id_that_works(missed):
    night = missed.open()
    assert "ferry" not in night.brief
    result = night.finalize(ADD_FERRY)
    (message,) = unseen(result)
    assert result["status"] == "needs_changes" and "tries left: 3" in result["next"] and FERRY.strip() in message
    entry_id = re.search(r"(M\d+) in memory/topic-7.md", message)[1]
    assert night.finalize(f"retire {entry_id}  because the pier changed\n{ADD_FERRY}")["status"] == "committed"
    assert "ferry" not in missed.read("memory/topic-7.md")


def test_a_writer_who_stands_by_it_commits_with_a_warning(missed):
    night = missed.open()
    night.finalize(ADD_FERRY)
    result = night.finalize(ADD_FERRY)
    assert result["status"] == "committed" and "UNSEEN_ENTRY" in codes(result, "warnings")


def test_an_entry_that_was_looked_up_is_no_doubt_even_if_its_file_changed_since(missed):
    night = missed.open()
    missed.guard("page", night.id, "--find", "ferry")
    missed.append("memory/topic-7.md", "- Typed by hand.\n")
    assert unseen(night.finalize(ADD_FERRY)) == []


@pytest.mark.parametrize(
    "entries",
    [
        "- The island ferry leaves from pier 4, says Grey.\n",
        "".join(f"- The island ferry leaves from pier {number}.\n" for number in range(3)),
        "- The island has a lighthouse and a ferry museum.\n",
    ],
    ids=["private", "a series", "another subject"],
)
def test_what_is_no_doubt(ws, entries):
    fill(ws, 20)
    ws.configure(exclude=["Grey"])
    ws.append("memory/topic-7.md", entries)
    ws.log("- Boat: now 9.\n")
    assert unseen(ws.open().finalize(ADD_FERRY)) == []


def test_pages_may_be_asked_for_at_once(ws):
    ws.log(lines(Random(5), 30_000))
    started = ws.start()
    count = started["pages"]
    assert count > 3 and f"pages 2 to {count} together" in started["brief"]
    ws = Processes(ws.root)
    with ThreadPoolExecutor(count) as pool:
        pages = list(pool.map(lambda number: ws.guard("page", started["runId"], number), range(2, count + 1)))
    assert all(offered(page["brief"]) for page in pages)
    result = Night(ws, {**started, "pages": 1}).finalize("done\n")
    assert "PAGES_UNREAD" not in codes(result, "warnings") and not result["more"]


def test_no_page_holds_the_frame_alone():
    frame = [Part("warnings " * 20, is_frame=True), Part("syntax " * 130, is_frame=True)]
    for count in range(90, 220):
        parts = [Part("x" * 98, f"L{number}") for number in range(count)]
        pages, placed = paginate([*parts, *frame])
        assert pages[-1].startswith("x") and placed[f"L{count - 1}"] == [len(pages)]
        assert "\n".join(pages) == "\n".join(part.text for part in (*parts, *frame))
        assert max(map(len, pages)) <= PAGE_UNITS
