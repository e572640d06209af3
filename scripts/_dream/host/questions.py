"""What may be asked of the host about one workspace: how it classes a file, and a model's reply to a prompt."""

from __future__ import annotations

import os
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property

from _dream.errors import DreamError, Json
from _dream.names import log_date
from _dream.workspace import Workspace

from .evidence import LIST_AGENTS, Agent, agents
from .jobs import agent_of
from .model import complete
from .replies import ask, dig

MAX_PROMPT_BYTES = 120_000  # without the plugin the prompt is an argument, and Linux allows 128 KiB for one
_SEARCHES = 2  # the host answers from its search index as it stands, and only then brings that up to date
_QUERIES = 3  # side by side; each takes the host seconds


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
        """Return a model's reply to one request without tools. Raises MODEL_FAILED, as `model.complete` does."""
        # A plugin needs the owner's consent to name an agent, so the only one goes unnamed.
        return complete(prompt, model, seconds, self.agent if len(self.agents) > 1 else None)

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
        options = ["--json", "--max-results", "500", "--min-score", "0"]
        options += ["--agent", self.agent.id] if self.agent else []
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
