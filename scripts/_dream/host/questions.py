"""What may be asked of the host about one workspace: a model's reply to a prompt, and how it classes a file."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property

from _dream.errors import DreamError, Json
from _dream.names import log_date
from _dream.privacy.secrets import mask
from _dream.workspace import Workspace

from .jobs import LIST_AGENTS, Agent, agent_of, agent_setting, agents
from .releases import installed_version, release_of
from .replies import PLUGIN_ID, ask, dig, setting

MAX_PROMPT_BYTES = 120_000  # without the plugin the prompt is an argument, and Linux allows 128 KiB for one
_SEARCHES = 2  # the host answers from its search index as it stands, and only then brings that up to date
_QUERIES = 3  # side by side; each takes the host seconds
_SET_UP = "The owner can run `preflight.py --setup --apply`, which installs the plugin and lets it choose the model."
# Words in the host's error, whether size may be the cause, and what to do. The first row that matches counts.
_CAUSES = (
    ("context|too long|too large|cut off", True, "If this goes on, lower `brief.maxBytes` or choose another model."),
    ("cannot override|not allowlisted|unknown option", False, _SET_UP),
    (r"api.?key|auth|log.?in|credit|\b40[123]\b", False, "Check the login: `openclaw models status`."),
    ("unknown model|no model|model override", False, "Compare `model` and `readerModel` with `openclaw models list`."),
    (r"rate.?limit|overloaded|connect|fetch failed|\b(429|502|503)\b", False, "The provider is down or busy: wait."),
    ("", True, "See what the host says to: openclaw infer model run --prompt hello --json"),
)


class Questions:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._classes: dict[str, str] = {}

    @cached_property
    def agents(self) -> list[Agent]:
        with suppress(DreamError):
            return agents(*ask(LIST_AGENTS))
        return []

    @property
    def agent(self) -> Agent | None:
        return agent_of(self.workspace.root, self.agents)

    def reply(self, prompt: str, model: str | None, seconds: int) -> str:
        """Return a model's whole reply to one request without tools.

        Raises MODEL_FAILED, with the host's words and the details `timedOut` and `too_long`.
        """
        # A plugin needs the owner's consent to name an agent, so the only one goes unnamed.
        agent = self.agent if len(self.agents) > 1 else None
        prompt = prompt.encode("utf-8", "replace").decode().replace("\0", " ")
        deadline = time.monotonic() + seconds
        command = (PLUGIN_ID, "complete", "--seconds", str(seconds), *_options(model, agent))
        try:
            [reply] = ask(command, seconds=seconds, stdin=prompt)
            answer = reply.object()
            if answer.get("schema") != "signal-dreaming.reply.v1":
                answer = {"timedOut": True} if reply.timed_out else _infer(prompt, model, agent, deadline)
        except DreamError as error:
            raise DreamError("MODEL_FAILED", error.message, error.next_step, timedOut=False, too_long=False) from None
        if answer.get("timedOut"):
            raise _failure(f"no reply came in {seconds} s", timed_out=True)
        if answer.get("cutOff"):
            raise _failure("the reply was cut off at the model's limit")
        if text := str(answer.get("text") or "").strip():
            return text
        raise _failure(str(answer.get("error") or "the reply was empty"))

    def untrusted_logs(self, paths: Collection[str]) -> set[str]:
        """Return the logs that the host's search calls untrusted."""
        if unknown := set(paths) - set(self._classes):
            # File names are searched too, so a day finds its logs, and a month most of its own.
            queries = sorted({log_date(path) or "" for path in unknown}, reverse=True)
            if len(queries) > _QUERIES:
                queries = list(dict.fromkeys(day[:7] for day in queries))[:_QUERIES]
            self._classes |= dict.fromkeys(unknown, "") | self.classes(unknown, queries)
        return {path for path in paths if self._classes[path] == "untrusted"}

    def classes(self, paths: Collection[str], queries: list[str]) -> dict[str, str]:
        """Return the host's class for each of the files that the searches show as they are now; "" if it has none."""
        found: dict[str, str] = {}
        if self.agents and not self.agent:  # it would speak of another workspace's files, which have the same names
            return found
        options = ["--json", "--max-results", "500", "--min-score", "0", *_options(None, self.agent)]
        with suppress(DreamError, OSError):
            for _ in range(_SEARCHES):
                for reply in ask(*(("memory", "search", query, *options) for query in queries)):
                    for hit in reply.object().get("results") or []:
                        path, origin = dig(hit, "path"), dig(hit, "provenance", "originClass") or ""
                        # "Untrusted" sticks, so even an old hit counts. One without a class will never have one.
                        is_news = path in paths and found.get(path) != "untrusted"
                        if is_news and (origin in ("untrusted", "") or self._is_current(hit)):
                            found[path] = origin
                if len(found) == len(paths):
                    break
        return found

    def _is_current(self, hit: Json) -> bool:
        observed = dig(hit, "provenance", "observedAt")  # the time, in milliseconds, of the file that was indexed
        changed = os.stat(os.path.join(self.workspace.root, hit["path"])).st_mtime_ns // 10**6
        return isinstance(observed, (int, float)) and observed >= changed


def _infer(prompt: str, model: str | None, agent: Agent | None, deadline: float) -> Json:
    """Ask without the plugin, and answer as it would. The prompt is an argument until the host hides it."""
    if model and "/" not in model:  # an alias, which this command does not resolve
        known = agent_setting(ask(setting("agents"))[0].object(), agent, "models") or {}
        model = next((name for name in known if str(dig(known, name, "alias")).lower() == model.lower()), model)
    # Any other agent is named even to a host that will refuse, or its notes would reach the default one's model.
    if agent and agent.is_default and not release_of(installed_version()).infer_takes_agent:
        agent = None
    command = ("infer", "model", "run", "--prompt", prompt, "--json", *_options(model, agent))
    [reply] = ask(command, seconds=max(0.1, deadline - time.monotonic()))
    texts = [dig(output, "text") or "" for output in reply.object().get("outputs") or []]
    return {"text": "\n".join(texts), "error": reply.failure(), "timedOut": reply.timed_out}


def _options(model: str | None, agent: Agent | None) -> list[str]:
    options = ["--model", model] if model else []
    return [*options, "--agent", agent.id] if agent else options


def _failure(cause: str, timed_out: bool = False) -> DreamError:
    cause = mask(" ".join(cause.split())[-2000:])[-300:].rstrip(".")
    too_long, remedy = next(row[1:] for row in _CAUSES if re.search(row[0], cause.lower()))
    message = f"The request to the model failed: {cause}."
    return DreamError("MODEL_FAILED", message, remedy, timedOut=timed_out, too_long=too_long or timed_out)
