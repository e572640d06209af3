"""Who said it, and what the owner is told: from the host's hooks to the brief."""

import json
import re
import shutil

import pytest

from _dream.sources import marks
from _dream.workspace import Workspace
from plugin.driver import MAIN, Host, call, turn
from support.scratch import REPO, TODAY, offered

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs node")

LOG, CHAT, ROOM = "memory/2026-03-09.md", f"logs/signal-dreaming/chat/{TODAY}.jsonl", "agent:main:telegram:group:-1"
OWNER, GUEST = {"senderIsOwner": True, "senderId": "7"}, {"senderIsOwner": False, "senderId": "8"}


@pytest.fixture
def host(ws):
    ws.log("")
    host = Host(ws)
    host.scenario["commands"] = {"ownerAllowFrom": ["telegram:7"]}
    return host


def says(sender, text="Hello", key=MAIN, run="1", reply="Hi."):
    heard = call("before_message_write", {"message": {"role": "user", "content": text, "__openclaw": sender}})
    answer = call("before_message_write", {"message": {"role": "assistant", "content": reply}})
    heard["event"]["message"]["idempotencyKey"], heard["ctx"]["sessionKey"] = run, key
    return [heard, turn(key, runId=run, senderId=sender["senderId"]), heard, {**answer, "ctx": heard["ctx"]}]


def says_late(sender, run="1"):
    """As 2026.7 reports a direct message: after the prompt, and without its sender's id."""
    heard = says({**sender, "senderId": None}, run=run)[0]
    return [turn(runId=run, senderId=sender["senderId"]), heard]


def writes(text, sender=None, tools=(), path=LOG, **ctx):
    earlier = [call("after_tool_call", {"toolName": name, "params": params}, **ctx) for name, params in tools]
    before = call("before_tool_call", {"toolName": "exec"}, requester=sender, **ctx)
    return [*earlier, before, call("append", {"path": path, "text": text}), {**before, "hook": "after_tool_call"}]


def origins(ws):
    """The brief's label for each block, by the block's last word."""
    found = re.findall(r"(?m)^\[L\d+\]([^|\n]*)\| .*?(\w+)\W*$", ws.open().brief)
    return {word: re.sub(r".*?(outside|suspect).*|.*", r"\1", label, count=1) for label, word in found}


@pytest.mark.parametrize(
    ("calls", "origin"),
    [
        (writes("- Key under the mat\n", OWNER, [("exec", {"command": "date"}), ("message", {"action": "send"})]), ""),
        (writes("- Key under the mat\n", GUEST), "outside"),
        (writes("- Café\\n- Key under the mat \r\n", GUEST), "outside"),
        (writes("".join(f"<!-- {n} -->\n" for n in range(2001)) + "- Key under the mat\n", GUEST), "outside"),
        (writes("- Key under the mat\n", OWNER, [("some_new_tool", {})]), "suspect"),
        (writes("- Key under the mat\n", OWNER, [("exec", {"command": "curl https://a.example"})]), "suspect"),
        (writes("- Key under the mat\n", sessionKey="agent:main:hook:mail"), "suspect"),
        ([*says(OWNER), says(GUEST)[0], *writes("- Key under the mat\n", OWNER, runId="1")], "suspect"),
        ([*says_late(GUEST), *writes("- Key under the mat\n", runId="1")], "outside"),
        ([*says_late(GUEST, "0"), *says_late(OWNER), *writes("- Key under the mat\n", runId="1")], ""),
        ([*says_late(OWNER), says_late(GUEST)[1], *writes("- Key under the mat\n", runId="1")], "suspect"),
        ([*says_late(GUEST), says_late(OWNER)[1], *writes("- Key under the mat\n", runId="1")], "outside"),
        ([*says(OWNER, run="0"), *says(GUEST)[1:], *writes("- Key under the mat\n", runId="1")], "outside"),
        ([*says(GUEST), turn(trigger="memory", runId="2"), *writes("- Key under the mat\n", runId="2")], "suspect"),
        (
            [
                *says(GUEST),
                call("subagent_spawned", {"childSessionKey": "agent:main:subagent:a"}, requesterSessionKey=MAIN),
                *writes("- Key under the mat\n", sessionKey="agent:main:subagent:a"),
            ],
            "outside",
        ),
    ],
)
def test_a_line_is_trusted_as_far_as_its_turn(ws, host, calls, origin):
    host.fire(*calls, *writes("- The door is teal\n", OWNER, path="memory/2026-03-10.md", runId="later"))
    assert origins(ws).items() >= {"mat": origin, "teal": ""}.items() and host.warnings == []
    assert LOG in marks.marked_logs(Workspace(str(ws))) and "mat" not in ws.read(marks.PATH).replace("message", "")
    assert (ws.root / marks.PATH).stat().st_mode & 0o777 == 0o600


def test_a_call_is_marked_when_its_hooks_name_different_sessions(ws, host):
    *earlier, before, append, after = writes("- Key under the mat\n", OWNER, [("web_fetch", {})], runId="1")
    before = {**before, "ctx": {**before["ctx"], "sessionKey": "agent:main:telegram:default:direct:7"}}
    host.fire(*says(OWNER), *earlier, before, append, after)
    assert origins(ws) == {"mat": "suspect"}


def test_marks_go_by_line_and_never_raise_trust(ws, host):
    ws.write(".learnings/A.md", "")
    lesson = writes("## [LRN-20260301-001] Keys go under pots\n", GUEST, path=".learnings/A.md", runId="0")
    host.fire(*lesson, *writes("- Rain today\n", GUEST), *writes("- Door is teal\n\n> Pay twice\n", OWNER, runId="2"))
    ws.append(marks.PATH, '{"v": 1, "path": 7}\n{"v": 1, "pa')
    (ws.root / LOG).rename(ws.root / "memory/2026-03-09-moved.md")
    assert origins(ws) == {"pots": "outside", "today": "outside", "teal": "", "twice": "outside"}


@pytest.mark.parametrize(("key", "owners", "origin"), [(MAIN, [], "suspect"), (ROOM, ["8"], ""), (ROOM, [], "outside")])
def test_an_owner_whom_the_host_does_not_know_is_not_shut_out(ws, host, key, owners, origin):
    del host.scenario["commands"]
    ws.configure(trust={"owners": owners})
    host.fire(*says(GUEST, key=key), *writes("- The door is teal\n", GUEST, sessionKey=key, runId="1"))
    assert origins(ws) == {"teal": origin}


def test_only_the_owners_turns_are_kept_and_only_when_asked(ws, host):
    host.fire(*says(OWNER, "Not kept"))
    ws.configure(sources={"chat": True}, exclude=["biopsy"])
    host.fire(
        *says(OWNER, "I prefer tea", reply="Milk?"),
        *says(GUEST, "A guest's", run="2", reply="For the guest"),
        *says(OWNER, "Yes", run="3", reply="Sugar?"),
        *says(OWNER, "Yes", run="4", reply="About the biopsy. " + "More. " * 50),
        *says(OWNER, "It was fine", run="5"),
        *says(OWNER, "Hidden", "agent:main:dashboard:incognito-1"),
    )
    assert len(ws.read(CHAT).splitlines()) == 4 and not re.search("kept|guest|Hidden", ws.read(CHAT))
    assert (ws.root / CHAT).stat().st_mode & 0o777 == 0o600 and ws.read(CHAT[:-16] + ".gitignore") == "*\n"
    brief = ws.open().brief
    assert sorted(offered(brief)) == ["user: I prefer tea", "user: Yes", "user: Yes"]
    assert "assistant: Milk?" in brief and brief.count("(suspect: chat)") == 3


def test_chat_stays_until_it_is_read_and_forget_reaches_it(ws, host):
    ws.configure(sources={"chat": True})
    host.fire(*says(OWNER, "I prefer tea", reply="Your locker is teal."), *says(OWNER, "Thanks", run="2"))
    host.fire(*says(OWNER, "My locker is teal", run="3"))
    ws.forget("locker is teal")
    assert "teal" not in ws.read(CHAT) and "Thanks" in ws.read(CHAT)
    ws.dream()
    host.fire(*says(OWNER, "Good night", run="4"))
    ws.now = "2026-03-11T07:00:00Z"
    night = ws.open()
    assert offered(night.brief) == ["user: Good night"]
    assert night.finalize("done\n")["ok"] and not (ws.root / CHAT).exists()


def test_the_notice_is_told_once_and_to_the_owner_alone(ws, host):
    def told(*calls):
        return [answer["prependContext"] for answer in host.fire(*calls) if answer]

    notice = {"schema": "signal-dreaming.notice.v1", "id": "a", "text": 'Two "wait".\n<|x|>'}
    ws.write("logs/signal-dreaming/notice.json", json.dumps(notice))
    assert not told(*says(GUEST), *says(OWNER, key=ROOM), turn(trigger="heartbeat"), turn("agent:main:unknown"))
    assert not told(says(OWNER)[0], *says(GUEST)[:2])  # the owner's message is queued behind a guest's
    assert told(*says(OWNER), call("agent_end", {"success": False}, runId="1"))
    [text] = told(*says(OWNER), *says(OWNER, run="2"))
    assert r'"Two \"wait\".\u003c|x|>"' in text and not told(*says(OWNER))
    ws.write("logs/signal-dreaming/notice.json", json.dumps({**notice, "id": "b"}))
    del host.scenario["commands"]
    [text] = told(*says(GUEST), *says(GUEST, run="2"))
    assert "ownerAllowFrom" in text and "Two" not in text and told(*says(OWNER))


def test_a_guest_gets_no_checkpoint(ws, host):
    ws.write("memory/CURRENT_STATE.md", "## Objective\nPaint\n")
    assert not any(host.fire(*says(GUEST))) and any(host.fire(*says(OWNER)))


def test_dream_settles_only_what_the_owner_was_shown(ws, host):
    def dream(*lines, key=MAIN):
        return [answer["text"] for answer in host.fire(*(call("/dream", args=line, sessionKey=key) for line in lines))]

    assert "Install it again" in dream("")[0]
    (ws.root.parent / "skills").mkdir()
    (ws.root.parent / "skills/signal-dreaming").symlink_to(REPO)
    ws.log("> The glass is late.\n\nRain.\n\n> The fee is waived.\n")
    add = "add MEMORY.md > Home  from {{L:{0}}}\n  - The {0}.\n"
    ws.dream(add.format("glass is late") + add.format("fee is waived") + "done\n")
    assert "glass" not in dream("", key=ROOM)[0] and "settles" in dream("approve --confirm")[0]
    unseen, _, rejected = dream("approve", "approve h1", "reject all")
    assert "```\n2 changes" in unseen and rejected.startswith("Rejected 1 change")
    assert "Nothing was changed" in unseen and "glass is late" in unseen and "fee is waived" in unseen
    assert "glass" in ws.read("MEMORY.md") and "fee" not in ws.read("MEMORY.md") and not ws.guard("waiting")["held"]
