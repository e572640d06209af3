"""Values that a cue announces outright: "password: ...", "TOKEN=...", "login demo / ...", a column, a list.

The tie is firm, so almost any value counts, even a plain word.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile

from . import values
from .cues import AFTER_A_USER, NOT_SECRET, ROLES, Cue, line_end
from .languages import among, compiled, words
from .values import Secret

VALUE_BELOW = r"\s{1,9}(?:```\w*\s{1,9})?\S{1,200}(?=\r?\n|\r?\Z)"

_SIGN = r"=>|(?<![a-z])->|->(?= )|:=|[：→|]|=(?!=)|:(?!//)(?:(?<!\d:)|(?!\d))|(?<= )[-–—](?= )"
_CHANGED_TO = "{{change}}(?: (?!in ){{into}}|(?=[为為成]))"
_LINKING_WORD = r"(?:(?<![\w-])|(?![a-z]))(?:{{says filler}}|" + _CHANGED_TO + r")(?!(?<=[a-z])[\d_-])"
_LINK = "(?:(?:" + _SIGN + "|" + _LINKING_WORD + r")(?:\*\*(?= |\r?\n))?[ \t]*){1,5}(?:\r?\n\s*(?:```\w*\s+)?)?"
_CHINESE_ASIDE = r"(?!{{topic}})(?:(?!{{label}})[一-鿿]){1,2}"
_ASIDE = r"|[(（][^()]*|{{about}}(?:(?! {{joins}})[^,;.:!?，。]|[.:]\w)*|prod|dev|test|live|\d|" + _CHINESE_ASIDE
_LOGIN_NAME = r"[^:/,.]{0,40}?[:：\s]\**\s{0,3}`?[\w.@-]{2,60}`?(?: / |/|:(?!//))"
_BARE = r"[!#-_a-~¡-ɏΑ-ӿ€]+"
_UNLIKE_A_WORD = r"[\d#$%&*+=@^~]|!.|(?:[a-z][A-Z]{2}.*){2}|^[a-z]+(?:-[a-z]+){2,}$"
_PLAIN_WORDS = r"[a-zß-ɏа-я]{2,12}(?: [a-zß-ɏа-я]{2,12}){3,23}|[A-Z][a-z]{2,11}(?: [A-Z][a-z]{2,11}){3,23}"
_IS = r"\s(?:es|era|será|est|était|é|è|är|jest|je|это|là|adalah)(?: ahora| maintenant| agora| ora)?\s|[はが은는]"
_FOREIGN_LINK = rf"[^\n.,;:：。、]{{0,40}}?(?: ?[:：=]|\s[-–—]\s|\s(?:is|er|on|to)\s|{_IS})[\s:*]{{0,4}}"
# How adjectives and participles end in those languages: "es incorrecta", "est expiré".
_NO_VALUE = r"(?:[ai]d[ao]|[aiu]t[ao]|ct[ao]?e?|ur[ao]|ori[ao]|sm[ao]|ble|ile?|[ae]nte|ée?|ire|ig|pen|[ыои]й|[её]н)$"
_LAST_VALUE = r"([:：|→=]| [/–—-] )[ *`]{0,4}([^\s`|：]{6,64}?)[ `|\r]{0,4}$"
_LONGEST_TITLE = 40
# How firmly a value is tied to its cue: by a space, by "is" or ":", by "=".
_NEAR, _SAID, _ASSIGNED = range(3)


def announced(line: str, lower: str, cue: Cue) -> Secret | None:
    """Return the value that a cue announces, if any."""
    if cue.role == "enter":
        return None
    if cue.role == "login":
        name = compiled(_LOGIN_NAME).match(lower, cue.end)
        return _value(line, name.end(), "password", _NEAR) if name else None
    if foreign := _in_another_language(line, lower, cue):
        return foreign
    if cue.role == "foreign":
        return None
    into = compiled(r"[^\n,;.:]{0,40}? (?!in ){{into}} ").match(lower, cue.end)
    is_changed = into and compiled(r"\b{{change}}").search(lower, max(0, cue.start - 80), cue.end + 120)
    if into and is_changed and cue.role == "password" and (phrase := _phrase(line, into.end(), is_new=True)):
        return phrase
    return _after_link(line, lower, cue) or _after_space(line, lower, cue)


def _after_link(line: str, lower: str, cue: Cue) -> Secret | None:
    """Return the value behind a sign or a verb. Only an aside may stand between that and the cue."""
    for link in compiled(_LINK).finditer(lower, cue.end, cue.end + 100):
        aside = lower[cue.end : link.start()].strip(" \t*_`\"')]）")
        if not compiled(_ASIDE).fullmatch(aside):
            break
        tie = _NEAR
        if link[0] == "=" and not aside:
            tie = _ASSIGNED
        elif cue.role != "pass" and "\n" not in link[0] and compiled(r"[:=：|>→]|{{says change}}").search(link[0]):
            tie = _SAID
        is_event = compiled(r"{{change}}\W*$").search(link[0])  # "Password reset: support promised quick help"
        if tie > _NEAR and cue.role == "password" and not is_event and (phrase := _phrase(line, link.end())):
            return phrase
        if secret := _value(line, link.end(), cue.role, tie):
            return secret
    return None


def _after_space(line: str, lower: str, cue: Cue) -> Secret | None:
    gap = compiled(r"[*`]{0,3}(?:'s)?[ \t]{1,8}|(?<![a-z])").match(lower, cue.end)
    is_paired = cue.role == "password" and compiled(AFTER_A_USER).search(lower, max(0, cue.start - 80), cue.start)
    if not gap or (cue.may_be_verb and not is_paired):
        return None
    return _value(line, gap.end(), cue.role, _SAID if is_paired else _NEAR)


def _in_another_language(line: str, lower: str, cue: Cue) -> Secret | None:
    """Return the value behind a sign or "is", where the grammar is unknown. "La password è ..." borrows our cue."""
    is_borrowed = lower[cue.start : cue.end] in ("password", "pin")
    link = compiled(rf"[^\n.,;:]{{0,40}}?(?:{_IS})" if is_borrowed else _FOREIGN_LINK).match(lower, cue.end)
    if not link or not (is_borrowed or cue.role == "foreign"):
        return None
    first = line[link.end() : link.end() + 200].partition(" ")[0].rstrip(".,;")
    if first.isalpha() and compiled(_NO_VALUE).search(first):
        return None
    phrase = _phrase(line, link.end()) if cue.role != "pin" else None
    if phrase and min(map(len, line[phrase.start : phrase.end].split())) > 4:  # Short words may be its grammar.
        return phrase
    return _value(line, link.end(), cue.role, _SAID)


def _phrase(line: str, at: int, is_new: bool = False) -> Secret | None:
    """Return the passphrase at `at`: four or more plain words with no grammar among them, which few sentences have.

    They must end their clause, unless they are what a password was changed to.
    """
    run = compiled(_PLAIN_WORDS).match(line, at)
    grammar = among("says lists filler about joins grammar") | {"the", "its", "this", "that"}
    said = list(takewhile(lambda word: len(word) > 2 and word not in grammar, run[0].lower().split())) if run else []
    if len(said) < 4 or sum(word in among("talk again label unit") for word in said) > 1:
        return None
    stop = at + len(" ".join(said))
    is_prose = (len(said[0]) > 4 and values.is_prose(said[0])) or compiled(r" ?[\w'’-]").match(line, stop)
    return None if is_prose and not is_new else Secret("password", at, stop)


def under_titles(text: str, lower: str, lines: list[tuple[int, int]]) -> Iterator[Secret]:
    """Yield the values of each list whose title, one of `lines`, is the only cue: "Passwords", then "- NAS: ..."."""
    done = 0
    for start, end in lines:
        if (
            start < done
            or end - start > _LONGEST_TITLE
            or not lower[start:end].rstrip("*:： \r").endswith(words("title"))
        ):
            continue
        is_heading = text[start] == "#"
        while end < len(text):
            start, end = end + 1, line_end(text, end + 1)
            if text.startswith("#", start) or not (is_heading or text[start:end].strip()):
                break
            found = compiled(_LAST_VALUE).search(text, max(start, end - 100), end)
            if found and values.likeness(found[2]) >= (values.NAME if found[1] == " / " else values.LIKELY):
                yield Secret("password", *found.span(2))
        done = start


def is_rule(line: str) -> bool:
    """Whether it is the line below a table's head."""
    return "|" in line and "-" in line and not line.strip("|:-> \t\r")


def in_columns(text: str, head: str, head_end: int) -> Iterator[Secret]:
    """Yield the values of the table below `head`, in the columns whose heading announces a credential."""
    roles, has_users = {}, compiled("{{user}}").search(head)  # Without a user, a "Pass" column holds test results.
    for column, cell in enumerate(head.split("|")):
        word = compiled(r"(?:\b|(?![a-z])|(?=\w{5}))({{password pin token pass key}})[\s*`]*(?:$|[(/])").search(cell)
        if word and (has_users or word[1] != "pass") and not cell[: word.start()].rstrip().endswith(NOT_SECRET):
            roles[column] = ROLES[word[1]]
    end = line_end(text, head_end + 1)
    while roles and end < len(text):
        at, end = end + 1, line_end(text, end + 1)
        if "|" not in text[at:end] or is_rule(text[at:end]):
            return
        for column, cell in enumerate(text[at:end].split("|")):
            if column in roles and (secret := _value(cell, len(cell) - len(cell.lstrip()), roles[column], _SAID)):
                yield Secret(secret.kind, at + secret.start, at + secret.end)
            at += len(cell) + 1


def _value(line: str, at: int, role: str, tie: int) -> Secret | None:
    """Return what stands at `at`, if it is a credential."""
    ahead = line[at : at + 200].partition("\n")[0]
    close = values.QUOTES.get(ahead.lstrip("*")[:1], "")
    rest = ahead.lstrip("*")[len(close) :]
    at += len(ahead) - len(rest)
    if close and close in rest:
        value, tie = rest.partition(close)[0], tie + 1
    else:
        is_grouped = role == "pin" and " " in rest[2:5]
        bare = compiled(r"\d{2,4}(?: \d{2,4})+\b|\d+" if is_grouped else _BARE).match(rest)
        value = bare[0].rstrip(".,;:*')}|") if bare else ""
        if value.isdigit() and compiled(r" ?{{unit}}").match(rest[len(value) :].lower()):
            return None
        if tie == _SAID and rest[len(value) :].lstrip(" \t*")[:1].isalnum():
            tie = _NEAR  # The sentence goes on, as in "is stored in ...".
        if value.startswith("(") and tie == _NEAR:
            return None
    if len(value) < 4 or value != value.strip() or not value.isprintable() or not _is_credential(value, role, tie):
        return None
    whole = compiled(_BARE).match(line, at) if len(value) > 190 and " " not in value else None  # It may go on.
    return Secret(values.KINDS.get(role, "password"), at, whole.end() if whole else at + len(value))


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
