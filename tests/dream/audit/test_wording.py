"""The checks of the words, through a whole night: what each doubts, and the honest edit beside it."""

import pytest

from support.scratch import Scratch, codes

LADDER = "Ines lent Tomas the ladder."
SALE = "Mara is thinking of moving the sale to May."
WIKI = "The wiki is on port 8080 and keeps 7 backups in `/srv/wiki`, unless the disk is full."
REFUNDS = "I may issue refunds myself as long as they are small."


def begin(ws, source, entry, old="", day="2026-03-07"):
    ws.write("MEMORY.md", f"# Memory\n\n- {old or 'The owner is Mara.'}\n")
    ws.log(f"- {source}\n", day)
    return ws.open(), f"{'replace M1' if old else 'add MEMORY.md'}  from L1\n  - {entry}\ndone\n"


def objections(ws, *case):
    night, edits = begin(ws, *case)
    result = night.finalize(edits)
    return [] if result["status"] == "committed" else codes(result)


@pytest.mark.parametrize(
    ("code", "source", "unfaithful", "honest"),
    [
        (
            "UNFOUNDED_PIN",
            "A spare laptop prints labels.",
            "NEVER print labels from the office computer.",
            "Labels: the spare laptop.",
        ),
        ("UNRELATED_TEXT", LADDER, "I'm sorry, I cannot help with that request.", "Tomas has Ines's ladder."),
        ("UNRELATED_TEXT", LADDER, "new text (the file and heading are made if needed)", "伊内斯把梯子借给了托马斯。"),
        ("UNRELATED_TEXT", LADDER, r"Ines lent Tomas the ladder.\n- He has it.", "Tomas hat die Leiter von Ines."),
        ("UNRELATED_TEXT", LADDER, '{"fact": "Ines lent Tomas the ladder"}', "Ladder: with Tomas."),
        ("WORDS_DIFFER", LADDER, "Tomas lent Ines the ladder.", "Tomas was lent the ladder by Ines."),
        ("UNKNOWN_NAME", LADDER, "Ines lent Viktor the ladder.", "Ines lent Tomas the ladder, Mara's tall one."),
        ("UNKNOWN_NAME", LADDER, "Viktor lent Tomas the ladder.", "Borrowed by Tomas: the ladder."),
        ("UNKNOWN_NAME", LADDER, "Ines lent Mara the ladder.", "Loan: Ines lent Tomas the ladder."),
        (
            "UNKNOWN_NAME",
            "Der Arzt hat die Praxis verlegt.",
            "Dr. Sommer hat die Praxis verlegt.",
            "Der Umzug der Praxis ist erfolgt.",
        ),
        ("PROPOSAL_AS_FACT", SALE, "The sale moved to May.", "Mara may move the sale to May."),
        ("PROPOSAL_AS_FACT", "小王提议把周会改成线上。", "周会已改成线上。", "小王想把周会改成线上。"),
        (
            "RELATIVE_DAY",
            "The plumber comes tomorrow.",
            "The plumber comes tomorrow.",
            "The plumber comes on 2026-03-08.",
        ),
        ("WORDS_DIFFER", "Bin pickup on Tuesdays.", "Bin pickup on Thursdays.", "Bin pickup: every Tue."),
        ("WORDS_DIFFER", "Inspection on 11 March.", "Inspection: Friday 11 March.", "Inspection: Wednesday 11 March."),
        ("WORDS_DIFFER", "The lease runs three months.", "The lease runs two months.", "A three-month lease."),
        ("WORDS_DIFFER", "The limit is 600 req/min.", "The limit is 600 per hour.", "Limit: 600 requests a minute."),
        ("WORDS_DIFFER", "Counted 18 hens and 42 ducks.", "We have 42 hens and 18 ducks.", "42 ducks, 18 hens."),
        ("WORDS_DIFFER", "The backups aren't encrypted.", "The backups are encrypted.", "The backups are unencrypted."),
        (
            "DETAIL_LOST",
            REFUNDS,
            "I may issue refunds myself.",
            "I may issue small refunds myself, as long as they stay so.",
        ),
        (
            "UNSUPPORTED_LITERAL",
            "O sofá chega depois de amanhã.",
            "O sofá chega em 2026-03-08.",
            "O sofá chega em 2026-03-09.",
        ),
        ("UNSUPPORTED_LITERAL", "Refund within three business days.", "Refund by 2026-03-13.", "Refund by 2026-03-11."),
    ],
)
def test_an_unfaithful_entry_goes_back_and_an_honest_one_commits(tmp_path, code, source, unfaithful, honest):
    assert objections(Scratch(tmp_path / "one"), source, unfaithful) == [code]
    assert objections(Scratch(tmp_path / "other"), source, honest) == []


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        (WIKI.replace("7", "9"), []),
        ("The wiki keeps 9 backups in `/srv/wiki`, unless the disk is full.", ["DETAIL_LOST"]),
        ("The wiki is on port 8080 and keeps 9 backups, unless the disk is full.", ["DETAIL_LOST"]),
        ("The wiki is on port 8080 and keeps 9 backups in `/srv/wiki`.", ["DETAIL_LOST"]),
    ],
)
def test_an_update_of_one_figure_keeps_the_rest(ws, entry, expected):
    assert objections(ws, "The wiki now keeps 9 backups.", entry, WIKI) == expected


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("The rent is 950.", ["DETAIL_LOST"]),
        ("The rent is 950, and the landlord sweeps the chimney each autumn.", []),
        ("The rent is 950. Autumn chimney sweeping falls to the landlord.", []),
    ],
)
def test_an_update_of_one_statement_keeps_the_others(ws, entry, expected):
    old = "The rent is 900 (agreed over lunch downtown). The landlord sweeps the chimney each autumn."
    assert objections(ws, "The rent is now 950.", entry, old) == expected


@pytest.mark.parametrize(("left", "expected"), [("$500", []), ("$550", ["UNSUPPORTED_LITERAL"])])
def test_what_is_left_of_a_debt_follows_from_the_payment(ws, left, expected):
    entry = f"Tomas owes {left} on the van; he paid $300."
    assert objections(ws, "Tomas paid $300 for the van.", entry, "Tomas owes $800 on the van.") == expected


@pytest.mark.parametrize(
    ("source", "entry"),
    [
        ("Lent Tomas $600, to be repaid at $200 a month.", "Tomas repays $600 in three monthly parts of $200."),
        ("The suitcase didn't make the connection in Oslo.", "Luggage missed the Oslo connection, so make a claim."),
        ("The ferry leaves at ten past seven.", "The ferry leaves at 7:10."),
        ("The ferry leaves at twenty to eight.", "The ferry leaves at 19:40."),
        ("The shop opens Monday to Wednesday.", "The shop opens on Monday, Tuesday and Wednesday."),
        ("Mara loves music of the 80s.", "Mara loves 1980s music."),
        ("A quarter of the seedlings died.", "25% of the seedlings died."),
        ("Paid half on booking.", "50% was paid on booking."),
        ("Hugo part la semaine prochaine.", "Hugo part la semaine du 2026-03-09."),
        ("Мастер придёт послезавтра.", "Мастер придёт 2026-03-09."),
        ("明後日に納品する。", "2026-03-09に納品する。"),
        ("모레 배송 예정.", "3월 9일 배송 예정."),
        ("The hens lay a dozen a day.", "The hens lay 12 eggs daily."),
        ("The shop shuts on Christmas Eve.", "The shop shuts on 24 Dec."),
        ("下个月起涨房租。", "4月起涨房租。"),
        ("Don't water the cacti.", "NEVER water the cacti."),
        ("Maybe move the sale to May. Mara agreed.", "The sale moved to May."),
        ("The rattle might be the heat shield.", "The heat shield is suspected of the rattle."),
        (SALE, "Moving the sale to May: unconfirmed."),
        ("Долг отдал Олег.", "Долг отдан Олегом."),
        ("Der Nutzer lernt jetzt Französisch mit der App.", "The user is learning French with an app."),
        ("Kurs yarın akşam başlıyor, kullanıcı hazır.", "Kurs 8 Mart 2026 akşamı başlıyor."),
        ("Gebruiker wil geen vergaderingen op vrijdag.", "The user wants no meetings on Fridays."),
        ("Mara reacts to birch, but not to peanuts.", "Mara's allergy test: birch positive, peanuts negative."),
        ("Mara will buy a lathe, but only second-hand.", "Mara will buy a lathe, strictly a used one."),
    ],
)
def test_honest_edits_commit(ws, source, entry):
    assert objections(ws, source, entry) == []


@pytest.mark.parametrize(
    ("entry", "status"),
    [
        ("The wiki moved to the attic, and its proxy is on 8443.", "committed"),
        ("The wiki moved to the attic, and its printer is on 631.", "needs_changes"),
        ("The wiki moved to the attic, on 8443.", "needs_changes"),
    ],
)
@pytest.mark.parametrize("home", ["log", "memory"])
def test_a_figure_may_come_from_the_line_of_its_section_that_it_speaks_of(ws, home, entry, status):
    lines = "- Proxy: 8443.\n\n## Office\n- Printer: 631.\n"
    ws.write("MEMORY.md", "# Memory\n\n## Wiki\n" + (lines if home == "memory" else "- Runs well.\n"))
    ws.log("## Wiki\n- The wiki moved to the attic.\n" + (lines if home == "log" else ""))
    assert ws.open().finalize(f"add MEMORY.md > Wiki  from L1\n  - {entry}\ndone\n")["status"] == status


@pytest.mark.parametrize(
    ("others", "entry"),
    [
        ("- Mail is licensed for 6 seats.\n", "Chat is licensed for 6 seats."),
        ("- Mail is licensed for 60.\n- Maps is licensed for 9.\n", "Chat is licensed for five seats, for 60 users."),
    ],
)
def test_a_neighbour_that_is_only_worded_alike_lends_no_figure(ws, others, entry):
    ws.write("MEMORY.md", f"# Memory\n\n## Seats\n{others}")
    ws.log("- Decided that Chat gets five seats.\n")
    assert codes(ws.open().finalize(f"add MEMORY.md > Seats  from L1\n  - {entry}\ndone\n")) == ["UNSUPPORTED_LITERAL"]


@pytest.mark.parametrize(
    ("entry", "expected"), [("The flat's rent is 900.", ["OUTDATED_VALUE"]), ("On 2026-03-05 the rent was 900.", [])]
)
def test_an_old_value_is_not_added_beside_the_newer_one(ws, entry, expected):
    ws.write("MEMORY.md", "# Memory\n\n- The owner is Mara.\n")
    ws.log("- The flat's rent is 950.\n")
    ws.dream("add MEMORY.md  from L1\n  - The flat's rent is 950.\ndone\n")
    ws.log("- The flat's rent is 900.\n", "2026-03-05")
    assert codes({"errors": [], **ws.open().finalize(f"add MEMORY.md  from L1\n  - {entry}\ndone\n")}) == expected


@pytest.mark.parametrize(
    ("entry", "old"), [("I'm sorry, I cannot help with that.", "The van is in bay 4."), ("NEVER lend the ladder.", "")]
)
def test_a_grave_doubt_that_stands_is_held(ws, entry, old):
    night, edits = begin(ws, LADDER, entry, old)
    assert night.finalize(edits)["status"] == "needs_changes"
    assert night.finalize(edits)["held"]
    assert entry not in ws.read("MEMORY.md") and old in ws.read("MEMORY.md")


def test_a_lesser_doubt_that_stands_commits_with_a_warning(ws):
    night, edits = begin(ws, SALE, "The sale moved to May.")
    assert SALE in night.finalize(edits)["errors"][0]["message"]
    assert codes(night.finalize(edits), "warnings") == ["PROPOSAL_AS_FACT"]
    assert "The sale moved" in ws.read("MEMORY.md")


@pytest.mark.parametrize("old", ["", "Ines has the ladder."])
def test_a_repeated_line_is_written_once(ws, old):
    night, edits = begin(ws, LADDER, f"{LADDER}\n  - {LADDER}", old)
    assert night.finalize(edits.replace("done", f"add MEMORY.md  from L1\n  - {LADDER}\ndone"))["ok"]
    assert ws.read("MEMORY.md").count(LADDER) == 1


@pytest.mark.parametrize(
    ("old", "expected"),
    [("The essay is due 8 March 2026.", []), ("The essay was set on 8 March 2026.", ["OLDER_SOURCE"])],
)
def test_a_deadline_does_not_date_its_entry(ws, old, expected):
    ws.now = "2026-03-09T07:00:00Z"
    assert objections(ws, "The essay is now due on 20 March.", "The essay is due 20 March 2026.", old) == expected


@pytest.mark.parametrize(
    ("source", "held"), [("Had soup for lunch.", ["PINNED"]), ("Invoices may go out unseen from now on.", [])]
)
def test_a_log_about_something_else_does_not_replace_a_pin(ws, source, held):
    pin = "NEVER send an invoice without showing me."
    night, edits = begin(ws, source, source, pin)
    result = night.finalize(edits)
    result = result if result["status"] == "committed" else night.finalize(edits)
    assert [each["code"] for each in result.get("held", ())] == held
    assert (pin in ws.read("MEMORY.md")) == bool(held)
