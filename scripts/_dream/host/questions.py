"""What a working night may ask the host beyond preflight: how it classes a log, and a model's reply to one prompt."""

from __future__ import annotations

import os
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property

from _dream.errors import DreamError, Json
from _dream.names import log_date
from _dream.workspace import Workspace

from .evidence import LIST_AGENTS, Agent, agents
from .jobs import same_folder
from .model import complete
from .replies import ask, dig

MAX_PROMPT_BYTES = 120_000  # Linux allows 128 KiB for one argument; macOS, more
_SEARCHES = 2  # the host answers from its search index as it stands, and only then brings that up to date
_QUERIES = 3  # side by side; each takes the host seconds


class Questions:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._asked: set[str] = set()
        self._untrusted: set[str] = set()

    def untrusted_logs(self, paths: Collection[str]) -> set[str]:
        """Those that the host's search calls untrusted. A host that does not say calls none so."""
        untrusted, unknown = self._untrusted, set(paths) - self._asked
        self._asked |= unknown
        with suppress(DreamError, OSError):
            for _ in range(_SEARCHES if unknown and not self._is_foreign else 0):
                hits = [hit for hit in self._search(unknown) if hit["path"] in unknown]
                untrusted |= {hit["path"] for hit in hits if dig(hit, "provenance", "originClass") == "untrusted"}
                # The class sticks, so an old hit that says "untrusted" still counts. One without a class never will.
                unknown -= untrusted | {hit["path"] for hit in hits if "provenance" not in hit or self.is_current(hit)}
                if not unknown:
                    break
        return untrusted

    def is_current(self, hit: Json) -> bool:
        """A hit carries the time, in milliseconds, of the file that was indexed."""
        observed = dig(hit, "provenance", "observedAt")
        changed = os.stat(os.path.join(self.workspace.root, hit["path"])).st_mtime_ns // 10**6
        return isinstance(observed, (int, float)) and observed >= changed

    def reply(self, prompt: str, model: str | None, seconds: int) -> str:
        """Return a model's reply to one request without tools. Raises MODEL_FAILED, as `model.complete` does."""
        # A plugin needs the owner's consent to name an agent, so the only one goes unnamed.
        ours = (agent for agent in self._agents if same_folder(agent.workspace, self.workspace.root))
        return complete(prompt, model, seconds, next(ours, None) if len(self._agents) > 1 else None)

    def _search(self, paths: Collection[str]) -> list[Json]:
        """File names are searched too, so a day finds its logs, and a month most of its own."""
        days = sorted({log_date(path) or "" for path in paths}, reverse=True)
        queries = days if len(days) <= _QUERIES else list(dict.fromkeys(day[:7] for day in days))[:_QUERIES]
        options = (
            "--json",
            "--max-results",
            "50" if queries is days else "500",
            "--min-score",
            "0",
            *self._agent_option,
        )
        results = [
            dig(reply.object(), "results") for reply in ask(*(("memory", "search", each, *options) for each in queries))
        ]
        return [hit for hits in results if isinstance(hits, list) for hit in hits if isinstance(dig(hit, "path"), str)]

    @cached_property
    def _agents(self) -> list[Agent]:
        with suppress(DreamError):
            return agents(*ask(LIST_AGENTS))
        return []

    @cached_property
    def _agent_option(self) -> tuple[str, ...]:
        ours = (agent.id for agent in self._agents if same_folder(agent.workspace, self.workspace.root))
        return next((("--agent", agent) for agent in ours), ())

    @property
    def _is_foreign(self) -> bool:
        """The host would speak of another workspace's logs, which have the same names."""
        return bool(self._agents) and not self._agent_option
