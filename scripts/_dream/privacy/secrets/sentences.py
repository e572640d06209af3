"""Values that only share a sentence with a cue: "Ben read out the password on the phone, it's ...".

Two things are weighed: how much the value looks like a credential, and how plainly the sentence offers it as one. The
more there is of one, the less is needed of the other.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from . import values
from .cues import MUTED_MASK, ROLES, Cue
from .languages import ENGLISH, among, compiled
from .values import LIKELY, NAME, ODD, WORD, Secret

# How the sentence holds a value: as the name of something else, loosely, set off beside the cue, or as the cue's own.
_NAMED, _LOOSE, _BESIDE, _OFFERED, _NEVER = range(5)
_REACH = 90  # characters between a cue and its value
_SHORTEST_TOKEN = 20

_QUOTED_WORDS = r"""(?<=["'`“„「])[a-zäöüß]{3,12}(?: [a-zäöüß]{3,12}){2,23}(?=["'`”“」])"""
_WORD = r"[\w!#$%&*+@^~=?./:¡-ɏ€-]+"
_CANDIDATE = _QUOTED_WORDS + "|" + _WORD + r"(?:[][(){}<>;]" + _WORD + ")*"
_LINKING = "says lists filler about again change into use also joins grammar label"
# A word or a sign. Chinese falls into the table's words and single characters.
_PIECE = r"(?=\w+ ){{filler}}|[-=]>|[\wß-ÿ]+(?:[.@'-]+\w+)*|{{" + _LINKING + r""" unit}}|[^\s*`"'“”„‘’「」«»]"""
_ENDS_CLAUSE = r"[*`\"”“]*\s?(?:[,.;)，。；）(（]|$)"
_GOES_ON = r" (?!al?s |(?:is|was) the |(?:ist|war) das )\w"
_NOUN = r" (?!{{says lists filler about again into also joins grammar}}|{{change}}:)[a-z]+(?<!ed|ly)(?![^ ,.:;])"
_SIGNS = {":", "：", "→", "->", "=>"}


class PossibleValue(NamedTuple):
    start: int
    end: int
    text: str
    grade: int
    before: str  # in lower case
    after: str


def candidates(line: str, lower: str) -> list[PossibleValue]:
    """Return the words of a line that could be a credential."""
    found = []
    for start, word in _words(line):
        if pair := compiled(r"[a-z][\w.@-]*[:/](?=[^:/]{6,}$)").match(word):  # "admin/..."
            word, start = word[pair.end() :], start + pair.end()
        start += len(word) - len(word.lstrip("*"))
        word = word.lstrip("*").rstrip(".:*?")
        end = start + len(word)
        # A plain word is nearly always prose, unless it ends a clause.
        if word.isalpha() and word[1:].islower() and compiled(_GOES_ON).match(line, end):
            continue
        grade = values.likeness(word)
        if " " in word:
            grade = WORD if among(_LINKING).isdisjoint(word.split()) else values.UNLIKE
        if "://" not in word and len(word) >= 4 and (grade or word.isdigit() or len(word) >= _SHORTEST_TOKEN):
            before = lower[max(0, start - 2 * _REACH) : start]
            found.append(PossibleValue(start, end, word, grade, before, lower[end : end + 30]))
    return found


def _words(line: str) -> Iterator[tuple[int, str]]:
    """Yield each word with its start. Brackets part words, except in a generated password."""
    for match in compiled(_CANDIDATE).finditer(line):
        is_whole = match[0].isalnum() or " " in match[0] or values.is_scrambled(match[0])
        for word in [match] if is_whole else compiled(_WORD).finditer(line, *match.span()):
            if 4 <= len(word[0]) <= 200:
                yield word.start(), word[0]


def near(line: str, lower: str, cue: Cue, found: list[PossibleValue], has_value: bool) -> Iterator[Secret]:
    """Yield those of a line's candidates that a cue makes a credential."""
    reach = 200 if cue.role == "foreign" else _REACH
    for value in found[bisect_left(found, (cue.start - reach - 200,)) : bisect_left(found, (cue.end + reach + 1,))]:
        follows = value.start >= cue.end
        if not follows and not 0 <= cue.start - value.end <= reach:
            continue
        between = lower[cue.end : value.start] if follows else lower[value.end : cue.start]
        hold = _hold(line, cue, value, between)
        if follows and cue.role != "foreign" and (has_value or MUTED_MASK in between):  # A cue has one value.
            hold = min(hold, _LOOSE)
        if hold >= _hold_needed(cue.role, value, follows):
            yield Secret(values.KINDS.get(cue.role, "password"), value.start, value.end)


def _is_topic(line: str, cue: Cue) -> bool:
    """A cue is only the topic when another noun follows it: "password file", "Passwort-Reset", "密码框"."""
    # German and Chinese leave no space in a compound.
    if line[cue.start : cue.end].lower() in ENGLISH and compiled(_NOUN).match(line, cue.end):
        return True
    return bool(compiled(r"{{topic}}|[-_][A-Za-z]").match(line, cue.end))


def _hold_needed(role: str, value: PossibleValue, follows_cue: bool) -> int:
    """Return the least hold by which a value that looks like this one is a credential."""
    text = value.text
    if role in ("token", "key"):
        if not values.is_token(text, role, _SHORTEST_TOKEN) or not compiled(r"(?=.*\d)[\w+/=]+").fullmatch(text):
            return _NEVER
        if role == "key" and not compiled(_ENDS_CLAUSE).match(value.after):  # A "key" is many things.
            return _NEVER
        return _OFFERED if role == "key" and text.islower() else _BESIDE
    if role in ("login", "enter", "foreign") and value.grade < NAME:
        return _NEVER
    if text.isdigit():
        if len(text) > 12 or compiled(r" ?{{unit}}|[,.]\d").match(value.after):
            return _NEVER
        is_year = len(text) == 4 and text.startswith(("19", "20"))
        return _BESIDE if not is_year and (role == "pin" or len(text) >= 6) else _OFFERED
    if role == "pin":
        return _NEVER
    if value.grade != WORD:
        return {NAME: _OFFERED, LIKELY: _BESIDE, ODD: _LOOSE}.get(value.grade, _NEVER)
    # A plain word is a value only at the end of a Chinese clause, in quotes, or as what a password was changed to.
    if value.before.rstrip()[-1:] >= "一":
        return _BESIDE if len(text) >= 8 and compiled(r" ?(?:[，。；了]|$)").match(value.after) else _NEVER
    is_new = follows_cue and len(text) >= 8 and _last_pieces(value)[-1] in among("into")
    return _OFFERED if is_new or _is_quoted(value) else _NEVER


def _hold(line: str, cue: Cue, value: PossibleValue, between: str) -> int:
    """Return how plainly the sentence offers a value as the cue's."""
    follows_cue = value.start >= cue.end
    is_one_sentence = not compiled(r"[.!?](?<!\d\.)\s|[。！？]").search(between)
    if cue.role == "foreign":
        return _OFFERED if follows_cue and is_one_sentence else _NAMED
    if cue.role in ("login", "enter"):
        return _hold_in_a_login(cue, value) if is_one_sentence else _NAMED
    hold = _hold_after_cue(value, between) if follows_cue else _hold_before_cue(value, between)
    if not is_one_sentence and hold != _OFFERED:  # As it is in "Reset the PIN. It is now ..."
        return _NAMED
    if _is_topic(line, cue):
        return _NAMED if value.text.isalnum() else min(hold, _LOOSE)
    return hold


def _hold_after_cue(value: PossibleValue, between: str) -> int:
    pieces = [piece for piece in _pieces(between) if piece not in among("filler")]
    said, lead = pieces[:-1], "".join(pieces[-1:])
    clause = _last_clause(said)
    if compiled(r"[的里]|'s").match(value.after):
        return _NAMED
    if pieces in (["("], ["（"]) and compiled(r"[)）](?![:：*])").match(value.after):
        return _OFFERED
    if (
        lead in among("into")
        and clause == said
        and not among("change").isdisjoint(_pieces(f"{value.before} {value.after}"))
    ):
        return _BESIDE if lead == "in" and not _is_quoted(value) else _OFFERED  # "In" more often says where.
    if lead in _SIGNS or lead in among("says use change"):
        if clause and clause[-1] in among("label") and clause[-1] not in among("user"):
            return _NAMED
        # The verb belongs to the cue if no other clause has begun, or if that clause only points back at the cue.
        if clause != said and not among("again change says").issuperset(clause):
            return _LOOSE
        return _BESIDE if clause != said and lead in among("use") else _OFFERED
    if lead in among("label into"):
        return _NAMED
    is_set_off = lead in tuple(",，(（—–-/") or among("again").issuperset(_last_clause(pieces))
    return _BESIDE if is_set_off and compiled(_ENDS_CLAUSE).match(value.after) else _LOOSE


def _hold_before_cue(value: PossibleValue, between: str) -> int:
    if _last_pieces(value)[-1] in among("label"):
        return _NAMED
    naming = compiled(r"[*`\"”“' ]{0,4}{{names}}").match(between)
    rest = _pieces(between[naming.end() :]) if naming else []
    if naming and _last_clause(rest) == rest and among("about says also").isdisjoint(rest) and len(rest) <= 10:
        return _OFFERED
    return _LOOSE


def _hold_in_a_login(cue: Cue, value: PossibleValue) -> int:
    """A login takes a name too, so a value must be the second of a pair, or look like nothing but a password."""
    opener, name, lead = _last_pieces(value)
    is_name = name[:1].isascii() and name[:1].isalnum() and name not in ROLES and name not in among(_LINKING)
    is_opened = opener in among("also use says lists user") or opener in _SIGNS or opener in ("as", "als")
    if is_name and is_opened and (lead in among("also") or lead in ("/", ",", ":")):
        return _OFFERED if cue.role == "login" or "@" in name else _BESIDE
    if not (lead in among("also use says") or lead in _SIGNS or lead == "/"):
        return _NAMED
    takes_no_name = cue.start < value.start and compiled("unlock|decrypt|entsperr|解锁").search(value.before[-_REACH:])
    return _BESIDE if takes_no_name and value.grade >= LIKELY else _LOOSE


def _is_quoted(value: PossibleValue) -> bool:
    return values.QUOTES.get(value.before[-1:]) == value.after[:1]


def _pieces(text: str) -> list[str]:
    found: list[str] = compiled(_PIECE).findall(text)
    return found


def _last_pieces(value: PossibleValue) -> list[str]:
    """Return the three pieces before a value."""
    return ["", "", "", *_pieces(value.before[-60:])][-3:]


def _last_clause(pieces: list[str]) -> list[str]:
    """Return what follows the last break. An aside that is closed again is no break."""
    if pieces and pieces[-1] in ")）,，" and any(piece in "(（,，" for piece in pieces[:-1]):
        return pieces
    breaks = [at for at, piece in enumerate(pieces) if piece in ",;，；()（）—–.。" or piece in among("joins")]
    return pieces[breaks[-1] + 1 :] if breaks else pieces
