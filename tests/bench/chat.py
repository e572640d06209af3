#!/usr/bin/env python3
"""What a day of small talk adds to a night.

One night has a log of one line. The others also have so many turns in the plugin's file of chat: each a different
sentence of 10 words, after a reply of 80. The figures are the bytes of the writer's brief and of the reader's request.
"""

import json
import random
import sys
import tempfile
from pathlib import Path

sys.path.extend(str(Path(__file__).resolve().parents[2] / folder) for folder in ("scripts", "tests"))

from _dream.sources import transcripts
from _guard.reader import ReaderRequest
from support.scratch import Scratch

CHAT = "logs/signal-dreaming/chat/2026-03-09.jsonl"
WORDS = "what about the weather today thanks could you tell me a little more on that lovely idea maybe later".split()

for count in (0, 10, 40, 200):
    rng = random.Random(count)
    turns = [
        {"v": 1, "text": " ".join(rng.choices(WORDS, k=10)), "reply": " ".join(rng.choices(WORDS, k=80))}
        for _ in range(count)
    ]
    with tempfile.TemporaryDirectory() as folder:
        ws = Scratch(folder)
        ws.configure(sources={"chat": True})
        ws.log("- The gate is teal.\n")
        file = ws.write(CHAT, "".join(json.dumps(turn) + "\n" for turn in turns))
        kept = transcripts.read_chat(CHAT, file.read_bytes(), ())
        blocks = [piece for turn in kept for piece in transcripts.cut(turn)]
        brief, request = ws.open().brief, ReaderRequest([], blocks, blocks).prompt
        print(f"{count:3} turns: brief {len(brief.encode()):,} bytes, reader {len(request.encode()):,}")
