"""Credentials that need no cue: keys with a known prefix, and values in a place where only a credential goes."""

from __future__ import annotations

from collections.abc import Iterator

from .cues import lines_with
from .languages import compiled
from .values import PLACEHOLDER, Secret, is_slug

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
_NOT_TALK = r"(?!-|flag|option|arg|(?:is|to|for|with|and|or|on|in|switch|command)(?: |$))"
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
    ("password-flag", "--pass", r"--pass(?:word|wd|phrase)?[ =]" + _NOT_TALK + r"""["']?""" + _ARGUMENT),
    ("password-flag", "sshpass", r"""sshpass -p ?["']?""" + _ARGUMENT),
    ("password-flag", "mysql", r"""mysql(?:(?!mysql).){0,200}? -p["']?""" + _ARGUMENT),
)
# The networks' first digits and lengths, whole or in the groups that are printed on a card.
# It starts with a digit and then looks back, so that a search can skip to the digits.
_CARD = (
    r"[2-6]\d{3}(?<![\w./=#-]....)(?<![A-Z]{2}\d\d ....)(?<! \d{4} ....)"
    r"(?:(?<=(?:4\d|5[1-5]|2[0-7]|6[0245]|35)..)([ \xa0\u202f.-]?)\d{4}\1\d{4}\1\d{4}"
    r"|(?<=3[467]..)([ \xa0\u202f.-]?)\d{6}\2\d{4,5})(?![\w-])"
)


def card_numbers(text: str) -> Iterator[Secret]:
    """Payment card numbers: those of a card's form whose check digit is right, by Luhn's sum."""
    for match in compiled(_CARD).finditer(text):
        digits = [int(digit) for digit in reversed(match[0]) if digit.isdigit()]
        if (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0:
            yield Secret("card-number", *match.span())


def by_shape(text: str) -> Iterator[Secret]:
    long_words = " ".join([word for word in text.split() if len(word) >= 15])  # No key is shorter.
    for kind, trigger, shape in _KEYS if long_words else ():
        # A row gives the least that a key may be; the rest of the word goes with it.
        if trigger in long_words and (pattern := compiled(rf"(?<![^\W_]){shape}[\w-]*")).search(long_words):
            for match in pattern.finditer(text):
                if not is_slug(match[0]) and "xxxxxx" not in match[0].lower():
                    yield Secret(kind, *match.span())
    if "PRIVATE KEY" in text:
        # Reading the body, and not seeking the END line, keeps a cut-off block from swallowing the notes after it.
        body = r"[A-Za-z\d+/=]{16,}|[A-Za-z\d+/]{0,15}=+|(?:Proc-Type|DEK-Info|Version|Comment): [ -~]*"
        label, gap = r"[A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----", r"(?:[ \t\r\n>]|\\[rn]){0,200}"
        block = rf"-----BEGIN {label}(?:{gap}(?:{body}))*(?:[\w+/= \t\r\n>\\.]{{0,200}}-----END {label})?"
        yield from (Secret("private-key", *match.span()) for match in compiled(block).finditer(text))


def by_place(text: str, lower: str) -> Iterator[Secret]:
    for kind, trigger, pattern in _PLACES:
        for line in lines_with(lower, [trigger]) if trigger in lower else ():
            for match in compiled(pattern).finditer(text, *line):
                prose = kind == "authorization-header" and is_slug(match[1])
                if match[1].isprintable() and not prose and not compiled(PLACEHOLDER).search(match[1][:300].lower()):
                    yield Secret(kind, *match.span(1))
