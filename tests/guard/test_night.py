"""The short route: start, page, finalize."""

import json
import os
import re

import pytest

from support.scratch import codes

INDEX = "# Memory\n\n## Home\n- The van is in bay 2.\n- Likes oolong.\n"
VAN = "replace {M:bay 2}  from {L:bay 5}\n  - The van is in bay 5.\ndone\n"


@pytest.fixture
def home(ws):
    ws.write("MEMORY.md", INDEX)
    ws.log("## Van\n- Moved the van to bay 5.\n")
    return ws


def test_an_ordinary_night_is_two_commands_and_one_file(home):
    brief = home.run("run_guard", "start", home, "--no-host").stdout
    with open(re.search(r"(?m)^File: (.*)$", brief)[1], "w") as file:
        file.write("replace M1  from L1\n  - The van is in bay 5.\ndone\n")
    result = json.loads(home.shell(brief.rstrip().rpartition("then run: ")[2]).stdout)
    assert (result["status"], result["more"], result["errors"]) == ("committed", False, [])
    assert home.read("MEMORY.md").endswith("\n\n" + INDEX.replace("bay 2", "bay 5"))
    assert home.read("memory/2026-03-09.md") == "## Van\n- Moved the van to bay 5.\n"


def test_done_alone_consumes_the_batch_and_an_idle_night_is_one_line_that_writes_nothing(home):
    home.dream("done\n")
    assert home.start()["noop"] and "Nothing worth keeping" in home.read("memory/dream-log.md")
    before = home.tree("MEMORY.md", "memory/", ".backup/")
    for form in ("--text", "--json"):
        assert home.run("run_guard", "start", home, "--no-host", form).stdout.count("\n") == 1
    assert home.tree("MEMORY.md", "memory/", ".backup/") == before


def test_a_folder_with_nothing_in_it_has_nothing_to_do(ws):
    assert ws.start()["noop"] and ws.plan()["noop"] and ws.memory() == {}


def test_the_standing_line_is_added_once_and_not_forced_back(home):
    home.dream(VAN)
    first, _, rest = home.read("MEMORY.md").partition("\n")
    assert "today's log" in first
    home.write("MEMORY.md", rest)
    home.log("- Bins go out on Tuesday.\n", "2026-03-10")
    home.dream("add MEMORY.md > Home  from L1\n  - Bins go out on Tuesday.\ndone\n")
    assert "today's log" not in home.read("MEMORY.md")


@pytest.mark.parametrize("text", ["", "upstream error\n", "replace M1  from L1\n  - The van is in"])
def test_a_file_without_done_consumes_nothing(home, text):
    result = home.open().finalize(text)
    assert result["status"] == "needs_changes" and "EDITS_UNFINISHED" in codes(result)
    assert home.read("MEMORY.md") == INDEX
    assert home.plan()["selectedLogs"]


def test_all_errors_come_at_once_with_their_lines(home):
    edits = "shuffle M1\nretire M99  because old\nadd MEMORY.md > Home  from L1\n  - The van is in bay 7.\ndone\n"
    night = home.open()
    result = home.guard("finalize", night.id)
    assert codes(result) == ["EDITS_MISSING"] and json.dumps(result).count("edits.txt is not there") == 1
    errors = night.finalize(edits)["errors"]
    assert [(item["code"], item["line"]) for item in errors] == [
        ("EDIT_SYNTAX", 1),
        ("UNKNOWN_ID", 2),
        ("UNSUPPORTED_LITERAL", 3),
    ]
    assert all(item["next"] for item in errors) and night.finalize(VAN)["status"] == "committed"


def test_the_third_failure_ends_the_run_and_says_stop(home):
    night = home.open()
    results = [night.finalize("nonsense\n") for _ in range(5)]
    assert [item["status"] for item in results] == ["needs_changes"] * 2 + ["candidate_rejected"] * 3
    assert all("stop" in item["next"].lower() for item in results[2:])
    assert home.dream(VAN)


def test_blocks_that_were_set_back_are_reported_only_while_they_exist(home):
    for _ in range(3):
        home.guard("fail", home.open().id)
    assert codes(home.plan(), "warnings") == ["BLOCKS_SET_BACK"]
    home.log("")
    assert codes(home.plan(), "warnings") == []


def test_a_second_start_names_the_live_run_and_how_to_page_it(home):
    night = home.open()
    second = home.start()
    assert (second["code"], second["runId"]) == ("RUN_ACTIVE", night.id)
    assert "bay 5" in home.shell(second["next"].rpartition(": ")[2]).stdout
    assert night.finalize(VAN)["status"] == "committed"


def test_edits_made_meanwhile_survive(home):
    night = home.open()
    home.write("MEMORY.md", INDEX.replace("bay 2", "bay 9"))
    assert codes(night.finalize(VAN)) == ["ENTRY_CHANGED"] and "bay 9" in home.read("MEMORY.md")
    home.write("MEMORY.md", INDEX.replace("## Home\n", "## Home\n- Bins go out Tuesday\n"))
    home.append("memory/2026-03-09.md", "- The gate sticks.\n")
    assert night.finalize(VAN)["more"]
    assert home.read("MEMORY.md").endswith("- Bins go out Tuesday\n- The van is in bay 5.\n- Likes oolong.\n")
    assert re.findall(r"(?m)^\[L\d+\] \| (.*)", home.open().brief) == ["- The gate sticks."]


@pytest.mark.parametrize("six", ["6", "six"])
def test_a_late_old_block_does_not_overrule_the_owners_correction(home, six):
    home.dream(VAN)
    home.now = "2026-03-15T07:00:00Z"
    home.dream("done\n", "--tidy")
    home.write("MEMORY.md", home.read("MEMORY.md").replace("bay 5", "bay 9"))
    home.now = "2026-03-18T07:00:00Z"
    home.dream("done\n", "--tidy")
    home.log("- The van is in bay 6, and she likes sencha.\n", "2026-03-12")
    night = home.open()
    as_history = f"replace {{M:bay 9}}  from L1\n  - Van: bay {six} (was 9).\ndone\n"
    assert "OLDER_SOURCE" in codes(night.finalize(as_history))
    assert codes(night.finalize("replace {M:bay 9}  from L1\n  - The van is in bay 6.\ndone\n")) == ["OLDER_SOURCE"]
    assert night.finalize("replace {M:oolong}  from L1\n  - Likes sencha.\ndone\n")["status"] == "committed"


def test_every_command_of_the_language(ws):
    ws.write(
        "MEMORY.md",
        "# Memory\n\n## Home\n- Seeds come from Alder.\n- Seeds are bought at Alder.\n- [x] Buy twine\n"
        "- The pump is broken.\n\n## Shed\n- Roof felt is green.\n- Door opens outward.\n",
    )
    ws.log("## Pump\n- Replaced it yesterday; it works.\n## Seeds\n- Birch sells seeds too.\n")
    result = ws.dream(
        "add memory/garden.md > Pump  from L1\n  - Pump replaced 2026-03-08.\n"
        "add MEMORY.md > Home  from L1\n  - Pump: memory/garden.md\n"
        "replace M1 M2  from L2\n  - Seeds come from Alder or Birch.\n"
        "move M5-M6 to memory/shed.md > Building\n"
        "retire M3  because finished chores\n"
        "flag M4  from L1\n  It works now. Close it?\n"
        "fit\nnote\n  A quiet night.\ndone\n"
    )
    assert ws.read("MEMORY.md").partition("\n\n")[2] == (
        "# Memory\n\n## Home\n- Seeds come from Alder or Birch.\n- The pump is broken.\n- Pump: memory/garden.md\n\n"
        "## Shed\n- Shed: memory/shed.md\n"
    )
    assert ws.read("memory/garden.md") == "# Garden\n\n## Pump\n- Pump replaced 2026-03-08.\n"
    assert ws.read("memory/shed.md") == "# Shed\n\n## Building\n- Roof felt is green.\n- Door opens outward.\n"
    diary = ws.read("memory/dream-log.md")
    assert all(text in diary for text in ("Dream #1", "A quiet night.", "Close it?", "Read 2 notes in 1 file."))
    assert "Close it?" in result["summary"] and "\n" not in result["summary"]


def test_a_move_keeps_each_subject_and_leaves_no_bare_heading(ws):
    ws.write(
        "MEMORY.md",
        "# Memory\n\n## Pump\n- Swapped it.\n\n## Shed\n### Roof\n- Felted.\n\n## 2026-03-01 notes\n- Rain.\n\n"
        "## Chores\n- [x] Twine\n\n## Promoted From Short-Term Memory (2026-03-02)\n- Junk.\n",
    )
    edits = "move M1-M2 to memory/yard.md > Old\nmove M3 to memory/history.md\nretire M4 M5  because over\ndone\n"
    assert "added" not in ws.dream(edits, "--tidy")["summary"]
    assert ws.read("MEMORY.md").partition("\n\n")[2] == (
        "# Memory\n\n## Pump\n- Yard: memory/yard.md\n\n## Shed\n- Yard: memory/yard.md\n\n"
        "## Topics\n- History: memory/history.md\n"
    )
    assert ws.read("memory/yard.md") == (
        "# Yard\n\n## Old\n\n### Pump\n- Swapped it.\n\n### Shed\n\n#### Roof\n- Felted.\n"
    )
    assert ws.read("memory/history.md") == "# History\n\n## 2026-03-01 notes\n- Rain.\n"


def test_a_move_adds_no_pointer_where_a_later_command_does(home):
    home.dream("move M2 to memory/tea.md\nadd MEMORY.md > Home\n  - What to brew: memory/tea.md\ndone\n")
    assert home.read("MEMORY.md").count("memory/tea.md") == 1


def test_the_owners_subfolders_and_host_comments_are_kept(ws):
    ws.write("MEMORY.md", "- Projects are in memory/projects/\n")
    ws.write("memory/projects/van.md", "# Van\n- Parked in bay 2. <!-- trigger: parking -->\n<!-- theirs -->\n")
    ws.log("- The van is in bay 5.\n")
    ws.dream("replace {M:bay 2}  from L1\n  - Parked in bay 5.\ndone\n")
    assert ws.read("memory/projects/van.md") == "# Van\n- Parked in bay 5. <!-- trigger: parking -->\n<!-- theirs -->\n"


@pytest.mark.parametrize(
    ("target", "code"),
    [
        ("memory/2026-03-09.md", "INVALID_WRITE_TARGET"),
        ("memory/dream-log.md", "INVALID_WRITE_TARGET"),
        ("memory/CURRENT_STATE.md", "INVALID_WRITE_TARGET"),
        ("memory/dreaming/light.md", "INVALID_WRITE_TARGET"),
        ("memory/new-folder/van.md", "INVALID_WRITE_TARGET"),
        ("AGENTS.md", "INVALID_WRITE_TARGET"),
        ("../outside.md", "UNSAFE_PATH"),
        ("memory/../AGENTS.md", "UNSAFE_PATH"),
        ("/tmp/van.md", "UNSAFE_PATH"),
        ("memory/out.md", "SYMLINK_ESCAPE"),
        ("memory/alias.md", "SYMLINK_OUTPUT"),
    ],
)
def test_only_curated_memory_can_be_written(home, target, code):
    outside = home.root.parent / "outside.md"
    outside.write_text("- Not ours.\n")
    os.symlink(outside, home.root / "memory/out.md")
    os.symlink("2026-03-09.md", home.root / "memory/alias.md")
    before = home.memory()
    night = home.open()
    assert "Not ours" not in night.brief
    assert codes(night.finalize(f"add {target}  from L1\n  - The van is in bay 5.\ndone\n")) == [code]
    assert home.memory() == before and outside.read_text() == "- Not ours.\n"


def test_a_log_that_links_out_costs_only_itself(home):
    (home.root.parent / "outside.md").write_text("- Not ours.\n")
    os.symlink(home.root.parent / "outside.md", home.root / "memory/2026-03-08.md")
    night = home.open()
    assert "SYMLINK_ESCAPE" in night.brief and "Not ours" not in night.brief
    assert night.finalize(VAN)["status"] == "committed"
    assert home.start()["noop"]


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["start", "no/such/folder"], "ROOT_NOT_DIRECTORY"),
        (["start", "WS", "--no-host", "--scheduled"], "USAGE"),
        (["start", "WS/memory", "--no-host"], "ROOT_NOT_DIRECTORY"),
        (["start"], "USAGE"),
        (["finalize", "WS", "../../x"], "RUN_ID"),
        (["page", "WS", "20260310-070000-abcdef", "1"], "RUN_ID"),
        (["dance", "WS"], "USAGE"),
    ],
)
def test_bad_arguments_change_nothing(home, arguments, code):
    before = home.tree()
    result = home.json("run_guard", *(item.replace("WS", str(home)) for item in arguments))
    assert result["code"] == code and home.tree() == before
    assert str(home) in result["next"] or "WS/memory" not in arguments


def test_a_soft_band_index_is_reviewed_once_a_week_without_a_diary_entry(ws):
    ws.write("MEMORY.md", "## Beds\n" + "".join(f"- Bed {number} holds leeks and kale.\n" for number in range(280)))
    ws.dream("done\n")
    assert ws.start()["noop"] and not (ws.root / "memory/dream-log.md").exists()
    ws.now = "2026-03-17T08:00:00Z"
    assert not ws.start()["noop"]


def test_a_huge_index_is_work_and_shrinks_without_loss(ws):
    entries = [f"- Bed {number} holds leeks, and is watered from the north butt." for number in range(420)]
    entries.insert(200, "- NEVER water at noon.")
    ws.write("MEMORY.md", "# Memory\n## Beds\n" + "\n".join(entries) + "\n")
    night = ws.open()
    assert "compact-first" in night.brief
    assert codes(night.finalize("done\n")) == ["MEMORY_HARD_LIMIT"]
    assert night.finalize("fit\ndone\n")["status"] == "committed"
    assert len(ws.read("MEMORY.md")) <= 8192 and "NEVER water" in ws.read("MEMORY.md")
    assert set(entries) <= set(b"".join(ws.memory().values()).decode().split("\n"))


def test_an_index_of_pins_alone_commits_with_a_warning_and_does_not_loop(ws):
    ws.write("MEMORY.md", "".join(f"- NEVER plant bed {number} before the last frost.\n" for number in range(300)))
    ws.log("- The gate sticks.\n")
    result = ws.dream("add memory/gate.md  from L1\n  - The gate sticks.\nfit\ndone\n")
    assert codes(result, "warnings") == ["MEMORY_HARD_LIMIT", "TOPIC_UNREACHABLE"]
    assert ws.start()["noop"]


def test_a_nightly_trickle_never_passes_the_budget_and_the_newest_rule_stays(ws):
    ws.configure(index={"hardBytes": 1500})
    for day in range(10, 22):
        ws.now, rule = f"2026-03-{day}T23:00:00Z", f"- Rule {day}: ask before ordering{' more twine' * 30}."
        ws.log(rule + "\n", f"2026-03-{day}")
        ws.dream(f"add MEMORY.md > Rules  from L1\n  {rule}\nfit\ndone\n")
        assert rule in ws.read("MEMORY.md") and len(ws.read("MEMORY.md")) <= 1500
    assert (ws.read("MEMORY.md") + ws.read("memory/rules.md")).count("- Rule ") == 12
    assert ws.json("dream_audit", ws)["health"]["orphanedTopics"] == []


def test_a_first_start_by_a_wrong_clock_starves_no_later_night(home):
    home.now = "2027-03-10T07:00:00Z"
    home.start()
    home.now = "2026-03-10T07:00:00Z"
    home.dream(VAN)
    assert home.plan()["bootstrapCutoff"] == "2026-03-04"


@pytest.mark.parametrize("code", ["SYMLINK_OUTPUT", "ENCODING_AMBIGUOUS"])
def test_a_diary_that_cannot_be_written_costs_only_itself(home, code):
    diary = home.write("notes/diary.md", "梦".encode("gbk"))
    (os.symlink if code == "SYMLINK_OUTPUT" else os.link)(diary, home.root / "memory/dream-log.md")
    result = home.dream(VAN)
    assert codes(result, "warnings") == [code] and "dream-log.md could not be used" in result["summary"]
    assert diary.read_bytes() == "梦".encode("gbk")


def test_the_gate_holds_back_scheduled_runs_only(home):
    home.dream(VAN)
    home.log("- The gate sticks.\n", "2026-03-10")
    home.now = "2026-03-10T12:59:00Z"
    assert home.guard("start", "--scheduled")["heldBy"] == "gate"
    assert home.plan("--scheduled")["noop"] and not home.plan()["noop"]
    home.configure(gate={"minHours": 5.5})
    assert not home.plan("--scheduled")["noop"]
