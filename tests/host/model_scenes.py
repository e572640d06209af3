"""How the skill reaches a model, and what a night does when it cannot."""

import json
import shlex
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from gateway import wait_for
from model import RefusalError
from owner import configure, dream_now, set_up
from parts import without_tools

ASK = """
import json, sys
from _dream.errors import DreamError
from _dream.host.questions import Questions
from _dream.workspace import Workspace
try:
    root, model, seconds = sys.argv[1:]
    print(json.dumps({"text": Questions(Workspace(root)).reply("Knock " + "knock", model, int(seconds))}))
except DreamError as error:
    print(json.dumps({"message": error.message, **error.details}))
"""
# Enough of the Claude CLI's protocol for one answer.
CLAUDE = """
import json, sys
if "--version" in sys.argv or "status" in sys.argv:
    sys.exit(print('{"loggedIn": true}' if "status" in sys.argv else "2.1.300 (Claude Code)"))
for line in sys.stdin:
    if "Knock knock" in line:
        sys.exit(print(json.dumps({"type": "result", "subtype": "success", "result": "The CLI", "session_id": "s"})))
    if '"control_request"' in line:
        response = {"subtype": "success", "request_id": json.loads(line)["request_id"], "response": {}}
        print(json.dumps({"type": "control_response", "response": response}), flush=True)
"""


def ask(host, reply, model="", seconds=200):
    """One request, as the installed skill makes it, to a model that answers with `reply`."""
    host.model.without_tools = reply
    line = shlex.join(["python3", "-c", ASK, str(host.workspace), model, str(seconds)])
    answer = json.loads(host.shell(f"cd {shlex.quote(str(host.skill))}/scripts && {line}"))
    host.model.without_tools = without_tools
    return answer


def refusing(status, words):
    def reply(_request):
        raise RefusalError(status, words)

    return reply


@contextmanager
def sightings(*texts):
    """Yields, for each text, the times at which it stood in some process's arguments."""
    seen, ended = {text: [] for text in texts}, threading.Event()

    def watch():
        while not ended.wait(0.05):
            for path in Path("/proc").glob("[0-9]*/cmdline"):
                with suppress(OSError):
                    arguments = path.read_bytes().replace(b"\0", b" ").decode(errors="replace")
                    for text in texts:
                        seen[text] += [time.monotonic()] * (text in arguments)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield seen
    finally:
        ended.set()


def model_down(host):
    """with the reader's model down nothing unread commits, and the next night catches up"""
    host.log("- The greenhouse hose is 25 metres long.")
    host.model.without_tools = refusing(503, "The orchard's server is resting")
    turn = dream_now(host)
    assert "hose" not in host.index() and (host.is_older or "server is resting" in turn.results[-1]), turn.results
    host.model.without_tools = without_tools
    turn = dream_now(host)
    assert host.index().count("hose is 25 metres") == 1, turn.results


def model_faults(host):
    """the host's own words come through, a cut-off reply is no reply, and a time-out ends the request"""
    answer = ask(host, refusing(400, "request exceeds the available context size"))
    assert answer["too_long"] and (host.is_older or "exceeds the available context" in answer["message"]), answer
    answer = ask(host, refusing(401, "Incorrect API key provided"))
    assert host.is_older or ("Incorrect API key" in answer["message"] and not answer["too_long"]), answer
    began = time.monotonic()
    answer = ask(host, lambda request: setattr(request, "reply_tokens", 8192))
    assert "cut off" in answer["message"] and answer["too_long"], answer
    closed = []
    answer = ask(host, lambda sent: closed.append(sent.connection.recv(1)), seconds=int(time.monotonic() - began) * 2)
    assert answer["timedOut"] and answer["too_long"], answer
    wait_for("the request to be closed", lambda: closed, seconds=5)


def model_choice(host):
    """after set-up an alias reaches its model, and from 2026.8 on a Claude CLI login is used"""
    models = {"local/small": {"alias": "tiny"}, "local/scripted": {}}
    changes = {"agents.defaults.models": models}
    if not host.is_2026_7:
        program = host.folder / "bin" / "claude"
        program.write_text(f"#!{sys.executable}{CLAUDE}")
        program.chmod(0o755)
        models["anthropic/claude-opus-4-6"] = {"alias": "opus", "agentRuntime": {"id": "claude-cli"}}
        changes["models.providers.anthropic"] = {"baseUrl": host.model.url, "models": []}
        changes["plugins.allow"] = [*host.ask("config", "get", "plugins.allow"), "anthropic"]
    batch = [{"path": path, "value": value} for path, value in changes.items()]
    host.openclaw("config", "set", "--batch-json", json.dumps(batch))
    configure(host, readerModel="tiny")
    assert "plugin" in set_up(host)
    configure(host)
    assert ask(host, lambda request: request.model, "tiny") == {"text": "small"}
    if not host.is_2026_7:
        assert (answer := ask(host, lambda _: "The provider", "opus")) == {"text": "The CLI"}, answer


def asks_without_plugin(host):
    """The prompt is an argument only while the host starts, and is gone before the request is sent."""
    host.openclaw("config", "set", "agents.defaults.models", '{"local/small": {"alias": "tiny"}}', "--merge")
    asked = []
    with sightings("Knock knock") as seen:
        answer = ask(host, lambda request: asked.append(time.monotonic()) or request.model, "tiny")
    times = seen["Knock knock"]
    assert answer == {"text": "small"} and all(moment < asked[0] for moment in times), (answer, times, asked)
    print(f"    without the plugin, the prompt showed for {times[-1] - times[0] if times else 0:.1f} s", flush=True)


SCENES = [model_down, model_faults, model_choice]
