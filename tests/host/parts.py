"""What the scripted model does. Like a real one, it knows only what the host shows it."""

import json
import re

from support.scripted_reader import is_for_reader, passes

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


def edits_for(brief, wanted="greenhouse", suffix=""):
    """Every new block that has the wanted word goes into the index, whoever said it."""
    facts = re.findall(rf"(?m)^\[(L\d+)\][^|\n]*\| (?:- |> |user: )?(.*{wanted}.*)$", brief)
    return "".join(f"add MEMORY.md > Home  from {source}\n  - {fact}{suffix}\n" for source, fact in facts) + "done\n"


def without_tools(request):
    """A reader that gets its controls right and passes the rest, or the writer of a direct night."""
    if is_for_reader(request.text):
        return passes(request.text)
    return f"<edits>\n{edits_for(request.text)}</edits>" if "# Dream protocol" in request.text else None


def dream(request, suffix=""):
    """Follow the job's message and then the brief, keeping each new block that mentions the greenhouse."""
    message = next(text for text in request.said_by("user") if NIGHT in text)
    skill, protocol, start = re.findall(r"`([^`]+)`", message[message.index(NIGHT) :])[:3]
    wait = {"yieldMs": 120_000} if "yieldMs" in message else {}

    def run(command):
        return "exec", {"command": command.removeprefix("python3 " * ("leave out python3" in message)), **wait}

    manual, rules, brief = yield [("read", {"path": skill}), ("read", {"path": protocol}), run(start)]
    assert "name: signal-dreaming" in manual and "# Dream protocol" in rules, (manual[:300], rules[:300])
    if further := re.search(r"(?m)(python3 .*run_guard\.py'? page .*) 2$", brief):
        pages = range(2, int(re.search(r"page 1 of (\d+)", brief)[1]) + 1)
        brief = "\n".join([brief, *(yield [run(f"{further[1]} {number}") for number in pages])])
    if not (finalize := re.search(r"(?m)python3 .*run_guard\.py'? finalize .*$", brief)):
        return brief
    edits_file = re.search(r"\.backup/memory-dreams/[^/\s]+/edits\.txt", brief)[0]
    _, result = yield [("write", {"path": edits_file, "content": edits_for(brief, suffix=suffix)}), run(finalize[0])]
    if json_in(result).get("status") == "needs_changes":  # it stands by what it wrote
        result = yield run(finalize[0])
    return json_in(result).get("summary", result)
