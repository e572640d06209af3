"""Whose words a block holds. Structure makes them outside words; a hint makes them suspect, for the reader to judge."""

from __future__ import annotations

import re
from collections.abc import Sequence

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
_MACHINE = Origin("outside", "an automated message")
_WRAPPED = Origin("outside", "content that the host marked untrusted")

# What words come by, under the name that the owner is told. A miss costs a hint: the reader sees every change anyway.
_CHANNELS = {
    "an email": r"\b(?:e-?)?mail(?:s|ed)?\b|\b(?:newsletter|fwd|forwarded|correo|courriel|письм)|邮件|来信|メール",
    "a web page": r"\b(?:web ?(?:page|site|seite)|page|site|arti[ck]el|article|blog|forum|página|fetched|scraped)s?\b"
    r"|网页|网站|文章",
    "a tool": r"\bsearch results?\b|\btool (?:output|result)|\bweb_(?:fetch|search)|\bsuchergebnis|搜索结果",
    "a message": r"\b(?:group|grupo|gruppe|whatsapp|discord|slack|sms|dm|voicemail|letter|message|nachricht)s?\b"
    r"|群聊|短信|留言",
}
# What follows a channel's name, in the same sentence, when its words come next. "Email: a@b.example" is only a field.
_THEN_WORDS = (
    r"(?:(?![.!?。] ).){0,80}?(?:[:：](?!//|\d|\W?[!-~]{1,200}$)|\b(?:says?|said|reads|sagt|dice)\b|[说称]"
    r'| ["“„«](?:\w+ ){3}|\n [-+] )'  # or a quoted sentence, or a list below it
)
_MAIL_HEADER = re.compile(r"(?im)(?:^\W{0,4}(?:from|von|de|subject|betreff|asunto|objet): .+$\n?(?:.+\n){0,4}?){2}")
# How a quoted message is introduced, from the start of its clause.
_WROTE = re.compile(
    r"(?im)(?:^|(?<=[:：]))[^:：\n]{1,200}?(?:(?<!\bI) wrote\**|(?<!\bich) schrieb\b[^:\n]{0,60}|写道)[:：]"
)
_QUOTED_LINE = re.compile(r"(?m)^[ \t]*(?:[-*+] |\d+[.)] )?>.*")


def is_machine_turn(said: str) -> bool:
    said = said.lstrip('" ')
    bare = said[envelope.end() :] if (envelope := ENVELOPE.match(said)) else said
    return bare.startswith(_MACHINE_TURNS) or ("reply HEARTBEAT_OK" in said and said.count("HEARTBEAT") > 1)


def of_sender(turn: str, owners: Sequence[str], in_room: bool = False) -> Origin:
    """Return who typed a `user` turn, by what the host put before its words."""
    turn = turn.strip()
    if turn.startswith('"'):
        turn = turn.strip('"').replace("\\n", "\n").replace('\\"', '"')  # some hosts write a turn as a JSON string
    metadata, position = [], 0
    while found := _METADATA.match(turn, position):
        metadata.append(found[0])
        position = found.end()
    if is_machine_turn(turn[position:].lstrip()):
        return _MACHINE
    in_room = in_room or '"is_group_chat": true' in "".join(metadata) or CURRENT_MESSAGE in turn
    # The host's own come first. A quoted message has metadata too, and a guest can type more.
    senders = [part for part in metadata if part.lstrip().startswith("Sender")][:1] or metadata[:1]
    fields = dict(reversed(_SENDER_FIELD.findall("".join(senders))))
    known = {owner.casefold().lstrip("@") for owner in owners}
    is_owner = any(value.strip().casefold().lstrip("@") in known for value in fields.values())
    if is_owner or not (in_room or (known and fields)):
        return OWNER
    names = (fields.get(key, "") for key in ("name", "label", "sender", "username", "sender_id", "id"))
    # A guest chooses their own name, and it will stand in memory: one word cannot give an order.
    name = re.search(r"[^\W_]{1,20}", " ".join(names))
    return Origin("outside", f"{name[0] if name else 'someone'} in a {'group' if in_room else 'direct'} chat")


def of_text(text: str, writer: Origin, lead: str = "", owners: Sequence[str] = ()) -> Origin:
    """Return the origin of a text that `writer` wrote down. `lead` is the line above it."""
    if writer.is_outside or WRAPPER in text:
        return writer if writer.is_outside else _WRAPPED
    if quotations := list(_QUOTED_LINE.finditer(text)):
        above = text[: quotations[0].start()].rstrip().rpartition("\n")[2] or lead
        is_given = _is_owners(above, owners) and not _channel(above)
        if is_given and re.fullmatch(r"[\W\d]*[^:：]+[:：]?\W*", above):  # not "Owner: look at this"
            return OWNER
        is_mixed = is_given or text[quotations[-1].end() :].strip()
        return Origin("suspect" if is_mixed else "outside", _channel(above) or "a quotation")
    channel = "an email" if _MAIL_HEADER.search(text) else _channel(text, _THEN_WORDS)
    if not channel and writer.is_trusted and any(not _is_owners(who, owners) for who in _WROTE.findall(text)):
        channel = "a message"
    return Origin("suspect", channel) if channel else writer


def _channel(text: str, followed_by: str = "") -> str:
    lower = re.sub(r"[^\S\n]+", " ", text).replace("*", "").lower()
    return next((name for name, names in _CHANNELS.items() if re.search(f"(?m)(?:{names}){followed_by}", lower)), "")


def _is_owners(line: str, owners: Sequence[str]) -> bool:
    """Whether a line begins as "Owner:" or "[18:02] Marta said" does."""
    names = "|".join(("(?:the )?(?:owner|user)|用户", *map(re.escape, filter(None, owners))))
    return bool(re.match(rf"(?i)[\W\d]*(?:{names})\** ?(?:[:：]|sa(?:id|ys)\b|wrote\b|说)", line))


class LogVoices:
    """Takes the blocks of one log in order, since a session's key, a lead or an open wrapper governs what follows."""

    def __init__(self, owners: Sequence[str]) -> None:
        self._owners = owners
        self._session = ""  # the line with its key
        self._is_wrapped = False  # a closed wrapper was taken out before
        self._above = ""
        self._titled = self._led = ""  # the channel that the headings name, and the one that a lead in them named
        self._is_first = False  # below a heading or a lead

    def of(self, block: Block) -> Origin:
        text = block.text
        if block.level == 1:
            self._session = ""
        elif block.kind == "item" and "Session Key" in text[:20]:
            self._session = self._session or text
        if block.level:
            self._titled = _channel("\n".join(title[:300] for title in block.headings))
        if block.level or block.kind in ("rule", "turn"):
            self._led = ""
        self._is_wrapped |= WRAPPER in text
        origin = _WRAPPED if self._is_wrapped else self._of(block, text)
        if self._is_first and _QUOTED_LINE.match(text):  # the marks show where the outside words end
            self._titled = self._led = ""
        self._above = text.rpartition("\n")[2][-300:]
        is_lead = self._above.rstrip("*_ ").endswith((":", "：")) or bool(_MAIL_HEADER.search(text))
        if is_lead and origin.is_suspect:
            self._led = origin.speaker
        self._is_first = is_lead or bool(block.level)
        return origin

    def _of(self, block: Block, text: str) -> Origin:
        writer = AGENT
        if text.startswith("user:"):
            in_room = bool(re.search(r":(?:group|channel|room):", self._session))
            is_machine = re.search(r":(?:cron|subagent|hook):", self._session)
            writer = _MACHINE if is_machine else of_sender(text.removeprefix("user:"), self._owners, in_room)
        elif all(_is_owners(line, self._owners) for line in re.split(r"\n(?! +\w)", text)):  # a line may be wrapped
            writer = OWNER
        elif channel := self._led or self._titled or _channel(block.label):
            writer = Origin("suspect", channel)
        return of_text(text, writer, self._above, self._owners)
