"""Commands applied to memory. Each entry stays in place, moves word for word, or is in the run's record."""

from itertools import count
from random import Random

import pytest

from _dream.edits.draft import Draft
from _dream.edits.syntax import Command
from _dream.markdown import blocks, words
from _dream.markdown.source_block import SourceBlock
from _dream.names import topic_key
from _dream.run.candidate import examine, fit_index, policy_of
from _dream.run.context import Context
from _dream.workspace import Workspace
from support.by_rules import curated

FILES = ["MEMORY.md", "memory/a.md", "memory/b.md"]
SHAPES = [
    "- {}\n",
    "- {}\n",
    "- {}\n  - child\n",
    "  - {}\n",
    "1. {}\n",
    "\n{}\n\n",
    "\n{}:\n- item\n",
    "\n| h | h |\n|---|---|\n| {} | x |\n| row | y |\n\n",
    "```\n{}\n```\n",
    "```\n{}\n\n",
    "<!-- openclaw-memory-promotion:k -->\n- {}\n",
    "- {} <!-- trigger: t -->\n",
    "<!-- theirs -->\n- {}\n",
    "## One\n- {}\n",
    "### Two\n{}\n",
]
NOTE = SourceBlock("memory/2026-03-09.md", "2026-03-09", "2026-03-09", "- A source.")


def random_memory(rng, ws, names):
    for path in FILES:
        text = "".join(rng.choice(SHAPES).format(next(names)) for _ in range(rng.randrange(1, 14)))
        ws.write(path, text.rstrip(rng.choice(["", "\n"])).replace("\n", rng.choice(["\n", "\r\n"])))


def random_commands(rng, ids, names):
    for line in range(1, rng.randrange(2, 8)):
        verb = rng.choice(["add", "replace", "move", "move", "retire", "close"])
        chosen = () if verb == "add" else tuple(rng.sample(ids, min(len(ids), rng.randrange(1, 4))))
        body = rng.choice(SHAPES[:9]).format(next(names)).strip() if verb in ("add", "replace") else ""
        body = "sold" if verb == "close" else body
        path, titles = rng.choice([*FILES, "memory/new.md"]), rng.choice([(), ("One",), ("One", "Two"), ("Three",)])
        path = "" if verb in ("replace", "close") and rng.random() < 0.7 else path
        yield Command(verb, line, chosen, ("L1",), path, titles, "a reason", body)


@pytest.mark.parametrize("seed", range(4))
def test_no_sequence_of_edits_loses_an_entry(ws, seed, monkeypatch):
    monkeypatch.setenv("SIGNAL_DREAMING_NOW", ws.now)
    rng = Random(seed)
    names = ("fact " + "".join(chr(ord("a") + int(digit)) for digit in str(number)) + "z" for number in count())
    ws.configure(index={"softBytes": 256, "hardBytes": 10_000})
    for _ in range(20):
        random_memory(rng, ws, names)
        books = Context(Workspace(str(ws)))
        places = [(path, at) for path in FILES for at, block in enumerate(books.memory.blocks(path)) if block.is_entry]
        ids = {f"M{number}": place for number, place in enumerate(places)}
        commands = list(random_commands(rng, list(ids), names))
        draft = Draft(books.memory)
        draft.apply(commands, {"L1": NOTE}, ids.get, "edits")
        if rng.random() < 0.3:
            fit_index(books, draft, lambda block: 0)
        verdict = examine(books, draft, draft.texts(), [NOTE], policy_of(books))
        after = {**{path: ws.read(path) for path in FILES}, **verdict.candidate.after}
        standing = {words.verbatim(block.text) for text in after.values() for block in blocks.entries(text)}
        recorded = {words.verbatim(old.text) for edit in verdict.candidate.edits for old in edit.old}
        everything = " ".join(" ".join(after.values()).split())
        taken_out = {name for command in commands if command.verb != "move" for name in command.ids}
        for entry_id, (path, at) in ids.items():
            text = words.verbatim(books.memory.blocks(path)[at].text)
            assert text in standing | recorded
            assert entry_id in taken_out or text in everything


@pytest.mark.parametrize(
    ("todo", "closed"),
    [
        ("- Fix the gate.", "- Fix the gate; done 2026-03-09"),
        ("- [ ] Fix the gate <!-- trigger: t -->", "- [x] Fix the gate; done 2026-03-09 <!-- trigger: t -->"),
        ("- Fix the\n  gate\n  - [ ] hinge", "- Fix the\n  gate; done 2026-03-09\n  - [ ] hinge"),
        ("| Job | State |\n|---|---|\n| gate | open |", "| Job | State |\n|---|---|\n| gate | open; done 2026-03-09 |"),
    ],
)
def test_a_to_do_is_closed_and_reopened_with_its_history(ws, todo, closed):
    ws.write("MEMORY.md", f"## Open\n- Buy twine.\n\n{todo}\n")
    ws.log("- The gate is done.\n")
    ws.dream("close M2 to memory/tasks.md > Done  from L1\n  done 2026-03-09\ndone\n")
    assert ws.read("memory/tasks.md").endswith(f"{closed}\n") and "gate" not in ws.read("MEMORY.md")
    ws.log("- The gate is broken again.\n", "2026-03-10")
    ws.open("--review").finalize("reopen {M:gate} to MEMORY.md > Open  from L1\n  broken again 2026-03-10\ndone\n")
    assert ws.guard("approve", "--confirm", ws.guard("waiting")["diffSha256"], "--no-host")["ok"]
    assert closed.replace("[x]", "[ ]").replace("03-09", "03-09; broken again 2026-03-10") in ws.read("MEMORY.md")


@pytest.mark.parametrize(
    ("there", "asked"),
    [("homelab", "home-lab"), ("Home Lab", "home_lab"), ("cafe\u0301-lab", "CaféLab"), ("it/home_lab", "IT/homelab")],
)
def test_an_addition_goes_to_the_topic_that_exists(ws, there, asked):
    ws.write("MEMORY.md", f"# Memory\n\n- Lab: `memory/{there}.md`\n")
    ws.write(f"memory/{there}.md", "# Lab\n\n- The rack is in the cellar.\n")
    ws.log("- The switch has 8 ports.\n")
    ws.dream(f"add memory/{asked}.md  from L1\n  - The switch has 8 ports.\ndone\n")
    assert len(curated(ws)) == 2 and "8 ports" in ws.read(f"memory/{there}.md")


def test_twins_that_both_exist_stay_apart(ws):
    ws.write("MEMORY.md", "# Memory\n\n- Labs: memory/home-lab.md, memory/homelab.md\n")
    for name in ("home-lab", "homelab"):
        ws.write(f"memory/{name}.md", "# Lab\n")
    ws.log("- The switch has 8 ports.\n")
    ws.dream("add memory/homelab.md  from L1\n  - The switch has 8 ports.\ndone\n")
    assert "8 ports" in ws.read("memory/homelab.md") and "8 ports" not in ws.read("memory/home-lab.md")


def test_a_gap_between_digits_counts():
    assert topic_key("room-1-12") == topic_key("Room1_12") != topic_key("room-11-2")


def test_a_table_that_moves_leaves_a_pointer_and_no_empty_head(ws):
    ws.write("MEMORY.md", "## Beds\n\n| Bed | Crop |\n|---|---|\n| 1 | leeks |\n")
    ws.dream("move M1 to memory/beds.md\ndone\n", "--tidy")
    assert ws.read("MEMORY.md").endswith("## Beds\n\n- Beds: memory/beds.md\n")


def test_an_addition_does_not_join_a_list_whose_first_entry_was_just_replaced(ws):
    ws.write("MEMORY.md", "## People\nAlice:\n- born in May\n\nBob:\n- born in May\n")
    ws.log("- Bob was born in June.\n- Carla is new.\n")
    ws.dream("replace M4  from L1\n  - born in June\nadd MEMORY.md > People  from L2\n  - Carla is new.\ndone\n")
    assert "## People\n- Carla is new.\n" in ws.read("MEMORY.md")
