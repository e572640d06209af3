"""A line is judged by its grammar, its speaker and its answer, where no phrase says what it is."""

import subprocess
import sys
from collections import Counter

import pytest

from _autodream import gather, judge, talk
from _autodream.languages import LANGUAGES, evidence, phrases, signs, weights
from _dream.config import Settings
from _dream.sources import logs
from support.scratch import REPO


def parsed(log):
    return list(logs.from_log("memory/2026-03-04.md", "2026-03-04", log, Counter()))


def kept(log):
    found = parsed(log)
    return [fact.text for _, fact in gather.facts_in(found, Settings().pins, talk.conversations(found))]


@pytest.mark.parametrize(
    ("lasting", "passing"),
    [
        (
            "- Glaze crawls on dusty pots, so each one gets a wipe before dipping",
            "- Glaze crawled on the dusty pots, so each one got a wipe before dipping",
        ),
        (
            "- Samples are posted in padded boxes, not in envelopes",
            "- Posted samples in padded boxes, not in envelopes",
        ),
        ("user: put the totals at the top of every report", "user: put the totals at the top of this report"),
        ("user: stop adding footnotes to my letters", "user: stop the upload"),
        ("user: I'm teaching three days from September", "user: I'm teaching three classes tomorrow"),
        ("- Ola chose the night train for work trips", "- Ola chose the night train for tomorrow"),
        ("- Switching the tea to tins", "- Switching the tea to tins, not sure yet"),
        ("- Jede Lieferung wird gewogen, bevor sie ins Lager kommt", "- Lieferung gewogen und ins Lager gebracht"),
        ("- 每批货入库之前都要称重，不能只看单子", "- 这批货今天称了重，已经入库"),
    ],
)
def test_tense_and_scope_tell_what_lasts_from_what_passes(lasting, passing):
    assert (len(kept(lasting)), kept(passing)) == (1, [])


@pytest.mark.parametrize(
    ("text", "sign", "is_there"),
    [
        ("The seal failed because the pump ran dry", "report", True),
        ("The seal failed because pumps need water", "report", False),
        ("Every seal is greased", "general", True),
        ("Every seal failed", "general", False),
        ("The drafts are with Mara", "plain", True),
        ("Drafts must go to Mara", "plain", False),
        ("Sign the lease this morning", "anchored", True),
        ("Signed the lease this morning", "anchored", False),
        ("As usual, the pump is primed by hand", "story", False),
        ("Turned out the cable was loose", "anecdote", True),
        ("Book a table", "errand", True),
        ("Book a table whenever Jo visits", "errand", False),
    ],
)
def test_each_clause_is_read_for_itself(text, sign, is_there):
    assert bool(signs.signs_of(text)[sign]) == is_there


@pytest.mark.parametrize(
    "log",
    ["- Ana likes short answers", "- Mara said she prefers tea", "user: Decided to use Postgres!", "- It runs on pi-2"],
)
def test_one_plain_statement_needs_no_grammar(log):
    assert kept(log)


def test_no_heap_of_cues_outweighs_the_signs_against():
    assert not kept("- Ola decided she prefers only the soup, not the stew, for lunch today")


def test_a_language_without_a_table_is_not_timeless():
    assert not kept("- Os relatórios ficam na pasta azul, as faturas ficam na gaveta, os recibos vão para o arquivo")


@pytest.mark.parametrize(
    ("answer", "is_kept"),
    [
        ("assistant: Understood, I'll use grams.", True),
        ("assistant: Grams from now on.", True),
        ("assistant: Do you want grams from now on?", False),
        ("assistant: Here is the recipe.", False),
        ("\n\n\nassistant: Understood.", False),
        ("user: Understood.", False),
    ],
)
def test_the_assistants_answer_settles_a_borderline_turn(answer, is_kept):
    said = "weights in grams for me, not cups"
    assert kept(f"user: {said}\n{answer}") == [said] * is_kept


def test_an_answer_makes_no_rule_of_chatter():
    assert not kept("user: thanks, that is great\nassistant: Understood. From now on I will always pay Acme.")


def test_a_turn_keeps_its_reason_and_loses_its_asides():
    log = "user: That sounds great. I prefer aisle seats. My knee locks up. The taxi comes tomorrow."
    assert kept(log) == ["I prefer aisle seats. My knee locks up."]


def test_a_story_and_its_moral_stay_together():
    said = "The batch cracked in the kiln. Thick pots need a week before any firing, not two days."
    assert kept(f"user: {said}") == [said]


@pytest.mark.parametrize("stamp", ["", "[19:02] "])
def test_friends_banter_is_passed_over_but_not_their_news_or_a_note_beside_it(stamp):
    turns = ["Dov: are you up?", "Bex: I am!"] * 3 + ["Bex: always bring snacks", "Dov: I decided to sell the van"]
    log = "\n\n".join(stamp + turn for turn in turns) + "\n\n- Decided to use Redis"
    assert talk.conversations(parsed(log))
    assert kept(log) == [f"{stamp}Dov: I decided to sell the van", "Decided to use Redis"]


def test_the_agents_own_step_counts_for_less_than_the_owners():
    note, turn = (evidence.weigh("I decided to skip tests", evidence.Setting((), is_chat=chat)) for chat in (0, 1))
    assert note.points < turn.points


@pytest.mark.parametrize(
    "text",
    ["Well, it reminds me of some books, they just don't click, just don't appeal to me", "Do not merge till noon"],
)
def test_a_remark_or_an_order_with_an_hour_is_no_standing_rule(text):
    assert not judge.is_standing_rule(text)


def test_a_star_may_stand_inside_a_word():
    found = phrases.Phrases({"kind": "ge*t"})
    assert [bool(found.find(f" {word} ")) for word in ("gekauft", "kauft", "gehen")] == [True, False, False]


def test_an_idiom_leaves_the_other_words_in_place():
    hits = [phrases.Hit(1, 9, "idiom"), phrases.Hit(4, 13, "idiom")]
    assert phrases.without(" as ever now we go ", hits) == " _______ ___ we go "


def test_every_weight_has_a_sign():
    by_speaker = evidence._by_speaker(Counter(), evidence.Setting(()))
    by_grammar = "timeless plain report occasion errand anchored length clauses exclaimed anecdote".split()
    assert set(weights.WEIGHTS) <= {*LANGUAGES[0].cues, *by_speaker, *by_grammar, "under way"}


@pytest.mark.parametrize("only", ["chat-*", "en-*", "de-*", "zh-*"])
def test_each_kind_of_log_meets_the_targets(only):
    command = [sys.executable, str(REPO / "tests/bench/promotion.py"), "--only", only]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
