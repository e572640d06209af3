"""Values that a cue announces outright: "password: ...", "TOKEN=...", "login demo / ...", a column, a list.

The tie is firm, so almost any value counts, even a plain word.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from . import values
from .languages import OTHER_LABELS, ROLES, among, words
from .scan import NOT_SECRET, Cue, Secret, compiled, line_end, lines_with

_SIGN = r"=>|(?<![a-z])->|->(?= )|:=|[：→|]|=(?!=)|:(?!//)(?:(?<!\d:)|(?!\d))|(?<= )[-–—](?= )"
_CHANGED_TO = "{{change}}(?: (?!in ){{into}}|(?=[为為成]))"
_INTO = r"[^\n,;.:]{0,40}? (?!in ){{into}} "
_LINKING_WORD = r"(?:(?<![\w-])|(?![a-z]))(?:{{says filler}}|" + _CHANGED_TO + r")(?!(?<=[a-z])[\d_-])"
_LINK = "(?:(?:" + _SIGN + "|" + _LINKING_WORD + r")(?:\*\*(?= ))?[ \t]*){1,5}"
_ASIDE = r"[(（][^()]*|{{about}}(?:(?! {{joins}})[^,;.:!?，。]|[.:]\w)*|prod|dev|test|live|\d|短语"
_PAIR = r"{{user}}[*:=：\s]{0,5}[^\s/,;]+ ?(?:[/,;|，]| {{also}})[\s*]*$"
_LOGIN_NAME = r"[^:/,.]{0,40}?[:：\s]\**\s{0,3}`?[\w.@-]{2,60}`?(?: / |/|:(?!//))"
_UNLIKE_A_WORD = r"[\d#$%&*+=@^~]|!.|(?:[a-z][A-Z]{2}.*){2}|^[a-z]+(?:-[a-z]+){2,}$"
_PLAIN_WORDS = r"[a-zß-ɏа-я]{2,12}(?: [a-zß-ɏа-я]{2,12}){3,23}|[A-Z][a-z]{2,11}(?: [A-Z][a-z]{2,11}){3,23}"
_FUNCTION_WORDS = "says lists filler about joins grammar"
_LONGEST_TITLE = 40
_IS = r"\s(?:es|era|será|est|était|é|è|är|jest|je|это|là|adalah)(?: ahora| maintenant| agora| ora)?\s|[はが은는]"
_OTHER_TIE = rf"[^\n.,;:：。、]{{0,40}}?(?: ?[:：=]|\s[-–—]\s|\s(?:is|er|on|to)\s|{_IS})[\s:*]{{0,4}}"
# How adjectives and participles end in those languages: "es incorrecta", "est expiré".
_OTHER_PROSE = r"(?:[ai]d[ao]|[aiu]t[ao]|ct[ao]?e?|ur[ao]|ori[ao]|sm[ao]|ble|ile?|[ae]nte|ée?|ire|ig|pen|[ыои]й|[её]н)$"
# How firmly a value is tied to its cue: by a space, by "is" or ":", by "=".
_NEAR, _SAID, _ASSIGNED = range(3)


def in_line(text: str, lower: str, start: int, end: int, cues: Sequence[Cue]) -> Iterator[Secret]:
    """Return what the line from `start` to `end` announces, in it or below it."""
    if "|" in lower[start:end] and _is_rule(text[end + 1 : line_end(text, end + 1)]):
        yield from _in_columns(text, lower[start:end], line_end(text, end + 1))
        return
    done = start
    for position, cue in enumerate(cues):
        if cue.start < done or cue.role in ("code", "enter") or _is_run(cues[position : position + 3], lower):
            continue
        if secret := _announced(text, lower, cue, start, end):
            done = secret.end
            yield secret


def _is_run(cues: Sequence[Cue], lower: str) -> bool:
    """A cue that only more cues follow, as in "token=token=token=", announces nothing."""
    if len(cues) < 3:
        return False
    return not (lower[cues[0].end : cues[1].start] + lower[cues[1].end : cues[2].start]).strip(" :：=")


def _follows_a_user(before: str) -> bool:
    return any(user in before for user in words("user")) and bool(compiled(_PAIR).search(before))


def _may_be_a_verb(before: str) -> bool:
    """Of the bare word "pass": it neither starts its line nor follows the name of something that is guarded."""
    return before.strip(" \t-*>") != "" and not compiled(r"\b{{guarded}} $").search(before[-16:])


def _links(lower: str, cue: Cue, end: int) -> Iterator[tuple[re.Match[str], str]]:
    """Each sign or verb that may tie the cue to a value, with what stands between the two."""
    _, after, word, _ = cue
    reach = 100 if lower.count(word, after, min(end, after + 100)) < 5 else 12  # Crowded cues would reread it all.
    for link in compiled(_LINK).finditer(lower, after, min(end, after + reach)):
        aside = lower[after : link.start()].strip(" \t*_`\"')]）")
        if aside and not (compiled(_ASIDE).fullmatch(aside) or _is_chinese_aside(word, aside)):
            return
        yield link, aside


def _value_below(text: str, end: int, role: str) -> Secret | None:
    below = compiled(r"\s{1,9}(?:```\w*\s{1,9})?(?=\S{1,200}\r?(?:\n|\Z))").match(text, end)
    return _value(text, below.end(), line_end(text, below.end()), role, _NEAR) if below else None


def _announced(text: str, lower: str, cue: Cue, start: int, end: int) -> Secret | None:
    at, after, _, role = cue
    if role == "login":
        name = compiled(_LOGIN_NAME).match(lower, after, end)
        return _value(text, name.end(), end, "password", _NEAR) if name else None
    before = lower[max(start, at - 80) : at]
    paired = role.startswith("pass") and _follows_a_user(before)
    doubtful = role == "pass" and not paired and _may_be_a_verb(before)
    if doubtful and before[-1] not in '_"' and lower[after : after + 1] != "=":
        return None
    into = compiled(_INTO).match(lower, after, end) if role == "password" else None
    is_changed = into and compiled(r"\b{{change}}").search(lower, max(start, at - 80), min(end, after + 120))
    if into and is_changed and (phrase := _phrase(text, into.end(), end, is_new=True)):
        return phrase
    for link, aside in _links(lower, cue, end):
        said = link[0].rstrip(" \t*")
        if said.endswith(":") and text[link.end() : min(end, link.end() + 9)] in ("", "\r"):
            return _value_below(text, end, role)
        firm = not doubtful and bool(compiled(r"[:=：|>→]|{{says change}}").search(said))
        is_event = compiled(r"{{change}}\W*$").search(said)  # "Password reset: support promised quick help"
        if firm and role == "password" and not is_event and (phrase := _phrase(text, link.end(), end)):
            return phrase
        tie = _SAID if firm else _NEAR
        if secret := _value(text, link.end(), end, role, _ASSIGNED if link[0] == "=" and not aside else tie):
            return secret
    gap = compiled(r"[*`]{0,3}(?:'s)?[ \t]{1,8}|(?<![a-z])").match(lower, after, end)
    verb = text[at:after] in ("pin", "Pin") or (role == "pass" and not paired)  # "Pin 2024 first", "Pass --force"
    if not gap or verb:
        return None
    return _value(text, gap.end(), end, role, _SAID if paired else _NEAR)


def _is_chinese_aside(cue: str, aside: str) -> bool:
    return (
        not cue.isascii()
        and len(aside) < 3
        and not aside.startswith(words("topic"))
        and aside[-1] not in among("label")
    )


def _phrase(text: str, at: int, end: int, is_new: bool = False) -> Secret | None:
    """The passphrase at `at`: four or more plain words with no grammar among them, which few sentences have.

    They must end their clause, unless they are what a password was changed to.
    """
    run = compiled(_PLAIN_WORDS).match(text, at, end)
    said = list(takewhile(_is_no_function_word, run[0].lower().split())) if run else []
    if len(said) < 4 or sum(word in among("talk again label unit") for word in said) > 1:
        return None
    stop = at + len(" ".join(said))
    is_prose = (len(said[0]) > 4 and values.is_prose(said[0])) or compiled(r" ?[\w'’-]").match(text, stop, end)
    return None if is_prose and not is_new else Secret("password", at, stop)


def _is_no_function_word(word: str) -> bool:
    return len(word) > 2 and word not in among(_FUNCTION_WORDS) and word not in ("the", "its", "this", "that")


def in_other_languages(text: str, lower: str) -> Iterator[Secret]:
    """Values after a word for password, where the grammar is unknown: behind a sign or "is", or unlike any word."""
    for label in filter(lower.__contains__, (*OTHER_LABELS, "password", "pin")):
        is_borrowed = label in ROLES  # "La password è ...": only the other language's "is" makes it ours to read.
        for cue in compiled(rf"(?<![a-z]){label}(?![a-z]{{3}})").finditer(lower):
            sentence = compiled(r"(?:(?![.!?]\s)[^\n。]){0,200}").match(lower, cue.end())
            end = sentence.end() if sentence else cue.end()
            tie = compiled(rf"[^\n.,;:]{{0,40}}?(?:{_IS})" if is_borrowed else _OTHER_TIE).match(lower, cue.end(), end)
            if tie and (secret := _after_other_tie(text, tie, end, "pin" if label == "pin" else "password")):
                yield secret
            elif not is_borrowed:
                for word in compiled(r"[!#-'+\--9=?-Z^_a-z~¡-ɏ]*[\w!#$%]").finditer(text, cue.end(), end):
                    if values.likeness(word[0]) >= values.NAME:
                        yield Secret("password", *word.span())


def _after_other_tie(text: str, tie: re.Match[str], end: int, role: str) -> Secret | None:
    first = text[tie.end() : end].partition(" ")[0].rstrip(".,;")
    if first.isalpha() and compiled(_OTHER_PROSE).search(first):
        return None
    phrase = _phrase(text, tie.end(), end) if role == "password" else None
    if phrase and min(map(len, text[phrase.start : phrase.end].split())) > 4:  # Short words may be its grammar.
        return phrase
    return _value(text, tie.end(), end, role, _SAID)


def under_titles(text: str, lower: str) -> Iterator[Secret]:
    """Values in a list whose title is the only cue: "Passwords", then "- NAS: ..."."""
    done = 0
    for start, end in sorted({line for word in words("title") for line in lines_with(lower, word)}):
        is_title = end - start <= _LONGEST_TITLE and lower[start:end].rstrip("*:： \r").endswith(words("title"))
        if start < done or not is_title:
            continue
        is_heading = text[start] == "#"
        while end < len(text):
            start, end = end + 1, line_end(text, end + 1)
            if text.startswith("#", start) or not (is_heading or text[start:end].strip()):
                break
            last_value = compiled(r"([:：|→=]| [/–—-] )[ *`]{0,4}([^\s`|：]{6,64}?)[ `|\r]{0,4}$")
            found = last_value.search(text, max(start, end - 100), end)
            if found and values.likeness(found[2]) >= (values.NAME if found[1] == " / " else values.LIKELY):
                yield Secret("password", *found.span(2))
        done = start


def _is_rule(line: str) -> bool:
    return "|" in line and "-" in line and not line.strip("|:-> \t\r")


def _in_columns(text: str, header: str, end: int) -> Iterator[Secret]:
    """Read the table whose rows follow `end`, in the columns whose heading announces a credential."""
    roles, users = {}, compiled("{{user}}").search(header)  # Without a user, a "Pass" column holds test results.
    for column, cell in enumerate(header.split("|")):
        word = compiled(r"(?:\b|(?![a-z])|(?=\w{5}))({{password pin token pass key}})[\s*`]*(?:$|[(/])").search(cell)
        if word and (users or word[1] != "pass") and not cell[: word.start()].rstrip().endswith(NOT_SECRET):
            roles[column] = ROLES[word[1]]
    while roles and end < len(text):
        at, end = end + 1, line_end(text, end + 1)
        if "|" not in text[at:end] or _is_rule(text[at:end]):
            return
        for column, cell in enumerate(text[at:end].split("|")):
            role, stop = roles.get(column), at + len(cell)
            if role and (secret := _value(text, stop - len(cell.lstrip()), stop, role, _SAID)):
                yield secret
            at = stop + 1


def _value(text: str, at: int, end: int, role: str, tie: int) -> Secret | None:
    """Return what stands at `at`, if it is a credential."""
    ahead = text[at : min(end, at + 200)]
    close = values.QUOTES.get(ahead.lstrip("*")[:1], "")
    rest = ahead.lstrip("*")[len(close) :]
    at += len(ahead) - len(rest)
    if close and close in rest:
        value, tie = rest.partition(close)[0], tie + 1
    else:
        grouped = role == "pin" and " " in rest[2:5]
        bare = compiled(r"\d{2,4}(?: \d{2,4})+\b|\d+" if grouped else values.BARE).match(rest)
        value = bare[0].rstrip(".,;:*')}|") if bare else ""
        if value.isdigit() and compiled(r" ?{{unit}}").match(rest[len(value) :].lower()):
            return None
        if tie == _SAID and rest[len(value) :].lstrip(" \t*")[:1].isalnum():
            tie = _NEAR  # The sentence goes on, as in "is stored in ...".
        if value.startswith("(") and tie == _NEAR:
            return None
    if len(value) < 4 or value != value.strip() or not value.isprintable() or not _is_credential(value, role, tie):
        return None
    # It may go on beyond `ahead`.
    whole = compiled(values.BARE).match(text, at, end) if len(value) > 190 and " " not in value else None
    return Secret({"pass": "password", "key": "token"}.get(role, role), at, whole.end() if whole else at + len(value))


def _is_credential(value: str, role: str, tie: int) -> bool:
    if role == "pin":
        return value.replace(" ", "").strip("#!").isdigit() and len(value) <= 12
    if role == "key" and (len(value) < 20 or value.islower() or value.isalpha()):  # "Key" means many things.
        return False
    if role in ("token", "key"):
        return not values.is_excluded(value) and values.is_token(value, role, 12 if tie > _NEAR else 16)
    if (tie == _NEAR and not compiled(_UNLIKE_A_WORD).search(value)) or values.is_excluded(value):
        return False
    return tie >= _ASSIGNED or (tie == _SAID and value.isdigit()) or (len(value) >= 6 and not values.is_prose(value))
