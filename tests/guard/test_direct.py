"""The direct night, with a fake host for the model."""

import json

import pytest

from _guard import direct
from support.fake_openclaw import AGENTS, NEW, OLD, FakeOpenClaw, job
from support.ready_host import as_added, option, ready, setup
from support.scratch import Scratch, offered

EDITS = "add MEMORY.md > Home  from L1\n  - The van is in bay 5.\ndone\n"
WRONG = EDITS.replace("bay 5", "bay 7")


@pytest.fixture
def home(ws):
    ws.log("- The van is in bay 5.\n")
    ws.fake = FakeOpenClaw(ws)
    return ws


@pytest.mark.parametrize(
    "reply",
    [
        EDITS,
        f"Here are the edits:\n\n```text\n{EDITS}```\n\nAdd more if you like. I am done",
        f"Note that L1 is new.\r\n~~~\r\n{EDITS}~~~\r\ndone".replace(".\nd", ".\r\nd"),
        "".join(f"    {line}\n" for line in EDITS.splitlines()),
        f"{WRONG}\nOn second thought:\n{EDITS.rstrip()}```",
    ],
)
def test_the_edits_are_found_in_a_reply(reply):
    assert direct.edits_in(reply) == EDITS


@pytest.mark.parametrize("reply", ["Done.", "Add MEMORY.md from L1\n  - The van.\ndone", f"done\n{EDITS[:-5]}"])
def test_a_reply_that_is_not_understood_never_passes_for_an_empty_night(reply):
    assert direct.edits_in(reply) == reply


def test_one_request_commits_and_the_next_night_asks_nothing(home):
    asked = home.fake.model(f"Sure!\n```\n{EDITS}```")
    home.fake.jobs(job())
    assert json.loads(home.run("run_guard", "night", home, "--scheduled").stdout)["status"] == "committed"
    [prompt] = asked()
    assert "# Dream protocol" in prompt and "[L1] | - The van" in prompt and "bay 5" in home.read("MEMORY.md")
    home.now, calls = "2026-03-11T07:00:00Z", home.fake.calls()
    assert home.run("run_guard", "night", home, "--scheduled").stdout == "NO_REPLY\n" and home.fake.calls() == calls


def test_an_error_goes_back_with_the_edits(home):
    asked = home.fake.model(WRONG, EDITS)
    assert home.guard("night")["status"] == "committed"
    assert "2 |   - The van is in bay 7." in asked()[1] and "which the cited sources do not" in asked()[1]


@pytest.mark.parametrize(("reply", "requests"), [(WRONG, 3), ("What a lovely van!", 3), ("", 1)])
def test_a_night_that_fails_is_closed_and_its_blocks_stay_pending(home, reply, requests):
    asked = home.fake.model(*[reply] * 4)
    result = home.guard("night")
    assert (result["ok"], result["status"], len(asked())) == (False, "candidate_rejected", requests)
    assert offered(home.open().brief) == ["- The van is in bay 5."]


@pytest.mark.parametrize(("shell", "cause"), [("echo No API key found >&2; exit 1", "API key"), ("sleep 60", "0.2 s")])
def test_the_cause_is_named(tmp_path, monkeypatch, shell, cause):
    ws = Scratch(tmp_path / "workspace")
    ws.log("- The van is in bay 5.\n")
    FakeOpenClaw(ws).script("infer model run", shell)
    monkeypatch.setattr(direct, "_SECONDS", 0.2 if "sleep" in shell else 60)
    result = ws.guard("night")
    assert result["code"] == "MODEL_FAILED" and cause in result["message"] and ws.open()


@pytest.mark.parametrize(("version", "is_named"), [(OLD, False), (NEW, True)])
def test_the_default_agent_is_named_only_to_a_release_that_takes_the_flag(home, version, is_named):
    fake = FakeOpenClaw(home, version)
    fake.answer(AGENTS, [{"id": "main", "workspace": str(home), "isDefault": True}])
    asked = fake.model(EDITS)
    assert home.guard("night")["status"] == "committed"
    assert ("--agent\nmain" in asked()[0]) == is_named


def test_another_agents_notes_never_go_to_the_default_agents_model(home):
    fake = FakeOpenClaw(home, OLD)
    fake.answer(AGENTS, [{"id": "main", "workspace": "/x", "isDefault": True}, {"id": "ada", "workspace": str(home)}])
    fake.respond("infer model run", "", "error: unknown option '--agent'", 1)
    result = home.guard("night")
    assert result["code"] == "MODEL_FAILED" and "only the default agent" in result["message"]
    assert [call for call in fake.calls() if "--json" in call][-1].endswith("--json --agent ada")


def test_the_largest_prompt_fits_one_argument(home):
    home.configure(brief={"maxBytes": 10**6})
    home.log("".join(f"- 第{number}号花床种了韭菜和大葱，每天早上浇水。\n" for number in range(5000)))
    bad = "".join(f"add MEMORY.md > Home  from L1\n  - 花床 {number} 是空的。\n" for number in range(9000, 9600))
    asked = home.fake.model(f"{bad}done", "done")
    assert home.guard("night")["more"]
    assert [40_000 < len(prompt.encode()) < 128 * 1024 for prompt in asked()] == [True, True]


def test_review_mode_proposes(home):
    home.fake.model(EDITS)
    assert home.guard("night", "--review")["status"] == "awaiting_review" and "MEMORY.md" not in home.tree()


def test_set_up_offers_it_and_keeps_it(ws):
    fake = ready(ws)
    [command] = setup(ws, key="alternatives")["direct-job"]
    assert json.loads(option(command, "--command-argv"))[2:6] == ["night", str(ws), "--scheduled", "--second-reader"]
    assert "--second-reader" in option(setup(ws)["job"][-1], "--message")
    fake.jobs(as_added(command))
    assert setup(ws) == {} and list(setup(ws, key="alternatives")) == ["gated-job", "model-free-job"]
