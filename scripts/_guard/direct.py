"""`night`: a whole night through the host's model, with no agent turn and no tools."""

from __future__ import annotations

import argparse
import os
import re

from _dream import cli
from _dream.errors import DreamError, Json
from _dream.host.questions import MAX_PROMPT_BYTES, Questions
from _dream.markdown import blocks
from _dream.markdown.view import size
from _dream.output import Result
from _dream.run import recovery
from _dream.store.runs import Run
from _dream.workspace import read_file

from .finalize import finalize
from .open_run import OpenRun

_REQUESTS = 3
_SECONDS = 420  # three of them and the second reader fit the job's half hour
_PROTOCOL = os.path.join(os.path.dirname(cli.SCRIPTS), "references", "dream-protocol.md")
_TASK = "You consolidate an assistant's memory. The protocol comes first, then tonight's brief."
_HOW = (
    "You have no tools, so pass over any advice to run a command or write to a log: work from this brief alone, and "
    "`flag` what it cannot settle. Reply with the text of the edits file and nothing else."
)
_COMMAND = r"(?m)^(?:(?:add|rename) \S.*\.md\b|(?:replace|move|retire|flag|answer) \[?[MQ]\d|(?:flag|note)\b|fit *$)"


def dream(args: argparse.Namespace, run_id: str) -> Result:
    """The workspace is locked only between the requests, so that the owner's commands need not wait for a model."""
    with recovery.writing(args.workspace) as context:
        work = OpenRun.resume(context, Run.load(context.workspace, run_id))
        for number in range(2, len(work.pages) + 1):
            work.show(number)
    prompt = "\n\n".join((_TASK, read_file(_PROTOCOL).decode(), "# The brief", *work.pages, _HOW))
    host, mend = Questions(context.workspace), ""
    for request in range(1, _REQUESTS + 1):
        try:
            edits = edits_in(host.reply(prompt + mend, context.settings.model, _SECONDS))
        except DreamError as error:
            # Only a time-out may be the batch's fault, and so makes the next one smaller.
            failed = bool(error.details.get("timedOut"))
            return _give_up(args.workspace, run_id, error.code, error.message, error.next_step, failed)
        with recovery.writing(args.workspace) as context:
            run = Run.load(context.workspace, run_id)
            run.write("edits.txt", edits.encode("utf-8", "replace"))
            result = finalize(context, run, review=False, may_send_back=request < _REQUESTS)
        if result["status"] != "needs_changes":
            return Result(result, _in_words(result))
        mend = _what_to_mend(edits, result, MAX_PROMPT_BYTES - size(prompt))
    message = f"The model's edits were refused, after {_REQUESTS} requests. {result['message']}"
    return _give_up(args.workspace, run_id, result["code"], message, "Try another `model` if this goes on.", True)


def edits_in(reply: str) -> str:
    """Less any fence and any sentence around them. Of several versions, the last counts."""
    text = blocks.unix(reply)
    ends = list(re.finditer(r"(?m)^([ \t]*)`?done`?[ \t]*(?:```)?$", text))
    margin = min((end[1] for end in ends), key=len, default="")
    *versions, rest = re.split(rf"(?m)^{margin}`?done`?[ \t]*(?:```)?$", text)
    for version in reversed(versions):
        version = re.sub(rf"(?m)^{margin}", "", version)
        if first := re.search(_COMMAND, version):
            return f"{version[first.start() :]}done\n"
    # A command that is not recognised must be refused, not passed over.
    is_bare = bool(versions) and not re.search(r"(?m)^\s*[-*] |\b[LM]\d+\s*$", text)
    return "done\n" if is_bare and not re.search(_COMMAND, rest) else text


def _what_to_mend(edits: str, result: Json, room: int) -> str:
    """A request has no history, so it repeats the edits, if they fit."""
    faults = "\n".join(f"- {each['message']} {each.get('next', '')}" for each in result["errors"])
    faults = faults.encode()[: room // 2].decode(errors="ignore")
    quoted = "\n".join(f"{number} | {line}" for number, line in enumerate(edits.splitlines(), 1))
    earlier = f"Your last reply, by line:\n{quoted}\n\n" if size(quoted + faults) + 300 < room else ""
    return f"\n\n# Mend your edits\n\n{earlier}What is wrong with it:\n{faults}\n\nReply with all the edits again."


def _give_up(root: str, run_id: str, code: str, message: str, advice: str, failed: bool) -> Result:
    with recovery.writing(root) as context:
        run = Run.load(context.workspace, run_id)
        recovery.close(context, run, f"The model gave no edits that could be used ({code}).", failed)
    advice = f"Memory is unchanged, and the blocks stay pending. {advice}"
    result = {"ok": False, "status": run.status, "code": code, "message": message, "next": advice, "runId": run_id}
    return Result(result, _in_words(result))


def _in_words(result: Json) -> str:
    """For the message that a job delivers."""
    said = result["summary"] if result["ok"] else f"{result['code']}: {result['message']} {result['next']}"
    commands = (f"{key}: {result[key]}" for key in ("diffFile", "approve", "reject", "vaultSync") if key in result)
    return "\n".join([said, *commands])
