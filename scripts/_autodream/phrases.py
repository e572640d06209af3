"""The few things that the rules know by set phrases, in English, German and Chinese, and the reading of headings."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from _dream.markdown import words

from .weights import DECISIONS, EVENTS, LESSONS, PEOPLE, PREFERENCES, PROJECTS


def _any_of(listed: str) -> re.Pattern[str]:
    """Return a pattern for lower-case text. A phrase is whole words, with `_` for a space and `*` for any ending."""
    phrases = listed.replace("*", "[a-zäöüß]*").split()
    spaced = "|".join(phrase.replace("_", " ") for phrase in phrases if max(phrase) < "\u3040")
    unspaced = [phrase for phrase in phrases if max(phrase) >= "\u3040"]
    return re.compile("|".join([f"(?<![a-zäöüß])(?:{spaced})(?![a-zäöüß])", *unspaced]))


_DAYS = "(mon|tues|wednes|thurs|fri|satur|sun)days? (mon|diens|donners|frei|sams|sonn)tags? mittwochs? (周|星期)."
_MONTHS = """january february march april june july august september october november december
    januar februar märz mai juni juli oktober dezember"""
WEEKDAY, MONTH = _any_of(_DAYS), _any_of(_MONTHS)
NEGATION = _any_of("not no never cannot [a-z]+n['’]t without nicht kein* nie niemals ohne 不 没 未 别")
CHANGE = _any_of("""(?<!from_)now moved moves changed changes_to switched instead no_longer any_?more raised lowered cut
    new(?=_\\w+_(\\w+_)?is_) again\\W?$ these_days goes_(up|down) from_(next|today) rescheduled increased
    reduced finished closed cancell?ed ended stopped jetzt nun verschoben geändert statt nicht_mehr 改 换 现在 不再""")
DOUBT = _any_of("maybe perhaps might could whether if not_sure thinking consider* vielleicht eventuell 也许 可能 考虑")
RULE = _any_of(r"""(^|(?<=[:,]_)\W?|(and|also|please|must|should|(?<!used_)to|me)_)(always|never)(?!.*_your)
    ^(do_not|don['’]t) rule: must_not from_(now|here)_on (^|(?<=:_))no_.{1,40}_(after|before|without|unless)
    going_forward without_asking immer nie niemals grundsätzlich künftig ab_(sofort|jetzt)
    以后 今后 一律 永远 禁止 必须 不许 务必""")
STATED = _any_of("""decided decision: agreed_(that|to|on) went_with prefers? likes lesson: turns_out allergic
    from_now_on (^|must_|me_)(always|never) beschlossen entschieden entscheidung: bevorzugt merke: ab_sofort
    决定 教训 过敏 一律""")
NOTHING = _any_of("^(none|nothing|still_open|keine|nichts) ^暂?无")
HABIT = _any_of("always never every prefers? likes? wants immer nie jede* 总是 每 以后")
BOUNDED = _any_of(r"""(for|until|only|just)_(today|tonight|tomorrow|now|this_(week|time|once))
    (?<!from_)(today|tonight)\W?$ (today|this_week)_only (nur|für|bis)_(heute|morgen|diese_woche) ausnahmsweise
    (就|只|仅)(今天|这次|这周) 暂时""")
CONFIDED = _any_of(r"""off_the_record in_confidence between_(us|ourselves|you_and_me)(?!_[a-z]) unter_uns im_vertrauen
    (别|不要)(外传|告诉别人) 你知我知""")
UNSAID = _any_of(r"""nicht_(speichern|merken|aufschreiben) (别|不要)(记下|记录|保存)
    (not|don['’]?t|never)_(save|remember|record|store|log|keep|note)_(any_of_)?(this|that|it)(?=\W?$|[,.:;!]|_please)
    (not|don['’]?t|never)_(write_(this|that|it)_down|.{1,30}_(in|into|to)_(your_|long.term_)?memory)
    (this|that|it)_out_of_(your_|the_)?(memory|notes) forget_(that|what)_i""")
BACKWARDS = _any_of("that it above what_i das 刚才 上面")
ASSISTANT = re.compile(r"(?i)\W{0,2}(?:assist[ae]nt|助手)\W{0,2}(?:[:：]|$)")
NOTED = _any_of(r"assistant:_\W?(understood|noted|got_it|verstanden|notiert) assistant:_.{0,9}记住了")
SOMEONE = _any_of("she he her his sie er 她 他")
NAMED = re.compile(r"^[A-Z][a-z]+ [a-z]+ed\b|\w [A-Z][a-z]|[\u3400-\u9fff]")
PERSONAL = _any_of("i me my we you your ich mir mich du wir 我 你")
PRONOUN = _any_of("it that this them she he her his they sie er das 她 他 它 这 那")
FINISHED = _any_of(r"""^\[x\] ^(done|finished|completed|fixed(?=_the|:)|resolved|shipped|merged|erledigt)
    (done|finished|completed|resolved|erledigt|abgeschlossen|behoben)\W?$ 已经?(完成|解决|修复) (完成|搞定)了?$""")
DEBUGGING = _any_of("debugg(ing|ed) troubleshooting stack_trace traceback ^investigating fehlersuche 调试 排查")
TEMPORARY = _any_of("temporarily (temporary|temp|quick)_fix workaround stopgap provisor* vorübergehend* 临时 权宜")
UNFINISHED = _any_of(r"""\[_\] todo pending open waiting still yet almost partly but when once until if get will must
    should needs? every noch offen fast wenn bis aber muss 待 还 尚 需 要 每""")

_TITLES = {
    "open": _any_of("""to.?do* questions? ideas? options? proposals? pending undecided backlog next_steps agenda
        alternatives? considered rejected open_decisions? offene?s? fragen ideen optionen 待办 待定 想法 备选 建议"""),
    "lessons": _any_of("lessons? learn(ed|t|ings) takeaways? gotchas? gelernt* lehren erkenntnis* merke 教训 经验"),
    "preferences": _any_of("""preferences? prefers (dis)?likes rules? style habits conventions polic(y|ies)
        vorlieben präferenz* regeln? 偏好 喜好 习惯 规则 规矩"""),
    "decisions": _any_of("decisions? decided agreed entscheidung* beschl(uss|üsse|ossen) 决定 决策 决议"),
    "people": _any_of("people contacts relationships ^about personen leute kontakte ^über 人物 联系人 关系 关于"),
    "events": _any_of("events? milestones? history timeline ereignis* meilenstein* 事件 里程碑"),
    "projects": _any_of("projects? work projekte? arbeit 项目 工作"),
    "technical": _any_of("technical setup infra* architecture config* technik technische* 技术 配置"),
}
CATEGORIES = {"people": PEOPLE, "projects": PROJECTS, "preferences": PREFERENCES, "decisions": DECISIONS}
CATEGORIES.update(events=EVENTS, lessons=LESSONS, technical=DECISIONS)
_GENERIC = _any_of(f"""{_DAYS} {_MONTHS} notes? logs? daily weekly morning afternoon evening night today misc* other
    general heartbeat status summary updates? session conversation chat(_[0-9]+)? memory md long.term key important
    active current recent ground house standing meeting done the a and of for to with my our on in notiz*
    morgen vormittag nachmittag abend heute sonstiges wichtig* aktiv* aktuell* der die das und
    笔记 记录 日志 其他 总结 周报 上午 下午 晚上 今天 重要 用户 的 与 和""")
_WHEN = re.compile(
    rf"(?i)(?:\d{{4}}[-/.年])?\d\d?月\d\d?日|{words.ISO_DATE}(?: ?至 ?)?|\d\d?\.? (?:{MONTH.pattern})"
    r"|\d\d?:\d\d(?::\d\d)?(?: ?[ap]m\b| uhr\b)?(?: (?:utc|gmt|ces?t)\b)?"
)


class Title(NamedTuple):
    """A heading or a label."""

    kind: str  # a key of _TITLES, or ""
    subject: str  # without markup, clock times and dates; "" if it is about nothing in particular
    naming: frozenset[str]  # the stems that make it particular

    @property
    def vouches(self) -> bool:
        """Whether what stands under it is worth keeping for that alone."""
        return self.kind in ("lessons", "preferences", "decisions")


@lru_cache(maxsize=4096)
def title(text: str) -> Title:
    """Read a heading or a label. "Pricing rules" is about rules, and "Rules engine" is not."""
    bare = re.sub(r"[*`]|[(\[（][\s,–-]{0,9}[)\]）]", "", _WHEN.sub(" ", text[:200]))
    bare = re.sub(r"^[^\w(\"“„.~/]+", "", " ".join(bare.split())).rstrip(" :：-–—|,，·")
    rest = _GENERIC.sub(" ", bare.lower()) if bare.count(" ") < 10 else ""  # a longer one is a sentence
    for pattern in _TITLES.values():
        rest = pattern.sub(" ", rest)
    naming = frozenset(words.stems(rest) if any(map(str.isalpha, rest)) else ())
    for kind, pattern in _TITLES.items():
        found = pattern.search(bare.lower())
        if found and (kind in ("open", "people") or not naming or found.end() == len(bare)):
            return Title(kind, bare if naming else "", naming)
    return Title("", bare if naming else "", naming)
