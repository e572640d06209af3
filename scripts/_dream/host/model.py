"""One request to a model, without tools: through the plugin, or failing that through `infer model run`."""

from __future__ import annotations

import re
import time

from _dream.errors import DreamError, Json
from _dream.privacy.secrets import mask

from .evidence import PLUGIN_ID, Agent, agent_setting, installed_version, setting
from .releases import release_of
from .replies import ask, dig

_SCHEMA = "signal-dreaming.reply.v1"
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


def complete(prompt: str, model: str | None, seconds: float, agent: Agent | None) -> str:
    """Return the model's whole reply. Raises MODEL_FAILED, with the host's words, `timedOut` and `too_long`."""
    prompt = prompt.encode("utf-8", "replace").decode().replace("\0", " ")
    deadline = time.monotonic() + seconds
    command = (PLUGIN_ID, "complete", "--seconds", str(seconds), *_options(model, agent))
    try:
        [reply] = ask(command, seconds=seconds, stdin=prompt)
        answer = reply.object()
        if answer.get("schema") != _SCHEMA:
            answer = {"timedOut": True} if reply.timed_out else _infer(prompt, model, agent, deadline)
    except DreamError as error:
        raise DreamError("MODEL_FAILED", error.message, error.next_step, timedOut=False, too_long=False) from None
    text, words = str(answer.get("text") or "").strip(), answer.get("error") or "the reply was empty"
    if answer.get("timedOut"):
        words = f"no reply came in {seconds} s"
    elif answer.get("cutOff"):
        words = "the reply was cut off at the model's limit"
    elif text:
        return text
    words = mask(" ".join(str(words).split())[-2000:])[-300:].rstrip(".")
    too_long, remedy = next(row[1:] for row in _CAUSES if re.search(row[0], words.lower()))
    timed_out = bool(answer.get("timedOut"))
    message = f"The request to the model failed: {words}."
    raise DreamError("MODEL_FAILED", message, remedy, timedOut=timed_out, too_long=too_long or timed_out)


def _infer(prompt: str, model: str | None, agent: Agent | None, deadline: float) -> Json:
    """Ask without the plugin, and answer as it would. The prompt is an argument until the host hides it."""
    if model and "/" not in model:  # an alias, which this command does not resolve
        known = agent_setting(ask(setting("agents"))[0].object(), agent.id if agent else None, "models") or {}
        model = next((name for name in known if str(dig(known, name, "alias")).lower() == model.lower()), model)
    # Any other agent is named even to a host that will refuse, or its notes would reach the default one's model.
    if agent and agent.is_default and not release_of(installed_version()).infer_takes_agent:
        agent = None
    command = ("infer", "model", "run", "--prompt", prompt, "--json", *_options(model, agent))
    [reply] = ask(command, seconds=max(0.1, deadline - time.monotonic()))
    texts = [dig(output, "text") or "" for output in reply.object().get("outputs") or []]
    return {"text": "\n".join(texts), "error": reply.failure(), "timedOut": reply.timed_out}


def _options(model: str | None, agent: Agent | None) -> list[str]:
    return [*(["--model", model] if model else []), *(["--agent", agent.id] if agent else [])]
