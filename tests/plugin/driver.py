"""The plugin under node, behind a fake host."""

import json
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
MAIN = "agent:main:main"


class Host:
    def __init__(self, ws):
        self.ws = ws
        self.scenario = {"workspaces": {"main": str(ws)}}
        self.warnings = []

    def start(self, calls, together=False):
        with tempfile.NamedTemporaryFile("w", dir=self.ws.root.parent, suffix=".json", delete=False) as file:
            json.dump({**self.scenario, "calls": calls, "together": together}, file)
        command = ["node", str(HERE / "host.mjs"), file.name]
        return subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", env=self.ws.environment())

    def finish(self, process):
        output = process.communicate(timeout=300)[0]
        assert process.returncode == 0
        self.warnings = json.loads(output)["warnings"]
        return json.loads(output)["answers"]

    def fire(self, *calls):
        return self.finish(self.start(calls))

    def snapshot(self, key=MAIN):
        answer = self.fire(turn(key))[0]
        return answer and answer["prependContext"]

    def captured(self, version):
        text = (HERE / f"events-{version}.jsonl").read_text(encoding="utf-8")
        return [json.loads(line) for line in text.replace("<WORKSPACE>", str(self.ws)).splitlines()]


def call(hook, event=None, **ctx):
    return {"hook": hook, "event": event or {}, "ctx": {"agentId": "main", "sessionKey": MAIN, **ctx}}


def turn(key=MAIN, **ctx):
    return call("before_prompt_build", sessionKey=key, **{"trigger": "user", **ctx})


def tool(name, **params):
    return call("before_tool_call", {"toolName": name, "params": params})


def patch(*lines):
    return tool("apply_patch", input="\n".join(["*** Begin Patch", *lines, "*** End Patch"]))


def search(query, *hits, name="memory_search"):
    event = {"toolName": name, "params": {"query": query}, "result": {"details": {"results": hits}}}
    return call("after_tool_call", event)


def ended(child, outcome="ok"):
    event = {"targetSessionKey": f"agent:main:subagent:{child}", "targetKind": "subagent", "outcome": outcome}
    return {"hook": "subagent_ended", "event": event, "ctx": {"requesterSessionKey": MAIN}}
