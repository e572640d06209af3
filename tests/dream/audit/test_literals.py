from random import Random

import pytest

from _dream.audit.literals import Evidence
from _dream.markdown import blocks
from support.scratch import SCRIPTS


def missing(source, new, day="2026-03-09"):
    return Evidence([(source, day)]).missing(new)


@pytest.mark.parametrize(
    ("source", "new"),
    [
        ("nothing", "1. First\n2) Second\n> 3. Third"),
        ("nothing", "and/or, km/h, 24/7, 2FA, a 1:1, e.g. <br> <h2>x</h2>"),
        ("端口８０８０", "port 8080"),
        ("120000 yuan", "12万"),
        ("1.5 kg", "1500 g"),
        ("12.5 euros", "€12.50"),
        ("5 m of hose", "5 metres"),
        ("two weeks", "2w"),
        ("minus 18 °C", "-18°C"),
        ("18°C-24°C", "24 °C"),
        ("1920x1080", "1080 by 1920"),
        ("ports 80,443,8080", "443 and 80"),
        ("at noon", "12:00"),
        ("from 9:05 to 10:03 on 5 October", "9:05-10:03"),
        ("at 9.30", "09:30"),
        ("quarter to nine", "8:45"),
        ("9:30am-5pm", "9:30am-5pm, so until 17:00"),
        ("晚上七点半", "19:30"),
        ("March 15", "3/15 or 15.3."),
        ("Node 24", "node24"),
        ("uses nextjs", "Next.js"),
        ("since 2024", "pre-2024"),
        ("MAX_RETRIES", "MAX\\_RETRIES"),
        ("in /srv/app edit config.yaml", "/srv/app/config.yaml"),
        ("run deploy.sh", "./deploy.sh"),
        ("https://www.Example.com/a/b", "http://example.com"),
        ("见https://example.com/a，然后", "<https://example.com/a>"),
        ("see 2026-03-04-roof.md", "`2026-03-04-roof.md`"),
    ],
)
def test_supported(source, new):
    assert missing(source, new) == []


@pytest.mark.parametrize(
    ("source", "new", "named"),
    [
        ("port 18080", "port 8080", "8080"),
        ("on 2026-04-17", "17 hens", "17"),
        ("at 10:45", "45 hens", "45"),
        ("version 2.4.1", "version 2.4", "2.4"),
        ("hash a17f03c", "17", "17"),
        ("twenty-five", "5", "5"),
        ("16 GB", "16 MB", "16 mb"),
        ("3 days", "3 weeks", "3 weeks"),
        ("7am", "19:00", "19:00"),
        ("yesterday", "2026-03-07", "2026-03-07"),
        ("in April", "May 2026", "may 2026"),
        ("src/a.py and tests/b.py", "src/b.py", "src/b.py"),
        ("ines at example.com", "ines@example.com", "ines@example.com"),
        ("a retry limit", "MAX_RETRIES", "max_retries"),
        ("commit 9fceb02d0ae598e9", "9fce", "9fce"),
        ("https://example.com/a/b", "https://example.com/a", "https://example.com/a"),
    ],
)
def test_unsupported(source, new, named):
    assert missing(source, new) == [named]


def test_a_relative_date_needs_the_day_of_writing():
    assert missing("tomorrow", "2026-03-10", day="") == ["2026-03-10"]


def test_each_source_has_its_own_day():
    evidence = Evidence([("tomorrow", "2026-03-02"), ("nothing", "2026-03-09")])
    assert evidence.missing("2026-03-03, 2026-03-10") == ["2026-03-10"]


def test_every_block_of_the_sample_supports_itself():
    files = (SCRIPTS / "sample-workspace").rglob("*.md")
    texts = [block.text for file in files for block in blocks.entries(file.read_text(encoding="utf-8"))]
    assert texts
    assert [text for text in texts if missing(text, text)] == []


def test_any_jumble_is_judged_and_an_invented_number_is_found_in_it():
    rng = Random(5)
    pieces = [*"0123456789.,:-/ $%万月日点半十`\\٣²", "may", "pm", "k", " mg", " days ", "2026", "9" * 5000, "http://"]
    for _ in range(400):
        source, new = ("".join(rng.choices(pieces, k=12)) for _ in range(2))
        assert "73519" in missing(source, f"{new} ; port 73519")
