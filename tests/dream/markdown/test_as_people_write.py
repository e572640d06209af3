"""Markdown as people write it, through the scripts."""

import pytest

from _dream.markdown import blocks
from support.scratch import codes, offered

CONFLICT = "<<<<<<< HEAD\n- The van is in bay 2.\n\n## Shed\n=======\n- The van is in bay 5.\n>>>>>>> laptop\n"


def test_dated_headings_keep_their_subjects(ws):
    ws.log("# 2026-03-09 Monday\n## 2026-03-09 Anna\n- Prefers mornings.\n## 2026-03-09 Ben\n- Prefers mornings.\n")
    brief = ws.open().brief
    assert offered(brief) == ["- Prefers mornings."] * 2
    assert "# | 2026-03-09 Anna\n" in brief and "# | 2026-03-09 Ben\n" in brief


@pytest.mark.parametrize(
    "lead", ["## 2026-03-09 Salary", "## Session: salary review", "**Salary**\n\nA raise.\n", "Salary\n---"]
)
def test_what_stands_under_a_private_title_is_excluded(ws, lead):
    ws.configure(exclude=["salary"])
    ws.log(f"- The gate sticks.\n\n{lead}\nIt is 4100 now.\n")
    assert offered(ws.open().brief) == ["- The gate sticks."]


def test_a_dated_heading_marks_passwords(ws):
    ws.log("## 2026-03-09 Passwords\n- router: Zq81kfj27x\n")
    assert offered(ws.open().brief) == ["- router: [secret]"]


def test_an_add_finds_an_underlined_title(ws):
    ws.write("MEMORY.md", "Van\n---\n- It is blue.\n")
    ws.log("- It needs tyres.\n")
    ws.dream("add MEMORY.md > Van  from L1\n  - It needs tyres.\ndone\n")
    assert ws.read("MEMORY.md").endswith("Van\n---\n- It is blue.\n- It needs tyres.\n")


@pytest.mark.parametrize(
    "front",
    ["---\ndate created: 2026\n---\n", "---\n# ours\ntags: a\n---\n", "---\n\ntitle: a\n...\n", "+++\na = 1\n+++\n"],
)
def test_front_matter_stays_first(ws, front):
    ws.write("MEMORY.md", f"{front}- The van is blue.\n")
    ws.log("- A note.\n")
    ws.dream()
    assert ws.read("MEMORY.md").startswith(f"{front}\n{blocks.STANDING_LINE}")


@pytest.mark.parametrize("there", ["", "- A list.\n", "    other code\n"])
def test_indented_code_moves_verbatim(ws, there):
    code = "    # stop first\n    systemctl stop shop\n"
    ws.write("MEMORY.md", f"- Runbook: memory/run.md\n\nRestart:\n\n{code}")
    ws.write("memory/run.md", f"# Run\n\n## Restart\n\n{there}")
    ws.dream("move {M:stop first} to memory/run.md\ndone\n", "--tidy")
    assert code.rstrip() in [block.text for block in blocks.entries(ws.read("memory/run.md"))]


def test_a_log_offers_its_front_matter_a_titled_statement_and_comments_in_code(ws):
    ws.log(
        "---\nmood: the shop stays shut\n---\n- Use `<!-- x -->` here. <!-- aside -->\n\n"
        "```\n<!-- y -->\n```\n# We sold the old van\n"
    )
    brief = ws.open().brief
    assert all(text in brief for text in ("stays shut", "`<!-- x -->`", "<!-- y -->", "| # We sold"))
    assert "aside" not in brief


def test_both_sides_of_a_conflict_in_a_log_are_offered(ws):
    ws.log(CONFLICT)
    assert offered(ws.open().brief) == ["- The van is in bay 2.", "- The van is in bay 5."]


@pytest.mark.parametrize("writer", ["fit", "rules"])
def test_a_conflict_in_the_index_is_named_and_stays_whole(ws, writer):
    filler = "".join(f"- Shelf {number} holds jars and lids for the pantry.\n" for number in range(30))
    ws.configure(index={"softBytes": 600, "hardBytes": 800})
    ws.write("MEMORY.md", f"# Memory\n## House\n{filler}{CONFLICT}{filler.replace('Shelf', 'Crate')}")
    assert "MERGE_CONFLICT" in codes(ws.json("dream_audit", ws))
    result = ws.dream("fit\ndone\n") if writer == "fit" else ws.json("autodream", ws, "--no-host")
    assert "MERGE_CONFLICT" in codes(result, "warnings")
    assert CONFLICT in ws.read("MEMORY.md") and len(ws.read("MEMORY.md")) <= 800


@pytest.mark.parametrize("writer", ["model", "rules"])
def test_a_project_tag_stays_with_its_entry(ws, writer):
    tag = "<!-- project: example.org/ada/shop2 -->"
    ws.log(f"- From now on, always run the linter before a commit. {tag}\n- The gate sticks.\n")
    if writer == "model":
        ws.dream("add MEMORY.md  from L1 L2\n  - Always run the linter before a commit.\n  - The gate sticks.\ndone\n")
    else:
        ws.json("autodream", ws, "--force", "--no-host")
    (line,) = (line for line in ws.read("MEMORY.md").split("\n") if "linter" in line or tag in line)
    assert line.endswith(tag)
