from datetime import date

import pytest

from _dream.language import dates

MONDAY = date(2026, 3, 9)


def days(text, written_on=MONDAY):
    """What the text can mean, other than its own day."""
    found = {date(*each) for each in dates.derivable(text, written_on) if all(each)}
    return {f"{day}" for day in found - {written_on}}


@pytest.mark.parametrize(
    "text",
    [
        "2026-04-05",
        "2026/4/5",
        "5.4.2026",
        "5 april 2026",
        "5th of apr, 2026",
        "april the 5th, 2026",
        "5. april 2026",
        "2026年4月5日",
        "5 de abril de 2026",
        "5 апреля 2026",
    ],
)
def test_written_forms(text):
    assert dates.written(f"on {text} we go") == [(3, 3 + len(text), 2026, 4, 5)]


@pytest.mark.parametrize("text", ["10.0.4.2026", "2026-13-01", "2026.4.5.1", "mayor 5", "5 marches", "may 5:30"])
def test_not_dates(text):
    assert dates.written(text) == []


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("yesterday", {"2026-03-08"}),
        ("the day after tomorrow", {"2026-03-11"}),
        ("übermorgen", {"2026-03-11"}),
        ("大前天", {"2026-03-06"}),
        ("three days ago", {"2026-03-06"}),
        ("in zwei wochen", {"2026-03-23"}),
        ("last friday", {"2026-03-06"}),
        ("next friday", {"2026-03-13", "2026-03-20"}),
        ("下周五", {"2026-03-20"}),
        ("下下周五", {"2026-03-27"}),
        ("april 15th", {"2026-04-15"}),
        ("april 3-7", {"2026-04-03", "2026-04-07"}),
        ("3. bis 7. april", {"2026-04-03", "2026-04-07"}),
        ("月底", {"2026-03-31"}),
        ("dump-20260228.sql", {"2026-02-28"}),
        ("guten morgen", set()),
        ("目前天气不错", set()),
        ("5 mg a day, daily", set()),
        ("february 30", set()),
    ],
)
def test_days_that_a_text_can_mean(text, meant):
    assert days(text) == meant


def test_calendar_edges():
    assert days("tomorrow", date(2028, 2, 28)) == {"2028-02-29"}
    assert days("in one month", date(2026, 1, 31)) >= {"2026-02-28"}
    assert "2027-01-12" in days("jan 12", date(2026, 12, 28))
    assert days("0001-01-01 and 9999-12-31, for 999 years") >= {"0001-01-01", "9999-12-31"}


def test_only_what_has_one_meaning_can_be_rewritten():
    text = "yesterday, next friday, in 3 days, next month, usa today"
    assert [each.absolute for each in dates.relative(text, MONDAY)] == ["2026-03-08", "", "", "2026-04", ""]
