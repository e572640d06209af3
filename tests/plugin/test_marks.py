"""Marks on search hits, from real commits to what the model would read."""

import json
import shutil

import pytest

from plugin.driver import Host, call

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs node")

MAP = "logs/signal-dreaming/superseded.json"
OLD, NEW, TOPIC = "memory/2026-03-08.md", "memory/2026-03-09.md", "memory/van.md"


@pytest.fixture
def moved(ws):
    ws.log("## Van\r\n1. The van is in bay 2, für Zoë. <!-- aside -->\r\n2. The gate squeaks loudly.\r\n", "2026-03-08")
    ws.dream("add MEMORY.md > Home  from L1 L2\n  - The van is in bay 2.\n  - The gate squeaks loudly.\ndone\n")
    ws.log("- The van is in bay 5.\n")
    ws.dream("replace {M:bay 2}  from L1\n  - The van is in bay 5.\ndone\n")
    return ws


def searched(ws, wrapped=False, lines=(1, 3), **ctx):
    hits = [{"path": path, "startLine": lines[0], "endLine": lines[1], "score": 1} for path in (OLD, NEW)]
    event = {"toolName": "memory_search", "result": {"content": [], "details": {"results": hits}}}
    if wrapped:
        details = {"tool": {"name": "memory_search"}, "result": event["result"]}
        event = {"toolName": "tool_call", "result": {"content": [], "details": details}}
    [answer] = Host(ws).fire(call("tool_result", event, **ctx))
    return answer and json.loads(answer["result"]["content"][0]["text"])["results"]


def marks(ws):
    return {hit["path"]: hit["superseded"] for hit in searched(ws) or () if "superseded" in hit}


@pytest.mark.parametrize("wrapped", [False, True])
def test_an_outdated_hit_is_marked_and_ranked_last(moved, wrapped):
    live, stale = searched(moved, wrapped)
    place = f"MEMORY.md#L{moved.read('MEMORY.md').splitlines().index('- The van is in bay 5.') + 1}"
    assert live["path"] == NEW and "superseded" not in live
    assert stale["superseded"] == [
        {"line": 2, "replacedOn": "2026-03-10", "current": "- The van is in bay 5.", "currentAt": place}
    ]
    assert searched(moved, wrapped, lines=(3, 3)) is None and "bay" not in moved.read(MAP)


def test_a_mark_follows_its_entry(moved):
    moved.append(NEW, "- The gate was oiled.\n")
    moved.dream(f"move {{M:bay 5}} to {TOPIC}\nretire {{M:gate}}  from L1  because it was oiled\ndone\n", "--tidy")
    assert [mark.get("currentAt", "")[:13] or mark["retiredOn"] for mark in marks(moved)[OLD]] == [TOPIC, "2026-03-10"]
    moved.log("- The van is in bay 9.\n", "2026-03-10")
    moved.dream("replace {M:bay 5}  from L1\n  - The van is in bay 9.\ndone\n")
    assert [found[0]["current"] for found in marks(moved).values()] == ["- The van is in bay 9."] * 2


def test_an_undo_takes_the_mark_away(moved):
    assert moved.guard("undo")["ok"] and marks(moved) == {}


def test_a_rewording_marks_nothing(moved):
    moved.dream("replace {M:gate}\n  - The gate squeaks.\ndone\n", "--tidy")
    assert len(marks(moved)[OLD]) == 1


@pytest.mark.parametrize("how", ["forget", "exclude", "credential"])
def test_private_text_is_not_quoted(moved, how):
    if how == "forget":
        moved.forget("in bay 5")
    elif how == "exclude":
        moved.configure(exclude=["bay 5"])
        moved.dream("retire {M:gate}  because it was oiled\ndone\n", "--tidy")
    else:
        moved.write("MEMORY.md", moved.read("MEMORY.md").replace("bay 5.", "bay 5. ghp" + "_" + "a1B2" * 9))
    assert "bay 5" not in json.dumps(searched(moved))


@pytest.mark.parametrize("key", ["agent:main:telegram:group:-100", None])
def test_a_room_gets_no_mark(moved, key):
    assert searched(moved, sessionKey=key) is None


@pytest.mark.parametrize("damage", ["", "{", '{"schema": "signal-dreaming.superseded.v1", "rows": [7]}'])
def test_a_damaged_map_changes_no_result_and_is_made_again_from_the_ledger(moved, damage):
    before = marks(moved)
    moved.write(MAP, damage)
    assert searched(moved) is None
    moved.log("- Bins go out early.\n", "2026-03-10")
    moved.dream("add MEMORY.md > Home  from L1\n  - Bins go out early.\ndone\n")
    assert marks(moved) == before
