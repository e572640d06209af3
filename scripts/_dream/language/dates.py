"""Dates in prose: written out in a usual form, or relative to the day of writing. Every text here is lower case."""

from __future__ import annotations

import re
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from _dream.markdown import words


def _numbered(listed: str, first: int) -> dict[str, int]:
    items = enumerate(listed.split(","), first)
    return {word: number for number, item in items for word in item.split("|")}


MONTHS = _numbered(
    "january|jan|januar|jänner|января|janeiro|enero|janvier,february|feb|februar|февраля|fevereiro|febrero|février,"
    "march|mar|märz|марта|março|marzo|mars,april|apr|апреля|abril|avril,may|mai|мая|maio|mayo,"
    "june|jun|juni|июня|junho|junio|juin,july|jul|juli|июля|julho|julio|juillet,august|aug|августа|agosto|août,"
    "september|sept|sep|сентября|setembro|septiembre|septembre,october|oct|oktober|октября|outubro|octubre|octobre,"
    "november|nov|ноября|novembro|noviembre|novembre,december|dec|dezember|декабря|dezembro|diciembre|décembre",
    1,
)
# These names decide which titles of a log are part of its blocks' keys, so the list is a stored format.
WEEKDAYS = _numbered(
    "monday|mon|montag|周一|星期一|礼拜一|понедельник|segunda-feira|lunes|lundi|月曜,"
    "tuesday|tues|tue|dienstag|周二|星期二|礼拜二|вторник|terça|martes|mardi|火曜,"
    "wednesday|wed|mittwoch|周三|星期三|礼拜三|среда|среду|quarta-feira|miércoles|mercredi|水曜,"
    "thursday|thurs|thu|donnerstag|周四|星期四|礼拜四|четверг|quinta-feira|jueves|jeudi|木曜,"
    "friday|fri|freitag|周五|星期五|礼拜五|пятница|пятницу|sexta-feira|viernes|vendredi|金曜,"
    "saturday|sat|samstag|sonnabend|周六|星期六|礼拜六|суббота|субботу|sábado|samedi|土曜,"
    "sunday|sun|sonntag|周日|周天|星期日|星期天|礼拜天|воскресенье|domingo|dimanche|日曜",
    0,
)
COUNTS = _numbered(
    "one|a|einem|einer|一,two|zwei|二|两,three|drei|三,four|vier|四,five|fünf|五,six|sechs|六,seven|sieben|七,"
    "eight|acht|八,nine|neun|九,ten|zehn|十,eleven|elf,twelve|zwölf",
    1,
)
_DAYS = _numbered(
    "大前天,the day before yesterday|day before yesterday|vorgestern|前天,yesterday|last night|gestern|昨天|昨日|昨晚,"
    "today|tonight|this morning|this afternoon|this evening|heute|今天|今日|今晚|今早,"
    "tomorrow|morgen|明天|明日|明晚|明早,"
    "the day after tomorrow|day after tomorrow|übermorgen|后天,大后天",
    -3,
)
_WEEKS = {
    "the week of {}": _numbered("last week,this week,next week", -1),
    "in der Woche vom {}": _numbered("letzte woche,diese woche,nächste woche", -1),
    "{}那周": _numbered("上周,本周|这周,下周", -1),
}
_MONTHS_AWAY = _numbered(
    "last month|letzten monat|上个月,this month|diesen monat|这个月,next month|nächsten monat|下个月", -1
)
_BEFORE_WEEKDAY = {"last ": -1, "letzten ": -1, "next ": 1, "nächsten ": 1, "上上": -2, "上": -1, "下": 1, "下下": 2}
_NO_DATES = (
    r"usa today|the last (?:week|month|night)|last (?:week|month) of|(?:guten|am|jeden|de[nr]|nächsten|frühen) morgen"
    r"|(?:(?<=heute )|(?<=gestern )|(?<=tag ))morgen|[目之以当提]前天|[以之然最]后天|如今[天日]|[说证表声]明[天日]"
    r"|今日头条|[晚早马线]上周|[一线]下周|成本[周月]"
)
_AGO = (
    r"\b(\w{1,6}) (days?|weeks?) ago\b|\bvor (\w{1,6}) (tag|tagen|wochen?)\b"
    r"|(\d+|(?<!十)[一二两三四五六七八九十])(天|周)前"
)
_SPAN = rf"(\d{{1,3}}|(?<![a-z十])(?:{'|'.join(COUNTS)})) ?(day|week|tag|woche|天|周)"
_MONTH = r"(?P<name>[^\W\d]{3,10})(?![^\W\d])"
# Where a date may begin: at a number, or at the word before one.
_START = re.compile(r"(?<!\d)(?<!\d[.:])(?:\d|\b[^\W\d]{3,10}(?=\.? (?:the )?\d))")
_FORMS = (
    r"(?P<y>\d{4})(?P<mark>[-/.])(?P<m>\d\d?)(?P=mark)(?P<d>\d\d?)(?!\d|\.\d)",
    r"(?P<d>\d\d?)\.(?P<m>\d\d?)\.(?P<y>\d{4})(?!\d|\.\d)",
    r"(?P<y>20\d\d)-(?P<m>0\d|1[0-2])(?![\d-])",
    r"(?:(?P<y>\d{4}) ?[年년] ?)?(?P<m>\d\d?) ?[月월] ?(?P<d>\d\d?)(?!\d)(?: ?[日号일])?",
    rf"(?P<d>\d\d?)(?:st|nd|rd|th|\.)? (?:of |de )?{_MONTH}(?:\.?,? (?:de )?(?P<y>20\d\d)(?!\d))?",
    rf"{_MONTH}\.? (?:the )?(?P<d>\d\d?)(?:st|nd|rd|th)?(?![a-z\d]|[.,:]\d)(?:,? (?P<y>20\d\d)(?!\d))?",
    rf"{_MONTH}\.? (?P<y>20\d\d)(?![\d-])",
)
_PATTERNS = tuple(map(re.compile, _FORMS))


class Written(NamedTuple):
    """A date that a text spells out. 0 stands for a part that it leaves out."""

    start: int
    end: int
    year: int
    month: int
    day: int


class Relative(NamedTuple):
    start: int
    end: int
    absolute: str  # what can take its place


def written(text: str) -> list[Written]:
    """Return the dates that a text spells out, in order."""
    found, position = [], 0
    while start := _START.search(text, position):
        position = start.end()
        for pattern in _PATTERNS if start[0].isdigit() or start[0] in MONTHS else ():
            if match := pattern.match(text, start.start()):
                parts = match.groupdict()
                month = MONTHS.get(parts["name"], 0) if "name" in parts else int(parts["m"])
                day = int(parts.get("d") or 0)
                if 1 <= month <= 12 and day <= 31:
                    found.append(Written(*match.span(), int(parts["y"] or 0), month, day))
                    position = match.end()
                    break
    return found


def relative(text: str, written_on: date) -> list[Relative]:
    """Return the phrases such as "yesterday" that can mean only one thing, in order."""
    meanings, found = _meanings(written_on), []
    present = sorted((phrase for phrase in meanings if phrase in text), key=len, reverse=True)
    phrases = (phrase if phrase >= "\u3040" else rf"\b{phrase}\b" for phrase in present)
    for match in re.finditer("|".join((_AGO, f"(?P<no>{_NO_DATES})", *phrases)), text):
        if match["no"]:
            continue
        absolute = meanings.get(match[0], "")
        if match.lastindex:
            days = _span_days(*filter(None, match.groups()))
            absolute = str(written_on - timedelta(days)) if 0 < days < 1000 else ""
        if absolute:
            found.append(Relative(*match.span(), absolute))
    return found


def implied(text: str, written_on: date) -> set[tuple[int, int]]:
    """Return as month and day all that a text may mean: by a phrase, a weekday near its own day, or a span of time."""
    shifts = {0}
    for name, weekday in WEEKDAYS.items():
        if words.has_whole_word(text, [name]):
            shifts.update(days for days in range(-7, 14) if (written_on.weekday() + days) % 7 == weekday)
    shifts.update(_span_days(*span) for span in re.findall(_SPAN, re.sub(_AGO, " ", text)))
    meant = [str(written_on + timedelta(days)) for days in shifts]
    meant += [phrase.absolute for phrase in relative(text, written_on)]
    return {(named.month, named.day) for named in written(" ".join(meant))}


def _span_days(count: str, unit: str) -> int:
    number = int(count[:4]) if count.isdecimal() else COUNTS.get(count, 0)
    return number * 7 if unit[0] in "w周" else number


@lru_cache(maxsize=256)
def _meanings(today: date) -> dict[str, str]:
    monday = today - timedelta(today.weekday())
    found = {phrase: str(today + timedelta(days)) for phrase, days in _DAYS.items()}
    for form, weeks in _WEEKS.items():
        found.update({phrase: form.format(monday + timedelta(7 * shift)) for phrase, shift in weeks.items()})
    for phrase, shift in _MONTHS_AWAY.items():
        found[phrase] = f"{today.replace(day=15) + timedelta(30 * shift):%Y-%m}"
    for prefix, shift in _BEFORE_WEEKDAY.items():
        for name, weekday in WEEKDAYS.items():
            day = monday + timedelta(weekday + 7 * shift)
            # Said on a Monday, "next Friday" means two different days to different people; 下周五 does not.
            found[prefix + name] = str(day) if abs((day - today).days) <= 7 or prefix[-1] != " " else ""
    return found
