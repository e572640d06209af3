"""Fake credentials, assembled at run time so that the repository holds nothing that looks like a key."""

from __future__ import annotations

import re
import string
from pathlib import Path
from random import Random

ALNUM = string.ascii_letters + string.digits
URLSAFE = ALNUM + "-_"
BASE64 = ALNUM + "+/"
HEX = "0123456789abcdef"
UPPER = string.ascii_uppercase + "234567"
DIGITS = string.digits

# A kind, then its parts: literal text, or an alphabet and a length.
KEYS: list[tuple[str, list[str | tuple[str, int]]]] = [
    ("anthropic-key", ["sk-ant-api03-", (URLSAFE, 93), "AA"]),
    ("anthropic-key", ["sk-ant-admin01-", (URLSAFE, 93), "AA"]),
    ("anthropic-key", ["sk-ant-oat01-", (URLSAFE, 95)]),
    ("openai-key", ["sk-proj-", (URLSAFE, 74), "T3Blb", "kFJ", (URLSAFE, 74)]),
    ("openai-key", ["sk-svcacct-", (URLSAFE, 58), "T3Blb", "kFJ", (URLSAFE, 58)]),
    ("openai-key", ["sk-admin-", (URLSAFE, 58), "T3Blb", "kFJ", (URLSAFE, 58)]),
    ("openai-key", ["sk-", (HEX, 32)]),
    ("openrouter-key", ["sk-or-v1-", (HEX, 64)]),
    ("google-api-key", ["AIza", (URLSAFE, 35)]),
    ("google-oauth-token", ["ya29.", (URLSAFE, 220)]),
    ("groq-key", ["gsk_", (ALNUM, 52)]),
    ("xai-key", ["xai-", (ALNUM, 80)]),
    ("perplexity-key", ["pplx-", (ALNUM, 48)]),
    ("huggingface-token", ["hf_", (string.ascii_letters, 34)]),
    ("replicate-token", ["r8_", (ALNUM, 37)]),
    ("tavily-key", ["tvly-dev-", (ALNUM, 32)]),
    ("telegram-token", [(DIGITS, 10), ":AA", (URLSAFE, 33)]),
    *[("slack-token", [f"xox{letter}-", (DIGITS, 12), "-", (DIGITS, 13), "-", (ALNUM, 24)]) for letter in "bp"],
    ("slack-token", ["xapp-1-", (UPPER, 11), "-", (DIGITS, 13), "-", (HEX, 64)]),
    ("discord-token", ["M", (ALNUM, 25), ".", (URLSAFE, 6), ".", (URLSAFE, 38)]),
    ("discord-token", ["mfa.", (URLSAFE, 84)]),
    *[("github-token", [f"gh{letter}_", (ALNUM, 36)]) for letter in "pousr"],
    ("github-token", ["github_pat_", (ALNUM, 22), "_", (ALNUM, 59)]),
    ("gitlab-token", ["glpat-", (URLSAFE, 20)]),
    ("npm-token", ["npm_", (ALNUM, 36)]),
    ("pypi-token", ["pypi-AgEI", (URLSAFE, 150)]),
    *[("aws-access-key", [prefix, (UPPER, 16)]) for prefix in ("AKIA", "ASIA")],
    ("aws-bedrock-key", ["ABSK", (BASE64, 127), "="]),
    ("alibaba-access-key", ["LTAI", (ALNUM, 20)]),
    ("tencent-secret-id", ["AKID", (ALNUM, 32)]),
    ("digitalocean-token", ["dop_v1_", (HEX, 64)]),
    *[("stripe-key", [f"{letter}k_live_", (ALNUM, 24)]) for letter in "sr"],
    ("sendgrid-key", ["SG.", (URLSAFE, 22), ".", (URLSAFE, 43)]),
    ("notion-token", ["ntn_", (DIGITS, 11), (ALNUM, 35)]),
    ("linear-key", ["lin_api_", (ALNUM, 40)]),
    ("vault-token", ["hvs.", (URLSAFE, 95)]),
    ("1password-token", ["ops_eyJ", (BASE64, 260), "=="]),
    ("tailscale-key", ["tskey-auth-", (ALNUM, 12), "-", (ALNUM, 32)]),
    ("age-key", ["AGE-SECRET-KEY-1", ("QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L", 58)]),
    ("jwt", ["eyJ", (ALNUM, 33), ".eyJ", (URLSAFE, 70), ".", (URLSAFE, 43)]),
]

# Sentences that give no hint, so that only the shape can betray the key.
POSITIONS = [
    "{}",
    "- Mara pasted {} into the chat by mistake.",
    "- The deploy now runs with {}.",
    "- Swapped in `{}`, and the job went green",
    "- **{}** (expires in March)",
    'Set the field to "{}", then restart.',
    "| staging | {} | Mara |",
    "- Jonas hat {} geschickt, bitte nicht weitergeben.",
    "- Neuer Wert: {}",
    "- 小王发来了{}，已经配置好。",
    "- 新的是{}请勿外传",
]

PLACES = [
    ("slack-webhook", "Alerts go to https://hooks.slack.com/services/{}.", "webhook"),
    ("discord-webhook", "- 通知地址https://discord.com/api/webhooks/112233445566778899/{}已生效", "token"),
    ("credential-url", "- Connect with postgres://app:{}@db.example.com:5432/shop", "url"),
    ("credential-url", "- Die Queue läuft auf redis://:{}@cache.example.com.", "url"),
    ("credential-url", "git clone https://x-access-token:{}@git.example.com/a/b.git", "token"),
    ("signed-url", "[Report](https://files.example.com/r.pdf?X-Amz-Expires=600&X-Amz-Signature={})", "token"),
    ("signed-url", "Backup: https://blob.example.com/c?sv=2024-05-04&sig={}&sp=r", "token"),
    ("authorization-header", 'curl -H "Authorization: Bearer {}" https://api.example.com', "token"),
    ("authorization-header", "- Send `Authorization: Basic {}` with each call.", "token"),
    ("curl-user", "curl -s -u admin:{} https://nas.example.com/status", "url"),
    ("password-flag", "- Ran `restic-sync --password {} --all`", "url"),
    ("password-flag", "mysql -u root -p{} shop", "url"),
    ("password-flag", "sshpass -p '{}' ssh pi@example.com", "password"),
]

PROSE = [
    ("password", "- The password is {}."),
    ("password", "- Router password: {}"),
    ("password", "- **Password:** {}"),
    ("password", "- **Wi-Fi password**: `{}` (guest network)"),
    ("password", "- The password for the NAS is **{}**, says Mara."),
    ("password", "- Changed the admin password to `{}` after the audit."),
    ("password", "- Staging: user demo / pass {}"),
    ("password", "- Username: mara, password: {}"),
    ("password", '- Her passphrase is now "{}".'),
    ("password", "DB_PASSWORD={}"),
    ("password", "export SMTP_PASS='{}'"),
    ("password", '{{"user": "mara", "password": "{}"}}'),
    ("password", "  password: {}"),
    ("password", "| Host | User | Password |\n|---|---|---|\n| nas | admin | {} |"),
    ("password", "- Das Passwort ist {}."),
    ("password", "- Das WLAN-Passwort lautet {}"),
    ("password", "- Kennwort für den Router: {}"),
    ("password", "- Benutzer jonas, Passwort „{}“"),
    ("password", "- 密码是{}，别告诉别人。"),
    ("password", "- 路由器密码：{}"),
    ("password", "- 数据库密码已经改成 `{}` 了"),
    ("password", "- 账号 admin，密码 {}"),
    ("pin", "- The SIM PIN is {}."),
    ("pin", "- Door code: {}"),
    ("pin", "- Die PIN lautet {}."),
    ("pin", "- 手机PIN码是{}。"),
    ("token", "- The gateway token is {}."),
    ("token", "- API key for the weather service: `{}`"),
    ("token", "WEATHER_API_KEY={}"),
    ("token", '"clientSecret": "{}",'),
    ("token", "https://api.example.com/v1/items?access_token={}"),
    ("token", "| Service | Token |\n| :-- | :-- |\n| weather | `{}` |"),
    ("token", "- Der API-Schlüssel lautet {}."),
    ("token", "- 访问令牌为{}。"),
]

NOUNS = ["walnut", "harbor", "falcon", "maple", "lantern", "otter", "sommer", "kaffee", "blume", "panda", "baozi"]


def chars(rng: Random, alphabet: str, count: int) -> str:
    return "".join(rng.choices(alphabet, k=count))


def value(rng: Random, style: str) -> str:
    """Make a "pin", "token", "webhook" path, "phrase" or plain "word", a password for a "url", or any "password"."""
    if style == "phrase":
        return rng.choice(" -").join(rng.sample(NOUNS, 4))
    if style == "word":
        return "".join(rng.sample(NOUNS, 2))
    if style == "pin":
        return chars(rng, DIGITS, rng.choice([4, 6]))
    if style == "token":
        return chars(rng, rng.choice([HEX, ALNUM]), rng.choice([32, 40, 48]))
    if style == "webhook":
        return f"T{chars(rng, UPPER, 10)}/B{chars(rng, UPPER, 10)}/{chars(rng, ALNUM, 24)}"
    noun = rng.choice(NOUNS)
    choices = [noun + chars(rng, DIGITS, 3), chars(rng, ALNUM, 14), "-".join(rng.sample(NOUNS, 3))]
    if style == "password":
        choices += [
            f"{noun.title()}{rng.randrange(1990, 2030)}!",
            f"{noun.title()}{rng.choice('@#$%&')}{chars(rng, DIGITS, 2)}",
            chars(rng, ALNUM, 5) + rng.choice("!#%+^") + chars(rng, ALNUM, 6),
            chars(rng, DIGITS, 8),
            noun + rng.choice(NOUNS),
        ]
    return rng.choice(choices)


def pem(rng: Random, label: str = "RSA ", *, closed: bool = True) -> str:
    lines = [f"-----BEGIN {label}PRIVATE" + " KEY-----", *(chars(rng, BASE64, 64) for _ in range(4))]
    if closed:
        lines += [chars(rng, BASE64, 8), f"-----END {label}PRIVATE" + " KEY-----"]
    return "\n".join(lines)


def keys(rng: Random) -> list[tuple[str, str, str]]:
    made = [
        (kind, "".join(part if isinstance(part, str) else chars(rng, *part) for part in parts)) for kind, parts in KEYS
    ]
    return [(kind, rng.choice(POSITIONS).format(key), key) for kind, key in made]


def structures(rng: Random) -> list[tuple[str, str, str]]:
    made = [(kind, sentence, value(rng, style)) for kind, sentence, style in PLACES]
    label = rng.choice(["", "RSA ", "EC ", "OPENSSH ", "ENCRYPTED "])
    made += [("private-key", "Deploy with:\n{}\nThen restart.", pem(rng, label, closed=end)) for end in (True, False)]
    return [(kind, sentence.format(secret), secret) for kind, sentence, secret in made]


def prose(rng: Random, phrasings: list[tuple[str, str]] = PROSE) -> list[tuple[str, str, str]]:
    made = [(kind, sentence, value(rng, kind)) for kind, sentence in phrasings]
    return [(kind, sentence.format(secret), secret) for kind, sentence, secret in made]


def sentences(name: str, language: str = "") -> list[str]:
    """Return the lines of a file in bench/credential_sentences, as list items. "# de" opens a language's part."""
    text = (Path(__file__).parents[1] / "bench" / "credential_sentences" / f"{name}.txt").read_text("utf-8")
    parts = [part.splitlines() for part in re.split(r"(?m)^# ", text) if part.startswith(language)]
    return [f"- {line}" for part in parts for line in part[1:]]


def mentions(rng: Random, templates: list[str]) -> list[tuple[str, str, str]]:
    """Fill each template, whose one field names a style of `value`."""
    styles = [re.findall(r"\{(\w+)\}", template)[0] for template in templates]
    made = [(style, template, value(rng, style)) for style, template in zip(styles, templates)]
    return [(style, template.format_map({style: secret}), secret) for style, template, secret in made]


def samples(rng: Random) -> list[tuple[str, str, str]]:
    """Return (kind, sentence, value) for every kind. The sentences with a table or a PEM block span several lines."""
    return keys(rng) + structures(rng) + prose(rng)
