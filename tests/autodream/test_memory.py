"""What the rules make of logs and of an index, read as the owner would."""

import shutil

import pytest

from _autodream import session
from _dream.config import CATEGORIES
from _dream.markdown import blocks
from support.by_rules import DECISION, autodream, curated, day, filler, forced, remembered, section, write_logs
from support.scratch import SCRIPTS, codes

DONE_TASKS = "# Memory\n\n- Cycles.\n" + "".join(f"- [x] Paint post {n} (2026-01-05)\n" for n in range(12))


def in_index(ws):
    return [block.text for block in blocks.entries(ws.read("MEMORY.md")) if "memory/" not in block.text]


def test_the_sample_loses_no_entry_raises_no_doubt_and_a_second_run_changes_no_byte(ws, monkeypatch):
    verdicts, examine = [], session.examine
    monkeypatch.setattr(session, "examine", lambda *case: verdicts.append(examine(*case)) or verdicts[-1])
    shutil.copytree(SCRIPTS / "sample-workspace", ws.root, dirs_exist_ok=True, copy_function=shutil.copyfile)
    ws.now, before = "2026-12-21T03:00:00Z", blocks.entries(ws.read("MEMORY.md"))
    assert not autodream(ws)["warnings"] and [verdict.raised for verdict in verdicts] == [[]]
    index, everything, tree = ws.read("MEMORY.md"), remembered(ws), ws.tree()
    assert len(index.encode()) <= 8192 and "score=" not in index
    for block in before:
        assert (block.text in everything) != block.text.startswith("- [x]")
        assert block.text in index or block.headings[-1] not in ("About Mara", "Ground rules", "People")
    assert "is £40" in index and "to £50" in index and "£16 a month" in ws.read("memory/projects/subscription.md")
    assert autodream(ws, "--force")["noop"] and ws.tree() == tree


def test_rules_enter_the_index_and_facts_the_six_categories(ws):
    facts = ["Lena is allergic to walnuts.", "The office lease runs until June 2029.", "Omar prefers short answers."]
    facts += ["Decided to use Postgres.", "Lena's son was born on 2 March in Leeds.", "Lesson: bleed the pump first."]
    rules = ["Ab sofort keine Termine vor neun Uhr", "以后一律用中文回复", "always tell me before you delete a file"]
    ws.log(
        "".join(f"- {line}\n" for line in (*facts[::-1], *rules, "Never give up!", "I used to always buy rye")), day(1)
    )
    ws.log("".join(f"Noor: Day {n}?\n\nPetra: I ran {n}!\n\n" for n in range(3)) + "Noor: NEVER sell it.", day(2))
    forced(ws)
    assert in_index(ws) == [f"- {rule} ({day(1)})" for rule in rules]
    assert all(f"- {fact} ({day(1)})" in section(remembered(ws), name) for name, fact in zip(CATEGORIES, facts))


def test_a_fact_goes_where_the_owner_keeps_its_kind_and_their_bytes_stay(ws):
    own = "# Memory\r\n\r\n## About Ana\r\n- Cycles.\r\n- Lab: memory/homelab.md\r\n\r\n"
    ws.write("MEMORY.md", own + "## House rules\r\n\r\n**Ben**\r\n- Naps.\r\n")
    ws.write("memory/homelab.md", "# Homelab\n\n- The rack is in the cellar.\n")
    lines = "- Ana is allergic to nuts.\n- Carla must never be given milk.\n## Home lab\n"
    ws.log(f"{lines}- Yesterday we decided to replace the switch.\n- Omar prefers yesterday's figures first.")
    forced(ws)
    places = {block.text[2:].split()[0]: block.subjects[-1] for block in blocks.entries(remembered(ws))}
    assert (places["Ana"], places["Carla"], places["Naps."]) == ("About Ana", "House rules", "Ben")
    assert "2026-03-08 we decided" in ws.read("memory/homelab.md") and "yesterday's figures" in remembered(ws)
    assert ws.read("MEMORY.md").count("\n") == ws.read("MEMORY.md").count("\r\n")


CHANGES = [
    ("Van is in bay 27.", "Van moved to bay 54."),
    ("Van is in bay 27.", "Decided: the van parks in bay 19"),
    ("Mia's swimming lesson is on Tuesdays at 16:00.", "Swimming moved to Thursdays at 17:30."),
    ("**Swimming**: Tuesdays 4pm at the town pool", "Decided: swimming is now on Saturdays at 9am"),
    ("Lena is allergic to walnuts.", "Lena is no longer allergic to walnuts."),
    ("The family dentist is Dr Patel.", "The family dentist is now Dr Okafor."),
    ("Kitchen refit: waiting for the worktop", "The kitchen refit is finished. All pots and pans are back inside."),
    ("NEVER deploy on Fridays.", "ALWAYS deploy on Fridays."),
    ("Die Datenbank läuft auf Port 5432.", "Die Datenbank läuft jetzt auf Port 6543."),
    ("游泳课在周二16:00", "游泳课改到周四17:00"),
]


@pytest.mark.parametrize(("old", "new"), CHANGES)
def test_a_newer_line_stands_dated_below_the_older_however_full_the_index(ws, old, new):
    ws.write("MEMORY.md", f"# Memory\n\n## Home\n- {old}\n{filler('pump', 20)}")
    ws.log(f"- Checked the van.\n- {new}\n- Maybe the van moves to bay 3.\n")
    assert forced(ws, "--max-lines", 20)["phase3"]["conflictsFlagged"] == 1
    assert in_index(ws)[:2] == [f"- {old}", f"- {new} ({day(1)})"] and "bay 3" not in remembered(ws)


@pytest.mark.parametrize(("old", "new"), CHANGES)
def test_an_older_line_never_enters_the_index(ws, old, new):
    ws.write("MEMORY.md", f"# Memory\n\n- {new} ({day(1)})\n")
    ws.log(f"## Decisions\n- {old}\n", day(20))
    forced(ws)
    assert in_index(ws) == [f"- {new} ({day(1)})"]


def test_an_older_value_stays_out_of_topics_too_but_one_that_changes_back_is_news(ws):
    ws.write("MEMORY.md", "# Memory\n\n- Van is in bay 27.\n")
    for ago, line in ((3, "Van moved to bay 54."), (20, "Decided: the van parks in bay 19"), (1, "Van is in bay 27.")):
        ws.log(f"- {line}\n", day(ago))
        forced(ws)
    assert "bay 19" not in remembered(ws) and in_index(ws)[-1] == f"- Van is in bay 27. ({day(1)})"


def test_a_topic_is_not_left_with_a_value_that_a_passing_remark_has_changed(ws):
    ws.log("- Decided: the van parks in bay 19\n", day(20))
    ws.log("- Van moved to bay 54.\n")
    assert forced(ws)["phase3"]["conflictsFlagged"] == 1 and f"bay 54. ({day(1)})" in remembered(ws)


def test_repeats_merge_and_a_question_quotes_no_excluded_entry(ws):
    ws.configure(exclude=["diagnos"])
    ws.write("memory/maria.md", "# Maria\n\n## Diagnosis\n- Maria always takes 7 mg of lithium every evening.\n")
    for ago, line in enumerate(
        ["On Fridays Omar prefers tea.", "Omar prefers tea on Fridays", "Omar prefers tea on Fridays."]
    ):
        ws.log(f"- {line}\n- Maria always takes 50 mg of lithium every evening.\n", day(ago + 1))
    assert forced(ws)["phase3"]["fuzzyDuplicatesRemoved"] == remembered(ws).count("prefers tea") == 1
    assert "an excluded entry" in ws.read("memory/dream-log.md") and "7 mg" not in ws.read("memory/dream-log.md")


def test_only_what_is_stale_or_repeated_leaves_the_index(ws):
    gone = "- [x] Paint the shed (2026-01-05)\n- Roses: memory/roses.md\n- <!-- Entries: 9 --> (2026-03-01)\n- Hops.\n"
    kept = (
        "- [x] Order compost (2026-03-08)\n- [x] IMPORTANT: deeds (2026-01-05)\n- Vegan, see memory/diet.md\n- Hops.\n"
    )
    rest = "\n## Server 1\n- The server listens on port 80\n\n## Server 2\n- The server listens on port 80\n"
    rest += "\nLikes:\n- Dill\n\nDislikes:\n- Dill\n"
    rest += "\n<!-- planner:start -->\n- [x] Sow peas (2026-01-03)\n<!-- planner:end -->\n"
    ws.write("MEMORY.md", f"# Memory\n\n{kept}{gone}- Uses Go (2026-02-01) (2026-03-01)\n{rest}")
    assert "1 tidied, 4 retired" in forced(ws)["summary"]
    assert ws.read("MEMORY.md").endswith(f"# Memory\n\n{kept}- Uses Go (2026-02-01)\n{rest}")


def test_more_than_one_night_may_retire_is_set_aside(ws):
    ws.write("MEMORY.md", DONE_TASKS)
    assert "7 moved, 5 retired" in forced(ws)["summary"] and ws.read("memory/set-aside.md").count("[x]") == 7


def test_review_touches_nothing_until_the_owner_approves(ws):
    ws.write("MEMORY.md", DONE_TASKS)
    ws.log(DECISION)
    before, proposal = ws.memory(), autodream(ws, "--force", "--review")
    assert proposal["summary"].startswith("Proposed: 1 added, 12 retired") and ws.memory() == before
    assert ws.shell(proposal["approve"]).returncode == 0
    assert "Postgres" in remembered(ws) and "Paint" not in remembered(ws) and autodream(ws, "--force")["noop"]


@pytest.mark.parametrize("word", ["From now on never", "NEVER"])
def test_a_flood_of_rules_leaves_the_owner_a_share_and_keeps_the_newest(ws, word):
    ws.write(
        "MEMORY.md", "# Memory\n" + "".join(f"\n## {name}\n{filler(name, 8)}" for name in ("Bolt", "Nail", "Wire"))
    )
    for ago in range(1, 21):
        ws.log("".join(f"- {word} store item{ago}x{n} beside crate{n}y{ago}.\n" for n in range(2)), day(ago))
    forced(ws, "--max-lines", 40)
    index = ws.read("MEMORY.md")
    assert "item1x0" in index and "item20x0" not in index and "item20x0" in remembered(ws)
    assert index.count(" shelf number ") >= 6 and len(index.splitlines()) <= 40


def test_an_index_of_too_many_pins_stops_no_night(ws):
    pins = "# Memory\n\n" + "".join(f"- NEVER put crate {n} on shelf {n} of the cold store room.\n" for n in range(195))
    ws.write("MEMORY.md", pins)
    ws.write("memory/technical-decisions.md", "# Technical Decisions\n")
    ws.log(DECISION)
    assert "MEMORY_HARD_LIMIT" in codes(autodream(ws), "warnings") and not autodream(ws, "--stats")["wouldTrigger"]
    assert ws.read("MEMORY.md") == pins and "Postgres" in ws.read("memory/technical-decisions.md")


@pytest.mark.parametrize("path", ["memory/2026-03-05-x.md", "memory/technical-decisions.md"])
def test_a_bad_file_a_refused_fact_and_an_unknown_language_are_named_and_cost_no_more(ws, path):
    bad = ws.write(path, "- 决定改用新的数据库。\n".encode("gbk")).read_bytes()
    write_logs(ws, 3, newest=2)
    ws.log("- Decided to keep the notes in memory/nowhere.md for good.\n- Decidimos usar o Postgres para os pedidos\n")
    told = " ".join(warning["message"] for warning in forced(ws)["warnings"])
    assert path in told and f"{day(1)}.md line 1 was not promoted" in told and "no table for the language" in told
    assert ws.tree()[path] == bad and remembered(ws).count("vendor") == 3 and autodream(ws, "--force")["noop"]


def test_undo_and_why_work_and_a_model_is_offered_the_rest(ws):
    ws.write("MEMORY.md", "# Memory\n\n- [x] Paint the shed (2026-01-05)\n\n## 2026-01-02 Stock\n" + filler("pump", 20))
    ws.log(DECISION + "- The heron was back on the pond.\n")
    before = curated(ws)
    forced(ws, "--max-lines", 20)
    assert "finished task" in ws.run("transaction_list", ws, "--why", "the shed").stdout
    assert ws.guard("undo")["ok"] and curated(ws) == before
    forced(ws)
    offered = [line for line in ws.open().brief.splitlines() if line.startswith("[L")]
    assert len(offered) == 1 and "heron" in offered[0] and autodream(ws, "--force")["code"] == "RUN_ACTIVE"


def test_a_rule_that_the_host_already_loads_is_not_repeated(ws):
    ws.write("AGENTS.md", "- Be brief. **Never** send an invoice\n  without asking.\n")
    ws.log("- From now on, never send an invoice without asking\n- From now on, never give Carla milk\n")
    forced(ws)
    assert "milk" in remembered(ws) and "invoice" not in remembered(ws)
