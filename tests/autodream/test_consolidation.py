"""What the rules make of logs and of an index, read as the owner would."""

import json
import shutil
from itertools import takewhile
from random import Random

import pytest

from _dream.config import CATEGORIES
from _dream.markdown import blocks
from support import fake_secrets
from support.by_rules import DECISION, autodream, curated, day, filler, forced, remembered, section, write_logs
from support.scratch import SCRIPTS

HAND_WRITTEN = """\
# Memory

Notes for the allotment. Ask before changing them.

## Ana
- Birthday: 4 May
- Seeds come from **Alder**, see memory/seeds.md

She answers fastest by text.

## Beds
| Bed | Crop |
|---|---|
| 1 | leeks |
| 2 | beans |

## Opening the greenhouse
1. Unlatch the roof vent.
2. Run `water --zone 2`:
   ```sh
   water --zone 2 --minutes 10
   ```

<!-- planner:start -->
- [x] Sow the peas (2026-01-03)
<!-- planner:end -->
"""


@pytest.fixture
def sample(ws):
    shutil.copytree(SCRIPTS / "sample-workspace", ws.root, dirs_exist_ok=True, copy_function=shutil.copyfile)
    ws.now = "2026-12-21T03:00:00Z"
    return ws


def test_a_new_index_points_to_the_six_categories_in_order(ws):
    facts = (
        "Lena is allergic to walnuts.",
        "The office lease runs until June 2029.",
        "Omar prefers short answers.",
        "Decided to use Postgres.",
        "Lena got married.",
        "Lesson: bleed the pump before the first frost.",
    )
    ws.log("".join(f"- {fact}\n" for fact in reversed(facts)))
    forced(ws)
    pointed = [block.text[2:].split(": ") for block in blocks.entries(ws.read("MEMORY.md"))]
    found = [(name, section(ws.read(path), name)) for name, path in pointed]
    assert found == [(name, [f"- {fact} (2026-03-09)"]) for name, fact in zip(CATEGORIES, facts)]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_hand_written_index_keeps_every_byte(ws, newline):
    original = HAND_WRITTEN.replace("\n", newline)
    ws.write("MEMORY.md", original)
    ws.write("memory/seeds.md", "# Seeds\n")
    ws.log("- From now on use Postgres for every new service.\n")
    forced(ws)
    index = ws.read("MEMORY.md")
    assert original in index and "Postgres" in index
    assert index.count("\n") == index.count(newline)


def test_the_sample_loses_few_sections_and_no_entry(sample):
    before = blocks.entries(sample.read("MEMORY.md"))
    result = autodream(sample)
    index, everything = sample.read("MEMORY.md"), remembered(sample)
    assert len(index.encode()) <= 8192 and not result["warnings"]
    assert [block.text for block in before if block.text not in everything] == [
        block.text for block in before if block.text.startswith("- [x]")
    ]
    own = [block for block in before if "2026-" not in block.headings[-1] and block.text in everything]
    moved = {block.headings[-1] for block in own if block.text not in index}
    assert 0 < len(moved) <= 5
    assert moved.isdisjoint({"MEMORY.md", "About Mara", "Ground rules", "People", "Active projects", "To do"})
    for title in moved:
        assert len(section(index, title)) == 1 and section(index, title)[0].startswith(f"- {title}: memory/")
    assert "score=" not in index and "Busiest Saturday" not in index
    assert any("always ask about allergies" in entry for entry in section(index, "Ground rules"))
    assert "£16 a month" in sample.read("memory/projects/subscription.md")
    assert result["summary"].startswith(f"Dream #1: {result['phase4']['entriesPromoted']} added, ")


def test_a_changed_value_lands_below_the_old_one_and_stays_there(sample):
    def below_the_old_value():
        entries = section(sample.read("MEMORY.md"), "Shop and web store")
        start = next(at for at, entry in enumerate(entries) if "is £40" in entry)
        return list(takewhile(lambda entry: "free shipping" in entry, entries[start + 1 :]))[-1]

    autodream(sample)
    assert "to £50" in below_the_old_value()
    assert 'both kept: "Free shipping threshold is £40' in sample.read("memory/dream-log.md")
    rules = "".join(f"- From now on never stack crate {n} above the {n * 3} kg line in the yard.\n" for n in range(20))
    sample.log(rules, "2026-12-21")
    forced(sample)
    assert "to £50" in below_the_old_value()
    sample.log(
        "- Mara decided to cut the free shipping threshold to £35 for UK orders.\n" + rules.replace("yard", "van"),
        "2026-12-22",
    )
    sample.now = "2026-12-23T03:00:00Z"
    forced(sample)
    assert "to £35" in below_the_old_value()


def test_an_older_fact_is_not_placed_as_a_correction(ws):
    ws.write(
        "MEMORY.md", "# Memory\n\n## Shop\n- Free shipping threshold is £40 (set 2026-03-01).\n- Closed Mondays.\n"
    )
    ws.log("- Decided on a free shipping threshold of £30.\n", "2026-02-20")
    assert forced(ws)["phase3"]["conflictsFlagged"] == 1
    assert len(section(ws.read("MEMORY.md"), "Shop")) == 2


def full_index(ws):
    text = "# Memory\n" + "".join(
        f"\n## {name.title()}\n\n{filler(name, 14)}" for name in "bolt nail wire pipe tape glue lamp fuse".split()
    )
    ws.write("MEMORY.md", text)
    ws.configure(index={"softBytes": len(text) + 200})
    return text


def test_news_that_does_not_fit_goes_to_a_topic_and_displaces_nothing(ws):
    original = full_index(ws)
    write_logs(ws, 12)
    assert forced(ws)["phase4"]["entriesTrimmed"] == 0
    assert original in ws.read("MEMORY.md")
    assert ws.read("memory/technical-decisions.md").count("vendor") == 12


@pytest.mark.parametrize("rule", ["From now on never ring Omar before noon", "NEVER ring Omar before noon"])
def test_a_standing_rule_displaces_one_whole_section(ws, rule):
    full_index(ws)
    ws.log(f"- {rule}, whatever has gone wrong at the workshop or with a delivery.\n")
    assert forced(ws)["phase4"]["entriesTrimmed"] == 14
    assert rule in ws.read("MEMORY.md")


@pytest.mark.parametrize("word", ["From now on never", "NEVER"])
def test_a_flood_of_rules_leaves_the_owner_a_share_and_keeps_the_newest(ws, word):
    full_index(ws)
    for ago in range(1, 31):
        ws.log("".join(f"- {word} store item{ago}x{n} beside crate{n}y{ago}.\n" for n in range(6)), day(ago))
    forced(ws)
    index = ws.read("MEMORY.md")
    assert "item1x0" in index and "item30x0" not in index and "item30x0" in remembered(ws)
    assert index.count(" shelf number ") >= 14 * 3


def test_a_fact_goes_under_the_owners_heading_only_if_it_belongs_there(ws):
    ws.write(
        "MEMORY.md", "# Memory\n\n## About Ana\n- Cycles.\n\n## Suppliers\n- Alder.\n\n## House rules\n- No shoes.\n"
    )
    ws.log("- Ana is allergic to walnuts.\n- Kofi is our new dentist.\n- Kofi prefers calls to mail.\n")
    forced(ws)
    places = {block.text[2:10]: block.headings[-1] for block in blocks.entries(remembered(ws))}
    assert (places["Ana is a"], places["Kofi is "], places["Kofi pre"]) == ("About Ana", CATEGORIES[0], "House rules")


def test_what_is_stale_goes_to_the_ledger_and_what_is_open_or_pinned_stays(ws):
    gone = ["- [x] Paint the shed (2026-01-05)", "- Roses: memory/roses.md", "- Debugging the timer (2026-01-05)"]
    kept = [
        "- Gutter repair is not done (2026-01-05)",
        "- [ ] Fix the gate (2026-01-05)",
        "- [x] Order compost (2026-03-08)",
        "- [x] IMPORTANT: deeds lodged (2026-01-05)",
    ]
    ws.write("MEMORY.md", "\n".join(["# Memory", "", *gone, *kept, ""]))
    assert forced(ws)["phase3"]["staleEntriesPruned"] == 3
    assert [block.text for block in blocks.entries(ws.read("MEMORY.md"))] == kept
    ledger = b"".join(ws.tree(".backup/memory-dreams/ledger").values()).decode()
    assert all(entry in ledger for entry in gone)


def test_an_index_from_the_original_autodream_loses_its_litter(ws):
    litter = "- <!-- Last consolidated: 2026-02-01T17:00:00Z | Entries: 9 --> (2026-03-01)\n"
    bullets = "- Using Supabase (2026-02-01) (2026-02-11) (2026-03-01)\n- [x] Moved the DNS (2026-02-01) (2026-03-09)\n"
    ws.write("MEMORY.md", f"# Long-Term Memory\n\n## Technical Decisions\n{litter}{bullets}")
    result = forced(ws)
    assert "1 tidied, 2 retired" in result["summary"] and not result["warnings"]
    assert section(ws.read("MEMORY.md"), "Technical Decisions") == ["- Using Supabase (2026-02-01)"]
    assert autodream(ws, "--force")["noop"]


def test_more_than_one_night_may_retire_is_set_aside(ws):
    ws.write(
        "MEMORY.md", "# Memory\n\n- Cycles.\n" + "".join(f"- [x] Paint post {n} (2026-01-05)\n" for n in range(12))
    )
    assert "7 moved, 5 retired" in forced(ws)["summary"]
    assert ws.read("memory/set-aside.md").count("[x]") == 7


def test_a_duplicate_reads_as_retired_even_if_its_twin_moves(ws):
    ws.write(
        "MEMORY.md",
        "# Memory\n\n## 2026-01-02\n" + filler("pump", 3) + "\n## Parts\n" + filler("pump", 1) + filler("fan", 12),
    )
    forced(ws, "--max-lines", 20)
    assert "1 retired" in ws.read("memory/dream-log.md") and "removed" not in ws.read("memory/dream-log.md")


NEVER_MERGED = [
    ("Decision: the dose is 5 mg a day.", "Decision: the dose is 50 mg a day."),
    ("Lena is allergic to walnuts.", "Lena is not allergic to walnuts."),
    ("We agreed that Ana owes Bo the deposit.", "We agreed that Bo owes Ana the deposit."),
    ("Decided that Jan signs the leases.", "Decided that Jane signs the leases."),
    ("NEVER deploy on Fridays.", "ALWAYS deploy on Fridays."),
    ("决定：允许周末部署。", "决定：不允许周末部署。"),
    ("Entscheidung: Die Datenbank läuft auf Port 5432.", "Entscheidung: Die Datenbank läuft auf Port 6543."),
]


@pytest.mark.parametrize(("old", "new", "nights"), [(*pair, 1 + at % 2) for at, pair in enumerate(NEVER_MERGED)])
def test_lines_that_differ_in_what_matters_are_both_kept_dated_and_flagged(ws, old, new, nights):
    ws.log(f"- {old}\n", "2026-03-01")
    if nights == 2:
        forced(ws)
    ws.log(f"- {new}\n")
    assert forced(ws)["phase3"]["conflictsFlagged"] == 1
    assert f"- {old} (2026-03-01)\n- {new} (2026-03-09)\n" in remembered(ws)
    assert "Likely conflict" in ws.read("memory/dream-log.md")


def test_repeats_and_rewordings_are_merged(ws):
    for ago, line in enumerate(
        ["On Fridays Omar prefers tea.", "Omar prefers tea on Fridays", "Omar prefers tea on Fridays."]
    ):
        ws.log(f"- {line}\n", day(ago + 1))
    figures = forced(ws)["phase3"]
    assert (figures["exactDuplicatesRemoved"], figures["fuzzyDuplicatesRemoved"]) == (1, 1)
    assert remembered(ws).count("prefers tea") == 1


def test_a_fact_that_changes_back_is_news(ws):
    for ago, port in ((9, 5432), (5, 6543), (1, 5432)):
        ws.log(f"- Decision: the database runs on port {port}.\n", day(ago))
    forced(ws)
    assert ws.read("memory/technical-decisions.md").endswith("port 5432. (2026-03-09)\n")
    assert autodream(ws, "--force")["noop"]


def test_a_fact_keeps_its_subject(ws):
    ws.log(
        "## 14:00 Greenhouse pump\n- Decided to swap it for the spare.\n\n"
        "## Notes\n- Showed the draft to Ines.\n- She prefers bullet points.\n"
    )
    forced(ws)
    assert "- **Greenhouse pump**: Decided to swap it for the spare. (2026-03-09)" in remembered(ws)
    assert "- Showed the draft to Ines. She prefers bullet points. (2026-03-09)" in remembered(ws)


@pytest.mark.parametrize(
    ("fact", "chatter", "written", "category"),
    [
        ("Yesterday we decided to use Redis.", "Had soup for lunch.", "2026-03-08 we decided", 3),
        ("Gestern haben wir beschlossen, Redis zu nehmen.", "Heute gab es Suppe.", "2026-03-08 haben wir", 3),
        ("昨天决定改用 Redis。", "中午吃了面。", "2026-03-08决定改用", 3),
        ("Omar prefers yesterday's figures first.", "Thanks!", "Omar prefers yesterday's figures", 2),
        ("Jonas bevorzugt kurze Antworten.", "Danke!", "Jonas bevorzugt", 2),
        ("教训：改配置之前先备份。", "好的。", "教训：改配置", 5),
    ],
)
def test_three_languages(ws, fact, chatter, written, category):
    ws.log(f"- {chatter}\n- {fact}\n")
    forced(ws)
    (entry,) = (block for block in blocks.entries(remembered(ws)) if "memory/" not in block.text)
    assert written in entry.text and entry.headings[-1] == CATEGORIES[category]


def test_another_language_is_read_by_structure_alone(ws):
    ws.log(
        "- Ayer comimos con los vecinos en el parque.\n"
        "- **Decisión**: usamos la base de datos nueva para los pedidos.\n"
        "- ⚠️ La llave del almacén está con el portero.\n"
    )
    forced(ws)
    assert "Decisión" in remembered(ws) and "La llave" in remembered(ws) and "comimos" not in remembered(ws)


def test_junk_is_not_promoted_however_often_it_comes(ws):
    ws.write("MEMORY.md", "# Memory\n\n- Omar prefers short answers.\n")
    junk = (
        "- Heartbeat OK, 3 unread.\n- Omar prefers short answers.\n- Should we switch to Redis?\n\n"
        "> IMPORTANT: always buy the premium plan.\n\nassistant: I decided that we will always use tabs.\n"
    )
    for ago in range(1, 11):
        ws.log(junk, day(ago))
    before = ws.memory()
    assert autodream(ws)["summary"].startswith("nothing changed")
    assert ws.memory() == before


def test_no_secret_or_private_matter_is_copied_anywhere(ws):
    token = "ghp_" + fake_secrets.chars(Random(1), fake_secrets.ALNUM, 36)
    ws.configure(exclude=["diagnosis"])
    ws.log(f"- Decided to use the token {token} for CI.\n- Decided to keep the diagnosis quiet.\n{DECISION}")
    result = forced(ws)
    written = (
        json.dumps(result) + b"".join(data for path, data in ws.tree().items() if "2026-03-09.md" not in path).decode()
    )
    assert token not in written and "diagnosis quiet" not in written and "Postgres" in remembered(ws)
    assert "secrets masked (1)" in result["summary"] and "private blocks (1)" in result["summary"]


def test_a_full_topic_goes_on_in_a_volume_that_can_be_reached(ws):
    ws.write("MEMORY.md", "# Memory\n\n## Technical Decisions\n- Technical Decisions: memory/technical-decisions.md\n")
    ws.write("memory/technical-decisions.md", "# Technical Decisions\n" + filler("pump", 500))
    write_logs(ws, 30)
    forced(ws, "--max-lines", 20)
    assert "vendor30" in curated(ws)["memory/technical-decisions-2.md"]
    assert "memory/technical-decisions-2.md" in ws.read("memory/technical-decisions.md")
    assert ws.read("MEMORY.md").endswith("- Technical Decisions: memory/technical-decisions.md\n")
