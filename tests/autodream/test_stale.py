import pytest

from _autodream.stale import reason
from _dream.config import Settings

PINS = Settings().pins


@pytest.mark.parametrize(
    ("text", "days", "name"),
    [
        ("- [x] order twine", 7, "finished task"),
        ("- Shed roof repair completed (2026-01-04)", 7, "finished task"),
        ("- **Shed**: Fixed the hinge (2026-01-04)", 7, "finished task"),
        ("- [x] Stocktake\n  - [x] count tins", 7, "finished task"),
        ("- Steuererklärung erledigt", 7, "finished task"),
        ("- 报销已完成", 7, "finished task"),
        ("- Debugging the login redirect", 14, "debugging note"),
        ("- Fehlersuche am Drucker", 14, "debugging note"),
        ("- 排查登录跳转", 14, "debugging note"),
        ("- Temporary fix: taped the hose", 30, "temporary fix"),
        ("- Provisorisch mit Klebeband geflickt", 30, "temporary fix"),
        ("- 临时用胶带缠了水管", 30, "temporary fix"),
    ],
)
def test_each_kind_lasts_its_days(text, days, name):
    assert reason(text, days, PINS) is None
    assert reason(text, days + 1, PINS).startswith(name)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "- Van is in bay 2",
        "- [ ] order twine",
        "- Tax return not done",
        "- Tax return isn't finished",
        "- Tax return almost done",
        "- Tax return done?",
        "- Get the tax return done",
        "- Call Ana when the roof is done",
        "- Steuererklärung noch nicht erledigt",
        "- 报销还没完成",
        "- 报销未完成",
        "- [x] Stocktake\n  - [ ] count tins",
        "- [x] Stocktake\n  - the spare key is with Anita",
        "- [x] IMPORTANT renew the lease",
        "- ⚠ Temporary fix: taped the hose",
        "- [x] Decided to use Postgres",
        "- Decision: migration done",
        "- Likes steak well done",
        "- Lesson: debugging is easier with the logs open",
        "- Never leave a workaround in place",
        "- 决定临时改用备用泵",
        "- Fixed rate of 4% on the mortgage",
        "- Closed on Mondays",
        "- The rent is fixed",
        "- Debug logs are in /var/log/pump",
        "- Temporary files go in /scratch",
        "- Migration done. The database is now called orders2.",
        "- ✅ Peanut-free kitchen",
    ],
)
def test_when_in_doubt_an_entry_stays(text):
    assert reason(text, 400, PINS) is None
