"""The owner's turns, out of a session's transcript or the plugin's file of a day's chat. The writer judges them."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from _dream import clock
from _dream.errors import BadFileError, Json
from _dream.markdown import blocks, words
from _dream.markdown.source_block import OWNER, Origin, SourceBlock
from _dream.privacy import secrets

from . import marks, origin, pieces, rows

BROKEN = "broken transcript lines"
CONTEXT_CHARS = 120
_CHAT = Origin("suspect", "chat")  # a message that the owner forwards looks like their own

_COMMAND = re.compile(r"/[a-z_]+(?:\s|$)")
_NOT_TYPED = (
    *("System:", "System (untrusted):", "Current time:", "[message_id:", "[media attached", "To send an image"),
    *(">", "[Queued messages", "Queued #"),
)
# Text that is not the owner's, from its opener to its closer. One that is never closed takes the rest.
_WRAPPED = re.compile(
    r"<<<(?:BEGIN_)?(?P<guard>[A-Z_]{4,60})[^\n>]{0,200}>>>.*?(?:<<<END_(?P=guard)[^\n>]{0,200}>>>|\Z)"
    r"|(?:^|(?=<[a-z_-]{1,60} ))<(?P<tag>[a-z]{1,30}[_-][a-z_-]{1,30}|file|context|memories)(?: [^\n>]{0,300})?>"
    r".*?(?:</(?P=tag)>|\Z)"
    r"|(?P<fence>`{3,9}|~{3,9}).*?(?:(?P=fence)|\Z)"
    r"|\[(?P<quote>Replying|Quoting|Forwarded) .*?(?:\[/(?P=quote)\]|\Z)",
    re.DOTALL | re.MULTILINE,
)


def read(path: str, data: bytes, day: str, left_out: Counter[str], owners: Sequence[str] = ()) -> Iterator[SourceBlock]:
    """Yield each of the owner's turns whole, with the whole reply before it. `day` is for a turn with no time."""
    reply = ""
    in_subagent = after_machine = False
    for line, entry in _entries(path, data):
        message = _message(entry) if isinstance(entry, dict) else None
        if not isinstance(entry, dict) or not isinstance(message, dict):
            left_out[BROKEN] += 1  # also "[Truncated]", which an export writes once it has had enough
        elif entry.get("type") == "session":
            reply, in_subagent, after_machine = "", False, False
        elif message.get("role") == "assistant":
            if not after_machine and message.get("model") != "gateway-injected":
                reply = _text(message.get("content")) or reply
        elif message.get("role") == "user":
            text = _text(message.get("content"))
            said = _own_words(text)
            in_subagent = in_subagent or said.startswith(origin.SUBAGENT)  # its every later "user" is its parent
            after_machine = in_subagent or not _is_typed(text, said) or not _is_owner(message, text, owners)
            if said and not after_machine:
                date = _day(entry.get("timestamp") or entry.get("ts")) or _day(message.get("timestamp")) or day
                yield _turn(path, line, date, said, reply, OWNER)
            reply = ""


def read_chat(path: str, data: bytes, owners: Sequence[str]) -> Iterator[SourceBlock]:
    """Yield the turns that the plugin kept, as `read` does. The file is named for their day."""
    day = path.rpartition("/")[2][:10]
    for line, row in enumerate(rows.of_plugin(data), 1):
        text = _text(row.get("text"))
        said = _own_words(text)
        if said and _is_typed(text, said):
            speaker = marks.lowest((marks.of_sender(row, owners), _CHAT))
            yield _turn(path, line, day, said, _text(row.get("reply")), speaker)


def cut(turn: SourceBlock) -> Iterator[SourceBlock]:
    """Yield a turn in pieces, with only the end of the reply: that is where its question or its claim stands."""
    reply = " ".join(secrets.mask(turn.context).split())
    if len(reply) > CONTEXT_CHARS:
        tail = reply[1 - CONTEXT_CHARS :]
        reply = "…" + tail[tail.find(" ", 0, 30) + 1 :]
    context = "" if reply in ("", "NO_REPLY", "HEARTBEAT_OK") else f"assistant: {words.printable(reply)}"
    for piece in pieces.pieces(turn._replace(context=context)):
        # A second "yes" in one day may answer another question. A transcript's keys are fixed, and cannot say so.
        is_answer = turn.origin.kind == "suspect" and reply.endswith(("?", "？"))
        key = words.digest(piece.key + reply)[:12] if is_answer else piece.key
        yield piece._replace(line=turn.line, last_line=turn.line, key=key)


def _turn(path: str, line: int, day: str, said: str, reply: str, speaker: Origin) -> SourceBlock:
    whose = marks.lowest((speaker, origin.of_text(said, OWNER)))
    return SourceBlock(path, day, day, f"user: {said}", kind="turn", line=line, context=reply, origin=whose)


def _entries(path: str, data: bytes) -> Iterator[tuple[int, object]]:
    """Yield the lines of a JSONL file, or the entries of an export's `session-branch.json`."""
    advice = "Name a JSONL file in UTF-8, or the folder that `openclaw sessions export-trajectory` writes."
    if b"\0" in data[:1024]:
        raise BadFileError("NOT_A_TRANSCRIPT", f"{path} is a database, an archive or UTF-16.", advice, file=path)
    with suppress(ValueError, RecursionError, KeyError, TypeError):
        if b'"entries"' in data[:4096]:
            return enumerate(json.loads(data)["entries"], 1)
    return rows.numbered(data)


def _message(entry: Json) -> object:
    """An export's `events.jsonl` keeps it one level down."""
    holder = entry["data"] if str(entry.get("type")).endswith(".message") and "data" in entry else entry
    return holder.get("message", holder) if isinstance(holder, dict) else None


def _text(content: object) -> str:
    """Return a message's words, without tool calls, tool results, thinking, images and what is marked private."""
    if isinstance(content, list):
        texts = (part.get("text") for part in content if isinstance(part, dict) and part.get("type") == "text")
        content = "\n".join(text for text in texts if isinstance(text, str))
    text = pieces.without_private(blocks.unix(content), Counter()) if isinstance(content, str) else ""
    return text.encode("utf-8", "replace").decode().strip()  # JSON can hold half of a surrogate pair, and UTF-8 cannot


def _is_typed(text: str, said: str) -> bool:
    return not (origin.is_machine_turn(said) or origin.is_machine_turn(text) or _COMMAND.match(said))


def _is_owner(message: Json, text: str, owners: Sequence[str]) -> bool:
    provenance, host = message.get("provenance"), message.get("__openclaw")
    if isinstance(provenance, dict) and provenance.get("kind") not in (None, "external_user"):
        return False
    if isinstance(host, dict) and "senderIsOwner" in host:
        return host["senderIsOwner"] is True or host.get("senderId") in owners
    return origin.of_sender(text, owners, in_room='"is_group_chat": true' in text) == OWNER


def _own_words(text: str) -> str:
    """Return a turn without what the host, a plugin or a channel put into it, and without what it quotes."""
    kept = []
    for line in _WRAPPED.sub("", text.rpartition(origin.CURRENT_MESSAGE)[2]).split("\n"):
        envelope = origin.ENVELOPE.match(line)
        if not line.startswith(_NOT_TYPED) and "(untrusted" not in line:
            kept.append(line[envelope.end() :] if envelope else line)
    return "\n".join(line for line in kept if line.strip()).strip()


def _day(stamp: object) -> str:
    """Return the owner's day at an ISO time, or at a time in milliseconds."""
    return clock.day_of(stamp / 1000 if type(stamp) is int and abs(stamp) < 10**15 else stamp)
