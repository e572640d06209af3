"""Measure the credential detector beside detect-secrets, on the same generated notes.

    python3 tests/bench/credentials.py [--seed N] [--show]

A credential is found when all of its value is gone from our masked text; detect-secrets need only report one of its
lines. It runs with every plugin, its default filters, and no verification over the network.

All sentences are model-written, by the authors of the rules, so most rows show that the rules do what they were written
for, and little more. The "unseen" rows are the better guide to real notes: no rule is tuned on those sentences,
`--show` never prints them, and they stay out of the totals.
"""

from __future__ import annotations

import argparse
import re
import sys
import tempfile
import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from typing import Optional

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "scripts"), str(ROOT / "tests")]

from _dream.privacy import secrets  # noqa: E402
from support import fake_secrets  # noqa: E402

Group = tuple[list[str], Optional[list[str]]]  # Notes, and the credential in each if they hold one.

ROUNDS = 20
LANGUAGES = ["en", "de", "zh", "other"]  # "other" is a dozen more, and passphrases
LOGS = ["scripts/sample-workspace/**/*.md", "tests/bench/labelled/tuning/*.txt"]

EVERYDAY = [
    "- {name} moved the {thing} review to {date}.",
    "- Decided to keep the {thing} as it is until {name} is back.",
    "- [ ] Ask {name} about the {thing} invoice ({number} EUR)",
    "## {date} {thing}",
    "- The {thing} job took {number} ms after the upgrade to {version}.",
    "- Notes on the {thing} are in memory/{slug}.md",
    "- {name} hat den Termin auf {date} verschoben.",
    "- Rechnung über {number} Euro an {name} geschickt.",
    "- {name}说{date}之前完成{thing}的迁移。",
    "- 今天处理了{number}条记录，版本{version}。",
]
HARD = [
    "- Merged {sha} into main.",
    "- Reverted `{short}` (broke the {thing}).",
    "- Session {uuid} ended; job id {uuid}",
    "- Image digest sha256:{sha}{short}",
    "- Branch task-{slug} and risk-{slug} are stale.",
    "- See https://docs.example.com/d/{id}/edit?usp=sharing",
    "- Public key: ssh-ed25519 AAAAC3Nza{id}",
    "- cache_key={sha}",
    '- The reply had "next_page_token": "{id}"',
    "- Rotated the {thing} password on {date}.",
    "- The password is stored in 1Password.",
    "- The {thing} password is {state}.",
    "- Password: {state}",
    "- Sent the password reset link to {name}{number}@example.com",
    "- Password for the {thing}: see the vault",
    "- Token limit is {number}; used {number} tokens.",
    "- The {thing} token expires {date}.",
    "- Token for the {thing} is in ~/.config/{slug}/token",
    "- Fixed token refresh in {sha}",
    "- Tests pass {number}/{number} on {version}",
    "- Renewed the bus pass, number {number}",
    "- Second pass: {slug}",
    "- Pin {thing} to {version}; the sensor is on GPIO pin 17.",
    "- Key decision: {slug}",
    "- Login: https://{slug}.example.com/login",
    "export API_KEY=<YOUR_KEY>",
    'password: "${{DB_PASSWORD}}"',
    '"apiKey": "your-api-key-here",',
    'curl -H "Authorization: Bearer $TOKEN" https://api.example.com/{slug}',
    "postgres://app:****@db.example.com:5432/{thing}",
    "- Das Passwort ist abgelaufen, {name} setzt es zurück.",
    "- Passwort geändert am {date}.",
    "- Der Pass ist bis {date} gültig.",
    "- 密码已经改了，保存在1Password里。",
    "- 令牌上限是{number}，提交{short}已修复。",
]

FIRST = [
    ("password", "- Priya gave me the Grafana password ({}) so I can check the dashboards."),
    ("password", "- Guest wifi is HomeNet, password {}"),
    ("password", "- Logged into the printer as admin with password {} and turned off duplex."),
    ("password", "- New VPN password as of today: {}"),
    ("password", "- 14:05 user: ok the password should be {}, try again"),
    ("password", "- Reset Dad's email password to {} and wrote it on a card."),
    ("password", "- The zip is encrypted; the password's {}."),
    ("password", "- Jellyfin creds: wei / {}"),
    ("password", "- root pw on the old box was {} (needs changing)"),
    ("password", "- The password Mara uses for the shop backend is {}."),
    ("password", "- Temporary password issued by IT: `{}`"),
    ("password", "- SSH key passphrase = {}"),
    ("password", "- Tried {} as the password and it worked."),
    ("password", "- **Admin password** — {}"),
    ("password", "- Sign in with priya@example.com and {}"),
    ("password", "- Zoom passcode {}, meeting at 10."),
    ("password", "- Jonas hat das Passwort für die Fritzbox auf {} gesetzt."),
    ("password", "- Neues Passwort fürs Gäste-WLAN: {}"),
    ("password", "- Anmeldung mit dem Kennwort {} hat geklappt."),
    ("password", "- Das Passwort, das Mara geschickt hat, ist {}."),
    ("password", "- Zugang zum NAS: admin, PW {}"),
    ("password", "- Mein Passwort bei der Bibliothek ist {}."),
    ("password", "- Das Masterpasswort heißt jetzt {}"),
    ("password", "- 家里WiFi的密码是 {}"),
    ("password", "- 把后台密码重置成了{}，明天再改。"),
    ("password", "- 用户名root 密码{}"),
    ("password", "- 压缩包解压密码：{}（小李给的）"),
    ("password", "- 服务器登录密码暂时用{}"),
    ("password", "- 初始密码默认为{}，首次登录需修改。"),
    ("pin", "- Her card PIN is {} but she wants to change it."),
    ("pin", "- The code for the garage is {}."),
    ("pin", "- Voicemail pin: {}"),
    ("pin", "- PIN der SIM-Karte: {}"),
    ("pin", "- 门锁的PIN改成{}了"),
    ("token", "- Home Assistant long-lived token: {}"),
    ("token", "- Wei sent a new API key, {}, for the maps service."),
    ("token", "- Set the webhook secret to `{}` on both sides."),
    ("token", "- Using token {} until Friday."),
    ("token", "- Der Token für Paperless ist {}"),
    ("token", "- 高德的key是{}"),
]
FIRST_HARD = [
    "- {name} forgot the password again; reset link sent at 14:05.",
    "- Password manager migration: halfway",
    "- The password prompt on the {thing} is annoying.",
    "- Asked whether the password is reusable. It is not.",
    "- The {thing} password is twelve characters long.",
    "- Wi-Fi password is on the fridge.",
    "- The new password is terrible, says {name}.",
    "- Turned off password login on {thing}01 (keys only).",
    "- Bug: password field loses focus on iOS17",
    "- Password strength: medium",
    "- TODO change password before {date}",
    "- Token usage today: {number} in / {number} out",
    "- The secret is patience.",
    "- Secret Santa budget: {number}",
    "- Boarding pass for LH{number} is in the wallet app.",
    "- The key to the shed is with {name}.",
    "- API key rotation is tracked in OPS-{number}",
    "- Login failed for {name}: 401/unauthorized",
    "- Pinned the note; PIN reminder letter arrives {date}.",
    "- Das Passwort ist Pflicht, sagt {name}.",
    "- Passwort-Richtlinie: mindestens 12 Zeichen",
    "- Kennwort vergessen, Ticket {number} eröffnet.",
    "- 密码错误3次，账号被锁定。",
    "- 密码是否需要定期更换还没定。",
    "- 密钥放在{thing}的环境变量里。",
]

SECOND = [
    ("password", "- Mara texted the Netflix password, it's {}"),
    ("password", "- Set up the camera; default password was {}, changed it right away."),
    ("password", "- For the record, the backup archive's passphrase is `{}`."),
    ("password", "- Hotel wifi: Lobby5G / password {} / room 412"),
    ("password", "- Created the postgres role `reports` with password '{}'."),
    ("password", "- assistant: Done. Your new password is **{}** - keep it safe."),
    ("password", "- Bank portal password (joint account): {}"),
    ("password", "- Wei changed the shared password from the old one to {} yesterday."),
    ("password", "- The PDF opens with the password {}."),
    ("password", "- sudo password on the Pi -> {}"),
    ("password", "- App password generated for Thunderbird: {}"),
    ("password", "- FTP details: host ftp.example.com, user web12, pwd {}"),
    ("password", "- She said to use {} for the password."),
    ("password", "- Unlock the vault with {}"),
    ("password", "- Passwort vom Drucker ist weiterhin {}."),
    ("password", "- Oma hat als Passwort {} gewählt."),
    ("password", "- Login Stadtwerke: Kundennummer 88213, Passwort {}"),
    ("password", "- Das neue Admin-Kennwort lautet seit heute {}."),
    ("password", "- WLAN-Schlüssel: {}"),
    ("password", "- Habe das Passwort in `{}` geändert."),
    ("password", "- Initialpasswort laut Brief: {}"),
    ("password", "- 公司邮箱密码换成{}了"),
    ("password", "- NAS管理员密码（新）：{}"),
    ("password", "- 用户说她的密码就是{}。"),
    ("password", "- 测试环境 账号：test01 密码：{}"),
    ("password", "- 会议密码 {}，下午三点开始"),
    ("password", "- 密码我设的是{}"),
    ("password", "- 用{}这个密码登录成功"),
    ("pin", "- iPad PIN changed to {}."),
    ("pin", "- Lockbox combination is {}"),
    ("pin", "- The PIN for the fuel card: {}"),
    ("pin", "- Türcode fürs Büro ist {}."),
    ("pin", "- 银行卡PIN：{}"),
    ("token", "- Bot token from the admin page is {}"),
    ("token", "- Generated a personal access token ({}) with read scope."),
    ("token", "- Client secret = {}"),
    ("token", "- Put the API key {} into the config."),
    ("token", "- Header is X-Api-Key: {}"),
    ("token", "- Neuer API-Key für den Wetterdienst: {}"),
    ("token", "- 飞书的App Secret是{}"),
]
SECOND_HARD = [
    "- {name} wants password hints removed from the {thing} form.",
    "- The password was never shared in chat.",
    "- Password audit result: three reused, none leaked",
    "- Password reset for the {thing} is flaky.",
    "- Reminder: the password expires in {number} hours.",
    "- The guest password is printed on the {thing}.",
    "- Password hashing library is now argon2-cffi",
    "- Password: same as the {thing}",
    "- Token bucket size is {number}, refill every 60s.",
    "- The refresh token was revoked at 09:12.",
    "- Secret name: {slug}",
    "- Key metric is p95 latency, {number} ms.",
    "- Ski pass: {number} EUR for six days",
    "- Needs a new PIN; the old card ends in 4417.",
    "- Credentials live in {thing}/secrets.env",
    "- Das Passwort ist nirgends notiert.",
    "- Passwort für {thing}: fragt {name}",
    "- Der Token ist seit {date} ungültig.",
    "- 密码是{name}设置的，我不知道。",
    "- 密码长度至少12位，令牌有效期为{number}秒。",
]


def ordinary(rng: Random, templates: list[str], count: int) -> list[str]:
    things = ["router", "garden", "billing", "backup", "printer", "newsletter", "gateway", "calendar"]
    return [
        rng.choice(templates).format(
            name=rng.choice(["Mara", "Jonas", "Wei", "Priya"]),
            thing=rng.choice(things),
            slug="-".join(rng.sample(things, rng.randint(2, 4))),
            state=rng.choice(["unchanged", "expired", "wrong", "too short", "required", "unknown", "auto-generated"]),
            date=f"2026-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
            number=rng.randrange(10 ** rng.randint(2, 6)),
            version=".".join(str(rng.randrange(20)) for _ in range(3)),
            sha=fake_secrets.chars(rng, fake_secrets.HEX, 40),
            short=fake_secrets.chars(rng, fake_secrets.HEX, 7),
            id=fake_secrets.chars(rng, fake_secrets.ALNUM, 44),
            uuid=uuid.UUID(int=rng.getrandbits(128), version=4),
        )
        for _ in range(count)
    ]


def invented_logs() -> list[str]:
    texts = [path.read_text("utf-8", "replace") for pattern in LOGS for path in sorted(ROOT.glob(pattern))]
    return [re.sub(r" ⟦[^⟧]*⟧$", "", line) for text in texts for line in text.splitlines() if line.strip()]


def peer_lines(text: str) -> set[int]:
    """Return the lines of `text`, counted from 0, that detect-secrets reports."""
    from detect_secrets.core.scan import scan_file
    from detect_secrets.settings import default_settings

    with tempfile.TemporaryDirectory() as folder, default_settings() as settings:
        settings.disable_filters("detect_secrets.filters.common.is_ignored_due_to_verification_policies")
        path = Path(folder, "notes.md")
        path.write_text(text, "utf-8")
        return {secret.line_number - 1 for secret in scan_file(str(path))}


def judge(notes: list[str], values: list[str] | None) -> tuple[list[bool], list[bool]]:
    """Scan the notes as one file, and say for each whether we, and whether the peer, caught it."""
    text = "\n".join(notes) + "\n"
    masked, reported = secrets.mask(text).split("\n"), peer_lines(text)
    ours, theirs, line = [], [], 0
    for index, note in enumerate(notes):
        lines = range(line, line := line + note.count("\n") + 1)
        after = "\n".join(masked[number] for number in lines)
        if values:
            ours.append(after == note.replace(values[index], re.sub(".+", "[secret]", values[index])))
        else:
            ours.append(after != note)
        theirs.append(not reported.isdisjoint(lines))
    return ours, theirs


def planted(rng: Random, make: Callable[[Random], list[tuple[str, str, str]]]) -> Group:
    made = [sample for _ in range(ROUNDS) for sample in make(rng)]
    return [note for _, note, _ in made], [value for *_, value in made]


def report(title: str, groups: dict[str, Group], show: bool) -> None:
    def row(name: str, ours: list[bool], theirs: list[bool]) -> None:
        cells = (f"{sum(hits):>7} {sum(hits) / len(hits):>8.2%}" for hits in (ours, theirs))
        print(f"  {name:<26}{len(ours):>7}", *cells)

    print(f"{title:<28}{'total':>7} {'ours':>16} {'detect-secrets':>16}")
    all_ours, all_theirs = [], []
    for name, (notes, values) in groups.items():
        if notes:
            ours, theirs = judge(notes, values)
            row(name, ours, theirs)
            all_ours += ours
            all_theirs += theirs
            for note in sorted({note for note, hit in zip(notes, ours) if show and hit != bool(values)}):
                print(f"      {note!r}")
    row("all", all_ours, all_theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print the notes that our detector gets wrong")
    args = parser.parse_args()
    rng = Random(args.seed)

    makers = {
        "keys by shape": fake_secrets.keys,
        "URLs, headers, flags, PEM": fake_secrets.structures,
        "prose and assignments": fake_secrets.prose,
        "free prose, first set": lambda rng: fake_secrets.prose(rng, FIRST),
        "free prose, second set": lambda rng: fake_secrets.prose(rng, SECOND),
        "mentions in passing": partial(fake_secrets.mentions, templates=fake_secrets.sentences("tuning-secret")),
    }
    report("Credentials found", {name: planted(rng, make) for name, make in makers.items()}, args.show)

    clean = {
        "everyday": ordinary(rng, EVERYDAY, 10_000),
        "hard negatives": ordinary(rng, HARD + FIRST_HARD + SECOND_HARD, 10_000),
        "talk of credentials": fake_secrets.sentences("tuning-plain"),
        "invented logs": invented_logs(),
    }
    report("Ordinary lines flagged", {name: (lines, None) for name, lines in clean.items()}, args.show)

    templates = {language: fake_secrets.sentences("unseen-secret", language) for language in LANGUAGES}
    unseen = {name: planted(rng, partial(fake_secrets.mentions, templates=lines)) for name, lines in templates.items()}
    report("Unseen: found", unseen, show=False)
    plain = {language: (fake_secrets.sentences("unseen-plain", language), None) for language in LANGUAGES}
    report("Unseen: talk flagged", plain, show=False)


if __name__ == "__main__":
    main()
