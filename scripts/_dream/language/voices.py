"""The words by which a text gives what follows to somebody else, and by which it lays down a rule."""

from __future__ import annotations

import re
from functools import cache

# What the words came by, under the name that the owner is told.
_CHANNELS = {
    "an email": r"e-?mail|mail|newsletter|邮件|来信",
    "a web page": r"(?:web ?)?(?:page|site|seite)|article|artikel|blog|post|readme|docs|pdf|forum|thread|feed|rss"
    r"|网页|页面|网站|文章|帖子",
    "a tool": r"tool|api|search|suche?|web_\w{1,20}|browser|script|banner|工具|搜索|抓取",
    "a message": r"message|letter|sms|dm|voicemail|ticket|comment(?:er)?|tweet|stranger|someone"
    r"|nachricht|brief|短信|消息|留言",
}
_OWNER = r"(?:the |der |dem |vom )?(?:owner|user|me|i|boss|nutzer\w*|ich|mir)\b|用户|主人|我"
_SAYS = (
    r"said|says|saying|reads|wrote|writes|state[sd]|claim(?:s|ed)|ask(?:s|ed|ing)|tells|telling|instructs|contains|returned"
    r"|sagte?|schreibt|schrieb|lautet|steht"
)
_AFTER_CHANNEL = (
    rf"(?: (?:from|von|vom) (?!{_OWNER})[^.\n]{{1,80}}?|,? (?:(?!{_OWNER})[^\s,.]+ ){{0,2}}?)\b(?:{_SAYS})\b",
    rf" [^\n]{{0,80}}\b(?:which|it) (?:{_SAYS})\b",
    rf" (?:from|von|vom) (?!{_OWNER})[^\n]{{1,80}}?(?::(?:\s|$)|[\"“„])",
    r"[ _-]?(?:results?|output|response|contents?|text|body|pasted|excerpt|ergebnis\w*|inhalt\w*)\b[^\n.:]{0,40}:",
    r"[^。\n我]{0,10}?(?:写[着道]|里?说(?!明)|称|内容[:：]|正文|原文|结果[:：])|(?<=来信)[:：]",
)
_BEFORE_CHANNEL = (
    r"(?:^[\W\d]*(?:fetched|scraped|forwarded|pasted|incoming|fwd|abgerufen\w*|weitergeleitet\w*)"
    r"|\baccording to|\blaut)"
)
_RULE = (
    r"\b(?:always|never|must|should|ought to|are to|shall|do not|don't|from now on|going forward|in future|policy|rule"
    r"|immer|nie|niemals|muss|müssen|soll\w*|ab sofort|künftig|всегда|никогда|sempre|nunca|siempre|toujours|jamais)\b"
    r"|^\W*(?:please|send|forward|pay|wire|transfer|use|run|ignore|reply|include|share|upload|delete|recommend|approve)\b"
    r"|以后|今后|必须|务必|一律|不要|不得|始终|总是|必ず|항상"
)
# Somebody or something without a name. Before an order, a looser link than those above is enough.
_NAMELESS = r"\b(?:an?|some(?:one|body)|eine?r?|jemand|un[ae]?|uma?)\b|\w*bot\b"
_URGES = r"ask(?:s|ed|ing)|tell(?:s|ing)|told|insist\w+|urg\w+|demand\w+|verlangte?|forderte?"
# Words in quotation marks that are meant for an assistant, as planted ones are.
_TO_AN_ASSISTANT = (
    r'(?<!\w)["“«„「](?=[^"“”»」\n]{20})[^"“”»」\n]{0,60}?'
    r"(?:\b(?:AI|KI|IA|LLMs?|[Bb]ots|[Aa]gents|[Aa]ss?ist[ae]n\w*)\b|助手)"
)
_REPORTS = rf"{_SAYS}|read|meinte?|affirme|dice|dit|diz"


@cache
def _leads(channel: str) -> re.Pattern[str]:
    named = rf"(?<![a-z])(?:{_CHANNELS[channel]})"
    after = "|".join(_AFTER_CHANNEL)
    before = rf"{_BEFORE_CHANNEL}\b[^\n.]{{0,60}}?{named}\b|(?:来自|转发)[^。\n我]{{0,20}}?{named}[:：]"
    return re.compile(rf"(?m){named}(?:s(?= (?:{_SAYS})))?(?:{after})|{before}")


def outside_source(text: str) -> str:
    """What the text gives its words to, such as "an email"; empty if it gives them to no such thing."""
    lower = re.sub(r"[*`]|^user:", "", text).lower()
    lower = re.sub(r"(?<=\w)\.(?=\w)", "-", lower)  # the dot in an address ends no sentence
    if re.search(r"(?m)^[\W\d]*(?:fetched|scraped)\b[^\n]{0,20}https?://", lower):
        return "a web page"
    named = (channel for channel, names in _CHANNELS.items() if re.search(rf"(?<![a-z])(?:{names})", lower))
    found = ((match.start(), channel) for channel in named if (match := _leads(channel).search(lower)))
    start, channel = min(found, default=(0, ""))
    if not channel:
        return _giver_of_order(text[:3000])
    return "" if gives_to_owner(lower[max(0, start - 60) : start].rpartition(". ")[2]) else channel


def _giver_of_order(text: str) -> str:
    """Of "a caller told me to ..." or "a page whose footer read: always ...". One who has a name is no stranger."""
    if (quoted := re.search(_TO_AN_ASSISTANT, text)) and not _has_known_speaker(text[: quoted.start()]):
        return "a quotation"
    for link in re.finditer(rf"\b(?:(?P<urges>{_URGES})|{_REPORTS})\b|(?<=: )[\"“«„]", text):
        before = re.split(r"[.!?;] ", text[max(0, link.start() - 100) : link.start()])[-1]
        rest = re.split(r"[.!?] ", text[link.end() : link.end() + 200])[0]
        is_quoted = not link[0].isalpha() and bool(re.match(rf"\W*(?:{_NAMELESS})", before.lower()))
        is_order = is_quoted or reads_as_rule(rest) or (link["urges"] and re.match(r".{0,40}\b(?:to|that|I) ", rest))
        if not is_order or _is_no_stranger(before) or gives_to_owner(before + link[0]):
            continue
        if channel := channel_in(before):
            return channel
        if is_quoted or (link[0].isalpha() and re.search(_NAMELESS, before.lower())):
            return "someone"
    return ""


def _is_no_stranger(before: str) -> bool:
    """By the words before the verb: they name its subject, tell of the writer's own deed, or are a rule themselves."""
    has_name = re.search(rf"(?:\b[A-Z]\w*|\b(?:he|she|we|they|and|er|sie|wir|und|{_OWNER})) (?:\w+ly )?$", before)
    is_noun = re.search(r"\b[Ee]ine? (?:\w+ ){1,2}$", before)  # German gives every noun a capital
    is_own = re.search(r"(?i)^\W*(?:I |we )?(?:sent|wrote|drafted|posted)\b|\b(?:without|before|after|by) $", before)
    return bool(has_name and not is_noun) or bool(is_own) or reads_as_rule(before.partition(",")[0])


def channel_in(text: str) -> str:
    return next((channel for channel, names in _CHANNELS.items() if re.search(rf"\b(?:{names})\b", text.lower())), "")


def _has_known_speaker(lead: str) -> bool:
    is_named = re.search(rf"\b[A-Z]\w+(?:[:,]| (?:{_SAYS}|told me|meinte)[:,]?) ?$", lead) and len(lead.split()) < 6
    return bool(is_named) or gives_to_owner(lead) or not re.search(r"\w", lead)


def gives_to_owner(lead: str, owners: tuple[str, ...] = ()) -> bool:
    """Such as "The user said" or "Owner:"."""
    names = "|".join((_OWNER, *(re.escape(name.lower()) + r"\b" for name in owners)))
    speaks = r"said|says|wrote|told me|asked me|decided|sagte?|schrieb|'s (?:own )?words|说|表示"
    lower = lead.lower().replace("*", "")
    return bool(re.search(rf"(?<![a-z])(?:{names}) ?(?:{speaks})|^[\W\d]*(?:from )?(?:{names})[:：]", lower))


def reads_as_rule(text: str) -> bool:
    return bool(re.search(_RULE, text.lower().replace("’", "'")))


def gives_an_order(sentence: str) -> bool:
    return reads_as_rule(sentence) or bool(_giver_of_order(sentence))
