from datetime import date

import pytest

from _dream.language import dates

MONDAY = date(2026, 3, 9)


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
        ("yesterday, and the day after tomorrow", ["2026-03-08", "2026-03-11"]),
        ("übermorgen, heute morgen", ["2026-03-11", "2026-03-09"]),
        ("大前天", ["2026-03-06"]),
        ("three days ago, vor 2 wochen, 三天前", ["2026-03-06", "2026-02-23", "2026-03-06"]),
        ("last friday", ["2026-03-06"]),
        ("下周五, 下下周五", ["2026-03-20", "2026-03-27"]),
        ("next month, last week", ["2026-04", "the week of 2026-03-02"]),
        ("next friday, in 3 days, usa today, yesterdays, some days ago, guten morgen, 目前天气不错", []),
    ],
)
def test_only_what_has_one_meaning_can_be_rewritten(text, meant):
    assert [phrase.absolute for phrase in dates.relative(text, MONDAY)] == meant
