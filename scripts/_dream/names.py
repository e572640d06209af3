"""What a file's name says: a daily log, a topic, or a copy that some tool left. Paths are relative, with `/`."""

from __future__ import annotations

import re
from collections.abc import Container
from unicodedata import normalize

INDEX = "MEMORY.md"
CONFIG = "dreaming-config.json"
DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
IMPORTS = "imports"  # the host copies other agents' memory there, and overwrites it at the next import

# Ours, the host's and peers'. Compared in lower case, as macOS does.
_RESERVED_FILES = {"dream-log.md", "unconfirmed.md", "dreaming-log.md", "dreams.md", "current_state.md", "tags.md"}
RESERVED_FOLDERS = {"dreaming", "session_archive", "sessions", "summaries", IMPORTS}

_OTHER_SPELLING = re.compile(
    r"(?i)/(?:copy of )?(?:(?:daily|log|journal|diary)[-_ ]?(?:(?:log|notes?)[-_ ]?)?)?"
    r"(?P<year>(?:19|20)[0-9]{2})"
    r"(?:(?P<dot>\.?)(?P<mm>0[1-9]|1[0-2])(?P=dot)(?P<dd>[0-3][0-9])"  # two digits each: 2026.9.6 is a version
    r"|[-_ /年년] ?(?P<m>0?[1-9]|1[0-2])[-_ /月월] ?(?P<d>[0-3]?[0-9])[日일]?)"
    r"(?P<rest>(?![0-9])[^/]*\.md)\Z"
)
_YEAR_LAST = re.compile(r"(?i)(?:[0-3]?[0-9][-_. ]){2}(?:19|20)[0-9]{2}\.md")
_CONFLICT = "(?:[ck]onfli[ck]?t|конфликт|冲突|衝突|競合|충돌)"
_SURE_COPY = re.compile(
    r"(?i)\.sync-conflict-|[-_]conflict-[0-9]{8}-[0-9]{6}|-[0-9]{4}_(?:case)?conflict|\.md\.+(?:conflict|path[12])"
    rf"|[(\[](?=[^)\]]*{_CONFLICT})[^)\]]*(?:conflicted|cop[iy]|kopi|[0-9]{{4}}-?[0-9]{{2}}-?[0-9]{{2}})"
)
# Topics have such names too (`phase 2.md`), so these count only beside the file that they would be a copy of.
_LIKELY_COPY = re.compile(
    rf"(?i)(.+?)(?: [2-9]| ?\([0-9]{{1,2}}\)|(?: -)? \(?(?:copy|kopie|copie|copia|副本)(?: \(?[0-9]+)?\)?"
    rf"| ?[(\[][^)\]]*{_CONFLICT}[^)\]]*[)\]]|\.conflict[0-9]*|(?-i:_(?:BASE|LOCAL|REMOTE|BACKUP)_)[0-9]+"
    r"|-(?-i:(?:DESKTOP|LAPTOP)-[A-Z0-9]+|[^.]*(?:MacBook|iMac)[^.]*))\.md|copy of (.+)\.md"
)


def folded(name: str) -> str:
    """Equal for names that macOS takes for the same file."""
    return normalize("NFC", name).casefold()


def topic_key(name: str) -> str:
    """Equal for `homelab`, `Home Lab` and `home_lab`. Between digits a gap counts: room 1-12 is not room 11-2."""
    parts = re.split(r"(?<=\d)[-_\s\u2010-\u2015]+(?=\d)", folded(name))
    return "-".join(re.sub(r"[-_\s\u2010-\u2015]", "", part) for part in parts)


def log_name(path: str) -> str | None:
    """A daily log's file name as it is usually spelled: `memory/2026/3/9.md` gives `2026-03-09.md`."""
    name = path[path.rfind("/") + 1 :]
    if DAY.match(name):
        return name
    found = _OTHER_SPELLING.search(path) if path.startswith("memory/") else None
    if not found or not 1 <= (day := int(found["dd"] or found["d"])) <= 31:
        return None
    return f"{found['year']}-{int(found['mm'] or found['m']):02}-{day:02}{found['rest']}"


def log_date(path: str) -> str | None:
    """The date in a daily log's name, real or not."""
    name = log_name(path)
    return name and name[:10]


def is_side_log(path: str) -> bool:
    """Whether more than the date is in the name. A day's main log is read first."""
    return (log_name(path) or "")[10:].lower() != ".md"


def has_unclear_date(name: str) -> bool:
    """Whether it is like `03-09-2026.md`, which is March to some and September to others."""
    return _YEAR_LAST.fullmatch(name) is not None


def is_copy(name: str, beside: Container[str] = ()) -> bool:
    """Whether a sync tool, a merge or a file manager made it. `beside` holds the names in its folder."""
    if _SURE_COPY.search(name):
        return True
    likely = _LIKELY_COPY.fullmatch(name)
    return likely is not None and (likely[1] or likely[2]) + name[-3:] in beside


def is_topic(path: str) -> bool:
    """Whether the name alone allows `path` to be a topic file."""
    parts, name = path.lower().split("/"), path.rpartition("/")[2]
    return (
        path.startswith("memory/")
        and parts[-1].endswith(".md")
        and all(part and part[0] != "." for part in parts)
        and parts[1] not in (_RESERVED_FILES if len(parts) == 2 else RESERVED_FOLDERS)
        and not (log_name(path) or has_unclear_date(name) or is_copy(name))
    )
