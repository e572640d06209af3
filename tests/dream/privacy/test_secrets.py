import cProfile
import json
from random import Random

import pytest

from _dream.privacy import secrets
from _dream.privacy.secrets import shapes
from support import fake_secrets

RANDOM = fake_secrets.chars(Random(1), fake_secrets.ALNUM, 36)
GITHUB = "ghp_" + RANDOM


def values(text):
    return [(kind, text[start:end]) for kind, start, end in secrets.find(text)]


def test_every_rule_has_a_sample():
    sampled = {kind for kind, _, _ in fake_secrets.samples(Random(0))}
    assert {row[0] for row in (*shapes._KEYS, *shapes._PLACES)} <= sampled


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_every_kind_is_found_with_its_exact_span_and_masked_line_for_line(newline, seed):
    made = fake_secrets.samples(Random(seed))
    log = "\n\n".join(sentence for _, sentence, _ in made).replace("\n", newline)
    assert values(log) == [(kind, value.replace("\n", newline)) for kind, _, value in made]
    expected = [line.replace(value, "\n".join("[secret]" for _ in value.split("\n"))) for _, line, value in made]
    assert secrets.mask(log) == "\n\n".join(expected).replace("\n", newline)


@pytest.mark.parametrize(
    "marked",
    [
        "- kiosk: user demo / pass <<not-a-real-one>>",
        "user demo and pass <<swordfish>>",
        "password <<hunter2>> works again",
        "The password is <<swordfish>>.",
        "The password is <<correct-horse-battery>> for now",
        'passphrase: "<<correct horse battery staple>>"',
        "(password: <<hunter2>>)",
        "**Password: <<hunter2>>**",
        "Password (guest): <<hunter2>>",
        "password for the NAS at 10.0.0.2:5001 is <<hunter2>>",
        "Set the password for mara to <<hunter2>>",
        "Use <<hunter2>> as the admin password.",
        "The password that Mara uses at work is <<Walnut2031!>>.",
        "Got the Grafana password (<<otter314>>) from Mara",
        "把密码重置成了<<otter314>>",
        "Password:\n  <<hunter2>>\nnext line",
        "Password:\r\n```\r\n<<hunter2>>\r\n```",
        "Login: admin / <<hunter2>>",
        "pw: <<hunter2>>, PIN: <<4821>>",
        "PGPASSWORD=<<abcd>> psql shop",
        "| Item | Value |\n|---|---|\n| Password | <<swordfish>> |",
        "User | Pass\n--- | ---\nmara | <<hunter2>>\njonas | n/a\nli | `<<otter>>`\n\nmara | hunter2",
        "WLAN-Schlüssel: <<48213377>>",
        " ".join(["pw: <<hunter2>>"] * 20),
        "Routerpasswort: <<Grüße2024>>",
        "Passwort wurde auf <<sommer77>> geändert",
        "Die PIN ist <<12 34 56>>.",
        "密码<<abc12345>>别忘了",
        "密码是「<<芝麻开门>>」",
        "La contraseña del wifi es <<girasol>>.",
        "contraseña: <<mariposa>>",
        "Cambié la contraseña del router a <<hunter2>> ayer.",
        "Le mot de passe du NAS est : <<soleil!42>>",
        "La password del wifi è <<girasole>>",
        "Пароль от почты: <<солнышко123>>",
        "Wi-Fiのパスワードは<<sakura2024>>です。",
        "El PIN de la tarjeta es <<4821>>.",
        "Visa <<4111\xa01111\xa01111\xa01111>>, or <<5555.5555.5555.4444>>",
        "Paid with <<4111 1111 1111 1111>> 12/28, <<3782-822463-10005>> and 卡号<<5555555555554444>>。",
        "Changed the admin password to <<correct horse battery staple>> after the audit",
        "The wifi password is <<red fox jumps high>>.",
        "İİİ password: <<hunter2>>",
        "curl https://example.com \\\n  -u mara:<<hunter2>>",
        "ftp://mara:<<p@ss>>@example.com/file",
        f"git clone https://x-access-token:<<{GITHUB}>>@example.com/a.git",
        f"token: <<{RANDOM * 20}>> is long",
        f'token: "<<{RANDOM * 20}>>" is long',
        "Cambié la contraseña de <<casa2024>> a <<hunter2>> ayer.",
        "db_pass: <<swordfish>>",
        "Ben read out the password on the phone, it's <<otter314>>",
        "Reset the password. The new one is <<hunter2>>.",
        "Password reset done, use <<Otter#31>> from now on",
        "<<otter314>> was the password that worked",
        "Changed the password to <<swordfish>>.",
        "Changed the admin password to `<<Zx9(kl)2Pq!>>` after the audit",
        "Temporary password issued by IT: <<$unshine99>>",
        "Got the password (<<hunter2>>) from Mara",
        "New VPN password as of today: <<otter314>>",
        "VPN pass: <<swordfish>>",
        "The password that Mara sent is <<otter314>>, and her handle is mara1987",
        "Logged in with admin and <<otter314>>; disk 2 is degraded",
        "Can sign in using <<x7KqP2vRt9>> now",
        "The code for the garage is <<4821>>.",
        "The passphrase is <<maple horse battery staple>>",
        f"Wei sent a new API key, <<{RANDOM}>>, for the maps service",
        "Katrin nutzt <<otter314>> als Passwort",
        "Das Passwort habe ich nach dem Umzug zu <<a8f3k2m9x1q7>> geändert",
        "用admin和<<otter314>>登录后台",
        "密码已更新，新的是<<swordfish>>。",
    ],
    ids=lambda marked: marked[:24],
)
def test_only_the_value_is_masked(marked):
    parts = marked.replace(">>", "<<").split("<<")
    expected = "".join("[secret]" if index % 2 else part for index, part in enumerate(parts))
    assert secrets.mask("".join(parts)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Merged 9fceb02d0ae598e95dc970b74767f19372d61af8 as 3f2504e0-4f89-41d3-9a0c-0305e82c3301",
        "task-management-dashboard-redesign and sk-learn-pipeline-refactoring-notes",
        "the password is stored in 1Password",
        "Rotated the password. The password is case-sensitive. The old password was weak.",
        "Password: Bitwarden",
        "Password changed 2026-03-04; password: see ~/.config/app/env",
        "password: ~/.secrets/nas",
        "Sent the password to mara42@example.com",
        "Password reset commit: 9fceb02d. Password reset ticket: INC0012345",
        "Moved the password file to server01. The host is server02",
        "Its fields are `username`, `password`, `certfile`",
        "Password policy: 12-character minimum",
        "A line with no `password:` label, such as `this one`",
        "PASSWORD_FILE=/run/secrets/db",
        "password = os.environ['DB_PASSWORD']",
        "API_KEY=<YOUR_KEY> TOKEN=$API_TOKEN password=${DB_PASS} password: xxxx password: ********",
        "password: [REDACTED], key sk-" + "x" * 40 + ", xoxb-your-token-goes-here",
        "postgres://app:${PASSWORD}@db/shop and https://example.com:8080/@mara",
        "Authorization: Bearer $TOKEN needs bearer authentication-middleware",
        "Added the --password flag and --password-stdin",
        "token limit is 200000; max_tokens=4096; token: 128000",
        f"public key: {RANDOM}, next_page_token={RANDOM}",
        "cache_key=9fceb02d0ae598e95dc970b74767f193",
        "tests pass 42/42, and the bus pass is 20481234",
        "User said the tests pass end-to-end. Second pass: cleanup",
        '{"pass": 1204, "fail": 3}, second_pass: cleanup',
        "Pass `--force2` to bypass step12",
        "GPIO pin 17; pin 2024 first; shipping: 4821",
        "| Suite | Pass |\n|---|---|\n| unit | 1204 |",
        "| Password | Comment |\n|---|---|\n| in the vault | rotated |",
        "Das Passwort ist abgelaufen. Das neue Passwort ist sicher. Passwort ist im Tresor.",
        "La contraseña es incorrecta. Le mot de passe est trop court pour eux. Пароль: изменён",
        "Order 4111111111111112, IMEI 356938035643809, IBAN AT61 4111 1111 1111 1111, /orders/4111111111111111",
        "Changed the password to something much more secure. Password reset: support promised quick help",
        "密码已经改了，密码是保存在1Password里的",
        "Sent the password to mara1987.",
        "Changed the password and moved the share to archive2025.",
        "The password is fine, the username is mara1987.",
        "Forgot the password. Video: dQw4w9WgXcQ",
        "Password page uses react@18",
        "Password set to expire.",
        "To get the password, use `kubectl`.",
        "Logged in as mara1987 with Firefox128.",
        "Account number: 48213377",
        "The zip code for the garage is 80331.",
        "The exit code is 1603 when the lock is held.",
        "GPG key is 9FCEB02D0AE598E95DC970B74767F19372D61AF8",
        "Added --password for scripts",
        "Passwort geändert in Keycloak24.",
        "密码发给了zhang1988。",
        "密码是openssl生成的。",
        f"[secret]: {RANDOM}",
    ],
    ids=lambda text: text[:24],
)
def test_ordinary_notes_pass(text):
    assert values(text) == []
    assert secrets.mask(text) == text


@pytest.mark.parametrize("title", ["## Passwords\n", "Wifi and NAS logins:", "### 🔑 Zugangsdaten", "账号密码"])
def test_a_title_marks_the_list_below_it(title):
    lines = title + "\n- NAS: {}\n- Router: admin / {}\n| Mail | `{}` |\n"
    lines += "- Host: web01\n- Kept in: vault.kdbx\n## Build\n- Tag: otter314\n"
    assert secrets.mask(lines.format("otter314", "hunter2", "Zk4!real9")) == lines.format(*["[secret]"] * 3)


def test_a_shape_names_the_kind_before_a_word_does():
    assert values(f"password: {GITHUB}") == [("github-token", GITHUB)]


def test_a_private_key_is_masked_when_cut_off_quoted_or_escaped():
    key, cut_off = fake_secrets.pem(Random(1)), fake_secrets.pem(Random(0), closed=False)
    assert secrets.mask(f"{cut_off}\n- Buy twine.\n{key}") == "[secret]\n" * 5 + "- Buy twine." + "\n[secret]" * 7
    assert secrets.mask("  > " + key.replace("\n", "\n  > ")) == "\n".join(["  > [secret]"] * 7)
    assert secrets.mask(json.dumps({"pem": key, "id": 7})) == '{"pem": "[secret]", "id": 7}'


def test_the_promises_hold_for_jumbled_text():
    rng = Random(3)
    pieces = [sentence for _, sentence, _ in fake_secrets.samples(rng)]
    pieces += [*'\n\r\x0c\u2028 `"*|:İ', "\r\n", "[secret]", "password: ", "密码", "\n|-|\n"] * 8
    for _ in range(400):
        text = "".join(piece[rng.choice([0, rng.randrange(len(piece))]) :] for piece in rng.choices(pieces, k=6))
        edges = [edge for _, start, end in secrets.find(text) for edge in (start, end)]
        assert edges == sorted(edges), text
        masked = secrets.mask(text)
        assert secrets.find(masked) == [], text
        assert len(masked.splitlines()) == len(text.splitlines()), text


def test_talk_of_credentials_passes():
    lines = fake_secrets.sentences("tuning-plain")
    assert len(lines) == 120
    assert [line for line in lines if secrets.find(line)] == []


def test_nine_in_ten_mentions_in_passing_are_masked():
    rng, templates = Random(4), fake_secrets.sentences("tuning-secret")
    made = [sample for _ in range(10) for sample in fake_secrets.mentions(rng, templates)]
    assert sum(value not in secrets.mask(note) for _, note, value in made) >= 0.9 * len(made) > 0


@pytest.mark.parametrize(
    "unit", ["token=", "密码", "pw: hunter2 ", "password Otter#31x ", f"{RANDOM}: ", "Otter#31x, ", "senha: ", "4111 "]
)
def test_work_grows_with_the_text_and_no_faster(unit):
    def calls(repeats):
        profile = cProfile.Profile()
        profile.runcall(secrets.mask.__wrapped__, "password token: " + unit * repeats)
        return sum(entry.callcount for entry in profile.getstats())

    calls(100)  # Compiles the patterns.
    assert calls(800) < 4.5 * calls(200)
