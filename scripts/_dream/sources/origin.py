"""Whose words a block holds: the owner's, the agent's, or outside ones. Logs and transcripts both ask here."""

from __future__ import annotations

import re
from collections.abc import Sequence

from _dream.language import voices
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import AGENT, OWNER, Origin

WRAPPER = "<<<EXTERNAL_UNTRUSTED_CONTENT"
CURRENT_MESSAGE = "[Current message - respond to this]"  # what stands before it is the room's earlier talk
# How the host begins a `user` turn that no person typed. The first four never say anything worth keeping.
HOUSEKEEPING = ("A new session was started via", "Read HEARTBEAT.md", "Pre-compaction memory flush", "[cron:")
SUBAGENT = ("[Subagent Context]", "[Subagent Task]")
_MACHINE_TURNS = (
    *HOUSEKEEPING,
    *SUBAGENT,
    *("[Inter-session message]", "[System Message]", "[Internal ", "[OpenClaw ", "OpenClaw runtime context"),
    *("A new session was started", "A scheduled reminder", "An async command", "A background task"),
    *("A subagent task", "A cron job", "The conversation history before"),
)
_METADATA = re.compile(r"\s*[^\n]{0,60}\(untrusted[^)\n]{0,40}\):[ \t]*\n```([^`]{0,20000})```")
_SENDER_FIELD = re.compile(r'"(name|label|sender|username|tag|id|sender_id|e164)": ?"?([^"\n,}]{1,100})')
# `[Telegram Ada id:7 2026-03-04 09:00 UTC]`, which a channel puts before the words.
ENVELOPE = re.compile(r"\[(?=[^\]\n]{0,120}\d{4}-\d\d-\d\d[ T]\d\d:\d\d)[^\]\n]{0,200}\] ?")
_ROOM_KEY = re.compile(r"Session Key\W{1,6}\S*:(?:group|channel|room):")
_MACHINE_KEY = re.compile(r"Session Key\W{1,6}\S*:(?:cron|subagent|hook):")
_MACHINE = Origin("outside", "an automated message")


def is_machine_turn(said: str) -> bool:
    said = said.lstrip('" ')
    bare = said[envelope.end() :] if (envelope := ENVELOPE.match(said)) else said
    return bare.startswith(_MACHINE_TURNS) or ("reply HEARTBEAT_OK" in said and said.count("HEARTBEAT") > 1)


def of_sender(turn: str, owners: Sequence[str], in_room: bool = False) -> Origin:
    """Who typed a `user` turn, by what the host put before its words."""
    turn = turn.strip()
    if turn.startswith('"'):
        turn = turn.strip('"').replace("\\n", "\n").replace('\\"', '"')  # some hosts write a turn as a JSON string
    metadata, position = [], 0
    while found := _METADATA.match(turn, position):
        metadata.append(found[0])
        position = found.end()
    if is_machine_turn(turn[position:].lstrip()):
        return _MACHINE
    if not (in_room or '"is_group_chat": true' in "".join(metadata) or CURRENT_MESSAGE in turn):
        return OWNER
    # The host's own come first. A quoted message has metadata too, and a guest can type more.
    senders = [each for each in metadata if each.lstrip().startswith("Sender")][:1] or metadata[:1]
    fields = dict(reversed(_SENDER_FIELD.findall("".join(senders))))
    known = {owner.casefold().lstrip("@") for owner in owners}
    if any(value.strip().casefold().lstrip("@") in known for value in fields.values()):
        return OWNER
    name = next(
        (fields[key] for key in ("name", "label", "sender", "username", "sender_id", "id") if key in fields), ""
    )
    # A guest chooses their own name, and it will stand in memory.
    name = " ".join(re.findall(r"[^\W_]+", name)[:3])[:30]
    return Origin("outside", f"{name if name and not voices.reads_as_rule(name) else 'someone'} in a group chat")


def of_text(text: str, writer: Origin, lead: str = "", owners: Sequence[str] = ()) -> Origin:
    """A text that quotes or reports outside words counts as outside, all of it. `lead` is the line above it."""
    if writer.is_outside:
        return writer
    if WRAPPER in text:
        return Origin("outside", "content that the host marked untrusted")
    if source := voices.outside_source(text):
        return Origin("outside", source)
    if quotation := re.search(r"(?m)^[ \t]*(?:[-*+] )?>", text):
        above = text[: quotation.start()].rstrip().rpartition("\n")[2] or lead
        return OWNER if voices.gives_to_owner(above, tuple(owners)) else Origin("outside", "a quotation")
    return writer


class LogVoices:
    """Takes the blocks of one log in order, since a session's key, a lead or an open wrapper governs what follows."""

    def __init__(self, owners: Sequence[str]) -> None:
        self.owners = owners
        self._session = ""  # the line with its key
        self._is_wrapped = False
        self._above = ""
        self._led_by = ""  # the outside source that the line above the current list named
        self._by_titles: dict[tuple[str, ...], str] = {}

    def of(self, block: Block) -> Origin:
        text = block.text
        if block.level == 1:
            self._session = ""
        elif block.kind == "item" and "Session Key" in text[:20]:
            self._session = self._session or text
        origin = self._of(block, text)
        self._is_wrapped |= WRAPPER in text  # a closed wrapper was taken out before
        last = text.rpartition("\n")[2][-300:]
        if last.rstrip("*_ ").endswith((":", "：")) and not block.level:
            self._led_by = voices.outside_source(last) or (self._led_by if origin.is_outside else "")
        elif block.level or block.kind in ("rule", "turn") or (block.kind == "item" and not block.label):
            self._led_by = ""
        self._above = last
        return origin

    def _of(self, block: Block, text: str) -> Origin:
        if self._is_wrapped:
            return of_text(WRAPPER, AGENT)
        if block.subjects not in self._by_titles:
            sources = (voices.outside_source(title[:300].rstrip(":：") + ":") for title in block.subjects)
            self._by_titles[block.subjects] = next(filter(None, sources), "")
        if source := self._by_titles[block.subjects] or ("" if block.level or block.kind == "turn" else self._led_by):
            return Origin("outside", source)
        writer = AGENT
        if text.startswith("user:"):
            sender = of_sender(text.removeprefix("user:"), self.owners, bool(_ROOM_KEY.search(self._session)))
            writer = _MACHINE if _MACHINE_KEY.search(self._session) else sender
        return of_text(text, writer, self._above, self.owners)
