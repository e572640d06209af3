"""One topic has one file, however its name is spelled."""

import pytest

from _dream.names import topic_key
from support.by_rules import curated


@pytest.mark.parametrize(
    ("there", "asked"),
    [
        ("homelab", "home-lab"),
        ("Home Lab", "home_lab"),
        ("cafe\u0301-lab", "Caf\u00e9Lab"),
        ("it/home_lab", "IT/homelab"),
    ],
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
