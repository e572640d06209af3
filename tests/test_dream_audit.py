import pytest

from support.scratch import codes


def audit(ws):
    before = ws.tree()
    result = ws.json("dream_audit", ws)
    assert ws.tree() == before
    return result


@pytest.mark.parametrize(
    ("size", "band", "ok"),
    [(8192, "healthy", True), (8193, "soft", True), (10240, "soft", True), (10241, "hard", False)],
)
def test_bands(ws, size, band, ok):
    ws.write("MEMORY.md", "x" * size)
    result = audit(ws)
    assert (result["health"]["index"]["band"], result["memoryBytes"], result["ok"]) == (band, size, ok)


@pytest.mark.parametrize(
    "pointer", ["`memory/pump.md`", "[Pump](memory/pump.md)", "see memory/pump.md.", "[[pump]]", "详见memory/pump.md。"]
)
def test_pointers_in_every_syntax(ws, pointer):
    ws.write("MEMORY.md", f"- Logs are memory/YYYY-MM-DD.md\n- {pointer}\n")
    assert [(item["code"], item["line"]) for item in audit(ws)["errors"]] == [("BROKEN_POINTER", 2)]
    ws.write("memory/pump.md", "- It drips.\n")
    result = audit(ws)
    assert result["ok"] and result["health"]["orphanedTopics"] == []


def test_the_hosts_comment_is_no_pointer(ws):
    ws.write("MEMORY.md", "<!-- openclaw-memory-promotion:memory:memory/2026-01-02.md:3:5 -->\n- The pump drips.\n")
    assert audit(ws)["errors"] == audit(ws)["memoryPointers"] == ws.dream("done\n", "--tidy")["warnings"] == []


def test_an_orphan_is_reported(ws):
    ws.write("MEMORY.md", "- memory/garden.md\n")
    ws.write("memory/garden.md", "- See [the pump](pump.md)\n")
    for name in ("pump", "bees", "CURRENT_STATE"):
        ws.write(f"memory/{name}.md", "- Something.\n")
    assert audit(ws)["health"]["orphanedTopics"] == ["memory/bees.md"]


def test_the_hosts_cut_off_counts_utf16_units_and_the_other_files(ws):
    ws.write("MEMORY.md", "水😀" * 1000)
    assert audit(ws)["health"]["index"]["utf16Units"] == 3000
    assert codes(audit(ws), "warnings") == []
    for name, size in (("AGENTS", 19_000), ("SOUL", 19_000), ("TOOLS", 20_000)):
        ws.write(f"{name}.md", "x" * size)
    result = audit(ws)
    assert result["health"]["index"]["hostCutoffUnits"] == 2000 and codes(result, "warnings") == ["HOST_TRUNCATION"]


def test_deleted_logs_are_named_and_archived_ones_are_not(ws):
    logs = [ws.log(f"- Note {day}.\n", f"2026-03-0{day}") for day in range(1, 10)]
    ws.dream("done\n", "--full-history")
    for log in logs[:6]:
        log.unlink()
    (ws.root / "memory/archive").mkdir()
    logs[6].rename(ws.root / "memory/archive" / logs[6].name)
    health = audit(ws)["health"]
    assert health["missingLogs"] == [f"memory/{log.name}" for log in logs[:6]]
    assert health["lastCommit"].startswith("2026-03-10T07:00") and health["backlog"]["blocks"] == 0
    assert health["backups"]["runs"] == 1 and health["backups"]["bytes"] > 0
    assert "(6)" in ws.start()["message"]


def test_notes_are_backlog_until_the_commit_and_a_question_is_open_until_its_entry_changes(ws):
    ws.write("MEMORY.md", "- The pump is broken.\n")
    ws.log("- The pump ran all day.\n- It hummed.\n")
    night = ws.open()
    health = audit(ws)["health"]
    assert (health["lastCommit"], health["backlog"]["logs"], health["backlog"]["blocks"]) == (None, 1, 2)
    night.finalize("flag M1  from L1\n  Close it?\ndone\n")
    assert [item["question"] for item in audit(ws)["health"]["openQuestions"]] == ["Close it?"]
    ws.write("MEMORY.md", "- The pump works.\n")
    assert audit(ws)["health"]["openQuestions"] == []


def test_a_repeated_diary_number_is_named_by_line(ws):
    ws.write("memory/dream-log.md", "## 🌙 Dream #3 · 2026-03-01 03:00\n\n## 🌙 Dream #3 · 2026-03-02 03:00\n")
    assert [(item["code"], item["line"]) for item in audit(ws)["errors"]] == [("DIARY_DUPLICATE", 3)]


def test_output_stays_bounded_however_much_is_wrong(ws):
    ws.write("MEMORY.md", "".join(f"- memory/gone-{number}.md\n" for number in range(400)))
    assert audit(ws)["truncated"]["errors"] >= 400
    assert "BROKEN_POINTER" in ws.run("dream_audit", ws, "--text").stdout


def test_health_says_what_is_coming_up_stale_and_large(ws):
    lines = [
        "Tax return due 2026-03-01.",
        "Dentist on 2026-03-20.",
        "Ben was born on 12 March 1990.",
        "The lease runs until 2027-01-31.",
        "Pump replaced 2026-03-04.",
        "Notes: memory/big.md",
    ]
    ws.write("MEMORY.md", "".join(f"- {line}\n" for line in lines))
    ws.write("memory/big.md", "- A line of some length.\n" * 1400)
    result = audit(ws)
    health = result["health"]
    assert health["lapsed"] == [{"date": "2026-03-01", "file": "MEMORY.md", "line": 1, "entry": lines[0]}]
    assert [item["date"] for item in health["upcoming"]] == ["2026-03-12", "2026-03-20"]
    assert health["largeTopics"] == [{"file": "memory/big.md", "bytes": 35_000}]
    assert "LAPSED_ENTRY" in [item["code"] for item in result["warnings"]]


def test_the_page_is_private_and_keeps_text_as_text(ws, tmp_path):
    ws.log("- The banner is <img src=x onerror=go()> until 2026-03-20.\n")
    run = ws.dream("add MEMORY.md  from L1\n  - The banner is <img src=x onerror=go()> until 2026-03-20.\ndone\n")
    file, before = tmp_path / "page.html", ws.tree()
    for _ in range(2):
        assert ws.json("dream_audit", ws, "--html", file)["html"] == str(file)
        assert file.stat().st_mode & 0o777 == 0o600
        file.chmod(0o644)
    page = file.read_text("utf-8")
    assert page.count("&lt;img src=x") == 3 and "<img" not in page and "<script" not in page
    assert f"undo {ws} {run['runId']}" in page and "<polyline" in page and ws.tree() == before


def test_the_page_overwrites_nothing_else(ws):
    ws.write("MEMORY.md", "- The gate sticks.\n")
    ws.write("site.html", "<p>Mine</p>")
    before = ws.tree()
    for name, code in (("MEMORY.md", "USAGE"), ("site.html", "FILE_EXISTS"), ("no/page.html", "MISSING_PATH")):
        assert ws.json("dream_audit", ws, "--html", ws.root / name)["code"] == code
    assert ws.tree() == before


def test_an_index_that_cannot_be_read_is_a_fault(ws):
    ws.write("MEMORY.md", "# Memory\n- The café opens at six.\n".encode("latin-1"))
    assert ws.json("dream_audit", ws)["code"] == "ENCODING_AMBIGUOUS"
