import json
import os
import random
import tracemalloc
from collections import Counter

import pytest

from _dream.errors import BadFileError
from _dream.sources import json_stream, transcripts

HEADER = {"type": "session", "version": 4, "id": "s"}
DECISION = "We decided to use port 5433."


def turn(role, content, **more):
    return {
        "type": "message",
        "timestamp": "2026-03-04T12:00:00.000Z",
        "message": {"role": role, "content": content, **more},
    }


def jsonl(*entries):
    return "".join(json.dumps(entry) + "\n" for entry in (HEADER, *entries))


def export(*entries, indent=2):
    return json.dumps({"header": HEADER, "leafId": "x", "entries": entries}, indent=indent, ensure_ascii=False)


def minified(*entries):
    return export(*entries, indent=None)


every_form = pytest.mark.parametrize("form", [jsonl, export, minified])


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "chat").write_bytes(text.encode(encoding))
        return list(transcripts.read("chat", str(tmp_path / "chat"), "2026-03-09", read.left_out))

    read.left_out = Counter()
    return read


def texts(found):
    return [note.text.removeprefix("user: ") for note in found]


@every_form
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_correction_comes_with_its_date_and_context(read, form, encoding):
    reply = [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "Done.\nThe port is 5432."}]
    entries = turn("user", "hello"), turn("assistant", reply), turn("toolResult", "ok"), turn("user", "No, it's 5433.")
    (note,) = read(form(*entries).replace("\n", "\r\n"), encoding)
    assert (note.text, note.context) == ("user: No, it's 5433.", "assistant: Done. The port is 5432.")
    assert (note.kind, note.date, note.scope) == ("turn", "2026-03-04", "2026-03-04")
    assert note.key and not read.left_out


@pytest.mark.parametrize(
    "said",
    [
        *("Actually the shop opens at 9.", "Let’s go with Postgres", "I prefer short answers", "Use pnpm, not npm."),
        *("Never deploy on Fridays.", "Always name it <branch-name> first", "Nein, der Termin ist am Montag."),
        *(
            "Wir nehmen den blauen.",
            "Ich trinke lieber Tee.",
            "不对，端口是5433。",
            "我们决定迁到上海",
            "以后用中文回复",
        ),
    ],
)
def test_signals_are_offered(read, said):
    assert texts(read(jsonl(turn("user", said)))) == [said]


@pytest.mark.parametrize(
    "said",
    ["Thanks!", "What time is it?", "Does it actually work?", "Never mind", "No problem", "Wie spät ist es?", "你好"],
)
def test_small_talk_is_not(read, said):
    assert read(jsonl(turn("user", said))) == []


@pytest.mark.parametrize(
    "entry",
    [
        turn("toolResult", DECISION),
        turn("assistant", DECISION),
        turn("custom", DECISION),
        turn("user", [{"type": "tool_result", "text": DECISION}]),
        turn("user", f"[cron:1 nightly] {DECISION}"),
        turn("user", f"[Wed 2026-03-04 07:00 UTC] [cron:1 nightly] {DECISION}"),
        turn("user", f"Read HEARTBEAT.md if it exists. {DECISION}"),
        turn("user", f"[Inter-session message] sourceSession=a\n{DECISION}"),
        turn("user", DECISION, provenance={"kind": "inter_session"}),
        turn("user", DECISION, __openclaw={"senderIsOwner": False}),
        turn("user", f'Conversation info (untrusted metadata):\n```json\n{{"is_group_chat": true}}\n```\n{DECISION}'),
        turn("user", f"/compact {DECISION}"),
        {"type": "compaction", "summary": DECISION},
    ],
)
def test_nobody_else_is_heard(read, entry):
    assert texts(read(jsonl(entry, turn("user", "I prefer tea.")))) == ["I prefer tea."]


@pytest.mark.parametrize(
    "injected",
    [
        f"System: [2026-03-04 07:00] Exec completed: {DECISION}\n\n",
        f"<relevant-memories>\n{DECISION}\n</relevant-memories>\n",
        f'<<<EXTERNAL_UNTRUSTED_CONTENT id="1">>>\n{DECISION}\n<<<END_EXTERNAL_UNTRUSTED_CONTENT id="1">>>\n',
        f"<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>\n{DECISION}\n<<<END_OPENCLAW_INTERNAL_CONTEXT>>>\n",
        f'Sender (untrusted metadata):\n```json\n{{"name": "{DECISION}"}}\n```\n[Telegram Ada 2026-03-04 07:00] ',
        f"[Replying to Bo]\n{DECISION}\n[/Replying]\n",
        f"> {DECISION}\n",
    ],
)
def test_injected_and_quoted_text_is_taken_out(read, injected):
    assert texts(read(jsonl(turn("user", injected + "Thanks"), turn("user", injected + "I prefer tea.")))) == [
        "I prefer tea."
    ]


def test_a_subagents_session_is_skipped_whole(read):
    child = jsonl(turn("user", "[Subagent Context] You are a subagent."), turn("user", DECISION))
    assert texts(read(child + jsonl(turn("user", "I prefer tea.")))) == ["I prefer tea."]


def test_the_reply_to_a_cron_turn_is_no_context(read):
    (note,) = read(jsonl(turn("user", "[cron:1 mail] Check"), turn("assistant", "3 mails"), turn("user", DECISION)))
    assert note.context == ""


def test_context_is_masked_before_it_is_cut(read):
    key = "ghp_" + "".join(random.Random(1).choices("abcdefGHIJKL0123456789", k=36))
    for padding in range(110, 160, 7):
        (note,) = read(jsonl(turn("assistant", f"{'Well. ' * 40}{key} {'x' * padding}"), turn("user", DECISION)))
        assert key[-5:] not in note.context
        assert len(note.context) <= 175


def test_of_a_long_turn_only_the_signal_is_offered(read):
    said = "The log has many lines. " * 50 + "That's wrong. It is 5433. " + "More lines follow. " * 50
    assert texts(read(jsonl(turn("user", said)))) == ["That's wrong. … It is 5433."]


def test_broken_lines_are_counted(read):
    text = jsonl() + '{"type": "mess\n\n[1]\n' + "[" * 5000 + "\n" + json.dumps(turn("user", DECISION)) + '\n{"cut'
    (note,) = read(text)
    assert note.line == 6
    assert read.left_out == {"broken transcript lines": 4}


def test_an_export_that_was_cut_short_gives_what_it_has(read):
    text = export(
        turn("user", DECISION), {"type": "message", "message": "[Truncated]"}, "[Truncated]", turn("user", "x")
    )
    assert texts(read(text[:-40])) == [DECISION]
    assert read.left_out == {"broken transcript lines": 3}


@every_form
def test_entries_may_cross_any_window(read, form, monkeypatch):
    monkeypatch.setattr(json_stream, "WINDOW", 1000)
    monkeypatch.setattr(json_stream, "MAX_STRING", 100)
    rng = random.Random(7)
    entries = []
    for number in range(200):
        noise = "".join(rng.choices('\\"{}[], \n中😀a', k=rng.randrange(2500)))
        entries.append(turn("user", [{"type": "image", "data": noise}, {"type": "text", "text": f"I prefer {number}"}]))
    text = form(*entries)
    found = read(text)
    assert texts(found) == [f"I prefer {number}" for number in range(200)]
    assert found[-1].line == text.count("\n", 0, text.rindex('"type": "message"')) + (form is not export)
    assert not read.left_out


@every_form
def test_a_huge_entry_is_never_held_whole(tmp_path, form):
    (tmp_path / "chat").write_text(form(turn("user", f"{DECISION}\n" + "data " * 4_000_000)))
    tracemalloc.start()
    found = list(transcripts.read("chat", str(tmp_path / "chat"), "2026-03-09", Counter()))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert texts(found) == [DECISION]
    assert peak < 10_000_000


@pytest.mark.parametrize(
    ("name", "code"), [("gone", "MISSING_PATH"), ("pipe", "PATH_TYPE"), ("db", "NOT_A_TRANSCRIPT")]
)
def test_what_cannot_be_read_is_named(tmp_path, name, code):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "db").write_bytes(b"SQLite format 3\0")
    with pytest.raises(BadFileError, match=name) as raised:
        list(transcripts.read(name, str(tmp_path / name), "2026-03-09", Counter()))
    assert raised.value.code == code
