"""The small words by which a text hedges, sets a condition or denies, and by which its language is known."""

from __future__ import annotations

import re

from _dream.markdown import words

# What makes a statement a mere idea.
PROPOSES = (
    r"\b(?:maybe|perhaps|might|(?:we|i) could(?!n)|suggest(?:s|ed)|propos(?:es|ed)(?= (?:that|to|we"
    r"|an?|\w+ing)\b)|floated|wonder(?:s|ed)"
    r"|thinking (?:of|about)(?= \w+ing\b)|considering|an option|one option|idea|plan(?:s|ning) to"
    r"|asked (?:if|whether)|tentative\w*|undecided|not (?:yet )?decided"
    r"|vielleicht|eventuell|überleg\w+|vorschlag|vorgeschlagen|schl[äu]gt? .{0,80} vor|könnten|erwäg\w+|idee"
    r"|propon\w+|propuso|propõe|propôs|sugi?[eg]\w*r\w+|suggèr\w+|quizás?|talvez|peut-être|envisage\w*"
    r"|предл[оа]\w+|может быть|возможно)\b"
    r"|提议|建议|考虑|想法|要不|也许|或许|可能|提案|検討|かもしれ|제안|검토"
)
# Any sign that a statement is not settled. It is wide, since one of these is enough to lift a doubt.
LEAVES_OPEN = (
    rf"{PROPOSES}|\?|\b(?:may|could|would|if|whether|possib|probab|likely|consider|propos|suggest"
    r"|recommend|advi[sc]|plan"
    r"|want|wish|hop|intend|interest|explor|think|thought|pending|open|unsure|option|idea|lean|weigh|await|ask|request"
    r"|will\b|going to|due|schedul|expect|to be|candidate|to-?do|need|should|not|no\b|yet|draft|aim|goal"
    r"|möchte|will\b.*en\b|wollen|könnt|ob\b|offen|noch|plan|geplant|rät|empf|nicht"
    r"|quiere|quer|veut|souhait|pod[re]|pourr|pendiente|pendente|хоч|мож|план|совет|дума)"
    r"|[想拟待未或若]|打算|计划|希望|是否|予定|案|예정|고려|미정"
)
SETTLES = (
    r"\b(?:decided|agreed|approved|confirmed|settled|accepted|went with|said yes|let's|go ahead|did it|done"
    r"|beschlossen|entschieden|zugestimmt|einverstanden)\b(?<!not decided)(?<!yet decided)|决定了|同意|定了|通过|采纳"
)
INSISTS = (
    r"\b(?:important|critical|crucial|warning|careful|remember|make sure|be sure|only|no|not|stop"
    r"|avoid|every|whenever|allerg\w+"
    r"|(?:has|have|needs?) to|insist\w*|forbid\w*|wichtig|achtung|nicht|kein\w*|nur|jede\w*)\b"
    r"|n['’]t\b|[不别禁每]|重要|注意|一定"
)
REPEATS = r"\b(?:every|each|daily|weekly|jede[nrs]?|täglich)\b|每|['’]s\b"
# What limits a statement: the clause that it opens is part of the fact.
LIMITS = (
    r"\b(?:only (?:if|when|after|once|with|for|until|on|in)|but only|unless|except|provided"
    r"|as long as|on condition|never"
    r"|nur (?:wenn|mit|bis|nach|für|bei)|aber nur|außer|sofern|solange|höchstens|nie"
    r"|solo si|sólo|salvo|excepto|siempre que|exceto|desde que|sauf|seulement|à condition|только|кроме|при условии)\b"
    r"|除非|除了|前提|仅限|只有|只限|但[是要必需须只]|限り|ただし|한해|경우에만"
)
KEEPS_LIMIT = (
    rf"{LIMITS}|\b(?:only|if|when|once|after|before|until|but|not|no|without|exce|exclu|exempt|condition|subject|requir"
    r"|need|must|limit|max|up to|under|below|nur|wenn|falls|bis|erst|kein|nicht|ohne|si|se|если)"
    r"|[仅只须需若除限不要]|のみ|만"
)
DENIES = r"\b(?:not|no longer|never|cannot|nicht|kein\w{0,2}|nie|não|pas|не)\b|n['’]t\b|[不没未]"
# Wide for the same reason as LEAVES_OPEN.
ANY_DENIAL = (
    rf"{DENIES}|\b(?:no|none|nor|neither|nothing|nobody|without|un\w{{4,}}|non|dis\w{{4,}}"
    r"|\w{{3,}}less|only|except\w*|exclu\w+"
    r"|stop\w*|avoid\w*|ban\w*|refus\w+|declin\w+|reject\w*|fail\w*|lack\w*|drop\w*|cancel\w*|scrap\w*|off|out|instead"
    r"|rather|still|pending|until|ohne|nur|sem|sin|sans|без|нет)\b|[无非禁别勿免拒停待仅只]"
)
TITLES = r"(?:Herrn?|Frau|Dr\.?|Prof\.?|Firma|Familie)"

_COMMON = {
    "en": "the and of to is was are for with that it has have not we on at from by be now will my",
    "de": "der die das und ist nicht mit für von den dem ein eine auf im zu wird hat bei nach jetzt wir sind zum zur",
    "es": "el los las y del con por una es al ahora pero su",
    "fr": "le les et des du est pour une au pas avec sur il elle à",
    "pt": "os do da dos das não com uma em é ao na foi",
}
SCRIPTS = {"ja": "[\u3040-\u30ff]", "zh": "[\u3400-\u9fff]", "ko": "[\uac00-\ud7af]", "other": "[\u0370-\u1cff]"}


def has(cue: str, text: str) -> bool:
    return bool(re.search(cue, text.lower()))


def is_common(word: str) -> bool:
    return word in ("she", "they", "our", "his", "her", "user", "owner") or any(
        word in common.split() for common in _COMMON.values()
    )


def language(text: str) -> str:
    """By its script or else its commonest words. Empty for a text in Latin letters that has none of them."""
    for name, letters in SCRIPTS.items() if any(letter > "\u036f" and letter.isalpha() for letter in set(text)) else ():
        if len(re.findall(letters, text)) > max(1, len(text) / 20):
            return name
    own = set(words.tokens(text))
    counts = {name: len(own.intersection(common.split())) for name, common in _COMMON.items()}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] else ""
