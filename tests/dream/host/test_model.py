"""How a prompt reaches the model, and what a failure says."""

import json
import os

import pytest

from _dream.errors import DreamError
from _dream.host.questions import Questions
from _dream.workspace import Workspace
from support.fake_openclaw import AGENTS, CUT_OFF, DOWN, MODEL, NEW, OLD, TIMED_OUT, TOO_LONG, FakeOpenClaw

INFER = "infer model run"


@pytest.fixture
def fake(ws, monkeypatch):
    host = FakeOpenClaw(ws)
    monkeypatch.setenv("PATH", ws.env["PATH"])
    host.ask = lambda model=None, seconds=60: Questions(Workspace(str(ws))).reply("My 记忆", model, seconds)
    return host


def test_the_prompt_goes_by_standard_input(fake):
    prompts = fake.model("Fine.")
    assert fake.ask("opus") == "Fine." and prompts() == ["My 记忆"]
    assert fake.calls()[-1].endswith("--model opus") and "记忆" not in "".join(fake.calls())


@pytest.mark.parametrize(
    ("answer", "words", "too_long"),
    [
        (TOO_LONG, "exceeds the available context", True),
        (CUT_OFF, "cut off", True),
        (TIMED_OUT, "60 s", True),
        ("", "empty", True),
        ({"error": "500 The runner died"}, "runner died", True),
        ({"error": "429 Request too large for your rate limit"}, "429", True),
        ({"error": "429 Slow down"}, "Slow down", False),
        ({"error": "401 Bad key: sk-proj-" + "a1B2c3D4" * 6}, "Bad key", False),
        ({"error": "Plugin LLM completion cannot override the target model."}, "cannot override", False),
        (DOWN, "Connection error", False),
    ],
)
@pytest.mark.parametrize("has_plugin", [True, False])
def test_a_failure_has_the_hosts_words(fake, answer, words, too_long, has_plugin):
    if has_plugin or answer in (CUT_OFF, TIMED_OUT, ""):
        fake.model(answer)
    else:
        fake.respond(INFER, json.dumps({"ok": False, "error": {"message": answer["error"]}}), code=1)
    with pytest.raises(DreamError) as caught:
        fake.ask()
    assert caught.value.code == "MODEL_FAILED" and words in caught.value.message and "a1B2" not in caught.value.message
    assert caught.value.details == {"timedOut": answer == TIMED_OUT, "too_long": too_long}
    assert not (has_plugin and INFER in "".join(fake.calls()))


@pytest.mark.parametrize("command", [MODEL, INFER])
def test_a_time_out_ends_the_call(fake, command):
    fake.script(command, f"echo $$ $OPENCLAW_NO_RESPAWN > '{fake.folder}/pid'; sleep 60")
    with pytest.raises(DreamError) as caught:
        fake.ask(seconds=0.3)
    pid, no_respawn = (fake.folder / "pid").read_text().split()
    assert caught.value.details["timedOut"] and no_respawn == "1"
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid), 0)


@pytest.mark.parametrize(
    ("version", "ours", "named"), [(OLD, "main", ""), (OLD, "ada", " --agent ada"), (NEW, "main", " --agent main")]
)
def test_without_the_plugin_an_alias_is_resolved_and_the_agent_named(ws, fake, version, ours, named):
    fake.respond("--version", version)
    folders = {"main": "/x", "ada": "/y", ours: str(ws)}
    fake.answer(AGENTS, [{"id": name, "workspace": folders[name], "isDefault": name == "main"} for name in folders])
    fake.answer("config get agents", {"defaults": {"models": {"local/tiny": {}, "local/big": {"alias": "Opus"}}}})
    fake.answer(INFER, {"ok": True, "outputs": [{"text": "Fine."}]})
    assert fake.ask("opus") == "Fine." and fake.calls()[-1].endswith(f"--json --model local/big{named}")
