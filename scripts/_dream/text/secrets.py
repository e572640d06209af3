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


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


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
    ("curl-user", "curl ", r"""curl(?:(?!curl ).){0,300}? (?:-u ?|--user[ =])["']?[^\s:]{1,100}:""" + _ARGUMENT),
    ("curl-user", "  -u ", r"""(?m)^ +-u ["']?[a-zA-Z][^\s:]{0,100}:""" + _ARGUMENT),
    ("password-flag", "--pass", r"""--pass(?:word|wd|phrase)?[ =]["']?(?!-|flag|option|arg|is |to )""" + _ARGUMENT),
    ("password-flag", "sshpass", r"""sshpass -p ?["']?""" + _ARGUMENT),
    ("password-flag", "mysql", r"""mysql(?:(?!mysql).){0,200}? -p["']?""" + _ARGUMENT),
)

# One row a language; in a phrase, "+" stands for a space.
#   password, pin, token  announce a value of that kind     pass, key   do so only in the right company
#   login  announces a name and a password                  user, also  make a pair: "user demo and pass ..."
#   about  opens an aside: "password for the NAS is"        says        joins word and value; `leads` only hints
#   talk   follows `says` without being a password          endings     mark more such words
#   names  stands between a value and a later word: "... is the password"
_LANGUAGES = {
    "English": {
        "password": "password passwd passphrase passcode pwd pw psk wifi+key wi-fi+key",
        "pin": "pin pin+code pincode pin+number door+code gate+code alarm+code access+code lock+code combination",
        "token": "token secret api+key api_key api-key apikey access+key access_key secret+key secret_key",
        "pass": "pass",
        "key": "key",
        "login": "login credentials creds",
        "user": "user username login account email",
        "also": "and with",
        "names": "is+the is+my is+our as+the as+my as for+the",
        "about": "for of on to at in from",
        "says": "is was it's is+now is+still remains changed+to set+to reset+to updated+to",
        "leads": "to now still just has been will be should currently",
        "talk": "unknown invalid correct incorrect secure insecure strong stronger private secret hidden broken "
        "written forgotten stolen chosen different identical elsewhere somewhere nowhere inside online offline public "
        "unique random simple complex longer shorter enough default mandatory necessary active string boolean "
        "yesterday tomorrow overdue complete success failure nothing present absent current better working "
        "1password bitwarden vaultwarden keepass keepassxc lastpass keychain keyring dashlane manager "
        "argon2 argon2id bcrypt scrypt pbkdf2 sha256 sha512 base64 oauth2 plaintext none null true false "
        "up-to-date out-of-date end-to-end easy-to-guess hard-to-guess passwd credentials",
        "endings": "ed ing ly able ible ive ous ional tion less word only -use -time -factor -in",
    },
    "German": {
        "password": "passwort paßwort kennwort wlan-schlüssel netzwerkschlüssel",
        "pin": "pin-code geheimzahl türcode zugangscode",
        "token": "api-schlüssel zugangsschlüssel zugriffsschlüssel",
        "login": "zugangsdaten",
        "user": "benutzer benutzername nutzer",
        "also": "und mit",
        "names": "ist+das ist+mein als",
        "about": "für fürs von vom zum zur des der am im bei beim",
        "says": "ist lautet war heißt ist+jetzt lautet+jetzt heißt+jetzt geändert+auf gesetzt+auf",
        "leads": "auf zu wurde jetzt nun übrigens weiterhin seit ab heute",
        "talk": "falsch sicher unsicher geheim schwach bekannt unbekannt korrekt abgelaufen vergessen vorhanden "
        "hinterlegt gesetzt gesperrt erledigt aktuell veraltet kompliziert anders pflicht",
        "endings": "ig lich isch iert ert wort",
    },
    "Chinese": {
        "password": "密码 密碼 口令",
        "pin": "pin码 pin+码",
        "token": "令牌 密钥 秘钥 密鑰 的key",
        "user": "用户 用户名 账号 帐号",
        "says": "是 为 為 成 成了 暂时用 改成 改为 换成 设为 设成 设置为 设置成 重置为 更新为 修改为",
        "leads": "现在 已经 已 还 就 了 都",
    },
}


@cache
def _words(columns: str) -> tuple[str, ...]:
    words = " ".join(row.get(column, "") for row in _LANGUAGES.values() for column in columns.split()).split()
    return tuple(sorted((word.replace("+", " ") for word in words), key=len, reverse=True))


@cache
def _re(pattern: str) -> re.Pattern[str]:
    """Compile `pattern`, in which `{{column}}` stands for any word of that column of `_LANGUAGES`."""
    for columns in (part.partition("}}")[0] for part in pattern.split("{{")[1:]):
        pattern = pattern.replace("{{" + columns + "}}", f"(?:{'|'.join(_words(columns))})(?:(?<![a-z])|(?![a-z]))")
    return re.compile(pattern, re.ASCII)  # Otherwise `\w` would count the Chinese text around a key as part of it.


_ROLES = {word: role for role in ("password", "pin", "token", "pass", "key", "login") for word in _words(role)}
_STEMS = [word for word in _ROLES if not any(other in word for other in _ROLES if other != word)]
_SIGN = r"=>|->|:=|[：→|]|=(?!=)|:(?!//)(?:(?<!\d:)|(?!\d))|(?<= )[-–—](?= )"
_LINK = "(?:(?:" + _SIGN + r"|(?:(?<![\w-])|(?![a-z])){{says leads}}(?!(?<=[a-z])[\d_-]))(?:\*\*(?= ))?[ \t]*){1,5}"
_ASIDE = r"[(（][^()]*|{{about}}(?:[^,;.:!?，。]|[.:]\w)*|prod|dev|test|live|\d"
_PAIR = r"{{user}}[*:=：\s]{0,5}[^\s/,;]+ ?(?:[/,;|，]| {{also}})[\s*]*$"
_VALUE_FIRST = r"(?<![!-~])[!-~]{6,60} ?{{names}} ?(?:[\w-]+[ -])?$"
_BARE = r"[!#-_a-~¡-ɏ€]+"
_QUOTES = {"`": "`", '"': '"', "'": "'", "“": "”", "„": "“", "‘": "’", "「": "」", "«": "»", "»": "«"}
_PLACEHOLDER = (
    r"^[<\[{(].*[>\]})]$|^(?:<|\$[{(]|\{[{a-z]|%\w+%)|^\$[a-z_]+$|^\$\w+_\w+$|xxxx|\*\*\*|\.\.\.|•|…|\[secret"
    r"|^(?:your|dein)[_ -]|[_-]here$|redacted|placeholder|^(?:my|your)?[_-]?(?:pass|password|token|pw)$"
)
# Where a credential is kept, or when it was changed: a path, URL, address, file, variable, call, date or measure.
_REFERENCE = (
    r"(?:~|\.\.?|\$\w+)?/[\w.-]+(?:/|$)|[a-z]+://|\.[a-z]+$|[A-Z]:\\|[\w.+-]+@[\w.-]+\.[a-z]{2,}$|[a-zA-Z_.]+[(\[]"
    r"|[\w./-]+\.[a-z]{2,5}$|[a-z]+(?:\.[A-Za-z_]+)+$|[A-Z][A-Z\d]*(?:_[A-Z]+)+$|\d{4}-\d\d-\d\d|v?\d+(?:[.:/,-]\d+)+$"
    r"|\d+\+?-[a-z-]+$|0x[\da-fA-F]{40}$|#\d+$|[A-Z]{2,6}-\d{1,4}$|--[a-z]|[a-z_]{4,}=[^=]"
)
_UNLIKE_A_WORD = r"[\d#$%&*+=@^~]|!.|(?:[a-z][A-Z]{2}.*){2}|^[a-z]+(?:-[a-z]+){2,}$"
_UNLIKE_A_NAME = r"^(?![\da-f-]+$)(?=.*[a-z])(?=.*[\d#$%&*+@^])[^\s/_-]{8,}$"  # Nor like a hash, a ticket or a slug.
_NOT_SECRET = ("public", "page", "cache", "idempotency", "doc", "folder", "gpio")  # As in "public key", "page token".
# How firmly a value is tied to its word: later in the sentence, by a space, by "is" or ":", by "=".
_FAR, _NEAR, _SAID, _ASSIGNED = range(4)


def find(text: str) -> list[Secret]:
    """Return the credentials in `text`, in order and without overlap."""
    lower = text.replace("İ", "I").lower()  # The one letter whose lower case is longer, and would shift the spans.
    merged: list[Secret] = []
    for secret in sorted([*_by_shape(text), *_by_place(text, lower), *_by_word(text, lower)], key=lambda s: s.start):
        if not merged or secret.start >= merged[-1].end:
            merged.append(secret)
        elif secret.end > merged[-1].end and secret.kind != "token":  # A shape knows its end; a "token" guesses.
            merged[-1] = merged[-1]._replace(end=secret.end)
    return merged


def mask(text: str) -> str:
    """Replace each credential with "[secret]", once on each line that it covers."""
    while found := find(text):  # Masking shortens a line, which can bring another value within reach of its word.
        parts: list[str] = []
        done = 0
        for _, start, end in found:
            # Later lines of a block keep their indent and quote marks, so that the Markdown keeps its shape.
            parts += text[done:start], _re(r"(?:\A|[^\s>])[^\r\n]*").sub("[secret]", text[start:end])
            done = end
        text = "".join(parts) + text[done:]
    return text


def _lines_with(text: str, trigger: str) -> Iterator[tuple[int, int]]:
    end = 0
    while (at := text.find(trigger, end)) >= 0:
        end = _line_end(text, at)
        yield text.rfind("\n", 0, at) + 1, end


def _line_end(text: str, at: int) -> int:
    return end if (end := text.find("\n", at)) >= 0 else len(text)


def _by_shape(text: str) -> Iterator[Secret]:
    long_words = " ".join([word for word in text.split() if len(word) >= 15])  # No key is shorter.
    for kind, trigger, shape in _KEYS if long_words else ():
        # A row gives the least that a key may be; the rest of the word goes with it.
        if trigger in long_words and (pattern := _re(rf"(?<![^\W_]){shape}[\w-]*")).search(long_words):
            for match in pattern.finditer(text):
                if not _is_slug(match[0]) and "xxxxxx" not in match[0].lower():
                    yield Secret(kind, *match.span())
    if "PRIVATE KEY" in text:
        # Reading the body, and not seeking the END line, keeps a cut-off block from swallowing the notes after it.
        body = r"[A-Za-z\d+/=]{16,}|[A-Za-z\d+/]{0,15}=+|(?:Proc-Type|DEK-Info|Version|Comment): [ -~]*"
        label, gap = r"[A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----", r"(?:[ \t\r\n>]|\\[rn]){0,200}"
        block = rf"-----BEGIN {label}(?:{gap}(?:{body}))*(?:[\w+/= \t\r\n>\\.]{{0,200}}-----END {label})?"
        yield from (Secret("private-key", *match.span()) for match in _re(block).finditer(text))


def _by_place(text: str, lower: str) -> Iterator[Secret]:
    for kind, trigger, pattern in _PLACES:
        if trigger in lower:
            for match in (hit for line in _lines_with(lower, trigger) for hit in _re(pattern).finditer(text, *line)):
                prose = kind == "authorization-header" and _is_slug(match[1])
                if match[1].isprintable() and not prose and not _re(_PLACEHOLDER).search(match[1][:300].lower()):
                    yield Secret(kind, *match.span(1))


def _by_word(text: str, lower: str) -> Iterator[Secret]:
    for start, end in {line for stem in _STEMS if stem in lower for line in _lines_with(lower, stem)}:
        if "|" in lower[start:end] and _is_rule(text[end + 1 : _line_end(text, end + 1)]):
            yield from _in_columns(text, lower[start:end], _line_end(text, end + 1))
            continue
        done = start
        for word in _re("{{password pin token pass key login}}").finditer(lower, start, end):
            if word.start() >= done and (secret := _announced(text, lower, word, start, end)):
                done = secret.end
                yield secret


def _announced(text: str, lower: str, word: re.Match[str], start: int, end: int) -> Secret | None:
    """Return the value that `word` announces, on the line from `start` to `end`."""
    role, (at, after) = _ROLES[word[0]], word.span()
    before = lower[max(start, at - 80) : at]
    # Long words form compounds ("Routerpasswort"); short ones hide in other words ("bypass", "spin").
    inside = len(word[0]) < 5 and word[0].isascii() and "a" <= before[-1:] <= "z" and not text[at:after].istitle()
    if inside or (role != "password" and before.rstrip(" _-").endswith(_NOT_SECRET)):
        return None
    if role == "login":
        name = _re(r"[^:/,.]{0,40}?[:：\s]\**\s{0,3}`?[\w.@-]{2,60}`?(?: / |/|:(?!//))").match(lower, after, end)
        return _value(text, name.end(), end, "password", _NEAR) if name else None
    paired = role.startswith("pass") and any(user in before for user in _words("user")) and _re(_PAIR).search(before)
    doubtful = role == "pass" and not paired and before.strip(" \t-*>") != ""
    if doubtful and before[-1] not in '_"' and lower[after : after + 1] != "=":
        return None
    reach = 100 if lower.count(word[0], after, min(end, after + 100)) < 5 else 12  # Crowded words would reread it all.
    for link in _re(_LINK).finditer(lower, after, min(end, after + reach)):
        aside, said = lower[after : link.start()].strip(" \t*_`\"')]）"), link[0].rstrip(" \t*")
        hint = doubtful or not said.endswith((*":=：|", *_words("says")))
        tie = _ASSIGNED if link[0] == "=" and not aside else _NEAR if hint else _SAID
        if aside and not (_re(_ASIDE).fullmatch(aside) or (not word[0].isascii() and len(aside) < 3)):
            if role != "password" or ". " in aside or "。" in aside:
                break
            tie = _FAR
        if tie != _FAR and said.endswith(":") and text[link.end() : min(end, link.end() + 9)] in ("", "\r"):
            below = _re(r"\s{1,9}(?:```\w*\s{1,9})?(?=\S{1,200}\r?(?:\n|\Z))").match(text, end)
            return _value(text, below.end(), _line_end(text, below.end()), role, _NEAR) if below else None
        if not (hint and tie == _FAR) and (secret := _value(text, link.end(), end, role, tie)):
            return secret
    gap = _re(r"[*`]{0,3}(?:'s|,)?[ \t]{1,8}\(?|(?<![a-z])").match(lower, after, end)
    verb = text[at:after] in ("pin", "Pin") or (role == "pass" and not paired)  # "Pin 2024 first", "Pass --force"
    tie = _FAR if gap and "," in gap[0] else _SAID if paired else _NEAR
    if gap and not verb and (secret := _value(text, gap.end(), end, role, tie)):
        return secret
    first = _re(_VALUE_FIRST).search(before) if role == "password" else None
    return _value(text, at - len(before) + first.start(), at, role, _NEAR) if first else None


def _is_rule(line: str) -> bool:
    return "|" in line and "-" in line and not line.strip("|:-> \t\r")


def _in_columns(text: str, header: str, end: int) -> Iterator[Secret]:
    """Read the table whose rows follow `end`, in the columns whose heading announces a credential."""
    roles, users = {}, _re("{{user}}").search(header)  # Without a user, a "Pass" column holds test results.
    for column, cell in enumerate(header.split("|")):
        word = _re(r"(?:\b|(?![a-z])|(?=\w{5}))({{password pin token pass key}})[\s*`]*(?:$|[(/])").search(cell)
        if word and (users or word[1] != "pass") and not cell[: word.start()].rstrip().endswith(_NOT_SECRET):
            roles[column] = _ROLES[word[1]]
    while roles and end < len(text):
        at, end = end + 1, _line_end(text, end + 1)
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
    close = _QUOTES.get(ahead.lstrip("*")[:1], "")
    rest = ahead.lstrip("*")[len(close) :]
    at += len(ahead) - len(rest)
    if close and close in rest:
        value, tie = rest.partition(close)[0], tie + (tie != _FAR)
    else:
        bare = _re(r"\d{2,4}(?: \d{2,4})+\b|\d+" if role == "pin" and rest[2:5].count(" ") else _BARE).match(rest)
        value = bare[0].rstrip(".,;:*')}|") if bare else ""
        if tie == _SAID and rest[len(value) :].lstrip(" \t*")[:1].isalnum():
            tie = _NEAR  # The sentence goes on, as in "is stored in ...".
    if len(value) < 4 or value != value.strip() or not value.isprintable() or not _is_credential(value, role, tie):
        return None
    whole = (
        _re(_BARE).match(text, at, end) if len(value) > 190 and " " not in value else None
    )  # It may go on beyond `ahead`.
    return Secret({"pass": "password", "key": "token"}.get(role, role), at, whole.end() if whole else at + len(value))


def _is_credential(value: str, role: str, tie: int) -> bool:
    if role == "pin":
        return value.replace(" ", "").strip("#!").isdigit() and len(value) <= 12
    if role in ("token", "key"):
        vague = role == "key" and (len(value) < 20 or value.islower() or value.isalpha())  # "Key" means many things.
        if vague or " " in value or value.isdigit() or len(value) < (12 if tie > _NEAR else 16) or _is_slug(value):
            return False
    elif tie <= _NEAR and not _re(_UNLIKE_A_WORD if tie == _NEAR else _UNLIKE_A_NAME).search(value):
        return False
    word = value.lower().rstrip("!?")
    if word in _words("talk") or _re(_PLACEHOLDER).search(word) or _re(_REFERENCE).match(value):
        return False
    if role in ("token", "key") or tie >= _ASSIGNED or (tie == _SAID and value.isdigit()):
        return True
    return len(value) >= 6 and not (word.replace("-", "", 1).isalpha() and word.endswith(_words("endings")))


def _is_slug(value: str) -> bool:
    """Tell words and short numbers, joined by punctuation or capitals, from random characters."""
    parts = _re(r"[-_./:]|(?<=[a-z]{3})(?=[A-Z][a-z]{2})").split(value)
    return all(_re(r"\w{0,4}|[A-Za-z][a-z]{0,14}|[A-Z]{1,15}").fullmatch(part) for part in parts)
