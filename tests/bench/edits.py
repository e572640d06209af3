"""How `finalize` grows with the edits file: the CPU time of 10,000 lines over that of 1,000, for each verb.

Memory grows with the file, so linear work gives a ratio of 10 at most. Name verbs to measure only those.
"""

import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support.scratch import Scratch

COMMANDS = {
    "add": "add memory/stock.md > Crates  from L1\n  - Crate {word} came.\n",
    "replace": "replace M{id}\n  - The crate {word} is in the shed.\n",
    "close": "close M{id} to memory/stock.md > Sold  from L1\n  sold\n",
    "move": "move M{id} to memory/stock.md > Moved\n",
    "retire": "retire M{id}  because it was sold\n",
    "flag": "flag M{id}\n  Is {word} still there?\n",
    "note": "note\n  Saw {word}.\n",
}


def prepared(folder, verb, lines):
    """An open run, with its edits written."""
    count = (lines - 1) // COMMANDS[verb].count("\n")
    names = [str(number).translate(str.maketrans("0123456789", "bcdfghklmn")) for number in range(count)]
    ws = Scratch(folder)
    ws.write("MEMORY.md", "# Memory\n\n- Stock: memory/stock.md\n")
    ws.write(
        "memory/stock.md", "# Stock\n\n## Crates\n\n" + "".join(f"- Crate {name} is in the shed.\n" for name in names)
    )
    ws.log("- Crates came.\n")
    night = ws.open("--review")
    ws.guard("page", night.id, "--file", "memory/stock.md")
    commands = (COMMANDS[verb].format(id=number, word=word) for number, word in enumerate(names, 2))
    night.edits_file.write_text("".join(commands) + "done\n")
    return ws, night


def seconds(verb, lines):
    with tempfile.TemporaryDirectory() as folder:
        ws, night = prepared(folder, verb, lines)
        for _ in range(2):  # a round of doubts is not timed
            night.edits_file.touch()
            before = time.process_time()
            result = ws.guard("finalize", night.id)
            if result["ok"]:
                break
        assert result["ok"], result["message"]
        return time.process_time() - before


if __name__ == "__main__":
    for name in sys.argv[1:] or COMMANDS:
        small, large = seconds(name, 1000), seconds(name, 10_000)
        print(f"{name:8} {small:6.2f} s {large:6.2f} s  ratio {large / small:.1f}", flush=True)
