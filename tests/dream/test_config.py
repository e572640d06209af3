import pytest

from _dream import config
from _dream.workspace import Workspace


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        ({"gate": {"minHours": "6"}}, "gate.minHours"),
        ({"gate": 6}, "gate"),
        ({"index": {"softBytes": True}}, "index.softBytes"),
        ({"index": {"softBytes": 9000, "hardBytes": 8000}}, "index.softBytes"),
        ({"exclude": "doctor"}, "exclude"),
        ({"exclude": [""]}, "exclude"),
        ({"safety": {"requireConfirmation": "yes"}}, "safety.requireConfirmation"),
        ({"backups": {"keepRuns": 0}}, "backups.keepRuns"),
        ({"exclude": ["a" * 1001]}, "exclude"),
        ({"exclude": ["a"] * 2001}, "exclude"),
    ],
)
def test_a_wrong_type_names_its_key_and_changes_nothing(ws, settings, key):
    ws.log("- The gate sticks.\n")
    ws.configure(**settings)
    before = ws.tree()
    result = ws.start()
    assert (result["code"], result["key"], result["file"]) == ("CONFIG_INVALID", key, "dreaming-config.json")
    assert ws.tree() == before


def test_broken_json_names_its_line(ws):
    ws.write("dreaming-config.json", '{\n  "model": "x"\n  "schedule": "y"\n}')
    assert "dreaming-config.json line 3" in ws.start()["message"]


def test_an_unknown_key_warns_with_the_nearest(ws):
    ws.configure(gate={"minHour": 3})
    (warning,) = ws.start()["warnings"]
    assert warning["code"] == "CONFIG_UNKNOWN_KEY" and "gate.minHours" in warning["message"]


def test_the_defaults_are_safe_and_each_has_its_key(ws):
    def chosen():
        settings = config.load(Workspace(str(ws)))
        return settings.second_reader, settings.reader_model, settings.chat, settings.keep_runs, settings.backups_in_git

    assert chosen() == (True, None, False, 30, False)
    ws.configure(secondReader=False, readerModel="a/b", sources={"chat": True}, backups={"keepRuns": 9, "inGit": True})
    assert chosen() == (False, "a/b", True, 9, True)


def test_both_files_count_and_ours_wins(ws):
    ws.write(".autodream.json", '{"maxLines": 50, "lookbackDays": 9, "lastRun": "2026-01-01T00:00:00Z"}')
    ws.configure(maxLines=70)
    settings = config.load(Workspace(str(ws)))
    assert (settings.max_lines, settings.lookback_days, settings.warnings) == (70, 9, ())


@pytest.mark.parametrize(
    ("index", "bands"), [({"hardBytes": 5000}, (4000, 5000)), ({"softBytes": 16000.0}, (16000, 20000))]
)
def test_one_band_carries_the_other(ws, index, bands):
    ws.configure(index=index)
    settings = config.load(Workspace(str(ws)))
    assert (settings.soft_bytes, settings.hard_bytes) == bands


def test_a_second_exclude_does_not_silently_replace_the_first(ws):
    ws.write("dreaming-config.json", '{"exclude": ["salary"], "maxLines": 90, "exclude": ["doctor"]}')
    result = ws.start()
    assert (result["code"], result["key"]) == ("CONFIG_INVALID", "exclude") and "only once" in result["message"]
