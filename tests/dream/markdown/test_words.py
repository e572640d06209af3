import re

import pytest

from _dream.markdown import similarity, words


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


@pytest.mark.parametrize(
    "forms",
    [
        "move moved moving moves",
        "stop stopped",
        "meeting meetings",
        "class classes",
        "tray trays",
        "deploy deploys deployed",
        "copy copies copying",
    ],
)
def test_the_forms_of_a_word_have_one_stem(forms):
    assert len(words.stems(forms)) == 1


def test_stems_keep_figures_whole_and_pair_chinese_characters():
    assert words.stems("The pumps 12345678 水泵坏") == {"pump", "12345678", "水泵", "泵坏"}


@pytest.mark.parametrize(
    "marked",
    ["Dr. Li came at 3.30.|Bay 54.|Next!", 'He said "Go. Now" and left.|Use `a. b`, e.g. here.', "Am 3. Mai.|好。|对"],
)
def test_sentences(marked):
    assert words.sentences(marked.replace("|", " ")) == words.sentences(marked.replace("|", "\n")) == marked.split("|")


def test_a_rare_word_outweighs_common_ones_and_a_query_visits_few_texts():
    index = similarity.Index([{"kestrel"}, *[{"van", "bay"}] * 2000])
    assert index.like({"kestrel", "van", "bay"})[0] == 0
    assert index.like({"van"}, limit=1, near=700) == [700]
    assert len(index.scores({"van", "bay"})) == similarity.VISITS


def test_an_excerpt_ends_between_words_unless_that_costs_half_of_it():
    cut = [
        words.excerpt(text, 12) for text in ("The van left", "The van left early", "The van departed", "A " + "b" * 20)
    ]
    assert cut == ["The van left", "The van…", "The van…", "A bbbbbbbbb…"]
