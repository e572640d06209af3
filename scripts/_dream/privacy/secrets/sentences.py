"""Values that only share a sentence with a cue: "Ben read out the password on the phone, it's ...".

Two things are weighed: how much the value looks like a credential, and how plainly the sentence offers it as one. The
more there is of one, the less is needed of the other.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from . import values
from .languages import ROLES, SPACED_CUES, among, words
from .scan import MUTED_MASK, Cue, Secret, compiled
from .values import LIKELY, NAME, ODD, WORD

# How the sentence holds a value: as the name of something else, loosely, set off beside the cue, or as the cue's own.
_NAMED, _LOOSE, _BESIDE, _OFFERED = range(4)
_REACH = 90  # characters between a cue and its value
_SHORTEST_TOKEN = 20
_MOST_CUES = 3  # that are tried on each side of a value

_QUOTED_WORDS = r"""(?<=["'`“„「])[a-zäöüß]{3,12}(?: [a-zäöüß]{3,12}){2,23}(?=["'`”“」])"""
_WORD = r"[\w!#$%&*+@^~=?./:¡-ɏ€-]+"
_CANDIDATE = _QUOTED_WORDS + "|" + _WORD + r"(?:[][(){}<>;]" + _WORD + ")*"
_LOCK_CODE = r"\b{{lock}}[ -]?code|(?:(?<![a-z] )\b|\b{{again}} )code {{about}} (?:\w+ ){0,3}{{lock}}"
_SENTENCE_END = r"[.!?](?<!\d\.)\s|[。！？]"
_ENDS_CLAUSE = r"[*`\"”“]*\s?(?:[,.;)，。；）(（]|$)"
_CLAUSE_END = frozenset(",;，；()（）—–")
_SETS_OFF = frozenset(",，(（—–-/")
_SIGNS = frozenset([":", "：", "→", "->", "=>"])
_LINKING = "says lists filler about again change into use also joins grammar label"
_NO_NOUNS = "says lists filler about again into also joins grammar"


class _Value(NamedTuple):
    start: int
    end: int
    text: str
    quoted: bool
    before: str  # in lower case, as far as the sentence and the reach go
    after: str


def in_line(
    text: str, lower: str, start: int, end: int, spoken: Sequence[Cue], announced: Sequence[Secret]
) -> Iterator[Secret]:
    """Return the values near a cue on the line from `start` to `end`, other than those already `announced`."""
    cues = list(_usable(spoken, text, lower, start, end))
    starts = [cue.start for cue in cues]
    # A cue has one value, so what is found or already masked stands between it and any other.
    taken = [secret.start for secret in announced]
    for at, stop in _candidates(text, start, end) if cues else ():
        near = _within_reach(cues, bisect_left(starts, at), at, stop)
        known = bisect_left(taken, at)
        if not near or taken[known : known + 1] == [at]:
            continue
        if not (grade := _grade(text[at:stop])) and stop - at < _SHORTEST_TOKEN:
            continue
        value = _in_sentence(text, lower, at, stop, start, end)
        for cue in near:
            spent = cue.start < at and ((known and taken[known - 1] > cue.start) or MUTED_MASK in lower[cue.end : at])
            if (grade == ODD or not spent) and (
                kind := _kind(cue, text[cue.end : min(end, cue.end + 20)], value, grade)
            ):
                yield Secret(kind, at, stop)
                break


def _candidates(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for match in _words_of(text, start, end):
        word, at = match[0], match.start()
        if not 4 <= len(word) <= 200 or "://" in word:
            continue
        if pair := compiled(r"[a-z][\w.@-]*[:/](?=[^:/]{6,}$)").match(word):  # "admin/..."
            word, at = word[pair.end() :], at + pair.end()
        at += len(word) - len(word.lstrip("*"))
        word = word.lstrip("*").rstrip(".:*?")
        # A plain word is nearly always prose, unless it ends a clause.
        if len(word) >= 4 and not (word.isalpha() and word[1:].islower() and _goes_on(text, at + len(word), end)):
            yield at, at + len(word)


def _words_of(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """Brackets part words, except in a generated password."""
    for match in compiled(_CANDIDATE).finditer(text, start, end):
        if match[0].isalnum() or " " in match[0] or values.is_scrambled(match[0]):
            yield match
        else:
            yield from compiled(_WORD).finditer(text, *match.span())


def _goes_on(text: str, at: int, end: int) -> bool:
    return compiled(r" (?!as |als |is the |was the |ist das |war das )\w").match(text, at, end) is not None


def _grade(value: str) -> int:
    if value.isdigit():
        return NAME if len(value) <= 12 else values.UNLIKE
    if " " in value:
        return WORD if among(_LINKING).isdisjoint(value.split()) else values.UNLIKE
    return values.likeness(value)


def _usable(cues: Sequence[Cue], text: str, lower: str, start: int, end: int) -> Iterator[Cue]:
    may_hold_token = max(map(len, text[start:end].split())) >= _SHORTEST_TOKEN
    for at, after, word, role in cues:
        if role == "pass" or text[at:after] in ("pin", "Pin") or (role in ("token", "key") and not may_hold_token):
            continue
        if role == "code":
            around = lower[max(start, at - 20) : min(end, after + 40)]
            if not (any(lock in around for lock in words("lock")) and compiled(_LOCK_CODE).search(around)):
                continue
            role = "pin"
        yield Cue(at, after, word, role)


def _is_topic(cue: str, after: str) -> bool:
    """A cue is only the topic when another noun follows it: "password file", "Passwort-Reset", "密码框"."""
    if after.startswith(words("topic")) or compiled(r"[-_][A-Za-z]").match(after):
        return True
    if compiled(r" {{change}}:").match(after):
        return False
    following = cue.split()[-1] in SPACED_CUES and compiled(r" ([a-z]+)(?![^ ,.:;])").match(after)
    return bool(following and following[1] not in among(_NO_NOUNS) and not following[1].endswith(("ed", "ly")))


def _in_sentence(text: str, lower: str, at: int, stop: int, start: int, end: int) -> _Value:
    quoted = at > start and values.QUOTES.get(text[at - 1]) == text[stop : stop + 1]
    before = lower[max(start, at - 2 * _REACH) : at]
    after = lower[stop : min(end, stop + 2 * _REACH)]
    return _Value(at, stop, text[at:stop], quoted, before, after)


def _pieces(text: str) -> list[str]:
    """Cut into words and signs. Chinese falls into the table's words and single characters."""
    found: list[str] = compiled(_piece()).findall(text)
    return found


@cache
def _piece() -> str:
    phrases = [word for word in words("filler") if " " in word]
    chinese = [word for word in words(_LINKING + " unit") if len(word) > 1 and word >= "一"]
    return "|".join([*phrases, "[-=]>", r"[\wß-ÿ]+(?:[.@'-]+\w+)*", *chinese, r"""[^\s*`"'“”„‘’「」«»]"""])


def _within_reach(cues: Sequence[Cue], position: int, start: int, end: int) -> list[Cue]:
    """The cues before a value, nearest first, and then those after it."""
    earlier = [cue for cue in cues[max(0, position - _MOST_CUES) : position] if 0 <= start - cue.end <= _REACH]
    later = [cue for cue in cues[position : position + _MOST_CUES] if 0 <= cue.start - end <= _REACH]
    return [*reversed(earlier), *later]


def _is_secret_number(value: _Value, role: str, hold: int) -> bool:
    is_year = len(value.text) == 4 and value.text.startswith(("19", "20"))
    needed = _BESIDE if not is_year and (role == "pin" or len(value.text) >= 6) else _OFFERED
    return hold >= needed and not compiled(r" ?{{unit}}|[,.]\d").match(value.after)


def _is_token_after(value: _Value, role: str, hold: int) -> bool:
    """Whether it is a token. A "key" is many things, so its value has to end the clause."""
    is_plain = role == "token" or bool(compiled(_ENDS_CLAUSE).match(value.after))
    return is_plain and _is_token(value.text, role, hold)


def _kind(cue: Cue, after_cue: str, value: _Value, grade: int) -> str | None:
    """Return the kind of credential that `cue` makes of `value`, if any."""
    is_earlier = cue.start < value.start
    if is_earlier:
        between = value.before[len(value.before) - (value.start - cue.end) :]
        hold = _hold_after_cue(value, _pieces(between))
    else:
        between = value.after[: cue.start - value.end]
        hold = _hold_before_cue(value, between)
    if compiled(_SENTENCE_END).search(between) and hold != _OFFERED:  # As in "Reset the PIN. It is now ..."
        return None
    if cue.role in ("login", "enter"):
        return "password" if _opens_a_login(value, grade, cue) else None
    if is_topic := _is_topic(cue.word, after_cue):
        hold = min(hold, _LOOSE)
    if cue.role in ("token", "key"):
        return "token" if _is_token_after(value, cue.role, hold) else None
    if not grade:
        return None
    if value.text.isdigit():
        return cue.role if _is_secret_number(value, cue.role, hold) else None
    if cue.role == "pin" or (is_topic and value.text.isalnum()):
        return None
    if grade == WORD:
        return "password" if hold >= _BESIDE and _stands_out(value, hold, is_earlier) else None
    return "password" if hold >= {NAME: _OFFERED, LIKELY: _BESIDE, ODD: _LOOSE}[grade] else None


def _hold_after_verb(said: list[str]) -> int:
    """The verb or sign is the last of what is said between the cue and the value."""
    clause = _last_clause(said[:-1])
    if clause and clause[-1] in among("label") and clause[-1] not in among("user"):
        return _NAMED
    # The verb belongs to the cue if no other clause has begun, or if that clause only points back at the cue.
    if len(clause) == len(said) - 1:
        return _OFFERED
    if not among("again change says").issuperset(clause):
        return _LOOSE
    return _BESIDE if said[-1] in among("use") else _OFFERED


def _hold_after_cue(value: _Value, between: list[str]) -> int:
    said = [piece for piece in between if piece not in among("filler")]
    lead = said[-1] if said else ""
    if compiled(r"[的里]|'s").match(value.after):
        return _NAMED
    if said in (["("], ["（"]) and compiled(r"[)）](?![:：*])").match(value.after):
        return _OFFERED
    if lead in among("into") and _last_clause(said) == said and _tells_of_a_change(value):
        return _BESIDE if lead == "in" and not value.quoted else _OFFERED  # "In" more often says where.
    if lead in _SIGNS or lead in among("says use change"):
        return _hold_after_verb(said)
    if lead in among("label into"):
        return _NAMED
    ends_clause = compiled(_ENDS_CLAUSE).match(value.after)
    return _BESIDE if ends_clause and (lead in _SETS_OFF or among("again").issuperset(_last_clause(said))) else _LOOSE


def _tells_of_a_change(value: _Value) -> bool:
    return not among("change").isdisjoint(_pieces(value.before + " " + value.after[:30]))


def _last_clause(pieces: list[str]) -> list[str]:
    """What follows the last break. An aside that is closed again is no break."""
    if pieces and pieces[-1] in ")）,，" and any(piece in "(（,，" for piece in pieces[:-1]):
        return pieces
    breaks = [
        at for at, piece in enumerate(pieces) if piece in _CLAUSE_END or piece in ".。" or piece in among("joins")
    ]
    return pieces[breaks[-1] + 1 :] if breaks else pieces


def _hold_before_cue(value: _Value, between: str) -> int:
    lead = _pieces(value.before[-24:])[-1:]
    if not among("label").isdisjoint(lead):
        return _NAMED
    naming = compiled(r"[*`\"”“' ]{0,4}{{names}}").match(between)
    rest = _pieces(between[naming.end() :]) if naming else []
    if naming and _last_clause(rest) == rest and among("about says also").isdisjoint(rest) and len(rest) <= 10:
        return _OFFERED
    return _LOOSE


def _is_first_of_pair(before: str, name: str, after: str) -> bool:
    """As the name is in "with ada / ..."."""
    is_name = name[:1].isascii() and name[:1].isalnum() and name not in ROLES and name not in among(_LINKING)
    is_introduced = before in among("also use says lists user") or before in _SIGNS or before in ("as", "als")
    return is_name and is_introduced and (after in among("also") or after in "/,:")


def _opens_a_login(value: _Value, grade: int, cue: Cue) -> bool:
    """A login takes a name too, so a value must be the second of a pair, or look like nothing but a password."""
    if grade < NAME or len(value.text) < 6 or compiled(r" ?{{unit}}").match(value.after):
        return False
    pieces = ["", "", "", *_pieces(value.before[-60:])]
    third, name, lead = pieces[-3:]
    is_password = grade >= LIKELY or value.text.isdigit() or cue.role == "login" or "@" in name
    if is_password and _is_first_of_pair(third, name, lead):
        return True
    is_tool = lead in among("also use") or lead in _SIGNS or lead in among("says") or lead == "/"
    takes_no_name = cue.start < value.start and compiled("unlock|decrypt|entsperr|解锁").search(value.before[-_REACH:])
    return is_tool and grade >= (LIKELY if takes_no_name else ODD)


def _is_token(value: str, role: str, hold: int) -> bool:
    if not values.is_token(value, role, _SHORTEST_TOKEN) or not compiled(r"(?=.*\d)[\w+/=]+").fullmatch(value):
        return False
    return hold >= (_OFFERED if role == "key" and value.islower() else _BESIDE)


def _stands_out(value: _Value, hold: int, follows_cue: bool) -> bool:
    """A plain word is a value only in quotes, at the end of a Chinese clause, or as what a password was changed to."""
    if value.before.rstrip()[-1:] >= "一":
        return len(value.text) >= 8 and compiled(r" ?(?:[，。；了]|$)").match(value.after) is not None
    is_new = follows_cue and not among("into").isdisjoint(_pieces(value.before[-24:])[-1:])
    return hold == _OFFERED and (value.quoted or (is_new and len(value.text) >= 8))
