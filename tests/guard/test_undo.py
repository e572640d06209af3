"""Undoing an earlier run or a part of it, and the records and the diary in words."""

import json
from random import Random

import pytest

from _dream.store import records
from _dream.store.formats import Receipt
from support.scenes import DIARY, EDITS, INDEX, approve_held, garden, reject_held, short_commit
from support.scratch import Scratch, offered

LATER = "add memory/garden.md > Beds  from {L:Kale}\n  - Kale is in bed 5.\ndone\n"


def later_night(ws, edits=LATER):
    ws.now = "2026-03-12T07:00:00Z"
    ws.log("- Kale is in bed 5.\n- The greenhouse pump was sold.\n", "2026-03-11")
    return ws.dream(edits)["runId"]


def last_change(ws, text):
    change = ws.json("transaction_list", ws, "--why", text)["history"][0]
    return change["runId"], "--only", change["id"]


def curated(ws):
    return {path: data for path, data in ws.memory().items() if path != DIARY and "2026" not in path}


@pytest.fixture
def first(ws):
    return short_commit(ws)()["runId"]


def test_an_earlier_run_is_undone_and_later_work_stays(ws, first):
    later_night(ws)
    assert "memory/garden.md: 1 added (Beds)" in ws.read(DIARY) and "bed 5" not in ws.read(DIARY)
    before = ws.memory()
    assert ws.guard("undo", first)["status"] == "undone"
    assert ws.read("MEMORY.md").endswith(INDEX) and "memory/people.md" not in ws.memory()
    assert ws.read("memory/garden.md") == "# Garden\n\n## Beds\n- Beans are in bed 2.\n- Kale is in bed 5.\n"
    assert ws.start()["noop"] and ws.guard("undo", first)["code"] == "NOTHING_TO_UNDO"
    assert ws.guard("undo")["ok"] and ws.memory() == before


def test_the_owners_own_edits_stay(ws, first):
    ws.append("memory/people.md", "- Sam has a dog.\n")
    before, refusal = ws.tree(), ws.guard("undo")
    assert refusal["code"] == "LIVE_HASH_CHANGED" and "memory/people.md" in refusal["message"] and ws.tree() == before
    ws.write("MEMORY.md", ws.read("MEMORY.md").replace("Alder", "Birch"))
    assert ws.obey(refusal["next"].partition("run: ")[2])["ok"]
    assert "Sam" in ws.read("memory/people.md") and "Mira" not in ws.read("memory/people.md")
    assert all(text in ws.read("MEMORY.md") for text in ("pump drips", "Birch", "Mira", "memory/people.md"))


def test_the_entry_in_the_way_is_named_and_the_others_can_be_undone(ws, first):
    later = later_night(ws, "replace {M:pump}  from {L:sold}\n  - The greenhouse pump was sold.\ndone\n")
    before = ws.tree()
    refusal = ws.guard("undo", first)
    assert refusal["code"] == "LIVE_HASH_CHANGED" and "pump was replaced" in refusal["message"] and ws.tree() == before
    assert ws.guard("undo", *last_change(ws, "leeks"))["ok"] and "Leeks" not in ws.read("memory/garden.md")
    assert ws.guard("undo", later)["ok"] and ws.guard("undo", first)["ok"] and ws.read("MEMORY.md").endswith(INDEX)


def test_what_leaves_and_what_returns_follow_a_renamed_file(ws):
    garden(ws).append("memory/garden.md", "- Peas are in bed 3.\n")
    run = ws.dream(f"retire {{M:Peas}}  because they were picked\n{EDITS}", "--tidy")["runId"]
    later_night(ws, "rename memory/garden.md to memory/plot.md\ndone\n")
    assert ws.guard("undo", run)["ok"] and "memory/garden.md" not in ws.memory()
    assert ws.read("memory/plot.md") == "# Plot\n\n## Beds\n- Beans are in bed 2.\n- Peas are in bed 3.\n"


def test_an_entry_returns_with_its_exact_bytes_and_all_that_stood_over_it(ws):
    table = "## Access\r\n| What | How |\r\n|---|---|\r\n| Shed  | password: Zq81hf7Tk2x |\r\n"
    garden(ws)
    ws.write("memory/garden.md", f"# Garden\r\n\r\n{table}\r\n## Beds\r\n- Beans are in bed 2.\r\n")
    ws.dream("retire {M:Shed}  because it is gone\nretire {M:Alder}  because they closed\ndone\n")
    later_night(ws)
    assert "Access" not in ws.read("memory/garden.md")
    result = ws.guard("undo", *last_change(ws, "shed"))
    assert "Zq81" not in str(result) and "Alder" not in ws.read("MEMORY.md")
    assert ws.read("memory/garden.md").startswith("# Garden\r\n\r\n## Access\r\n")
    assert table.partition("\n")[2] + "\r\n## Beds" in ws.read("memory/garden.md")


def test_entries_that_were_merged_come_back_together(ws):
    garden(ws).dream("replace {M:drips} {M:Alder}\n  - The greenhouse pump drips; seeds come from Alder.\ndone\n")
    assert ws.guard("undo", "--only", "c1")["ids"] == ["C1"] and ws.read("MEMORY.md").endswith(INDEX)


def test_an_earlier_rename_is_undone(ws):
    before = curated(garden(ws))
    renamed = ws.dream("rename memory/garden.md to memory/plot.md\ndone\n")["runId"]
    later_night(ws, "retire {M:Alder}  because they closed\ndone\n")
    assert ws.guard("undo", renamed)["warnings"] == [] and curated(ws).keys() == before.keys()
    assert curated(ws)["memory/garden.md"] == before["memory/garden.md"] and "plot" not in ws.read("MEMORY.md")


def test_forgotten_text_never_returns(ws):
    run = garden(ws).dream("retire {M:Alder} {M:drips}  because they are old\ndone\n")["runId"]
    ws.forget("come from Alder")
    assert ws.guard("undo")["code"] == "NOTHING_TO_UNDO" and b"Alder" not in b"".join(ws.tree().values())
    assert ws.guard("undo", run, "--only", "C2")["code"] == "FORGOTTEN"
    assert [item["code"] for item in ws.guard("undo", run)["warnings"]] == ["FORGOTTEN"]
    assert "drips" in ws.read("MEMORY.md") and not any(text in ws.read("MEMORY.md") for text in ("Alder", "forgotten"))


@pytest.mark.parametrize("ids", ["C99", "C3-C1", "M1", ","])
def test_an_unknown_id_changes_nothing(ws, first, ids):
    before = ws.tree()
    assert ws.guard("undo", first, "--only", ids)["code"] == "UNKNOWN_ID" and ws.tree() == before


def test_undoing_a_rejection_offers_its_blocks_again(ws):
    run = short_commit(ws, "--review")()["runId"]
    assert ws.guard("reject", run)["ok"] and ws.start()["noop"]
    assert ws.guard("undo", run)["ok"] and ws.guard("undo", run)["code"] == "NOTHING_TO_UNDO"
    assert offered(ws.open().brief) == ["- The greenhouse pump was replaced.", "- Leeks are in bed 4."]


@pytest.mark.parametrize("seed", [0, 1, 8, 10, 12])  # the last three must not follow a move that was undone
def test_undoing_runs_by_name_puts_every_entry_back_in_its_section(tmp_path, seed):
    def places():
        found = set()
        for path, data in curated(ws).items():
            for section in data.decode().split("\n## ")[1:]:
                title, *lines = section.split("\n")
                found |= {(path, title, line) for line in lines if "Item" in line}
        return found

    random, ws = Random(seed), Scratch(tmp_path / "workspace")
    garden(ws).append("MEMORY.md", "- A: memory/a.md\n- B: memory/b.md\n")
    for name in "ab":
        sections = (f"\n## Part {part}\n- Item {name}{part}x.\n- Item {name}{part}y.\n" for part in "pq")
        ws.write(f"memory/{name}.md", f"# {name.upper()}\n" + "".join(sections))
    before, runs = places(), []
    for _ in range(3):
        path, title, line = random.choice(sorted(places()))
        other = f"memory/{random.choice('abc')}.md"
        edits = [f"retire {{M:{line}}}  because old", f"move {{M:{line}}} to {other} > Part q"]
        edits += [f"rename {path} > {title} to {other} > Part r"] * (title != "Part r")
        edits += [f"rename {path} to {other}"] * (path != other)
        runs.append(ws.dream(f"{random.choice(edits)}\ndone\n", "--tidy")["runId"])
    ws.dream("retire {M:Alder}  because they closed\ndone\n", "--tidy")
    for run in reversed(runs):
        assert ws.guard("undo", run).get("code") in (None, "NOTHING_TO_UNDO")
    assert places() == before and "Alder" not in ws.read("MEMORY.md")


def test_since_tells_old_beside_new_from_that_day_on(ws, first):
    later_night(ws)
    told = ws.run("transaction_list", ws, "--since", "2026-03-10", "--text").stdout
    assert 'C1 replaced "The greenhouse pump drips." with "The greenhouse pump was replaced." in MEMORY.md' in told
    (change,) = ws.json("transaction_list", ws, "--since", "2026-03-11")["changes"]
    assert (change["date"], change["id"]) == ("2026-03-12", "C1") and "Kale" in change["said"]
    assert ws.json("transaction_list", ws, "--since", "last week")["code"] == "USAGE"
    assert ws.json("transaction_list", ws, "--since", "0001-01-01")["ok"]


def test_since_is_paged_and_opens_no_older_page(tmp_path, monkeypatch):
    ws = Scratch(tmp_path / "workspace")
    for day in ("2026-01-05", "2026-03-09"):
        added = [records.Placed("MEMORY.md", (), f"- {number} {'🌱' * 500}") for number in range(60)]
        edits = [records.Edit("add", new=(placed,), id=f"C{number}") for number, placed in enumerate(added, 1)]
        step = records.Record(
            Receipt(f"{day.replace('-', '')}-070000-000000"), "short", f"{day}T07:00:00Z", edits
        ).step()
        ws.write(step.path, step.data)
    read, load = [], records.load
    monkeypatch.setattr(records, "load", lambda workspace, run_id: read.append(run_id) or load(workspace, run_id))
    count = ws.json("transaction_list", ws, "--since", "2026-03-01")["pages"]
    assert count > 1 and len(read) == 1
    pages = [ws.json("transaction_list", ws, "--since", "2026-03-01", "--page", at + 1) for at in range(count)]
    assert [item["id"] for page in pages for item in page["changes"]] == [f"C{at + 1}" for at in range(60)]


@pytest.mark.parametrize("text", ["pump greenhouse", "home pumps", "when did we sell the greenhouse pump?"])
def test_why_takes_words_in_any_order_and_tells_the_story_by_date(ws, first, text):
    later_night(ws, "replace {M:pump}  from {L:sold}\n  - The greenhouse pump was sold.\ndone\n")
    story = ws.json("transaction_list", ws, "--why", text)["story"]
    assert [line[:10] for line in story] == ["2026-03-10", "2026-03-12"] and "memory/2026-03-11.md" in story[1]


def test_loose_words_lead_to_the_nearest_entry(ws):
    ws.write("MEMORY.md", "# Memory\n\n- Free shipping from £45.\n- The van is blue.\n")
    result = ws.json("transaction_list", ws, "--why", "free postage over 45 quid")
    assert [item["text"] for item in result["nearest"]] == ["- Free shipping from £45."] and not result["history"]


@pytest.mark.parametrize("by_name", [True, False])
def test_backups_are_bounded_and_the_records_suffice_for_an_undo(ws, first, by_name):
    ws.configure(backups={"keepRuns": 1})
    later_night(ws)
    ws.dream("retire {M:Kale}  because it was picked\ndone\n", "--tidy")
    assert not (ws.root / f".backup/memory-dreams/{first}").exists()
    assert "-- The greenhouse pump drips." in ws.json("transaction_list", ws, "--show", first)["diff"]
    for arguments in [(first,)] if by_name else [()] * 3:
        assert ws.guard("undo", *arguments)["ok"]
    assert ws.read("MEMORY.md").endswith(INDEX) and (by_name or f"Undid run {first}" in ws.read(DIARY))


@pytest.mark.parametrize(
    "line", ["- Beds: memory/garden.md", "- Beans grow well, as memory/garden.md tells at length."]
)
def test_a_pointer_that_returns_follows_its_file(ws, line):
    garden(ws).append("MEMORY.md", f"{line}\n")
    run = ws.dream(f"retire {{M:{line}}}  because it is said twice\ndone\n")["runId"]
    later_night(ws, "rename memory/garden.md to memory/plot.md\ndone\n")
    assert ws.guard("undo", run)["warnings"] == [] and line.replace("garden", "plot") in ws.read("MEMORY.md")


def test_a_record_holds_each_source_once_and_why_gives_an_entrys_own(ws):
    names = [f"{colour}{number}" for colour in ("red", "blue", "green") for number in range(10)]
    garden(ws).log("".join(f"- Crate {name} is on the top shelf.\n" for name in names))
    body = "".join(f"  - Top shelf: crate {name}.\n" for name in names)
    ws.dream(f"add memory/garden.md > Crates  from L1-L30\n{body}done\n")
    assert b"".join(ws.tree(".backup/memory-dreams/records").values()).count(b"Crate blue7 is on") == 1
    (change,) = ws.json("transaction_list", ws, "--why", "blue7")["history"]
    assert [source["quote"] for source in change["sources"]] == ["- Crate blue7 is on the top shelf."]


def test_only_the_line_that_an_entry_drew_on_is_kept(ws):
    garden(ws).log("[20:40] Carmen: my biopsy came back positive\n[20:44] Marta: piano moves to Thursday\n")
    ws.dream("add memory/garden.md > Lessons  from {L:piano}\n  - Piano is on Thursday.\ndone\n")
    assert "piano moves to Thursday" in ws.run("transaction_list", ws, "--why", "piano").stdout
    assert [path for path, data in ws.tree().items() if b"biopsy" in data] == ["memory/2026-03-09.md"]


@pytest.mark.parametrize("settle", [reject_held, approve_held])
def test_a_night_can_be_undone_after_its_held_change_was_settled(ws, settle):
    assert settle(ws)()["ok"]
    for _ in range(1 + (settle is approve_held)):
        assert ws.guard("undo")["ok"]
    assert "pump drips" in ws.read("MEMORY.md") and "roofer" not in ws.read("MEMORY.md")
    assert ws.json("dream_audit", ws)["health"]["held"] == [] and "wait" not in ws.read("MEMORY.md")


@pytest.mark.parametrize(
    ("edits", "marked"),
    [
        ("replace M2  from L1\n  - Port is 9090.", []),  # the same words still hold under Production
        ("retire M2  because duplicate", []),
        ("retire M3  because duplicate", []),
        ("replace M3  from L1\n  - The proxy listens on port 9090.", ["memory/2026-03-09.md"]),
    ],
)
def test_a_search_mark_is_never_on_a_line_that_still_holds(ws, edits, marked):
    port, proxy = "- Port is 8080.\n", "- The proxy listens on port 3128.\n"
    ws.log(f"## Production\n{port}## Staging\n{port}{proxy}")
    sections = (f"Production  from L1\n  {port}", f"Staging  from L2\n  {port}", f"Staging  from L3\n  {proxy}")
    ws.dream("".join(f"add MEMORY.md > {section}" for section in sections) + "done\n")
    ws.log("- On staging, the proxy listens on port 9090.\n", "2026-03-10")
    ws.dream(f"{edits}\ndone\n")
    assert [row["log"] for row in json.loads(ws.read("logs/signal-dreaming/superseded.json"))["rows"]] == marked
