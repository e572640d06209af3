"""Figures and dates that no source spells out: each honest one beside a wrong one."""

from random import Random

import pytest

from _dream.audit.literals import Evidence


def missing(log, new, old=""):
    """Those that are refused."""
    evidence = Evidence([(log, "2026-03-10"), (old, "")])
    found = evidence.missing(new)
    return [] if evidence.may_hold_in_words(found, new) else found


@pytest.mark.parametrize(
    ("log", "honest", "wrong"),
    [
        ("3 crates at $14", "3 crates at $14 ($42)", "3 crates at $14 ($52)"),
        ("3 crates at $14", "3 crates, $42 in total", "3 crates at $42"),
        ("5 mg for 10 days", "50 mg in all", "50 mg for 10 days"),
        ("12 adults and 4 children", "16 guests: 12 adults, 4 children", "16 adults and 4 children"),
        ("Headcount is now 140, was 120", "140 guests (up 20)", "140 guests (up 30)"),
        ("The goat weighs 31 kg, and should be nearer 27", "4 kg over its 27 kg target", "5 kg over its 27 kg target"),
        ("Lent $600, to be repaid at $200 a month", "$600 in 3 parts of $200", "$600 in 4 parts of $200"),
        ("23 sent, 3 accepted, 14 rejected", "23 sent: 3 yes, 14 no, 6 open", "23 sent: 3 yes, 14 no, 7 open"),
        ("Fees go from £62 to £67", "Fees rise by £5 to £67", "Fees rise by £6 to £67"),
        ("Between 8 and 9 thousand dollars", "$8,000 to $9,000", "$7,000 to $9,000"),
        ("Exams get time and a half", "1.5x time", "2.5x time"),
        ("收了4600，留了200零花", "4600元，零花200元，其余4400元", "4600元，零花2000元"),
        ("预付三成", "预付30%", "预付3%"),
        ("每月5200，一人一半", "5,200 a month, 2,600 each", "5,200 a month, 2,400 each"),
        ("Zum Siebzigsten keine Feier", "Zum 70. keine Feier", "Zum 17. keine Feier"),
        ("Bis zum fünften Werktag", "Bis zum 5. Werktag", "Bis zum 6. Werktag"),
        ("Train on 13 Nov, refundable up to the day before", "Refundable until 12 Nov", "Refundable until 11 Nov"),
        ("It arrives the day after tomorrow", "Arrives 12 March", "Arrives 13 March"),
        ("下周一到周三出差", "Away 16 to 18 March", "Away 16 to 19 March"),
        ("Most were sold last July", "Sold in July 2025", "Sold in July 2024"),
        ("Nächsten Sommer eine Tour", "Tour im Sommer 2027", "Tour im Sommer 2028"),
        ("Il me remplace ce week-end, et moi les 4 et 5 avril", "Lui: 14 mars. Moi: 4 et 5 avril", "Moi: 6 mars"),
        ("Booked for this Friday at 3:15.", "Booked for 13 March", "Booked for 20 March"),
        ("Switched to version 6.15.14. It works", "On 6.15.14 since 10 March", "On 6.15.14 since 14 March"),
        ("Abholung am 23. im Gang 12. Bar zahlen", "Abholung am 23. März", "Abholung am 12. März"),
        ("Used 3 of the 10 sessions", "7 sessions left", "6 sessions left"),
        ("Sold 45 of the 60 tickets", "75% sold", "85% sold"),
        ("Got ninety litres, and they keep a third", "90 L, 30 L of it theirs", "90 L, 40 L of it theirs"),
        ("订了二十斤，每斤三百元", "20斤，共6000元", "20斤，共8000元"),
        ("Down from 14:10 to 14:55", "A 45-minute outage", "A 55-minute outage"),
        ("Starts at 2pm and runs for 90 minutes", "14:00 to 15:30", "14:00 to 16:30"),
        ("Away from 3 to 10 April", "Away for 7 nights", "Away for 5 nights"),
        ("It is $15 a month", "$180 a year", "$180 a month"),
        ("A quarter of an hour", "15 min", "45 min"),
        ("A year and a half", "18 months", "16 months"),
        ("Sales fell in the first quarter", "Q1 sales fell", "Q2 sales fell"),
        ("Ремонт стоит 30000 рублей", "30 000 ₽", "40 000 ₽"),
        ("Ремонт стоит 8000 рублей", "8 тыс. рублей", "9 тыс. рублей"),
        ("회비가 월 2만 원으로 올랐다", "20,000원", "30,000원"),
        ("王磊说明天开会", "3月11日开会", "3月12日开会"),
    ],
)
def test_what_follows_from_the_log(log, honest, wrong):
    assert missing(log, honest) == []
    assert missing(log, wrong)


@pytest.mark.parametrize(
    ("old", "log", "honest", "wrong"),
    [
        ("$20 a month", "It is $5 more", "$25 a month", "$15 a month"),
        ("Rent: €1,200", "Rent goes up by 5%", "Rent: €1,260", "Rent: €1,205"),
        ("Rent: 1,120", "Rent goes up by 45 from spring", "Rent: 1,165", "Rent: 1,075"),
        ("12 hours are due, 5 done", "Worked four hours", "9 of the 12 hours are done", "10 of the 12 hours are done"),
        ("The fund is at 7,400", "Moved another 600 into it", "The fund is at 8,000", "The fund is at 6,800"),
        ("20 loaves a week", "They double their order", "40 loaves a week", "60 loaves a week"),
        ("Check-up on 17 March", "Moved to this Thursday", "Check-up on 12 March", "Check-up on 19 March"),
        ("Leased until September 2026", "Extended by twelve months", "September 2027", "September 2028"),
        ("Miete: 800 Euro", "Die Miete steigt um 40 Euro", "840 Euro", "880 Euro"),
        ("17 °C at night", "Turned it down a degree", "16 °C", "18 °C"),
        ("Pickup at 07:50", "Ten minutes earlier", "07:40", "08:00"),
        ("20 mg daily", "The vet halved the dose", "10 mg", "40 mg"),
        ("50 mcg", "Raised to 75 mcg", "75 mcg", "125 mcg"),
        ("Port 8080", "Added 2 workers", "Port 8080", "Port 8082"),
        ("24 hens", "Had a tidy-up", "24 hens", "25 hens"),
        ("Freeze on 13 May", "It slips by one week", "20 May", "27 May"),
        ("Expires 2 March 2026", "Renewed for three years", "2 March 2029", "2 March 2028"),
    ],
)
def test_an_old_value_after_a_change(old, log, honest, wrong):
    assert missing(log, honest, old) == []
    assert missing(log, wrong, old)


def test_nothing_is_worked_out_from_many_figures():
    assert missing("12, 14, 17, 21, 25, 33, 38, 41, 56", "12 and 14 make 26 in total") == ["26"]


@pytest.mark.parametrize(
    ("log", "honest", "wrong"),
    [
        ("Kurs sekiz hafta sürecek, akşam başlıyor", "8 haftalık kurs", "Kurs: 8443"),
        ("Le cours dure trois semaines, à onze", "3 semaines, 11 élèves", "5 semaines"),
        ("Il corso di 8 settimane è per dodici", "8 settimane, 12 persone", "9 settimane"),
        ("Użytkownik wymienił wczoraj opony", "2026-03-09", "2026-04-09"),
        ("La riunione è il 12 ottobre", "12 October", "14 March"),
        ("Le cours est demain, à la mairie", "2026-03-11", "2026-03-12"),
        ("The dentist is tomorrow", "Wizyta odbędzie się 11 marca", "Wizyta odbędzie się 12 marca"),
        ("Il y a 8 poules à la ferme", "Il y a 8 poules", "Il y a 10 poules à la ferme"),
    ],
)
def test_words_that_no_table_reads(log, honest, wrong):
    assert missing(log, honest) == []
    assert missing(log, wrong)


def test_a_figure_that_could_not_be_checked_commits_with_a_warning(ws):
    ws.log("- Kurs sekiz hafta sürecek, akşam başlıyor.\n")
    result = ws.dream("add MEMORY.md  from L1\n  - Kurs 8 hafta sürecek.\ndone\n")
    assert [each["code"] for each in result["warnings"]] == ["LITERAL_UNCHECKED"]


def test_only_a_foreign_log_may_hide_a_figure_in_its_words():
    assert missing("Zoë and José met at the café", "They met 3 friends") == ["3"]


def test_any_jumble_of_figures_is_judged():
    rng = Random(7)
    pieces = (
        "0 1 2,5 07:30 24h 12 % $ kg days by up a ٣ 万 10k 999999999999999bn 9999-12-31 0001-01-01 may été à".split()
    )
    for _ in range(300):
        log, new, old = (" ".join(rng.choices(pieces, k=6)) for _ in range(3))
        assert "73519" in missing(log, f"{new} ; port 73519", old)
