import re

import pytest

from _dream.markdown import words


def test_every_character_is_cut_as_the_full_pattern_cuts_it():
    for code in range(0x3100):
        text = f"Ab{chr(code)}9z"
        assert words.tokens(text) == re.findall(words.TOKEN, text.lower()), hex(code)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ben’s van → bay 5 — “soon”", ["ben", "s", "van", "bay", "5", "soon"]),
        ("Größe — 5 m²", ["größe", "5", "m²"]),
        ("Van—在5号", ["van", "在", "5", "号"]),
    ],
)
def test_typeset_punctuation_parts_words_and_letters_do_not(text, expected):
    assert words.tokens(text) == expected
