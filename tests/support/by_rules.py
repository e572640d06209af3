"""Driving autodream.py in a scratch workspace."""

from datetime import date, timedelta

from _dream.markdown import blocks

DECISION = "- Decided to use Postgres for the orders service.\n"


def autodream(ws, *flags):
    return ws.json("autodream", ws, "--no-host", *flags)


def forced(ws, *flags):
    result = autodream(ws, "--force", *flags)
    assert result["ok"] and result["status"] == "committed", result
    return result


def day(ago):
    """Counted from the scratch workspace's today."""
    return str(date(2026, 3, 10) - timedelta(days=ago))


def write_logs(ws, count, newest=1):
    """Each with a decision of its own, which names a `vendor` and the log's age."""
    for ago in range(newest, newest + count):
        ws.log(f"- Decided to use vendor{ago} for job{ago}.\n- Heartbeat OK.\n", day(ago))


def curated(ws):
    """The index and the topics, by path."""
    files = (path for path in ws.memory() if not path.startswith(("memory/20", "memory/dream-log")))
    return {path: (ws.root / path).read_text(encoding="utf-8", errors="replace") for path in files}


def remembered(ws):
    return "\n".join(curated(ws).values())


def section(text, title):
    """The entries under a heading."""
    return [block.text for block in blocks.entries(text) if title in block.headings]


def filler(name, count):
    return "".join(
        f"- The {name} shelf number {n} holds the spare {name} parts of batch {n * 7}.\n" for n in range(count)
    )
