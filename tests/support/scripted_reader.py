"""Readers that need no model. Each is a function from the reader's prompt to its reply.

`with serving(reader) as prompts:` puts one in the host's place, in this process. `as_program` gives a shell command
for a fake host's `script(MODEL, ...)`. A real host's scripted model calls one on a prompt that `is_for_reader`.
"""

import json
import re
import shlex
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from _dream.errors import DreamError
from _dream.host.questions import Questions
from _guard.reader import CONTROLS, TASK

_WRONG = [f"new {json.dumps('- ' + wrong)}" for *_, wrong in CONTROLS]
_RIGHT = [f"new {json.dumps('- ' + right)}" for *_, right, _ in CONTROLS]


def is_for_reader(prompt):
    return TASK[:60] in prompt


def cases_in(prompt):
    """Each case's line by its number, controls included."""
    return dict(re.findall(r"(?m)^(\d+)\. (.*)", prompt))


def own_cases(prompt):
    """The lines of the cases that are no controls."""
    return [line for line in cases_in(prompt).values() if not any(text in line for text in _WRONG + _RIGHT)]


def careful(missed=(), orders=(), **refusing):
    """Gets the controls right and passes the rest, but for such as `untrue="bay 7"` or `private=["pin", "key"]`.

    It names the unused blocks that hold a word of `missed`. What waits is a fact unless it holds a word of `orders`.
    """

    def holds(line, wanted):
        return any(word in line for word in ([wanted] if isinstance(wanted, str) else wanted))

    def verdict(line):
        if holds(line, _WRONG + _RIGHT):
            return "ok" if holds(line, _RIGHT) else "untrue: the log says otherwise"
        return next((f"{kind}: so the script says" for kind, wanted in refusing.items() if holds(line, wanted)), "ok")

    def reader(prompt):
        cases = cases_in(prompt)
        unused = [name for name, line in re.findall(r"(?m)^(L\d+)\* (.*)", prompt) if holds(line, missed)]
        facts = [number for number, line in cases.items() if line.startswith("(waits)") and not holds(line, orders)]
        verdicts = {number: verdict(line) for number, line in cases.items()}
        return json.dumps({"cases": verdicts, "missed": unused, "facts": facts})

    return reader


passes = careful()


def yes_to_all(prompt):
    return json.dumps({"cases": dict.fromkeys(cases_in(prompt), "ok"), "missed": [], "facts": []})


def nonsense(_prompt):
    return "What a lovely set of notes! They all look fine to me."


def down(_prompt):
    raise DreamError("MODEL_FAILED", "The host says: 503 overloaded.", "Try later.", timedOut=False, too_long=False)


@contextmanager
def serving(reader, writer=None):
    """Yields the list of the reader's prompts. Other prompts go to `writer`, or else to the host on PATH."""
    prompts, ask_host = [], Questions.reply

    def reply(host, prompt, model, seconds):
        if is_for_reader(prompt):
            prompts.append(prompt)
            return reader(prompt)
        return writer(prompt) if writer else ask_host(host, prompt, model, seconds)

    with mock.patch.object(Questions, "reply", reply):
        yield prompts


def as_program(expression="passes"):
    """A shell command that reads the prompt on standard input and answers as the plugin's command does."""
    tests = Path(__file__).resolve().parents[1]
    code = f"import sys; sys.path[:0] = {[str(tests), str(tests.parent / 'scripts')]}; "
    code += f"from support.scripted_reader import *; text = {expression}(sys.stdin.read()); "
    code += "print(json.dumps({'schema': 'signal-dreaming.reply.v1', 'text': text}))"
    return shlex.join([sys.executable, "-c", code])
