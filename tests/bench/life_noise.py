"""What surrounds the facts in real logs: chatter, chat dumps, the host's Dreaming blocks and damaged bytes."""

from __future__ import annotations

CHATTER = [
    "- Answered {a} e-mails, none urgent",
    "- Heartbeat fine, disk at {a}%",
    "- Looked into the slow search page\n  - took {b} ms at noon\n  - could not reproduce it later",
    "- [x] Watered the office plants",
    "- [ ] Ask about the parking permit",
    "- Yesterday's export had {b} rows",
    "- Maybe try a standing desk, nothing settled",
    "- Kurzes Gespräch mit Jonas über das Wetter",
    "- 今天整理了 {a} 个文件，没有问题",
    "- Проверил почту, ничего нового",
    "\nA slow afternoon. Ines talked about the trip for {a} minutes, and we sorted photos until the rain stopped.\n",
    "\n| Check | Result |\n|---|---|\n| queue | {a} waiting |\n| cache | {b} hits |\n",
    "\n```sh\n# not a heading\ntail -n {a} app.log\n```\n",
]
TITLES = ["Inbox", "Heartbeat", "Errands", "Chat", "Notes", "Health check"]
LATIN_1 = b"- caf\xe9 receipt filed\n"  # makes its log invalid UTF-8
ODDITIES = [
    b"- checked at $(date +%H:%M)\n",
    b"## Scratch\\n- one thing\\n- another\n",
    LATIN_1,
    "- the label read \ufffd\ufffd\n".encode(),
    b"- \x1b[32mbuild passed\x1b[0m\x07\n",
    b"- pasted from the laptop\r\n- and one more line\r\n",
    b"\n```\noutput that nobody closed\n\n",
    b"- " + b"and so on " * 260 + b"\n",
    b"\n<!-- consolidated -->\n",
]


def clock(rng):
    return f"{rng.randrange(7, 23):02}:{rng.randrange(60):02}"


def chatter(rng):
    return rng.choice(CHATTER).format(a=rng.randrange(2, 99), b=rng.randrange(100, 999))


def section(rng, lines=()):
    body = [*(chatter(rng) for _ in range(rng.randrange(1, 6))), *lines]
    rng.shuffle(body)
    title = f"{clock(rng)} {rng.choice(TITLES)}" if rng.random() < 0.6 else rng.choice(TITLES)
    return "\n".join([f"## {title}", *body, "", ""])


def chat_dump(rng, day, said):
    sender = f'Sender (untrusted metadata):\n```json\n{{"label": "ines", "id": "{rng.randrange(10**6)}"}}\n```'
    turns = [
        "user: A new session was started via /new or /reset.",
        "assistant: Ready when you are.",
        f"user: {sender}\n{said}",
        "assistant: ## Options\n- leave it as it is\n- look again next month",
        "user: Read HEARTBEAT.md if it exists.",
        "assistant: HEARTBEAT_OK",
    ]
    head = f"# Session: {day} {clock(rng)}:02 UTC\n\n- **Session Key**: agent:main:main\n- **Source**: webchat\n"
    return "\n".join([head, "## Conversation Summary\n", *turns, ""])


def dreaming_block(rng):
    candidates = (
        f"- Candidate: Assistant: errand noted\n  - confidence: 0.{rng.randrange(40, 99)}\n  - status: staged"
        for _ in range(rng.randrange(3, 20))
    )
    start, end = (f"<!-- openclaw:dreaming:light:{edge} -->" for edge in ("start", "end"))
    return "\n".join(["## Light Sleep", start, *candidates, end, "", ""])


def promotion(rng, day):
    """What the host's own Dreaming appends to the index."""
    lines = [f"\n## Promoted From Short-Term Memory ({day})\n"]
    for line in rng.sample(range(3, 40), 3):
        place = f"memory/{day}.md:{line}"
        lines += [
            f"<!-- openclaw-memory-promotion:memory:{place}:{line} -->",
            f"- ## Inbox - Answered {line} e-mails [score=0.811 recalls=0 avg=0.620 source={place}-{line}]",
        ]
    return "\n".join([*lines, ""])
