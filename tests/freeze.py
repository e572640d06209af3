#!/usr/bin/env python3
"""Write tests/frozen/VERSION.json: one workspace, with every stored format, at four moments of its life.

Each moment lists the files that differ from the one before; null is a file that has gone.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parent
sys.path.insert(0, str(TESTS.parent / "scripts"))

from _dream import VERSION  # noqa: E402
from support import scenes  # noqa: E402
from support.faults import KILL, before, interrupted  # noqa: E402
from support.scratch import SCRIPTS, Scratch  # noqa: E402

FOLDER = TESTS / "frozen"
# The cursor knows a block by a hash of its text, so how logs are cut into blocks is a stored format too.
SHAPES = """# 2026-03-08

## Shed > tools
- Sharpened the shears
  - and oiled them

A paragraph
on two lines.

| Bed | Crop |
|---|---|
| 1 | 韭菜 |

```sh
water --all
```

user: Is it going to rain?
assistant: Not before Friday.
"""


def life(ws):
    """Yields the name of each moment when it has come."""
    scenes.garden(ws).append("MEMORY.md", "- Jonas owes us a ladder.\n")
    ws.append("memory/2026-03-09.md", "- Jonas owes us a ladder.\n")
    ws.log(SHAPES + scenes.EMAIL, "2026-03-08")
    assert ws.dream(scenes.OBEYING + scenes.EDITS)["held"]
    ws.append("memory/2026-03-09.md", "- Decided: we always water the beds before noon.\n")
    assert ws.json("autodream", ws, "--no-host", "--force")["ok"]
    assert ws.forget("owes us a ladder")["ok"]
    ws.log("- Seeds come from Birch now.\n", "2026-03-10")
    ws.dream("replace {M:Alder}  from {L:Birch}\n  - Seeds come from Birch now.\ndone\n")
    assert ws.json("checkpoint", "save", ws, "--objective", "Mend the fence")["ok"]
    assert ws.json("checkpoint", "save", ws, "--objective", "Plant the leeks")["ok"]
    hit = {"v": 1, "path": "memory/2026-03-10.md", "startLine": 2, "endLine": 2, "score": 0.7, "day": "2026-03-10"}
    ws.write("logs/signal-dreaming/recalls.jsonl", json.dumps({**hit, "query": "0123456789ab"}) + "\n")
    ws.append("memory/2026-03-10.md", "- The hose burst.\n")
    ws.guard("fail", ws.open().id)
    proposal = ws.open("--review").finalize("add MEMORY.md > Home  from {L:hose}\n  - The hose burst.\ndone\n")
    yield "waiting"

    assert scenes.approving(ws, proposal)()["ok"]
    ws.append("memory/2026-03-10.md", "- The gate squeaks.\n")
    finalize = scenes.finalizing(ws, "add MEMORY.md > Home  from {L:gate}\n  - The gate squeaks.\ndone\n")
    yield "open"

    interrupted(finalize, KILL, before("create", "/.dream-log.md.tmp"))
    yield "cut off"

    assert ws.start()["noop"]
    ws.append("memory/2026-03-10.md", "- Kale is in bed 5.\n")
    run = scenes.Staged(ws)
    run.append("memory/garden.md", "- Kale is in bed 5.\n")
    ws.write("entry.json", run.entry().read_text())
    yield "staged"


def main():
    target = FOLDER / f"{VERSION}.json"
    if target.exists():
        sys.exit(f"{target} exists. A release that has shipped is never frozen again: raise the version.")
    moments, previous = {}, {}
    with tempfile.TemporaryDirectory() as folder:
        ws = Scratch(Path(folder).resolve() / "workspace")
        for name in life(ws):
            tree = {path: _anywhere(data.decode(), ws) for path, data in ws.tree().items()}
            changed = (path for path in sorted({*tree, *previous}) if tree.get(path) != previous.get(path))
            moments[name], previous = {path: tree.get(path) for path in changed}, tree
    FOLDER.mkdir(exist_ok=True)
    target.write_text(json.dumps(moments, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


def _anywhere(text, ws):
    """Without the names of this machine."""
    text = text.replace(str(ws.root), "/workspace").replace(str(SCRIPTS), "/skill/scripts")
    return text.replace(f'"hostname": "{os.uname().nodename}"', '"hostname": "host"')


if __name__ == "__main__":
    main()
