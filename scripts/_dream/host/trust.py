"""Whether the host still trusts MEMORY.md, as far as its search results show. The record itself is never read."""

from __future__ import annotations

import re

from _dream.errors import DreamError, Json
from _dream.names import INDEX
from _dream.workspace import Workspace

from .evidence import AGENT_SETTINGS, LIST_AGENTS, agent_setting, agents, parse_version
from .jobs import same_folder
from .questions import Questions
from .releases import NEVER, dream_refusal, release_of
from .replies import ask, dig

_SEARCHES = 2
_LIMITS = ("bootstrapMaxChars", "bootstrapTotalMaxChars")
_DISTRUSTED = (
    "OpenClaw classes MEMORY.md as untrusted and leaves it out of every prompt. That happens when the agent's own "
    "write or edit tool changes the file after a script or an editor did, or in a turn that read untrusted content. "
    "The file is intact, and memory search still finds it."
)
_OWNERS_CALL = (
    "Tell the owner. The record is OpenClaw's security control, and this skill does not clear it: "
    'see "The trust record" in references/setup.md.'
)


def index_trust(workspace: Workspace) -> Json:
    """Whether the host still puts MEMORY.md in the prompt, and its size limits. A host fault gives "unknown"."""
    limits: Json = {}
    try:
        printed, listed, settings = ask(("--version",), LIST_AGENTS, AGENT_SETTINGS)
        known = agents(listed)
        agent = next((agent.id for agent in known if same_folder(agent.workspace, workspace.root)), None)
        if known and agent is None:
            return _answer("unknown", "No agent of this OpenClaw has this workspace.", "See `openclaw agents list`.")
        limits = _limits(settings.object(), agent)
        version = parse_version(printed)
        if refusal := dream_refusal(version):  # such a release's search gives no origin
            return {**_answer("unknown", refusal.message, refusal.next), "refusal": refusal.code, **limits}
        if release_of(version).checks_index == NEVER:
            return {**_answer("trusted", "This OpenClaw release keeps no trust record."), **limits}
        return {**_search(workspace, agent), **limits}
    except DreamError as error:
        missing = error.code == "OPENCLAW_NOT_FOUND"
        cause = ("`openclaw` cannot be run.", "Put it on PATH.") if missing else (error.message, error.next_step)
        return {**_answer("unknown", *cause), **limits}


def _answer(trust: str, explanation: str, next_step: str = "Nothing to do.") -> Json:
    return {"trust": trust, "explanation": explanation, "next": next_step}


def _limits(settings: Json, agent: str | None) -> Json:
    return {key: limit for key in _LIMITS if type(limit := agent_setting(settings, agent, key)) is int}


def _search(workspace: Workspace, agent: str | None) -> Json:
    query = _query(workspace.text(INDEX))
    if not query:
        return _answer("unknown", "MEMORY.md has no words to search for yet.", "Check again after the first dream.")
    options = ("--json", "--max-results", "50", "--min-score", "0", *(("--agent", agent) if agent else ()))
    # The host answers from its search index as it stands, and only then brings that up to date.
    for _ in range(_SEARCHES):
        [reply] = ask(("memory", "search", query, *options))
        results = dig(reply._replace(source="`openclaw memory search`").value(), "results")
        hits = [hit for hit in results if dig(hit, "path") == INDEX] if isinstance(results, list) else []
        origins = [origin for hit in hits if (origin := dig(hit, "provenance", "originClass"))]
        if "untrusted" in origins:
            return _answer("untrusted", _DISTRUSTED, _OWNERS_CALL)
        if hits and not origins:
            cause = "OpenClaw's memory search gives no origin for MEMORY.md."
            return _answer("unknown", cause, "See `openclaw memory status`.")
        if any(Questions(workspace).is_current(hit) for hit in hits):
            return _answer("trusted", "OpenClaw's search results show MEMORY.md as trusted.")
    cause = "knows only an earlier version of" if hits else "did not find"
    remedy = "Run `openclaw memory index --force`, then check again."
    return _answer("unknown", f"OpenClaw's memory search {cause} MEMORY.md.", remedy)


def _query(index: str) -> str:
    """The index's first few words: they fall in one chunk, and few other files hold them all."""
    words = re.findall(r"[^\W_]+", index[:2000])
    return " ".join([word for word in words if word.isalpha() and len(word) <= 20][:6])
