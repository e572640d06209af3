"""The direct night: its reply is read strictly, it may look once, and it shrinks the same night."""

import json

import pytest

from _dream.errors import DreamError
from _guard import direct
from support import scripted_reader
from support.fake_openclaw import TOO_LONG, FakeOpenClaw, job
from support.scratch import offered

BARE = "replace M1  from L1\n  - Van is in bay 54.\ndone\n"
EDITS = f"<edits>\n{BARE}</edits>"
SHELF = "retire M2  because old\n"


@pytest.fixture
def home(ws):
    ws.write("MEMORY.md", "# Memory\n\n- Van is in bay 27.\n- The shelf is red.\n")
    ws.log("- Van moved to bay 54.\n")
    return ws


def night(ws, *replies, reader=None):
    """Returns the result and the writer's prompts. The last reply repeats, and one may be a function or an error."""
    prompts = []

    def writer(prompt):
        prompts.append(prompt)
        reply = replies[min(len(prompts), len(replies)) - 1]
        if isinstance(reply, DreamError):
            raise reply
        return reply(prompt) if callable(reply) else reply

    with scripted_reader.serving(reader, writer):
        return ws.guard("night", "--no-host"), prompts


def too_long():
    return DreamError("MODEL_FAILED", "The host says: 400 too long.", "", too_long=True, timedOut=False)


@pytest.mark.parametrize(
    "reply",
    [
        BARE,
        EDITS,
        f"Here are the edits for L1: <edits>{BARE}</edits>",
        f"<think>\n<edits>\n{SHELF}done\n</edits>\nNo.</think>{EDITS}",
        f"```\n{EDITS}\n```".replace("\n", "\r\n"),
        "".join(f"    {line}\n" for line in EDITS.splitlines()),
        EDITS.replace("replace", "Replace"),
        f"<thinking>\n{SHELF}</thinking>\n{EDITS}",
        EDITS.replace("done", "note\n  A log spoke of <think> tags.\ndone"),
    ],
)
def test_a_clear_reply_is_applied(home, reply):
    result, prompts = night(home, reply)
    assert (result["status"], len(prompts)) == ("committed", 1)
    assert "bay 54" in home.read("MEMORY.md") and "shelf" in home.read("MEMORY.md")


@pytest.mark.parametrize(
    "reply",
    [
        f"Here are the edits: {BARE}",
        f"</think>{BARE}",
        f"<edits>{BARE}",
        EDITS.replace("replace M1  from L1", "**replace M1  from L1**"),
        f"<edits>\n{SHELF}done\n{BARE}</edits>",
        f"```\n{SHELF}```\n```\n{BARE}```",
        f"<edits>\n{SHELF}done\n</edits>\n{EDITS}",
        f"{SHELF}{EDITS}",
        f"{EDITS}\n{SHELF}",
        f"{SHELF}done\nWait, that loses a fact. Better:\nreplace M1 fr",
        f"<edits>\n{SHELF}done\n</edits>\nWait, that loses a fact. Better:\n<edits>\nreplace M1 fr",
        f"<think>\n{BARE}</think>\ndone",
        f"<think>Perhaps {EDITS}",
        f"<reasoning>Draft:\n{EDITS}",
        "I cannot access the files.\n<edits>\n```\ndone\n```\n</edits>",
        "I cannot.\n<edits>\nnote\n  No access.\ndone\n</edits>",
        "note: I moved the van to bay 54.\ndone",
        "I cannot access the files.\ndone",
        "I cannot access the files.\n<edits>\ndone\n</edits>",
        "Note that the van is now in bay 54 in memory.\ndone",
        "I moved the van to bay 54 in memory.\ndone",
        json.dumps({"edits": [{"replace": "M1", "text": "Van is in bay 54."}]}) + "\ndone",
    ],
)
def test_an_unclear_reply_goes_back_and_consumes_nothing(home, reply):
    before = home.read("MEMORY.md")
    result, prompts = night(home, reply)
    assert (result["ok"], result["status"], len(prompts)) == (False, "candidate_rejected", 3)
    assert home.read("MEMORY.md") == before and offered(home.open().brief) == ["- Van moved to bay 54."]


def test_an_error_goes_back_with_the_edits(home):
    result, prompts = night(home, EDITS.replace("54.", "54, see van.example"), EDITS)
    assert result["status"] == "committed"
    assert "2 |   - Van is in bay 54, see" in prompts[1] and "which the cited sources do not" in prompts[1]


@pytest.mark.parametrize("asking", ["<file>memory/boats.md</file>", "<file>memory/no.md</file>\n<find>skiff</find>"])
def test_it_may_look_once(home, asking):
    boats = "".join(f"- Dinghy {number} lies at the north pier.\n" for number in range(100))
    skiff = "- The skiff leaks at every seam, and nobody has yet offered to caulk her.\n"  # too long to fill a gap
    home.write("memory/boats.md", f"{boats}{skiff}{boats.replace('north', 'south')}")
    home.configure(brief={"maxBytes": 4096})

    def retire(prompt):
        [line] = [line for line in prompt.splitlines() if "The skiff" in line]
        return f"retire {line[1:].partition(']')[0]}  because it was sold\ndone"

    result, prompts = night(home, asking, asking, retire)
    assert ["The skiff" in prompt for prompt in prompts] == [False, True, True] and "Mend your edits" in prompts[2]
    assert result["status"] == "committed" and "skiff" not in home.read("memory/boats.md")


def test_a_prompt_that_is_too_long_shrinks_the_same_night(home):
    home.log("".join(f"- Tray {number} holds lettuce, and was watered.\n" for number in range(600)))

    def small_model(prompt):
        if len(prompt) > 16_000:
            raise too_long()
        return "<edits>\ndone\n</edits>"

    result, prompts = night(home, small_model)
    assert result["status"] == "committed" and result["more"] and len(prompts) > 1
    assert offered(home.open().brief)[0] not in prompts[-1]


@pytest.mark.parametrize(("is_size", "requests"), [(True, 4), (False, 1)])
def test_a_model_that_keeps_failing_ends_the_night_in_the_hosts_words(home, is_size, requests):
    result, prompts = night(home, DreamError("MODEL_FAILED", "The host says: 400.", "", too_long=is_size))
    assert (result["message"], len(prompts)) == ("The host says: 400.", requests)
    assert offered(home.open().brief) == ["- Van moved to bay 54."]


def test_the_largest_prompt_fits_one_argument(home):
    home.configure(brief={"maxBytes": 10**6})
    home.log("".join(f"- 第{number}号花床种了韭菜和大葱，每天早上浇水。\n" for number in range(1000)))
    result, prompts = night(home, "花床是空的，没有种任何东西。\n" * 2000, "done")
    assert result["ok"] and [40_000 < len(prompt.encode()) <= direct.MAX_PROMPT_BYTES for prompt in prompts] == [1, 1]


def test_a_night_through_the_host_and_an_idle_one_after_it(home):
    fake = FakeOpenClaw(home)
    fake.jobs(job())
    asked = fake.model(TOO_LONG, EDITS)
    with scripted_reader.serving(scripted_reader.passes) as read:
        assert "1 replaced" in home.run("run_guard", "night", home, "--scheduled", "--text").stdout
    assert "# Dream protocol" in asked()[1] and "[L1] | - Van moved" in asked()[1] and len(read) == 1
    home.now, calls = "2026-03-11T07:00:00Z", fake.calls()
    assert home.run("run_guard", "night", home, "--scheduled").stdout == "NO_REPLY\n" and fake.calls() == calls
