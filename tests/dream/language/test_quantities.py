import pytest

from _dream.language import quantities


@pytest.mark.parametrize(
    ("digits", "value"),
    [("1,200", "1200"), ("1.200", "1200"), ("1.250,75", "1250.75"), ("1,5", "1.5"), ("07", "7"), ("9.00", "9")],
)
def test_separators(digits, value):
    assert value in quantities.readings(digits)


@pytest.mark.parametrize("version", ["3.10", "2.0.0", "10.0.0.4"])
def test_a_version_has_one_reading(version):
    assert quantities.readings(version) == {version}


@pytest.mark.parametrize(
    ("digits", "following", "values"),
    [
        ("8", "k a year", {"8000"}),
        ("1,5", " mio.", {"1500000"}),
        ("2.5", "万元", {"25000"}),
        ("1", "万2", {"12000"}),
        ("3", "万500", {"30500"}),
        ("8", " kittens", set()),
        ("5", "b41c", set()),
        ("1.2.3", "k", set()),
    ],
)
def test_scales(digits, following, values):
    assert quantities.scaled(digits, following) == values


@pytest.mark.parametrize(
    ("text", "digits"),
    [
        ("twenty-five hens", "25 hens"),
        ("two hundred and six", "206"),
        ("two million three hundred thousand", "2300000"),
        ("two and three", "2 and 3"),
        ("twenty, five", "20, 5"),
        ("two three-bed flats", "2 3-bed flats"),
        ("two dozen", "24"),
        ("two and a half", "2.5"),
        ("half an hour", "0.5 hour"),
        ("2 million", "2 million"),
        ("someone often", "someone often"),
        ("vierundzwanzig", "24"),
        ("zweitausenddreihunderteinundfünfzig", "2351"),
        ("hund und kunde", "hund und kunde"),
        ("十五", "15"),
        ("一百零五", "105"),
        ("三百五", "350"),
        ("两万五", "25000"),
        ("三千五百万", "35000000"),
        ("二〇二六年", "2026年"),
        ("三四个", "3 4个"),
        ("两点五公斤", "2.5公斤"),
    ],
)
def test_words_become_digits(text, digits):
    assert quantities.as_digits(text) == digits


def test_value_of_one_word():
    assert [quantities.value(word) for word in ("12", "a", "zwölf", "二十", "few")] == [12, 1, 12, 20, None]
