"""Whether the host still trusts MEMORY.md, as far as its search results show. The record itself is never read."""

from __future__ import annotations

import re

from _dream.errors import DreamError, Json
from _dream.names import INDEX
from _dream.workspace import Workspace

from .evidence import agent_setting, parse_version, setting
from .questions import Questions
from .releases import NEVER, dream_refusal, release_of
from .replies import ask

_DISTRUSTED = (
    "OpenClaw classes MEMORY.md as untrusted and leaves it out of every prompt. That happens when the agent's own "
    "write or edit tool changes the file after a script did. The file is intact, and memory search still finds it."
)


def index_trust(workspace: Workspace) -> Json:
    """Return whether the host still puts MEMORY.md in the prompt, and its size limits. A host fault gives "unknown"."""
    host, limits = Questions(workspace), {}
    if host.agents and not host.agent:
        return _answer("unknown", "No agent of this OpenClaw has this workspace.", "See `openclaw agents list`.")
    try:
        printed, settings = ask(("--version",), setting("agents"))
        for key in ("bootstrapMaxChars", "bootstrapTotalMaxChars"):
            if type(limit := agent_setting(settings.object(), host.agent.id if host.agent else None, key)) is int:
                limits[key] = limit
        version = parse_version(printed)
        if refusal := dream_refusal(version):  # such a release's search gives no origin
            return {**_answer("unknown", refusal.message, refusal.next), "refusal": refusal.code, **limits}
        if release_of(version).checks_index == NEVER:
            return {**_answer("trusted", "This OpenClaw release keeps no trust record."), **limits}
        return {**_search(host, workspace.text(INDEX)), **limits}
    except DreamError as error:
        return {**_answer("unknown", error.message, error.next_step), **limits}


def _search(host: Questions, index: str) -> Json:
    # The first few words fall in one chunk, and few other files hold them all.
    words = [word for word in re.findall(r"[^\W_]+", index[:2000]) if word.isalpha() and len(word) <= 20][:6]
    if not words:
        return _answer("unknown", "MEMORY.md has no words to search for yet.", "Check again after the first dream.")
    origin = host.classes([INDEX], [" ".join(words)]).get(INDEX)
    if origin == "untrusted":
        return _answer("untrusted", _DISTRUSTED, 'Tell the owner: see "The trust record" in references/setup.md.')
    if origin:
        return _answer("trusted", "OpenClaw's search results show MEMORY.md as trusted.")
    remedy = "Run `openclaw memory index --force`, then check again."
    return _answer("unknown", "OpenClaw's memory search gives no origin for MEMORY.md as it is now.", remedy)


def _answer(trust: str, explanation: str, next_step: str = "Nothing to do.") -> Json:
    return {"trust": trust, "explanation": explanation, "next": next_step}
