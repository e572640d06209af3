import random

import pytest

from _autodream import compare
from _autodream.compare import DuplicateIndex, Match


def relation(old, new, old_subject="", new_subject=""):
    known = DuplicateIndex()
    known.add(1, old, old_subject)
    found = known.match(new, new_subject)
    return found and found.relation


REWORDINGS = [
    ("- Likes **oolong** (2026-03-04) (2026-03-05) <!-- importance: 5 -->", "likes oolong."),
    ("1. Decision: use Postgres for billing", "We use Postgres for billing"),
    ("The pump is checked every Monday", "Check the pump on Mondays"),
    ("Mara prefers tea in the morning", "In the morning, Mara prefers tea"),
    ("Mara prefers short replies", "Mara prefers a short reply"),
    ("Backups are stored on the NAS", "Backups stored on NAS"),
    ("Ana likes tea and coffee", "Ana likes coffee and tea"),
    ("Don't deploy on Fridays", "Do not deploy on Fridays"),
    ("Never deploy on Fridays", "On Fridays, never deploy"),
    ("Bins go out on Tuesday\n  - the green one too", "Bins go out on Tuesday"),
    ("水泵每周一检查", "每周一检查水泵"),
    ("猫粮放在车库", "猫粮放在车库了。"),
    ("Die Pumpe wird montags geprüft", "Montags wird die Pumpe geprüft"),
    ("Jan prüft die Pumpe am Montag", "Am Montag prüft Jan die Pumpe"),
    ("Насос проверяют по понедельникам", "насос проверяют по понедельникам."),
]
TWINS = [
    ("Takes 5 mg daily", "Takes 50 mg daily"),
    ("Takes 1.5 mg daily", "Takes 5.1 mg daily"),
    ("Takes 5 mg daily", "Takes 5 g daily"),
    ("Keep the freezer at -18", "Keep the freezer at 18"),
    ("The fee is £40", "The fee is $40"),
    ("port 8080", "port 8081"),
    ("Keep two spare keys", "Keep three spare keys"),
    ("Lease ends 2027-03-01", "Lease ends 2027-01-03"),
    ("Bob is allergic to nuts", "Bob is not allergic to nuts"),
    ("Bob is allergic to nuts", "Bob isn't allergic to nuts"),
    ("Bob is allergic to nuts", "Ana is allergic to nuts"),
    ("Jan has the spare key", "Jane has the spare key"),
    ("Alice owes Bob 50", "Bob owes Alice 50"),
    ("A owes B", "B owes A"),
    ("Alice is owed 50", "Alice owes 50"),
    ("Bob is Alice's manager", "Alice is Bob's manager"),
    ("Prefers tea over coffee", "Prefers coffee over tea"),
    ("Prefers tea to coffee", "Prefers coffee to tea"),
    ("Use tabs, not spaces", "Use spaces, not tabs"),
    ("Moved from Slack to Teams", "Moved from Teams to Slack"),
    ("Postgres for billing, Redis for sessions", "Redis for billing, Postgres for sessions"),
    ("Ana on Monday, Bob on Tuesday", "Bob on Monday, Ana on Tuesday"),
    ("Only Bob may deploy", "Bob may only deploy"),
    ("NEVER force push", "ALWAYS force push"),
    ("Deploy on Fridays", "Never deploy on Fridays"),
    ("Bins go out Monday", "Bins go out Tuesday"),
    ("Logging is enabled", "Logging is disabled"),
    ("Turn the heating on", "Turn the heating off"),
    ("Mara likes coriander", "Mara dislikes coriander"),
    ("允许远程登录", "不允许远程登录"),
    ("张三欠李四五十元", "李四欠张三五十元"),
    ("张三是李四的老板", "李四是张三的老板"),
    ("张三对花生过敏", "李四对花生过敏"),
    ("水泵每周一检查", "水泵每周二检查"),
    ("Jan trinkt Kaffee", "Jan trinkt keinen Kaffee"),
    ("Jan ist allergisch", "Jan ist nicht allergisch"),
    ("Jan schuldet Ute 50 Euro", "Ute schuldet Jan 50 Euro"),
    ("der Mieter schuldet dem Vermieter Geld", "dem Mieter schuldet der Vermieter Geld"),
    ("Der Hund beißt den Mann", "Den Hund beißt der Mann"),
    ("the limit is 5 MB", "the limit is 5 Mb"),
    ("the limit is 5MB", "the limit is 5Mb"),
    ("The gap is 5 mm", "The gap is 5 Mm"),
    ("logs live in /var/App", "logs live in /var/app"),
    ("use git branch -d on forks", "use git branch -D on forks"),
    ("The table is `Orders`", "The table is `orders`"),
]


@pytest.mark.parametrize(("old", "new"), REWORDINGS)
def test_a_plain_rewording_is_the_same(old, new):
    assert relation(old, new) == "same"


@pytest.mark.parametrize(("one", "other"), TWINS)
def test_twins_that_differ_in_something_that_matters_conflict(one, other):
    assert relation(one, other) == relation(other, one) == "conflict"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("水泵每周一检查", "猫粮放在车库"),
        ("Mara likes tea", "The van is in bay 2"),
        ("Mara likes tea", "Mara likes long walks by the river"),
        ("Bins go out on Tuesday", "Bins go out on Tuesday\n  - the green one too"),
        ("Bob's son is allergic to nuts", "Bob is allergic to nuts"),
    ],
)
def test_other_facts_do_not_match(old, new):
    assert relation(old, new) is None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("- [ ] order twine", "- [x] order twine"),
        ("~~Bins go out on Tuesday~~", "Bins go out on Tuesday"),
        ("Idea: use Postgres", "Use Postgres"),
        ("Use Postgres?", "Use Postgres"),
        ("Bob was allergic to nuts", "Bob is allergic to nuts"),
        ("Bob paid", "Paid Bob"),
        ("Take vitamin A daily", "Take vitamin daily"),
        ("Written in C++", "Written in C"),
        ("Ana has the van", "Ana is in the van"),
        ("Meet at 5", "Meet in 5"),
        ("Copy logs to the server", "Copy logs on the server"),
        ("Bins go out on Tuesday. Not since March.", "Bins go out on Tuesday"),
    ],
)
def test_small_marks_of_meaning_are_not_lost(old, new):
    assert relation(old, new) != "same"


@pytest.mark.parametrize(
    ("old", "old_subject", "new", "new_subject", "expected"),
    [
        ("- Allergic to nuts", "Ana", "Allergic to nuts", "Bob", None),
        ("- Allergic to nuts", "About Ana", "Allergic to nuts", "Ana", "same"),
        ("- Allergic to nuts", "People", "Allergic to nuts", "Bob", "conflict"),
        ("- Allergic to nuts", "Bob's wife", "Allergic to nuts", "Bob", None),
        ("- **Ana**: Allergic to nuts (2026-03-04)", "People & Relationships", "Allergic to nuts", "Ana", "same"),
        ("- **Ana**: Allergic to nuts (2026-03-04)", "People & Relationships", "Allergic to nuts", "Bob", None),
        ("- **Ana** — likes tea", "", "Ana likes tea", "", "same"),
        ("- Ana likes tea", "Preferences & Style", "likes tea", "Ana", "same"),
        ("- Ana likes tea", "Preferences & Style", "Ana likes tea", "Tasting", "same"),
        ("- Ana likes tea", "About Ana", "Ana likes tea", "Tasting", "same"),
        ("- **Tasting**: Ana likes tea", "Preferences & Style", "Ana likes tea", "", "same"),
        ("- **Birthday**: 3 March", "Ana", "**Birthday**: 3 March", "Bob", None),
        ("- **Ana**: **Birthday**: 3 March", "People", "**Birthday**: 3 March", "Ana", "same"),
        ("- **Server 1**: port 80", "", "port 80", "Server 2", None),
        ("- **Ana**: takes 5 mg", "", "takes 50 mg", "Bob", None),
        ("- 对花生过敏", "张三", "对花生过敏", "李四", None),
        (
            "- **Pump**: Decision: replace it (2026-03-04)",
            "Technical Decisions",
            "Decision: replace it",
            "Pump",
            "same",
        ),
    ],
)
def test_the_subject_is_part_of_the_fact(old, old_subject, new, new_subject, expected):
    assert relation(old, new, old_subject, new_subject) == expected


def test_the_same_wins_over_a_conflict_until_it_is_discarded():
    known = DuplicateIndex()
    known.add(1, "Van is in bay 2", "")
    known.add(2, "Van is in bay 5", "")
    assert known.match("The van is in bay 2", "") == Match(1, "same")
    known.discard(1)
    known.discard(99)
    assert known.match("The van is in bay 2", "") == Match(2, "conflict")
    known.add(2, "Cat food is in the garage", "")
    assert known.match("The van is in bay 2", "") is None


def test_a_small_vocabulary_neither_hides_a_duplicate_nor_widens_the_search(monkeypatch):
    chance = random.Random(4)
    vocabulary = "pump valve hose tank seed tray shed gate van crate rake lamp".split()
    texts = [" ".join(chance.choices(vocabulary, k=7)) for _ in range(3000)]
    known = DuplicateIndex()
    for key, text in enumerate(texts):
        known.add(key, text, "")
    compared = []
    real = compare._relation
    monkeypatch.setattr(compare, "_relation", lambda new, old: compared.append(old) or real(new, old))
    for text in texts[:100]:
        assert known.match(text, "").relation == "same"
        known.match(text + " 7", "")
    assert len(compared) <= 200 * 4


def test_any_text_is_the_same_as_itself_once_written_as_an_entry():
    chance = random.Random(7)
    parts = ["**Ana**:", "Note:", "not", "5", "水泵", "\n  - ", "`x`", "(", "⚠️", "the", "tea", "?", "2026-03-04", "—"]
    for _ in range(500):
        text = "pump " * chance.randrange(2) + " ".join(chance.choices(parts, k=chance.randint(1, 6))).strip()
        subject = chance.choice(["", "Ana", "Shed / Roof", "水泵"])
        entry = f"- **{subject}**: {text} (2026-03-04)" if subject else f"- {text} (2026-03-04)"
        assert relation(entry, text, "Projects & Work", subject) == "same", entry
