"""The words around a credential, one row a language. In a phrase, "+" stands for a space.

Cues
    password, pin, token  announce a value of that kind       pass, key, code  do so only in the right company
    login   announces a name and a password                   enter  what one does with a password: "signed in"
    lock    makes a "code" a PIN                              guarded  makes a "pass" a password
    topic   follows a cue that is only the subject matter   title  heads a list of passwords
Between cue and value
    says    joins them: "is"; `lists` is its plural           filler  changes nothing: "now"
    about   opens an aside: "password for the NAS is"         again   stands for the cue later on: "the new one"
    change  a verb after which `into` brings the new value    use     brings a value as a tool: "try"
    user, also  make a pair: "user demo and pass ..."         joins   starts another clause
    names   stands between a value and a later cue            grammar other words that cannot be nouns
Not a credential
    label   what follows is a name or a place: "ticket"       unit    what precedes is a quantity or an owner
    talk    follows `says` without being a password           endings mark more such words
    things  machines and products, whose names end in a number
"""

from __future__ import annotations

import re
from functools import cache

_LANGUAGES = {
    "English": {
        "title": "passwords credentials logins secrets",
        "password": "password passwd passphrase pass+phrase passcode pwd pw psk wifi+key wi-fi+key",
        "pin": "pin pin+code pincode pin+number door+code gate+code alarm+code access+code lock+code combination",
        "token": "token secret api+key api_key api-key apikey access+key access_key secret+key secret_key",
        "pass": "pass",
        "key": "key",
        "code": "code",
        "login": "login credentials creds",
        "enter": "log+in logs+in logged+in logged+into log+into logging+in sign+in signs+in signed+in signed+into "
        "sign+into signing+in unlock unlocks unlocked decrypt decrypts decrypted authenticate authenticated account",
        "guarded": "admin root sudo db database vpn wifi wi-fi wlan router ssh ftp smtp imap mail email nas",
        "lock": "door gate garage alarm keypad lock lockbox padlock safe locker entry entrance unlock",
        "says": "is was it's is+now is+still remains stays became becomes be reads",
        "lists": "are were",
        "filler": "now still just has have had been will should must might would currently actually simply apparently "
        "probably always again also then today as+of+today",
        "about": "for of on to at in from",
        "again": "the a it its one new old correct right current real actual temporary mine hers his theirs which that "
        "this turned turns out to",
        "change": "set sets setting reset resets resetting change changes changed changing update updated rotate "
        "rotated switched defaults reverted",
        "into": "to",
        "use": "use uses used using try tried trying enter entered type typed chose picked",
        "user": "user username login account email",
        "also": "and with",
        "joins": "and but so because while although",
        "names": "is+the is+my is+our is+his is+her is+their is+now+the was+the was+my as for+the",
        "grammar": "i we you he she they my our your her their an not no never is if or as by with when after before "
        "until since every each all any too very than same only there here did does didn't doesn't isn't wasn't can "
        "got gets works fails sent given per over during without about through behind inside across where "
        "who whose once unless itself anyway instead too went came took made gave kept left needs do could may",
        "label": "in on at for of from by via under into inside as named called see user username account host server "
        "network ssid commit sha hash id ticket issue pr version build branch file folder room port number ref "
        "doc order booking invoice serial model since until than",
        "unit": "characters chars digits bits bytes seconds minutes hours days times tokens ms eur usd euros 's",
        "talk": "unknown invalid correct incorrect secure insecure strong stronger private secret hidden broken "
        "written forgotten stolen chosen different identical elsewhere somewhere nowhere inside online offline public "
        "unique random simple complex longer shorter enough default mandatory necessary active string boolean "
        "yesterday tomorrow overdue complete success failure nothing present absent current better working "
        "1password bitwarden vaultwarden keepass keepassxc lastpass keychain keyring dashlane manager "
        "argon2 argon2id bcrypt scrypt pbkdf2 sha256 sha512 base64 oauth2 plaintext none null true false "
        "up-to-date out-of-date end-to-end easy-to-guess hard-to-guess passwd credentials something another expire",
        "endings": "ed ing ly able ible ive ous ional tion less word only -use -time -factor -in",
        "things": "server host node web srv db vm pc nas box prod staging windows win macos ios android ubuntu debian "
        "iphone ipad pixel galaxy thinkpad chrome firefox safari edge python java office microsoft keepass fritzbox "
        "wifi wpa aes rsa sha ed ecdsa fido oauth saml tls utf iso rfc cve esp yubikey",
    },
    "German": {
        "title": "passwörter kennwörter zugangsdaten zugänge",
        "password": "passwort paßwort kennwort passworts kennworts wlan-schlüssel netzwerkschlüssel",
        "pin": "pin-code geheimzahl türcode zugangscode entsperrcode zahlenkombination",
        "token": "api-schlüssel zugangsschlüssel zugriffsschlüssel",
        "key": "schlüssel",
        "login": "zugangsdaten anmeldedaten logindaten login-daten zugang",
        "enter": "anmeldung anmelden angemeldet einloggen eingeloggt entsperren entsperrt entschlüsselt konto",
        "lock": "tür haustür tor alarmanlage schloss tresor schlüsselkasten schlüsselbox",
        "says": "ist lautet lautete war heißt bleibt",
        "lists": "sind lauten waren",
        "filler": "jetzt nun übrigens weiterhin noch immer wieder einfach aktuell derzeit vorerst wohl heute dann auch "
        "seit+heute ab+heute ab+sofort",
        "about": "für fürs von vom zum zur des der am im bei beim",
        "again": "das die der es er sie neue neues neu alte richtige aktuelle dazu dafür",
        "change": "geändert ändern ändere gesetzt setzen setze zurückgesetzt umgestellt gestellt festgelegt",
        "into": "auf zu in",
        "use": "nutzt nutze benutzt verwendet verwende nimm probiere",
        "user": "benutzer benutzername nutzer",
        "also": "und mit",
        "joins": "und aber weil oder",
        "names": "ist+das ist+die ist+mein ist+unser war+das war+die als",
        "grammar": "ich wir ein eine dem den nicht kein wird wurde hat habe haben muss soll kann mit bis nach wie "
        "sehr nur jedem jeden",
        "label": "im auf an am bei beim für von vom unter seit ab bis als aus namens siehe benutzer nutzer konto "
        "rechner ordner datei raum nummer kundennummer",
        "unit": "zeichen stellen bit sekunden minuten stunden tage tagen mal euro",
        "talk": "falsch sicher unsicher geheim schwach bekannt unbekannt korrekt abgelaufen vergessen vorhanden "
        "hinterlegt gesetzt gesperrt erledigt aktuell veraltet kompliziert anders pflicht pflichtfeld gleich "
        "dasselbe dieselbe bestehen verloren verschwunden geblieben",
        "endings": "ig lich isch iert ert wort ung",
    },
    "Chinese": {
        "title": "密码 口令 凭据 凭证",
        "password": "密码 密碼 口令",
        "pin": "pin码 pin+码 pin碼 解锁码",
        "token": "令牌 密钥 秘钥 密鑰 金鑰 的key 授权码",
        "enter": "登录 登陆 登入 解锁 账号 帐号",
        "topic": "学 管理 策略 规则 长度 强度 框 输入框 锁 箱 库 本 "
        "哈希 算法 校验 错误 找回 文件 功能 接口 页面 桶 数量 上限 用量 提示 问题",
        "says": "是 为 為 成",
        "filler": "现在 已经 已 还 就 了 都 也 仍然 仍 依然 暂时 默认 应该 目前 统一 的话 先 又",
        "again": "新的 新 正确的 旧的 的 它 这个 那个 原来",
        "change": "改 换 换回 改回 设 设置 设定 重置 重设 更新 修改 更改",
        "use": "用 使用 输入 试 试试",
        "user": "用户 用户名 账号 帐号",
        "also": "和",
        "joins": "但是 但 所以 然后",
        "names": "是 就是 作为 当作 当 这个 做",
        "label": "在 到 给 于 从 见 叫 用户 用户名 账号 帐号 主机 服务器 工单 编号 版本 提交 型号 文件",
        "unit": "的 里 上 中 位 个 次 秒 天 年 元 分钟 小时 号 室",
    },
}


@cache
def words(columns: str) -> tuple[str, ...]:
    """The words of the named columns in all languages, longest first."""
    found = " ".join(row.get(column, "") for row in _LANGUAGES.values() for column in columns.split()).split()
    return tuple(sorted((word.replace("+", " ") for word in found), key=len, reverse=True))


@cache
def among(columns: str) -> frozenset[str]:
    return frozenset(words(columns))


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Compile `pattern`, in which `{{column}}` stands for any word of that column."""
    for columns in re.findall(r"\{\{([a-z ]+)\}\}", pattern):
        pattern = pattern.replace("{{" + columns + "}}", f"(?:{'|'.join(words(columns))})(?:(?<![a-z])|(?![a-z]))")
    return re.compile(pattern, re.ASCII)  # Otherwise `\w` would count the Chinese text around a key as part of it.


ENGLISH = frozenset(word.replace("+", " ") for word in " ".join(_LANGUAGES["English"].values()).split())
# Other languages have only their word for a password.
OTHER_LABELS = (
    "contraseña", "contrasena", "clave de acceso", "clave del wifi", "mot de passe", "senha", "palavra-passe",
    "parola d'ordine", "wachtwoord", "lösenord", "adgangskode", "passord", "salasana", "hasło", "heslo", "jelszó",
    "şifre", "kata sandi", "mật khẩu", "пароль", "κωδικός πρόσβασης", "パスワード", "暗証番号", "비밀번호",
    "비번", "كلمة المرور", "كلمة السر", "סיסמה", "पासवर्ड", "รหัสผ่าน",
)  # fmt: skip
