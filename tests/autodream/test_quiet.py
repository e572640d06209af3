"""The rules keep quiet when they are unsure."""

import pytest

from _dream.markdown import blocks
from support.by_rules import DECISION, autodream, curated, day, forced, remembered


def in_index(ws):
    """Its entries, less the pointers."""
    entries = blocks.entries(curated(ws).get("MEMORY.md", ""))
    return [block.text for block in entries if "memory/" not in block.text]


def after(ws, log, ago=1):
    ws.log(f"{log}\n\n## Orders\n{DECISION}", day(ago))
    forced(ws)
    assert "Postgres" in remembered(ws)
    return remembered(ws)


@pytest.mark.parametrize(
    "before", ["Told a joke about penguins", "Fixed the Docker build", "Quiet morning", "Watered the beans"]
)
def test_an_unrelated_bullet_is_not_glued_on(ws, before):
    after(ws, f"- {before}\n- He asked me never to use bullet points")
    assert in_index(ws) == ["- He asked me never to use bullet points (2026-03-09)"]


@pytest.mark.parametrize(("before", "is_needed"), [("Ines called", True), ("Told a story about otters", False)])
def test_only_a_name_is_an_antecedent(ws, before, is_needed):
    assert (before in after(ws, f"- {before}\n- She prefers short answers")) == is_needed


PEP = (
    "Keep going and never give up!",
    "Never give up.",
    "Always believe in yourself and your dreams.",
    "I always feel better after a run, and I will never stop.",
    "Family is always there when it counts.",
    "We must keep fighting for what is right!",
)


@pytest.mark.parametrize("form", ["user: {1}\n", "- {1}\n", "{0}: {1}\n\n", "- **{0}**: {1}\n"])
def test_pep_talk_stays_out_of_the_index(ws, form):
    after(ws, "".join(form.format(("Noor", "Petra")[at % 2], line) for at, line in enumerate(PEP)))
    assert in_index(ws) == []


def test_friends_set_no_rule_and_their_news_goes_to_a_topic(ws):
    talk = "".join(f"Noor: How was day {n}?\nPetra: I liked day {n}!\n" for n in range(3))
    talk += "Noor: Always take time for the garden.\n"
    talk += "Petra: From now on I will paint daily.\nNoor: NEVER sell that van.\nPetra: I decided to buy a kiln."
    assert "kiln" in after(ws, talk.replace("\n", "\n\n")) and in_index(ws) == []


@pytest.mark.parametrize(
    "rule",
    [
        "user: From now on, answer in German!",
        "user: never book me a flight that leaves before 8",
        "user: always tell me before you delete a file",
        "- From now on, for this client always quote in euros",
        "- Tomasz: no deploys after 14:00 on Fridays",
        "- Rule: invoices go out as PDF only",
        "- Ab sofort keine Termine vor neun Uhr",
        "- 以后一律用中文回复",
    ],
)
def test_a_clear_rule_enters_the_index_and_other_facts_do_not(ws, rule):
    assert "walnuts" in after(ws, f"{rule}\n\n## Notes\n- Lena is allergic to walnuts.")
    assert in_index(ws) == [f"- {rule.partition(' ')[2]} (2026-03-09)"]


@pytest.mark.parametrize(
    ("log", "word"),
    [
        ("- Keep this between us: I always hide the biscuit money from Jo", "Jo"),
        ("user: Off the record. I have decided to leave Acme in June.", "Acme"),
        ("- Between you and me, NEVER trust Acme", "Acme"),
        ("- Das bleibt unter uns: ich habe beschlossen zu kündigen", "kündigen"),
        ("user: great, tick that off. do it again every six months", "six months"),
        ("user: ok, always do that on Fridays", "Fridays"),
        ("- Just for today, always answer in French", "French"),
        ("user: For this week only, ALWAYS answer in French", "French"),
        ("user: Always answer in French today", "French"),
        ("- Nur heute bitte immer auf Französisch antworten", "Französisch"),
        ("## Options considered\n- Always deploy from the release branch, never from main", "branch"),
        ("## Alternatives\n- From now on use the release branch", "branch"),
    ],
)
def test_what_is_confided_passing_or_unsettled_is_passed_over(ws, log, word):
    assert word not in after(ws, log, ago=5)


@pytest.mark.parametrize(
    ("said", "is_news"),
    [
        ("Never send an invoice without asking.", False),
        ("From now on, never send an invoice without asking", False),
        ("Mara said: NEVER send an invoice without asking", False),
        ("Never send an invoice without a number.", True),
        ("Never send an invoice without asking. Always copy Jo.", True),
    ],
)
def test_a_rule_that_the_agent_has_already_is_passed_over(ws, said, is_news):
    ws.write("AGENTS.md", "# Rules\n\n- Be brief. **Never** send an invoice\n  without asking.\n")
    assert ("invoice" in after(ws, f"- {said}")) == is_news


@pytest.mark.parametrize("heading", ["Home lab", "Home-Lab", "home_lab"])
def test_the_rules_make_no_twin_of_a_topic(ws, heading):
    ws.write("MEMORY.md", "# Memory\n\n- Homelab: memory/homelab.md\n")
    ws.write("memory/homelab.md", "# Homelab\n\n- The rack is in the cellar.\n")
    ws.log(f"## {heading}\n- Decided to replace the switch.\n")
    forced(ws)
    assert set(curated(ws)) == {"MEMORY.md", "memory/homelab.md"} and "switch" in ws.read("memory/homelab.md")


@pytest.mark.parametrize(
    ("line", "has_table"),
    [
        ("Решили перейти на Postgres со следующего месяца", False),
        ("データベースはPostgresを使うことに決めました", False),
        ("데이터베이스는 Postgres를 쓰기로 결정했다", False),
        ("Decidimos usar o Postgres para os pedidos", False),
        ("Decidimos migrar o servidor na segunda-feira", False),
        ("Tür geölt, Schlüssel zurück", True),
        ("中午吃了面，下午开会", True),
        ("Café bill £12, paid ✅", True),
    ],
)
def test_a_language_without_a_table_is_named(ws, line, has_table):
    ws.log(f"- Heartbeat OK.\n- {line}\n")
    warnings = autodream(ws, "--force")["warnings"]
    assert [each["code"] for each in warnings] == ([] if has_table else ["NO_LANGUAGE_TABLE"])
