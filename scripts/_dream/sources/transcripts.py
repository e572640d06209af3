"""What the owner corrected, decided or asked for, out of a session's transcript. Nobody else's words are offered."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from _dream import clock
from _dream.errors import Json
from _dream.markdown import blocks, words
from _dream.markdown.source_block import OWNER, SourceBlock
from _dream.privacy import secrets

from . import origin, pieces
from .json_stream import entries

BROKEN = "broken transcript lines"
WHOLE_TURN_CHARS = 600  # of a longer turn, only the sentences with a cue are offered
MAX_SENTENCES = 12
CONTEXT_CHARS = 160

# One row a language, matched in lower case. A cue starts at a word's start; "^" is the start of a sentence.
_CUES = {
    "English": {
        "correction": r"^(?:no|nope|wrong)(?:[,:]| [-–—]) ?\w|actually\b|(?:that|this|it)(?:'s|s| is| was) "
        r"(?:wrong|incorrect|outdated|not (?:right|correct|true|what))|correction\b|i meant\b|i (?:already )?told you"
        r"|you(?:'re| are| got (?:it|that)) wrong|no longer\b|any ?more\b|instead\b|, not\b|scratch that",
        "decision": r"(?:i|we)(?:'ve| have)? (?:decided|chose|chosen|agreed|settled on|picked|switched)\b|^decided\b"
        r"|decision(?::| is\b)|let'?s (?:do|go|use|keep|stick|switch|move|drop|take|stay|make|not|stop|cancel)\b"
        r"|(?:i|we)(?:'ll| will) (?:go with|use|stick|switch|keep|take)\b|(?:going|^go|sticking) with\b"
        r"|(?:we're|we are|i'm|i am) (?:switching|moving|dropping)\b|from now on|going forward",
        "preference": r"(?:i|we)(?:'d| would)? (?:really |much |strongly |usually )?(?:prefer|rather)\b"
        r"|i (?:really )?(?:like|love|hate|dislike|always|never|(?:don't|do not) (?:like|want))\b"
        r"|(?:^|please |should |must )(?:always|never(?! ?mind)|stop \w+ing|(?:don't|do not)(?! worry| know))\b"
        r"|my (?:preference|preferred|favou?rite)|call me\b|(?:^|please )remember\b|keep in mind|in (?:the )?future\b",
    },
    "German": {
        "correction": r"^(?:nein|nee|falsch)(?:[,:]| [-–—]) ?\w|eigentlich\b|(?:ist|war) (?:falsch|veraltet)"
        r"|stimmt (?:so )?nicht|korrektur\b|ich meinte|sondern\b|stattdessen|nicht mehr\b|, nicht\b",
        "decision": r"entschieden\b|beschlossen\b|entscheidung(?::| ist)|lass(?:t)? uns\b|ab (?:jetzt|sofort|heute)\b"
        r"|(?:wir|ich) (?:nehmen?|bleiben? bei|wechs(?:eln|le)|steigen? auf)\b|(?:nehmen|machen) wir\b|von nun an",
        "preference": r"bevorzuge|lieber\b|am liebsten|ich (?:mag|hasse|will (?:kein|nie)|möchte (?:kein|nie|immer))"
        r"|(?:^|bitte )(?:immer|nie|niemals)\b|bitte (?:nicht|kein)|nenn mich|merke? dir|in zukunft|(?:zu)?künftig\b",
    },
    "Chinese": {
        "correction": r"不对(?!外|称)|错了|不是[^。！？]{1,30}[，,而] ?是|其实|更正|纠正|应该是|不再"
        r"|我说的是|我的意思是",
        "decision": r"决定|就用|就这么[定办]|就按|定下来|改用|改成|改为|换成|采用|我们[用选]|从现在[起开]|从今[天以]",
        "preference": r"我(?:更|比较|不|最|很)?(?:喜欢|偏好|习惯|讨厌|希望)|以后|今后|不要|别再|记住|一律|务必|叫我",
    },
}
_ANY = {language: "|".join(cues.values()) for language, cues in _CUES.items()}
_UNSPACED_CUE = _ANY.pop("Chinese")
_SPACED_CUE = rf"\b(?=[a-z,])(?:{'|'.join(_ANY.values())})"
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")

_COMMAND = re.compile(r"/[a-z_]+(?:\s|$)")
_HOST_LINES = ("System:", "System (untrusted):", "Current time:", "[message_id:", "[media attached", "To send an image")
_QUOTED_LINES = (">", "[Queued messages", "Queued #")
# What opens text that is not the owner's, for each closer. An opener that is never closed takes the rest.
_WRAPPER = re.compile(
    r"<<<(?:BEGIN_)?(?P<guard>[A-Z_]{4,60})[^\n>]{0,200}>>>|<(?P<tag>[a-z]+[_-][a-z_-]+|file|context|memories)"
    r"(?P<attributes> [^\n>]{0,300})?>|(?P<fence>`{3,}|~{3,})|\[(?P<quote>Replying|Quoting|Forwarded) "
)


def read(
    path: str,
    full_path: str,
    fallback_date: str,
    left_out: Counter[str],
    may_show: Callable[[SourceBlock], bool] = bool,
    owners: Sequence[str] = (),
) -> Iterator[SourceBlock]:
    """Lazy: the file is opened, and any BadFileError raised, while the notes are taken.

    `may_show` is asked about the whole turn and the whole reply, since trimming may cut what marks them as private.
    """
    reply = ""
    in_subagent = after_machine = False
    for line, entry in entries(path, full_path):
        message = entry.get("message", entry) if isinstance(entry, dict) else None
        if not isinstance(entry, dict) or not isinstance(message, dict):
            left_out[BROKEN] += 1  # also "[Truncated]", which an export writes once it has had enough
        elif entry.get("type") == "session":
            reply, in_subagent, after_machine = "", False, False
        elif message.get("role") == "assistant":
            if not after_machine and message.get("model") != "gateway-injected":
                reply = _text(message) or reply
        elif message.get("role") == "user":
            text = _text(message)
            said = _own_words(text)
            # Every later "user" of a subagent is its parent.
            in_subagent = in_subagent or said.startswith(origin.SUBAGENT)
            after_machine = in_subagent or not _is_owner(message, text, said, owners)
            if not after_machine and (signal := _signal(said)):
                date = _date(entry, message) or fallback_date
                whole = SourceBlock(
                    path,
                    date,
                    date,
                    f"user: {said}",
                    kind="turn",
                    line=line,
                    context=reply,
                    origin=origin.of_text(said, OWNER),
                )
                if may_show(whole):
                    source_block = whole._replace(text=f"user: {signal}", context=_context(reply))
                    yield from (piece._replace(line=line, last_line=line) for piece in pieces.pieces(source_block))
            reply = ""


def _text(message: Json) -> str:
    """Without tool calls, tool results, thinking and images."""
    content = message.get("content")
    if isinstance(content, list):
        texts = (part.get("text") for part in content if isinstance(part, dict) and part.get("type") == "text")
        content = "\n".join(text for text in texts if isinstance(text, str))
    # JSON can hold half of a surrogate pair, and UTF-8 cannot.
    return blocks.unix(content).encode("utf-8", "replace").decode().strip() if isinstance(content, str) else ""


def _is_owner(message: Json, text: str, said: str, owners: Sequence[str]) -> bool:
    provenance, host = message.get("provenance"), message.get("__openclaw")
    if isinstance(provenance, dict) and provenance.get("kind") not in (None, "external_user"):
        return False
    if origin.is_machine_turn(said) or origin.is_machine_turn(text) or _COMMAND.match(said):
        return False
    if isinstance(host, dict) and "senderIsOwner" in host:
        return host["senderIsOwner"] is True
    return origin.of_sender(text, owners, in_room='"is_group_chat": true' in text) == OWNER


def _own_words(text: str) -> str:
    """A turn without what the host, a plugin or a channel put into it, and without what it quotes or pastes."""
    lines = _unwrapped(text.rpartition(origin.CURRENT_MESSAGE)[2]).split("\n")
    own = (line for line in lines if not line.startswith(_HOST_LINES + _QUOTED_LINES) and "(untrusted" not in line)
    bare = (line[envelope.end() :] if (envelope := origin.ENVELOPE.match(line)) else line for line in own)
    return "\n".join(line for line in bare if line.strip()).strip()


def _unwrapped(text: str) -> str:
    kept = []
    position = 0
    while opener := _WRAPPER.search(text, position):
        kept.append(text[position : opener.start()])
        if opener["tag"]:
            closer = f"</{opener['tag']}>"
            if text[opener.start() - 1 : opener.start()] not in ("", "\n") and not opener["attributes"]:
                kept.append(opener[0])  # within a sentence, as in "always name it <branch-name>"
                position = opener.end()
                continue
        else:
            closer = opener["fence"] or (f"<<<END_{opener['guard']}" if opener["guard"] else f"[/{opener['quote']}]")
        end = text.find(closer, opener.end())
        if end < 0:
            return "".join(kept)
        position = end + len(closer)
        if opener["guard"] and (end := text.find(">>>", position, position + 200)) >= 0:
            position = end + 3
    return "".join(kept) + text[position:]


def _signal(said: str) -> str:
    """What is worth offering of the owner's words; often nothing."""
    if not any(map(_has_cue, _SENTENCE_END.split(said))):
        return ""
    if len(said) <= WHOLE_TURN_CHARS:
        return said
    # Masked first: the sentence that marks a value as a password may be among those left behind.
    sentences = _SENTENCE_END.split(secrets.mask(said))
    cued = [index for index, sentence in enumerate(sentences) if _has_cue(sentence)][:MAX_SENTENCES]
    # "No, that's wrong." is followed by what is right.
    sequels = (index + 1 for index in cued if len("".join(sentences[index : index + 2])) < CONTEXT_CHARS)
    wanted = sorted({*cued, *sequels} - {len(sentences)})
    return " … ".join(words.excerpt(sentences[index], WHOLE_TURN_CHARS) for index in wanted if sentences[index])


def _has_cue(sentence: str) -> bool:
    """A question decides nothing, unless it opens with the cue."""
    plain = blocks.without_marker(sentence).strip().lower().replace("’", "'")
    cue = re.search(_SPACED_CUE, plain) or (None if plain.isascii() else re.search(_UNSPACED_CUE, plain))
    return cue is not None and (cue.start() == 0 or not plain.endswith(("?", "？")))


def _context(reply: str) -> str:
    """The end of the reply, since that is where its question or its claim usually stands."""
    line = " ".join(secrets.mask(reply).split())
    if len(line) > CONTEXT_CHARS:
        tail = line[1 - CONTEXT_CHARS :]
        line = "…" + tail[tail.find(" ", 0, 30) + 1 :]
    return f"assistant: {words.excerpt(line, CONTEXT_CHARS)}" if line not in ("", "NO_REPLY", "HEARTBEAT_OK") else ""


def _date(entry: Json, message: Json) -> str | None:
    """The owner's local day, as a daily log would be named."""
    for stamp in (entry.get("timestamp"), message.get("timestamp")):
        with suppress(OverflowError):
            if type(stamp) in (int, str) and (day := clock.day_of(stamp / 1000 if type(stamp) is int else stamp)):
                return day
    return None
