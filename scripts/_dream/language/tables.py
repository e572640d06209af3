"""How each language says dates, times, numbers and units. A new language is one more row."""

from __future__ import annotations

from typing import NamedTuple


class Language(NamedTuple):
    """Alternatives are joined by `|`, list items by `,`. Everything is lower case."""

    days: dict[str, int]  # days from today
    weeks: dict[str, int]  # weeks from this one; before a weekday's name they pick that week's day
    months: dict[str, int]
    week_of: str = "{}"  # how to name the week that starts on a date
    ago: str = ""  # patterns with the groups `count` and `unit`
    ahead: str = ""
    lasting: str = ""  # a span with no direction, which may start or end on any day that the text names
    month_units: dict[str, int] = {}  # noqa: RUF012 (spans counted in months)
    years: dict[str, int] = {}  # noqa: RUF012
    month_end: str = ""
    year_end: str = ""
    loose_days: dict[str, int] = {}  # noqa: RUF012 (good as evidence, too unsure to rewrite)
    beside: dict[str, int] = {}  # noqa: RUF012 (days from another day that the text names)
    units: dict[str, int] = {}  # noqa: RUF012 (a NamedTuple default, never changed)
    feasts: dict[str, int] = {}  # noqa: RUF012 (the month times 100, plus the day)
    working_days: str = ""  # what follows their count
    weekdays: str = ""  # from Monday
    weekday_shifts: dict[str, int] = {}  # noqa: RUF012
    weekend: str = ""
    month_names: str = ""
    numbers: str = ""  # from zero
    more_numbers: dict[str, int] = {}  # noqa: RUF012
    idioms: dict[str, str] = {}  # noqa: RUF012 (patterns to replace once number words are digits)
    before_hour: dict[str, int] = {}  # noqa: RUF012 (minutes from the hour that follows)
    stamps: str = ""  # what comes before the date of an edit, as opposed to that of an event
    false_friends: str = ""  # phrases that only look as if they held a date


ENGLISH = Language(
    days={
        "the day before yesterday|day before yesterday": -2,
        "yesterday|last night": -1,
        "today|tonight|this morning|this afternoon|this evening": 0,
        "tomorrow": 1,
        "the day after tomorrow|day after tomorrow": 2,
    },
    weeks={"last week": -1, "this week": 0, "next week": 1},
    months={"last month": -1, "this month": 0, "next month": 1},
    week_of="the week of {}",
    ago=r"(?P<count>\w{1,12}) (?P<unit>days?|weeks?) ago",
    ahead=r"in (?P<count>\w{1,12}) (?P<unit>days?|weeks?)",
    lasting=r"(?<![\w.,])(?P<count>\d{1,3})[ -](?:more |extra )?(?P<unit>day|week|month|year)",
    month_units={"month": 1, "year": 12},
    years={"last year": -1, "next year|next spring|next summer|next winter": 1},
    month_end="end of|month end|month-end|eom|last day of",
    year_end="end of the year|end of year|end of this year|year end|year-end|eoy|new year's eve",
    loose_days={"yday|overnight": -1, "tmrw|tmr|tomorow|tommorow": 1},
    beside={"day before|night before|day earlier": -1, "day after|day later|next day|next morning": 1},
    units={"day": 1, "week": 7},
    feasts={"christmas eve": 1224, "christmas": 1225, "boxing day": 1226, "new year": 101, "halloween": 1031},
    working_days="business day|working day|workday",
    weekdays="monday|mon,tuesday|tues|tue,wednesday|wed,thursday|thurs|thu,friday|fri,saturday|sat,sunday|sun",
    weekday_shifts={"last ": -1, "next ": 1},
    weekend="weekend",
    month_names="january|jan,february|feb,march|mar,april|apr,may,june|jun,july|jul,august|aug,"
    "september|sept|sep,october|oct,november|nov,december|dec",
    numbers="zero|none,one|first|once|single|a|an,two|second|twice|both|couple|pair,three|third|thrice,four|fourth,"
    "five|fifth,six|sixth,seven|seventh,eight|eighth,nine|ninth,ten|tenth,eleven|eleventh,twelve|twelfth|dozen,"
    "thirteen|thirteenth,fourteen|fourteenth,fifteen|fifteenth,sixteen|sixteenth,seventeen|seventeenth,"
    "eighteen|eighteenth,nineteen|nineteenth,twenty|twentieth",
    more_numbers={
        "thirty|thirtieth": 30,
        "forty": 40,
        "fifty": 50,
        "sixty": 60,
        "seventy": 70,
        "eighty": 80,
        "ninety": 90,
        "hundred": 100,
        "thousand": 1000,
        "million": 10**6,
        "billion": 10**9,
    },
    idioms={
        r"(?<![\d.])(\d{1,9}) and 1 half": r"\1.5",
        r"\b(?:1 |(?=time))(hour|day|week|month|year|time) and 1 half": r"1.5 \1",
        r"\b3[ -]quarters of 1 hour": "45 minutes",
        r"\b(?:1 )?quarter(?: of 1|-)? ?hour": "15 minutes",
        r"\bdoubl(?:e[ds]?|ing)\b": "doubled ; 100% more",
        r"\bhalved\b": "halved ; 50% less",
        r"\bhal(?:f|ves)\b(?! (?:past|1)\b)": "50% ; half",
        r"\bhalf(?: 1)?\b(?! past)": "0.5",
        r"\b(?:1 )?quarter\b(?! (?:past|to)\b)": r"\g<0> ; 25%",
        r"\b3[ -]quarters\b": "3 quarters ; 75%",
        r"(?<![\w.,])([2-9]0)'?s\b": r"\1s ; 19\1s",
        r"\bnoon\b|\bmidday\b": "12:00",
        r"\bmidnight\b": "00:00",
        r"\b(?:1 )?fortnight(?:ly)?\b|\bbiweekly\b|\bevery other week\b": "2 weeks",
        r"\b(hour|week|month|year)ly\b": r"1 \1",
        r"\bdaily\b": "1 day",
    },
    before_hour={
        "half past ": 30,
        "quarter past ": 15,
        "quarter to ": -15,
        **{f"{count} {way} ": sign * count for count in (5, 10, 20, 25) for way, sign in (("past", 1), ("to", -1))},
    },
    stamps="last updated|last reviewed|last consolidated|last edited|last dream|as of|^updated|^archived",
    false_friends="usa today|the last week|the last month|the last night|last week of|last month of|day of the month",
)

GERMAN = Language(
    days={"vorgestern": -2, "gestern": -1, "heute": 0, "morgen": 1, "übermorgen": 2},
    weeks={
        "letzte woche|letzter woche|vorige woche|vergangene woche": -1,
        "diese woche|dieser woche": 0,
        "nächste woche|nächster woche|kommende woche": 1,
    },
    months={"letzten monat|vorigen monat": -1, "diesen monat": 0, "nächsten monat|nächstem monat": 1},
    week_of="in der Woche vom {}",
    ago=r"vor (?P<count>\w{1,12}) (?P<unit>tag(?:en)?|wochen?)",
    ahead=r"in (?P<count>\w{1,12}) (?P<unit>tag(?:en)?|wochen?)",
    lasting=r"(?<![\w.,])(?P<count>\d{1,3})[ -](?P<unit>tag|woche|monat|jahr)",
    month_units={"monat": 1, "jahr": 12},
    years={
        "letztes jahr|letzten jahr|voriges jahr|vorjahr": -1,
        "nächstes jahr|nächsten jahr|kommendes jahr|nächstes frühjahr|nächsten sommer|nächsten winter": 1,
    },
    month_end="ende|monatsende",
    year_end="jahresende|ende des jahres|silvester",
    beside={"vortag|vorabend|tag vorher|tag davor": -1, "folgetag|tag danach|nächsten tag": 1},
    units={"tag": 1, "woche": 7},
    feasts={"heiligabend": 1224, "weihnachten": 1225, "neujahr": 101},
    working_days="werktag|arbeitstag",
    weekdays="montag,dienstag,mittwoch,donnerstag,freitag,samstag|sonnabend,sonntag",
    weekday_shifts={"letzten |vergangenen ": -1, "nächsten |kommenden ": 1},
    weekend="wochenende",
    month_names="januar|jänner,februar,märz|mär,april,mai,juni,juli,august,september,oktober|okt,november,dezember|dez",
    numbers="null,eins|ein|eine|einem|einen|einer|einmal|erste|ersten,zwei|zweimal|beide,"
    "drei|dreimal|dritte|dritten,vier|viermal,fünf,sechs,sieben,acht,neun,zehn,elf,zwölf|dutzend,"
    "dreizehn,vierzehn,fünfzehn,sechzehn,siebzehn,achtzehn,neunzehn,zwanzig",
    more_numbers={
        "dreißig": 30,
        "vierzig": 40,
        "fünfzig": 50,
        "sechzig": 60,
        "siebzig": 70,
        "achtzig": 80,
        "neunzig": 90,
        "hundert": 100,
        "tausend": 1000,
        "millionen": 10**6,
    },
    idioms={
        r"\b(?:anderthalb|eineinhalb)\b": "1.5",
        r"\b(?:1 )?halbe[nsmr]?\b": "0.5",
        r"\bhälfte\b": "50%",
        r"\bmitternacht\b": "00:00",
        r"\b(?:1 )?dreiviertelstunde": "45 minuten",
        r"\b(?:1 )?viertelstunde": "15 minuten",
    },
    before_hour={"halb ": -30, "viertel nach ": 15, "viertel vor ": -15, "dreiviertel ": -15},
    stamps="zuletzt aktualisiert|letzte aktualisierung|stand",
    false_friends="guten morgen|am morgen|jeden morgen|den morgen|der morgen|nächsten morgen|frühen morgen|"
    "(?<=heute )morgen|(?<=gestern )morgen|(?<=tag )morgen|tag im monat|tag des monats",
)

CHINESE = Language(
    days={
        "大前天": -3,
        "前天": -2,
        "昨天|昨日|昨晚": -1,
        "今天|今日|今晚|今早": 0,
        "明天|明日|明晚|明早": 1,
        "后天|後天": 2,
        "大后天": 3,
    },
    weeks={"上周|上星期": -1, "本周|这周": 0, "下周|下星期": 1},
    months={"上个月": -1, "这个月|本月": 0, "下个月": 1},
    week_of="{}那周",
    ago=r"(?P<count>[0-9一二两三四五六七八九十]{1,3}) ?(?P<unit>天|周|个?星期)[之以]?前",
    ahead=r"(?P<count>[0-9一二两三四五六七八九十]{1,3}) ?(?P<unit>天|周|个?星期)[之以]?后",
    lasting=r"(?<![\d.,])(?P<count>\d{1,3}) ?(?P<unit>天|周|个?星期|个月|年)",
    month_units={"个月": 1, "年": 12},
    years={"前年": -2, "去年": -1, "明年": 1, "后年": 2},
    month_end="月底|月末",
    year_end="年底|年末",
    loose_days={"说明天": 1},
    beside={"前一天|前一晚": -1, "第二天|次日": 1},
    units={"天": 1, "周": 7, "星期": 7},
    feasts={"元旦": 101, "国庆": 1001},
    working_days="个?工作日|営業日",
    weekdays="周一|星期一|礼拜一,周二|星期二|礼拜二,周三|星期三|礼拜三,周四|星期四|礼拜四,周五|星期五|礼拜五,"
    "周六|星期六|礼拜六,周日|周天|星期日|星期天|礼拜天",
    weekday_shifts={"上|上个": -1, "本|这|这个": 0, "下|下个": 1, "上上": -2, "下下": 2},
    weekend="周末|上周末|下周末|这周末|本周末",
    numbers="零|〇,一,二|两,三,四,五,六,七,八,九,十",
    more_numbers={"百": 100, "千": 1000, "万": 10**4, "亿": 10**8},
    idioms={
        r"(?<![\d.])(\d{1,4})点(\d)(?![\d刻])": r"\1.\2",
        r"(?<![\d.])(\d{1,4})个半": r"\1.5个",
        r"(?<!点)半(?=个|小时|天|年)": "0.5",
        r"(?<![\d.])(\d{1,9})块(\d)(?!\d)": r"\1.\2块",
        r"(?<![\d.])(\d)成": r"\g<1>0%",
        r"(?<![\d.])1半": "50%",
        "点1刻": "点15",
        "点3刻": "点45",
    },
    stamps="最后更新|最近更新|更新时间|更新于|截至",
    false_friends="[目之以当提]前天|[以之然最]后天|如今[天日]|[说证表声]明[天日]|今日头条|[晚早马线]上周|[一线]下周|成本[周月]",
)

# Enough for the audit to accept "yesterday" as its date in other languages that users write.
OTHERS = Language(
    days={
        "позавчера|anteontem|anteayer|avant-hier|antes de ayer|antes de ontem|"
        "l'altro ieri|一昨日|おととい|그저께|그제": -2,
        "вчера|ontem|ayer|ieri|hôm qua|어제": -1,
        "завтра|amanhã|mañana|demain|domani|ngày mai|내일": 1,
        "послезавтра|depois de amanhã|pasado mañana|après-demain|dopodomani|ngày kia|明後日|あさって|모레": 2,
    },
    weeks={
        "прошлой неделе|semana passada|semana pasada|semaine dernière|先週|지난주": -1,
        "следующей неделе|próxima semana|semana que viene|semaine prochaine|来週|다음 주": 1,
    },
    months={
        "прошлом месяце|mês passado|mes pasado|mois dernier|先月|지난달": -1,
        "следующем месяце|próximo mês|próximo mes|mes que viene|mois prochain|来月|다음 달": 1,
    },
    month_end="конца|конец|fin de|fim de|final de",
    false_friends="la mañana",
    # Less those that are also English or German words.
    numbers=",,deux|dois|duas|два|две|двух,trois|tres|três|три|трёх,quatre|cuatro|quatro|четыре,cinq|cinco|пять,"
    "seis|шесть,siete|sete|семь,huit|ocho|oito|восемь,neuf|nueve|nove|девять,dix|diez|десять",
    month_names="января|janeiro|enero|janvier,февраля|fevereiro|febrero|février,марта|março|marzo|mars,"
    "апреля|abril|avril,мая|maio|mayo,июня|junho|junio|juin,июля|julho|julio|juillet,августа|agosto|août,"
    "сентября|setembro|septiembre|septembre,октября|outubro|octubre|octobre,ноября|novembro|noviembre|novembre,"
    "декабря|dezembro|diciembre|décembre",
    weekdays="понедельник|segunda-feira|lunes|lundi|月曜,вторник|terça|martes|mardi|火曜,"
    "среда|среду|quarta-feira|miércoles|mercredi|水曜,четверг|quinta-feira|jueves|jeudi|木曜,"
    "пятница|пятницу|sexta-feira|viernes|vendredi|金曜,суббота|субботу|sábado|samedi|土曜,"
    "воскресенье|domingo|dimanche|日曜",
)

LANGUAGES = (ENGLISH, GERMAN, CHINESE, OTHERS)

SCALES = {
    "k|thousand|grand|tsd|千|mil|тыс|тысяч|тысячи|천": 1000,
    "万|w|만": 10**4,
    "m|million|millionen|mio|millions|millones|milhões|млн": 10**6,
    "亿|億|억": 10**8,
    "b|bn|billion|mrd": 10**9,
}

# By what they measure, each in the smallest. Those with two meanings ("m", "pound", "度") are left out.
UNITS = {
    "time": {
        "ms|millisecond|milliseconds|毫秒": 1,
        "s|sec|secs|second|seconds|sekunde|sekunden|秒": 1000,
        "min|mins|minute|minutes|minuten|分钟": 60_000,
        "h|hr|hrs|hour|hours|std|stunde|stunden|小时|个小时": 3_600_000,
        "d|day|days|tag|tage|tagen|天": 86_400_000,
        "wk|wks|week|weeks|woche|wochen|周|星期|个星期": 604_800_000,
    },
    "months": {"mo|month|months|monat|monate|monaten|个月": 1, "yr|yrs|year|years|jahr|jahre|jahren|年": 12},
    "mass": {"mcg|μg|微克": 1, "mg|毫克": 1000, "g|gram|grams|gramm|克": 10**6, "kg|kilo|kilos|公斤|千克": 10**9},
    "volume": {"ml|毫升": 1, "l|litre|litres|liter|liters|升": 1000},
    "length": {"mm|毫米": 1, "cm|厘米": 10, "metre|metres|meter|meters|米": 1000, "km|公里": 10**6},
    "gallons": {"gal|gallon|gallons": 1},
    "miles": {"mi|mile|miles": 1},
    "bytes": {"byte|bytes": 1, "kb|kib": 1000, "mb|mib": 10**6, "gb|gib|gigs": 10**9, "tb|tib": 10**12},
    "percent": {"%|percent|prozent": 1},
    "celsius": {"°c": 1},
    "fahrenheit": {"°f": 1},
    "dollars": {"$|usd|dollar|dollars|bucks|美元": 1},
    "euros": {"€|eur|euro|euros|欧元": 1},
    "sterling": {"£|gbp|英镑": 1},
    "yuan or yen": {"¥|cny|rmb|yuan|jpy|yen|元|块": 1},
}
# What a rate is counted by.
PERIODS = (
    "s|sec|second|sekunde|秒,min|minute|分钟,h|hr|hour|hourly|stunde|小时,d|day|daily|night|nightly|tag|täglich|天,"
    "wk|week|weekly|woche|wöchentlich|周,mo|month|monthly|monat|monatlich|月,"
    "yr|year|yearly|annually|annum|jahr|jährlich|年,ha|hectare|hektar|公顷,acre"
)
TIMES_A_YEAR = {"week": 52, "month": 12}
# Beside a figure, these show that it is the outcome of a sum, a step up or down, or the value after such a step.
OUTCOMES = (
    r"\b(?:total\w*|altogether|in all|combined|left|remain\w*|each|insgesamt|gesamt\w*|übrig|jeweils|итого|всего)\b"
    r"|[共总計총剩]"
)
RISES = (
    r"\b(?:more|another|extra|plus|up|later|add\w*|ra?is(?:e|ing)\w*|increas\w+|mehr|weitere\w?|später)\b|[多加涨晚迟]"
)
FALLS = r"\b(?:less|fewer|minus|down|off|earlier|cut|drop\w*|falls?|lower\w*|reduc\w+|weniger|früher)\b|[少减降早]|提前"
EITHER_WAY = r"\b(?:by|um) $"
NEW_VALUE = r"(?:\b(?:to|from|at|now|auf|von|jetzt) |[到至为成从] ?)$"
# What a scale or unit of one letter may mean besides.
SHORT_UNITS = {"m": ("metre", "min", "mb"), "w": ("week",), "g": ("gb",), "k": ("kb", "km"), "b": ("byte",)}
TEMPERATURES = ("celsius", "fahrenheit")
CURRENCY_SIGNS = "$€£¥"


# Ordinary words, although they hold a digit.
NOT_FIGURES = frozenset("24/7 2fa 1on1 2d 3d a11y b2b b2c co2 e2e i18n k8s l10n m2 m3 p2p".split())


def positions(listed: str, first: int = 0) -> dict[str, int]:
    """Each word of a list, with the position of its item."""
    return spelled({item: position for position, item in enumerate(listed.split(","), first) if item})


def spelled(table: dict[str, int]) -> dict[str, int]:
    """A table with one key for each alternative."""
    return {word: value for words, value in table.items() for word in words.split("|")}
