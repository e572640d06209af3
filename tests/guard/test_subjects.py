"""A fact keeps its subject and its place, however the owner lays a file out."""

import pytest

from support.scratch import codes, offered

PEOPLE = "## People\n**Alice**\n- born in May\n- takes insulin\n\nBob:\n- born in May\n"


def test_the_same_words_under_two_labels_are_two_blocks(ws):
    ws.log(PEOPLE)
    brief = ws.open().brief
    assert offered(brief) == ["- born in May", "- takes insulin", "- born in May"]
    assert "People > Alice\n[L1]" in brief and "People > Bob\n[L3]" in brief


def test_a_private_label_hides_its_list(ws):
    ws.configure(exclude=["Alice"])
    ws.write("MEMORY.md", PEOPLE)
    ws.log(PEOPLE)
    night = ws.open("--review")
    proposal = night.finalize("retire {M:Bob} {M:born}  because he left\ndone\n")
    assert "insulin" not in night.brief + proposal["diff"] and "-Bob:" in proposal["diff"]


def test_a_fact_that_changes_back_within_a_day_is_new(ws):
    log = "- The van is in bay 3.\n- The van is in bay 5.\n"
    ws.log(log)
    ws.dream()
    ws.log(log + log)
    assert ws.start()["noop"]
    ws.log(log + "- The van is in bay 3.\n")
    assert offered(ws.open().brief) == ["- The van is in bay 3."]


def test_the_same_answer_to_another_question_is_new(ws):
    ws.log("## Conversation Summary\nassistant: Delete staging?\nuser: no\nassistant: And prod?\nuser: no\n")
    assert offered(ws.open().brief).count("user: no") == 2


def test_a_move_takes_the_label_along(ws):
    ws.write("MEMORY.md", PEOPLE)
    ws.dream("move M2 M5 to memory/dates.md > Born\ndone\n", "--tidy")
    assert ws.read("memory/dates.md") == "# Dates\n\n## Born\n\n### Alice\n- born in May\n\n### Bob\n- born in May\n"


def test_fit_leaves_the_label_with_what_stays(ws):
    likes = "".join(f"- likes tea number {number} with milk and sugar\n" for number in range(400))
    ws.write("MEMORY.md", f"## People\n**Alice**\n{likes}- NEVER give her nuts\n")
    ws.dream("fit\ndone\n")
    assert "**Alice**\n\n- NEVER give her nuts\n" in ws.read("MEMORY.md")
    assert ws.read("memory/people.md").endswith(f" Alice\n{likes}")


def test_a_short_entry_under_another_heading_is_no_duplicate(ws):
    ws.write("MEMORY.md", "## Prod\n- NEVER restart by day\n## Staging\n" + "- NEVER restart by day\n" * 2)
    night = ws.open("--tidy")
    assert codes(night.finalize("retire M1  because repeated\ndone\n")) == ["PINNED"]
    assert night.finalize("retire M3  because repeated\ndone\n")["status"] == "committed"


@pytest.mark.parametrize(
    "edit", ["add MEMORY.md > Tools  from L1\n  ```\n  make all\n", "move {M:make all} to MEMORY.md > Tools\n"]
)
def test_an_open_fence_swallows_nothing(ws, edit):
    rest = "## Rules\n- NEVER force it.\n\n```\nls\n```\n"
    ws.write("memory/old.md", "```\nmake all\n")
    ws.write("MEMORY.md", f"## Tools\n\n{rest}")
    ws.log("- Run make all.\n")
    ws.dream(edit + "done\n")
    assert ws.read("MEMORY.md").endswith(f"```\nmake all\n```\n\n{rest}")


def test_fit_moves_headings_that_are_notes(ws):
    notes = [f"## Spare key {number} hangs on the hook by the back door" for number in range(220)]
    ws.write("MEMORY.md", "# Memory\n- Likes oolong.\n" + "\n".join(notes) + "\n")
    assert "220 moved" in ws.dream("fit\ndone\n")["summary"]
    assert set(notes) <= set(ws.read("memory/index-overflow.md").split("\n"))


def test_fit_does_not_copy_a_credential_in_a_heading(ws):
    password = "-".join(("Zk4", "not", "real9"))
    entries = "".join(f"- Port {number} leads to a room upstairs.\n" for number in range(400))
    ws.write("MEMORY.md", f"## Router, password is {password}\n{entries}")
    ws.dream("fit\ndone\n")
    assert [path for path, data in ws.memory().items() if password.encode() in data] == ["MEMORY.md"]


def test_a_heading_that_two_people_have_must_be_told_apart(ws):
    ws.write("MEMORY.md", "## Alice\n### Health\n- Well.\n## Bob\n### Health\n- Tired.\n")
    ws.log("- Bob has a cold.\n")
    night, edits = ws.open(), "add MEMORY.md > %s  from L1\n  - Has a cold.\ndone\n"
    assert codes(night.finalize(edits % "Health")) == ["AMBIGUOUS_HEADING"]
    night.finalize(edits % "Bob > Health")
    assert ws.read("MEMORY.md").endswith("- Tired.\n- Has a cold.\n")


def test_an_underlined_heading_and_a_table_keep_their_shape(ws):
    ws.write("MEMORY.md", "Home\n----\n| Car | Bay |\n|---|---|\n| van | 2 |\n| cart | 3 |\n")
    ws.log("- The van is sold.\n- The gate sticks.\n")
    ws.dream("replace M1  from L1\n  - The van is sold.\nadd MEMORY.md > Home  from L2\n  - The gate sticks.\ndone\n")
    assert ws.read("MEMORY.md").endswith(
        "\n\nHome\n----\n| Car | Bay |\n|---|---|\n| cart | 3 |\n\n- The van is sold.\n- The gate sticks.\n"
    )


@pytest.mark.parametrize("label", ["**{}** (a cousin)", "{}", "__{}__", "About {}:"])
def test_labels_in_every_shape(ws, label):
    ws.log("".join(f"{label.format(name)}\n- allergic to nuts\n\n" for name in ("Alice", "Bob")))
    assert offered(ws.open().brief).count("- allergic to nuts") == 2


def test_the_same_answer_in_another_session_is_new(ws):
    for time, question in (("0900", "Delete staging?"), ("1400", "May I mail your boss?")):
        ws.write(f"memory/2026-03-09-{time}.md", f"## Conversation Summary\nassistant: {question}\nuser: no\n")
    assert offered(ws.open().brief).count("user: no") == 2


def test_no_fact_passes_to_another_person(ws):
    ws.write("MEMORY.md", PEOPLE + "- keeps bees\n## Shed\n- Locked.\n- Dry.\n")
    ws.log("- Carla is new.\n")
    night = ws.open()
    assert codes(night.finalize("retire {M:Bob}  because he left\ndone\n")) == ["LAYOUT_DAMAGED"]
    assert codes(night.finalize("replace {M:Locked}\n  ## Van\n  - Locked.\ndone\n")) == ["LAYOUT_DAMAGED"]
    night.finalize("add MEMORY.md > People  from L1\n  - Carla is new.\ndone\n")
    assert "## People\n- Carla is new.\n\n**Alice**" in ws.read("MEMORY.md")
    ws.forget("Bob")
    assert "[forgotten]:\n- born in May\n- keeps bees" in ws.read("MEMORY.md")


def test_fit_leaves_a_list_under_a_pinned_label(ws):
    rules = "".join(f"- deploy service {number} on a Friday afternoon\n" for number in range(300))
    ws.write("MEMORY.md", f"## Rules\n**NEVER do these:**\n{rules}")
    ws.dream("fit\ndone\n")
    assert ws.read("MEMORY.md").endswith(rules)
