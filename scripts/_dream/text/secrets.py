"""Find and mask credentials in notes.

A value is a credential by its shape (`ghp_...`), by its place (`user:...@host`) or by the word that announces it
("the password is ..."). Entropy alone never counts: notes are full of hashes, UUIDs and slugs.

Every command is a short process, so a pattern is compiled only once its trigger substring has been seen. A repeat that
can fail is bounded or can start only once per word, which keeps the work linear.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

__all__ = ["Secret", "find", "mask"]


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


_MASK = "[secret]"

# Kind, trigger, pattern. Of two rows that match at one place, the first names the kind.
_KEYS = (
    ("anthropic-key", "sk-ant-", r"sk-ant-[\w-]{20}"),
    ("openrouter-key", "sk-or-", r"sk-or-[\w-]{20}"),
    ("openai-key", "sk-", r"sk-[\w-]{20}"),
    ("google-api-key", "AIza", r"AIza[\w-]{35}"),
    ("google-oauth-token", "ya29.", r"ya29\.(?:\w\.)?[\w-]{20}"),
    ("groq-key", "gsk_", r"gsk_\w{20}"),
    ("xai-key", "xai-", r"xai-\w{20}"),
    ("perplexity-key", "pplx-", r"pplx-\w{20}"),
    ("huggingface-token", "hf_", r"hf_[^\W_]{30}"),
    ("replicate-token", "r8_", r"r8_\w{20}"),
    ("tavily-key", "tvly-", r"tvly-[\w-]{20}"),
    ("telegram-token", ":A", r"(?:bot)?\d{5,16}:A[\w-]{31}"),
    ("slack-token", "xox", r"xox[abeprs]-[\w-]{10}"),
    ("slack-token", "xapp-", r"xapp-\d-[\w-]{10}"),
    ("discord-token", ".", r"[MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27}"),
    ("discord-token", "mfa.", r"mfa\.[\w-]{20}"),
    ("github-token", "gh", r"gh[opsru]_\w{20}"),
    ("github-token", "github_pat_", r"github_pat_\w{20}"),
    ("gitlab-token", "glpat-", r"glpat-[\w-]{20}"),
    ("npm-token", "npm_", r"npm_[^\W_]{30}"),
    ("pypi-token", "pypi-AgE", r"pypi-AgE[\w-]{20}"),
    ("aws-access-key", "IA", r"A[KS]IA[A-Z\d]{16}"),
    ("aws-bedrock-key", "ABSK", r"ABSK[\w+/=]{40,}"),
    ("alibaba-access-key", "LTAI", r"LTAI[^\W_]{12}"),
    ("tencent-secret-id", "AKID", r"AKID[^\W_]{13}"),
    ("digitalocean-token", "_v1_", r"do[opr]_v1_[a-f\d]{32}"),
    ("stripe-key", "k_live_", r"[rs]k_live_\w{16}"),
    ("sendgrid-key", "SG.", r"SG\.[\w-]{16,32}\.[\w-]{16}"),
    ("notion-token", "ntn_", r"ntn_\w{20}"),
    ("linear-key", "lin_api_", r"lin_api_\w{20}"),
    ("vault-token", "hvs.", r"hvs\.[\w-]{20}"),
    ("1password-token", "ops_eyJ", r"ops_eyJ[\w+/=]{20,}"),
    ("tailscale-key", "tskey-", r"tskey-[\w-]{16}"),
    ("age-key", "AGE-SECRET-", r"AGE-SECRET-KEY-1[A-Z\d]{40}"),
    ("jwt", "eyJ", r"(?<![_-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8}"),
)
_SHORTEST_KEY = 15

# The same, with the trigger in lower case and the value in group 1.
_ARGUMENT = r"""((?<=")[^"]{1,200}(?=")|(?<=')[^']{1,200}(?=')|[!#-&(-_a-~]*[\w!#$%&*+=@])"""
_PLACES = (
    ("slack-webhook", "://hooks.slack", r"hooks\.slack\.com/(?:services|workflows|triggers)/([\w/]{20,})"),
    ("discord-webhook", "/webhooks/", r"discord(?:app)?\.com/api/(?:v\d+/)?webhooks/\d+/([\w-]{20,})"),
    ("credential-url", "@", r"://[^\s/:@]{0,100}:([^\s/`\"]{1,300})@[\w\[]"),
    ("credential-url", "x-access-token:", r"x-access-token:([\w.-]{20,})@"),
    ("signed-url", "sig", r"(?i)[?&;](?:x-amz-|x-goog-|x-oss-)?sig(?:nature)?=([\w%+/=~-]{16,})"),
    ("authorization-header", "authorization", r"(?i)authorization[*\"':= ]{1,8}(?:basic|token|bot) ([\w.~+/=-]{8,})"),
    ("authorization-header", "bearer ", r"(?i)\bbearer ([\w.~+/=-]{15,}[\w=])"),
    ("curl-user", "curl ", r"""curl .{0,300}?(?<!\S)(?:-u ?|--user[ =])["']?[^\s:]{1,100}:""" + _ARGUMENT),
    ("password-flag", "--pass", r"""--pass(?:word|wd|phrase)?[ =]["']?(?!-)""" + _ARGUMENT),
    ("password-flag", " -p", r"""\b(?:sshpass -p ?|(?:mysql|mariadb)\w{0,5} .{0,200}?(?<= )-p)["']?""" + _ARGUMENT),
)

# One row a language; in a phrase, "+" stands for a space.
#   password, pin, token  announce a value of that kind     pass, key  do so only in the right company
#   login  announces a name and a password                  user       comes before the name in "user demo / pass ..."
#   about  opens an aside: "password for the NAS is"        says       joins word and value; `leads` may only hint
#   talk   follows `says` without being a password          endings    mark more such words
_LANGUAGES = {
    "English": {
        "password": "password passwd passphrase passcode pwd pw psk",
        "pin": "pin pin+code pincode pin+number door+code gate+code alarm+code access+code lock+code",
        "token": "token secret api+key api_key api-key apikey access+key access_key secret+key secret_key",
        "pass": "pass",
        "key": "key",
        "login": "login credentials creds",
        "user": "user username login account email",
        "about": "for of on to at in from",
        "says": "is was is+now is+still remains changed+to set+to reset+to updated+to",
        "leads": "to now still just has been will be should currently",
        "talk": "unknown invalid correct incorrect secure insecure strong stronger private secret hidden broken "
        "written forgotten stolen chosen different identical elsewhere somewhere nowhere inside online offline public "
        "unique random simple complex longer shorter enough default mandatory necessary active string boolean "
        "yesterday tomorrow overdue complete success failure nothing present absent current better working "
        "1password bitwarden vaultwarden keepass keepassxc lastpass keychain keyring dashlane manager "
        "argon2 argon2id bcrypt scrypt pbkdf2 sha256 sha512 base64 oauth2 plaintext none null true false",
        "endings": "ed ing ly able ible ive ous ional tion less word only -date -use -time -factor",
    },
    "German": {
        "password": "passwort paßwort kennwort",
        "pin": "pin-code geheimzahl türcode zugangscode",
        "token": "api-schlüssel zugangsschlüssel zugriffsschlüssel",
        "login": "zugangsdaten",
        "user": "benutzer benutzername nutzer",
        "about": "für fürs von vom zum zur des der am im",
        "says": "ist lautet war heißt ist+jetzt lautet+jetzt geändert+auf gesetzt+auf",
        "leads": "auf zu wurde jetzt nun übrigens weiterhin",
        "talk": "falsch sicher unsicher geheim schwach bekannt unbekannt korrekt abgelaufen vergessen vorhanden "
        "hinterlegt gesetzt gesperrt erledigt aktuell veraltet kompliziert anders gleich notwendig",
        "endings": "ig lich isch iert ert wort",
    },
    "Chinese": {
        "password": "密码 密碼 口令",
        "pin": "pin码 pin+码",
        "token": "令牌 密钥 秘钥 密鑰",
        "user": "用户 用户名 账号 帐号",
        "says": "是 为 為 改成 改为 换成 设为 设成 设置为 设置成 重置为 更新为 修改为",
        "leads": "现在 已经 已 还 就 了 都",
    },
}


@cache
def _re(pattern: str) -> re.Pattern[str]:
    # ASCII, because `\b` and `\w` would count the Chinese text around a key as part of it.
    return re.compile(pattern, re.ASCII)


@cache
def _words(column: str) -> tuple[str, ...]:
    words = (word.replace("+", " ") for row in _LANGUAGES.values() for word in row.get(column, "").split())
    return tuple(sorted(words, key=len, reverse=True))


@cache
def _either(column: str) -> str:
    return "|".join(word + r"(?![\w-])" * word.isascii() for word in _words(column))


_ROLES = {word: role for role in ("password", "pin", "token", "pass", "key", "login") for word in _words(role)}
_STEMS = [word for word in _ROLES if not any(other in word for other in _ROLES if other != word)]
_PLACEHOLDER = (
    r"(?i)^[<\[{(].*[>\]})]$|^(?:<|\$[{(]|\{\{|%\w+%)|^\$[a-z_]+$|^\$\w+_\w+$|xxxx|\*\*\*|\.\.\.|•|…|\[secret"
    r"|^(?:your|dein)[_ -]|[_-]here$|redacted|placeholder|^change_?me$|^(?:my|your)?[_-]?(?:pass|password|token|pw)$"
)
# Where a credential is kept, or when it was changed: a path, URL, address, file, variable, call, date or measure.
_REFERENCE = (
    r"(?:~|\.\.?|\$\w+)?/[\w.-]+(?:/|$)|[a-z]+://|\.[a-z]+$|[A-Z]:\\|[\w.+-]+@[\w.-]+\.[a-z]{2,}$|[a-zA-Z_.]+[(\[]"
    r"|[\w./-]+\.[a-z]{2,5}$|[a-z]+(?:\.[A-Za-z_]+)+$|[A-Z][A-Z\d]*(?:_[A-Z]+)+$|\d{4}-\d\d-\d\d|v?\d+(?:[.:/,-]\d+)+$"
    r"|\d+\+?-[a-z-]+$|0x[\da-fA-F]{40}$|#\d+$|[A-Z]{2,6}-\d{1,4}$|--[a-z]"
)
_QUOTES = {"`": "`", '"': '"', "'": "'", "“": "”", "„": "“", "‘": "’", "「": "」", "«": "»", "»": "«"}  # noqa: RUF001
_BARE = r"[!#-_a-{}~¡-ӿ€]"


def find(text: str) -> list[Secret]:
    """Return the credentials in `text`, in order and without overlap."""
    lower = text.replace("İ", "I").lower()  # The one letter whose lower case is longer, and would shift the spans.
    found = [*_by_shape(text), *_by_place(text, lower), *_by_word(text, lower)]
    merged: list[Secret] = []
    for secret in sorted(found, key=lambda secret: secret.start):
        if not merged or secret.start >= merged[-1].end:
            merged.append(secret)
        elif secret.end > merged[-1].end:
            merged[-1] = merged[-1]._replace(end=secret.end)
    return merged


def mask(text: str) -> str:
    """Replace each credential with "[secret]", once for each line that it covers."""
    # Masking shortens a line, which can bring another value within reach of its word.
    while found := find(text):
        parts: list[str] = []
        done = 0
        for _, start, end in found:
            # Later lines of a block keep their indent and quote marks, so that the Markdown keeps its shape.
            parts += text[done:start], _re(r"(?m)(?:\A|[^\s>])[^\r\n]*").sub(_MASK, text[start:end])
            done = end
        text = "".join(parts) + text[done:]
    return text


def _lines_with(text: str, trigger: str) -> Iterator[tuple[int, int]]:
    end = 0
    while (at := text.find(trigger, end)) >= 0:
        end = _line_end(text, at)
        yield text.rfind("\n", 0, at) + 1, end


def _line_end(text: str, at: int) -> int:
    end = text.find("\n", at)
    return end if end >= 0 else len(text)


def _by_shape(text: str) -> Iterator[Secret]:
    long_words = " ".join([word for word in text.split() if len(word) >= _SHORTEST_KEY])
    for kind, trigger, shape in _KEYS if long_words else ():
        # A row gives the least that a key may be; the rest of the word goes with it.
        if trigger in long_words and (pattern := _re(rf"(?<![^\W_]){shape}[\w-]*")).search(long_words):
            for match in pattern.finditer(text):
                if not _is_slug(match[0]) and "xxxxxx" not in match[0].lower():
                    yield Secret(kind, *match.span())
    if "PRIVATE KEY" in text:
        # Reading the body, and not seeking the END line, keeps a cut-off block from swallowing the notes after it.
        gap = r"(?:[\s>]|\\[rn]){0,200}"
        body = r"[A-Za-z\d+/=]{16,}|[A-Za-z\d+/]{0,15}=+|(?:Proc-Type|DEK-Info|Version|Comment): [ -~]*"
        label = r"[A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        block = rf"-----BEGIN {label}(?:{gap}(?:{body}))*(?:[A-Za-z\d+/=\s>\\.]{{0,200}}-----END {label})?"
        yield from (Secret("private-key", *match.span()) for match in _re(block).finditer(text))


def _by_place(text: str, lower: str) -> Iterator[Secret]:
    for kind, trigger, pattern in _PLACES:
        for start, end in _lines_with(lower, trigger) if trigger in lower else ():
            for match in _re(pattern).finditer(text, start, end):
                value = match[1]
                prose = kind == "authorization-header" and _is_slug(value)
                if value.isprintable() and not prose and not _re(_PLACEHOLDER).search(value[:300]):
                    yield Secret(kind, *match.span(1))


def _by_word(text: str, lower: str) -> Iterator[Secret]:
    for start, end in {line for stem in _STEMS if stem in lower for line in _lines_with(lower, stem)}:
        if "|" in lower[start:end] and _is_rule(text[end + 1 : _line_end(text, end + 1)]):
            yield from _in_columns(text, lower[start:end], _line_end(text, end + 1))
            continue
        done = start
        for word in _announcers().finditer(lower, start, end):
            if word.start() >= done and (secret := _announced(text, lower, word, start, end)):
                done = secret.end
                yield secret


@cache
def _announcers() -> re.Pattern[str]:
    words = sorted(_ROLES, key=len, reverse=True)
    return _re("(?:" + "|".join(words) + r")(?:(?<![a-z])|(?![a-z]))")


def _announced(text: str, lower: str, word: re.Match[str], start: int, end: int) -> Secret | None:
    """Return the value that `word` announces, on the line from `start` to `end`."""
    role, (at, after) = _ROLES[word[0]], word.span()
    before = lower[max(start, at - 80) : at]
    # Long words form compounds ("Routerpasswort"); short ones hide in other words ("bypass", "spin").
    if len(word[0]) < 5 and word[0].isascii() and "a" <= before[-1:] <= "z" and not text[at:after].istitle():
        return None
    if before.rstrip(" _-").endswith(("public", "page", "cache", "idempotency", "doc", "folder", "gpio")):
        return None
    paired = any(user in before for user in _words("user")) and _re(_pair()).search(before) is not None
    if role == "pass" and not paired and before.strip(" \t-*>") and before[-1] not in "_\"":
        return None
    if role == "login":
        name = _re(r"[^:/,.]{0,40}?[:\s]\**\s{0,3}`?[\w.@-]{2,60}`?(?: / |/|:)").match(lower, after, end)
        return _value(text, name.end(), end, "password", 0) if name else None
    for link in _links().finditer(lower, after, min(end, after + 100)):
        aside = lower[after : link.start()].strip(" \t*_`\"')]")
        if aside and not _re(_aside()).fullmatch(aside):
            continue
        said = link[0].rstrip(" \t*")
        trust = 2 if said == link[0] == "=" else int(not said.endswith(_words("leads")))
        if role == "pass" and not paired and trust < 2 and before.strip():
            trust = 0
        if secret := _value(text, link.end(), end, role, trust):
            return secret
        if not aside:
            break
    if role == "pin" and text[at:after] == "pin":  # "pin 2024" is more often an order than a number.
        return None
    gap = _re(r"(?:[*`]{0,3}[ \t]{1,8})?").match(text, after, end)
    if gap and (gap[0] or not word[0].isascii()):
        return _value(text, gap.end(), end, role, int(paired))
    return None


@cache
def _pair() -> str:
    return rf"(?:{_either('user')})[*:=：\s]{{0,5}}[^\s/,;]+\s*(?:[/,;|，]|\s(?:and|und)|(?<=\d)|(?<=\s\s))[\s*]*$"


@cache
def _aside() -> str:
    return rf"[(（][^()]*|(?:{_either('about')})(?:[^,;.:!?，。]|[.:]\w)*|(?:prod|dev|test|live|\d)"


@cache
def _links() -> re.Pattern[str]:
    sign = r"=>|->|:=|[：→|]|=(?!=)|:(?!//)(?<!\d:)|:(?= )|[-–—](?<= .)(?= )"
    return _re(rf"(?:(?:{sign}|(?:(?<![\w-])|(?![a-z]))(?:{_either('says')}|{_either('leads')}))(?:\*\*(?= ))?[ \t]*){{1,5}}")


def _is_rule(line: str) -> bool:
    return "|" in line and "-" in line and not line.strip("|:-> \t\r")


def _in_columns(text: str, header: str, end: int) -> Iterator[Secret]:
    """Read the table whose rows follow `end`, in the columns whose heading announces a credential."""
    roles = {}
    for column, cell in enumerate(header.split("|")):
        heading = cell.partition("(")[0].strip(" \t\r*`")
        for word in _announcers().finditer(heading):
            if word.end() == len(heading) and _ROLES[word[0]] != "login":
                roles[column] = _ROLES[word[0]]
    while roles and end < len(text):
        at, end = end + 1, _line_end(text, end + 1)
        if "|" not in text[at:end] or _is_rule(text[at:end]):
            return
        for column, cell in enumerate(text[at:end].split("|")):
            role, stop = roles.get(column), at + len(cell)
            if role and (secret := _value(text, stop - len(cell.lstrip()), stop, role, int(role != "pass"))):
                yield secret
            at = stop + 1


def _value(text: str, at: int, end: int, role: str, trust: int) -> Secret | None:
    """Judge what stands at `at`. `trust` is 0 if it merely follows its word, 1 after "is" or ":", 2 after "="."""
    ahead = text[at : min(end, at + 200)]
    rest = ahead.lstrip("*")
    at += len(ahead) - len(rest)
    if quoted := rest[:1] in _QUOTES and _QUOTES[rest[0]] in rest[1:]:
        at, value = at + 1, rest[1:].partition(_QUOTES[rest[0]])[0]
        trust += 1
    else:
        bare = _re(_BARE + "+").match(rest)
        value = bare[0].rstrip(".,;:*')}") if bare else ""
        following = rest[len(value) :].lstrip(" \t\r*")
        if following[:1].isalnum() and trust == 1:  # "is stored in ..." goes on; "is swordfish." does not.
            trust = 0
    if len(value) < 4 or not value.isprintable() or not _is_credential(value, role, trust):
        return None
    stop = at + len(value)
    if not quoted and len(ahead) == 200 and len(value) > 190 and (whole := _re(_BARE + "+").match(text, at, end)):
        stop = whole.end()
    return Secret({"pass": "password", "key": "token"}.get(role, role), at, stop)


def _is_credential(value: str, role: str, trust: int) -> bool:
    if role == "pin":
        return value.replace(" ", "").strip("#").isdigit() and len(value) <= 12
    has_digit = any(map(str.isdigit, value))
    if role in ("token", "key"):
        mixed = has_digit and not value.islower() and not value.isupper()
        if " " in value or value.isdigit() or len(value) < (12 if trust else 16) or _is_slug(value):
            return False
        if role == "key" and not (mixed and len(value) >= 20):
            return False
    word = value.lower().rstrip("!?")
    if word in _words("talk") or _re(_PLACEHOLDER).search(value) or _re(_REFERENCE).match(value):
        return False
    if role in ("token", "key") or trust >= 2:
        return True
    if value.isdigit():
        return len(value) >= (4 if trust else 6)
    if _re(r"[^\W\d_]*\d|.*[a-z]\d|.+[!#$%&*+=@^~].|.+\d{2}").match(value) and " " not in value:
        return len(value) >= 6
    return trust > 0 and len(value) >= 6 and not word.endswith(_words("endings"))


def _is_slug(value: str) -> bool:
    """Tell words joined by hyphens, dots or underscores from random characters."""
    parts = _re(r"[-_./:]").split(value)
    return all(len(part) <= 4 or (len(part) < 16 and part.isalpha() and (part[1:].islower() or part.isupper())) for part in parts)
