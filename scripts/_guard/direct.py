"""`night`: a whole night through the host's model, with no agent turn and no tools."""

from __future__ import annotations

import argparse
import os
import re
import textwrap

from _dream import cli
from _dream.edits.syntax import VERBS
from _dream.errors import DreamError, Json
from _dream.host.questions import MAX_PROMPT_BYTES, Questions
from _dream.markdown import blocks
from _dream.markdown.view import size
from _dream.output import Result
from _dream.run import recovery
from _dream.store.runs import Run
from _dream.workspace import read_file

from . import start
from .night import MAX_ATTEMPTS, apply_edits
from .open_run import OpenRun
from .reader import without_thoughts

_SIZES = 4  # of the brief in one night, each half the one before
_REQUESTS = 6  # to the writer, in all; with the reader's they fit the job's hour
_SECONDS = 420
_LEAST_BRIEF, _ROOM_TO_MEND = 4096, 8000
_PROTOCOL = os.path.join(os.path.dirname(cli.SCRIPTS), "references", "dream-protocol.md")
_TASK = "You consolidate an assistant's memory. The protocol comes first, then tonight's brief."
_MAY_LOOK = (
    "If you must see more of memory first, you may ask once. Then reply with nothing but one to three lines such as "
    "<find>some words</find> or <file>memory/garden.md</file>."
)
_HOW = (
    "You have no tools, so pass over any advice to run a command or write a file. Reply with a line <edits>, all the "
    "edits with `done` as the last, and a line </edits>. Write them once, and nothing else."
)
_LOOK_UP = re.compile(r"<(find|file)>([^<>\n]{1,200})</\1>\s*")
_MARKED = re.compile(r"(?s)(.*?)<edits>(.*)</edits>\s*(?:```)?")
_ACTS = re.compile(rf"(?im)^(?!note|done)(?:{'|'.join(VERBS)})\b")  # a note may only claim the edit
_COMMAND = re.compile(rf"(?im)\b[LMQ]\d+\b.*\n\s+- |^\W*(?:{'|'.join(VERBS)})\W*(?:$|[LMQ]\d|\S+\.md\b)")


def dream(args: argparse.Namespace) -> Result:
    """Carry an open run to its end. If a request may have failed by its size, begin again with half the brief."""
    run_id = args.run
    asked: list[str] = []
    for sizes_left in reversed(range(_SIZES)):
        with recovery.writing(args.workspace) as context:
            work = OpenRun.resume(context, run_id)
            for number in range(2, len(work.kept["pages"]) + 1):
                work.show(number)
        try:
            result = _converse(args.workspace, work, asked)
            break
        except DreamError as error:
            is_size = bool(error.details.get("too_long"))
            result = _give_up(args.workspace, run_id, error, failed=is_size or "refused" in error.details)
            if not (is_size and sizes_left and len(asked) < _REQUESTS):
                break
        started = start.start(args, max(_LEAST_BRIEF, size("".join(work.kept["pages"])) // 2))
        if started.data["noop"]:
            break
        run_id = started.data["runId"]
    said = result["summary"] if result["ok"] else f"{result['code']}: {result['message']} {result['next']}"
    commands = (f"{key}: {result[key]}" for key in ("diffFile", "approve", "reject", "vaultSync") if key in result)
    return Result(result, "\n".join([said, *commands]))


def _converse(root: str, work: OpenRun, asked: list[str]) -> Json:
    """Ask for edits until they pass. The workspace is locked only between requests, so the owner need not wait."""
    host, model = Questions(work.context.workspace), work.context.settings.model

    def ask(*parts: str) -> str:
        asked.append("\n\n".join(parts))
        return blocks.unix(host.reply(asked[-1], model, _SECONDS))

    prompt = "\n\n".join((_TASK, read_file(_PROTOCOL).decode(), "# The brief", *work.kept["pages"]))
    reply = ask(prompt, _HOW, _MAY_LOOK)
    if (wanted := _LOOK_UP.findall(without_thoughts(reply))) and not _LOOK_UP.sub("", without_thoughts(reply)):
        prompt += _looked_up(root, work.run.id, wanted[:3], MAX_PROMPT_BYTES - _ROOM_TO_MEND - size(prompt))
        reply = ask(prompt, _HOW)
    for tries_left in reversed(range(MAX_ATTEMPTS)):
        edits, may_ask = edits_in(reply), tries_left > 0 and len(asked) < _REQUESTS
        with recovery.writing(root) as context:
            work = OpenRun.resume(context, work.run.id)
            work.run.write("edits.txt", edits.encode("utf-8", "replace"))
            result = apply_edits(work, may_send_back=may_ask)
        if result["status"] != "needs_changes":
            return result
        if not may_ask:
            break
        reply = ask(prompt, _what_to_mend(edits, result, MAX_PROMPT_BYTES - size(prompt) - 500), _HOW)
    message = f"The model's edits were refused each time. {result['errors'][0]['message']}"
    raise DreamError(result["code"], message, "Try another `model` if this goes on.", refused=True)


def edits_in(reply: str) -> str:
    """Return what stands between the marks, or a reply that is all commands. Any other gets a line that is refused.

    Words may lead up to the marks, unless they look like a command or the edits are idle: "I cannot" is no night.
    """
    marked = _MARKED.fullmatch(without_thoughts(reply))
    if marked and not _COMMAND.search(marked[1]):
        edits = textwrap.dedent(marked[2]).strip()
        if _ACTS.search(edits) or not re.sub(r"```\w*", "", marked[1]).strip():
            return f"{edits}\n"
    is_bare = reply.lstrip().startswith(("```", *VERBS)) and (_ACTS.search(reply) or reply.strip() == "done")
    return reply if is_bare else f"(This reply has no clear <edits>.)\n{reply}"


def _looked_up(root: str, run_id: str, wanted: list[tuple[str, str]], room: int) -> str:
    shown = "\n\n# What you asked to see"
    with recovery.writing(root) as context:
        work = OpenRun.resume(context, run_id)
        for kind, what in wanted:
            try:
                pages = work.look_up(what.strip() if kind == "file" else None, what)
            except DreamError as error:
                pages = [error.message]
            for page in pages:
                if size(shown + page) > room:
                    return f"{shown}\n\nThere is no room for more. `flag` what you cannot settle."
                shown += f"\n\n{page}"
    return shown


def _what_to_mend(edits: str, result: Json, room: int) -> str:
    """Return the faults, after the edits themselves if they fit: a request has no history."""
    faults = "\n".join(f"- {error['message']} {error.get('next', '')}" for error in result["errors"])
    faults = faults.encode()[: room // 2].decode(errors="ignore")
    quoted = "\n".join(f"{number} | {line}" for number, line in enumerate(edits.splitlines(), 1))
    earlier = f"Your last edits, by line:\n{quoted}\n\n" if size(quoted + faults) < room else ""
    return f"# Mend your edits\n\n{earlier}What is wrong with them:\n{faults}"


def _give_up(root: str, run_id: str, error: DreamError, failed: bool) -> Json:
    with recovery.writing(root) as context:
        run = Run.load(context.workspace, run_id)
        if run.is_unfinished:
            recovery.close(context, run, f"The model gave no usable edits ({error.code}).", failed, error.code)
    advice = f"Memory is unchanged, and the blocks stay pending. {error.next_step}"
    failure = {"ok": False, "status": run.status, "code": error.code, "message": error.message}
    return {**failure, "next": advice, "runId": run_id}
