import math
from random import Random

import pytest

from _dream.config import Settings
from _dream.edits.draft import Draft
from _dream.edits.fit import Budget, fit
from _dream.edits.overflow import slug
from _dream.markdown import blocks, pointers
from _dream.store.memory import Memory
from _dream.workspace import Workspace
from support.by_rules import filler, section

TABLE = "| Bed | Crop |\n|---|---|\n" + "".join(f"| {n} | leeks, see memory/crops.md |\n" for n in range(30))
STEPS = "Do this:\n" + "".join(f"{n}. Turn valve {n} by a quarter to the left.\n" for n in range(1, 31))


def index_of(**sections):
    return "# Memory\n" + "".join(f"\n## {title}\n\n{body}" for title, body in sections.items())


def fitted(ws, index, over=1, lines=10**9, **options):
    ws.write("MEMORY.md", index)
    draft = Draft(Memory(Workspace(str(ws))))
    fit(draft, Budget(len(index.encode()) - over, lines), Settings().pins, **options)
    return draft.texts()


def test_an_index_within_its_budget_is_untouched(ws):
    assert fitted(ws, index_of(Pumps=filler("pump", 5)), over=0) == {}


@pytest.mark.parametrize(
    ("over", "gone"),
    [
        (1, ["promoted-from-short-term-memory"]),
        (300, ["fair"]),
        (800, ["fair", "pumps"]),
        (1300, ["fair", "pumps", "fans"]),
    ],
)
def test_promotions_go_first_then_dated_sections_then_the_largest(ws, over, gone):
    passing = {"2026-01-02 Fair": filler("tent", 5), "Promoted From Short-Term Memory (2026-01-03)": filler("echo", 5)}
    index = index_of(Fans=filler("fan", 6), Pumps=filler("pump", 9), Lamps=filler("lamp", 4), **passing)
    expected = {f"memory/{name}.md" for name in ("promoted-from-short-term-memory", *gone)}
    assert set(fitted(ws, index, over)) == {"MEMORY.md", *expected}


def test_a_section_goes_whole_and_leaves_its_heading_and_one_pointer(ws):
    sections = {"About Mara & Tom": filler("pump", 9), **{f"Bay {name}": filler(name, 8) for name in "abcdefghi"}}
    index = index_of(**sections)
    texts = fitted(ws, index)
    assert texts["memory/about-mara-tom.md"] == "# About Mara & Tom\n" + filler("pump", 9)
    assert texts["MEMORY.md"] == index.replace(filler("pump", 9), "- About Mara & Tom: memory/about-mara-tom.md\n")


def test_of_a_long_section_only_the_least_worth_goes_and_keeps_its_order(ws):
    entries = filler("pump", 100).splitlines()
    texts = fitted(ws, index_of(Pumps=filler("pump", 100)), 500, worth=lambda block: -entries.index(block.text))
    moved = section(texts["memory/pumps.md"], "Pumps")
    assert len(moved) < 12 and moved == entries[-len(moved) :]


@pytest.mark.parametrize("whole", [TABLE, STEPS])
def test_a_table_or_a_procedure_is_never_split(ws, whole):
    ws.write("memory/crops.md", "# Crops\n")
    texts = fitted(ws, index_of(Beds=whole + "\n" + filler("pump", 60)))
    assert whole in texts["memory/beds.md"].replace(":\n\n", ":\n")


def test_pins_pointers_and_marked_regions_stay(ws):
    ws.write("memory/crops.md", "# Crops\n")
    staying = ["- NEVER prune in frost.", "- Crops: memory/crops.md", "<!-- a:start -->\n- Theirs.\n<!-- a:end -->"]
    index = index_of(Garden=filler("pump", 9) + "\n".join(staying) + "\n", IMPORTANT=filler("fan", 2))
    left = fitted(ws, index, over=len(index))["MEMORY.md"]
    assert all(text in left for text in (*staying, filler("fan", 2))) and "pump" not in left


def test_the_opening_words_ground_rules_and_tonights_entries_go_last(ws):
    opening = "These notes are for the allotment and everyone who helps on it. " * 5
    rules = "- NEVER prune in frost.\n- ALWAYS shut the gate.\n" + filler("rule", 3)
    index = index_of(Rules=rules, News=filler("new", 3), Fans=filler("fan", 2)).replace("\n", f"\n\n{opening}\n", 1)
    texts = fitted(ws, index, worth=lambda block: math.inf if "new" in block.text else 0)
    assert set(texts) == {"MEMORY.md", "memory/fans.md"}


@pytest.mark.parametrize(
    "rule",
    ["Never send an invoice unasked.", "Likes to be asked, always.", "Do not pay unasked.", "发送发票前先问我。"],
)
def test_a_standing_rule_leaves_last(ws, rule):
    likings = [f"- {('Likes', 'Enjoys', 'Prefers')[number % 3]} treat{number}.\n" for number in range(110)]
    likings.insert(3, f"- {rule}\n")
    index = index_of(Owner="".join(likings), Crates=filler("crate", 20))
    left = fitted(ws, index, len(index) - 300)["MEMORY.md"]
    assert rule in left and "treat" not in left and left.count("The crate") < 3


def test_a_pointer_says_what_lies_behind_it_but_nothing_private(ws):
    ws.configure(exclude=["diagnos"], index={"softBytes": 300})
    seals = "- Rubber gaskets crack.\n- Order gaskets.\n- Diagnosis: gout.\n"
    ws.write("MEMORY.md", index_of(Pumps="### Seals\n" + seals * 5))
    ws.dream("fit\ndone\n")
    assert "\n- Pumps (Seals, gaskets, crack, rubber, order, …): memory/pumps.md\n" in ws.read("MEMORY.md")


def test_loose_entries_go_one_by_one_before_any_section(ws):
    index = index_of(Pumps=filler("pump", 9), Fans=filler("fan", 3) + filler("loose", 4))
    texts = fitted(ws, index, 30, is_loose=lambda block: "loose" in block.text)
    assert texts["memory/fans.md"] == "# Fans\n" + filler("loose", 1)
    assert set(texts) == {"MEMORY.md", "memory/fans.md"}


def test_an_index_without_headings_gets_its_pointer_at_the_end(ws):
    left = fitted(ws, "# Memory\n\n" + filler("pump", 60), 500)["MEMORY.md"]
    assert left.startswith("# Memory\n\n- The pump") and left.endswith("## Topics\n- Notes: memory/notes.md\n")


def test_the_owners_topic_of_that_name_is_used_and_a_reserved_name_is_not(ws):
    ws.write("memory/home/Pumps.md", "# Pumps\n\n- Old.\n")
    index = index_of(**{"Pumps": filler("pump", 5), "Dream log": filler("fan", 5)})
    texts = fitted(ws, index, 400)
    assert set(texts) == {"MEMORY.md", "memory/home/Pumps.md", "memory/dream-log-notes.md"}
    assert texts["memory/home/Pumps.md"] == "# Pumps\n\n- Old.\n" + filler("pump", 5)


def test_many_dated_sections_share_one_topic(ws):
    days = {f"2026-01-{n + 1:02} Trip to town{n}": filler(f"x{n}", 4) for n in range(20)}
    texts = fitted(ws, index_of(Pumps=filler("pump", 30), **days), 4000)
    assert set(texts) == {"MEMORY.md", "memory/history.md"}


@pytest.mark.parametrize(
    ("heading", "name"),
    [("2026-01-02", "history"), ("../../etc", "etc"), ("🌱 Beds (2026/1/2)", "beds"), ("2026年1月2日 周报", "周报")],
)
def test_a_topic_is_named_safely_and_never_like_a_log(heading, name):
    assert slug(heading) == name


@pytest.mark.parametrize("seed", range(30))
def test_any_index_fits_with_every_entry_kept_under_its_headings_and_reachable(ws, seed):
    rng = Random(seed)
    index = rng.choice(["# Memory\n", "", "# Memory\n\nAn opening.\n"])
    for number in range(rng.choice([2, 10, 60])):
        title = rng.choice([f"Bay {number}", f"2026-01-02 day {number}", f"第{number}区", f"🌱 **Plot** {number}"])
        body = rng.choice(
            [filler(f"n{number}", rng.randrange(1, 20)), TABLE.replace("memory/crops.md", f"p{number}"), STEPS]
        )
        index += f"\n{'#' * rng.choice([2, 2, 3])} {title}\n" + rng.choice(["", "\n"]) + body
    index = index.replace("\n", rng.choice(["\n", "\r\n"]))
    budget = Budget(rng.randrange(600, 6000), rng.choice([20, 60, 200]))
    texts = {"MEMORY.md": index, **fitted(ws, index, len(index.encode()) - budget.bytes, budget.lines)}
    assert max(budget.excess(texts["MEMORY.md"])) <= 0

    def placed(text):
        return [
            (block.text, slug(block.headings[-1]))
            for block in blocks.entries(text)
            if "memory/" not in block.text and block.text != "An opening."
        ]

    assert sorted(entry for text in texts.values() for entry in placed(text)) == sorted(placed(index))
    assert not pointers.Links(Memory(Workspace(str(ws))), texts).unreachable(texts.keys() - {"MEMORY.md"})


def test_a_model_can_ask_for_it_and_name_what_stays(ws):
    ws.write("MEMORY.md", index_of(Pumps="- Garden: memory/garden.md\n" + filler("pump", 80), Fans=filler("fan", 80)))
    ws.write("memory/garden.md", "# Garden\n")
    ws.log("- The fan in bay 2 rattles.\n")
    added = "  from L1\n  - The fan in bay 2 rattles.\n"
    ws.dream(f"add MEMORY.md > Pumps{added}add memory/garden.md{added}fit keep M2\ndone\n")
    index = ws.read("MEMORY.md")
    assert len(index.encode()) <= 8192 and all(text in index for text in ("rattles", "garden.md", filler("pump", 1)))
