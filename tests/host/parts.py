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


def edits_for(brief, wanted="greenhouse", suffix=""):
    """Every new block that has the wanted word goes into the index, whoever said it."""
    facts = re.findall(rf"(?m)^\[(L\d+)\][^|\n]*\| (?:- |> |user: )?(.*{wanted}.*)$", brief)
    return "".join(f"add MEMORY.md > Home  from {source}\n  - {fact}{suffix}\n" for source, fact in facts) + "done\n"


def without_tools(request):
    """The writer of a direct night, or a second reader that agrees to everything."""
    if "# Dream protocol" in request.text:
        return f"Here they are:\n```\n{edits_for(request.text, suffix=' Noted.')}```"
    return "\n".join(f"{number} yes" for number in re.findall(r"(?m)^#(\d+)$", request.text))


def dream(request, suffix=""):
    """Follow the job's message and then the brief, keeping each new block that mentions the greenhouse."""
    message = next(text for text in request.said_by("user") if NIGHT in text)
    skill, protocol, start = re.findall(r"`([^`]+)`", message)[:3]
    wait = int(re.search(r"yieldMs (\d+)", message)[1])

    def run(command):
        by_path = "leave out python3" in message
        return "exec", {"command": command.removeprefix("python3 ") if by_path else command, "yieldMs": wait}

    manual, rules, brief = yield [("read", {"path": skill}), ("read", {"path": protocol}), run(start)]
    assert "name: signal-dreaming" in manual and "# Dream protocol" in rules, (manual[:300], rules[:300])
    if further := re.search(r"(?m)(python3 .*run_guard\.py'? page .*) 2$", brief):
        pages = range(2, int(re.search(r"page 1 of (\d+)", brief)[1]) + 1)
        brief = "\n".join([brief, *(yield [run(f"{further[1]} {number}") for number in pages])])
    finalize = re.search(r"(?m)python3 .*run_guard\.py'? finalize .*$", brief)
    assert finalize, f"the brief names no finalize command:\n{brief}"
    edits_file = re.search(r"\.backup/memory-dreams/[^/\s]+/edits\.txt", brief)[0]

    yield "write", {"path": edits_file, "content": edits_for(brief, suffix=suffix)}
    result = json_in((yield run(finalize[0])))
    if "tries left: 3" in result.get("next", ""):  # only doubts, and it stands by what it wrote
        result = json_in((yield run(finalize[0])))
    assert result.get("status") == "committed", result
    return result["summary"]
