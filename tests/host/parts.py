"""What the scripted model does. Like a real one, it knows only what the host shows it."""

import json
import re

NIGHT = "scheduled signal-dreaming run"


def json_in(text):
    return json.JSONDecoder().raw_decode(text, text.index("{"))[0]


def calls(*steps):
    """A part that makes these tool calls, whatever comes back."""

    def part(request):
        for tool, arguments in steps:
            # 2026.9 keeps its less common tools behind one dispatcher.
            yield (tool, arguments) if tool in request.tools else ("tool_call", {"id": tool, "args": arguments})

    return part


def dream(request):
    """Follow the job's message and then the brief, keeping each new block that mentions the greenhouse."""
    message = next(text for text in request.said_by("user") if NIGHT in text)
    skill, start = re.findall(r"`([^`]+)`", message)[:2]
    wait = int(re.search(r"yieldMs (\d+)", message)[1])

    def run(command):
        by_path = "leave out python3" in message
        return "exec", {"command": command.removeprefix("python3 ") if by_path else command, "yieldMs": wait}

    manual = yield "read", {"path": skill}
    assert "name: signal-dreaming" in manual, manual[:300]
    page = brief = yield run(start)
    while further := re.search(r"(?m)python3 .*run_guard\.py'? page .* \d+$", page):
        page = yield run(further[0])
        brief += page
    finalize = re.search(r"(?m)python3 .*run_guard\.py'? finalize .*$", brief)
    assert finalize, f"the brief names no finalize command:\n{brief}"
    edits_file = re.search(r"\.backup/memory-dreams/[^/\s]+/edits\.txt", brief)[0]

    facts = re.findall(r"(?m)^\[(L\d+)\][^|\n]*\| (?:- )?(.*greenhouse.*)$", brief)
    edits = "".join(f"add MEMORY.md > Home  from {source}\n  - {fact}\n" for source, fact in facts)
    yield "write", {"path": edits_file, "content": f"{edits}done\n"}
    result = json_in((yield run(finalize[0])))
    assert result.get("status") == "committed", result
    return result["summary"]
